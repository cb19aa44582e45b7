//! Puts the question to a person, and acts on the answer.

use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};

use super::Gate;
use super::answer::Answer;
use super::askers::Askers;
use super::judgement::{Finding, Judgement};
use super::question::question;
use super::reports::AgentsDialog;
use super::request::{OwnDialog, Request};
use crate::ask::{Choice, Missed, Person, Question, Silence};
use crate::os;
use crate::policy::{Listed, Verdict};
use crate::store::log::{Decider, Ending};
use crate::store::whitelist::Whitelist;
use crate::text::{digest, is_listed};

/// An answer that was given in `approve` before the command was tried again.
struct Earlier(Option<Choice>);

impl Person for Earlier {
    fn ask(&mut self, _: &Question) -> Result<Choice, Silence> {
        self.0.take().ok_or(Silence::Lost)
    }
}

/// `readings` has the strictest first.
pub fn ask(
    gate: &Gate,
    request: &Request,
    mut readings: Vec<Judgement>,
    may_ask: bool,
) -> Result<Answer> {
    let channels = &request.channels;
    if !may_ask || !channels.terminal && !channels.remote {
        return Ok(not_run(readings.swap_remove(0), Decider::NoPrompt, "prompts are off"));
    }
    // While the agent's dialog is open, the answer is there or nowhere.
    let key = (channels.remote && request.oversight.dialog != OwnDialog::Open)
        .then(|| retry_key(&readings));
    let missed = key.as_ref().map(|key| Missed::new(&gate.places, key));
    if let Some(choice) = missed.as_ref().and_then(Missed::take_answer) {
        let person = &mut Earlier(Some(choice));
        let answer = Conversation { request, person, agent: None }.converse(gate, readings)?;
        return Ok(Answer { verdict: Verdict::Ask, ..answer });
    }
    let (mut askers, started) = (Askers::gather(gate, channels), Instant::now());
    askers.agents_dialog = AgentsDialog::watch(gate, request);
    let (nobody, is_local) = (askers.is_empty(), askers.is_local());
    let agent = (!is_local).then(|| channels.agent.clone().or_else(caller)).flatten();
    let turns = gate.places.state_folder.join("turns");
    let has_waited = askers.terminal.as_mut().map_or(Ok(false), |it| it.take_turn(&turns));
    let mut conversation = Conversation { request, person: &mut askers, agent: agent.as_deref() };
    let mut answer = match has_waited {
        _ if nobody => {
            not_run(readings.swap_remove(0), Decider::NoTerminal, "there is no terminal to ask on")
        }
        Err(silence) => unanswered(readings.swap_remove(0), silence),
        Ok(false) => conversation.converse(gate, readings)?,
        // The answer to an earlier question may have settled this one.
        Ok(true) => conversation.judge_again(gate, &readings)?,
    };
    let found_nobody = answer.by == Decider::NoTerminal && !is_local && answer.original.is_none();
    if let Some(missed) = missed.filter(|_| found_nobody) {
        missed.leave(question(gate, request, &answer.judgement, agent.as_deref())?);
        answer.missed = key;
        answer.headline +=
            " A person can run `bash-confirm approve` in another terminal; then retry.";
    }
    if let Some(trouble) = askers.trouble.take().filter(|_| answer.ending == Ending::Blocked) {
        answer.headline += &format!(" The phone was not asked: {trouble}.");
    }
    Ok(Answer { verdict: Verdict::Ask, waited: (!nobody).then(|| started.elapsed()), ..answer })
}

/// What makes a later check the same one: the text, the place, the effects and the scripts.
fn retry_key(readings: &[Judgement]) -> String {
    let facts = readings.iter().map(|judgement| {
        let effects = judgement.ruled().map(|(_, effect, _)| (effect.kind, effect.target.named()));
        let scripts = judgement.fingerprints().into_iter().map(|script| script.content);
        json!([judgement.key(), Vec::from_iter(effects), Vec::from_iter(scripts)])
    });
    digest(Value::from_iter(facts).to_string())
}

/// An edit, a grant of trust or another reading of the command can each bring a further question.
struct Conversation<'a> {
    request: &'a Request,
    person: &'a mut dyn Person,
    /// The name that the agent goes by where the person is.
    agent: Option<&'a str>,
}

