//! The steps of confinement on Linux, in the order that makes them hold.

mod files;
mod mounts;
mod namespaces;
mod syscalls;

use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities, set_no_new_privs};

use super::{Boundary, Grant, Level, Support};
use crate::places::Places;
pub use syscalls::level_in_force;

pub fn probe(required: Level) -> Support {
    if let Some(level) = level_in_force() {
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
    let boundary = Boundary::new(places, grant);
    let mut level = support.level;
    if level == Level::Full {
        namespaces::enter().context("namespaces")?;
        set_up(&boundary)?.context("network namespace")?;
    } else if support.may_rise && namespaces::enter_if_offered()? && set_up(&boundary)?.is_ok() {
        level = Level::Full;
    }
    drop_privileges().context("capabilities")?;
    syscalls::restrict(level, grant.network).context("seccomp")?;
    // Last, because it forbids every later change to the mounts, ours included.
    files::restrict(&boundary).context("Landlock")?;
    Ok(boundary.other_temp)
}

/// Arranges the mounts, then closes the network. The inner result is the network's.
fn set_up(boundary: &Boundary) -> Result<io::Result<()>> {
    mounts::arrange(boundary).context("mounts")?;
    Ok(if boundary.network { Ok(()) } else { namespaces::own_network() })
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
