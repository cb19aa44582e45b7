//! The stored form of a checkpoint. `docs/undo.md` describes the format.

use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, percent_encode};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub const VERSION: u32 = 1;

/// One line of the journal.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkpoint {
    pub version: u32,
    pub id: String,
    /// In milliseconds since 1970.
    pub time: u64,
    pub project: Name,
    pub session: Option<String>,
    /// Masked and cut.
    pub command: String,
    pub occasion: Occasion,
    pub files: usize,
    pub bytes: u64,
    /// Something that the command puts at risk is not in it.
    pub partial: bool,
    /// It stood in for a question, so it is not evicted to make room.
    pub kept: bool,
    /// The object that holds its [`Contents`].
    pub contents: Key,
    /// Each object that it needs, with its size.
    pub objects: Vec<(Key, u64)>,
}

impl Checkpoint {
    pub fn made_at(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_millis(self.time)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Occasion {
    /// The gate let it through.
    Command,
    /// The gate left the answer to an agent, which may have refused it.
    Deferred,
    /// An agent's tool changed a stretch of a file.
    Edit,
    SessionStart,
    Undo,
}

/// The first half of a BLAKE3 digest, in hexadecimal.
pub type Key = String;

pub fn key_of(digest: blake3::Hash) -> Key {
    digest.to_hex()[..32].to_owned()
}

#[derive(Default, Serialize, Deserialize)]
pub struct Contents {
    /// Sorted, so that a folder comes before what it holds.
    pub files: Vec<Entry>,
    /// The object in which the small files lie end to end.
    pub pack: Option<Key>,
    pub repositories: Vec<GitState>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub path: Name,
    pub state: State,
    /// The command was to delete it, as opposed to replacing it.
    pub deleted: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Absent,
    Folder(Access),
    Link(Name),
    File(Access, Blob),
}

impl State {
    pub fn is_same(&self, other: &State) -> bool {
        match (self, other) {
            (State::Absent, State::Absent) => true,
            (State::Folder(one), State::Folder(other)) => one.mode == other.mode,
            (State::Link(one), State::Link(other)) => one == other,
            (State::File(access, blob), State::File(other_access, other)) => {
                access.mode == other_access.mode && blob.key == other.key
            }
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Access {
    pub mode: u32,
    pub user: u32,
    pub group: u32,
}

impl Access {
    pub fn of(found: &Metadata) -> Access {
        Access { mode: found.mode() & 0o7777, user: found.uid(), group: found.gid() }
    }
}

/// A file's content.
#[derive(Clone, Serialize, Deserialize)]
pub struct Blob {
    pub key: Key,
    pub size: u64,
    /// Its place in the pack. Without one, it is an object of its own.
    pub offset: Option<u64>,
}

/// What was at risk in one repository, apart from working files.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct GitState {
    pub top: Name,
    pub head: Option<Head>,
    pub refs: Vec<Ref>,
    pub index: Vec<Staged>,
    /// The newest first.
    pub stashes: Vec<Stash>,
    pub follows: Follows,
    /// The object that holds a git pack of what only these refer to.
    pub pack: Option<Key>,
}

/// What is not in the checkpoint, but goes with the commit when another one is checked out.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Follows {
    #[default]
    Nothing,
    /// As after `git reset --mixed`, which leaves the working files alone.
    Index,
    Files,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Head {
    /// The full name of the branch, if one is checked out.
    pub branch: Option<String>,
    pub commit: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Ref {
    pub name: String,
    pub id: Option<String>,
    /// It was one of many that might be deleted, so it is left alone if it is still there.
    pub if_missing: bool,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Staged {
    /// From the repository's top.
    pub name: Name,
    /// Each is `MODE ID STAGE`. A conflict has several, and an untracked path none.
    pub entries: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stash {
    pub id: String,
    pub message: String,
    pub present: bool,
}

/// A path, which need not be UTF-8. It is stored with percent escapes.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Name(pub PathBuf);

const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'"').add(b'\\');

impl Name {
    pub fn from_bytes(bytes: &[u8]) -> Name {
        Name(OsString::from_vec(bytes.to_vec()).into())
    }

    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_os_str().as_bytes()
    }

    /// As it stands in the stored JSON.
    pub fn stored(path: &Path) -> String {
        percent_encode(path.as_os_str().as_bytes(), ESCAPED).to_string()
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(&Name::stored(&self.0))
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Name, D::Error> {
        let stored = <&str>::deserialize(input)?;
        Ok(Name(OsString::from_vec(percent_decode_str(stored).collect()).into()))
    }
}
