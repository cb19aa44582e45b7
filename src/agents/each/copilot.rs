//! Copilot CLI.

use serde_json::json;

use crate::agents::description::{Agent, Hooks, Lines, OffSwitch, USUAL, moved};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::reply::Reply;
use crate::agents::tools::Tool;
use crate::gate::{Oversight, OwnDialog};
use crate::host::path_in;
use crate::os;
use crate::places::AgentHome;

pub static AGENT: Agent = Agent {
    name: "copilot",
    folder: |places| moved(AgentHome::COPILOT, places),
    project_folder: ".github",
    hook_file: "hooks/bash-confirm.json",
    hooks: Hooks::Entries(|Lines { deciding, listening, .. }| {
        let entry = |line, timeout| json!({"type": "command", "bash": line, "timeoutSec": timeout});
        let others = ["postToolUse", "sessionStart", "userPromptSubmitted", "sessionEnd"]
            .map(|event| (event, entry(listening, EVENT_TIMEOUT)));
        [("preToolUse", entry(deciding, AGENT_TIMEOUT))].into_iter().chain(others).collect()
    }),
    empty_file: "{\n  \"version\": 1\n}\n",
    off_switch: Some(OffSwitch {
        pointer: "/disableAllHooks",
        is_off: true,
        files: [PROJECT_FILES, "config.json settings.json"],
    }),
    has_sent: |payload| {
        let is_for_claude =
            payload.hook_event_name.as_deref() == Some("PreToolUse") && payload.turn_id.is_none();
        payload.copilot_tool.is_some() || is_for_claude && payload.timestamp.is_some()
    },
    tools: &[
        ("bash", Tool::Runs),
        ("powershell", Tool::RunsPowershell),
        ("view", Tool::Reads),
        ("grep|rg", Tool::FindsFiles),
        ("create", Tool::Writes),
        ("edit", Tool::Edits),
        ("apply_patch", Tool::Patches),
    ],
    root: |_| path_in("COPILOT_PROJECT_DIR"),
    // Its `allow` overrides the user's own deny rules, so that is never said.
    oversight: |_, _| {
        let dialog =
            if os::open_terminal().is_some() { OwnDialog::Watched } else { OwnDialog::LastResort };
        Oversight { dialog, ..Oversight::default() }
    },
    reports_back: true,
    reply: |reply, _| match reply {
        Reply::Rewrite(input) => json!({ "modifiedArgs": input }),
        reply => reply.permission(),
    },
    ..USUAL
};

const PROJECT_FILES: &str = "
    .github/copilot/settings.local.json .github/copilot/settings.json .claude/settings.local.json .claude/settings.json";
