//! Text to an unresolved tree. This is the only code that knows the parser, rable.

mod lower;
mod pieces;
mod powershell;
mod tree;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use powershell::{is_parameter, parse as parse_powershell};
pub use tree::*;

/// The language that a command is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Shell {
    #[default]
    Bash,
    Powershell,
}

/// How deeply commands and expansions may nest.
pub const MOST_NESTING: usize = 64;

/// Bytes that may be parsed again in search of where a substitution or the valid text ends.
const REPARSE_ALLOWANCE: usize = 4 << 20;

/// The parser needs up to a kilobyte of memory or stack for each token.
const MOST_TOKENS: usize = 100_000;

/// The commands in `source`. What cannot be read is in the tree as `Unreadable`, after the complete
/// lines before it, which bash would have run.
pub fn parse(source: &str) -> Command {
    let unreadable = |why: String| Command::Unreadable { span: 0..source.len(), why };
    if let Err(why) = check_depth(source).and_then(|()| check_bulk(source)) {
        return unreadable(why);
    }
    let error = match rable::parse(source, false) {
        Ok(nodes) => return lower::script(source, &nodes),
        Err(error) => error,
    };
    let why = format!("has a syntax error on line {}: {}", error.line(), error.message());
    let line_ends: Vec<_> =
        source.match_indices('\n').map(|(at, _)| at).take(error.line()).collect();
    let affordable = line_ends.iter().rev().take(1 + REPARSE_ALLOWANCE / 8 / source.len().max(1));
    let mut prefixes = affordable.map(|&end| &source[..end]);
    match prefixes.find_map(|prefix| Some((prefix, rable::parse(prefix, false).ok()?))) {
        None => unreadable(why),
        Some((prefix, nodes)) => Command::Sequence(vec![
            lower::script(prefix, &nodes),
            Command::Unreadable { span: prefix.len() + 1..source.len(), why },
        ]),
    }
}

/// Whether parsing `source` is sure to be quick, and to need little stack.
pub fn is_light(source: &str) -> bool {
    // Each level of nesting takes at least one of these.
    source.len() <= 2048 && source.bytes().filter(|byte| b"({`!;&|\n".contains(byte)).count() <= 48
}

/// Refuses plainly deep nesting before the parser recurses into it.
fn check_depth(source: &str) -> Result<(), String> {
    let mut depth = 0_usize;
    for pair in source.as_bytes().windows(2) {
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
fn check_bulk(source: &str) -> Result<(), String> {
    let is_bulky = |text: &str| text.len() > MOST_TOKENS && most_tokens(text) > MOST_TOKENS;
    let is_mostly_heredoc = || around_first_heredoc(source).is_some_and(|rest| !is_bulky(&rest));
    match source.len() > MOST_TOKENS && !is_mostly_heredoc() && is_bulky(source) {
        true => Err("has more words than can be checked".into()),
        false => Ok(()),
    }
}

fn most_tokens(text: &str) -> usize {
    let is_mark = |c: char| c.is_ascii_punctuation() || c == '\n';
    let words = text.split(|c: char| is_mark(c) || c.is_ascii_whitespace());
    text.matches(is_mark).count() + words.filter(|word| !word.is_empty()).count()
}

/// `source` without the text of its first here-document, which the parser takes in one piece.
fn around_first_heredoc(source: &str) -> Option<String> {
    let (_, after) = source.split_once("<<")?;
    let (operator, body) = after.split_once('\n')?;
    let delimiter = operator.split_whitespace().next()?.trim_matches(['\'', '"']);
    let head = &source[..source.len() - body.len()];
    // Only within a here-document is a stray parenthesis no error.
    let is_heredoc =
        is_light(head) && rable::parse(&format!("{head})\n{delimiter}"), false).is_ok();
    let end = body
        .find(&format!("\n{delimiter}"))
        .filter(|_| is_heredoc && !body.starts_with(delimiter))?;
    Some([head, &body[end..]].concat())
}

pub fn too_deep() -> String {
    format!("nests more than {MOST_NESTING} levels deep")
}
