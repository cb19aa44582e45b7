//! What is known of a piece of text that the shell works out.

use std::rc::Rc;
use std::sync::Arc;

use super::file_set::FileSet;
use crate::address::host_in;
use crate::catalog::{Certainty, CommandWord};
use crate::effect::{Processes, Span};
use crate::text::is_digits;

/// Stands for the computed stretch of a value's text. A computed number is `1`.
pub const HOLE: &str = "…";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Known {
    Exactly,
    /// The computed stretch is digits.
    AsNumber,
    /// The computed stretch is a harmless name, with no leading dash.
    AsWord,
    /// The computed stretch is the path of one of these files.
    AsFile(Rc<FileSet>),
    Not,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub text: String,
    pub known: Known,
    /// The processes whose ids the whole text is.
    pub processes: Option<Arc<Processes>>,
}

impl Value {
    pub fn new(text: String, known: Known) -> Value {
        Value { text, known, processes: None }
    }

    pub fn ids_of(processes: Processes) -> Value {
        Value { processes: Some(processes.into()), ..Value::number() }
    }

    /// The shell text with which a version manager switches itself on.
    pub fn activation() -> Value {
        Value::new(format!("#{HOLE}"), Known::Not)
    }

    pub fn exact(text: impl Into<String>) -> Value {
        Value::new(text.into(), Known::Exactly)
    }

    pub fn computed(known: Known) -> Value {
        Value::new(if known == Known::AsNumber { "1" } else { HOLE }.to_owned(), known)
    }

    pub fn unknown() -> Value {
        Value::computed(Known::Not)
    }

    pub fn one_of(files: FileSet) -> Value {
        Value::computed(Known::AsFile(Rc::new(files)))
    }

    pub fn number() -> Value {
        Value::computed(Known::AsNumber)
    }

    pub fn as_exact(&self) -> Option<&str> {
        (self.known == Known::Exactly).then_some(&self.text)
    }

    /// The text, if it is known but for numbers, which cannot change what code means.
    pub fn as_code(&self) -> Option<&str> {
        matches!(self.known, Known::Exactly | Known::AsNumber).then_some(&self.text)
    }

    /// Whether none of its text is known. A `…` that was typed is known.
    pub fn is_wholly_computed(&self) -> bool {
        self.known != Known::Exactly && self.text == HOLE
    }

    pub fn is_number(&self) -> bool {
        self.as_code().is_some_and(|text| is_digits(text.trim().trim_start_matches('-')))
    }

    /// Whether, as an element of a list, it stands for just one.
    pub fn is_single(&self) -> bool {
        matches!(self.known, Known::Exactly | Known::AsNumber | Known::AsWord)
    }

    pub fn push(&mut self, more: &Value) {
        use Known::*;
        self.processes = match (self.text.is_empty(), more.text.trim().is_empty()) {
            (true, _) => more.processes.clone(),
            (false, is_blank) => self.processes.take().filter(|_| is_blank),
        };
        self.known = match (&self.known, &more.known) {
            (Exactly, known) | (known, Exactly) => known.clone(),
            (AsNumber, AsNumber) => AsNumber,
            (AsNumber | AsWord, AsNumber | AsWord) => AsWord,
            _ => Not,
        };
        self.text.push_str(&more.text);
    }

    pub fn joined<'a>(values: impl IntoIterator<Item = &'a Value>, separator: &str) -> Value {
        let mut all = Value::exact("");
        for (index, value) in values.into_iter().enumerate() {
            all.text.push_str(if index > 0 { separator } else { "" });
            all.push(value);
        }
        all
    }

    /// What is known of a value that is this one or `other`.
    pub fn or(&self, other: &Value) -> Value {
        let is_word = |value: &Value| value.is_number() || *value == Value::computed(Known::AsWord);
        if self == other {
            self.clone()
        } else if self.is_number() && other.is_number() {
            Value::number()
        } else if is_word(self) && is_word(other) {
            Value::computed(Known::AsWord)
        } else {
            Value::unknown()
        }
    }
}

