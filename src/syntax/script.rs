//! Parses shell text a few lines at a time, so that a long script's tree never has to be in memory whole.

use std::ops::Range;

use super::pieces::WordReader;
use super::tree::Command;
use super::{MOST_NESTING, REPARSE_ALLOWANCE, is_light, lower, too_deep};
use crate::text::is_name;

/// How much is parsed at once, unless a command goes on for longer.
const STRETCH: usize = 2048;
/// The parser needs up to a kilobyte of memory or stack for each token.
const MOST_TOKENS: usize = 100_000;
/// A line that starts with one of these is in the middle of a command.
const INNER_WORDS: [&str; 7] = ["then", "else", "elif", "fi", "do", "done", "esac"];

/// The commands in a text, in order. What cannot be read comes last, as `Unreadable`, after the complete
/// lines before it, which bash would have run.
pub struct Script<'a> {
    source: &'a str,
    done: usize,
    stretch: usize,
    reader: WordReader,
}

pub fn parse(source: &str) -> Script<'_> {
    Script { source, done: 0, stretch: STRETCH, reader: WordReader::default() }
}

impl Iterator for Script<'_> {
    type Item = Command;

    fn next(&mut self) -> Option<Command> {
        let rest = Some(&self.source[self.done..]).filter(|rest| !rest.is_empty())?;
        let mut length = likely_end(rest, self.stretch);
        let commands = loop {
            let text = &rest[..length];
            if let Err(why) = check_depth(text).and_then(|()| check_bulk(text)) {
                length = rest.len();
                break Command::Unreadable { span: self.done..self.source.len(), why };
            } else if length == rest.len() {
                break self.last_lines(text);
            } else if let Some(nodes) = whole_commands(text) {
                break self.lower(text, &nodes);
            }
            length = likely_end(rest, length * 3);
        };
        self.done += length;
        Some(commands)
    }
}

impl Script<'_> {
    fn lower(&mut self, text: &str, nodes: &[rable::Node]) -> Command {
        let source = &self.source[..self.done + text.len()];
        lower::script(source, self.done, nodes, &mut self.reader)
    }

    fn last_lines(&mut self, text: &str) -> Command {
        let error = match rable::parse(text, false) {
            Ok(nodes) => return self.lower(text, &nodes),
            Err(error) => error,
        };
        let line = self.source[..self.done].matches('\n').count() + error.line();
        let why = format!("has a syntax error on line {line}: {}", error.message());
        let line_ends: Vec<_> =
            text.match_indices('\n').map(|(at, _)| at).take(error.line()).collect();
        let affordable = line_ends.iter().rev().take(1 + REPARSE_ALLOWANCE / 8 / text.len());
        let mut prefixes = affordable.map(|&end| &text[..end]);
        let (start, end) = (self.done, self.source.len());
        match prefixes.find_map(|prefix| Some((prefix, rable::parse(prefix, false).ok()?))) {
            None => Command::Unreadable { span: start..end, why },
            Some((prefix, nodes)) => Command::Sequence(vec![
                self.lower(prefix, &nodes),
                Command::Unreadable { span: start + prefix.len() + 1..end, why },
            ]),
        }
    }
}

/// The nodes of `lines`, if a command after them would stand by itself. It does not after an open
/// quote, here-document, compound command or operator.
fn whole_commands(lines: &str) -> Option<Vec<rable::Node>> {
    let mut nodes = rable::parse(&[lines, ":"].concat(), false).ok()?;
    (nodes.pop()?.span.start == lines.chars().count()).then_some(nodes)
}

/// A guess at the first line break after `least` bytes that lies between commands.
fn likely_end(text: &str, least: usize) -> usize {
    if text.len() <= least {
        return text.len();
    }
    let mut from = text.floor_char_boundary(least);
    if let Some(operator) = text[..from].rfind("<<")
        && let Some((_, body)) = heredoc_at(text, operator)
    {
        from = from.max(body.end + 1);
    }
    let starts_a_command = |&at: &usize| {
        let mut words = text[at..].split(|c: char| !c.is_ascii_alphabetic());
        !text[at..].starts_with([' ', '\t', '}', ')'])
            && !INNER_WORDS.contains(&words.next().unwrap_or_default())
    };
    let mut line_starts = text[from..].match_indices('\n').map(|(at, _)| from + at + 1);
    line_starts.find(starts_a_command).unwrap_or(text.len())
}

