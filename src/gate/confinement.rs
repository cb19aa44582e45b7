//! What confinement changes in a verdict, and the ticket under which the command then runs.

use super::grants::{effect_for, has_no_target, need_behind, runs_code};
use super::request::Request;
use super::{Answer, Gate, Judgement};
use crate::analysis::{Call, Part};
use crate::config::Requirement;
use crate::confine::{Boundary, Level, Network, Retry, Support, Ticket};
use crate::credentials::mask;
use crate::effect::{Action, Circumstance, Effect, Kind};
use crate::policy::{By, Deed, Ruling, Verdict};
use crate::text::{excerpt, is_listed};

/// With these, git stores something in its settings.
const SETTING_FLAGS: &str =
    "-u --set-upstream --set-upstream-to --unset-upstream -t --track -m -M --move";
const SPLIT: &str = "changes git's settings and also runs project code, for which confinement keeps them closed; run the git command by itself";

impl Gate {
    pub fn required_level(&self) -> Level {
        match self.settings.confine.require {
            Requirement::Partial => Level::Partial,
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

    /// `by_person` says that the command runs only once a person has allowed it.
    pub fn ticket(&self, answer: &Answer, by_person: bool) -> Ticket {
        let judgement = &answer.judgement;
        let line = &judgement.line;
        Ticket {
            grant: self.grant_for(judgement, by_person),
            needs_everything: judgement
                .ruled()
                .any(|(_, effect, _)| effect.circumstance == Some(Circumstance::Confined)),
            root: self.places.root.clone(),
            session: self.session().map(|session| session.id.clone()),
            shown: excerpt(&mask(&line[..line.floor_char_boundary(8000)]), 120),
            retry_key: self.retry_key(&judgement.parts),
            has_several_parts: judgement.parts.iter().filter(|part| part.parent.is_none()).count()
                > 1,
            is_subagents: false,
        }
    }

    /// A retry often has other arguments, or another `tail` after it.
    fn retry_key(&self, parts: &[Part]) -> String {
        let counts = if parts.iter().any(runs_code) { runs_code } else { is_acting };
        let acting = parts.iter().filter(|part| counts(part)).map(|part| {
            (part.name(), part.own_calls().next().and_then(|call| call.operands.first()))
        });
        format!(
            "{:?}",
            (self.session().map(|it| &it.id), &self.places.root, Vec::from_iter(acting))
        )
    }

    /// Adds what the line was refused before, and marks the programs that are safe because they are held.
    pub(super) fn note_confinement(&self, parts: &mut [Part]) {
        let Retry { needs, asked } = Retry::read(&self.places, &self.retry_key(parts));
        let goes_further = |it: &Effect| {
            it.kind >= Kind::Network
                && it.kind != Kind::Destroy
                && it.circumstance != Some(Circumstance::Loopback)
        };
        let is_unknown = |it: &Effect| (it.kind, it.action) == (Kind::Unknown, Action::Run);
        let effects = || parts.iter().flat_map(|part| &part.effects);
        if effects().any(is_unknown)
            && !effects().any(goes_further)
            && self.settings.policy.heeds(Circumstance::Confined)
            && Support::probe().is_complete()
        {
            for part in parts.iter_mut() {
                let is_harmless = |it: &Effect| {
                    is_unknown(it) && !Deed::new(part, it, &self.places).has_grave_word()
                };
                for at in Vec::from_iter(
                    (0..part.effects.len()).filter(|&at| is_harmless(&part.effects[at])),
                ) {
                    part.effects[at].circumstance = Some(Circumstance::Confined);
                }
            }
        }
        let first = parts
            .iter()
            .position(runs_code)
            .or(parts.iter().position(is_acting))
            .unwrap_or_default();
        // One that was asked about comes back only once a scope covers it, as after a yes in the chat.
        let session = self
            .session()
            .filter(|_| !asked.is_empty())
            .and_then(|session| session.read().ok())
            .unwrap_or_default();
        let is_covered = |effect: &Effect| {
            session
                .scopes
                .iter()
                .any(|(scope, _)| scope.covers(&parts[first], effect, &self.places))
        };
        let covered = Vec::from_iter(asked.difference(&needs).map(effect_for).filter(is_covered));
        parts[first].effects.extend(needs.iter().map(effect_for).chain(covered));
    }

    /// The last word on a line that will be confined.
    pub(super) fn rule_on_confinement(&self, judgement: &mut Judgement, request: &Request) {
        let stores_setting = |call: &Call| {
            let subcommand = call.names.get(1).map_or("", String::as_str);
            call.names[0] == "git"
                && !call.in_file
                && match subcommand {
                    "push" | "branch" | "checkout" | "switch" => call.flags.iter().any(|flag| {
                        is_listed(SETTING_FLAGS, flag)
                            && (subcommand == "branch" || !matches!(*flag, "-m" | "-M"))
                    }),
                    _ => call.names.get(2).is_some_and(|name| {
                        is_listed("remote submodule", subcommand)
                            && is_listed("add init rename remove set-url", name)
                    }),
                }
        };
        let is_freed = judgement.ruled().any(|(_, effect, _)| has_no_target(effect));
        let changing =
            judgement.parts.iter().position(|part| part.calls.iter().any(stores_setting));
        if let Some(at) = changing.filter(|_| {
            !is_freed
                && judgement.parts.iter().any(runs_code)
                && Support::probe().level == Level::Full
        }) {
            add_ruling(judgement, at, Verdict::Block, SPLIT, "confinement");
        } else if judgement.decision.verdict == Verdict::Ask {
            let asked = || {
                judgement
                    .ruled()
                    .filter(|(_, _, ruling)| ruling.verdict == Verdict::Ask)
                    .map(|(_, effect, _)| effect)
            };
            let (needs, frees) =
                (Vec::from_iter(asked().filter_map(need_behind)), asked().any(has_no_target));
            judgement.terms = match (frees, needs.is_empty()) {
                (true, _) => {
                    Some("Its target is not known, so a yes runs the whole line unconfined.")
                }
                (_, false) => {
                    Some("Confinement refused this when it last ran. A yes opens just that.")
                }
                _ => None,
            };
            // After a no, it runs as before. After a yes, the launcher puts these back.
            if request.will_run.get() && !needs.is_empty() {
                Retry::update(&self.places, &self.retry_key(&judgement.parts), |retry| {
                    retry.needs.retain(|need| !needs.contains(need));
                    retry.asked.extend(needs);
                });
            }
        }
    }

    /// What confinement would enforce here, were the line allowed.
    pub fn describe_confinement(&self, judgement: &Judgement) -> String {
        if judgement.decision.verdict == Verdict::Block {
            return String::new();
        }
        let support = Support::probe();
        let terms = match self.grant_for(judgement, true) {
            _ if !support.can_confine() => support.to_string(),
            None => "none, once its grave effect is allowed".to_owned(),
            Some(grant) => {
                let writable = Boundary::new(&self.places, &grant).writable;
                let paths: Vec<_> =
                    writable.iter().map(|path| self.places.show_from_home(path)).collect();
                let network = match grant.network {
                    Network::Closed => "closed".to_owned(),
                    Network::Open => "open".to_owned(),
                    Network::Only(hosts) => {
                        let others = [
                            (hosts.loopback, "loopback"),
                            (!hosts.standing.is_empty(), "known hosts"),
                        ];
                        let others = others
                            .into_iter()
                            .filter_map(|(is_open, name)| is_open.then_some(name));
                        format!(
                            "only to {}",
                            Vec::from_iter(hosts.named.iter().map(String::as_str).chain(others))
                                .join(", ")
                        )
                    }
                };
                format!("{support}; network {network}; can write {}", paths.join(", "))
            }
        };
        let asks = self.shortfall(&support).map_or("", |_| "; less than required, so it asks");
        format!("under run --confine: {terms}{asks}\n")
    }
}

fn is_acting(part: &Part) -> bool {
    part.effects
        .iter()
        .any(|it| it.kind != Kind::Read && it.circumstance != Some(Circumstance::WasRefused))
        && !part.calls.is_empty()
}

/// A command that would be confined less than the settings require needs a person, every time.
pub fn ask_about_shortfall(judgement: &mut Judgement, shortfall: &str) {
    if !judgement
        .ruled()
        .any(|(_, effect, ruling)| has_no_target(effect) && ruling.is_vouched_for())
    {
        add_ruling(judgement, 0, Verdict::Ask, shortfall, "the setting confine.require");
    }
}

fn add_ruling(judgement: &mut Judgement, part: usize, verdict: Verdict, says: &str, ground: &str) {
    judgement.parts[part].effects.push(Effect::told(Kind::Unknown, says));
    judgement.decision.rulings[part].push(Ruling::new(verdict, By::Confinement, ground));
    judgement.decision.verdict = judgement.decision.verdict.max(verdict);
}
