//! Finds secrets on the disk: in one file by what it holds, and among all the files of a folder.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::Files;
use crate::analysis::known::{FileSet, Root};
use crate::analysis::search::Search;
use crate::catalog::{Trait, Traits};
use crate::credentials;
use crate::host::{self, FileKind, Found, GitIndex, Repository, Step};
use crate::places::{self, Zone};

/// Settings are never so long. Of a larger file, such as a data set, only this much is examined.
const LONGEST_EXAMINED: usize = 4 << 20;
const LONGEST_SEARCHED_FIRST: usize = 64 << 10;
/// Past either of these, asking git which files are tracked is quicker than reading them all.
const MOST_READ_BLINDLY: usize = 256;
const MOST_BYTES_READ_BLINDLY: usize = 1 << 20;
const MOST_SUSPECTS: usize = 1_000_000;

/// The look ended before it had seen everything.
pub struct Unfinished;

/// What a walk has found that may be secret.
#[derive(Default)]
pub struct Suspects {
    /// Secret by their names or places.
    named: Vec<PathBuf>,
    /// Settings and data, whose content decides.
    data: Vec<PathBuf>,
    /// The folder that was last looked at, and what is known of all that it holds.
    folder: (PathBuf, Surroundings),
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Surroundings {
    #[default]
    Ordinary,
    /// Hidden or outside the project, where a file's whole path may make it a secret.
    Private,
    /// Published packages or git's own records.
    Installed,
}

impl Suspects {
    pub fn note(&mut self, found: &Found, places: &places::Places) {
        if self.folder.0.as_os_str() != found.folder.as_os_str() {
            self.folder = (found.folder.to_owned(), surroundings(found.folder, places));
        }
        let around = self.folder.1;
        let name = &found.name.to_ascii_lowercase();
        let may_be_listed = match around {
            Surroundings::Installed => name.starts_with(".env"),
            Surroundings::Ordinary => places::is_secret_name(name),
            Surroundings::Private => true,
        };
        let real = (found.kind == FileKind::Link).then(|| host::real_path(&found.path())).flatten();
        let leads_to_secret = |real: &PathBuf| places.is_secret(real) && !is_installed(real);
        if may_be_listed && places.is_secret(&found.path())
            || real.as_ref().is_some_and(leads_to_secret)
        {
            self.named.push(found.path());
        } else if let Some(real) = real {
            self.data.extend(is_examined(&real).then_some(real));
        } else if (around != Surroundings::Installed
            || name == "config" && found.folder.ends_with(".git"))
            && places::may_hold_settings(found.name)
        {
            self.data.push(found.path());
        }
    }

    /// Drops what came with a package, and unless `goes_by_content`, all that only its content could give away.
    pub fn keep_only_own(&mut self, goes_by_content: bool) {
        self.named.retain(|file| !is_installed(file));
        self.data.retain(|_| goes_by_content);
    }

    pub fn is_full(&self) -> bool {
        self.named.len() + self.data.len() >= MOST_SUSPECTS
    }
}

fn surroundings(folder: &Path, places: &places::Places) -> Surroundings {
    if is_installed(folder) || folder.iter().any(|name| name == ".git") {
        Surroundings::Installed
    } else if folder.to_string_lossy().contains("/.") || places.zone(folder) == Zone::Outside {
        Surroundings::Private
    } else {
        Surroundings::Ordinary
    }
}

fn is_installed(path: &Path) -> bool {
    path.iter().any(|name| places::is_package_folder(&name.to_string_lossy()))
        || places::is_published(path)
}

fn is_examined(file: &Path) -> bool {
    places::may_hold_settings(&places::name_of(file))
        && !is_installed(file)
        && !places::is_kernel_file(file)
}

pub fn holds_git_credential(file: &std::path::Path, only_urls: bool) -> bool {
    let may_hold = |line: &&str| {
        line.contains("://") || !only_urls && !line.contains("helper") && !line.contains("Store")
    };
    host::read_text(file, 1 << 20)
        .is_some_and(|text| text.lines().filter(may_hold).any(credentials::holds_any))
}

pub fn content_is_secret(file: &Path, content: &str) -> bool {
    let name = places::name_of(file);
    let is_kept_with_secrets = places::lies_in_secrets_folder(file)
        && !name.starts_with(".git")
        && !content.trim().is_empty();
    is_kept_with_secrets
        || credentials::is_whole_file(name.trim_end_matches(".txt"), content)
        || credentials::is_in_content(content)
}

impl Files<'_> {
    /// Whether `file` is settings or data that git does not track, with a credential in it.
    pub fn holds_secret(&mut self, file: &Path) -> bool {
        if !is_examined(file) {
            return false;
        } else if let Some(&known) = self.memo.examined.get(file) {
            return known;
        }
        let content = host::read_data(file, LONGEST_EXAMINED).unwrap_or_default();
        // Asking the index costs less than searching a long text.
        let content = if content.len() > LONGEST_SEARCHED_FIRST && self.is_tracked(file) {
            String::new()
        } else {
            content
        };
        self.budget.afford(content.len() / 256);
        let holds = content_is_secret(file, &content) && !self.is_tracked(file);
        self.memo.examined.insert(file.to_owned(), holds);
        holds
    }

    /// `None` outside a repository, and if git does not answer.
    fn git_tracks(&mut self, file: &Path) -> Option<bool> {
        let repository = Repository::around(file)?;
        match GitIndex::of(&repository) {
            Some(index) => Some(index.lists(file) || index.has_under(file)),
            None => Some(self.budget.git_in(&repository.top).list_tracked(&[file])?.has(file)),
        }
    }

