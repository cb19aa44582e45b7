//! Splits a call's arguments and finds the literals among them.

use std::ops::Range;

use super::CodeReader;
use crate::catalog::Language;
use crate::languages::cursor::among;
use crate::languages::lexer::{Literal, Token};

/// A range of tokens.
pub type Argument = Range<usize>;

/// A call without brackets ends with its statement, so this keeps a line of them linear.
const MOST_TOKENS: usize = 128;

impl<'a> CodeReader<'a> {
    fn needs_brackets(&self) -> bool {
        !matches!(self.language, Language::Ruby | Language::Perl)
    }

    /// The items from `start` to the end of their brackets or statement.
    pub fn items(&self, mut start: usize) -> Vec<Argument> {
        let (mut items, mut index) = (Vec::new(), start);
        for _ in 0..MOST_TOKENS {
            match self.tokens.get(index) {
                Token::Open(_, close) => index = close,
                Token::Name(_) if self.needs_brackets() => {}
                Token::End | Token::Close(_) | Token::Name("or" | "unless") => {
                    items.extend((index > start).then_some(start..index));
                    return items;
                }
                Token::Mark(b',') => items.push(std::mem::replace(&mut start, index + 1)..index),
                _ => {}
            }
            index += 1;
        }
        // An empty argument stands for the rest, as one that is computed.
        items.push(start..start);
        items
    }

    /// `None` if the name at `index` is not called.
    pub fn arguments(&self, index: usize) -> Option<Vec<Argument>> {
        match self.tokens.get(index + 1) {
            Token::Open(b'(', _) => Some(self.items(index + 2)),
            Token::Mark(b':' | b'=') | Token::Dot => None,
            Token::Text(_) => Some(self.items(index + 1)),
            _ => (!self.needs_brackets()).then(|| self.items(index + 1)),
        }
    }

    /// The string that an argument starts with.
    pub fn text(&self, argument: Option<&Argument>) -> Option<Literal<'a>> {
        let argument = argument?;
        let Token::Text(mut text) = self.tokens.get(argument.start) else { return None };
        text.is_whole &= argument.len() == 1;
        Some(text)
    }

    pub fn literal(&self, argument: Option<&Argument>) -> Option<String> {
        self.text(argument)?.value()
    }

    pub fn list(&self, argument: Option<&Argument>) -> Option<Vec<Option<String>>> {
        let argument = argument?;
        let Token::Open(b'[', close) = self.tokens.get(argument.start) else { return None };
        let mut words: Vec<_> =
            self.items(argument.start + 1).iter().map(|item| self.word(item)).collect();
        words.extend((close + 1 < argument.end).then_some(None));
        Some(words)
    }

    /// The value of `key=…` or `{key: …}` among the arguments.
    pub fn option(&self, arguments: &[Argument], key: &str) -> Option<Token<'a>> {
        let mut indexes = (arguments.first()?.start..arguments.last()?.end).take(MOST_TOKENS);
        let is_set = |index| matches!(self.tokens.get(index + 1), Token::Mark(b'=' | b':'));
        let is_key = |&index: &usize| self.tokens.get(index) == Token::Name(key) && is_set(index);
        indexes.find(is_key).map(|index| self.tokens.get(index + 2))
    }

    /// The string in `'x'` or `Path('x')`.
    pub fn path_token(&self, argument: Argument) -> Option<usize> {
        match self.tokens.list.get(argument.clone())? {
            [Token::Text(_)] => Some(argument.start),
            [Token::Name(_), Token::Dot, call @ ..] | call if matches!(call, [Token::Name(name), Token::Open(..), Token::Text(_), Token::Close(_)] if among(name, "Path Pathname")) => {
                Some(argument.end - 2)
            }
            _ => None,
        }
    }

    pub fn path(&self, argument: Option<&Argument>) -> Option<String> {
        self.path_token(argument?.clone()).and_then(|index| self.literal(Some(&(index..index + 1))))
    }

    /// Also what a variable was last given. It may have changed since, so this can only add findings.
    pub fn likely_path(&self, argument: Option<&Argument>) -> Option<String> {
        if let Some(path) = self.home_path(argument) {
            return Some(path);
        }
        match self.tokens.list.get(argument?.clone())? {
            [Token::Name(name)] => {
                let string = self.strings.get(name).map(|&index| index..index + 1);
                self.text(string.as_ref()).filter(|text| text.head.len() < 256)?.value()
            }
            _ => self.path(argument),
        }
    }

    /// What the method at `index` is called on: a name, or a call such as `Path('x')`.
    pub fn receiver(&self, index: usize) -> Option<Argument> {
        match (self.tokens.before(index, 2), self.tokens.before(index, 1)) {
            (Token::Close(open), Token::Dot) => Some(open.checked_sub(1)?..index - 1),
            (Token::Name(_), Token::Dot) => Some(index - 2..index - 1),
            _ => None,
        }
    }
}
