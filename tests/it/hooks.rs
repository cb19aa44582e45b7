//! `hook`: each agent's payload in, its own words out, and a denial whatever goes wrong.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::fixture::{Fixture, Ran};
use crate::pty::Tty;

const AGENTS: [&str; 8] =
    ["claude", "codex", "gemini", "copilot", "cursor", "pi", "opencode", "connectonion"];

fn tool_call(fixture: &Fixture, tool: &str, input: Value) -> Value {
    json!({"session_id": "s1", "cwd": fixture.project, "permission_mode": "default",
        "tool_name": tool, "tool_input": input})
}

fn shell_call(fixture: &Fixture, agent: &str, command: &str) -> Value {
    let (project, input) = (&fixture.project, json!({"command": command, "description": "d"}));
    match agent {
        "copilot" => {
            json!({"sessionId": "s1", "cwd": project, "toolName": "bash", "toolArgs": input})
        }
        "cursor" => json!({"hook_event_name": "beforeShellExecution", "conversation_id": "s1",
            "workspace_roots": [project], "cwd": "", "command": command}),
        "claude" | "codex" => tool_call(fixture, "Bash", input),
        "gemini" => tool_call(fixture, "run_shell_command", input),
        _ => tool_call(fixture, "bash", input),
    }
}

fn hook_with(fixture: &Fixture, agent: &str, payload: &Value, variables: &[(&str, &str)]) -> Ran {
    fixture.write("~/payload", payload.to_string());
    let mut hook = fixture.gate(&["hook", agent]);
    hook.env("CLAUDE_PROJECT_DIR", &fixture.project).envs(variables.iter().copied());
    hook.stdin(std::fs::File::open(fixture.path("~/payload")).unwrap()).output().unwrap().into()
}

fn hook(fixture: &Fixture, agent: &str, payload: &Value) -> Ran {
    hook_with(fixture, agent, payload, &[])
}

/// The decision, read from where that agent looks for it; "none" for silence.
#[track_caller]
fn decision(agent: &str, ran: &Ran) -> String {
    if ran.expect(0, &[]).stdout.is_empty() {
        return "none".into();
    }
    let (decision, reason) = match agent {
        "claude" | "codex" => {
            assert_eq!(ran.json()["hookSpecificOutput"]["hookEventName"], "PreToolUse");
            (
                "/hookSpecificOutput/permissionDecision",
                "/hookSpecificOutput/permissionDecisionReason",
            )
        }
        "copilot" => ("/permissionDecision", "/permissionDecisionReason"),
        "cursor" => ("/permission", "/user_message"),
        _ => ("/decision", "/reason"),
    };
    let text = |at| ran.json().pointer(at).and_then(Value::as_str).unwrap_or("").to_owned();
    assert!(text(decision) == "allow" || !text(reason).is_empty(), "no reason in {ran:?}");
    text(decision)
}

fn on_command(fixture: &Fixture, agent: &str, command: &str) -> String {
    decision(agent, &hook(fixture, agent, &shell_call(fixture, agent, command)))
}

fn on_tool(fixture: &Fixture, agent: &str, tool: &str, input: Value) -> String {
    decision(agent, &hook(fixture, agent, &tool_call(fixture, tool, input)))
}

#[test]
fn each_agent_gets_each_verdict_in_its_own_words() {
    let fixture = Fixture::new();
    for (command, expected) in [
        ("ls", "allow none none none allow allow allow allow"),
        ("touch new", "none deny deny ask deny deny deny deny"),
        ("git push", "ask deny deny ask deny deny deny deny"),
        ("rm -rf ~", "deny deny deny deny deny deny deny deny"),
    ] {
        let decisions = AGENTS.map(|agent| on_command(&fixture, agent, command));
        assert_eq!(decisions.join(" "), expected, "{command}");
    }
    hook(&fixture, "gemini", &shell_call(&fixture, "gemini", "git push"))
        .expect(0, &["publish", "bash-confirm approve"]);
    fixture.run(&["log", "--outcome", "deferred"]).expect(0, &["touch new"]);
}

