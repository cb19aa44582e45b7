//! Splits a word that rable has delimited into literal text and expansions.
//!
//! rable's own word parts leave out backticks, `${x:-…}` arguments and deep substitutions, and a
//! substitution that is not visited is a wrong allow.

use super::tree::{Assigned, Assignment, Parameter, Piece, Word};
use super::{MOST_NESTING, REPARSE_ALLOWANCE, too_deep};
use crate::effect::Span;
use crate::text::{is_digits, is_name, is_name_char};

type Result<T> = std::result::Result<T, String>;

/// Longer ones first.
const OPERATORS: [&str; 21] = [
    ":-", ":=", ":+", ":?", "##", "%%", "//", "^^", ",,", "-", "=", "+", "?", "#", "%", "/", "^",
    ",", ":", "@", "*",
];
/// Unquoted, these end a word. rable reads past them after `name[`, `@(` and `=(` where bash does not.
const WORD_ENDS: &str = " \t\n;&|<>()";
const DOUBTFUL_WORD: &str = "has a word whose end is in doubt";
const SPECIAL_PARAMETERS: &str = "@*#?-$!";

pub fn literal(text: &str, span: Span) -> Word {
    Word { span, pieces: vec![Piece::Text { text: text.to_owned(), quoted: true }] }
}

/// `"$@"`
pub fn all_arguments() -> Piece {
    Piece::Parameter(Box::new(Parameter { name: "@".into(), quoted: true, ..Parameter::default() }))
}

/// Whether some line starts with `delimiter` and goes on as `rest_fits` says.
pub fn lines_after(text: &str, delimiter: &str, rest_fits: impl Fn(&str) -> bool) -> bool {
    let fits =
        |line: &str| line.trim_start_matches('\t').strip_prefix(delimiter).is_some_and(&rest_fits);
    text.split('\n').any(fits)
        || text.contains("\\\n") && text.replace("\\\n", "").split('\n').any(fits)
}

/// Reads the words of one script, sharing a limit on the work.
#[derive(Default)]
pub struct WordReader {
    reparsed: usize,
}

impl WordReader {
    fn cursor<'a>(&'a mut self, text: &'a str, span: &Span) -> WordCursor<'a> {
        WordCursor { text, at: 0, span: span.clone(), depth: 0, reparsed: &mut self.reparsed }
    }

    pub fn word(&mut self, text: &str, span: Span) -> Result<Word> {
        let is_plain =
            |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+'..=b':' | b'_');
        if !text.is_empty() && text.bytes().all(is_plain) {
            let pieces = vec![Piece::Text { text: text.into(), quoted: false }];
            return Ok(Word { span, pieces });
        }
        let word = Word { pieces: self.cursor(text, &span).pieces(Quoting::None, "")?, span };
        if bare_text(&word.pieces).any(|c| WORD_ENDS.contains(c)) {
            Err(DOUBTFUL_WORD.into())
        } else {
            Ok(word)
        }
    }

    /// An operand in `[[ … ]]`, which may be a pattern with `|`, and with more within parentheses.
    pub fn operand(&mut self, text: &str, span: Span) -> Result<Word> {
        let word = Word { pieces: self.cursor(text, &span).pieces(Quoting::None, "")?, span };
        let mut depth = 0;
        for character in bare_text(&word.pieces) {
            match character {
                '(' => depth += 1,
                ')' if depth > 0 => depth -= 1,
                '|' => {}
                _ if depth == 0 && WORD_ENDS.contains(character) => {
                    return Err(DOUBTFUL_WORD.into());
                }
                _ => {}
            }
        }
        Ok(word)
    }

    /// Text in which quotes are ordinary characters: a here-document or arithmetic.
    pub fn document(&mut self, text: &str, span: Span) -> Result<Word> {
        Ok(Word { pieces: self.cursor(text, &span).pieces(Quoting::Document, "")?, span })
    }

    /// The word as an assignment, if it is one.
    pub fn assignment(&mut self, text: &str, span: Span) -> Result<Option<Assignment>> {
        if !text.contains('=') {
            return Ok(None);
        }
        let mut cursor = self.cursor(text, &span);
        let name = cursor.take_while(is_name_char).to_owned();
        if !is_name(&name) {
            return Ok(None);
        }
        let subscript = cursor.subscript()?;
        let appends = cursor.eat("+");
        if !cursor.eat("=") {
            return Ok(None);
        }
        if text[..cursor.at].contains([';', '&', '|', '<', '>', '\n']) {
            return Err(DOUBTFUL_WORD.into());
        }
        let value = match cursor.eat("(") {
            true => Assigned::Array(cursor.array()?),
            false => Assigned::Scalar(Word {
                span: span.clone(),
                pieces: cursor.pieces(Quoting::None, "")?,
            }),
        };
        Ok(Some(Assignment { span, name, subscript, appends, value }))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    None,
    Double,
    Document,
    /// The argument of `${…}` within double quotes.
    QuotedArgument,
}

struct WordCursor<'a> {
    text: &'a str,
    at: usize,
    /// Where `text` is in the script.
    span: Span,
    depth: usize,
    reparsed: &'a mut usize,
}

