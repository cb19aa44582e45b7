//! Every setting: its name, its type and its default.

use serde_json::Value;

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
}

pub struct Key {
    pub name: &'static str,
    pub kind: Type,
    /// As JSON; empty for none.
    pub default: &'static str,
    /// The environment variables that override it; the first that is set wins.
    pub variables: &'static str,
}

const fn key(name: &'static str, kind: Type, default: &'static str) -> Key {
    Key { name, kind, default, variables: "" }
}

pub static KEYS: &[Key] = &[
    key(ENABLED, Type::Flag, "true"),
    key(PROFILE, Type::OneOf("manual read-only developer guard"), r#""read-only""#),
    key(SAFE, Type::AllowingPatterns, ""),
    key(BLOCKED, Type::RestrictingPatterns, ""),
    key(RULES, Type::Rules, ""),
    key("bashConfirm.promptTimeoutMs", Type::Milliseconds, "300000"),
    key("bashConfirm.debug", Type::Flag, "false"),
    key("bashConfirm.log.enabled", Type::Flag, "true"),
    key("bashConfirm.confine.enabled", Type::Flag, "false"),
    key("bashConfirm.confine.require", Type::OneOf("basic full"), r#""basic""#),
    key("bashConfirm.confine.writable", Type::Paths, ""),
    key("bashConfirm.confine.readable", Type::Paths, ""),
    key("bashConfirm.autoAccept.enabled", Type::Flag, "false"),
    key("bashConfirm.autoAccept.model", Type::Text, ""),
    key("bashConfirm.autoAccept.baseUrl", Type::Text, ""),
    key("bashConfirm.autoAccept.timeoutMs", Type::Milliseconds, "5000"),
    key("bashConfirm.autoAccept.strictness", Type::OneOf("strict permissive"), r#""strict""#),
    key("bashConfirm.autoAccept.neverAllowPatterns", Type::RestrictingPatterns, ""),
    key("bashConfirm.notifications.enabled", Type::Flag, "false"),
    key("bashConfirm.notifications.onShown", Type::Flag, "false"),
    key("bashConfirm.notifications.onBlocked", Type::Flag, "true"),
    key("bashConfirm.notifications.onModified", Type::Flag, "true"),
    key("bashConfirm.notifications.onAllowed", Type::Flag, "false"),
    key("bashConfirm.notifications.telegram.enabled", Type::Flag, ""),
    key("bashConfirm.notifications.telegram.token", Type::Token, "")
        .or_from("TELEGRAM_BOT_TOKEN PI_TELEGRAM_TOKEN"),
    key("bashConfirm.notifications.telegram.chatId", Type::Id, "")
        .or_from("TELEGRAM_CHAT_ID PI_TELEGRAM_CHAT_ID"),
    key("bashConfirm.notifications.telegram.timeoutMs", Type::Milliseconds, "5000"),
    key("bashConfirm.notifications.telegram.forceIpv4", Type::Flag, "true"),
    key("bashConfirm.notifications.telegram.apiUrl", Type::Text, r#""https://api.telegram.org""#),
    key("bashConfirm.notifications.telegram.approvals", Type::Flag, "false"),
    key("bashConfirm.notifications.telegram.userIds", Type::Ids, ""),
    key(RM_GUARD_ENABLED, Type::Flag, ""),
    key("rmGuard.backend", Type::OneOf("classifier decisions"), r#""classifier""#)
        .or_from("RM_GUARD_BACKEND"),
    key("rmGuard.classifier", Type::Text, r#""typesafe/jev-latest""#)
        .or_from("RM_GUARD_CLASSIFIER"),
    key("rmGuard.url", Type::Text, r#""http://localhost:4000/v1/decisions""#)
        .or_from("RM_GUARD_URL"),
    key("rmGuard.model", Type::Text, r#""gemma4""#).or_from("RM_GUARD_MODEL"),
    key("rmGuard.timeoutMs", Type::Milliseconds, "1500").or_from("RM_GUARD_TIMEOUT_MS"),
    key("rmGuard.threshold", Type::Fraction, "").or_from("RM_GUARD_THRESHOLD"),
    key("rmGuard.registerProvider", Type::Flag, "false").or_from("RM_GUARD_REGISTER_PROVIDER"),
    key("rmGuard.keyFile", Type::Text, r#""~/.secrets/jev.key""#).or_from("RM_GUARD_JEV_KEY_FILE"),
    key("rmGuard.apiKey", Type::Token, "").or_from("RM_GUARD_API_KEY"),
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
