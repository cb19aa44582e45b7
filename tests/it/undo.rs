//! What is saved, what that changes, and putting it back. The commands that run here are written for these tests.

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::fixture::{Fixture, Ran};
use crate::pty::{DOWN, MENU, Tty};

pub const STORE: &str = "~/.local/state/bash-confirm/undo";

impl Fixture {
    /// With the `developer` profile, these settings for undo, and a file that git lacks.
    pub fn with_notes(undo: Value) -> Fixture {
        let fixture = Fixture::new();
        fixture.settings(json!({"profile": "developer", "undo": undo}));
        fixture.write("notes.md", "only copy\n");
        fixture
    }

    /// Runs a line as if a person had approved it.
    pub fn approve_and_run(&self, line: &str) -> Ran {
        self.run(&["session", "off", "approved"]).expect(0, &[]);
        let mut run = self.gate(&["run", "--no-prompt", "--session", "approved", "-c", line]);
        let identity = ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"];
        run.envs(identity.map(|name| (format!("GIT_{name}"), "test"))).output().unwrap().into()
    }

    pub fn checkpoints(&self) -> Vec<Value> {
        let listing = self.run(&["undo", "list", "--json", "-n", "0"]);
        listing
            .expect(0, &[])
            .stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }

    fn claude(&self, tool: &str, input: Value) -> Value {
        let payload = json!({"hook_event_name": "PreToolUse", "session_id": "s", "cwd": self.project,
            "permission_mode": "bypassPermissions", "tool_name": tool, "tool_input": input});
        let answer = self.run_with_input(&["hook", "claude"], payload.to_string());
        serde_json::from_str(&answer.expect(0, &[]).stdout).unwrap_or_default()
    }

    fn last_record(&self) -> Value {
        self.run(&["log", "--json", "-n", "1"]).json()
    }
}

#[test]
fn an_overwrite_is_saved_logged_and_undone() {
    let fixture = Fixture::with_notes(json!({}));
    let answer = fixture.judge(&[], "cp README.md notes.md");
    let id = answer["checkpoint"].as_str().unwrap();
    assert_eq!((&answer["verdict"], &answer["partial"]), (&json!("allow"), &Value::Null));
    let record = fixture.last_record();
    assert_eq!((&record["checkpoint"], &record["onlyCopy"]), (&json!(id), &json!(true)));
    fixture.run(&["log"]).expect(0, &["git could not restore", id]);
    fixture.run(&["undo", "--yes"]).expect(2, &["no loss is on record"]);

    fixture.write("notes.md", "# Shop\n");
    fixture.run(&["undo", "show", &id[..5]]).expect(0, &["-# Shop", "+only copy"]);
    fixture.run(&["undo"]).expect(2, &["replace  notes.md", "add --yes"]);
    assert_eq!(fixture.read("notes.md"), "# Shop\n");
    fixture.run(&["undo", "--yes"]).expect(0, &["To take this back"]);
    assert_eq!(fixture.read("notes.md"), "only copy\n");
    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!(fixture.read("notes.md"), "# Shop\n");
    fixture.run(&["undo", "nothing"]).expect(2, &["no checkpoint nothing"]);
}

#[test]
fn what_loses_nothing_or_will_not_run_saves_nothing() {
    let fixture = Fixture::with_notes(json!({}));
    for line in [
        "cat notes.md",
        "echo a >> notes.md",
        "cp notes.md new.md",
        "mv notes.md docs/",
        "rm -rf node_modules dist",
        "rm notes.md",
        "git commit -am x",
    ] {
        assert_eq!(fixture.judge(&[], line)["checkpoint"], Value::Null, "{line}");
    }
    fixture.run(&["explain", "--", "cp README.md notes.md"]).expect(0, &["verdict: allow"]);
    fixture.run(&["check", "--fail-on", "ask", "--", "cp README.md notes.md"]).expect(0, &[]);
    assert!(!fixture.path(STORE).exists());
}

