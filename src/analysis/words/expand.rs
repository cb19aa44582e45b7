//! Word expansion, in bash's order: braces, tildes, substitutions, splitting, then globs.

use super::braces;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::budget::{BYTES_PER_COST, LONGEST_COMMAND};
use crate::analysis::known::{Arg, Input, Known, PROCESS_PATH, State, Value};
use crate::effect::Span;
use crate::syntax::{Piece, Word};
use crate::text::is_name;

/// What a word that is worked out or passed on takes from the budget.
pub const WORD_COST: usize = 8;

/// What bash acts on in the result of an unquoted expansion.
pub const SPLITTING: [char; 6] = [' ', '\t', '\n', '*', '?', '['];

const ODD_TILDE: &str = "has a `~` whose meaning depends on the shell's mode";

/// A word after substitution and before splitting.
pub enum Chunk {
    /// Quoted, so neither split nor a glob.
    Quoted(Value),
    /// Written without quotes, so perhaps a glob.
    Literal(String),
    /// The result of an unquoted expansion, which is split and may be a glob.
    Unquoted(Value),
    /// Between two elements of `"$@"`.
    Break,
}

impl Chunk {
    pub fn of(value: Value, quoted: bool) -> Chunk {
        if quoted { Chunk::Quoted(value) } else { Chunk::Unquoted(value) }
    }

    fn is_empty(&self) -> bool {
        match self {
            Chunk::Quoted(value) | Chunk::Unquoted(value) => value.text.is_empty(),
            Chunk::Literal(text) => text.is_empty(),
            Chunk::Break => false,
        }
    }
}

/// One word in the making.
pub struct Field {
    pub value: Value,
    /// The text as a glob, with what was quoted escaped.
    pub glob: String,
    pub is_glob: bool,
    /// How many of its slashes were written bare, as the separator in `${name/old/new}` is.
    pub written_slashes: usize,
    /// It holds an unquoted computed value, so it may be several words.
    several: bool,
}

impl Field {
    fn empty() -> Field {
        Field {
            value: Value::exact(""),
            glob: String::new(),
            is_glob: false,
            written_slashes: 0,
            several: false,
        }
    }

    fn push(&mut self, value: &Value, quoted: bool) {
        let active = !quoted && value.known == Known::Exactly;
        self.is_glob |= active && value.text.contains(['*', '?', '[']);
        match active || !value.text.contains(['*', '?', '[', ']']) {
            true => self.glob.push_str(&value.text),
            false => self.glob.push_str(&glob::Pattern::escape(&value.text)),
        }
        self.value.push(value);
    }

    /// All of `chunks` as one field.
    pub fn whole(chunks: &[Chunk]) -> Field {
        let mut field = Field::empty();
        for chunk in chunks {
            match chunk {
                Chunk::Quoted(value) => field.push(value, true),
                Chunk::Unquoted(value) => field.push(value, false),
                Chunk::Literal(text) => {
                    field.written_slashes += text.matches('/').count();
                    field.push(&Value::exact(text), false);
                }
                Chunk::Break => field.push(&Value::exact(" "), true),
            }
        }
        field
    }
}

fn split(chunks: &[Chunk]) -> Vec<Field> {
    let (mut fields, mut open) = (Vec::new(), None::<Field>);
    for chunk in chunks {
        match chunk {
            Chunk::Quoted(value) => open.get_or_insert_with(Field::empty).push(value, true),
            Chunk::Literal(text) => {
                open.get_or_insert_with(Field::empty).push(&Value::exact(text), false)
            }
            Chunk::Break => fields.extend(open.take()),
            Chunk::Unquoted(value) if value.as_code().is_none() => {
                // Its known stretches would be split or globbed too, which is more than is kept track of.
                let is_plain = !value.text.contains(SPLITTING);
                let field = open.get_or_insert_with(Field::empty);
                field.push(&if is_plain { value.clone() } else { Value::unknown() }, true);
                field.several = true;
            }
            Chunk::Unquoted(value) if value.processes.is_some() => {
                open.get_or_insert_with(Field::empty).push(value, true)
            }
            Chunk::Unquoted(value) => {
                for (index, stretch) in value.text.split([' ', '\t', '\n']).enumerate() {
                    fields.extend(open.take_if(|_| index > 0));
                    if !stretch.is_empty() {
                        let field = open.get_or_insert_with(Field::empty);
                        field.push(&Value::exact(stretch), false);
                        field.value.push(&Value::new(String::new(), value.known.clone()));
                    }
                }
            }
        }
    }
    fields.extend(open);
    fields
}

