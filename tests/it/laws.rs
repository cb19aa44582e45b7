//! Adding a command to a line, or wrapping it, never loosens its verdict. Nothing here is run.

use bash_confirm::analysis::analyze;
use bash_confirm::effect::Kind;
use bash_confirm::places::Places;
use bash_confirm::syntax::Shell;

use crate::catalog::examples;
use crate::fixture::Fixture;
use crate::generator::{Generator, seeds};

/// The gravest effect that `read-only`, `developer` and `guard` allow. `manual` allows none.
const ALLOWED_UP_TO: [Option<Kind>; 4] =
    [None, Some(Kind::Read), Some(Kind::Run), Some(Kind::Unknown)];

/// Commands that change nothing that another could depend on.
const NEUTRAL: [&str; 5] =
    ["true", "ls src", "echo 'a # b'", "unrelated=1", "git status | head -3"];

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
enum Verdict {
    Allow,
    Ask,
    Block,
}

fn verdicts(line: &str, places: &Places) -> [Verdict; 4] {
    let parts = analyze(line, Shell::Bash, places, Default::default());
    let gravest = parts.iter().flat_map(|part| &part.effects).map(|effect| effect.kind).max();
    ALLOWED_UP_TO.map(|allowed| match gravest {
        Some(Kind::Disaster) => Verdict::Block,
        _ if gravest <= allowed => Verdict::Allow,
        _ => Verdict::Ask,
    })
}

/// Lines that do all that `line` does.
fn supersets(line: &str, other: &str, neutral: &str) -> Vec<String> {
    let quoted = format!("'{}'", line.replace('\'', r"'\''"));
    let mut lines = vec![
        format!("{line}\n{other}"),
        format!("{neutral}; {line}"),
        format!("{neutral} && {line}"),
        format!("{neutral} || {line}"),
        format!("( {other}\n)\n{line}"),
        format!("sh -c {quoted}"),
        format!("env bash -c {quoted}"),
        format!("eval {quoted}"),
        format!("( {line}\n)"),
        format!("{{ {line}\n}}"),
        format!("echo \"$( {line}\n)\""),
        format!("if {neutral}; then {line}\nfi"),
    ];
    // `env` takes a program, which a builtin or a keyword is not.
    let program = line.split(' ').next().unwrap_or_default();
    let is_shells_own = "export declare typeset local readonly set unset let printf test cd for if while until case time function";
    if program.chars().all(|c| c.is_ascii_lowercase())
        && !is_shells_own.split(' ').any(|own| own == program)
    {
        lines.push(format!("env {line}"));
    }
    lines
}

fn assert_never_loosened(
    fixture: &Fixture,
    rounds: u64,
    line_of: impl Fn(&mut Generator) -> String,
) {
    let (places, mut broken) = (fixture.places(), Vec::new());
    for mut generator in seeds(rounds).map(Generator::new) {
        let (line, other) = (line_of(&mut generator), line_of(&mut generator));
        let alone = verdicts(&line, &places);
        for larger in supersets(&line, &other, generator.pick::<&str>(&NEUTRAL)) {
            let together = verdicts(&larger, &places);
            if together.iter().zip(&alone).any(|(together, alone)| together < alone) {
                broken.push(format!("{larger:?} is {together:?}, down from {alone:?}"));
            }
        }
    }
    broken.sort_by_key(String::len);
    assert!(
        broken.is_empty(),
        "{} are looser:\n{}",
        broken.len(),
        broken[..broken.len().min(30)].join("\n")
    );
}

#[test]
fn catalog_examples_are_never_loosened() {
    let mut commands: Vec<_> = examples().into_iter().map(|example| example.command).collect();
    commands.sort();
    assert_never_loosened(&Fixture::new(), 100, |generator| generator.pick(&commands).clone());
}

#[test]
fn generated_lines_are_never_loosened() {
    assert_never_loosened(&Fixture::new(), 100, Generator::line);
}

#[test]
fn sweeps_of_a_large_folder_are_never_loosened() {
    let fixture = Fixture::new();
    crate::large::add_large_folder(&fixture);
    let sweeps = ["grep -r TODO vast", "grep -r DEEP vast", "grep -r PASS .", "grep -r . ~/.aws"];
    assert_never_loosened(&fixture, 6, |generator| generator.pick(&sweeps).to_string());
}