#[test]
fn each_way_of_losing_a_file_is_saved() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.write("~/new/notes.md", "other\n");
    fixture.write(
        "~/new.patch",
        "--- a/notes.md\n+++ b/notes.md\n@@ -1 +1 @@\n-only copy\n+patched\n",
    );
    fixture.program("tar").args(["cf", "../../new.tar", "-C", "../../new", "."]).status().unwrap();
    for line in [
        "sed -i s/only/one/ notes.md",
        "echo new | tee notes.md",
        "cp -r ~/new/. .",
        "cp -rT ~/new .",
        "tar xf ~/new.tar",
        "git apply ~/new.patch",
        "ln -sf README.md notes.md",
        "mkdir -p tmp && mv notes.md tmp/",
        "mv notes.md a.md && echo new > a.md",
        "mv notes.md a.md && mv a.md b.md && rm b.md",
        "find . -name 'n*.md' -delete",
        "find . -name 'n*.md' -exec sed -i s/only/one/ {} +",
        "python3 -c \"open('notes.md', 'w').write('new')\"",
        "git clean -fq notes.md",
        "git stash -uq && git stash drop",
        "git add notes.md && git reset --hard",
    ] {
        fixture.approve_and_run(line).expect(0, &[]);
        assert_ne!(
            fs::read_to_string(fixture.path("notes.md")).unwrap_or_default(),
            "only copy\n",
            "{line}"
        );
        fixture.run(&["undo", "--yes"]).expect(0, &[]);
        assert_eq!(fixture.read("notes.md"), "only copy\n", "{line}");
    }
}

#[test]
fn both_readings_of_several_arguments_are_saved() {
    let fixture = Fixture::with_notes(json!({}));
    let answer = fixture
        .run(&[
            "check",
            "--json",
            "--",
            "cp",
            "README.md",
            "src/lib.rs;",
            "cp",
            "README.md",
            "notes.md",
        ])
        .json();
    fixture.write("notes.md", "new\n");
    fixture.run(&["undo", answer["checkpoint"].as_str().unwrap(), "--yes"]).expect(0, &[]);
    assert_eq!(fixture.read("notes.md"), "only copy\n");
}

#[test]
fn small_scratch_is_saved_and_what_can_be_rebuilt_is_not() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.write(".git/info/exclude", "tmp\n");
    fixture.write("tmp/notes.md", "plan\n");
    fixture.run(&["run", "-c", "rm -rf tmp node_modules"]).expect(0, &[]);
    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!(fixture.read("tmp/notes.md"), "plan\n");
    assert!(!fixture.path("node_modules").exists());

    File::create(fixture.path("tmp/large")).unwrap().set_len(1 << 30).unwrap();
    assert_eq!(fixture.verdict("rm -rf tmp; cp README.md tmp/large"), "allow");
}

#[test]
fn a_question_says_whether_it_can_be_undone() {
    let fixture = Fixture::with_notes(json!({"maxCommandBytes": 1000}));
    fixture.write("data/large", [b'x'; 2000]);
    fixture.write("README.md", "edited\n");
    for (line, prospect) in [
        ("rm notes.md", "  can be undone"),
        ("git reset --hard", "  can be undone"),
        ("rm missing.md", "no work is lost"),
        ("rm -r data", "cannot be undone: it is more than undo saves"),
        ("rm notes.md data/large", "cannot be undone"),
        ("rm \"$FILE\"", "cannot be undone"),
        ("git branch -D @{-1}", "cannot be undone"),
        ("git gc --prune=now", "cannot be undone"),
        ("git push --force", "cannot be undone"),
    ] {
        let reason = fixture.judge(&[], line)["reason"].take();
        assert!(reason.as_str().unwrap().contains(prospect), "{line}: {reason}");
    }
    Tty::asking(&fixture, &[], "rm notes.md").wait_for("can be undone").answer("1").expect(0, &[]);
    let asked = fixture.claude("Bash", json!({"command": "rm notes.md"}));
    assert!(
        asked.to_string().contains("can be undone") && asked["systemMessage"].is_null(),
        "{asked}"
    );
}

