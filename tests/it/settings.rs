//! Settings: layers, files as people save them, errors, and trust.

use serde_json::json;

use crate::fixture::{Fixture, Ran};
use crate::pty::Tty;

const PI: &str = "~/.pi/agent/settings.json";
const OWN: &str = "~/.config/bash-confirm/settings.json";
const PROJECT: &str = ".pi/settings.json";
const WHITELIST: &str = ".pi/bash-confirm-whitelist.json";

fn block(settings: serde_json::Value) -> String {
    json!({ "bashConfirm": settings }).to_string()
}

#[test]
fn later_layers_win_and_restrictions_add_up() {
    let fixture = Fixture::new();
    fixture.write(
        PI,
        block(json!({"profile": "manual", "safeCommands": ["^frob"], "blockedCommands": ["^one"]})),
    );
    fixture.write(OWN, block(json!({"profile": "developer", "safeCommands": ["^nicate"], "blockedCommands": ["^two"]})));
    fixture.write(PROJECT, block(json!({"blockedCommands": ["^three"]})));
    for (command, verdict) in [
        ("touch x", "allow"),
        ("frob", "ask"),
        ("nicate", "allow"),
        ("one", "block"),
        ("two", "block"),
        ("three", "block"),
    ] {
        assert_eq!(fixture.verdict(command), verdict, "{command}");
    }
    let with_variable = |args: &[&str]| {
        Ran::from(fixture.gate(args).env("BASH_CONFIRM_PROFILE", "guard").output().unwrap())
    };
    with_variable(&["profile"]).expect(0, &["guard (BASH_CONFIRM_PROFILE)"]);
    with_variable(&["check", "--profile", "manual", "--", "ls"]).expect(1, &[]);
}

#[test]
fn the_global_files_can_be_replaced() {
    let fixture = Fixture::new();
    fixture.write(PI, block(json!({"blockedCommands": ["^ls"]})));
    fixture.write("~/base/settings.json", block(json!({"blockedCommands": ["^pwd"]})));
    let (folder, file) = (fixture.path("~/base"), fixture.path("~/base/settings.json"));
    for (name, value) in [("PI_CODING_AGENT_DIR", &folder), ("BASH_CONFIRM_CONFIG", &file)] {
        let check = |command| {
            Ran::from(fixture.gate(&["check", "--", command]).env(name, value).output().unwrap())
        };
        check("ls").expect(0, &[]);
        check("pwd").expect(1, &["`^pwd` (~/base/settings.json)"]);
        check("echo > ~/base/settings.json").expect(1, &["tamper"]);
    }
}

#[test]
fn files_as_people_save_them() {
    let fixture = Fixture::new();
    let commented = "{ // pi's\n\"theme\": \"dark\", /* a\nb */ \"bashConfirm\": {\"blockedCommands\": [\n\"^ls #\", # why\n],},}\n";
    for text in
        [commented.to_owned(), commented.replace('\n', "\r\n"), format!("\u{feff}{commented}")]
    {
        fixture.write(PI, text);
        assert_eq!([fixture.verdict("ls #"), fixture.verdict("ls")], ["block", "allow"]);
    }
    for text in ["", "\n", "\u{feff}", "# nothing yet\n"] {
        fixture.write(PI, text);
        assert_eq!(fixture.verdict("ls"), "allow");
    }
}

