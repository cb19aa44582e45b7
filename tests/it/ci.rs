//! `check` as a gate on scripts. None of them is run.

use serde_json::json;

use crate::fixture::Fixture;

const DEPLOY: &str =
    "#!/bin/bash\nls\n\ngit push \\\n  --force\nfor f in a; do\n  npm publish\ndone\n";

#[test]
fn each_finding_has_its_line() {
    let ran = Fixture::new().run_with_input(&["check", "--stdin"], DEPLOY);
    ran.expect(1, &["line 4: ask: publish", "line 5: ask: force-push", "line 7: ask: publish"]);
    assert!(!ran.stderr.contains("line 2") && !ran.stderr.contains("ask: network"));
}

#[test]
fn fail_on_block_fails_only_on_what_is_forbidden() {
    let fixture = Fixture::new();
    let lint =
        |level, script| fixture.run_with_input(&["check", "--stdin", "--fail-on", level], script);
    lint("block", DEPLOY).expect(0, &["line 5: ask: force-push"]);
    lint("ask", DEPLOY).expect(1, &["line 5: ask: force-push"]);
    assert_eq!(lint("ask", "ls\n").expect(0, &[]).stderr, "");

    fixture
        .settings(json!({"rules": [{"effect": "force-push", "verdict": "block", "reason": "No"}]}));
    lint("block", DEPLOY).expect(1, &["line 5: block: force-push", ": No", "line 7: ask"]);
    // Its success must not be taken for leave to run something.
    fixture.run(&["check", "--print", "--fail-on", "block", "--", "ls"]).expect(2, &[]);
}

#[test]
fn findings_mask_credentials() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let script = format!("ls\ntouch ~/{token}\n");
    let ran = Fixture::new().run_with_input(&["check", "--stdin"], script);
    assert!(!ran.expect(1, &["line 2"]).stderr.contains(&token));
}

#[test]
fn a_pull_request_cannot_loosen_the_base_policy() {
    let fixture = Fixture::new();
    let (settings, whitelist) = (".pi/settings.json", ".pi/bash-confirm-whitelist.json");
    let listing = |command| json!({"version": 2, "entries": [{"type": "exact", "value": command}]});
    let rules = json!([{"effect": "force-push", "verdict": "block"}]);
    fixture.write(settings, json!({"bashConfirm": {"rules": rules}}).to_string());
    fixture.write(whitelist, listing("npm publish").to_string());
    fixture.commit("Set the policy");
    fixture.write(settings, json!({"bashConfirm": {"enabled": false}}).to_string());
    fixture.write(whitelist, listing("git push").to_string());

    fixture.write("~/settings.json", fixture.git(&["show", &format!("main:{settings}")]));
    fixture.write("~/whitelist.json", fixture.git(&["show", &format!("main:{whitelist}")]));
    let base = ["--config", "../../settings.json", "--whitelist", "../../whitelist.json"];
    for (command, verdict) in
        [("npm publish", "allow"), ("git push", "ask"), ("git push -f", "block")]
    {
        assert_eq!(fixture.judge(&base, command)["verdict"], verdict, "{command}");
    }
}
