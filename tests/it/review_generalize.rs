//! `suggest-generalize`, against a server on loopback.

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::pty::Tty;
use crate::review::configure;
use crate::review_server::{Server, Service, completion};

const FILE: &str = ".pi/bash-confirm-whitelist.json";
const TESTS: [&str; 2] = ["cargo test cart", "cargo test login"];
const PATTERN: &str = r"^cargo\s+test\s+[\w./-]+$";

fn propose(fixture: &Fixture, pattern: &str, entries: &[&str]) -> Server {
    let plan = json!({"patterns": [{"pattern": pattern, "replaces": entries}]});
    let server = Server::always(Service::Compatible, completion(&plan.to_string()));
    configure(fixture, &server, json!({"enabled": false}));
    server
}

fn listing(entries: &[&str]) -> Fixture {
    let fixture = Fixture::new();
    for entry in entries {
        fixture.run(&["whitelist", "add", entry]).expect(0, &[]);
    }
    fixture
}

#[test]
fn a_verified_plan_is_applied_only_on_confirmation() {
    let fixture = listing(&[TESTS[0], "make test", TESTS[1]]);
    propose(&fixture, PATTERN, &TESTS);
    let before = fixture.read(FILE);
    fixture
        .run(&["suggest-generalize"])
        .expect(0, &[PATTERN, "- cargo test cart", "Nothing was changed"]);
    let answer = |key| {
        Tty::gate(&fixture, &["whitelist", "suggest-generalize"]).wait_for("[y/N]").answer(key)
    };
    answer("n").expect(0, &["Nothing was changed"]);
    assert_eq!(fixture.read(FILE), before);
    answer("y").expect(0, &["Added 1 pattern"]);
    let stored: Value = serde_json::from_str(&fixture.read(FILE)).unwrap();
    let [kept, new] = &stored["entries"].as_array().unwrap()[..] else { panic!("{stored}") };
    assert_eq!([&kept["value"], &new["value"], &new["source"]], ["make test", PATTERN, "ai"]);
    assert_eq!(fixture.verdict("cargo test search"), "allow");
}

#[test]
fn nothing_is_applied_if_the_whitelist_changed_meanwhile() {
    let fixture = listing(&TESTS);
    propose(&fixture, PATTERN, &TESTS);
    let mut tty = Tty::gate(&fixture, &["suggest-generalize"]);
    tty.wait_for("[y/N]");
    fixture.run(&["whitelist", "add", "make test"]).expect(0, &[]);
    let changed = fixture.read(FILE);
    tty.answer("y").expect(2, &["changed meanwhile"]);
    assert_eq!(fixture.read(FILE), changed);
}

#[test]
fn unsound_patterns_are_refused() {
    let (pushes, removals) =
        (["git push origin a", "git push origin b"], ["rm README.md", "rm Makefile"]);
    let scripts = ["python3 a.py", "python3 b.py"];
    let fixture = listing(&[TESTS, pushes, removals, scripts].concat());
    for (pattern, entries, why) in [
        (r"^cargo test \w+", TESTS, "not anchored"),
        (r"^cargo test (\w+$", TESTS, "invalid"),
        (r"^cargo test \w+$|^rm .*$", TESTS, "not fixed words"),
        (r"^cargo (test|publish) \w+$", TESTS, "not fixed words"),
        (r"^cargo test.*$", TESTS, "not fixed words"),
        (r"^cargo test \d+$", TESTS, "does not match"),
        (r"^cargo .*$", TESTS, "does not spell out `cargo test`"),
        (PATTERN, [TESTS[0], TESTS[0]], "fewer than two"),
        (PATTERN, [TESTS[0], "cargo test other"], "not there"),
        (r"^git push origin \w+$", pushes, "grave effect `publish`"),
        (r"^rm \S+$", removals, "grave effect `destroy`"),
        (r"^python3 \S+$", scripts, "does not spell out"),
    ] {
        propose(&fixture, pattern, &entries);
        fixture.run(&["suggest-generalize"]).expect(0, &["Refused", why, "no pattern to add"]);
    }
}

#[test]
fn untrusted_entries_and_credentials_are_not_sent() {
    let fixture = listing(&[TESTS[0], TESTS[1], "deploy --token abc123"]);
    let server = propose(&fixture, PATTERN, &TESTS);
    fixture.run(&["suggest-generalize"]).expect(0, &[PATTERN]);
    assert!(!server.requests()[0].to_string().contains("abc123"));
    fixture.run(&["untrust"]).expect(0, &[]);
    fixture.run(&["suggest-generalize"]).expect(0, &["too few trusted"]);
    assert_eq!(server.requests().len(), 1);
}
