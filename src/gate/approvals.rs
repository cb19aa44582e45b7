//! Approvals that outlast one question: reading them, and storing them.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::{Gate, Judgement};
use crate::analysis::Part;
use crate::credentials::mask;
use crate::effect::Effect;
use crate::host;
use crate::policy::{Approvals, By, Listed, Ruling, Scope, Sourced, Verdict};
use crate::store::session::{CommandApproval, Fingerprint};
use crate::store::trust::Trust;
use crate::store::whitelist::Whitelist;
use crate::text::excerpt;

impl Gate {
    pub fn global_whitelist(&self) -> Whitelist {
        let named = self.context.options.whitelist.clone();
        Whitelist::global(named.unwrap_or_else(|| self.places.global_whitelist()))
    }

    pub fn private_whitelist(&self) -> Whitelist {
        Whitelist::global(host::private_folder(&self.places).join("whitelist.json"))
    }

    /// What the project's worktrees have in common.
    fn shared_project(&self) -> Option<PathBuf> {
        self.settings.policy.project.as_deref().map(host::shared_root)
    }

    /// All that a person has allowed and that still holds. Without a command, what is tied to one is left out.
    pub fn approvals(&self, command: Option<&Judgement>) -> Result<Approvals> {
        let (mut approvals, options) = (Approvals::default(), &self.context.options);
        let (global, project) = (self.global_whitelist(), Whitelist::of_project(&self.places));
        let is_missing = options.whitelist.is_some() && !global.path.exists();
        ensure!(!is_missing, "--whitelist {}: no such file", global.path.display());
        let accepted = Trust::of(&self.places).read()?;
        // The two lists are mostly in the same order, which spares making a set.
        let trusted = LazyCell::new(|| accepted.entries.iter().collect::<HashSet<_>>());
        let is_accepted = |index: usize, entry: &Listed| {
            accepted.entries.get(index) == Some(entry) || trusted.contains(entry)
        };
        let private =
            self.places.private_folders().exists().then(|| (self.private_whitelist(), true));
        for (whitelist, is_trusted) in
            [(project, options.trust_project), (global, true)].into_iter().chain(private)
        {
            let source: Rc<str> = self.places.show(&whitelist.path).into();
            let entries = whitelist.entries()?;
            approvals.entries.reserve(entries.len());
            for (index, entry) in entries.into_iter().enumerate() {
                if is_trusted || is_accepted(index, &entry) {
                    approvals.entries.push(Sourced { value: entry.into(), source: source.clone() });
                }
            }
        }
        approvals.scripts = accepted.scripts;
        approvals.scripts_changed = command.and_then(scripts_changed);
        if let Some(session) = self.session() {
            let state = session.read()?;
            let unchanged = |scripts: &[Fingerprint]| scripts.iter().all(Fingerprint::is_current);
            approvals.silenced = state.silenced;
            let key = command.filter(|_| !state.commands.is_empty()).map(Judgement::key);
            let mut same = state.commands.iter().filter(|it| key.as_ref() == Some(&it.key));
            approvals.line = same.any(|approved| unchanged(&approved.scripts));
            let project = LazyCell::new(|| self.shared_project());
            let current = state
                .scopes
                .into_iter()
                .filter(|(scope, scripts)| scope.project == *project && unchanged(scripts));
            approvals.scopes = current.map(|(scope, _)| scope).collect();
        }
        Ok(approvals)
    }

    /// The scope of each part that asks, where it has one.
    pub fn scopes(&self, judgement: &Judgement) -> Vec<Scope> {
        let (project, mut scopes) = (self.shared_project(), Vec::new());
        for (part, rulings) in judgement.parts.iter().zip(&judgement.decision.rulings) {
            let asking = part
                .effects
                .iter()
                .zip(rulings)
                .filter(|(_, ruling)| ruling.verdict == Verdict::Ask);
            let effects: Vec<_> = asking.map(|(effect, _)| effect).collect();
            let scope = Scope::of(part, &effects, project.clone(), &self.places);
            let is_new = |scope: &Scope| {
                !scopes.contains(scope) && !rulings.iter().any(Ruling::needs_person)
            };
            scopes.extend(scope.filter(is_new));
        }
        scopes
    }

    /// `scripts` were fingerprinted before the person was asked, so a change made meanwhile is not approved.
    pub fn approve_for_session(
        &self,
        judgement: &Judgement,
        by_scope: bool,
        scripts: &[Fingerprint],
    ) -> Result<()> {
        let Some(session) = self.session() else { return Ok(()) };
        session.update(&self.places.cwd, |state| {
            if by_scope {
                self.scopes(judgement).into_iter().for_each(|scope| state.grant(scope, scripts));
            } else {
                let key = judgement.key();
                state.commands.retain(|old| old.key != key);
                let shown = excerpt(&mask(&judgement.line), 200);
                state.commands.push(CommandApproval { key, shown, scripts: scripts.to_vec() });
            }
        })
    }

    /// Records what the scripts of these exact entries do now.
    pub fn accept_scripts_of(&self, entries: &[Listed]) -> Result<()> {
        let commands = entries.iter().filter(|entry| matches!(entry, Listed::Exact(_)));
        let parts: Vec<_> =
            commands.flat_map(|entry| self.parts_of(entry.value(), self.context.shell)).collect();
        self.accept_scripts(&parts)
    }

    /// Takes all that the scripts of `parts` do now as approved.
    pub fn accept_scripts(&self, parts: &[Part]) -> Result<()> {
        self.note_scripts(parts.iter().map(|part| (part, Vec::from_iter(&part.effects))))
    }

    /// A pattern, or an entry that was written by hand, covers a script as it is on first use.
    pub(super) fn note_scripts_in_use(&self, judgement: &Judgement) {
        let parts = judgement.parts.iter().zip(&judgement.decision.rulings);
        let is_listed = |rulings: &[Ruling]| rulings.iter().any(|it| it.by == By::Whitelist);
        let parts: Vec<_> = parts
            .filter(|(part, rulings)| !part.scripts.is_empty() && is_listed(rulings))
            .collect();
        let Some(Ok(known)) = parts.first().map(|_| Trust::of(&self.places).read()) else {
            return;
        };
        let (scripts, project) = (&known.scripts, self.settings.policy.project.as_deref());
        let new = parts.iter().filter(|(part, _)| !scripts.knows(part)).map(|&(part, _)| {
            let changed = scripts_changed(judgement);
            let is_covered = |effect: &&Effect| scripts.covers(part, effect, project, changed);
            (part, part.effects.iter().filter(is_covered).collect())
        });
        // Where the state folder cannot be written, as in some CI jobs, the entry alone decides.
        let _ = self.note_scripts(new);
    }

    fn note_scripts<'p>(
        &self,
        parts: impl Iterator<Item = (&'p Part, Vec<&'p Effect>)>,
    ) -> Result<()> {
        let parts: Vec<_> = parts.filter(|(part, _)| !part.scripts.is_empty()).collect();
        if parts.is_empty() {
            return Ok(());
        }
        let project = self.settings.policy.project.as_deref();
        Trust::of(&self.places).update(|accepted| {
            parts.iter().for_each(|(part, effects)| accepted.scripts.note(part, effects, project))
        })
    }
}

fn scripts_changed(judgement: &Judgement) -> Option<SystemTime> {
    let scripts = judgement.parts.iter().flat_map(|part| &part.scripts);
    scripts.filter_map(|script| host::changed_at(script)).max()
}
