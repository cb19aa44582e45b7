//! Commands as written: nothing is expanded or looked up. Spans are bytes of the parsed text.

use std::rc::Rc;

use crate::effect::Span;

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Simple(Simple),
    Pipeline(Vec<Command>),
    Sequence(Vec<Command>),
    /// `a && b || c`: the first command, then each with the outcome that it waits for.
    Chain(Box<Command>, Vec<(Status, Command)>),
    Background(Box<Command>),
    Not(Box<Command>),
    Timed(Box<Command>),
    Subshell(Box<Command>),
    If {
        condition: Box<Command>,
        then: Box<Command>,
        otherwise: Box<Command>,
    },
    /// `while` and `until`.
    Loop {
        condition: Box<Command>,
        continues_on: Status,
        body: Box<Command>,
    },
    For {
        head: Span,
        name: String,
        words: Vec<Word>,
        body: Box<Command>,
    },
    /// `words` holds the subject and every pattern.
    Case {
        head: Span,
        subject: Word,
        /// Each with its patterns.
        arms: Vec<(Vec<Word>, Command)>,
        falls_through: bool,
    },
    Function {
        span: Span,
        name: String,
        body: Rc<Command>,
    },
    /// `(( … ))`
    Arithmetic(Word),
    /// `[[ … ]]`: each operand, with the operator that takes it.
    Test {
        span: Span,
        operands: Vec<(String, Word)>,
    },
    Redirected {
        span: Span,
        body: Box<Command>,
        redirects: Vec<Redirect>,
    },
    /// Text that is not valid, or that the parser may read differently from bash.
    Unreadable {
        span: Span,
        why: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success,
    Failure,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Simple {
    pub span: Span,
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    /// The `NAME=value` words of `export`, `local` and the like, which are not among `words`.
    pub declarations: Vec<Assignment>,
    pub redirects: Vec<Redirect>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Assignment {
    pub span: Span,
    pub name: String,
    pub subscript: Option<Vec<Piece>>,
    pub appends: bool,
    pub value: Assigned,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Assigned {
    Scalar(Word),
    Array(Vec<Word>),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Redirect {
    pub span: Span,
    /// The descriptor, with the operator's default filled in.
    pub fd: i32,
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    /// `>&` and `<&`, whose target is a descriptor, `-` or a file.
    Duplicate,
    /// A here-document or here-string, whose target is the text.
    Text,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Word {
    pub span: Span,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    Text {
        text: String,
        quoted: bool,
    },
    Parameter(Box<Parameter>),
    /// `$(…)` or backticks, to be parsed when it is visited.
    Command {
        text: String,
        span: Span,
        quoted: bool,
    },
    /// `<(…)` or `>(…)`.
    Process {
        text: String,
        span: Span,
    },
    Arithmetic(Vec<Piece>),
    /// The `$` of `$"…"`, which asks bash for a translation.
    Translation,
}

/// `$name`, or `${` prefix name `[subscript]` operator argument `}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    pub prefix: Option<char>,
    pub name: String,
    pub subscript: Option<Vec<Piece>>,
    pub operator: &'static str,
    pub argument: Vec<Piece>,
    pub quoted: bool,
    /// Written without braces.
    pub is_bare: bool,
}
