//! `install`, `uninstall`, and what `debug` says of the result.

use std::fs;
use std::os::unix::process::CommandExt;

use serde_json::{Value, json};

use crate::fixture::{BINARY, Fixture, Ran};
use crate::pty::Tty;

const CLAUDE: &str = "~/.claude/settings.json";
const ALL: [&str; 8] =
    ["claude", "codex", "gemini", "copilot", "cursor", "pi", "opencode", "connectonion"];

fn parsed(fixture: &Fixture, name: &str) -> Value {
    let mut text = fixture.read(name);
    json_strip_comments::strip(&mut text).unwrap();
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{error}: {text}"))
}

#[test]
fn every_agent_is_wired_tested_and_unwired() {
    let fixture = Fixture::new();
    let install = [&["install"], &ALL[..]].concat();
    fixture.run(&[&install[..], &["--dry-run"]].concat()).expect(0, &["would install"]);
    assert!(!fixture.path("~/.claude").exists());
    fixture.run(&install).expect(0, &["/hooks", "PYTHONPATH", "bash-confirm init"]);
    assert_eq!(fixture.run(&install).stdout.matches("already in").count(), ALL.len());
    assert_eq!(fixture.run(&["debug"]).stdout.matches("answers its self-test").count(), ALL.len());

    let handler = &parsed(&fixture, CLAUDE)["hooks"]["PreToolUse"][0]["hooks"][0];
    assert_eq!((&handler["timeout"], &handler["onFailure"]), (&json!(600), &json!("block")));
    let gemini = parsed(&fixture, "~/.gemini/settings.json");
    assert_eq!(gemini["hooks"]["BeforeTool"][0]["hooks"][0]["timeout"], 600_000);

    assert_eq!(fixture.run(&["uninstall"]).stdout.matches("removed from").count(), ALL.len());
    assert!(
        !fixture.path("~/.copilot/hooks/bash-confirm.json").exists()
            && !fixture.path(CLAUDE).exists()
    );
    fixture.run(&["uninstall"]).expect(0, &["Nothing is installed"]);
}

#[test]
fn with_no_name_it_takes_the_agents_that_are_found_but_not_cursor() {
    let fixture = Fixture::new();
    let install = || Ran::from(fixture.gate(&["install"]).env("PATH", "").output().unwrap());
    install().expect(2, &["no agent was found"]);
    for folder in ["~/.codex", "~/.cursor"] {
        fs::create_dir(fixture.path(folder)).unwrap();
    }
    assert_eq!(install().expect(0, &["codex:"]).stdout.matches("installed in").count(), 1);
}

#[test]
fn the_rest_of_a_file_is_kept_and_comes_back_byte_for_byte() {
    let fixture = Fixture::new();
    let theirs = r#"{"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}"#;
    for before in [
        "{\n  // Mine\n  \"z\": 1,\n  \"a\": 2 // last\n}\n".to_owned(),
        "{\r\n\t\"z\": [1,],\r\n}\r\n".to_owned(),
        r#"{"z":1}"#.to_owned(),
        "{}".to_owned(),
        "{}\n".to_owned(),
        String::new(),
        "// Mine\n".to_owned(),
        r#"{"hooks": {}}"#.to_owned(),
        "{\n  \"hooks\": {\n    \"PreToolUse\": []\n  }\n}\n".to_owned(),
        format!(
            "{{\n  \"hooks\": {{\n    \"PreToolUse\": [\n      {theirs} /* ok */\n    ]\n  }}\n}}"
        ),
    ] {
        fixture.write(CLAUDE, &before);
        fixture.run(&["install", "claude"]).expect(0, &[]);
        let settings = parsed(&fixture, CLAUDE);
        let last = settings["hooks"]["PreToolUse"].as_array().unwrap().last().unwrap();
        assert!(last.to_string().contains("hook claude"), "{settings}");
        fixture.run(&["uninstall", "claude"]).expect(0, &[]);
        assert_eq!(fixture.read(CLAUDE), before);
    }
}

