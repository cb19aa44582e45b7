//! The steps of confinement on Linux, in the order that makes them hold.

mod files;
mod mounts;
mod namespaces;
mod syscalls;

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{io, thread};

use anyhow::{Context, Result};
use rustix::thread::{
    CapabilitySet, CpuSet, capabilities, sched_getaffinity, sched_getcpu, sched_setaffinity,
    set_capabilities, set_no_new_privs,
};

use super::{Boundary, Grant, Level, Support};
use crate::os;
use crate::places::Places;

pub fn probe(required: Level) -> Support {
    if let Some(level) = syscalls::level_in_force() {
        return Support { inherited: true, ..Support::new(level, Vec::new()) };
    }
    let mut gaps = match files::probe().and_then(|gaps| syscalls::probe().map(|()| gaps)) {
        Ok(gaps) => gaps,
        Err(lack) => return Support::new(Level::None, vec![lack]),
    };
    if required < Level::Full && !namespaces::may_strand() {
        return Support { may_rise: true, ..Support::new(Level::Basic, gaps) };
    }
    let refusal = namespaces::probe().err();
    let level = if refusal.is_some() { Level::Basic } else { Level::Full };
    gaps.extend(refusal.map(|error| format!("namespaces are not available: {error}")));
    Support::new(level, gaps)
}

pub fn enter(support: &Support, places: &Places, grant: &Grant) -> Result<Option<PathBuf>> {
    let boundary = LazyLock::new(|| Boundary::new(places, grant));
    let arrange = || mounts::arrange(&boundary).context("mounts");
    let furnish = || if grant.network { arrange().map(Ok) } else { with_own_network(arrange) };
    let mut level = support.level;
    if level == Level::Full {
        namespaces::enter().context("namespaces")?;
        furnish()?.context("network namespace")?;
    } else if support.may_rise && namespaces::enter_if_offered()? && furnish()?.is_ok() {
        level = Level::Full;
    }
    drop_privileges().context("capabilities")?;
    syscalls::restrict(level, grant.network).context("seccomp")?;
    // Last, because it forbids every later change to the mounts, ours included.
    files::restrict(&boundary).context("Landlock")?;
    Ok(boundary.other_temp.clone())
}

/// Does `work` while the kernel builds a network, which takes as long. The inner result is the network's.
fn with_own_network(work: impl FnOnce() -> Result<()> + Send) -> Result<io::Result<()>> {
    os::share_heap_with_threads();
    let busy = sched_getcpu();
    let work = move || {
        leave_processor(busy);
        work()
    };
    thread::scope(|scope| {
        // A thread shares the mounts and the working directory of the one that starts it.
        let working = thread::Builder::new().spawn_scoped(scope, work)?;
        thread::yield_now();
        let network = namespaces::own_network();
        working.join().unwrap_or_else(|panic| resume_unwind(panic)).map(|()| network)
    })
}

/// Some schedulers queue a new thread behind its parent. With one processor this fails, and changes nothing.
fn leave_processor(busy: usize) {
    if let Ok(mut allowed) = sched_getaffinity(None)
        && busy < CpuSet::MAX_CPU
    {
        allowed.unset(busy);
        let _ = sched_setaffinity(None, &allowed);
    }
}

/// Root keeps only what a build needs: to work on a project that another user owns, and low ports.
fn drop_privileges() -> Result<()> {
    // Without this, root would get everything back by starting a program.
    set_no_new_privs(true)?;
    let kept = CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::FOWNER
        | CapabilitySet::CHOWN
        | CapabilitySet::NET_BIND_SERVICE;
    let mut sets = capabilities(None)?;
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        *set &= kept;
    }
    Ok(set_capabilities(None, sets)?)
}