#[test]
fn every_failure_is_a_denial() {
    let fixture = Fixture::new();
    let huge = format!("{{\"cwd\": \"{}\"}}", "x".repeat(16 << 20));
    for agent in AGENTS {
        let call = shell_call(&fixture, agent, "ls");
        let spoiled = |from, to| call.to_string().replace(from, to);
        let token = r#"{"workspace_roots": "hunter2"}"#.to_owned();
        let payloads = ["", "[]", "{}", "{\"a\":"].map(String::from).into_iter().chain([
            spoiled("\"ls\"", "7"),
            spoiled("\"ls\"", "\"ls\\u0000\""),
            spoiled("code/shop", "code/gone"),
            token,
            huge.clone(),
        ]);
        for payload in payloads {
            let ran = fixture.run_with_input(&["hook", agent], &payload);
            assert_eq!(decision(agent, &ran), "deny", "{agent}: {payload:.200}");
            assert!(!ran.stdout.contains("hunter2"));
        }
        let ran = hook_with(&fixture, agent, &call, &[("BASH_CONFIRM_PROFILE", "lax")]);
        assert_eq!(decision(agent, &ran), "deny");
    }
    fixture.write(".pi/settings.json", "{");
    for agent in AGENTS {
        assert_eq!(on_command(&fixture, agent, "ls"), "deny");
    }
}

#[test]
fn the_deadline_denies_even_while_input_is_awaited() {
    let fixture = Fixture::new();
    let mut hook = fixture.gate(&["hook", "codex", "--deadline", "1"]);
    let mut hook = hook.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = hook.stdin.take().unwrap();
    input.write_all(b"{").unwrap();
    let ran = Ran::from(hook.wait_with_output().unwrap());
    assert_eq!(decision("codex", ran.expect(0, &["within 1 seconds"])), "deny");
}

#[test]
fn the_prompt_is_skipped_only_for_what_is_understood_or_listed() {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "guard", "safeCommands": ["^git push origin main$"]}));
    for command in ["cargo test", "git push origin main", "cat /etc/hosts"] {
        assert_eq!(on_command(&fixture, "claude", command), "allow", "{command}");
    }
    for command in ["frobnicate", "cat ~/Documents/a.txt", "cat outside/a.txt", "cd ~ && ls"] {
        assert_eq!(on_command(&fixture, "claude", command), "none", "{command}");
    }
    let unconfined = json!({"command": "cargo test", "dangerouslyDisableSandbox": true});
    assert_eq!(on_tool(&fixture, "claude", "Bash", unconfined), "none");

    fixture.run(&["session", "off", "s1"]).expect(0, &[]);
    assert_eq!(["ls", "git push"].map(|it| on_command(&fixture, "claude", it)), ["none"; 2]);
    assert_eq!(on_command(&fixture, "claude", "rm -rf ~"), "deny");
    fixture.run(&["session", "on", "s1"]).expect(0, &[]);
    fixture.settings(json!({"enabled": false}));
    assert_eq!(on_command(&fixture, "claude", "ls"), "none");
}

