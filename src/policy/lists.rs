//! Whether a whitelist entry or a `safeCommands` pattern allows an effect.

use std::path::Path;
use std::rc::Rc;

use super::pattern::coverage::{Cover, Subject, cover, without_redirects};
use super::{Approvals, By, Pattern, Ruling, Sourced, Verdict, WhitelistEntry};
use crate::analysis::Part;
use crate::effect::{Effect, Kind};
use crate::text::excerpt;

/// The look-up of one effect.
pub struct Lists<'a> {
    line: &'a str,
    parts: &'a [Part],
    part: &'a Part,
    effect: &'a Effect,
    /// Why the last thing that nearly allowed it does not.
    pub near_miss: Option<String>,
}

impl<'a> Lists<'a> {
    pub fn new(line: &'a str, parts: &'a [Part], part: &'a Part, effect: &'a Effect) -> Self {
        Lists { line, parts, part, effect, near_miss: None }
    }

    pub fn whitelist(&mut self, approvals: &Approvals, project: Option<&Path>) -> Option<Ruling> {
        let exact = approvals.entries.iter().find_map(|Sourced { value, source }| match value {
            WhitelistEntry::Exact(command) => self.exact(command.trim(), source, project),
            WhitelistEntry::Pattern(_) => None,
        });
        let patterns = approvals.entries.iter().filter_map(|entry| match &entry.value {
            WhitelistEntry::Pattern(pattern) => Some((pattern, &entry.source)),
            WhitelistEntry::Exact(_) => None,
        });
        let ruling = exact.or_else(|| self.pattern(By::Whitelist, "whitelist", patterns))?;
        if !approvals.scripts.covers(self.part, self.effect, project, approvals.scripts_changed) {
            self.near_miss =
                Some("it is whitelisted, but its script has gained this effect since".into());
            return None;
        }
        Some(ruling)
    }

    pub fn safe_commands(&mut self, safe: &[Sourced<Pattern>]) -> Option<Ruling> {
        let patterns = safe.iter().map(|safe| (&safe.value, &safe.source));
        self.pattern(By::SafeCommands, "safeCommands", patterns)
    }

    fn exact(&mut self, command: &str, source: &str, project: Option<&Path>) -> Option<Ruling> {
        let is_bare =
            |outer: &Part| without_redirects(outer) == command && self.is_before_redirects(outer);
        let is_it = |outer: &&Part| outer.text == command || is_bare(outer);
        let is_steered = command != self.line.trim()
            && (self.enclosing().filter(is_it).last()?.steered || self.is_fed());
        let is_on_path = self.effect.target.path().is_some();
        let is_grave = self.effect.kind.is_grave();
        let gap = if is_grave && is_steered {
            "after a `cd`, or with variables or input from the line; whitelist the whole line"
        } else if is_grave && is_on_path && project.is_some_and(|project| self.has_left(project)) {
            "outside the project"
        } else {
            let ground = format!("the whitelist entry `{command}` ({source})");
            return Some(Ruling::new(Verdict::Allow, By::Whitelist, ground));
        };
        self.near_miss = Some(format!("the whitelist entry `{command}` does not cover this {gap}"));
        None
    }

    /// The part, then each part that it is nested in.
    fn enclosing(&self) -> impl Iterator<Item = &'a Part> {
        std::iter::successors(Some(self.part), |part| part.parent.map(|index| &self.parts[index]))
    }

    /// Whether the command runs outside its project, after a `cd` in an earlier call. An entry for
    /// `rm -r build` was not meant for `~/build`.
    fn has_left(&self, project: &Path) -> bool {
        let own_calls = self.part.own_calls();
        !self.part.steered
            && own_calls.filter_map(|call| call.cwd.as_ref()).any(|cwd| !cwd.starts_with(project))
    }

    /// Whether the effect comes from code that the part, or one around it, reads from its input.
    fn is_fed(&self) -> bool {
        let runs_input = |effect: &Effect| {
            effect.cause.span().is_none() && matches!(effect.kind, Kind::Run | Kind::Opaque)
        };
        self.effect.cause.span().is_none() && !self.effect.target.is_located()
            || self.enclosing().any(|outer| outer.effects.iter().any(runs_input))
    }

    /// Whether the effect comes from the words of `outer`, and not from its redirects.
    fn is_before_redirects(&self, outer: &Part) -> bool {
        let end = without_redirects(outer).len();
        match std::ptr::eq(outer, self.part) {
            true => {
                self.effect.cause.span().is_none_or(|word| word.end <= end)
                    && !outer.text[end..].contains('<')
            }
            false => outer.verbatim && self.part.span.end <= outer.span.start + end,
        }
    }

    /// What a pattern is tried on: the part, those around it, and the whole line.
    fn subjects(&self) -> Vec<Subject<'a>> {
        let (part, mut subjects) = (self.part, Vec::new());
        let lies_in =
            |outer: &Part| outer.verbatim && part.verbatim && outer.span.start <= part.span.start;
        let holds_part = |outer: &&Part| std::ptr::eq(*outer, part) || lies_in(outer);
        for outer in self.enclosing().filter(holds_part) {
            let offset = part.span.start - outer.span.start;
            let bare = Some(without_redirects(outer))
                .filter(|bare| *bare != outer.text && self.is_before_redirects(outer));
            let texts = [outer.text.as_str()].into_iter().chain(bare);
            subjects.extend(texts.map(|text| Subject { text, offset, is_whole_line: false }));
        }
        let (text, indent) = (self.line.trim(), self.line.len() - self.line.trim_start().len());
        let offset = part.span.start.checked_sub(indent);
        if let Some(offset) = offset.filter(|_| part.verbatim && part.text != text) {
            subjects.push(Subject { text, offset, is_whole_line: true });
        }
        subjects
    }

    fn pattern<'p>(
        &mut self,
        by: By,
        list: &str,
        patterns: impl Iterator<Item = (&'p Pattern, &'p Rc<str>)>,
    ) -> Option<Ruling> {
        let (part, effect, subjects) = (self.part, self.effect, self.subjects());
        for (pattern, source) in patterns {
            let ground = || format!("the {list} pattern `{}` ({source})", pattern.source());
            let mut covers = subjects.iter().map(|subject| cover(pattern, subject, part, effect));
            let of_part = covers.next()?;
            if of_part == Cover::Covers || covers.any(|cover| cover == Cover::Covers) {
                return Some(Ruling::new(Verdict::Allow, by, ground()));
            } else if of_part == Cover::NotAbout {
                let cause = match effect.cause.span() {
                    None => "what it acts on".to_owned(),
                    Some(word) => format!("`{}`", excerpt(&part.text[word.clone()], 40)),
                };
                let remedy = "add a pattern or exact entry that does";
                self.near_miss =
                    Some(format!("{} matches, but does not spell out {cause}; {remedy}", ground()));
            }
        }
        None
    }
}
