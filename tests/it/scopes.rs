//! Choice 7, what it covers afterwards, and entries that are kept outside the checkout.

use crate::fixture::Fixture;
use crate::pty::Tty;

fn approve(fixture: &Fixture, session: &str, line: &str, shown: &str) {
    let mut dialog = Tty::asking(fixture, &["--session", session], line);
    dialog.wait_for(shown).answer("7").expect(0, &[]);
}

#[test]
fn a_push_covers_its_branch_in_every_worktree_until_it_is_revoked() {
    let fixture = Fixture::with_services();
    fixture.git(&["worktree", "add", "-b", "topic", "../shop-wt"]);
    fixture.git(&["remote", "add", "fork", "https://git.example.org/me/shop.git"]);
    approve(&fixture, "s", "git push -u origin topic", "`git push` to topic on origin");
    fixture.expect(
        &["cd ../shop-wt && git push", "git push origin HEAD:topic"],
        &[
            "git push",
            "git push fork topic",
            "git push -f origin topic",
            "git push --tags origin topic",
        ],
    );
    assert_eq!(
        fixture.judge(&["--session", "s", "--cwd", "../shop-wt"], "git push")["verdict"],
        "allow"
    );
    fixture
        .run(&["session", "status", "s"])
        .expect(0, &["1  scope    `git push` to topic on origin (network, publish)"]);
    fixture.run(&["session", "revoke", "2", "s"]).expect(2, &["no approval 2"]);
    fixture.run(&["session", "revoke", "1", "s"]).expect(0, &["0 approvals"]);
    fixture.expect(&[], &["git push origin topic"]);
}

#[test]
fn an_install_is_covered_until_the_dependencies_change_again() {
    let fixture = Fixture::with_services();
    fixture.write("package.json", r#"{"dependencies": {"a": "1"}}"#);
    approve(&fixture, "s", "npm install", "until package.json changes again");
    fixture.write("package-lock.json", "{}");
    fixture.expect(&["npm i --no-audit"], &["npm install b"]);
    fixture.write("package.json", r#"{"dependencies": {"b": "1"}}"#);
    fixture.expect(&[], &["npm install"]);
}

#[test]
fn what_was_approved_in_several_sessions_is_suggested_and_can_be_kept_private() {
    let fixture = Fixture::with_services();
    for (session, is_suggested) in [("a", false), ("a2", true)] {
        for _ in 0..2 {
            Tty::asking(&fixture, &["--session", session], "git push origin topic")
                .answer("1")
                .expect(0, &[]);
        }
        assert_eq!(
            fixture.run(&["suggest", "--no-prompt"]).stdout.contains(r#""branch":"topic""#),
            is_suggested
        );
    }
    Tty::gate(&fixture, &["suggest", "--private"]).wait_for("Add this").answer("y").expect(0, &[]);
    fixture.run(&["whitelist", "add", "--private", "acme a"]).expect(0, &["projects/shop-"]);
    fixture.expect(&["git push origin topic", "acme a"], &["git push origin main"]);
    assert!(!fixture.path(".pi").exists());
    fixture.write("~/code/other/.git/config", "");
    assert_eq!(fixture.judge(&["--cwd", "../other"], "acme a")["verdict"], "ask");
}

#[test]
fn a_scope_that_is_too_long_for_the_menu_is_shown_whole_above_it() {
    let (fixture, branch) = (Fixture::with_services(), "a".repeat(50));
    let mut dialog =
        Tty::asking(&fixture, &["--session", "s"], &format!("git push origin {branch}"));
    dialog
        .wait_for(&format!("7 covers `git push` to {branch}"))
        .wait_for("Allow what is named above");
}
