//! seccomp: closes the network, and the ways around Landlock.

use std::collections::BTreeMap;
use std::env::consts::ARCH;
use std::os::fd::OwnedFd;

use anyhow::Result;
use rustix::io::Errno;
use rustix::process::{Pid, getpgid};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    TargetArch,
};

use super::Reach;
use crate::confine::Level;
use crate::os::seccomp;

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
    [Level::Full, Level::Basic, Level::Partial]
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

pub fn restrict(level: Level, reach: Reach, has_namespaces: bool) -> Result<()> {
    // Both type into the terminal, for the shell that comes after.
    let typing =
        vec![when(1, Eq, &[libc::TIOCSTI as i32])?, when(1, Eq, &[libc::TIOCLINUX as i32])?];
    let mut refused = BTreeMap::from([
        (libc::SYS_ioctl, typing.clone()),
        // io_uring makes sockets without a call that a filter sees.
        (libc::SYS_io_uring_setup, Vec::new()),
        (libc::SYS_getpgid, vec![when(0, Eq, &[marker(level)])?]),
    ]);
    if reach != Reach::Open {
        let mut families = vec![libc::AF_UNIX, libc::AF_NETLINK];
        // The namespace keeps these in, which it does not do for every family.
        families.extend(
            [libc::AF_INET, libc::AF_INET6]
                .iter()
                .filter(|_| has_namespaces || reach == Reach::Supervised),
        );
        refused.insert(libc::SYS_socket, vec![when(0, Ne, &families)?]);
    }
    if reach == Reach::Supervised {
        refused.entry(libc::SYS_socket).or_default().extend(unsupervised_sockets()?);
        // With this flag, sending connects too.
        for (call, flags) in
            [(libc::SYS_sendto, 3), (libc::SYS_sendmsg, 2), (libc::SYS_sendmmsg, 3)]
        {
            refused.insert(
                call,
                vec![when(flags, MaskedEq(libc::MSG_FASTOPEN as u64), &[libc::MSG_FASTOPEN])?],
            );
        }
    }
    if cfg!(target_arch = "x86_64") {
        refused.extend(refused.clone().into_iter().map(|(call, rules)| (call | X32, rules)));
        refused.insert(X32_IOCTL, typing);
    }
    let refusal = SeccompAction::Errno(REFUSAL.raw_os_error() as u32);
    let filter = SeccompFilter::new(refused, SeccompAction::Allow, refusal, ARCH.try_into()?)?;
    Ok(seccompiler::apply_filter(&BpfProgram::try_from(filter)?)?)
}

/// Landlock holds only TCP and, from its tenth version, UDP.
fn unsupervised_sockets() -> Result<Vec<SeccompRule>> {
    const TYPE_BITS: u64 = 0xf;
    let is_held = |kind: &i32| {
        *kind == libc::SOCK_STREAM
            || *kind == libc::SOCK_DGRAM && super::files::offers(landlock::ABI::V10)
    };
    let other_types = (0..=TYPE_BITS as i32)
        .filter(|kind| !is_held(kind))
        .map(|kind| conditions(1, MaskedEq(TYPE_BITS), &[kind]));
    let others = other_types
        .chain([conditions(2, Ne, &[0, libc::IPPROTO_TCP, libc::IPPROTO_UDP])])
        .collect::<Result<Vec<_>>>()?;
    let in_family = |family| {
        others.iter().map(move |other| {
            Ok(SeccompRule::new([conditions(0, Eq, &[family])?, other.clone()].concat())?)
        })
    };
    [libc::AF_INET, libc::AF_INET6].into_iter().flat_map(in_family).collect()
}

/// Has the keeper told of connections, signals, and what is done to files.
pub fn notify(of_reads_too: bool) -> Result<OwnedFd> {
    let mut calls = BTreeMap::from([(libc::SYS_connect, Vec::new()), (libc::SYS_kill, Vec::new())]);
    for call in super::watch::FILE_CALLS {
        let flags = call.flags.filter(|_| !of_reads_too).into_iter();
        let writing = flags.flat_map(|at| {
            [libc::O_WRONLY, libc::O_RDWR, libc::O_CREAT]
                .map(|flag| when(at, MaskedEq(flag as u64), &[flag]))
        });
        calls.insert(call.number, writing.collect::<Result<_>>()?);
    }
    // The crate has no action for this, so another stands in for it.
    let filter =
        SeccompFilter::new(calls, SeccompAction::Allow, SeccompAction::Trace(0), ARCH.try_into()?)?;
    let notifying = |it: seccompiler::sock_filter| {
        let is_stand_in =
            it.code == (libc::BPF_RET | libc::BPF_K) as u16 && it.k == libc::SECCOMP_RET_TRACE;
        libc::sock_filter {
            code: it.code,
            jt: it.jt,
            jf: it.jf,
            k: if is_stand_in { libc::SECCOMP_RET_USER_NOTIF } else { it.k },
        }
    };
    rustix::thread::set_no_new_privs(true)?;
    Ok(seccomp::install(&mut Vec::from_iter(
        BpfProgram::try_from(filter)?.into_iter().map(notifying),
    ))?)
}

/// Holds when the argument compares so with each of `values`.
fn when(argument: u8, compares: SeccompCmpOp, values: &[i32]) -> Result<SeccompRule> {
    Ok(SeccompRule::new(conditions(argument, compares, values)?)?)
}

fn conditions(
    argument: u8,
    compares: SeccompCmpOp,
    values: &[i32],
) -> Result<Vec<SeccompCondition>> {
    // The kernel ignores the upper half of these arguments, so the filter must too.
    let condition = |&value: &i32| {
        SeccompCondition::new(argument, SeccompCmpArgLen::Dword, compares.clone(), value as u64)
    };
    Ok(values.iter().map(condition).collect::<Result<_, _>>()?)
}
