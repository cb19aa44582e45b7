//! The dialog, on a real pseudo-terminal.

use serde_json::{Value, json};

use crate::fixture::{BINARY, Fixture};
use crate::pty::{CLEAR_LINE, DOWN, MENU, PAGE_DOWN, Tty, UP};

const WHITELIST: &str = ".pi/bash-confirm-whitelist.json";

fn entries(fixture: &Fixture) -> Value {
    serde_json::from_str::<Value>(&fixture.read(WHITELIST)).unwrap()["entries"].take()
}

#[test]
fn shows_the_command_its_cause_and_the_place() {
    let fixture = Fixture::new();
    let mut tty = Tty::asking(&fixture, &[], "git status && git push origin topic");
    let screen = tty.text();
    assert!(
        screen.contains("  git status && git push origin topic\n                    ^^^^\n"),
        "{screen}"
    );
    assert!(
        screen.contains("~/code/shop (main)")
            && screen.contains("publish")
            && screen.contains("> 5 Block"),
        "{screen}"
    );
    assert!(
        screen.contains(r"^git\s+push\s+origin\s+[\w./-]+$")
            && screen.contains("Allow `git push` to topic on origin for this session"),
        "{screen}"
    );
    assert!(tty.raw.contains(&7), "no bell");
    let ran = tty.answer("1");
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
    assert_eq!(tty.text().trim(), "");
    assert!(!fixture.path(WHITELIST).exists());
}

#[test]
fn keys_choose() {
    let fixture = Fixture::new();
    let to_allow = UP.repeat(4) + "\r";
    for (command, keys, code) in [
        ("touch x", "\r", 0),
        ("git fetch", "\r", 1),
        ("git push", "\r", 1),
        ("git push", &to_allow, 0),
        ("touch x", &(DOWN.repeat(4) + "\n"), 1),
        ("touch x", "5", 1),
        ("touch x", "\x1b", 1),
        ("touch x", "\x03", 1),
        ("touch x", "y9 5", 1),
    ] {
        let ran = Tty::asking(&fixture, &[], command).answer(keys);
        ran.expect(code, if code == 1 { &["The person blocked", "another way"] } else { &[] });
    }
}

#[test]
fn exact_is_stored_and_holds() {
    let fixture = Fixture::new();
    Tty::asking(&fixture, &[], "git push origin main").answer("2").expect(0, &[]);
    let entry = &entries(&fixture)[0];
    assert_eq!(
        (&entry["type"], &entry["value"], &entry["source"]),
        (&json!("exact"), &json!("git push origin main"), &json!("user"))
    );
    assert_eq!(fixture.verdict("git push origin main"), "allow");
    assert_eq!(fixture.verdict("git push origin other"), "ask");
}

#[test]
fn generic_stores_a_pattern_for_each_part_that_asked() {
    let fixture = Fixture::new();
    let mut tty = Tty::asking(&fixture, &[], "ls && touch a.txt && git push origin topic 2>&1");
    tty.send("3").wait_for(r"> ^touch\s+[\w./-]+$").send("\r").wait_for(r"> ^git\s+push");
    tty.answer("\r").expect(0, &[]);
    assert_eq!(entries(&fixture)[1]["value"], r"^git\s+push\s+origin\s+[\w./-]+$");
    assert_eq!(fixture.verdict("touch b; git push origin feature/x"), "allow");
    assert_eq!(fixture.verdict("git push origin --force"), "ask");
}

#[test]
fn generic_never_widens_what_is_at_stake() {
    let fixture = Fixture::new();
    for (command, pattern) in [
        ("rm -r docs", r"^rm\s+-r\s+docs$"),
        ("cat README.md .env", r"^cat\s+[\w./-]+\s+\.env$"),
        ("python3 -c 'print(1 + 2)'", r"^python3\s+-c\s+'print\(1 \+ 2\)'$"),
        ("python3 tool.py", r"^python3\s+tool\.py$"),
        ("git push -f origin main", r"^git\s+push\s+-f\s+origin\s+main$"),
        ("npm run build", r"^npm\s+run\s+build$"),
        ("echo a > out", r"^echo\s+a > out$"),
    ] {
        Tty::asking(&fixture, &[], command).answer("3\r").expect(0, &[]);
        assert_eq!(entries(&fixture).as_array().unwrap().last().unwrap()["value"], pattern);
        assert_eq!(fixture.verdict(command), "allow");
    }
}

#[test]
fn an_edited_pattern_must_be_valid_and_match() {
    let fixture = Fixture::new();
    let mut tty = Tty::asking(&fixture, &[], "git push origin topic");
    tty.send(&format!("3{CLEAR_LINE}(\r")).wait_for("not a valid pattern");
    tty.send(&format!("{CLEAR_LINE}^ls\r")).wait_for("does not match");
    tty.answer(&format!("{CLEAR_LINE}^git push origin t\r")).expect(0, &[]);
    assert_eq!(entries(&fixture)[0]["value"], "^git push origin t");
}

