//! Parameter expansion: `$name` and the forms of `${…}`.

use super::expand::{Chunk, Field, SPLITTING};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{HOLE, Known, State, Value};
use crate::catalog::names;
use crate::effect::Span;
use crate::syntax::{Parameter, Piece};
use crate::text::compile_glob;

/// Patterns are not tried on longer values.
const LONGEST_TRIMMED: usize = 1024;

impl Analyzer<'_> {
    /// The elements of a variable, if they are known. One that is unset has none.
    pub fn values_of(&self, name: &str, state: &State) -> Option<Vec<Value>> {
        if let Some(variable) = state.variable(name) {
            let is_kept = is_kept_by_bash(name)
                || state.may_be_zsh() && names::is_kept_by_zsh(name) && state.is_zsh();
            return (!is_kept).then(|| variable.values.clone());
        }
        let path = |path: &std::path::Path| vec![Value::exact(path.to_string_lossy())];
        match name {
            "HOME" => Some(path(&self.places.home)),
            "PWD" => state.cwd.as_ref().map(|cwd| path(&cwd.logical)),
            "OLDPWD" => state.previous.as_ref().map(|previous| path(&previous.logical)),
            "TMPDIR" => Some(self.places.temp.as_deref().map(path).unwrap_or_default()),
            "@" | "*" => state.arguments.clone(),
            "0" | "BASH_SOURCE"
                if state.script_name.is_some()
                    && state.is_zsh()
                    && (name != "0" || self.scope.in_function) =>
            {
                None
            }
            "0" | "BASH_SOURCE" => state.script_name.clone().map(|name| vec![name]),
            "?" | "$" | "#" => Some(vec![Value::number()]),
            _ if names::is_numeric_variable(name) => Some(vec![Value::number()]),
            _ => {
                let position = name.parse::<usize>().ok()?.checked_sub(1)?;
                element(state.arguments.as_ref()?, position)
            }
        }
    }

    pub fn parameter(
        &mut self,
        parameter: &Parameter,
        span: &Span,
        state: &mut State,
        chunks: &mut Vec<Chunk>,
    ) {
        let Parameter { name, operator, argument, quoted, .. } = parameter;
        let values = self.selected(parameter, span, state);
        let mut fallback = Vec::new();
        match *operator {
            ":" => self.slice_bounds(argument, span, state),
            _ => state.perhaps(|state| self.substitute(argument, span, state, &mut fallback)),
        }
        let has_zsh_glob =
            |chunk: &Chunk| matches!(chunk, Chunk::Literal(text) if text.contains(['(', '<', '|']));
        let is_pattern = operator.starts_with(['#', '%', '/']);
        let is_odd = |chunk: &Chunk| {
            has_zsh_glob(chunk) && !*quoted && !is_pattern && !operator.ends_with('?')
        };
        let ends_elsewhere = |piece: &Piece| {
            matches!(piece, Piece::Process { .. })
                || matches!(piece, Piece::Text { text, quoted: false } if !*quoted && text.contains('{'))
        };
        let differs = argument.iter().any(ends_elsewhere) || fallback.iter().any(is_odd);
        self.doubt_in_zsh(differs, "a default", span, state);
        // To zsh, only the wildcards that are written out count, and parentheses group.
        let is_other_pattern = |chunk: &Chunk| {
            has_zsh_glob(chunk)
                || matches!(chunk, Chunk::Unquoted(value) if value.text.contains(['*', '?', '[']))
        };
        let values = values
            .filter(|_| !(is_pattern && fallback.iter().any(is_other_pattern) && state.is_zsh()));
        let is_inert = |letter: Value| matches!(letter.as_exact(), Some("Q" | "U" | "L" | "u"));
        let prompt_expansion = *operator == "@" && !is_inert(Field::whole(&fallback).value);
        let lists_keys =
            parameter.subscript.as_deref().and_then(every_element).is_some() && operator.is_empty();
        if prompt_expansion || parameter.prefix == Some('!') && !lists_keys {
            self.opaque(format!("evaluates the content of ${name}"), span);
        }
        let shows_value = parameter.prefix.is_none() && !operator.ends_with('+');
        if shows_value
            && !self.scope.testing
            && (state.variable(name).is_none() || self.changes.loaded.contains(name))
        {
            self.variable_expanded(name, span);
        }
        if (state.variable(name).is_some() || state.arguments.is_some())
            && let Some(part) = self.own_part()
        {
            part.steered = true;
        }
        let values = match (parameter.prefix, operator.trim_start_matches(':')) {
            (Some('#'), _) => vec![Value::number()],
            (Some(_), _) => vec![Value::unknown()],
            (None, "") if operator.is_empty() => values.unwrap_or_else(|| vec![Value::unknown()]),
            (None, test @ ("-" | "=" | "+" | "?")) => {
                let is_set =
                    values.as_deref().and_then(|values| is_set(values, operator.starts_with(':')));
                if test == "=" && is_set != Some(true) {
                    let value =
                        is_set.map_or_else(Value::unknown, |_| Field::whole(&fallback).value);
                    let word = Field::whole(&fallback).value;
                    self.defaults.extend(word.as_exact().map(|it| (name.clone(), it.to_owned())));
                    match parameter.subscript {
                        Some(_) => self.opaque("assigns to an element while expanding it", span),
                        None => self.assign_first(name, value, span, state),
                    }
                }
                match (is_set, test) {
                    // zsh does not split the word.
                    (Some(true), "+") | (Some(false), "-")
                        if !*quoted && is_splittable(&fallback) && state.is_zsh() =>
                    {
                        return chunks.extend(fallback);
                    }
                    (Some(true), "+") | (Some(false), "-") => {
                        return chunks.extend(as_result(fallback, *quoted));
                    }
                    (Some(false), "=") => vec![Field::whole(&fallback).value],
                    (Some(false), "+") => Vec::new(),
                    (Some(_), _) | (None, "?") => values.unwrap_or_else(|| vec![Value::unknown()]),
                    (None, _) => vec![
                        Value::joined(&values.unwrap_or_else(|| vec![Value::unknown()]), " ")
                            .or(&Field::whole(&fallback).value),
                    ],
                }
            }
            _ => match values.as_deref() {
                Some([value]) if !matches!(name.as_str(), "@" | "*") => {
                    // A pattern is tried at every cut.
                    self.budget.afford(value.text.len().min(LONGEST_TRIMMED).pow(2) / 64);
                    vec![edited(value, operator, &Field::whole(&fallback))]
                }
                _ => vec![Value::unknown()],
            },
        };
        let separate =
            name == "@" || parameter.subscript.as_deref().and_then(every_element) == Some('@');
        if *quoted && !separate {
            return chunks.push(Chunk::Quoted(Value::joined(&values, " ")));
        }
        // In zsh a list that was never set is one empty word.
        let is_unset = || state.variable(name).is_some_and(|list| !list.is_array) && name != "@";
        if *quoted && values.is_empty() && is_unset() && state.is_zsh() {
            return chunks.push(Chunk::Quoted(Value::exact("")));
        }
        for (index, value) in values.into_iter().enumerate() {
            chunks.extend((index > 0).then_some(Chunk::Break));
            // An unknown list is any number of words, even in quotes.
            let is_unsplit =
                || value.as_code().is_some_and(|text| text.contains(SPLITTING)) && state.is_zsh();
            let stays_one_word = *quoted && value.known != Known::Not || is_unsplit();
            chunks.push(Chunk::of(value, stays_one_word));
        }
    }

    /// zsh counts elements from 1, and takes a character from what is not a list.
    fn zsh_element(&self, name: &str, subscript: &[Piece], state: &State) -> Option<Vec<Value>> {
        let [Piece::Text { text, .. }] = subscript else { return None };
        let values = self
            .values_of(name, state)
            .filter(|_| state.variable(name).is_some_and(|list| list.is_array))?;
        element(&values, text.parse::<usize>().ok()?.checked_sub(1)?)
    }

    /// The elements that the name and subscript select, if they are known.
    fn selected(
        &mut self,
        parameter: &Parameter,
        span: &Span,
        state: &mut State,
    ) -> Option<Vec<Value>> {
        let position = match parameter.subscript.as_deref() {
            None if matches!(parameter.name.as_str(), "@" | "*") => {
                return self.values_of("@", state);
            }
            Some(subscript) if every_element(subscript).is_some() => {
                return self.values_of(&parameter.name, state);
            }
            // To zsh, a list's name stands for all of it.
            None if state.variable(&parameter.name).is_some_and(|list| list.is_array)
                && state.is_zsh() =>
            {
                return self
                    .values_of(&parameter.name, state)
                    .filter(|_| parameter.operator.is_empty());
            }
            None => Some(0),
            Some(subscript) => {
                self.arithmetic(subscript, span, state);
                if parameter.name != "PIPESTATUS" && state.is_zsh() {
                    return self.zsh_element(&parameter.name, subscript, state);
                }
                if let [Piece::Text { text, .. }] = subscript {
                    text.parse().ok().filter(|&n| n < 8 || !text.starts_with('0'))
                } else {
                    None
                }
            }
        };
        let values = self.values_of(&parameter.name, state)?;
        self.budget.afford(values.len() / 8);
        match position {
            _ if parameter.name == "PIPESTATUS" => Some(values),
            Some(position) => element(&values, position),
            None => {
                let any = values.iter().cloned().reduce(|all, value| all.or(&value));
                any.filter(|any| any.known != Known::Exactly).map(|any| vec![any])
            }
        }
    }
}

