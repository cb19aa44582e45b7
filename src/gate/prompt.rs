//! The last step: puts the question to a person, and acts on the answer.

use std::time::Instant;

use anyhow::Result;

use super::askers::{Panel, Reach};
use super::{Answer, Gate, Judgement};
use crate::ask::{Choice, Missed, Person, Question, Silence};
use crate::os;
use crate::policy::{Listed, Verdict};
use crate::store::digest;
use crate::store::log::Outcome;
use crate::store::session::Fingerprint;
use crate::store::whitelist::Whitelist;

const NO_TERMINAL: &str = "no-terminal";

/// Someone to ask, and the name that the agent goes by there.
struct Audience<'a> {
    person: &'a mut dyn Person,
    agent: Option<String>,
}

/// An answer that was given in `approve` before the command was tried again.
struct Earlier(Option<Choice>);

impl Person for Earlier {
    fn ask(&mut self, _: &Question) -> Result<Choice, Silence> {
        self.0.take().ok_or(Silence::Lost)
    }
}

impl Gate {
    pub(super) fn ask(&self, judged: Vec<Judgement>, reach: &Reach) -> Result<Answer> {
        if !reach.terminal && !reach.remote {
            return Ok(not_run(Judgement::strictest(judged), "no-prompt", "prompts are off"));
        }
        let missed = reach.remote.then(|| Missed::new(&self.places, &self.retry_key(&judged)));
        if let Some(choice) = missed.as_ref().and_then(Missed::take_answer) {
            return self.ask_person(judged, &mut Earlier(Some(choice)));
        }
        let (mut panel, started) = (Panel::gather(self, reach), Instant::now());
        let agent = (!panel.is_local()).then(|| reach.agent.clone().or_else(caller)).flatten();
        let turn = panel.terminal.as_mut().map_or(Ok(false), |terminal| {
            terminal.take_turn(&self.places.state_folder.join("turns"))
        });
        let (nobody, has_terminal) = (panel.is_empty(), panel.is_local());
        let audience = &mut Audience { person: &mut panel, agent: agent.clone() };
        let mut answer = match turn {
            _ if nobody => {
                not_run(Judgement::strictest(judged), NO_TERMINAL, "there is no terminal to ask on")
            }
            Err(silence) => unanswered(Judgement::strictest(judged), silence),
            Ok(false) => self.converse(audience, judged)?,
            // The answer to an earlier question may have settled this one.
            Ok(true) => self.judge_again(audience, &judged)?,
        };
        if let Some(missed) = missed
            .filter(|_| answer.by == NO_TERMINAL && !has_terminal && answer.original.is_none())
        {
            missed.leave(self.question(&answer.judgement, agent.as_deref())?);
            answer.headline +=
                " A person can run `bash-confirm approve` in another terminal; then retry.";
        }
        if let Some(trouble) = panel.trouble.take().filter(|_| answer.outcome == Outcome::Blocked) {
            answer.headline += &format!(" The phone was not asked: {trouble}.");
        }
        Ok(Answer { verdict: Verdict::Ask, waited: (!nobody).then(|| started.elapsed()), ..answer })
    }

    /// Puts the question to someone whom the caller supplies.
    fn ask_person(&self, judged: Vec<Judgement>, person: &mut dyn Person) -> Result<Answer> {
        Ok(Answer {
            verdict: Verdict::Ask,
            ..self.converse(&mut Audience { person, agent: None }, judged)?
        })
    }

    /// What makes a later check the same one: the text, the place, the effects and the scripts.
    fn retry_key(&self, judged: &[Judgement]) -> String {
        let facts = judged.iter().map(|judgement| {
            let effects: Vec<_> =
                judgement.ruled().map(|(_, effect, _)| (effect.kind, &effect.target)).collect();
            format!("{}{effects:?}{:?}", self.command_key(&judgement.line), fingerprints(judgement))
        });
        digest(facts.collect::<String>())
    }

    fn judge_again(&self, audience: &mut Audience, judged: &[Judgement]) -> Result<Answer> {
        let gate = Gate::open(&self.context)?;
        let again =
            |old: &Judgement| Ok(Judgement { notes: old.notes.clone(), ..gate.judge(&old.line)? });
        let judged = judged.iter().map(again).collect::<Result<_>>()?;
        gate.converse(audience, judged)
    }

