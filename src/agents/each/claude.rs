//! Claude Code.

use std::env;

use serde_json::{Value, json};

use crate::agents::description::{
    Agent, Hooks, OffSwitch, USUAL, event_group, hook_group, moved, shell_at,
};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::payload::{HookEvent, Payload};
use crate::agents::reply::Reply;
use crate::agents::tools::Tool;
use crate::gate::{Oversight, OwnDialog, Restraint, Skipped};
use crate::host::path_in;
use crate::places::AgentHome;

pub static AGENT: Agent = Agent {
    name: "claude",
    folder: |places| moved(AgentHome::CLAUDE, places),
    project_folder: ".claude",
    hooks: Hooks::Entries(|command, matcher| {
        let group = |fails_closed| hook_group(command, matcher, AGENT_TIMEOUT, fails_closed);
        vec![
            ("PreToolUse", group(true)),
            ("PermissionRequest", group(false)),
            ("SessionStart", event_group(command, EVENT_TIMEOUT)),
        ]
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
    notice_key: Some("systemMessage"),
    minds_foreign_keys: true,
    ..USUAL
};

fn oversight(payload: &Payload) -> Oversight {
    let mode = payload.permission_mode.as_str();
    let prompts = matches!(mode, "default" | "acceptEdits" | "dontAsk");
    let is_attended = || env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|it| it == "1");
    // In `auto` its classifier looks at the command. In `plan` nothing is known to.
    let holds_back = prompts || mode == "auto";
    Oversight {
        restraint: holds_back.then_some(Box::new(|| Restraint::All)),
        dialog: match payload.event {
            HookEvent::PermissionRequest => OwnDialog::Open,
            _ if mode != "dontAsk" && is_attended() => OwnDialog::First,
            _ => OwnDialog::LastResort,
        },
        on_allow: match mode {
            _ if payload.leaves_sandbox() => Skipped::Nothing,
            _ if prompts || mode == "bypassPermissions" => Skipped::Prompt,
            _ => Skipped::Classifier,
        },
    }
}

fn reply(reply: Reply, event: HookEvent) -> Value {
    let decision = match reply {
        reply if event != HookEvent::PermissionRequest => return reply.before_tool_use(),
        Reply::Allow(_) => json!({"behavior": "allow"}),
        Reply::Rewrite(input) => json!({"behavior": "allow", "updatedInput": input}),
        Reply::Deny(reason) | Reply::Stop(reason) => json!({"behavior": "deny", "message": reason}),
        Reply::NoOpinion | Reply::Ask(_) | Reply::Status(_) => return Value::Null,
    };
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}