/// Whether bash would split the word in `${name:-word}`.
fn is_splittable(chunks: &[Chunk]) -> bool {
    chunks
        .iter()
        .any(|chunk| matches!(chunk, Chunk::Literal(text) if text.contains([' ', '\t', '\n'])))
}

/// Whether bash sets this variable as it goes, or ignores what is assigned to it.
fn is_kept_by_bash(name: &str) -> bool {
    const NAMES: [&str; 8] =
        ["_", "OPTARG", "MAPFILE", "FUNCNAME", "GROUPS", "DIRSTACK", "EPOCHREALTIME", "BASHOPTS"];
    NAMES.contains(&name) || name.starts_with("BASH_") || names::is_numeric_variable(name)
}

/// `None` when a computed element before it may stand for several.
fn element(values: &[Value], position: usize) -> Option<Vec<Value>> {
    let certain = values.iter().take(position).all(Value::is_single);
    certain.then(|| values.get(position).cloned().into_iter().collect())
}

fn every_element(subscript: &[Piece]) -> Option<char> {
    match subscript {
        [Piece::Text { text, .. }] if text == "@" || text == "*" => text.chars().next(),
        _ => None,
    }
}

fn is_set(values: &[Value], empty_is_unset: bool) -> Option<bool> {
    match values {
        [] => Some(false),
        [value] if value.known == Known::Exactly => {
            Some(!(empty_is_unset && value.text.is_empty()))
        }
        [value] if value.text != HOLE && value.known == Known::AsWord => Some(true),
        _ => None,
    }
}

