//! The store on disk: objects by their content, and a journal with a line for each checkpoint.
//!
//! A checkpoint exists once its line is in the journal, which is written last. Whoever writes or reads
//! objects shares a lock on the folder, and eviction takes that lock alone.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::fs::{Access, access};
use serde::Deserialize;
use tempfile::NamedTempFile;

use super::checkpoint::{Blob, Checkpoint, Contents, Key, VERSION, key_of};
use crate::os;
use crate::places::Places;

pub struct Store {
    pub folder: PathBuf,
}

#[derive(Clone, Copy)]
pub enum Hold {
    Shared,
    Alone,
}

/// Locks `file` until it is closed. A process that has been stopped must not hold up every command.
pub fn lock_by(file: File, hold: Hold, deadline: Instant) -> io::Result<File> {
    loop {
        let attempt = match hold {
            Hold::Shared => file.try_lock_shared(),
            Hold::Alone => file.try_lock(),
        };
        match attempt {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(_) if Instant::now() >= deadline => return Err(ErrorKind::TimedOut.into()),
            Err(_) => std::thread::sleep(Duration::from_micros(200)),
        }
    }
}

impl Store {
    pub fn of(places: &Places) -> Store {
        Store { folder: places.undo_store() }
    }

    pub(super) fn objects(&self) -> PathBuf {
        self.folder.join("objects")
    }

    pub(super) fn journal(&self) -> PathBuf {
        self.folder.join("checkpoints.jsonl")
    }

    /// A look that changes nothing. Saving can still fail.
    pub fn check_writable(&self) -> io::Result<()> {
        let objects = self.objects();
        let mut answers =
            objects.ancestors().map(|folder| access(folder.join("."), Access::WRITE_OK));
        let answer = answers.find(|answer| *answer != Err(rustix::io::Errno::NOENT));
        Ok(answer.unwrap_or(Ok(()))?)
    }

    pub(super) fn lock(&self, hold: Hold, deadline: Instant) -> io::Result<File> {
        // With the dot, a FIFO in the folder's place is an error and not a wait.
        let open = || File::open(self.objects().join("."));
        let folder =
            open().or_else(|_| os::create_private_folder(&self.objects()).and_then(|()| open()))?;
        lock_by(folder, hold, deadline)
    }

    pub(super) fn new_object(&self) -> io::Result<NewObject> {
        let file = BufWriter::with_capacity(1 << 16, NamedTempFile::new_in(self.objects())?);
        Ok(NewObject { file, digest: blake3::Hasher::new(), size: 0 })
    }

    /// Gives a finished file its name. Returns whether the store lacked it.
    pub(super) fn keep(&self, file: NamedTempFile, key: &Key, size: u64) -> io::Result<bool> {
        let path = self.objects().join(key);
        // A crash of the machine can leave an object cut short.
        let is_new =
            !fs::symlink_metadata(&path).is_ok_and(|known| known.is_file() && known.len() == size);
        if is_new {
            file.persist(path)?;
        }
        Ok(is_new)
    }

    /// One appending write, which other writers cannot break into.
    pub(super) fn append(&self, line: &[u8]) -> io::Result<()> {
        // The break in front ends any line that a full disk has cut short.
        let line = [b"\n", line].concat();
        let is_whole = os::open_for_append(&self.journal())?.write(&line)? == line.len();
        if is_whole { Ok(()) } else { Err(ErrorKind::StorageFull.into()) }
    }

