//! What was not looked at is not clean: large folders and long scripts.

use std::fs;
use std::os::unix::fs::symlink;

use crate::fixture::Fixture;
#[cfg(target_os = "linux")]
use crate::fixture::{BINARY, Ran};

/// Adds `vast/`, with a secret at the bottom.
pub fn add_large_folder(fixture: &Fixture) {
    for folder in 0..1100 {
        fixture.write(&format!("vast/{folder}/0.rs"), "");
        for file in 1..20 {
            fs::hard_link(
                fixture.path(&format!("vast/{folder}/0.rs")),
                fixture.path(&format!("vast/{folder}/{file}.rs")),
            )
            .unwrap();
        }
    }
    fixture.write("vast/a/b/c/d/.env", "DEEP_KEY=abc\n");
}

#[test]
fn a_large_folder_is_looked_through_whole() {
    let fixture = Fixture::new();
    add_large_folder(&fixture);
    fixture.run(&["check", "--", "grep -rn TODO ."]).expect(0, &[]);
    fixture
        .run(&["check", "--", "grep -r TODO vast; grep -r DEEP vast"])
        .expect(1, &["vast/a/b/c/d/.env"]);
}

#[test]
fn among_many_data_files_only_an_untracked_secret_counts() {
    let fixture = Fixture::new();
    (0..300).for_each(|number| {
        fixture.write(&format!("data/{number}.yml"), "password: Xq7vT2mLp9Rk\n")
    });
    fixture.commit("Add fixtures");
    fixture.run(&["check", "--", "grep -r password data; cat data/1.yml"]).expect(0, &[]);
    fixture.write("data/1.yml.bak", "password: Xq7vT2mLp9Rk\n");
    fixture.run(&["check", "--", "grep -r password data"]).expect(1, &["data/1.yml.bak"]);
}

#[test]
fn a_search_follows_links_to_secrets_and_not_in_circles() {
    let fixture = Fixture::new();
    ["src/a", "src/b"].iter().for_each(|name| symlink(".", fixture.path(name)).unwrap());
    fixture.run(&["check", "--", "grep -R x src"]).expect(0, &[]);
    symlink(fixture.path("~/.aws"), fixture.path("src/cloud")).unwrap();
    fixture.run(&["check", "--", "grep -R x src"]).expect(1, &["secret src/cloud"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_look_that_runs_out_of_time_asks() {
    let fixture = Fixture::new();
    fixture.write("dist/a/b", "");
    // A delete first looks whether the folder is empty.
    for (command, call) in
        [("grep -r TODO dist", 1), ("find dist -exec touch {} +", 1), ("rm -rf dist", 2)]
    {
        let check = ["check", "--no-prompt", "--profile", "developer", "--", command];
        fixture.run(&check).expect(0, &[]);
        let mut slow = fixture.program("strace");
        slow.args(["-o", "/dev/null", "-P"]).arg(fixture.path("dist"));
        slow.args(["-e", &format!("inject=getdents64:delay_enter=2100000:when={call}"), BINARY])
            .args(check);
        Ran::from(slow.output().unwrap()).expect(1, &["dist"]);
    }
}

#[test]
fn the_end_of_a_long_script_counts() {
    let fixture = Fixture::new();
    let check =
        |name| fixture.run(&["check", "--profile", "developer", "--", &format!("python3 {name}")]);
    let padding = |megabytes: usize| format!("#{}\n", "x".repeat(1023)).repeat(megabytes << 10);
    fixture.write("long.py", padding(2) + "import os\nos.system('git push -f')\n");
    check("long.py").expect(1, &["force-push"]);
    fixture.write("longer.py", padding(5));
    check("longer.py").expect(1, &["too long to read"]);
}

#[test]
fn a_worktree_goes_unasked_only_without_ignored_secrets() {
    let fixture = Fixture::new();
    fixture.git(&["worktree", "add", "trees/topic"]);
    fixture.write("trees/topic/node_modules/a/.env", "A=1\n");
    let remove = |name| {
        fixture.run(&[
            "check",
            "--profile",
            "developer",
            "--",
            &format!("git worktree remove {name}"),
        ])
    };
    remove("trees/topic").expect(0, &[]);
    fixture.write("trees/topic/.env", "A=1\n");
    for name in ["trees/topic", "topic"] {
        remove(name).expect(1, &["destroy", "ignored secret"]);
    }
}
