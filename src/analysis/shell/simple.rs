//! One simple command: its words, assignments and redirects, then the function, builtin or program.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Flow, State, Value, values_of};
use crate::analysis::programs::launch::Launch;
use crate::syntax::{Assigned, Piece, Simple, Word};

impl Analyzer<'_> {
    pub fn simple(&mut self, command: &Simple, mut state: State) -> Flow {
        self.in_part(command.span.clone(), |this| {
            let upstream = this.scope.upstream.take();
            this.doubt_command_in_zsh(command, &state);
            let first = command.words.first().map(|word| &word.pieces[..]);
            this.scope.testing =
                matches!(first, Some([Piece::Text { text, .. }]) if text == "[" || text == "test");
            let args = this.expand_words(&command.words, &mut state);
            this.scope.testing = false;
            // What a substitution reads has been read by the time that a redirect empties it.
            this.scope.fed_from = upstream.unwrap_or(this.changes.sources.len());
            if is_bare_exec(&args) {
                this.lasting_redirects(&command.redirects);
            }
            this.redirected(&command.redirects, state, |this, state| {
                if is_bare_exec(&args) && !command.redirects.is_empty() {
                    this.print(Value::unknown());
                }
                this.try_default_program(command, &args, &state);
                this.perform(command, &args, state)
            })
        })
    }

    /// In an existing file a computed program stays plain `run`, but `${KUBECTL:-kubectl}` says what it will be.
    fn try_default_program(&mut self, command: &Simple, args: &[Arg], state: &State) {
        if self.scope.origin.is_none() {
            return;
        }
        for assignment in command.assignments.iter().chain(&command.declarations) {
            if let Assigned::Scalar(word) = &assignment.value {
                self.defaults
                    .extend(self.default_of(word).map(|text| (assignment.name.clone(), text)));
            }
        }
        if let Some(text) = command.words.first().and_then(|word| self.default_of(word))
            && let [program, later @ ..] = args
            && program.as_exact().is_none()
        {
            let words = text.split_whitespace().map(|word| Arg::exact(word, &program.span));
            let args: Vec<_> = words.chain(later.iter().cloned()).collect();
            self.capture(|this| this.wrapped(&args, state.clone(), Launch::Direct, false));
        }
    }

    /// What a word that is one expansion stands for when the environment does not set it.
    fn default_of(&self, word: &Word) -> Option<String> {
        let [Piece::Parameter(parameter)] = &word.pieces[..] else { return None };
        match (parameter.operator, &parameter.argument[..]) {
            ("" | ":?", _) => self.defaults.get(&parameter.name).cloned(),
            (":-" | "-" | ":=" | "=", [Piece::Text { text, .. }]) => Some(text.clone()),
            _ => None,
        }
    }

    fn perform(&mut self, command: &Simple, args: &[Arg], mut state: State) -> Flow {
        if args.is_empty() {
            // With only redirects, zsh runs `cat`.
            if command.assignments.is_empty() && !command.redirects.is_empty() && state.is_zsh() {
                self.print(Value::unknown());
            }
            for assignment in &command.assignments {
                self.assignment(assignment, &mut state);
            }
            return state.into();
        }
        let mut environment = Vec::new();
        let mut scratch = state.clone();
        for assignment in &command.assignments {
            let value = Value::joined(&self.assigned_values(assignment, &mut scratch), " ");
            Self::store_exported(&assignment.name, value.clone(), &mut scratch);
            environment.push((assignment.name.clone(), Arg::new(value, &assignment.span)));
        }
        // `IFS= read` only changes how that one line is split.
        environment.retain(|(name, _)| name != "IFS" || args[0].text() != "read");
        self.note_words(args, &state);
        self.with_environment(&environment, state, |this, state| match args[0].as_exact() {
            Some(name) if state.functions.contains_key(name) => {
                let function = state.functions[name].clone();
                this.note_call(args, None, &state);
                this.call(&args[0], function.as_deref(), values_of(&args[1..]), state)
            }
            _ => this
                .builtin(args, &command.declarations, &state)
                .unwrap_or_else(|| this.program(args, state, Launch::Direct)),
        })
    }

    /// Notes where the current part's words are, and whether a `cd` came before it.
    pub fn note_words(&mut self, args: &[Arg], state: &State) {
        let spans = args.iter().map(|arg| self.scope.within_part(&arg.span));
        let mut words: Vec<_> = spans.filter(|span| !span.is_empty()).collect();
        words.dedup();
        let moved = state.real_cwd() != Some(&self.places.cwd);
        if let Some(part) = self.own_part() {
            part.program = words.first().cloned();
            part.words = words;
            part.steered |= moved;
        }
    }
}

/// `exec` with no program, whose redirects stay in place.
fn is_bare_exec(args: &[Arg]) -> bool {
    let mut words =
        args.iter().map(Arg::text).filter(|word| *word != "command" && !word.starts_with('-'));
    words.next() == Some("exec") && words.next().is_none()
}
