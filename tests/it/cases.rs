//! The case files in `tests/cases`, judged by the real binary. No case is ever run.

use std::fs;

use serde_json::Value;

use crate::fixture::Fixture;

fn judge_file(name: &str) {
    let fixture = Fixture::new();
    let cases =
        fs::read_to_string(format!("{}/tests/cases/{name}.jsonl", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
    let mut wrong = Vec::new();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        fixture.settings(case.get("settings").cloned().unwrap_or(serde_json::json!({})));
        let profile: Vec<_> = case["profile"]
            .as_str()
            .into_iter()
            .flat_map(|profile| ["--profile", profile])
            .collect();
        let answer = fixture.judge(&profile, case["command"].as_str().unwrap());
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
