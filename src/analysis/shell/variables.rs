//! Setting variables, and what that does to the commands that follow.

use crate::address::remote_host_in;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::budget::{BYTES_PER_COST, LONGEST_COMMAND};
use crate::analysis::known::{Arg, Flow, HOLE, Known, Scope, State, Value, Variable};
use crate::catalog::names::{self, Influence};
use crate::effect::{Action, Circumstance, Effect, Kind, Note, Span, Target};
use crate::places::{Zone, without_dots};
use crate::syntax::{Assigned, Assignment};
use crate::text::{any_wildcard, is_name};
use crate::{credentials, host};

/// bash starts with these read-only.
const READ_ONLY: [&str; 4] = ["UID", "EUID", "PPID", "BASH_VERSINFO"];

impl Analyzer<'_> {
    /// The elements that the variable holds after `assignment`.
    pub fn assigned_values(&mut self, assignment: &Assignment, state: &mut State) -> Vec<Value> {
        let Assignment { span, name, subscript, appends, value } = assignment;
        let new = match value {
            Assigned::Scalar(word) => vec![self.expand_value(&word.pieces, span, state)],
            Assigned::Array(words) => {
                let has_tilde = self.scope.frame.slice(span).contains(":~");
                self.doubt_in_zsh(has_tilde, "a `~`", span, state);
                self.expand_words(words, state).into_iter().map(|arg| arg.value).collect()
            }
        };
        if let Some(subscript) = subscript {
            self.arithmetic(subscript, span, state);
            return vec![Value::unknown()];
        }
        // In zsh, `list+=a` adds an element.
        let is_array = || state.variable(name).is_some_and(|old| old.is_array);
        if *appends && matches!(value, Assigned::Scalar(_)) && is_array() && state.is_zsh() {
            return vec![Value::unknown()];
        }
        let old = if *appends { self.values_of(name, state) } else { Some(Vec::new()) };
        let old = old.unwrap_or_else(|| vec![Value::unknown()]);
        match value {
            Assigned::Array(_) => [old, new].concat(),
            Assigned::Scalar(_) => {
                with_first(name, Value::joined(old.first().into_iter().chain(&new), ""), state)
            }
        }
    }

    pub fn assignment(&mut self, assignment: &Assignment, state: &mut State) {
        let values = self.assigned_values(assignment, state);
        self.assign(&assignment.name, values, &assignment.span, state);
        state.mark(&assignment.name, |variable| variable.is_array |= makes_array(assignment));
    }

    /// `name=value`, which leaves the later elements of an array as they are.
    pub fn assign_first(&mut self, name: &str, value: Value, span: &Span, state: &mut State) {
        self.assign(name, with_first(name, value, state), span, state);
    }

    pub fn assign(&mut self, name: &str, values: Vec<Value>, span: &Span, state: &mut State) {
        if !is_name(name) {
            return self.opaque("sets a variable whose name is computed or has a subscript", span);
        }
        let old = state.variable(name);
        let is_inherited = || names::is_always_exported(name) || host::variable(name).is_some();
        let exported = old.map_or_else(is_inherited, |old| old.exported);
        let is_array = old.is_some_and(|old| old.is_array);
        let read_only = old.is_some_and(|old| old.read_only) || READ_ONLY.contains(&name);
        if read_only {
            let why = format!("sets the read-only {name}, which skips the rest of its line");
            self.opaque(why, span);
        }
        self.judge_setting(name, values.first(), exported, span);
        self.doubt_setting_in_zsh(name, span, state);
        let length: usize = values.iter().map(|value| 1 + value.text.len()).sum();
        self.budget.afford(values.len() + length / BYTES_PER_COST);
        let values = if length <= LONGEST_COMMAND { values } else { vec![Value::unknown()] };
        state.set_variable(name, Variable { values, is_array, exported, read_only });
        if name == "DIRSTACK" {
            state.edit().pushed.clear();
        }
    }

    /// Sets the variable that a word names, as `read`, `mapfile` and `printf -v` do.
    pub fn assign_to(&mut self, word: &Arg, values: Vec<Value>, state: &mut State) {
        let name = word.as_exact().unwrap_or_default();
        let value = Value::joined(&values, " ");
        let may_be_list = value.known == Known::Not;
        self.assign_first(name, value, &word.span, state);
        state.mark(name, |variable| variable.is_array |= may_be_list);
    }

    pub fn store_exported(name: &str, value: Value, state: &mut State) {
        let variable = match state.variable(name) {
            Some(old) if old.read_only => old.forgotten(),
            _ => Variable { values: vec![value], exported: true, ..Variable::default() },
        };
        state.set_variable(name, variable);
    }

    pub fn judge_setting(
        &mut self,
        name: &str,
        value: Option<&Value>,
        reaches_programs: bool,
        span: &Span,
    ) {
        let (kind, note) =
            match names::variable_influence(name, value.map_or(Some(""), Value::as_exact)) {
                Influence::Steering => (Kind::Opaque, Note::SteersCommands),
                Influence::Gate => (Kind::Tamper, Note::UsedByGate),
                Influence::Toolchain if reaches_programs => (Kind::Run, Note::None),
                Influence::Unlisted if reaches_programs => (Kind::Unknown, Note::Uncatalogued),
                _ => return,
            };
        let is_plain =
            || names::is_plain_variable(name) && value.is_none_or(|value| stays_here(name, value));
        let circumstance = match kind {
            Kind::Unknown => is_plain().then_some(Circumstance::PlainVariable),
            _ if name == "PATH" => value
                .is_some_and(|it| self.adds_only_toolchains(it, span))
                .then_some(Circumstance::Toolchain),
            _ => None,
        };
        self.add(Effect::sets(kind, name, note).under(circumstance), span);
    }

    /// Whether a new `PATH` is the old one with folders of the project or of toolchains around it.
    fn adds_only_toolchains(&self, path: &Value, span: &Span) -> bool {
        let written = self.scope.frame.slice(span);
        let old = written.matches("$PATH").count() + written.matches("${PATH}").count();
        let is_harmless = |folder: &str| {
            let is_own = !folder.starts_with('/') && !folder.is_empty() && !folder.contains("..");
            let folder_path = without_dots(folder.as_ref());
            !folder.contains(HOLE)
                && (is_own
                    || self.places.is_toolchain_folder(&folder_path)
                    || self.places.zone(&folder_path) == Zone::Project)
        };
        let (kept, added): (Vec<_>, Vec<_>) =
            path.text.split(':').partition(|folder| *folder == HOLE);
        kept.len() <= old && added.into_iter().all(is_harmless) && !self.scope.elsewhere
    }

    /// Runs one command with extra variables. Unlisted ones add nothing to a command that does `run`.
    pub fn with_environment(
        &mut self,
        environment: &[(String, Arg)],
        mut state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if environment.is_empty() {
            return work(self, state);
        }
        let (outer, runs) = (state.clone(), self.report.runs());
        for (name, arg) in environment {
            self.doubt_setting_in_zsh(name, &arg.span, &state);
            Self::store_exported(name, arg.value.clone(), &mut state);
        }
        let mut flow = work(self, state);
        let is_run = self.report.runs() > runs;
        for (name, arg) in environment {
            self.judge_setting(name, Some(&arg.value), !is_run, &arg.span);
            flow.each().for_each(|state| state.uncover(name, &outer));
        }
        flow
    }

    /// Go takes it from the environment or from a file of its own, and a proxy's address may hold a password.
    pub fn go_proxy_shown(&mut self, span: &Span, state: &State) {
        let folder =
            host::path_in("XDG_CONFIG_HOME").unwrap_or_else(|| self.places.home.join(".config"));
        let files =
            [folder.join("go/env"), self.places.home.join("Library/Application Support/go/env")];
        let stored = files
            .into_iter()
            .chain(host::path_in("GOENV"))
            .filter_map(|file| host::read_text(&file, 1 << 16));
        let is_moved = state.exported().any(|name| any_wildcard("GOENV XDG_* HOME", name));
        if is_moved || stored.chain(host::variable("GOPROXY")).any(|text| text.contains('@')) {
            self.add(Effect::secret(Action::Read, Target::Setting("GOPROXY".into())), span);
        }
    }

    /// A script that only passes a secret on, as in `TOKEN="$GITHUB_TOKEN"`, shows it where it uses the new name.
    pub fn variable_expanded(&mut self, name: &str, span: &Span) {
        let Scope { frame, extent, origin, .. } = &self.scope;
        let is_printed =
            ["echo", "printf"].iter().any(|program| frame.slice(extent).starts_with(program));
        let receiver = frame.slice(span).split_once('=').map(|(receiver, _)| receiver);
        match receiver.filter(|it| {
            origin.is_some() && !is_printed && is_name(it) && !it.contains(char::is_lowercase)
        }) {
            Some(receiver) if receiver == name => {}
            Some(receiver) if is_secret_variable(name) || self.changes.loaded.contains(name) => {
                _ = self.changes.loaded.insert(receiver.to_owned())
            }
            _ => self.variable_shown(name, span),
        }
    }

    pub fn variable_shown(&mut self, name: &str, span: &Span) {
        if is_secret_variable(name) || self.changes.loaded.contains(name) {
            self.add(Effect::secret(Action::Read, Target::Setting(name.to_owned())), span);
        }
    }
}

