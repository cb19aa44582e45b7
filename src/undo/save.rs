//! Copies what a survey has found into the store.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::Path;
use std::time::{Instant, SystemTime};

use tempfile::NamedTempFile;

use super::checkpoint::{
    Access, Blob, Checkpoint, Contents, Entry, GitState, Key, Name, Occasion, State, VERSION,
    key_of,
};
use super::eviction::LINE_BYTES;
use super::store::{NewObject, Store};
use super::survey::Survey;
use crate::config::UndoSettings;
use crate::credentials::mask;
use crate::effect::Obstacle;
use crate::host::Git;
use crate::text::excerpt;

/// Making a file costs far more than writing this much, so smaller ones share a pack.
const LARGEST_PACKED: u64 = 32 << 10;
/// About what an entry takes, beside its path.
const ENTRY_BYTES: u64 = 160;
const ATTEMPTS: usize = 3;

/// What a checkpoint says of itself.
pub struct Label<'a> {
    pub command: &'a str,
    pub session: Option<&'a str>,
    pub occasion: Occasion,
    pub is_kept: bool,
}

/// Why something was not saved.
pub struct Failure {
    pub obstacle: Obstacle,
    pub cause: Option<anyhow::Error>,
}

impl From<Obstacle> for Failure {
    fn from(obstacle: Obstacle) -> Failure {
        Failure { obstacle, cause: None }
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Failure {
        let is_late =
            error.downcast_ref().is_some_and(|it: &io::Error| it.kind() == ErrorKind::TimedOut);
        Failure {
            obstacle: if is_late { Obstacle::TooSlow } else { Obstacle::StoreUnwritable },
            cause: Some(error),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        anyhow::Error::new(error).into()
    }
}

impl Survey {
    /// Makes a checkpoint. Each outlook then says whether it was saved after all.
    pub fn save(&mut self, label: &Label, caps: &UndoSettings) -> Result<Checkpoint, Failure> {
        let store = Store::of(&self.places);
        let saved = self.git_packs().and_then(|packs| {
            let names: u64 =
                self.files.keys().map(|path| path.as_os_str().len() as u64 + ENTRY_BYTES).sum();
            let reserved = self.bytes
                + names
                + LINE_BYTES
                + packs.iter().map(|it| it.len() as u64).sum::<u64>();
            let _lock = store.reserve(reserved, caps, self.deadline)?.ok_or(Obstacle::StoreFull)?;
            self.write(&store, label, packs, reserved)
        });
        saved.inspect_err(|failure| {
            self.outlooks.iter_mut().for_each(|it| it.fail(failure.obstacle))
        })
    }

    pub(super) fn git_packs(&self) -> Result<Vec<Vec<u8>>, Failure> {
        let packs =
            self.repositories.iter().map(|it| it.pack(&Git::new(&it.state.top.0, self.deadline)));
        let obstacle =
            || if Instant::now() < self.deadline { Obstacle::Untold } else { Obstacle::TooSlow };
        let packs: Vec<_> = packs.collect::<Option<_>>().ok_or_else(obstacle)?;
        let bytes: u64 = packs.iter().map(|pack| pack.len() as u64).sum();
        if self.bytes + bytes <= self.most_bytes {
            Ok(packs)
        } else {
            Err(Obstacle::TooLarge.into())
        }
    }

    /// The caller shares the store's lock.
    pub(super) fn write(
        &mut self,
        store: &Store,
        label: &Label,
        packs: Vec<Vec<u8>>,
        reserved: u64,
    ) -> Result<Checkpoint, Failure> {
        let mut writer = Writer {
            store,
            pack: None,
            objects: BTreeMap::new(),
            new_bytes: 0,
            room: self.most_bytes,
        };
        let written = self.fill(&mut writer, label, packs);
        // The total only errs high without this.
        let _ = store.settle(reserved, writer.new_bytes + LINE_BYTES, self.deadline);
        written
    }

    fn fill(
        &mut self,
        writer: &mut Writer,
        label: &Label,
        packs: Vec<Vec<u8>>,
    ) -> Result<Checkpoint, Failure> {
        let mut contents = Contents::default();
        for (path, item) in &self.files {
            let state = match item.is_absent {
                true => Ok(State::Absent),
                false if Instant::now() >= self.deadline => Err(Obstacle::TooSlow),
                false => writer.state_of(item.copy.as_ref().unwrap_or(path), self.deadline)?,
            };
            match state {
                Ok(state) => contents.files.push(Entry {
                    path: Name(path.clone()),
                    state,
                    deleted: item.is_deleted,
                }),
                Err(obstacle) => item
                    .owners
                    .iter()
                    .for_each(|&owner| _ = self.outlooks[owner].obstacle.get_or_insert(obstacle)),
            }
        }
        contents.pack = writer.pack.take().map(|pack| writer.finish(pack)).transpose()?;
        for (risk, pack) in self.repositories.iter().zip(packs) {
            // A pack's header says how many objects it has.
            let has_objects = pack.get(8..12).is_some_and(|count| count != [0; 4]);
            let pack = has_objects.then(|| writer.add(&pack)).transpose()?;
            contents.repositories.push(GitState { pack, ..risk.state.clone() });
        }
        let key = writer.add(&serde_json::to_vec(&contents).map_err(io::Error::from)?)?;
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let unique = format!("{key} {} {}", time.as_nanos(), std::process::id());
        let command = mask(&label.command[..label.command.floor_char_boundary(8000)]);
        let checkpoint = Checkpoint {
            version: VERSION,
            id: key_of(blake3::hash(unique.as_bytes()))[..10].to_owned(),
            time: time.as_millis() as u64,
            project: Name(self.places.root.clone()),
            session: label.session.map(str::to_owned),
            command: excerpt(&command, 120),
            occasion: label.occasion,
            files: contents
                .files
                .iter()
                .filter(|it| matches!(it.state, State::File(..) | State::Link(_)))
                .count(),
            bytes: self.most_bytes - writer.room,
            partial: self.outlooks.iter().any(|outlook| outlook.obstacle.is_some()),
            kept: label.is_kept,
            contents: key,
            objects: std::mem::take(&mut writer.objects).into_iter().collect(),
        };
        writer.store.append(&serde_json::to_vec(&checkpoint).map_err(io::Error::from)?)?;
        Ok(checkpoint)
    }
}

struct Writer<'a> {
    store: &'a Store,
    pack: Option<NewObject>,
    objects: BTreeMap<Key, u64>,
    new_bytes: u64,
    /// How much more content the checkpoint may hold.
    room: u64,
}

impl Writer<'_> {
    fn keep(&mut self, file: NamedTempFile, key: Key, size: u64) -> io::Result<Key> {
        self.new_bytes += if self.store.keep(file, &key, size)? { size } else { 0 };
        self.objects.insert(key.clone(), size);
        Ok(key)
    }

