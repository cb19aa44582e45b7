//! Changes to the files that the gate and the agents depend on, under any name that leads to them.

use std::path::{Path, PathBuf};

use super::Files;
use crate::effect::{Action, Effect, Kind, Note, Span, Target};
use crate::{host, places};

impl Files<'_> {
    fn guarded_links(&self) -> &[(PathBuf, PathBuf)] {
        self.memo.guarded_links.get_or_init(|| {
            let folders = self.places.guarded_by_folder();
            folders.iter().flat_map(|(folder, paths)| host::links_on(folder, paths)).collect()
        })
    }

    /// `path`, and the guarded paths that lead to it: `~/dotfiles/claude.json` may be `~/.claude/settings.json`.
    fn names_for(&self, path: &Path) -> Vec<PathBuf> {
        let through = |(link, real): &(PathBuf, PathBuf)| {
            Some(link.join(path.strip_prefix(real).ok()?).components().collect())
        };
        self.guarded_links().iter().filter_map(through).chain([path.to_owned()]).collect()
    }

    pub fn is_gate(&self, path: &Path) -> bool {
        self.names_for(path).iter().any(|name| self.places.is_gate(name))
    }

    pub fn is_run_by_agent(&self, path: &Path) -> bool {
        self.names_for(path).iter().any(|name| places::is_run_by_agent(name))
    }

    /// Whether a link among the guarded paths leads into `folder`.
    pub fn is_linked_into(&self, folder: &Path) -> bool {
        self.guarded_links()
            .iter()
            .any(|(_, real)| real.starts_with(folder) || folder.starts_with(real))
    }

    /// Reports `tamper` if the target is one of the gate's paths or, on request, a folder that holds one.
    pub fn guard_gate(&mut self, target: &Target, with_content: bool, span: &Span) {
        let Some(path) = target.path() else { return };
        let holds_gate = |name: &PathBuf| {
            let is_at_stake =
                |inner: &PathBuf| host::kind_of(inner).is_some() || host::kind_of(name).is_none();
            self.places.gate_paths_in(name).iter().any(is_at_stake)
        };
        // Most links lead to somewhere in the project or the home folder, which are written into all day.
        let leads_in = |(link, real): &(PathBuf, PathBuf)| {
            real.starts_with(path) && (self.places.is_gate(link) || holds_gate(link))
        };
        let holds_linked_gate =
            || !self.places.is_root(path) && self.guarded_links().iter().any(leads_in);
        if self.is_gate(path)
            || with_content && (self.names_for(path).iter().any(holds_gate) || holds_linked_gate())
        {
            self.report_tamper(target.clone(), span);
        }
    }

    pub fn report_tamper(&mut self, target: Target, span: &Span) {
        self.add(Effect::new(Kind::Tamper, Action::Change, target).noted(Note::UsedByGate), span);
    }
}
