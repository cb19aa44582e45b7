//! Claude Code.

use std::env;
use std::rc::Rc;

use anyhow::Result;
use serde_json::{Value, json};

use crate::agents::description::{
    Agent, Hooks, Lines, OffSwitch, USUAL, event_group, hook_group, moved, shell_at,
};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::launcher::Launcher;
use crate::agents::payload::{HookEvent, Payload};
use crate::agents::permissions;
use crate::agents::reply::Reply;
use crate::agents::tools::Tool;
use crate::gate::{CallStart, Oversight, OwnDialog, Restraint, Skipped};
use crate::host::path_in;
use crate::places::{AgentHome, Places};

pub static AGENT: Agent = Agent {
    name: "claude",
    folder: |places| moved(AgentHome::CLAUDE, places),
    project_folder: ".claude",
    permissions: Some(permissions::claude::read),
    transcripts: &["projects"],
    hooks: Hooks::Entries(|Lines { deciding, listening, matcher }| {
        let group = |fails_closed| hook_group(deciding, matcher, AGENT_TIMEOUT, fails_closed);
        let after = ["PostToolUse", "PostToolUseFailure"]
            .map(|event| (event, hook_group(listening, matcher, EVENT_TIMEOUT, false)));
        let others = ["SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"]
            .map(|event| (event, event_group(listening, EVENT_TIMEOUT)));
        [("PreToolUse", group(true)), ("PermissionRequest", group(false))]
            .into_iter()
            .chain(after)
            .chain(others)
            .collect()
    }),
    off_switch: Some(OffSwitch {
        pointer: "/disableAllHooks",
        is_off: true,
        files: [".claude/settings.local.json .claude/settings.json", "settings.json"],
    }),
    tools: &[
        ("Bash", Tool::Runs),
        ("Monitor", Tool::MayRun),
        ("PowerShell", Tool::RunsPowershell),
        ("Read", Tool::Reads),
        ("Grep", Tool::FindsFiles),
        ("Write", Tool::Writes),
        ("Edit|MultiEdit|NotebookEdit", Tool::Edits),
    ],
    root: |_| path_in("CLAUDE_PROJECT_DIR"),
    shell: |_, _| shell_at(path_in("CLAUDE_CODE_SHELL")),
    oversight,
    reply,
    reports_back: true,
    launcher: Launcher::EnvFile,
    notice_key: Some("systemMessage"),
    minds_foreign_keys: true,
    ..USUAL
};

fn oversight(payload: &Payload, places: &Rc<Places>) -> Oversight {
    let mode = payload.permission_mode.as_str();
    let prompts = matches!(mode, "default" | "acceptEdits" | "dontAsk");
    let is_attended = env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|it| it == "1");
    // In `auto` its classifier looks at the command. In `plan` nothing is known to.
    let holds_back = prompts || mode == "auto";
    Oversight {
        restraint: holds_back.then_some(Box::new(|| Restraint::All)),
        dialog: match payload.event {
            HookEvent::PermissionRequest => OwnDialog::Open,
            _ if mode != "dontAsk" && is_attended => OwnDialog::First,
            _ => OwnDialog::LastResort,
        },
        is_headless: !is_attended,
        on_allow: match mode {
            _ if payload.leaves_sandbox() => Skipped::Nothing,
            _ if prompts || mode == "bypassPermissions" => Skipped::Prompt,
            _ => Skipped::Classifier,
        },
        would_prompt: (matches!(mode, "default" | "acceptEdits") && is_attended).then(|| {
            let places = places.clone();
            Box::new(move |calls: &[CallStart]| has_no_rule_for(calls, &places)) as _
        }),
        ..Oversight::default()
    }
}

/// Whether none of its `allow` rules could cover these calls, and its sandbox does not let them pass.
fn has_no_rule_for(calls: &[CallStart], places: &Places) -> bool {
    let may_cover = |rule: &str| {
        let pattern = rule.strip_prefix("Bash").map(|rest| rest.trim_matches(['(', ')']));
        pattern.is_some_and(|pattern| {
            pattern.is_empty()
                || pattern.starts_with('*')
                || calls.iter().any(|call| may_match(pattern, call))
        })
    };
    let has_none = |settings: Result<Value>| {
        settings.is_ok_and(|settings| {
            let mut rules = settings["permissions"]["allow"].as_array().into_iter().flatten();
            settings["sandbox"]["enabled"] != true
                && !rules.any(|rule| rule.as_str().is_some_and(may_cover))
        })
    };
    !calls.is_empty() && all_settings(places).all(has_none)
}

/// `acme status:*` cannot match `acme lint`. Any other rule that names the program may.
fn may_match(pattern: &str, &(program, next): &CallStart) -> bool {
    let rest = pattern.strip_prefix(program).and_then(|rest| rest.strip_prefix(' '));
    let subcommand = rest.and_then(|rest| rest.trim_end_matches(":*").split(' ').next());
    match subcommand.filter(|word| word.chars().all(|c| c.is_alphanumeric() || c == '-')) {
        Some(subcommand) => next == Some(subcommand),
        None => pattern.contains(program),
    }
}

/// Each of its settings files. One that is missing or empty is null.
fn all_settings(places: &Places) -> impl Iterator<Item = Result<Value>> {
    let files = permissions::claude::settings_files(places).into_iter();
    files.map(|(file, _)| permissions::read_json(&file).map(Option::unwrap_or_default))
}

/// In its own sandbox the state folder is read-only, so no ticket could be taken.
pub fn has_own_sandbox(places: &Places) -> bool {
    all_settings(places).any(|settings| settings.is_ok_and(|it| it["sandbox"]["enabled"] == true))
}

fn reply(reply: Reply, event: HookEvent) -> Value {
    let decision = match reply {
        reply if event != HookEvent::PermissionRequest => return reply.hook_specific(),
        Reply::Allow(_) => json!({"behavior": "allow"}),
        Reply::Rewrite(input) => json!({"behavior": "allow", "updatedInput": input}),
        Reply::Deny(reason) | Reply::Stop(reason) => json!({"behavior": "deny", "message": reason}),
        _ => return Value::Null,
    };
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}
