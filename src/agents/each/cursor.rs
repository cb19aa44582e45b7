//! Cursor.

use serde_json::{Value, json};

use crate::agents::description::{Agent, Hooks, Lines, USUAL};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::payload::{HookEvent, Payload};
use crate::agents::reply::Reply;
use crate::agents::tools::Tool::*;
use crate::syntax::Shell;

pub static AGENT: Agent = Agent {
    name: "cursor",
    folder: |places| places.home.join(".cursor"),
    project_folder: ".cursor",
    hook_file: "hooks.json",
    hooks: Hooks::Entries(|Lines { deciding, listening, matcher }| {
        let for_shell = json!({"command": deciding, "timeout": AGENT_TIMEOUT, "failClosed": true});
        let mut for_files = for_shell.clone();
        for_files["matcher"] = matcher.trim_start_matches("Shell|").into();
        vec![
            ("beforeShellExecution", for_shell),
            ("preToolUse", for_files),
            ("sessionStart", json!({"command": listening, "timeout": EVENT_TIMEOUT})),
        ]
    }),
    empty_file: "{\n  \"version\": 1\n}\n",
    step_left: Some("This hook has never been run with Cursor; try it."),
    is_tested: false,
    has_sent: |payload| !payload.workspace_roots.is_empty() || payload.conversation_id.is_some(),
    tools: &[("Shell", Runs), ("Read", Reads), ("Grep", Searches), ("Write|Delete", Writes)],
    root: |Payload { workspace_roots: roots, cwd, .. }| {
        roots.iter().find(|root| cwd.starts_with(root)).or(roots.first()).cloned()
    },
    folder_keys: &["working_directory", "cwd"],
    shell: |_, _| Shell::BashOrZsh,
    reply,
    ..USUAL
};

fn reply(reply: Reply, _: HookEvent) -> Value {
    let reason = match reply {
        // With `failClosed`, silence blocks; and `allow` leaves Cursor's own prompt in place.
        Reply::NoOpinion
        | Reply::Allow(_)
        | Reply::Status(_)
        | Reply::Context(_)
        | Reply::Launcher(_) => {
            return json!({"permission": "allow"});
        }
        Reply::Rewrite(input) => {
            format!("The person edited the command. Run this instead: {}", input["command"])
        }
        Reply::Ask(reason) | Reply::Deny(reason) | Reply::Stop(reason) => reason,
    };
    json!({"permission": "deny", "user_message": reason, "agent_message": reason})
}
