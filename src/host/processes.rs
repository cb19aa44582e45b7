//! The running processes, through the tools that Linux and macOS share.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::Instant;

use crate::os;

/// The name of each process, by its id. Arguments may hold secrets, so they are never asked for.
pub fn processes(deadline: Instant) -> Option<BTreeMap<u32, String>> {
    let mut ps = system_tool("ps");
    let (status, output) =
        os::output_by(ps.args(["-A", "-o", "pid=", "-o", "ucomm="]), &[], deadline)?;
    let process = |line: &str| {
        let (id, name) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, name.trim().to_owned()))
    };
    status.success().then(|| String::from_utf8_lossy(&output).lines().filter_map(process).collect())
}

/// The ids that `pkill` would pick with these flags and this pattern.
pub fn matching_processes(flags: &[&str], pattern: &str, deadline: Instant) -> Option<Vec<u32>> {
    const NO_MATCH: i32 = 1;
    let mut pgrep = system_tool("pgrep");
    let (status, output) = os::output_by(pgrep.args(flags).args(["--", pattern]), &[], deadline)?;
    let ids = String::from_utf8_lossy(&output).lines().map(|id| id.parse().ok()).collect();
    if matches!(status.code(), Some(0 | NO_MATCH)) { ids } else { None }
}

fn system_tool(name: &str) -> Command {
    let mut tool = Command::new(name);
    tool.env_clear().env("PATH", "/usr/bin:/bin:/run/current-system/sw/bin");
    tool
}
