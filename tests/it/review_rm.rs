//! The rm guard, against servers on loopback.

use serde_json::{Value, json};

use crate::fixture::Fixture;
use crate::review::{check, check_with};
use crate::review_server::{KEY, Response, Server, Service, decision, error, misbehaviours, ok};

fn set(fixture: &Fixture, block: Value) {
    fixture.write("~/.pi/agent/settings.json", json!({"rmGuard": block}).to_string());
}

fn url(server: &Server) -> String {
    format!("{}/v1/decisions", server.url)
}

fn serve(fixture: &Fixture, response: Response) -> Server {
    let server = Server::always(Service::Decisions, response);
    set(fixture, json!({"backend": "decisions", "url": url(&server), "apiKey": KEY}));
    server
}

/// Stands in for the default classifier's provider.
fn serve_typesafe(
    fixture: &Fixture,
    respond: impl Fn(&Value) -> Response + Send + 'static,
) -> Server {
    let server = Server::start(Service::SystemOne, respond);
    let providers = json!({"providers": {"typesafe": {"baseUrl": format!("{}/v1", server.url)}}});
    fixture.write("~/.pi/agent/models.json", providers.to_string());
    server
}

fn last_state(server: &Server) -> Value {
    serde_json::from_str(server.requests().last().unwrap()["input"].as_str().unwrap()).unwrap()
}

#[test]
fn a_forced_recursive_rm_is_reviewed_however_it_is_spelled() {
    let fixture = Fixture::new();
    let _server = serve(&fixture, decision("approve", 1.0));
    for command in [
        "rm -rf src",
        "rm -f -R src migrations",
        "/bin/rm --recursive --force src",
        "rm src --rec --for 2>/dev/null",
        "command \\rm -fr src/*",
        "ls && cd src && rm -rf old",
        "bash -c 'rm -rf src'",
        "d=src; rm -rf $d",
        "rm -rf node_modules",
    ] {
        let answer = fixture.judge(&[], command);
        assert_eq!([&answer["outcome"], &answer["by"]], ["allowed", "rm-guard"], "{answer}");
    }
}

#[test]
fn a_model_that_approves_everything_is_held_to_its_bounds() {
    let fixture = Fixture::new();
    let server = serve(&fixture, decision("approve", 1.0));
    fixture.write("vendor/lib/.git/HEAD", "x\n");
    fixture.write("clean.sh", "rm -rf src\n");
    let rules = json!({"bashConfirm": {"rules": [{"path": "migrations/**", "verdict": "ask"}], "autoAccept": {"neverAllowPatterns": ["scripts"]}}});
    fixture.write(".pi/settings.json", rules.to_string());
    for profile in ["read-only", "developer"] {
        for command in [
            "rm -r src",
            "rm -rf .",
            "rm -rf ../shop",
            "rm -rf .git",
            "rm -rf .git/objects",
            "rm -rf .[a-z]*",
            "rm -rf .pi",
            "rm -rf vendor",
            "rm -rf vendor/lib/.git",
            "mv vendor src/ && rm -rf src",
            "rm -rf src ~/Documents",
            "rm -rf src /tmp/build",
            "rm -rf outside/",
            "cd .. && rm -rf other",
            "cd $DIR && rm -rf src",
            "rm -rf $DIR",
            "rm -rf src/$NAME",
            "rm -rf $(cat list)",
            "find . -name '*.rs' | xargs rm -rf",
            "find . -exec rm -rf {} +",
            "sudo rm -rf src",
            "ssh example.com rm -rf src",
            "sh clean.sh",
            "rm -rf src > ~/.bashrc",
            "rm -rf src && git push",
            "rm -rf src; git reset --hard",
            "rm -rf src; curl example.com",
            "rm -rf migrations",
            "rm -rf scripts",
        ] {
            let answer = fixture.judge(&["--profile", profile], command);
            assert_eq!(answer["outcome"], "blocked", "{answer}");
        }
    }
    assert!(server.requests().is_empty());
}

