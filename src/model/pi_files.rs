//! What pi's global files say about models. A project's files are never read for this.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::places::Places;
use crate::store::document::Document;

/// An entry of `models.json`.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomProvider {
    pub base_url: Option<String>,
    pub api: Option<String>,
    api_key: Option<String>,
}

impl CustomProvider {
    pub fn key(&self) -> Option<String> {
        key_from(self.api_key.as_deref()?)
    }
}

pub fn custom_provider(name: &str, places: &Places) -> Result<CustomProvider> {
    match &read("models.json", places)?["providers"][name] {
        Value::Null => Ok(CustomProvider::default()),
        // serde's own message would quote the value, which may be a key.
        entry => CustomProvider::deserialize(entry)
            .ok()
            .with_context(|| format!("the entry for `{name}` in models.json is not valid")),
    }
}

/// A key that pi has stored. Its OAuth logins are its own, and are left alone.
pub fn stored_key(name: &str, places: &Places) -> Result<Option<String>> {
    let entry = &read("auth.json", places)?[name];
    Ok(entry["key"].as_str().filter(|_| entry["type"] == "api_key").and_then(key_from))
}

/// pi's default model, as `provider/modelId`.
pub fn default_model(places: &Places) -> Result<Option<String>> {
    let settings = read("settings.json", places)?;
    let both = settings["defaultProvider"].as_str().zip(settings["defaultModel"].as_str());
    Ok(both.map(|(provider, model)| format!("{provider}/{model}")))
}

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// A literal or `$NAME`. pi also runs a `!command`, but judging starts no program.
fn key_from(written: &str) -> Option<String> {
    match written.strip_prefix('$') {
        Some(name) => variable(name.trim_matches(['{', '}'])),
        None => (!written.is_empty() && !written.starts_with('!')).then(|| written.to_owned()),
    }
}

fn read(file: &str, places: &Places) -> Result<Value> {
    let document = Document::read(&places.agent_folder.join(file))?;
    document.filter(|document| !document.is_blank()).map_or(Ok(Value::Null), |found| found.parse())
}