/// The word in `${name:-word}`, as the result of that expansion.
fn as_result(chunks: Vec<Chunk>, quoted: bool) -> Vec<Chunk> {
    let convert = |chunk| match chunk {
        Chunk::Literal(text) => Chunk::of(Value::exact(text), quoted),
        Chunk::Unquoted(value) => Chunk::of(value, quoted),
        other => other,
    };
    let empty = quoted.then_some(Chunk::Quoted(Value::exact("")));
    empty.into_iter().chain(chunks.into_iter().map(convert)).collect()
}

/// The result of trimming, replacing or slicing `value`.
fn edited(value: &Value, operator: &str, pattern: &Field) -> Value {
    if operator == ":" && *value == Value::computed(Known::AsWord) {
        return value.clone();
    }
    let is_odd = pattern.glob.contains(['\'', '\\', '&', '~']) || pattern.glob.contains("[:");
    let is_plain = |text: &&str| text.len() <= LONGEST_TRIMMED && !is_odd;
    let Some((text, argument)) = value.as_exact().filter(is_plain).zip(pattern.value.as_exact())
    else {
        return Value::unknown();
    };
    let glob = compile_glob(&pattern.glob);
    let mut cuts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let (heads, tails) =
        (|at: &usize| glob.matches(&text[..*at]), |at: &usize| glob.matches(&text[*at..]));
    let (old, new) = argument.split_once('/').unwrap_or((argument, ""));
    let keeps_slashes = pattern.written_slashes == argument.matches('/').count();
    let is_literal =
        !pattern.is_glob && !old.is_empty() && !old.starts_with(['#', '%']) && keeps_slashes;
    Value::exact(match operator {
        "#" => &text[cuts.find(heads).unwrap_or(0)..],
        "##" => &text[cuts.rfind(heads).unwrap_or(0)..],
        "%" => &text[..cuts.rfind(tails).unwrap_or(text.len())],
        "%%" => &text[..cuts.find(tails).unwrap_or(text.len())],
        "/" if is_literal => return Value::exact(text.replacen(old, new, 1)),
        "//" if is_literal && new.len() <= LONGEST_TRIMMED => {
            return Value::exact(text.replace(old, new));
        }
        _ => return Value::unknown(),
    })
}
