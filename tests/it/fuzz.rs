//! Spliced and mutated commands never make the analysis, the policy or the masking panic. None is run.
//!
//! `FUZZ_ROUNDS` and `FUZZ_SEED` give a longer run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use bash_confirm::analysis::analyze;
use bash_confirm::credentials::{blanked, mask};
use bash_confirm::places::Places;
use bash_confirm::policy::{
    Approvals, Pattern, Policy, Profile, Sourced, Switch, decide, generic_pattern,
    without_redirects,
};
use bash_confirm::syntax::Shell;

use crate::fixture::Fixture;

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
    cases.repeat(4).into_iter().flat_map(str::lines).map(command).chain(examples).collect()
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

fn judge(line: &str, shell: Shell, places: &Places, policy: &Policy) {
    let parts = analyze(line, shell, places);
    decide(line, &parts, policy, &Approvals::default());
    for part in &parts {
        for effect in &part.effects {
            assert_ne!(effect.summary, "could not be analysed");
            assert!(
                line.get(part.line_span(&effect.cause)).is_some()
                    && part.text.get(effect.cause.clone()).is_some()
            );
            mask(&effect.summary);
        }
        if let Some(pattern) = generic_pattern(part).map(Pattern::new) {
            assert!(
                [&part.text, without_redirects(part)]
                    .iter()
                    .any(|text| pattern.occurs_in(text) == Ok(true))
            );
        }
    }
    assert!(blanked(line).is_none_or(|blanked| blanked.len() == line.len()));
}

#[test]
fn mutated_commands_cause_no_panic() {
    let number = |name, default| std::env::var(name).map_or(default, |text| text.parse().unwrap());
    let (fixture, corpus, mut random) =
        (Fixture::new(), corpus(), fastrand::Rng::with_seed(number("FUZZ_SEED", 1)));
    let patterns = |sources: &[&str]| {
        sources
            .iter()
            .map(|&source| Sourced { value: Pattern::new(source), source: "test".into() })
            .collect()
    };
    let policy = Policy {
        switch: Switch::On,
        profile: Sourced { value: Profile::Manual, source: "test".into() },
        blocked: patterns(&["^dd "]),
        safe: patterns(&["^git .*", "^[a-m]+ ", ".*&&.*"]),
        rules: Vec::new(),
        project: None,
    };
    let mut failed = Vec::new();
    for round in 0..number("FUZZ_ROUNDS", 4000) {
        let (line, shell) = (
            mutate(&corpus, &mut random),
            if round % 16 == 0 { Shell::Powershell } else { Shell::Bash },
        );
        if catch_unwind(AssertUnwindSafe(|| judge(&line, shell, &fixture.places(), &policy)))
            .is_err()
        {
            failed.push(line);
        }
    }
    assert!(failed.is_empty(), "{:#?}", &failed[..failed.len().min(20)]);
}
