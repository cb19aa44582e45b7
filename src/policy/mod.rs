//! Effects to a verdict, by rules, patterns and profiles. Nothing here does I/O: approvals arrive as values.

mod approvals;
mod decide;
mod generic;
mod lists;
mod pattern;
mod profile;
mod rule;
mod strictness;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use approvals::{
    Approvals, Entry, Listed, ProgramApproval, Silenced, approved_script_effects, script_effects,
};
pub use decide::{By, Decision, Ruling, decide};
pub use generic::generic_pattern;
pub use pattern::coverage::{covers, without_redirects};
pub use pattern::regex::Pattern;
pub use profile::Profile;
pub use rule::Rule;
pub use strictness::Strictness;

/// Ordered by strictness.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    Ask,
    Block,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["allow", "ask", "block"][self as usize]
    }
}

/// A setting, with the file, variable or option that it came from.
#[derive(Clone, Debug)]
pub struct Sourced<T> {
    pub value: T,
    pub source: Rc<str>,
}

#[derive(Clone, Debug)]
pub enum Switch {
    On,
    /// A project has stopped the questions; blocks hold.
    NoQuestions(Rc<str>),
    Off(Rc<str>),
}

#[derive(Clone)]
pub struct Policy {
    pub switch: Switch,
    pub profile: Sourced<Profile>,
    pub blocked: Vec<Sourced<Pattern>>,
    pub safe: Vec<Sourced<Pattern>>,
    pub rules: Vec<Sourced<Rule>>,
    /// The project, unless there is none.
    pub project: Option<PathBuf>,
}
