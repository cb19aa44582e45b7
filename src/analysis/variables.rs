//! Setting variables, and what that does to the commands that follow.

use std::rc::Rc;

use super::Analyzer;
use super::state::{Flow, State, Variable};
use super::value::{Arg, Value};
use crate::catalog::names::{self, Sway};
use crate::effect::{Kind, Span};
use crate::host;
use crate::syntax::{Assigned, Assignment};
use crate::text::is_name;

impl Analyzer<'_> {
    /// The elements that the variable holds after `assignment`.
    pub(super) fn assigned_values(
        &mut self,
        assignment: &Assignment,
        state: &mut State,
    ) -> Vec<Value> {
        let Assignment { span, name, subscript, appends, value } = assignment;
        let new = match value {
            Assigned::Scalar(word) => vec![self.expand_whole(&word.pieces, span, state)],
            Assigned::Array(words) => {
                self.expand_words(words, state).into_iter().map(|arg| arg.value).collect()
            }
        };
        if let Some(subscript) = subscript {
            self.arithmetic(subscript, span, state);
            return vec![Value::unknown()];
        }
        let old = self.values_of(name, state);
        match (value, appends, old) {
            (_, true, None) => vec![Value::unknown()],
            (Assigned::Array(_), true, Some(old)) => [old, new].concat(),
            (Assigned::Scalar(_), _, Some(mut old)) if !old.is_empty() => {
                old[0] = Value::joined(old[..1].iter().filter(|_| *appends).chain(&new), "");
                old
            }
            _ => new,
        }
    }

    pub(super) fn assignment(&mut self, assignment: &Assignment, state: &mut State) {
        let values = self.assigned_values(assignment, state);
        self.assign(&assignment.name, values, &assignment.span, state);
    }

    pub(super) fn assign(
        &mut self,
        name: &str,
        values: Vec<Value>,
        span: &Span,
        state: &mut State,
    ) {
        if !is_name(name) {
            return self.opaque("sets a variable whose name is computed or has a subscript", span);
        }
        let old = state.variables.get(name);
        let exported = old.map_or_else(
            || names::is_always_exported(name) || host::is_exported(name),
            |old| old.exported,
        );
        let read_only = old.is_some_and(|old| old.read_only);
        self.judge_setting(name, values.first(), exported, span);
        let too_long =
            values.iter().map(|value| 1 + value.text.len()).sum::<usize>() > super::LONGEST_COMMAND;
        let values = if read_only || too_long { vec![Value::unknown()] } else { values };
        // bash sets these itself as it goes.
        if !matches!(name, "_" | "OPTARG" | "MAPFILE") && !name.starts_with("BASH_") {
            self.afford(state.variables.len() / 16);
            state
                .edit()
                .variables
                .insert(name.to_owned(), Rc::new(Variable { values, exported, read_only }));
        }
    }

    /// Sets the variable that a word names, as `read` and `printf -v` do.
    pub(super) fn assign_to(&mut self, name: &Arg, values: Vec<Value>, state: &mut State) {
        self.assign(name.as_exact().unwrap_or_default(), values, &name.span, state);
    }

    pub(super) fn store_exported(name: &str, value: Value, state: &mut State) {
        let variable = Variable { values: vec![value], exported: true, read_only: false };
        state.edit().variables.insert(name.to_owned(), Rc::new(variable));
    }

    pub(super) fn judge_setting(
        &mut self,
        name: &str,
        value: Option<&Value>,
        reaches_programs: bool,
        span: &Span,
    ) {
        match names::variable_sway(name, value.map_or(Some(""), Value::as_exact)) {
            Sway::Steering => {
                self.opaque(format!("sets {name}, which changes what other commands do"), span)
            }
            Sway::Gate => self.report(
                Kind::Tamper,
                format!("sets {name}, which configures a command gate"),
                span,
            ),
            Sway::Toolchain if reaches_programs => {
                self.report(Kind::Run, format!("sets {name} for a toolchain"), span)
            }
            Sway::Unlisted if reaches_programs => {
                self.report(
                    Kind::Unknown,
                    format!("exports {name}, which is not in the catalog"),
                    span,
                );
            }
            _ => {}
        }
    }

    /// Runs one command with extra variables. Unlisted ones add nothing to a command that does `run`.
    pub(super) fn with_environment(
        &mut self,
        environment: &[(String, Arg)],
        mut state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if environment.is_empty() {
            return work(self, state);
        }
        let (outer, runs) = (state.clone(), self.record.runs);
        for (name, arg) in environment {
            Self::store_exported(name, arg.value.clone(), &mut state);
        }
        let mut flow = work(self, state);
        let is_run = self.record.runs > runs;
        for (name, arg) in environment {
            self.judge_setting(name, Some(&arg.value), !is_run, &arg.span);
            for state in flow.each() {
                let variables = &mut state.edit().variables;
                match outer.variables.get(name) {
                    // Whether the old value comes back depends on the command and the shell's mode.
                    Some(old) => drop(variables.insert(
                        name.clone(),
                        Rc::new(Variable { values: vec![Value::unknown()], ..**old }),
                    )),
                    None => drop(variables.remove(name)),
                }
            }
        }
        flow
    }

    pub(super) fn variable_shown(&mut self, name: &str, span: &Span) {
        if names::is_secret_variable(name) {
            self.report(Kind::Secret, format!("uses the secret in ${name}"), span);
        }
    }

    /// `export`, `declare`, `typeset`, `local` and `readonly`.
    pub(super) fn declare(&mut self, args: &[Arg], declarations: &[Assignment], state: &mut State) {
        let (builtin, words) = (args[0].text(), &args[1..]);
        let (options, names) = words
            .split_at(words.iter().take_while(|arg| arg.text().starts_with(['-', '+'])).count());
        let letters: String = options.iter().flat_map(|arg| arg.text().chars().skip(1)).collect();
        if let Some(option) =
            options.iter().find(|arg| arg.text().contains(|c| !"-aAgprx".contains(c)))
        {
            return self.opaque(
                "gives a variable or function an attribute that changes later commands",
                &option.span,
            );
        }
        if names.is_empty() && declarations.is_empty() {
            return self.report(Kind::Secret, "prints the environment", &args[0].span);
        }
        // All values are worked out before any is stored.
        let mut settings: Vec<_> = (declarations.iter())
            .map(|set| {
                (
                    set.name.clone(),
                    Some(self.assigned_values(set, state)),
                    &set.span,
                    matches!(set.value, Assigned::Scalar(_)),
                )
            })
            .collect();
        for arg in names {
            let (name, value) = arg
                .text()
                .split_once('=')
                .map_or((arg.text(), None), |(name, value)| (name, Some(value)));
            let name = if arg.splits || arg.value.known == super::value::Known::AsNumber {
                ""
            } else {
                name
            };
            settings.push((
                name.to_owned(),
                value.map(|value| vec![arg.with_text(value).value]),
                &arg.span,
                true,
            ));
        }
        let is_local = self.scope.in_function
            && !letters.contains('g')
            && !matches!(builtin, "export" | "readonly");
        for (name, values, span, is_scalar) in settings {
            let old = self.values_of(&name, state);
            let is_array = letters.contains(['a', 'A'])
                || old.as_ref().is_some_and(|old| old.len() != 1) && !is_local;
            let may_be_list = |value: &Value| {
                value.text.starts_with('(') || is_array && value.as_code().is_none()
            };
            if is_scalar && values.iter().flatten().any(may_be_list) {
                self.opaque("declares an array from text, which can run commands", span);
            }
            if letters.contains('p') {
                self.variable_shown(&name, span);
            }
            // Outside a function, `local` fails and the old value stays.
            let takes_effect = !letters.contains(['p', 'A']) && (builtin != "local" || is_local);
            let values =
                values.or(if is_local { Some(Vec::new()) } else { old }).filter(|_| takes_effect);
            let values = values.unwrap_or_else(|| vec![Value::unknown()]);
            let exports = builtin == "export" || letters.contains('x');
            if exports {
                self.judge_setting(&name, values.first(), true, span);
            }
            if names::is_secret_variable(&name)
                && !state.variables.contains_key(&name)
                && values == [Value::unknown()]
                && is_name(&name)
            {
                // It still holds the inherited secret.
                continue;
            }
            self.assign(&name, values, span, state);
            let shell = state.edit();
            if let Some(variable) = shell.variables.get_mut(&name).map(Rc::make_mut) {
                variable.exported |= exports;
                variable.read_only |= builtin == "readonly" || letters.contains('r');
            }
            shell.locals.extend(is_local.then_some(name));
        }
    }
}
