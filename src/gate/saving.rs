//! Undo's two steps in the pipeline: what could be saved, before the ruling; and saving it, after the answer.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Gate;
use super::answer::{Answer, Handover, Outcome};
use super::request::{OwnDialog, Request};
use super::undoable::note_undoable;
use crate::analysis::{FileAction, Part};
use crate::effect::{Action, Effect, Extent, Kind, Note, Obstacle, Recovery, Target};
use crate::host::{self, Git, Repository};
use crate::policy::{By, Switch};
use crate::preview::all_of;
use crate::store::log::Decider;
use crate::undo::{self, Failure, Label, Occasion, Store, Survey};

/// For asking git whether it holds what cannot be saved.
const GIT_TIME: Duration = Duration::from_secs(1);

/// A line's survey, with the outlook of each effect that has one, by the indices of its part and itself.
pub struct Forecast {
    survey: Survey,
    outlooks: Vec<((usize, usize), usize)>,
}

/// What was done for undo before a command may run.
#[derive(Clone, Default)]
pub struct Saved {
    pub checkpoint: Option<String>,
    pub is_partial: bool,
    /// The command replaces or deletes work that git could not restore.
    pub is_only_copy: bool,
    /// The line for a person, where saving stood in for a question.
    pub notice: Option<String>,
}

pub fn has_losses(parts: &[Part]) -> bool {
    parts.iter().flat_map(|part| &part.effects).any(|effect| effect.losses.is_some())
}

