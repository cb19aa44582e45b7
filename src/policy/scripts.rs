//! What the scripts of a whitelisted command did when it was approved.
//!
//! An entry for `make clean` covers the effects that the recipe had then. If `rm -r "$OUT"` comes to
//! delete another folder, or the recipe gains a push, it asks again.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::pattern::coverage::without_redirects;
use crate::analysis::Part;
use crate::credentials::{is_masking_of, mask};
use crate::effect::{Action, Effect, Kind, Naming, Target};
use crate::text::{digest, shell_join};

/// An effect in a script, in a form that outlasts edits to other lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ScriptEffect {
    kind: Kind,
    action: Action,
    /// None for what a glob has matched, as the glob is part of `command`.
    target: Option<String>,
    /// A digest of the script's line, and of the words and folder that it ran with.
    command: String,
}

impl ScriptEffect {
    /// For a connection or a signal, the command says it all: how its action and target are named may change with the catalog.
    fn is_like(&self, now: &ScriptEffect, effect: &Effect) -> bool {
        let is_told_by_command = effect.action == Action::Signal
            || effect.kind.stack().any(|kind| kind == Kind::Network);
        self == now || is_told_by_command && (self.kind, &self.command) == (now.kind, &now.command)
    }

    fn of(part: &Part, effect: &Effect, project: Option<&Path>) -> Option<ScriptEffect> {
        // A repository's worktrees share their approvals.
        let root = project.map(Path::to_string_lossy);
        let portable = |text: &str| {
            mask(&root.as_ref().map_or(text.into(), |root| text.replace(&**root, "."))).into_owned()
        };
        let origin = effect.origin.as_ref()?;
        let mut command = vec![origin.text.clone()];
        if let Some(call) = origin.call.and_then(|index| part.calls.get(index)) {
            let mut words: Vec<&str> = call.words.iter().map(String::as_str).collect();
            call.globs.iter().for_each(|(index, glob)| words[*index] = glob);
            words.dedup_by(|word, before| word == before && word.contains(['*', '?', '[']));
            command.push(shell_join(&words));
            command.extend(call.cwd.as_ref().map(|cwd| cwd.display().to_string()));
        }
        let is_matched =
            matches!(effect.target, Target::Path(.., Naming::Matched)) && origin.call.is_some();
        Some(ScriptEffect {
            kind: effect.kind,
            action: match effect.action {
                // Which of these it is depends on what is on the disk at the time.
                Action::Create | Action::Overwrite | Action::Unpack => Action::Change,
                Action::Load => Action::Read,
                action => action,
            },
            target: effect.target.named().filter(|_| !is_matched).map(|(_, name)| portable(&name)),
            command: digest(portable(&command.join("\n"))),
        })
    }
}

/// The keys are the commands that start the scripts, with their credentials masked.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ScriptApprovals {
    effects: BTreeMap<String, Vec<ScriptEffect>>,
    /// From version 1 of the record, which kept only `kind: line`. Each gives way to `effects` when it is used.
    lines: BTreeMap<String, Vec<String>>,
    lines_written: Option<SystemTime>,
}

impl ScriptApprovals {
    pub fn from_lines(lines: BTreeMap<String, Vec<String>>, written: Option<SystemTime>) -> Self {
        ScriptApprovals { lines, lines_written: written, effects: BTreeMap::new() }
    }

    pub fn knows(&self, part: &Part) -> bool {
        noted_for(&self.effects, part).is_some()
    }

    /// True as well for a script of which nothing is noted yet. `changed` is when it was last changed.
    pub fn covers(
        &self,
        part: &Part,
        effect: &Effect,
        project: Option<&Path>,
        changed: Option<SystemTime>,
    ) -> bool {
        let Some(origin) = &effect.origin else { return true };
        if let Some(known) = noted_for(&self.effects, part) {
            return ScriptEffect::of(part, effect, project)
                .is_some_and(|now| known.iter().any(|then| then.is_like(&now, effect)));
        }
        noted_for(&self.lines, part).is_none_or(|known| {
            // In a script that has changed since, the line `rm -r "$OUT"` no longer says what was approved.
            let is_unchanged = changed.is_some() && changed < self.lines_written;
            let says_all = !origin.excerpt().contains(['$', '`', '\\', '…']);
            let is_it = |line: &String| {
                is_masking_of(line, &format!("{}: {}", effect.kind, origin.excerpt()))
            };
            (is_unchanged || says_all) && known.iter().any(is_it)
        })
    }

    /// Notes `effects` as all that is approved of the scripts of `part`.
    pub fn note(&mut self, part: &Part, effects: &[&Effect], project: Option<&Path>) {
        let mut approved: Vec<_> =
            effects.iter().filter_map(|effect| ScriptEffect::of(part, effect, project)).collect();
        approved.dedup();
        let key = mask(without_redirects(part)).into_owned();
        self.lines.remove(&key);
        self.effects.insert(key, approved);
    }
}

fn noted_for<'a, T>(known: &'a BTreeMap<String, T>, part: &Part) -> Option<&'a T> {
    let text = without_redirects(part);
    let masked_otherwise = || known.iter().find(|(key, _)| is_masking_of(key, text));
    known.get(&*mask(text)).or_else(|| Some(masked_otherwise()?.1))
}
