//! Every setting: its name, its type and its default.

use Type::*;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::settings::Settings;
use crate::policy::Sourced;
use crate::text::is_alphanumeric_or;

pub const ENABLED: &str = "bashConfirm.enabled";
pub const PROFILE: &str = "bashConfirm.profile";
pub const SAFE: &str = "bashConfirm.safeCommands";
pub const BLOCKED: &str = "bashConfirm.blockedCommands";
pub const RULES: &str = "bashConfirm.rules";
pub const RM_GUARD_ENABLED: &str = "rmGuard.enabled";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Flag,
    Milliseconds,
    Count,
    Fraction,
    Text,
    /// Text that is never shown.
    Token,
    /// Text or a whole number.
    Id,
    /// A list of whole numbers, which may be in quotes.
    Ids,
    OneOf(&'static str),
    /// A later list replaces an earlier one.
    AllowingPatterns,
    /// Lists add up, and need no trust.
    RestrictingPatterns,
    Rules,
    /// Files and folders. A later list replaces an earlier one.
    Paths,
    Hosts,
}

pub struct Key {
    pub name: &'static str,
    pub kind: Type,
    /// As JSON; empty for none.
    pub default: &'static str,
    /// The environment variables that override it; the first that is set wins.
    pub variables: &'static str,
    /// None for the keys that the policy is built from.
    pub field: Option<FieldOf>,
}

type FieldOf = fn(&mut Settings) -> &mut dyn Slot;

/// A field of [`Settings`], of whichever type.
pub trait Slot {
    fn fill(&mut self, value: Value) -> serde_json::Result<()>;
}

impl<T: DeserializeOwned> Slot for T {
    fn fill(&mut self, value: Value) -> serde_json::Result<()> {
        serde_json::from_value(value).map(|value| *self = value)
    }
}

const fn of_policy(name: &'static str, kind: Type, default: &'static str) -> Key {
    Key { name, kind, default, variables: "", field: None }
}

const fn key(name: &'static str, kind: Type, default: &'static str, field: FieldOf) -> Key {
    Key { field: Some(field), ..of_policy(name, kind, default) }
}

