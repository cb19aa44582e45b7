//! What version 0.1.0 stored opens whole. That version wrote the files in `tests/data/version-0.1.0`.

use std::fs;
use std::thread::sleep;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use bash_confirm::text::digest;

use crate::fixture::Fixture;

const STATE: &str = "~/.local/state/bash-confirm";
const CLEAN: &str = "bash scripts/clean.sh";
const PUSH: &str = "bash scripts/push.sh";

/// How that version keyed a session's approval of a command.
fn command_key(folder: &str) -> String {
    digest(format!("Bash\0\"{folder}\"\0git fetch origin"))
}

/// Lets the clock of the file system move on.
fn pause() {
    sleep(Duration::from_millis(20));
}

/// The files, moved to the fixture's project and to today; and the path of the trust record.
fn upgraded() -> (Fixture, String) {
    let fixture = Fixture::new();
    fixture.write("scripts/clean.sh", "D=docs\nrm -rf \"$D\"\n");
    fixture.write("scripts/push.sh", "git push origin topic\n");
    pause();
    let project = fixture.project.to_str().unwrap();
    let soon = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() + 3600;
    let trust = format!("{STATE}/trust/{}.json", digest(project));
    for (name, place) in [
        ("settings.json", "~/.config/bash-confirm/settings.json"),
        ("whitelist.json", "~/.config/bash-confirm/whitelist.json"),
        ("project-settings.json", ".pi/settings.json"),
        ("project-whitelist.json", ".pi/bash-confirm-whitelist.json"),
        ("log.jsonl", &format!("{STATE}/log.jsonl")),
        ("session.json", &format!("{STATE}/sessions/{}.json", digest("s1"))),
        ("trust.json", &trust),
    ] {
        let path = format!("{}/tests/data/version-0.1.0/{name}", env!("CARGO_MANIFEST_DIR"));
        let text = fs::read_to_string(path).unwrap().replace("PROJECT", project);
        let text = text.replace(&command_key("/root/o/code/shop"), &command_key(project));
        fixture.write(place, text.replace("1798943325", &soon.to_string()));
    }
    (fixture, trust)
}

#[test]
fn settings_lists_trust_sessions_and_the_log_still_hold() {
    let (fixture, _) = upgraded();
    let log = fixture.run(&["log", "--json"]);
    assert_eq!(log.stdout, fixture.read(&format!("{STATE}/log.jsonl")));
    fixture.run(&["log"]).expect(0, &["allowed  person ", "blocked  disaster ", "no-terminal"]);
    fixture.run(&["log", "--stats"]).expect(0, &["9 decisions", "session 2"]);
    fixture.run(&["profile"]).expect(0, &["developer"]);
    fixture.run(&["profile", "--root", "../.."]).expect(0, &["manual"]);
    fixture.run(&["whitelist", "list"]).expect(0, &["scripts/push.sh  # Shares work"]);
    fixture.run(&["trust"]).expect(0, &["Nothing"]);
    for (command, by) in [
        ("touch a", "profile"),
        ("acme status", "whitelist"),
        (CLEAN, "whitelist"),
        (PUSH, "whitelist"),
        ("git fetch origin", "session"),
        ("npm install right-pad", "session"),
        ("kill 1", "session"),
        ("git fetch upstream", "no-prompt"),
    ] {
        assert_eq!(fixture.judge(&["--session", "s1"], command)["by"], by, "{command}");
    }
}

#[test]
fn a_script_approval_is_tied_to_its_targets_on_first_use() {
    let (fixture, trust) = upgraded();
    assert_eq!(fixture.verdict(CLEAN), "allow");
    assert!(fixture.read(&trust).starts_with("{\"version\":2,"));
    fixture.write("scripts/clean.sh", "echo Cleaning\nD=docs\nrm -rf \"$D\"\n");
    assert_eq!(fixture.verdict(CLEAN), "allow");
    fixture.write("scripts/clean.sh", "D=src\nrm -rf \"$D\"\n");
    assert_eq!(fixture.verdict(CLEAN), "ask");
    // The other approval has come through the rewrite, neither lost nor widened.
    fixture.write("scripts/push.sh", "git push origin main\n");
    assert_eq!(fixture.verdict(PUSH), "ask");
    fixture.write("scripts/push.sh", "echo Pushing\ngit push origin topic\n");
    assert_eq!(fixture.verdict(PUSH), "allow");
}

#[test]
fn a_script_that_changed_before_its_first_use_does_not_get_new_targets() {
    let (fixture, _) = upgraded();
    pause();
    fixture.write("scripts/clean.sh", "D=src\nrm -rf \"$D\"\n");
    pause();
    // A later write of the record must not make the script seem older than its approval.
    fixture.run(&["whitelist", "add", "frob"]).expect(0, &[]);
    assert_eq!([fixture.verdict(CLEAN), fixture.verdict(CLEAN)], ["ask", "ask"]);
}
