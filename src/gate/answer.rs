//! How a check ended, and that in words for an agent.

use std::fmt::Write;
use std::time::Duration;

use super::judgement::Finding;
use super::{Judgement, Saved};
use crate::credentials::{self, Masker};
use crate::policy::{Ruling, Verdict};
use crate::store::log::{Decider, Ending};
use crate::store::session::Promise;
use crate::text::{excerpt, shell_quote, visible, visible_line};

const MOST_LISTED: usize = 12;
/// An agent's dialog has room for few lines.
const MOST_IN_DIALOG: usize = 4;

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
    pub fn answer(&self) -> &Answer {
        &self.answer
    }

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
    /// For the second of two hooks, when the first has had the question answered.
    pub(super) fn after_twin(ending: Ending, mut readings: Vec<Judgement>) -> Outcome {
        let headline = "Not run: it needs a person's approval, and did not get it.";
        let answer =
            Answer::new(readings.swap_remove(0), Ending::Blocked, Decider::NoPrompt, headline);
        match ending {
            Ending::Blocked => Outcome::Refused(answer),
            _ => Outcome::Deferred(answer.deferred(), Handover::Untouched),
        }
    }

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
    /// What a Yes in the agent's dialog or chat will grant.
    pub promise: Promise,
    /// The key under which `approve` offers the question that found nobody.
    pub(super) missed: Option<String>,
    /// For the person alone: the question, and the code that answers it.
    pub invitation: Option<String>,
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
            promise: Promise::default(),
            missed: None,
            invitation: None,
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

    /// For an agent's own dialog or screen: what is at stake, whether it can be undone, and what a Yes covers.
    pub fn question(&self) -> String {
        let (judgement, mut lines) = (&self.judgement, Vec::new());
        let mut findings = judgement.deciding();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.effect.kind));
        for finding in findings.iter().take(MOST_IN_DIALOG) {
            lines.push(format!("  {}: {}", finding.effect.kind, finding.summary()));
            let details = finding.details(judgement.stake(finding));
            lines.extend(
                details.iter().flat_map(|detail| detail.lines()).map(|line| format!("    {line}")),
            );
        }
        let more = findings.len().saturating_sub(MOST_IN_DIALOG);
        lines.extend(
            (more > 0).then(|| format!("  and {more} more; `bash-confirm explain` lists them all")),
        );
        let untrusted = "This project's own settings would allow it, once you accept them with `bash-confirm trust`.";
        lines.extend(
            judgement.untrusted.as_ref().map(|_| untrusted.to_owned()).or(judgement.hint.clone()),
        );
        lines.extend(judgement.terms.map(str::to_owned));
        lines.push(match &self.promise.scopes[..] {
            [] => "A yes allows it this once.".to_owned(),
            scopes => format!(
                "A yes also allows, for this session: {}.",
                Vec::from_iter(scopes.iter().map(ToString::to_string)).join(", ")
            ),
        });
        let masker = Masker::for_quotes_from(&judgement.line);
        lines.iter().map(|line| format!("\n{}", visible_line(&masker.mask(line)))).collect()
    }

    /// The effects that it was asked or blocked for, as the log keeps them.
    pub(super) fn why(&self) -> Vec<String> {
        let (judgement, masker) = (&self.judgement, Masker::for_quotes_from(&self.judgement.line));
        let line = |finding: &Finding| {
            let stake = judgement
                .known_stake(finding)
                .map(|stake| format!(" ({stake})"))
                .unwrap_or_default();
            excerpt(
                &masker.mask(&format!("{}: {}{stake}", finding.effect.kind, finding.summary())),
                240,
            )
        };
        judgement.deciding().iter().take(MOST_IN_DIALOG).map(line).collect()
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
        } else if self.invitation.is_some() {
            return "The person has been shown how to approve it, in this chat or with `bash-confirm approve`. Say why it is needed, end your turn, and wait. Then run the very same command again.".into();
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
