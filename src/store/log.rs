//! The log: one JSON line for each decision.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::effect::Kind;
use crate::os;
use crate::places::Places;
use crate::policy::{By, Verdict};
use crate::syntax::Shell;

/// At this size the log replaces the one before it, so the two never hold much more than twice that.
pub const LARGEST_FILE: u64 = 8 << 20;
/// A longer command is cut.
pub const LONGEST_COMMAND: usize = 4000;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum, strum::Display,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    Allowed,
    Blocked,
    Edited,
    // Left to an agent's own prompt or sandbox.
    Deferred,
}

/// Who or what decided, or why nobody did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Decider {
    AutoAccept,
    RmGuard,
    Person,
    Agent,
    NoTerminal,
    NoPrompt,
    Timeout,
    #[serde(untagged)]
    Policy(By),
}

impl fmt::Display for Decider {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(out)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Record<'a> {
    #[serde(borrow)]
    pub time: Cow<'a, str>,
    pub session: Option<Cow<'a, str>>,
    #[serde(borrow)]
    pub directory: Cow<'a, str>,
    #[serde(borrow)]
    pub command: Cow<'a, str>,
    /// What the person made of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edited: Option<Cow<'a, str>>,
    /// Left out for bash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shell: Option<Shell>,
    pub effects: BTreeSet<Kind>,
    pub verdict: Verdict,
    pub outcome: Ending,
    pub by: Decider,
    /// The programs and subcommands that needed the question.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub asked: BTreeSet<String>,
    /// How long a person took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waited_ms: Option<u64>,
    /// What was saved for undo.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint: Option<Cow<'a, str>>,
    /// It replaces or deletes work that git could not restore.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub only_copy: bool,
}

pub struct Log {
    pub path: PathBuf,
}

impl Log {
    pub fn of(places: &Places) -> Log {
        Log { path: places.state_folder.join("log.jsonl") }
    }

    fn older(&self) -> PathBuf {
        self.path.with_extension("1.jsonl")
    }

    /// One appending write, which other writers cannot break into.
    pub fn append(&self, record: &Record) -> io::Result<()> {
        let mut line = serde_json::to_vec(record)?;
        line.push(b'\n');
        let mut file = self.open()?;
        let size = file.metadata()?;
        file.write_all(&line)?;
        // Whoever holds the lock and still sees this file under its name is the one to retire it.
        let is_full = size.len() >= LARGEST_FILE;
        if is_full && file.try_lock().is_ok() && fs::metadata(&self.path)?.ino() == size.ino() {
            fs::rename(&self.path, self.older())?;
        }
        Ok(())
    }

    pub fn open(&self) -> io::Result<File> {
        match os::open_for_append(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                self.path.parent().map(os::create_private_folder).transpose()?;
                os::open_for_append(&self.path)
            }
            opened => opened,
        }
    }

    /// All the lines, oldest first.
    pub fn read(&self) -> Result<String> {
        self.read_end(u64::MAX)
    }

    /// The last `most` bytes of the lines.
    pub fn read_end(&self, mut most: u64) -> Result<String> {
        let cannot_read = |path: &Path| format!("cannot read {}", path.display());
        let mut files: Vec<(File, u64, PathBuf)> = Vec::new();
        // In this order, a log that is retired meanwhile is met twice, and not missed.
        for path in [self.path.clone(), self.older()] {
            let mut file = match os::open_regular(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => continue,
                opened => opened.with_context(|| cannot_read(&path))?,
            };
            let found = file.metadata()?;
            if files.iter().all(|&(_, inode, _)| inode != found.ino()) {
                file.seek(SeekFrom::Start(found.len().saturating_sub(most)))?;
                most = most.saturating_sub(found.len());
                files.push((file, found.ino(), path));
            }
        }
        let mut bytes = Vec::new();
        for (mut file, _, path) in files.into_iter().rev() {
            file.read_to_end(&mut bytes).with_context(|| cannot_read(&path))?;
        }
        Ok(String::from_utf8(bytes)
            .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
    }
}

/// The records in `lines`, each with its line. A line that a full disk or a crash cut short is left out.
pub fn records(lines: &str) -> impl DoubleEndedIterator<Item = (Record<'_>, &str)> {
    records_that_may_hold(lines, "")
}

/// Like [`records`], but spares parsing the lines in which `text` is nowhere.
pub fn records_that_may_hold<'a>(
    lines: &'a str,
    text: &str,
) -> impl DoubleEndedIterator<Item = (Record<'a>, &'a str)> + use<'a> {
    let quoted = serde_json::Value::from(text).to_string();
    let parse = |line| Some((serde_json::from_str(line).ok()?, line));
    let lines = lines.lines().filter(move |line| line.contains(&quoted[1..quoted.len() - 1]));
    lines.filter_map(move |line| parse(line).or_else(|| parse(&line[line.rfind("{\"time\":")?..])))
}
