//! seccomp: closes the network, and the ways around Landlock.

use std::collections::BTreeMap;
use std::env::consts::ARCH;

use anyhow::Result;
use rustix::io::Errno;
use rustix::process::{Pid, getpgid};
use seccompiler::SeccompCmpOp::{self, Eq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

use crate::confine::Level;

const REFUSAL: Errno = Errno::ACCESS;
/// On x86-64, calls have a second number with this bit set.
const X32: i64 = 0x4000_0000;
const X32_IOCTL: i64 = X32 | 514;

/// A process id that cannot exist. The filter refuses to look it up, which tells a nested run its
/// level in a way that no environment variable can fake or clear.
fn marker(level: Level) -> i32 {
    0x7fbc_0000 + level as i32
}

pub fn level_in_force() -> Option<Level> {
    let is_marked = |level| getpgid(Pid::from_raw(marker(level))) == Err(REFUSAL);
    // A security module that refuses every look-up is not our filter.
    [Level::Full, Level::Basic]
        .into_iter()
        .find(|&level| is_marked(level) && !is_marked(Level::None))
}

pub fn probe() -> Result<(), String> {
    let is_known = TargetArch::try_from(ARCH).is_ok();
    match is_known && rustix::thread::secure_computing_mode().is_ok() {
        true => Ok(()),
        false => Err("seccomp is not available".into()),
    }
}

pub fn restrict(level: Level, network: bool) -> Result<()> {
    // Both type into the terminal, for the shell that comes after.
    let typing =
        vec![when(1, Eq, &[libc::TIOCSTI as i32])?, when(1, Eq, &[libc::TIOCLINUX as i32])?];
    let mut refused = BTreeMap::from([
        (libc::SYS_ioctl, typing.clone()),
        // io_uring makes sockets without a call that a filter sees.
        (libc::SYS_io_uring_setup, Vec::new()),
        (libc::SYS_getpgid, vec![when(0, Eq, &[marker(level)])?]),
    ]);
    if !network {
        let mut families = vec![libc::AF_UNIX, libc::AF_NETLINK];
        // The namespace keeps these in, which it does not do for every family.
        families.extend([libc::AF_INET, libc::AF_INET6].iter().filter(|_| level == Level::Full));
        refused.insert(libc::SYS_socket, vec![when(0, Ne, &families)?]);
    }
    if cfg!(target_arch = "x86_64") {
        refused.extend(refused.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
        refused.insert(X32_IOCTL, typing);
    }
    let refusal = SeccompAction::Errno(REFUSAL.raw_os_error() as u32);
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Holds when the argument compares so with each of `values`.
fn when(argument: u8, compares: SeccompCmpOp, values: &[i32]) -> Result<SeccompRule> {
    // The kernel ignores the upper half of these arguments, so the filter must too.
    let condition = |&value: &i32| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, compares.clone(), value as u64)
    };
    Ok(SeccompRule::new(values.iter().map(condition).collect::<Result<_, _>>()?)?)
}
