//! The versioned JSON records in the user's state folder.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::{self, Document, Owner};

pub trait Stored: Serialize + DeserializeOwned + Default {
    /// That of the format which is written. Earlier ones are read too, and a later one is refused.
    const VERSION: u32 = 1;
}

#[derive(Deserialize)]
struct FormatVersion {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    record: &'a T,
}

fn parse<T: Stored>(path: &Path, text: Option<String>) -> Result<T> {
    let Some(text) = text else { return Ok(T::default()) };
    // As this program writes it, the version comes first and there are no comments, so one pass is enough.
    if text.starts_with(&format!("{{\"version\":{},", T::VERSION))
        && let Ok(record) = serde_json::from_str(&text)
    {
        return Ok(record);
    }
    let document = Document::new(path, text)?;
    let FormatVersion { version } = document.parse()?;
    let (file, is_known) = (path.display(), (1..=T::VERSION).contains(&version));
    ensure!(is_known, "{file} has format version {version}, which needs a newer bash-confirm");
    document.parse()
}

/// The record at `path`, or an empty one.
pub fn read<T: Stored>(path: &Path) -> Result<T> {
    parse(path, document::read_text(path)?)
}

pub fn update<T: Stored>(path: &Path, change: impl FnOnce(&mut T)) -> Result<()> {
    rewrite(path, true, change)
}

/// Does not bring back a record that has been removed.
pub fn update_if_there<T: Stored>(path: &Path, change: impl FnOnce(&mut T)) -> Result<()> {
    rewrite(path, false, change)
}

fn rewrite<T: Stored>(path: &Path, may_create: bool, change: impl FnOnce(&mut T)) -> Result<()> {
    document::update_text(path, Owner::State, |text| {
        if text.is_none() && !may_create {
            return Ok(None);
        }
        let mut record = parse(path, text)?;
        change(&mut record);
        Ok(Some(serde_json::to_string(&Versioned { version: T::VERSION, record: &record })? + "\n"))
    })
}

/// False if there was no record. It takes the writers' lock, or one of them could put the record back.
pub fn remove(path: &Path) -> Result<bool> {
    let folder = path.parent().context("a file needs a folder")?;
    match document::lock_folder(folder).and_then(|_lock| fs::remove_file(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        done => done.map(|()| true).with_context(|| format!("cannot remove {}", path.display())),
    }
}
