//! The settings in force, and looking one up.

use std::rc::Rc;
use std::time::Duration;

use serde_json::Value;

use super::keys::{BLOCKED, KEYS, Key, SAFE};
use super::layer::Item;
use crate::policy::{Pattern, Policy, Sourced};

pub struct Settings {
    pub policy: Policy,
    pub values: Vec<Sourced<Item>>,
}

impl Settings {
    /// Each value of a key that is in force, or else its default, with its source.
    pub fn values_of(&self, key: &Key) -> Vec<(Value, Rc<str>)> {
        let patterns = |list: &[Sourced<Pattern>]| {
            list.iter()
                .map(|pattern| (pattern.value.source().into(), pattern.source.clone()))
                .collect()
        };
        let set: Vec<_> = match key.name {
            SAFE => patterns(&self.policy.safe),
            BLOCKED => patterns(&self.policy.blocked),
            name => self
                .values
                .iter()
                .filter(|item| item.value.key.name == name)
                .map(|item| (item.value.value.clone(), item.source.clone()))
                .collect(),
        };
        if set.is_empty() {
            serde_json::from_str(key.default)
                .into_iter()
                .map(|value| (value, "default".into()))
                .collect()
        } else {
            set
        }
    }

    /// A setting by its name, which needs no `bashConfirm.` in front; null if it has no value.
    pub fn value(&self, name: &str) -> Value {
        let key = KEYS.iter().find(|key| key.short_name() == name);
        key.and_then(|key| self.values_of(key).pop()).map_or(Value::Null, |(value, _)| value)
    }

    /// A setting's text, unless it is empty.
    pub fn text(&self, name: &str) -> Option<String> {
        self.value(name).as_str().filter(|text| !text.is_empty()).map(str::to_owned)
    }

    /// The items of a list of texts.
    pub fn texts(&self, name: &str) -> Vec<String> {
        let values = Key::named(&format!("bashConfirm.{name}")).map(|key| self.values_of(key));
        values.iter().flatten().filter_map(|(value, _)| Some(value.as_str()?.to_owned())).collect()
    }

    pub fn explains_decisions(&self) -> bool {
        self.value("debug") == true
    }

    pub fn keeps_log(&self) -> bool {
        self.value("log.enabled") == true
    }

    /// `None` waits for ever.
    pub fn prompt_timeout(&self) -> Option<Duration> {
        self.value("promptTimeoutMs")
            .as_u64()
            .filter(|&milliseconds| milliseconds > 0)
            .map(Duration::from_millis)
    }
}
