//! The kernel boundary that holds a command to the effects that were allowed. `docs/run.md` describes it.

mod boundary;
#[cfg(target_os = "linux")]
mod linux;

use std::fmt;
use std::path::PathBuf;

pub use boundary::{Boundary, Grant};
#[cfg(target_os = "linux")]
use linux as platform;

use crate::places::Places;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    None,
    /// Landlock and seccomp.
    Basic,
    /// With mount and network namespaces too.
    Full,
}

/// What can be enforced on this machine, for this process.
pub struct Support {
    pub level: Level,
    /// Whether an enclosing `run` has set the boundary already.
    pub inherited: bool,
    /// What the machine lacks, each as a phrase.
    pub gaps: Vec<String>,
    /// Whether namespaces are still to be tried, so that the level may turn out higher.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    may_rise: bool,
}

impl Support {
    /// Finds out by trying, and changes nothing in this process.
    pub fn probe() -> Support {
        Support::probe_for(Level::Full)
    }

    /// May leave what is above `required` for [`Support::enter`] to find out, which is quicker.
    pub fn probe_for(required: Level) -> Support {
        platform::probe(required)
    }

    fn new(level: Level, gaps: Vec<String>) -> Support {
        Support { level, inherited: false, gaps, may_rise: false }
    }

    /// Whether there is a boundary for this process to set.
    pub fn can_confine(&self) -> bool {
        self.level != Level::None && !self.inherited
    }

    /// Confines this thread and what it goes on to run. After an error, nothing may be run.
    /// Returns [`Boundary::other_temp`].
    pub fn enter(&self, places: &Places, grant: &Grant) -> anyhow::Result<Option<PathBuf>> {
        platform::enter(self, places, grant)
    }
}

/// Whether an enclosing `run` has confined this process.
pub fn is_in_force() -> bool {
    platform::level_in_force().is_some()
}

impl fmt::Display for Support {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.level)?;
        if self.inherited {
            out.write_str(", inherited from an enclosing run")?;
        }
        self.gaps.iter().try_for_each(|gap| write!(out, "; {gap}"))
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use super::{Grant, Level, PathBuf, Places, Support};

    const WHY: &str = "confinement needs Linux";

    pub fn level_in_force() -> Option<Level> {
        None
    }

    pub fn probe(_: Level) -> Support {
        Support::new(Level::None, vec![WHY.into()])
    }

    pub fn enter(_: &Support, _: &Places, _: &Grant) -> anyhow::Result<Option<PathBuf>> {
        anyhow::bail!(WHY)
    }
}
