//! A model service on loopback, which refuses the requests that the real one refuses.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

pub const KEY: &str = "loopback-key-7391";

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Service {
    OpenAi,
    Responses,
    /// Takes only `max_tokens`.
    Compatible,
    Anthropic,
    Decisions,
    SystemOne,
}

#[derive(Clone)]
pub enum Response {
    With(u16, String),
    Hang,
    Flood,
    /// A byte now and then, so that only a limit on the whole exchange ends it.
    Trickle,
    RedirectTo(String),
}

pub struct Server {
    pub url: String,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Server {
    pub fn start(
        service: Service,
        respond: impl Fn(&Value) -> Response + Send + 'static,
    ) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let server = Server { url, received: Arc::default() };
        let received = server.received.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (head, body) = read_request(&stream);
                received.lock().unwrap().push(body.clone());
                let response = objection(service, &head, &body).unwrap_or_else(|| respond(&body));
                std::thread::spawn(move || send(stream, response));
            }
        });
        server
    }

    pub fn always(service: Service, response: Response) -> Server {
        Server::start(service, move |_| response.clone())
    }

    /// The body of each request so far, refused ones included.
    pub fn requests(&self) -> Vec<Value> {
        self.received.lock().unwrap().clone()
    }
}

pub fn ok(body: Value) -> Response {
    Response::With(200, body.to_string())
}

pub fn error(status: u16, message: &str) -> Response {
    Response::With(status, json!({"error": {"message": message}}).to_string())
}

pub fn completion(text: &str) -> Response {
    ok(
        json!({"choices": [{"finish_reason": "stop", "message": {"content": text, "refusal": null}}]}),
    )
}

pub fn verdict(decision: &str) -> String {
    json!({"reason": "It looks so", "decision": decision}).to_string()
}

/// A Decisions answer that gives `label` this probability.
pub fn decision(label: &str, chance: f64) -> Response {
    let other = if label == "ask" { "deny" } else { "ask" };
    let odds = json!([{"value": label, "probability": chance}, {"value": other, "probability": 1.0 - chance}]);
    ok(
        json!({"answers": [{"type": "choice", "name": "action", "choice": label, "probabilities": odds}]}),
    )
}

/// What a broken or hostile server may do.
pub fn misbehaviours() -> [(Response, &'static str); 7] {
    [
        (Response::Hang, "no answer in time"),
        (Response::Trickle, "no answer in time"),
        (Response::Flood, "too long"),
        (Response::With(200, "allow approve".into()), "not a JSON object"),
        (error(500, &format!("bad day for {KEY}")), "HTTP 500): bad day for ***"),
        (error(401, KEY), "refused the key"),
        (error(200, "no credit"), "no credit"),
    ]
}

fn read_request(stream: &TcpStream) -> (String, Value) {
    let (mut reader, mut head) = (BufReader::new(stream), String::new());
    while reader.read_line(&mut head).unwrap() > 2 {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    (head, serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default())
}

fn objection(service: Service, head: &str, body: &Value) -> Option<Response> {
    let (path, fields) = match service {
        Service::OpenAi => {
            ("chat/completions", "model messages max_completion_tokens response_format")
        }
        Service::Compatible => {
            ("chat/completions", "model messages max_tokens response_format temperature")
        }
        Service::Responses => {
            ("responses", "model instructions input max_output_tokens store text")
        }
        Service::Anthropic => ("messages", "model max_tokens system messages output_config"),
        Service::Decisions => ("decisions", "model input questions"),
        Service::SystemOne => ("systemone", "model state questions"),
    };
    let key_header =
        if service == Service::Anthropic { "x-api-key:" } else { "authorization: bearer" };
    if !head.starts_with(&format!("post /v1/{path} ")) {
        return Some(error(404, "no such path"));
    } else if !head.contains(&format!("\n{key_header} {KEY}\r")) {
        return Some(error(401, "no such key"));
    }
    let is_known = |name: &String| fields.split(' ').any(|field| field == name);
    let is_valid = head.contains("content-type: application/json")
        && body["model"].is_string()
        && body.as_object().is_some_and(|given| given.keys().all(is_known))
        && (service != Service::Anthropic || head.contains("anthropic-version: 2023-06-01"))
        && has_valid_content(service, body);
    (!is_valid).then(|| error(400, "invalid request"))
}

fn has_valid_content(service: Service, body: &Value) -> bool {
    let messages_are_from = |roles: &[&str]| {
        all(&body["messages"], |message| {
            roles.iter().any(|role| message["role"] == *role) && message["content"].is_string()
        })
    };
    match service {
        Service::OpenAi | Service::Compatible => {
            messages_are_from(&["system", "user"])
                && body.get("response_format").is_none_or(|format| {
                    let inner = &format["json_schema"];
                    format["type"] == "json_schema"
                        && inner["name"].is_string()
                        && is_strict(&inner["schema"])
                })
        }
        Service::Responses => {
            let format = &body["text"]["format"];
            body["input"].is_string()
                && format["type"] == "json_schema"
                && format["name"].is_string()
                && is_strict(&format["schema"])
        }
        Service::Anthropic => {
            let format = &body["output_config"]["format"];
            messages_are_from(&["user"])
                && body["max_tokens"].is_u64()
                && format["type"] == "json_schema"
                && is_strict(&format["schema"])
        }
        Service::Decisions => {
            let is_choice =
                |choice: &Value| choice["value"].is_string() && choice["description"].is_string();
            body["input"].is_string()
                && all(&body["questions"], |question| {
                    question["name"].is_string()
                        && question["instructions"].is_string()
                        && (question["type"] == "predicate"
                            || question["type"] == "choice" && all(&question["choices"], is_choice))
                })
        }
        Service::SystemOne => body["questions"].as_object().is_some_and(|questions| {
            questions.values().all(|question| {
                (question["type"] == "choice" || question["type"] == "noul")
                    && question["instructions"].is_string()
                    && question["criteria"].is_object()
            })
        }),
    }
}

fn all(list: &Value, holds: impl Fn(&Value) -> bool) -> bool {
    list.as_array().is_some_and(|items| !items.is_empty() && items.iter().all(holds))
}

/// Structured output wants every field required, and no others allowed.
fn is_strict(schema: &Value) -> bool {
    match (schema["type"].as_str(), schema["properties"].as_object()) {
        (Some("object"), Some(fields)) => {
            schema["additionalProperties"] == false
                && schema["required"] == json!(fields.keys().collect::<Vec<_>>())
                && fields.values().all(is_strict)
        }
        (Some("array"), _) => is_strict(&schema["items"]),
        (kind, _) => kind == Some("string"),
    }
}

fn send(mut stream: TcpStream, response: Response) -> std::io::Result<()> {
    let (chunk, pause) = match response {
        Response::With(status, body) => {
            return write!(
                stream,
                "HTTP/1.1 {status} X\r\ncontent-length: {}\r\n\r\n{body}",
                body.len()
            );
        }
        Response::RedirectTo(url) => {
            return write!(
                stream,
                "HTTP/1.1 307 X\r\nlocation: {url}\r\ncontent-length: 0\r\n\r\n"
            );
        }
        Response::Hang => return stream.read(&mut [0]).map(drop),
        Response::Flood => (vec![b' '; 1 << 16], Duration::ZERO),
        Response::Trickle => (vec![b' '], Duration::from_millis(100)),
    };
    stream.write_all(b"HTTP/1.1 200 X\r\nconnection: close\r\n\r\n")?;
    loop {
        stream.write_all(&chunk)?;
        std::thread::sleep(pause);
    }
}
