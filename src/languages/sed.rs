//! Reads a sed script for the files that it opens and the commands that it runs.

use super::cursor::{TextCursor, is_word};
use super::findings::Facts;
use crate::catalog::Role;

#[derive(Clone, Copy, PartialEq)]
enum SedDialect {
    Gnu,
    Bsd,
}

pub fn read(script: &str, found: &mut Facts) {
    // Text for one sed can be a command for the other, so both readings count. BSD's grammar is
    // the smaller: where only that reading fails, its sed stops with an error.
    let mut read_as =
        |dialect| SedReader { cursor: TextCursor::new(script), dialect, found }.script();
    read_as(SedDialect::Bsd);
    if read_as(SedDialect::Gnu).is_none() {
        found.unread("has a sed script that is not understood");
    }
}

/// Each method gives `None` for text that it does not understand.
struct SedReader<'a> {
    cursor: TextCursor<'a>,
    dialect: SedDialect,
    found: &'a mut Facts,
}

impl SedReader<'_> {
    fn script(&mut self) -> Option<()> {
        let mut open_blocks = 0usize;
        loop {
            self.cursor.take_while(|byte| byte.is_ascii_whitespace() || byte == b';');
            if self.cursor.peek().is_none() {
                return (open_blocks == 0).then_some(());
            }
            self.found.at = self.cursor.at;
            self.address()?;
            if self.cursor.eat(",") {
                self.address()?;
            }
            self.cursor.take_while(|byte| matches!(byte, b'!' | b' ' | b'\t'));
            match self.cursor.bump()? {
                b'{' => open_blocks += 1,
                b'}' => open_blocks = open_blocks.checked_sub(1)?,
                command => self.command(command)?,
            }
        }
    }

    fn address(&mut self) -> Option<()> {
        self.cursor.skip_blanks();
        if self.cursor.eat("\\") || self.cursor.sees("/") {
            let delimiter = self.delimiter()?;
            self.delimited(delimiter, true)?;
            self.cursor.take_while(|byte| b"IM \t".contains(&byte));
        } else {
            self.cursor.take_while(|byte| byte.is_ascii_digit() || b"$~+ \t".contains(&byte));
        }
        Some(())
    }

    fn command(&mut self, command: u8) -> Option<()> {
        match command {
            b'#' => _ = self.cursor.take_line(),
            b'a' | b'i' | b'c' => self.text(),
            b':' | b'b' | b't' | b'T' | b'v' => self.label()?,
            b'r' | b'R' => self.file(Role::Read)?,
            b'w' | b'W' => self.file(Role::Write)?,
            b'e' => {
                self.found.opaque("runs a command with sed's e");
                self.text();
            }
            b's' | b'y' => {
                let delimiter = self.delimiter()?;
                self.delimited(delimiter, command == b's')?;
                self.delimited(delimiter, false)?;
                if command == b's' {
                    self.flags()?;
                }
                self.end()?;
            }
            b'l' | b'q' | b'Q' => {
                self.cursor.take_while(|byte| byte.is_ascii_digit() || byte == b' ');
                self.end()?;
            }
            _ if b"=dDFgGhHnNpPxz".contains(&command) => self.end()?,
            _ => return None,
        }
        Some(())
    }

    fn end(&mut self) -> Option<()> {
        self.cursor.skip_blanks();
        matches!(self.cursor.peek(), None | Some(b'\n' | b';' | b'}' | b'#')).then_some(())
    }

    /// Seds disagree on where a regex ends when a bracket delimits it.
    fn delimiter(&mut self) -> Option<u8> {
        self.cursor.bump().filter(|byte| byte.is_ascii() && !b"\n\\[]".contains(byte))
    }

    /// A sed that took a delimiter inside brackets for the end would reject the unclosed bracket.
    fn delimited(&mut self, delimiter: u8, is_regex: bool) -> Option<()> {
        loop {
            match self.cursor.bump()? {
                byte if byte == delimiter => return Some(()),
                b'\n' => return None,
                b'\\' => _ = self.cursor.bump()?,
                b'[' if is_regex => self.cursor.skip_bracket_expression(false)?,
                _ => {}
            }
        }
    }

    fn flags(&mut self) -> Option<()> {
        let is_flag = |byte: u8| byte.is_ascii_digit() || b"gpiImMe \t".contains(&byte);
        if self.cursor.take_while(is_flag).contains('e') {
            self.found.opaque("runs its input as a command with sed's s///e");
        }
        if self.cursor.eat("w") { self.file(Role::Write) } else { Some(()) }
    }

    fn file(&mut self, role: Role) -> Option<()> {
        self.cursor.take_while(|byte| matches!(byte, b' ' | b'\t'));
        let name = self.cursor.take_line();
        let name = if self.dialect == SedDialect::Bsd { name.trim_end() } else { name };
        (!name.is_empty()).then(|| self.found.value(role, name))
    }

    fn label(&mut self) -> Option<()> {
        if self.dialect == SedDialect::Bsd {
            self.cursor.take_line();
            return Some(());
        }
        self.cursor.skip_blanks();
        self.cursor.take_while(|byte| is_word(byte) || b".-".contains(&byte));
        // Versions differ on whether any other character belongs to the label.
        let is_end = |byte: u8| byte.is_ascii_whitespace() || b";}".contains(&byte);
        self.cursor.peek().is_none_or(is_end).then_some(())
    }

    fn text(&mut self) {
        self.cursor.skip_blanks();
        if self.dialect == SedDialect::Bsd && self.cursor.eat("\\") {
            self.cursor.skip_blanks();
            self.cursor.eat("\n");
        }
        while let Some(byte) = self.cursor.bump().filter(|&byte| byte != b'\n') {
            if byte == b'\\' {
                self.cursor.bump();
            }
        }
    }
}

#[cfg(test)]
pub(super) const CASES: super::testing::Cases = &[
    ("1,80p;$!d;0~4{=;l 5};/a/I,+3 !p;\\,w x,q 2", ""),
    ("s/[/]w x/e/g;s|a\\|w|b|2;y/abc/w e/;s/[[:alpha:]/]/é/", ""),
    (":a;N;$!ba;s/\\n/ /g", ""),
    ("/x/{n;b}\n# w x", ""),
    ("1a w x; e ls\n2i\\\nw y\\\nw z", ""),
    ("w /dev/stdout\ns/a/b/w /dev/stderr", ""),
    ("p;w out; p", "Write(out; p)"),
    ("s/a/b/ gw out\n$r in", "Write(out) Read(in)"),
    ("a x\\\\\nW out", "Write(out)"),
    ("s/[\\]/x/w out", "Write(out)"),
    (":a w out", "Write(out)"),
    (":a;a x\\\nw out", "Write(out)"),
    ("b a#;w out", "opaque"),
    ("1e ls", "opaque"),
    ("s/a/b/ge", "opaque"),
    ("s/a/b", "opaque"),
    ("s[a[b[", "opaque"),
    ("{p", "opaque"),
    ("pk", "opaque"),
];
