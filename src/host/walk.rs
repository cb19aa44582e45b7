//! A look through a folder, nearest files first, that ends at a deadline.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{fs, io};

use super::FileKind;

pub struct Found<'a> {
    pub folder: &'a Path,
    /// For matching; it differs from `exact_name` where that is not UTF-8.
    pub name: &'a str,
    pub exact_name: &'a OsStr,
    pub kind: FileKind,
    /// 1 for what lies directly in the root.
    pub depth: usize,
}

impl Found<'_> {
    /// Shows `visit` the root of a walk, as the walk shows what is under it.
    pub fn itself<T>(root: &Path, visit: impl FnOnce(&Found) -> T) -> T {
        let (folder, exact_name) =
            (root.parent().unwrap_or(root), root.file_name().unwrap_or_default());
        let kind = super::kind_of(root).unwrap_or(FileKind::Special);
        visit(&Found { folder, name: &exact_name.to_string_lossy(), exact_name, kind, depth: 0 })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(self.exact_name)
    }
}

pub enum Step {
    Pass,
    Enter,
    Stop,
}

/// Shows `visit` what lies under `root`, a folder at a time. False if it stopped early: when told to, or
/// at the deadline.
#[must_use = "what was not looked at is not clean"]
pub fn walk(root: &Path, deadline: Instant, mut visit: impl FnMut(&Found) -> Step) -> bool {
    const NAMES_PER_LOOK_AT_CLOCK: usize = 256;
    let mut folders = VecDeque::from([(root.to_owned(), 1)]);
    while let Some((folder, depth)) = folders.pop_front() {
        for (index, entry) in fs::read_dir(&folder).into_iter().flatten().flatten().enumerate() {
            if index % NAMES_PER_LOOK_AT_CLOCK == 0 && Instant::now() >= deadline {
                return false;
            }
            let kind = entry.file_type().map_or(FileKind::Special, FileKind::from);
            let exact_name = &entry.file_name();
            match visit(&Found {
                folder: &folder,
                name: &exact_name.to_string_lossy(),
                exact_name,
                kind,
                depth,
            }) {
                Step::Pass => {}
                Step::Enter => folders.push_back((entry.path(), depth + 1)),
                Step::Stop => return false,
            }
        }
    }
    true
}

/// Shows `visit` each file and link at or under `root`, with its size. No link is followed.
/// False if some were missed: in a folder that cannot be listed, or at the deadline.
pub fn measure(root: &Path, deadline: Instant, mut visit: impl FnMut(PathBuf, u64)) -> bool {
    let (mut folders, mut whole) = (VecDeque::new(), true);
    let mut note = |path, found: io::Result<fs::Metadata>, folders: &mut VecDeque<_>| match found {
        Ok(found) if found.is_dir() => folders.push_back(path),
        Ok(found) => visit(path, found.len()),
        Err(error) => whole &= error.kind() == io::ErrorKind::NotFound,
    };
    note(root.to_owned(), fs::symlink_metadata(root), &mut folders);
    while let Some(folder) = folders.pop_front() {
        match fs::read_dir(&folder) {
            Ok(entries) => {
                for entry in entries.flatten().take_while(|_| Instant::now() < deadline) {
                    note(entry.path(), entry.metadata(), &mut folders);
                }
            }
            Err(error) => note(folder, Err(error), &mut folders),
        }
        if Instant::now() >= deadline {
            return false;
        }
    }
    whole
}
