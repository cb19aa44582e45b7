//! Collects what a reader finds.

use super::{Fact, LineFact};
use crate::catalog::Role;
use crate::effect::{Action, Effect, Kind};

#[derive(Default)]
pub struct Facts {
    /// The byte offset that new findings are put at.
    pub at: usize,
    facts: Vec<(usize, Fact)>,
}

impl Facts {
    pub fn add(&mut self, fact: Fact) {
        self.facts.push((self.at, fact));
    }

    pub fn effect(&mut self, kind: Kind, summary: impl Into<String>) {
        self.act(kind, Action::usual_for(kind), summary);
    }

    pub fn act(&mut self, kind: Kind, action: Action, summary: impl Into<String>) {
        self.add(Fact::Effect(Effect { action, ..Effect::told(kind, summary) }));
    }

    pub fn opaque(&mut self, summary: impl Into<String>) {
        self.effect(Kind::Opaque, summary);
    }

    pub fn unread(&mut self, summary: &str) {
        self.add(Fact::Unread(summary.to_owned()));
    }

    pub fn value(&mut self, role: Role, value: impl Into<String>) {
        let value = value.into();
        let is_output = matches!(value.as_str(), "/dev/stdout" | "/dev/stderr");
        if !(is_output && matches!(role, Role::Write | Role::Create)) {
            self.add(Fact::Value(role, value));
        }
    }

    /// The value if the text shows it, and otherwise `opaque`.
    pub fn value_or_opaque(&mut self, role: Role, value: Option<impl Into<String>>, summary: &str) {
        match value {
            Some(value) => self.value(role, value),
            None => self.opaque(summary),
        }
    }

    pub fn into_facts(self) -> impl Iterator<Item = Fact> {
        self.facts.into_iter().map(|(_, fact)| fact)
    }

    /// The findings in the order of `text`, whose lines are counted only once.
    pub fn with_lines(mut self, text: &str) -> Vec<LineFact> {
        self.facts.sort_by_key(|(at, _)| *at);
        self.facts.dedup();
        let (mut line, mut counted) = (1, 0);
        let locate = |(at, fact)| {
            let passed = text.as_bytes().get(counted..at).unwrap_or_default();
            line += passed.iter().filter(|&&byte| byte == b'\n').count();
            counted = at;
            LineFact { line, fact }
        };
        self.facts.into_iter().map(locate).collect()
    }
}
