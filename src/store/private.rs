//! The versioned JSON records in the user's state folder.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::document::{self, Document, Owner};

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Version {
    version: u32,
}

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    record: &'a T,
}

fn parse<T: DeserializeOwned + Default>(document: Option<Document>) -> Result<T> {
    let Some(document) = document else { return Ok(T::default()) };
    let Version { version } = document.parse()?;
    ensure!(
        version == VERSION,
        "{} has format version {version}, which needs a newer bash-confirm",
        document.path.display()
    );
    document.parse()
}

/// The record at `path`, or an empty one.
pub fn read<T: DeserializeOwned + Default>(path: &Path) -> Result<T> {
    let Some(text) = document::read_text(path)? else { return Ok(T::default()) };
    // As this program writes it, the version comes first and there are no comments, so one pass is enough.
    let is_as_written = text.starts_with(&format!("{{\"version\":{VERSION},"));
    match is_as_written.then(|| serde_json::from_str(&text)) {
        Some(Ok(record)) => Ok(record),
        _ => parse(Some(Document::new(path, text)?)),
    }
}

pub fn update<T: Serialize + DeserializeOwned + Default>(
    path: &Path,
    change: impl FnOnce(&mut T),
) -> Result<()> {
    document::update(path, Owner::State, |document| {
        let mut record = parse(document)?;
        change(&mut record);
        Ok(Some(serde_json::to_string(&Versioned { version: VERSION, record: &record })? + "\n"))
    })
}

/// False if there was no record. It takes the writers' lock, or one of them could put the record back.
pub fn remove(path: &Path) -> Result<bool> {
    let folder = path.parent().context("a file needs a folder")?;
    let remove = |lock: File| lock.lock().and_then(|()| fs::remove_file(path));
    match File::open(folder.join(".")).and_then(remove) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        done => done.map(|()| true).with_context(|| format!("cannot remove {}", path.display())),
    }
}
