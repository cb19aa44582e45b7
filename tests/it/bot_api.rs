//! A loopback Bot API server that refuses what the real one refuses.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tiny_http::{Response, Server};

pub const TOKEN: &str = "123456:AAsecret-token_0123456789";
pub const OWNER: i64 = 5_000_000_042;
pub const GROUP: i64 = -1_000_000_000_007;

#[derive(Clone, Debug)]
pub struct Sent {
    pub id: usize,
    pub chat: i64,
    /// As the reader sees it.
    pub text: String,
    /// Labels with their data.
    pub buttons: Vec<(String, String)>,
}

#[derive(Default)]
pub struct State {
    pub messages: Vec<Sent>,
    pub acknowledged: Vec<String>,
    pub conflicts: usize,
    pub polls: usize,
    pub has_webhook: bool,
    /// This many messages are refused with 429 first.
    pub throttled: usize,
    pub hangs: bool,
    /// Requests that broke a documented rule.
    pub faults: Vec<String>,
    retry_at: Option<Instant>,
    updates: Vec<Value>,
    presses: usize,
}

pub struct BotApi {
    server: Arc<Server>,
    state: Arc<Mutex<State>>,
}

type Refusal = (u16, String);

/// Waits until `found` gives something.
#[track_caller]
pub fn eventually<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(40);
    loop {
        if let Some(value) = found() {
            return value;
        }
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

impl BotApi {
    pub fn start() -> BotApi {
        let api = BotApi {
            server: Arc::new(Server::http("127.0.0.1:0").unwrap()),
            state: Arc::default(),
        };
        let (server, state) = (api.server.clone(), api.state.clone());
        thread::spawn(move || {
            for mut request in server.incoming_requests() {
                let state = state.clone();
                thread::spawn(move || {
                    let body = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                    let (status, reply) = match answer(&state, request.url(), &body) {
                        Ok(result) => (200, json!({"ok": true, "result": result})),
                        Err((429, why)) => (
                            429,
                            json!({"ok": false, "error_code": 429, "description": why, "parameters": {"retry_after": 1}}),
                        ),
                        Err((code, why)) => {
                            (code, json!({"ok": false, "error_code": code, "description": why}))
                        }
                    };
                    let _ = request
                        .respond(Response::from_string(reply.to_string()).with_status_code(status));
                });
            }
        });
        api
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(|poisoned| poisoned.into_inner())
    }

    /// A `bashConfirm` block that uses this server, with `more` added to `telegram`.
    pub fn settings(&self, more: Value) -> Value {
        let mut telegram = json!({"enabled": true, "token": TOKEN, "chatId": OWNER, "apiUrl": format!("http://{}", self.server.server_addr())});
        telegram.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        json!({"notifications": {"telegram": telegram}})
    }

    /// The latest message that holds all of `words`, once there is one.
    #[track_caller]
    pub fn message(&self, words: &[&str]) -> Sent {
        eventually(|| {
            self.state()
                .messages
                .iter()
                .rfind(|sent| words.iter().all(|word| sent.text.contains(word)))
                .cloned()
        })
    }

    /// Returns the press's id.
    pub fn press_with(&self, user: i64, message: &Sent, data: &str) -> String {
        let mut state = self.state();
        state.presses += 1;
        let id = state.presses;
        let press = json!({"id": id.to_string(), "from": {"id": user}, "message": {"message_id": message.id, "chat": {"id": message.chat}}, "data": data});
        state.updates.push(json!({"update_id": 1000 + id, "callback_query": press}));
        id.to_string()
    }

    pub fn press(&self, user: i64, message: &Sent, label: &str) -> String {
        self.press_with(
            user,
            message,
            &message.buttons.iter().find(|(text, _)| text == label).unwrap().1,
        )
    }

    #[track_caller]
    pub fn wait_until_acknowledged(&self, press: &String) {
        eventually(|| self.state().acknowledged.contains(press).then_some(()));
    }
}

impl Drop for BotApi {
    fn drop(&mut self) {
        self.server.unblock();
        self.state().hangs = false;
        assert!(
            thread::panicking() || self.state().faults.is_empty(),
            "{:?}",
            self.state().faults.clone()
        );
    }
}

fn answer(shared: &Mutex<State>, path: &str, body: &Value) -> Result<Value, Refusal> {
    while shared.lock().unwrap().hangs {
        thread::sleep(Duration::from_millis(20));
    }
    let method = path
        .strip_prefix(&format!("/bot{TOKEN}/"))
        .ok_or((401, format!("Unauthorized: {path}")))?;
    if method == "getUpdates" {
        return poll(shared, body);
    }
    let state = &mut *shared.lock().unwrap();
    if method == "answerCallbackQuery" {
        state.faults.extend(
            (body["text"].as_str().unwrap().chars().count() > 200)
                .then(|| "a long acknowledgement".into()),
        );
        state.acknowledged.push(body["callback_query_id"].as_str().unwrap().to_owned());
        return Ok(json!(true));
    }
    let chat = body["chat_id"]
        .as_i64()
        .filter(|chat| [OWNER, GROUP].contains(chat))
        .ok_or((400, "Bad Request: chat not found".into()))?;
    state.faults.extend(
        state
            .retry_at
            .is_some_and(|time| Instant::now() < time)
            .then(|| "retry_after was ignored".into()),
    );
    if state.throttled > 0 {
        (state.throttled, state.retry_at) =
            (state.throttled - 1, Some(Instant::now() + Duration::from_secs(1)));
        return Err((429, "Too Many Requests: retry after 1".into()));
    }
    let (text, buttons) = content(body)
        .inspect_err(|why| state.faults.push(why.clone()))
        .map_err(|why| (400, why))?;
    let id = body["message_id"].as_u64().map_or(state.messages.len(), |id| id as usize);
    let sent = Sent { id, chat, text, buttons };
    match method {
        "sendMessage" => state.messages.push(sent),
        "editMessageText" => state.messages[id] = sent,
        _ => return Err((404, "Not Found".into())),
    }
    Ok(json!({"message_id": id, "chat": {"id": chat}}))
}

fn content(body: &Value) -> Result<(String, Vec<(String, String)>), String> {
    let (mut html, mut text, mut open) =
        (body["text"].as_str().unwrap(), String::new(), Vec::new());
    let too_large = html.len() > 32768;
    while let Some(c) = html.chars().next() {
        let length = match c {
            '<' | '&' => {
                html.find(if c == '<' { '>' } else { ';' }).ok_or("can't parse entities")? + 1
            }
            _ => c.len_utf8(),
        };
        match &html[..length] {
            "&amp;" => text.push('&'),
            "&lt;" => text.push('<'),
            "&gt;" => text.push('>'),
            tag @ ("<b>" | "<i>" | "<code>" | "<pre>") => open.push(&tag[1..]),
            tag if tag.starts_with("</") && open.pop() == Some(&tag[2..]) => {}
            other if other.starts_with(['<', '&', '>']) => {
                return Err(format!("can't parse entities: {other}"));
            }
            other => text.push_str(other),
        }
        html = &html[length..];
    }
    let rows = body["reply_markup"]["inline_keyboard"]
        .as_array()
        .into_iter()
        .flatten()
        .flat_map(|row| row.as_array().unwrap());
    let buttons: Vec<(String, String)> = rows
        .map(|button| {
            (
                button["text"].as_str().unwrap().into(),
                button["callback_data"].as_str().unwrap().into(),
            )
        })
        .collect();
    match () {
        () if !open.is_empty() || body["parse_mode"] != "HTML" => {
            Err("can't parse entities".into())
        }
        () if too_large || text.encode_utf16().count() > 4096 => Err("message is too long".into()),
        () if buttons.iter().any(|(_, data)| !(1..=64).contains(&data.len())) => {
            Err("BUTTON_DATA_INVALID".into())
        }
        () if text.contains(TOKEN) => Err("the token is in a message".into()),
        () => Ok((text, buttons)),
    }
}

/// An update is delivered until an offset passes it, and a later poll ends an earlier one.
fn poll(shared: &Mutex<State>, body: &Value) -> Result<Value, Refusal> {
    let mut state = shared.lock().unwrap();
    if state.has_webhook {
        return Err((409, "Conflict: can't use getUpdates method while webhook is active".into()));
    }
    let wants_presses = body["allowed_updates"]
        .as_array()
        .is_some_and(|kinds| kinds.contains(&json!("callback_query")));
    state.faults.extend((!wants_presses).then(|| "callback_query is not named".into()));
    state.updates.retain(|update| update["update_id"].as_i64() >= body["offset"].as_i64());
    state.polls += 1;
    let (own, deadline) = (
        state.polls,
        Instant::now() + Duration::from_secs(body["timeout"].as_u64().unwrap_or(0).min(50)),
    );
    loop {
        if state.polls != own {
            state.conflicts += 1;
            return Err((409, "Conflict: terminated by other getUpdates request".into()));
        } else if !state.updates.is_empty() || Instant::now() >= deadline {
            return Ok(json!(state.updates));
        }
        drop(state);
        thread::sleep(Duration::from_millis(10));
        state = shared.lock().unwrap();
    }
}
