//! The settings in force. `keys` says which key fills each field, and gives the defaults.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::Value;

use crate::policy::Profile;
use crate::policy::{Policy, Sourced, Strictness};

#[derive(Default)]
pub struct Settings {
    pub policy: Policy,
    /// Whether a Yes in an agent's dialog grants a scope. Unless it is set, that is so under `autopilot`.
    pub remember: Option<bool>,
    pub known_hosts: Vec<String>,
    pub roots: Vec<PathBuf>,
    /// 0 waits for ever.
    pub prompt_timeout_ms: u64,
    pub debug: bool,
    pub keeps_log: bool,
    pub undo: UndoSettings,
    pub confine: ConfineSettings,
    pub auto_accept: AutoAcceptSettings,
    pub rm_guard: RmGuardSettings,
    pub notify: NotifySettings,
    /// The values that were given, by the names of their keys, to show where each comes from.
    pub given: Vec<(&'static str, Sourced<Value>)>,
}

#[derive(Clone, Default)]
pub struct UndoSettings {
    pub enabled: bool,
    pub max_command_bytes: u64,
    pub max_bytes: u64,
    pub days: u64,
}

#[derive(Default)]
pub struct ConfineSettings {
    pub enabled: bool,
    pub agents: bool,
    pub require: Requirement,
    pub writable: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Requirement {
    Partial,
    Basic,
    #[default]
    Full,
}

#[derive(Default)]
pub struct AutoAcceptSettings {
    pub enabled: bool,
    pub model: String,
    pub base_url: String,
    pub timeout_ms: u64,
    pub strictness: Strictness,
    pub never_allow: Vec<String>,
}

#[derive(Default)]
pub struct RmGuardSettings {
    pub enabled: bool,
    pub backend: Backend,
    pub classifier: String,
    pub url: String,
    pub model: String,
    pub timeout_ms: u64,
    pub threshold: Option<f64>,
    pub register_provider: bool,
    pub key_file: String,
    pub api_key: String,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    #[default]
    Classifier,
    Decisions,
}

#[derive(Default)]
pub struct NotifySettings {
    pub enabled: bool,
    pub on_shown: bool,
    pub on_blocked: bool,
    pub on_modified: bool,
    pub on_allowed: bool,
    pub telegram_enabled: Option<bool>,
    pub token: String,
    pub chat: Option<ChatId>,
    pub timeout_ms: u64,
    pub force_ipv4: bool,
    pub api_url: String,
    pub approvals: bool,
    pub users: Vec<ChatId>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum ChatId {
    Number(i64),
    Text(String),
}

impl ChatId {
    pub fn number(&self) -> Option<i64> {
        match self {
            ChatId::Number(number) => Some(*number),
            ChatId::Text(text) => text.trim().parse().ok(),
        }
    }
}

impl Settings {
    /// Whether a Yes in an agent's own dialog grants its scope.
    pub fn remembers_under(&self, profile: Profile) -> bool {
        self.remember.unwrap_or(profile == Profile::Autopilot)
    }
}