impl Conversation<'_> {
    fn converse(&mut self, gate: &Gate, mut readings: Vec<Judgement>) -> Result<Answer> {
        Judgement::strictest_first(&mut readings);
        let judgement = readings.remove(0);
        if judgement.decision.verdict != Verdict::Ask {
            return Ok(Answer::by_policy(judgement));
        }
        // Another reading of the same arguments needs its own question only if it does something else.
        let is_shown = |Finding { effect, .. }: &Finding| {
            let mut shown = judgement.ruled().map(|(_, shown, _)| shown);
            shown.any(|shown| shown.kind == effect.kind && shown.gist() == effect.gist())
        };
        readings.retain(|other| other.decision.verdict == Verdict::Ask);
        let (alike, different): (Vec<_>, Vec<_>) =
            readings.into_iter().partition(|other| other.deciding().iter().all(is_shown));
        let shown: Vec<_> = [&judgement].into_iter().chain(&alike).collect();
        let scripts = judgement.fingerprints();
        let whitelist = |entries: Vec<Listed>, note| {
            Whitelist::of_project(&gate.places).add(&entries, Some(note))?;
            gate.accept_scripts(&judgement.parts)
        };

        let remembered =
            match self.person.ask(&question(gate, self.request, &judgement, self.agent)?) {
                Err(silence) => return Ok(unanswered(judgement, silence)),
                Ok(Choice::Block) => {
                    return Ok(blocked(judgement, "The person blocked this command."));
                }
                Ok(Choice::Stop(words)) => return Ok(stopped(judgement, words)),
                Ok(Choice::Edit(line)) => return self.after_edit(gate, judgement.line, &line),
                Ok(Choice::Trust) => {
                    judgement.untrusted.iter().try_for_each(|changes| gate.trust(changes))?;
                    let all: Vec<_> =
                        [judgement].into_iter().chain(alike).chain(different).collect();
                    return self.judge_again(gate, &all);
                }
                Ok(Choice::Allow) => Ok(()),
                Ok(Choice::Exact) => {
                    let entries = shown.iter().map(|reading| Listed::Exact(reading.line.clone()));
                    whitelist(entries.collect(), "Always accept exact")
                }
                Ok(Choice::Generic(patterns)) => {
                    let entries = patterns.into_iter().map(Listed::Pattern);
                    whitelist(entries.collect(), "Always accept generic")
                }
                Ok(Choice::SessionCommand) => {
                    shown.iter().try_for_each(|it| gate.approve_for_session(it, false, &scripts))
                }
                Ok(Choice::SessionPrograms) => gate.approve_for_session(&judgement, true, &scripts),
            };
        let answer = if different.is_empty() {
            let headline = "The person allowed this command.";
            Answer::new(judgement, Ending::Allowed, Decider::Person, headline)
        } else {
            self.converse(gate, different)?
        };
        // The person has said yes, and has been told so, whether or not that can be stored.
        let warning =
            remembered.err().map(|why| format!("The answer holds only this once: {why:#}"));
        Ok(Answer { warning: warning.or(answer.warning), ..answer })
    }

    fn judge(&self, gate: &Gate, line: &str) -> Result<Judgement> {
        gate.rule(line, gate.analyse(line, self.request), self.request)
    }

    /// With the settings read anew.
    fn judge_again(&mut self, gate: &Gate, readings: &[Judgement]) -> Result<Answer> {
        let gate = Gate::open(&gate.context)?;
        let again = |old: &Judgement| {
            Ok(Judgement { notes: old.notes.clone(), ..self.judge(&gate, &old.line)? })
        };
        let anew = readings.iter().map(again).collect::<Result<_>>()?;
        self.converse(&gate, anew)
    }

    fn after_edit(&mut self, gate: &Gate, original: String, line: &str) -> Result<Answer> {
        let mut answer = self.converse(gate, vec![self.judge(gate, line)?])?;
        if answer.ending != Ending::Blocked {
            (answer.ending, answer.by) = (Ending::Edited, Decider::Person);
            answer.headline = "The person edited the command; run the new one instead.".into();
        }
        Ok(Answer { original: Some(original), ..answer })
    }
}

/// The nearest program above this one that does more than pass a command on.
fn caller() -> Option<String> {
    const GO_BETWEENS: &str = "sh bash zsh dash ash ksh mksh fish csh tcsh env timeout setsid";
    os::ancestor_names().take(8).find(|name| !is_listed(GO_BETWEENS, name.trim_start_matches('-')))
}

fn not_run(judgement: Judgement, by: Decider, why: &str) -> Answer {
    let headline = format!("Not run: it needs a person's approval, and {why}.");
    Answer::new(judgement, Ending::Blocked, by, headline)
}

fn blocked(judgement: Judgement, headline: &str) -> Answer {
    Answer::new(judgement, Ending::Blocked, Decider::Person, headline)
}

fn unanswered(judgement: Judgement, silence: Silence) -> Answer {
    match silence {
        Silence::TimedOut => not_run(judgement, Decider::Timeout, "nobody answered in time"),
        Silence::Lost | Silence::Withdrawn => {
            not_run(judgement, Decider::NoTerminal, "the dialog was cut off")
        }
    }
}

fn stopped(judgement: Judgement, words: String) -> Answer {
    let headline = match words.trim() {
        "" => "The person blocked this command and wants you to stop. Wait for their instructions."
            .to_owned(),
        words => format!(
            "The person blocked this command and wants you to stop what you were doing. They say: {words}"
        ),
    };
    Answer { feedback: Some(words), ..blocked(judgement, &headline) }
}
