//! Makes a judgement into a question, with only the choices that would help.

use std::collections::BTreeSet;

use anyhow::Result;

use super::request::Request;
use super::{Gate, Judgement};
use crate::ask::{Concern, Question};
use crate::effect::{Effect, Kind, Note, Target};
use crate::host::Repository;
use crate::policy::{
    Approvals, By, Listed, Pattern, Profile, Ruling, ScriptApprovals, Sourced, Verdict, decide,
    generic_pattern, without_redirects,
};
use crate::store::whitelist::Whitelist;

const AUTOPILOT_HINT: &str = "`bash-confirm profile autopilot` allows everyday work like this.";
/// More patterns or scopes than this are not offered in one choice.
const MOST_OFFERED: usize = 8;

pub fn question(
    gate: &Gate,
    request: &Request,
    judgement: &Judgement,
    agent: Option<&str>,
) -> Result<Question> {
    let would_allow = |add: &dyn Fn(&mut Approvals)| -> Result<bool> {
        let mut approvals = gate.approvals(Some(judgement))?;
        approvals.scripts = ScriptApprovals::default();
        add(&mut approvals);
        Ok(decide(&judgement.line, &judgement.parts, &gate.settings.policy, &approvals).verdict
            == Verdict::Allow)
    };
    let mut patterns = Vec::new();
    for part in judgement.asking_parts().take(MOST_OFFERED) {
        let Some(pattern) = generic_pattern(part) else { continue };
        let fits_whole = Pattern::new(&pattern).occurs_in(&part.text) == Ok(true);
        let text = if fits_whole { &part.text } else { without_redirects(part) };
        if patterns.iter().all(|(known, _)| *known != pattern) {
            patterns.push((pattern, text.to_owned()));
        }
    }
    let as_entry = |(pattern, _): &(String, String)| Sourced {
        value: Listed::Pattern(pattern.clone()).into(),
        source: "".into(),
    };
    let patterns_help =
        would_allow(&|approvals| approvals.entries.extend(patterns.iter().map(as_entry)))?;
    let scopes = gate.scopes(judgement);
    let offered = scopes.iter().take(MOST_OFFERED).cloned();
    let scopes_help =
        gate.session().is_some() && would_allow(&|it| it.scopes.extend(offered.clone()))?;
    let names: BTreeSet<_> =
        scopes.iter().filter(|_| scopes_help).map(ToString::to_string).collect();
    let branch = Repository::around(&gate.places.cwd).and_then(|repository| repository.branch());
    let unstorable = Whitelist::of_project(&gate.places).ensure_editable().err();
    let unstorable = unstorable.filter(|_| !judgement.always_asks());
    let mut notes = judgement.notes.clone();
    notes.extend(unstorable.map(|why| format!("Always Accept would allow it only once: {why:#}")));
    notes.extend(judgement.terms.map(str::to_owned).into_iter().chain(judgement.hint.clone()));
    let agent = agent.map(|agent| format!("{agent} in ")).unwrap_or_default();
    let branch = branch.map(|branch| format!(" ({branch})")).unwrap_or_default();
    Ok(Question {
        command: judgement.line.clone(),
        place: agent + &gate.places.show_from_home(&gate.places.cwd) + &branch,
        concerns: concerns(judgement),
        can_whitelist: !judgement.always_asks(),
        patterns: if patterns_help { patterns } else { Vec::new() },
        can_edit: request.files.is_none(),
        can_approve_for_session: !judgement.always_asks() && gate.session().is_some(),
        scopes: Vec::from_iter(names),
        untrusted: judgement.untrusted.iter().flat_map(|changes| changes.added.clone()).collect(),
        notes,
    })
}

impl Gate {
    pub(super) fn hint(&self, judgement: &Judgement) -> Option<String> {
        let asking = || judgement.ruled().filter(|(_, _, ruling)| ruling.verdict == Verdict::Ask);
        let is_spared = |(_, effect, ruling): (_, &Effect, &Ruling)| {
            ruling.by == By::Profile
                && effect.kind != Kind::Read
                && Profile::Autopilot.allows(effect)
        };
        if asking().all(is_spared) {
            return asking().next().map(|_| AUTOPILOT_HINT.to_owned());
        }
        asking().find_map(|(_, effect, _)| match &effect.target {
            Target::Program(name) if effect.note == Note::Uncatalogued => self.catalog_hint(name),
            _ => None,
        })
    }
}

fn concerns(judgement: &Judgement) -> Vec<Concern> {
    let mut concerns: Vec<Concern> = Vec::new();
    for finding in judgement.deciding() {
        let (effect, summary, details) =
            (finding.effect, finding.summary(), finding.details(judgement.stake(&finding)));
        match concerns.iter_mut().rev().take(32).find(|known| {
            known.kind == effect.kind && known.summary == summary && known.details == details
        }) {
            Some(known) => known.spans.push(finding.span),
            None => concerns.push(Concern {
                kind: effect.kind,
                summary,
                spans: vec![finding.span],
                details,
            }),
        }
    }
    concerns.sort_by_key(|concern| std::cmp::Reverse(concern.kind));
    concerns
}
