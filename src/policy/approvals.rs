//! What a person has allowed before: whitelist entries, and approvals for the session.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::scripts::ScriptApprovals;
use super::{Pattern, Sourced};
use crate::analysis::{Call, Part};
use crate::effect::{Effect, Extent, Kind, Target};
use crate::places::runs_later;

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

/// A program and subcommand that is allowed for the session.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProgramApproval {
    pub name: String,
    /// The effects that the person was shown.
    pub effects: BTreeSet<Kind>,
    pub project: Option<PathBuf>,
    /// The scripts that those effects were read from.
    pub scripts: Vec<PathBuf>,
}

impl ProgramApproval {
    pub fn of(part: &Part, project: Option<&Path>) -> Option<ProgramApproval> {
        let effects: BTreeSet<_> = part.effects.iter().map(|effect| effect.kind).collect();
        let (project, scripts) = (project.map(Path::to_owned), part.scripts.clone());
        Some(ProgramApproval { name: part.name()?, effects, project, scripts })
    }

    pub fn covers(&self, part: &Part, effect: &Effect, project: Option<&Path>) -> bool {
        let is_inside = |path: &Path| {
            project.is_some_and(|project| path.starts_with(project)) && !runs_later(path)
        };
        let mut calls = part.own_calls().peekable();
        let runs_here =
            |call: &Call| project.is_none() || call.cwd.as_deref().is_some_and(is_inside);
        let is_program = calls.peek().is_some()
            && calls.all(|call| call.names.join(" ") == self.name && runs_here(call));
        // A read or a write also goes with anything graver that was shown.
        let was_shown =
            |&shown: &Kind| shown == effect.kind || effect.kind <= shown.min(Kind::Write);
        let place_fits = match &effect.target {
            // A write that is not in the project is in a temp folder.
            _ if effect.kind <= Kind::Write => true,
            Target::Path(path, Extent::File, _) => is_inside(path),
            // The project as a whole holds `.git`, which git's own commands leave alone.
            Target::Path(path, ..) => {
                is_inside(path)
                    && (Some(path.as_path()) != project || self.name.starts_with("git "))
            }
            _ => true,
        };
        let knows_scripts = part.scripts.iter().all(|script| self.scripts.contains(script));
        let is_covered = effect.kind != Kind::Opaque && self.effects.iter().any(was_shown);
        let is_here = self.project.as_deref() == project && place_fits;
        is_program && is_here && is_covered && (effect.origin.is_none() || knows_scripts)
    }
}

#[derive(Default)]
pub struct Approvals {
    pub silenced: Silenced,
    /// This very line is allowed here for the session.
    pub line: bool,
    pub programs: Vec<ProgramApproval>,
    pub entries: Vec<Sourced<WhitelistEntry>>,
    pub scripts: ScriptApprovals,
    /// When one of the line's scripts was last changed, if that is known.
    pub scripts_changed: Option<SystemTime>,
}
