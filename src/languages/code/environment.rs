//! Tells reading one variable from showing them all, and both from handing them to a child.

use super::CodeReader;
use super::arguments::Argument;
use crate::catalog::{Language, Role};
use crate::effect::Kind;
use crate::languages::cursor::among;
use crate::languages::lexer::Token::{Close, Dot, Mark, Name, Open};

impl CodeReader<'_> {
    /// The name at `index` is the table of all variables.
    pub fn environment(&mut self, index: usize) {
        let tokens = self.tokens;
        let mut start = index;
        while tokens.before(start, 1) == Dot && start >= 2 && index - start < 8 {
            start -= 2;
        }
        let is_printed = self.printing.last() == Some(&true);
        let is_handed_on = match (tokens.before(start, 2), tokens.before(start, 1)) {
            (Name("env"), Mark(b'=' | b':')) | (_, Name("in")) => true,
            (_, Mark(b'=' | b'*')) | (Name("dict"), Open(..)) => !is_printed,
            (Name("keys"), Open(..)) => true,
            _ => false,
        };
        match (tokens.get(index + 1), tokens.get(index + 2)) {
            (Mark(b'=' | b':'), _) => {}
            (Open(b'[' | b'{', close), _) if tokens.get(close + 1) == Mark(b'=') => {}
            (Open(b'{', _), Name(name)) if !name.starts_with('$') => {
                self.found.value(self.variable_role(), name)
            }
            (Open(b'[' | b'{', close), _) => self.variable(Some(&(index + 2..close))),
            (Dot, Name("get" | "fetch" | "pop" | "setdefault")) => {
                self.variable(self.arguments(index + 2).unwrap_or_default().first());
            }
            (Dot, Name(method)) if among(method, "update keys key has_key include set delete") => {}
            (Dot, Name("copy" | "dup")) if !is_printed => {
                // The copy is followed like the original.
                if let Close(_) = tokens.get(index + 4) {
                    self.origins[index + 4] = self.origins[index];
                }
            }
            (Dot, Name(name)) if self.language == Language::Javascript && name != "toObject" => {
                if tokens.get(index + 3) != Mark(b'=') {
                    self.found.value(self.variable_role(), name);
                }
            }
            (next, _) if is_handed_on && next != Dot => {}
            (Close(_) | Mark(b','), _) if !is_printed => {
                self.found.opaque("passes the whole environment to other code")
            }
            _ => self.found.effect(Kind::Secret, "reads the whole environment"),
        }
    }

    /// `Variable` is one that is printed, and `Export` one that the code only takes in.
    pub fn variable_role(&self) -> Role {
        if self.printing.last() == Some(&true) { Role::Variable } else { Role::Export }
    }

    pub fn variable(&mut self, name: Option<&Argument>) {
        let why = "reads a variable whose name is computed";
        self.found.value_or_opaque(self.variable_role(), self.literal(name), why);
    }
}
