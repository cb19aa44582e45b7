//! Proves that a search pattern matches nothing in a file.
//!
//! The pattern is rewritten to match at least what it would in any grep. What is not understood proves nothing.

use fancy_regex::Regex;

use crate::catalog::{Trait, Traits};
use crate::text::is_name_char;

#[derive(Clone)]
pub enum Matcher {
    /// Plain words in lower case, which need no regular expression.
    Words(Vec<String>),
    Expression(Regex),
}

impl Matcher {
    pub fn new(patterns: &[String], traits: Traits) -> Option<Matcher> {
        let lines: Vec<_> = patterns.iter().flat_map(|pattern| pattern.split('\n')).collect();
        let extended = traits.has(Trait::Extended);
        let branches = lines.iter().flat_map(|line| line.split(if extended { "|" } else { r"\|" }));
        let is_plain = |text: &str| {
            text.chars().all(|c| c.is_ascii_alphanumeric() || " _-=:/,;'\"<>@#!%".contains(c))
        };
        if !lines.iter().all(|line| line.is_ascii()) {
            None
        } else if traits.has(Trait::Fixed) {
            Some(Matcher::Words(lines.iter().map(|line| line.to_ascii_lowercase()).collect()))
        } else if branches.clone().all(is_plain) {
            Some(Matcher::Words(branches.map(str::to_ascii_lowercase).collect()))
        } else {
            let widened: Option<Vec<_>> =
                lines.iter().map(|line| Some(format!("(?:{})", widen(line, extended)?))).collect();
            Regex::new(&widened?.join("|")).ok().map(Matcher::Expression)
        }
    }

    pub fn may_match(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        match self {
            Matcher::Words(words) => words.iter().any(|word| text.contains(word)),
            Matcher::Expression(expression) => {
                let mut lines =
                    text.lines().chain(text.split('\n').filter(|it| it.ends_with('\r')));
                !text.is_ascii() || lines.any(|line| expression.is_match(line).unwrap_or(true))
            }
        }
    }
}

/// Whether `pattern` names a setting in `text` and goes on into its value, as `^API_KEY=a` does. Were only a
/// right guess to raise a question, the verdicts would spell the value out.
pub fn guesses_at_a_value(pattern: &str, text: &str) -> bool {
    fn names(text: &str) -> impl Iterator<Item = &str> {
        let starts = text.lines().filter_map(|line| line.split_once(['=', ':']));
        starts.filter_map(|(start, _)| {
            start.trim_end_matches(['"', '\'', ' ', '\\']).rsplit(|c| !is_name_char(c)).next()
        })
    }
    names(pattern).any(|guessed| {
        !guessed.is_empty() && names(text).any(|name| name.eq_ignore_ascii_case(guessed))
    })
}

fn widen(pattern: &str, extended: bool) -> Option<String> {
    let mut wide = String::new();
    let mut rest = pattern;
    while let Some(c) = rest.chars().next() {
        rest = &rest[1..];
        let escaped = c == '\\';
        let c = if escaped { rest.chars().next()? } else { c };
        rest = &rest[usize::from(escaped)..];
        let at_start = wide.is_empty()
            || wide.ends_with(['(', '|', '^']) && !wide[..wide.len() - 1].ends_with('\\');
        match c {
            // A basic expression takes these literally at the start.
            '*' | '?' | '+' | '{' if at_start && (escaped != extended || c == '*' && !escaped) => {
                return None;
            }
            '(' | ')' | '|' | '{' | '}' | '+' | '?' if escaped != extended => wide.push(c),
            '.' | '*' if !escaped => wide.push(c),
            // In the middle of a basic expression, an anchor is itself.
            '^' if !escaped => wide.push_str(if at_start { "^" } else { r"\^?" }),
            '$' if !escaped => wide.push_str(r"(?:$|\$)"),
            '[' if !escaped => {
                rest = after_bracket(rest)?;
                wide.push('.');
            }
            'w' if escaped => wide.push_str("[0-9a-z_]"),
            'd' if escaped => wide.push_str("[0-9d]"),
            's' if escaped => wide.push_str(r"[ \t\r\x0b\x0c]"),
            'W' | 'S' | 'D' if escaped => wide.push('.'),
            'b' | 'B' | '<' | '>' | '`' | '\'' if escaped => wide.push_str("[<>`']?"),
            _ if c.is_ascii_alphanumeric() && escaped => return None,
            _ => wide.push_str(&fancy_regex::escape(&c.to_lowercase().to_string())),
        }
    }
    Some(wide)
}

/// What follows a bracket expression, where all dialects agree on its end.
fn after_bracket(inside: &str) -> Option<&str> {
    let mut rest = inside.strip_prefix('^').unwrap_or(inside);
    rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        let (before, after) = rest.split_once(']')?;
        match before.rsplit_once("[:") {
            Some((_, class)) if class.ends_with(':') => rest = after,
            _ => return (!before.ends_with('\\') && !before.contains('[')).then_some(after),
        }
    }
}
