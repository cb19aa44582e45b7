//! A line with its parts and their rulings, and what a person or agent is told of it.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::trust::Changes;
use crate::analysis::Part;
use crate::effect::{Effect, Kind, Span};
use crate::policy::{By, Decision, Ruling, Verdict};

pub struct Judgement {
    pub line: String,
    pub parts: Vec<Part>,
    pub decision: Decision,
    /// The project's unaccepted settings and entries, if accepting them would allow the line.
    pub untrusted: Option<Changes>,
    /// Why a model did not settle the question, one line each.
    pub notes: Vec<String>,
    pub(super) stakes: OnceCell<Vec<Vec<Option<String>>>>,
}

/// The effects of one part that share a kind, a cause and a ruling, such as those of a glob.
pub struct Finding<'a> {
    /// The indices of the part and of the first such effect.
    pub place: (usize, usize),
    pub effect: &'a Effect,
    pub ruling: &'a Ruling,
    /// The cause's place in the line.
    pub span: Span,
    others: usize,
}

impl Finding<'_> {
    pub fn summary(&self) -> String {
        match self.others {
            0 => self.effect.summary.clone(),
            count => format!("{}, and {count} more", self.effect.summary),
        }
    }

    pub fn stake<'s>(&self, stakes: &'s [Vec<Option<String>>]) -> Option<&'s str> {
        stakes.get(self.place.0)?.get(self.place.1)?.as_deref()
    }
}

impl Judgement {
    /// Of several readings of a command, the one that decides; the first, where they are alike.
    pub fn strictest(mut judged: Vec<Judgement>) -> Judgement {
        judged.sort_by_key(|judgement| std::cmp::Reverse(judgement.gravity()));
        judged.swap_remove(0)
    }

    pub fn gravity(&self) -> (Verdict, Option<Kind>) {
        let verdict = self.decision.verdict;
        (
            verdict,
            self.ruled()
                .filter(|(_, _, ruling)| verdict != Verdict::Allow && ruling.verdict == verdict)
                .map(|(_, effect, _)| effect.kind)
                .max(),
        )
    }

    pub fn ruled(&self) -> impl Iterator<Item = (&Part, &Effect, &Ruling)> {
        let parts = self.parts.iter().zip(&self.decision.rulings);
        parts.flat_map(|(part, rulings)| {
            part.effects.iter().zip(rulings).map(move |(effect, ruling)| (part, effect, ruling))
        })
    }

    /// Part by part, the gravest first.
    pub fn findings(&self) -> Vec<Finding<'_>> {
        let mut findings: Vec<Finding> = Vec::new();
        for (index, (part, rulings)) in self.parts.iter().zip(&self.decision.rulings).enumerate() {
            let (start, mut groups) = (findings.len(), HashMap::new());
            for (position, (effect, ruling)) in part.effects.iter().zip(rulings).enumerate() {
                let verb = effect.summary.split(' ').next();
                let is_on_path = matches!(
                    effect.target,
                    crate::effect::Target::File(_) | crate::effect::Target::Tree(_)
                );
                let key = (
                    effect.kind,
                    &effect.cause,
                    &effect.origin,
                    ruling.verdict,
                    if is_on_path { verb } else { Some(&*effect.summary) },
                );
                match *groups.entry(key).or_insert(findings.len()) {
                    group if group < findings.len() => {
                        findings[group].others += usize::from(is_on_path)
                    }
                    _ => findings.push(Finding {
                        place: (index, position),
                        effect,
                        ruling,
                        span: part.line_span(&effect.cause),
                        others: 0,
                    }),
                }
            }
            findings[start..].sort_by_key(|finding| std::cmp::Reverse(finding.effect.kind));
        }
        findings
    }

    /// The findings that bring the verdict, without those that another says already.
    pub fn deciding(&self) -> Vec<Finding<'_>> {
        let mut deciding: Vec<Finding> = Vec::new();
        for finding in self
            .findings()
            .into_iter()
            .filter(|finding| finding.ruling.verdict == self.decision.verdict)
        {
            let mut in_part = deciding
                .iter()
                .rev()
                .take_while(|earlier| earlier.place.0 == finding.place.0)
                .take(16);
            if !in_part.any(|earlier| {
                earlier.effect.summary == finding.effect.summary
                    && earlier.ruling.ground == finding.ruling.ground
            }) {
                deciding.push(finding);
            }
        }
        deciding
    }

    /// The ruling that is named as the reason.
    pub fn chief_ruling(&self) -> &Ruling {
        let deciding = self
            .decision
            .rulings
            .iter()
            .flatten()
            .filter(|ruling| ruling.verdict == self.decision.verdict);
        deciding
            .reduce(|chief, ruling| if ruling.by > chief.by { ruling } else { chief })
            .expect("a line has a part, and a part an effect")
    }

    /// The parts that need the question.
    pub fn asking_parts(&self) -> impl Iterator<Item = &Part> {
        let asks = |rulings: &[Ruling]| rulings.iter().any(|ruling| ruling.verdict == Verdict::Ask);
        self.parts
            .iter()
            .zip(&self.decision.rulings)
            .filter(move |(_, rulings)| asks(rulings))
            .map(|(part, _)| part)
    }

    /// Whether no list or approval can ever stand in for a person.
    pub fn always_asks(&self) -> bool {
        self.ruled().any(|(_, _, ruling)| ruling.needs_person())
    }

    /// Whether the `developer` profile would have spared the question.
    pub fn is_routine(&self) -> bool {
        let mut asking = self.ruled().filter(|(_, _, ruling)| ruling.verdict == Verdict::Ask);
        asking.all(|(_, effect, ruling)| {
            ruling.by == By::Profile && matches!(effect.kind, Kind::Write | Kind::Run)
        })
    }
}
