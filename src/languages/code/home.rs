//! Paths that code builds from the home folder or the root: `Path.home() / "a"`, `join(os.homedir(), "a")`.

use super::CodeReader;
use super::arguments::Argument;
use crate::catalog::names::HOME;
use crate::languages::cursor::among;
use crate::languages::lexer::Token;

/// Names that only lead to the home folder, or put a path together.
const GLUE: &str = "os path pathlib Path Pathname File Dir new str to_s join joinpath resolve abspath \
    realpath require process env environ get getenv fetch ENV $ENV expanduser expand_path";
const MOST_TOKENS: usize = 48;
const LONGEST_PATH: usize = 256;

impl CodeReader<'_> {
    /// Joins are read loosely and variables may have changed, so this can only add findings.
    pub fn home_path(&self, argument: Option<&Argument>) -> Option<String> {
        let argument = argument.filter(|argument| argument.len() <= MOST_TOKENS)?;
        let names = |wanted| {
            let is_wanted =
                |at| matches!(self.tokens.get(at), Token::Name(name) if among(name, wanted));
            argument.clone().any(is_wanted)
        };
        let mut path: Option<String> = None;
        for at in argument.clone() {
            let owner = self.tokens.before(at, 2);
            let follows = |wanted| matches!(owner, Token::Name(name) if among(name, wanted));
            let start = match self.tokens.get(at) {
                Token::Dot | Token::Open(..) | Token::Close(_) | Token::End => continue,
                Token::Mark(b',' | b'/' | b'+') => continue,
                Token::Text(_) if follows("require") => continue,
                Token::Name("home") if follows("Path Dir") => HOME.to_owned(),
                Token::Name("HOME") if follows("env $ENV") => HOME.to_owned(),
                Token::Name("homedir") if matches!(self.tokens.get(at + 1), Token::Open(..)) => {
                    HOME.to_owned()
                }
                Token::Name(name) => match self.home_paths.get(name) {
                    Some(known) if self.tokens.before(at, 1) != Token::Dot => known.clone(),
                    _ if among(name, GLUE) => continue,
                    _ => return None,
                },
                Token::Text(text) => match (text.value()?, &mut path) {
                    (name, Some(path)) => {
                        *path = format!("{path}/{name}");
                        continue;
                    }
                    (name, _) if name == "HOME" && names("env environ getenv ENV $ENV") => {
                        HOME.to_owned()
                    }
                    (name, _) if names("expanduser expand_path") => {
                        let rest = name.strip_prefix("~/").or((name == "~").then_some(""))?;
                        format!("{HOME}/{rest}")
                    }
                    (name, _) if name.starts_with('/') => name,
                    _ => return None,
                },
                _ => return None,
            };
            if path.replace(start).is_some() {
                return None;
            }
        }
        path.filter(|path| path.len() <= LONGEST_PATH)
    }
}
