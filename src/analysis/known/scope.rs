//! Where in the line the analysis is, and what holds there.

use std::rc::Rc;

use super::input::Input;
use super::value::Arg;
use crate::effect::{Origin, Span};
use crate::text::excerpt;

/// A piece of shell text: the line, or something nested in it.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub source: Rc<str>,
    /// Where it is in the line.
    span: Span,
    pub verbatim: bool,
    /// Whether it is the whole of an existing file.
    pub is_file: bool,
}

/// A place in an existing script or recipe.
#[derive(Clone)]
pub struct ScriptPlace {
    pub file: Rc<str>,
    pub text: Rc<str>,
    pub position: Position,
    /// The word of the part that names the file.
    pub cause: Span,
    /// The latest command at this place, as an index into the calls of the part.
    pub call: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Position {
    Byte(usize),
    Line(usize),
}

/// What holds for a command and everything nested in it.
#[derive(Clone, Default)]
pub struct Scope {
    pub frame: Rc<Frame>,
    pub part: Option<usize>,
    /// The current part's place in the frame.
    pub extent: Span,
    /// Set within an existing file, whose commands are not parts of their own.
    pub origin: Option<ScriptPlace>,
    pub input: Input,
    /// The first of the line's sources that may reach this command's output.
    pub fed_from: usize,
    /// The same for a stage of a pipeline, until its command starts.
    pub upstream: Option<usize>,
    pub depth: usize,
    pub in_loop: bool,
    pub in_function: bool,
    /// In a pipeline or the background.
    pub forked: bool,
    /// Within a stage of a pipeline that is not its last.
    pub piped: bool,
    /// The command may not run, or may run more than once.
    pub conditional: bool,
    /// On another machine or in a container.
    pub elsewhere: bool,
    /// Within `[ … ]`, which looks at values without showing them.
    pub testing: bool,
    pub redirecting: bool,
    /// Within the scripts that an install of the declared packages runs.
    pub installing: bool,
    /// No path leads here, as after `exit`.
    pub unreached: bool,
}

impl Scope {
    pub fn of_line(line: &str) -> Scope {
        let frame =
            Frame { source: line.into(), span: 0..line.len(), verbatim: true, is_file: false };
        Scope { frame: Rc::new(frame), ..Scope::default() }
    }

    /// `span` within the current part's text; empty if the part does not spell it out.
    pub fn within_part(&self, span: &Span) -> Span {
        let extent = &self.extent;
        match &self.origin {
            Some(origin) => origin.cause.clone(),
            None if extent.start <= span.start && span.end <= extent.end => {
                span.start - extent.start..span.end - extent.start
            }
            None => 0..0,
        }
    }

    /// A word as a person would recognise it.
    pub fn spelling(&self, arg: &Arg) -> String {
        let written = self.frame.slice(&arg.span);
        let shows_value = arg.as_exact().is_some() || written.is_empty();
        excerpt(if shows_value { arg.text() } else { written }, 80)
    }
}

impl Frame {
    pub fn line_span(&self, span: &Span) -> Span {
        match self.verbatim {
            true => self.span.start + span.start..self.span.start + span.end,
            false => self.span.clone(),
        }
    }

    pub fn slice(&self, span: &Span) -> &str {
        self.source.get(span.clone()).unwrap_or_default()
    }

    /// The frame for `text`, which the word at `span` holds or leads to.
    pub fn nest(&self, text: &str, span: &Span) -> Rc<Frame> {
        let outer = self.line_span(span);
        let offset = self.verbatim.then(|| self.slice(span).find(text)).flatten();
        let span =
            offset.map_or(outer.clone(), |at| outer.start + at..outer.start + at + text.len());
        Rc::new(Frame { source: text.into(), span, verbatim: offset.is_some(), is_file: false })
    }

    pub fn of_file(text: Rc<str>) -> Rc<Frame> {
        Rc::new(Frame { source: text, span: 0..0, verbatim: false, is_file: true })
    }
}

impl ScriptPlace {
    pub fn as_origin(&self) -> Origin {
        let (line, text) = match self.position {
            Position::Byte(at) => {
                let before = &self.text[..self.text.floor_char_boundary(at)];
                let start = before.rfind('\n').map_or(0, |at| at + 1);
                (before.matches('\n').count() + 1, self.text[start..].lines().next())
            }
            Position::Line(line) => (line, self.text.lines().nth(line.saturating_sub(1))),
        };
        let text = text.unwrap_or_default().trim();
        // Minified code is one long line, of which each effect would keep a copy.
        let text = text[..text.floor_char_boundary(2000)].to_owned();
        Origin { file: self.file.to_string(), line, text, call: self.call }
    }
}
