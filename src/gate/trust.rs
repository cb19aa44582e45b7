//! Trust in a project's files: what is accepted of them, and what has changed since.

use std::collections::HashSet;

use anyhow::Result;

use super::own_catalog::files_in;
use super::{Gate, Judgement};
use crate::config::{Config, Key};
use crate::credentials::mask;
use crate::places::{PROJECT_CATALOG, PROJECT_WHITELIST, Places};
use crate::policy::{Approvals, Listed, Sourced, Verdict, decide};
use crate::store::trust::{Accepted, CatalogFile, Setting, Trust};
use crate::store::whitelist::Whitelist;

/// What a project's files hold that needs trust.
#[derive(Default)]
struct Offered {
    settings: Vec<Setting>,
    entries: Vec<Listed>,
    catalog: Vec<CatalogFile>,
}

impl Offered {
    fn read(config: &Config, places: &Places) -> Result<Offered> {
        let (entries, catalog) = (
            Whitelist::of_project(places).entries()?,
            files_in(&places.root.join(PROJECT_CATALOG))?,
        );
        Ok(Offered { settings: config.needing_trust(), entries, catalog })
    }

    fn of(accepted: &Accepted) -> Offered {
        let Accepted { settings, entries, catalog, .. } = accepted;
        Offered { settings: settings.clone(), entries: entries.clone(), catalog: catalog.clone() }
    }

    /// Keeps what `other` has too, or with `false`, what it lacks.
    fn shared_with(&self, other: &Offered, is_shared: bool) -> Offered {
        let entries: HashSet<_> = other.entries.iter().collect();
        Offered {
            settings: self
                .settings
                .iter()
                .filter(|it| other.settings.contains(it) == is_shared)
                .cloned()
                .collect(),
            entries: self
                .entries
                .iter()
                .filter(|it| entries.contains(it) == is_shared)
                .cloned()
                .collect(),
            catalog: self
                .catalog
                .iter()
                .filter(|it| other.catalog.contains(it) == is_shared)
                .cloned()
                .collect(),
        }
    }

    fn add(&mut self, other: Offered) {
        self.settings.extend(other.settings);
        self.entries.extend(other.entries);
        self.catalog.extend(other.catalog);
    }

    fn lines(&self) -> Vec<String> {
        let keyed = self.settings.iter().filter_map(|it| Some((Key::named(&it.key)?, &it.value)));
        let settings =
            keyed.map(|(key, value)| format!("{}: {}", key.short_name(), key.show(value)));
        let entries = self
            .entries
            .iter()
            .map(|it| format!("whitelist {}: {}", it.type_name(), mask(it.value())));
        let programs = self.catalog.iter().flat_map(|CatalogFile { program, text }| {
            let lines = text
                .lines()
                .filter(|line| !line.trim().is_empty())
                .chain(text.trim().is_empty().then_some(""));
            lines.map(move |line| format!("catalog {program}: {}", mask(line)))
        });
        settings.chain(entries).chain(programs).collect()
    }
}

/// The project's files as they were read, and how they differ from the accepted copy.
pub struct TrustChanges {
    offered: Offered,
    /// What is accepted, and is no longer offered here.
    gone: Offered,
    /// One line for each thing that is new.
    pub added: Vec<String>,
}

impl Gate {
    pub fn project_changes(&self) -> Result<TrustChanges> {
        let offered = Offered::read(&self.config, &self.places)?;
        let has_any = !offered.settings.is_empty()
            || !offered.entries.is_empty()
            || !offered.catalog.is_empty();
        let accepted = if has_any {
            Offered::of(&Trust::of(&self.places).read()?)
        } else {
            Offered::default()
        };
        let (added, gone) =
            (offered.shared_with(&accepted, false).lines(), accepted.shared_with(&offered, false));
        Ok(TrustChanges { offered, gone, added })
    }

    /// What no worktree of the repository holds any more.
    fn dropped(&self, changes: &TrustChanges) -> Offered {
        let mut elsewhere = Offered::default();
        for root in self.places.other_worktrees() {
            let places =
                Places { root: root.clone(), cwd: root.clone(), ..Places::clone(&self.places) };
            let config = Config::load(&places, &self.context.options);
            elsewhere
                .add(config.and_then(|config| Offered::read(&config, &places)).unwrap_or_default());
        }
        changes.gone.shared_with(&elsewhere, false)
    }

    /// One line for each thing that accepting `changes` takes out.
    pub fn removed_by(&self, changes: &TrustChanges) -> Vec<String> {
        self.dropped(changes).lines()
    }

    /// Accepts what `changes` was made from, even if the files have changed again meanwhile.
    pub fn trust(&self, changes: &TrustChanges) -> Result<()> {
        let (dropped, mut new) = (self.dropped(changes), Vec::new());
        Trust::of(&self.places).update(|accepted| {
            let before = Offered::of(accepted);
            new = changes.offered.shared_with(&before, false).entries;
            // In the file's own order, which makes the look-up quick.
            let mut all = changes.offered.shared_with(&Offered::default(), false);
            all.add(before.shared_with(&changes.offered, false).shared_with(&dropped, false));
            Offered {
                settings: accepted.settings,
                entries: accepted.entries,
                catalog: accepted.catalog,
            } = all;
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
        approvals.entries.extend(changes.offered.entries.iter().map(sourced));
        let trusting = self.config.settings(&self.places, &changes.offered.settings)?;
        let verdict =
            decide(&judgement.line, &judgement.parts, &trusting.policy, &approvals).verdict;
        Ok((verdict == Verdict::Allow).then_some(changes))
    }
}
