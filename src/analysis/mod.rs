//! Works out a command's effects by following it as bash would, without running any of it.
//!
//! `flow` and `simple` walk the tree; `expand`, `parameter` and `arithmetic` work out words; `program` asks
//! the catalog what each word is for; `paths`, `nested` and `scripts` judge those uses; `record` keeps the parts.

mod arithmetic;
mod braces;
mod builtins;
mod deletes;
mod expand;
mod file_set;
mod find;
mod flow;
mod git;
mod globs;
mod nested;
mod output;
mod parameter;
mod part;
mod paths;
mod powershell;
mod program;
pub mod readers;
mod record;
mod redirects;
mod scripts;
mod search_pattern;
mod simple;
mod state;
mod sweep;
mod transfers;
mod url;
mod value;
mod variables;

use std::path::PathBuf;
use std::time::{Duration, Instant};

pub use part::{Call, Part};

use crate::effect::Kind;
use crate::places::Places;
use crate::syntax::{self, Shell};
use record::{Record, Scope};
use scripts::Content;
use state::State;
use value::Value;

/// The longest command that is read, in bytes.
pub const LONGEST_COMMAND: usize = 1 << 20;

/// The one budget for all expansion. A command costs 1, as do a word and 64 bytes of text.
const BUDGET: usize = 1_000_000;
/// How much of the disk one line may have looked through, in the units of `host::walk`.
const LOOK_ALLOWANCE: usize = 20_000;
const GIT_TIME: Duration = Duration::from_secs(2);

/// The parser recurses once for each link of a list, so long text gets a stack to match.
const LONG_TEXT: usize = 2048;
const LARGE_STACK: usize = 96 << 20;

/// The parts of `line`, outer ones before those nested in them. There is always at least one.
pub fn analyze(line: &str, shell: Shell, places: &Places) -> Vec<Part> {
    let work = || Analyzer::new(line, places).finish(shell);
    if line.len() > LONGEST_COMMAND {
        return vec![Part::opaque(line, "is longer than 1 MiB")];
    }
    if line.len() <= LONG_TEXT {
        return work();
    }
    std::thread::scope(|threads| {
        let thread =
            std::thread::Builder::new().stack_size(LARGE_STACK).spawn_scoped(threads, work);
        let parts = thread.ok().and_then(|thread| thread.join().ok());
        parts.unwrap_or_else(|| vec![Part::opaque(line, "could not be analysed")])
    })
}

struct Analyzer<'a> {
    places: &'a Places,
    scope: Scope,
    record: Record,
    changes: Changes,
    /// What the commands being captured have printed so far.
    printed: Option<Value>,
    /// What the latest `<(…)` prints.
    process_output: Option<Value>,
    /// The states in which `break` or `continue`, and `return`, were reached.
    left_loop: Vec<State>,
    left_function: Vec<State>,
    /// The functions and files that are being followed, outermost first.
    following: Vec<String>,
    budget: usize,
    look_allowance: usize,
    git_deadline: Option<Instant>,
}

/// What the line has done to the disk so far, which a look at the disk would not show.
#[derive(Default)]
struct Changes {
    written: Vec<(PathBuf, Content)>,
    /// Paths that did not exist before.
    created: Vec<PathBuf>,
    links: Vec<PathBuf>,
    /// Copies and moves, as source and destination.
    relocated: Vec<(PathBuf, PathBuf)>,
    /// Where work that may exist nowhere else was moved to.
    moved_to: Vec<PathBuf>,
    removed: Vec<PathBuf>,
    temp_paths: usize,
    /// Whether `/dev/stdout` may by now be a file that was opened for reading.
    streams_moved: bool,
}

impl<'a> Analyzer<'a> {
    fn new(line: &str, places: &'a Places) -> Self {
        Analyzer {
            places,
            scope: Scope::of_line(line),
            record: Record::default(),
            changes: Changes::default(),
            printed: None,
            process_output: None,
            left_loop: Vec::new(),
            left_function: Vec::new(),
            following: Vec::new(),
            budget: BUDGET,
            look_allowance: LOOK_ALLOWANCE,
            git_deadline: None,
        }
    }

    fn finish(mut self, shell: Shell) -> Vec<Part> {
        let line = self.scope.frame.source.clone();
        let states = vec![State::new(self.places)];
        match shell {
            Shell::Bash => self.run(&syntax::parse(&line), states),
            Shell::Powershell => self.powershell(&syntax::parse_powershell(&line), states),
        };
        if self.budget == 0 {
            self.report_whole(0..line.len(), Kind::Opaque, "expands to more than can be checked");
        } else if self.record.is_empty() {
            self.report_whole(0..line.len(), Kind::Read, "does nothing");
        }
        self.record.into_parts()
    }

    /// Takes `cost` from the budget. Once that is spent, the line is opaque and work stops.
    fn afford(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    fn afford_text(&mut self, text: &str) -> bool {
        self.afford(1 + text.len() / 64)
    }

    fn git_in(&mut self, folder: &std::path::Path) -> crate::host::Git {
        crate::host::Git::new(
            folder,
            *self.git_deadline.get_or_insert_with(|| Instant::now() + GIT_TIME),
        )
    }
}