    fn finish(&mut self, object: NewObject) -> io::Result<Key> {
        let (file, key, size) = object.finish()?;
        self.keep(file, key, size)
    }

    fn add(&mut self, bytes: &[u8]) -> io::Result<Key> {
        let mut object = self.store.new_object()?;
        object.add(bytes)?;
        self.finish(object)
    }

    /// The outer error is the store's, and the inner one this file's.
    fn state_of(&mut self, path: &Path, deadline: Instant) -> io::Result<Result<State, Obstacle>> {
        for _ in 0..ATTEMPTS {
            let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK | libc::O_NOCTTY;
            let file = match File::options().read(true).custom_flags(flags).open(path) {
                Ok(file) => file,
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Ok(State::Absent)),
                Err(_) => {
                    return Ok(fs::read_link(path)
                        .map(|to| State::Link(Name(to)))
                        .map_err(|_| Obstacle::Unreadable));
                }
            };
            let before = file.metadata()?;
            if before.is_dir() {
                return Ok(Ok(State::Folder(Access::of(&before))));
            } else if !before.is_file() {
                return Ok(Err(Obstacle::SpecialFile));
            } else if before.len() > self.room {
                return Ok(Err(Obstacle::TooLarge));
            }
            let blob = match before.len() <= LARGEST_PACKED {
                true => self.pack_small(&file, &before)?,
                false => self.copy_large(&file, &before, deadline)?,
            };
            if let Some(blob) = blob {
                self.room -= blob.size;
                return Ok(Ok(State::File(Access::of(&before), blob)));
            }
        }
        Ok(Err(Obstacle::Changing))
    }

    /// `None` if the file has changed meanwhile.
    fn pack_small(&mut self, file: &File, before: &Metadata) -> io::Result<Option<Blob>> {
        let mut bytes = vec![0; before.len() as usize];
        if { file }.read_exact(&mut bytes).is_err() || has_changed(file, before) {
            return Ok(None);
        }
        let pack = match &mut self.pack {
            Some(pack) => pack,
            none => none.insert(self.store.new_object()?),
        };
        let blob =
            Blob { key: key_of(blake3::hash(&bytes)), size: before.len(), offset: Some(pack.size) };
        pack.add(&bytes).map(|()| Some(blob))
    }

    /// The kernel makes the copy, as a reflink where it can. The digest is of that copy, which cannot change.
    fn copy_large(
        &mut self,
        file: &File,
        before: &Metadata,
        deadline: Instant,
    ) -> io::Result<Option<Blob>> {
        const STEP: u64 = 32 << 20;
        let (mut copy, mut size) = (NamedTempFile::new_in(self.store.objects())?, 0);
        while let length @ 1.. =
            io::copy(&mut file.take(STEP.min(before.len() - size)), copy.as_file_mut())?
        {
            size += length;
            if Instant::now() >= deadline {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        if size != before.len() || has_changed(file, before) {
            return Ok(None);
        }
        copy.rewind()?;
        let key = key_of(blake3::Hasher::new().update_reader(&mut copy)?.finalize());
        Ok(Some(Blob { key: self.keep(copy, key, size)?, size, offset: None }))
    }
}

fn has_changed(file: &File, before: &Metadata) -> bool {
    let stamp = |it: &Metadata| (it.len(), it.ctime(), it.ctime_nsec());
    !file.metadata().is_ok_and(|after| stamp(&after) == stamp(before))
}