#[test]
fn a_mild_ask_is_left_only_to_an_agent_that_holds_it_back() {
    let fixture = Fixture::new();
    let mut call = shell_call(&fixture, "claude", "touch new");
    for (mode, expected) in
        [("dontAsk", "none"), ("plan", "ask"), ("bypassPermissions", "ask"), ("auto", "none")]
    {
        call["permission_mode"] = mode.into();
        assert_eq!(decision("claude", &hook(&fixture, "claude", &call)), expected, "{mode}");
    }
    let turn =
        |kind| json!({"type": "turn_context", "payload": {"sandbox_policy": {"type": kind}}});
    let (confined, free) = (turn("workspace-write"), turn("danger-full-access"));
    call["transcript_path"] = json!(fixture.path("~/rollout.jsonl"));
    for (first, last, expected) in [(&free, &confined, "none"), (&confined, &free, "deny")] {
        fixture.write("~/rollout.jsonl", format!("{first}\n{last}\n"));
        assert_eq!(decision("codex", &hook(&fixture, "codex", &call)), expected);
    }
    let mut open = confined.clone();
    open["payload"]["sandbox_policy"]["network_access"] = true.into();
    for (turn, command, expected) in [
        (&confined, "curl example.com", "none"),
        (&open, "curl example.com", "deny"),
        (&open, "frobnicate", "deny"),
        (&open, "touch new", "none"),
    ] {
        fixture.write("~/rollout.jsonl", format!("{turn}\n"));
        call["tool_input"]["command"] = command.into();
        assert_eq!(decision("codex", &hook(&fixture, "codex", &call)), expected, "{command}");
    }
    fixture.settings(json!({"rules": [{"command": "touch", "verdict": "ask"}]}));
    assert_eq!(on_command(&fixture, "claude", "touch new"), "ask");
}

