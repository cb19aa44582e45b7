//! A progress bar on standard error. indicatif would make every check load the maths library, which takes about 0.07 ms.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use console::Term;

const WIDTH: u64 = 25;

/// It is drawn only on a terminal, and is wiped when it is dropped.
pub struct ProgressBar {
    label: &'static str,
    terminal: Option<Term>,
    done: AtomicU64,
}

impl ProgressBar {
    pub fn new(label: &'static str) -> ProgressBar {
        let terminal = Some(Term::stderr()).filter(Term::is_term);
        ProgressBar { label, terminal, done: AtomicU64::new(0) }
    }

    pub fn advance(&self, by: u64, total: u64) {
        let before = self.done.fetch_add(by, Relaxed);
        self.draw(before, before + by, total);
    }

    pub fn move_to(&self, done: u64, total: u64) {
        self.draw(self.done.swap(done, Relaxed), done, total);
    }

    fn draw(&self, before: u64, done: u64, total: u64) {
        let [shown, percent] = [before, done].map(|count| (100 * count / total.max(1)).min(100));
        if let Some(terminal) = self.terminal.as_ref().filter(|_| percent != shown) {
            let (bar, width) = ("#".repeat((percent * WIDTH / 100) as usize), WIDTH as usize);
            let _ = terminal.write_str(&format!("\r{} [{bar:width$}] {percent}%", self.label));
        }
    }
}

impl Drop for ProgressBar {
    fn drop(&mut self) {
        let _ = self.terminal.as_ref().map(Term::clear_line);
    }
}
