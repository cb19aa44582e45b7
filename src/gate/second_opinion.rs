//! The step before the person: a model may settle a question that `model_limits` lets it see.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::request::Request;
use super::{Answer, Gate, Judgement, model_limits};
use crate::credentials::{Masker, blanked, mask};
use crate::model::{AutoAccept, Evidence, Opinion, RmGuard, Stance};
use crate::policy::Verdict;
use crate::store::log::{Decider, Ending};

/// In bytes of JSON. Nothing is cut to fit, since the rest could be what matters.
const LARGEST_FACTS: usize = 8000;

pub struct Review {
    pub by: Decider,
    pub result: Reviewed,
}

pub enum Reviewed {
    /// It is out of bounds, for this reason, and nothing was sent.
    Withheld(String),
    Failed(String),
    Answered(Opinion),
}

impl Review {
    pub fn stance(&self) -> Stance {
        match &self.result {
            Reviewed::Answered(opinion) => opinion.stance,
            Reviewed::Withheld(_) | Reviewed::Failed(_) => Stance::Ask,
        }
    }

    pub fn note(&self) -> String {
        match &self.result {
            Reviewed::Withheld(why) => format!("{}: no model was asked, as {why}", self.by),
            Reviewed::Failed(why) => format!("{}: no usable answer: {why}", self.by),
            Reviewed::Answered(opinion) => format!("{}: {}", self.by, opinion.reason),
        }
    }
}

pub fn auto_accept(gate: &Gate) -> Result<AutoAccept> {
    let session = gate.session().map(|session| session.read()).transpose()?;
    Ok(AutoAccept::new(&gate.settings, &session.unwrap_or_default()))
}

/// The answer, if a model settles it. If not, the judgements get a note that says why.
pub fn ask(gate: &Gate, request: &Request, judged: &mut Vec<Judgement>) -> Result<Option<Answer>> {
    let mut auto_accept = auto_accept(gate)?;
    auto_accept.through_caller = request.lends_model;
    let Some(review) = review(gate, request, judged, &auto_accept) else { return Ok(None) };
    let (outcome, verb) = match review.stance() {
        Stance::Allow => (Ending::Allowed, "Allowed"),
        Stance::Deny => (Ending::Blocked, "Blocked"),
        Stance::Ask => {
            judged.iter_mut().for_each(|judgement| judgement.notes.push(review.note()));
            return Ok(None);
        }
    };
    let headline = format!("{verb} by {}.", review.note());
    Ok(Some(Answer::new(judged.swap_remove(0), outcome, review.by, headline)))
}

/// What a model makes of the readings of one command; `None` if none is on for it. Nothing is logged.
pub fn review(
    gate: &Gate,
    request: &Request,
    judged: &[Judgement],
    auto_accept: &AutoAccept,
) -> Option<Review> {
    let asking: Vec<_> =
        judged.iter().filter(|judgement| judgement.decision.verdict != Verdict::Allow).collect();
    let guard = RmGuard::new(&gate.settings)
        .filter(|_| asking.iter().any(|judgement| model_limits::asks_about_forced_rm(judgement)));
    let by_guard = guard.map(|guard| {
        let limits = |it: &Judgement| model_limits::for_rm_guard(it, &gate.places);
        let ask =
            |facts: &Value, end| guard.ask(facts, &evidence(gate, request)?, &gate.places, end);
        let result = consult(gate, &asking, limits, guard.timeout(), ask);
        Review { by: Decider::RmGuard, result }
    });
    // `rm -rf /tmp/a` is outside the project, so the guard gets no say, but auto-accept may.
    let is_open = |review: &Review| matches!(review.result, Reviewed::Withheld(_));
    if !auto_accept.enabled || by_guard.as_ref().is_some_and(|review| !is_open(review)) {
        return by_guard;
    }
    let limits = |it: &Judgement| model_limits::for_auto_accept(it, auto_accept.strictness);
    let ask = |facts: &Value, deadline| auto_accept.ask(facts, &gate.places, deadline);
    let result = consult(gate, &asking, limits, auto_accept.timeout, ask);
    let review = Review { by: Decider::AutoAccept, result };
    by_guard.filter(|_| is_open(&review)).or(Some(review))
}

/// Every reading must be within bounds before any is sent, and each must be approved.
fn consult(
    gate: &Gate,
    asking: &[&Judgement],
    own_bounds: impl Fn(&Judgement) -> Result<()>,
    timeout: Duration,
    ask: impl Fn(&Value, Instant) -> Result<Opinion>,
) -> Reviewed {
    let admitted = asking.iter().map(|judgement| {
        model_limits::for_any_model(judgement, &gate.settings)?;
        own_bounds(judgement)?;
        facts(gate, judgement)
    });
    let all_facts = match admitted.collect::<Result<Vec<_>>>() {
        Ok(all_facts) => all_facts,
        Err(why) => return Reviewed::Withheld(why.to_string()),
    };
    let deadline = Instant::now() + timeout;
    let mut result = Reviewed::Withheld("it needs no approval".into());
    for facts in &all_facts {
        result = match ask(facts, deadline) {
            Ok(opinion) if opinion.stance == Stance::Allow => Reviewed::Answered(opinion),
            Ok(opinion) => return Reviewed::Answered(opinion),
            Err(error) => return Reviewed::Failed(format!("{error:#}")),
        };
    }
    result
}

/// All that a model learns of the command, with credentials masked.
fn facts(gate: &Gate, judgement: &Judgement) -> Result<Value> {
    const TOO_LONG: &str = "it is too long to send whole";
    ensure!(judgement.line.len() <= LARGEST_FACTS, TOO_LONG);
    let masker = Masker::for_quotes_from(&judgement.line);
    let command = mask(&judgement.line);
    // What looks like a credential can reach over the commands after it.
    ensure!(blanked(&judgement.line).is_some(), "masking its credentials would hide a command");
    let effects = judgement.findings().into_iter().map(|finding| {
        let mut effect =
            json!({"kind": finding.effect.kind, "summary": masker.mask(&finding.summary())});
        if let Some(stake) = judgement.stake(&finding) {
            effect["atStake"] = masker.mask(stake).into();
        }
        effect
    });
    let cwd = gate.places.show_from_home(&gate.places.cwd);
    let facts = json!({"command": command, "cwd": cwd, "effects": effects.collect::<Value>()});
    ensure!(facts.to_string().len() <= LARGEST_FACTS, TOO_LONG);
    Ok(facts)
}

fn evidence(gate: &Gate, request: &Request) -> Result<Evidence> {
    if let Some(file) = &request.evidence {
        return Evidence::from_file(file);
    }
    let told = request.transcript.as_deref().and_then(Evidence::from_transcript);
    match (told, gate.session()) {
        (None, Some(session)) => Evidence::from_log(&session.id, &gate.places),
        (told, _) => Ok(told.unwrap_or_default()),
    }
}
