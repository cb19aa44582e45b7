//! Landlock: where a command may write, and which other processes it may reach.

use std::path::Path;

use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, AccessNet, CompatLevel, Compatible, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};

use super::Reach;
use crate::confine::{Boundary, Grant};

const NEWEST: ABI = ABI::V10;
/// ext4, XFS, Btrfs, tmpfs, overlayfs and ZFS.
const PROVEN_FILE_SYSTEMS: [u32; 6] =
    [0xef53, 0x5846_5342, 0x9123_683e, 0x0102_1994, 0x794c_7630, 0x2fc1_2fc1];
const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];
const NEW_TERMINALS: [&str; 2] = ["/dev/ptmx", "/dev/pts"];
/// `> /dev/stderr` opens the stream's file anew.
const STREAMS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

pub fn offers(abi: ABI) -> bool {
    let strict = Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_write(abi));
    let with_network = strict.and_then(|rules| {
        if abi >= ABI::V4 { rules.handle_access(AccessNet::from_all(abi)) } else { Ok(rules) }
    });
    with_network
        .and_then(
            |rules| if abi >= ABI::V6 { rules.scope(Scope::from_all(abi)) } else { Ok(rules) },
        )
        .is_ok()
}

/// What this kernel's Landlock leaves open, or why it is of no use.
pub fn probe() -> Result<Vec<String>, String> {
    if offers(ABI::V9) {
        return Ok(Vec::new());
    } else if !offers(ABI::V1) {
        return Err("Landlock is off, or the kernel is older than Linux 5.13".into());
    }
    let gaps = [
        (ABI::V2, "files cannot be moved between folders before Landlock ABI 2"),
        (ABI::V6, "signals and abstract sockets stay open before Landlock ABI 6"),
        (ABI::V9, "Unix sockets stay open before Landlock ABI 9"),
    ];
    Ok(gaps.into_iter().filter(|(abi, _)| !offers(*abi)).map(|(_, gap)| gap.to_owned()).collect())
}

/// On some shared file systems, such as 9p, a rule does not stick to its folder, and every write is refused.
pub fn fails_on(folder: &Path) -> bool {
    let is_proven = rustix::fs::statfs(folder)
        .is_ok_and(|it| PROVEN_FILE_SYSTEMS.contains(&(it.f_type as u32)));
    let is_refused = || {
        tempfile::tempfile_in(folder)
            .is_err_and(|it| it.kind() == std::io::ErrorKind::PermissionDenied)
    };
    !is_proven
        && folder.is_dir()
        && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
        && is_refused()
}

pub fn restrict(boundary: &Boundary, grant: &Grant, reach: Reach, has_keeper: bool) -> Result<()> {
    let (mut handled, mut scopes) = (AccessFs::from_write(NEWEST), Scope::from_all(NEWEST));
    if grant.any_socket {
        handled.remove(AccessFs::ResolveUnix);
        scopes.remove(Scope::AbstractUnixSocket);
    }
    // The keeper would send them.
    if !has_keeper && !grant.processes.is_empty() {
        scopes.remove(Scope::Signal);
    }
    // Temp folders hold the sockets of tmux and ssh-agent. A command's own sockets need no rule.
    let granted = handled & !(AccessFs::ResolveUnix | AccessFs::MakeChar | AccessFs::MakeBlock);
    let is_reopened =
        |stream: &&str| Path::new(stream).canonicalize().is_ok_and(|file| !file.is_dir());
    let devices = (DEVICES.into_iter().chain(STREAMS.into_iter().filter(is_reopened)))
        .chain(NEW_TERMINALS.into_iter().filter(|_| boundary.terminals));
    let mut rules = Ruleset::default().handle_access(handled)?;
    if !scopes.is_empty() {
        rules = rules.scope(scopes)?;
    }
    if reach == Reach::Supervised {
        rules = rules.handle_access(AccessNet::ConnectTcp | AccessNet::ConnectSendUdp)?;
    }
    let sockets = grant.sockets.iter().filter(|_| !grant.any_socket);
    let status = rules
        .create()?
        .add_rules(path_beneath_rules(sockets, AccessFs::ResolveUnix))?
        .add_rules(path_beneath_rules(&boundary.writable, granted))?
        .add_rules(path_beneath_rules(devices, granted & AccessFs::from_file(NEWEST)))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "the kernel did not enforce it");
    Ok(())
}
