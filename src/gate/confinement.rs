//! What an answer grants a confined command, and the question when the kernel cannot hold it to that.

use std::path::PathBuf;

use super::answer::Permit;
use super::{Gate, Judgement};
use crate::config::Requirement;
use crate::confine::{Boundary, Grant, Level, Support};
use crate::effect::{Effect, Kind};
use crate::policy::{By, Ruling, Verdict};
use crate::store::log::Decider;

impl Gate {
    pub fn required_level(&self) -> Level {
        match self.settings.confine.require {
            Requirement::Basic => Level::Basic,
            Requirement::Full => Level::Full,
        }
    }

    /// Why `support` is less than the settings require, if it is.
    pub fn shortfall(&self, support: &Support) -> Option<String> {
        let required = self.required_level();
        (support.level < required)
            .then(|| format!("needs {} confinement, and this machine offers {support}", required))
    }

    /// What a permitted command may do within its boundary; `None` if it runs without one.
    pub fn grant(&self, Permit { answer, .. }: &Permit) -> Option<Grant> {
        self.grant_for(&answer.judgement, answer.by == Decider::Person)
    }

    fn grant_for(&self, judgement: &Judgement, by_person: bool) -> Option<Grant> {
        if is_released(judgement, by_person) {
            return None;
        }
        let own = judgement.ruled().filter(|(_, _, ruling)| ruling.by != By::Confinement);
        let kinds: Vec<_> = own.map(|(_, effect, _)| effect.kind).collect();
        Some(Grant {
            // `git fetch` and installers write what they download.
            project: kinds.iter().any(|&kind| kind != Kind::Read),
            network: kinds.contains(&Kind::Network),
            writable: self.absolute(&self.settings.confine.writable),
            readable: self.absolute(&self.settings.confine.readable),
        })
    }

    fn absolute(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let absolute = |path: &PathBuf| match path.strip_prefix("~") {
            Ok(inner) => self.places.home.join(inner),
            Err(_) => self.places.root.join(path),
        };
        paths.iter().map(absolute).collect()
    }

    /// What `run --confine` would enforce here, were the line allowed.
    pub fn describe_confinement(&self, judgement: &Judgement) -> String {
        if judgement.decision.verdict == Verdict::Block {
            return String::new();
        }
        let support = Support::probe();
        let grant = self.grant_for(judgement, true);
        let terms = match grant.map(|grant| Boundary::new(&self.places, &grant)) {
            _ if !support.can_confine() => support.to_string(),
            None => "none, once its grave effect is allowed".to_owned(),
            Some(Boundary { writable, network, .. }) => {
                let paths: Vec<_> =
                    writable.iter().map(|path| self.places.show_from_home(path)).collect();
                let network = if network { "open" } else { "closed" };
                format!("{support}; network {network}; can write {}", paths.join(", "))
            }
        };
        let asks = self.shortfall(&support).map_or("", |_| "; less than required, so it asks");
        format!("under run --confine: {terms}{asks}\n")
    }
}

/// A command that would be confined less than the settings require needs a person, every time.
pub fn ask_about_shortfall(judgement: &mut Judgement, shortfall: &str) {
    if !is_released(judgement, false) {
        let ruling = Ruling::new(Verdict::Ask, By::Confinement, "the setting confine.require");
        judgement.parts[0].effects.push(Effect::told(Kind::Unknown, shortfall));
        judgement.decision.rulings[0].push(ruling);
        judgement.decision.verdict = judgement.decision.verdict.max(Verdict::Ask);
    }
}

/// Whether a person, entry, rule or pattern allowed a grave effect. A model or a switch does not count.
fn is_released(judgement: &Judgement, by_person: bool) -> bool {
    let vouches =
        |ruling: &Ruling| ruling.is_vouched_for() || by_person && ruling.verdict == Verdict::Ask;
    judgement.ruled().any(|(_, effect, ruling)| effect.kind.is_grave() && vouches(ruling))
}
