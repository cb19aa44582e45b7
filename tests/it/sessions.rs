//! Approvals for a session.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::pty::{MENU, Tty};

const ONE: [&str; 2] = ["--session", "one"];

fn approve(fixture: &Fixture, command: &str, key: &str) {
    Tty::asking(fixture, &ONE, command).answer(key).expect(0, &[]);
}

#[track_caller]
fn expect(fixture: &Fixture, verdicts: &[(&str, &str)]) {
    for (command, verdict) in verdicts {
        assert_eq!(fixture.judge(&ONE, command)["verdict"], *verdict, "{command}");
    }
}

#[test]
fn a_command_is_tied_to_its_text_folder_and_session() {
    let fixture = Fixture::new();
    approve(&fixture, "git push", "6");
    expect(
        &fixture,
        &[("git push", "allow"), ("git push origin", "ask"), ("cd src; git push", "ask")],
    );
    for options in [&["--session", "two"][..], &["--session", "one", "--cwd", "src"], &[]] {
        assert_eq!(fixture.judge(options, "git push")["verdict"], "ask", "{options:?}");
    }
    fixture
        .run(&["session", "status", "one"])
        .expect(0, &["1 approval", "command  git push", "expires in"]);
    fixture.run(&["session", "reset", "one"]).expect(0, &["0 approvals"]);
    expect(&fixture, &[("git push", "ask")]);
}

#[test]
fn a_scope_covers_nothing_graver_and_nothing_elsewhere() {
    let fixture = Fixture::new();
    approve(&fixture, "git push origin main && rm -r docs", "7");
    expect(
        &fixture,
        &[
            ("git push -u origin main", "allow"),
            ("git push origin other", "ask"),
            ("git push --force", "ask"),
            ("git fetch", "ask"),
            ("git -C ~/Documents push", "ask"),
            ("rm -r src README.md", "ask"),
            ("cd src && rm -rf ../docs", "allow"),
            ("rm -r ~/Documents", "ask"),
            ("rm -r outside/", "ask"),
            ("rm -r .git", "ask"),
            ("rm -rf .", "ask"),
            ("rm -r \"$X\"", "ask"),
            ("sudo rm -r src", "ask"),
            ("rm -r src; touch x", "ask"),
        ],
    );
}

#[test]
fn an_approval_lapses_when_its_script_changes() {
    for (command, file, key) in [
        ("sh job.sh", "job.sh", "6"),
        ("sh job.sh", "job.sh", "7"),
        ("make test", "Makefile", "6"),
        ("npm test", "package.json", "7"),
    ] {
        let fixture = Fixture::new();
        fixture.write("job.sh", "echo one\n");
        approve(&fixture, command, key);
        expect(&fixture, &[(command, "allow")]);
        fixture.write(file, fixture.read(file) + "\n");
        expect(&fixture, &[(command, "ask")]);
        fixture.run(&["session", "status", "one"]).expect(0, &["lapsed"]);
    }
}

#[test]
fn off_stops_questions_but_not_blocks_rules_or_tamper() {
    let fixture = Fixture::new();
    fixture.settings(json!({"blockedCommands": ["^frob"], "rules": [{"path": "migrations/**", "verdict": "ask"}]}));
    fixture.run(&["session", "off", "one", "--effect", "network"]).expect(0, &["off for network"]);
    expect(&fixture, &[("curl example.com", "allow"), ("git push", "ask"), ("touch x", "ask")]);
    fixture.run(&["--session", "one", "session", "off"]).expect(0, &["questions are off"]);
    expect(
        &fixture,
        &[
            ("git push", "allow"),
            ("frob", "block"),
            ("rm -rf /", "block"),
            ("cat migrations/001.sql", "ask"),
            ("bash-confirm session off", "ask"),
        ],
    );
    assert_eq!(fixture.judge(&["--session", "two"], "git push")["verdict"], "ask");
    fixture
        .run(&["session", "list"])
        .expect(0, &["one  ~/code/shop  questions off", "two  ~/code/shop  questions on"]);
    fixture.run(&["session", "on", "one"]).expect(0, &["questions are on"]);
    expect(&fixture, &[("git push", "ask")]);
}

#[test]
fn a_terminal_has_a_session_of_its_own() {
    let fixture = Fixture::new();
    let mut tty = Tty::shell(
        &fixture,
        "\"$GATE\" check -- frob && \"$GATE\" check -- frob && \"$GATE\" session list",
    );
    tty.wait_for(MENU).answer("6").expect(0, &["* terminal-", "1 approval"]);
    Tty::asking(&fixture, &[], "frob").answer("5").expect(1, &[]);
}

#[test]
fn state_is_private_and_expires() {
    let fixture = Fixture::new();
    let command = "frob --token hunter22";
    approve(&fixture, command, "6");
    let folder = fixture.path("~/.local/state/bash-confirm/sessions");
    let file = std::fs::read_dir(&folder).unwrap().next().unwrap().unwrap().path();
    assert_eq!(
        [&folder, &file].map(|path| path.metadata().unwrap().permissions().mode() & 0o777),
        [0o700, 0o600]
    );
    let mut state: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert!(!state.to_string().contains("hunter22"));
    expect(&fixture, &[(command, "allow"), ("frob --token other", "ask")]);
    state["expires"] = 1.into();
    std::fs::write(&file, state.to_string()).unwrap();
    expect(&fixture, &[(command, "ask")]);
}
