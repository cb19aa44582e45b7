//! opencode's `permission` map, or the `permissions` list of its second version. The last match wins.

use anyhow::{Context, Result};
use serde_json::Value;

use super::{OTHER_TOOL, Permission, RuleFile, Subject, read_json, with_lone_double_stars};
use crate::agents::description::moved;
use crate::effect::Kind;
use crate::places::{AgentHome, Places};
use crate::policy::Verdict;
use crate::text::wildcard;

/// The tool, the pattern and the decision.
type Entry<'a> = (&'a str, &'a str, &'a Value);

pub fn read(places: &Places) -> Result<Vec<RuleFile>> {
    let own = moved(AgentHome::SHARED, places).join("opencode");
    let mut paths = vec![(own.join("config.json"), false)];
    for (folder, is_projects) in
        [(own, false), (places.root.clone(), true), (places.root.join(".opencode"), true)]
    {
        paths.extend(["opencode.json", "opencode.jsonc"].map(|it| (folder.join(it), is_projects)));
    }
    let mut files = Vec::new();
    for (path, is_projects) in paths {
        let Some(settings) = read_json(&path)? else { continue };
        let permissions = permissions_in(&settings).with_context(|| {
            format!("{}: each permission must be allow, ask or deny", path.display())
        })?;
        files.push(RuleFile { path, is_projects, permissions });
    }
    Ok(files)
}

fn permissions_in(settings: &Value) -> Option<Vec<Permission>> {
    let mut permissions: Vec<Permission> = Vec::new();
    for (tool, pattern, decision) in entries(settings)? {
        let verdict = match decision.as_str()? {
            "allow" => Verdict::Allow,
            "ask" => Verdict::Ask,
            "deny" => Verdict::Block,
            _ => return None,
        };
        let subject = subject(tool, pattern);
        if matches!(subject, Subject::Default) && verdict != Verdict::Allow {
            for earlier in permissions.iter_mut().filter(|it| it.verdict == Verdict::Allow) {
                earlier.subject = Subject::Other("a later `*` overrides it");
            }
        }
        permissions.push(Permission::new(format!("{tool}: {pattern}"), verdict, subject));
    }
    let agents = ["agent", "agents"].iter().filter_map(|key| settings[key].as_object()).flatten();
    for (name, _) in agents.filter(|(_, agent)| entries(agent).is_none_or(|it| !it.is_empty())) {
        let subject = Subject::Other("the gate cannot tell opencode's agents apart");
        permissions.push(Permission::new(format!("agent {name}"), Verdict::Ask, subject));
    }
    Some(permissions)
}

fn entries(settings: &Value) -> Option<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    for (tool, given) in members(&settings["permission"]) {
        entries.extend(members(given).into_iter().map(|(pattern, it)| (tool, pattern, it)));
    }
    for rule in settings["permissions"].as_array().into_iter().flatten() {
        entries.push((rule["action"].as_str()?, rule["resource"].as_str()?, &rule["effect"]));
    }
    Some(entries)
}

/// A lone decision holds for everything.
fn members(given: &Value) -> Vec<(&str, &Value)> {
    match given {
        Value::Null => Vec::new(),
        Value::Object(members) => members.iter().map(|(key, value)| (&**key, value)).collect(),
        decision => vec![("*", decision)],
    }
}

fn subject(tool: &str, pattern: &str) -> Subject {
    let is_shell = ["bash", "shell"].iter().any(|name| wildcard(tool, name));
    let path = pattern.strip_prefix("$HOME/").map_or(pattern.into(), |inner| format!("~/{inner}"));
    match (tool, pattern) {
        (_, "*") if is_shell => Subject::Default,
        _ if is_shell => Subject::Command(pattern.trim().to_owned()),
        ("read" | "edit", "*") => Subject::Other("it names no file"),
        ("read", _) => files(Kind::Read, &path),
        ("edit", _) => files(Kind::Write, &path),
        _ => OTHER_TOOL,
    }
}

/// Its `*` crosses folders, which ours does only as `**`.
fn files(kind: Kind, path: &str) -> Subject {
    let path = with_lone_double_stars(path.trim_start_matches("./"));
    if path.split('/').any(|name| name.trim_matches('*').contains('*')) {
        return Subject::Other("a `*` within a name may cross folders there, and cannot here");
    }
    let path = path.replace("**", "*").replace("*/", "*/**/").replace("/*", "/**/*");
    let start = if path.starts_with('*') { "**/" } else { "" };
    Subject::Files(kind, vec![format!("{start}{path}")])
}
