//! The whitelist and its file.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::fixture::Fixture;

const FILE: &str = ".pi/bash-confirm-whitelist.json";

fn stored(fixture: &Fixture) -> Value {
    serde_json::from_str(&fixture.read(FILE)).unwrap()
}

#[test]
fn add_list_remove_and_clear() {
    let fixture = Fixture::new();
    fixture.run(&["whitelist", "path"]).expect(0, &[fixture.path(FILE).to_str().unwrap()]);
    fixture
        .run(&["whitelist", "add", "git push origin main", "--note", "ours"])
        .expect(0, &["Added"]);
    fixture
        .run(&["whitelist", "add", "--", "git", "push", "origin", "main"])
        .expect(0, &["Already"]);
    fixture.run(&["whitelist", "add-pattern", r"^frob\s+\w+$"]).expect(0, &[]);
    fixture.run(&["whitelist", "add-pattern", "("]).expect(2, &["invalid"]);
    fixture
        .run(&["whitelist", "list"])
        .expect(0, &["exact    git push origin main  # ours", r"pattern  ^frob\s+\w+$"]);
    let file = stored(&fixture);
    assert_eq!((&file["version"], file["entries"].as_array().unwrap().len()), (&json!(2), 2));
    assert!(humantime::parse_rfc3339(file["entries"][0]["addedAt"].as_str().unwrap()).is_ok());
    assert_eq!(fixture.verdict("git push origin main 2>&1 | tail; frob x"), "allow");

    fixture.run(&["whitelist", "remove", "git push"]).expect(2, &["no entry"]);
    fixture.run(&["whitelist", "remove", "git push origin main"]).expect(0, &[]);
    assert_eq!(
        [fixture.verdict("git push origin main"), fixture.verdict("frob x")],
        ["ask", "allow"]
    );
    fixture.run(&["whitelist", "clear"]).expect(0, &[]);
    fixture.write(FILE, file.to_string());
    assert_eq!(fixture.verdict("frob x"), "ask", "an entry that comes back is not accepted");
}

#[test]
fn the_global_list_holds_everywhere_unless_replaced() {
    let fixture = Fixture::new();
    fixture
        .run(&["whitelist", "add", "--global", "frob"])
        .expect(0, &["~/.config/bash-confirm/whitelist.json"]);
    assert_eq!(fixture.judge(&["--cwd", "/"], "frob")["verdict"], "allow");
    fixture
        .write("base.json", json!({"entries": [{"type": "exact", "value": "nicate"}]}).to_string());
    assert_eq!(
        ["frob", "nicate"]
            .map(|command| fixture.judge(&["--whitelist", "base.json"], command)["verdict"].take()),
        ["ask", "allow"]
    );
}

#[test]
fn an_exact_entry_vouches_for_what_it_spells_out() {
    let fixture = Fixture::new();
    for entry in
        ["rm -rf *", "sudo make test", "rm -rf \"$d\"", "cd docs && git push", "psql", "rm -rf /"]
    {
        fixture.run(&["whitelist", "add", "--", entry]).expect(0, &[]);
    }
    for (command, verdict) in [
        ("rm -rf *", "allow"),
        ("ls && sudo make test", "allow"),
        ("cd docs && git push", "allow"),
        ("cd ~/Documents && rm -rf *", "ask"),
        ("env -C ~/Documents sh -c 'rm -rf *'", "ask"),
        ("d=~/Documents; rm -rf \"$d\"", "ask"),
        ("sudo make test > ~/.bashrc", "ask"),
        ("psql <<< 'drop table a'", "ask"),
        ("echo 'drop table a' | psql", "ask"),
        ("git push", "ask"),
        ("rm -rf /", "block"),
    ] {
        assert_eq!(fixture.verdict(command), verdict, "{command}");
    }
    assert_eq!(fixture.judge(&["--root", ".", "--cwd", "outside"], "rm -rf *")["verdict"], "ask");
}

#[test]
fn version_1_opens_and_unknown_fields_are_kept() {
    let fixture = Fixture::new();
    let entries = json!([{"command": "frob", "addedAt": "then", "note": "old", "by": "me"}, {"type": "future", "value": "x"}]);
    fixture.write(
        FILE,
        format!("\u{feff}{}\r\n", json!({"version": 1, "team": "web", "entries": entries})),
    );
    assert_eq!(fixture.judge(&["--trust-project"], "frob")["verdict"], "allow");
    fixture.run(&["whitelist", "add", "nicate"]).expect(0, &[]);
    let file = stored(&fixture);
    assert_eq!(
        (&file["version"], &file["team"], &file["entries"][1]),
        (&json!(2), &json!("web"), &entries[1])
    );
    assert_eq!(
        file["entries"][0],
        json!({"type": "exact", "value": "frob", "addedAt": "then", "note": "old", "by": "me"})
    );
    assert_eq!(
        [fixture.verdict("nicate"), fixture.verdict("frob")],
        ["allow", "ask"],
        "adding accepts only what is added"
    );
    fixture.run(&["whitelist", "list"]).expect(0, &["frob  (not trusted)"]);
}

