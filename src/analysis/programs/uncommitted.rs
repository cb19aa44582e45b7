//! Whether the files that steer an install or a container are as they were committed.

use std::path::{Path, PathBuf};

use super::hosts::Destination;
use crate::analysis::analyzer::Analyzer;
use crate::effect::{Circumstance, Target};
use crate::host::{self, Repository};
use crate::text::digest;

const LONGEST_READ: usize = 32 << 20;

pub fn text_of(file: &Path) -> String {
    host::read_text(file, LONGEST_READ).unwrap_or_default()
}

impl Analyzer<'_> {
    /// The files that differ from the last commit, of those that `pathspecs` match from the top of the
    /// repository and of the `named` ones, which may be ignored. `None` if git does not say.
    pub fn uncommitted(
        &mut self,
        repository: &Repository,
        pathspecs: &[String],
        named: &[PathBuf],
    ) -> Option<Vec<PathBuf>> {
        let (top, git) = (&repository.top, self.budget.git_in(&repository.top));
        let named: Vec<_> = named
            .iter()
            .filter(|file| host::kind_of(file).is_some())
            .map(PathBuf::as_path)
            .collect();
        let literal = named
            .iter()
            .map(|file| Some(format!(":(literal){}", file.strip_prefix(top).ok()?.to_str()?)));
        let pathspecs = [pathspecs, &literal.collect::<Option<Vec<_>>>()?].concat();
        if pathspecs.is_empty() {
            return Some(Vec::new());
        }
        let status =
            ["status", "--porcelain", "-z", "-uall", "--no-renames", "--ignore-submodules", "--"];
        let listing = git.compare(&Vec::from_iter(
            status.into_iter().chain(pathspecs.iter().map(String::as_str)),
        ))?;
        let mut files: Vec<_> = listing
            .split_terminator('\0')
            .filter_map(|line| Some(top.join(line.get(3..)?)))
            .collect();
        files.extend(git.ignored(&named).into_iter().map(Path::to_owned));
        Some(files)
    }

    /// As it was committed; empty if it was not.
    pub fn committed_text(&mut self, repository: &Repository, file: &Path) -> String {
        let name = format!("HEAD:{}", file.strip_prefix(&repository.top).unwrap_or(file).display());
        self.budget.git_in(&repository.top).ask(&["cat-file", "blob", &name]).unwrap_or_default()
    }
}

/// `circumstance` holds if nothing has changed. An approval holds until those files change again.
pub fn unless_changed(changed: Option<Vec<PathBuf>>, circumstance: Circumstance) -> Destination {
    let Some(changed) = changed else { return unknowable() };
    let contents: String =
        changed.iter().map(|file| format!("{}\0{}\0", file.display(), text_of(file))).collect();
    let target = changed
        .first()
        .map_or(Target::Unnamed, |first| Target::Changed(first.clone(), digest(contents)));
    Destination::new(target, circumstance, changed.is_empty())
}

/// For a command whose files cannot be judged now, so that no approval can carry over to it.
pub fn unknowable() -> Destination {
    Destination {
        target: Target::Computed("what its files say by then".into()),
        circumstance: None,
    }
}
