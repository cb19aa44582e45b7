//! Which of each agent's tools run shell text or touch files, and what a call to one asks for.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::Agent;
use crate::analysis::FileUse;
use crate::analysis::readers::{Fact, Finding, read_code};
use crate::catalog::Language;
use crate::syntax::Shell;

pub enum Action {
    Command(String, Shell),
    Files(FileUse),
}

#[derive(Clone, Copy)]
enum Tool {
    Runs(Shell),
    /// Has other uses, without a command.
    MayRun,
    Reads,
    /// Needs no path.
    Searches,
    Writes,
    Patches,
}

const PATH_KEYS: [&str; 6] =
    ["file_path", "filePath", "notebook_path", "path", "paths", "dir_path"];
const PATCH_KEYS: [&str; 4] = ["command", "patchText", "patch", "input"];

fn tools_of(agent: Agent) -> &'static [(&'static str, Tool)] {
    use Tool::*;
    const BASH: Tool = Runs(Shell::Bash);
    const POWERSHELL: Tool = Runs(Shell::Powershell);
    match agent {
        Agent::Claude => &[
            ("Bash", BASH),
            ("Monitor", MayRun),
            ("PowerShell", POWERSHELL),
            ("Read", Reads),
            ("Grep", Searches),
            ("Write|Edit|MultiEdit|NotebookEdit", Writes),
        ],
        Agent::Codex => &[("Bash", BASH), ("apply_patch", Patches)],
        Agent::Gemini => &[
            ("run_shell_command", BASH),
            ("read_file", Reads),
            ("grep_search", Searches),
            ("write_file|replace", Writes),
        ],
        Agent::Copilot => &[
            ("bash", BASH),
            ("powershell", POWERSHELL),
            ("view", Reads),
            ("grep", Searches),
            ("create|edit", Writes),
            ("apply_patch", Patches),
        ],
        Agent::Cursor => &[("Shell", BASH), ("Read", Reads), ("Write|Delete", Writes)],
        Agent::Pi | Agent::Opencode | Agent::Connectonion => &[
            ("bash", BASH),
            ("powershell", POWERSHELL),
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

/// `None` for a call that is not the gate's business.
pub fn action(agent: Agent, name: &str, input: &Value) -> Result<Option<Action>> {
    let listed = tools_of(agent).iter().find(|(names, _)| names.split('|').any(|own| own == name));
    let Some(&(_, tool)) = listed else { return Ok(None) };
    let under = |keys: &[&str]| -> Vec<String> {
        let values = keys.iter().flat_map(|key| match &input[key] {
            Value::Array(several) => &several[..],
            one => std::slice::from_ref(one),
        });
        values.filter_map(Value::as_str).map(str::to_owned).collect()
    };
    let mut paths = match tool {
        Tool::MayRun if input["command"].is_null() => return Ok(None),
        Tool::Searches if under(&PATH_KEYS).is_empty() => return Ok(None),
        Tool::MayRun => return command(input, Shell::Bash),
        Tool::Runs(shell) => return command(input, shell),
        Tool::Reads | Tool::Searches | Tool::Writes => under(&PATH_KEYS),
        Tool::Patches => {
            patched_files(&input.as_str().map_or(under(&PATCH_KEYS).join("\n"), str::to_owned))
        }
    };
    // There a user names the tools, and a `write` may have nothing to do with files.
    if paths.is_empty() && agent == Agent::Connectonion {
        return Ok(None);
    }
    ensure!(!paths.is_empty(), "the call to {name} names no file");
    if agent == Agent::Pi {
        // pi accepts a file in the forms that people mention one in.
        for path in &mut paths {
            *path = path.trim_start_matches('@').trim_start_matches("file://").to_owned();
        }
    }
    let writes = matches!(tool, Tool::Writes | Tool::Patches);
    Ok(Some(Action::Files(FileUse { writes, paths })))
}

fn command(input: &Value, shell: Shell) -> Result<Option<Action>> {
    let text = input["command"].as_str().context("the tool call has no command")?;
    ensure!(
        !text.contains('\0'),
        "the command holds a NUL byte, which shells read in different ways"
    );
    Ok(Some(Action::Command(text.to_owned(), shell)))
}

fn patched_files(patch: &str) -> Vec<String> {
    let file =
        |finding: Finding| if let Fact::Value(_, path) = finding.fact { Some(path) } else { None };
    read_code(Language::Patch, patch).into_iter().filter_map(file).collect()
}
