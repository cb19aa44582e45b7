//! The named arguments of calls, where they are literals: Codex writes its rules and some tool calls that way.

use std::collections::BTreeMap;

use serde_json::Value;

use super::lexer::{Token, Tokens, tokenize};
use crate::catalog::Language;

/// `name(key = "a", other = ["b"])`, or `name({key: "a"})`.
pub struct LiteralCall<'a> {
    pub name: &'a str,
    /// Counted from 1.
    pub line: usize,
    /// It starts a line, and so lies in no condition, loop or function of a Python-like language.
    pub starts_line: bool,
    /// Strings and lists of them. Anything that is computed is null, and so is an argument with no name.
    pub arguments: BTreeMap<String, Value>,
}

/// `None` if the code's strings or brackets do not close.
pub fn calls(language: Language, code: &str) -> Option<Vec<LiteralCall<'_>>> {
    let tokens = tokenize(language, code);
    let (mut line, mut counted, mut calls) = (1, 0, Vec::new());
    for (index, &offset) in tokens.offsets.iter().enumerate() {
        let (Token::Name(name), Token::Open(b'(', _)) = (tokens.get(index), tokens.get(index + 1))
        else {
            continue;
        };
        line += code.as_bytes().get(counted..offset)?.iter().filter(|&&it| it == b'\n').count();
        counted = offset;
        let is_object = matches!(tokens.get(index + 2), Token::Open(b'{', _));
        let fields = items(&tokens, index + 1 + usize::from(is_object));
        let before = code.get(..offset)?;
        calls.push(LiteralCall {
            name,
            line,
            starts_line: matches!(before, "" | "\u{feff}") || before.ends_with('\n'),
            arguments: fields.into_iter().map(|field| argument(&tokens, &field)).collect(),
        });
    }
    tokens.doubt.is_none().then_some(calls)
}

/// What the commas part within the brackets that open at `open`, as the indices of its outermost tokens.
fn items(tokens: &Tokens, open: usize) -> Vec<Vec<usize>> {
    let (mut items, mut at) = (vec![Vec::new()], open + 1);
    let Token::Open(_, close) = tokens.get(open) else { return Vec::new() };
    while at < close.min(tokens.list.len()) {
        match tokens.get(at) {
            Token::Mark(b',') => items.push(Vec::new()),
            Token::End => {}
            _ => items.last_mut().into_iter().for_each(|item| item.push(at)),
        }
        at = 1 + if let Token::Open(_, end) = tokens.get(at) { end.max(at) } else { at };
    }
    items.retain(|item| !item.is_empty());
    items
}

fn argument(tokens: &Tokens, field: &[usize]) -> (String, Value) {
    let named = || {
        let [key, mark, given @ ..] = field else { return None };
        let key = match (tokens.get(*key), tokens.get(*mark)) {
            (Token::Name(name), Token::Mark(b'=' | b':')) => name.to_owned(),
            (Token::Text(text), Token::Mark(b':')) => text.value()?,
            _ => return None,
        };
        Some((key, value(tokens, given, 2).unwrap_or_default()))
    };
    named().unwrap_or_default()
}

fn value(tokens: &Tokens, given: &[usize], depth: usize) -> Option<Value> {
    let &[only] = given else { return None };
    match tokens.get(only) {
        Token::Text(text) => text.value().map(Value::from),
        Token::Open(b'[', _) => {
            let depth = depth.checked_sub(1)?;
            items(tokens, only).iter().map(|item| value(tokens, item, depth)).collect()
        }
        _ => None,
    }
}
