//! `check` and `explain` with nobody to ask.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::json;

use crate::fixture::{Fixture, Ran};

#[test]
fn exit_codes_and_streams() {
    let fixture = Fixture::new();
    let allowed = fixture.run(&["check", "--", "ls"]);
    assert_eq!((allowed.code, &*allowed.stdout, &*allowed.stderr), (0, "", ""));
    assert_eq!(
        fixture.run(&["check", "--print", "--", "ls | wc"]).expect(0, &[]).stdout,
        "ls | wc\n"
    );
    let asked = fixture.run(&["check", "--print", "--", "git push"]);
    assert_eq!(
        asked
            .expect(1, &["no terminal", "publish: ", "bash-confirm whitelist add -- 'git push'"])
            .stdout,
        ""
    );
    fixture
        .run(&["check", "--", "rm -rf ~"])
        .expect(1, &["deletes everything in ~", "Nobody can approve"]);
}

#[test]
fn only_routine_work_mentions_the_autopilot_profile() {
    let fixture = Fixture::new();
    fixture.run(&["check", "--", "cargo test > out"]).expect(1, &["profile autopilot"]);
    assert!(
        !fixture.run(&["check", "--", "cargo test; git push"]).stderr.contains("profile autopilot")
    );
}

#[test]
fn json_has_the_cause_of_each_effect() {
    let fixture = Fixture::new();
    let answer = fixture.run(&["check", "--json", "--", "git push"]).expect(1, &[]).json();
    assert_eq!(
        [&answer["verdict"], &answer["outcome"], &answer["command"], &answer["by"]],
        ["ask", "blocked", "git push", "no-terminal"]
    );
    for (command, kind, cause) in [
        ("git push", "network", "push"),
        ("echo é日本 && git push --force", "force-push", "--force"),
        ("git push origin +main", "force-push", "+main"),
        ("git branch -D x", "destroy", "-D"),
        ("ls; rm -r src", "destroy", "rm"),
        ("cat README.md .env", "secret", ".env"),
        ("ls > out", "write", "> out"),
        ("echo \"$(sudo bash -c 'ls; git push')\"", "publish", "push"),
        ("git \\\n  push", "publish", "push"),
        ("cat <<EOF\n$(git push)\nEOF", "publish", "push"),
        ("npm run ship", "publish", "ship"),
    ] {
        let answer = fixture.judge(&[], command);
        let effects =
            answer["effects"].as_array().unwrap().iter().filter(|effect| effect["kind"] == kind);
        let causes: Vec<_> = effects
            .map(|effect| serde_json::from_value(effect["span"].clone()).unwrap())
            .map(|[start, end]: [usize; 2]| &command[start..end])
            .collect();
        assert_eq!(causes, [cause], "{command}");
    }
}

#[test]
fn several_arguments_are_read_both_ways() {
    let fixture = Fixture::new();
    for (args, code) in [
        (&["--", "ls", "-la", "src"][..], 0),
        (&["--", "echo", "a; rm -r src"], 1),
        (&["--argv", "--", "echo", "a; rm -r src"], 0),
        (&["--", "bash", "-c", "ls && git push"], 1),
        (&["--", "sed", "-n", "1p;w out", "README.md"], 1),
        (&["--argv", "--", "ls; pwd"], 1),
    ] {
        fixture.run(&[&["check"], args].concat()).expect(code, &[]);
    }
    assert_eq!(
        fixture.run(&["check", "--print", "--argv", "--", "echo", "a b", "$x"]).stdout,
        "echo 'a b' '$x'\n"
    );
}

#[test]
fn a_script_on_standard_input() {
    let fixture = Fixture::new();
    fixture.run_with_input(&["check", "--stdin"], "ls\npwd\n").expect(0, &[]);
    fixture
        .run_with_input(&["check", "--stdin"], "rm -rf /\necho 'unclosed\n")
        .expect(1, &["disaster"]);
    fixture
        .run_with_input(&["check", "--stdin"], format!("echo {}", "a".repeat(1 << 20)))
        .expect(1, &["longer than 1 MiB"]);
}

#[test]
fn bad_input_is_a_clear_error() {
    let fixture = Fixture::new();
    fixture.run(&["check"]).expect(2, &["COMMAND"]);
    fixture.run(&["check", "--", " "]).expect(2, &["empty"]);
    fixture.run(&["check", "--profile", "dev", "--", "ls"]).expect(2, &["developer"]);
    fixture.run(&["check", "--cwd", "missing", "--", "ls"]).expect(2, &["--cwd missing"]);
    fixture.run(&["check", "--config", "missing", "--", "ls"]).expect(2, &["--config missing"]);
    fixture.run_with_input(&["check", "--stdin"], "l\0s").expect(2, &["NUL"]);
    fixture.run_with_input(&["check", "--stdin"], b"ls \xff").expect(2, &["UTF-8"]);
    Ran::from(fixture.gate(&["check", "--"]).arg(OsStr::from_bytes(b"ls \xff")).output().unwrap())
        .expect(2, &["UTF-8"]);
}

#[test]
fn the_project_is_where_writes_are_routine() {
    let fixture = Fixture::new();
    let documents = fixture.path("~/Documents");
    let (documents, home) = (documents.to_str().unwrap(), fixture.home.to_str().unwrap());
    for (options, verdict) in [
        (&["--cwd", "src"][..], "allow"),
        (&["--cwd", documents], "ask"),
        (&["--cwd", documents, "--root", documents], "allow"),
        (&["--cwd", documents, "--root", home], "ask"),
        (&["--root", "src"], "ask"),
    ] {
        assert_eq!(
            fixture.judge(&[options, &["--profile", "developer"]].concat(), "touch x")["verdict"],
            verdict,
            "{options:?}"
        );
    }
}