#[test]
fn a_mistake_is_an_error_with_its_line() {
    let fixture = Fixture::new();
    for (member, words) in [
        (r#""enabled": "false""#, "true or false"),
        (r#""blockedComands": []"#, "did you mean `blockedCommands`"),
        (r#""safe_commands": []"#, "did you mean `safeCommands`"),
        (r#""blockedCommands": "rm""#, "a list"),
        (r#""blockedCommands": ["rm ("]"#, "invalid pattern `rm (`"),
        (r#""autoAccept": {"neverAllowPatterns": ["[z-a]"]}"#, "out of order"),
        (r#""profile": "develper""#, "did you mean `developer`"),
        (r#""rules": [{"efect": "read", "verdict": "ask"}]"#, "did you mean `effect`"),
        (r#""rules": [{"effect": "forcepush", "verdict": "ask"}]"#, "did you mean `force-push`"),
        (r#""rules": [{"verdict": "allow"}]"#, "without a condition"),
        (r#""rules": [{"command": "git push -f", "verdict": "block"}]"#, "holds a flag"),
        (r#""rules": [], "rules": []"#, "twice"),
        (r#""blockedCommands": ["^dd\u00a0"]"#, "no-break space"),
        (r#""notifications": {"telegram": {"token": ["1:hunter2"]}}"#, "text in quotes"),
        (r#""enabled": true "debug": true"#, "expected `,`"),
    ] {
        fixture.write(PROJECT, format!("{{ /*\n*/ \"bashConfirm\": {{\n{member}\n}}}}"));
        let ran = fixture.run(&["check", "--", "ls"]);
        assert!(!ran.expect(2, &[".pi/settings.json:3", words]).stderr.contains("hunter2"));
    }
    for (text, words) in [
        (&b"{\"bashconfirm\": {}}"[..], "did you mean `bashConfirm`"),
        (b"[]", "an object"),
        (b"\xff\xfe{\0}\0", "UTF-8"),
    ] {
        fixture.write(PROJECT, text);
        fixture.run(&["check", "--", "ls"]).expect(2, &["settings.json", words]);
    }
}

#[test]
fn debug_shows_sources_and_problems_but_no_token() {
    let fixture = Fixture::new();
    let telegram = json!({"telegram": {"token": "hunter2", "chatId": 5}});
    fixture
        .settings(json!({"safeCommands": ["(", "^frob"], "colour": 1, "notifications": telegram}));
    fixture.write(PROJECT, block(json!({"profile": "guard", "notifications": telegram})));
    assert_eq!(fixture.verdict("frob"), "allow");
    let ran = fixture.run(&["debug"]);
    ran.expect(
        0,
        &[
            "safeCommands = \"^frob\"  (~/.pi/agent/settings.json)",
            "profile = \"read-only\"  (default)",
            "`bashConfirm.colour` is not a setting",
            "the pattern \"(\"",
            "profile: \"guard\"",
        ],
    );
    assert!(!ran.stdout.contains("hunter2") && !fixture.run(&["trust"]).stdout.contains("hunter2"));
}

#[test]
fn a_pattern_that_backtracks_fails_closed() {
    let fixture = Fixture::new();
    let (pattern, command) =
        (r"^frob (?:(?=a)a+)+(?!c)b$|^frob", format!("frob {}", "a".repeat(60)));
    fixture.settings(json!({"safeCommands": [pattern]}));
    assert_eq!(fixture.verdict(&command), "ask");
    fixture.settings(json!({"blockedCommands": [pattern]}));
    fixture.run(&["check", "--", &command]).expect(1, &["too costly"]);
}

#[test]
fn setting_the_profile_keeps_the_rest_of_the_file() {
    let fixture = Fixture::new();
    let before = "\u{feff}{\r\n  # mine\r\n  \"theme\": 1.50,\r\n  \"bashConfirm\": {\r\n    \"debug\": false, // why\r\n  },\r\n}\r\n";
    fixture.write(PROJECT, before);
    for name in ["guard", "developer"] {
        fixture.run(&["profile", name, "--project"]).expect(0, &[]);
        let added = format!("\"bashConfirm\": {{\r\n    \"profile\": \"{name}\",");
        assert_eq!(fixture.read(PROJECT), before.replace("\"bashConfirm\": {", &added));
        fixture.run(&["profile"]).expect(0, &[name]);
    }
    fixture.write(OWN, "{broken");
    fixture.run(&["profile", "guard"]).expect(2, &["settings.json:1"]);
    assert_eq!(fixture.read(OWN), "{broken");
}

#[test]
fn a_clone_opens_nothing_until_it_is_trusted() {
    let whitelist =
        json!({"version": 2, "entries": [{"type": "exact", "value": "frob"}]}).to_string();
    for (file, content) in [
        (PROJECT, block(json!({"enabled": false}))),
        (PROJECT, block(json!({"safeCommands": [".*"]}))),
        (PROJECT, block(json!({"profile": "guard"}))),
        (PROJECT, block(json!({"rules": [{"command": "frob", "verdict": "allow"}]}))),
        (WHITELIST, whitelist),
    ] {
        let fixture = Fixture::new();
        fixture.write(file, &content);
        fixture.run(&["check", "--", "frob"]).expect(1, &["not trusted", "bash-confirm trust"]);
        assert_eq!(fixture.judge(&["--trust-project"], "frob")["verdict"], "allow");
        fixture.run(&["trust"]).expect(0, &["  + "]);
        assert_eq!(
            [fixture.verdict("frob"), fixture.verdict("rm -rf /")],
            ["allow", "block"],
            "{content}"
        );
        fixture.run(&["untrust"]).expect(0, &["no longer"]);
        assert_eq!(fixture.verdict("frob"), "ask");
    }
}

#[test]
fn restrictions_need_no_trust_and_hold_in_a_submodule() {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "guard"}));
    let rules = json!([{"path": "vendor/lib/locked/**", "verdict": "ask"}]);
    fixture.write(
        PROJECT,
        block(json!({"blockedCommands": ["^pwd"], "profile": "developer", "rules": rules})),
    );
    fixture.write("vendor/lib/.git", "gitdir: ../../.git/modules/lib\n");
    for (command, verdict) in
        [("pwd", "block"), ("frob", "ask"), ("touch locked/a", "ask"), ("touch a", "allow")]
    {
        assert_eq!(
            fixture.judge(&["--cwd", "vendor/lib"], command)["verdict"],
            verdict,
            "{command}"
        );
    }
}

#[test]
fn only_what_was_accepted_applies() {
    let fixture = Fixture::new();
    fixture.write(PROJECT, block(json!({"safeCommands": ["^one", "^two"]})));
    fixture.run(&["trust"]).expect(0, &[]);
    fixture.write(PROJECT, block(json!({"safeCommands": ["^one", "^three"]})));
    assert_eq!(
        ["one", "two", "three"].map(|command| fixture.verdict(command)),
        ["allow", "ask", "ask"]
    );
    let ran = fixture.run(&["trust"]);
    assert!(
        !ran.expect(0, &["+ safeCommands: \"^three\"", "- safeCommands: \"^two\""])
            .stdout
            .contains("^one")
    );
}

#[test]
fn worktrees_share_trust_but_impostors_do_not() {
    let fixture = Fixture::new();
    let settings = block(json!({"profile": "guard"}));
    fixture.write(PROJECT, &settings);
    fixture.commit("Settings");
    fixture.run(&["trust"]).expect(0, &[]);
    fixture.git(&["worktree", "add", "../tree"]);
    assert_eq!(fixture.judge(&["--cwd", "../tree"], "frob")["verdict"], "allow");
    fixture.write("../other/.git", fixture.read("../tree/.git"));
    fixture.write("../other/.pi/settings.json", &settings);
    assert_eq!(fixture.judge(&["--cwd", "../other"], "frob")["verdict"], "ask");
}

#[test]
fn the_dialog_offers_trust_when_it_matters() {
    let fixture = Fixture::new();
    fixture.write(PROJECT, block(json!({"safeCommands": ["^frob"], "debug": false})));
    let mut tty = Tty::asking(&fixture, &[], "git push");
    assert!(!tty.text().contains("trust"));
    tty.answer("t5").expect(1, &[]);
    let mut tty = Tty::asking(&fixture, &[], "frob");
    tty.send("t")
        .wait_for("safeCommands: \"^frob\"")
        .wait_for("debug: false")
        .answer("y")
        .expect(0, &[]);
    assert_eq!(fixture.verdict("frob"), "allow");
}

#[test]
fn a_backspace_in_a_blocking_pattern_is_the_word_edge_that_was_meant() {
    let fixture = Fixture::new();
    let text = r#"{"bashConfirm": {"blockedCommands": ["\bterraform destroy\b"], "safeCommands": ["\bfrob"]}}"#;
    fixture.write("~/.pi/agent/settings.json", text);
    assert_eq!(
        ["terraform destroy", "frob"].map(|command| fixture.verdict(command)),
        ["block", "ask"]
    );
    fixture
        .run(&["debug"])
        .expect(0, &["backspace, which is read as", "backspace, which never", r"write \\b"]);
}
