//! The distinctions that `autopilot` rests on, where they depend on the repository or the machine.

use std::fs;

use serde_json::json;

use crate::fixture::Fixture;

#[test]
fn remotes_are_resolved_as_git_does() {
    let fixture = Fixture::with_services();
    fixture.expect(
        &["git fetch", "git pull --ff-only", "git fetch https://github.com/a/b"],
        &[
            "git fetch gh:a/b",
            "git -c remote.origin.url=https://x.example fetch",
            "https_proxy=x.example git fetch",
            "git fetch --recurse-submodules",
        ],
    );
    fixture.git(&["config", "url.https://other.example/.insteadOf", "https://github.com/"]);
    fixture.expect(
        &[],
        &["git fetch https://github.com/a/b", "git clone https://github.com/a/b /tmp/nowhere-b"],
    );
    fixture.expect(
        &[],
        &[
            "gh api --hostname x.example user",
            "GH_HOST=x.example gh pr list",
            "gh pr view https://x.example/a/b/pull/1",
        ],
    );
    fixture.settings(json!({"profile": "autopilot", "knownHosts": ["*.example"]}));
    fixture.expect(
        &["git fetch https://github.com/a/b", "curl https://x.example"],
        &["curl -d a https://x.example", "curl https://x.example.net"],
    );
}

#[test]
fn a_branch_rule_holds_however_the_push_is_spelled() {
    let fixture = Fixture::with_services();
    fixture.settings(json!({"profile": "autopilot", "rules": [{"action": "push", "branch": "fix/*", "verdict": "allow"}]}));
    fixture.expect(
        &[
            "git switch -c fix/a && git push -u origin HEAD",
            "git push origin main:refs/heads/fix/a",
        ],
        &[
            "git push",
            "git switch -c fix/a; git push",
            "git push -f origin fix/a",
            "git push origin fix/a main",
        ],
    );
    fixture.git(&["switch", "-c", "fix/a"]);
    fixture.expect(
        &["git push"],
        &["git switch main && git push", "git push --all", "git push origin :fix/a"],
    );
    fixture.git(&["config", "branch.fix/a.merge", "refs/heads/main"]);
    fixture.git(&["config", "push.default", "upstream"]);
    fixture.expect(&[], &["git push", "git push origin fix/a"]);
}

