//! Which of each agent's tools run shell text or touch files, and what a call to one asks for.

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::Value;

use super::Agent;
use crate::analysis::{FileAction, FileUse, ToolSearch};
use crate::catalog::{Language, Trait, Traits};
use crate::languages::{Fact, Finding, read_code};
use crate::text::is_listed;

pub enum Action {
    /// Text for the shell that the agent uses.
    Command(String),
    Powershell(String),
    Files(FileUse),
}

#[derive(Clone, Copy)]
enum Tool {
    Runs,
    RunsPowershell,
    /// Has other uses, without a command.
    MayRun,
    Reads,
    /// Needs no path.
    Searches,
    Writes,
    /// Looks for the file elsewhere if it is missing.
    Replaces,
    Patches,
}

const PATH_KEYS: [&str; 6] =
    ["file_path", "filePath", "notebook_path", "path", "paths", "dir_path"];
const GLOB_KEYS: [&str; 4] = ["glob", "include", "include_pattern", "file_pattern"];
const PATCH_KEYS: [&str; 4] = ["command", "patchText", "patch", "input"];

fn tools_of(agent: Agent) -> &'static [(&'static str, Tool)] {
    use Tool::*;
    match agent {
        Agent::Claude => &[
            ("Bash", Runs),
            ("Monitor", MayRun),
            ("PowerShell", RunsPowershell),
            ("Read", Reads),
            ("Grep", Searches),
            ("Write|Edit|MultiEdit|NotebookEdit", Writes),
        ],
        Agent::Codex => &[("Bash", Runs), ("apply_patch", Patches)],
        Agent::Gemini => &[
            ("run_shell_command", Runs),
            ("read_file", Reads),
            ("grep_search", Searches),
            ("write_file", Writes),
            ("replace", Replaces),
        ],
        Agent::Copilot => &[
            ("bash", Runs),
            ("powershell", RunsPowershell),
            ("view", Reads),
            ("grep|rg", Searches),
            ("create|edit", Writes),
            ("apply_patch", Patches),
        ],
        Agent::Cursor => {
            &[("Shell", Runs), ("Read", Reads), ("Grep", Searches), ("Write|Delete", Writes)]
        }
        Agent::Pi | Agent::Opencode | Agent::Connectonion => &[
            ("bash", Runs),
            ("powershell", RunsPowershell),
            ("read|read_file", Reads),
            ("grep", Searches),
            ("write|edit|multiedit|multi_edit", Writes),
            ("apply_patch", Patches),
        ],
    }
}

/// A regular expression for the tools that are judged.
pub fn matcher(agent: Agent) -> String {
    tools_of(agent).iter().map(|(names, _)| *names).collect::<Vec<_>>().join("|")
}

fn tool_named(agent: Agent, name: &str) -> Option<Tool> {
    let listed = tools_of(agent).iter().find(|(names, _)| names.split('|').any(|own| own == name));
    listed.map(|&(_, tool)| tool)
}

/// The first agent that has such a tool.
pub fn owner_of(name: &str) -> Option<Agent> {
    Agent::value_variants().iter().copied().find(|&agent| is_known(agent, name))
}

pub fn is_known(agent: Agent, name: &str) -> bool {
    tool_named(agent, name).is_some()
}

/// `None` for a call that is not the gate's business.
pub fn action(agent: Agent, name: &str, input: &Value) -> Result<Option<Action>> {
    let Some(tool) = tool_named(agent, name) else { return Ok(None) };
    let paths = texts_under(input, &PATH_KEYS);
    let (action, paths) = match tool {
        Tool::MayRun if input["command"].is_null() => return Ok(None),
        Tool::Runs | Tool::MayRun => return Ok(Some(Action::Command(command(input)?))),
        Tool::RunsPowershell => return Ok(Some(Action::Powershell(command(input)?))),
        Tool::Reads => (FileAction::Read, paths),
        Tool::Searches if paths.is_empty() => (search(agent, input), vec![".".to_owned()]),
        Tool::Searches => (search(agent, input), paths),
        Tool::Replaces if input["old_string"] != "" => (FileAction::WriteOrFind, paths),
        Tool::Writes | Tool::Replaces => (FileAction::Write, paths),
        Tool::Patches => {
            let patch =
                input.as_str().map_or(texts_under(input, &PATCH_KEYS).join("\n"), str::to_owned);
            (FileAction::Write, patched_files(&patch))
        }
    };
    // There a user names the tools, and a `write` may have nothing to do with files.
    if paths.is_empty() && agent == Agent::Connectonion {
        return Ok(None);
    }
    ensure!(!paths.is_empty(), "the call to {name} names no file");
    Ok(Some(Action::Files(FileUse { action, paths })))
}

fn texts_under(input: &Value, keys: &[&str]) -> Vec<String> {
    let values = keys.iter().flat_map(|key| match &input[key] {
        Value::Array(several) => &several[..],
        one => std::slice::from_ref(one),
    });
    values.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The agents' search tools are ripgrep, with hidden files included, or work as it does.
fn search(agent: Agent, input: &Value) -> FileAction {
    let is_on = |key| input.get(key).is_some_and(|value| *value != false && !value.is_null());
    let mode = input["output_mode"].as_str();
    let wants_names = input["names_only"] == true
        || mode.is_some_and(|mode| is_listed("files_with_matches files count", mode));
    let names_by_default = matches!(agent, Agent::Claude | Agent::Copilot | Agent::Connectonion);
    let traits = [
        (Trait::Extended, true),
        (Trait::SkipsIgnored, agent != Agent::Connectonion && !is_on("no_ignore")),
        (Trait::Fixed, input["literal"] == true || input["fixed_strings"] == true),
        (Trait::Inverted, is_on("multiline")),
        (Trait::NamesOnly, wants_names),
    ];
    let mut globs = texts_under(input, &GLOB_KEYS);
    globs.retain(|glob| !glob.is_empty());
    // Claude Code takes spaces, and commas outside braces, to separate several.
    let several = globs
        .iter()
        .flat_map(|glob| glob.split_whitespace())
        .flat_map(|glob| glob.split(|c| c == ',' && !glob.contains('{')));
    let several: Vec<_> =
        several.filter(|part| !globs.iter().any(|glob| glob == part)).map(str::to_owned).collect();
    // What cannot be taken apart may let any file through.
    let is_tangled = globs.iter().any(|glob| {
        glob.contains("},")
            || glob.split('{').next().is_some_and(|start| start.contains(',') && start != glob)
    });
    FileAction::Search(ToolSearch {
        pattern: input["pattern"].as_str().map(str::to_owned),
        globs: if is_tangled { vec!["*".to_owned()] } else { [globs, several].concat() },
        traits: traits
            .into_iter()
            .filter(|&(_, holds)| holds)
            .fold(Traits::default(), |all, (one, _)| all.with(one)),
        prints_lines: !wants_names && (mode.is_some() || !names_by_default),
    })
}

fn command(input: &Value) -> Result<String> {
    let text = input["command"].as_str().context("the tool call has no command")?;
    ensure!(
        !text.contains('\0'),
        "the command holds a NUL byte, which shells read in different ways"
    );
    Ok(text.to_owned())
}

fn patched_files(patch: &str) -> Vec<String> {
    let file =
        |finding: Finding| if let Fact::Value(_, path) = finding.fact { Some(path) } else { None };
    read_code(Language::Patch, patch).into_iter().filter_map(file).collect()
}
