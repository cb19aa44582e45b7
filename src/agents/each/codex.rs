//! Codex.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use crate::agents::description::{Agent, Hooks, Lines, USUAL, event_group, hook_group, moved};
use crate::agents::hook_line::{AGENT_TIMEOUT, EVENT_TIMEOUT};
use crate::agents::permissions;
use crate::agents::tools::Tool;
use crate::gate::{Oversight, Restraint};
use crate::os;
use crate::places::AgentHome;
use crate::syntax::Shell;

pub static AGENT: Agent = Agent {
    name: "codex",
    folder: |places| moved(AgentHome::CODEX, places),
    project_folder: ".codex",
    permissions: Some(permissions::codex::read),
    transcripts: &["sessions", "archived_sessions"],
    hook_file: "hooks.json",
    hooks: Hooks::Entries(|Lines { deciding, listening, matcher }| {
        vec![
            ("PreToolUse", hook_group(deciding, matcher, AGENT_TIMEOUT, true)),
            ("PostToolUse", hook_group(listening, matcher, EVENT_TIMEOUT, false)),
            ("SessionStart", event_group(listening, EVENT_TIMEOUT)),
            ("UserPromptSubmit", event_group(listening, EVENT_TIMEOUT)),
        ]
    }),
    step_left: Some(
        "Start Codex and trust the hooks under /hooks. Until then Codex skips them without a word.",
    ),
    caveat: "; Codex runs it only once trusted under /hooks",
    has_sent: |payload| payload.turn_id.is_some(),
    tools: &[("Bash", Tool::Runs), ("apply_patch", Tool::Patches)],
    // Its `cwd` is the model's choice, but it starts its hooks where it was started itself.
    start: |_| env::current_dir(),
    // Its model can choose a shell for each call, and the hook is not told.
    shell: |_, _| Shell::BashOrZsh,
    oversight: |payload, _| {
        let transcript = payload.transcript_path.clone();
        let restraint =
            move || transcript.as_deref().and_then(sandbox).unwrap_or(Restraint::Nothing);
        // It takes a bare `allow` for a failure of the hook, so that is never said.
        Oversight { restraint: Some(Box::new(restraint)), ..Oversight::default() }
    },
    reply: |reply, _| reply.hook_specific(),
    takes_codes: true,
    reports_back: true,
    notice_key: Some("systemMessage"),
    minds_foreign_keys: true,
    ..USUAL
};

/// What its sandbox holds back. Its `permission_mode` says `default` even when that is off.
fn sandbox(transcript: &Path) -> Option<Restraint> {
    let file = os::open_regular(transcript).ok()?;
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    let turns = lines
        .filter(|line| line.contains("\"turn_context\""))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
        .filter(|record| record["type"] == "turn_context");
    let policy = turns.last()?["payload"]["sandbox_policy"].take();
    let closes_network = policy.get("network_access").is_none_or(|access| *access == false);
    (policy["type"] == "read-only" || policy["type"] == "workspace-write")
        .then_some(if closes_network { Restraint::All } else { Restraint::AllButNetwork })
}
