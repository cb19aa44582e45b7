//! `export`, `declare`, `typeset`, `local` and `readonly`.

use super::variables::{is_secret_variable, makes_array, with_first};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Value};
use crate::analysis::words::braces;
use crate::effect::{Effect, Kind, Span};
use crate::syntax::{Assigned, Assignment};
use crate::text::is_name;

impl Analyzer<'_> {
    pub fn declare(&mut self, args: &[Arg], declarations: &[Assignment], state: &mut State) {
        let (builtin, words) = (args[0].text(), &args[1..]);
        let (options, names) = words
            .split_at(words.iter().take_while(|arg| arg.text().starts_with(['-', '+'])).count());
        let letters: String = options.iter().flat_map(|arg| arg.text().chars().skip(1)).collect();
        if let Some(option) =
            options.iter().find(|arg| arg.text().contains(|c| !"-aAgprx".contains(c)))
        {
            let why = "gives a variable or function an attribute that changes later commands";
            return self.opaque(why, &option.span);
        }
        if names.is_empty() && declarations.is_empty() {
            return self.add(Effect::told(Kind::Secret, "prints the environment"), &args[0].span);
        }
        let stays_global = letters.contains('g') || matches!(builtin, "export" | "readonly");
        let is_local = self.scope.in_function && !stays_global;
        let declaring = Declaring { is_local, builtin, letters: &letters };
        // All values are worked out before any is stored.
        let mut settings = Vec::new();
        for assignment in declarations {
            settings.push(self.declared_setting(assignment, &declaring, state));
        }
        settings
            .extend(names.iter().map(|word| DeclaredVariable::of_word(word, &declaring, state)));
        for setting in settings {
            self.declare_one(setting, &declaring, state);
        }
    }

    fn declared_setting<'s>(
        &mut self,
        assignment: &'s Assignment,
        declaring: &Declaring,
        state: &mut State,
    ) -> DeclaredVariable<'s> {
        let Assignment { name, span, appends, value, .. } = assignment;
        let mut values = self.assigned_values(assignment, state);
        if let Assigned::Scalar(word) = value {
            if braces::may_expand(&word.pieces) {
                self.opaque("has braces in a declaration, which then sets it several times", span);
            }
            values.truncate(if declaring.hides(name, state) { 1 } else { usize::MAX });
        }
        if *appends && declaring.hides(name, state) {
            values = vec![Value::unknown()];
        }
        DeclaredVariable { name, span, values: Some(values), is_list: makes_array(assignment) }
    }

    fn declare_one(&mut self, setting: DeclaredVariable, declaring: &Declaring, state: &mut State) {
        let DeclaredVariable { name, span, values, is_list } = setting;
        let Declaring { builtin, letters, is_local } = *declaring;
        let hides = declaring.hides(name, state);
        let was_array = !hides && state.variable(name).is_some_and(|old| old.is_array);
        let is_array = was_array || letters.contains(['a', 'A']);
        let may_be_list =
            |value: &Value| value.text.starts_with('(') || is_array && value.as_code().is_none();
        if !is_list && values.iter().flatten().take(1).any(may_be_list) {
            self.opaque("declares an array from text, which can run commands", span);
        }
        // Given only the name of a variable that is set, zsh prints it.
        let has_attribute = !letters.is_empty() || matches!(builtin, "export" | "readonly");
        let is_bare = !has_attribute && values.is_none() && !hides;
        if letters.contains('p') || is_bare && state.is_zsh() {
            self.variable_shown(name, span);
            self.print(Value::unknown());
        }
        // Outside a function `local` fails, and `-g` may set a variable that a local one hides.
        let takes_effect = !letters.contains(['p', 'A'])
            && (builtin != "local" || is_local)
            && !(letters.contains('g') && self.scope.in_function);
        // A variable that is only declared is unset in bash, and empty in zsh.
        let old = || if hides { Some(Vec::new()) } else { self.values_of(name, state) };
        let is_emptied = |old: &[Value]| old.is_empty() && !is_array && state.is_zsh();
        let kept = |old: Vec<Value>| if is_emptied(&old) { vec![Value::exact("")] } else { old };
        let values = values.or_else(|| old().map(kept));
        let values = values.filter(|_| takes_effect).unwrap_or_else(|| vec![Value::unknown()]);
        let exports = builtin == "export" || letters.contains('x');
        if exports {
            self.judge_setting(name, values.first(), true, span);
        }
        let may_be_inherited = state.variable(name).is_none() && values == [Value::unknown()];
        if may_be_inherited && is_name(name) && is_secret_variable(name) {
            return;
        }
        self.assign(name, values, span, state);
        state.mark(name, |variable| {
            variable.is_array = is_array || is_list;
            variable.exported |= exports;
            variable.read_only |= builtin == "readonly" || letters.contains('r');
        });
        if hides {
            state.edit().locals.push(name.to_owned());
        }
    }
}

/// A call of `declare` or its kin.
#[derive(Clone, Copy)]
struct Declaring<'a> {
    builtin: &'a str,
    /// The letters of its options.
    letters: &'a str,
    is_local: bool,
}

impl Declaring<'_> {
    /// Whether it makes a new variable in front of the caller's.
    fn hides(&self, name: &str, state: &State) -> bool {
        self.is_local && !state.locals.iter().any(|local| local == name)
    }
}

/// One variable that is declared.
struct DeclaredVariable<'a> {
    name: &'a str,
    span: &'a Span,
    /// `None` if only the name is given.
    values: Option<Vec<Value>>,
    is_list: bool,
}

impl<'a> DeclaredVariable<'a> {
    /// From `name`, or a `name=value` that was quoted or computed.
    fn of_word(word: &'a Arg, declaring: &Declaring, state: &State) -> DeclaredVariable<'a> {
        let (name, value) = word.text().split_once('=').unzip();
        let is_computed = word.splits || word.value.known == Known::AsNumber;
        let name = if is_computed { "" } else { name.unwrap_or(word.text()) };
        let values = value.map(|text| word.with_text(text).value).map(|value| {
            match declaring.hides(name, state) {
                true => vec![value],
                false => with_first(name, value, state),
            }
        });
        DeclaredVariable { name, span: &word.span, values, is_list: false }
    }
}
