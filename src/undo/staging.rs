//! Copies of the files that a confined program is about to destroy, which become one checkpoint when it ends.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use tempfile::TempDir;

use super::checkpoint::Occasion;
use super::save::Label;
use super::store::Store;
use super::survey::{Item, Outlook, Survey};
use crate::config::UndoSettings;
use crate::effect::Obstacle;
use crate::places::{self, Places, Zone};
use crate::store::{files_in, is_older};
use crate::{host, os};

const MOST_FILES: usize = 50_000;
const TIME: Duration = Duration::from_secs(30);
/// What a keeper that was killed has left behind goes after this long.
const ABANDONED: Duration = Duration::from_secs(7 * 24 * 60 * 60);

pub struct Staging {
    places: Rc<Places>,
    caps: UndoSettings,
    command: String,
    session: Option<String>,
    folder: Option<TempDir>,
    /// Only a file's first state counts.
    seen: BTreeSet<PathBuf>,
    /// Each with its copy, how it was, and whether it was being deleted.
    staged: Vec<(PathBuf, PathBuf, Metadata, bool)>,
    rebuildable: BTreeMap<PathBuf, bool>,
    bytes: u64,
    is_partial: bool,
}

impl Staging {
    pub fn new(
        places: &Rc<Places>,
        caps: &UndoSettings,
        command: &str,
        session: Option<&str>,
    ) -> Staging {
        let (folder, seen, staged, rebuildable, bytes, is_partial) = Default::default();
        let (command, session) = (command.to_owned(), session.map(str::to_owned));
        Staging {
            places: places.clone(),
            caps: caps.clone(),
            command,
            session,
            folder,
            seen,
            staged,
            rebuildable,
            bytes,
            is_partial,
        }
    }

    /// `path` is about to be changed, or made.
    pub fn take(&mut self, path: &Path, is_deleted: bool) {
        if !self.is_work(path) || !self.seen.insert(path.to_owned()) {
            return;
        }
        let Some(before) =
            path.symlink_metadata().ok().filter(|it| it.is_file() || it.is_symlink())
        else {
            return;
        };
        let has_room = self.bytes + before.len() <= self.caps.max_command_bytes
            && self.staged.len() < MOST_FILES;
        match has_room.then(|| self.copy(path, &before)) {
            Some(Ok(copy)) => {
                self.bytes += before.len();
                self.staged.push((path.to_owned(), copy, before, is_deleted));
            }
            _ => self.is_partial = true,
        }
    }

    fn is_work(&mut self, path: &Path) -> bool {
        let is_by_product = places::is_log(path) || places::is_scratch_file(&places::name_of(path));
        if is_by_product
            || self.places.zone(path) != Zone::Project
            || path.iter().any(|name| name == ".git")
        {
            return false;
        }
        // A folder that a build has just made is asked about again once it is there.
        let mut is_rebuildable = |folder: &Path| match self.rebuildable.get(folder) {
            Some(&known) => known,
            None => {
                host::is_folder(folder)
                    && *self
                        .rebuildable
                        .entry(folder.to_owned())
                        .or_insert(host::is_rebuildable(folder))
            }
        };
        !Vec::from_iter(self.places.scratch_named(path)).into_iter().rev().any(&mut is_rebuildable)
    }

    fn copy(&mut self, path: &Path, before: &Metadata) -> io::Result<PathBuf> {
        let folder = match &self.folder {
            Some(folder) => folder,
            None => {
                let parent = Store::of(&self.places).folder.with_file_name("staging");
                os::create_private_folder(&parent)?;
                files_in(&parent)
                    .filter(|old| is_older(old, ABANDONED))
                    .for_each(|old| drop(fs::remove_dir_all(old)));
                self.folder.insert(TempDir::new_in(parent)?)
            }
        };
        let copy = folder.path().join(self.staged.len().to_string());
        if before.is_symlink() {
            return symlink(fs::read_link(path)?, &copy).map(|()| copy);
        }
        // The program may have put a pipe there meanwhile.
        let mut target = fs::File::create(&copy)?;
        io::copy(&mut io::Read::take(os::open_regular(path)?, before.len()), &mut target)?;
        target.set_permissions(before.permissions())?;
        _ = std::os::unix::fs::fchown(&target, Some(before.uid()), Some(before.gid()));
        Ok(copy)
    }

    /// Makes a checkpoint of those that have really changed. The command has run, so there is nobody to ask if this fails.
    pub fn save(&mut self) {
        if self.staged.is_empty() {
            return;
        }
        let stamp = |it: &Metadata| (it.ino(), it.len(), it.mtime(), it.mtime_nsec());
        let mut survey = Survey::within(&self.places, self.caps.max_command_bytes, TIME);
        let obstacle = self.is_partial.then_some(Obstacle::TooLarge);
        survey.outlooks.push(Outlook { obstacle, ..Outlook::default() });
        for (path, copy, before, is_deleted) in self.staged.drain(..) {
            if path.symlink_metadata().is_ok_and(|now| stamp(&now) == stamp(&before)) {
                self.seen.remove(&path);
            } else {
                survey.bytes += before.len();
                survey.files.insert(
                    path,
                    Item { is_absent: false, is_deleted, owners: vec![0], copy: Some(copy) },
                );
            }
        }
        let label = Label {
            command: &self.command,
            session: self.session.as_deref(),
            occasion: Occasion::Command,
            is_kept: false,
        };
        _ = (!survey.is_empty()).then(|| survey.save(&label, &self.caps));
        (self.folder, self.bytes, self.is_partial) = (None, 0, false);
    }
}
