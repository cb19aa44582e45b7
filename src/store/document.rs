//! JSON files as people save them, and replacing a file safely.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{MetadataExt, fchown};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::{host, os};

const LARGEST_FILE: u64 = 16 << 20;
/// The name of a new file for the moment before it replaces the old one.
const STAGED: &str = ".bash-confirm-new";
const ROOT: u32 = 0;

pub struct Document {
    pub path: PathBuf,
    /// As saved.
    pub text: String,
    /// `text` with blanks in place of a byte-order mark, comments and trailing commas.
    pub json: String,
}

impl Document {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> Result<Option<Document>> {
        read_text(path)?.map(|text| Document::new(path, text)).transpose()
    }

    pub fn new(path: &Path, text: String) -> Result<Document> {
        let mut json =
            text.strip_prefix('\u{feff}').map_or_else(|| text.clone(), |rest| format!("   {rest}"));
        json_strip_comments::strip(&mut json).map_err(|_| {
            anyhow!("{}: a stray `/` or an unclosed comment or string", path.display())
        })?;
        Ok(Document { path: path.to_owned(), text, json })
    }

    pub fn is_blank(&self) -> bool {
        self.json.trim().is_empty()
    }

    pub fn has_comments(&self) -> bool {
        let mut pairs = self.text.bytes().zip(self.json.bytes());
        pairs.any(|(saved, kept)| saved != kept && matches!(saved, b'#' | b'/'))
    }

    /// Where `stretch`, which is a slice of `json`, starts.
    pub fn offset_of(&self, stretch: &str) -> usize {
        stretch.as_ptr() as usize - self.json.as_ptr() as usize
    }

    /// "file:line" for a byte of the file.
    pub fn place(&self, offset: usize) -> String {
        let line = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1;
        format!("{}:{line}", self.path.display())
    }

    /// The whole file as a `T`. An error says where, without quoting the file, which may hold tokens.
    pub fn parse<'a, T: serde::Deserialize<'a>>(&'a self) -> Result<T> {
        serde_json::from_str(&self.json).map_err(|error| {
            let earlier = self.json.split_inclusive('\n').take(error.line().saturating_sub(1));
            let lines_before: usize = earlier.map(str::len).sum();
            let message = error.to_string();
            let problem =
                message.rsplit_once(" at line ").map_or(&*message, |(problem, _)| problem);
            let problem = problem
                .rsplit_once(", expected ")
                .filter(|_| error.is_data())
                .map_or(problem.to_owned(), |(_, expected)| format!("expected {expected}"))
                .replace("u64", "a whole number");
            let place = self.place(lines_before + error.column().saturating_sub(1));
            anyhow!("{place}: not valid: {problem}")
        })
    }
}

/// `None` if there is no such file. A link that leads nowhere is an error.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    let file = match os::open_regular(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return host::ensure_no_broken_link(path).map(|()| None);
        }
        opened => opened.with_context(|| format!("cannot read {}", path.display()))?,
    };
    ensure!(file.metadata()?.len() <= LARGEST_FILE, "{} is larger than 16 MiB", path.display());
    let mut text = String::new();
    file.take(LARGEST_FILE)
        .read_to_string(&mut text)
        .with_context(|| format!("cannot read {} as UTF-8 text", path.display()))?;
    Ok(Some(text))
}

/// Who may read a new file, and whether a link in its place is followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    /// In a project, where a link may have been planted.
    Project,
    /// The user's own settings, which are often links into a dotfiles folder.
    User,
    /// This program's private state.
    State,
}

/// A cloned project could aim a link at the user's own files, or anywhere else.
pub fn ensure_no_link<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Result<()> {
    match paths.into_iter().find(|path| path.is_symlink()) {
        Some(link) => bail!(
            "{} is a symbolic link, and a project's files are not written through one",
            link.display()
        ),
        None => Ok(()),
    }
}

/// The writers' lock. It is on the folder because a file itself is replaced.
pub(super) fn lock_folder(folder: &Path) -> io::Result<File> {
    // With the dot, a FIFO in the folder's place is an error and not a wait.
    let lock = File::open(folder.join("."))?;
    lock.lock().map(|()| lock)
}

/// Changes a file under a lock, so that it is always either the old one or the new one.
/// `change` gives the new text, or `None` to leave the file alone.
pub fn update(
    path: &Path,
    owner: Owner,
    change: impl FnOnce(Option<Document>) -> Result<Option<String>>,
) -> Result<()> {
    update_text(path, owner, |text| change(text.map(|text| Document::new(path, text)).transpose()?))
}

/// Like [`update`], for a file that need not be JSON.
pub fn update_text(
    path: &Path,
    owner: Owner,
    change: impl FnOnce(Option<String>) -> Result<Option<String>>,
) -> Result<()> {
    let real = (owner == Owner::User).then(|| path.canonicalize().ok()).flatten();
    let path = &real.unwrap_or_else(|| path.to_owned());
    let folder = path.parent().context("a file needs a folder")?;
    if owner == Owner::Project {
        ensure_no_link([folder, path])?;
    }
    host::ensure_no_broken_link(path)?;
    let cannot_write = || format!("cannot write {}", path.display());
    if owner == Owner::Project {
        fs::create_dir_all(folder)
    } else {
        os::create_private_folder(folder)
    }
    .with_context(cannot_write)?;
    let lock = lock_folder(folder).with_context(cannot_write)?;
    // Only a writer that holds the lock uses this name, so a file there is left from one that was killed.
    let staged = folder.join(STAGED);
    let _ = fs::remove_file(&staged);
    let Some(text) = change(read_text(path)?)? else { return Ok(()) };
    ensure!(text.len() as u64 <= LARGEST_FILE, "{} would be larger than 16 MiB", path.display());
    let fill = |mut new: &File| {
        let (old, made) = (fs::metadata(path), new.metadata()?);
        // Under `sudo`, the file must stay with the user whose file or folder it is.
        let like = old.as_ref().cloned().or_else(|_| lock.metadata())?;
        if made.uid() == ROOT && (like.uid(), like.gid()) != (made.uid(), made.gid()) {
            fchown(new, Some(like.uid()), Some(like.gid()))
                .or_else(|error| if old.is_ok() { Err(error) } else { Ok(()) })?;
        }
        if let Ok(old) = old {
            new.set_permissions(old.permissions())?;
        }
        new.write_all(text.as_bytes())?;
        new.sync_all()
    };
    os::create_whole(&staged, if owner == Owner::Project { 0o666 } else { 0o600 }, fill)
        .and_then(|()| fs::rename(&staged, path))
        .inspect_err(|_| drop(fs::remove_file(&staged)))
        .and_then(|()| lock.sync_all())
        .with_context(cannot_write)
}
