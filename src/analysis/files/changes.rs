//! What the line has done to the disk so far, which a look at the disk would not show.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::analysis::programs::versions::Content;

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

impl Changes {
    /// Grows with each change.
    pub fn count(&self) -> usize {
        let sets =
            self.links.len() + self.relocated.len() + self.moved_to.len() + self.removed.len();
        self.written.len() + self.created.len() + sets
    }
}