    fn converse(&self, audience: &mut Audience, mut judged: Vec<Judgement>) -> Result<Answer> {
        judged.sort_by_key(|judgement| std::cmp::Reverse(judgement.gravity()));
        let judgement = judged.remove(0);
        if judgement.decision.verdict != Verdict::Ask {
            return Ok(Answer::by_policy(judgement));
        }
        // Another reading of the same arguments needs its own question only if it does something else.
        let is_shown = |kind, summary: &str| {
            judgement.ruled().any(|(_, shown, _)| shown.kind == kind && shown.summary == summary)
        };
        judged.retain(|other| other.decision.verdict == Verdict::Ask);
        let (alike, different): (Vec<_>, Vec<_>) = judged.into_iter().partition(|other| {
            other
                .deciding()
                .iter()
                .all(|finding| is_shown(finding.effect.kind, &finding.effect.summary))
        });
        let readings: Vec<_> = [&judgement].into_iter().chain(&alike).collect();
        let scripts = fingerprints(&judgement);

        let remembered =
            match audience.person.ask(&self.question(&judgement, audience.agent.as_deref())?) {
                Err(silence) => return Ok(unanswered(judgement, silence)),
                Ok(Choice::Block) => {
                    return Ok(Answer::new(
                        judgement,
                        Outcome::Blocked,
                        "person",
                        "The person blocked this command.",
                    ));
                }
                Ok(Choice::Stop(words)) => return Ok(stopped(judgement, words)),
                Ok(Choice::Edit(line)) => return self.after_edit(audience, judgement.line, &line),
                Ok(Choice::Trust) => {
                    judgement.untrusted.iter().try_for_each(|changes| self.trust(changes))?;
                    let all: Vec<_> =
                        [judgement].into_iter().chain(alike).chain(different).collect();
                    return self.judge_again(audience, &all);
                }
                Ok(Choice::Allow) => Ok(()),
                Ok(Choice::Exact) => self.whitelist(
                    readings.iter().map(|reading| Listed::Exact(reading.line.clone())).collect(),
                    "Always accept exact",
                    &judgement,
                ),
                Ok(Choice::Generic(patterns)) => self.whitelist(
                    patterns.into_iter().map(Listed::Pattern).collect(),
                    "Always accept generic",
                    &judgement,
                ),
                Ok(Choice::SessionCommand) => readings
                    .iter()
                    .try_for_each(|reading| self.approve_for_session(reading, false, &scripts)),
                Ok(Choice::SessionPrograms) => self.approve_for_session(&judgement, true, &scripts),
            };
        let answer = match different.is_empty() {
            true => Answer::new(
                judgement,
                Outcome::Allowed,
                "person",
                "The person allowed this command.",
            ),
            false => self.converse(audience, different)?,
        };
        // The person has said yes, and has been told so, whether or not that can be stored.
        let warning =
            remembered.err().map(|why| format!("The answer holds only this once: {why:#}"));
        Ok(Answer { warning: warning.or(answer.warning), ..answer })
    }

    fn whitelist(&self, entries: Vec<Listed>, note: &str, judgement: &Judgement) -> Result<()> {
        Whitelist::of_project(&self.places).add(&entries, Some(note))?;
        self.accept_scripts(judgement.parts.iter(), true)
    }

    fn after_edit(&self, audience: &mut Audience, original: String, line: &str) -> Result<Answer> {
        let mut answer = self.converse(audience, vec![self.judge(line)?])?;
        if answer.outcome != Outcome::Blocked {
            (answer.outcome, answer.by) = (Outcome::Edited, "person");
            answer.headline = "The person edited the command; run the new one instead.".into();
        }
        Ok(Answer { original: Some(original), ..answer })
    }
}

fn fingerprints(judgement: &Judgement) -> Vec<Fingerprint> {
    judgement
        .parts
        .iter()
        .flat_map(|part| &part.scripts)
        .map(|script| Fingerprint::of(script))
        .collect()
}

/// The nearest program above this one that is not a shell.
fn caller() -> Option<String> {
    os::ancestor_names().take(8).find(|name| {
        !name.ends_with("sh") && !matches!(name.as_str(), "env" | "timeout" | "setsid")
    })
}

fn not_run(judgement: Judgement, by: &'static str, why: &str) -> Answer {
    Answer::new(
        judgement,
        Outcome::Blocked,
        by,
        format!("Not run: it needs a person's approval, and {why}."),
    )
}

fn unanswered(judgement: Judgement, silence: Silence) -> Answer {
    match silence {
        Silence::TimedOut => not_run(judgement, "timeout", "nobody answered in time"),
        Silence::Lost | Silence::Withdrawn => {
            not_run(judgement, NO_TERMINAL, "the dialog was cut off")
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
    Answer { feedback: Some(words), ..Answer::new(judgement, Outcome::Blocked, "person", headline) }
}
