//! Single files and links.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime};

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

/// When the file was last written or replaced. Unlike the time of modification, no program can set it back.
pub fn changed_at(path: &Path) -> Option<SystemTime> {
    let found = fs::metadata(path).ok()?;
    let since = Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec() as u32);
    Some(SystemTime::UNIX_EPOCH + since)
}

/// Whether `path` is a regular file that is not empty.
pub fn has_content(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// Where up to `limit` of the paths that match an absolute glob lead.
pub fn matching(glob: &str, limit: usize) -> Vec<PathBuf> {
    let paths = glob::glob(glob).into_iter().flatten().flatten().take(limit + 1);
    let both =
        |path: PathBuf| [resolve(Path::new("/"), &path, false, &|_| false), real_path(&path)];
    let mut paths: Vec<_> = paths.flat_map(both).flatten().collect();
    paths.dedup();
    paths
}

pub fn is_folder(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_dir()
}

/// An error if `path` is missing because it, or a folder on the way, is a link that leads nowhere.
pub fn ensure_no_broken_link(path: &Path) -> anyhow::Result<()> {
    let nearest = path.ancestors().find_map(|path| Some((path, kind_of(path)?)));
    match nearest {
        Some((link, FileKind::Link)) if !link.exists() => anyhow::bail!(
            "{} is a symbolic link to {}, which does not exist; mend the link or remove it",
            link.display(),
            fs::read_link(link)?.display()
        ),
        _ => Ok(()),
    }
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

/// The symbolic links on the way from `folder` to each of `paths`, and directly in those that are folders,
/// each with where it leads.
pub fn links_on(folder: &Path, paths: &[&str]) -> Vec<(PathBuf, PathBuf)> {
    let (mut links, mut kinds) = (Vec::new(), BTreeMap::new());
    for path in paths {
        let mut steps = path.match_indices('/').map(|(at, _)| &path[..at]).chain([*path]);
        let is_there = steps.all(|step| {
            let look = || {
                let kind = kind_of(&folder.join(step));
                links.extend((kind == Some(FileKind::Link)).then(|| folder.join(step)));
                kind
            };
            kinds.entry(step).or_insert_with(look).is_some()
        });
        let listing = is_there.then(|| fs::read_dir(folder.join(path)).ok()).flatten();
        let entries = listing.into_iter().flatten().flatten();
        let is_link = |entry: &fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_symlink());
        links.extend(entries.filter(is_link).map(|entry| entry.path()));
    }
    let leads_to =
        |link: PathBuf| Some((link.clone(), resolve(Path::new("/"), &link, true, &|_| false)?));
    links.into_iter().filter_map(leads_to).collect()
}

/// The text of a file that is run.
pub enum ScriptText {
    Whole(String),
    /// Only its start, as there is more than the limit.
    Cut(String),
}

/// `None` for a program in binary form. A stray NUL byte in text is dropped, as bash and make drop it.
pub fn read_script(path: &Path, limit: usize) -> Option<ScriptText> {
    let is_binary = |start: &[u8]| {
        let before_nul = start.iter().position(|&byte| byte == 0).map(|at| &start[..at]);
        let is_text = |text: &str| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
        before_nul.is_some_and(|start| {
            !start.contains(&b'\n') && !str::from_utf8(start).is_ok_and(is_text)
        })
    };
    let bytes = read_unless(path, limit + 1, is_binary)?;
    let text = as_text(&bytes).replace('\0', "");
    Some(if bytes.len() > limit { ScriptText::Cut(text) } else { ScriptText::Whole(text) })
}

/// Like [`read_text`], but `None` for a binary file or a script.
pub fn read_data(path: &Path, limit: usize) -> Option<String> {
    read_unless(path, limit, |start| start.contains(&0) || start.starts_with(b"#!"))
        .map(|bytes| as_text(&bytes))
}

/// Up to `limit` bytes of a regular file, without a byte-order mark.
pub fn read_text(path: &Path, limit: usize) -> Option<String> {
    read_unless(path, limit, |_| false).map(|bytes| as_text(&bytes))
}

/// The start is read apart, so that a large file that `is_unwanted` is not read whole.
fn read_unless(path: &Path, limit: usize, is_unwanted: impl Fn(&[u8]) -> bool) -> Option<Vec<u8>> {
    const START: usize = 4096;
    let (file, mut bytes) = (os::open_regular(path).ok()?, Vec::with_capacity(START));
    (&file).take(START.min(limit) as u64).read_to_end(&mut bytes).ok()?;
    if is_unwanted(&bytes) {
        return None;
    } else if bytes.len() == START {
        file.take((limit - START) as u64).read_to_end(&mut bytes).ok()?;
    }
    Some(bytes)
}

fn as_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').to_owned()
}
