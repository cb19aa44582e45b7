//! Single files and links.

use std::fs;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use crate::os;

const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
    Link,
    Special,
}

impl From<fs::FileType> for FileKind {
    fn from(kind: fs::FileType) -> Self {
        match () {
            () if kind.is_file() => FileKind::File,
            () if kind.is_dir() => FileKind::Folder,
            () if kind.is_symlink() => FileKind::Link,
            () => FileKind::Special,
        }
    }
}

/// What is at `path` itself, without following a last link.
pub fn kind_of(path: &Path) -> Option<FileKind> {
    fs::symlink_metadata(path).ok().map(|found| found.file_type().into())
}

pub fn is_folder(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_dir()
}

/// Where an existing path leads.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

/// Where `path` leads from the real folder `base`, whether or not it exists.
///
/// `None` for a loop of links, for those links in `/proc` that differ from process to process, and when
/// `is_doubtful` holds for a step of the way.
pub fn resolve(
    base: &Path,
    path: &Path,
    follow_last: bool,
    is_doubtful: &dyn Fn(&Path) -> bool,
) -> Option<PathBuf> {
    let (mut real, mut rest) = (base.to_owned(), path.to_owned());
    'links: for _ in 0..MOST_LINKS {
        let mut components = rest.components();
        while let Some(component) = components.next() {
            match component {
                Component::ParentDir => drop(real.pop()),
                Component::Normal(name) => {
                    real.push(name);
                    if !follow_last && components.as_path().as_os_str().is_empty() {
                        break;
                    }
                    let in_proc = real.starts_with("/proc");
                    if is_doubtful(&real)
                        || in_proc && ["cwd", "root", "fd"].iter().any(|link| name == *link)
                    {
                        return None;
                    }
                    if let Some(target) = fs::read_link(&real).ok().filter(|_| !in_proc) {
                        real.pop();
                        rest = target.join(components.as_path());
                        continue 'links;
                    }
                }
                Component::CurDir => {}
                Component::RootDir | Component::Prefix(_) => real = PathBuf::from("/"),
            }
        }
        return Some(real);
    }
    None
}

/// The names in a folder, sorted, or `None` if it cannot be listed or has more than `limit`.
pub fn names_in(folder: &Path, limit: usize) -> Option<Vec<String>> {
    let entries = fs::read_dir(folder).ok()?.take(limit + 1);
    let name = |entry: fs::DirEntry| entry.file_name().to_string_lossy().into_owned();
    let mut names: Vec<_> = entries.flatten().map(name).collect();
    names.sort_unstable();
    (names.len() <= limit).then_some(names)
}

/// Like [`read_text`], for a file that is run. As for bash, a NUL byte in the first line makes it a binary,
/// and later ones are dropped.
pub fn read_script(path: &Path, limit: usize) -> Option<String> {
    // The start is read apart, so that a program is not read whole.
    let is_binary = read_text(path, 80)?.lines().next().is_some_and(|line| line.contains('\0'));
    (!is_binary).then(|| read_text(path, limit))?.map(|text| text.replace('\0', ""))
}

/// Up to `limit` bytes of a regular file, without a byte-order mark.
pub fn read_text(path: &Path, limit: usize) -> Option<String> {
    let mut bytes = Vec::new();
    os::open_regular(path).ok()?.take(limit as u64).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}
