//! One simple command: its words, assignments and redirects, then the function, builtin or program.

use super::Analyzer;
use super::program::Launch;
use super::state::{Flow, State};
use super::value::{Arg, Value};
use crate::syntax::{Piece, Simple};

impl Analyzer<'_> {
    pub(super) fn simple(&mut self, command: &Simple, mut state: State) -> Flow {
        self.in_part(command.span.clone(), |this| {
            let first = command.words.first().map(|word| &word.pieces[..]);
            this.scope.testing =
                matches!(first, Some([Piece::Text { text, .. }]) if text == "[" || text == "test");
            let args = this.expand_words(&command.words, &mut state);
            this.scope.testing = false;
            if is_bare_exec(&args) {
                this.lasting_redirects(&command.redirects);
            }
            this.redirected(&command.redirects, state, |this, state| {
                this.perform(command, &args, state)
            })
        })
    }

    fn perform(&mut self, command: &Simple, args: &[Arg], mut state: State) -> Flow {
        if args.is_empty() {
            command
                .assignments
                .iter()
                .for_each(|assignment| self.assignment(assignment, &mut state));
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
                this.call(
                    &args[0],
                    function.as_deref(),
                    args[1..].iter().map(|arg| arg.value.clone()).collect(),
                    state,
                )
            }
            _ => this
                .builtin(args, &command.declarations, &state)
                .unwrap_or_else(|| this.program(args, state, Launch::Direct)),
        })
    }

    /// Notes where the current part's words are, and whether a `cd` came before it.
    pub(super) fn note_words(&mut self, args: &[Arg], state: &State) {
        let mut words: Vec<_> = args
            .iter()
            .map(|arg| self.within_part(&arg.span))
            .filter(|span| !span.is_empty())
            .collect();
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
