//! What the analysis of one line keeps. Words, programs and the shell call each other, as they do in bash,
//! so those three folders all add methods to this one type.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use super::budget::Budget;
use super::files::changes::Changes;
use super::files::{Files, Memo};
use super::known::Workspaces;
use super::known::{Dialect, Scope, State, Value, Watcher};
use super::part::Part;
use super::report::Report;
use crate::catalog::Catalog;
use crate::effect::{Effect, Kind, Span};
use crate::host::GitSettings;
use crate::places::Places;
use crate::syntax::{self, Shell};

/// Text that is nested deeper than this is parsed on a large stack.
const SHALLOW: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Parsing {
    /// On the caller's stack, with no deadline.
    LightOnly,
    MetHeavyText,
    Anything,
}

/// Where the traps have been judged.
#[derive(Default)]
pub struct JudgedTraps {
    /// The variables that they looked at. No other can matter.
    pub watcher: Watcher,
    pub last: Option<State>,
    pub views: Vec<State>,
    /// How much the line had done to the disk by then.
    pub changes: usize,
}

pub struct Analyzer<'a> {
    pub places: &'a Places,
    pub catalog: Catalog,
    pub parsing: Parsing,
    pub scope: Scope,
    pub report: Report,
    pub budget: Budget,
    pub changes: Changes,
    memo: Memo,
    /// Git's settings in each folder that has been asked about.
    pub git_settings: BTreeMap<PathBuf, Option<Rc<GitSettings>>>,
    pub traps: JudgedTraps,
    /// What the commands being captured have printed so far.
    pub printed: Option<Value>,
    /// What the latest `<(…)` prints.
    pub process_output: Option<Value>,
    /// The states in which `break` or `continue`, and `return`, were reached.
    pub left_loop: Vec<State>,
    pub left_function: Vec<State>,
    /// Those of `break 2` and the like, which may go on at any of the loops around it.
    pub left_outer_loops: Vec<State>,
    /// The functions and files that are being followed, outermost first.
    pub following: Vec<String>,
    /// For a variable that was set from `${NAME:-word}`, that word.
    pub defaults: BTreeMap<String, String>,
    /// The tasks that the current command has run, by what was asked and how much had been written. Each has its environment, and whether it was found.
    pub tasks_read: BTreeMap<(String, usize), (State, bool)>,
    pub workspaces: BTreeMap<(PathBuf, bool), Rc<Workspaces>>,
}

impl<'a> Analyzer<'a> {
    pub fn new(line: &str, places: &'a Places, catalog: Catalog, parsing: Parsing) -> Self {
        Analyzer {
            places,
            catalog,
            parsing,
            scope: Scope::of_line(line),
            report: Report::default(),
            budget: Budget::for_line(line),
            changes: Changes::default(),
            memo: Memo::default(),
            git_settings: BTreeMap::new(),
            traps: JudgedTraps::default(),
            printed: None,
            process_output: None,
            left_loop: Vec::new(),
            left_function: Vec::new(),
            left_outer_loops: Vec::new(),
            following: Vec::new(),
            defaults: BTreeMap::new(),
            tasks_read: BTreeMap::new(),
            workspaces: BTreeMap::new(),
        }
    }

    pub fn finish(mut self, shell: Shell) -> Option<Vec<Part>> {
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
                    (self.changes, self.memo, self.traps, self.printed) = Default::default();
                    self.sequence(syntax::parse(&line), start(Dialect::Zsh));
                }
            }
            Shell::Powershell => {
                drop(self.powershell(&syntax::parse_powershell(&line), start(Dialect::Bash)))
            }
        }
        if self.parsing == Parsing::MetHeavyText {
            return None;
        } else if self.budget.is_spent() {
            self.report_whole(0..line.len(), Kind::Opaque, "expands to more than can be checked");
        } else if self.report.is_empty() {
            self.report_whole(0..line.len(), Kind::Read, "does nothing");
        }
        Some(self.report.into_parts())
    }

    /// False if `text` must wait for a thread, in which case this attempt winds up.
    pub fn may_parse(&mut self, text: &str) -> bool {
        if self.parsing == Parsing::LightOnly
            && (self.scope.depth > SHALLOW || !syntax::is_light(text))
        {
            self.wait_for_thread();
        }
        self.parsing != Parsing::MetHeavyText
    }

    pub fn wait_for_thread(&mut self) {
        self.parsing = Parsing::MetHeavyText;
        self.budget.exhaust();
    }

    /// The judge of files, for the current place in the line.
    pub fn files(&mut self) -> Files<'_> {
        let Analyzer { places, scope, report, budget, changes, memo, .. } = self;
        Files { places, scope, report, budget, changes, memo }
    }

    /// Runs `work`, then undoes its changes to the scope.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` with the text at `span` as the current part.
    pub fn in_part<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            this.report.enter(&mut this.scope, &mut this.budget, span);
            work(this)
        })
    }

    pub fn part(&mut self) -> &mut Part {
        self.report.part(&self.scope)
    }

    /// The current part, unless this is only a line of a file that it runs.
    pub fn own_part(&mut self) -> Option<&mut Part> {
        self.scope.origin.is_none().then(|| self.part())
    }

    pub fn add(&mut self, effect: Effect, cause: &Span) {
        self.files().add(effect, cause);
    }

    pub fn opaque(&mut self, why: impl Into<String>, cause: &Span) {
        self.add(Effect::told(Kind::Opaque, why), cause);
    }

    /// Makes the text at `span` a part with this one effect.
    pub fn report_whole(&mut self, span: Span, kind: Kind, sentence: &str) {
        self.in_part(span.clone(), |this| this.add(Effect::told(kind, sentence), &span));
    }
}