#[test]
fn an_older_entry_is_replaced_where_it_stands() {
    let fixture = Fixture::new();
    let entry = |command| json!({"hooks": [{"type": "command", "command": command}]});
    let (old, theirs) =
        (entry("/old/bash-confirm hook claude --root \"$(touch ran)\""), entry("lint"));
    fixture.write(CLAUDE, json!({"hooks": {"PreToolUse": [old, theirs]}}).to_string());
    fixture.run(&["debug"]).expect(0, &["not as this copy would write it"]);
    assert!(!fixture.path("ran").exists());
    fixture.run(&["install", "claude"]).expect(0, &[]);
    assert_eq!(parsed(&fixture, CLAUDE)["hooks"]["PreToolUse"][1], theirs);
    assert!(!fixture.read(CLAUDE).contains("/old/"));
    fixture.run(&["uninstall"]).expect(0, &[]);
    assert_eq!(parsed(&fixture, CLAUDE), json!({"hooks": {"PreToolUse": [theirs]}}));
}

#[test]
fn a_file_that_cannot_be_understood_stops_everything() {
    let fixture = Fixture::new();
    for broken in ["{\"a\": ", "[]", "{\"hooks\": 1}", "{\"hooks\": {\"BeforeTool\": {}}}"] {
        fixture.write("~/.gemini/settings.json", broken);
        fixture.run(&["install", "claude", "gemini"]).expect(2, &[".gemini/settings.json:1"]);
        assert_eq!(fixture.read("~/.gemini/settings.json"), broken);
        assert!(!fixture.path(CLAUDE).exists());
    }
    fixture.write("~/.config/opencode/plugins/bash-confirm.ts", "// Mine");
    fixture.run(&["install", "opencode"]).expect(2, &["not written by this program"]);
    fixture.run(&["uninstall", "opencode"]).expect(0, &["Nothing is installed"]);
}

#[test]
fn a_project_hook_names_no_private_path_and_blocks_without_the_program() {
    let fixture = Fixture::new();
    fixture.run(&["install", "--project", "gemini"]).expect(0, &[]);
    assert!(!fixture.read(".gemini/settings.json").contains(BINARY));
    let settings = parsed(&fixture, ".gemini/settings.json");
    let command = settings["hooks"]["BeforeTool"][0]["hooks"][0]["command"].as_str().unwrap();
    let mut shell = fixture.program("sh");
    Ran::from(shell.env("PATH", "/bin").args(["-c", command]).output().unwrap())
        .expect(2, &["bash-confirm failed"]);
    Ran::from(fixture.gate(&["debug"]).env("PATH", "/bin").output().unwrap())
        .expect(0, &["FAILS its self-test"]);
}

#[test]
fn a_switch_that_turns_hooks_off_is_reported() {
    let fixture = Fixture::new();
    fixture.write(".claude/settings.json", r#"{"disableAllHooks": true}"#);
    let switch = "disableAllHooks in .claude/settings.json";
    fixture.run(&["install", "claude"]).expect(0, &[switch]);
    fixture.run(&["debug"]).expect(0, &["SWITCHED OFF", switch]);
    fixture.run(&["install", "copilot"]).expect(0, &[switch]);
    fixture.write(".github/copilot/settings.local.json", r#"{"disableAllHooks": true}"#);
    fixture.run(&["debug"]).expect(0, &["disableAllHooks in .github/copilot/settings.local.json"]);
}

#[test]
fn first_use_asks_for_a_profile_and_offers_to_drop_the_old_pi_packages() {
    let fixture = Fixture::new();
    let file = "~/.pi/agent/settings.json";
    let packages =
        json!(["npm:pi-bash-confirm", "npm:other", {"source": "npm:@a/pi-rm-guard@1.0"}]);
    fixture.write(file, json!({"packages": packages, "rmGuard": {}}).to_string());
    fixture.run(&["install", "pi"]).expect(0, &["replaces pi-bash-confirm, pi-rm-guard"]);
    assert_eq!(parsed(&fixture, file)["packages"], packages);

    let mut tty = Tty::gate(&fixture, &["install", "pi"]);
    tty.wait_for("What may run without a question?").send("\r");
    tty.wait_for("Remove from").answer("y").expect(0, &["Removed"]);
    assert_eq!(parsed(&fixture, file), json!({"packages": ["npm:other"], "rmGuard": {}}));
    fixture.run(&["profile"]).expect(0, &["autopilot"]);
}

#[test]
fn what_a_user_added_to_the_hook_stays() {
    let fixture = Fixture::new();
    let command =
        "A=1 bash-confirm --config '/my file.json' hook claude --profile guard --deadline=20";
    let handler = json!({"type": "command", "command": command, "statusMessage": "Checking"});
    fixture.write(CLAUDE, json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}).to_string());
    fixture.run(&["install", "claude"]).expect(0, &["installed in"]);
    let hooks = &parsed(&fixture, CLAUDE)["hooks"];
    for event in ["PreToolUse", "PermissionRequest"] {
        let [entry] = &hooks[event].as_array().unwrap()[..] else { panic!("{hooks}") };
        let line = entry["hooks"][0]["command"].as_str().unwrap();
        assert!(
            line.starts_with("A=1 ")
                && line.contains("--deadline 20 --config '/my file.json' --profile guard ||"),
            "{line}"
        );
    }
    assert_eq!(hooks["PreToolUse"][0]["hooks"][0]["statusMessage"], "Checking");
    fixture.run(&["install", "claude"]).expect(0, &["already in"]);
}

