//! What one line may spend. Once that is gone, work stops and the line is opaque.

use std::path::Path;
use std::time::{Duration, Instant};

use crate::host::Git;

/// The longest command that is read, in bytes.
pub const LONGEST_COMMAND: usize = 1 << 20;
/// For all expansion, and each byte of the line adds 1. It bounds time and memory: a step costs 1, and
/// a word 4 or 8.
const STEPS: usize = 1_000_000;
/// How many bytes of text cost 1.
pub const BYTES_PER_COST: usize = 32;
/// For folders, the content of files, and git.
const LOOK_TIME: Duration = Duration::from_secs(2);

pub struct Budget {
    left: usize,
    deadline: Option<Instant>,
}

impl Budget {
    pub fn for_line(line: &str) -> Budget {
        Budget { left: STEPS + line.len(), deadline: None }
    }

    /// Takes `cost`. False if nothing is left then.
    pub fn afford(&mut self, cost: usize) -> bool {
        self.left = self.left.saturating_sub(cost);
        self.left > 0
    }

    pub fn afford_text(&mut self, text: &str) -> bool {
        self.afford(1 + text.len() / BYTES_PER_COST)
    }

    pub fn exhaust(&mut self) {
        self.left = 0;
    }

    pub fn is_spent(&self) -> bool {
        self.left == 0
    }

    /// Gives up a quarter, for a second analysis within this one.
    pub fn split_off(&mut self) -> Budget {
        let share = Budget { left: self.left / 4, deadline: Some(self.deadline()) };
        self.left -= share.left;
        share
    }

    /// When looking at the disk must end. The time runs from the first look.
    pub fn deadline(&mut self) -> Instant {
        *self.deadline.get_or_insert_with(|| Instant::now() + LOOK_TIME)
    }

    pub fn git_in(&mut self, folder: &Path) -> Git {
        Git::new(folder, self.deadline())
    }
}
