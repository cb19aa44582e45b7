//! How a check ended, in words for an agent and as a line of the log.

use std::fmt::Write;
use std::time::Duration;

use super::{Gate, Judgement};
use crate::credentials::{self, Masker, mask};
use crate::policy::Verdict;
use crate::store::log::{LONGEST_COMMAND, Log, Outcome, Record};
use crate::store::timestamp;
use crate::syntax::Shell;
use crate::text::{excerpt, shell_quote, visible, visible_line};

pub const DEVELOPER_HINT: &str =
    "`bash-confirm profile developer` allows edits, builds and tests like this.";
const MOST_LISTED: usize = 12;

pub struct Answer {
    /// The policy's verdict on the command as it was given.
    pub verdict: Verdict,
    pub outcome: Outcome,
    /// Who or what decided.
    pub by: &'static str,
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
}

impl Answer {
    pub(super) fn new(
        judgement: Judgement,
        outcome: Outcome,
        by: &'static str,
        headline: impl Into<String>,
    ) -> Answer {
        let verdict = judgement.decision.verdict;
        Answer {
            verdict,
            outcome,
            by,
            headline: headline.into(),
            judgement,
            original: None,
            feedback: None,
            waited: None,
            warning: None,
        }
    }

    /// For a verdict of allow or block.
    pub(super) fn by_policy(judgement: Judgement) -> Answer {
        let ruling = judgement.chief_ruling().clone();
        match ruling.verdict {
            Verdict::Allow => Answer::new(
                judgement,
                Outcome::Allowed,
                ruling.by.name(),
                format!("Allowed by {}.", ruling.ground),
            ),
            _ => Answer::new(
                judgement,
                Outcome::Blocked,
                ruling.by.name(),
                format!("Blocked by {}.", ruling.ground.trim_end_matches('.')),
            ),
        }
    }

    /// Why, and what can be done about it. Credentials are masked, and hidden characters spelled out.
    pub fn reason(&self) -> String {
        let masker = Masker::for_quotes_from(&self.judgement.line);
        let mut reason = masker.mask(&self.headline);
        if self.outcome == Outcome::Blocked && self.feedback.is_none() {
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
            let asked_by = finding
                .ruling
                .needs_person()
                .then(|| format!("asked every time, by {}", finding.ruling.ground));
            for note in
                [&finding.effect.origin, &asked_by, &finding.ruling.near_miss].into_iter().flatten()
            {
                let _ = write!(reason, "\n    {}", shown(note));
            }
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
        } else if self.by == "person" {
            return "Do not try it again. Carry on another way, or ask the person what they would prefer.".into();
        } else if judgement.always_asks() {
            return "Ask a person to run it, or to approve it in a terminal.".into();
        } else if judgement.untrusted.is_some() {
            return "This project's settings or whitelist would allow it, but they are not trusted. A person can accept them with `bash-confirm trust`.".into();
        }
        let can_be_quoted =
            excerpt(line, 200) == *line && visible(line) == *line && !credentials::holds_any(line);
        let entry = if can_be_quoted { shell_quote(line) } else { "COMMAND".into() };
        let hint =
            if judgement.is_routine() { format!("\n{DEVELOPER_HINT}") } else { String::new() };
        format!(
            "Ask a person to run it, or to allow it from now on with: bash-confirm whitelist add -- {entry}{hint}"
        )
    }
}

impl Gate {
    /// A log that cannot be written never changes a verdict; `debug` reports it.
    pub(super) fn log(&self, answer: &Answer) {
        if !self.settings.keeps_log() {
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
        let mut effects: Vec<_> = judgement.ruled().map(|(_, effect, _)| effect.kind).collect();
        effects.sort_unstable();
        effects.dedup();
        let names = judgement.asking_parts().filter_map(|part| part.name()).take(MOST_LISTED);
        let mut asked: Vec<_> = names.map(|name| excerpt(&mask(&name), 60)).collect();
        asked.sort_unstable();
        asked.dedup();
        let record = Record {
            time: timestamp().into(),
            session: self.session().map(|session| session.id.as_str().into()),
            directory: self.places.cwd.to_string_lossy(),
            command: stored(answer.original.as_ref().unwrap_or(&judgement.line)),
            edited: answer.original.as_ref().map(|_| stored(&judgement.line)),
            shell: Some(self.context.shell).filter(|&shell| shell != Shell::Bash),
            effects,
            verdict: answer.verdict,
            outcome: answer.outcome,
            by: answer.by.into(),
            asked,
            waited_ms: answer.waited.map(|waited| waited.as_millis() as u64),
        };
        let _ = Log::of(&self.places).append(&record);
    }
}
