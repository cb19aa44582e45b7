//! A short seeded run of each fuzz target, on spliced and mutated text. `scripts/fuzz` is the long one.

use std::panic::catch_unwind;
use std::path::PathBuf;
use std::{env, fs};

use crate::fixture::Fixture;
use crate::fuzz_targets::{TARGETS, target_named};

/// What the cases and the catalog's examples lack.
const SAMPLES: [&str; 19] = [
    "X = b\n.PHONY: a\na: $(X) # c\n\t@rm -r $(X) \\\n\t  $$y\nifdef X\nb:; ls\nendif\n",
    "x := 'b'\nalias c := a\n[private]\na y='1': b && b\n  @rm {{x}}\nb:\n  #!/bin/sh\n  ls\n",
    r#"{"scripts": {"prea": "ls", "a": "npm run b", "b": "rm x"}}"#,
    "1,/a/{s/[/]a/b/gw f\n};$!y/a/b/;e ls",
    r#"BEGIN { system("ls"); print $1 / 2 > "f"; "ls" | getline } /a/"#,
    "import os\nos.remove(f'{a}' + \"b\"); open(Path.home() / 'a', 'w') # c\n'''d'''",
    "const { rmSync } = require('fs'); fetch(`a${b}`); /x/.test(process.env.A) // c",
    "WITH a AS (DELETE FROM b) SELECT 'c', $$d$$; -- e\n.shell ls\nDROP TABLE f",
    "diff --git a/a b/b\nrename to b\n--- a/a\n+++ \"b/b\"\n@@ -1 +1 @@\n*** Add File: c\n",
    "^git\\s+(push|pull)(?!.*-f)[\\w./-]{1,3}\\b\\x41?$\ngit push",
    "\u{feff}{\r\n  # a\r\n  \"hooks\": {\"a\": [{\"b\": 1}, /* c */ 2,], // d\r\n  }\r\n}",
    r#"{"hooks": {"b": []}, "tool_name": "Bash", "tool_input": {"command": "ls"}}"#,
    r#"{"permissions": {"allow": ["Bash(git log:*)", "Bash(a \\(b\\))"], "deny": ["Read(//a/**b)", "Bash(* -f)", "WebFetch(domain:a)"]}}"#,
    r#"{"permission": {"bash": {"*": "ask", "git ?*": "allow", "rm *": "deny"}, "edit": {"~/a/*": "deny"}}}"#,
    "prefix_rule(pattern = ['git', ['a', \"b c\"]], decision = 'prompt') # c\nnetwork_rule(host = 'a')",
    r#"{"type": "assistant", "cwd": "/a", "message": {"content": [{"type": "tool_use", "id": "1", "name": "Bash", "input": {"command": "ls"}}]}}"#,
    r#"{"type": "user", "message": {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "a"}]}}"#,
    r#"{"type": "response_item", "payload": {"type": "custom_tool_call", "call_id": "1", "name": "exec", "input": "tools.exec_command({cmd: 'ls', workdir: `a`})"}}"#,
    "tasks:\n  a:\n    deps: [b]\n    cmds: ['rm {{.X}}', {task: b}]\n  b: ls\n",
];

const SPLICES: &str = "é 日 … ' \" ` \\ $ $( ) ${ } $(( )) [ ] { , .. * ? ~ = : @ ; & | < > << # ! - -- / % + \n \t $x \"$x\" $(date) --token -u ://";

fn corpus() -> Vec<String> {
    let cases = [
        include_str!("../cases/reported.jsonl"),
        include_str!("../cases/semantics.jsonl"),
        include_str!("../cases/families.jsonl"),
    ];
    let command = |line| {
        serde_json::from_str::<serde_json::Value>(line).unwrap()["command"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let examples = crate::catalog::examples().into_iter().map(|example| example.command);
    // The cases hold more shell syntax than the catalog's many examples do.
    let cases = cases.repeat(4).into_iter().flat_map(str::lines).map(command);
    cases.chain(examples).chain(SAMPLES.repeat(100).into_iter().map(String::from)).collect()
}

fn mutate(corpus: &[String], random: &mut fastrand::Rng) -> String {
    let splices: Vec<_> = SPLICES.split(' ').chain([" "]).collect();
    let mut line: Vec<char> = corpus[random.usize(..corpus.len())].chars().collect();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=line.len());
        let end = line.len().min(at + random.usize(..3));
        let other = corpus[random.usize(..corpus.len())].chars().skip(random.usize(..12));
        let splice: Vec<_> = if random.u8(..4) == 0 {
            other.collect()
        } else {
            splices[random.usize(..splices.len())].chars().collect()
        };
        line.splice(at..end, splice);
    }
    line.into_iter().collect()
}

#[test]
fn mutated_text_breaks_no_target() {
    let (fixture, corpus) = (Fixture::new(), corpus());
    let (places, mut random) = (fixture.places(), fastrand::Rng::with_seed(1));
    for (name, target) in TARGETS {
        for _ in 0..if name == "bash" { 4000 } else { 800 } {
            let text = mutate(&corpus, &mut random);
            assert!(catch_unwind(|| target(&text, &places)).is_ok(), "{name}: {text:?}");
        }
    }
}

#[test]
fn a_title_in_any_form_gets_a_pattern_that_matches_it() {
    let (fixture, bash) = (Fixture::new(), target_named("bash"));
    for title in ["'a b'c", "fix:a", r#""a"'b'"#, "é", "'a'", "''"] {
        bash(&format!("gh pr create --title {title}"), &fixture.places());
    }
}

#[test]
fn odd_spaces_in_a_comment_are_not_taken_for_indentation() {
    let json = target_named("json");
    json("{\"hooks\": {\"a\": [/*\n\u{a0}\u{b} b */ 2]}}", &Default::default());
}

#[test]
#[ignore = "a step of scripts/fuzz"]
fn write_seeds() {
    let folder = PathBuf::from(env::var_os("FUZZ_SEEDS").expect("FUZZ_SEEDS names a folder"));
    fs::create_dir_all(&folder).unwrap();
    for text in corpus() {
        fs::write(folder.join(bash_confirm::text::digest(&text)), text).unwrap();
    }
}
