//! The log: one JSON line for each decision.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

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
    // Refused at first, and then allowed in the chat for when it is tried again.
    Approved,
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
    /// The session ended with the agent's dialog open.
    Nobody,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<Cow<'a, str>>,
    /// Names the agent's call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<Cow<'a, str>>,
    /// It replaces the earlier record of its call.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub settles: bool,
    /// What it was asked or blocked for, and what was at stake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub why: Vec<String>,
    /// The other machines that it contacts, or else the programs that do.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub contacts: BTreeSet<String>,
}

impl Record<'_> {
    pub fn was_let_through(&self) -> bool {
        matches!(self.outcome, Ending::Allowed | Ending::Edited)
    }

    pub fn is_approved(&self) -> bool {
        self.by == Decider::Person && matches!(self.outcome, Ending::Allowed | Ending::Approved)
    }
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
        if record.call.is_some() && self.has_twin(&file, record) {
            return Ok(());
        }
        file.write_all(&line)?;
        // Whoever holds the lock and still sees this file under its name is the one to retire it.
        let is_full = size.len() >= LARGEST_FILE;
        if is_full && file.try_lock().is_ok() && fs::metadata(&self.path)?.ino() == size.ino() {
            fs::rename(&self.path, self.older())?;
        }
        Ok(())
    }

    /// Whether a hook that is wired twice has just logged the same. It leaves `file` locked against that twin.
    fn has_twin(&self, file: &File, record: &Record) -> bool {
        const TRIES: usize = 20;
        let _ = (0..TRIES).any(|_| {
            file.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(1))).is_ok()
        });
        let mut end = vec![0; LONGEST_COMMAND * 2];
        let size = file.metadata().map_or(0, |found| found.len());
        let read = file
            .read_at(&mut end, size.saturating_sub(LONGEST_COMMAND as u64 * 2))
            .unwrap_or_default();
        let (end, call) =
            (String::from_utf8_lossy(&end[..read]), record.call.as_deref().unwrap_or_default());
        let last =
            end.contains(call).then(|| records_that_may_hold(&end, call).next_back()).flatten();
        last.is_some_and(|(last, _)| (last.outcome, last.by) == (record.outcome, record.by))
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

/// How each call in `lines` ended, the latest first, each with its line. `text` spares parsing the lines that lack it.
pub fn decisions<'a>(
    lines: &'a str,
    text: &str,
) -> impl Iterator<Item = (Record<'a>, &'a str)> + use<'a> {
    let mut replaced = HashSet::new();
    records_that_may_hold(lines, text).rev().filter(move |(record, _)| {
        let Some(call) = &record.call else { return true };
        let is_last_word = !replaced.remove(call);
        replaced.extend(record.settles.then(|| call.clone()));
        is_last_word
    })
}

/// In the order of the file. A line that a full disk or a crash cut short is left out.
pub fn records_that_may_hold<'a>(
    lines: &'a str,
    text: &str,
) -> impl DoubleEndedIterator<Item = (Record<'a>, &'a str)> + use<'a> {
    let quoted = serde_json::Value::from(text).to_string();
    let parse = |line| Some((serde_json::from_str(line).ok()?, line));
    let lines = lines.lines().filter(move |line| line.contains(&quoted[1..quoted.len() - 1]));
    lines.filter_map(move |line| parse(line).or_else(|| parse(&line[line.rfind("{\"time\":")?..])))
}