#[test]
fn storing_a_credential_takes_a_second_yes() {
    let fixture = Fixture::new();
    let mut tty = Tty::asking(&fixture, &[], "curl -H 'Authorization: Bearer abc123' example.com");
    tty.send("2").wait_for("holds a credential").send("\r").wait_for(MENU);
    tty.send("3\r").wait_for("holds a credential").send("n").wait_for(MENU);
    assert!(!fixture.path(WHITELIST).exists());
    tty.answer("2y").expect(0, &[]);
    assert!(fixture.read(WHITELIST).contains("abc123"));
}

#[test]
fn an_edit_has_its_own_exit_code() {
    let fixture = Fixture::new();
    let edit = format!("4{CLEAR_LINE}ls é\x1b[D\x1b[3~docs\r");
    assert_eq!(
        Tty::asking(&fixture, &[], "rm -r docs").answer(&edit).expect(3, &[]).stdout,
        "ls docs\n"
    );
    assert_eq!(
        Tty::asking(&fixture, &["--print"], "rm -r docs").answer(&edit).expect(0, &[]).stdout,
        "ls docs\n"
    );
    let answer =
        Tty::asking(&fixture, &["--json"], "rm -r docs").answer(&edit).expect(3, &[]).json();
    assert_eq!(
        [&answer["verdict"], &answer["outcome"], &answer["command"], &answer["by"]],
        ["ask", "edited", "ls docs", "person"]
    );
}

#[test]
fn an_edit_is_judged_again() {
    let fixture = Fixture::new();
    let ran = Tty::asking(&fixture, &[], "rm -r docs").answer(&format!("4{CLEAR_LINE}rm -rf /\r"));
    assert_eq!(ran.expect(1, &["disaster"]).stdout, "");
    let mut tty = Tty::asking(&fixture, &[], "rm -r docs");
    tty.send("4 src\r").wait_for("  rm -r docs src\n  ^^");
    assert_eq!(tty.answer("1").expect(3, &[]).stdout, "rm -r docs src\n");
}

#[test]
fn several_lines_go_to_the_editor() {
    let fixture = Fixture::new();
    fixture.write(
        "~/editor.sh",
        "test -t 0 && test -t 1 && grep -q 'touch b' \"$1\" && printf 'ls\\npwd\\n' > \"$1\"",
    );
    for (editor, code, stdout) in [("sh ~/editor.sh", 3, "ls\npwd\n"), ("false", 1, "")] {
        let variables = [("VISUAL", editor), ("EDITOR", "true")];
        let mut tty = Tty::sized(80, 24).start(
            &fixture,
            BINARY,
            &["check", "--", "touch a\ntouch b"],
            &variables,
        );
        tty.wait_for(MENU).send("4");
        if code == 1 {
            while tty.raw.windows(MENU.len()).filter(|text| *text == MENU.as_bytes()).count() < 2 {
                tty.wait_for(MENU);
            }
            tty.send("5");
        }
        assert_eq!(tty.finish().expect(code, &[]).stdout, stdout);
    }
}

#[test]
fn stop_passes_on_the_persons_words() {
    let fixture = Fixture::new();
    let ran = Tty::asking(&fixture, &["--json"], "git push").answer("8open a pull request\r");
    assert!(ran.stderr.contains("stop") && ran.stderr.contains("open a pull request"), "{ran:?}");
    let answer = ran.expect(1, &[]).json();
    assert_eq!(
        (&answer["feedback"], &answer["stop"]),
        (&json!("open a pull request"), &json!(true))
    );
}

#[test]
fn choices_that_would_do_nothing_are_off() {
    let fixture = Fixture::new();
    fixture.settings(
        json!({"rules": [{"path": "migrations/**", "verdict": "ask", "reason": "Ask the DBA"}]}),
    );
    let mut tty = Tty::asking(&fixture, &[], "touch migrations/2.sql");
    assert_eq!(tty.text().matches("n/a").count(), 4, "{}", tty.text());
    tty.wait_for("Ask the DBA").answer("23675").expect(1, &[]);
    assert!(!fixture.path(WHITELIST).exists());
}

#[test]
fn input_cannot_approve() {
    let fixture = Fixture::new();
    let mut tty = Tty::shell(&fixture, "yes 1 | \"$GATE\" check -- 'touch x'");
    tty.wait_for(MENU).answer("5").expect(1, &["person blocked"]);
}

#[test]
fn keys_typed_before_the_dialog_are_dropped() {
    let fixture = Fixture::new();
    let mut tty = Tty::sized(100, 40);
    tty.send("1\r1").wait_for("1\n1");
    let mut tty = tty.start(&fixture, BINARY, &["check", "--", "touch x"], &[]);
    tty.wait_for(MENU).answer("5").expect(1, &["person blocked"]);
    assert_eq!(tty.text().trim(), "1\n1", "the unfinished line was lost");
}

