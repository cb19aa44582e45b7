//! Keeps track of which part is being analysed, and files effects under it.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use super::Analyzer;
use super::part::Part;
use super::shell::output::Input;
use crate::effect::{Effect, Kind, Span, Target};
use crate::text::excerpt;

/// The cause of an effect that no word of the part spells out, so that no pattern can be about it.
pub const UNSPELLED: Span = 0..0;

/// Each takes about a kilobyte.
const MOST_PARTS: usize = 65_000;

/// A piece of shell text: the line, or something nested in it.
#[derive(Debug, PartialEq, Eq)]
pub struct Frame {
    pub source: Rc<str>,
    /// Where it is in the line.
    span: Span,
    verbatim: bool,
    /// Whether it is the whole of an existing file.
    pub is_file: bool,
}

/// A place in an existing script or recipe.
#[derive(Clone)]
pub struct Origin {
    pub file: Rc<str>,
    pub text: Rc<str>,
    pub position: Position,
    /// The word of the part that names the file.
    cause: Span,
}

#[derive(Clone, Copy)]
pub enum Position {
    Byte(usize),
    Line(usize),
}

/// What holds for a command and everything nested in it.
#[derive(Clone)]
pub struct Scope {
    pub frame: Rc<Frame>,
    part: Option<usize>,
    /// The current part's place in the frame.
    extent: Span,
    /// Set within an existing file, whose commands are not parts of their own.
    pub origin: Option<Origin>,
    pub input: Input,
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
    /// No path leads here, as after `exit`.
    pub unreached: bool,
}

impl Scope {
    pub fn of_line(line: &str) -> Scope {
        Scope {
            frame: Rc::new(Frame {
                source: line.into(),
                span: 0..line.len(),
                verbatim: true,
                is_file: false,
            }),
            part: None,
            extent: 0..0,
            origin: None,
            input: Input::Inherited,
            depth: 0,
            in_loop: false,
            in_function: false,
            forked: false,
            piped: false,
            conditional: false,
            elsewhere: false,
            testing: false,
            redirecting: false,
            unreached: false,
        }
    }
}

#[derive(Default)]
pub struct Record {
    parts: Vec<Part>,
    /// The parts at each place in the line, so that a command in a loop stays one part.
    /// Text that the line does not hold as it is shares its place with other text.
    by_place: BTreeMap<(usize, usize, Option<Box<str>>), usize>,
    /// How many `run` effects there have been.
    pub runs: usize,
}

impl Record {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn into_parts(mut self) -> Vec<Part> {
        for part in &mut self.parts {
            if part.effects.len() > 1 {
                let mut seen = HashSet::new();
                let first: Vec<_> = part.effects.iter().map(|effect| seen.insert(effect)).collect();
                let mut first = first.into_iter();
                part.effects.retain(|_| first.next().unwrap_or(true));
            }
            if part.effects.is_empty() {
                let cause = part.program.clone().unwrap_or(0..part.text.len());
                part.effects = vec![Effect::new(Kind::Read, "changes nothing", cause)];
            }
        }
        self.parts
    }
}

/// Most lists in a part hold one item, and `push` alone would make room for four.
pub fn push_tightly<T>(list: &mut Vec<T>, item: T) {
    list.reserve_exact(usize::from(list.is_empty()));
    list.push(item);
}