/// One word of a command, after expansion.
#[derive(Clone, Debug)]
pub struct Arg {
    pub value: Value,
    /// The word that it came from, in the current frame.
    pub span: Span,
    /// It is unknown and unquoted, so it could be any number of words.
    pub splits: bool,
    /// It came from a glob that matches everything in this folder.
    pub all_of: Option<String>,
    /// The glob that it came from.
    pub glob: Option<Rc<str>>,
}

impl Arg {
    pub fn new(value: Value, span: &Span) -> Arg {
        Arg { value, span: span.clone(), splits: false, all_of: None, glob: None }
    }

    pub fn exact(text: &str, span: &Span) -> Arg {
        Arg::new(Value::exact(text), span)
    }

    /// A word that no text spells out, such as a default.
    pub fn implied(text: &str) -> Arg {
        Arg::exact(text, &(0..0))
    }

    pub fn text(&self) -> &str {
        &self.value.text
    }

    pub fn as_exact(&self) -> Option<&str> {
        self.value.as_exact()
    }

    /// The same word with a stretch of its text, such as a flag's value.
    pub fn with_text(&self, text: &str) -> Arg {
        let value = Value::new(text.to_owned(), self.value.known.clone());
        Arg { value, ..self.clone() }
    }

    /// The host in an address, where it is certain.
    pub fn host(&self) -> Option<String> {
        // A computed number reads as `1`.
        let is_sure = |host: &String| {
            self.value.known != Known::AsNumber || !host.contains('1') || host == "127.0.0.1"
        };
        host_in(self.text()).filter(|host| !self.splits && is_sure(host))
    }

    pub fn as_word(&self) -> CommandWord<'_> {
        let before_hole = self.text().split(HOLE).next().unwrap_or_default();
        let hides_flag = before_hole.starts_with('-') && !before_hole.contains('=');
        let certainty = match self.value.known {
            Known::Exactly => Certainty::Exact,
            Known::AsNumber => Certainty::Shaped,
            _ if self.splits => Certainty::AnyWords,
            Known::Not if before_hole.is_empty() => Certainty::AnyWord,
            _ if hides_flag => Certainty::AnyWord,
            _ => Certainty::Shaped,
        };
        CommandWord { text: self.text(), certainty }
    }
}

/// The place of something that no word of the part spells out.
pub const UNSPELLED: Span = 0..0;

/// `args` with the items in place of `placeholder`, or else added at the end.
pub fn with_items(mut args: Vec<Arg>, items: &[Value], placeholder: Option<&str>) -> Vec<Arg> {
    let item = items.first().filter(|_| items.len() == 1).cloned().unwrap_or_else(Value::unknown);
    let mut replaced = false;
    for arg in &mut args {
        let Some(placeholder) = placeholder else { break };
        // fd and parallel have forms such as `{.}` and `{/}` for stretches of the path.
        let has_variant = placeholder == "{}"
            && ["{.}", "{/}", "{//}", "{/.}"].iter().any(|form| arg.text().contains(form));
        if has_variant || placeholder.is_empty() || placeholder.contains(HOLE) {
            arg.value = Value::unknown();
        } else if arg.text().contains(placeholder) {
            let mut value = Value::new(String::new(), arg.value.known.clone());
            for (index, stretch) in arg.text().split(placeholder).enumerate() {
                (index > 0).then(|| value.push(&item));
                value.text.push_str(stretch);
            }
            (arg.value, replaced) = (value, true);
        }
    }
    for item in items.iter().filter(|_| !replaced) {
        // Twice, as a program may use its second operand in another way than its first.
        let count = if item.known == Known::Exactly { 1 } else { 2 };
        args.extend(vec![
            Arg {
                splits: item.known == Known::Not,
                ..Arg::new(item.clone(), &(0..0))
            };
            count
        ]);
    }
    args
}

pub fn values_of(args: &[Arg]) -> Vec<Value> {
    args.iter().map(|arg| arg.value.clone()).collect()
}
