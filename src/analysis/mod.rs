//! Works out a command's effects by following it as bash would, without running any of it.
//!
//! `flow` and `simple` walk the tree; `expand`, `parameter` and `arithmetic` work out words; `program` asks
//! the catalog what each word is for; `paths`, `nested`, `scripts` and `code` judge those uses; `record` keeps the parts.

mod files;
mod known;
mod part;
mod programs;
mod report;
mod search;
mod shell;
mod words;

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use files::tool::{FileAction, FileUse, ToolSearch};
pub use part::{Call, Part};

use crate::effect::Kind;
use crate::places::Places;
use crate::syntax::{self, Shell};
use files::changes::Changes;
use known::state::State;
use known::value::Value;
use report::{Record, Scope};
use words::zsh::Dialect;

/// The longest command that is read, in bytes.
pub const LONGEST_COMMAND: usize = 1 << 20;

/// The one budget for all expansion, to which each byte of the line adds 1. It bounds time and memory:
/// a step costs 1, and a word 4 or 8.
const BUDGET: usize = 1_000_000;
/// How many bytes of text cost 1.
const BYTES_PER_COST: usize = 32;
/// How long one line may spend on folders, the content of files, and git.
const LOOK_TIME: Duration = Duration::from_secs(2);

/// The parser recurses once for each link of a list.
const LARGE_STACK: usize = 96 << 20;
/// Text that is nested deeper than this is parsed on that stack too.
const SHALLOW: usize = 8;
/// The parser's time cannot be budgeted, and on some text it grows with the cube of the length.
const PATIENCE: Duration = Duration::from_secs(3);

/// The parts of `line`, outer ones before those nested in them. There is always at least one.
pub fn analyze(line: &str, shell: Shell, places: &Places) -> Vec<Part> {
    if line.len() > LONGEST_COMMAND {
        return vec![Part::opaque(line, "is longer than 1 MiB")];
    }
    // A thread costs more than most lines do, so it is only started once heavy text turns up.
    if let Some(parts) = Analyzer::new(line, places, Parsing::LightOnly).finish(shell) {
        return parts;
    }
    let (text, places) = (line.to_owned(), places.clone());
    let (sender, answer) = mpsc::channel();
    let work = move || sender.send(Analyzer::new(&text, &places, Parsing::Anything).finish(shell));
    crate::os::share_heap_with_threads();
    // If the thread cannot start, or panics, the sender is dropped.
    let _ = std::thread::Builder::new().stack_size(LARGE_STACK).spawn(work);
    match answer.recv_timeout(PATIENCE) {
        Ok(Some(parts)) => parts,
        Err(RecvTimeoutError::Timeout) => vec![Part::opaque(line, "takes too long to check")],
        _ => vec![Part::opaque(line, "could not be analysed")],
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Parsing {
    /// On the caller's stack, with no deadline.
    LightOnly,
    MetHeavyText,
    Anything,
}

struct Analyzer<'a> {
    places: &'a Places,
    parsing: Parsing,
    scope: Scope,
    record: Record,
    changes: Changes,
    traps: shell::traps::Judged,
    /// Where each word has led, by the folder that it started from and whether a last link was followed.
    resolved: BTreeMap<(String, OsString, bool), Option<PathBuf>>,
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
    look_deadline: Option<Instant>,
    /// The files that were looked into, and whether each holds a secret.
    examined: BTreeMap<PathBuf, bool>,
    /// The links among the guarded paths, each with where it leads. Only a change needs them.
    guarded_links: OnceCell<Vec<(PathBuf, PathBuf)>>,
    /// For a variable that was set from `${NAME:-word}`, that word.
    defaults: BTreeMap<String, String>,
}

impl<'a> Analyzer<'a> {
    fn new(line: &str, places: &'a Places, parsing: Parsing) -> Self {
        Analyzer {
            places,
            parsing,
            scope: Scope::of_line(line),
            record: Record::default(),
            changes: Changes::default(),
            traps: shell::traps::Judged::default(),
            resolved: BTreeMap::new(),
            printed: None,
            process_output: None,
            left_loop: Vec::new(),
            left_function: Vec::new(),
            following: Vec::new(),
            budget: BUDGET + line.len(),
            look_deadline: None,
            examined: BTreeMap::new(),
            guarded_links: OnceCell::new(),
            defaults: BTreeMap::new(),
        }
    }

    fn finish(mut self, shell: Shell) -> Option<Vec<Part>> {
        let line = self.scope.frame.source.clone();
        self.may_parse(&line).then_some(())?;
        let start = |dialect| vec![State::new(self.places).in_dialect(dialect)];
        match shell {
            Shell::Bash => drop(self.sequence(syntax::parse(&line), start(Dialect::Bash))),
            Shell::Zsh => drop(self.sequence(syntax::parse(&line), start(Dialect::Zsh))),
            Shell::BashOrZsh => {
                let differs = Rc::default();
                self.sequence(syntax::parse(&line), start(Dialect::BashFirst(Rc::clone(&differs))));
                if differs.get() {
                    // The parts stay, and get the effects of both readings.
                    (self.changes, self.traps, self.printed) = Default::default();
                    self.sequence(syntax::parse(&line), start(Dialect::Zsh));
                }
            }
            Shell::Powershell => {
                drop(self.powershell(&syntax::parse_powershell(&line), start(Dialect::Bash)))
            }
        }
        if self.parsing == Parsing::MetHeavyText {
            return None;
        } else if self.budget == 0 {
            self.report_whole(0..line.len(), Kind::Opaque, "expands to more than can be checked");
        } else if self.record.is_empty() {
            self.report_whole(0..line.len(), Kind::Read, "does nothing");
        }
        Some(self.record.into_parts())
    }

    /// False if `text` must wait for a thread, in which case this attempt winds up.
    fn may_parse(&mut self, text: &str) -> bool {
        if self.parsing == Parsing::LightOnly
            && (self.scope.depth > SHALLOW || !syntax::is_light(text))
        {
            (self.parsing, self.budget) = (Parsing::MetHeavyText, 0);
        }
        self.parsing != Parsing::MetHeavyText
    }

    /// Takes `cost` from the budget. Once that is spent, the line is opaque and work stops.
    fn afford(&mut self, cost: usize) -> bool {
        self.budget = self.budget.saturating_sub(cost);
        self.budget > 0
    }

    fn afford_text(&mut self, text: &str) -> bool {
        self.afford(1 + text.len() / BYTES_PER_COST)
    }

    fn look_deadline(&mut self) -> Instant {
        *self.look_deadline.get_or_insert_with(|| Instant::now() + LOOK_TIME)
    }

    fn git_in(&mut self, folder: &Path) -> crate::host::Git {
        crate::host::Git::new(folder, self.look_deadline())
    }
}
