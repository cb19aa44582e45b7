//! What pi's global files say about models. A project's files are never read for this.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::places::Places;
use crate::store::document::Document;
use crate::text::{is_name, is_name_char};

/// What `models.json` says of a provider, or of one of its models.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Custom {
    pub base_url: Option<String>,
    pub api: Option<String>,
    api_key: Option<String>,
    headers: BTreeMap<String, String>,
    pub auth_header: bool,
    pub compat: Compat,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Compat {
    pub max_tokens_field: Option<String>,
}

impl Custom {
    pub fn key(&self) -> Option<String> {
        filled_in(self.api_key.as_deref()?)
    }

    pub fn headers(&self) -> Result<Vec<(String, String)>> {
        let resolve = |(name, value): (&String, &String)| {
            let unknown = || {
                format!(
                    "the header `{name}` in models.json needs a command, or a variable that is not set"
                )
            };
            Ok((name.to_ascii_lowercase(), filled_in(value).with_context(unknown)?))
        };
        self.headers.iter().map(resolve).collect()
    }

    fn under(mut self, own: Custom) -> Custom {
        self.headers.extend(own.headers);
        self.compat.max_tokens_field = own.compat.max_tokens_field.or(self.compat.max_tokens_field);
        Custom { base_url: own.base_url.or(self.base_url), api: own.api.or(self.api), ..self }
    }
}

/// The provider's entry, with what is said of `model` laid over it.
pub fn custom(name: &str, model: &str, places: &Places) -> Result<Custom> {
    let provider = &read("models.json", places)?["providers"][name];
    let listed = provider["models"].as_array().into_iter().flatten().filter(|it| it["id"] == model);
    let mut entries = [provider]
        .into_iter()
        .chain(listed)
        .chain([&provider["modelOverrides"][model]])
        .filter(|it| !it.is_null())
        .map(Custom::deserialize);
    let first = entries.next().unwrap_or(Ok(Custom::default()));
    let merged = first.and_then(|first| entries.try_fold(first, |all, own| Ok(all.under(own?))));
    // serde's own message would quote the value, which may be a key.
    merged.ok().with_context(|| format!("the entry for `{name}` in models.json is not valid"))
}

/// A key that pi has stored. Its OAuth logins are its own, and are left alone.
pub fn stored_key(name: &str, places: &Places) -> Result<Option<String>> {
    let entry = &read("auth.json", places)?[name];
    Ok(entry["key"].as_str().filter(|_| entry["type"] == "api_key").and_then(filled_in))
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

/// With `$NAME` and `${NAME}` filled in, wherever they stand. pi also runs a `!command`, but judging starts no program.
fn filled_in(written: &str) -> Option<String> {
    let (mut rest, mut filled) =
        (Some(written).filter(|it| !it.is_empty() && !it.starts_with('!'))?, String::new());
    while let Some((before, after)) = rest.split_once('$') {
        let end = after.find(|c| !is_name_char(c)).unwrap_or(after.len());
        let braced = after.strip_prefix('{').and_then(|inner| inner.split_once('}'));
        let (value, next) = match braced.unwrap_or(after.split_at(end)) {
            (name, next) if is_name(name) => (variable(name)?, next),
            _ if after.starts_with(['$', '!']) => (after[..1].to_owned(), &after[1..]),
            _ => ("$".to_owned(), after),
        };
        filled.extend([before, &value]);
        rest = next;
    }
    Some(filled + rest)
}

fn read(file: &str, places: &Places) -> Result<Value> {
    let document = Document::read(&places.agent_folder.join(file))?;
    document.filter(|document| !document.is_blank()).map_or(Ok(Value::Null), |found| found.parse())
}
