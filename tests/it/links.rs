//! Settings that are links: guarded where they lead, and an error where they lead nowhere.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::json;

use crate::fixture::Fixture;

fn link(fixture: &Fixture, name: &str, target: &str) {
    fs::create_dir_all(fixture.path(name).parent().unwrap()).unwrap();
    symlink(fixture.path(target), fixture.path(name)).unwrap();
}

#[test]
fn a_guarded_file_is_guarded_under_its_real_name() {
    for (name, target, command, kind) in [
        ("~/.claude/settings.json", "dots/a.json", "echo x > dots/a.json", "tamper"),
        ("~/.claude/settings.json", "dots/a.json", "mv dots old", "tamper"),
        (
            "~/.claude/settings.json",
            "dots/a.json",
            "find dots -name '*.json' -exec sed -i s/a/b/ {} +",
            "tamper",
        ),
        (
            "~/.config/bash-confirm/settings.json",
            "dots/a.json",
            "sed -i s/a/b/ dots/a.json",
            "tamper",
        ),
        ("~/.codex", "dots", "echo x > dots/hooks.json", "tamper"),
        (".claude", "dots", "echo x > .claude/settings.json", "tamper"),
        (".claude/hooks/check", "dots/a.json", "echo x > dots/a.json", "tamper"),
        ("web/.claude", "dots", "echo x > web/.claude/settings.json", "tamper"),
        (".claude/skills", "dots", "echo x > dots/a/SKILL.md", "system"),
    ] {
        let fixture = Fixture::new();
        fixture.write("dots/a.json", "{}");
        link(&fixture, name, target);
        fixture.run(&["check", "--profile", "guard", "--", command]).expect(1, &[kind]);
        fixture.run(&["check", "--profile", "guard", "--", "echo x > src/a.json"]).expect(0, &[]);
    }
}

#[test]
fn settings_behind_a_broken_link_are_an_error() {
    for name in
        ["~/.pi/agent/settings.json", "~/.pi", "~/.config/bash-confirm", ".pi/settings.json", ".pi"]
    {
        let fixture = Fixture::new();
        link(&fixture, name, "~/unmounted/settings");
        fixture.run(&["check", "--", "ls"]).expect(2, &["symbolic link to", "unmounted/settings"]);
    }
    let fixture = Fixture::new();
    fixture.write("~/dots/other", json!({}).to_string());
    link(&fixture, "~/.config", "~/dots");
    fixture.run(&["check", "--", "ls"]).expect(0, &[]);
}
