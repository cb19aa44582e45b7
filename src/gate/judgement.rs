//! A line with its parts and their rulings, and what a person or agent is told of it.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::Gate;
use super::saving::Forecast;
use super::trust::TrustChanges;
use crate::analysis::Part;
use crate::effect::{Effect, Kind, Recovery, Span, Target};
use crate::places::Places;
use crate::policy::{Approvals, Decision, Ruling, Verdict, decide};
use crate::preview::at_stake;
use crate::store::session::Fingerprint;
use crate::syntax::Shell;
use crate::text::digest;

pub struct Judgement {
    pub line: String,
    pub shell: Shell,
    pub places: Rc<Places>,
    pub parts: Vec<Part>,
    pub decision: Decision,
    /// The project's unaccepted settings and entries, if accepting them would allow the line.
    pub untrusted: Option<TrustChanges>,
    /// Why a model did not settle the question, one line each.
    pub notes: Vec<String>,
    /// How such a question can be spared from now on.
    pub hint: Option<String>,
    /// What a yes does to its confinement.
    pub terms: Option<&'static str>,
    pub(super) forecast: Option<Forecast>,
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
    /// The targets of the rest.
    pub others: Vec<&'a Target>,
    /// The one of them that is least likely to be undone.
    bleakest: &'a Effect,
    places: &'a Places,
}

impl<'a> Finding<'a> {
    fn add(&mut self, effect: &'a Effect) {
        self.others.extend((effect.target != self.effect.target).then_some(&effect.target));
        let rank = |recovery| match recovery {
            Recovery::NothingLost => 0,
            Recovery::Saved | Recovery::SavedPrecious => 2,
            Recovery::NotSurveyed if effect.kind != Kind::Destroy => 1,
            Recovery::NotSurveyed | Recovery::Unsaved(_) => 3,
        };
        if rank(effect.recovery) > rank(self.bleakest.recovery) {
            self.bleakest = effect;
        }
    }

    /// For a question about a loss, whether it can be undone.
    pub fn prospect(&self) -> Option<String> {
        self.bleakest.prospect().filter(|_| self.ruling.verdict == Verdict::Ask)
    }

    pub fn can_be_undone(&self) -> Option<bool> {
        self.bleakest.can_be_undone()
    }

    pub fn summary(&self) -> String {
        let first = self.effect.describe(self.places);
        match self.others.len() {
            count @ 1.. if self.effect.target.path().is_some() => {
                format!("{first}, and {count} more")
            }
            _ => first,
        }
    }

    /// What is at stake or else the script's line, whether it can be undone, why it is asked every time, and what nearly allows it.
    pub fn details(&self, stake: Option<&str>) -> Vec<String> {
        let origin = || self.effect.origin.as_ref().map(ToString::to_string);
        let Ruling { ground, near_miss, .. } = self.ruling;
        let asked_by = self.ruling.needs_person().then(|| format!("asked every time, by {ground}"));
        let stake = stake.map(str::to_owned).or_else(origin);
        [stake, self.prospect(), asked_by, near_miss.clone()].into_iter().flatten().collect()
    }
}

impl Judgement {
    pub fn new(
        gate: &Gate,
        line: &str,
        shell: Shell,
        parts: Vec<Part>,
        approvals: &Approvals,
    ) -> Self {
        Judgement {
            decision: decide(line, &parts, &gate.settings.policy, approvals),
            line: line.to_owned(),
            shell,
            places: gate.places.clone(),
            parts,
            untrusted: None,
            notes: Vec::new(),
            hint: None,
            terms: None,
            forecast: None,
            stakes: OnceCell::new(),
        }
    }

    /// Of several readings of a command, the strictest decides. Those that are alike keep their order.
    pub fn strictest_first(readings: &mut [Judgement]) {
        readings.sort_by_key(|judgement| std::cmp::Reverse(judgement.gravity()));
    }

    /// Tells this command from any other in a session's approvals, which are stored, so it must not change.
    pub fn key(&self) -> String {
        let shell = match self.shell {
            // An agent whose shell is in doubt shares its approvals with the same session's bash.
            Shell::Bash | Shell::BashOrZsh => "Bash",
            Shell::Zsh => "Zsh",
            Shell::Powershell => "Powershell",
        };
        digest(format!("{shell}\0{:?}\0{}", self.places.cwd, self.line))
    }

    /// What is at stake in a finding. Only a command that asks pays for the look.
    pub fn stake(&self, finding: &Finding) -> Option<&str> {
        self.look_at_stakes();
        self.known_stake(finding)
    }

    pub(super) fn look_at_stakes(&self) {
        if self.decision.verdict == Verdict::Ask {
            self.stakes.get_or_init(|| at_stake(&self.parts, &self.places));
        }
    }

    /// The same, if somebody has been shown it already.
    pub(super) fn known_stake(&self, finding: &Finding) -> Option<&str> {
        self.stakes.get()?[finding.place.0][finding.place.1].as_deref()
    }

    pub(super) fn fingerprints(&self) -> Vec<Fingerprint> {
        self.parts
            .iter()
            .flat_map(|part| &part.scripts)
            .map(|script| Fingerprint::of(script))
            .collect()
    }

    fn gravity(&self) -> (Verdict, Option<Kind>) {
        let verdict = self.decision.verdict;
        let against =
            self.ruled().filter(|(.., it)| verdict != Verdict::Allow && it.verdict == verdict);
        (verdict, against.map(|(_, effect, _)| effect.kind).max())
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
                // The files of a glob are one finding, whatever is noted of each.
                let what = effect.target.path().map_or(Err(effect.gist()), |_| Ok(effect.action));
                let key = (effect.kind, &effect.cause, effect.script_line(), ruling.verdict, what);
                match *groups.entry(key).or_insert(findings.len()) {
                    group if group < findings.len() => findings[group].add(effect),
                    _ => findings.push(Finding {
                        place: (index, position),
                        effect,
                        ruling,
                        span: part.line_span(&effect.cause),
                        others: Vec::new(),
                        bleakest: effect,
                        places: &self.places,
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
            let is_in_part = |earlier: &&Finding| earlier.place.0 == finding.place.0;
            let mut in_part = deciding.iter().rev().take_while(is_in_part).take(16);
            if !in_part.any(|earlier| {
                earlier.effect.gist() == finding.effect.gist()
                    && earlier.ruling.ground == finding.ruling.ground
            }) {
                deciding.push(finding);
            }
        }
        deciding
    }

    /// The ruling that is named as the reason.
    pub fn chief_ruling(&self) -> &Ruling {
        let rulings = self.decision.rulings.iter().flatten();
        let deciding = rulings.filter(|ruling| ruling.verdict == self.decision.verdict);
        deciding
            .reduce(|chief, ruling| if ruling.by > chief.by { ruling } else { chief })
            .expect("a line has a part, and a part an effect")
    }

    /// The parts that need the question.
    pub fn asking_parts(&self) -> impl Iterator<Item = &Part> {
        let asks = |rulings: &[Ruling]| rulings.iter().any(|ruling| ruling.verdict == Verdict::Ask);
        let ruled = self.parts.iter().zip(&self.decision.rulings);
        ruled.filter(move |(_, rulings)| asks(rulings)).map(|(part, _)| part)
    }

    /// Whether no list or approval can ever stand in for a person.
    pub fn always_asks(&self) -> bool {
        self.ruled().any(|(_, _, ruling)| ruling.needs_person())
    }
}
