//! What Codex's sandbox holds back. Its `permission_mode` says `default` even when that is off.

use std::io::{BufRead, BufReader};
use std::path::Path;

use serde_json::Value;

use crate::os;

pub struct Sandbox {
    pub closes_network: bool,
}

/// `None` if it is off.
pub fn sandbox(transcript: &Path) -> Option<Sandbox> {
    let file = os::open_regular(transcript).ok()?;
    let lines = BufReader::new(file).lines().map_while(Result::ok);
    let turns = lines
        .filter(|line| line.contains("\"turn_context\""))
        .filter_map(|line| serde_json::from_str::<Value>(&line).ok())
        .filter(|record| record["type"] == "turn_context");
    let policy = turns.last()?["payload"]["sandbox_policy"].take();
    let closes_network = policy.get("network_access").is_none_or(|access| *access == false);
    (policy["type"] == "read-only" || policy["type"] == "workspace-write")
        .then_some(Sandbox { closes_network })
}