impl Analyzer<'_> {
    pub fn expand_words(&mut self, words: &[Word], state: &mut State) -> Vec<Arg> {
        let mut args = Vec::with_capacity(words.len());
        for word @ Word { span, pieces } in words {
            if self.budget.is_spent() {
                break;
            }
            match &pieces[..] {
                [Piece::Text { text, quoted }]
                    if (*quoted
                        || !text.contains(['{', '~', '*', '?', '[']) && !text.starts_with('='))
                        && !(state.may_be_zsh() && text.contains(['$', '\\'])) =>
                {
                    self.budget.afford(WORD_COST / 2 + text.len() / BYTES_PER_COST);
                    args.push(Arg::exact(text, span));
                }
                _ if !braces::may_expand(pieces) => {
                    let chunks = self.substitute_argument(pieces, span, state);
                    self.add_fields(&chunks, span, state, &mut args)
                }
                _ => match braces::expand(pieces, &mut self.budget) {
                    Some(words) => {
                        self.doubt_braces_in_zsh(word, state);
                        for pieces in &words {
                            // zsh keeps the empty word of `{a,}`.
                            args.extend(
                                (pieces.is_empty() && state.is_zsh()).then(|| Arg::exact("", span)),
                            );
                            self.expand_word(pieces, span, state, &mut args);
                        }
                    }
                    None => {
                        self.opaque("has braces that expand to more than can be checked", span);
                        self.expand_word(pieces, span, state, &mut args);
                    }
                },
            }
        }
        args
    }

    fn expand_word(
        &mut self,
        pieces: &[Piece],
        span: &Span,
        state: &mut State,
        args: &mut Vec<Arg>,
    ) {
        let mut chunks = Vec::new();
        self.substitute(pieces, span, state, &mut chunks);
        self.add_fields(&chunks, span, state, args);
    }

    /// In a word that looks like an assignment, such as `of=~/image`, the value may start with `~`.
    fn substitute_argument(
        &mut self,
        pieces: &[Piece],
        span: &Span,
        state: &mut State,
    ) -> Vec<Chunk> {
        let mut chunks = Vec::new();
        let has_tilde = |(_, value): &(&str, Vec<Piece>)| matches!(&value[..], [Piece::Text { text, .. }, ..] if text.starts_with(['~', '=']));
        // zsh leaves it as it is.
        match split_assignment(pieces).filter(|split| !(has_tilde(split) && state.is_zsh())) {
            Some((name, value)) => {
                self.refuse_later_tildes(&value, span);
                chunks.push(Chunk::Literal(name.to_owned()));
                self.substitute(&value, span, state, &mut chunks);
            }
            None => self.substitute(pieces, span, state, &mut chunks),
        }
        chunks
    }

    /// The value of an assignment.
    pub fn expand_value(&mut self, pieces: &[Piece], span: &Span, state: &mut State) -> Value {
        self.refuse_later_tildes(pieces, span);
        self.expand_whole(pieces, span, state)
    }

    /// In the value of an assignment, bash also expands `~` after a colon.
    fn refuse_later_tildes(&mut self, value: &[Piece], span: &Span) {
        if value.iter().any(
            |piece| matches!(piece, Piece::Text { text, quoted: false } if text.contains(":~")),
        ) {
            self.opaque(ODD_TILDE, span);
        }
    }

    fn add_fields(&mut self, chunks: &[Chunk], span: &Span, state: &State, args: &mut Vec<Arg>) {
        for mut field in split(chunks) {
            if !self.budget.afford(WORD_COST) {
                return;
            }
            if let Some(files) =
                field.is_glob.then(|| self.deep_glob(&field, span, state)).flatten()
            {
                (field.value, field.several) = (files, true);
            } else if field.is_glob && self.expand_glob(&field, span, state, args) {
                continue;
            }
            let is_files = matches!(field.value.known, Known::AsFile(_));
            let splits = field.several && field.value.known == Known::Not;
            args.push(Arg { splits, ..Arg::new(field.value, span) });
            if field.several && is_files {
                // Twice, as a program may use its second operand in another way than its first.
                args.extend_from_within(args.len() - 1..);
            }
        }
    }

    /// Expands text that stays one word, such as an assignment's value or a here-document.
    pub fn expand_whole(&mut self, pieces: &[Piece], span: &Span, state: &mut State) -> Value {
        let mut chunks = Vec::new();
        self.substitute(pieces, span, state, &mut chunks);
        // A long here-document is then not copied.
        if let [Chunk::Quoted(value)] = &mut chunks[..] {
            return std::mem::replace(value, Value::exact(""));
        }
        Field::whole(&chunks).value
    }

    pub fn substitute(
        &mut self,
        pieces: &[Piece],
        span: &Span,
        state: &mut State,
        chunks: &mut Vec<Chunk>,
    ) {
        // Where zsh has read on past a name, nothing is known of the rest of the word.
        let mut unknown_from = None;
        for (index, piece) in pieces.iter().enumerate() {
            let start = chunks.len();
            match (piece, pieces.get(index + 1)) {
                (Piece::Text { text, quoted }, next) => {
                    self.doubt_text_in_zsh(text, span, state);
                    if !quoted && text.starts_with(['~', '=']) && chunks.iter().all(Chunk::is_empty)
                    {
                        self.doubt_start_in_zsh(text, index > 0, next.is_some(), span, state);
                    }
                }
                (Piece::Parameter(parameter), Some(Piece::Text { text, .. }))
                    if self.continues_in_zsh(parameter, text, span, state) =>
                {
                    unknown_from = unknown_from.or(Some((start, parameter.quoted)));
                }
                (Piece::Parameter(parameter), Some(next))
                    if parameter.is_bare && parameter.name == "#" =>
                {
                    self.doubt_in_zsh(!matches!(next, Piece::Text { .. }), "a `$#`", span, state)
                }
                _ => {}
            }
            match piece {
                Piece::Text { text, quoted: true } => {
                    chunks.push(Chunk::Quoted(Value::exact(text)))
                }
                Piece::Text { text, .. } if index == 0 => {
                    self.tilde(text, pieces.len() == 1, span, state, chunks)
                }
                Piece::Text { text, .. } => chunks.push(Chunk::Literal(text.clone())),
                Piece::Parameter(parameter) => self.parameter(parameter, span, state, chunks),
                Piece::Translation => {
                    chunks.extend(state.is_zsh().then(|| Chunk::Quoted(Value::exact("$"))))
                }
                Piece::Arithmetic(expression) => {
                    self.arithmetic(expression, span, state);
                    chunks.push(Chunk::Quoted(Value::number()));
                }
                Piece::Command { text, span, quoted } => {
                    let mut output = self.substitution(text, span, state);
                    output.text.truncate(output.text.trim_end_matches('\n').len());
                    // zsh splits it, but takes none of it for a glob.
                    if !quoted && output.text.contains(['*', '?', '[']) && state.is_zsh() {
                        output = Value::unknown();
                    }
                    chunks.push(Chunk::of(output, *quoted));
                }
                Piece::Process { text, span } => {
                    let input = std::mem::replace(&mut self.scope.input, Input::Unknown);
                    self.process_output = Some(self.substitution(text, span, state));
                    self.scope.input = input;
                    chunks.push(Chunk::Quoted(Value::exact(PROCESS_PATH)));
                }
            }
            let affordable = |chunk: &Chunk| match chunk {
                Chunk::Quoted(value) | Chunk::Unquoted(value) => {
                    self.budget.afford_text(&value.text) && value.text.len() <= LONGEST_COMMAND
                }
                _ => true,
            };
            if !chunks[start..].iter().all(affordable) {
                self.budget.exhaust();
                return chunks.clear();
            }
        }
        if let Some((start, quoted)) = unknown_from {
            chunks.truncate(start);
            chunks.push(Chunk::of(Value::unknown(), quoted));
        }
    }

    /// The start of a word, where `~` is a home folder.
    fn tilde(
        &mut self,
        text: &str,
        is_whole_word: bool,
        span: &Span,
        state: &State,
        chunks: &mut Vec<Chunk>,
    ) {
        let (prefix, after) = text.split_at(text.find('/').unwrap_or(text.len()));
        if prefix.starts_with('~') && prefix.contains([':', '=']) {
            self.opaque(ODD_TILDE, span);
        }
        if !prefix.starts_with('~') || after.is_empty() && !is_whole_word {
            return chunks.push(Chunk::Literal(text.to_owned()));
        }
        let folder = match prefix {
            "~" => self.values_of("HOME", state),
            "~+" => self.values_of("PWD", state),
            _ => None,
        };
        let folder =
            folder.and_then(|values| values.into_iter().next()).unwrap_or_else(Value::unknown);
        chunks.extend([Chunk::Quoted(folder), Chunk::Literal(after.to_owned())]);
    }
}

/// A word that starts as `name=` or `name+=` does, as that start and the rest.
fn split_assignment(pieces: &[Piece]) -> Option<(&str, Vec<Piece>)> {
    let [Piece::Text { text, quoted: false }, later @ ..] = pieces else { return None };
    let (target, value) = text.split_once('=')?;
    let name = target.strip_suffix('+').unwrap_or(target);
    let first = Piece::Text { text: value.to_owned(), quoted: false };
    is_name(name).then(|| (&text[..=target.len()], [&[first], later].concat()))
}
