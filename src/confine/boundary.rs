//! From what a command was allowed to the paths that it may write, and may not see.

use std::path::{Path, PathBuf};

use super::{Grant, Need};
use crate::host::{Repository, is_folder, kind_of, names_in, real_path};
use crate::places::{Places, Zone};

const MOST_NAMES_IN_HOME: usize = 100_000;
/// What in a git folder makes git run a program, or look for these elsewhere.
const GIT_CONTROLS: [&str; 5] = ["hooks", "config", "config.worktree", "commondir", "gitdir"];
/// What a nested run needs of the state folder. The rest, such as the ways to a person, is hidden.
const SHARED_STATE: [&str; 2] = ["trust", "sessions"];
/// With these and an agent, ssh works without its keys.
const PUBLIC_IN_STORES: [&str; 2] = [".ssh/config", ".ssh/known_hosts"];

/// Every path exists, and has its links followed.
pub struct Boundary {
    /// Whether it may open new pseudo-terminals.
    pub terminals: bool,
    pub writable: Vec<PathBuf>,
    /// A value for `TMPDIR`, if the usual folder is not writable.
    pub other_temp: Option<PathBuf>,
    /// Exceptions within `writable`. These and the rest need the full level.
    pub read_only: Vec<PathBuf>,
    pub hidden: Vec<PathBuf>,
    /// Exceptions within `hidden`.
    pub shown: Vec<PathBuf>,
}

impl Boundary {
    pub fn new(places: &Places, grant: &Grant) -> Boundary {
        let git = GitFolders::of(places);
        let mut writable = grant.writable.clone();
        if grant.project {
            writable.extend(places.toolchain_caches());
            writable.extend(places.project_folders().map(Path::to_owned));
            writable.extend(git.as_ref().map(|git| git.common.clone()));
        }
        let temps = open_temp_folders(places, grant);
        let usual_temp = real_path(places.temp.as_deref().unwrap_or(Path::new("/tmp")));
        let writable = outermost(existing(writable.into_iter().chain(temps.iter().cloned())));
        let is_usable = usual_temp.is_some_and(|temp| lies_in(&writable, &temp));

        let pointers =
            places.other_worktrees().iter().map(|it| it.join(".git")).filter(|it| it.is_file());
        let protected = places.protected_paths().into_iter().chain(pointers);
        let mut read_only = existing(protected.chain(git.iter().flat_map(GitFolders::controls)));
        let is_open = |path: &PathBuf| {
            grant.unguarded.iter().any(|open| open.starts_with(path) || path.starts_with(open))
                || grant.git_controls
                    && (places.zone(path) == Zone::Project
                        || git.as_ref().is_some_and(|git| path.starts_with(&git.common)))
        };
        read_only.retain(|path| lies_in(&writable, path) && !is_open(path));

        let shown = SHARED_STATE.map(|name| places.state_folder.join(name)).into_iter();
        let shown = shown.chain(PUBLIC_IN_STORES.map(|name| places.home.join(name)));
        Boundary {
            terminals: grant.project,
            other_temp: temps.into_iter().next().filter(|_| !is_usable),
            writable,
            read_only: outermost(read_only),
            hidden: hidden(places, grant),
            shown: existing(shown.chain(grant.readable.iter().cloned())),
        }
    }

    /// Only what exists can be opened, so this makes the caches that the command is likely to need.
    pub fn prepare(places: &Places, grant: &Grant) {
        let names = if grant.project && places.in_project {
            names_in(&places.root, MOST_NAMES_IN_HOME).unwrap_or_default()
        } else {
            Vec::new()
        };
        let caches =
            places.caches_for(names.iter().chain(&grant.programs)).filter(|_| grant.project);
        let asked_for = grant.met.iter().filter_map(|need| {
            if let Need::Folder(folder) = need { Some(folder.clone()) } else { None }
        });
        caches
            .chain(asked_for)
            .filter(|folder| kind_of(folder).is_none())
            .for_each(|folder| drop(std::fs::create_dir_all(folder)));
    }

    /// The folders that could be renamed to put something else in a protected path's place, outermost first.
    pub fn pinned(&self) -> Vec<&Path> {
        let above =
            self.read_only.iter().chain(&self.hidden).flat_map(|path| path.ancestors().skip(1));
        let is_movable =
            |folder: &&Path| folder.parent().is_some_and(|parent| lies_in(&self.writable, parent));
        let mut pinned: Vec<_> = above.filter(is_movable).collect();
        pinned.sort_unstable();
        pinned.dedup();
        pinned
    }
}

/// Landlock cannot leave out a part of a folder, so a temp folder that holds protected work stays closed.
fn open_temp_folders(places: &Places, grant: &Grant) -> Vec<PathBuf> {
    let mut closed = vec![&*places.home, &places.config_folder, &places.state_folder];
    closed.extend((places.in_project && !grant.project).then_some(&*places.root));
    let temps = places.temp_folders().filter_map(real_path);
    temps.filter(|temp| !closed.iter().any(|folder| folder.starts_with(temp))).collect()
}

fn hidden(places: &Places, grant: &Grant) -> Vec<PathBuf> {
    let readable = &existing(grant.readable.iter().cloned());
    let names = names_in(&places.home, MOST_NAMES_IN_HOME).unwrap_or_default();
    // A nested run must be judged by the same settings.
    let settings = existing(places.global_settings());
    let mut stores = existing(places.credential_stores(&names));
    stores.retain(|store| {
        !grant.credentials && !lies_in(readable, store) && !settings.contains(store)
    });
    // A history file is often a link to `/dev/null`.
    stores.retain(|store| store.is_file() || store.is_dir());
    stores.extend(real_path(&places.state_folder));
    outermost(stores)
}

/// Where the project's repository keeps its data.
struct GitFolders {
    /// The `.git` in the work tree, which in a linked one is a file.
    mark: PathBuf,
    own: PathBuf,
    /// What all work trees share.
    common: PathBuf,
}

impl GitFolders {
    /// A confined command may have written `.git`, so a pointer counts only if the repository points back.
    fn of(places: &Places) -> Option<GitFolders> {
        let repository = Repository::around(&places.root)
            .filter(|found| places.in_project && !places.home.starts_with(&found.top))?;
        let (mark, own) = (repository.top.join(".git"), real_path(&repository.git_folder())?);
        let common = match own == mark {
            true => own.clone(),
            false => repository.main_work_tree().and(own.ancestors().nth(2))?.to_owned(),
        };
        let is_repository = is_folder(common.join("objects")) && common.join("HEAD").is_file();
        is_repository.then_some(GitFolders { mark, own, common })
    }

    fn controls(&self) -> impl Iterator<Item = PathBuf> {
        let within = |folder: &PathBuf| GIT_CONTROLS.map(|name| folder.join(name));
        let pointer = (self.mark != self.own).then(|| self.mark.clone());
        [&self.own, &self.common].into_iter().flat_map(within).chain(pointer)
    }
}

fn existing(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    // Most are missing, which one call shows; following links takes one for each folder on the way.
    let present = paths.into_iter().filter(|path| kind_of(path).is_some());
    let mut real: Vec<_> = present.filter_map(|path| real_path(&path)).collect();
    real.sort_unstable();
    real.dedup();
    real
}

fn outermost(mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    paths.sort_unstable();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    paths
}

pub fn lies_in(folders: &[PathBuf], path: &Path) -> bool {
    folders.iter().any(|folder| path.starts_with(folder))
}
