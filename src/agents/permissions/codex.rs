//! Codex's `.rules` files: Starlark calls of `prefix_rule`. The strictest rule that matches wins.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Permission, RuleFile, Subject};
use crate::agents::description::moved;
use crate::catalog::Language;
use crate::languages::literals::{self, LiteralCall};
use crate::places::{AgentHome, Places};
use crate::policy::Verdict;
use crate::store::{document, files_in};
use crate::text::shell_join;
use crate::transcript::shell_text;

/// How many commands the alternatives of one pattern may stand for.
const MOST_COMMANDS: usize = 256;

pub fn read(places: &Places) -> Result<Vec<RuleFile>> {
    let mut files = Vec::new();
    for (folder, is_projects) in
        [(moved(AgentHome::CODEX, places), false), (places.root.join(".codex"), true)]
    {
        let mut paths = Vec::from_iter(files_in(&folder.join("rules")));
        paths.retain(|path| path.extension().is_some_and(|it| it == "rules"));
        paths.sort();
        for path in paths {
            files.push(RuleFile { permissions: permissions_in(&path)?, path, is_projects });
        }
    }
    Ok(files)
}

fn permissions_in(path: &Path) -> Result<Vec<Permission>> {
    let text = document::read_text(path)?.unwrap_or_default();
    let calls = literals::calls(Language::Python, &text)
        .with_context(|| format!("{}: a string or bracket is not closed", path.display()))?;
    let rules = calls.iter().filter(|call| matches!(call.name, "prefix_rule" | "network_rule"));
    Ok(rules.flat_map(permissions_of).collect())
}

fn permissions_of(call: &LiteralCall) -> Vec<Permission> {
    let text = |name: &str| call.arguments.get(name).map(Value::as_str);
    let is_plain = call.starts_line && !call.arguments.contains_key("");
    let verdict = match text("decision") {
        None if !call.arguments.contains_key("") => Some(Verdict::Allow),
        Some(Some("allow")) => Some(Verdict::Allow),
        Some(Some("prompt")) => Some(Verdict::Ask),
        Some(Some("forbidden" | "deny")) => Some(Verdict::Block),
        _ => None,
    };
    let subjects = || match call.name {
        "network_rule" => {
            let host = text("host")??;
            Some(vec![(host.to_owned(), Subject::Host(host.to_owned()))])
        }
        _ => {
            let commands = commands(call.arguments.get("pattern")?)?;
            let named = |words: &Vec<&str>| Some((shell_join(words), subject(words, verdict?)));
            commands.iter().map(named).collect()
        }
    };
    let unreadable = || vec![(format!("{} on line {}", call.name, call.line), Subject::Unreadable)];
    let subjects = subjects().filter(|_| is_plain && verdict.is_some()).unwrap_or_else(unreadable);
    let permission = |(written, subject)| Permission {
        reason: text("justification").flatten().map(str::to_owned),
        ..Permission::new(written, verdict.unwrap_or(Verdict::Block), subject)
    };
    subjects.into_iter().map(permission).collect()
}

/// `["git", ["add", "rm"]]` stands for two.
fn commands(pattern: &Value) -> Option<Vec<Vec<&str>>> {
    let mut commands = vec![Vec::new()];
    for word in pattern.as_array().filter(|words| !words.is_empty())? {
        let choices = word.as_array().map_or(std::slice::from_ref(word), Vec::as_slice);
        let choices: Vec<_> = choices.iter().map(Value::as_str).collect::<Option<_>>()?;
        (1..=MOST_COMMANDS).contains(&(commands.len() * choices.len())).then_some(())?;
        let longer =
            |start: &Vec<_>| Vec::from_iter(choices.iter().map(|it| [&start[..], &[*it]].concat()));
        commands = commands.iter().flat_map(longer).collect();
    }
    Some(commands)
}

fn subject(words: &[&str], verdict: Verdict) -> Subject {
    match shell_text(words) {
        // Codex saves an approved line with the shell that ran it.
        Some(text) => Subject::Literal { text: text.to_owned(), is_prefix: false },
        // A restriction is tried on a command's words without their quotes.
        None if verdict != Verdict::Allow => {
            Subject::Literal { text: words.join(" "), is_prefix: true }
        }
        None => Subject::Literal { text: shell_join(words), is_prefix: true },
    }
}
