//! Messages out: Telegram notifications, and questions with buttons.
//!
//! A check never talks to Telegram itself. It hands a job to a courier, a short-lived copy of this program,
//! so that a slow server cannot hold up a verdict or the caller's pipes.

mod approval;
mod message;
mod presses;
mod worker;

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

pub use approval::{Button, Call};
pub use message::Message;
pub use worker::{SUBCOMMAND, deliver, last_failure};

use crate::config::Settings;
use crate::net::telegram::{Bot, Failure};
use crate::places::Places;

/// What a notification can be about.
#[derive(Clone, Copy)]
pub enum Event {
    Shown,
    Blocked,
    Modified,
    Allowed,
}

pub struct Telegram<'a> {
    settings: &'a Settings,
    folder: PathBuf,
}

impl<'a> Telegram<'a> {
    pub fn new(settings: &'a Settings, places: &Places) -> Self {
        Telegram { settings, folder: worker::folder(places) }
    }

    fn setting(&self, name: &str) -> Value {
        self.settings.value(&format!("notifications.{name}"))
    }

    /// The two switches that notifications need, if they are not on.
    pub fn switches_off(&self) -> Vec<&'static str> {
        ["enabled", "telegram.enabled"]
            .into_iter()
            .filter(|name| self.setting(name) != true)
            .collect()
    }

    pub fn notifies(&self, event: Event) -> bool {
        self.setting("enabled") == true
            && self.switches_off().is_empty()
            && self.setting(["onShown", "onBlocked", "onModified", "onAllowed"][event as usize])
                == true
    }

    /// Asking for approvals is enough to turn them on, unless Telegram is switched off in so many words.
    pub fn takes_approvals(&self) -> bool {
        self.setting("telegram.approvals") == true && self.setting("telegram.enabled") != false
    }

    fn bot(&self) -> Result<Bot, String> {
        let text = |name| {
            self.setting(name)
                .as_str()
                .map(|text| text.trim().to_owned())
                .filter(|text| !text.is_empty())
        };
        let token = text("telegram.token").ok_or(
            "no Telegram token is set; set notifications.telegram.token or TELEGRAM_BOT_TOKEN",
        )?;
        if !token.chars().all(|c| c.is_ascii_alphanumeric() || ":_-".contains(c)) {
            return Err("the Telegram token has characters that no token has".into());
        }
        let chat = text("telegram.chatId")
            .map(|id| id.parse::<i64>().map_or(id.into(), Value::from))
            .or(self.setting("telegram.chatId").as_i64().map(Value::from));
        Ok(Bot {
            api_url: text("telegram.apiUrl").unwrap_or_default(),
            token,
            chat: chat.ok_or(
                "no Telegram chat is set; set notifications.telegram.chatId or TELEGRAM_CHAT_ID",
            )?,
            timeout: Duration::from_millis(
                self.setting("telegram.timeoutMs").as_u64().unwrap_or_default().clamp(100, 60_000),
            ),
            only_ipv4: self.setting("telegram.forceIpv4") == true,
        })
    }

    /// Whose presses count: the listed users, and in a private chat its owner.
    fn approvers(&self, bot: &Bot) -> Result<Vec<i64>, String> {
        let listed = self.setting("telegram.userIds");
        let listed = listed
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|id| id.as_i64().or_else(|| id.as_str()?.parse().ok()));
        let approvers: Vec<_> = listed.chain(bot.chat.as_i64().filter(|&chat| chat > 0)).collect();
        match approvers.is_empty() {
            true => Err("approvals in a Telegram group need notifications.telegram.userIds, as any member can press a button".into()),
            false => Ok(approvers),
        }
    }

    /// What is wrong with the settings, if Telegram is meant to be used.
    pub fn problem(&self) -> Option<String> {
        match self.bot() {
            Ok(bot) => self.approvers(&bot).err().filter(|_| self.takes_approvals()),
            Err(problem) => {
                (self.takes_approvals() || self.switches_off().is_empty()).then_some(problem)
            }
        }
    }

    /// Sends in the background. A failure shows in `debug`.
    pub fn notify(&self, message: &Message) {
        if let Ok(bot) = self.bot() {
            let _ = worker::dispatch(&worker::Job {
                bot,
                folder: self.folder.clone(),
                html: message.html(),
                question: None,
            });
        }
    }

    /// Sends now, and says why if that fails.
    pub fn test(&self, message: &Message) -> Result<(), String> {
        let sent = self.bot()?.send(&message.html(), &[], Duration::ZERO).map(drop);
        worker::record(&self.folder, sent.as_ref().err());
        sent.map_err(|failure: Failure| failure.to_string())
    }
}