#[test]
fn what_cannot_be_saved_asks_unless_git_has_it() {
    let fixture = Fixture::with_notes(json!({}));
    File::create(fixture.path("sparse.db")).unwrap().set_len(1 << 40).unwrap();
    assert!(fixture.program("mkfifo").arg("pipe").status().unwrap().success());
    for name in ["sparse.db", "pipe"] {
        let answer = fixture.judge(&[], &format!("cp README.md {name}"));
        assert_eq!(
            (&answer["verdict"], &answer["effects"][0]["kind"]),
            (&json!("ask"), &json!("destroy"))
        );
        assert!(
            answer["checkpoint"].is_null() && answer["effects"][0]["undoable"] == false,
            "{answer}"
        );
    }
    fixture.write("~/.local/state/bash-confirm/undo", "in the way");
    assert_eq!(fixture.verdict("cp README.md notes.md"), "ask");
    assert_eq!(fixture.verdict("cp notes.md README.md"), "allow");
    assert_eq!(
        fixture.claude("Write", json!({"file_path": "notes.md"}))["hookSpecificOutput"]["permissionDecision"],
        "ask"
    );
    fixture.run(&["debug"]).expect(0, &["the undo store cannot be written"]);

    fixture.settings(json!({"profile": "developer", "undo": {"enabled": false}}));
    assert_eq!(fixture.verdict("cp README.md notes.md"), "allow");
    fixture.run(&["check", "--", ": > notes.md"]).expect(1, &["undo is switched off"]);
}

#[test]
fn an_approved_loss_that_is_too_large_is_saved_in_part() {
    let fixture = Fixture::with_notes(json!({"maxCommandBytes": 1000}));
    fixture.write("data/large", [b'x'; 2000]);
    fixture.write("data/small", "kept\n");
    fixture.approve_and_run("rm -r data").expect(0, &[]);
    fixture.run(&["undo", "--yes"]).expect(0, &["It is partial"]);
    assert_eq!(fixture.read("data/small"), "kept\n");
}

#[test]
fn what_changes_while_the_person_thinks_is_saved_as_it_is_then() {
    let fixture = Fixture::with_notes(json!({}));
    let mut dialog = Tty::asking(&fixture, &[], "rm -r docs");
    fixture.write("docs/late.md", "late\n");
    dialog.answer("1").expect(0, &[]);
    fs::remove_dir_all(fixture.path("docs")).unwrap();
    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!(fixture.read("docs/late.md"), "late\n");

    let mut dialog = Tty::asking(&fixture, &[], "rm -r docs");
    File::create(fixture.path("docs/huge")).unwrap().set_len(1 << 40).unwrap();
    dialog.send("1").wait_for("cannot be undone").wait_for(MENU).answer("5").expect(1, &[]);
}

#[test]
fn the_latest_loss_is_not_a_refused_command_or_an_edit() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.write("plan.md", "plan\n");
    let written = fixture.claude("Write", json!({"file_path": "notes.md"}));
    let id = fixture.last_record()["checkpoint"].take();
    let notice = written["systemMessage"].as_str().unwrap();
    assert!(notice.contains("notes.md") && notice.ends_with(id.as_str().unwrap()), "{written}");
    fixture.write("notes.md", "new\n");
    // The person refuses both in the agent's dialog, and the agent edits the file instead.
    fixture.claude("Bash", json!({"command": "rm plan.md"}));
    fixture.claude("Bash", json!({"command": ": > plan.md"}));
    assert_eq!(fixture.claude("Edit", json!({"file_path": "plan.md"})), Value::Null);
    fixture.write("plan.md", "better plan\n");

    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!(
        [fixture.read("notes.md"), fixture.read("plan.md")],
        ["only copy\n", "better plan\n"]
    );
    assert!(fixture.checkpoints().iter().any(|it| it["occasion"] == "edit"));
}

