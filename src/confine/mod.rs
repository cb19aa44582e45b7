//! The kernel boundary that holds a command to the effects that were allowed. `docs/confinement.md` describes it.

mod boundary;
mod grant;
#[cfg(target_os = "linux")]
mod linux;

mod tickets;

use std::fmt;
use std::process::{Command, ExitStatus};

pub use boundary::Boundary;
pub use grant::{Grant, Hosts, Need, Network, Refusal};
#[cfg(target_os = "linux")]
use linux as platform;
pub use tickets::{Retry, Ticket, Tickets, take_ticket};

use crate::places::Places;
use crate::undo::Staging;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Level {
    None,
    /// What an older Landlock offers, which leaves the gaps that `Support` lists.
    Partial,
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
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    has_namespaces: bool,
}

/// A command, and what holds it.
pub struct Launch<'a> {
    pub program: Command,
    pub places: &'a Places,
    pub ticket: &'a Ticket,
    pub grant: &'a Grant,
    /// Saves the files that it is about to destroy.
    pub staging: Option<Staging>,
}

/// How the command's first process has ended.
pub struct Ended {
    pub status: ExitStatus,
    pub refusals: Vec<Refusal>,
}

impl Support {
    /// Finds out by trying, and changes nothing in this process.
    pub fn probe() -> Support {
        Support::probe_for(Level::Full)
    }

    /// May leave what is above `required` for [`Support::launch`] to find out, which is quicker.
    pub fn probe_for(required: Level) -> Support {
        platform::probe(required)
    }

    fn new(level: Level, gaps: Vec<String>) -> Support {
        Support { level, inherited: false, gaps, may_rise: false, has_namespaces: false }
    }

    /// Whether there is a boundary for this process to set.
    pub fn can_confine(&self) -> bool {
        self.level != Level::None && !self.inherited
    }

    /// Whether nothing is left open, and the supervisor can tell hosts apart.
    pub fn is_complete(&self) -> bool {
        self.level == Level::Full && self.gaps.is_empty() && !self.inherited
    }

    /// Runs the command within its boundary, and waits for it. After an error, it has not started.
    pub fn launch(&self, launch: Launch) -> anyhow::Result<Ended> {
        platform::launch(self, launch)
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
    use super::{Ended, Launch, Level, Support};

    const WHY: &str = "confinement needs Linux";

    pub fn level_in_force() -> Option<Level> {
        None
    }

    pub fn probe(_: Level) -> Support {
        Support::new(Level::None, vec![WHY.into()])
    }

    pub fn launch(_: &Support, _: Launch) -> anyhow::Result<Ended> {
        anyhow::bail!(WHY)
    }
}
