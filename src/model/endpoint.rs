//! One model at one address. Only this file uses its key.

use std::time::Instant;

use anyhow::{Context, Error, Result, bail, ensure};
use serde_json::Value;

use crate::credentials::{MASK, mask};
use crate::net::http::{HttpReply, HttpRequest};
use crate::text::{excerpt, visible_line};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Api {
    OpenAi,
    Responses,
    /// OpenAI's format, as other services take it.
    #[default]
    Compatible,
    /// The same from a server on this machine, which needs no key.
    Local,
    Anthropic,
}

#[derive(Default)]
pub struct Endpoint {
    pub api: Api,
    pub url: String,
    pub model: String,
    pub key: Option<String>,
    /// These replace ours of the same name, and may hold keys too.
    pub headers: Vec<(String, String)>,
    /// The name under which it takes the limit on tokens, if not the usual one.
    pub limit_field: Option<String>,
}

impl Endpoint {
    pub fn post(&self, path: &str, body: &Value, deadline: Instant) -> Result<HttpReply> {
        let bearer = self.key.as_ref().map(|key| format!("Bearer {key}"));
        let mut headers = Vec::new();
        if self.api == Api::Anthropic {
            headers.push(("anthropic-version", "2023-06-01"));
            headers.extend(self.key.as_deref().map(|key| ("x-api-key", key)));
        } else {
            headers.extend(bearer.as_deref().map(|bearer| ("authorization", bearer)));
        }
        headers.retain(|(name, _)| self.headers.iter().all(|(own, _)| own != name));
        headers.extend(self.headers.iter().map(|(name, value)| (&**name, &**value)));
        let timeout = deadline.saturating_duration_since(Instant::now());
        ensure!(!timeout.is_zero(), "no answer in time");
        let url = format!("{}{path}", self.url);
        let request = HttpRequest { url: &url, headers: &headers, body, timeout, only_ipv4: false };
        request.post().map_err(Error::msg)
    }

    /// The JSON of a reply that reports success.
    pub fn read(&self, HttpReply { status, body }: &HttpReply) -> Result<Value> {
        // Services quote parts of a key that they refuse.
        ensure!(!matches!(status, 401 | 403), "the server refused the key (HTTP {status})");
        let json = serde_json::from_str::<Value>(body).unwrap_or_default();
        // OpenRouter can report an error with status 200.
        if *status != 200 || !json["error"].is_null() {
            let message = [&json["error"]["message"], &json["error"], &json["detail"]]
                .into_iter()
                .find_map(Value::as_str)
                .map(|message| format!(": {}", self.quote(message)));
            bail!("the server reported an error (HTTP {status}){}", message.unwrap_or_default());
        }
        Some(json).filter(Value::is_object).context("the answer is not a JSON object")
    }

    /// A server's words, made fit to show: short, on one line, and without credentials.
    pub fn quote(&self, text: &str) -> String {
        let values = self.headers.iter().map(|(_, value)| value).filter(|value| value.len() > 7);
        let text = self
            .key
            .iter()
            .chain(values)
            .fold(text.to_owned(), |text, key| text.replace(key, MASK));
        quote(&text)
    }
}

pub fn quote(text: &str) -> String {
    visible_line(&excerpt(&mask(text.trim()), 200))
}

/// Whether the server objects to the form of the request, so that a plainer one may succeed.
pub fn is_rejection(reply: &HttpReply) -> bool {
    matches!(reply.status, 400 | 422)
}
