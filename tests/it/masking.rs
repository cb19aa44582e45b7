//! A credential in a command goes nowhere, and nothing else is hidden with it. No case is ever run.

use std::fs;

use serde_json::Value;

use crate::fixture::Fixture;

/// Stands for the credential in each case.
const MARK: &str = "ZZSECRET";

pub fn commands_with_credentials() -> Vec<String> {
    let cases =
        fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/credentials.jsonl"))
            .unwrap();
    let command =
        |line| serde_json::from_str::<Value>(line).unwrap()["command"].as_str().unwrap().to_owned();
    cases.lines().map(command).collect()
}

pub fn shows_credential(text: &str) -> bool {
    text.to_uppercase().contains(MARK)
}

#[test]
fn no_credential_reaches_stderr_the_log_or_a_state_file() {
    let fixture = Fixture::new();
    fixture.settings(serde_json::json!({"profile": "manual"}));
    let plain = commands_with_credentials();
    let wrapped = plain
        .iter()
        .map(|command| format!("ssh host {}", bash_confirm::text::shell_quote(command)));
    let mut leaks = Vec::new();
    for command in plain.iter().cloned().chain(wrapped) {
        let mut texts = vec![fixture.run(&["check", "--", &command]).expect(1, &[]).stderr.clone()];
        texts.push(fixture.run(&["explain", "--", &command]).stdout);
        for file in glob::glob(&format!("{}/**/*.json*", fixture.path("~/.local/state").display()))
            .unwrap()
            .flatten()
        {
            texts.push(fs::read_to_string(&file).unwrap());
            fs::remove_file(file).unwrap();
        }
        leaks.extend(
            texts
                .into_iter()
                .find(|text| shows_credential(text))
                .map(|text| format!("{command}\n    {text}")),
        );
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
fn the_log_keeps_all_but_the_credential() {
    let fixture = Fixture::new();
    let same = |command| (command, command);
    for (command, logged) in [
        same("echo token: ok; rm -rf src"),
        same("echo 'password='; rm -rf src; echo ''"),
        same("grep -rn 'secret: ' src | sort --key=2; PASS=0; SSH_KEY=~/.ssh/id"),
        same("find . -name mysql -print -delete"),
        same("cat > a.ts <<E\nconst token = await get();\nlet password: string;\nE\nrm -rf src"),
        same("curl localhost:5173/@vite/client; git push -u origin main"),
        ("curl -su me:pw1 a.example && rm -rf src", "curl -su me:*** a.example && rm -rf src"),
        ("sshpass -p rm ssh -p 22 a rm -rf src", "sshpass -p *** ssh -p 22 a rm -rf src"),
        ("TOKEN=\"ab$(rm -rf src)cd\"", "TOKEN=\"***$(rm -rf src)***\""),
        ("eval TOKEN='ab; rm -rf src'", "eval TOKEN='***; rm -rf src'"),
        ("sh -c 'TOKEN=ab; rm -rf src'", "sh -c 'TOKEN=***; rm -rf src'"),
        (
            "echo -----BEGIN PRIVATE KEY-----; rm -rf src",
            "echo -----BEGIN PRIVATE KEY-----; rm -rf src",
        ),
        ("echo pw1 | sudo -S rm -rf src 2>&1", "echo *** | sudo -S rm -rf src 2>&1"),
    ] {
        fixture.judge(&[], command);
        let log = fixture.read("~/.local/state/bash-confirm/log.jsonl");
        assert_eq!(
            serde_json::from_str::<Value>(log.lines().last().unwrap()).unwrap()["command"],
            logged
        );
    }
}

#[test]
fn a_refusal_names_the_secret() {
    let fixture = Fixture::new();
    let named = "secret: reads the secret .env";
    fixture.run(&["check", "--", "cat .env"]).expect(1, &[named]);
    fixture.run_with_input(&["check", "--stdin"], "cat .env").expect(1, &[named]);
    let call = serde_json::json!({"cwd": fixture.project, "tool_name": "Bash", "tool_input": {"command": "cat .env"}});
    fixture.run_with_input(&["hook", "claude"], call.to_string()).expect(0, &[named]);
}
