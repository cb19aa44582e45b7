//! Readers for files of named recipes.

mod formats;
mod just;
mod make;
mod table;

use std::borrow::Cow;

use super::cursor::among;
use super::{Fact, LineFact, read_code};
use crate::catalog::{Language, Role};
use crate::effect::{Effect, Kind};
pub use formats::{Format, parse};

/// A kind of file that holds recipes.
#[derive(Clone, Copy)]
pub enum Book {
    Make,
    Just,
    Table(&'static Format),
}

/// What a runner is asked to do. `None` is a word that is computed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted<'a> {
    /// With none, the default recipe.
    pub name: Option<&'a str>,
    pub arguments: &'a [Option<&'a str>],
    /// Each `NAME=value` on the command line.
    pub settings: &'a [(&'a str, Option<&'a str>)],
    /// The packages that it is to run in. With none, any.
    pub filters: &'a [&'a str],
    /// The file of recipes, and the folder that they run in.
    pub file: &'a str,
    pub folder: &'a str,
}

impl<'a> Wanted<'a> {
    fn setting(&self, name: &str) -> Option<Option<&'a str>> {
        self.settings.iter().rfind(|(key, _)| *key == name).map(|(_, value)| *value)
    }
}

/// What a file of recipes can refer to.
pub trait Surroundings {
    /// The path and text of each file that matches, from the folder that the recipes run in.
    fn files(&mut self, glob: &str) -> Vec<(String, String)>;
    /// `None` if the environment lacks it. The inner `None` is a value that is not known.
    fn variable(&self, name: &str) -> Option<Option<String>>;
}

impl Book {
    /// Those that a program reads.
    pub fn all_for(language: Language, program: &str) -> Vec<Book> {
        match language {
            Language::Make => vec![Book::Make],
            Language::Just => vec![Book::Just],
            Language::PackageJson => formats::formats_of("npm").map(Book::Table).collect(),
            Language::Tasks => formats::formats_of(program).map(Book::Table).collect(),
            _ => Vec::new(),
        }
    }

    /// The names that it goes by, in the order that its tool tries them.
    pub fn files(self) -> impl Iterator<Item = &'static str> + Clone {
        let names = match self {
            Book::Make => "GNUmakefile makefile Makefile",
            Book::Just => "justfile Justfile JUSTFILE .justfile",
            Book::Table(format) => format.files,
        };
        names.split(' ')
    }

    /// What a recipe does, with all that it depends on. `None` when the file has no such recipe.
    pub fn read(
        self,
        text: &str,
        wanted: &Wanted,
        surroundings: &mut dyn Surroundings,
    ) -> Option<Vec<LineFact>> {
        let text = text.trim_start_matches('\u{feff}');
        match self {
            Book::Make => make::read(text, wanted, surroundings),
            Book::Just => just::read(text, wanted, surroundings),
            Book::Table(format) => table::read(format, text, wanted, surroundings),
        }
    }
}

/// `text` with each `{{…}}` replaced.
fn with_templates(text: &str, mut value_of: impl FnMut(&str) -> String) -> String {
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (expression, rest) = piece.split_once("}}").unwrap_or(("", piece));
        filled.extend([&value_of(expression), rest]);
    }
    filled
}

/// A recipe whose first line names its interpreter. `set_up` is shell text that comes before it.
fn script(start: usize, text: &str, set_up: &str, found: &mut Vec<LineFact>) {
    let is_version = |c: char| c.is_ascii_digit() || c == '.';
    let words = text
        .lines()
        .next()
        .unwrap_or_default()
        .split(['/', ' ', '!'])
        .map(|word| word.trim_end_matches(is_version));
    let runs = |programs| words.clone().any(|word| among(word, programs));
    let languages = [
        ("python uv", Language::Python),
        ("node bun deno", Language::Javascript),
        ("ruby", Language::Ruby),
        ("perl", Language::Perl),
        ("php", Language::Php),
    ];
    if runs("sh bash zsh dash posix @shell") {
        found.push(shell(start, format!("{set_up}{text}")));
    } else if let Some((_, language)) = languages.into_iter().find(|(programs, _)| runs(programs)) {
        let shifted = |inner: LineFact| LineFact { line: start + inner.line - 1, ..inner };
        found.extend(read_code(language, text).into_iter().map(shifted));
    } else {
        found.push(opaque(start, "runs a recipe in a language that is not understood"));
    }
}

fn append(line: &mut LineFact, words: &str) {
    if let Fact::Value(_, text) = &mut line.fact {
        text.extend([" ", words]);
    }
}

fn shell(line: usize, text: impl Into<String>) -> LineFact {
    LineFact { line, fact: Fact::Value(Role::Shell, text.into()) }
}

fn opaque(line: usize, summary: &str) -> LineFact {
    LineFact { line, fact: Fact::Effect(Effect::told(Kind::Opaque, summary)) }
}

/// Lines with their numbers, each joined with those that a backslash adds to it.
fn joined_lines(file: &str) -> impl Iterator<Item = (usize, Cow<'_, str>)> {
    let mut lines = (1..).zip(file.lines());
    std::iter::from_fn(move || {
        let (number, mut last) = lines.next()?;
        let mut line = Cow::Borrowed(last);
        while (last.len() - last.trim_end_matches('\\').len()) % 2 == 1
            && let Some((_, next)) = lines.next()
        {
            line.to_mut().pop();
            line.to_mut().push_str(next);
            last = next;
        }
        Some((number, line))
    })
}

#[cfg(test)]
pub(super) const CASES: &[(crate::catalog::Language, super::testing::Cases)] = {
    use crate::catalog::Language::*;
    &[
        (
            PackageJson,
            &[
                (
                    "\u{feff}{\"scripts\": {\"posta\": \"z\", \"a\": \"y\", \"prea\": \"x\", \"b\": \"w\"}}",
                    "Shell(x) Shell(z) Shell(y)",
                ),
                ("{\"scripts\": {\"prea\": \"x\"}}", "none"),
            ],
        ),
        (
            Make,
            &[
                (
                    "D := out\r\na: b # c\r\n\t@-rm $(D) \\\r\n$$x $(E)\r\nb: a ; $(MAKE) $@\r\nc:\r\n\tno",
                    "Shell(rm out $x ${MAKE_VALUE}) Shell(make b)",
                ),
                (
                    "V := $(shell date)\nL = $(shell no)\na: x.o\n%.o: %.c\n\tcc",
                    "Shell(date) Shell(cc)",
                ),
                ("ifdef X\nD = x\nelse\nD = y\nendif\na:\n\trm $(D)", "Shell(rm ${MAKE_VALUE})"),
                ("A = $(A)$(A)\na:\n\t$(A)", "opaque"),
                ("A = $(A)$(A)\nB := $(A)\na:\n\tx", "opaque"),
                ("b:\n\tx", "none"),
            ],
        ),
        (
            Just,
            &[
                (
                    "d := 'out'\nalias a := b\n[private]\n@b p='x:y': (c \"d\")\n  -rm {{d}} {{ p }}\nc q:\n  ls\nd:\n  no",
                    "Shell(rm out x:y) Shell(ls)",
                ),
                (
                    "v := `date`\na:\n  #!/usr/bin/env python3\n  os.remove('x')",
                    "Shell(date) Delete(x)",
                ),
            ],
        ),
    ]
};