#[test]
fn a_hook_that_does_more_than_call_the_gate_is_left_and_named() {
    let fixture = Fixture::new();
    for command in
        ["~/bin/notify.sh; bash-confirm hook claude", "bash-confirm hook claude | tee log"]
    {
        let before =
            json!({"hooks": {"PreToolUse": [{"hooks": [{"command": command}]}]}}).to_string();
        fixture.write(CLAUDE, &before);
        fixture.run(&["install", "claude"]).expect(0, &["installed in", "judged twice"]);
        fixture.run(&["uninstall"]).expect(0, &["removed from", "yourself"]);
        assert_eq!(fixture.read(CLAUDE), before);
        fixture.run(&["uninstall"]).expect(0, &["still called from"]);
    }
}

#[test]
fn a_link_that_leads_nowhere_is_not_replaced() {
    let fixture = Fixture::new();
    fs::create_dir(fixture.path("~/.claude")).unwrap();
    std::os::unix::fs::symlink("../dotfiles/claude.json", fixture.path(CLAUDE)).unwrap();
    fixture.run(&["install", "claude"]).expect(2, &["symbolic link to ../dotfiles/claude.json"]);
    assert!(fixture.path(CLAUDE).is_symlink());
}

#[test]
fn root_leaves_a_file_with_its_owner() {
    use std::os::unix::fs::{MetadataExt, chown};
    let fixture = Fixture::new();
    fixture.write(CLAUDE, "{}");
    // Only root can give a file away. For anyone else this shows that it stays theirs.
    let _ = chown(fixture.path(CLAUDE), Some(1234), Some(1234));
    let owner = || fs::metadata(fixture.path(CLAUDE)).map(|file| (file.uid(), file.gid())).unwrap();
    let before = owner();
    fixture.run(&["install", "claude"]).expect(0, &["installed in"]);
    assert_eq!(owner(), before);
}

#[test]
fn hooks_outlast_the_place_that_the_program_was_run_from() {
    let versioned = concat!("~/tools/bash-confirm-", env!("CARGO_PKG_VERSION"));
    let folders = ["~/.npm/_npx/1a/bin", "~/.cache/uv/a/bin", "node_modules/a/bin", versioned];
    for folder in folders {
        let fixture = Fixture::new();
        let (program, kept) = (
            fixture.path(folder).join("bash-confirm"),
            fixture.path("~/.local/state/bash-confirm/bin/bash-confirm"),
        );
        fs::create_dir_all(fixture.path(folder)).unwrap();
        // A copy made here could still be open for writing in another test's child.
        let copied = fixture.program("cp").arg(crate::fixture::BINARY).arg(&program).status();
        assert!(copied.unwrap().success());
        let run = |args: &[&str]| {
            Ran::from(fixture.program(&program).args(args).process_group(0).output().unwrap())
        };
        run(&["install", "claude"]).expect(0, &["installed in", "call a copy"]);
        run(&["install", "claude"]).expect(0, &["already in"]);

        fs::write(&kept, "an older version").unwrap();
        run(&["debug"]).expect(0, &["run `bash-confirm install`"]);
        run(&["install", "claude"]).expect(0, &["installed in"]);
        run(&["debug"]).expect(0, &["answers its self-test"]);

        fs::remove_dir_all(fixture.path(folder)).unwrap();
        let settings = parsed(&fixture, CLAUDE);
        let hook = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
        let ask = format!(r#"echo '{{"hook_event_name": "Status", "cwd": "/"}}' | {hook}"#);
        Ran::from(fixture.program("sh").args(["-c", &ask]).output().unwrap())
            .expect(0, &["status"]);
        fixture.run(&["uninstall"]).expect(0, &["removed from"]);
        assert!(!kept.exists());
    }
}