#[test]
fn a_background_job_blocks_at_once() {
    let fixture = Fixture::new();
    let mut tty = Tty::shell(
        &fixture,
        "exec 3>&2 2>/dev/tty; set -m; \"$GATE\" check -- 'touch x' 2>&3 & wait $!",
    );
    tty.finish().expect(1, &["no terminal"]);
    assert!(!tty.text().contains("Allow"));
}

#[test]
fn silence_blocks() {
    let fixture = Fixture::new();
    Tty::asking(&fixture, &[], "touch x").hang_up().expect(1, &["cut off"]);
    let mut tty = Tty::asking(&fixture, &[], "touch x");
    rustix::process::kill_process(tty.process_id(), rustix::process::Signal::TERM).unwrap();
    tty.finish().expect(1, &["cut off"]);
    fixture.settings(json!({"promptTimeoutMs": 300}));
    let ran = Tty::gate(&fixture, &["check", "--json", "--", "touch x"]).finish();
    assert_eq!(ran.expect(1, &["nobody answered"]).json()["by"], "timeout");
}

#[test]
fn checks_on_one_terminal_take_turns() {
    let fixture = Fixture::new();
    let script = "for name in first second; do (\"$GATE\" check -- \"touch $name\" 2>/dev/null; echo $name $?) & done; wait";
    let mut tty = Tty::shell(&fixture, script);
    let (now, later) = if tty.wait_for(MENU).text().contains("touch first") {
        ("first", "second")
    } else {
        ("second", "first")
    };
    assert!(!tty.text().contains(later));
    tty.send("1").wait_for(&format!("touch {later}"));
    tty.answer("5").expect(0, &[&format!("{now} 0"), &format!("{later} 1")]);
    // One answer can settle those that wait.
    Tty::shell(&fixture, script).wait_for(MENU).answer("7").expect(0, &["first 0", "second 0"]);
}

#[test]
fn hidden_characters_are_spelled_out() {
    let fixture = Fixture::new();
    let mut tty = Tty::asking(&fixture, &[], "touch 'a\x1b[2K\r\u{202e}b'");
    assert!(tty.text().contains(r"touch 'a\u{1b}[2K\r\u{202e}b'"), "{}", tty.text());
    let ran = tty.answer("5");
    assert!(
        !ran.stderr.contains(['\x1b', '\r', '\u{202e}'])
            && !String::from_utf8_lossy(&tty.raw).contains('\u{202e}')
    );
}

#[test]
fn a_narrow_plain_terminal_with_wide_characters() {
    let fixture = Fixture::new();
    let command = "echo 日本語のテキスト; rm -r 資料 docs && echo finished-at-last";
    let mut tty =
        Tty::sized(32, 40).start(&fixture, BINARY, &["check", "--", command], &[("NO_COLOR", "1")]);
    tty.wait_for("8 Stop").send(DOWN).wait_for("> 6");
    let screen = tty.text();
    assert!(
        screen.contains("  echo 日本語のテキスト; rm -r \n                         ^^\n"),
        "{screen}"
    );
    assert!(
        screen.contains("finished-at-last") && screen.matches("Bash Command").count() == 1,
        "{screen}"
    );
    assert!((0..40).all(|row| !tty.screen.screen().row_wrapped(row)));
    let output = String::from_utf8_lossy(&tty.raw).into_owned();
    assert!(output.split("\x1b[").skip(1).all(|code| {
        !code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').starts_with('m')
    }));
    tty.answer("5").expect(1, &[]);
}

#[test]
fn a_long_heredoc_scrolls_and_hides_nothing() {
    let fixture = Fixture::new();
    let lines: Vec<_> = (1..=200).map(|number| format!("line {number:03}")).collect();
    let command = format!("cat > notes.txt <<'EOF'\n{}\nEOF\nrm -r docs", lines.join("\n"));
    let mut tty = Tty::sized(80, 24).start(&fixture, BINARY, &["check", "--", &command], &[]);
    let mut seen = tty.wait_for(MENU).text();
    assert!(seen.contains("deletes docs") && seen.contains("PgDn"), "{seen}");
    while !tty.text().contains("  rm -r docs") {
        let before = tty.text();
        tty.send(PAGE_DOWN);
        while tty.wait_for(MENU).text() == before {}
        seen += &tty.text();
    }
    assert!(lines.iter().all(|line| seen.contains(line)));
    tty.answer("5").expect(1, &[]);
}

#[test]
fn both_readings_of_arguments_reach_the_person() {
    let fixture = Fixture::new();
    Tty::gate(&fixture, &["check", "--", "git", "commit", "-m", "two words"])
        .wait_for(MENU)
        .answer("1")
        .expect(0, &[]);
    let mut tty = Tty::gate(&fixture, &["check", "--", "touch", "a; git push"]);
    tty.wait_for("publish").send("1").wait_for("touch 'a; git push'").answer("5").expect(1, &[]);
}