#[rustfmt::skip]
pub static KEYS: &[Key] = &[
    of_policy(ENABLED, Flag, "true"),
    of_policy(PROFILE, OneOf("manual read-only developer autopilot guard"), r#""read-only""#),
    key("bashConfirm.remember", Flag, "", |s| &mut s.remember),
    key("bashConfirm.knownHosts", Hosts, "", |s| &mut s.known_hosts),
    key("bashConfirm.roots", Paths, "", |s| &mut s.roots),
    of_policy(SAFE, AllowingPatterns, ""),
    of_policy(BLOCKED, RestrictingPatterns, ""),
    of_policy(RULES, Rules, ""),
    key("bashConfirm.promptTimeoutMs", Milliseconds, "300000", |s| &mut s.prompt_timeout_ms),
    key("bashConfirm.debug", Flag, "false", |s| &mut s.debug),
    key("bashConfirm.log.enabled", Flag, "true", |s| &mut s.keeps_log),
    key("bashConfirm.undo.enabled", Flag, "true", |s| &mut s.undo.enabled),
    key("bashConfirm.undo.maxCommandBytes", Count, "268435456", |s| &mut s.undo.max_command_bytes),
    key("bashConfirm.undo.maxBytes", Count, "2147483648", |s| &mut s.undo.max_bytes),
    key("bashConfirm.undo.days", Count, "7", |s| &mut s.undo.days),
    key("bashConfirm.confine.enabled", Flag, "false", |s| &mut s.confine.enabled),
    key("bashConfirm.confine.agents", Flag, "false", |s| &mut s.confine.agents),
    key("bashConfirm.confine.require", OneOf("partial basic full"), r#""basic""#, |s| &mut s.confine.require),
    key("bashConfirm.confine.writable", Paths, "", |s| &mut s.confine.writable),
    key("bashConfirm.confine.readable", Paths, "", |s| &mut s.confine.readable),
    key("bashConfirm.autoAccept.enabled", Flag, "false", |s| &mut s.auto_accept.enabled),
    key("bashConfirm.autoAccept.model", Text, "", |s| &mut s.auto_accept.model),
    key("bashConfirm.autoAccept.baseUrl", Text, "", |s| &mut s.auto_accept.base_url),
    key("bashConfirm.autoAccept.timeoutMs", Milliseconds, "5000", |s| &mut s.auto_accept.timeout_ms),
    key("bashConfirm.autoAccept.strictness", OneOf("strict permissive"), r#""strict""#, |s| &mut s.auto_accept.strictness),
    key("bashConfirm.autoAccept.neverAllowPatterns", RestrictingPatterns, "", |s| &mut s.auto_accept.never_allow),
    key("bashConfirm.notifications.enabled", Flag, "false", |s| &mut s.notify.enabled),
    key("bashConfirm.notifications.onShown", Flag, "false", |s| &mut s.notify.on_shown),
    key("bashConfirm.notifications.onBlocked", Flag, "true", |s| &mut s.notify.on_blocked),
    key("bashConfirm.notifications.onModified", Flag, "true", |s| &mut s.notify.on_modified),
    key("bashConfirm.notifications.onAllowed", Flag, "false", |s| &mut s.notify.on_allowed),
    key("bashConfirm.notifications.telegram.enabled", Flag, "", |s| &mut s.notify.telegram_enabled),
    key("bashConfirm.notifications.telegram.token", Token, "", |s| &mut s.notify.token).or_from("TELEGRAM_BOT_TOKEN PI_TELEGRAM_TOKEN"),
    key("bashConfirm.notifications.telegram.chatId", Id, "", |s| &mut s.notify.chat).or_from("TELEGRAM_CHAT_ID PI_TELEGRAM_CHAT_ID"),
    key("bashConfirm.notifications.telegram.timeoutMs", Milliseconds, "5000", |s| &mut s.notify.timeout_ms),
    key("bashConfirm.notifications.telegram.forceIpv4", Flag, "true", |s| &mut s.notify.force_ipv4),
    key("bashConfirm.notifications.telegram.apiUrl", Text, r#""https://api.telegram.org""#, |s| &mut s.notify.api_url),
    key("bashConfirm.notifications.telegram.approvals", Flag, "false", |s| &mut s.notify.approvals),
    key("bashConfirm.notifications.telegram.userIds", Ids, "", |s| &mut s.notify.users),
    key(RM_GUARD_ENABLED, Flag, "", |s| &mut s.rm_guard.enabled),
    key("rmGuard.backend", OneOf("classifier decisions"), r#""classifier""#, |s| &mut s.rm_guard.backend).or_from("RM_GUARD_BACKEND"),
    key("rmGuard.classifier", Text, r#""typesafe/jev-latest""#, |s| &mut s.rm_guard.classifier).or_from("RM_GUARD_CLASSIFIER"),
    key("rmGuard.url", Text, r#""http://localhost:4000/v1/decisions""#, |s| &mut s.rm_guard.url).or_from("RM_GUARD_URL"),
    key("rmGuard.model", Text, r#""gemma4""#, |s| &mut s.rm_guard.model).or_from("RM_GUARD_MODEL"),
    key("rmGuard.timeoutMs", Milliseconds, "1500", |s| &mut s.rm_guard.timeout_ms).or_from("RM_GUARD_TIMEOUT_MS"),
    key("rmGuard.threshold", Fraction, "", |s| &mut s.rm_guard.threshold).or_from("RM_GUARD_THRESHOLD"),
    key("rmGuard.registerProvider", Flag, "false", |s| &mut s.rm_guard.register_provider).or_from("RM_GUARD_REGISTER_PROVIDER"),
    key("rmGuard.keyFile", Text, r#""~/.secrets/jev.key""#, |s| &mut s.rm_guard.key_file).or_from("RM_GUARD_JEV_KEY_FILE"),
    key("rmGuard.apiKey", Token, "", |s| &mut s.rm_guard.api_key).or_from("RM_GUARD_API_KEY"),
];

impl Key {
    const fn or_from(self, variables: &'static str) -> Key {
        Key { variables, ..self }
    }

    /// The value that a variable's text stands for.
    pub fn read_variable(&self, text: &str) -> Result<Value, String> {
        let value = match (self.kind, text.trim()) {
            (Type::Flag, "1" | "0") => Value::Bool(text.trim() == "1"),
            (Type::Flag | Type::Milliseconds | Type::Fraction, text) => {
                serde_json::from_str(text).unwrap_or_default()
            }
            (_, text) => text.into(),
        };
        self.check(&value).map(|()| value)
    }

    /// Each of its values that is in force, or else its default.
    pub fn values_in(&self, settings: &Settings) -> Vec<Sourced<Value>> {
        let given = settings.given.iter().filter(|(name, _)| *name == self.name);
        let patterns = match self.name {
            SAFE => &settings.policy.safe[..],
            BLOCKED => &settings.policy.blocked,
            _ => &[],
        };
        let patterns = patterns
            .iter()
            .map(|it| Sourced { value: it.value.source().into(), source: it.source.clone() });
        let mut values: Vec<_> = given.map(|(_, value)| value.clone()).chain(patterns).collect();
        let default = (values.is_empty() && !self.default.is_empty())
            .then(|| serde_json::from_str(self.default).ok());
        values.extend(default.flatten().map(|value| Sourced { value, source: "default".into() }));
        values
    }

    pub fn named(name: &str) -> Option<&'static Key> {
        KEYS.iter().find(|key| key.name == name)
    }

    /// Without `bashConfirm.` in front.
    pub fn short_name(&self) -> &'static str {
        self.name.strip_prefix("bashConfirm.").unwrap_or(self.name)
    }

    /// The names that may follow `prefix`, which is empty or ends in a dot.
    pub fn names_after(prefix: &str) -> impl Iterator<Item = &'static str> {
        KEYS.iter().filter_map(move |key| key.name.strip_prefix(prefix)?.split('.').next())
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, Type::AllowingPatterns | Type::RestrictingPatterns | Type::Rules)
    }

    /// `value` as it may be shown.
    pub fn show(&self, value: &Value) -> String {
        match self.kind {
            Type::Token => crate::credentials::MASK.to_owned(),
            _ => crate::credentials::mask(&value.to_string()).into_owned(),
        }
    }

    /// Checks a value that is not a list; the error says what was expected.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let (fits, expected) = match self.kind {
            Type::Flag => (value.is_boolean(), "true or false, without quotes"),
            Type::Milliseconds => {
                (value.is_u64(), "a whole number of milliseconds, without quotes")
            }
            Type::Count => (value.is_u64(), "a whole number, without quotes"),
            Type::Fraction => (
                value.as_f64().is_some_and(|number| (0.0..=1.0).contains(&number)),
                "a number from 0 to 1",
            ),
            Type::Id => (value.is_string() || value.is_i64(), "text or a whole number"),
            Type::Ids => {
                let is_id = |id: &Value| {
                    id.is_i64() || id.as_str().is_some_and(|id| id.parse::<i64>().is_ok())
                };
                (value.as_array().is_some_and(|ids| ids.iter().all(is_id)), "a list of numeric ids")
            }
            Type::Paths => (
                value.as_array().is_some_and(|paths| paths.iter().all(Value::is_string)),
                "a list in [ ] of paths in quotes",
            ),
            Type::Hosts => {
                let is_host = |host: &str| {
                    host.contains('.') && !host.contains(['/', ':', ' '])
                        || is_alphanumeric_or("-", host)
                };
                (
                    value.as_array().is_some_and(|hosts| {
                        hosts.iter().all(|host| host.as_str().is_some_and(is_host))
                    }),
                    "a list in [ ] of hosts' names, with no scheme or port",
                )
            }
            Type::OneOf(choices) => return one_of(choices.split(' '), value),
            _ => (value.is_string(), "text in quotes"),
        };
        if fits { Ok(()) } else { Err(format!("must be {expected}")) }
    }
}

pub fn one_of<'a>(
    choices: impl Iterator<Item = &'a str> + Clone,
    value: &Value,
) -> Result<(), String> {
    let given = value.as_str().unwrap_or_default();
    if choices.clone().any(|choice| choice == given) {
        return Ok(());
    }
    let suggestion = near_miss(given, choices.clone())
        .map(|near| format!("; did you mean `{near}`?"))
        .unwrap_or_default();
    Err(format!("must be one of {}{suggestion}", choices.collect::<Vec<_>>().join(", ")))
}

/// The name that `given` is most likely a slip for.
pub fn near_miss<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |name: &str| name.replace(['-', '_', ' '], "").to_lowercase();
    let given = plain(given);
    let allowed = if given.len() > 6 { 2 } else { 1 };
    let candidates = names
        .map(|name| (name, plain(name)))
        .filter(|(_, name)| name.len().abs_diff(given.len()) <= allowed);
    let distances = candidates.map(|(name, plain)| (strsim::osa_distance(&given, &plain), name));
    distances.filter(|&(distance, _)| distance <= allowed).min().map(|(_, name)| name)
}
