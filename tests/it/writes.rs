//! Whatever happens during a write, nothing is lost, no file is broken, and nothing lands elsewhere.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::thread;

use rustix::thread::{CapabilitySet, remove_capability_from_bounding_set};

use crate::fixture::{BINARY, Fixture, Ran};
use crate::pty::Tty;

const LOG: &str = "~/.local/state/bash-confirm/log.jsonl";
const STAGED: &str = ".bash-confirm-new";
const FOLDERS: [&str; 4] = [".pi", "~/.local", "~/.config", "~/.claude"];

/// In this order they create, replace and remove each kind of file.
const WRITES: [&str; 12] = [
    "whitelist add frob",
    "whitelist add nicate",
    "untrust",
    "trust",
    "session off one --effect network",
    "session off one",
    "session reset one",
    "profile developer",
    "profile guard",
    "install claude",
    "uninstall claude",
    "install pi --project",
];

type Files = BTreeMap<PathBuf, String>;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

/// The files and folders at and under `path`.
fn tree(path: PathBuf) -> Vec<PathBuf> {
    let inner = fs::read_dir(&path).into_iter().flatten();
    inner.flat_map(|entry| tree(entry.unwrap().path())).chain([path]).collect()
}

fn files_in(fixture: &Fixture, folders: &[&str]) -> Files {
    let paths = folders.iter().flat_map(|name| tree(fixture.path(name)));
    paths.filter_map(|path| Some((path.clone(), fs::read_to_string(path).ok()?))).collect()
}

fn restore(fixture: &Fixture, files: &Files) {
    FOLDERS.iter().for_each(|name| drop(fs::remove_dir_all(fixture.path(name))));
    files.iter().for_each(|(path, text)| fixture.write(path.to_str().unwrap(), text));
}

/// A file without its digits, since it may hold the time.
fn timeless(files: &Files, path: &PathBuf) -> Option<String> {
    files.get(path).map(|text| text.replace(|c: char| c.is_ascii_digit(), ""))
}

fn with_hooks_of_its_own() -> Fixture {
    let fixture = Fixture::new();
    fixture.write("~/.claude/settings.json", "{\"model\": \"mine\"}\n");
    fixture
}

fn traced(fixture: &Fixture, option: &str, write: &str) -> Ran {
    let mut strace = fixture.program("strace");
    strace.arg("-o").arg(fixture.path("~/trace")).args(["-e", option, BINARY]).args(words(write));
    strace.output().unwrap().into()
}

/// Does each write once for every system call from its first change on, with `fault` in that call's place.
fn interrupt_each_call(fault: &str, applies: fn(&str) -> bool) {
    let fixture = with_hooks_of_its_own();
    for write in WRITES {
        let old = files_in(&fixture, &FOLDERS);
        restore(&fixture, &old);
        traced(&fixture, "trace=%file,%desc", write).expect(0, &[]);
        let (new, trace) = (files_in(&fixture, &FOLDERS), fixture.read("~/trace"));
        assert_ne!(old, new, "{write}");

        let (mut counts, mut has_begun, mut failures) = (HashMap::new(), false, 0);
        for (call, _) in trace.lines().filter_map(|line| line.split_once('(')) {
            let count = counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
            has_begun |= ["mkdir", "flock", "unlink"].iter().any(|name| call.starts_with(name));
            if !has_begun || !applies(call) {
                continue;
            }
            restore(&fixture, &old);
            let injection = format!("inject={call}:{fault}:when={count}");
            let ran = traced(&fixture, &injection, write);
            let mut left = files_in(&fixture, &FOLDERS);
            // Only a kill just before the rename leaves the new file beside the old, until the next write.
            if left.extract_if(.., |path, _| path.ends_with(STAGED)).count() > 0 {
                assert!(
                    ran.code < 0
                        && ["fcntl", "close", "rename"].iter().any(|name| call.starts_with(name)),
                    "{injection}"
                );
                traced(&fixture, "trace=none", write).expect(0, &[]);
                assert!(files_in(&fixture, &FOLDERS).keys().all(|path| !path.ends_with(STAGED)));
            }
            for path in old.keys().chain(new.keys()).chain(left.keys()) {
                let [old, new, left] = [&old, &new, &left].map(|files| timeless(files, path));
                let is_whole = left == new || ran.code != 0 && left == old;
                assert!(is_whole, "{write}, {injection}: {path:?} holds {left:?} after {ran:?}");
            }
            failures += usize::from(ran.code != 0);
        }
        assert!(failures > 0, "{write} was never interrupted");
        restore(&fixture, &new);
    }
}

#[test]
fn a_kill_at_any_point_leaves_the_old_or_the_new_file() {
    interrupt_each_call("signal=KILL", |_| true);
}

#[test]
fn a_full_disk_at_any_point_leaves_the_old_or_the_new_file() {
    let needs_room = |call: &str| {
        ["mkdir", "open", "write", "fsync", "rename"].iter().any(|name| call.starts_with(name))
    };
    interrupt_each_call("error=ENOSPC", needs_room);
}

