//! Claude Code's `permissions`: lists of `Tool(specifier)`. A deny wins over an ask, and an ask over an allow.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::{OTHER_TOOL, Permission, RuleFile, Subject, read_json, with_lone_double_stars};
use crate::agents::description::moved;
use crate::effect::Kind;
use crate::places::{AgentHome, Places};
use crate::policy::Verdict;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Lists {
    allow: Vec<String>,
    ask: Vec<String>,
    deny: Vec<String>,
    additional_directories: Vec<String>,
}

/// Its settings files, each with whether it is the project's.
pub fn settings_files(places: &Places) -> [(PathBuf, bool); 4] {
    let managed = match cfg!(target_os = "macos") {
        true => "/Library/Application Support/ClaudeCode",
        false => "/etc/claude-code",
    };
    [
        (Path::new(managed).join("managed-settings.json"), false),
        (moved(AgentHome::CLAUDE, places).join("settings.json"), false),
        (places.root.join(".claude/settings.json"), true),
        (places.root.join(".claude/settings.local.json"), true),
    ]
}

pub fn read(places: &Places) -> Result<Vec<RuleFile>> {
    let mut files = Vec::new();
    for (path, is_projects) in settings_files(places) {
        let Some(settings) = read_json(&path)? else { continue };
        let lists = Option::<Lists>::deserialize(&settings["permissions"]).ok();
        let lists = lists.with_context(|| {
            format!("{}: `permissions` must hold lists of text in quotes", path.display())
        })?;
        let Lists { allow, ask, deny, additional_directories } = lists.unwrap_or_default();
        let folder = path.parent().filter(|_| !is_projects).map(|it| places.show_from_home(it));
        let mut permissions = Vec::new();
        for (verdict, list) in
            [(Verdict::Block, deny), (Verdict::Ask, ask), (Verdict::Allow, allow)]
        {
            for written in list {
                let subject = subject(written.trim(), folder.as_deref());
                permissions.push(Permission::new(written, verdict, subject));
            }
        }
        permissions.extend(additional_directories.into_iter().map(|folder| {
            let hint = "to have a folder count as the project, add it to the setting `roots`";
            let written = format!("additionalDirectories: {folder}");
            Permission::new(written, Verdict::Allow, Subject::Other(hint))
        }));
        files.push(RuleFile { path, is_projects, permissions });
    }
    Ok(files)
}

/// `folder` is that of a settings file that is not the project's.
fn subject(rule: &str, folder: Option<&str>) -> Subject {
    let (tool, specifier) = match rule.split_once('(') {
        Some((tool, rest)) => (tool, rest.strip_suffix(')').map(unescaped)),
        None => (rule, Some(String::new())),
    };
    match (tool, specifier.as_deref().map(str::trim)) {
        ("Bash" | "*", Some("" | "*" | ":*")) => Subject::AllCommands,
        ("Bash", Some(command)) => match command.strip_suffix(":*") {
            Some(prefix) => Subject::Command(format!("{} *", prefix.trim_end())),
            None => Subject::Command(command.to_owned()),
        },
        (_, None) => Subject::Other("its bracket is not closed"),
        ("Read" | "Edit" | "Write", Some("")) => Subject::Other("it names no file"),
        (_, Some("")) => OTHER_TOOL,
        ("Read" | "Grep" | "Glob", Some(path)) => files(Kind::Read, path, folder),
        ("Edit" | "Write" | "MultiEdit" | "NotebookEdit", Some(path)) => {
            files(Kind::Write, path, folder)
        }
        ("WebFetch", Some(host)) => {
            host.strip_prefix("domain:").map_or(OTHER_TOOL, |host| Subject::Host(host.to_owned()))
        }
        _ => OTHER_TOOL,
    }
}

fn unescaped(specifier: &str) -> String {
    specifier.replace(r"\(", "(").replace(r"\)", ")").replace(r"\\", r"\")
}

fn files(kind: Kind, path: &str, folder: Option<&str>) -> Subject {
    let path = with_lone_double_stars(path.trim_end_matches('/'));
    let globs = match path.strip_prefix('/') {
        Some(absolute) if absolute.starts_with('/') => vec![absolute.to_owned()],
        // It starts beside the user's settings file, though many who write it mean the project.
        Some(inner) => {
            let beside = folder.map(|folder| format!("{folder}/{inner}"));
            [inner.to_owned()].into_iter().chain(beside).collect()
        }
        None if path.starts_with('!') => return Subject::Other("a rule cannot have an exception"),
        None if path.starts_with("~/") => vec![path],
        // It starts where the agent was started, which may be any folder of the project.
        None => vec![format!("**/{}", path.trim_start_matches("./").trim_start_matches("**/"))],
    };
    Subject::Files(kind, globs)
}