/// The delimiter and the text of what looks like a here-document, whose `<<` is at `operator`.
fn heredoc_at(text: &str, operator: usize) -> Option<(&str, Range<usize>)> {
    let (head, body) = text[operator + 2..].split_once('\n')?;
    let delimiter = head.split_whitespace().next()?.trim_matches(['\'', '"']);
    let is_plain = is_name(&delimiter.replace('-', "_")) && !body.starts_with(delimiter);
    let start = text.len() - body.len();
    let length = is_plain.then(|| body.find(&format!("\n{delimiter}")))??;
    Some((delimiter, start..start + length))
}

/// Refuses plainly deep nesting before the parser recurses into it.
fn check_depth(text: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for pair in text.as_bytes().windows(2) {
        match pair {
            [b'$' | b'<' | b'>' | b'(', b'('] | [_, b'{'] | [b'$', b'['] => depth += 1,
            [_, b')' | b'}' | b']'] => depth = depth.saturating_sub(1),
            _ => continue,
        }
        if depth > MOST_NESTING {
            return Err(too_deep());
        }
    }
    Ok(())
}

/// Refuses text that may hold more words and operators than the parser can keep.
fn check_bulk(text: &str) -> Result<(), String> {
    let is_bulky = |text: &str| text.len() > MOST_TOKENS && most_tokens(text) > MOST_TOKENS;
    let is_mostly_heredoc = || around_first_heredoc(text).is_some_and(|rest| !is_bulky(&rest));
    match text.len() > MOST_TOKENS && !is_mostly_heredoc() && is_bulky(text) {
        true => Err("has more words than can be checked".into()),
        false => Ok(()),
    }
}

fn most_tokens(text: &str) -> usize {
    let is_mark = |c: char| c.is_ascii_punctuation() || c == '\n';
    let words = text.split(|c: char| is_mark(c) || c.is_ascii_whitespace());
    text.matches(is_mark).count() + words.filter(|word| !word.is_empty()).count()
}

/// `text` without the body of its first here-document, which the parser takes in one piece.
fn around_first_heredoc(text: &str) -> Option<String> {
    let (delimiter, body) = heredoc_at(text, text.find("<<")?)?;
    let head = &text[..body.start];
    // Only within a here-document is a stray parenthesis no error.
    let is_heredoc =
        is_light(head) && rable::parse(&format!("{head})\n{delimiter}"), false).is_ok();
    is_heredoc.then(|| [head, &text[body.end..]].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flattened(commands: impl IntoIterator<Item = Command>) -> Vec<Command> {
        let inner = |command| match command {
            Command::Sequence(commands) => flattened(commands),
            other => vec![other],
        };
        commands.into_iter().flat_map(inner).collect()
    }

    #[test]
    fn where_the_text_is_cut_changes_nothing() {
        const TOKENS: &str =
            "a é b=1 ; && | ' \" ` \\ $( ) ( { } if then fi # <<E <<'E' E x[ ] ! ${ $(( ))";
        let tokens: Vec<_> = TOKENS.split(' ').chain([" ", "\n", "\n", "a\n"].repeat(6)).collect();
        let (mut random, mut cuts) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..30_000 {
            let source: String = (0..14).map(|_| tokens[random.usize(..tokens.len())]).collect();
            let whole = flattened(parse(&source));
            if format!("{whole:?}").contains("Unreadable") {
                continue;
            }
            let stretches: Vec<_> = Script { stretch: 0, ..parse(&source) }.collect();
            cuts += stretches.len() - 1;
            assert_eq!(flattened(stretches), whole, "{source:?}");
        }
        assert!(cuts > 1000);
    }

    #[test]
    fn an_error_is_placed_in_the_whole_text() {
        let source = "ls\n".repeat(2000) + "fi";
        let Some(Command::Unreadable { span, why }) = flattened(parse(&source)).pop() else {
            panic!("no error")
        };
        assert_eq!(&source[span], "fi");
        assert!(why.contains("line 2001"), "{why}");
    }
}
