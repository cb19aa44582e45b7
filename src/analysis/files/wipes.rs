//! Overwrites that put nothing new in a file's place, and so are losses as deleting it is.

use std::path::Path;

use super::Files;
use super::changes::Source;
use crate::analysis::known::{Arg, Known, Value};
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Span, Target};
use crate::host::{self, Repository};
use crate::places::{self, Zone};

impl Files<'_> {
    /// Notes that the current command reads a file that it names.
    pub fn note_read(&mut self, path: &Path, arg: &Arg) {
        if arg.glob.is_none() && arg.as_exact().is_some() {
            self.changes.sources.push(Source::File(path.to_owned()));
        }
    }

    fn feeding(&self) -> &[Source] {
        self.changes.sources.get(self.scope.fed_from..).unwrap_or_default()
    }

    /// Judges a file that is emptied, and then gets `content` from the current command.
    pub fn judge_filling(&mut self, path: &Path, content: &Value, word: &Arg) {
        let wipe = |source: &Source| match source {
            Source::File(read) if read == path => {
                Some((Action::Overwrite, Note::EmptiedBeforeRead))
            }
            Source::Committed(Some(name)) if path.ends_with(name) => {
                Some((Action::Discard, Note::None))
            }
            _ => None,
        };
        self.budget.afford(self.feeding().len() / 64);
        match self.feeding().iter().find_map(wipe) {
            Some((action, note)) => self.report_wiped(path, action, note, word),
            None if content.as_exact().is_some_and(|text| text.trim().is_empty()) => {
                self.report_emptied(path, word)
            }
            None => {}
        }
    }

    pub fn report_emptied(&mut self, path: &Path, word: &Arg) {
        if !places::is_log(path) {
            self.report_wiped(path, Action::Overwrite, Note::Emptied, word);
        }
    }

    fn report_wiped(&mut self, path: &Path, action: Action, note: Note, word: &Arg) {
        let mut losses = self.moved_into(path);
        let holds_work = word.value.known == Known::Exactly
            && host::has_content(path)
            && !places::is_device_or_kernel_file(path)
            && self.places.zone(path) != Zone::Temp
            // Overwriting a secret is a loss already.
            && !self.places.is_secret(path)
            && self.are_scratch(&[path]) != [true]
            && host::restorable(&[path], self.budget.deadline()).is_empty();
        losses.extend(holds_work.then(|| Loss::Replaced(path.to_owned())));
        if holds_work || self.holds_moved_work(path) {
            let effect = Effect::new(Kind::Destroy, action, self.target(path, Extent::File, word));
            self.add(effect.noted(note).losing(losses), &word.span);
        }
    }

    pub fn holds_moved_work(&self, path: &Path) -> bool {
        self.changes.moved_here.contains(path)
            && self.changes.moves.iter().any(|moved| moved.holds_work && moved.to == path)
    }

    /// Judges an archive that is unpacked into `folder`, which may come straight from git.
    pub fn judge_unpacking(&mut self, folder: &Path, cause: &Span) {
        if self.feeding().iter().any(|source| matches!(source, Source::Committed(None))) {
            self.report_reverted(folder, cause);
        }
    }

    /// Reports that the tracked files in `folder` are set back, if any of them has changed.
    pub fn report_reverted(&mut self, folder: &Path, cause: &Span) {
        if !host::is_folder(folder) || Repository::around(folder).is_none() {
            return;
        }
        let status = ["status", "--porcelain", "-uno", "--ignore-submodules", "--", "."];
        if self.budget.git_in(folder).compare(&status).is_none_or(|changed| !changed.is_empty()) {
            let effect =
                Effect::new(Kind::Destroy, Action::Discard, Target::at(folder, Extent::Tree));
            self.add(effect.losing(vec![Loss::Unpacked(folder.to_owned())]), cause);
        }
    }
}
