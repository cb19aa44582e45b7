//! Rules as they are written in a settings file.

use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;
use strum::VariantArray;

use super::json::Members;
use super::keys::{near_miss, one_of};
use crate::effect::{Action, Circumstance, Kind};
use crate::policy::{Rule, Verdict};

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
    let allows = |(name, raw): &(String, &RawValue)| {
        name == "verdict"
            && serde_json::from_str::<Verdict>(raw.get()).is_ok_and(|it| it == Verdict::Allow)
    };
    match (count("verdict"), Rule::CONDITIONS.iter().any(|name| count(name) > 0)) {
        (0, _) => Err((rule, "has a rule without a `verdict`; add allow, ask or block".into())),
        (_, false) => Err((
            rule,
            "has a rule without a condition; add one such as `effect`, `command`, `path` or `host`"
                .into(),
        )),
        _ if count("path") > 0 && count("file") > 0 => {
            Err((rule, "has a rule with both `path` and `file`; keep one".into()))
        }
        _ if count("like") > 0 && members.iter().any(allows) => Err((
            rule,
            "has an `allow` rule with `like`, which only restricts; use `command` or the whitelist"
                .into(),
        )),
        _ => Ok(()),
    }
}

pub fn is_valid(rule: &Value) -> bool {
    serde_json::value::to_raw_value(rule).is_ok_and(|raw| check(&raw).is_ok())
}

fn check_member(name: &str, value: &Value) -> Result<(), String> {
    let is_text = Rule::CONDITIONS.contains(&name) || matches!(name, "reason" | "from");
    let problem = match (name, value.as_str().map(str::trim)) {
        ("verdict", _) => return one_of(["allow", "ask", "block"].into_iter(), value),
        ("effect", _) => return one_of(Kind::ALL.iter().copied().map(Kind::name), value),
        ("action", _) => return one_of(Action::VARIANTS.iter().map(Into::into), value),
        ("when", _) => return one_of(Circumstance::VARIANTS.iter().map(Into::into), value),
        (_, None) if is_text => "must be text in quotes",
        (_, Some("")) if is_text && name != "reason" => "is empty",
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
            "holds a flag or wildcard; it takes a program and subcommands, so use `flag`, `effect` or `like` for the rest"
        }
        ("path" | "file", Some(path)) if glob::Pattern::new(path).is_err() => {
            "is not a valid glob; `**` must stand alone between slashes, and `[` be closed"
        }
        ("path" | "file", Some(path)) if path.split('/').any(|name| name == "..") => {
            "holds `..`; write it from the project's root, or as an absolute path"
        }
        ("host", Some(host)) if host.contains('/') || host.matches(':').count() == 1 => {
            "must be a host's name alone, with no scheme or port"
        }
        _ if is_text => return Ok(()),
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
    let is_in_home = rule.path.iter().chain(&rule.file).any(|path| path.starts_with("~/"));
    let base = if is_in_home { home } else { root };
    Ok(Rule { base: base.to_owned(), ..rule })
}