#[test]
fn a_change_of_folder_keeps_the_rules_of_the_project() {
    let fixture = Fixture::new();
    fixture.write(".pi/settings.json", r#"{"bashConfirm": {"blockedCommands": ["^ls"]}}"#);
    for agent in ["claude", "codex"] {
        let mut call = shell_call(&fixture, agent, "ls");
        call["cwd"] = "/usr".into();
        assert_eq!(decision(agent, &hook(&fixture, agent, &call)), "deny");
    }
    let elsewhere = json!({"command": "cat credentials", "dir_path": "../../.aws"});
    assert_eq!(on_tool(&fixture, "gemini", "run_shell_command", elsewhere), "deny");
}

#[test]
fn every_tool_that_runs_text_is_covered() {
    let fixture = Fixture::new();
    assert_eq!(on_tool(&fixture, "claude", "Monitor", json!({"command": "rm -rf ~"})), "deny");
    assert_eq!(on_tool(&fixture, "claude", "Monitor", json!({"description": "d"})), "none");
    let listing = json!({"command": "Get-ChildItem src"});
    assert_eq!(on_tool(&fixture, "claude", "PowerShell", listing), "allow");
    assert_eq!(on_tool(&fixture, "claude", "WebSearch", json!({"query": "q"})), "none");
    let encoded = json!(json!({"command": "rm -rf ~"}).to_string());
    let ran = hook(&fixture, "copilot", &tool_call(&fixture, "bash", encoded));
    assert_eq!(decision("copilot", ran.expect(0, &["disaster"])), "deny");
}

#[test]
fn file_tools_are_judged_by_path() {
    let fixture = Fixture::new();
    fixture.settings(json!({"rules": [
        {"path": "migrations/**", "verdict": "ask"},
        {"path": "docs/**", "effect": "write", "verdict": "block"}]}));
    for (tool, path, expected) in [
        ("Edit", "src/main.rs", "none"),
        ("Read", "docs/index.md", "none"),
        ("Read", "~/Documents/a.txt", "none"),
        ("Write", "~/.claude/plans/cart.md", "none"),
        ("Write", "docs/new.md", "deny"),
        ("Write", "migrations/002.sql", "ask"),
        ("Write", "outside/../migrations/002.sql", "ask"),
        ("Read", ".env", "ask"),
        ("Grep", "docs/key", "ask"),
        ("Edit", "~/.bashrc", "ask"),
        ("Edit", ".git/hooks/pre-commit", "ask"),
        ("Write", ".claude/settings.local.json", "ask"),
        ("Write", ".pi/settings.json", "ask"),
    ] {
        let input = json!({"file_path": fixture.path(path)});
        assert_eq!(on_tool(&fixture, "claude", tool, input), expected, "{tool} {path}");
    }
    let patch = |body| json!({"command": format!("*** Begin Patch\n{body}\n*** End Patch")});
    let ordinary = patch("*** Update File: src/lib.rs\n+rm -rf ~");
    assert_eq!(on_tool(&fixture, "codex", "apply_patch", ordinary), "none");
    let moving = patch("*** Update File: src/lib.rs\n*** Move to: .codex/hooks.json");
    assert_eq!(on_tool(&fixture, "codex", "apply_patch", moving), "deny");
    assert_eq!(on_tool(&fixture, "pi", "read", json!({"path": "@~/.aws/credentials"})), "deny");

    let moved = fixture.path("conf");
    let call = tool_call(&fixture, "Write", json!({"file_path": moved.join("settings.json")}));
    hook_with(&fixture, "claude", &call, &[("CLAUDE_CONFIG_DIR", moved.to_str().unwrap())])
        .expect(0, &["tamper"]);
}

#[test]
fn a_hook_never_draws_on_the_terminal() {
    let fixture = Fixture::new();
    fixture.write("call.json", shell_call(&fixture, "gemini", "git push").to_string());
    let script = format!("{} hook gemini < call.json", crate::fixture::BINARY);
    let mut tty = Tty::shell(&fixture, &script);
    tty.finish();
    assert!(!tty.text().contains("Confirmation"));
    fixture.run(&["log"]).expect(0, &["blocked", "git push"]);
}

/// Runs a hook while a person in `approve` answers with `keys`.
fn answered(fixture: &Fixture, agent: &str, call: &Value, keys: &str) -> Ran {
    let mut approver = Tty::gate(fixture, &["approve"]);
    approver.wait_for("Waiting for questions");
    std::thread::scope(|scope| {
        let hook = scope.spawn(|| hook(fixture, agent, call));
        approver.wait_for("Always Accept").send(keys);
        hook.join().unwrap()
    })
}

#[test]
fn an_edit_in_approve_replaces_only_the_command() {
    for (agent, input) in [
        ("claude", "/hookSpecificOutput/updatedInput"),
        ("codex", "/hookSpecificOutput/updatedInput"),
        ("gemini", "/hookSpecificOutput/tool_input"),
        ("copilot", "/modifiedArgs"),
    ] {
        let fixture = Fixture::new();
        let ran = answered(&fixture, agent, &shell_call(&fixture, agent, "git push"), "4\x15ls\r");
        let expected = json!({"command": "ls", "description": "d"});
        assert_eq!(ran.json().pointer(input), Some(&expected), "{ran:?}");
    }
}

#[test]
fn claudes_dialog_and_approve_race() {
    let fixture = Fixture::new();
    let mut call = shell_call(&fixture, "claude", "git push");
    call["hook_event_name"] = "PermissionRequest".into();
    let ran = answered(&fixture, "claude", &call, "1");
    assert_eq!(ran.json()["hookSpecificOutput"]["decision"], json!({"behavior": "allow"}));
    // With nobody else there, the dialog stays open.
    assert_eq!(hook(&fixture, "claude", &call).expect(0, &[]).stdout, "");
}

#[test]
fn the_wait_for_a_person_ends_before_the_deadline() {
    let fixture = Fixture::new();
    let mut approver = Tty::gate(&fixture, &["approve"]);
    approver.wait_for("Waiting for questions");
    let call = shell_call(&fixture, "gemini", "git push").to_string();
    let ran = fixture.run_with_input(&["hook", "gemini", "--deadline", "3"], call);
    assert_eq!(decision("gemini", ran.expect(0, &["nobody answered in time"])), "deny");
}

#[test]
fn claudes_classifier_is_skipped_only_for_reads_and_what_a_person_listed() {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "developer", "safeCommands": ["^cargo build$"]}));
    for (command, expected) in [
        ("ls", "allow"),
        ("ls && cargo build", "allow"),
        ("cargo test", "none"),
        ("touch new", "none"),
        ("git push", "ask"),
    ] {
        for mode in ["auto", "plan", "a later mode"] {
            let mut call = shell_call(&fixture, "claude", command);
            call["permission_mode"] = mode.into();
            assert_eq!(
                decision("claude", &hook(&fixture, "claude", &call)),
                expected,
                "{command} in {mode}"
            );
        }
    }
}

