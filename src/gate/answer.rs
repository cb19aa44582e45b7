//! How a check ended, and that in words for an agent.

use std::fmt::Write;
use std::time::Duration;

use super::{Judgement, Saved};
use crate::credentials::{self, Masker};
use crate::policy::{Ruling, Verdict};
use crate::store::log::{Decider, Ending};
use crate::text::{excerpt, shell_quote, visible, visible_line};

const MOST_LISTED: usize = 12;

#[must_use]
pub enum Outcome {
    Allowed(Permit),
    Refused(Answer),
    /// The gate neither allows nor refuses. Only a request with an agent's oversight can end so.
    Deferred(Answer, Handover),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Handover {
    /// The agent goes on as if there were no gate, and nothing is logged but the loss of an only copy.
    Untouched,
    /// Its own permissions or sandbox deal with the question.
    Permissions,
    /// It must ask a person.
    Dialog,
}

/// Leave to run one command. Only the gate can make one.
pub struct Permit {
    pub(super) answer: Answer,
    pub(super) skips_prompt: bool,
}

impl Permit {
    /// What may run, which after an edit is not what was asked for.
    pub fn command(&self) -> &str {
        &self.answer.judgement.line
    }

    pub fn is_edited(&self) -> bool {
        self.answer.ending == Ending::Edited
    }

    /// Whether the agent may be told to leave out its own check.
    pub fn skips_prompt(&self) -> bool {
        self.skips_prompt
    }
}

impl Outcome {
    pub fn answer(&self) -> &Answer {
        let (Outcome::Allowed(Permit { answer, .. })
        | Outcome::Refused(answer)
        | Outcome::Deferred(answer, _)) = self;
        answer
    }

    pub(super) fn answer_mut(&mut self) -> &mut Answer {
        let (Outcome::Allowed(Permit { answer, .. })
        | Outcome::Refused(answer)
        | Outcome::Deferred(answer, _)) = self;
        answer
    }
}

/// The account of a decision.
pub struct Answer {
    /// The policy's verdict on the command as it was given.
    pub verdict: Verdict,
    pub ending: Ending,
    pub by: Decider,
    /// One sentence; [`Answer::reason`] has the rest.
    pub headline: String,
    /// On the command as it stands, which after an edit is the new one.
    pub judgement: Judgement,
    /// The command before the person edited it.
    pub original: Option<String>,
    /// What the person wants done instead, when they stopped the agent.
    pub feedback: Option<String>,
    pub waited: Option<Duration>,
    /// Something that went wrong without changing the outcome.
    pub warning: Option<String>,
    pub saved: Saved,
}

impl Answer {
    pub(super) fn new(
        judgement: Judgement,
        ending: Ending,
        by: Decider,
        headline: impl Into<String>,
    ) -> Answer {
        let verdict = judgement.decision.verdict;
        Answer {
            verdict,
            ending,
            by,
            headline: headline.into(),
            judgement,
            original: None,
            feedback: None,
            waited: None,
            warning: None,
            saved: Saved::default(),
        }
    }

    /// Anything but a verdict of allow counts as blocked.
    pub(super) fn by_policy(judgement: Judgement) -> Answer {
        let Ruling { verdict, by, ground, .. } = judgement.chief_ruling().clone();
        let (ending, headline) = match verdict {
            Verdict::Allow => (Ending::Allowed, format!("Allowed by {ground}.")),
            _ => (Ending::Blocked, format!("Blocked by {}.", ground.trim_end_matches('.'))),
        };
        Answer::new(judgement, ending, Decider::Policy(by), headline)
    }

    pub(super) fn deferred(self) -> Answer {
        let headline = "bash-confirm wants a person's approval for this.".into();
        Answer { ending: Ending::Deferred, by: Decider::Agent, headline, ..self }
    }

    /// Why, and what can be done about it. Credentials are masked, and hidden characters spelled out.
    pub fn reason(&self) -> String {
        let masker = Masker::for_quotes_from(&self.judgement.line);
        let mut reason = masker.mask(&self.headline);
        if self.ending == Ending::Blocked && self.feedback.is_none() {
            self.list_effects(&masker, &mut reason);
            reason
                .extend(self.judgement.notes.iter().map(|note| format!("\n{}", masker.mask(note))));
            reason.push('\n');
            reason += &self.advice();
        }
        visible(&reason)
    }

    /// The headline and the effects, for an agent's own dialog.
    pub fn summary(&self) -> String {
        let masker = Masker::for_quotes_from(&self.judgement.line);
        let mut summary = masker.mask(&self.headline);
        self.list_effects(&masker, &mut summary);
        visible(&summary)
    }

    fn list_effects(&self, masker: &Masker, reason: &mut String) {
        let shown = |field: &str| visible_line(&masker.mask(field));
        let findings = self.judgement.deciding();
        for finding in findings.iter().take(MOST_LISTED) {
            let _ = write!(reason, "\n  {}: {}", finding.effect.kind, shown(&finding.summary()));
            reason.extend(
                finding.details(None).iter().map(|detail| format!("\n    {}", shown(detail))),
            );
        }
        if findings.len() > MOST_LISTED {
            let _ = write!(
                reason,
                "\n  and {} more; `bash-confirm explain` lists them all",
                findings.len() - MOST_LISTED
            );
        }
    }

    pub fn advice(&self) -> String {
        let judgement = &self.judgement;
        let line = &judgement.line;
        if judgement.decision.verdict == Verdict::Block {
            return "Nobody can approve this. Do not try it in other words; find a way that does not need it.".into();
        } else if self.by == Decider::Person {
            return "Do not try it again. Carry on another way, or ask the person what they would prefer.".into();
        } else if judgement.always_asks() {
            return "Ask a person to run it, or to approve it in a terminal.".into();
        } else if judgement.untrusted.is_some() {
            return "This project's settings or whitelist would allow it, but they are not trusted. A person can accept them with `bash-confirm trust`.".into();
        }
        let can_be_quoted =
            excerpt(line, 200) == *line && visible(line) == *line && !credentials::holds_any(line);
        let entry = if can_be_quoted { shell_quote(line) } else { "COMMAND".into() };
        let hint = judgement.hint.as_ref().map(|hint| format!("\n{hint}")).unwrap_or_default();
        format!(
            "Ask a person to run it, or to allow it from now on with: bash-confirm whitelist add -- {entry}{hint}"
        )
    }
}
