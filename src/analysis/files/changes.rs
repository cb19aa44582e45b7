//! What the line has done to the disk so far, which a look at the disk would not show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::analysis::known::Value;

#[derive(Default)]
pub struct Changes {
    pub written: Vec<(PathBuf, Content)>,
    /// Paths that did not exist before.
    pub created: Vec<PathBuf>,
    pub links: BTreeSet<PathBuf>,
    /// Copies and moves, as source and destination.
    pub relocated: BTreeSet<(PathBuf, PathBuf)>,
    /// Where work that may exist nowhere else was moved to.
    pub moved_to: BTreeSet<PathBuf>,
    pub removed: BTreeSet<PathBuf>,
    pub temp_paths: usize,
    /// Whether `/dev/stdout` may by now be a file that was opened for reading.
    pub streams_moved: bool,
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
        self.written.iter().any(|(written, _)| written == path)
    }

    /// Grows with each change.
    pub fn count(&self) -> usize {
        let sets =
            self.links.len() + self.relocated.len() + self.moved_to.len() + self.removed.len();
        self.written.len() + self.created.len() + sets
    }
}
