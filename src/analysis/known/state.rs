//! What the shell holds at one point on one path through a line.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::scope::Frame;
use super::value::Value;
use crate::catalog::{Trait, Traits};
use crate::host::{self, Repository};
use crate::places::Places;
use crate::syntax::{Command, Status};

/// More paths than this through a line are merged into one that knows less.
const MOST_STATES: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folder {
    /// As `$PWD` has it, links and all.
    pub logical: PathBuf,
    pub real: PathBuf,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Variable {
    /// None if it is unset; several for an array.
    pub values: Vec<Value>,
    /// It may be an array, so that a value which is not known may be several.
    pub is_array: bool,
    pub exported: bool,
    pub read_only: bool,
}

impl Variable {
    /// The same variable, with anything in it.
    pub fn forgotten(&self) -> Variable {
        Variable { values: vec![Value::unknown()], ..*self }
    }

    /// What is known of a variable that is this one or `other`.
    fn or(&self, other: &Variable) -> Variable {
        let value = match (&self.values[..], &other.values[..]) {
            ([own], [theirs]) if self.exported == other.exported => own.or(theirs),
            _ => Value::unknown(),
        };
        Variable {
            values: vec![value],
            is_array: self.is_array || other.is_array,
            exported: self.exported || other.exported,
            read_only: self.read_only || other.read_only,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub struct Function {
    pub body: Rc<Command>,
    pub frame: Rc<Frame>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ShellData {
    pub dialect: Dialect,
    /// `None` when it is not known.
    pub cwd: Option<Folder>,
    pub previous: Option<Folder>,
    pub pushed: Vec<Option<Folder>>,
    /// Those set on the line. Any other is inherited, and not known.
    variables: BTreeMap<Rc<str>, Rc<Variable>>,
    /// The names declared `local` in the current function.
    pub locals: Vec<String>,
    /// `None` for a name whose definition depends on the path taken.
    pub functions: BTreeMap<Rc<str>, Option<Rc<Function>>>,
    pub traps: Vec<Rc<Frame>>,
    /// `$0`, then `$1` and on, when they are known.
    pub script_name: Option<Value>,
    pub arguments: Option<Vec<Value>>,
    /// The branch that is checked out, as of so many switches of the line.
    pub branch: Option<(usize, String)>,
    watcher: Option<Watcher>,
}

/// Collects the names of the variables that are looked at, in a state and in all that come from it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Watcher(Rc<RefCell<BTreeSet<String>>>);

impl Watcher {
    /// `state` without the variables that were not looked at.
    pub fn view(&self, state: &State) -> State {
        let (names, mut view) = (self.0.borrow(), state.clone());
        view.edit().variables.retain(|name, _| names.contains(&**name));
        view
    }
}

/// A shell that is copied only when it changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct State(Rc<ShellData>);

impl std::ops::Deref for State {
    type Target = ShellData;

    fn deref(&self) -> &ShellData {
        &self.0
    }
}

impl State {
    pub fn new(places: &Places) -> State {
        let cwd = Folder { logical: places.cwd.clone(), real: places.cwd.clone() };
        State(Rc::new(ShellData { cwd: Some(cwd), ..ShellData::default() }))
    }

    pub fn in_dialect(mut self, dialect: Dialect) -> State {
        self.edit().dialect = dialect;
        self
    }

    pub fn repository(&self) -> Option<Repository> {
        Repository::around(self.real_cwd()?)
    }

    pub fn edit(&mut self) -> &mut ShellData {
        Rc::make_mut(&mut self.0)
    }

    pub fn watched_by(&self, watcher: &Watcher) -> State {
        let mut watched = self.clone();
        watched.edit().watcher = Some(watcher.clone());
        watched
    }

    /// `None` if the line has not set it.
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        if let Some(Watcher(names)) = &self.watcher {
            names.borrow_mut().insert(name.to_owned());
        }
        self.variables.get(name).map(Rc::as_ref)
    }

    /// The names of the variables that the line has given to programs.
    pub fn exported(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().filter(|(_, variable)| variable.exported).map(|(name, _)| &**name)
    }

    /// What a program would find in a variable. The inner `None` is a value that is not known.
    pub fn in_environment(&self, name: &str) -> Option<Option<String>> {
        match self.variable(name) {
            Some(set) => set.values.first().map(|value| value.as_exact().map(str::to_owned)),
            None => host::variable(name).map(Some),
        }
        .filter(|value| value.as_deref() != Some(""))
    }

    pub fn set_variable(&mut self, name: &str, variable: Variable) {
        self.edit().variables.insert(name.into(), Rc::new(variable));
    }

    /// Changes a variable, if the line has set it.
    pub fn mark(&mut self, name: &str, change: impl FnOnce(&mut Variable)) {
        self.edit().variables.get_mut(name).map(Rc::make_mut).map(change);
    }

    pub fn real_cwd(&self) -> Option<&Path> {
        self.cwd.as_ref().map(|cwd| cwd.real.as_path())
    }

    /// The state for a program that works in another folder.
    pub fn in_folder(&self, real: Option<PathBuf>) -> State {
        let mut moved = self.clone();
        moved.edit().cwd = real.map(|real| Folder { logical: real.clone(), real });
        moved
    }

    /// Runs `work`, which bash may skip, and keeps what holds either way.
    pub fn perhaps<T>(&mut self, work: impl FnOnce(&mut State) -> T) -> T {
        let skipped = self.clone();
        let result = work(self);
        self.widen(&skipped);
        result
    }

    /// Ends a local or temporary variable. What it hid may have been changed meanwhile.
    pub fn uncover(&mut self, name: &str, outer: &State) {
        let variables = &mut self.edit().variables;
        match outer.variables.get(name) {
            Some(old) => variables.insert(name.into(), old.forgotten().into()),
            None => variables.remove(name),
        };
    }

    /// How many things it holds, which is what copying or comparing it costs.
    pub fn size(&self) -> usize {
        let arguments = self.arguments.as_ref().map_or(0, Vec::len);
        let names = self.variables.len() + self.functions.len() + self.locals.len();
        names + self.pushed.len() + arguments
    }

    /// The state of a new bash that this shell starts.
    pub fn child(&self, script_name: Option<Value>, arguments: Vec<Value>) -> State {
        let mut variables = self.variables.clone();
        variables.retain(|_, variable| variable.exported && !variable.is_array);
        State(Rc::new(ShellData {
            cwd: self.cwd.clone(),
            branch: self.branch.clone(),
            variables,
            script_name,
            arguments: Some(arguments),
            watcher: self.watcher.clone(),
            ..ShellData::default()
        }))
    }

    /// The state of a program whose environment may have been emptied, `HOME` included.
    pub fn with_unknown_variables(mut self) -> State {
        let values = vec![Value::unknown()];
        let unknown = Rc::new(Variable { values, exported: true, ..Variable::default() });
        let variables = &mut self.edit().variables;
        variables.clear();
        variables.extend(["HOME", "TMPDIR"].map(|name| (name.into(), unknown.clone())));
        self
    }

    /// Keeps only what also holds in `other`.
    pub fn widen(&mut self, other: &State) {
        fn keep_if_equal<T: PartialEq + Default>(own: &mut T, other: &T) {
            if own != other {
                *own = T::default();
            }
        }
        if self == other {
            return;
        }
        let shell = self.edit();
        keep_if_equal(&mut shell.cwd, &other.cwd);
        keep_if_equal(&mut shell.previous, &other.previous);
        keep_if_equal(&mut shell.pushed, &other.pushed);
        keep_if_equal(&mut shell.branch, &other.branch);
        keep_if_equal(&mut shell.arguments, &other.arguments);
        if !shell.variables.keys().eq(other.variables.keys()) {
            for (name, theirs) in &other.variables {
                shell.variables.entry(name.clone()).or_insert_with(|| theirs.forgotten().into());
            }
        }
        // Both are sorted, and this one now has every name.
        let mut others = other.variables.iter().peekable();
        for (name, own) in &mut shell.variables {
            match others.next_if(|(their_name, _)| *their_name == name) {
                Some((_, theirs)) if theirs == own => {}
                Some((_, theirs)) => *own = Rc::new(own.or(theirs)),
                None => *own = own.forgotten().into(),
            }
        }
        for name in other.functions.keys() {
            shell.functions.entry(name.clone()).or_default();
        }
        for (name, own) in &mut shell.functions {
            keep_if_equal(own, other.functions.get(name).unwrap_or(&None));
        }
        extend_unique(&mut shell.locals, other.locals.iter().cloned());
        extend_unique(&mut shell.traps, other.traps.iter().cloned());
    }
}

fn extend_unique<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

/// Adds the states that `states` lacks.
pub fn merge(states: &mut Vec<State>, more: impl IntoIterator<Item = State>) {
    for state in more {
        extend_unique(states, [state]);
        if states.len() > MOST_STATES {
            widen(states);
        }
    }
}

/// Replaces `states` with one that covers them all.
pub fn widen(states: &mut Vec<State>) {
    while states.len() > 1 {
        let last = states.remove(1);
        states[0].widen(&last);
    }
}

/// The states that a command can leave behind, by its outcome.
#[derive(Default)]
pub struct Flow {
    pub succeeded: Vec<State>,
    pub failed: Vec<State>,
}

impl Flow {
    pub fn either(states: Vec<State>) -> Flow {
        Flow { succeeded: states.clone(), failed: states }
    }

    pub fn after(&mut self, outcome: Status) -> &mut Vec<State> {
        match outcome {
            Status::Success => &mut self.succeeded,
            Status::Failure => &mut self.failed,
        }
    }

    pub fn add(&mut self, other: Flow) {
        merge(&mut self.succeeded, other.succeeded);
        merge(&mut self.failed, other.failed);
    }

    pub fn all(mut self) -> Vec<State> {
        merge(&mut self.succeeded, self.failed);
        self.succeeded
    }

    pub fn each(&mut self) -> impl Iterator<Item = &mut State> {
        self.succeeded.iter_mut().chain(&mut self.failed)
    }
}

impl From<State> for Flow {
    fn from(state: State) -> Flow {
        Flow::either(vec![state])
    }
}

/// Which shell runs the commands of a state.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Bash,
    Zsh,
    /// Bash, while noting whether anything is met that zsh reads differently. Few lines need a second reading.
    BashFirst(Rc<Cell<bool>>),
}

impl Dialect {
    /// That of a shell with these traits in the catalog.
    pub fn of(traits: Traits) -> Dialect {
        if traits.has(Trait::Zsh) { Dialect::Zsh } else { Dialect::Bash }
    }
}

impl State {
    /// Ask only about text that the two shells read differently.
    pub fn is_zsh(&self) -> bool {
        self.note_zsh_differs();
        self.dialect == Dialect::Zsh
    }

    pub fn note_zsh_differs(&self) {
        if let Dialect::BashFirst(differs) = &self.dialect {
            differs.set(true);
        }
    }

    /// Spares a test for a difference where it cannot matter.
    pub fn may_be_zsh(&self) -> bool {
        self.dialect != Dialect::Bash
    }
}
