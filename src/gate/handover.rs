//! How much is left to an agent's own permissions, dialog and sandbox. The gate must never weaken them.

use std::path::Path;

use anyhow::Result;

use super::Gate;
use super::answer::{Answer, Handover, Outcome, Permit};
use super::judgement::Judgement;
use super::request::{OwnDialog, Request, Restraint, Skipped};
use crate::effect::{Circumstance, Effect, Kind};
use crate::places::{Places, Zone};
use crate::policy::{self, By, Profile, Ruling, Verdict};
use crate::store::log::{Decider, Ending};
use crate::text::any_wildcard;

/// Where agents keep their own plans and notes, from the home folder.
const NOTES: &str = "
    .claude/plans/* .claude/projects/*/memory/* .gemini/tmp/*/plans/* .copilot/session-state/*/plan.md";

/// How much of a decision the agent gets before the gate asks anyone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Share {
    None,
    /// If no model settles the question, the agent does.
    Question(Handover),
    /// The call is none of the gate's business.
    All,
}

pub fn share_of_agent(gate: &Gate, request: &Request, judgement: &Judgement) -> Share {
    let is_mild = || {
        !judgement.ruled().any(|(_, effect, ruling)| is_serious(request, judgement, effect, ruling))
    };
    let may_connect = |(_, effect, ruling): (_, &Effect, &Ruling)| {
        ruling.verdict == Verdict::Ask && matches!(effect.kind, Kind::Network | Kind::Unknown)
    };
    let is_held_back = || match request.oversight.restraint.as_ref().map(|restraint| restraint()) {
        Some(Restraint::All) => true,
        Some(Restraint::AllButNetwork) => !judgement.ruled().any(may_connect),
        Some(Restraint::Nothing) | None => false,
    };
    let asks = judgement.decision.verdict == Verdict::Ask;
    // If it would ask anyway, our question is the better one: it need not come again.
    let is_taken_over = || {
        let calls = judgement.asking_parts().flat_map(|part| part.own_calls());
        let starts = Vec::from_iter(
            calls.map(|call| (&*call.words[0], call.words.get(1).map(|word| &**word))),
        );
        let would_prompt = request
            .oversight
            .would_prompt
            .as_ref()
            .filter(|_| request.files.is_none() && gate.remembers());
        would_prompt.is_some_and(|would_prompt| would_prompt(&starts))
            && gate.promise(request, judgement).is_whole
    };
    let is_left = asks && is_mild() && is_held_back() && !is_taken_over();
    match request.oversight.dialog {
        _ if request.files.is_some() && is_mild() => Share::All,
        // The agent has opened its dialog for reasons of its own.
        OwnDialog::Open if is_left || !asks => Share::All,
        _ if is_left => Share::Question(Handover::Permissions),
        OwnDialog::First => Share::Question(Handover::Dialog),
        _ => Share::None,
    }
}

/// A block, a configured question, or a question about a grave effect.
fn is_serious(request: &Request, judgement: &Judgement, effect: &Effect, ruling: &Ruling) -> bool {
    let is_note = || {
        let from_home =
            effect.target.path().and_then(|path| path.strip_prefix(&judgement.places.home).ok());
        effect.kind == Kind::System
            && request.files.is_some()
            && from_home.is_some_and(|path| any_wildcard(NOTES, &path.to_string_lossy()))
    };
    match ruling.verdict {
        Verdict::Allow => false,
        Verdict::Ask => {
            ruling.needs_person()
                || effect.circumstance == Some(Circumstance::WasRefused)
                || effect.kind.is_grave() && !is_note()
        }
        Verdict::Block => true,
    }
}

pub fn conclude(gate: &Gate, request: &Request, share: Share, answer: Answer) -> Result<Outcome> {
    let (dialog, found_nobody) =
        (request.oversight.dialog, matches!(answer.by, Decider::NoTerminal | Decider::NoPrompt));
    let handover = match share {
        Share::All => Some(Handover::Untouched),
        // Only a person's answer closes a dialog that is open.
        _ if dialog == OwnDialog::Open && answer.by != Decider::Person => Some(Handover::Untouched),
        Share::Question(handover) if found_nobody => Some(handover),
        _ => (found_nobody && matches!(dialog, OwnDialog::LastResort | OwnDialog::Watched))
            .then_some(Handover::Dialog),
    };
    Ok(match (handover, answer.ending) {
        (Some(handover), _) => Outcome::Deferred(answer.deferred(), handover),
        (None, Ending::Allowed | Ending::Edited) => {
            let skips_prompt = may_skip(gate, request.oversight.on_allow, &answer)?;
            Outcome::Allowed(Permit { answer, skips_prompt })
        }
        (None, _) => Outcome::Refused(answer),
    })
}

/// Whether the command was understood or listed, as opposed to merely not stopped.
fn may_skip(gate: &Gate, skipped: Skipped, answer: &Answer) -> Result<bool> {
    if skipped == Skipped::Nothing || answer.by == Decider::Person {
        return Ok(skipped != Skipped::Nothing);
    }
    let (judgement, is_private) = (&answer.judgement, |path| is_private(path, &gate.places));
    let is_doubtful = judgement.ruled().any(|(part, effect, ruling)| {
        let in_private_folder =
            || part.calls.iter().filter_map(|call| call.cwd.as_deref()).any(is_private);
        ruling.by == By::Profile
            && (effect.kind == Kind::Unknown && effect.circumstance.is_none()
                || effect.target.path().map_or_else(in_private_folder, is_private))
    });
    Ok(!is_doubtful
        && gate.is_on()?
        && (skipped == Skipped::Prompt || is_read_or_listed(gate, judgement)?))
}

/// Whether each effect only reads, or is one that a person has listed or approved.
fn is_read_or_listed(gate: &Gate, judgement: &Judgement) -> Result<bool> {
    if judgement.ruled().all(|(_, effect, _)| effect.kind == Kind::Read) {
        return Ok(true);
    }
    let (mut policy, approvals) = (gate.settings.policy.clone(), gate.approvals(Some(judgement))?);
    policy.profile.value = Profile::ReadOnly;
    Ok(policy::decide(&judgement.line, &judgement.parts, &policy, &approvals).verdict
        == Verdict::Allow)
}

/// Whether `path` is, or holds, a part of the home folder outside the project.
fn is_private(path: &Path, places: &Places) -> bool {
    places.zone(path) != Zone::Project
        && (path.starts_with(&places.home) || places.home.starts_with(path))
}
