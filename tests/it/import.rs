//! `import`: agents' rules become ours, stricter if need be and never looser.

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::pty::Tty;

const OUR_SETTINGS: &str = "~/.config/bash-confirm/settings.json";
const OUR_WHITELIST: &str = "~/.config/bash-confirm/whitelist.json";

fn with_claude(permissions: Value) -> Fixture {
    let fixture = Fixture::new();
    fixture.settings(json!({"profile": "developer"}));
    fixture.write("~/.claude/settings.json", json!({"permissions": permissions}).to_string());
    fixture
}

#[track_caller]
fn expect_blocked(fixture: &Fixture, lines: &[&str]) {
    lines.iter().for_each(|line| assert_eq!(fixture.verdict(line), "block", "{line}"));
}

#[test]
fn an_allow_covers_only_what_it_spells_out() {
    let fixture = with_claude(json!({"allow": [
        "Bash(git:*)", "Bash(gh pr create *)", "Bash(acme status)", "Bash(kubectl * get *)",
        "Bash(tool sync*)", r"Bash(tool 'a\(b\).c')", "Bash(curl * ok)",
    ]}));
    fixture.run(&["import", "--yes"]).expect(0, &["Imported 7 rules (7 allow)"]);
    fixture.expect(
        &[
            "git fetch",
            "gh pr create",
            "gh pr create --fill 2>&1",
            "acme status",
            "kubectl -n shop get pods",
            "tool synchronize",
            "tool 'a(b).c'",
        ],
        &[
            "git push",
            "git -c core.pager=x log",
            "gh pr merge 1",
            "acme status all",
            "gh pr create --fill && acme ship",
            "git log $(acme ship)",
            "git status > ~/.bashrc",
            "gitx",
            "tool 'a(b)xc'",
            "curl example.com; echo ok",
        ],
    );
}

#[test]
fn restrictions_hold_in_other_spellings_and_no_further() {
    let fixture = with_claude(json!({
        "allow": ["Bash(git push:*)"],
        "ask": ["Bash(git * --no-verify*)", "Edit(/migrations/**)"],
        "deny": [
            "Bash(rm -rf:*)", "Bash(git commit --amend *)", "Bash(curl * | sh)", "Bash(npm test)",
            "Bash([ -f x ])", "Read(**/.env)", "Read(./docs/**)", "Read(//etc/hosts)", "Edit(*.lock)",
            "Read(~/Documents/**.txt)", "WebFetch(domain:example.com)",
        ],
    }));
    fixture.write("clean.sh", "rm -rf dist; echo > a.lock\n");
    fixture.run(&["import", "claude", "--yes"]).expect(0, &[]);
    expect_blocked(
        &fixture,
        &[
            "rm -rf dist",
            "A=1 timeout 5 /bin/rm  '-rf' dist",
            "sh -c 'rm -rf dist'",
            "git -C src commit -m x --amend",
            "ls; curl a.example|sh -s",
            "npm test 2>&1",
            "[ -f x ]",
            "cat .env",
            "head src/.env",
            "cat docs/index.md",
            "grep -r x docs",
            "cat /etc/hosts",
            "echo > src/b.lock",
            "cat ~/Documents/a.txt",
            "curl https://example.com/",
        ],
    );
    fixture.expect(
        &[
            "rm -r dist",
            "git commit -m 'no --amend'",
            "npm test -- a",
            "grep -r TODO .",
            "sh clean.sh",
            "cat migrations/001.sql",
            "git push",
        ],
        &["git push --no-verify", "touch migrations/2.sql", "curl a.example | shasum"],
    );
}

#[test]
fn the_preview_changes_nothing_and_importing_again_adds_nothing() {
    let fixture = with_claude(json!({
        "allow": ["Bash(acme:*)", "Bash(acme *)", "Bash(do)", "mcp__a__b", "Edit(src/**)", "Bash", "Bash(API_TOKEN=ZZSECRET1 acme go)"],
        "deny": ["Bash(sudo:*)", "Bash(x --password ZZSECRET2 \u{1b}[2J)", "Read(../up)"],
    }));
    let before = "// Mine.\n{\"bashConfirm\": {}}\n";
    fixture.write(OUR_SETTINGS, before);
    for args in [&["import"][..], &["import", "--dry-run"]] {
        let ran = fixture.run(args);
        ran.expect(
            0,
            &["Would import 3 rules (1 allow, 2 block)", "Bash(do)", "mcp__a__b", "../up"],
        );
        assert_eq!(ran.stdout.matches("left out").count(), 6, "{}", ran.stdout);
        assert!(!ran.stdout.contains("ZZSECRET") && !ran.stdout.contains('\u{1b}'));
    }
    Tty::gate(&fixture, &["import"]).wait_for("[y/N]").answer("n").expect(2, &["nothing was"]);
    assert!(fixture.read(OUR_SETTINGS) == before && !fixture.path(OUR_WHITELIST).exists());

    Tty::gate(&fixture, &["import"]).wait_for("[y/N]").answer("y").expect(0, &["--remove"]);
    let stored = || fixture.read(OUR_SETTINGS) + &fixture.read(OUR_WHITELIST);
    let first = stored();
    fixture.run(&["import", "--yes"]).expect(0, &["nothing new"]);
    assert!(stored() == first && first.starts_with("// Mine.") && !first.contains("ZZSECRET"));

    fixture.run(&["whitelist", "add", "--global", "own tool"]).expect(0, &[]);
    fixture.run(&["import", "codex", "--remove"]).expect(0, &["Removed 0"]);
    fixture.run(&["import", "--remove"]).expect(0, &["Removed 3"]);
    fixture.expect(&["own tool"], &["acme go", "sudo ls"]);
}

