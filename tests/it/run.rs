//! `run` becomes the command. Everything run here is harmless, and stays in the fixture.

use std::os::unix::process::ExitStatusExt;
use std::process::Stdio;

use serde_json::json;

use crate::fixture::{BINARY, Fixture, Ran};
use crate::pty::{CLEAR_LINE, MENU, Tty};

fn developer() -> Fixture {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "developer"}));
    fixture
}

#[test]
fn streams_and_exit_status_are_the_commands() {
    let ran = developer().run_with_input(&["run", "--", "cat; echo oops >&2; exit 7"], "hello");
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (7, "hello", "oops\n"));
}

#[test]
fn it_is_the_same_process_and_takes_signals() {
    let fixture = developer();
    let mut run = fixture.gate(&["run", "--", "echo $$"]);
    let child = run.stdout(Stdio::piped()).spawn().unwrap();
    let id = child.id().to_string();
    assert_eq!(Ran::from(child.wait_with_output().unwrap()).stdout.trim(), id);

    // Rust ignores SIGPIPE, which the command must not inherit.
    let mut child =
        fixture.gate(&["run", "--", "yes", "x"]).stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().signal(), Some(13));
}

#[test]
fn several_arguments_run_directly() {
    let fixture = developer();
    assert_eq!(fixture.run(&["run", "--", "echo", "$HOME;", "rm", "x"]).stdout, "$HOME; rm x\n");
    fixture
        .run(&["run", "--profile", "guard", "--", "no-such-program", "x"])
        .expect(127, &["cannot run"]);
    fixture.run(&["run", "--cwd", "docs", "--", "cat", "index.md"]).expect(0, &["# Docs"]);
}

#[test]
fn a_refusal_exits_126_and_runs_no_part() {
    let fixture = Fixture::new();
    let ran = fixture.run(&["run", "-c", "echo started; touch made"]);
    assert_eq!(ran.expect(126, &["needs a person"]).stdout, "");
    assert!(!fixture.path("made").exists());
    fixture.run(&["run", "--shell", "powershell", "-c", "ls"]).expect(2, &["bash only"]);
    fixture.run(&["run", "-c", "ls", "--", "ls"]).expect(2, &[]);
    fixture.run(&["run"]).expect(2, &[]);
}

#[test]
fn the_edited_command_runs_in_place_of_the_original() {
    let fixture = Fixture::new();
    let mut tty = Tty::gate(&fixture, &["run", "--", "touch", "made"]);
    tty.wait_for(MENU).send("4").send(CLEAR_LINE);
    tty.answer("echo edited > /dev/tty; exit 5\r").expect(5, &[]);
    assert!(!fixture.path("made").exists());
    assert!(String::from_utf8_lossy(&tty.raw).contains("edited\r\n"));
}

#[test]
fn a_script_runs_as_it_was_judged() {
    let fixture = developer();
    fixture.write("step.sh", "echo \"$0\"\nfalse | cat\necho after\n");
    assert_eq!(fixture.run(&["run", "--file", "step.sh"]).stdout, "step.sh\nafter\n");
    assert_eq!(fixture.run(&["run", "-e", "--file", "step.sh"]).expect(1, &[]).stdout, "step.sh\n");

    fixture.write("grows.sh", "echo 'echo unjudged' >> grows.sh\n");
    assert_eq!(fixture.run(&["run", "--file", "grows.sh"]).expect(0, &[]).stdout, "");

    fixture.write("step.sh", "echo one\ntouch ~/made\n");
    fixture.run(&["run", "--file", "step.sh"]).expect(126, &["line 2: ask: system"]);
}

#[test]
fn it_serves_as_the_shell_of_make() {
    let fixture = developer();
    let recipes = "good:\n\techo $$((6 * 7)) > answer\nbad:\n\ttouch ~/made\n";
    fixture.write("Makefile", format!("SHELL := {BINARY}\n.SHELLFLAGS := run -c\n{recipes}"));
    let make = |goal| Ran::from(fixture.program("make").arg(goal).output().unwrap());
    make("good").expect(0, &[]);
    assert_eq!(fixture.read("answer"), "42\n");
    fixture.settings(json!({"rules": [{"effect": "system", "verdict": "block"}]}));
    make("bad").expect(2, &["Error 126"]);
    assert!(!fixture.path("~/made").exists());
}
