//! An agent's call that had a question, kept until the agent reports how it ended.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::session::{LIFETIME, Promise};
use super::{files_in, private, remove_older};
use crate::places::Places;
use crate::text::digest;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Stage {
    /// The agent's own permissions decide, or it may have refused our question unseen.
    #[default]
    Left,
    /// We have told an attended agent to ask.
    Asked,
    /// Its dialog is open, with our question.
    Shown,
    /// Its dialog is open, with a question of its own.
    ShownByAgent,
    /// A person has allowed it through the gate.
    Answered,
    /// A person has answered through the gate while the agent's dialog was open.
    Overruled,
    /// It is logged as not run. A late report can still correct that.
    Closed,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CallState {
    pub stage: Stage,
    /// A digest of the tool and its command or path.
    pub input: String,
    /// The agent's own id for the call.
    pub id: Option<String>,
    /// Ours for it.
    pub name: Option<String>,
    pub is_subagents: bool,
    pub asked_at: Option<SystemTime>,
    pub promise: Promise,
    /// The key under which `approve` would offer it.
    pub missed: Option<String>,
    /// Its record in the log, if that is kept.
    pub logged: Option<String>,
}

impl private::Stored for CallState {}

#[derive(Clone)]
pub struct OpenCall(PathBuf);

fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("calls")
}

fn prefix(session: &str) -> String {
    digest(session)[..20].to_owned()
}

impl OpenCall {
    /// `key` is the same in each event of one call.
    pub fn new(places: &Places, session: &str, key: &str) -> OpenCall {
        OpenCall(folder(places).join(format!("{}-{}.json", prefix(session), &digest(key)[..20])))
    }

    pub fn of_session(places: &Places, session: &str) -> Vec<(OpenCall, CallState)> {
        let prefix = prefix(session);
        let own = files_in(&folder(places))
            .filter(|path| crate::places::name_of(path).starts_with(&prefix));
        own.map(OpenCall).filter_map(|call| call.read().map(|state| (call, state))).collect()
    }

    pub fn read(&self) -> Option<CallState> {
        self.0
            .exists()
            .then(|| private::read(&self.0).ok())?
            .filter(|state: &CallState| !state.input.is_empty())
    }

    pub fn open(&self, state: CallState) -> Result<()> {
        self.0.parent().inspect(|folder| remove_older(folder, LIFETIME));
        private::update(&self.0, |old| *old = state)
    }

    /// Returns the state before, if `change` gives a new stage. Of two hooks that try the same, one succeeds.
    pub fn advance(&self, change: impl FnOnce(Stage) -> Option<Stage>) -> Option<Stage> {
        let mut before = None;
        private::update_if_there(&self.0, |state: &mut CallState| {
            before = change(state.stage).map(|next| std::mem::replace(&mut state.stage, next));
        })
        .ok()
        .and(before)
    }

    /// Only one caller gets it.
    pub fn take(&self) -> Option<CallState> {
        let state = self.read()?;
        private::remove(&self.0).ok()?.then_some(state)
    }

    pub fn forget(&self) {
        let _ = fs::remove_file(&self.0);
    }
}