#[test]
fn a_damaged_file_is_reported_and_left_alone() {
    let fixture = Fixture::new();
    for text in [
        "{\"entries\": [",
        "<<<<<<< HEAD\n{}",
        "[]",
        "{\"entries\": {}}",
        "{\"entries\": [{}]}",
        "{\"version\": 3, \"entries\": []}",
    ] {
        fixture.write(FILE, text);
        for args in [
            &["whitelist", "add", "x"][..],
            &["whitelist", "clear"],
            &["whitelist", "list"],
            &["check", "--", "frob"],
        ] {
            fixture.run(args).expect(2, &["bash-confirm-whitelist.json"]);
        }
        fixture.run(&["debug"]).expect(0, &["Problems"]);
        assert_eq!(fixture.read(FILE), text);
    }
    fixture.write(FILE, "{\"entries\": [] // ours\n}");
    fixture.run(&["whitelist", "add", "x"]).expect(2, &["comments"]);
}

#[test]
fn writers_at_once_lose_nothing() {
    let fixture = Fixture::new();
    let commands: Vec<_> = (0..16).map(|number| format!("frob {number}")).collect();
    std::thread::scope(|threads| {
        for command in &commands {
            threads.spawn(|| fixture.run(&["whitelist", "add", command]).expect(0, &[]).code);
        }
    });
    assert_eq!(fixture.verdict(&commands.join("; ")), "allow");
    assert_eq!(std::fs::read_dir(fixture.path(".pi")).unwrap().count(), 1);
}

#[test]
fn a_planted_link_is_not_written_through() {
    let fixture = Fixture::new();
    symlink(fixture.path("~/Documents"), fixture.path(".pi")).unwrap();
    fixture.run(&["whitelist", "add", "frob"]).expect(2, &["symbolic link"]);
    assert_eq!(std::fs::read_dir(fixture.path("~/Documents")).unwrap().count(), 1);
}

#[test]
fn a_credential_brings_a_warning() {
    let ran = Fixture::new().run(&["whitelist", "add", "API_TOKEN=hunter22 frob"]);
    assert!(!ran.expect(0, &["holds a credential", "committed"]).stderr.contains("hunter22"));
}

#[test]
fn an_entry_asks_again_when_its_script_gains_an_effect() {
    for add in [["whitelist", "add", "sh job.sh"], ["whitelist", "add-pattern", r"^sh job\.sh$"]] {
        let fixture = Fixture::new();
        fixture.write("job.sh", "curl example.com\n");
        fixture.run(&add).expect(0, &[]);
        assert_eq!(fixture.verdict("sh job.sh"), "allow");
        fixture.write("job.sh", "# fetch\nmkdir -p out\ncurl example.com\n");
        assert_eq!(fixture.verdict("sh job.sh"), "allow");
        fixture.write("job.sh", "curl example.com\nrm -r src\n");
        fixture
            .run(&["check", "--", "sh job.sh"])
            .expect(1, &["job.sh:2: rm -r src", "has gained this effect"]);
        fixture.run(&["whitelist", "add", "sh job.sh"]).expect(0, &[]);
        assert_eq!(fixture.verdict("sh job.sh"), "allow");
    }
}

#[test]
fn an_approved_script_asks_again_when_it_acts_on_something_else() {
    let long = format!("rm -rf docs # {}", "x".repeat(120));
    let padded = |last: &str| format!("rm -rf{}docs {last}", " ".repeat(120));
    for (approved, changed) in [
        ("D=docs\nrm -rf \"$D\"", "D=src\nrm -rf \"$D\""),
        ("rm -rf \\\n  docs", "rm -rf \\\n  docs src"),
        (&padded(""), &padded("src")),
        (&long, &long.replace("docs", "src")),
        ("cd docs\nrm -rf ./*", "cd src\nrm -rf ./*"),
        ("G='docs/*'\nrm -rf $G", "G='src/*'\nrm -rf $G"),
        ("B=topic\ngit push origin $B", "B=main\ngit push origin $B"),
        (
            "for n in a; do\nkubectl delete ns $n\ndone",
            "for n in a b; do\nkubectl delete ns $n\ndone",
        ),
        ("F=~/a\necho a > $F", "F=~/.bashrc\necho a > $F"),
    ] {
        let fixture = Fixture::new();
        fixture.write("docs/new.md", "new");
        fixture.write("src/new.rs", "new");
        fixture.write("job.sh", approved);
        fixture.run(&["whitelist", "add", "bash job.sh"]).expect(0, &[]);
        fixture.write("job.sh", format!("echo Starting\n{approved}"));
        assert_eq!(fixture.verdict("bash job.sh"), "allow", "{approved}");
        fixture.write("job.sh", changed);
        fixture.run(&["check", "--no-prompt", "--", "bash job.sh"]).expect(1, &["has gained"]);
    }
}

#[test]
fn an_approved_script_does_not_ask_again_as_files_come_and_go() {
    let fixture = Fixture::new();
    fixture.write("job.sh", "rm -f logs/*.txt\ncp logs/*.txt ~/Documents/\ndate > ~/stamp\n");
    fixture.write("logs/a.txt", "a");
    fixture.run(&["whitelist", "add", "bash job.sh"]).expect(0, &[]);
    fixture.write("logs/b.txt", "b");
    fixture.write("~/stamp", "then");
    assert_eq!(fixture.verdict("bash job.sh"), "allow");
    std::fs::remove_dir_all(fixture.path("logs")).unwrap();
    assert_eq!(fixture.verdict("bash job.sh"), "allow");
}
