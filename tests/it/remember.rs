//! What the gate learns from an agent's later hooks: a Yes, a No, and `allow CODE`.

use std::fs;
use std::io::Write;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::fixture::{Fixture, Ran};
use crate::pty::Tty;

const PUSH: &str = "git push origin topic";

/// One session of an agent.
struct Chat {
    fixture: Fixture,
    agent: &'static str,
    mode: &'static str,
    attended: &'static str,
}

impl Chat {
    fn with(agent: &'static str) -> Chat {
        Chat { fixture: Fixture::with_services(), agent, mode: "bypassPermissions", attended: "1" }
    }

    fn start(&self, event: &str, mut payload: Value) -> Child {
        let usual = json!({"hook_event_name": event, "session_id": "s1", "cwd": self.fixture.project, "permission_mode": self.mode, "transcript_path": self.fixture.path("~/transcript")});
        for (key, value) in usual.as_object().unwrap() {
            payload.as_object_mut().unwrap().entry(key).or_insert(value.clone());
        }
        let mut hook = self.fixture.gate(&["hook", self.agent]);
        let mut child = hook
            .env("CLAUDE_CODE_SESSION_ATTENDED", self.attended)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(payload.to_string().as_bytes()).unwrap();
        child
    }

    fn send(&self, event: &str, payload: Value) -> Value {
        answer(self.start(event, payload))
    }

    fn tool(&self, event: &str, id: &str, line: &str) -> Value {
        self.send(event, call(Some(id).filter(|_| event != "PermissionRequest"), line))
    }

    fn decision(&self, id: &str, line: &str) -> String {
        let answer = self.tool("PreToolUse", id, line);
        answer["hookSpecificOutput"]["permissionDecision"].as_str().unwrap_or("none").to_owned()
    }

    fn say_yes(&self, id: &str, line: &str) {
        assert_eq!(self.decision(id, line), "ask", "{line}");
        for event in ["PermissionRequest", "PostToolUse"] {
            assert_eq!(self.tool(event, id, line), Value::Null);
        }
    }

    /// The code that comes with a refusal.
    fn code(&self, id: &str, line: &str) -> String {
        let answer = self.tool("PreToolUse", id, line);
        let code = answer["systemMessage"].as_str().unwrap().rsplit(' ').next().unwrap();
        assert!(!answer["hookSpecificOutput"].to_string().contains(code));
        code.to_owned()
    }

    fn message(&self, text: &str) -> Value {
        self.send("UserPromptSubmit", json!({ "prompt": text }))
    }

    /// `outcome by` for each call, the oldest first.
    fn log(&self) -> Vec<String> {
        let ending = |line: &str| {
            let record: Value = serde_json::from_str(line).unwrap();
            format!("{} {}", record["outcome"], record["by"]).replace('"', "")
        };
        self.fixture.run(&["log", "--json"]).stdout.lines().map(ending).collect()
    }
}

fn call(id: Option<&str>, line: &str) -> Value {
    json!({"tool_name": "Bash", "tool_use_id": id, "tool_input": {"command": line}})
}

fn answer(hook: Child) -> Value {
    let ran = Ran::from(hook.wait_with_output().unwrap());
    if ran.expect(0, &[]).stdout.is_empty() { Value::Null } else { ran.json() }
}

#[test]
fn a_yes_grants_what_the_question_named() {
    let chat = Chat::with("claude");
    let question = chat.tool("PreToolUse", "0", "rm .env; git push origin topic").to_string();
    for words in
        ["1 file", "can be undone", "also allows, for this session: `git push` to topic on origin."]
    {
        assert!(question.contains(words), "{question}");
    }
    chat.say_yes("1", PUSH);
    assert_eq!(
        [PUSH, "git push origin main"].map(|line| chat.decision("2", line)),
        ["allow", "ask"]
    );
    for line in [
        "git push -f origin topic",
        "gh pr merge 1",
        "rm .env",
        "cat .env",
        "sudo ls",
        "acme deploy",
    ] {
        chat.say_yes("3", line);
        assert_eq!(chat.decision("4", line), "ask", "{line}");
    }
}

#[test]
fn the_setting_and_an_ask_rule_keep_a_yes_to_once() {
    let rules = json!([{"command": "git push", "verdict": "ask"}]);
    for (settings, next) in [
        (json!({"profile": "autopilot", "remember": false}), "ask"),
        (json!({"profile": "autopilot", "rules": rules}), "ask"),
        (json!({"profile": "developer"}), "ask"),
        (json!({"profile": "developer", "remember": true}), "allow"),
    ] {
        let chat = Chat::with("claude");
        chat.fixture.settings(settings);
        chat.say_yes("1", PUSH);
        assert_eq!(chat.decision("2", PUSH), next);
    }
}

