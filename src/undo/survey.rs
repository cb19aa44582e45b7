//! Works out which files and refs a line puts at risk, and whether they can be saved. It only reads.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::git_survey::AtRisk;
use crate::config::UndoSettings;
use crate::effect::{Action, Effect, Kind, Loss, Note, Obstacle, Recovery};
use crate::host::{self, GitIndex, Repository};
use crate::places::{self, Places, Zone};

/// For the survey and the saving together.
const TIME: Duration = Duration::from_secs(2);
const MOST_FILES: usize = 50_000;
/// For all that is saved only in case: scratch, temp files, logs, and what a formatter may touch.
const SMALL: Room = Room { bytes: 16 << 20, files: 2000 };

#[derive(Clone, Copy)]
struct Room {
    bytes: u64,
    files: usize,
}

impl Room {
    fn take(&mut self, bytes: u64) -> bool {
        let fits = self.files > 0 && bytes <= self.bytes;
        if fits {
            *self = Room { bytes: self.bytes - bytes, files: self.files - 1 };
        }
        fits
    }
}

pub(super) struct Item {
    pub is_absent: bool,
    pub is_deleted: bool,
    /// The outlooks that it counts for.
    pub owners: Vec<usize>,
    /// Where its content lies, if it is no longer in its place.
    pub copy: Option<PathBuf>,
}

/// What becomes of one effect's losses.
#[derive(Default)]
pub struct Outlook {
    pub obstacle: Option<Obstacle>,
    pub has_loss: bool,
    pub(super) is_precious: bool,
    /// The files whose content git does not seem to hold. Scratch is not among them.
    pub only_copies: Vec<PathBuf>,
    /// Those of them that will not be saved. For what could not be looked into, its folder.
    pub unsaved: Vec<PathBuf>,
}

impl Outlook {
    pub fn recovery(&self) -> Recovery {
        match self.obstacle {
            Some(obstacle) => Recovery::Unsaved(obstacle),
            None if !self.has_loss => Recovery::NothingLost,
            None if self.is_precious => Recovery::SavedPrecious,
            None => Recovery::Saved,
        }
    }

    /// Nothing of it will be saved after all.
    pub fn fail(&mut self, obstacle: Obstacle) {
        if self.has_loss {
            self.obstacle.get_or_insert(obstacle);
            self.unsaved.extend(self.only_copies.iter().cloned());
        }
    }
}

/// How a path is taken in.
#[derive(Clone, Copy)]
pub(super) struct Intake {
    pub is_deleted: bool,
    /// It is saved if it is small, and nobody is asked if it is not.
    pub is_optional: bool,
}

pub struct Survey {
    pub(super) places: Rc<Places>,
    pub(super) files: BTreeMap<PathBuf, Item>,
    pub(super) repositories: Vec<AtRisk>,
    pub outlooks: Vec<Outlook>,
    /// The outlook for each list of losses, which several effects may share.
    known: HashMap<(std::sync::Arc<[Loss]>, bool), usize>,
    pub(super) deadline: Instant,
    pub(super) bytes: u64,
    pub(super) most_bytes: u64,
    room: Room,
    small_room: Room,
    /// The folder that was last looked at, with the index that covers it.
    index: (PathBuf, Option<Rc<GitIndex>>),
}

impl Survey {
    pub fn new(places: &Rc<Places>, caps: &UndoSettings) -> Survey {
        Survey::within(places, caps.max_command_bytes.min(caps.max_bytes), TIME)
    }

