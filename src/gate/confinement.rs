//! What an answer grants a confined command, and the question when the kernel cannot hold it to that.

use std::path::PathBuf;

use super::{Gate, Judgement};
use crate::confine::{Boundary, Grant, Level, Support};
use crate::effect::{Effect, Kind};
use crate::policy::{By, Ruling, Verdict};

impl Gate {
    pub fn confines_by_default(&self) -> bool {
        self.settings.value("confine.enabled") == true
    }

    pub fn required_level(&self) -> Level {
        if self.settings.value("confine.require") == "full" { Level::Full } else { Level::Basic }
    }

    /// Why `support` is less than the settings require, if it is.
    pub fn shortfall(&self, support: &Support) -> Option<String> {
        let required = self.required_level();
        (support.level < required).then(|| {
            format!("needs {} confinement, and this machine offers {support}", required.name())
        })
    }

    pub(super) fn ask_about_shortfall(&self, judgement: &mut Judgement) {
        let Some(shortfall) = &self.context.shortfall else { return };
        if is_released(judgement, false) {
            return;
        }
        judgement.parts[0].effects.push(Effect::new(Kind::Unknown, shortfall, 0..0));
        judgement.decision.rulings[0].push(Ruling {
            verdict: Verdict::Ask,
            by: By::Confinement,
            ground: "the setting confine.require".into(),
            near_miss: None,
        });
        judgement.decision.verdict = judgement.decision.verdict.max(Verdict::Ask);
    }

    /// What an allowed line may do within its boundary; `None` if it runs without one.
    pub fn grant(&self, judgement: &Judgement, by_person: bool) -> Option<Grant> {
        if is_released(judgement, by_person) {
            return None;
        }
        let own = judgement.ruled().filter(|(_, _, ruling)| ruling.by != By::Confinement);
        let kinds: Vec<_> = own.map(|(_, effect, _)| effect.kind).collect();
        Some(Grant {
            // `git fetch` and installers write what they download.
            project: kinds.iter().any(|&kind| kind != Kind::Read),
            network: kinds.contains(&Kind::Network),
            writable: self.paths_in("confine.writable"),
            readable: self.paths_in("confine.readable"),
        })
    }

    fn paths_in(&self, setting: &str) -> Vec<PathBuf> {
        let paths: Vec<PathBuf> =
            serde_json::from_value(self.settings.value(setting)).unwrap_or_default();
        let absolute = |path: PathBuf| match path.strip_prefix("~") {
            Ok(inner) => self.places.home.join(inner),
            Err(_) => self.places.root.join(path),
        };
        paths.into_iter().map(absolute).collect()
    }

    /// What `run --confine` would enforce here, were the line allowed.
    pub fn describe_confinement(&self, judgement: &Judgement) -> String {
        if judgement.decision.verdict == Verdict::Block {
            return String::new();
        }
        let support = Support::probe();
        let grant = self.grant(judgement, true);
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

/// Whether a person, entry, rule or pattern allowed a grave effect. A model or a switch does not count.
fn is_released(judgement: &Judgement, by_person: bool) -> bool {
    let vouches =
        |ruling: &Ruling| ruling.is_vouched_for() || by_person && ruling.verdict == Verdict::Ask;
    judgement.ruled().any(|(_, effect, ruling)| effect.kind.is_grave() && vouches(ruling))
}
