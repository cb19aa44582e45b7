//! What a person has allowed for one session. It is private to the user, and expires.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{CLOCK_SLACK, files_in, private, remove_older, seconds_now};
use crate::host;
use crate::places::Places;
use crate::policy::{Scope, Silenced, Strictness};
use crate::text::digest;

/// Counted from the session's last change.
pub const LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

/// A script as it was when a command that runs it was approved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint {
    pub path: PathBuf,
    /// `None` if there was no such file.
    pub content: Option<String>,
}

impl Fingerprint {
    pub fn of(path: &Path) -> Fingerprint {
        Fingerprint { path: path.to_owned(), content: host::read_text(path, 16 << 20).map(digest) }
    }

    pub fn is_current(&self) -> bool {
        *self == Fingerprint::of(&self.path)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandApproval {
    /// A digest of the text, shell and working directory, since the text may hold credentials.
    pub key: String,
    /// The text with those masked.
    pub shown: String,
    pub scripts: Vec<Fingerprint>,
}

/// What a Yes will grant, as it was put to the person.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Promise {
    pub scopes: Vec<Scope>,
    pub scripts: Vec<Fingerprint>,
    pub directory: PathBuf,
    /// Whether the scopes cover all of the command that was asked about.
    pub is_whole: bool,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SessionState {
    pub id: String,
    /// Where it was last used.
    pub directory: String,
    pub expires: u64,
    pub silenced: Silenced,
    /// These two override the settings of auto-accept.
    pub auto_accept: Option<bool>,
    pub strictness: Option<Strictness>,
    pub commands: Vec<CommandApproval>,
    #[serde(alias = "programs")]
    pub scopes: Vec<(Scope, Vec<Fingerprint>)>,
}

impl private::Stored for SessionState {
    const VERSION: u32 = 2;
}

impl SessionState {
    /// `scripts` has those of the scope, and may have more.
    pub fn grant(&mut self, scope: Scope, scripts: &[Fingerprint]) {
        let own =
            scripts.iter().filter(|script| scope.scripts.contains(&script.path)).cloned().collect();
        self.scopes.retain(|(old, _)| *old != scope);
        self.scopes.push((scope, own));
    }

    /// `None` once it has expired, and if it is dated in the future.
    pub fn time_left(&self) -> Option<Duration> {
        let left = Duration::from_secs(self.expires.checked_sub(seconds_now())?);
        (!left.is_zero() && left <= LIFETIME + CLOCK_SLACK).then_some(left)
    }
}

pub struct Session {
    pub id: String,
    folder: PathBuf,
}

impl Session {
    pub fn new(id: String, places: &Places) -> Session {
        Session { id, folder: folder(places) }
    }

    fn path(&self) -> PathBuf {
        self.folder.join(digest(&self.id)).with_extension("json")
    }

    pub fn read(&self) -> Result<SessionState> {
        let state: SessionState = private::read(&self.path())?;
        Ok(if state.time_left().is_some() { state } else { SessionState::default() })
    }

    pub fn update(&self, directory: &Path, change: impl FnOnce(&mut SessionState)) -> Result<()> {
        private::update(&self.path(), |state: &mut SessionState| {
            // Under the lock, so that no session is renewed between the look and the removal.
            remove_older(&self.folder, LIFETIME);
            if state.time_left().is_none() {
                *state = SessionState::default();
            }
            (state.id, state.directory) = (self.id.clone(), directory.display().to_string());
            state.expires = seconds_now() + LIFETIME.as_secs();
            change(state);
        })
    }

    pub fn keep(&self, Promise { scopes, scripts, directory, .. }: Promise) -> Result<()> {
        if scopes.is_empty() {
            return Ok(());
        }
        self.update(&directory, |state| {
            scopes.into_iter().for_each(|scope| state.grant(scope, &scripts))
        })
    }

    pub fn reset(&self) -> Result<()> {
        private::remove(&self.path()).map(drop)
    }
}

/// The sessions that hold anything, the most recently changed first.
pub fn live(places: &Places) -> Vec<SessionState> {
    // A writer's temporary file has no extension.
    let records = files_in(&folder(places)).filter(|path| path.extension().is_some());
    let states = records.filter_map(|path| private::read::<SessionState>(&path).ok());
    let mut states: Vec<_> = states.filter(|state| state.time_left().is_some()).collect();
    states.sort_by_key(|state| std::cmp::Reverse(state.expires));
    states
}

fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("sessions")
}
