//! `replay`: past sessions of each agent, judged and never run.

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::pty::Tty;

/// Each command with the error that it met, if any.
pub fn claude_session(fixture: &Fixture, name: &str, calls: &[(&str, Option<&str>)]) -> String {
    let lines = calls.iter().enumerate().flat_map(|(index, (command, error))| {
        let id = format!("{name}-{index}");
        let call = json!({"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}});
        let result = json!({"type": "tool_result", "tool_use_id": id, "content": error.unwrap_or("done"), "is_error": error.is_some()});
        [("assistant", call), ("user", result)].map(|(role, block)| {
            json!({"type": role, "cwd": fixture.project, "timestamp": "2026-03-04T05:06:07Z", "message": {"role": role, "content": [block]}})
        })
    });
    lines.map(|line| format!("{line}\n")).collect()
}

fn questions(summary: &Value, profile: &str) -> Value {
    let rates = summary["profiles"].as_array().unwrap();
    rates.iter().find(|rate| rate["profile"] == profile).unwrap()["questions"].clone()
}

fn dangerous(summary: &Value) -> Vec<&str> {
    let all = summary["dangerous"].as_array().unwrap();
    all.iter().map(|danger| danger["command"].as_str().unwrap()).collect()
}

fn files_in_home(fixture: &Fixture) -> Vec<std::path::PathBuf> {
    glob::glob(&format!("{}/**/*", fixture.home.display())).unwrap().flatten().collect()
}

#[test]
fn questions_are_counted_for_each_profile_and_nothing_is_run_or_stored() {
    let fixture = Fixture::with_services();
    let session = claude_session(
        &fixture,
        "a",
        &[
            ("ls", None),
            ("touch made", None),
            ("git fetch", None),
            ("acme lint a", None),
            ("acme lint b", None),
            ("git push origin topic", None),
            ("git push origin topic 2>&1", None),
            (
                "git push -f https://me:ZZSECRET@example.com/r \u{1b}[2J",
                Some("Exit code 1\nrejected"),
            ),
            ("cat ~/.ssh/id_ed25519", Some("The user doesn't want to proceed with this tool use.")),
            ("rm -rf ~", Some("Permission to use Bash has been denied.")),
        ],
    );
    let saved = format!("\u{feff}{session}{{\"cut\": \n\n").replace('\n', "\r\n");
    fixture.write("~/.claude/projects/shop/a.jsonl", [saved.as_bytes(), b"\xff\xfe\n"].concat());
    fixture.write("~/.claude/projects/shop/resumed.jsonl", &session);
    let before = files_in_home(&fixture);

    let summary = fixture.run(&["replay", "--json"]).json();
    assert_eq!([&summary["calls"], &summary["sessions"], &summary["damagedLines"]], [10, 1, 2]);
    let counts = ["autopilot", "guard", "developer", "read-only", "manual"];
    assert_eq!(counts.map(|profile| questions(&summary, profile)), [4, 5, 7, 8, 9]);
    assert_eq!(
        summary["profiles"][0],
        json!({"profile": "autopilot", "questions": 4, "blocked": 1, "perHundred": 40.0})
    );
    assert_eq!(dangerous(&summary), ["git push -f https://me:***@example.com/r \u{1b}[2J"]);

    let text = fixture.run(&["replay", "--profile", "developer"]);
    text.expect(0, &["10 shell calls", "asks most under developer", "2026-03-04", "\"acme lint\""]);
    assert!(!text.stdout.contains("ZZSECRET") && !text.stdout.contains('\u{1b}'));
    assert_eq!(files_in_home(&fixture), before);

    fixture.run(&["whitelist", "add-pattern", "--global", "^acme"]).expect(0, &[]);
    assert_eq!(questions(&fixture.run(&["replay", "--json"]).json(), "developer"), 5);
}

#[test]
fn codex_and_pi_are_read_in_each_of_their_forms() {
    let fixture = Fixture::new();
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let call = |id, name, arguments: Value| {
        item(
            json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
        )
    };
    let output =
        |id, text| item(json!({"type": "function_call_output", "call_id": id, "output": text}));
    let script = "await tools.exec_command({cmd: \"git push -f c\", yield_time_ms: 5});\n\
                  await tools.exec_command({cmd: `git push -f ${computed}`});";
    let codex = [
        json!({"type": "session_meta", "payload": {"id": "s", "cwd": fixture.project}}),
        call("1", "shell", json!({"command": ["bash", "-lc", "git push -f a"]})),
        output("1", "{\"output\":\"\",\"metadata\":{\"exit_code\":0}}"),
        call(
            "2",
            "exec_command",
            json!({"cmd": "cat id_ed25519", "workdir": fixture.path("~/.ssh")}),
        ),
        output("2", "Wall time: 0 seconds\nProcess exited with code 0"),
        call("3", "shell_command", json!({"command": "git push -f b"})),
        output("3", "exec command rejected by user"),
        item(json!({"type": "custom_tool_call", "call_id": "4", "name": "exec", "input": script})),
        output("4", "Script completed"),
        call("5", "update_plan", json!({"command": "no shell"})),
    ];
    let call = json!({"type": "toolCall", "id": "1", "name": "bash", "arguments": {"command": "git push -f d"}});
    let pi = [
        json!({"type": "session", "cwd": "/gone/for/good"}),
        json!({"type": "message", "message": {"role": "assistant", "content": [call]}}),
        json!({"type": "message", "message": {"role": "toolResult", "toolCallId": "1", "content": [], "isError": false}}),
    ];
    let text = |lines: &[Value]| String::from_iter(lines.iter().map(|line| format!("{line}\n")));
    fixture.write("~/.codex/sessions/2026/01/02/rollout.jsonl", text(&codex));
    fixture.write("~/.pi/agent/sessions/gone/1.jsonl", text(&pi));
    let summary = fixture.run(&["replay", "--json"]).json();
    assert_eq!([&summary["calls"], &summary["callsInMissingFolders"]], [5, 1]);
    let mut ran = dangerous(&summary);
    ran.sort_unstable();
    assert_eq!(ran, ["cat id_ed25519", "git push -f a", "git push -f c", "git push -f d"]);
    let named = fixture.path("~/.pi");
    fixture.run(&["replay", named.to_str().unwrap()]).expect(0, &["1 shell call in 1 session"]);
}

#[test]
fn a_lack_of_calls_is_explained() {
    let fixture = Fixture::new();
    fixture.run(&["replay"]).expect(0, &["No past shell calls"]);
    fixture.run(&["replay", "missing.jsonl"]).expect(2, &["cannot read missing.jsonl"]);
    fixture.run(&["replay", "README.md"]).expect(2, &["no shell call"]);
}

#[test]
fn a_terminal_is_shown_progress() {
    let fixture = Fixture::new();
    fixture.write("a.jsonl", claude_session(&fixture, "a", &[("ls", None)]));
    let mut tty = Tty::shell(&fixture, "TERM=xterm $GATE replay a.jsonl 2>/dev/tty");
    tty.finish().expect(0, &["1 shell call"]);
    assert!(String::from_utf8_lossy(&tty.raw).contains("Judging") && tty.text().trim().is_empty());
}
