//! Questions that found nobody. `approve` offers them for a few minutes, and an answer serves one retry.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::question::{Choice, Question};
use crate::credentials::{self, Masker};
use crate::places::Places;
use crate::store::{CLOCK_SLACK, private};

/// For a question to be offered, and then for its answer to be used.
pub const LIFETIME: Duration = Duration::from_secs(5 * 60);

#[derive(Default, Serialize, Deserialize)]
struct MissedQuestion {
    question: Question,
    choice: Option<Choice>,
}

impl private::Stored for MissedQuestion {}

/// One question, named by a digest of the command, its place and its effects.
#[derive(Clone)]
pub struct Missed(PathBuf);

fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("missed")
}

fn fresh_since(path: &Path) -> Option<SystemTime> {
    let now = SystemTime::now();
    let changed = fs::metadata(path).and_then(|file| file.modified()).ok();
    changed.filter(|time| (now - LIFETIME..now + CLOCK_SLACK).contains(time))
}

impl Missed {
    pub fn new(places: &Places, key: &str) -> Missed {
        Missed(folder(places).join(key).with_extension("json"))
    }

    /// Those that still wait, the oldest first.
    pub fn waiting(places: &Places) -> Vec<(Missed, Question)> {
        let read = |path: PathBuf| {
            let record = private::read::<MissedQuestion>(&path).ok()?;
            record.choice.is_none().then_some((Missed(path), record.question))
        };
        Self::prune(&folder(places)).into_iter().filter_map(read).collect()
    }

    /// Removes what has expired, and lists the rest.
    fn prune(folder: &Path) -> Vec<PathBuf> {
        let mut fresh = Vec::new();
        for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
            match fresh_since(&path) {
                Some(time) => fresh.push((time, path)),
                None => drop(fs::remove_file(path)),
            }
        }
        fresh.sort_unstable();
        fresh.into_iter().map(|(_, path)| path).collect()
    }

    /// Keeps the question, without its credentials. One that cannot be shown whole without them is not kept.
    pub fn leave(&self, mut question: Question) {
        let Some(command) = credentials::blanked(&question.command) else { return };
        if command != question.command {
            let masker = Masker::for_quotes_from(&question.command);
            let concerns = question.concerns.iter_mut();
            let texts = concerns.flat_map(|it| it.details.iter_mut().chain([&mut it.summary]));
            let texts = texts.chain(&mut question.scopes).chain(&mut question.notes);
            texts.for_each(|text| *text = masker.mask(text));
            (question.can_edit, question.can_whitelist, question.patterns) =
                (false, false, Vec::new());
        }
        // The project's files may have changed again by the time of a retry.
        let question = Question { command, untrusted: Vec::new(), ..question };
        self.0.parent().map(Self::prune);
        let _ =
            private::update(&self.0, |record| *record = MissedQuestion { question, choice: None });
    }

    pub fn is_waiting(&self) -> bool {
        fresh_since(&self.0).is_some()
            && private::read::<MissedQuestion>(&self.0).is_ok_and(|record| record.choice.is_none())
    }

    /// It has been answered elsewhere.
    pub fn withdraw(&self) {
        let _ = fs::remove_file(&self.0);
    }

    pub fn answer(&self, choice: Choice) -> Result<()> {
        private::update(&self.0, |record: &mut MissedQuestion| record.choice = Some(choice))
    }

    /// Takes the question back, as it is being asked again. Only one retry gets its answer.
    pub fn take_answer(&self) -> Option<Choice> {
        let record =
            fresh_since(&self.0).and_then(|_| private::read::<MissedQuestion>(&self.0).ok());
        fs::remove_file(&self.0).ok().and(record?.choice)
    }
}
