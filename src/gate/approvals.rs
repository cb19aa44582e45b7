//! Approvals that outlast one question: reading them, and storing them.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::rc::Rc;

use anyhow::{Result, ensure};

use super::{Gate, Judgement};
use crate::analysis::{self, Part};
use crate::credentials::mask;
use crate::policy::{
    Approvals, By, Listed, ProgramApproval, Sourced, approved_script_effects, script_effects,
    without_redirects,
};
use crate::store::digest;
use crate::store::session::{CommandApproval, Fingerprint};
use crate::store::trust::Trust;
use crate::store::whitelist::Whitelist;
use crate::syntax::Shell;
use crate::text::excerpt;

impl Gate {
    pub fn global_whitelist(&self) -> Whitelist {
        Whitelist::global(
            self.context
                .options
                .whitelist
                .clone()
                .unwrap_or_else(|| self.places.global_whitelist()),
        )
    }

    /// All that a person has allowed and that still holds for `line`.
    pub fn approvals(&self, line: &str) -> Result<Approvals> {
        let mut approvals = Approvals::default();
        let (global, project) = (self.global_whitelist(), Whitelist::of_project(&self.places));
        ensure!(
            self.context.options.whitelist.is_none() || global.path.exists(),
            "--whitelist {}: no such file",
            global.path.display()
        );
        let accepted = Trust::of(&self.places).read()?;
        // The two lists are mostly in the same order, which spares making a set.
        let trusted = LazyCell::new(|| accepted.entries.iter().collect::<HashSet<_>>());
        let is_accepted = |index: usize, entry: &Listed| {
            accepted.entries.get(index) == Some(entry) || trusted.contains(entry)
        };
        for (whitelist, is_trusted) in
            [(project, self.context.options.trust_project), (global, true)]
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
        approvals.script_effects = accepted.script_effects;
        if let Some(session) = self.session() {
            let state = session.read()?;
            let unchanged = |scripts: &[Fingerprint]| scripts.iter().all(Fingerprint::is_current);
            approvals.silenced = state.silenced;
            approvals.line = state.commands.iter().any(|command| {
                command.key == self.command_key(line) && unchanged(&command.scripts)
            });
            approvals.programs = state
                .programs
                .into_iter()
                .filter(|(_, scripts)| unchanged(scripts))
                .map(|(program, _)| program)
                .collect();
        }
        Ok(approvals)
    }

    pub fn command_key(&self, line: &str) -> String {
        // An agent whose shell is in doubt shares its approvals with the same session's bash.
        let shell =
            if self.context.shell == Shell::BashOrZsh { Shell::Bash } else { self.context.shell };
        digest(format!("{shell:?}\0{:?}\0{line}", self.places.cwd))
    }

    pub fn program_approvals(&self, judgement: &Judgement) -> Vec<ProgramApproval> {
        judgement
            .asking_parts()
            .filter_map(|part| ProgramApproval::of(part, self.settings.policy.project.as_deref()))
            .collect()
    }

    /// `scripts` were fingerprinted before the person was asked, so a change made meanwhile is not approved.
    pub fn approve_for_session(
        &self,
        judgement: &Judgement,
        by_program: bool,
        scripts: &[Fingerprint],
    ) -> Result<()> {
        let Some(session) = self.session() else { return Ok(()) };
        session.update(&self.places.cwd, |state| {
            if by_program {
                for program in self.program_approvals(judgement) {
                    let own = scripts
                        .iter()
                        .filter(|script| program.scripts.contains(&script.path))
                        .cloned()
                        .collect();
                    state.programs.retain(|(old, _)| *old != program);
                    state.programs.push((program, own));
                }
            } else {
                let key = self.command_key(&judgement.line);
                state.commands.retain(|old| old.key != key);
                state.commands.push(CommandApproval {
                    key,
                    shown: excerpt(&mask(&judgement.line), 200),
                    scripts: scripts.to_vec(),
                });
            }
        })
    }

    /// Records what the scripts of these exact entries do now.
    pub fn accept_scripts_of(&self, entries: &[Listed]) -> Result<()> {
        let commands = entries.iter().filter(|entry| matches!(entry, Listed::Exact(_)));
        let parts: Vec<_> = commands
            .flat_map(|entry| analysis::analyze(entry.value(), self.context.shell, &self.places))
            .collect();
        self.accept_scripts(parts.iter(), true)
    }

    /// A pattern, or an entry that was written by hand, vouches for a script as it is on first use.
    pub fn note_script_effects(&self, judgement: &Judgement) {
        let mut whitelisted: Vec<_> = judgement
            .ruled()
            .filter(|(part, _, ruling)| ruling.by == By::Whitelist && !part.scripts.is_empty())
            .map(|(part, ..)| part)
            .collect();
        whitelisted.dedup_by(|part, other| std::ptr::eq(*part, *other));
        // Where the state folder cannot be written, as in some CI jobs, the entry alone decides.
        let _ = self.accept_scripts(whitelisted.into_iter(), false);
    }

    pub fn accept_scripts<'p>(
        &self,
        parts: impl Iterator<Item = &'p Part>,
        replace: bool,
    ) -> Result<()> {
        let mut parts: Vec<_> = parts.filter(|part| !part.scripts.is_empty()).collect();
        if !replace && !parts.is_empty() {
            let known = Trust::of(&self.places).read()?.script_effects;
            parts.retain(|part| approved_script_effects(&known, part).is_none());
        }
        let keyed = parts
            .iter()
            .map(|part| (mask(without_redirects(part)).into_owned(), script_effects(part)));
        let keyed: Vec<_> = keyed.collect();
        if keyed.is_empty() {
            Ok(())
        } else {
            Trust::of(&self.places).update(|accepted| accepted.script_effects.extend(keyed))
        }
    }
}