impl Frame {
    fn line_span(&self, span: &Span) -> Span {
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

impl Origin {
    fn describe(&self) -> String {
        let (line, text) = match self.position {
            Position::Byte(at) => {
                let before = &self.text[..self.text.floor_char_boundary(at)];
                let start = before.rfind('\n').map_or(0, |at| at + 1);
                (before.matches('\n').count() + 1, self.text[start..].lines().next())
            }
            Position::Line(line) => (line, self.text.lines().nth(line.saturating_sub(1))),
        };
        let text = text.unwrap_or_default();
        format!("{}:{line}: {}", self.file, excerpt(text.trim(), 100))
    }
}

impl Analyzer<'_> {
    /// Runs `work`, then undoes its changes to the scope.
    pub(super) fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` with the text at `span` as the current part.
    pub(super) fn in_part<T>(&mut self, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        self.scoped(|this| {
            let Scope { frame, origin, part, extent, .. } = &mut this.scope;
            match origin {
                Some(origin) if frame.is_file => origin.position = Position::Byte(span.start),
                Some(_) => {}
                None => {
                    let (text, line_span) = (frame.slice(&span), frame.line_span(&span));
                    let Record { parts, by_place, .. } = &mut this.record;
                    let verbatim = frame.verbatim;
                    let place = (line_span.start, line_span.end, (!verbatim).then(|| text.into()));
                    let index = by_place.entry(place).or_insert_with(|| {
                        this.budget = if parts.len() < MOST_PARTS { this.budget } else { 0 };
                        let (text, span, parent) = (text.to_owned(), line_span, *part);
                        parts.push(Part { text, span, verbatim, parent, ..Part::default() });
                        parts.len() - 1
                    });
                    *part = Some(*index);
                }
            }
            *extent = span;
            work(this)
        })
    }

    /// Runs `work` inside an existing file, whose effects go to the current part with `cause` as their cause.
    pub(super) fn in_file<T>(
        &mut self,
        file: &str,
        text: Rc<str>,
        cause: &Span,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.scoped(|this| {
            let cause = this.within_part(cause);
            this.scope.origin =
                Some(Origin { file: file.into(), text, position: Position::Line(1), cause });
            work(this)
        })
    }

    /// The current part, which in an existing file is the one that runs the file.
    pub(super) fn part(&mut self) -> &mut Part {
        &mut self.record.parts[self.scope.part.expect("effects are reported within a part")]
    }

    /// The current part, unless this is only a line of a file that it runs.
    pub(super) fn own_part(&mut self) -> Option<&mut Part> {
        self.scope.origin.is_none().then(|| self.part())
    }

    /// `span` within the current part's text; empty if the part does not spell it out.
    pub(super) fn within_part(&self, span: &Span) -> Span {
        let extent = &self.scope.extent;
        match &self.scope.origin {
            Some(origin) => origin.cause.clone(),
            None if extent.start <= span.start && span.end <= extent.end => {
                span.start - extent.start..span.end - extent.start
            }
            None => 0..0,
        }
    }

    pub(super) fn report(&mut self, kind: Kind, summary: impl Into<String>, cause: &Span) {
        self.report_on(Target::Unnamed, kind, summary, cause);
    }

    pub(super) fn report_on(
        &mut self,
        target: Target,
        kind: Kind,
        summary: impl Into<String>,
        cause: &Span,
    ) {
        self.record.runs += usize::from(kind == Kind::Run);
        // What is unknown in an existing file stays plain `run`.
        let adds_nothing = matches!(kind, Kind::Unknown | Kind::Opaque)
            || kind <= Kind::Run && target == Target::Unnamed;
        if self.scope.origin.is_none() || !adds_nothing {
            self.add_effect(target, kind, summary.into(), cause);
        }
    }

    /// Reports that something was not looked at, which counts in an existing file too.
    pub(super) fn report_unread(&mut self, summary: impl Into<String>, cause: &Span) {
        self.add_effect(Target::Unnamed, Kind::Opaque, summary.into(), cause);
    }

    fn add_effect(&mut self, target: Target, kind: Kind, summary: String, cause: &Span) {
        let origin = self.scope.origin.as_ref();
        let effect = Effect {
            kind,
            summary,
            cause: self.within_part(cause),
            target,
            by_redirect: self.scope.redirecting && origin.is_none(),
            origin: origin.filter(|_| kind > Kind::Run).map(Origin::describe),
        };
        // Describing an origin goes through the file once more.
        self.afford(effect.origin.as_ref().and(origin).map_or(1, |origin| origin.text.len() / 512));
        push_tightly(&mut self.part().effects, effect);
    }

    pub(super) fn opaque(&mut self, summary: impl Into<String>, cause: &Span) {
        self.report(Kind::Opaque, summary, cause);
    }

    /// Makes the text at `span` a part with this one effect.
    pub(super) fn report_whole(&mut self, span: Span, kind: Kind, summary: &str) {
        self.in_part(span.clone(), |this| this.report(kind, summary, &span));
    }
}
