//! The two chat formats: OpenAI's chat completions and Anthropic's messages.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::endpoint::{Api, Endpoint, is_rejection, quote};
use crate::ask::Relay;

/// Reasoning counts against the limit, so a tight one gives empty answers.
const MOST_TOKENS: u32 = 4096;

/// The instructions are ours alone. All that comes from outside is in `data`, and is sent as JSON.
pub struct Prompt<'a> {
    pub instructions: &'a str,
    pub data: &'a Value,
    pub schema: Value,
}

pub fn ask<T: DeserializeOwned>(
    endpoint: &Endpoint,
    prompt: &Prompt,
    deadline: Instant,
) -> Result<T> {
    let is_anthropic = endpoint.api == Api::Anthropic;
    let (path, mut body, schema_field) = match is_anthropic {
        true => ("/v1/messages", messages_request(endpoint, prompt), "output_config"),
        false => ("/chat/completions", completions_request(endpoint, prompt), "response_format"),
    };
    let mut reply = endpoint.post(path, &body, deadline)?;
    // Not every model takes a schema. The instructions give the form too.
    if is_rejection(&reply) {
        body.as_object_mut().and_then(|fields| fields.remove(schema_field));
        reply = endpoint.post(path, &body, deadline)?;
    }
    let reply = endpoint.read(&reply)?;
    parse(if is_anthropic { messages_text(&reply)? } else { completions_text(&reply)? })
}

/// Has the caller ask `model`, or else its current one. `None` if it knows no such model.
pub fn ask_through_caller<T: DeserializeOwned>(
    model: Option<&str>,
    prompt: &Prompt,
    deadline: Instant,
) -> Result<Option<(String, T)>> {
    let request =
        json!({"model": model, "system": prompt.instructions, "user": prompt.data.to_string()});
    let relay = Relay { deadline: Some(deadline), withdrawn: &AtomicBool::new(false) };
    let reply = relay.exchange("review", request).ok().context("no answer in time")?;
    let Some(model) = reply["model"].as_str() else { return Ok(None) };
    let text = reply["text"].as_str().context("the model did not finish its answer")?;
    Ok(Some((quote(model), parse(text)?)))
}

/// The schema of an object that has exactly these fields.
pub fn object_schema(properties: Value) -> Value {
    let names: Vec<_> = properties.as_object().into_iter().flat_map(|all| all.keys()).collect();
    json!({"type": "object", "properties": properties, "required": names, "additionalProperties": false})
}

fn completions_request(endpoint: &Endpoint, prompt: &Prompt) -> Value {
    // OpenAI's reasoning models reject the older name, and Ollama ignores the newer.
    let limit = if endpoint.api == Api::OpenAi { "max_completion_tokens" } else { "max_tokens" };
    let mut body = json!({
        "model": endpoint.model,
        "messages": [
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.data.to_string()},
        ],
        limit: MOST_TOKENS,
        "response_format": {
            "type": "json_schema",
            "json_schema": {"name": "answer", "strict": true, "schema": prompt.schema},
        },
    });
    // Hosted reasoning models may reject a temperature.
    if endpoint.api == Api::Local {
        body["temperature"] = 0.into();
    }
    body
}

fn completions_text(reply: &Value) -> Result<&str> {
    let choice = reply["choices"].get(0).context("the answer is not a chat completion")?;
    let refusal = choice["message"]["refusal"].as_str().unwrap_or_default();
    ensure!(refusal.is_empty(), "the model refused to answer");
    ensure!(choice["finish_reason"] == "stop", "the model did not finish its answer");
    choice["message"]["content"].as_str().context("the answer is empty")
}

fn messages_request(endpoint: &Endpoint, prompt: &Prompt) -> Value {
    json!({
        "model": endpoint.model,
        "max_tokens": MOST_TOKENS,
        "system": prompt.instructions,
        "messages": [{"role": "user", "content": prompt.data.to_string()}],
        "output_config": {"format": {"type": "json_schema", "schema": prompt.schema}},
    })
}

fn messages_text(reply: &Value) -> Result<&str> {
    let blocks = reply["content"].as_array().context("the answer is not a message")?;
    ensure!(reply["stop_reason"] != "refusal", "the model refused to answer");
    ensure!(reply["stop_reason"] == "end_turn", "the model did not finish its answer");
    let text = blocks.iter().find(|block| block["type"] == "text");
    text.and_then(|block| block["text"].as_str()).context("the answer is empty")
}

/// The whole text must be one object: one found amid prose could be a quotation from the command.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    let text = text.trim();
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    Some(fenced.map_or(text, |inner| inner.trim_start_matches("json").trim()))
        .filter(|text| text.starts_with('{'))
        .and_then(|text| serde_json::from_str(text).ok())
        .context("the answer is not in the form that was asked for")
}
