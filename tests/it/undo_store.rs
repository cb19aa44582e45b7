//! The undo store under its caps, a crowd, kills and a full disk.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use serde_json::{Value, json};

use crate::fixture::{BINARY, Fixture, Ran};
use crate::undo::STORE;

const DAY_MS: u64 = 24 * 60 * 60 * 1000;

fn noise(seed: u64, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

fn store_bytes(fixture: &Fixture) -> u64 {
    let objects = fs::read_dir(fixture.path(STORE).join("objects")).unwrap();
    objects.map(|object| object.unwrap().metadata().unwrap().len()).sum()
}

fn edit_journal(fixture: &Fixture, change: impl Fn(&mut Value)) {
    let name = format!("{STORE}/checkpoints.jsonl");
    let changed = |line: &str| {
        let mut checkpoint = serde_json::from_str(line).unwrap();
        change(&mut checkpoint);
        format!("\n{checkpoint}")
    };
    fixture.write(&name, fixture.read(&name).trim().lines().map(changed).collect::<String>());
}

#[test]
fn the_same_content_is_stored_once() {
    let fixture = Fixture::with_notes(json!({}));
    for name in ["a.db", "b.db", "a.db"] {
        fixture.write(name, noise(1, 1 << 20));
        assert!(fixture.judge(&[], &format!("cp README.md {name}"))["checkpoint"].is_string());
    }
    assert!(store_bytes(&fixture) < (1 << 20) + 4096);
}

#[test]
fn the_oldest_go_but_not_one_that_stood_in_for_a_question() {
    let fixture = Fixture::with_notes(json!({"maxBytes": 350_000}));
    let overwrite = |seed| {
        fixture.write("a.db", noise(seed, 100_000));
        fixture.judge(&[], "cp README.md a.db")
    };
    let first = overwrite(0)["checkpoint"].take();
    for seed in 1..6 {
        fixture.write("b.db", noise(seed, 100_000));
        fixture.approve_and_run("rm b.db").expect(0, &[]);
        assert!(store_bytes(&fixture) <= 350_000);
    }
    assert_eq!(fixture.checkpoints().last().unwrap()["id"], first);
    assert!([6, 7].iter().all(|&seed| overwrite(seed)["verdict"] == "allow"));
    let refused = overwrite(8);
    assert!(
        refused["verdict"] == "ask" && refused["reason"].to_string().contains("store is full"),
        "{refused}"
    );

    fixture.run(&["undo", first.as_str().unwrap(), "--yes"]).expect(0, &[]);
    assert_eq!(fs::read(fixture.path("a.db")).unwrap(), noise(0, 100_000));
    fixture.run(&["undo", "prune", "--all"]).expect(0, &["0 checkpoints, 0 B"]);
    assert_eq!((store_bytes(&fixture), overwrite(9)["verdict"].as_str()), (0, Some("allow")));
}

#[test]
fn checkpoints_expire() {
    let fixture = Fixture::with_notes(json!({}));
    let kept = fixture.judge(&[], "cp README.md notes.md")["checkpoint"].take();
    fixture.approve_and_run("rm notes.md").expect(0, &[]);
    let age = |days: u64| {
        edit_journal(&fixture, |it| {
            it["time"] = (it["time"].as_u64().unwrap() - days * DAY_MS).into()
        })
    };
    age(6);
    fixture.run(&["undo", "prune"]).expect(0, &["Removed 0"]);
    age(2);
    // Saving sweeps by itself, once the last sweep is long enough ago.
    fixture.write(&format!("{STORE}/usage.json"), r#"{"version":1,"bytes":0,"swept":1}"#);
    fixture.judge(&[], "cp src/lib.rs README.md");
    assert_eq!((fixture.checkpoints().len(), &fixture.checkpoints()[1]["id"]), (2, &kept));
    age(23);
    fixture.run(&["undo", "prune"]).expect(0, &["Removed 2"]);
}

#[test]
fn a_later_format_and_a_damaged_copy_are_refused() {
    let fixture = Fixture::with_notes(json!({}));
    fixture.run(&["run", "-c", "echo new > notes.md"]).expect(0, &[]);
    for object in
        fs::read_dir(fixture.path(STORE).join("objects")).unwrap().map(|it| it.unwrap().path())
    {
        if fs::read(&object).unwrap() == b"only copy\n" {
            fs::write(object, "ONLY COPY\n").unwrap();
        }
    }
    fixture.run(&["undo", "--yes"]).expect(2, &["is damaged"]);
    assert_eq!(fixture.read("notes.md"), "new\n");

    let before = store_bytes(&fixture);
    edit_journal(&fixture, |checkpoint| *checkpoint = json!({"version": 2}));
    fixture.run(&["undo", "prune", "--all"]).expect(2, &["needs a newer bash-confirm"]);
    fixture.write(&format!("{STORE}/usage.json"), r#"{"version":2,"bytes":0,"swept":1}"#);
    fixture
        .run(&["check", "--", "cp README.md notes.md"])
        .expect(1, &["needs a newer bash-confirm"]);
    assert_eq!(store_bytes(&fixture), before);
}

#[test]
fn many_save_at_once_while_others_prune() {
    let fixture = Fixture::with_notes(json!({}));
    let content = |number: u64| noise(number, if number.is_multiple_of(2) { 100 } else { 50_000 });
    let save = |number: u64| {
        let name = format!("{number}.db");
        fixture.write(&name, content(number));
        let answer = fixture.judge(&[], &format!("cp README.md {name}"));
        fixture.run(&["undo", "prune"]).expect(0, &[]);
        fixture.write(&name, "new");
        (number, answer)
    };
    let answers: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..24).map(|number| scope.spawn(move || save(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    for (number, answer) in answers {
        fixture.run(&["undo", answer["checkpoint"].as_str().unwrap(), "--yes"]).expect(0, &[]);
        assert_eq!(fs::read(fixture.path(&format!("{number}.db"))).unwrap(), content(number));
    }
}

#[test]
fn a_file_that_keeps_changing_is_saved_as_it_once_was_or_asks() {
    const SIZE: usize = 8 << 20;
    let (fixture, is_done) = (Fixture::with_notes(json!({})), AtomicBool::new(false));
    fixture.write("a.db", vec![0; SIZE]);
    let answer = thread::scope(|scope| {
        scope.spawn(|| {
            let mut file = fs::File::options().append(true).open(fixture.path("a.db")).unwrap();
            while !is_done.load(Ordering::Relaxed) {
                file.write_all(b"x").unwrap();
            }
        });
        // Each call that copies is held up, so that the writer gets a turn.
        let answer = traced(
            &fixture,
            "inject=copy_file_range:delay_exit=50000",
            &["check", "--json", "--", "cp README.md a.db"],
        );
        is_done.store(true, Ordering::Relaxed);
        answer.json()
    });
    assert!(
        answer["verdict"] == "ask" && answer["reason"].to_string().contains("keeps changing"),
        "{answer}"
    );
}

fn traced(fixture: &Fixture, option: &str, args: &[&str]) -> Ran {
    let mut strace = fixture.program("strace");
    strace.arg("-o").arg(fixture.path("~/trace")).args(["-e", option, BINARY]).args(args);
    std::os::unix::process::CommandExt::process_group(&mut strace, 0).output().unwrap().into()
}

/// An injection of `fault` for each system call of the last trace that `applies`, from the first use of the store on.
fn injections(fixture: &Fixture, fault: &str, applies: &str) -> Vec<String> {
    let (mut counts, mut has_begun, mut injections) = (HashMap::new(), false, Vec::new());
    let trace = fixture.read("~/trace");
    for (call, rest) in trace.lines().filter_map(|line| line.split_once('(')) {
        let count = counts.entry(call).and_modify(|count| *count += 1).or_insert(1);
        has_begun |= rest.contains("undo/objects/.");
        let is_output = rest.starts_with("1,") || rest.starts_with("2,");
        if has_begun && !is_output && applies.split(' ').any(|name| call.starts_with(name)) {
            injections.push(format!("inject={call}:{fault}:when={count}"));
        }
    }
    assert!(injections.len() > 10, "{trace}");
    injections
}

const CHANGING: &str = "mkdir open write pwrite copy_file_range rename unlink symlink fchmod flock";
const NEEDING_ROOM: &str = "mkdir write pwrite copy_file_range rename symlink open";
const NAMES: [&str; 3] = ["data/small", "data/large", "data/deep/other"];

fn lay(fixture: &Fixture, seed: u64) -> [Vec<u8>; 3] {
    let contents = [10, 100_000, 20].map(|size| noise(seed, size));
    NAMES.iter().zip(&contents).for_each(|(name, content)| fixture.write(name, content));
    contents
}

fn laid(fixture: &Fixture) -> [Vec<u8>; 3] {
    NAMES.map(|name| fs::read(fixture.path(name)).unwrap())
}

#[test]
fn after_a_kill_or_a_full_disk_while_saving_a_checkpoint_is_whole_or_absent() {
    let fixture = Fixture::with_notes(json!({}));
    let check = ["check", "--json", "--", "sed -i s/a/b/ data/small data/large data/deep/other"];
    for (fault, applies) in [("signal=KILL", CHANGING), ("error=ENOSPC", NEEDING_ROOM)] {
        let reset = || (fs::remove_dir_all(fixture.path(STORE)).ok(), lay(&fixture, 1)).1;
        reset();
        traced(&fixture, "trace=%file,%desc", &check).expect(0, &["checkpoint"]);
        let mut questions = 0;
        for injection in injections(&fixture, fault, applies) {
            let old = reset();
            let ran = traced(&fixture, &injection, &check);
            questions += usize::from(ran.code != 0);
            let whole: Vec<_> =
                fixture.checkpoints().into_iter().filter(|it| it["partial"] == false).collect();
            assert!(
                ran.code != 0 || ran.json()["checkpoint"] == whole[0]["id"],
                "{injection}: {ran:?}"
            );
            for checkpoint in whole {
                lay(&fixture, 2);
                fixture.run(&["undo", checkpoint["id"].as_str().unwrap(), "--yes"]).expect(0, &[]);
                assert!(laid(&fixture) == old, "{injection}");
            }
            fixture.run(&check).expect(0, &["checkpoint"]);
            fixture.run(&["undo", "prune", "--all"]).expect(0, &[]);
            assert_eq!(store_bytes(&fixture), 0, "{injection}");
        }
        assert!(questions > 5);
    }
}

#[test]
fn a_kill_or_a_full_disk_while_restoring_loses_nothing() {
    let fixture = Fixture::with_notes(json!({}));
    let old = lay(&fixture, 1);
    let id =
        fixture.judge(&[], "sed -i s/a/b/ data/small data/large data/deep/other")["checkpoint"]
            .take();
    let undo = ["undo", id.as_str().unwrap(), "--yes"];
    let journal = format!("{STORE}/checkpoints.jsonl");
    let only_it = fixture.read(&journal);
    for (fault, applies) in [("signal=KILL", CHANGING), ("error=ENOSPC", NEEDING_ROOM)] {
        let reset = || {
            fixture.write(&journal, &only_it);
            fixture.run(&["undo", "prune"]).expect(0, &[]);
            lay(&fixture, 2)
        };
        reset();
        traced(&fixture, "trace=%file,%desc", &undo).expect(0, &[]);
        for injection in injections(&fixture, fault, applies) {
            let new = reset();
            let ran = traced(&fixture, &injection, &undo);
            let left = laid(&fixture);
            assert!((0..3).all(|at| left[at] == old[at] || left[at] == new[at]), "{injection}");
            assert!(ran.code != 0 || left == old, "{injection}");
            if left != new {
                fixture.run(&["undo", "--yes"]).expect(0, &[]);
                assert!(laid(&fixture) == new, "{injection}");
            }
            fixture.run(&undo).expect(0, &[]);
            assert!(laid(&fixture) == old, "{injection}");
            assert_eq!(fs::read_dir(fixture.path("data")).unwrap().count(), 3, "{injection}");
        }
    }
}

#[test]
fn a_store_of_version_1_opens() {
    let (fixture, stored) =
        (Fixture::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/undo-1/"));
    for file in glob::glob(&format!("{stored}**/*")).unwrap().flatten().filter(|it| it.is_file()) {
        let name = file.strip_prefix(stored).unwrap().display();
        fixture.write(&format!("{STORE}/{name}"), fs::read(&file).unwrap());
    }
    let id = fixture.run(&["undo", "list", "--all", "--json"]).json()["id"].take();
    fixture
        .run(&["undo", "show", id.as_str().unwrap()])
        .expect(0, &["date > notes.md", "+only copy"]);
}
