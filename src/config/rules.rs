//! Rules as they are written in a settings file.

use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;
use strum::VariantArray;

use super::json::Members;
use super::keys::{near_miss, one_of};
use crate::effect::{Action, Circumstance, Kind};
use crate::policy::Rule;

/// An error has the value that is wrong, and what is wrong with it.
pub fn check(rule: &RawValue) -> Result<(), (&RawValue, String)> {
    let Members(members) = serde_json::from_str(rule.get())
        .map_err(|_| (rule, "must hold objects in { }".to_owned()))?;
    let count = |wanted: &str| members.iter().filter(|(name, _)| name == wanted).count();
    for (name, raw) in &members {
        let value = serde_json::from_str(raw.get()).unwrap_or_default();
        let is_repeated = count(name) > 1;
        let checked =
            if is_repeated { Err("appears twice".into()) } else { check_member(name, &value) };
        checked.map_err(|problem| (*raw, format!("has a rule whose `{name}` {problem}")))?;
    }
    match (count("verdict"), Rule::CONDITIONS.iter().any(|name| count(name) > 0)) {
        (0, _) => Err((rule, "has a rule without a `verdict`; add allow, ask or block".into())),
        (_, false) => Err((
            rule,
            "has a rule without a condition; add one such as `effect`, `command`, `path` or `host`"
                .into(),
        )),
        _ => Ok(()),
    }
}

fn check_member(name: &str, value: &Value) -> Result<(), String> {
    let problem = match (name, value.as_str().map(str::trim)) {
        ("verdict", _) => return one_of(["allow", "ask", "block"].into_iter(), value),
        ("effect", _) => return one_of(Kind::ALL.iter().copied().map(Kind::name), value),
        ("action", _) => return one_of(Action::VARIANTS.iter().map(Into::into), value),
        ("when", _) => return one_of(Circumstance::VARIANTS.iter().map(Into::into), value),
        ("command" | "path" | "host" | "branch" | "flag" | "reason", None) => {
            "must be text in quotes"
        }
        ("command" | "path" | "host" | "branch" | "flag", Some("")) => "is empty",
        ("flag", Some(flags))
            if !flags.split_whitespace().all(|flag| {
                flag.starts_with('-') && flag.len() > 1 && !flag.contains(['=', '*', ','])
            }) =>
        {
            "must be flags with no value, and spaces between them, such as \"-f --force\""
        }
        ("branch", Some(branch)) if branch.starts_with("refs/") || branch.contains([' ', ':']) => {
            "must be one branch's short name or a glob, such as main, release/* or {main,master}"
        }
        ("command", Some(command))
            if command.split_whitespace().any(|word| word.starts_with('-'))
                || command.contains(['*', '^', '\\']) =>
        {
            "holds a flag or wildcard; it takes a program and subcommands, so use `flag`, `effect` or a pattern for the rest"
        }
        ("path", Some(path)) if glob::Pattern::new(path).is_err() => {
            "is not a valid glob; `**` must stand alone between slashes, and `[` be closed"
        }
        ("path", Some(path)) if path.split('/').any(|name| name == "..") => {
            "holds `..`; write it from the project's root, or as an absolute path"
        }
        ("host", Some(host)) if host.contains('/') || host.matches(':').count() == 1 => {
            "must be a host's name alone, with no scheme or port"
        }
        ("command" | "path" | "host" | "branch" | "flag" | "reason", _) => return Ok(()),
        _ => {
            let meant = near_miss(name, Rule::CONDITIONS.into_iter().chain(["verdict", "reason"]));
            let keys = format!("the keys are {}, verdict and reason", Rule::CONDITIONS.join(", "));
            let suggestion = meant.map_or(keys, |meant| format!("did you mean `{meant}`?"));
            return Err(format!("is an unknown key; {suggestion}"));
        }
    };
    Err(problem.to_owned())
}

/// The rule in a value that passed [`check`].
pub fn build(value: &Value, root: &Path, home: &Path) -> serde_json::Result<Rule> {
    let members = value.as_object().into_iter().flatten();
    let trimmed = members.map(|(name, value)| (name.clone(), value.as_str().map(str::trim).into()));
    let rule: Rule = serde_json::from_value(Value::Object(trimmed.collect()))?;
    let base =
        if rule.path.as_ref().is_some_and(|path| path.starts_with("~/")) { home } else { root };
    Ok(Rule { base: base.to_owned(), ..rule })
}
