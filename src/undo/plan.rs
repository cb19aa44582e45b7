//! Compares a checkpoint with how things stand, to find what putting it back would change. It only reads.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::checkpoint::{Access, Contents, State, key_of};
use super::git_plan::GitPlan;
use crate::os;

/// What is at a path now.
#[derive(Clone)]
pub enum Present {
    Nothing,
    /// A link or a file stands where a folder on the way should be.
    CutOff,
    Something(Metadata),
}

impl Present {
    pub fn found(&self) -> Option<&Metadata> {
        if let Present::Something(found) = self { Some(found) } else { None }
    }

    pub fn is_folder(&self) -> bool {
        self.found().is_some_and(Metadata::is_dir)
    }

    pub fn is(&self, path: &Path, state: &State) -> bool {
        let Some(found) = self.found() else { return matches!(state, State::Absent) };
        let has_mode = |access: &Access| Access::of(found).mode == access.mode;
        let key = || {
            let file = os::open_regular(path).ok()?;
            Some(key_of(blake3::Hasher::new().update_reader(file).ok()?.finalize()))
        };
        match state {
            State::Absent => false,
            State::Folder(access) => found.is_dir() && has_mode(access),
            State::Link(to) => {
                fs::read_link(path).is_ok_and(|now| now.as_os_str() == to.0.as_os_str())
            }
            State::File(access, blob) => {
                found.is_file()
                    && has_mode(access)
                    && found.len() == blob.size
                    && key().as_ref() == Some(&blob.key)
            }
        }
    }
}

/// Looks at paths without following any link.
#[derive(Default)]
pub struct Disk(BTreeMap<PathBuf, Present>);

impl Disk {
    pub fn at(&mut self, path: &Path) -> Result<Present> {
        if let Some(known) = self.0.get(path) {
            return Ok(known.clone());
        }
        let present = match path.parent().map(|parent| self.at(parent)).transpose()? {
            Some(Present::Something(parent)) if !parent.is_dir() => Present::CutOff,
            Some(above @ (Present::Nothing | Present::CutOff)) => above,
            _ => match fs::symlink_metadata(path) {
                Err(error) if error.kind() == ErrorKind::NotFound => Present::Nothing,
                found => Present::Something(
                    found.with_context(|| format!("cannot look at {}", path.display()))?,
                ),
            },
        };
        self.0.insert(path.to_owned(), present.clone());
        Ok(present)
    }
}

pub struct Change {
    pub now: Present,
    /// `None` for an unchanged file of a commit, which git writes.
    pub wanted: Option<State>,
    /// The command was to delete it.
    pub was_deleted: bool,
}

#[derive(Default)]
pub struct Plan {
    pub files: BTreeMap<PathBuf, Change>,
    pub repositories: Vec<GitPlan>,
}

impl Plan {
    /// With `only`, just the files at or under those paths, and what is staged for them.
    pub fn new(contents: &Contents, only: &[PathBuf]) -> Result<Plan> {
        let is_wanted =
            |path: &Path| only.is_empty() || only.iter().any(|folder| path.starts_with(folder));
        let (mut plan, mut disk) = (Plan::default(), Disk::default());
        for entry in contents.files.iter().filter(|entry| is_wanted(&entry.path.0)) {
            let (path, now) = (&entry.path.0, disk.at(&entry.path.0)?);
            if !now.is(path, &entry.state) {
                let change =
                    Change { now, wanted: Some(entry.state.clone()), was_deleted: entry.deleted };
                plan.files.insert(path.clone(), change);
            }
        }
        for state in &contents.repositories {
            let git = GitPlan::new(state, only.is_empty(), &is_wanted)?;
            let is_saved = |path: &Path| {
                contents.files.binary_search_by(|it| it.path.0.as_path().cmp(path)).is_ok()
            };
            for (name, is_in_commit) in &git.following_files {
                let path = git.top.join(&name.0);
                let now = disk.at(&path)?;
                if !is_saved(&path) && (*is_in_commit || now.found().is_some()) {
                    let wanted = (!is_in_commit).then_some(State::Absent);
                    plan.files.insert(path, Change { now, wanted, was_deleted: false });
                }
            }
            plan.repositories.extend(Some(git).filter(|git| !git.is_empty()));
        }
        plan.clear_the_way(&mut disk)?;
        Ok(plan)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.repositories.is_empty()
    }

    /// Adds the folders that are missing, and the removal of all in a folder that stands where a file was.
    fn clear_the_way(&mut self, disk: &mut Disk) -> Result<()> {
        let is_made = |change: &Change| !matches!(change.wanted, Some(State::Absent));
        let made: Vec<_> =
            self.files.iter().filter(|(_, it)| is_made(it)).map(|(path, _)| path.clone()).collect();
        for path in made {
            let change = &self.files[&path];
            if change.now.is_folder() && !matches!(change.wanted, Some(State::Folder(_))) {
                self.remove_all_in(&path, disk)?;
            }
            for folder in path.ancestors().skip(1) {
                let now = disk.at(folder)?;
                let is_replaced = match self.files.get(folder) {
                    Some(Change { wanted: Some(State::Folder(_)), .. }) => break,
                    _ if now.is_folder() => break,
                    planned => planned.is_some(),
                };
                if now.found().is_some() && !is_replaced {
                    bail!(
                        "{} was a folder, and is now a link or a file. Nothing is written through it; move it away first",
                        folder.display()
                    );
                }
                let (user, group) =
                    (rustix::process::getuid().as_raw(), rustix::process::getgid().as_raw());
                let wanted = Some(State::Folder(Access { mode: 0o755, user, group }));
                self.files.insert(folder.to_owned(), Change { now, wanted, was_deleted: false });
            }
        }
        Ok(())
    }

    fn remove_all_in(&mut self, folder: &Path, disk: &mut Disk) -> Result<()> {
        for entry in
            fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
        {
            let path = entry?.path();
            let now = disk.at(&path)?;
            if now.is_folder() {
                self.remove_all_in(&path, disk)?;
            }
            self.files
                .insert(path, Change { now, wanted: Some(State::Absent), was_deleted: false });
        }
        Ok(())
    }
}