/// Whether an inherited variable holds a credential, by its name or by what the gate's own copy of it holds.
pub fn is_secret_variable(name: &str) -> bool {
    credentials::is_secret_variable(name)
        || host::variable(name).is_some_and(|value| credentials::is_in_content(&value))
}

/// Whether a value is known to name no other machine.
fn stays_here(name: &str, value: &Value) -> bool {
    let is_address = any_wildcard("*URL* *URI* *HOST* *ENDPOINT* *DSN* *ADDR*", name);
    remote_host_in(name, &value.text).is_none() && !(is_address && value.known == Known::Not)
}

pub fn makes_array(assignment: &Assignment) -> bool {
    assignment.subscript.is_some() || matches!(assignment.value, Assigned::Array(_))
}

/// The elements of `name` once the first is `value`.
pub fn with_first(name: &str, value: Value, state: &State) -> Vec<Value> {
    let array = state.variable(name).filter(|variable| variable.is_array);
    match array.and_then(|array| array.values.split_first()) {
        None => vec![value],
        // zsh makes it a plain variable again, or refuses to.
        Some(_) if state.is_zsh() => vec![Value::unknown()],
        Some((first, later)) if first.is_single() => [&[value], later].concat(),
        Some(_) => vec![value, Value::unknown()],
    }
}
