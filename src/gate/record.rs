//! The last step: the log, and a message to Telegram.

use std::collections::BTreeSet;

use super::Gate;
use super::answer::{Answer, Handover, Outcome};
use super::request::{Channels, Request};
use crate::analysis::Part;
use crate::credentials::{Masker, mask};
use crate::effect::{Circumstance, Effect, Kind};
use crate::notify::Occasion;
use crate::policy::Verdict;
use crate::store::log::{Ending, LONGEST_COMMAND, Log, Record};
use crate::store::timestamp;
use crate::syntax::Shell;
use crate::text::excerpt;

const MOST_NAMES: usize = 12;

pub fn record(gate: &Gate, request: &Request, outcome: &mut Outcome) {
    if matches!(outcome, Outcome::Deferred(_, Handover::Untouched)) {
        if outcome.answer().saved.notice.is_some() {
            log(gate, request, outcome.answer());
        }
        return;
    }
    gate.note_scripts_in_use(&outcome.answer().judgement);
    let is_put_to_person = matches!(outcome, Outcome::Deferred(_, Handover::Dialog))
        || gate.may_invite(request, outcome);
    if is_put_to_person {
        let answer = outcome.answer_mut();
        answer.promise = gate.promise(request, &answer.judgement);
        // Now, so that the log has what was at stake.
        answer.judgement.look_at_stakes();
    }
    let logged = log(gate, request, outcome.answer());
    match outcome {
        Outcome::Refused(answer) if is_put_to_person => gate.invite(answer, logged),
        _ => gate.await_report(request, outcome, logged),
    }
    announce(gate, outcome.answer(), &request.channels);
}

/// Returns the line of a record that may yet be corrected. A log that cannot be written never changes a
/// verdict; `debug` reports it.
fn log(gate: &Gate, request: &Request, answer: &Answer) -> Option<String> {
    if !gate.settings.keeps_log {
        return None;
    }
    // Masked before it is cut, so that half a credential is not left.
    let stored = |command: &str| {
        let masked = mask(&command[..command.floor_char_boundary(LONGEST_COMMAND * 2)]);
        let kept = &masked[..masked.floor_char_boundary(LONGEST_COMMAND)];
        if command.len() > LONGEST_COMMAND { format!("{kept}…") } else { masked.into_owned() }
            .into()
    };
    let judgement = &answer.judgement;
    let effects: BTreeSet<_> = judgement.ruled().map(|(_, effect, _)| effect.kind).collect();
    let names = judgement.asking_parts().filter_map(|part| part.name()).take(MOST_NAMES);
    let asked: BTreeSet<_> = names.map(|name| excerpt(&mask(&name), 60)).collect();
    let earlier: Option<String> = gate.call_in_dialog(request).and_then(|(_, state)| {
        serde_json::from_str::<Record>(&state.logged?).ok()?.call.map(Into::into)
    });
    let record = Record {
        time: timestamp().into(),
        session: gate.session().map(|session| session.id.as_str().into()),
        directory: gate.places.cwd.to_string_lossy(),
        command: stored(answer.original.as_ref().unwrap_or(&judgement.line)),
        edited: answer.original.as_ref().map(|_| stored(&judgement.line)),
        shell: Some(judgement.shell).filter(|&shell| shell != Shell::Bash),
        effects,
        verdict: answer.verdict,
        outcome: answer.ending,
        by: answer.by,
        asked,
        checkpoint: answer.saved.checkpoint.as_deref().map(Into::into),
        only_copy: answer.saved.is_only_copy,
        waited_ms: answer.waited.map(|waited| waited.as_millis() as u64),
        agent: request.channels.agent.as_deref().map(Into::into),
        call: earlier
            .clone()
            .or(request.call.as_ref().and_then(|call| call.name.clone()))
            .map(Into::into),
        settles: earlier.is_some(),
        why: if judgement.decision.verdict == Verdict::Allow { Vec::new() } else { answer.why() },
        contacts: judgement
            .ruled()
            .filter_map(|(part, effect, _)| contact(part, effect, &judgement.line))
            .take(MOST_NAMES)
            .collect(),
    };
    let _ = Log::of(&gate.places).append(&record);
    (answer.verdict == Verdict::Ask).then(|| serde_json::to_string(&record).ok())?
}

fn contact(part: &Part, effect: &Effect, line: &str) -> Option<String> {
    let is_local =
        matches!(effect.circumstance, Some(Circumstance::Loopback | Circumstance::LocalDaemon));
    // A password that is taken for an address must not get into the log that way.
    let is_shown = |host: &&str| {
        !line.to_lowercase().contains(host) || mask(line).to_lowercase().contains(host)
    };
    let name =
        || effect.target.real_host().filter(is_shown).map(str::to_owned).or_else(|| part.name());
    (effect.kind == Kind::Network && !is_local).then(name)?.map(|name| excerpt(&mask(&name), 60))
}

fn announce(gate: &Gate, answer: &Answer, channels: &Channels) {
    let (event, title) = match answer.ending {
        Ending::Allowed => (Occasion::Allowed, "✅ Command Allowed"),
        Ending::Blocked => (Occasion::Blocked, "⛔ Command Blocked"),
        Ending::Edited => (Occasion::Modified, "✏️ Command Modified"),
        Ending::Deferred | Ending::Approved => return,
    };
    if !gate.telegram().notifies(event) {
        return;
    }
    let (message, line) = (gate.message(title, channels), &answer.judgement.line);
    let original = answer.original.as_ref().filter(|_| answer.ending == Ending::Edited);
    gate.telegram().notify(&match original {
        Some(original) => message.command("Original", original).command("Modified", line),
        None => message
            .command("Command", line)
            .about("Reason", &Masker::for_quotes_from(line).mask(&answer.headline)),
    });
}
