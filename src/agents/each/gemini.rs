//! Gemini CLI.

use serde_json::{Value, json};

use crate::agents::description::{
    Agent, Hooks, Lines, OffSwitch, USUAL, event_group, hook_group, moved,
};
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
    hooks: Hooks::Entries(|Lines { deciding, listening, matcher }| {
        vec![
            ("BeforeTool", hook_group(deciding, matcher, AGENT_TIMEOUT * 1000, false)),
            ("AfterTool", hook_group(listening, matcher, EVENT_TIMEOUT * 1000, false)),
            ("SessionStart", event_group(listening, EVENT_TIMEOUT * 1000)),
            ("BeforeAgent", event_group(listening, EVENT_TIMEOUT * 1000)),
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
    takes_codes: true,
    reports_back: true,
    notice_key: Some("systemMessage"),
    reply,
    ..USUAL
};

fn reply(reply: Reply, _: HookEvent) -> Value {
    match reply {
        Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) | Reply::Launcher(_) => Value::Null,
        Reply::Context(text) => {
            json!({"hookSpecificOutput": {"hookEventName": "BeforeAgent", "additionalContext": text}})
        }
        Reply::Rewrite(input) => {
            json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}})
        }
        Reply::Ask(reason) | Reply::Deny(reason) | Reply::Stop(reason) => {
            json!({"decision": "deny", "reason": reason})
        }
    }
}
