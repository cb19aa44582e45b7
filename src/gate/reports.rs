//! Follows a question into the agent, and learns from its later hooks how the call ended.
//!
//! That a command ran is no Yes: a classifier or a rule may have let it. A Yes is counted only where the
//! agent's dialog was open with our question, in a session that a person attends.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::answer::{Handover, Outcome};
use super::request::{AgentCall, OwnDialog, Request};
use super::{Gate, Judgement};
use crate::ask::Missed;
use crate::os;
use crate::places::Places;
use crate::policy::{Scope, Verdict};
use crate::store::log::{Decider, Ending, Log, Record};
use crate::store::open_call::{CallState, OpenCall, Stage};
use crate::store::session::{Promise, Session};
use crate::store::timestamp;

/// More than this cannot be read at a glance.
const MOST_PROMISED: usize = 4;
/// The end of a transcript that is searched for a call's result.
const TRANSCRIPT_END: u64 = 1 << 20;

impl Gate {
    pub(super) fn remembers(&self) -> bool {
        self.settings.remembers_under(self.settings.policy.profile.value)
    }

    /// What a Yes to this would grant.
    pub(super) fn promise(&self, request: &Request, judgement: &Judgement) -> Promise {
        let oversight = &request.oversight;
        let is_attended = oversight.takes_codes
            || matches!(oversight.dialog, OwnDialog::First | OwnDialog::Open | OwnDialog::Watched);
        if !(is_attended && self.remembers() && self.session().is_some() && oversight.will_report())
        {
            return Promise::default();
        }
        let (scopes, is_whole) = self.carried_over(judgement);
        Promise {
            scopes,
            scripts: judgement.fingerprints(),
            directory: self.places.cwd.clone(),
            is_whole,
        }
    }

    /// The scopes that a plain Yes grants, and whether they cover all that asks.
    pub fn carried_over(&self, judgement: &Judgement) -> (Vec<Scope>, bool) {
        let scopes = self.scopes(judgement).into_iter().filter(|scope| scope.carries_over);
        let scopes: Vec<_> = scopes.take(MOST_PROMISED).collect();
        let is_whole = !scopes.is_empty()
            && judgement.ruled().all(|(part, effect, ruling)| {
                let is_covered = || scopes.iter().any(|it| it.covers(part, effect, &self.places));
                ruling.verdict == Verdict::Allow
                    || ruling.verdict == Verdict::Ask && !ruling.needs_person() && is_covered()
            });
        (scopes, is_whole)
    }

    fn open_call(&self, call: &AgentCall) -> Option<OpenCall> {
        Some(OpenCall::new(&self.places, &self.session()?.id, call.key()))
    }

    /// The call for which the agent has opened its dialog. That event has no id, so it goes by the input.
    pub(super) fn call_in_dialog(&self, request: &Request) -> Option<(OpenCall, CallState)> {
        let call = request.call.as_ref().filter(|_| request.oversight.dialog == OwnDialog::Open)?;
        let mut open = OpenCall::of_session(&self.places, &self.session()?.id);
        open.retain(|(_, state)| state.input == call.input && state.stage != Stage::Closed);
        // An earlier one may have been refused, of which the agent says nothing.
        open.into_iter().max_by_key(|(_, state)| {
            (matches!(state.stage, Stage::Asked | Stage::Left), state.asked_at)
        })
    }

    pub(super) fn note_event_of_call(&self, request: &Request) {
        if let Some((call, _)) = self.call_in_dialog(request) {
            call.advance(|stage| match stage {
                Stage::Asked => Some(Stage::Shown),
                Stage::Left if !request.oversight.is_headless => Some(Stage::ShownByAgent),
                _ => None,
            });
        } else if let Some(call) = request
            .call
            .as_ref()
            .filter(|call| call.id.is_none() && request.oversight.dialog != OwnDialog::Open)
        {
            // With no id, the report on this call would pass for one on an earlier call that was refused.
            if let Some((open, state)) = self
                .open_call(call)
                .and_then(|open| Some((open.clone(), open.read()?)))
                .filter(|(_, state)| state.name != call.name || call.name.is_none())
            {
                close(&self.places, &open, &state, Decider::Person);
                open.forget();
            }
        }
    }

    /// A record that cannot be written only means that nothing is remembered.
    pub(super) fn await_report(
        &self,
        request: &Request,
        outcome: &Outcome,
        logged: Option<String>,
    ) {
        let (answer, dialog) = (outcome.answer(), request.oversight.dialog);
        if let Some((call, _)) = self.call_in_dialog(request) {
            call.advance(|_| Some(Stage::Overruled));
        }
        let stage = match (outcome, dialog) {
            (_, OwnDialog::Open) => return,
            (Outcome::Deferred(_, Handover::Dialog), OwnDialog::First) => Stage::Asked,
            (Outcome::Deferred(_, Handover::Dialog), OwnDialog::Watched) => Stage::Shown,
            (Outcome::Deferred(..), _) => Stage::Left,
            // The agent's own rules may still stop it.
            (Outcome::Allowed(permit), _)
                if answer.by == Decider::Person && !permit.is_edited() =>
            {
                Stage::Answered
            }
            _ => return,
        };
        let Some(call) = request.call.as_ref().filter(|_| request.oversight.will_report()) else {
            return;
        };
        let AgentCall { id, input, name, is_subagents } = call.clone();
        let (promise, missed, asked_at) =
            (answer.promise.clone(), answer.missed.clone(), Some(SystemTime::now()));
        let state =
            CallState { stage, input, id, name, is_subagents, asked_at, promise, missed, logged };
        let _ = self.open_call(call).map(|open| open.open(state));
    }
}