impl Gate {
    fn survey<'a>(&self, parts: impl Iterator<Item = &'a Part>) -> Forecast {
        let (mut survey, mut outlooks) =
            (Survey::new(&self.places, &self.settings.undo), Vec::new());
        for (index, part) in parts.enumerate() {
            let surveyed = |(position, effect)| Some(((index, position), survey.add(effect)?));
            outlooks.extend(part.effects.iter().enumerate().filter_map(surveyed));
        }
        Forecast { survey, outlooks }
    }

    /// Notes on each effect whether it could be undone. Replacing the only copy of something that
    /// cannot be saved becomes `destroy`.
    pub(super) fn forecast(&self, parts: &mut [Part], request: &Request) -> Option<Forecast> {
        if !self.settings.undo.enabled {
            let losing = parts
                .iter_mut()
                .flat_map(|part| &mut part.effects)
                .filter(|it| it.losses.is_some());
            losing.for_each(|effect| effect.recovery = Recovery::Unsaved(Obstacle::SwitchedOff));
            return None;
        }
        let mut forecast = self.survey(parts.iter());
        let is_unwritable = || {
            request.will_run.get()
                && !forecast.survey.is_empty()
                && Store::of(&self.places).check_writable().is_err()
        };
        if let Some(obstacle) =
            request.obstacle.get().or_else(|| is_unwritable().then_some(Obstacle::StoreUnwritable))
        {
            forecast.survey.outlooks.iter_mut().for_each(|outlook| outlook.fail(obstacle));
        }
        let deadline = Instant::now() + GIT_TIME;
        for &((index, position), outlook) in &forecast.outlooks {
            let (effects, outlook) =
                (&mut parts[index].effects, &forecast.survey.outlooks[outlook]);
            effects[position].recovery = outlook.recovery();
            let is_asked_about =
                |it: &Effect| it.kind == Kind::Destroy && it.target == effects[position].target;
            // What encloses this run has hidden the store, and has let the project be written.
            if outlook.unsaved.is_empty()
                || effects[position].action == Action::Delete
                || request.is_nested
                || effects.iter().any(is_asked_about)
            {
                continue;
            }
            if let Some(lost) = self.first_only_copy(&outlook.unsaved, deadline) {
                let (effect, extent) = (
                    effects[position].clone(),
                    if host::is_folder(lost) { Extent::Found } else { Extent::File },
                );
                let is_moved = effect.action == Action::Move;
                let action = if is_moved { Action::Move } else { Action::Overwrite };
                let target = Target::at(lost, extent);
                effects.push(Effect {
                    kind: Kind::Destroy,
                    action,
                    target,
                    note: Note::OnlyCopy,
                    ..effect
                });
            }
        }
        note_undoable(parts, &forecast.survey, &self.places);
        Some(forecast)
    }

    /// The first of `files` that git does not hold, and that is not ignored scratch.
    fn first_only_copy<'a>(&self, files: &'a [PathBuf], deadline: Instant) -> Option<&'a Path> {
        let files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
        // Git would wait for ever to read a pipe.
        let regular: Vec<_> =
            files.iter().copied().filter(|file| host::has_content(file)).collect();
        let held = host::restorable(&regular, deadline);
        let is_scratch = |file: &Path| {
            let is_ignored =
                |found: Repository| !Git::new(&found.top, deadline).ignored(&[file]).is_empty();
            self.places.scratch_named(file).next().is_some()
                && Repository::around(file).is_some_and(is_ignored)
        };
        files.into_iter().find(|file| !held.contains(*file) && !is_scratch(file))
    }

    /// Saves what a command that may now run would lose. `others` are the parts of its other readings.
    /// Returns the failure, if the answer has counted on something that could not be saved.
    pub(super) fn save(
        &self,
        request: &Request,
        outcome: &mut Outcome,
        others: &[Part],
    ) -> Option<Failure> {
        let occasion = match (&*outcome, request.files.as_ref().map(|files| &files.action)) {
            (Outcome::Refused(_), _) => return None,
            // The call before the agent's dialog has saved it.
            (Outcome::Deferred(..), _) if request.oversight.dialog == OwnDialog::Open => {
                return None;
            }
            (_, Some(FileAction::Edit | FileAction::EditOrFind)) => Occasion::Edit,
            (Outcome::Deferred(_, Handover::Dialog | Handover::Permissions), _) => {
                Occasion::Deferred
            }
            _ => Occasion::Command,
        };
        let is_asked = matches!(outcome, Outcome::Deferred(_, Handover::Dialog));
        let answer = outcome.answer_mut();
        let mut forecast = answer.judgement.forecast.take();
        let others = if answer.original.is_some() { &[] } else { others };
        let has_waited = !matches!(answer.by, Decider::Policy(_) | Decider::Agent);
        let is_on =
            self.settings.undo.enabled && !matches!(self.settings.policy.switch, Switch::Off(_));
        if is_on && (!others.is_empty() || has_waited && forecast.is_some()) {
            forecast = Some(self.survey(answer.judgement.parts.iter().chain(others)));
        }
        let Forecast { mut survey, outlooks } = forecast?;
        let only_copies = |index: usize| &survey.outlooks[index].only_copies;
        answer.saved.is_only_copy =
            outlooks.iter().any(|&(_, index)| !only_copies(index).is_empty());
        let may_stand_in = occasion != Occasion::Edit && !is_asked && answer.by != Decider::Person;
        let standing_in =
            outlooks.iter().filter(|&&(place, _)| may_stand_in && stands_in(answer, place));
        let standing_in: Vec<_> =
            standing_in.map(|&(place, index)| (is_destroy(answer, place), index)).collect();
        let names: BTreeSet<_> =
            standing_in.iter().flat_map(|&(_, index)| only_copies(index)).collect();
        let names: Vec<_> = names.into_iter().map(|path| self.places.show(path)).collect();
        let is_kept = !names.is_empty() || standing_in.iter().any(|&(is_grave, _)| is_grave);

        let label = Label {
            command: &answer.judgement.line,
            session: self.session().map(|it| &*it.id),
            occasion,
            is_kept,
        };
        let saved = (!survey.is_empty() && request.obstacle.get().is_none())
            .then(|| survey.save(&label, &self.settings.undo));
        let (checkpoint, failure) = saved.map_or((None, None), |saved| {
            saved.map_or_else(|it| (None, Some(it)), |it| (Some(it), None))
        });
        if let Some(checkpoint) = checkpoint {
            let what =
                if names.is_empty() { "what this replaces".to_owned() } else { all_of(&names) };
            let notice = format!(
                "bash-confirm saved {what} first. To put it back: bash-confirm undo {}",
                checkpoint.id
            );
            answer.saved.notice = is_kept.then_some(notice);
            (answer.saved.checkpoint, answer.saved.is_partial) =
                (Some(checkpoint.id), checkpoint.partial);
        }
        let was_counted_on = |&&((index, position), _): &&((usize, usize), usize)| {
            let told =
                answer.judgement.parts.get(index).map(|part| part.effects[position].recovery);
            !matches!(told, Some(Recovery::Unsaved(_)))
        };
        let obstacle = outlooks
            .iter()
            .filter(was_counted_on)
            .find_map(|&(_, index)| survey.outlooks[index].obstacle)?;
        Some(failure.unwrap_or(obstacle.into()))
    }

    /// Saves the project's uncommitted work, once for each session.
    pub fn save_session_start(&self) -> Result<()> {
        let session = self.session().map(|session| &*session.id);
        let is_on =
            self.settings.undo.enabled && !matches!(self.settings.policy.switch, Switch::Off(_));
        let has_start = || {
            session.map_or(Ok(false), |id| undo::session_has_start(&Store::of(&self.places), id))
        };
        if is_on && self.places.in_project && !has_start()? {
            let mut survey = Survey::new(&self.places, &self.settings.undo);
            survey.add_project();
            let label =
                Label { command: "", session, occasion: Occasion::SessionStart, is_kept: false };
            // There is nobody to tell. The first loss that cannot be saved asks, and says why.
            _ = (!survey.is_empty()).then(|| survey.save(&label, &self.settings.undo));
        }
        Ok(())
    }
}

fn is_destroy(answer: &Answer, (index, position): (usize, usize)) -> bool {
    answer
        .judgement
        .parts
        .get(index)
        .is_some_and(|part| part.effects[position].kind == Kind::Destroy)
}

/// Whether the effect would have needed a person, had it not been saved.
fn stands_in(answer: &Answer, (index, position): (usize, usize)) -> bool {
    let Some(part) = answer.judgement.parts.get(index) else { return true };
    let (effect, ruling) =
        (&part.effects[position], &answer.judgement.decision.rulings[index][position]);
    matches!(effect.recovery, Recovery::Saved | Recovery::SavedPrecious)
        && match effect.kind {
            Kind::Destroy => ruling.by == By::Profile,
            _ => effect.action != Action::Delete,
        }
}