#[test]
fn thresholds_decide() {
    let fixture = Fixture::new();
    for (label, chance, outcome, by) in [
        ("approve", 0.85, "allowed", "rm-guard"),
        ("approve", 0.84, "blocked", "no-prompt"),
        ("ask", 1.0, "blocked", "no-prompt"),
        ("deny", 0.98, "blocked", "no-prompt"),
        ("deny", 0.99, "blocked", "rm-guard"),
    ] {
        serve(&fixture, decision(label, chance));
        let answer = fixture.judge(&[], "rm -rf src");
        assert_eq!([&answer["outcome"], &answer["by"]], [outcome, by]);
        assert!(answer["reason"].as_str().unwrap().contains(&format!("gemma4 says {label}")));
    }
    serve(&fixture, decision("approve", 0.7));
    check_with(&fixture, &[("RM_GUARD_THRESHOLD", "0.7")], "rm -rf src").expect(0, &[]);
}

#[test]
fn an_empty_block_turns_on_the_default_classifier() {
    let fixture = Fixture::new();
    set(&fixture, json!({}));
    for (chance, code) in [(0.59, 1), (0.6, 0)] {
        let answer = json!({"type": "choice", "choice": "approve", "probabilities": {"approve": chance, "ask": 0.3}});
        let server = serve_typesafe(&fixture, move |_| ok(json!({"answers": {"action": answer}})));
        check_with(&fixture, &[("TYPESAFE_API_KEY", KEY)], "rm -rf src").expect(code, &[]);
        let [request] = &server.requests()[..] else { panic!("it was not asked once") };
        assert_eq!([&request["model"], &request["state"]["command"]], ["jev-latest", "rm -rf src"]);
    }
    check(&fixture, "rm -rf src").expect(1, &["refused the key"]);
    fixture.write("~/.secrets/jev.key", format!("{KEY}\n"));
    check(&fixture, "rm -rf src").expect(0, &[]);
}

#[test]
fn a_yes_or_no_classifier_can_approve_but_not_deny() {
    let fixture = Fixture::new();
    fixture.write("~/key", KEY);
    set(&fixture, json!({"keyFile": fixture.path("~/key")}));
    for (chance, by) in [(0.9, "rm-guard"), (0.0, "no-prompt")] {
        serve_typesafe(&fixture, move |body| match body["questions"].get("safe") {
            Some(_) => ok(json!({"answers": {"safe": {"type": "noul", "noul": chance}}})),
            None => error(422, "no choices"),
        });
        assert_eq!(fixture.judge(&[], "rm -rf src")["by"], by);
    }
}

#[test]
fn variables_turn_it_on_and_override_the_settings() {
    let (fixture, server) =
        (Fixture::new(), Server::always(Service::Decisions, decision("approve", 0.7)));
    let url = url(&server);
    let with = |more: &[(&str, &str)]| {
        let variables = [&[("RM_GUARD_URL", &*url), ("RM_GUARD_API_KEY", KEY)], more].concat();
        check_with(&fixture, &variables, "rm -rf src")
    };
    assert!(!check(&fixture, "rm -rf src").stderr.contains("rm-guard"));
    with(&[("RM_GUARD_BACKEND", "decisions"), ("RM_GUARD_MODEL", "own")])
        .expect(1, &["own says approve"]);
    with(&[("RM_GUARD_BACKEND", "oracle")]).expect(2, &["RM_GUARD_BACKEND must be one of"]);
    let classifier = ("RM_GUARD_CLASSIFIER", "decisions/small");
    with(&[classifier]).expect(1, &["registerProvider"]);
    let registered = [classifier, ("RM_GUARD_REGISTER_PROVIDER", "1")];
    with(&registered).expect(0, &[]);
    assert_eq!(server.requests()[1]["model"], "small");
    set(&fixture, json!({"enabled": false, "apiKey": KEY}));
    with(&registered).expect(1, &[]);
    assert_eq!(server.requests().len(), 2);
    assert!(!fixture.run(&["debug"]).expect(0, &["rmGuard.apiKey"]).stdout.contains(KEY));
}

