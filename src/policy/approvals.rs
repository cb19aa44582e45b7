//! What a person has allowed before: whitelist entries, and approvals for the session.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::scripts::ScriptApprovals;
use super::{Pattern, Scope, Sourced};
use crate::effect::Kind;

/// A whitelist entry as it is stored.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", content = "value", rename_all = "lowercase")]
pub enum Listed {
    Exact(String),
    Pattern(String),
}

impl Listed {
    pub fn value(&self) -> &str {
        let (Listed::Exact(value) | Listed::Pattern(value)) = self;
        value
    }

    pub fn type_name(&self) -> &'static str {
        if matches!(self, Listed::Exact(_)) { "exact" } else { "pattern" }
    }
}

pub enum WhitelistEntry {
    Exact(String),
    Pattern(Pattern),
}

impl From<Listed> for WhitelistEntry {
    fn from(listed: Listed) -> WhitelistEntry {
        match listed {
            Listed::Exact(command) => WhitelistEntry::Exact(command),
            Listed::Pattern(source) => WhitelistEntry::Pattern(Pattern::new(source)),
        }
    }
}

/// The questions that a session has switched off.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Silenced {
    #[default]
    None,
    All,
    Effects(Vec<Kind>),
}

impl Silenced {
    pub fn covers(&self, kind: Kind) -> bool {
        match self {
            Silenced::None => false,
            Silenced::All => true,
            Silenced::Effects(kinds) => {
                kinds.iter().any(|silenced| silenced.stack().any(|stacked| stacked == kind))
            }
        }
    }
}

#[derive(Default)]
pub struct Approvals {
    pub silenced: Silenced,
    /// This very line is allowed here for the session.
    pub line: bool,
    pub scopes: Vec<Scope>,
    pub entries: Vec<Sourced<WhitelistEntry>>,
    pub scripts: ScriptApprovals,
    /// When one of the line's scripts was last changed, if that is known.
    pub scripts_changed: Option<SystemTime>,
}