    /// The checkpoints whose line holds `text`, the newest first.
    pub fn newest_first<'a>(
        &self,
        text: &'a str,
    ) -> Result<impl Iterator<Item = Result<Checkpoint>> + use<'a>> {
        let path = self.journal();
        let cannot_read = format!("cannot read {}", path.display());
        let file = match os::open_regular(&path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                None
            }
            opened => Some(opened.context(cannot_read.clone())?),
        };
        let blocks = file.map(BlocksFromEnd::new).transpose()?.into_iter().flatten();
        Ok(blocks.flat_map(move |block| match block {
            Ok(lines) if !lines.contains(text) => Vec::new(),
            Ok(lines) => {
                lines.lines().rev().filter(|line| line.contains(text)).filter_map(parse).collect()
            }
            Err(error) => vec![Err(anyhow::Error::new(error).context(cannot_read.clone()))],
        }))
    }

    pub fn contents(&self, checkpoint: &Checkpoint) -> Result<Contents> {
        let bytes = self.object(&checkpoint.contents)?;
        serde_json::from_slice(&bytes)
            .with_context(|| format!("checkpoint {} is damaged", checkpoint.id))
    }

    pub(super) fn object(&self, key: &Key) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_out(key, &Blob { key: key.clone(), size: u64::MAX, offset: None }, &mut bytes)?;
        Ok(bytes)
    }

    /// Writes a saved file's content to `out`. It is an error if that is not what was saved.
    pub fn read_blob(&self, contents: &Contents, blob: &Blob, out: &mut impl Write) -> Result<()> {
        self.copy_out(blob.offset.and(contents.pack.as_ref()).unwrap_or(&blob.key), blob, out)
    }

    fn copy_out(&self, object: &Key, blob: &Blob, out: &mut impl Write) -> Result<()> {
        let path = self.objects().join(object);
        let mut file =
            os::open_regular(&path).with_context(|| format!("cannot read {}", path.display()))?;
        file.seek(SeekFrom::Start(blob.offset.unwrap_or(0)))?;
        let (mut source, mut digest) = (file.take(blob.size), blake3::Hasher::new());
        let mut chunk = vec![0; blob.size.min(1 << 18) as usize];
        while let length @ 1.. = source.read(&mut chunk)? {
            digest.update(&chunk[..length]);
            out.write_all(&chunk[..length])?;
        }
        ensure!(
            key_of(digest.finalize()) == blob.key,
            "the saved copy in {} is damaged",
            path.display()
        );
        Ok(())
    }
}

/// `None` for a line that a full disk or a crash has cut short.
fn parse(line: &str) -> Option<Result<Checkpoint>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    match serde_json::from_str::<Checkpoint>(line) {
        Ok(checkpoint) if checkpoint.version <= VERSION => Some(Ok(checkpoint)),
        _ => {
            let Versioned { version } = serde_json::from_str(line).ok()?;
            ensure_known(version).err().map(Err)
        }
    }
}

pub fn ensure_known(version: u32) -> Result<()> {
    ensure!(
        version <= VERSION,
        "the undo store has format version {version}, which needs a newer bash-confirm"
    );
    Ok(())
}

/// An object that is being written.
pub struct NewObject {
    file: BufWriter<NamedTempFile>,
    digest: blake3::Hasher,
    pub size: u64,
}

impl NewObject {
    pub fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.digest.update(bytes);
        self.size += bytes.len() as u64;
        self.file.write_all(bytes)
    }

    pub fn finish(self) -> io::Result<(NamedTempFile, Key, u64)> {
        Ok((self.file.into_inner()?, key_of(self.digest.finalize()), self.size))
    }
}

/// A file's whole lines, a block at a time from its end.
struct BlocksFromEnd {
    file: File,
    left: u64,
    /// The end of a line that starts in the next block.
    unfinished: Vec<u8>,
}

impl BlocksFromEnd {
    fn new(file: File) -> io::Result<BlocksFromEnd> {
        Ok(BlocksFromEnd { left: file.metadata()?.len(), file, unfinished: Vec::new() })
    }
}

impl Iterator for BlocksFromEnd {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<io::Result<String>> {
        let length = Some(self.left.min(1 << 16)).filter(|&length| length > 0)?;
        self.left -= length;
        let mut block = vec![0; length as usize];
        let read = self.file.read_exact_at(&mut block, self.left);
        block.append(&mut self.unfinished);
        let first_break = block.iter().position(|&byte| byte == b'\n').unwrap_or(block.len());
        let lines = block.split_off(if self.left == 0 { 0 } else { first_break });
        self.unfinished = block;
        let as_text = |error: std::string::FromUtf8Error| {
            String::from_utf8_lossy(error.as_bytes()).into_owned()
        };
        Some(read.map(|()| String::from_utf8(lines).unwrap_or_else(as_text)))
    }
}