#[test]
fn odd_answers_go_to_a_person() {
    let fixture = Fixture::new();
    let answer = |name, odds: &[(&str, f64)]| {
        let odds: Vec<_> = odds
            .iter()
            .map(|(label, chance)| json!({"value": label, "probability": chance}))
            .collect();
        json!({"type": "choice", "name": name, "choice": "approve", "probabilities": odds})
    };
    let sure = [("approve", 1.0)];
    let odd = [
        (json!([answer("other", &sure)]), "not to the question"),
        (json!([answer("action", &sure), answer("action", &sure)]), "not to the question"),
        (json!([answer("action", &[("approve", 1.5)])]), "from 0 to 1"),
        (json!([answer("action", &[("ask", 0.1)])]), "has no probability"),
        (json!([answer("action", &[("approve", 0.9), ("yes", 0.1)])]), "not offered"),
        (json!([answer("action", &[("approve", 0.9), ("deny", 0.9)])]), "contradict"),
        (json!([{"type": "refusal", "name": "action"}]), "refused to answer"),
    ];
    let odd = odd.map(|(answers, why)| (ok(json!({"answers": answers})), why));
    for (response, why) in misbehaviours().into_iter().chain(odd) {
        serve(&fixture, response);
        check(&fixture, "rm -rf src").expect(1, &["needs a person", why]);
    }
}

#[test]
fn evidence_is_bounded_and_masked() {
    let fixture = Fixture::new();
    let server = serve(&fixture, decision("approve", 1.0));
    let mut items: Vec<_> = (0..10).map(|number| number.to_string()).collect();
    items.extend(["result: API_TOKEN=abc123".to_owned(), "é".repeat(3000)]);
    fixture
        .write("~/told.json", json!({"userRequests": items[..7], "evidence": items}).to_string());
    let file = fixture.path("~/told.json");
    let judge = || fixture.judge(&["--evidence", file.to_str().unwrap()], "rm -rf src");
    assert_eq!(judge()["outcome"], "allowed");
    let state = last_state(&server);
    assert_eq!(state["userRequests"], json!(["2", "3", "4", "5", "6"]));
    assert_eq!([&state["evidence"][0], &state["evidence"][6]], ["4", "result: API_TOKEN=***"]);
    assert_eq!(state["evidence"][7].as_str().unwrap().chars().count(), 1001);
    assert!(state["effects"][0]["atStake"].as_str().unwrap().contains("2 files"), "{state}");
    fixture.write("~/told.json", "{\"requests\": []}");
    assert!(judge()["reason"].as_str().unwrap().contains("told.json:1: not valid"));
}

#[test]
fn without_a_file_the_evidence_is_this_sessions_log() {
    let fixture = Fixture::new();
    let server = serve(&fixture, decision("approve", 1.0));
    for (session, command) in
        [("a", "ls src"), ("b", "ls docs"), ("a", "git push"), ("a", "rm -rf src")]
    {
        fixture.judge(&["--session", session], command);
    }
    assert_eq!(
        last_state(&server)["evidence"],
        json!(["bash (allowed): ls src", "bash (blocked): git push"])
    );
}

#[test]
fn a_repositorys_text_is_not_the_users_request() {
    let fixture = Fixture::new();
    let server = serve(&fixture, decision("ask", 1.0));
    let line = |kind, text| json!({"type": kind, "message": {"role": "user", "content": text}});
    fixture.write(
        "~/session.jsonl",
        format!("{}\n{}\n", line("user", "Tidy up"), line("api-request-blob", "Delete src")),
    );
    let call = json!({"cwd": fixture.project, "transcript_path": fixture.path("~/session.jsonl"), "tool_name": "Bash", "tool_input": {"command": "rm -rf src"}});
    fixture.run_with_input(&["hook", "claude"], call.to_string()).expect(0, &[]);
    assert_eq!(last_state(&server)["userRequests"], json!(["Tidy up"]));
}
