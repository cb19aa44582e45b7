//! The log, and what is learnt from it.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::pty::Tty;

const LOG: &str = "~/.local/state/bash-confirm/log.jsonl";

fn records(fixture: &Fixture) -> Vec<Value> {
    fixture.read(LOG).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn each_decision_is_one_private_line() {
    let fixture = Fixture::new();
    fixture.judge(&["--session", "s"], "ls\npwd");
    Tty::asking(&fixture, &[], "API_TOKEN=hunter22 git push").answer("5");
    let [allowed, blocked] = &records(&fixture)[..] else { panic!("{}", fixture.read(LOG)) };
    let expected = json!({"time": allowed["time"], "session": "s", "directory": fixture.project, "command": "ls\npwd", "effects": ["read"], "verdict": "allow", "outcome": "allowed", "by": "profile"});
    assert_eq!(*allowed, expected);
    assert_eq!(
        [&blocked["command"], &blocked["outcome"], &blocked["by"]],
        ["API_TOKEN=*** git push", "blocked", "person"]
    );
    assert!(blocked["waitedMs"].is_u64());
    assert_eq!(fixture.path(LOG).metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn it_can_be_off_or_broken_without_changing_a_verdict() {
    let fixture = Fixture::new();
    fixture.settings(json!({"log": {"enabled": false}}));
    fixture.verdict("ls");
    assert!(!fixture.path(LOG).exists());
    fixture.settings(json!({}));
    std::fs::create_dir_all(fixture.path(LOG)).unwrap();
    assert_eq!([fixture.verdict("ls"), fixture.verdict("frob")], ["allow", "ask"]);
    fixture.run(&["debug"]).expect(0, &["the log cannot be written"]);
}

#[test]
fn it_is_capped_and_loses_no_line_to_other_writers() {
    let fixture = Fixture::new();
    fixture.write("~/.local/state/bash-confirm/log.1.jsonl", "old\n");
    fixture.write(LOG, " ".repeat((8 << 20) - 1000) + "\n{\"time\":\"cut sho");
    std::thread::scope(|threads| {
        for number in 0..24 {
            let fixture = &fixture;
            threads.spawn(move || fixture.verdict(&format!("echo {number} {}", "x".repeat(9000))));
        }
    });
    fixture.verdict("ls");
    assert!(
        fixture.read(LOG).len() < 200_000
            && !fixture.read("~/.local/state/bash-confirm/log.1.jsonl").starts_with("old")
    );
    assert_eq!(fixture.run(&["log", "-n", "0"]).stdout.lines().count(), 25);
}

#[test]
fn log_filters_and_counts() {
    let fixture = Fixture::new();
    for command in ["ls", "pwd", "echo '\x1b[2J\u{202e}'", "git push", "git push -f", "rm -rf /"] {
        fixture.judge(&["--session", &command[..2]], command);
    }
    for (filter, count) in [
        (&[][..], 6),
        (&["-n", "2"], 2),
        (&["push"], 2),
        (&["--outcome", "blocked"], 3),
        (&["--asked"], 2),
        (&["--effect", "force-push"], 1),
        (&["--session", "gi"], 2),
        (&["--since", "1h", "--here"], 6),
    ] {
        let shown = fixture.run(&[&["log"], filter].concat()).stdout;
        assert!(
            shown.lines().count() == count && !shown.contains(['\x1b', '\u{202e}']),
            "{filter:?}: {shown}"
        );
    }
    assert_eq!(fixture.run(&["log", "--json", "echo"]).json()["command"], "echo '\x1b[2J\u{202e}'");
    fixture
        .run(&["log", "--stats"])
        .expect(0, &["6 decisions", "prompts saved          3   50%", "2  git push"]);
}

#[test]
fn a_long_log_is_read_as_far_back_as_needed() {
    let fixture = Fixture::new();
    let oldest = "echo \"é\\😀\"";
    for command in [oldest, "pwd"] {
        fixture.verdict(command);
    }
    let lines = fixture.read(LOG);
    let (first, second) = lines.split_at(lines.find('\n').unwrap() + 1);
    fixture.write("~/.local/state/bash-confirm/log.1.jsonl", [first, &second.repeat(999)].concat());
    fixture.write(LOG, second);
    for (limit, count) in [("1", 1), ("20", 20), ("900", 900), ("2000", 1001)] {
        assert_eq!(fixture.run(&["log", "-n", limit]).stdout.lines().count(), count);
    }
    let found = fixture.run(&["log", "--json", "\"é\\"]);
    assert!(found.stdout.is_ascii() && found.json()["command"] == oldest, "{found:?}");
}

#[test]
fn suggest_proposes_narrow_rules_and_nothing_that_was_blocked() {
    let fixture = Fixture::new();
    let asked = [
        ("cargo test", "1"),
        ("cargo test -p a | tail", "1"),
        ("cargo test", "1"),
        ("curl localhost/a", "1"),
        ("curl localhost/b", "1"),
        ("git fetch", "1"),
        ("git fetch", "1"),
        ("git fetch --all", "5"),
        ("git push", "1"),
        ("git push", "1"),
        ("python3 -c 1", "1"),
        ("python3 -c 1", "1"),
    ];
    for (command, key) in asked {
        Tty::asking(&fixture, &[], command).answer(key);
    }
    let shown = fixture.run(&["suggest"]).stdout;
    let rules: Vec<_> = shown.lines().filter(|line| line.starts_with('{')).collect();
    assert_eq!(
        rules,
        [
            r#"{"command":"cargo test","effect":"run","verdict":"allow"}"#,
            r#"{"command":"curl","effect":"network","host":"localhost","verdict":"allow"}"#
        ]
    );
    assert!(
        shown.contains("would have saved 3 questions") && shown.contains("cargo test -p a | tail"),
        "{shown}"
    );
    assert!(!fixture.path(".pi").exists());
    fixture.run(&["whitelist", "add-pattern", "^curl localhost"]).expect(0, &[]);
    assert!(!fixture.run(&["suggest"]).expect(0, &["cargo test"]).stdout.contains("curl"));
    fixture.run(&["whitelist", "clear"]).expect(0, &[]);

    let mut tty = Tty::gate(&fixture, &["suggest"]);
    tty.wait_for("cargo test")
        .send("y")
        .wait_for("curl")
        .answer("\r")
        .expect(0, &["Added to .pi/settings.json"]);
    assert_eq!(
        ["cargo test --all", "cargo run", "curl localhost"].map(|command| fixture.verdict(command)),
        ["allow", "ask", "ask"]
    );
    assert!(!fixture.run(&["suggest"]).stdout.contains("cargo"));
}
