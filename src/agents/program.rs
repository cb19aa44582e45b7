//! The path by which hooks call this program. It must outlast an upgrade, and a cache being emptied.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};

use super::hook_line::PROGRAM;
use crate::os;
use crate::places::Places;
use crate::text::any_wildcard;

/// Where npx, bunx, pnpm, uvx and pipx unpack a package for one run, fnm's links for one shell, and virtual environments.
const FLEETING_FOLDERS: &str =
    "_npx bunx-* dlx .cache Caches archive-v* fnm_multishells .venv venv";

pub(super) fn on_path(name: &str) -> Vec<PathBuf> {
    os::programs_in(&env::var_os("PATH").unwrap_or_default(), name).collect()
}

/// A copy of this program, which hooks call when the program itself will not stay where it is.
#[derive(Clone)]
pub(super) struct KeptCopy {
    original: PathBuf,
    pub path: PathBuf,
}

/// A link on `PATH` comes first, since a package manager keeps that across upgrades.
pub(super) fn lasting_path(places: &Places) -> Result<(String, Option<KeptCopy>)> {
    let real = env::current_exe().and_then(|path| path.canonicalize())?;
    let mut paths = on_path(PROGRAM);
    paths.retain(|link| link.canonicalize().is_ok_and(|to| to == real));
    paths.push(real.clone());
    let (path, copy) = match paths.into_iter().find(|path| !is_fleeting(path)) {
        Some(path) => (path, None),
        None => (kept_path(places), Some(KeptCopy { original: real, path: kept_path(places) })),
    };
    Ok((path.to_str().context("this program's path is not UTF-8")?.to_owned(), copy))
}

pub fn kept_path(places: &Places) -> PathBuf {
    places.state_folder.join("bin").join(PROGRAM)
}

fn is_fleeting(path: &Path) -> bool {
    let names = Vec::from_iter(path.iter().map(|name| name.to_string_lossy()));
    let is_global_package = names.windows(2).any(|pair| pair == ["lib", "node_modules"]);
    names.iter().any(|name| {
        name == "node_modules" && !is_global_package
            || name.contains(env!("CARGO_PKG_VERSION"))
            || any_wildcard(FLEETING_FOLDERS, name)
    })
}

impl KeptCopy {
    pub fn is_current(&self) -> bool {
        fs::read(&self.path).is_ok_and(|kept| fs::read(&self.original).is_ok_and(|it| it == kept))
    }

    /// Hooks may be running it, so the new one is whole before it takes the old one's place.
    pub fn renew(&self) -> Result<()> {
        let write = || {
            let folder = self.path.parent().ok_or(io::ErrorKind::InvalidInput)?;
            os::create_private_folder(folder)?;
            let staged = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
            fs::copy(&self.original, &staged)?;
            fs::File::open(&staged)?.sync_all()?;
            staged.persist(&self.path).map_err(io::Error::from)
        };
        match self.is_current() {
            true => Ok(()),
            false => write().with_context(|| format!("cannot write {}", self.path.display())),
        }
    }
}