#[test]
fn a_read_only_folder_is_an_error_and_changes_no_verdict() {
    let fixture = with_hooks_of_its_own();
    FOLDERS.iter().for_each(|name| fs::create_dir_all(fixture.path(name)).unwrap());
    let set_modes = |mode| {
        for path in FOLDERS.iter().flat_map(|name| tree(fixture.path(name))) {
            if path.is_dir() {
                fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
            }
        }
    };
    let attempts = || {
        // Modes then bind root too, in what this thread starts.
        if rustix::process::geteuid().is_root() {
            remove_capability_from_bounding_set(CapabilitySet::DAC_OVERRIDE).unwrap();
        }
        for write in WRITES {
            let old = files_in(&fixture, &FOLDERS);
            set_modes(0o500);
            let ran = fixture.run(&words(write));
            let verdicts = ["ls", "git push"].map(|command| fixture.verdict(command));
            set_modes(0o700);
            ran.expect(2, &["Permission denied"]);
            assert_eq!(verdicts, ["allow", "ask"], "{write}");
            assert_eq!(files_in(&fixture, &FOLDERS), old, "{write}");
            fixture.run(&words(write)).expect(0, &[]);
            // The log can be appended to once it exists, and is no concern here.
            drop(fs::remove_file(fixture.path(LOG)));
        }
    };
    thread::scope(|threads| drop(threads.spawn(attempts)));
}

#[test]
fn a_crowd_loses_no_entry_approval_or_line_of_the_log() {
    let fixture = Fixture::new();
    // The log is retired when about half of them have written.
    fixture.write(LOG, " ".repeat((8 << 20) - 8000) + "\n");
    let session = ["--session", "one"];
    let commands: Vec<_> = (0..96).map(|number| format!("frob {number}")).collect();
    let (asked, added) = commands.split_at(64);
    let dialogs: Vec<_> = asked.iter().map(|line| Tty::asking(&fixture, &session, line)).collect();
    thread::scope(|threads| {
        let fixture = &fixture;
        for (mut dialog, key) in dialogs.into_iter().zip(["2", "6"].into_iter().cycle()) {
            threads.spawn(move || dialog.answer(key).expect(0, &[]).code);
        }
        for line in added {
            threads.spawn(move || fixture.run(&["whitelist", "add", line]).expect(0, &[]).code);
            threads.spawn(move || fixture.run(&["trust"]).expect(0, &[]).code);
        }
    });
    assert_eq!(fixture.run(&["log", "-n", "0"]).stdout.lines().count(), 64);
    assert!((1..64).contains(&fixture.read(LOG).lines().count()), "the log was retired midway");
    for line in &commands {
        assert_eq!(fixture.judge(&session, line)["verdict"], "allow", "{line}");
    }
}

#[test]
fn a_session_is_reset_only_between_its_writes() {
    let fixture = Fixture::new();
    fixture.run(&words("session off one")).expect(0, &[]);
    // Else a writer that had read the approvals would put them back.
    traced(&fixture, "trace=flock,unlink,unlinkat", "session reset one").expect(0, &["are on"]);
    assert!(fixture.read("~/trace").starts_with("flock("));
}

#[test]
fn no_link_in_a_project_leads_a_write_elsewhere() {
    let (pi, agent) = (".pi/", "~/.pi/agent/");
    let inner = |name: &str| (format!("{pi}{name}"), format!("{agent}{name}"));
    let whole = |link: &str, target: &str| (link.to_owned(), target.to_owned());
    for ((link, target), writes) in [
        (
            whole(".pi", agent),
            &[
                "whitelist add x",
                "profile guard --project",
                "install pi --project",
                "uninstall pi --project",
            ][..],
        ),
        (inner("bash-confirm-whitelist.json"), &["whitelist add x"]),
        (inner("settings.json"), &["profile guard --project"]),
        (inner("extensions"), &["install pi --project", "uninstall pi --project"]),
        (inner("extensions/bash-confirm-gate.ts"), &["install pi --project"]),
        (
            whole(".claude", "~/.claude"),
            &["install claude --project", "uninstall claude --project"],
        ),
        (whole(".github", agent), &["install copilot --project"]),
    ] {
        let fixture = Fixture::new();
        fixture.settings(serde_json::json!({}));
        fixture.run(&words("install pi claude")).expect(0, &[]);
        fs::create_dir_all(fixture.path(&link).parent().unwrap()).unwrap();
        symlink(fixture.path(&target), fixture.path(&link)).unwrap();
        let elsewhere = || files_in(&fixture, &[agent, "~/.claude"]);
        let before = elsewhere();
        for write in writes {
            fixture.run(&words(write)).expect(2, &["symbolic link"]);
            assert_eq!(elsewhere(), before, "{link}: {write}");
        }
    }
}

#[test]
fn no_name_that_a_link_could_wait_under_is_opened_for_writing() {
    let fixture = Fixture::new();
    let mut opened = Vec::new();
    for write in ["whitelist add a", "whitelist add b", "profile guard --project"] {
        traced(&fixture, "trace=%file", write).expect(0, &[]);
        let trace = fixture.read("~/trace");
        let writes = |line: &&str| line.contains("O_WRONLY") || line.contains("O_RDWR");
        let in_project = trace.lines().filter(|line| line.contains("/shop/")).filter(writes);
        opened.extend(in_project.map(str::to_owned));
    }
    assert!(
        opened.len() == 3
            && opened.iter().all(|line| line.contains("O_EXCL") || line.contains("O_TMPFILE")),
        "{opened:#?}"
    );
}
