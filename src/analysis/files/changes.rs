//! What the line has done to the disk so far, which a look at the disk would not show.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::analysis::known::Value;

#[derive(Default)]
pub struct Changes {
    /// What each file has been given, in order.
    pub written: BTreeMap<PathBuf, Vec<Content>>,
    pub writes: usize,
    /// Paths that did not exist before.
    pub created: BTreeSet<PathBuf>,
    pub links: BTreeSet<PathBuf>,
    /// The destination of each copy and move, with those of its sources that are on the disk.
    pub relocated: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Where work that may exist nowhere else was moved to.
    pub moved_to: BTreeSet<PathBuf>,
    pub moves: Vec<Move>,
    /// Where each of those leads.
    pub moved_here: BTreeSet<PathBuf>,
    pub removed: BTreeSet<PathBuf>,
    /// What commands have read or printed, in order. `Scope::fed_from` says which feed the current one.
    pub sources: Vec<Source>,
    pub git: GitSoFar,
    /// Whether a tool may have changed any file of the project.
    pub has_rewritten: bool,
    /// The variables from env files whose values may be secret.
    pub loaded: BTreeSet<String>,
    /// Whether a command on another machine may do more than read.
    pub acts_elsewhere: bool,
    pub temp_paths: usize,
    /// Whether `/dev/stdout` may by now be a file that was opened for reading.
    pub streams_moved: bool,
}

pub struct Move {
    pub from: PathBuf,
    pub to: PathBuf,
    /// Whether what lies at `to` is still a file that was there before the line.
    pub holds_work: bool,
}

pub enum Source {
    File(PathBuf),
    /// What git holds for a file of this name, or with none for a whole tree.
    Committed(Option<String>),
}

/// What the line's git commands have done.
#[derive(Default)]
pub struct GitSoFar {
    pub has_acted: bool,
    /// Whether ignored files may have gone into a commit or a stash.
    pub took_ignored: bool,
    /// What may be checked out by now. `None` is a name that is not known.
    pub branches: Vec<Option<String>>,
    /// How often the branch that is checked out may have changed.
    pub switches: usize,
    /// The worktrees that it makes beside the project.
    pub worktrees: Vec<PathBuf>,
}

/// What the line has put in a file.
#[derive(Clone, PartialEq)]
pub enum Content {
    Text(Value),
    Appended(Value),
    CopyOf(PathBuf),
    Edited,
}

impl Changes {
    pub fn is_written(&self, path: &Path) -> bool {
        self.written.contains_key(path)
    }

    pub fn contents_of(&self, path: &Path) -> &[Content] {
        self.written.get(path).map_or(&[], Vec::as_slice)
    }

    /// Whether the line may have changed or removed the file at `path`.
    pub fn has_touched(&self, path: &Path) -> bool {
        self.is_written(path)
            || path
                .ancestors()
                .any(|it| self.relocated.contains_key(it) || self.removed.contains(it))
    }

    /// Grows with each change.
    pub fn count(&self) -> usize {
        let sets =
            self.links.len() + self.relocated.len() + self.moved_to.len() + self.removed.len();
        self.writes + self.created.len() + sets
    }
}
