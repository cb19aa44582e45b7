//! What a hook leaves for the launcher, and what a refused command leaves for its retry.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::{Grant, Need};
use crate::places::{Places, name_of};
use crate::store::session::LIFETIME;
use crate::store::{files_in, private, remove_older};
use crate::text::{digest, is_alphanumeric_or};

/// Leave to run one command once.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ticket {
    /// With none, it runs unconfined.
    pub grant: Option<Grant>,
    /// The verdict counted on the full level and the supervisor.
    pub needs_everything: bool,
    pub root: PathBuf,
    pub session: Option<String>,
    /// The command, masked and shortened.
    pub shown: String,
    /// Under which its refusals are kept.
    pub retry_key: String,
    /// Its exit code is that of only one of several commands.
    pub has_several_parts: bool,
    pub is_subagents: bool,
}

impl private::Stored for Ticket {}

/// Those of one session.
pub struct Tickets {
    folder: PathBuf,
    prefix: String,
}

fn short(text: &str) -> String {
    digest(text)[..20].to_owned()
}

impl Tickets {
    pub fn of(places: &Places, session: &str) -> Tickets {
        Tickets { folder: places.state_folder.join("tickets"), prefix: short(session) }
    }

    fn waiting(&self, start: &str) -> Vec<PathBuf> {
        let start = format!("{}-{start}", self.prefix);
        files_in(&self.folder).filter(|path| name_of(path).starts_with(&start)).collect()
    }

    /// Returns its id. The launcher cannot tell calls with the same text apart, so the newest verdict holds for all.
    pub fn issue(&self, command: &str, call: &str, ticket: &Ticket) -> Result<String> {
        remove_older(&self.folder, LIFETIME);
        for older in self.waiting(&short(command)) {
            private::update_if_there(&older, |old| *old = ticket.clone())?;
        }
        let id = format!("{}-{}-{}", self.prefix, short(command), short(call));
        private::update(&self.folder.join(&id).with_extension("json"), |old| {
            *old = ticket.clone()
        })?;
        Ok(id)
    }

    pub fn take_for(&self, command: &str) -> Result<Option<Ticket>> {
        self.waiting(&short(command)).iter().find_map(|path| take(path).transpose()).transpose()
    }

    pub fn is_any_waiting(&self) -> bool {
        !self.waiting("").is_empty()
    }

    /// Whether one for `command` was waiting, and is now gone.
    pub fn withdraw(&self, command: &str, call: &str) -> bool {
        self.waiting(&format!("{}-{}", short(command), short(call)))
            .iter()
            .any(|path| fs::remove_file(path).is_ok())
    }

    /// For the end of a turn, after which only a subagent can still be at work.
    pub fn clear(&self, of_subagents_too: bool) {
        let is_over = |path: &PathBuf| {
            of_subagents_too || private::read(path).is_ok_and(|it: Ticket| !it.is_subagents)
        };
        self.waiting("").into_iter().filter(is_over).for_each(|path| drop(fs::remove_file(path)));
    }

    /// Names the file in which the agent's shell finds the launcher.
    pub fn launcher_record(&self) -> PathBuf {
        self.folder.with_file_name("launchers").join(&self.prefix).with_extension("json")
    }
}

pub fn take_ticket(places: &Places, id: &str) -> Result<Ticket> {
    let path = places.state_folder.join("tickets").join(id).with_extension("json");
    let found = is_alphanumeric_or("-", id).then(|| take(&path)).transpose()?;
    found.flatten().context("its ticket is missing, or has been used")
}

fn take(path: &Path) -> Result<Option<Ticket>> {
    let ticket = private::read(path)?;
    Ok(private::remove(path)?.then_some(ticket))
}

/// What the runs of one command have been refused.
#[derive(Default, Serialize, Deserialize)]
pub struct Retry {
    pub needs: BTreeSet<Need>,
    /// Those that have been put to a person. They come up again only if the command fails without them.
    pub asked: BTreeSet<Need>,
}

impl private::Stored for Retry {}

impl Retry {
    fn path(places: &Places, key: &str) -> PathBuf {
        places.state_folder.join("refusals").join(short(key)).with_extension("json")
    }

    pub fn read(places: &Places, key: &str) -> Retry {
        private::read(&Retry::path(places, key)).unwrap_or_default()
    }

    /// If it cannot be stored, the retry is refused as before.
    pub fn update(places: &Places, key: &str, change: impl FnOnce(&mut Retry)) {
        let path = Retry::path(places, key);
        path.parent().inspect(|folder| remove_older(folder, LIFETIME));
        let _ = private::update(&path, change);
    }
}