#[test]
fn reasons_hold_no_credentials() {
    let fixture = Fixture::new();
    fixture.settings(json!({"debug": true}));
    let command = "sort --token=hunter22 README.md; frob --password hunter22";
    for args in
        [&["check", "--", command][..], &["explain", "--", command], &["check", "--token=hunter22"]]
    {
        let ran = fixture.run(args);
        assert!(!(ran.stdout + &ran.stderr).contains("hunter22"), "{args:?}");
    }
}

#[test]
fn explain_names_what_decides_each_part() {
    let fixture = Fixture::new();
    fixture.settings(json!({"safeCommands": ["^git"], "rules": [{"command": "terraform destroy", "verdict": "block"}]}));
    fixture.run(&["explain", "--", "ls; git fetch; git push; terraform destroy"]).expect(
        0,
        &[
            "allow: the read-only profile (default)",
            "allow: the safeCommands pattern `^git` (~/.pi/agent/settings.json)",
            "does not spell out `push`",
            "block: the block rule {command: terraform destroy} (~/.pi/agent/settings.json)",
            "verdict: block",
        ],
    );
    assert!(!fixture.path("~/.local/state/bash-confirm/log.jsonl").exists());
}

#[test]
fn debug_explains_each_decision() {
    let fixture = Fixture::new();
    fixture.settings(json!({"debug": true}));
    assert_eq!(fixture.run(&["check", "--", "ls"]).expect(0, &["read-only profile"]).stdout, "");
}

#[test]
fn git_settings_are_secret_only_when_they_hold_a_credential() {
    let fixture = Fixture::new();
    let commands =
        ["git remote -v", "git config --list", "git config remote.origin.url", "cat .git/config"];
    fixture.git(&["remote", "add", "origin", "git@example.com:shop.git"]);
    fixture.git(&["config", "credential.helper", "store"]);
    assert_eq!(commands.map(|command| fixture.verdict(command)), ["allow"; 4]);
    fixture.git(&["remote", "set-url", "origin", "https://me:hunter22@example.com/shop.git"]);
    assert_eq!(commands.map(|command| fixture.verdict(command)), ["ask"; 4]);
    assert_eq!(fixture.verdict("git remote; git config user.name"), "allow");
}

#[test]
fn a_large_heredoc_is_still_read() {
    let text = "fn main() { let a = [1, 2]; }\n".repeat(30_000);
    Fixture::new()
        .run_with_input(&["check", "--stdin"], format!("wc -l <<'EOF'\n{text}EOF\nls"))
        .expect(0, &[]);
}

#[test]
fn a_script_with_a_binary_tail_is_still_read() {
    let fixture = Fixture::new();
    fixture.write("setup.sh", "#!/bin/sh\ngit pu\0sh\nexit\n\0\x01(");
    fixture.write("program", "\x7fELF\0\ngit push\n");
    let verdict = |command| fixture.judge(&["--profile", "developer"], command)["verdict"].clone();
    assert_eq!(["./setup.sh", "./program"].map(verdict), ["ask", "allow"]);
}

#[test]
#[cfg(all(target_os = "linux", target_endian = "little"))]
fn the_binary_is_position_independent() {
    const ELF_TYPE: usize = 16;
    const SHARED_OBJECT: u8 = 3;
    assert_eq!(std::fs::read(crate::fixture::BINARY).unwrap()[ELF_TYPE], SHARED_OBJECT);
}

#[test]
fn json_gives_each_effect_its_action_and_target() {
    let fixture = Fixture::new();
    for (command, kind, wanted) in [
        ("rm -r docs", "destroy", json!(["delete", "tree", "PROJECT/docs", null])),
        (
            "cp src/lib.rs README.md",
            "write",
            json!(["overwrite", "file", "PROJECT/README.md", null]),
        ),
        (
            "touch src/*.rs",
            "write",
            json!(["change", "file", "PROJECT/src/lib.rs", ["PROJECT/src/main.rs"]]),
        ),
        (
            "find src -name '*.rs' -delete",
            "destroy",
            json!(["delete", "found-in", "PROJECT/src", null]),
        ),
        ("rm -r \"$old\"", "destroy", json!(["delete", "computed", "\"$old\"", null])),
        (
            "curl https://me:hunter22@a.example b.example",
            "network",
            json!(["fetch", "host", "a.example", ["b.example"]]),
        ),
        ("git push origin :old", "force-push", json!(["delete", "branch", "old", null])),
        ("npx left-pad@1", "network", json!(["install", "package", "left-pad@1", null])),
        ("pkill node", "system", json!(["signal", "processes", "node", null])),
        ("echo $API_TOKEN", "secret", json!(["read", "setting", "API_TOKEN", null])),
    ] {
        let answer = fixture.judge(&[], command);
        let effect =
            answer["effects"].as_array().unwrap().iter().find(|it| it["kind"] == kind).unwrap();
        let found =
            json!(["action", "targetType", "target", "otherTargets"].map(|key| &effect[key]));
        let wanted = wanted.to_string().replace("PROJECT", fixture.project.to_str().unwrap());
        assert_eq!(found.to_string(), wanted, "{command}");
    }
}