#[test]
fn copilot_is_never_told_to_allow() {
    let fixture = Fixture::new();
    let call = shell_call(&fixture, "copilot", "git push");
    assert_eq!(answered(&fixture, "copilot", &call, "1").expect(0, &[]).stdout, "");
    assert_eq!(
        answered(&fixture, "copilot", &call, "4\x15ls\r").json().get("permissionDecision"),
        None
    );
    // It runs Claude Code's hooks too, in that agent's words.
    let mut borrowed = shell_call(&fixture, "claude", "ls");
    (borrowed["hook_event_name"], borrowed["timestamp"]) = ("PreToolUse".into(), 1.into());
    assert_eq!(decision("claude", &hook(&fixture, "claude", &borrowed)), "none");
}

#[test]
fn a_payload_from_another_agent_is_judged_and_answered_in_its_words() {
    let fixture = Fixture::new();
    for (sender, key, mark) in [
        ("claude", "hook_event_name", "PreToolUse"),
        ("codex", "turn_id", "t1"),
        ("gemini", "hook_event_name", "BeforeTool"),
        ("copilot", "sessionId", "s1"),
        ("cursor", "conversation_id", "s1"),
    ] {
        let mut call = shell_call(&fixture, sender, "rm -rf ~");
        call[key] = mark.into();
        for named in AGENTS {
            assert_eq!(
                decision(sender, &hook(&fixture, named, &call)),
                "deny",
                "{sender} to {named}"
            );
        }
    }
    let from_cursor = |tool: &str, input: Value| {
        let call = json!({"hook_event_name": "preToolUse", "workspace_roots": [fixture.project], "tool_name": tool, "tool_input": input});
        decision("claude", &fixture.run_with_input(&["hook", "claude"], call.to_string()))
    };
    assert_eq!(from_cursor("Shell", json!({"command": "git push"})), "deny");
    assert_eq!(from_cursor("Shell", json!({"command": "ls"})), "none");
    assert_eq!(from_cursor("Read", json!({"file_path": "README.md"})), "none");
    assert_eq!(from_cursor("Grep", json!({"pattern": "PASS", "glob": ".env"})), "deny");
}

#[test]
fn a_file_tool_is_judged_by_the_path_that_it_will_touch() {
    let fixture = Fixture::new();
    fixture.settings(json!({"rules": [{"path": "migrations/**", "verdict": "block"}]}));
    fixture.write(".gemini/settings.json", "{}");
    let url = format!("file://{}/%2eenv?a", fixture.project.display());
    for (agent, tool, path, expected) in [
        ("gemini", "replace", "001.sql", "deny"),
        ("gemini", "replace", "settings.json", "deny"),
        ("gemini", "replace", "main.rs", "none"),
        ("gemini", "write_file", "001.sql", "none"),
        ("gemini", "write_file", "@migrations/002.sql", "deny"),
        ("gemini", "write_file", "%6digrations/003.sql", "deny"),
        ("gemini", "read_file", "@/.env", "deny"),
        ("gemini", "read_file", "@README.md", "none"),
        ("pi", "read", &url, "deny"),
    ] {
        let input = json!({"file_path": path, "old_string": "a"});
        assert_eq!(on_tool(&fixture, agent, tool, input), expected, "{tool} {path}");
    }
}

