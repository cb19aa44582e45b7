//! The order of decision, up to where a person is asked.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::lists::Lists;
use super::{Approvals, Policy, Rule, Sourced, Switch, Verdict};
use crate::analysis::Part;
use crate::effect::{Effect, Kind};

/// What decides an effect. Of several in one line, the latest here is named as the reason.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum By {
    Profile,
    Rule,
    SafeCommands,
    Whitelist,
    Session,
    /// `session off`, which silences questions and approves nothing.
    #[serde(rename = "session", skip_deserializing)]
    SessionOff,
    Confinement,
    Tamper,
    Disaster,
    BlockedCommands,
    Disabled,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub by: By,
    /// The pattern, rule or profile, and where it is set.
    pub ground: Rc<str>,
    /// Why something that nearly allows it does not.
    pub near_miss: Option<String>,
}

impl Ruling {
    pub fn new(verdict: Verdict, by: By, ground: impl Into<Rc<str>>) -> Ruling {
        Ruling { verdict, by, ground: ground.into(), near_miss: None }
    }

    /// Whether a person allowed it beforehand, by a rule, a list or an approval.
    pub fn is_vouched_for(&self) -> bool {
        self.verdict == Verdict::Allow
            && matches!(self.by, By::Rule | By::SafeCommands | By::Whitelist | By::Session)
    }

    /// Whether only a person can allow it, every time.
    pub fn needs_person(&self) -> bool {
        self.verdict == Verdict::Ask && self.by != By::Profile
    }
}

pub struct Decision {
    pub verdict: Verdict,
    /// For each part, the ruling on each of its effects.
    pub rulings: Vec<Vec<Ruling>>,
}

pub fn decide(line: &str, parts: &[Part], policy: &Policy, approvals: &Approvals) -> Decision {
    let profile =
        format!("the {} profile ({})", policy.profile.value, policy.profile.source).into();
    let judge = Judge { line, parts, policy, approvals, profile };
    let line_ruling = match &policy.switch {
        Switch::Off(source) => Some(switched_off(source)),
        _ => judge.blocked([line]),
    };
    let rule_on = |part: &Part| {
        let calls = part.own_calls().filter(|_| !policy.blocked.is_empty());
        let spellings = calls.map(|call| call.words.join(" "));
        let spellings: Vec<_> = spellings.collect();
        let whole = line_ruling
            .clone()
            .or_else(|| judge.blocked(spellings.iter().chain([&part.text]).map(String::as_str)));
        let ruling = |effect| whole.clone().unwrap_or_else(|| judge.ruling(part, effect));
        part.effects.iter().map(ruling).collect()
    };
    let rulings: Vec<Vec<_>> = parts.iter().map(rule_on).collect();
    let verdict =
        rulings.iter().flatten().map(|ruling| ruling.verdict).max().unwrap_or(Verdict::Ask);
    Decision { verdict, rulings }
}

fn switched_off(source: &str) -> Ruling {
    Ruling::new(Verdict::Allow, By::Disabled, format!("\"enabled\": false ({source})"))
}

struct Judge<'a> {
    line: &'a str,
    parts: &'a [Part],
    policy: &'a Policy,
    approvals: &'a Approvals,
    profile: Rc<str>,
}

impl Judge<'_> {
    fn blocked<'t>(&self, texts: impl IntoIterator<Item = &'t str> + Clone) -> Option<Ruling> {
        self.policy.blocked.iter().find_map(|Sourced { value: pattern, source }| {
            let mut outcomes = texts.clone().into_iter().map(|text| pattern.restricts(text));
            let outcome = outcomes.find(|found| *found != Ok(false))?;
            let doubt =
                outcome.map_or(", which is too costly to try and so counts as matched", |_| "");
            let ground =
                format!("the blockedCommands pattern `{}` ({source}){doubt}", pattern.source());
            Some(Ruling::new(Verdict::Block, By::BlockedCommands, ground))
        })
    }

    fn ruling(&self, part: &Part, effect: &Effect) -> Ruling {
        if let Some(ruling) = self.rule(Verdict::Block, part, effect) {
            return ruling;
        }
        if effect.kind == Kind::Disaster {
            let ground = "the block on disasters, which nothing overrides";
            return Ruling::new(Verdict::Block, By::Disaster, ground);
        }
        if let Switch::NoQuestions(source) = &self.policy.switch {
            return switched_off(source);
        }
        if let Some(ruling) = self.rule(Verdict::Ask, part, effect) {
            return ruling;
        }
        if effect.kind == Kind::Tamper {
            return Ruling::new(Verdict::Ask, By::Tamper, "the gate's protection of itself");
        }
        // Any of the rest allows it, so the cheapest is tried first.
        let verdict =
            if self.policy.profile.value.allows(effect) { Verdict::Allow } else { Verdict::Ask };
        let ruling = Ruling::new(verdict, By::Profile, self.profile.clone());
        if ruling.verdict == Verdict::Allow {
            return ruling;
        }
        let Judge { line, parts, policy, approvals, .. } = *self;
        let mut lists = Lists::new(line, parts, part, effect);
        let allowing = (self.session(part, effect))
            .or_else(|| lists.whitelist(approvals, policy.project.as_deref()))
            .or_else(|| lists.safe_commands(&policy.safe))
            .or_else(|| self.rule(Verdict::Allow, part, effect));
        allowing.unwrap_or_else(|| Ruling {
            near_miss: lists.near_miss.or_else(|| self.rule_that_misses(part, effect)),
            ..ruling
        })
    }

    fn rule(&self, verdict: Verdict, part: &Part, effect: &Effect) -> Option<Ruling> {
        let Sourced { value: rule, source } = self.policy.rules.iter().find(|rule| {
            rule.value.verdict == verdict && rule.value.holds(self.line, part, effect, self.policy)
        })?;
        let reason = rule.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        Some(Ruling::new(verdict, By::Rule, format!("the {rule} ({source}){reason}")))
    }

    /// For an `allow` rule that would hold if it named this grave effect, what to write.
    fn rule_that_misses(&self, part: &Part, effect: &Effect) -> Option<String> {
        let mut rules = self
            .policy
            .rules
            .iter()
            .filter(|rule| effect.kind.is_grave() && rule.value.names_no_effect());
        rules.find_map(|Sourced { value: rule, source }| {
            let wider = Rule { effect: Some(effect.kind), ..rule.clone() };
            let (kind, holds) = (effect.kind, wider.holds(self.line, part, effect, self.policy));
            holds.then(|| {
                format!(
                    "the {rule} ({source}) does not name `{kind}`; this one would: {}",
                    wider.as_json()
                )
            })
        })
    }

    fn session(&self, part: &Part, effect: &Effect) -> Option<Ruling> {
        let Approvals { silenced, line, scopes, .. } = self.approvals;
        let ground =
            match scopes.iter().find(|scope| scope.covers(part, effect, &self.policy.places)) {
                _ if *line => "this session's approval of the command".to_owned(),
                Some(scope) => format!("this session's approval of {scope}"),
                None if silenced.covers(effect.kind) => {
                    return Some(Ruling::new(Verdict::Allow, By::SessionOff, "`session off`"));
                }
                None => return None,
            };
        Some(Ruling::new(Verdict::Allow, By::Session, ground))
    }
}