    fn is_tracked(&mut self, file: &Path) -> bool {
        self.git_tracks(file) == Some(true)
    }

    /// The first of the suspects under `root` that is a secret, and of which `search` would show something.
    pub fn first_secret(
        &mut self,
        suspects: Suspects,
        root: &Path,
        traits: Traits,
        search: &Search,
    ) -> Result<Option<PathBuf>, Unfinished> {
        let Suspects { named, data, .. } = suspects;
        let deadline = self.budget.deadline();
        let has_time = || if Instant::now() < deadline { Ok(()) } else { Err(Unfinished) };
        for file in named {
            has_time()?;
            if search.may_show(&file) && !self.git_hides(&file, root, traits) {
                return Ok(Some(file));
            }
        }
        let (mut tracked, mut bytes_read) = (None, 0);
        for file in data.iter().filter(|_| !traits.has(Trait::TrackedOnly)) {
            if data.len() > MOST_READ_BLINDLY || bytes_read > MOST_BYTES_READ_BLINDLY {
                let list =
                    || self.budget.git_in(&Repository::around(root)?.top).list_tracked(&[root]);
                let tracked = tracked.get_or_insert_with(list).as_ref();
                if tracked.is_some_and(|tracked| file.starts_with(root) && tracked.has(file)) {
                    continue;
                }
            }
            has_time()?;
            let readable = Some(file).filter(|file| !places::is_kernel_file(file));
            let content =
                readable.and_then(|it| host::read_data(it, LONGEST_EXAMINED)).unwrap_or_default();
            bytes_read += content.len();
            let is_settled = content.len() > LONGEST_SEARCHED_FIRST && self.is_tracked(file);
            let shows_secret =
                !is_settled && search.may_show_text(&content) && content_is_secret(file, &content);
            if shows_secret && !self.is_tracked(file) && !self.git_hides(file, root, traits) {
                return Ok(Some(file.clone()));
            }
        }
        Ok(None)
    }

    /// Shows `visit` all that a search of `root` looks at, in the folders that links lead to as well.
    pub fn walk_as_searched(
        &mut self,
        files: &FileSet,
        root: &Root,
        mut visit: impl FnMut(&Root, &Found) -> bool,
    ) -> Result<(), Unfinished> {
        let goes_by_git =
            files.traits.has(Trait::SkipsIgnored) || files.traits.has(Trait::TrackedOnly);
        let (mut pending, mut linked) = (vec![root.clone()], BTreeSet::new());
        // Build output is vast, so before it is walked, git is asked whether the search skips it.
        let mut likely_ignored = Vec::new();
        let mut puts_off = (goes_by_git || files.traits.has(Trait::SkipsIgnoredFolders))
            && files.max_depth == usize::MAX;
        while let Some(within) = pending.pop() {
            let is_whole = files.walk(&within, self.budget.deadline(), |found| {
                let printed = || FileSet::printed(&within, &found.path());
                if !visit(&within, found) {
                    return Step::Stop;
                } else if found.kind == FileKind::Link && files.traits.has(Trait::FollowsLinks) {
                    let real = host::real_path(&found.path())
                        .filter(|real| host::is_folder(real) && linked.insert(real.clone()));
                    pending.extend(real.map(|real| Root { printed: printed(), real, span: 0..0 }));
                } else if found.kind == FileKind::Folder
                    && puts_off
                    && places::manifests_for(found.name).is_some()
                    && (goes_by_git || !files.lets_through(&within, found))
                {
                    let (printed, real) = (printed(), found.path());
                    likely_ignored.push(Root { printed, real, span: 0..0 });
                } else if found.kind == FileKind::Folder {
                    return Step::Enter;
                }
                Step::Pass
            });
            is_whole.then_some(()).ok_or(Unfinished)?;
            if std::mem::take(&mut puts_off) {
                let folders: Vec<_> =
                    likely_ignored.iter().map(|folder| folder.real.as_path()).collect();
                let ignored = self.ignored_under(&root.real, &folders);
                let is_searched = |folder: &&Root| !ignored.contains(&folder.real.as_path());
                pending.extend(likely_ignored.iter().filter(is_searched).cloned());
            }
        }
        Ok(())
    }

    /// Whether a search of `root` that goes by git's lists would leave the file out.
    pub fn git_hides(&mut self, file: &Path, root: &Path, traits: Traits) -> bool {
        if traits.has(Trait::TrackedOnly) {
            return self.git_tracks(file) == Some(false);
        }
        traits.has(Trait::SkipsIgnored) && !self.ignored_under(root, &[file]).is_empty()
    }

    /// Those of `paths` that git ignores. A search that starts within an ignored folder sees all of it.
    fn ignored_under<'p>(&mut self, root: &'p Path, paths: &[&'p Path]) -> Vec<&'p Path> {
        let repository = match paths {
            [] => None,
            [one] => one.parent().and_then(Repository::around),
            _ => Repository::around(root),
        };
        let Some(Repository { top }) = repository else { return Vec::new() };
        let start = Some(root).filter(|root| root.starts_with(&top) && *root != top);
        let ignored = self.budget.git_in(&top).ignored(&[start.as_slice(), paths].concat());
        if ignored.contains(&root) { Vec::new() } else { ignored }
    }
}
