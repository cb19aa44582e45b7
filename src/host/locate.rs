//! Finds the user's folders and the project.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use directories::BaseDirs;

use super::files::{ensure_no_broken_link, kind_of, read_text, resolve};
use super::git::Repository;
use crate::places::{
    AGENT_HOMES, AgentHome, PROJECT_SETTINGS, PROJECT_WHITELIST, Places, Worktrees, name_of,
};
use crate::text::digest;

static BINARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_exe().ok());

/// The places for a command that runs in `cwd`, in the project at `root` if the caller knows it.
/// `own_files` are further files that the gate reads.
pub fn locate(cwd: Option<&Path>, root: Option<&Path>, own_files: &[&Path]) -> Result<Places> {
    let here = || env::current_dir().context("cannot find the working directory");
    let cwd = cwd.map_or_else(here, |cwd| real_folder(cwd, "--cwd"))?;
    let real_root =
        |root: &Path| if root == cwd { Ok(cwd.clone()) } else { real_folder(root, "--root") };
    let named = root.map(real_root).transpose()?;

    let user = BaseDirs::new().context("cannot find the home folder; set HOME")?;
    ensure!(user.home_dir().is_absolute(), "HOME is not an absolute path");
    let follow = |base: &Path, path: &Path| {
        resolve(base, path, true, &|_| false).unwrap_or_else(|| base.join(path))
    };
    let home = follow(&cwd, user.home_dir());
    let project = named.or_else(|| marked_around(&cwd, &home));
    let real = |path: &Path| match path.strip_prefix(user.home_dir()).or(path.strip_prefix("~")) {
        Ok(inner) => follow(&home, inner),
        Err(_) => follow(&cwd, &std::path::absolute(path).unwrap_or_else(|_| path.to_owned())),
    };

    let agent_folder =
        path_in(AgentHome::PI.variable).unwrap_or_else(|| Path::new("~").join(AgentHome::PI.usual));

    // Once a link is followed, nothing shows any more that the settings behind it are gone.
    let settings_folder = |path: PathBuf| {
        let (written, real) =
            (path.strip_prefix("~").map_or(path.clone(), |inner| home.join(inner)), real(&path));
        if real != written {
            ensure_no_broken_link(&written)?;
        }
        anyhow::Ok(real)
    };

    let mut places = Places {
        temp: path_in("TMPDIR").map(|temp| real(&temp)),
        agent_folder: settings_folder(agent_folder)?,
        config_folder: settings_folder(user.config_dir().join("bash-confirm"))?,
        state_folder: real(&user.state_dir().unwrap_or(user.data_local_dir()).join("bash-confirm")),
        own_files: own_files.iter().map(|file| real(file)).collect(),
        binary: Some(&BINARY),
        worktrees: Worktrees { find: Some(in_other_worktrees), ..Worktrees::default() },
        roots: Vec::new(),
        known_hosts: Vec::new(),
        in_project: project.as_ref().is_some_and(|project| !home.starts_with(project)),
        root: project.unwrap_or_else(|| cwd.clone()),
        home: home.clone(),
        cwd: cwd.clone(),
    };
    for agent_home in AGENT_HOMES {
        if let Some(moved) = path_in(agent_home.variable) {
            places.own_files.extend(agent_home.guarded_in(&moved).map(|path| real(&path)));
        }
    }
    places.in_project &= !places.is_temp_folder(&places.root);
    Ok(places)
}

/// The value that programs would inherit.
pub fn variable(name: &str) -> Option<String> {
    env::var_os(name).map(|value| value.to_string_lossy().into_owned())
}

/// The path in a variable. An empty variable counts as unset.
pub fn path_in(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|path| !path.is_empty()).map(PathBuf::from)
}

fn marked_around(cwd: &Path, home: &Path) -> Option<PathBuf> {
    let has = |folder: &Path, mark: &str| kind_of(&folder.join(mark)).is_some();
    let is_marked = |folder: &&Path| {
        [".git", PROJECT_SETTINGS, PROJECT_WHITELIST].iter().any(|it| has(folder, it))
    };
    // pi keeps its own settings in that file too, and those alone do not split a repository.
    let is_only_pi_s = |folder: &Path| {
        let is_ours = |text: String| text.contains("bashConfirm") || text.contains("rmGuard");
        !has(folder, ".git")
            && !has(folder, PROJECT_WHITELIST)
            && read_text(&folder.join(PROJECT_SETTINGS), 16 << 20)
                .is_some_and(|text| !is_ours(text))
            && Repository::around(folder).is_some_and(|around| !home.starts_with(around.top))
    };
    cwd.ancestors().filter(is_marked).find(|folder| !is_only_pi_s(folder)).map(Path::to_owned)
}

/// A worktree counts only if it and the repository point to each other.
fn in_other_worktrees(root: &Path) -> Vec<PathBuf> {
    let Some(own) = Repository::around(root) else { return Vec::new() };
    let main = Repository { top: own.main_work_tree().unwrap_or(own.top.clone()) };
    let is_linked = |top: &PathBuf| {
        Repository { top: top.clone() }.main_work_tree().as_ref() == Some(&main.top)
    };
    let mut tops: Vec<_> = main.linked_work_trees().into_iter().filter(is_linked).collect();
    // A bare repository has no files of its own.
    tops.extend(
        (main != own && kind_of(&main.top.join(".git")).is_some()).then(|| main.top.clone()),
    );
    let inner = root.strip_prefix(&own.top).unwrap_or(Path::new(""));
    tops.iter()
        .filter(|top| **top != own.top)
        .map(|top| top.join(inner).components().collect())
        .collect()
}

/// `root` as it is in the repository's main worktree, by which all its worktrees go.
pub fn shared_root(root: &Path) -> PathBuf {
    let in_main_tree = Repository::around(root).and_then(|repository| {
        let inner = root.strip_prefix(&repository.top).ok()?;
        Some(repository.main_work_tree()?.join(inner).components().collect())
    });
    in_main_tree.unwrap_or_else(|| root.to_owned())
}

/// Where the user keeps things for this repository, outside its checkout.
pub fn private_folder(places: &Places) -> PathBuf {
    let root = shared_root(&places.root);
    let name = format!("{}-{}", name_of(&root), &digest(root.as_os_str().as_encoded_bytes())[..16]);
    places.private_folders().join(name)
}

/// A folder of the setting `roots`.
pub fn further_root(written: &Path, places: &Places) -> Result<PathBuf> {
    let path =
        written.strip_prefix("~").map_or(written.to_owned(), |inner| places.home.join(inner));
    let real =
        resolve(&places.root, &path, true, &|_| false).filter(|real| places.may_be_project(real));
    real.with_context(|| format!("`roots`: {} holds the home folder, or is the system's, and cannot count as the project", written.display()))
}

fn real_folder(path: &Path, option: &str) -> Result<PathBuf> {
    let real = fs::canonicalize(path).with_context(|| format!("{option} {}", path.display()))?;
    ensure!(real.is_dir(), "{option} {}: not a folder", path.display());
    Ok(real)
}