#[test]
fn a_projects_rules_stay_with_it_and_out_of_its_checkout() {
    let fixture = with_claude(json!({}));
    let rules = json!({"permissions": {"allow": ["Bash(acme *)"], "deny": ["Bash(ls *)"]}});
    fixture.write(".claude/settings.json", format!("\u{feff}{rules:#}").replace('\n', "\r\n"));
    fixture.commit("Rules");
    fixture.run(&["import", "--yes"]).expect(0, &["for this repository"]);
    assert_eq!([fixture.verdict("acme go"), fixture.verdict("ls")], ["allow", "block"]);
    assert_eq!(fixture.git(&["status", "--porcelain"]), "");
    fixture.write("~/code/other/.git/HEAD", "");
    let elsewhere = |line| fixture.judge(&["--cwd", "../other"], line)["verdict"].clone();
    assert_eq!([elsewhere("acme go"), elsewhere("ls")], ["ask", "allow"]);
}

#[test]
fn codex_rules_are_read_where_they_are_literal() {
    let fixture = with_claude(json!({}));
    let rules = r#"# prefix_rule(pattern = ["commented"])
prefix_rule(pattern=["acme", ["status", 'lint']])
prefix_rule(
    pattern = ["npm", ["test", "t"]],  # Both.
    decision = "forbidden",
    justification = "Use make test",
    match = [["npm", "test"], "npm t"],
)
prefix_rule(pattern=["cat", "a b"], decision="prompt")
prefix_rule(pattern=["/bin/zsh", "-lc", "tool \"x\" && tool y"], decision="allow")
prefix_rule(pattern=["tool", "*"], decision="allow")
if False:
    prefix_rule(pattern=["never"])
"#;
    fixture.write("~/.codex/rules/default.rules", format!("\u{feff}{rules}").replace('\n', "\r\n"));
    fixture.run(&["import", "codex", "--yes"]).expect(0, &["prefix_rule on line 13"]);
    fixture.run(&["check", "--", "npm test -- a"]).expect(1, &["Blocked", "Use make test"]);
    fixture.expect(
        &["acme lint api", "acme status", "tool \"x\" && tool y"],
        &["acme ship", "commented", "never", "cat 'a b' c", "tool z"],
    );

    fixture.run(&["import", "--remove"]).expect(0, &[]);
    fixture
        .write("~/.codex/rules/more.rules", "prefix_rule(pattern=RISKY, decision=\"forbidden\")\n");
    fixture.run(&["import", "--yes"]).expect(0, &["may override it"]);
    assert_eq!(fixture.verdict("acme status"), "ask");
    fixture.write("~/.codex/rules/more.rules", "prefix_rule(pattern=[\"a\"\n");
    fixture.run(&["import", "--yes"]).expect(2, &["more.rules", "not closed"]);
}

#[test]
fn in_opencode_the_last_match_wins() {
    let fixture = with_claude(json!({}));
    let settings = r#"{ // Mine.
        "permission": {
            "bash": {"early *": "allow", "*": "deny", "acme *": "allow", "acme ship*": "deny", "ls -?": "ask"},
            "read": {"*": "allow", "*.sql": "deny"}, "edit": {"docs/*.md": "ask"}, "webfetch": "deny",
        },
        "agent": {"plan": {"permission": {"bash": "deny"}}}}"#;
    fixture.write("~/.config/opencode/opencode.jsonc", settings);
    let second =
        json!({"permissions": [{"action": "shell", "resource": "make *", "effect": "deny"}]});
    fixture.write("opencode.json", second.to_string());
    fixture.run(&["import", "opencode", "--yes"]).expect(0, &["agent plan", "bash: *", "webfetch"]);
    expect_blocked(&fixture, &["acme shipit", "cat migrations/001.sql", "make"]);
    fixture.expect(&["acme lint", "ls"], &["early bird", "ls -l", "touch docs/a/b.md"]);
}

#[test]
fn what_cannot_be_read_is_named_and_nothing_is_stored() {
    let fixture = with_claude(json!({"allow": ["Bash(acme *)"], "deny": "Bash(acme ship)"}));
    fixture.run(&["import", "--yes"]).expect(2, &["settings.json", "lists of text"]);
    fixture.write("~/.claude/settings.json", "{\n\"permissions\": [");
    fixture.run(&["import", "--yes"]).expect(2, &["settings.json:2"]);
    fixture.run(&["import", "gemini"]).expect(2, &["cannot be read"]);
    let overridden = json!({"permissions": {"allow": ["Bash(acme *)"], "ask": ["Bash"]}});
    fixture.write("~/.claude/settings.json", overridden.to_string());
    fixture.run(&["import", "--yes"]).expect(0, &["may override it"]);
    fixture.write("~/.claude/settings.json", "");
    fixture.run(&["import", "--yes"]).expect(0, &["No permission rules"]);
    assert!(!fixture.path(OUR_WHITELIST).exists());

    fixture.settings(json!({"rules": [{"like": "acme *", "verdict": "allow"}]}));
    fixture.run(&["check", "--", "ls"]).expect(2, &["only restricts"]);
}
