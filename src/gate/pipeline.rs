//! From a request to its outcome.

use std::path::Path;

use anyhow::Result;

use super::answer::{Answer, Outcome};
use super::confinement::ask_about_shortfall;
use super::handover::{self, Share};
use super::judgement::Judgement;
use super::request::Request;
use super::saving::{self, Saved};
use super::{Gate, prompt, record, second_opinion};
use crate::analysis::{FileAction, FileUse, Part};
use crate::effect::{Effect, Kind};
use crate::policy::{self, Approvals, By, Ruling, Switch, Verdict};
use crate::store::log::Ending;
use crate::store::turn::Turn;
use crate::syntax::Shell;
use crate::undo::Failure;

impl Gate {
    /// Analyse, rule, model, person, save, record. `check`, `run` and every hook call this.
    pub fn decide(&self, request: &Request) -> Result<Outcome> {
        request.will_run.set(true);
        self.note_event_of_call(request);
        let readings = self.judge_all(&request.readings, request)?;
        let others = readings[1..].iter().filter(|it| saving::has_losses(&it.parts));
        let others: Vec<_> = others.flat_map(|it| it.parts.clone()).collect();
        let name = request.call.as_ref().and_then(|call| call.name.as_ref());
        let takes_turns =
            readings[0].decision.verdict == Verdict::Ask || saving::has_losses(&readings[0].parts);
        let turn = name.filter(|_| takes_turns).and_then(|name| Turn::take(&self.places, name));
        let earlier = turn.as_ref().and_then(|turn| turn.earlier);
        if let (Some(ending @ (Ending::Allowed | Ending::Edited | Ending::Blocked)), Verdict::Ask) =
            (earlier, readings[0].decision.verdict)
        {
            return Ok(Outcome::after_twin(ending, readings));
        }
        let mut outcome = self.settle(request, readings)?;
        if let Some(failure) =
            earlier.is_none().then(|| self.save(request, &mut outcome, &others)).flatten()
        {
            outcome = self.settle_unsaved(request, outcome.answer(), failure)?;
        }
        record::record(self, request, &mut outcome);
        turn.into_iter().for_each(|turn| turn.end(outcome.answer().ending));
        Ok(outcome)
    }

    /// The strictest first.
    fn judge_all(&self, lines: &[String], request: &Request) -> Result<Vec<Judgement>> {
        let judge = |line: &String| self.rule(line, self.analyse(line, request), request);
        let mut readings = lines.iter().map(judge).collect::<Result<Vec<_>>>()?;
        Judgement::strictest_first(&mut readings);
        Ok(readings)
    }

    fn settle(&self, request: &Request, mut readings: Vec<Judgement>) -> Result<Outcome> {
        let share = handover::share_of_agent(self, request, &readings[0]);
        let answer = if share == Share::All || readings[0].decision.verdict != Verdict::Ask {
            Answer::by_policy(readings.swap_remove(0))
        } else if let Some(answer) = second_opinion::ask(self, request, &mut readings)? {
            answer
        } else {
            prompt::ask(self, request, readings, share == Share::None)?
        };
        handover::conclude(self, request, share, answer)
    }

    /// The `first` answer counted on a copy that could not be made, so the command is decided anew.
    fn settle_unsaved(
        &self,
        request: &Request,
        first: &Answer,
        failure: Failure,
    ) -> Result<Outcome> {
        request.obstacle.set(Some(failure.obstacle));
        let edited = first.original.as_ref().map(|_| std::slice::from_ref(&first.judgement.line));
        let mut readings = self.judge_all(edited.unwrap_or(&request.readings), request)?;
        let note = failure.cause.map(|cause| format!("Saving for undo failed: {cause:#}"));
        readings.iter_mut().for_each(|reading| reading.notes.extend(note.clone()));
        let mut outcome = self.settle(request, readings)?;
        let answer = outcome.answer_mut();
        if answer.ending != Ending::Blocked {
            answer.saved = Saved {
                notice: None,
                is_partial: first.saved.checkpoint.is_some(),
                ..first.saved.clone()
            };
        }
        if edited.is_some() && answer.ending == Ending::Allowed {
            (answer.ending, answer.original) = (Ending::Edited, first.original.clone());
        }
        Ok(outcome)
    }

    /// The first two steps alone. Nobody is asked and nothing is recorded, so it permits nothing.
    pub fn judge(&self, line: &str) -> Result<Judgement> {
        let request = Request { shell: self.context.shell, ..Request::default() };
        self.rule(line, self.analyse(line, &request), &request)
    }

    /// The parts with their circumstances, for a caller that rules on them itself. A plain overwrite is taken
    /// to be saved, since finding out costs more than all the rest.
    pub fn examine(&self, line: &str, shell: Shell) -> Vec<Part> {
        let mut parts = self.parts_of(line, shell);
        self.note_own_processes(&mut parts);
        if parts.iter().flat_map(|part| &part.effects).any(|effect| effect.kind == Kind::Destroy) {
            self.forecast(&mut parts, &Request::default());
        }
        parts
    }

    /// Whether an agent could read this file unasked, were reads allowed at all.
    pub fn may_show(&self, file: &Path) -> Result<bool> {
        let files =
            FileUse { action: FileAction::Read, paths: vec![file.to_string_lossy().into_owned()] };
        let (line, request) = (files.line(), Request { files: Some(files), ..Request::default() });
        let judgement = self.rule(&line, self.analyse(&line, &request), &request)?;
        let is_open = |(_, effect, ruling): (_, &Effect, &Ruling)| {
            effect.kind == Kind::Read
                && (ruling.verdict == Verdict::Allow || ruling.by == By::Profile)
        };
        Ok(judgement.ruled().all(is_open))
    }

    pub(super) fn analyse(&self, line: &str, request: &Request) -> Vec<Part> {
        match &request.files {
            Some(files) => files.parts(&self.places),
            None => self.parts_of(line, request.shell),
        }
    }

    pub(super) fn rule(
        &self,
        line: &str,
        mut parts: Vec<Part>,
        request: &Request,
    ) -> Result<Judgement> {
        self.note_own_processes(&mut parts);
        if request.is_confined {
            self.note_confinement(&mut parts);
        }
        let judge = |parts| Judgement::new(self, line, request.shell, parts, &Approvals::default());
        let mut judgement = judge(parts);
        let is_off = matches!(self.settings.policy.switch, Switch::Off(_));
        if judgement.decision.verdict != Verdict::Block
            && !is_off
            && saving::has_losses(&judgement.parts)
        {
            let forecast = self.forecast(&mut judgement.parts, request);
            judgement = Judgement { forecast, ..judge(judgement.parts) };
        }
        // Most commands are settled by now, without a look at the whitelists or the session.
        if judgement.decision.verdict == Verdict::Ask {
            let approvals = self.approvals(Some(&judgement))?;
            judgement.decision =
                policy::decide(line, &judgement.parts, &self.settings.policy, &approvals);
            judgement.untrusted = self.untrusted_that_would_allow(&judgement, approvals)?;
            judgement.hint = self.hint(&judgement);
        }
        if request.is_confined {
            self.rule_on_confinement(&mut judgement, request);
        }
        if let Some(shortfall) = &request.shortfall {
            ask_about_shortfall(&mut judgement, shortfall);
        }
        Ok(judgement)
    }
}
