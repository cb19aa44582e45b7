//! A bounded look through a folder, nearest files first.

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
    pub fn path(&self) -> PathBuf {
        self.folder.join(self.exact_name)
    }
}

pub enum Step {
    Pass,
    Enter,
    /// Enter it once everything else has been seen.
    EnterLast,
    Stop,
}

/// Shows `visit` what lies under `root`. False if it stopped early: when told to, or when `allowance`
/// ran out. Each name costs 1 and each folder 20, which is about their cost in time.
pub fn walk(root: &Path, allowance: &mut usize, mut visit: impl FnMut(&Found) -> Step) -> bool {
    const FOLDER_COST: usize = 20;
    let (mut soon, mut last) = (VecDeque::from([(root.to_owned(), 1)]), VecDeque::new());
    while let Some((folder, depth)) = soon.pop_front().or_else(|| last.pop_front()) {
        *allowance = allowance.saturating_sub(FOLDER_COST);
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            let Some(left) = allowance.checked_sub(1) else { return false };
            *allowance = left;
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
                Step::Enter => soon.push_back((entry.path(), depth + 1)),
                Step::EnterLast => last.push_back((entry.path(), depth + 1)),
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
