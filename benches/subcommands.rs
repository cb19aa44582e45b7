//! Times the subcommands that people type, on small and large inputs.
//!
//! `cargo bench --bench subcommands`. `GATE` names another binary to time.

#[allow(dead_code, reason = "only the throw-away project is needed")]
#[path = "../tests/it/fixture.rs"]
mod fixture;

use std::process::Stdio;
use std::time::Instant;
use std::{env, fs};

use fixture::{BINARY, Fixture};
use serde_json::json;

const ROUNDS: usize = 15;
const WHITELIST: &str = ".pi/bash-confirm-whitelist.json";

/// A home with a log, a whitelist and a script of so many lines.
fn home_with(log_lines: usize, entries: usize, script_lines: usize) -> Fixture {
    let fixture = Fixture::new();
    let time = bash_confirm::store::timestamp();
    let record = |n: usize| {
        // One in five asks, and half of those differ.
        let (command, effect, asked) = match n % 10 {
            0 => (format!("cargo test -p crate{n} | tail"), "run", Some("cargo test")),
            1 => ("git push origin main".to_owned(), "publish", Some("git push")),
            _ => (format!("grep -rn \"name{n}\" src | head -20"), "read", None),
        };
        let (verdict, by) = if asked.is_some() { ("ask", "person") } else { ("allow", "profile") };
        let record = json!({"time": time, "session": format!("session-{}", n / 500),
            "directory": fixture.project, "command": command, "effects": [effect],
            "verdict": verdict, "outcome": "allowed", "by": by, "asked": asked.as_slice()});
        record.to_string() + "\n"
    };
    let log: String = (0..log_lines).map(record).collect();
    fixture.write("~/.local/state/bash-confirm/log.jsonl", log);
    let entry = |n| match n % 2 {
        0 => json!({"type": "exact", "value": format!("tool deploy{n} --now"), "addedAt": time}),
        _ => {
            json!({"type": "pattern", "value": format!(r"^tool\s+deploy{n}\s+\w+$"), "addedAt": time})
        }
    };
    let entries: Vec<_> = (0..entries).map(entry).collect();
    fixture.write(WHITELIST, json!({"version": 2, "entries": entries}).to_string());
    fixture.run(&["run", "--profile", "developer", "-c", "date > README.md"]).expect(0, &[]);
    let journal = "~/.local/state/bash-confirm/undo/checkpoints.jsonl";
    let (line, id) =
        (fixture.read(journal), fixture.run(&["undo", "list", "--json"]).json()["id"].take());
    let checkpoint = |n| line.replace(id.as_str().unwrap(), &format!("{n:010x}"));
    fixture.write(journal, (0..log_lines).map(checkpoint).collect::<String>());
    fixture
        .write("~/script", "git status && grep -n main src/main.rs > out\n".repeat(script_lines));
    add_agent(&fixture, log_lines, entries.len());
    fixture
}

/// Claude Code, with so many past calls, all different, and so many rules.
fn add_agent(fixture: &Fixture, calls: usize, rules: usize) {
    let record = |n: usize| {
        let command = match n % 10 {
            0 => format!("git push origin topic{n}"),
            1 => format!("npm test -- case{n} 2>&1 | tail"),
            _ => format!("grep -n name{n} src/main.rs | head -20"),
        };
        let call = json!({"type": "tool_use", "id": n.to_string(), "name": "Bash", "input": {"command": command}});
        json!({"type": "assistant", "cwd": fixture.project, "message": {"content": [call]}})
            .to_string()
            + "\n"
    };
    for first in (0..calls).step_by(500) {
        let records = String::from_iter((first..calls.min(first + 500)).map(record));
        fixture.write(&format!("~/.claude/projects/shop/{first}.jsonl"), records);
    }
    let list = |word| Vec::from_iter((0..rules / 2).map(|n| format!("Bash(tool {word}{n}:*)")));
    let settings = json!({"permissions": {"allow": list("show"), "deny": list("drop")}});
    fixture.write("~/.claude/settings.json", settings.to_string());
    fixture.run(&["install", "claude"]).expect(0, &[]);
}

/// `input` is that of the round, and with none it is the script.
fn median_milliseconds(
    fixture: &Fixture,
    line: &str,
    input: impl Fn(usize) -> Option<String>,
) -> f64 {
    let run = |line: &str, input: &str| {
        let mut gate = fixture.program(env::var("GATE").unwrap_or(BINARY.to_owned()));
        gate.args(line.split(' ')).stdout(Stdio::null());
        gate.stdin(fs::File::open(fixture.path(input)).unwrap())
            .env("CLAUDE_CODE_SESSION_ATTENDED", "1");
        let started = Instant::now();
        assert!(gate.status().unwrap().success(), "{line}");
        started.elapsed().as_secs_f64() * 1e3
    };
    let round = |round: usize| {
        run(if line == "trust" { "untrust" } else { "trust" }, "~/script");
        let given = input(round).map(|text| fixture.write("~/input", text));
        run(&line.replace("NEW", &format!("frob{round}")), given.map_or("~/script", |()| "~/input"))
    };
    let rounds = if line == "replay" { 3 } else { ROUNDS };
    let mut times: Vec<_> = (0..rounds).map(round).collect();
    times.sort_by(f64::total_cmp);
    times[rounds / 2]
}

fn main() {
    let homes = [home_with(100, 10, 1), home_with(100_000, 1000, 1000)];
    println!(
        "small: 100 lines of log, checkpoints and past calls, 10 whitelist entries and rules, 1 line to explain"
    );
    println!("large: 100,000 of each, 1,000 entries and rules, 1,000 lines to explain\n");
    println!("| subcommand | small, median ms | large |\n|---|---|---|");
    for line in [
        "log",
        "log absent",
        "log -n 0",
        "log -n 0 --json",
        "log --stats",
        "suggest --no-prompt",
        "session list",
        "session status session-0",
        "whitelist list",
        "whitelist add NEW",
        "trust",
        "explain --stdin",
        "undo list",
        "undo list --cwd /",
        "undo show",
        "undo show 0000000000",
        "undo prune",
        "debug",
        "profile",
        "install --dry-run claude codex gemini pi",
        "import --dry-run",
        "replay",
    ] {
        let [small, large] = homes.each_ref().map(|home| median_milliseconds(home, line, |_| None));
        println!("| `{line}` | {small:.1} | {large:.1} |");
    }
    // In the order of a session. The same calls are asked about, and then reported as run.
    let events =
        "SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse Stop SessionEnd";
    for event in events.split(' ') {
        let decides = matches!(event, "PreToolUse" | "PermissionRequest");
        let line =
            format!("hook claude --profile autopilot{}", if decides { "" } else { " --listen" });
        let [small, large] = homes.each_ref().map(|home| {
            let payload = |round| {
                let payload = json!({"hook_event_name": event, "session_id": format!("s{round}"),
                    "tool_use_id": "call", "tool_name": "Bash", "tool_input": {"command": "acme status"},
                    "prompt": "Go on", "permission_mode": "bypassPermissions", "cwd": home.project});
                Some(payload.to_string())
            };
            median_milliseconds(home, &line, payload)
        });
        println!("| `hook claude`, {event} | {small:.1} | {large:.1} |");
    }
}