/// The agent says that the call has run.
pub fn has_run(places: &Places, session: &str, call: &AgentCall) -> Result<()> {
    let Some(state) = OpenCall::new(places, session, call.key()).take() else { return Ok(()) };
    state.missed.iter().for_each(|key| Missed::new(places, key).withdraw());
    let is_answered = matches!(
        state.stage,
        Stage::Shown | Stage::ShownByAgent | Stage::Answered | Stage::Overruled
    );
    correct_log(
        places,
        state.logged.as_deref(),
        Ending::Allowed,
        if is_answered { Decider::Person } else { Decider::Agent },
    );
    match state.stage == Stage::Shown && state.input == call.input {
        true => Session::new(session.to_owned(), places).keep(state.promise),
        false => Ok(()),
    }
}

/// The agent's turn is over, or its whole session, so the calls that are still open did not run.
pub fn turn_has_ended(places: &Places, session: &str, is_last: bool, transcript: Option<&Path>) {
    for (call, state) in OpenCall::of_session(places, session) {
        if state.stage == Stage::Closed {
            continue;
        }
        let end = || AgentsDialog::at(call.clone(), &state, transcript, TRANSCRIPT_END);
        let is_refused = || end().has_result();
        match (is_last, state.is_subagents) {
            // A subagent may be at work in the background.
            (false, true) if !is_refused() => {}
            (true, _) if !is_refused() => close(places, &call, &state, Decider::Nobody),
            _ => close(places, &call, &state, Decider::Person),
        }
    }
}

/// `in_dialog` is who refused it, if a dialog was open.
fn close(places: &Places, call: &OpenCall, state: &CallState, in_dialog: Decider) {
    let by = match call.advance(|stage| (stage != Stage::Closed).then_some(Stage::Closed)) {
        Some(Stage::Shown | Stage::ShownByAgent) => {
            state.missed.iter().for_each(|key| Missed::new(places, key).withdraw());
            in_dialog
        }
        // The gate's own answer to an open dialog is in the log already.
        None | Some(Stage::Overruled) => return,
        Some(_) => Decider::Agent,
    };
    correct_log(places, state.logged.as_deref(), Ending::Blocked, by);
}

pub(super) fn correct_log(places: &Places, logged: Option<&str>, outcome: Ending, by: Decider) {
    if let Some(Ok(record)) = logged.map(serde_json::from_str::<Record>) {
        let _ = Log::of(places).append(&Record {
            time: timestamp().into(),
            outcome,
            by,
            settles: true,
            ..record
        });
    }
}

/// The dialog that an agent has open. It does not tell the waiting hook when that is answered.
pub struct AgentsDialog {
    call: OpenCall,
    /// The transcript, from where it has been read to, and what a result for the call has in it.
    transcript: Option<(File, String)>,
    read: Vec<u8>,
}

impl AgentsDialog {
    pub fn watch(gate: &Gate, request: &Request) -> Option<AgentsDialog> {
        let (call, state) = gate.call_in_dialog(request)?;
        Some(AgentsDialog::at(call, &state, request.transcript.as_deref(), 1 << 16))
    }

    fn at(
        call: OpenCall,
        state: &CallState,
        transcript: Option<&Path>,
        from_end: u64,
    ) -> AgentsDialog {
        let open = |(path, id): (&Path, &String)| {
            let mut file = os::open_regular(path).ok()?;
            file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(from_end)))
                .ok()?;
            Some((file, format!("\"tool_use_id\":{}", serde_json::Value::from(id.as_str()))))
        };
        AgentsDialog {
            call,
            transcript: transcript.zip(state.id.as_ref()).and_then(open),
            read: Vec::new(),
        }
    }

    fn has_result(&mut self) -> bool {
        let Some((file, mark)) = &mut self.transcript else { return false };
        // What was read before matters only where the mark may straddle it.
        self.read.drain(..self.read.len().saturating_sub(mark.len()));
        file.read_to_end(&mut self.read).is_ok()
            && String::from_utf8_lossy(&self.read).contains(&**mark)
    }

    pub fn is_closed(&mut self) -> bool {
        self.call
            .read()
            .is_none_or(|state| !matches!(state.stage, Stage::Shown | Stage::ShownByAgent))
            || self.has_result()
    }
}
