//! Finds the user's folders and the project.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use directories::BaseDirs;

use super::files::{ensure_no_broken_link, kind_of, resolve};
use crate::places::{AGENT_HOMES, AgentHome, PROJECT_SETTINGS, PROJECT_WHITELIST, Places};

static BINARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| env::current_exe().ok());

/// The places for a command that runs in `cwd`, in the project at `root` if the caller knows it.
/// `own_files` are further files that the gate reads.
pub fn locate(cwd: Option<&Path>, root: Option<&Path>, own_files: &[&Path]) -> Result<Places> {
    let here = || env::current_dir().context("cannot find the working directory");
    let cwd = cwd.map_or_else(here, |cwd| real_folder(cwd, "--cwd"))?;
    let marked = || cwd.ancestors().find(|folder| is_marked(folder)).map(Path::to_owned);
    let real_root =
        |root: &Path| if root == cwd { Ok(cwd.clone()) } else { real_folder(root, "--root") };
    let project = root.map(real_root).transpose()?.or_else(marked);

    let user = BaseDirs::new().context("cannot find the home folder; set HOME")?;
    ensure!(user.home_dir().is_absolute(), "HOME is not an absolute path");
    let follow = |base: &Path, path: &Path| {
        resolve(base, path, true, &|_| false).unwrap_or_else(|| base.join(path))
    };
    let home = follow(&cwd, user.home_dir());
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

fn is_marked(folder: &Path) -> bool {
    [".git", PROJECT_SETTINGS, PROJECT_WHITELIST]
        .iter()
        .any(|mark| kind_of(&folder.join(mark)).is_some())
}

fn real_folder(path: &Path, option: &str) -> Result<PathBuf> {
    let real = fs::canonicalize(path).with_context(|| format!("{option} {}", path.display()))?;
    ensure!(real.is_dir(), "{option} {}: not a folder", path.display());
    Ok(real)
}
