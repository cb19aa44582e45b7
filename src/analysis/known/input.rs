//! What is known of the input of a command.

use std::rc::Rc;

use super::value::{Arg, HOLE, Known, Value};

/// What `<(…)` expands to.
pub const PROCESS_PATH: &str = "/dev/fd/63";

#[derive(Clone, Default)]
pub enum Input {
    #[default]
    Inherited,
    /// From elsewhere on the line, with nothing known of it.
    Unknown,
    /// A here-document or here-string. It is shared, as every scope within its command has a copy.
    Text(Rc<Value>),
    Pipe(Rc<Value>),
    File(Arg),
}

impl Input {
    /// The input of several commands, of which an earlier one may have taken some.
    pub fn shared(self) -> Input {
        match self {
            Input::Inherited => Input::Inherited,
            input if input.value().known == Known::Exactly => Input::Unknown,
            input => Input::Pipe(input.value().into()),
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Input::Text(value) | Input::Pipe(value) => Value::clone(value),
            Input::Inherited | Input::Unknown | Input::File(_) => Value::unknown(),
        }
    }

    /// What is known of any one line.
    pub fn line(&self) -> Value {
        any_line(self.value())
    }
}

pub fn numbered_line() -> Value {
    Value::new(format!("1:{HOLE}"), Known::Not)
}

pub fn any_line(text: Value) -> Value {
    match text {
        text if text.is_number() => Value { processes: text.processes, ..Value::number() },
        text if text.is_wholly_computed() || text == numbered_line() => text,
        _ => Value::unknown(),
    }
}
