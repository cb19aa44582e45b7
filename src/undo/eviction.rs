//! Keeps the store within its caps.

use std::collections::HashMap;
use std::fs::{self, File, OpenOptions};
use std::io::{BufWriter, Read, Write};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::checkpoint::{Checkpoint, VERSION};
use super::store::{Hold, Store, ensure_known, lock_by};
use crate::config::UndoSettings;
use crate::store::seconds_now;

const DAY: u64 = 24 * 60 * 60;
/// For a checkpoint that stood in for a question.
const KEPT_DAYS: u64 = 30;
const SECONDS_BETWEEN_SWEEPS: u64 = DAY / 4;
/// About what a checkpoint's line takes in the journal.
pub const LINE_BYTES: u64 = 400;

/// A running total, so that saving need not measure the store. It errs high, and each sweep renews it.
#[derive(Default, Serialize, Deserialize)]
struct Usage {
    version: u32,
    bytes: u64,
    /// When the last sweep was, in seconds since 1970.
    swept: u64,
}

/// What a sweep has done.
pub struct Pruned {
    pub removed: usize,
    pub left: usize,
    pub bytes_left: u64,
}

impl Store {
    fn with_usage<T>(&self, deadline: Instant, change: impl FnOnce(&mut Usage) -> T) -> Result<T> {
        let mut options = OpenOptions::new();
        options
            .read(true)
            .write(true)
            .create(true)
            .mode(0o600)
            .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
        let (file, mut text) = (options.open(self.folder.join("usage.json"))?, [b' '; 100]);
        let mut file = lock_by(file, Hold::Alone, deadline)?;
        let length = file.read(&mut text)?;
        // A total that cannot be read is due for a sweep.
        let mut usage: Usage = serde_json::from_slice(&text[..length]).unwrap_or_default();
        ensure_known(usage.version)?;
        usage.version = VERSION;
        let result = change(&mut usage);
        file.write_all_at(format!("{:<99}\n", serde_json::to_string(&usage)?).as_bytes(), 0)?;
        Ok(result)
    }

    /// Makes room for `bytes`, and returns the lock to write under. `None` if kept checkpoints fill the store.
    pub(super) fn reserve(
        &self,
        bytes: u64,
        caps: &UndoSettings,
        deadline: Instant,
    ) -> Result<Option<File>> {
        let mut may_be_due = true;
        loop {
            let lock = self.lock(Hold::Shared, deadline)?;
            let (fits, is_due) = self.with_usage(deadline, |usage| {
                let fits = usage.bytes.saturating_add(bytes) <= caps.max_bytes;
                let is_due =
                    may_be_due && seconds_now().abs_diff(usage.swept) > SECONDS_BETWEEN_SWEEPS;
                usage.bytes += if fits && !is_due { bytes } else { 0 };
                (fits, is_due)
            })?;
            if fits && !is_due {
                return Ok(Some(lock));
            }
            drop(lock);
            may_be_due = false;
            // A sweep that is only due can wait for a quieter moment.
            match self.lock(Hold::Alone, if fits { Instant::now() } else { deadline }) {
                Ok(_alone)
                    if self.sweep(bytes, caps, |_| false)?.bytes_left.saturating_add(bytes)
                        > caps.max_bytes =>
                {
                    return Ok(None);
                }
                Err(error) if !fits => return Err(error.into()),
                _ => {}
            }
        }
    }

    /// Corrects the total, once it is known how much of what was reserved has been used.
    pub(super) fn settle(&self, reserved: u64, used: u64, deadline: Instant) -> Result<()> {
        self.with_usage(deadline, |usage| {
            usage.bytes = (usage.bytes + used).saturating_sub(reserved)
        })
    }

    /// Removes what is past the caps, and the checkpoints that `is_unwanted`.
    pub fn prune(
        &self,
        caps: &UndoSettings,
        is_unwanted: impl Fn(&Checkpoint) -> bool,
    ) -> Result<Pruned> {
        let _alone = self.lock(Hold::Alone, Instant::now() + Duration::from_secs(60))?;
        self.with_usage(Instant::now(), |_| ())?;
        self.sweep(0, caps, is_unwanted)
    }

