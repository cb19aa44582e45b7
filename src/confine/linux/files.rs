//! Landlock: where a command may write, and which other processes it may reach.

use std::path::Path;

use anyhow::{Result, ensure};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};

use crate::confine::Boundary;

/// Before this one, any file could be truncated.
const OLDEST: ABI = ABI::V3;
const NEWEST: ABI = ABI::V9;
const DEVICES: [&str; 6] =
    ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"];
const NEW_TERMINALS: [&str; 2] = ["/dev/ptmx", "/dev/pts"];
/// `> /dev/stderr` opens the stream's file anew.
const STREAMS: [&str; 2] = ["/dev/stdout", "/dev/stderr"];

/// What this kernel's Landlock leaves open, or why it is of no use.
pub fn probe() -> Result<Vec<String>, String> {
    let strict = || Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    if strict().handle_access(AccessFs::from_write(OLDEST)).is_err() {
        return Err("Landlock is off, or older than ABI 3 (Linux 6.2)".into());
    }
    let gaps = [
        (strict().scope(Scope::from_all(NEWEST)).is_err(), "signals and abstract sockets", 6),
        (strict().handle_access(AccessFs::ResolveUnix).is_err(), "Unix sockets", 9),
    ];
    let open = gaps.into_iter().filter(|(is_open, ..)| *is_open);
    Ok(open.map(|(_, what, abi)| format!("{what} stay open before Landlock ABI {abi}")).collect())
}

pub fn restrict(boundary: &Boundary) -> Result<()> {
    let (mut handled, mut scopes) = (AccessFs::from_write(NEWEST), Scope::from_all(NEWEST));
    if boundary.network {
        handled.remove(AccessFs::ResolveUnix);
        scopes.remove(Scope::AbstractUnixSocket);
    }
    // Temp folders hold the sockets of tmux and ssh-agent. A command's own sockets need no rule.
    let granted = handled & !(AccessFs::ResolveUnix | AccessFs::MakeChar | AccessFs::MakeBlock);
    let is_reopened =
        |stream: &&str| Path::new(stream).canonicalize().is_ok_and(|file| !file.is_dir());
    let devices = (DEVICES.into_iter().chain(STREAMS.into_iter().filter(is_reopened)))
        .chain(NEW_TERMINALS.into_iter().filter(|_| boundary.terminals));
    let status = Ruleset::default()
        .handle_access(handled)?
        .scope(scopes)?
        .create()?
        .add_rules(path_beneath_rules(&boundary.writable, granted))?
        .add_rules(path_beneath_rules(devices, granted & AccessFs::from_file(NEWEST)))?
        .restrict_self()?;
    ensure!(status.ruleset != RulesetStatus::NotEnforced, "the kernel did not enforce it");
    Ok(())
}
