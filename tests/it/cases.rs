//! The case files in `tests/cases`, judged by the real binary. No case is ever run.

use std::fs;

use serde_json::{Map, Value};

use crate::fixture::{Fixture, Ran};

/// A project with these files in it, none of them committed.
fn with_files(fixture: Fixture, files: &Map<String, Value>) -> Fixture {
    files.iter().for_each(|(name, text)| fixture.write(name, text.as_str().unwrap()));
    fixture
}

fn judge_file(name: &str) {
    judge_in(Fixture::new, name);
}

fn judge_in(fixture: fn() -> Fixture, name: &str) {
    let shared = fixture();
    let cases =
        fs::read_to_string(format!("{}/tests/cases/{name}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let mut wrong = Vec::new();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let own = case.get("files").map(|files| with_files(fixture(), files.as_object().unwrap()));
        let fixture = own.as_ref().unwrap_or(&shared);
        fixture.settings(case.get("settings").cloned().unwrap_or(serde_json::json!({})));
        let mut check = fixture.gate(&["check", "--json", "--no-prompt"]);
        for option in ["profile", "shell"] {
            check.args(case[option].as_str().map(|value| format!("--{option}={value}")));
        }
        let variables = case["env"].as_object().into_iter().flatten();
        check.envs(variables.map(|(name, value)| (name, value.as_str().unwrap())));
        let command = case["command"]
            .as_str()
            .unwrap()
            .replace("/PROJECT", &fixture.project.to_string_lossy());
        let answer = Ran::from(check.args(["--", &command]).output().unwrap()).json();
        let (verdict, expected) =
            (answer["verdict"].as_str().unwrap(), case["expect"].as_str().unwrap());
        let meets =
            expected.strip_prefix("not-").map_or(verdict == expected, |other| verdict != other);
        let has_effect = case.get("effect").is_none_or(|kind| {
            answer["effects"].as_array().unwrap().iter().any(|effect| effect["kind"] == *kind)
        });
        if !meets || !has_effect {
            wrong.push(format!("{line}\n    {}", answer["reason"]));
        }
    }
    assert!(!cases.is_empty() && wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn reported() {
    judge_file("reported");
}

#[test]
fn patterns() {
    judge_file("patterns");
}

#[test]
fn profiles() {
    judge_file("profiles");
}

#[test]
fn rules() {
    judge_file("rules");
}

#[test]
fn semantics() {
    judge_file("semantics");
}

#[test]
fn families() {
    judge_file("families");
}

#[test]
fn once_wrongly_allowed() {
    judge_file("unsafe");
}

#[test]
fn losses() {
    judge_file("losses");
}

#[test]
fn autopilot() {
    judge_in(Fixture::with_services, "autopilot");
}

#[test]
fn tasks_launchers_and_remotes() {
    judge_file("deeper");
}
