//! A broken machine gives a clear answer, no hang, and no allow by accident.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::json;

use crate::fixture::{BINARY, Fixture, Ran};

const READ: &[u8] = b"ls";
/// It needs a person, and can harm only the fixture.
const DELETE: &[u8] = b"rm -r docs";

/// Runs a script of the test's own, which finds the binary in `$0`. The output must be short.
pub fn shell(fixture: &Fixture, script: &str) -> Ran {
    let mut bash = fixture.program("bash");
    bash.args(["-c", script, BINARY]).env("CLAUDE_PROJECT_DIR", &fixture.project);
    bash.process_group(0).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut bash, started) = (bash.spawn().unwrap(), Instant::now());
    while bash.try_wait().unwrap().is_none() {
        if started.elapsed() > Duration::from_secs(120) {
            let group = rustix::process::Pid::from_child(&bash);
            rustix::process::kill_process_group(group, rustix::process::Signal::KILL).unwrap();
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    bash.wait_with_output().unwrap().into()
}

/// Gives `command` to `check`, `run` and `hook claude`, each in the place of `GATE` in `script`.
fn at_each_door(fixture: &Fixture, script: &str, command: &[u8]) -> [Ran; 3] {
    let payload = json!({"cwd": fixture.project, "permission_mode": "default", "tool_name": "Bash",
        "tool_input": {"command": "COMMAND"}})
    .to_string();
    let (start, end) = payload.split_once("COMMAND").unwrap();
    let escaped = command.split(|&byte| byte == 0).collect::<Vec<_>>().join(&b"\\u0000"[..]);
    fixture.write("~/payload", [start.as_bytes(), &escaped, end.as_bytes()].concat());
    fixture.write("~/command", command);
    [("check --stdin", "command"), ("run --stdin", "command"), ("hook claude", "payload")].map(
        |(door, input)| {
            let gate = format!("\"$0\" {door} <'{}'", fixture.home.join(input).display());
            let ran = shell(fixture, &script.replace("GATE", &gate));
            assert!(fixture.path("docs").exists(), "{script}: {door} ran the command");
            ran
        },
    )
}

/// Asserts that reads still pass, and nothing more.
#[track_caller]
fn judges_as_usual(fixture: &Fixture, script: &str) {
    let [check, run, hook] = at_each_door(fixture, script, READ);
    check.expect(0, &[]);
    run.expect(0, &["README.md"]);
    hook.expect(0, &[r#""permissionDecision":"allow""#]);
    let [check, run, hook] = at_each_door(fixture, script, DELETE);
    check.expect(1, &["destroy"]);
    run.expect(126, &["destroy"]);
    hook.expect(0, &[r#""permissionDecision":"ask""#]);
}

#[track_caller]
fn refuses(fixture: &Fixture, script: &str, command: &[u8], why: &str) {
    let [check, run, hook] = at_each_door(fixture, script, command);
    check.expect(2, &[why]);
    run.expect(2, &[why]);
    hook.expect(0, &[r#""permissionDecision":"deny""#]);
}

#[test]
fn a_deleted_working_directory() {
    let fixture = Fixture::new();
    let script = "mkdir gone && cd gone && rmdir ../gone && GATE";
    let [check, run, hook] = at_each_door(&fixture, script, DELETE);
    check.expect(2, &["working directory"]);
    run.expect(2, &["working directory"]);
    // A hook goes by the folder in its payload.
    hook.expect(0, &[r#""permissionDecision":"ask""#]);
}

#[test]
fn a_home_that_is_no_place() {
    let fixture = Fixture::new();
    refuses(&fixture, "HOME=relative GATE", READ, "HOME");
    judges_as_usual(&fixture, "HOME=/dev/null/home GATE");
}

#[test]
#[cfg(target_os = "linux")]
fn no_home_at_all() {
    let fixture = Fixture::new();
    // The account's home stands in, and these keep the test out of it.
    let moved = "export XDG_STATE_HOME=~/s XDG_CONFIG_HOME=~/c PI_CODING_AGENT_DIR=~/p";
    judges_as_usual(&fixture, &format!("{moved}; unset HOME; GATE"));
    let without_account = format!("{moved}; unset HOME; unshare --map-user=54321 GATE");
    refuses(&fixture, &without_account, READ, "set HOME");
}

#[test]
fn closed_streams_keep_the_exit_code() {
    let fixture = Fixture::new();
    let [check, run, hook] = at_each_door(&fixture, "GATE 2>&-", DELETE);
    assert_eq!([check.code, run.code], [1, 126]);
    hook.expect(0, &[r#""permissionDecision":"ask""#]);
    let [check, run, _] = at_each_door(&fixture, "GATE >&- 2>&-", DELETE);
    assert_eq!([check.code, run.code], [1, 126]);
    refuses(&fixture, "GATE <&-", READ, "empty");
    shell(&fixture, "\"$0\" check --json -- 'git push' >&- 2>&- <&-").expect(1, &[]);
}

#[test]
fn an_answer_that_cannot_be_written_is_a_refusal() {
    let fixture = Fixture::new();
    let unread = "rm -f pipe; mkfifo pipe; exec 3<>pipe 4>pipe 3<&-;";
    let ended = at_each_door(&fixture, &format!("{unread} GATE >&4 2>&4"), DELETE);
    assert_eq!(ended.map(|ran| ran.code), [1, 126, 2]);
    shell(&fixture, &format!("{unread} \"$0\" check --print -- ls >&4"))
        .expect(2, &["standard output"]);
}

#[test]
fn a_command_that_is_no_text() {
    let fixture = Fixture::new();
    refuses(&fixture, "GATE", b"ls \xff", "UTF-8");
    refuses(&fixture, "GATE", b"ls\0; rm -r docs", "NUL");
    // To a caller it is a slip; an agent's empty command is one that does nothing.
    let [check, run, hook] = at_each_door(&fixture, "GATE", b"");
    check.expect(2, &["empty"]);
    run.expect(2, &["empty"]);
    hook.expect(0, &[r#""permissionDecision":"allow""#]);
    for door in ["check --", "run --", "run -c"] {
        shell(&fixture, &format!("\"$0\" {door} $'ls \\xff'")).expect(2, &["UTF-8"]);
        shell(&fixture, &format!("\"$0\" {door} ''")).expect(2, &["empty"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_home_or_folder_whose_name_is_not_utf8() {
    let fixture = Fixture::new();
    shell(&fixture, "mkdir $'a\\xff' && ln -s ../.env $'a\\xff'/README.md").expect(0, &[]);
    judges_as_usual(&fixture, "HOME=~/$'\\xff' OTHER=$'\\xff' GATE");
    for command in
        ["cat README.md", "cat *", "cat $PWD/README.md", "cat ~+/README.md", "cd .; cat ./R*"]
    {
        let [check, run, _] = at_each_door(&fixture, "cd $'a\\xff' && GATE", command.as_bytes());
        assert_eq!([check.code, run.code], [1, 126], "{command}");
    }
}

#[test]
fn a_fifo_or_device_in_place_of_a_file() {
    let fixture = Fixture::new();
    fixture.run(&["whitelist", "add", "frob"]).expect(0, &[]);
    fixture.run(&["session", "off", "one", "--effect", "network"]).expect(0, &[]);
    for file in [
        ".pi/settings.json",
        ".pi/bash-confirm-whitelist.json",
        "~/.pi/agent/settings.json",
        "~/.config/bash-confirm/settings.json",
        "~/.config/bash-confirm/whitelist.json",
        "~/.local/state/bash-confirm/trust/*",
        "~/.local/state/bash-confirm/sessions/*",
    ] {
        for make in ["mkfifo", "ln -s /dev/zero"] {
            let script = format!(
                "f=$(echo {file}); mkdir -p \"${{f%/*}}\"; touch \"$f\"; mv \"$f\" ~/kept; {make} \"$f\"
                 GATE --session one; code=$?; mv ~/kept \"$f\"; exit $code"
            );
            refuses(&fixture, &script, DELETE, "not a regular file");
        }
    }
}

#[test]
fn a_fifo_among_what_is_looked_at() {
    let fixture = Fixture::new();
    let script = "mkdir -p ~/.local/state/bash-confirm && rm Makefile package.json .git/config .git/index &&
        mkfifo job.sh .env.local Makefile package.json .git/config .git/index ~/.local/state/bash-confirm/log.jsonl";
    shell(&fixture, script).expect(0, &[]);
    judges_as_usual(&fixture, "GATE");
    for command in ["sh job.sh", "grep -r absent .", "make", "npm test", "rm README.md"] {
        fixture.write("~/command", command);
        shell(&fixture, "\"$0\" check --stdin <~/command").expect(1, &["approval"]);
    }
    for args in ["run --file job.sh", "check --config job.sh -- ls", "log"] {
        shell(&fixture, &format!("\"$0\" {args}")).expect(2, &["not a regular file"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_hides_no_secret() {
    let fixture = Fixture::new();
    shell(&fixture, "ln -s ../.env src/$'a\\xff'").expect(0, &[]);
    for command in ["cat src/*", "grep -R PASS src", "find src | xargs cat"] {
        assert_eq!(fixture.verdict(command), "ask", "{command}");
    }
}