    pub(super) fn within(places: &Rc<Places>, bytes: u64, time: Duration) -> Survey {
        Survey {
            places: places.clone(),
            files: BTreeMap::new(),
            repositories: Vec::new(),
            outlooks: Vec::new(),
            known: HashMap::new(),
            deadline: Instant::now() + time,
            bytes: 0,
            most_bytes: bytes,
            room: Room { bytes, files: MOST_FILES },
            small_room: SMALL,
            index: Default::default(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.repositories.is_empty()
    }

    pub fn deleted_files(&self) -> impl Iterator<Item = &Path> {
        self.files
            .iter()
            .filter(|(_, item)| item.is_deleted && !item.is_absent)
            .map(|(path, _)| &**path)
    }

    pub(super) fn outlook(&mut self) -> &mut Outlook {
        self.outlooks.last_mut().expect("each loss is surveyed under an outlook")
    }

    /// Takes in what `effect` loses, and returns the index of its outlook.
    pub fn add(&mut self, effect: &Effect) -> Option<usize> {
        let (losses, is_grave) = (effect.losses.as_ref()?, effect.kind == Kind::Destroy);
        let next = self.outlooks.len();
        let index = *self.known.entry((losses.clone(), is_grave)).or_insert(next);
        if index == next {
            self.outlooks.push(Outlook::default());
            losses.iter().for_each(|loss| self.add_loss(loss, effect));
        }
        Some(index)
    }

    /// Takes in the project's uncommitted work, and what git ignores there if that is small.
    pub fn add_project(&mut self) {
        self.outlooks.push(Outlook::default());
        self.add_uncommitted(&self.places.root.clone(), false);
    }

    fn add_loss(&mut self, loss: &Loss, effect: &Effect) {
        let is_grave = effect.kind == Kind::Destroy;
        match loss {
            Loss::Untold => self.give_up(Obstacle::Untold, effect.target.path()),
            Loss::Git(loss) => {
                if self.add_git(loss).is_none() {
                    self.give_up(Obstacle::Untold, None);
                }
            }
            Loss::Unpacked(folder) | Loss::Rewritten(folder) => {
                if self.places.zone(folder) != Zone::Temp && !self.lies_in_build_output(folder) {
                    self.add_uncommitted(folder, matches!(loss, Loss::Rewritten(_)));
                }
            }
            Loss::Overlaid { from, onto } => {
                if !self.lies_in_build_output(onto) {
                    self.add_overlaid(from, onto);
                }
            }
            Loss::Deleted(path) | Loss::Replaced(path) => {
                let is_deleted = matches!(loss, Loss::Deleted(_));
                let is_output = !is_grave && self.lies_in_build_output(path);
                if is_output && (is_deleted || host::is_folder(path)) {
                    return;
                }
                let is_scratch = effect.action == Action::Delete && effect.note != Note::Restorable
                    || places::is_log(path)
                    || self.places.zone(path) == Zone::Temp;
                self.add_tree(
                    path,
                    Intake { is_deleted, is_optional: is_output || is_scratch && !is_grave },
                );
            }
        }
    }

    fn lies_in_build_output(&self, path: &Path) -> bool {
        let is_by_product = places::is_scratch_file(&places::name_of(path))
            && path.extension().is_none_or(|it| it != "tmp");
        is_by_product || self.places.scratch_named(path).any(host::is_rebuildable)
    }

    /// `path` stands for work that is not saved.
    pub(super) fn give_up(&mut self, obstacle: Obstacle, path: Option<&Path>) {
        let obstacle = if Instant::now() < self.deadline { obstacle } else { Obstacle::TooSlow };
        let outlook = self.outlook();
        outlook.has_loss = true;
        outlook.obstacle.get_or_insert(obstacle);
        outlook.unsaved.extend(path.map(Path::to_owned));
    }

    fn add_overlaid(&mut self, from: &Path, onto: &Path) {
        let intake =
            Intake { is_deleted: false, is_optional: self.places.zone(onto) == Zone::Temp };
        let mut hit = Vec::new();
        let is_whole = host::walk(from, self.deadline, |found| {
            let path = found.path();
            let namesake = onto.join(path.strip_prefix(from).unwrap_or(&path));
            // A copy goes through a link, and a folder that it meets is merged.
            let real = host::real_path(&namesake);
            if real.as_ref().is_some_and(host::is_folder) && found.kind == host::FileKind::Folder {
                return if host::is_rebuildable(&namesake) {
                    host::Step::Pass
                } else {
                    host::Step::Enter
                };
            }
            let itself = host::resolve(Path::new("/"), &namesake, false, &|_| false);
            hit.extend(
                real.into_iter().chain(itself).filter(|it| {
                    host::kind_of(it).is_some_and(|kind| kind != host::FileKind::Folder)
                }),
            );
            host::Step::Pass
        });
        hit.dedup();
        hit.iter().for_each(|path| self.add_tree(path, intake));
        if !is_whole {
            self.give_up(Obstacle::TooSlow, Some(onto).filter(|_| !intake.is_optional));
        }
    }

    /// Takes in `root` and all that it holds, but for what can be rebuilt.
    pub(super) fn add_tree(&mut self, root: &Path, intake: Intake) {
        let (mut pending, mut taken) =
            (vec![(root.to_owned(), fs::symlink_metadata(root))], Vec::new());
        let (mut room, mut small_room) = (self.room, self.small_room);
        while let Some((path, found)) = pending.pop() {
            let admitted = self.admit(&path, found, &mut pending).and_then(|found| {
                let size = found.as_ref().map_or(0, size_of);
                let is_counted = found.is_none() || self.files.contains_key(&path);
                let fits =
                    is_counted || (!intake.is_optional || small_room.take(size)) && room.take(size);
                if fits { Ok(found) } else { Err(Obstacle::TooLarge) }
            });
            match admitted {
                Ok(found) => taken.extend(found.map(|found| (path, found))),
                // Half of some scratch is not worth the time.
                Err(obstacle) if intake.is_optional => return self.give_up(obstacle, None),
                Err(obstacle) if room.files == 0 || obstacle == Obstacle::TooSlow => {
                    self.give_up(obstacle, Some(root));
                    break;
                }
                Err(obstacle) => self.give_up(obstacle, Some(&path)),
            }
        }
        (self.room, self.small_room) = (room, small_room);
        for (path, found) in taken {
            self.note_file(&path, &found, intake);
            self.insert(path, Some(&found), intake.is_deleted);
        }
    }

    /// What is at `path`, if that is to be saved. What a folder holds is added to `pending`.
    fn admit(
        &self,
        path: &Path,
        found: io::Result<Metadata>,
        pending: &mut Vec<(PathBuf, io::Result<Metadata>)>,
    ) -> Result<Option<Metadata>, Obstacle> {
        let found = match found {
            _ if Instant::now() >= self.deadline => return Err(Obstacle::TooSlow),
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            found => found.map_err(|_| Obstacle::Unreadable)?,
        };
        if found.is_dir() {
            let entries = fs::read_dir(path).map_err(|_| Obstacle::Unreadable)?;
            for entry in entries.take(MOST_FILES + 1) {
                let entry = entry.map_err(|_| Obstacle::Unreadable)?;
                let (inner, found) = (entry.path(), entry.metadata());
                let is_folder = found.as_ref().is_ok_and(Metadata::is_dir);
                let is_left_out = is_folder
                    && (host::is_rebuildable(&inner) || inner == self.places.undo_store());
                pending.extend((!is_left_out).then_some((inner, found)));
            }
        } else if !found.is_file() && !found.is_symlink() {
            return Err(Obstacle::SpecialFile);
        }
        Ok(Some(found))
    }

    fn note_file(&mut self, path: &Path, found: &Metadata, intake: Intake) {
        let folder = path.parent().unwrap_or(path);
        let is_only_copy = !intake.is_optional && found.is_file() && found.len() > 0 && {
            if self.index.0 != folder {
                self.index = (
                    folder.to_owned(),
                    Repository::around(folder).and_then(|it| GitIndex::of(&it)),
                );
            }
            self.index.1.as_ref().is_none_or(|index| !index.holds(path, found))
        };
        // The `.git` of a linked worktree only points to its repository.
        let is_repository = || {
            path.ends_with(".git")
                && (found.is_dir()
                    || Repository { top: folder.to_owned() }.main_work_tree().is_none())
        };
        let is_precious = is_repository()
            || is_only_copy && (self.places.is_secret(path) || self.places.is_gate(path));
        let outlook = self.outlook();
        outlook.is_precious |= is_precious;
        outlook.only_copies.extend(is_only_copy.then(|| path.to_owned()));
    }

    /// With nothing `found`, putting it back means removing what is there by then.
    pub(super) fn insert(&mut self, path: PathBuf, found: Option<&Metadata>, is_deleted: bool) {
        let owner = self.outlooks.len() - 1;
        self.outlook().has_loss = true;
        let item = self.files.entry(path).or_insert_with(|| {
            self.bytes += found.map_or(0, size_of);
            Item { copy: None, is_absent: found.is_none(), is_deleted, owners: Vec::new() }
        });
        item.is_deleted &= is_deleted;
        item.owners.push(owner);
    }
}

fn size_of(found: &Metadata) -> u64 {
    if found.is_file() { found.len() } else { 0 }
}