#[test]
fn later_changes_are_named_and_a_path_limits_the_restore() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.approve_and_run("rm -r src notes.md").expect(0, &[]);
    fixture.write("notes.md", "newer\n");
    let later = SystemTime::now() + Duration::from_secs(7300);
    File::open(fixture.path("notes.md")).unwrap().set_modified(later).unwrap();
    fixture
        .run(&["undo", "show"])
        .expect(0, &["notes.md  (has changed since, 2 hours later)", "recreate src/lib.rs"]);
    fixture.run(&["undo", "--yes", "--path", "src/main.rs"]).expect(0, &[]);
    assert!(fixture.path("src/main.rs").exists() && !fixture.path("src/lib.rs").exists());
    assert_eq!(fixture.read("notes.md"), "newer\n");
}

#[test]
fn a_session_starts_with_its_uncommitted_work_saved_once() {
    let fixture = Fixture::with_notes(json!({}));
    let payloads = [
        (
            "claude",
            json!({"hook_event_name": "SessionStart", "session_id": "one", "source": "startup", "cwd": fixture.project}),
        ),
        (
            "copilot",
            json!({"sessionId": "two", "source": "new", "timestamp": 1, "cwd": fixture.project}),
        ),
    ];
    let start_all = || {
        for (agent, payload) in &payloads {
            assert_eq!(
                fixture.run_with_input(&["hook", agent], payload.to_string()).expect(0, &[]).stdout,
                ""
            );
        }
    };
    start_all();
    start_all();
    assert_eq!(fixture.checkpoints().len(), 2);
    fs::remove_file(fixture.path("notes.md")).unwrap();
    fixture.write(".env", "CHANGED=1\n");
    fixture.run(&["undo", "--yes"]).expect(0, &["the start of a session"]);
    assert_eq!([fixture.read("notes.md"), fixture.read(".env")], ["only copy\n", "CHANGED=1\n"]);

    fixture.write("~/.pi/agent/settings.json", "{ broken");
    start_all();
}

#[test]
fn nothing_is_written_through_a_planted_link() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.approve_and_run("rm -r src notes.md; echo new > docs/index.md").expect(0, &[]);
    fs::remove_dir_all(fixture.path("docs")).unwrap();
    for (name, to) in
        [("src", "~/Documents"), ("notes.md", "~/Documents/a.txt"), ("docs", "~/Documents")]
    {
        symlink(fixture.path(to), fixture.path(name)).unwrap();
    }
    fixture.run(&["undo", "--yes"]).expect(2, &["docs was a folder"]);
    fs::remove_file(fixture.path("docs")).unwrap();
    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!([fixture.read("notes.md"), fixture.read("src/lib.rs")], ["only copy\n", "\n"]);
    assert_eq!(fs::read_dir(fixture.path("~/Documents")).unwrap().count(), 1);
    assert_eq!(fixture.read("~/Documents/a.txt"), "x\n");
}

#[test]
fn the_store_is_private_and_shows_no_secret() {
    let fixture = Fixture::with_notes(json!({}));
    fixture
        .settings(json!({"rules": [{"path": "private.md", "effect": "read", "verdict": "block"}]}));
    fixture.write("private.md", "hunter3\n");
    fixture.write("db.yml", "password: hunter44x\n");
    fixture.write("run.sh", "echo \x1b[2J\ncurl -u me:hunter5x example.com\n");
    fixture.approve_and_run("TOKEN=hunter6x; rm .env private.md db.yml run.sh").expect(0, &[]);
    let shown = fixture.run(&["undo", "show"]);
    shown.expect(0, &["+curl -u", "+++ .env"]);
    assert!(!shown.stdout.contains("hunter") && !shown.stdout.contains('\x1b'), "{shown:?}");
    assert_eq!(fs::metadata(fixture.path(STORE)).unwrap().permissions().mode() & 0o777, 0o700);
    for line in [format!("cat {STORE}/objects/*"), "grep -r PASS ~/.local/state".into()] {
        assert!(fixture.judge(&[], &line)["effects"].to_string().contains("\"secret\""), "{line}");
    }
}

