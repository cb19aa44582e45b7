//! The kinds of tool that run shell text or touch files, and what a call to one asks for.

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::analysis::{FileAction, FileUse, ToolSearch};
use crate::catalog::{Language, Role, Trait, Traits};
use crate::languages::{Fact, LineFact, read_code};
use crate::syntax::ensure_no_nul;
use crate::text::is_listed;

pub enum ToolCall {
    /// Text for the shell that the agent uses.
    Command(String),
    Powershell(String),
    Files(FileUse),
}

#[derive(Clone, Copy)]
pub enum Tool {
    Runs,
    RunsPowershell,
    /// Has other uses, without a command.
    MayRun,
    Reads,
    /// Needs no path.
    Searches,
    /// The same, but shows only names unless it is asked for lines.
    FindsFiles,
    Writes,
    /// Changes a stretch of a file.
    Edits,
    /// Looks for the file elsewhere if it is missing.
    Replaces,
    Patches,
}

pub const PATH_KEYS: [&str; 6] =
    ["file_path", "filePath", "notebook_path", "path", "paths", "dir_path"];
const GLOB_KEYS: [&str; 4] = ["glob", "include", "include_pattern", "file_pattern"];
const PATCH_KEYS: [&str; 4] = ["command", "patchText", "patch", "input"];

/// `None` for a call that is not the gate's business. `is_users` if the agent's user wrote the tool.
pub fn read_call(tool: Tool, is_users: bool, input: &Value) -> Result<Option<ToolCall>> {
    let paths = texts_under(input, &PATH_KEYS);
    let (action, paths) = match tool {
        Tool::MayRun if input["command"].is_null() => return Ok(None),
        Tool::Runs | Tool::MayRun => return Ok(Some(ToolCall::Command(command(input)?))),
        Tool::RunsPowershell => return Ok(Some(ToolCall::Powershell(command(input)?))),
        Tool::Reads => (FileAction::Read, paths),
        Tool::Searches | Tool::FindsFiles => {
            let search = search(input, is_users || matches!(tool, Tool::FindsFiles), !is_users);
            (search, if paths.is_empty() { vec![".".to_owned()] } else { paths })
        }
        Tool::Replaces if input["old_string"] != "" => (FileAction::EditOrFind, paths),
        Tool::Edits => (FileAction::Edit, paths),
        Tool::Writes | Tool::Replaces => (FileAction::Write, paths),
        Tool::Patches => {
            let patch =
                input.as_str().map_or(texts_under(input, &PATCH_KEYS).join("\n"), str::to_owned);
            let (roles, paths): (Vec<_>, _) = patched_files(&patch).unzip();
            let only_edits = roles.iter().all(|role| *role == Role::Edit);
            (if only_edits { FileAction::Edit } else { FileAction::Write }, paths)
        }
    };
    if paths.is_empty() && is_users {
        return Ok(None);
    }
    ensure!(!paths.is_empty(), "the call names no file");
    Ok(Some(ToolCall::Files(FileUse { action, paths })))
}

fn texts_under(input: &Value, keys: &[&str]) -> Vec<String> {
    let values = keys.iter().flat_map(|key| match &input[key] {
        Value::Array(several) => &several[..],
        one => std::slice::from_ref(one),
    });
    values.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// The agents' search tools are ripgrep, with hidden files included, or work as it does.
fn search(input: &Value, names_by_default: bool, skips_ignored: bool) -> FileAction {
    let is_on = |key| input.get(key).is_some_and(|value| *value != false && !value.is_null());
    let mode = input["output_mode"].as_str();
    let wants_names = input["names_only"] == true
        || mode.is_some_and(|mode| is_listed("files_with_matches files count", mode));

    let traits = [
        (Trait::Extended, true),
        (Trait::SkipsIgnored, skips_ignored && !is_on("no_ignore")),
        (Trait::Fixed, input["literal"] == true || input["fixed_strings"] == true),
        (Trait::Inverted, is_on("multiline")),
        (Trait::NamesOnly, wants_names),
    ];
    let mut globs = texts_under(input, &GLOB_KEYS);
    globs.retain(|glob| !glob.is_empty());
    // Claude Code takes spaces, and commas outside braces, to separate several.
    let words = globs.iter().flat_map(|glob| glob.split_whitespace());
    let several = words.flat_map(|glob| glob.split(|c| c == ',' && !glob.contains('{')));
    let several: Vec<_> =
        several.filter(|part| !globs.iter().any(|glob| glob == part)).map(str::to_owned).collect();
    // What cannot be taken apart may let any file through.
    let has_early_comma = |glob: &str| glob.split_once('{').is_some_and(|it| it.0.contains(','));
    let is_tangled = globs.iter().any(|glob| glob.contains("},") || has_early_comma(glob));
    let traits = traits.into_iter().filter_map(|(one, holds)| holds.then_some(one));
    FileAction::Search(ToolSearch {
        pattern: input["pattern"].as_str().map(str::to_owned),
        globs: if is_tangled { vec!["*".to_owned()] } else { [globs, several].concat() },
        traits: traits.fold(Traits::default(), Traits::with),
        prints_lines: !wants_names && (mode.is_some() || !names_by_default),
    })
}

fn command(input: &Value) -> Result<String> {
    let text = input["command"].as_str().context("the tool call has no command")?;
    ensure_no_nul(text).map(|()| text.to_owned())
}

fn patched_files(patch: &str) -> impl Iterator<Item = (Role, String)> {
    let file = |finding: LineFact| {
        if let Fact::Value(role, path) = finding.fact { Some((role, path)) } else { None }
    };
    read_code(Language::Patch, patch).into_iter().filter_map(file)
}
