//! Readers for files of named recipes.

pub mod just;
pub mod make;
pub mod package;

use std::borrow::Cow;

use super::{Fact, LineFact};
use crate::catalog::Role;
use crate::effect::{Effect, Kind};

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
                    "Shell(x) Shell(y) Shell(z)",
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
                    "Shell(rm out ${JUST_VALUE}) Shell(ls)",
                ),
                (
                    "v := `date`\na:\n  #!/usr/bin/env python3\n  os.remove('x')",
                    "Shell(date) Delete(x)",
                ),
            ],
        ),
    ]
};
