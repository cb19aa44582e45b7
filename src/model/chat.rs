//! The chat formats: OpenAI's chat completions and responses, and Anthropic's messages.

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
    let (path, mut body, schema_field) = match endpoint.api {
        Api::Responses => ("/responses", responses_request(endpoint, prompt), "text"),
        Api::Anthropic => ("/v1/messages", messages_request(endpoint, prompt), "output_config"),
        _ => ("/chat/completions", completions_request(endpoint, prompt), "response_format"),
    };
    let mut reply = endpoint.post(path, &body, deadline)?;
    // Not every model takes a schema. The instructions give the form too.
    if is_rejection(&reply) {
        body.as_object_mut().and_then(|fields| fields.remove(schema_field));
        reply = endpoint.post(path, &body, deadline)?;
    }
    let reply = endpoint.read(&reply)?;
    parse(&match endpoint.api {
        Api::Responses => responses_text(&reply)?,
        Api::Anthropic => messages_text(&reply)?,
        _ => completions_text(&reply)?,
    })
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
    let usual = if endpoint.api == Api::OpenAi { "max_completion_tokens" } else { "max_tokens" };
    let limit = endpoint.limit_field.as_deref().unwrap_or(usual);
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

fn completions_text(reply: &Value) -> Result<String> {
    let choice = reply["choices"].get(0).context("the answer is not a chat completion")?;
    let refusal = choice["message"]["refusal"].as_str().unwrap_or_default();
    ensure!(refusal.is_empty(), "the model refused to answer");
    // Together says `eos`.
    ensure!(
        matches!(choice["finish_reason"].as_str(), Some("stop" | "eos")),
        "the model did not finish its answer"
    );
    // Mistral may give a list of chunks.
    let content = &choice["message"]["content"];
    content.as_str().map_or_else(
        || text_of(content.as_array().into_iter().flatten(), "text"),
        |text| Ok(text.to_owned()),
    )
}

/// Reasoning comes in blocks of other types.
fn text_of<'a>(blocks: impl IntoIterator<Item = &'a Value>, kind: &str) -> Result<String> {
    let texts = blocks
        .into_iter()
        .filter(|block| block["type"] == kind)
        .filter_map(|block| block["text"].as_str());
    Some(texts.collect::<String>()).filter(|text| !text.is_empty()).context("the answer is empty")
}

fn responses_request(endpoint: &Endpoint, prompt: &Prompt) -> Value {
    json!({
        "model": endpoint.model,
        "instructions": prompt.instructions,
        "input": prompt.data.to_string(),
        "max_output_tokens": MOST_TOKENS,
        "store": false,
        "text": {"format": {"type": "json_schema", "name": "answer", "strict": true, "schema": prompt.schema}},
    })
}

fn responses_text(reply: &Value) -> Result<String> {
    let items = reply["output"].as_array().context("the answer is not a response")?;
    let messages =
        items.iter().filter(|item| item["type"] == "message" && item["phase"] != "commentary");
    let mut blocks = messages.filter_map(|message| message["content"].as_array()).flatten();
    let all = blocks.clone();
    ensure!(blocks.all(|block| block["type"] != "refusal"), "the model refused to answer");
    ensure!(reply["status"] == "completed", "the model did not finish its answer");
    text_of(all, "output_text")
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

fn messages_text(reply: &Value) -> Result<String> {
    let blocks = reply["content"].as_array().context("the answer is not a message")?;
    ensure!(reply["stop_reason"] != "refusal", "the model refused to answer");
    ensure!(reply["stop_reason"] == "end_turn", "the model did not finish its answer");
    text_of(blocks, "text")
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
