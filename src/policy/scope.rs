//! What one answer covers for the rest of a session: a program and subcommand, the effects shown, and their targets.

use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::reach::{Deed, Reach};
use crate::analysis::{Call, Part};
use crate::credentials::mask;
use crate::effect::{Action, Effect, Kind};
use crate::places::{Places, Zone, runs_later};
use crate::text::{digest, excerpt, is_alphanumeric_or};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scope {
    /// The program and its subcommands.
    pub name: String,
    pub effects: BTreeSet<Kind>,
    /// A digest of each effect with its reach. Version 1 of the record has none.
    keys: Option<BTreeSet<String>>,
    /// The same for all worktrees of a repository.
    pub project: Option<PathBuf>,
    /// The scripts that those effects were read from.
    pub scripts: Vec<PathBuf>,
    /// How it is put to a person.
    shown: Option<String>,
    /// Whether a plain Yes in an agent's dialog may grant it.
    #[serde(default)]
    pub carries_over: bool,
}

impl Scope {
    /// For those `effects` of a part that need the answer. `None` if one of them cannot be covered.
    pub fn of(
        part: &Part,
        effects: &[&Effect],
        project: Option<PathBuf>,
        places: &Places,
    ) -> Option<Scope> {
        let name = name_of(part)?;
        let deeds: Vec<_> = effects.iter().map(|effect| Deed::new(part, effect, places)).collect();
        let gravest = deeds.iter().map(|deed| deed.effect.kind).max()?;
        let mut phrases: Vec<_> = deeds
            .iter()
            .filter(|deed| deed.effect.kind == gravest)
            .map(|deed| phrase(&name, deed, places))
            .collect::<Option<_>>()?;
        phrases.sort_unstable();
        phrases.dedup();
        Some(Scope {
            effects: effects.iter().map(|effect| effect.kind).collect(),
            keys: Some(deeds.iter().map(key).collect::<Option<_>>()?),
            shown: Some(excerpt(&mask(&phrases.join(", ")), 300)),
            carries_over: deeds.iter().all(Deed::may_carry_over),
            name: mask(&name).into_owned(),
            project,
            scripts: part.scripts.clone(),
        })
    }

    /// Whether granting this grants all that `other` does.
    pub fn includes(&self, other: &Scope) -> bool {
        self.name == other.name
            && other.scripts.iter().all(|script| self.scripts.contains(script))
            && self
                .keys
                .as_ref()
                .zip(other.keys.as_ref())
                .is_some_and(|(own, its)| own.is_superset(its))
    }

    pub fn covers(&self, part: &Part, effect: &Effect, places: &Places) -> bool {
        let is_inside = |path: &Path| places.zone(path) == Zone::Project && !runs_later(path);
        let runs_here = || {
            !places.in_project
                || part.own_calls().all(|call| call.cwd.as_deref().is_some_and(is_inside))
        };
        let knows_scripts = part.scripts.iter().all(|script| self.scripts.contains(script));
        // A read or a write also goes with anything graver that was shown.
        let was_shown =
            |&shown: &Kind| shown == effect.kind || effect.kind <= shown.min(Kind::Write);
        if effect.origin.is_some() && !knows_scripts || !self.effects.iter().any(was_shown) {
            return false;
        }
        let Some(keys) = &self.keys else {
            // It was granted for the program as a whole, within the project.
            let is_within =
                effect.target.path().is_none_or(|path| is_inside(path) && !places.is_root(path));
            let is_program = |call: &Call| call.names.join(" ") == self.name;
            return part.name().is_some()
                && part.own_calls().all(is_program)
                && runs_here()
                && effect.kind != Kind::Opaque
                && (effect.kind <= Kind::Write || is_within);
        };
        let is_keyed =
            || key(&Deed::new(part, effect, places)).is_some_and(|key| keys.contains(&key));
        name_of(part).is_some_and(|name| name == self.name)
            && (effect.kind.is_routine() && runs_here() || is_keyed())
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.shown {
            Some(shown) => out.write_str(shown),
            None => write!(out, "`{}`", self.name),
        }
    }
}

fn key(deed: &Deed) -> Option<String> {
    let Effect { kind, action, .. } = *deed.effect;
    // Which of these it is depends on what is on the disk at the time.
    let action = if matches!(action, Action::Create | Action::Overwrite | Action::Edit) {
        Action::Change
    } else {
        action
    };
    let folders = Vec::from_iter(
        deed.part.own_calls().filter(|_| kind.is_routine()).map(|call| format!("{:?}", call.cwd)),
    );
    let reach = serde_json::to_value(deed.reach()?).ok()?;
    Some(digest(json!([kind, action, reach, deed.setting(), folders]).to_string()))
}

/// Empty for a part that starts no program, and `None` if it starts several.
fn name_of(part: &Part) -> Option<String> {
    let is_unknown = part.effects.iter().any(|effect| {
        effect.kind == Kind::Unknown && effect.action == Action::Run && effect.origin.is_none()
    });
    let name = |call: &Call| {
        let written =
            part.program.clone().filter(|_| part.runs_own_file).map(|span| &part.text[span]);
        let mut words: Vec<_> = call.names.iter().map(String::as_str).collect();
        words[0] = written.unwrap_or(words[0]);
        words.extend(likely_subcommand(call).filter(|_| is_unknown && call.entry.is_none()));
        words.join(" ")
    };
    let mut names = part.own_calls().map(name);
    let first = names.next().unwrap_or_default();
    names.all(|other| other == first).then_some(first)
}

/// The first plain word that follows no flag, and those before it, which may be flags' values.
fn likely_subcommand(call: &Call) -> impl Iterator<Item = &str> {
    let is_operand = |pair: &[String]| {
        !pair[1].starts_with('-') && (!pair[0].starts_with('-') || pair[0].contains('='))
    };
    let end = call.words.windows(2).position(is_operand).map_or(call.words.len(), |at| at + 2);
    let is_plain = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_alphabetic()) && is_alphanumeric_or("-_:", word)
    };
    call.words[1..end].iter().map(String::as_str).filter(is_plain)
}

fn phrase(name: &str, deed: &Deed, places: &Places) -> Option<String> {
    let Effect { kind, action, .. } = *deed.effect;
    let show = |path: &Path| places.show(&places.root.join(path).components().collect::<PathBuf>());
    let is_read = matches!(action, Action::Read | Action::Fetch);
    let whereto = match deed.reach()? {
        Reach::SameWords(text, _) => return Some(format!("exactly `{}`", excerpt(&text, 60))),
        Reach::Named(_) if kind == Kind::Unknown => return Some(format!("`{name} …`")),
        Reach::AnyWords if name.is_empty() => return None,
        Reach::AnyWords => String::new(),
        Reach::Word(word) => format!(" with `{word}`"),
        Reach::Host(host) if is_read => format!(" reading from {host}"),
        Reach::Host(host) => format!(" to {host}"),
        Reach::Remote { name, branch: Some(branch), .. } => {
            format!(
                "{} to {branch} on {name}",
                if kind == Kind::ForcePush { " by force" } else { "" }
            )
        }
        Reach::Remote { name, .. } if name.is_empty() => " in this repository".to_owned(),
        Reach::Remote { name, .. } => format!(" on {name}"),
        Reach::FilesIn(folder) => format!(" on named files in {}", show(&folder)),
        Reach::Path(path) => format!(" on {}", show(&path)),
        Reach::Unchanged(path, _) => format!(" until {} changes again", show(&path)),
        Reach::Named(name) if is_read => format!(" reading in {name}"),
        Reach::Named(name) => format!(" with {name}"),
    };
    Some(format!("`{name}`{whereto}"))
}
