//! Gemini CLI.

use serde_json::{Value, json};

use crate::agents::description::{Agent, Hooks, OffSwitch, USUAL, event_group, hook_group, moved};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::payload::HookEvent;
use crate::agents::reply::Reply;
use crate::agents::tools::Tool;
use crate::host::path_in;
use crate::places::AgentHome;

pub static AGENT: Agent = Agent {
    name: "gemini",
    folder: |places| moved(AgentHome::GEMINI, places).join(".gemini"),
    project_folder: ".gemini",
    hooks: Hooks::Entries(|command, matcher| {
        vec![
            ("BeforeTool", hook_group(command, matcher, AGENT_TIMEOUT * 1000, false)),
            ("SessionStart", event_group(command, EVENT_TIMEOUT * 1000)),
        ]
    }),
    off_switch: Some(OffSwitch {
        pointer: "/hooksConfig/enabled",
        is_off: false,
        files: [".gemini/settings.json", "settings.json"],
    }),
    has_sent: |payload| payload.hook_event_name.as_deref() == Some("BeforeTool"),
    tools: &[
        ("run_shell_command", Tool::Runs),
        ("read_file", Tool::Reads),
        ("grep_search", Tool::Searches),
        ("write_file", Tool::Writes),
        ("replace", Tool::Replaces),
    ],
    root: |_| path_in("GEMINI_PROJECT_DIR"),
    folder_keys: &["dir_path"],
    notice_key: Some("systemMessage"),
    reply,
    ..USUAL
};

fn reply(reply: Reply, _: HookEvent) -> Value {
    match reply {
        Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) => Value::Null,
        Reply::Rewrite(input) => {
            json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}})
        }
        Reply::Ask(reason) | Reply::Deny(reason) | Reply::Stop(reason) => {
            json!({"decision": "deny", "reason": reason})
        }
    }
}