#[test]
fn nothing_but_a_yes_to_our_open_question_grants_anything() {
    let ways = [
        ("1", &[("PostToolUse", "1")][..], "allowed agent"),
        (
            "1",
            &[("PermissionRequest", ""), ("PostToolUse", "other"), ("Stop", "")],
            "blocked person",
        ),
        ("1", &[("PermissionRequest", ""), ("SessionEnd", "")], "blocked nobody"),
        ("0", &[("Stop", "")], "blocked agent"),
        ("0", &[("PermissionRequest", ""), ("PostToolUse", "1")], "allowed agent"),
        ("0", &[("PermissionRequest", ""), ("Stop", "")], "blocked agent"),
    ];
    for (attended, events, ending) in ways {
        let chat = Chat { attended, ..Chat::with("claude") };
        assert_eq!(chat.decision("1", PUSH), "ask");
        events.iter().for_each(|(event, id)| assert_eq!(chat.tool(event, id, PUSH), Value::Null));
        assert_eq!(chat.log(), [ending]);
        assert_eq!(chat.decision("2", PUSH), "ask", "{events:?}");
    }
}

#[test]
fn a_mild_question_is_ours_only_where_the_agent_would_ask_anyway() {
    let chat = Chat { mode: "acceptEdits", ..Chat::with("claude") };
    chat.say_yes("1", "acme status");
    assert_eq!(chat.decision("2", "acme status web"), "allow");
    chat.fixture
        .write("~/.claude/settings.json", r#"{"permissions": {"allow": ["Bash(acme lint:*)"]}}"#);
    assert_eq!(chat.decision("3", "acme lint"), "none");
    assert_eq!(chat.decision("3b", "acme build"), "ask");
    let chat = Chat { mode: "auto", ..chat };
    assert_eq!(
        ["other", "git fetch", "acme status", PUSH].map(|line| chat.decision("4", line)),
        ["none", "none", "allow", "ask"]
    );
}

#[test]
fn approve_drops_a_question_that_the_agent_has_had_answered() {
    let chat = Chat::with("claude");
    chat.fixture.write("~/transcript", "");
    let mut approve = Tty::gate(&chat.fixture, &["approve"]);
    approve.wait_for("Waiting for questions");
    let mut open = |id: &str| {
        let line = format!("git push origin {id}");
        assert_eq!(chat.decision(id, &line), "ask");
        let waiting = chat.start("PermissionRequest", call(None, &line));
        approve.wait_for(&format!("to {id} on origin"));
        (waiting, line)
    };
    let (waiting, line) = open("yes");
    chat.tool("PostToolUse", "yes", &line);
    assert_eq!(answer(waiting), Value::Null);
    let (waiting, _) = open("esc");
    chat.fixture.write("~/transcript", r#"{"type":"tool_result","tool_use_id":"esc"}"#);
    assert_eq!(answer(waiting), Value::Null);
    chat.message("Not that");
    let (waiting, line) = open("desk");
    approve.send("1");
    assert_eq!(answer(waiting)["hookSpecificOutput"]["decision"]["behavior"], "allow");
    chat.tool("PostToolUse", "desk", &line);
    assert_eq!(chat.log(), ["allowed person", "blocked person", "allowed person"]);
    assert_eq!(chat.decision("again", &line), "ask", "choice 1 is once");
}

#[test]
fn approve_says_how_many_wait() {
    let fixture = Fixture::new();
    for line in ["touch a", "touch b", "touch c"] {
        fixture.run(&["check", "--", line]).expect(1, &[]);
    }
    Tty::gate(&fixture, &["approve"])
        .wait_for("2 more waiting")
        .send("5")
        .wait_for("1 more waiting");
}

#[test]
fn a_code_allows_the_retry_or_the_scope_once() {
    let chat = Chat::with("codex");
    let code = chat.code("1", PUSH);
    for text in
        [format!("please allow {code}"), format!("allow {code} and more"), "allow network".into()]
    {
        assert_eq!(chat.message(&text), Value::Null);
    }
    let message = format!("allow {code}");
    for foreign in [
        json!({"prompt": message, "agent_id": "a"}),
        json!({"prompt": message, "session_id": "s2"}),
    ] {
        assert!(!chat.send("UserPromptSubmit", foreign).to_string().contains("has approved"));
    }
    assert_eq!(chat.decision("2", PUSH), "deny");
    assert!(
        chat.message(&format!(" Allow {}\n", code.to_lowercase()))
            .to_string()
            .contains("has approved")
    );
    assert_eq!(
        [PUSH, "git push -u origin topic"].map(|line| chat.decision("3", line)),
        ["none", "none"]
    );
    assert!(chat.message(&message).to_string().contains("wrong, used or expired"));

    let code = chat.code("4", "gh pr merge 1");
    chat.message(&format!("allow {code}"));
    assert_eq!(["5", "6"].map(|id| chat.decision(id, "gh pr merge 1")), ["none", "deny"]);
    assert_eq!(chat.tool("PreToolUse", "7", "bash-confirm trust")["systemMessage"], Value::Null);
    chat.fixture.expect(&[], &["cat ~/.local/state/bash-confirm/codes/*"]);
    let mut grep = chat.fixture.program("grep");
    assert_eq!(grep.args(["-rq", &code]).arg(&chat.fixture.home).status().unwrap().code(), Some(1));
}

#[test]
fn a_code_is_void_after_three_wrong_guesses_and_when_it_is_old() {
    let chat = Chat::with("codex");
    let code = chat.code("1", PUSH);
    ["222222", "333333", "444444", &code]
        .iter()
        .for_each(|guess| drop(chat.message(&format!("allow {guess}"))));
    let code = chat.code("2", PUSH);
    let file = fs::read_dir(chat.fixture.path("~/.local/state/bash-confirm/codes"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut stored: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    stored["codes"][0]["expires"] = 1.into();
    fs::write(file, stored.to_string()).unwrap();
    chat.message(&format!("allow {code}"));
    assert_eq!(chat.decision("3", PUSH), "deny");
}

#[test]
fn a_hook_that_is_wired_twice_acts_once() {
    let chat = Chat::with("codex");
    let twice =
        |id, line| [(); 2].map(|()| chat.start("PreToolUse", call(Some(id), line))).map(answer);
    twice("1", "ls");
    chat.fixture.write("notes.md", "only copy");
    twice("2", "rm notes.md");
    assert_eq!(chat.fixture.run(&["undo", "list"]).stdout.matches("rm notes.md").count(), 1);
    let code = chat.code("3", "gh pr merge 1");
    chat.message(&format!("allow {code}"));
    assert_eq!(twice("4", "gh pr merge 1"), [Value::Null, Value::Null]);
    assert_eq!(chat.fixture.read("~/.local/state/bash-confirm/log.jsonl").lines().count(), 4);
}

#[test]
fn an_older_installation_works_and_promises_nothing_until_it_is_upgraded() {
    let chat = Chat::with("claude");
    let line = format!(
        "{} hook claude --deadline 590 --profile autopilot || sh -c 'echo bash-confirm failed >&2; exit 2'",
        crate::fixture::BINARY
    );
    chat.fixture.write("~/.claude/settings.json", json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": line}]}]}}).to_string());
    assert!(chat.tool("PreToolUse", "1", PUSH).to_string().contains("this once"));
    chat.fixture.run(&["debug"]).expect(0, &["lacks PermissionRequest, PostToolUse"]);
    chat.fixture.run(&["install", "claude"]).expect(0, &[]);
    assert!(chat.tool("PreToolUse", "2", PUSH).to_string().contains("also allows"));
    let settings: Value =
        serde_json::from_str(&chat.fixture.read("~/.claude/settings.json")).unwrap();
    assert_eq!(settings["hooks"]["PreToolUse"].as_array().unwrap().len(), 1);
    let listening =
        settings["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(
        listening.ends_with("--listen --deadline 10 --profile autopilot || true"),
        "{listening}"
    );
    let ran = chat.fixture.run_with_input(&["hook", "claude", "--listen"], "{broken");
    assert_eq!((ran.code, &*ran.stdout), (0, ""));
}

#[test]
fn session_status_tells_the_night() {
    let chat = Chat::with("claude");
    chat.fixture.write("notes.md", "only copy");
    for (id, line) in [("1", "git fetch"), ("2", "rm notes.md"), ("3", "rm -rf ~")] {
        chat.decision(id, line);
    }
    chat.say_yes("4", PUSH);
    chat.decision("5", "npm publish");
    chat.fixture.run(&["session", "status", "s"]).expect(
        0,
        &[
            "Session s1:",
            "claude in ~/code/shop, 20",
            "Ran: 3 commands",
            "Approved by a person: 1 command",
            "Refused: 1 command",
            "by disaster",
            "Never answered: 1 command",
            "publish: publishes a release",
            "Left the machine: 1 command",
            "git.example.org (2)",
            "bash-confirm undo ",
        ],
    );
    chat.fixture.run(&["session", "list"]).expect(0, &["s1  ~/code/shop", "  claude"]);
    chat.fixture.run(&["session", "reset", "x"]).expect(2, &["no session starts with x"]);
    chat.fixture
        .run(&["session", "off", "s2"])
        .expect(0, &["This session is new", "forced pushes"]);
    chat.fixture.run(&["session", "reset", "s"]).expect(2, &["2 sessions start with s"]);
}
