//! Readers for text that is not shell: sed and awk programs, inline code, package scripts and recipes.
//!
//! Each is a pure function from text to findings. The rest of the analysis judges what they find.

mod awk;
mod code;
pub mod compose;
mod cursor;
mod findings;
pub mod graphql;
mod jq;
mod lexer;
pub mod literals;
pub mod manifests;
mod patch;
pub mod recipes;
mod sed;
mod sql;
#[cfg(test)]
mod testing;

use crate::catalog::{Language, Role};
use crate::effect::Effect;
use findings::Facts;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LineFact {
    /// Counted from 1.
    pub line: usize,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    Effect(Effect),
    /// The reader gave up before the end, for this reason.
    Unread(String),
    /// A literal that is used as a catalog role says: a path, shell text, a variable's name, a URL.
    Value(Role, String),
    /// A plain request to this URL, which sends data if the flag says so.
    Request(String, bool),
    /// A program that is started with these literal words; `None` is a word that is computed.
    Command(Vec<Option<String>>),
}

/// What a program in `language` does, as far as its text shows.
pub fn read_code(language: Language, code: &str) -> Vec<LineFact> {
    let mut found = Facts::default();
    match language {
        Language::Sed => sed::read(code, &mut found),
        Language::Awk => awk::read(code, &mut found),
        Language::Jq => jq::read(code, &mut found),
        Language::Patch => patch::read(code, &mut found),
        Language::Sql => sql::read(code, &mut found),
        Language::Python
        | Language::Javascript
        | Language::Ruby
        | Language::Perl
        | Language::Php => {
            code::read(language, code, &mut found);
            code::joined::read(code, &mut found);
        }
        Language::PackageJson | Language::Tasks | Language::Make | Language::Just => {
            found.opaque("runs recipes that are given as code")
        }
    }
    found.with_lines(code)
}