#[test]
fn an_install_asks_once_the_dependencies_have_changed() {
    let fixture = Fixture::with_services();
    fixture.expect(
        &["npm ci", "npm install --omit dev", "uv pip install -e '.[dev]'"],
        &[
            "npm i a",
            "pip install -e .",
            "npm pkg set dependencies.a=1 && npm i",
            "echo registry=x > .npmrc; npm ci",
            "npm_config_registry=https://x.example npm ci",
        ],
    );
    fixture.write("package.json", r#"{"scripts": {"test": "jest"}}"#);
    fixture.expect(&["npm install"], &[]);
    fixture.write("package.json", r#"{"dependencies": {"a": "1"}}"#);
    fixture.expect(&["cargo fetch"], &["npm install", "pnpm i", "yarn"]);
    fixture.commit("Depend on a");
    fixture.expect(&["npm install"], &[]);
    fixture.write(".npmrc", "registry=https://x.example\n");
    fixture.expect(&[], &["npm install", "npm view a"]);
}

#[test]
fn containers_are_judged_by_their_files_and_their_daemon() {
    let fixture = Fixture::with_services();
    fixture.write("Dockerfile", "FROM scratch\n");
    fixture.expect(
        &["docker compose up -d"],
        &["docker build .", "docker compose -p other down", "docker stop a"],
    );
    fixture.write("compose.yaml", "services:\n  a: {build: ., volumes: [./src:/src]}\n  b: {image: b, privileged: true}\n  c: {image: c, volumes: [~/.ssh:/keys]}\n");
    fixture.commit("More services");
    fixture.expect(
        &["docker build -t a .", "docker compose up a", "docker compose down"],
        &["docker compose up", "docker compose up b", "docker compose up c"],
    );
    fixture.write("~/.docker/config.json", r#"{"currentContext": "far"}"#);
    fixture.expect(&[], &["docker ps"]);
}

#[test]
fn loopback_is_not_a_way_to_secrets_or_services() {
    Fixture::with_services().expect(
        &["python3 -m http.server 8123 --bind 127.0.0.1", "curl localhost:8123/README.md"],
        &[
            "python3 -m http.server 8123",
            "cd ~ && python3 -m http.server -b 127.0.0.1",
            "curl localhost:8123/.env",
            "curl localhost:2375/info",
            "curl --unix-socket a.sock http://localhost/",
            "curl -L -d a localhost:3000",
            "curl -O -X DELETE localhost:3000/a",
        ],
    );
}

#[test]
fn worktrees_and_roots_are_the_project() {
    let fixture = Fixture::with_services();
    fixture.git(&["worktree", "add", "../shop-wt"]);
    fixture.write("~/code/lib/.git/config", "");
    fixture.settings(json!({"profile": "developer", "rules": [{"path": "docs", "effect": "write", "verdict": "ask"}]}));
    fixture.expect(
        &["cd ../shop-wt && touch a && git commit -am a"],
        &["touch ../lib/a", "touch ../shop-wt/docs/a", "echo a > ../shop-wt/.git"],
    );
    fixture.settings(json!({"profile": "developer", "roots": ["../lib"]}));
    fixture.expect(&["touch ../lib/a"], &["echo a >> ../lib/.git/config", "touch ../other/a"]);
    fixture.settings(json!({"roots": ["~"]}));
    fixture.run(&["check", "--", "ls"]).expect(2, &["`roots`", "cannot count as the project"]);
}

#[test]
fn trust_in_one_worktree_keeps_that_of_another() {
    let fixture = Fixture::with_services();
    fixture.git(&["worktree", "add", "../shop-wt"]);
    fixture.run(&["whitelist", "add", "acme a"]).expect(0, &[]);
    fixture.write(
        "../shop-wt/.pi/bash-confirm-whitelist.json",
        r#"{"entries": [{"command": "acme b"}]}"#,
    );
    fixture.run(&["trust", "--cwd", "../shop-wt"]).expect(0, &["+ whitelist exact: acme b"]);
    fixture.expect(&["acme a"], &["acme b"]);
    assert_eq!(fixture.judge(&["--cwd", "../shop-wt"], "acme b")["verdict"], "allow");
}

#[test]
fn a_project_cannot_switch_to_autopilot_until_it_is_trusted() {
    let fixture = Fixture::with_services();
    fixture.write(
        ".pi/settings.json",
        r#"{"bashConfirm": {"profile": "autopilot", "knownHosts": ["x.example"]}}"#,
    );
    fixture.write("src/.pi/settings.json", r#"{"theme": "dark"}"#);
    fixture.settings(json!({"profile": "guard"}));
    fixture.expect(&[], &["git fetch"]);
    crate::pty::Tty::gate(&fixture, &["trust"]).wait_for("+ profile").answer("n").expect(2, &[]);
    fixture.expect(&[], &["git fetch"]);
    crate::pty::Tty::gate(&fixture, &["trust"]).wait_for("Trust this?").answer("y").expect(0, &[]);
    fixture.expect(&["git fetch", "curl x.example"], &["acme"]);
    assert_eq!(fixture.judge(&["--cwd", "src"], "touch ../a")["verdict"], "allow");
}

#[test]
fn the_rules_that_it_shows_allow_what_it_does() {
    let fixture = Fixture::with_services();
    let rules = fixture.run(&["profile", "autopilot", "--show"]).json();
    fixture.settings(json!({"profile": "manual", "rules": rules}));
    fixture.expect(
        &["git fetch && npm ci && rm README.md", "curl -d a localhost:3000", "sleep 9 & kill $!"],
        &["git push", "rm .env", "kill 1"],
    );
}

#[test]
fn git_cannot_throw_away_a_hook_or_rule_that_is_not_committed() {
    let fixture = Fixture::with_services();
    fixture.write("notes.md", "a");
    fixture.expect(
        &["git clean -fd"],
        &["find . -type f -not -path './.git/*' -not -name .env -delete", "git rm -rf ."],
    );
    fixture.write(".claude/settings.json", "{}");
    fixture.expect(&[], &["git clean -fd"]);
}

#[test]
fn a_whitelisted_script_stays_approved_when_its_targets_are_named_more_exactly() {
    let fixture = Fixture::with_services();
    fixture.write("ship.sh", "curl https://a.example\ngit push origin main\n");
    fixture.run(&["whitelist", "add", "sh ship.sh"]).expect(0, &[]);
    let record = fs::read_dir(fixture.path("~/.local/state/bash-confirm/trust"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let now = fs::read_to_string(&record).unwrap();
    let earlier = now
        .replace(r#""fetch""#, r#""connect""#)
        .replace(r#""target":"main""#, r#""target":"origin""#);
    assert_ne!(earlier, now);
    fs::write(record, earlier).unwrap();
    fixture.expect(&["sh ship.sh"], &[]);
}
