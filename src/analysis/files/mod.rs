//! Judges what is done to files. It never runs a command or changes the state of the shell.

pub mod changes;
mod deletes;
mod env_files;
mod found_files;
mod guarded;
mod losses;
mod paths;
mod reads;
mod scratch;
pub mod secrets;
pub mod tool;
mod transfers;
mod wipes;
mod writes;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::budget::Budget;
use super::known::{Arg, FileSet, HOLE, Known, Scope};
use super::report::Report;
use crate::effect::{Action, Circumstance, Effect, Extent, Kind, Naming, Note, Span, Target};
use crate::host::Listing;
use crate::places::Places;
use changes::{Changes, Content};

/// What has been learnt of the disk, so that one line looks only once.
#[derive(Default)]
pub struct Memo {
    /// Where each word has led, by the folder that it started from, whether a last link was followed, and how
    /// many links the line had made.
    resolved: BTreeMap<(String, OsString, bool, usize), Option<PathBuf>>,
    /// The files that were looked into, and whether each holds a secret.
    examined: BTreeMap<PathBuf, bool>,
    /// For a repository and a folder's name, whether git tracks nothing in any such folder.
    untracked_names: BTreeMap<(PathBuf, String), bool>,
    /// How often each repository was asked for its new files, and all of those once that was often.
    new_files: BTreeMap<PathBuf, (usize, Option<Rc<Listing>>)>,
    long_listings: Vec<FileSet>,
    /// The links among the guarded paths, each with where it leads. Only a change needs them.
    guarded_links: OnceCell<Vec<(PathBuf, PathBuf)>>,
}

pub struct Files<'a> {
    pub places: &'a Places,
    pub scope: &'a Scope,
    pub report: &'a mut Report,
    pub budget: &'a mut Budget,
    pub changes: &'a mut Changes,
    pub memo: &'a mut Memo,
}

impl Files<'_> {
    pub fn add(&mut self, mut effect: Effect, cause: &Span) {
        // A download that is only shown is asked about by itself.
        let only_looks = effect.kind == Kind::Read
            || effect.kind == Kind::Network
                && matches!(effect.action, Action::Fetch | Action::Read);
        self.changes.acts_elsewhere |= self.scope.elsewhere && !only_looks;
        let outside = match &effect.note {
            Note::Outside if effect.kind == Kind::System => effect.target.path(),
            Note::SaysOutside(_, folder) => Some(folder.as_path()),
            _ => None,
        };
        if outside
            .is_some_and(|path| self.changes.git.worktrees.iter().any(|new| path.starts_with(new)))
        {
            effect.circumstance = Some(Circumstance::NewWorktree);
        }
        self.report.add(self.scope, self.budget, effect, cause);
    }

    pub fn add_unread(&mut self, effect: Effect, cause: &Span) {
        self.report.add_anywhere(self.scope, self.budget, effect, cause);
    }

    /// `path`, to which `arg` has led.
    pub fn target(&self, path: &Path, extent: Extent, arg: &Arg) -> Target {
        let is_exact = !path.to_string_lossy().contains(HOLE);
        let naming = match arg.value.known {
            Known::AsNumber => Naming::Partly(self.scope.spelling(arg)),
            _ if !is_exact => Naming::Partly(self.places.show(path)),
            _ if arg.glob.is_some() => Naming::Matched,
            _ => Naming::Exact,
        };
        Target::Path(path.to_owned(), extent, naming)
    }

    pub fn note_written(&mut self, path: PathBuf, content: Content) {
        let contents = self.changes.written.entry(path).or_default();
        self.budget.afford(contents.len() / 64);
        if matches!(content, Content::Appended(_)) || !contents.contains(&content) {
            contents.push(content);
            self.changes.writes += 1;
        }
    }
}
