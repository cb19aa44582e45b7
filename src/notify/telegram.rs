//! The user's bot: whether it is set up, and sending through it.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

use super::job;
use super::message::Message;
use crate::config::{ChatId, NotifySettings, Settings};
use crate::net::telegram::{Bot, Failure};
use crate::places::Places;
use crate::text::is_alphanumeric_or;

/// What a notification can be about.
#[derive(Clone, Copy)]
pub enum Occasion {
    Shown,
    Blocked,
    Modified,
    Allowed,
}

pub struct Telegram<'a> {
    settings: &'a NotifySettings,
    pub folder: PathBuf,
}

impl<'a> Telegram<'a> {
    pub fn new(settings: &'a Settings, places: &Places) -> Self {
        Telegram { settings: &settings.notify, folder: job::folder(places) }
    }

    /// The two switches that notifications need, if they are not on.
    pub fn switches_off(&self) -> Vec<&'static str> {
        let is_chosen = self.settings.telegram_enabled == Some(true);
        let switches = [("enabled", self.settings.enabled), ("telegram.enabled", is_chosen)];
        switches.into_iter().filter(|(_, is_on)| !is_on).map(|(name, _)| name).collect()
    }

    pub fn notifies(&self, occasion: Occasion) -> bool {
        let is_wanted = match occasion {
            Occasion::Shown => self.settings.on_shown,
            Occasion::Blocked => self.settings.on_blocked,
            Occasion::Modified => self.settings.on_modified,
            Occasion::Allowed => self.settings.on_allowed,
        };
        is_wanted && self.switches_off().is_empty()
    }

    /// Asking for approvals is enough to turn them on, unless Telegram is switched off in so many words.
    pub fn takes_approvals(&self) -> bool {
        self.settings.approvals && self.settings.telegram_enabled != Some(false)
    }

    pub fn bot(&self) -> Result<Bot, String> {
        let token = self.settings.token.trim();
        if token.is_empty() {
            return Err(
                "no Telegram token is set; set notifications.telegram.token or TELEGRAM_BOT_TOKEN"
                    .into(),
            );
        } else if !is_alphanumeric_or(":_-", token) {
            return Err("the Telegram token has characters that no token has".into());
        }
        let chat = self.settings.chat.as_ref().and_then(|chat| match (chat.number(), chat) {
            (None, ChatId::Text(name)) if !name.trim().is_empty() => Some(name.trim().into()),
            (number, _) => number.map(Value::from),
        });
        Ok(Bot {
            api_url: self.settings.api_url.trim().to_owned(),
            token: token.to_owned(),
            chat: chat.ok_or(
                "no Telegram chat is set; set notifications.telegram.chatId or TELEGRAM_CHAT_ID",
            )?,
            timeout: Duration::from_millis(self.settings.timeout_ms.clamp(100, 60_000)),
            only_ipv4: self.settings.force_ipv4,
        })
    }

    /// Whose presses count: the listed users, and in a private chat its owner.
    pub fn approvers(&self, bot: &Bot) -> Result<Vec<i64>, String> {
        let listed = self.settings.users.iter().filter_map(ChatId::number);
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
            let (folder, html) = (self.folder.clone(), message.html());
            let _ = job::dispatch(&job::Job { bot, folder, html, question: None });
        }
    }

    /// Sends now, and says why if that fails.
    pub fn test(&self, message: &Message) -> Result<(), String> {
        let sent = self.bot()?.send(&message.html(), &[], Duration::ZERO).map(drop);
        job::record(&self.folder, sent.as_ref().err());
        sent.map_err(|failure: Failure| failure.to_string())
    }
}
