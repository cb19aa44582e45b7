//! Works out a command's effects by following it as bash would, without running any of it.
//!
//! `shell` walks the tree, `words` expands each word, and `programs` asks the catalog what the words are
//! for. They hand paths to `files`, which never calls back. `known` is what they all know at one point.

mod analyzer;
mod budget;
mod files;
mod known;
mod part;
mod programs;
mod report;
mod search;
mod shell;
mod words;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

pub use budget::LONGEST_COMMAND;
pub use files::secrets::content_is_secret;
pub use files::tool::{FileAction, FileUse};
pub use part::{Call, Part};
pub use search::ToolSearch;

use crate::catalog::Catalog;
use crate::places::Places;
use crate::syntax::Shell;
use analyzer::{Analyzer, Parsing};

/// The parser recurses once for each link of a list.
const LARGE_STACK: usize = 96 << 20;
/// The parser's time cannot be budgeted, and on some text it grows with the cube of the length.
const PATIENCE: Duration = Duration::from_secs(3);

/// The parts of `line`, outer ones before those nested in them. There is always at least one.
pub fn analyze(line: &str, shell: Shell, places: &Places, catalog: Catalog) -> Vec<Part> {
    if line.len() > LONGEST_COMMAND {
        return vec![Part::opaque(line, "is longer than 1 MiB")];
    }
    // A thread costs more than most lines do, so it is only started once heavy text turns up.
    if let Some(parts) = Analyzer::new(line, places, catalog, Parsing::LightOnly).finish(shell) {
        return parts;
    }
    let (text, places) = (line.to_owned(), places.clone());
    let (sender, answer) = mpsc::channel();
    let work = move || {
        sender.send(Analyzer::new(&text, &places, catalog, Parsing::Anything).finish(shell))
    };
    crate::os::share_heap_with_threads();
    // If the thread cannot start, or panics, the sender is dropped.
    let _ = std::thread::Builder::new().stack_size(LARGE_STACK).spawn(work);
    match answer.recv_timeout(PATIENCE) {
        Ok(Some(parts)) => parts,
        Err(RecvTimeoutError::Timeout) => vec![Part::opaque(line, "takes too long to check")],
        _ => vec![Part::opaque(line, "could not be analysed")],
    }
}