    /// The caller holds the lock alone.
    fn sweep(
        &self,
        room: u64,
        caps: &UndoSettings,
        is_unwanted: impl Fn(&Checkpoint) -> bool,
    ) -> Result<Pruned> {
        let all: Vec<_> = self.newest_first("")?.collect::<Result<_>>()?;
        let is_expired = |it: &Checkpoint| {
            let days = if it.kept { caps.days.max(KEPT_DAYS) } else { caps.days };
            seconds_now().saturating_sub(it.time / 1000) >= days.saturating_mul(DAY)
        };
        let mut staying: Vec<_> =
            all.iter().filter(|it| !is_expired(it) && !is_unwanted(it)).collect();
        let (mut holdings, kept) = (
            Holdings::of(staying.iter().copied()),
            Holdings::of(staying.iter().copied().filter(|it| it.kept)),
        );
        let allowed = caps.max_bytes.saturating_sub(room);
        // Nothing goes in vain, and enough goes that the next save need not sweep again.
        if holdings.bytes > allowed
            && (room == 0 || kept.bytes <= allowed && room <= caps.max_bytes)
        {
            let goal = allowed.saturating_sub(caps.max_bytes / 10);
            let newest = staying.first().map(|it| &it.id);
            staying.reverse();
            staying.retain(|it| {
                let limit = if Some(&it.id) == newest { allowed } else { goal };
                let goes = !it.kept && holdings.bytes > limit;
                goes.then(|| holdings.release(it)).is_none()
            });
            staying.reverse();
        }
        if staying.len() < all.len() {
            self.replace_journal(&staying)?;
        }
        // This also takes what a killed process has left.
        for entry in fs::read_dir(self.objects())?.flatten() {
            if entry.file_name().to_str().is_none_or(|name| !holdings.users.contains_key(name)) {
                fs::remove_file(entry.path())?;
            }
        }
        self.with_usage(Instant::now(), |usage| {
            (usage.bytes, usage.swept) = (holdings.bytes, seconds_now())
        })?;
        Ok(Pruned {
            removed: all.len() - staying.len(),
            left: staying.len(),
            bytes_left: holdings.bytes,
        })
    }

    fn replace_journal(&self, newest_first: &[&Checkpoint]) -> Result<()> {
        // With nothing to write, this works on a full disk.
        if newest_first.is_empty() {
            return Ok(fs::remove_file(self.journal())?);
        }
        let mut journal = BufWriter::new(NamedTempFile::new_in(self.objects())?);
        for checkpoint in newest_first.iter().rev() {
            journal.write_all(b"\n")?;
            serde_json::to_writer(&mut journal, checkpoint)?;
        }
        let journal = journal.into_inner().map_err(std::io::Error::from)?;
        journal.as_file().sync_all()?;
        journal.persist(self.journal())?;
        Ok(())
    }
}

/// The objects that some checkpoints need.
#[derive(Default)]
struct Holdings<'a> {
    users: HashMap<&'a str, usize>,
    bytes: u64,
}

impl<'a> Holdings<'a> {
    fn of(checkpoints: impl Iterator<Item = &'a Checkpoint>) -> Holdings<'a> {
        let mut holdings = Holdings::default();
        for checkpoint in checkpoints {
            holdings.bytes += LINE_BYTES;
            for (key, size) in &checkpoint.objects {
                let users = holdings.users.entry(key).or_default();
                holdings.bytes += if *users == 0 { *size } else { 0 };
                *users += 1;
            }
        }
        holdings
    }

    fn release(&mut self, checkpoint: &Checkpoint) {
        self.bytes -= LINE_BYTES;
        for (key, size) in &checkpoint.objects {
            match self.users.get_mut(key.as_str()) {
                Some(users @ 2..) => *users -= 1,
                _ => self.bytes -= self.users.remove(key.as_str()).map_or(0, |_| *size),
            }
        }
    }
}
