//! Whether Codex has its sandbox on. Its `permission_mode` says `default` even when it does not.

use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use crate::os;

pub fn is_sandboxed(transcript: &Path) -> bool {
    let Ok(file) = os::open_regular(transcript) else { return false };
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    let turns = lines
        .filter(|line| line.contains("\"turn_context\""))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
        .filter(|record| record["type"] == "turn_context");
    turns.last().is_some_and(|turn| {
        let sandbox = &turn["payload"]["sandbox_policy"]["type"];
        sandbox == "read-only" || sandbox == "workspace-write"
    })
}