#[test]
fn a_person_picks_and_confirms() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.approve_and_run("rm notes.md").expect(0, &[]);
    fixture.approve_and_run("rm README.md").expect(0, &[]);
    Tty::gate(&fixture, &["undo"])
        .wait_for("recreate README.md")
        .wait_for("Put this back?")
        .answer("n")
        .expect(0, &["Nothing was changed"]);
    let mut picker = Tty::gate(&fixture, &["undo", "--pick"]);
    picker
        .wait_for("rm notes.md")
        .send(DOWN)
        .send("\r")
        .wait_for("Put this back?")
        .answer("y")
        .expect(0, &["Restored"]);
    assert!(fixture.path("notes.md").exists() && !fixture.path("README.md").exists());
}

#[test]
fn a_terminal_is_told_where_saving_stood_in_for_a_question() {
    let fixture = Fixture::with_notes(json!({}));
    let script = "\"$GATE\" check -- 'cp README.md notes.md' 2>/dev/tty";
    Tty::shell(&fixture, script).wait_for("saved notes.md first").finish().expect(0, &[]);
    assert_eq!(fixture.run(&["check", "--", "cp README.md notes.md"]).stderr, "");
}

#[test]
fn git_s_own_losses_outlive_its_garbage_collection() {
    let fixture = Fixture::with_notes(json!({}));
    let setup = "git switch -qc topic && git add notes.md && git commit -qm Notes && git switch -q main
        echo stashed > README.md && git stash -q && echo staged > src/lib.rs && git add src && echo more >> src/lib.rs";
    fixture.approve_and_run(setup).expect(0, &[]);
    fixture.approve_and_run("git branch -D topic; git stash drop; git reset --hard").expect(0, &[]);
    fixture.git(&["reflog", "expire", "--expire=now", "--all"]);
    fixture.git(&["gc", "--prune=now"]);
    fixture
        .run(&["undo", "--yes"])
        .expect(0, &["recreate branch topic", "recreate the stash", "restage  src/lib.rs"]);
    for (name, content) in [
        ("topic:notes.md", "only copy\n"),
        ("stash:README.md", "stashed\n"),
        (":src/lib.rs", "staged\n"),
    ] {
        assert_eq!(fixture.git(&["show", name]), content);
    }
    fixture.git(&["fsck"]);
}

#[test]
fn a_removed_worktree_comes_back() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.git(&["worktree", "add", "../side", "-b", "side"]);
    fixture.write("../side/README.md", "edited\n");
    fixture.approve_and_run("git worktree remove --force ../side").expect(0, &[]);
    fixture.run(&["undo", "--yes"]).expect(0, &[]);
    assert_eq!(fixture.git(&["-C", "../side", "status", "--short"]), " M README.md\n");
}

#[test]
fn git_s_index_is_read_in_each_of_its_forms() {
    let fixture = Fixture::with_notes(json!({}));
    for name in ["src/main.rs", "src/lib.rs"] {
        File::open(fixture.path(name)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    fixture.git(&["add", "src"]);
    fixture.git(&["add", "--intent-to-add", "notes.md"]);
    for version in ["3", "4"] {
        fixture.git(&["update-index", "--index-version", version]);
        for (name, is_only_copy) in [("src/main.rs", Value::Null), ("notes.md", true.into())] {
            fixture.judge(&[], &format!("cp README.md {name}"));
            assert_eq!(
                fixture.last_record()["onlyCopy"],
                is_only_copy,
                "{name}, version {version}"
            );
        }
    }
}