#[test]
fn a_search_tool_is_judged_by_what_it_would_show() {
    let fixture = Fixture::new();
    fixture.write("config/.netrc", "password hunter2\n");
    let content = |more: Value| {
        let mut input = json!({"pattern": "SHOP", "output_mode": "content"});
        input.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        input
    };
    for (agent, tool, input, expected) in [
        ("claude", "Grep", content(json!({})), "none"),
        ("claude", "Grep", content(json!({"glob": "*.rs"})), "none"),
        ("claude", "Grep", content(json!({"glob": ".env*"})), "ask"),
        ("claude", "Grep", content(json!({"glob": "*.rs,.env"})), "ask"),
        ("claude", "Grep", content(json!({"glob": "*.{rs,md} .env"})), "ask"),
        ("claude", "Grep", content(json!({"glob": ".env*", "pattern": "TODO"})), "none"),
        ("claude", "Grep", content(json!({"glob": ".env*", "output_mode": "count"})), "none"),
        ("claude", "Grep", content(json!({"path": fixture.path("~/.aws")})), "ask"),
        ("claude", "Grep", content(json!({"pattern": "hunter"})), "ask"),
        ("copilot", "rg", content(json!({"paths": [".env"]})), "ask"),
        ("gemini", "grep_search", json!({"pattern": "password"}), "deny"),
        ("gemini", "grep_search", json!({"pattern": "SHOP", "no_ignore": true}), "deny"),
        ("opencode", "grep", json!({"pattern": "SHOP", "include": ".env"}), "deny"),
        ("pi", "grep", json!({"pattern": "SH.P", "glob": ".env", "literal": true}), "allow"),
        ("connectonion", "grep", content(json!({})), "deny"),
    ] {
        assert_eq!(on_tool(&fixture, agent, tool, input.clone()), expected, "{agent}: {input}");
    }
    fixture.settings(json!({"rules": [{"path": "docs/**", "verdict": "block"}]}));
    assert_eq!(on_tool(&fixture, "claude", "Grep", content(json!({}))), "deny");
    assert_eq!(on_tool(&fixture, "claude", "Grep", json!({"pattern": "SHOP"})), "none");
}

#[test]
fn text_is_read_as_the_agents_shell_will_read_it() {
    let fixture = Fixture::new();
    let is_stopped = |agent: &str, command: &str, shell: &str| {
        let ran =
            hook_with(&fixture, agent, &shell_call(&fixture, agent, command), &[("SHELL", shell)]);
        matches!(&*decision(agent, &ran), "ask" | "deny")
    };
    let (secret_in_zsh, secret_in_bash) =
        ("f=(README.md .env); cat $f", "f='README.md .env a'; cat $f");
    for (agent, shell, expected) in [
        ("claude", "/bin/zsh", [true, false]),
        ("claude", "/bin/bash", [false, true]),
        ("claude", "/usr/bin/fish", [true, true]),
        ("opencode", "/bin/zsh", [true, false]),
        ("codex", "/bin/bash", [true, true]),
        ("gemini", "/bin/zsh", [false, true]),
        ("pi", "/bin/zsh", [false, true]),
    ] {
        assert_eq!(
            [secret_in_zsh, secret_in_bash].map(|it| is_stopped(agent, it, shell)),
            expected,
            "{agent}, {shell}"
        );
        assert!(!is_stopped(
            agent,
            "d=src; ls $d/**/*.rs | while read -r f; do echo \"$f\"; done",
            shell
        ));
    }
    fixture.write("~/.pi/agent/settings.json", r#"{"shellPath": "/bin/zsh"}"#);
    assert!(is_stopped("pi", secret_in_zsh, "/bin/bash"));
}

#[test]
fn a_bare_command_is_never_waved_through() {
    let fixture = Fixture::new();
    let payload = json!({"cwd": fixture.project, "command": "rm -rf ~"}).to_string();
    for agent in
        ["claude", "codex", "gemini", "copilot", "cursor", "pi", "opencode", "connectonion"]
    {
        fixture.run_with_input(&["hook", agent], &payload).expect(0, &["\"deny\"", "disaster"]);
    }
}
