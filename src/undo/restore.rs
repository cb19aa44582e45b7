//! Carries out a plan, after saving all that it replaces.

use std::ffi::OsStr;
use std::fs::{File, Permissions};
use std::os::unix::fs::{PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use rustix::fs::{AtFlags, Mode, OFlags, mkdirat, openat, renameat, symlinkat, unlinkat};
use rustix::io::Errno;

use super::checkpoint::{Access, Checkpoint, Contents, Occasion, State};
use super::git_plan;
use super::plan::{Change, Plan};
use super::save::{Failure, Label};
use super::store::{Hold, Store, lock_by};
use super::survey::{Outlook, Survey};
use crate::host;
use crate::os;
use crate::places::Places;

/// The name of a file for the moment before it replaces the old one.
const STAGED: &str = ".bash-confirm-undo";
const PATIENCE: Duration = Duration::from_secs(60);

/// Puts `checkpoint` back, and returns the one that takes that back, unless there was nothing to do.
/// `progress` is told how many of how many steps are done.
pub fn restore(
    places: &Rc<Places>,
    checkpoint: &Checkpoint,
    only: &[PathBuf],
    progress: &dyn Fn(usize, usize),
) -> Result<Option<Checkpoint>> {
    let (store, deadline) = (Store::of(places), Instant::now() + PATIENCE);
    let _objects = store.lock(Hold::Shared, deadline).context("cannot open the undo store")?;
    let turn = os::open_for_append(&store.folder.join("restoring"))
        .and_then(|it| lock_by(it, Hold::Alone, deadline));
    let _turn = turn.context("cannot take a turn at restoring")?;
    let contents = store.contents(checkpoint)?;
    for state in
        contents.repositories.iter().filter(|it| host::kind_of(&it.top.0.join(".git")).is_some())
    {
        let pack = state.pack.as_ref().map(|key| store.object(key)).transpose()?;
        pack.iter()
            .try_for_each(|pack| git_plan::run(&state.top.0, &["unpack-objects", "-q"], pack))?;
    }
    // Things may have changed while the person was reading.
    let plan = Plan::new(&contents, only)?;
    if plan.is_empty() {
        return Ok(None);
    }
    plan.repositories.iter().try_for_each(|git| git.ensure_possible())?;
    let back = save_first(places, &store, &plan, &format!("bash-confirm undo {}", checkpoint.id))?;
    let stopped = || {
        format!("restoring stopped part of the way; `bash-confirm undo {}` takes it back", back.id)
    };
    carry_out(&plan, &store, &contents, progress).with_context(stopped)?;
    Ok(Some(back))
}

/// No cap holds here, since this is what keeps a restore from losing anything.
fn save_first(
    places: &Rc<Places>,
    store: &Store,
    plan: &Plan,
    command: &str,
) -> Result<Checkpoint> {
    let mut survey = Survey::within(places, u64::MAX, Duration::from_secs(24 * 60 * 60));
    survey.outlooks.push(Outlook::default());
    for (path, change) in &plan.files {
        survey.insert(path.clone(), change.now.found(), false);
    }
    for git in &plan.repositories {
        survey.add_repository(git.top.clone(), git.present_state());
    }
    let label = Label { command, session: None, occasion: Occasion::Undo, is_kept: true };
    let saved = survey.git_packs().and_then(|packs| survey.write(store, &label, packs, 0));
    let saved = saved
        .and_then(|it| survey.outlooks[0].obstacle.map_or(Ok(it), |obstacle| Err(obstacle.into())));
    saved.map_err(|Failure { obstacle, cause }| {
        let why = cause.unwrap_or_else(|| anyhow!(obstacle));
        why.context("nothing was restored, because what it would replace could not be saved")
    })
}

fn carry_out(
    plan: &Plan,
    store: &Store,
    contents: &Contents,
    progress: &dyn Fn(usize, usize),
) -> Result<()> {
    let (mut folders, total) = (Folders::default(), plan.files.len());
    let named = |path: &Path| format!("cannot restore {}", path.display());
    for (path, change) in plan.files.iter().rev().filter(|(_, change)| is_in_the_way(change)) {
        folders.remove(path, change).with_context(|| named(path))?;
        // Git keeps no empty folders, so it made those that are left empty.
        let top =
            contents.repositories.iter().map(|git| &git.top.0).find(|top| path.starts_with(top));
        let is_spare = |folder: &&Path| {
            top.is_some_and(|top| folder != top)
                && !plan.files.contains_key(*folder)
                && !plan.has_anything_in(folder)
        };
        for folder in path.ancestors().skip(1).take_while(is_spare) {
            _ = folders
                .parent_of(folder)
                .map(|(parent, name)| unlinkat(parent, name, AtFlags::REMOVEDIR));
        }
    }
    for (done, (path, change)) in plan.files.iter().enumerate() {
        progress(done, total);
        if let Some(state) = change.wanted.as_ref().filter(|state| !matches!(state, State::Absent))
        {
            folders.make(path, state, store, contents).with_context(|| named(path))?;
        }
    }
    for git in &plan.repositories {
        git.restore_index()?;
        git.check_out(
            plan.files.iter().filter(|(_, it)| it.wanted.is_none()).map(|(path, _)| path.as_path()),
        )?;
        git.restore_refs()?;
    }
    // Last and innermost first, since a folder's mode may forbid writing in it.
    for (path, change) in plan.files.iter().rev() {
        if let Some(State::Folder(access)) = &change.wanted {
            let opened = folders
                .parent_of(path)
                .and_then(|(parent, name)| open_folder(parent, name, OFlags::RDONLY));
            opened.and_then(|folder| give(&folder, access)).with_context(|| named(path))?;
        }
    }
    Ok(())
}

impl Plan {
    fn has_anything_in(&self, folder: &Path) -> bool {
        let within =
            self.files.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
        { within }.any(|(_, change)| !matches!(change.wanted, Some(State::Absent)))
    }
}

/// Whether what is there must go first. A file or link is otherwise replaced in one step.
fn is_in_the_way(change: &Change) -> bool {
    change.now.found().is_some()
        && match change.wanted {
            Some(State::Absent) => true,
            Some(State::Folder(_)) => !change.now.is_folder(),
            _ => change.now.is_folder(),
        }
}

/// Opens folders one name at a time, so that no link is followed, whenever it was planted.
#[derive(Default)]
struct Folders(Option<(PathBuf, File)>);

/// Passing through a folder needs no right to list it.
#[cfg(target_os = "linux")]
const PASSING: OFlags = OFlags::PATH;
#[cfg(not(target_os = "linux"))]
const PASSING: OFlags = OFlags::RDONLY;

fn open_folder(parent: &File, name: &OsStr, purpose: OFlags) -> Result<File> {
    let flags = purpose | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(openat(parent, name, flags, Mode::empty())?.into())
}

impl Folders {
    fn parent_of<'a>(&mut self, path: &'a Path) -> Result<(&File, &'a OsStr)> {
        let (parent, name) = path.parent().zip(path.file_name()).context("it has no folder")?;
        ensure!(parent.is_absolute(), "its path is not absolute");
        let open = match self.0.take() {
            Some((known, folder)) if known == parent => folder,
            _ => parent
                .iter()
                .skip(1)
                .try_fold(File::open("/")?, |at, step| open_folder(&at, step, PASSING))?,
        };
        Ok((&self.0.insert((parent.to_owned(), open)).1, name))
    }

    fn remove(&mut self, path: &Path, change: &Change) -> Result<()> {
        let flags = if change.now.is_folder() { AtFlags::REMOVEDIR } else { AtFlags::empty() };
        let (parent, name) = self.parent_of(path)?;
        match unlinkat(parent, name, flags) {
            // A folder stays while it holds something newer.
            Err(Errno::NOTEMPTY) if matches!(change.wanted, Some(State::Absent)) => Ok(()),
            Ok(()) | Err(Errno::NOENT) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    fn make(
        &mut self,
        path: &Path,
        state: &State,
        store: &Store,
        contents: &Contents,
    ) -> Result<()> {
        let (parent, name) = self.parent_of(path)?;
        // Restores take turns, so a file of this name is left from one that was killed.
        let discard = || _ = unlinkat(parent, STAGED, AtFlags::empty());
        let stage = || match state {
            State::Link(to) => Ok(symlinkat(&to.0, parent, STAGED)?),
            State::File(access, blob) => {
                let flags = OFlags::WRONLY | OFlags::CREATE | OFlags::EXCL | OFlags::CLOEXEC;
                let mut file = File::from(openat(parent, STAGED, flags, Mode::RUSR | Mode::WUSR)?);
                store.read_blob(contents, blob, &mut file)?;
                give(&file, access)
            }
            State::Absent | State::Folder(_) => Ok(()),
        };
        if let State::Folder(_) = state {
            return Ok(mkdirat(parent, name, Mode::RWXU)
                .or_else(|it| if it == Errno::EXIST { Ok(()) } else { Err(it) })?);
        }
        discard();
        stage()
            .and_then(|()| Ok(renameat(parent, STAGED, parent, name)?))
            .inspect_err(|_| discard())
    }
}

fn give(file: &File, access: &Access) -> Result<()> {
    // Only root can give a file away. Under another owner, it must not run with that owner's rights.
    let is_owned = fchown(file, Some(access.user), Some(access.group)).is_ok();
    Ok(file.set_permissions(Permissions::from_mode(
        access.mode & if is_owned { 0o7777 } else { 0o1777 },
    ))?)
}
