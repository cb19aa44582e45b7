//! Users' and projects' own catalog entries.

use serde_json::json;

use crate::fixture::Fixture;

const OWN: &str = "~/.config/bash-confirm/catalog/acme.toml";

/// The example on the users' page.
fn documented() -> &'static str {
    let page = include_str!("../../docs/own-programs.md");
    page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap()
}

#[test]
fn an_entry_makes_a_program_known() {
    let fixture = Fixture::with_services();
    fixture.run(&["check", "--no-prompt", "--", "acme status"]).expect(1, &[OWN]);
    for text in [documented().to_owned(), format!("\u{feff}{}", documented().replace('\n', "\r\n"))]
    {
        fixture.write(OWN, text);
        fixture.expect(
            &["acme status -v api", "sh -c 'acme lint --fix src'", "acme deploy --dry-run a"],
            &["acme deploy a", "acme wipe", "acme lint .env"],
        );
        assert!(!fixture.run(&["debug"]).stdout.contains("Problems"));
    }
    fixture.write(OWN, "[acme]\nexamples = { acme = 'publish' }");
    fixture.write("~/.config/bash-confirm/catalog/rm.toml", "[rm]\noperands = 'text...'");
    fixture.run(&["debug"]).expect(
        0,
        &["acme.toml:1: the example `acme` says \"publish\", but is \"read\"", "rm is built in"],
    );
    fixture.expect(&[], &["rm .env"]);
}

#[test]
fn a_projects_entry_needs_trust_after_each_change() {
    let (fixture, file) = (Fixture::with_services(), ".pi/bash-confirm/catalog/acme.toml");
    assert_eq!(fixture.judge(&[], &format!("touch {file}"))["effects"][0]["kind"], "tamper");
    fixture.write(file, documented());
    fixture.run(&["check", "--no-prompt", "--", "acme status"]).expect(1, &["not trusted"]);
    fixture.run(&["trust"]).expect(0, &["+ catalog acme: [\"acme status\"]"]);
    fixture.expect(&["acme status"], &[]);
    fixture.write(file, "[acme]\noperands = 'text...'");
    fixture.expect(&[], &["acme status"]);
}

#[test]
fn a_broken_entry_asks_under_any_profile_and_names_its_line() {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "guard"}));
    for (text, problem) in [
        ("[acme]\n\ndose = 'run'", "acme.toml:3: unknown field `dose`"),
        ("[acme]\n\ndoes = 'publish'", "acme.toml:1: `acme`: `publish` needs `says`"),
        ("['acme b']\n\noperands = 'reed'", "acme.toml:3: unknown variant `reed`"),
        ("[acme]\nflags = '-o=rite'", "acme.toml:2: unknown variant `rite`"),
        ("[acme]\nsays = \"open", "acme.toml:2: "),
        ("[acme]\n[git]", "acme.toml:2: the heading `git` must start with `acme`"),
        ("[acme]\nlike = 'acme'", "acme.toml:1: the keys are"),
        ("[acme]\ntraits = 'requests'", "acme.toml:1: the traits are"),
    ] {
        fixture.write(OWN, text);
        fixture.run(&["check", "--no-prompt", "--", "acme b"]).expect(1, &[problem]);
        fixture.run(&["debug"]).expect(0, &[problem]);
    }
    fixture.expect(&["other"], &[]);
}
