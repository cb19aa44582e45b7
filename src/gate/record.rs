//! The last step: the log, and a message to Telegram.

use std::collections::BTreeSet;

use super::Gate;
use super::answer::{Answer, Handover, Outcome};
use super::request::{Channels, Request};
use crate::credentials::{Masker, mask};
use crate::notify::Occasion;
use crate::store::log::{Ending, LONGEST_COMMAND, Log, Record};
use crate::store::timestamp;
use crate::syntax::Shell;
use crate::text::excerpt;

const MOST_NAMES: usize = 12;

pub fn record(gate: &Gate, request: &Request, outcome: &Outcome) {
    if !matches!(outcome, Outcome::Deferred(_, Handover::Untouched)) {
        gate.note_scripts_in_use(&outcome.answer().judgement);
        log(gate, outcome.answer());
        announce(gate, outcome.answer(), &request.channels);
    } else if outcome.answer().saved.notice.is_some() {
        log(gate, outcome.answer());
    }
}

/// A log that cannot be written never changes a verdict; `debug` reports it.
fn log(gate: &Gate, answer: &Answer) {
    if !gate.settings.keeps_log {
        return;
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
    };
    let _ = Log::of(&gate.places).append(&record);
}

fn announce(gate: &Gate, answer: &Answer, channels: &Channels) {
    let (event, title) = match answer.ending {
        Ending::Allowed => (Occasion::Allowed, "✅ Command Allowed"),
        Ending::Blocked => (Occasion::Blocked, "⛔ Command Blocked"),
        Ending::Edited => (Occasion::Modified, "✏️ Command Modified"),
        Ending::Deferred => return,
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
