//! The steps of confinement on Linux, in the order that makes them hold.

mod dns;
mod files;
mod gateway;
mod keeper;
mod mounts;
mod namespaces;
mod start;
mod syscalls;
mod watch;

use std::io;

use anyhow::{Context, Result, ensure};
use landlock::ABI;
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::{Boundary, Grant, Level, Network, Support};
pub use start::launch;
pub use syscalls::level_in_force;

/// How the network is held.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Closed,
    /// The keeper makes each connection. Landlock refuses the command any of its own.
    Supervised,
    Open,
}

impl Reach {
    fn of(grant: &Grant, can_supervise: bool) -> Reach {
        match &grant.network {
            Network::Only(_) if can_supervise => Reach::Supervised,
            Network::Only(hosts) if hosts.is_needed => Reach::Open,
            Network::Only(_) | Network::Closed => Reach::Closed,
            Network::Open => Reach::Open,
        }
    }
}

/// Read-only mounts stop the truncation that Landlock leaves open before its third version.
fn level_with(has_namespaces: bool) -> Level {
    match has_namespaces {
        true if files::offers(ABI::V2) => Level::Full,
        false if files::offers(ABI::V3) => Level::Basic,
        _ => Level::Partial,
    }
}

pub fn probe(required: Level) -> Support {
    if let Some(level) = level_in_force() {
        return Support { inherited: true, ..Support::new(level, Vec::new()) };
    }
    let mut gaps = match files::probe().and_then(|gaps| syscalls::probe().map(|()| gaps)) {
        Ok(gaps) => gaps,
        Err(lack) => return Support::new(Level::None, vec![lack]),
    };
    if required < Level::Full && required <= level_with(false) && !namespaces::may_strand() {
        return Support { may_rise: true, ..Support::new(level_with(false), gaps) };
    }
    let refusal = namespaces::probe().err();
    let has_namespaces = refusal.is_none();
    gaps.extend(refusal.map(|error| format!("namespaces are not available: {error}")));
    gaps.extend(
        (!has_namespaces && !files::offers(ABI::V3))
            .then(|| "any file of yours can be emptied before Landlock ABI 3".into()),
    );
    gaps.extend(gateway::probe().err().map(|error| {
        format!("the network is all open or all closed, as it cannot be supervised: {error}")
    }));
    Support { has_namespaces, ..Support::new(level_with(has_namespaces), gaps) }
}

/// Confines this thread and what it goes on to run. After an error, nothing may be run.
fn enter(
    support: &Support,
    grant: &Grant,
    boundary: &Boundary,
    reach: Reach,
    has_keeper: bool,
) -> Result<()> {
    let mut has_namespaces = support.has_namespaces;
    if has_namespaces {
        namespaces::enter().context("namespaces")?;
        set_up(boundary, reach)?.context("network namespace")?;
    } else if support.may_rise && namespaces::enter_if_offered()? {
        has_namespaces = set_up(boundary, reach)?.is_ok();
    }
    drop_privileges().context("capabilities")?;
    syscalls::restrict(level_with(has_namespaces), reach, has_namespaces).context("seccomp")?;
    // Last, because it forbids every later change to the mounts, ours included.
    files::restrict(boundary, grant, reach, has_keeper).context("Landlock")?;
    let failing = boundary.writable.iter().find(|folder| files::fails_on(folder));
    ensure!(
        failing.is_none(),
        "Landlock does not work on the file system of {}; move it to a local one, or switch confinement off",
        failing.map(|it| it.display().to_string()).unwrap_or_default()
    );
    Ok(())
}

/// Arranges the mounts, then closes the network. The inner result is the network's.
fn set_up(boundary: &Boundary, reach: Reach) -> Result<io::Result<()>> {
    mounts::arrange(boundary).context("mounts")?;
    Ok(if reach == Reach::Closed { namespaces::own_network() } else { Ok(()) })
}

/// Root keeps only what a build needs: to work on a project that another user owns, and low ports.
fn drop_privileges() -> Result<()> {
    // Without this, root would get everything back by starting a program.
    set_no_new_privs(true)?;
    let for_files = CapabilitySet::DAC_OVERRIDE | CapabilitySet::FOWNER | CapabilitySet::CHOWN;
    let kept = for_files | CapabilitySet::NET_BIND_SERVICE;
    let mut sets = capabilities(None)?;
    for set in [&mut sets.effective, &mut sets.permitted, &mut sets.inheritable] {
        *set &= kept;
    }
    Ok(set_capabilities(None, sets)?)
}