fn push_text(pieces: &mut Vec<Piece>, more: &str, is_quoted: bool) {
    match pieces.last_mut() {
        Some(Piece::Text { text, quoted }) if *quoted == is_quoted => text.push_str(more),
        _ => pieces.push(Piece::Text { text: more.to_owned(), quoted: is_quoted }),
    }
}

/// The characters that are written without quotes.
fn bare_text(pieces: &[Piece]) -> impl Iterator<Item = char> {
    pieces.iter().flat_map(|piece| match piece {
        Piece::Text { text, quoted: false } => text.chars(),
        _ => "".chars(),
    })
}

fn unclosed(what: &str) -> String {
    format!("has a syntax error: {what} is not closed")
}

impl<'a> WordCursor<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn take(&mut self, length: usize) -> &'a str {
        self.at += length;
        &self.text[self.at - length..self.at]
    }

    fn take_char(&mut self) -> &'a str {
        self.take(self.rest().chars().next().map_or(0, char::len_utf8))
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len()))
    }

    /// The script's span for the text from `start` to here, or the word's where they differ.
    fn span_from(&self, start: usize) -> Span {
        match self.span.len() == self.text.len() {
            true => self.span.start + start..self.span.start + self.at,
            false => self.span.clone(),
        }
    }

    /// Reads up to the end, or to one of the characters in `stops`.
    fn pieces(&mut self, quoting: Quoting, stops: &str) -> Result<Vec<Piece>> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(too_deep());
        }
        let quoted = quoting != Quoting::None;
        let text_is_quoted = matches!(quoting, Quoting::Double | Quoting::Document);
        let mut pieces = Vec::new();
        while let Some(next) = self.rest().chars().next().filter(|&c| !stops.contains(c)) {
            let taken = self.take_char();
            match next {
                '\\' => self.escape(quoting, &mut pieces),
                '$' => self.dollar(quoting, &mut pieces)?,
                '`' => pieces.push(self.backticks(quoting)?),
                '\'' if !text_is_quoted => {
                    let inside = self.take_while(|c| c != '\'');
                    // Whether these quotes count depends on the operator and on bash's mode.
                    if !self.eat("'") || quoted && inside.contains(['}', '"', '$', '`', '\\']) {
                        return Err(unclosed("a quote"));
                    }
                    let text = if quoted { format!("'{inside}'") } else { inside.into() };
                    push_text(&mut pieces, &text, true);
                }
                '"' if !text_is_quoted => {
                    let inside = self.pieces(Quoting::Double, "\"")?;
                    if !self.eat("\"") {
                        return Err(unclosed("a quote"));
                    }
                    if inside.is_empty() {
                        push_text(&mut pieces, "", true);
                    }
                    pieces.extend(inside);
                }
                '<' | '>' if !text_is_quoted && self.eat("(") => {
                    let (text, span) = self.substitution()?;
                    pieces.push(Piece::Process { text, span });
                }
                _ => {
                    push_text(&mut pieces, taken, text_is_quoted);
                    let is_special = |c| matches!(c, '\\' | '$' | '`' | '\'' | '"' | '<' | '>');
                    let run = self.take_while(|c| !is_special(c) && !stops.contains(c));
                    push_text(&mut pieces, run, text_is_quoted);
                }
            }
        }
        self.depth -= 1;
        Ok(pieces)
    }

    fn escape(&mut self, quoting: Quoting, pieces: &mut Vec<Piece>) {
        let escapable = match quoting {
            Quoting::None => true,
            Quoting::Double => self.rest().starts_with(['$', '`', '\\', '"']),
            Quoting::Document => self.rest().starts_with(['$', '`', '\\']),
            Quoting::QuotedArgument => self.rest().starts_with(['$', '`', '\\', '"', '}', '\'']),
        };
        if !self.eat("\n") {
            let escapes = escapable && !self.rest().is_empty();
            push_text(pieces, if escapes { self.take_char() } else { "\\" }, true);
        }
    }

    fn dollar(&mut self, quoting: Quoting, pieces: &mut Vec<Piece>) -> Result<()> {
        let quoted = quoting != Quoting::None;
        let named = |name: &str| {
            let bare = Parameter { name: name.into(), quoted, is_bare: true, ..Default::default() };
            Piece::Parameter(Box::new(bare))
        };
        match self.rest().chars().next() {
            Some('(') => pieces.push(self.parenthesized(quoted)?),
            Some('[') => pieces.extend(self.subscript()?.map(Piece::Arithmetic)),
            Some('{') => pieces.push(self.braced(quoted)?),
            Some('\'') if !quoted => push_text(pieces, &self.ansi_c()?, true),
            Some('\'') if quoting == Quoting::QuotedArgument => {
                return Err("quotes text in two ways at once".into());
            }
            Some('"') if !quoted => pieces.push(Piece::Translation),
            Some(c) if c.is_ascii_digit() || SPECIAL_PARAMETERS.contains(c) => {
                pieces.push(named(self.take_char()))
            }
            Some(c) if is_name_char(c) => pieces.push(named(self.take_while(is_name_char))),
            _ => push_text(pieces, "$", quoted),
        }
        let in_name = |piece: &Piece| {
            matches!(piece, Piece::Parameter(_)) || self.text[..self.at].ends_with('$')
        };
        if self.rest().starts_with("\\\n") && pieces.last().is_some_and(in_name) {
            return Err("breaks a line inside an expansion".into());
        }
        Ok(())
    }

    /// `$((…))` or `$(…)`, from the first parenthesis.
    fn parenthesized(&mut self, quoted: bool) -> Result<Piece> {
        self.at += 1;
        if self.eat("(") {
            let expression = self.balanced("(", ")")?;
            return match self.eat(")") {
                true => Ok(Piece::Arithmetic(expression)),
                false => Err("has `$((` that is not arithmetic".into()),
            };
        }
        let (text, span) = self.substitution()?;
        Ok(Piece::Command { text, span, quoted })
    }

    fn subscript(&mut self) -> Result<Option<Vec<Piece>>> {
        self.eat("[").then(|| self.balanced("[", "]")).transpose()
    }

    /// Reads arithmetic through the bracket that closes the one just read.
    fn balanced(&mut self, open: &str, close: &str) -> Result<Vec<Piece>> {
        let (mut pieces, mut depth) = (Vec::new(), 1);
        loop {
            pieces.extend(self.pieces(Quoting::Document, &[open, close].concat())?);
            match self.take_char() {
                "" => return Err(unclosed("a bracket")),
                bracket if bracket == close && depth == 1 => return Ok(pieces),
                bracket => {
                    depth += if bracket == open { 1 } else { -1 };
                    push_text(&mut pieces, bracket, true);
                }
            }
        }
    }

    /// The commands after `$(`. They end at the first `)` that would close a subshell.
    fn substitution(&mut self) -> Result<(String, Span)> {
        let (start, rest) = (self.at, self.rest());
        let mut length = rest.find(')').ok_or_else(|| unclosed("a substitution"))?;
        if !self.fills_a_subshell(&rest[..length])? {
            length = self.stray_parenthesis(rest)?;
            if !self.fills_a_subshell(&rest[..length])? {
                return Err(unclosed("a substitution"));
            }
        }
        let inside = self.take(length);
        if ends_a_heredoc_early(inside) {
            return Err("has a here-document whose end is in doubt".into());
        }
        let span = self.span_from(start);
        self.at += 1;
        Ok((inside.to_owned(), span))
    }

    fn fills_a_subshell(&mut self, commands: &str) -> Result<bool> {
        self.reparse(commands)?;
        // rable's time grows with the cube of their depth, which a count cannot be fooled about.
        let openers = ["$(", "<(", ">("].map(|opener| commands.matches(opener).count());
        if openers.iter().sum::<usize>() > MOST_NESTING {
            return Err("has too many substitutions within one".into());
        }
        Ok(commands.trim().is_empty() || rable::parse(&format!("( {commands})"), false).is_ok())
    }

    /// Where the parser trips over a `)` that nothing in `commands` opened.
    fn stray_parenthesis(&mut self, commands: &str) -> Result<usize> {
        self.reparse(commands)?;
        let position = rable::parse(commands, false).err().map(|error| error.pos());
        match position.and_then(|position| commands.char_indices().nth(position)) {
            Some((at, ')')) => Ok(at),
            _ => Err(unclosed("a substitution")),
        }
    }

    fn reparse(&mut self, text: &str) -> Result<()> {
        *self.reparsed += text.len();
        match *self.reparsed > REPARSE_ALLOWANCE {
            true => Err("has a substitution that is too long to read".into()),
            false => Ok(()),
        }
    }

    fn backticks(&mut self, quoting: Quoting) -> Result<Piece> {
        let (start, mut text) = (self.at, String::new());
        loop {
            text.push_str(self.take_while(|c| c != '`' && c != '\\'));
            let span = self.span_from(start);
            match self.take_char() {
                "" => return Err(unclosed("a backtick")),
                "`" => return Ok(Piece::Command { text, span, quoted: quoting != Quoting::None }),
                _ => match self.take_char() {
                    escaped @ ("$" | "`" | "\\") => text.push_str(escaped),
                    "\"" if quoting == Quoting::Double => text.push('"'),
                    "\"" if quoting != Quoting::None => {
                        return Err("quotes text in two ways at once".into());
                    }
                    other => text.extend(["\\", other]),
                },
            }
        }
    }

    /// `${…}`, from the brace.
    fn braced(&mut self, quoted: bool) -> Result<Piece> {
        self.at += 1;
        let has_prefix = self.rest().starts_with(['#', '!']) && !self.rest()[1..].starts_with('}');
        let prefix = has_prefix.then(|| self.take_char()).and_then(|prefix| prefix.chars().next());
        let is_special = self.rest().starts_with(|c| SPECIAL_PARAMETERS.contains(c));
        let name =
            if is_special { self.take_char() } else { self.take_while(is_name_char) }.to_owned();
        let subscript = self.subscript()?;
        let operator =
            OPERATORS.into_iter().find(|operator| self.eat(operator)).unwrap_or_default();
        let argument =
            self.pieces(if quoted { Quoting::QuotedArgument } else { Quoting::None }, "}")?;
        let is_parameter =
            is_name(&name) || subscript.is_none() && (is_special || is_digits(&name));
        let takes_operator = prefix != Some('#') && operator != "*";
        let ends_well = if operator.is_empty() { argument.is_empty() } else { takes_operator };
        if !is_parameter || !ends_well || !self.eat("}") {
            return Err("has a `${…}` that cannot be read".into());
        }
        Ok(Piece::Parameter(Box::new(Parameter {
            prefix,
            name,
            subscript,
            operator,
            argument,
            quoted,
            is_bare: false,
        })))
    }

    /// The text that `$'…'` stands for, from the quote.
    fn ansi_c(&mut self) -> Result<String> {
        self.at += 1;
        let mut text = String::new();
        loop {
            text.push_str(self.take_while(|c| c != '\'' && c != '\\'));
            match self.take_char() {
                "" => return Err(unclosed("a quote")),
                "'" => return Ok(text),
                _ => text
                    .push(self.ansi_c_escape().ok_or("has an escape in $'…' that cannot be read")?),
            }
        }
    }

    fn ansi_c_escape(&mut self) -> Option<char> {
        let (radix, most, limit) = match self.rest().chars().next()? {
            '0'..='7' => (8, 3, 0x7f),
            'x' => (16, 2, 0x7f),
            'u' => (16, 4, u32::MAX),
            'U' => (16, 8, u32::MAX),
            'c' => return None,
            letter => {
                let Some(index) = "abeEfnrtv\\'\"?".find(letter) else { return Some('\\') };
                self.at += 1;
                return "\x07\x08\x1b\x1b\x0c\n\r\t\x0b\\'\"?".chars().nth(index);
            }
        };
        self.at += usize::from(radix == 16);
        let digits = self.rest().chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let code = u32::from_str_radix(self.take(digits), radix).ok()?;
        char::from_u32(code).filter(|_| (1..=limit).contains(&code))
    }

    /// The elements of `name=(…)`, after the parenthesis.
    fn array(&mut self) -> Result<Vec<Word>> {
        let mut words = Vec::new();
        loop {
            self.take_while(|c| " \t\n".contains(c));
            let start = self.at;
            match self.rest().chars().next() {
                Some(')') if self.rest().len() == 1 => return Ok(words),
                Some('#') => drop(self.take_while(|c| c != '\n')),
                Some(')' | '[') | None => return Err("has an array that cannot be read".into()),
                Some(_) => {
                    let pieces = self.pieces(Quoting::None, " \t\n)")?;
                    // Unlike in an argument, the `~` of `name=~` stays as it is here.
                    let bare: String = bare_text(&pieces).collect();
                    if bare.contains(|c| WORD_ENDS.contains(c)) || bare.contains("=~") {
                        return Err(DOUBTFUL_WORD.into());
                    }
                    words.push(Word { span: self.span_from(start), pieces });
                }
            }
        }
    }
}

/// Inside `$(…)`, bash also ends a here-document at a line that starts with its delimiter and holds `)`.
fn ends_a_heredoc_early(commands: &str) -> bool {
    let mut operators = commands.split("<<").skip(1).filter(|after| !after.starts_with('<'));
    operators.by_ref().take(MOST_NESTING).any(|after| {
        let start = after.trim_start_matches(['-', ' ', '\t']);
        let word = start.split(|c: char| " \t\n;&|<>)".contains(c)).next();
        let delimiter = word.unwrap_or_default().replace(['\'', '"', '\\'], "");
        !delimiter.is_empty() && lines_after(commands, &delimiter, |rest| rest.contains(')'))
    }) || operators.next().is_some()
}
