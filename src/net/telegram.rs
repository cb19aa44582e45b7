//! The few Bot API methods that are used, and what their failures mean.

use std::fmt;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::http::HttpRequest;
use crate::credentials::MASK;

/// How long one request for presses stays open.
const POLL_SECONDS: u64 = 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Bot {
    pub api_url: String,
    pub token: String,
    /// A number, or text.
    pub chat: Value,
    pub timeout: Duration,
    pub only_ipv4: bool,
}

#[derive(Debug)]
pub enum Failure {
    Network(String),
    Token,
    Chat(String),
    TooFast(Duration),
    OtherPoller,
    Webhook,
    Refused(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Failure::Network(why) => {
                write!(out, "Telegram cannot be reached over the network: {why}")
            }
            Failure::Token => write!(
                out,
                "Telegram does not accept the bot's token; check it, and apiUrl if that is set"
            ),
            Failure::Chat(why) => write!(
                out,
                "Telegram cannot write to the chat ({why}); check chatId, and send the bot /start"
            ),
            Failure::TooFast(wait) => {
                let seconds = wait.as_secs();
                let limit = "Telegram limits the rate of messages";
                write!(out, "{limit}, and asks for a wait of {seconds} s")
            }
            Failure::OtherPoller => write!(
                out,
                "another program or machine is polling this bot and may take its answers; give each its own bot"
            ),
            Failure::Webhook => write!(
                out,
                "this bot has a webhook, so its buttons cannot be read; use a bot that has none"
            ),
            Failure::Refused(why) => write!(out, "Telegram refused the request: {why}"),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Id {
    pub id: i64,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatMessage {
    pub message_id: i64,
    pub chat: Id,
}

/// A button being pressed. Anyone who can see the message can send one, with any `data`.
#[derive(Serialize, Deserialize)]
pub struct Press {
    pub id: String,
    pub from: Id,
    pub message: Option<ChatMessage>,
    #[serde(default)]
    pub data: String,
}

impl Bot {
    fn call(&self, method: &str, body: &Value, timeout: Duration) -> Result<Value, Failure> {
        let url = format!("{}/bot{}/{method}", self.api_url.trim_end_matches('/'), self.token);
        // A server or proxy may quote the address back.
        let hide = |text: &str| text.replace(&self.token, MASK);
        let request =
            HttpRequest { url: &url, headers: &[], body, timeout, only_ipv4: self.only_ipv4 };
        let reply = request.post().map_err(|why| Failure::Network(hide(&why)))?;
        let mut answer: Value = serde_json::from_str(&reply.body).unwrap_or_default();
        if answer["ok"] == true {
            return Ok(answer["result"].take());
        }
        let said =
            answer["description"].as_str().unwrap_or("the answer is not from a Bot API server");
        let why = crate::text::excerpt(&hide(said), 200);
        let parameters = &answer["parameters"];
        Err(match reply.status {
            401 | 404 => Failure::Token,
            429 => Failure::TooFast(Duration::from_secs(
                parameters["retry_after"].as_u64().unwrap_or(1).clamp(1, 3600),
            )),
            409 if why.contains("webhook") => Failure::Webhook,
            409 => Failure::OtherPoller,
            _ if parameters["migrate_to_chat_id"].is_i64() => {
                Failure::Chat(format!("its id is now {}", parameters["migrate_to_chat_id"]))
            }
            403 => Failure::Chat(why),
            400 if why.contains("chat") => Failure::Chat(why),
            500.. => Failure::Network(format!("status {}", reply.status)),
            _ => Failure::Refused(why),
        })
    }

    /// Like `call`, but waits as Telegram asks while that fits in `patience`.
    fn call_patiently(
        &self,
        method: &str,
        body: &Value,
        patience: Duration,
    ) -> Result<Value, Failure> {
        let started = Instant::now();
        loop {
            match self.call(method, body, self.timeout) {
                Err(Failure::TooFast(wait)) if started.elapsed() + wait <= patience => {
                    std::thread::sleep(wait)
                }
                other => return other,
            }
        }
    }

    /// `buttons` are labels with their data.
    pub fn send(
        &self,
        html: &str,
        buttons: &[(String, String)],
        patience: Duration,
    ) -> Result<ChatMessage, Failure> {
        let mut body = message_body(&self.chat, html);
        if !buttons.is_empty() {
            let row = |(text, data): &(_, _)| json!([{"text": text, "callback_data": data}]);
            let rows: Vec<_> = buttons.iter().map(row).collect();
            body["reply_markup"] = json!({"inline_keyboard": rows});
        }
        serde_json::from_value(self.call_patiently("sendMessage", &body, patience)?)
            .map_err(|_| Failure::Refused("its answer names no message".into()))
    }

    /// Replaces a message's text, and takes its buttons away.
    pub fn edit(
        &self,
        message: ChatMessage,
        html: &str,
        patience: Duration,
    ) -> Result<(), Failure> {
        let mut body = message_body(&message.chat.id.into(), html);
        body["message_id"] = message.message_id.into();
        body["reply_markup"] = json!({"inline_keyboard": []});
        self.call_patiently("editMessageText", &body, patience).map(drop)
    }

    /// Stops the button's spinner. A failure changes nothing.
    pub fn acknowledge(&self, press: &Press, text: &str) {
        let body = json!({"callback_query_id": press.id, "text": text});
        let _ = self.call("answerCallbackQuery", &body, self.timeout);
    }

    /// Waits for presses. Passing the `offset` that this sets tells Telegram to forget them.
    pub fn presses(&self, offset: &mut Option<i64>) -> Result<Vec<Press>, Failure> {
        // The list stays with the token, and people find their chat id through messages.
        let mut body =
            json!({"timeout": POLL_SECONDS, "allowed_updates": ["message", "callback_query"]});
        if let Some(offset) = offset {
            body["offset"] = (*offset).into();
        }
        let updates =
            self.call("getUpdates", &body, self.timeout + Duration::from_secs(POLL_SECONDS))?;
        let updates = updates.as_array().map_or(&[][..], Vec::as_slice);
        let next = updates.last().and_then(|update| update["update_id"].as_i64()?.checked_add(1));
        *offset = next.or(*offset);
        let press = |update: &Value| Press::deserialize(&update["callback_query"]).ok();
        Ok(updates.iter().filter_map(press).collect())
    }
}

fn message_body(chat: &Value, html: &str) -> Value {
    json!({"chat_id": chat, "text": html, "parse_mode": "HTML", "link_preview_options": {"is_disabled": true}})
}
