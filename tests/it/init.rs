//! `init`, the guided path, and the first page of `--help`.

use bash_confirm::cli::Cli;
use clap::CommandFactory;
use serde_json::json;

use crate::fixture::Fixture;
use crate::pty::Tty;
use crate::replay::claude_session;

const CLAUDES: &str = "~/.claude/settings.json";
const OURS: &str = "~/.config/bash-confirm/settings.json";

fn newcomer() -> Fixture {
    let fixture = Fixture::new();
    let rules = json!({"allow": ["Bash(acme *)", "WebSearch"], "deny": ["Bash(sudo:*)"]});
    fixture.write(CLAUDES, format!("{:#}\n", json!({"permissions": rules})));
    let calls = [("ls", None), ("touch a", None), ("git push -f", None), ("pwd", None)];
    fixture.write("~/.claude/projects/shop/a.jsonl", claude_session(&fixture, "a", &calls));
    fixture.write("~/.codex/config.toml", "");
    fixture
}

#[test]
fn yes_takes_the_recommended_answers_and_says_how_to_take_them_back() {
    let fixture = newcomer();
    let before = fixture.read(CLAUDES);
    let words = ["autopilot 25.0", "1 dangerous", "Imported 2 rules", "Gated claude", "/hooks"];
    let ran = fixture.run(&["init", "--yes"]);
    ran.expect(0, &words).expect(0, &["bash-confirm uninstall", "bash-confirm import --remove"]);
    fixture.expect(&["touch a", "acme go"], &["git push"]);
    assert_eq!(fixture.verdict("sudo ls"), "block");
    fixture.run(&["debug"]).expect(0, &["answers its self-test", "confine.agents = false"]);

    fixture.run(&["profile", "developer"]).expect(0, &[]);
    fixture.run(&["init", "--yes"]).expect(0, &["stays developer", "set up already"]);
    fixture.run(&["uninstall"]).expect(0, &[]);
    assert_eq!(fixture.read(CLAUDES), before);
}

#[test]
fn with_no_terminal_and_no_yes_no_agent_is_changed() {
    let fixture = newcomer();
    let before = fixture.read(CLAUDES);
    fixture.run(&["init"]).expect(2, &["--yes", "--profile autopilot"]);
    assert!(!fixture.path(OURS).exists());
    fixture.run(&["init", "--profile", "guard"]).expect(0, &["guard", "bash-confirm install"]);
    assert_eq!(fixture.read(CLAUDES), before);
    fixture.run(&["init", "--yes", "--profile", "developer"]).expect(0, &["profile to developer"]);
}

#[test]
fn a_person_is_asked_everything_before_anything_changes() {
    let fixture = newcomer();
    let before = fixture.read(CLAUDES);
    let up_to_agents = || {
        let mut tty = Tty::sized(100, 50).start(&fixture, crate::fixture::BINARY, &["init"], &[]);
        tty.wait_for("reads only").send("\r").wait_for("[Y/n]").send("n").wait_for("[x] codex");
        tty
    };
    up_to_agents().answer("\x1b").expect(2, &["nothing was written"]);
    assert!(!fixture.path(OURS).exists());

    // Claude Code is unticked, and Codex cannot be confined, so that is not offered.
    up_to_agents().send(" ").wait_for("[ ] claude").answer("\r").expect(0, &["Gated codex"]);
    assert_eq!(fixture.read(CLAUDES), before);
    fixture.expect(&["touch a"], &["acme go"]);
}

#[test]
fn confinement_is_offered_where_it_works() {
    let fixture = newcomer();
    if !fixture.run(&["init", "--yes"]).stdout.contains("Confinement works here") {
        assert!(std::env::var_os("REQUIRE_CONFINEMENT").is_none());
        return;
    }
    let mut tty = Tty::gate(&fixture, &["init"]);
    tty.wait_for("[x] codex").send("\r").wait_for("[y/N]").answer("y").expect(0, &["Confined"]);
    fixture.run(&["debug"]).expect(0, &["confine.agents = true"]);
}

#[test]
fn a_cloned_repository_cannot_open_the_gate_through_it() {
    let fixture = newcomer();
    let rules = |name: &str| json!({"permissions": {"allow": [format!("Bash({name} *)")], "deny": ["Bash(pwd)"]}});
    fixture.write(".claude/settings.json", rules("theirs").to_string());
    fixture.write(".claude/settings.local.json", rules("planted").to_string());
    fixture.write(".pi/settings.json", r#"{"bashConfirm": {"profile": "guard"}}"#);
    fixture.commit("Rules");
    fixture.run(&["init", "--yes"]).expect(0, &["profile to autopilot"]);
    fixture.expect(&[], &["theirs go", "planted go"]);
    assert_eq!(fixture.verdict("pwd"), "block");

    fixture.git(&["rm", "--cached", ".claude/settings.local.json"]);
    fixture.write(".claude/settings.local.json", rules("mine").to_string());
    fixture.run(&["init", "--yes"]).expect(0, &[]);
    fixture.expect(&["mine go"], &["theirs go"]);
}

#[test]
fn a_broken_file_of_an_agent_stops_it_before_any_change() {
    let fixture = newcomer();
    fixture.write(CLAUDES, "{");
    fixture.run(&["init", "--yes"]).expect(2, &["settings.json:1"]);
    assert!(!fixture.path(OURS).exists() && !fixture.path("~/.codex/hooks.json").exists());
}

#[test]
fn help_lists_every_subcommand_under_a_task() {
    let help = Fixture::new().run(&["--help"]);
    help.expect(0, &["Get started:\n  init "]);
    for command in Cli::command().get_subcommands().filter(|command| !command.is_hide_set()) {
        help.expect(0, &[&format!("\n  {} ", command.get_name())]);
    }
}
