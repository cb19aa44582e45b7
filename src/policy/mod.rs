//! Effects to a verdict, by rules, patterns and profiles. Nothing here does I/O: approvals arrive as values.

mod approvals;
mod decide;
mod generic;
mod lists;
mod pattern;
mod profile;
mod reach;
mod rule;
mod scope;
mod scripts;
mod strictness;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use approvals::{Approvals, Listed, Silenced, WhitelistEntry};
pub use decide::{By, Decision, Ruling, decide};
pub use generic::{escape as escape_pattern, generic_pattern};
pub use pattern::coverage::{covers, without_redirects};
pub use pattern::regex::Pattern;
pub use profile::Profile;
pub use reach::Deed;
pub use rule::Rule;
pub use scope::Scope;
pub use scripts::ScriptApprovals;
pub use strictness::Strictness;

use crate::catalog::Catalog;
use crate::effect::Circumstance;
use crate::places::Places;

/// Ordered by strictness.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::Display,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Allow,
    Ask,
    Block,
}

/// A setting, with the file, variable or option that it came from.
#[derive(Clone, Debug, Default)]
pub struct Sourced<T> {
    pub value: T,
    pub source: Rc<str>,
}

#[derive(Clone, Debug, Default)]
pub enum Switch {
    #[default]
    On,
    /// A project has stopped the questions; blocks hold.
    NoQuestions(Rc<str>),
    Off(Rc<str>),
}

#[derive(Clone, Default)]
pub struct Policy {
    /// For the aliases of the commands that rules name.
    pub catalog: Catalog,
    pub switch: Switch,
    pub profile: Sourced<Profile>,
    pub blocked: Vec<Sourced<Pattern>>,
    pub safe: Vec<Sourced<Pattern>>,
    pub rules: Vec<Sourced<Rule>>,
    /// The project, unless there is none.
    pub project: Option<PathBuf>,
    pub places: Rc<Places>,
}

impl Policy {
    /// Whether it makes a difference, and so is worth finding out.
    pub fn heeds(&self, circumstance: Circumstance) -> bool {
        self.profile.value.allowances().iter().any(|allowed| allowed.when == circumstance)
            || self.rules.iter().any(|rule| rule.value.when == Some(circumstance))
    }
}
