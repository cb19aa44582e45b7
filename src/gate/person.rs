//! The last step: puts the question to a person, and acts on the answer.

use std::time::Instant;

use anyhow::Result;

use super::answer::DEVELOPER_HINT;
use super::{Answer, Gate, Judgement};
use crate::ask::{Choice, Concern, Question, Silence, Terminal};
use crate::host::Repository;
use crate::policy::{
    Approvals, Listed, Sourced, Verdict, decide, generic_pattern, without_redirects,
};
use crate::store::log::Outcome;
use crate::store::session::Fingerprint;
use crate::store::whitelist::Whitelist;

/// More patterns or programs than this are not offered in one choice.
const MOST_OFFERED: usize = 8;

impl Gate {
    pub(super) fn ask(&self, judged: Vec<Judgement>, may_prompt: bool) -> Result<Answer> {
        let Some(mut terminal) = may_prompt.then(Terminal::open).flatten() else {
            let (by, why) = if may_prompt {
                ("no-terminal", "there is no terminal to ask on")
            } else {
                ("no-prompt", "prompts are off")
            };
            return Ok(Answer::new(
                Judgement::strictest(judged),
                Outcome::Blocked,
                by,
                format!("Not run: it needs a person's approval, and {why}."),
            ));
        };
        let started = Instant::now();
        terminal.deadline =
            self.settings.prompt_timeout().and_then(|timeout| started.checked_add(timeout));
        let answer = match terminal.take_turn(&self.places.state_folder.join("turns")) {
            Err(silence) => unanswered(Judgement::strictest(judged), silence),
            Ok(false) => self.converse(&mut terminal, judged)?,
            // The answer to an earlier question may have settled this one.
            Ok(true) => self.judge_again(&mut terminal, &judged)?,
        };
        Ok(Answer { verdict: Verdict::Ask, waited: Some(started.elapsed()), ..answer })
    }

    fn judge_again(&self, terminal: &mut Terminal, judged: &[Judgement]) -> Result<Answer> {
        let gate = Gate::open(&self.context)?;
        let judged =
            judged.iter().map(|judgement| gate.judge(&judgement.line)).collect::<Result<_>>()?;
        gate.converse(terminal, judged)
    }

    fn converse(&self, terminal: &mut Terminal, mut judged: Vec<Judgement>) -> Result<Answer> {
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
        let scripts: Vec<_> = judgement
            .parts
            .iter()
            .flat_map(|part| &part.scripts)
            .map(|script| Fingerprint::of(script))
            .collect();

        match terminal.ask(&self.question(&judgement)?) {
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
            Ok(Choice::Edit(line)) => return self.after_edit(terminal, judgement.line, &line),
            Ok(Choice::Trust) => {
                judgement.untrusted.iter().try_for_each(|changes| self.trust(changes))?;
                let all: Vec<_> = [judgement].into_iter().chain(alike).chain(different).collect();
                return self.judge_again(terminal, &all);
            }
            Ok(Choice::Allow) => {}
            Ok(Choice::Exact) => self.whitelist(
                readings.iter().map(|reading| Listed::Exact(reading.line.clone())).collect(),
                "Always accept exact",
                &judgement,
            )?,
            Ok(Choice::Generic(patterns)) => self.whitelist(
                patterns.into_iter().map(Listed::Pattern).collect(),
                "Always accept generic",
                &judgement,
            )?,
            Ok(Choice::SessionCommand) => readings
                .iter()
                .try_for_each(|reading| self.approve_for_session(reading, false, &scripts))?,
            Ok(Choice::SessionPrograms) => self.approve_for_session(&judgement, true, &scripts)?,
        }
        match different.is_empty() {
            true => Ok(Answer::new(
                judgement,
                Outcome::Allowed,
                "person",
                "The person allowed this command.",
            )),
            false => self.converse(terminal, different),
        }
    }

    fn whitelist(&self, entries: Vec<Listed>, note: &str, judgement: &Judgement) -> Result<()> {
        Whitelist::of_project(&self.places).add(&entries, Some(note))?;
        self.accept_scripts(judgement.parts.iter(), true)
    }

    fn after_edit(&self, terminal: &mut Terminal, original: String, line: &str) -> Result<Answer> {
        let mut answer = self.converse(terminal, vec![self.judge(line)?])?;
        if answer.outcome != Outcome::Blocked {
            (answer.outcome, answer.by) = (Outcome::Edited, "person");
            answer.headline = "The person edited the command; run the new one instead.".into();
        }
        Ok(Answer { original: Some(original), ..answer })
    }

    fn question(&self, judgement: &Judgement) -> Result<Question> {
        let would_allow = |add: &dyn Fn(&mut Approvals)| -> Result<bool> {
            let mut approvals = self.approvals(&judgement.line)?;
            approvals.script_effects.clear();
            add(&mut approvals);
            Ok(decide(&judgement.line, &judgement.parts, &self.settings.policy, &approvals).verdict
                == Verdict::Allow)
        };
        let mut patterns = Vec::new();
        for part in judgement.asking_parts().take(MOST_OFFERED) {
            let Some(pattern) = generic_pattern(part) else { continue };
            let text = if crate::policy::Pattern::new(&pattern).occurs_in(&part.text) == Ok(true) {
                &part.text
            } else {
                without_redirects(part)
            };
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
        let programs = self.program_approvals(judgement);
        let programs_help = self.session().is_some()
            && would_allow(&|approvals| {
                approvals.programs.extend(programs.iter().take(MOST_OFFERED).cloned())
            })?;
        let mut names: Vec<_> =
            programs.into_iter().filter(|_| programs_help).map(|program| program.name).collect();
        names.sort_unstable();
        names.dedup();
        let branch =
            Repository::around(&self.places.cwd).and_then(|repository| repository.branch());
        Ok(Question {
            command: judgement.line.clone(),
            place: self.places.show_from_home(&self.places.cwd)
                + &branch.map(|branch| format!(" ({branch})")).unwrap_or_default(),
            concerns: self.concerns(judgement),
            can_whitelist: !judgement.always_asks(),
            patterns: if patterns_help { patterns } else { Vec::new() },
            can_approve_for_session: !judgement.always_asks() && self.session().is_some(),
            programs: names,
            untrusted: judgement
                .untrusted
                .as_ref()
                .map(|changes| changes.added.clone())
                .unwrap_or_default(),
            hint: judgement.is_routine().then(|| DEVELOPER_HINT.to_owned()),
        })
    }

    fn concerns(&self, judgement: &Judgement) -> Vec<Concern> {
        let stakes = self.stakes(judgement);
        let mut concerns: Vec<Concern> = Vec::new();
        for finding in judgement.deciding() {
            let (effect, ruling) = (finding.effect, finding.ruling);

            let stake = finding.stake(stakes).map(str::to_owned).or(effect.origin.clone());
            let asked_by =
                ruling.needs_person().then(|| format!("asked every time, by {}", ruling.ground));
            let details =
                [stake, asked_by, ruling.near_miss.clone()].into_iter().flatten().collect();
            let summary = finding.summary();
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
}

fn unanswered(judgement: Judgement, silence: Silence) -> Answer {
    match silence {
        Silence::TimedOut => Answer::new(
            judgement,
            Outcome::Blocked,
            "timeout",
            "Not run: it needs a person's approval, and nobody answered in time.",
        ),
        Silence::Lost => Answer::new(
            judgement,
            Outcome::Blocked,
            "no-terminal",
            "Not run: it needs a person's approval, and the dialog was cut off.",
        ),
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
