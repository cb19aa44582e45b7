//! Collects the parts of a line, and files each effect under the part that has it.

use std::collections::{BTreeMap, HashSet};

use super::budget::Budget;
use super::known::{Position, Scope};
use super::part::Part;
use crate::effect::{Cause, Effect, Kind, Span, Target};

/// Each takes about a kilobyte.
const MOST_PARTS: usize = 65_000;

#[derive(Default)]
pub struct Report {
    parts: Vec<Part>,
    /// The parts at each place in the line, so that a command in a loop stays one part.
    /// Text that the line does not hold as it is shares its place with other text.
    by_place: BTreeMap<(usize, usize, Option<Box<str>>), usize>,
    /// How many `run` effects there have been.
    runs: usize,
    /// Grows with each program or script whose work is not all seen.
    pub unseen: usize,
    /// Whether anything in this shell or its parents was opaque, and so may have set variables unseen.
    pub was_opaque: bool,
}

impl Report {
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether the words of any call so far pass `test`.
    pub fn has_call(&self, test: fn(&[String]) -> bool) -> bool {
        self.parts.iter().flat_map(|part| &part.calls).any(|call| test(&call.words))
    }

    pub fn runs(&self) -> usize {
        self.runs
    }

    /// Makes the text at `span` the current part. In an existing file, only the place in it moves.
    pub fn enter(&mut self, scope: &mut Scope, budget: &mut Budget, span: Span) {
        let Scope { frame, origin, part, extent, .. } = scope;
        if let Some(origin) = origin {
            origin.position =
                if frame.is_file { Position::Byte(span.start) } else { origin.position };
            origin.call = None;
        } else {
            let (text, line_span, verbatim) =
                (frame.slice(&span), frame.line_span(&span), frame.verbatim);
            let place = (line_span.start, line_span.end, (!verbatim).then(|| text.into()));
            let index = self.by_place.entry(place).or_insert_with(|| {
                let (text, span, parent) = (text.to_owned(), line_span, *part);
                self.parts.push(Part { text, span, verbatim, parent, ..Part::default() });
                self.parts.len() - 1
            });
            *part = Some(*index);
        }
        if self.parts.len() > MOST_PARTS {
            budget.exhaust();
        }
        *extent = span;
    }

    /// The current part, which in an existing file is the one that runs the file.
    pub fn part(&mut self, scope: &Scope) -> &mut Part {
        &mut self.parts[scope.part.expect("effects are reported within a part")]
    }

    /// What is unknown in an existing file stays plain `run`, and so adds nothing.
    pub fn add(&mut self, scope: &Scope, budget: &mut Budget, effect: Effect, cause: &Span) {
        self.runs += usize::from(effect.kind == Kind::Run);
        self.unseen += usize::from(
            matches!(effect.kind, Kind::Unknown | Kind::Opaque)
                && effect.target.path().is_none()
                && !matches!(effect.target, Target::Setting(_)),
        );
        self.was_opaque |=
            effect.kind == Kind::Opaque && !matches!(effect.target, Target::Computed(_));
        let is_vague = matches!(effect.kind, Kind::Unknown | Kind::Opaque)
            || effect.kind.is_routine() && !effect.target.is_located();
        if scope.origin.is_none() || !is_vague {
            self.add_anywhere(scope, budget, effect, cause);
        }
    }

    /// For something that was not looked at, which counts in an existing file too.
    pub fn add_anywhere(
        &mut self,
        scope: &Scope,
        budget: &mut Budget,
        mut effect: Effect,
        cause: &Span,
    ) {
        effect.cause = match scope.within_part(cause) {
            span if scope.redirecting && scope.origin.is_none() => Cause::Redirect(span),
            span if span.is_empty() => Cause::Unspelled,
            span => Cause::Word(span),
        };
        effect.is_in_script = scope.origin.is_some();
        let place = scope.origin.as_ref().filter(|_| !effect.kind.is_routine());
        effect.origin = place.map(|place| place.as_origin().into());
        // Finding the line of an origin goes through the file once more.
        budget.afford(place.map_or(1, |place| place.text.len() / 512));
        push_tightly(&mut self.part(scope).effects, effect);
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
                let cause = Cause::Word(part.program.clone().unwrap_or(0..part.text.len()));
                part.effects =
                    vec![Effect { cause, ..Effect::told(Kind::Read, "changes nothing") }];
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
