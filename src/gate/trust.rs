//! Trust in a project's files: what is accepted of them, and what has changed since.

use std::collections::HashSet;

use anyhow::Result;

use super::{Gate, Judgement};
use crate::config::Key;
use crate::credentials::mask;
use crate::places::PROJECT_WHITELIST;
use crate::policy::{Approvals, Listed, Sourced, Verdict, decide};
use crate::store::trust::{Accepted, Setting, Trust};
use crate::store::whitelist::Whitelist;

/// The project's files as they were read, and how they differ from the accepted copy.
pub struct TrustChanges {
    settings: Vec<Setting>,
    entries: Vec<Listed>,
    /// One line for each thing that is new.
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

impl Gate {
    pub fn project_changes(&self) -> Result<TrustChanges> {
        let (settings, entries) =
            (self.config.needing_trust(), Whitelist::of_project(&self.places).entries()?);
        let has_any = !settings.is_empty() || !entries.is_empty();
        let accepted = if has_any { Trust::of(&self.places).read()? } else { Accepted::default() };
        let added = difference((&settings, &entries), (&accepted.settings, &accepted.entries));
        let removed = difference((&accepted.settings, &accepted.entries), (&settings, &entries));
        Ok(TrustChanges { settings, entries, added, removed })
    }

    /// Accepts what `changes` was made from, even if the files have changed again meanwhile.
    pub fn trust(&self, changes: &TrustChanges) -> Result<()> {
        let mut new = Vec::new();
        Trust::of(&self.places).update(|accepted| {
            let old: HashSet<_> = accepted.entries.iter().collect();
            new.extend(changes.entries.iter().filter(|entry| !old.contains(entry)).cloned());
            accepted.settings.clone_from(&changes.settings);
            // What another process has added and accepted since then stays accepted.
            let now = Whitelist::of_project(&self.places).entries().unwrap_or_default();
            let seen: HashSet<_> = changes.entries.iter().collect();
            let added = now.iter().filter(|entry| old.contains(entry) && !seen.contains(entry));
            accepted.entries = changes.entries.iter().chain(added).cloned().collect();
        })?;
        self.accept_scripts_of(&new)
    }

    pub(super) fn untrusted_that_would_allow(
        &self,
        judgement: &Judgement,
        mut approvals: Approvals,
    ) -> Result<Option<TrustChanges>> {
        if judgement.decision.verdict != Verdict::Ask || self.context.options.trust_project {
            return Ok(None);
        }
        let changes = self.project_changes()?;
        if changes.added.is_empty() {
            return Ok(None);
        }
        let source: std::rc::Rc<str> = PROJECT_WHITELIST.into();
        let sourced =
            |entry: &Listed| Sourced { value: entry.clone().into(), source: source.clone() };
        approvals.entries.extend(changes.entries.iter().map(sourced));
        let trusting = self.config.settings(&self.places, &changes.settings)?;
        let verdict =
            decide(&judgement.line, &judgement.parts, &trusting.policy, &approvals).verdict;
        Ok((verdict == Verdict::Allow).then_some(changes))
    }
}

/// A line for each setting and entry of the first pair that the second lacks.
fn difference(
    (settings, entries): (&[Setting], &[Listed]),
    (other_settings, other_entries): (&[Setting], &[Listed]),
) -> Vec<String> {
    let others: HashSet<_> = other_entries.iter().collect();
    let new = settings.iter().filter(|setting| !other_settings.contains(setting));
    let keyed = new.filter_map(|setting| Some((Key::named(&setting.key)?, &setting.value)));
    let settings = keyed.map(|(key, value)| format!("{}: {}", key.short_name(), key.show(value)));
    let new = entries.iter().filter(|entry| !others.contains(entry));
    let entries = new.map(|it| format!("whitelist {}: {}", it.type_name(), mask(it.value())));
    settings.chain(entries).collect()
}
