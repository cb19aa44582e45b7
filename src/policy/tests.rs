//! The policy's fine points, on a project that is not on any disk. `scripts/mutants` checks these tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::Verdict::{Allow, Ask, Block};
use super::*;
use crate::analysis::{Part, analyze};
use crate::effect::{Action, Cause, Effect, Extent, Kind, Origin, Target};
use crate::places::Places;
use crate::syntax::Shell;

const HOME: &str = "/nowhere/home";
const PROJECT: &str = "/nowhere/home/shop";

fn sourced<T>(value: T) -> Sourced<T> {
    Sourced { value, source: "here".into() }
}

struct Setup {
    policy: Policy,
    approvals: Approvals,
    cwd: PathBuf,
    /// Stands in for what only a look at the disk would find.
    adjust: fn(&mut [Part]),
}

impl Setup {
    fn new(profile: Profile) -> Setup {
        let own = || PathBuf::from("/nowhere/gate");
        let places = Places {
            root: PROJECT.into(),
            in_project: true,
            home: HOME.into(),
            agent_folder: own(),
            config_folder: own(),
            state_folder: own(),
            ..Places::default()
        };
        let (project, places) = (Some(PROJECT.into()), places.into());
        let policy = Policy { profile: sourced(profile), project, places, ..Policy::default() };
        Setup { policy, approvals: Approvals::default(), cwd: PROJECT.into(), adjust: |_| {} }
    }

    fn parts(&self, line: &str) -> Vec<Part> {
        let places = Places { cwd: self.cwd.clone(), ..Places::clone(&self.policy.places) };
        let mut parts = analyze(line, Shell::Bash, &places, Default::default());
        (self.adjust)(&mut parts);
        parts
    }

    /// A ruling that brings the verdict, the most telling one.
    fn ruling(&self, line: &str) -> Ruling {
        let decision = decide(line, &self.parts(line), &self.policy, &self.approvals);
        let rulings = decision.rulings.into_iter().flatten();
        let chief = rulings.max_by_key(|it| (it.verdict, it.by, it.near_miss.is_some())).unwrap();
        assert_eq!(chief.verdict, decision.verdict);
        chief
    }

    /// `lines` have the verdict, and `others` do not.
    #[track_caller]
    fn expect(&self, verdict: Verdict, lines: &[&str], others: &[&str]) -> &Setup {
        for line in lines {
            assert_eq!(self.ruling(line).verdict, verdict, "{line}");
        }
        for line in others {
            assert_ne!(self.ruling(line).verdict, verdict, "{line}");
        }
        self
    }

    fn near_miss(&self, line: &str) -> String {
        self.ruling(line).near_miss.unwrap_or_default()
    }
}

fn with_safe(pattern: &str) -> Setup {
    let mut setup = Setup::new(Profile::ReadOnly);
    setup.policy.safe.push(sourced(Pattern::new(pattern)));
    setup
}

fn with_entry(entry: Listed) -> Setup {
    let mut setup = Setup::new(Profile::ReadOnly);
    setup.approvals.entries.push(sourced(entry.into()));
    setup
}

fn with_exact(command: &str) -> Setup {
    with_entry(Listed::Exact(command.into()))
}

/// `conditions` is as in `effect=write, path=docs`.
fn with_rule(verdict: Verdict, conditions: &str) -> Setup {
    let given: BTreeMap<_, _> =
        conditions.split(", ").filter_map(|it| it.split_once('=')).collect();
    let mut written = serde_json::to_value(given).unwrap();
    written["verdict"] = verdict.to_string().into();
    let mut setup = Setup::new(Profile::ReadOnly);
    let rule = Rule { base: PROJECT.into(), ..serde_json::from_value(written).unwrap() };
    setup.policy.rules.push(sourced(rule));
    setup
}

fn with_program(line: &str, mut setup: Setup) -> Setup {
    let part = &setup.parts(line)[0];
    let scope = Scope::of(part, &Vec::from_iter(&part.effects), None, &setup.policy.places);
    setup.approvals.scopes.extend(scope);
    setup
}

/// Gives the first part a script that deletes a file.
fn add_script(parts: &mut [Part]) {
    let part = &mut parts[0];
    part.scripts.push(part.calls[0].operands[0].clone().into());
    let call = crate::analysis::Call { in_file: true, cwd: Some("/".into()), ..Default::default() };
    let (words, names) = (vec!["dd".into()], vec!["dd".into()]);
    part.calls.push(crate::analysis::Call { words, names, ..call });
    let target = Target::at(&Path::new(PROJECT).join("a"), Extent::Tree);
    let origin = Origin { file: "job.sh".into(), line: 3, text: "rm $A".into(), call: Some(1) };
    part.effects.push(Effect {
        cause: Cause::Word(part.words[1].clone()),
        origin: Some(origin.into()),
        ..Effect::new(Kind::Destroy, Action::Delete, target)
    });
}

#[test]
fn each_profile_allows_one_effect_more() {
    let lines = ["ls", "touch a", "cargo test", "frob", "git fetch"];
    for (profile, count) in
        [(Profile::Manual, 0), (Profile::ReadOnly, 1), (Profile::Developer, 3), (Profile::Guard, 4)]
    {
        let setup = Setup::new(profile);
        setup.expect(Ask, &lines[count..], &[]).expect(Allow, &lines[..count], &[]);
        setup.expect(Block, &["rm -rf ~"], &[]);
    }
    assert_eq!(&*Setup::new(Profile::Guard).ruling("ls").ground, "the guard profile (here)");
}

#[test]
fn a_model_may_approve_nothing_grave() {
    let admitted = |strictness: Strictness| {
        let kinds = Kind::ALL.iter().copied().filter(|&kind| strictness.admits(kind));
        format!("{}: {}", strictness, kinds.map(Kind::name).collect::<Vec<_>>().join(" "))
    };
    assert_eq!(admitted(Strictness::Strict), "strict: run unknown");
    assert_eq!(admitted(Strictness::Permissive), "permissive: write run unknown network");
}

#[test]
fn the_order_of_decision() {
    const TAMPER: &str = "touch .pi/settings.json";
    let mut setup = with_rule(Ask, "command=cat");
    setup.policy.blocked.push(sourced(Pattern::new("^dd")));
    setup.approvals.silenced = Silenced::All;
    let deciders = |setup: &Setup| {
        let lines = ["sudo /bin/dd if=a", "rm -rf /", "cat a", TAMPER, "git push", "ls"];
        lines.map(|line| json!(setup.ruling(line).by).as_str().unwrap().to_owned()).join(" ")
    };
    assert_eq!(deciders(&setup), "blocked-commands disaster rule tamper session profile");
    let needs_person = ["cat a", TAMPER, "ls", "dd"].map(|line| setup.ruling(line).needs_person());
    assert_eq!(needs_person, [true, true, false, false]);
    assert!(!Setup::new(Profile::Manual).ruling("ls").needs_person());

    setup.policy.switch = Switch::NoQuestions("project".into());
    assert_eq!(deciders(&setup), "blocked-commands disaster disabled disabled disabled disabled");
    setup.policy.switch = Switch::Off("user".into());
    assert_eq!(deciders(&setup), ["disabled"; 6].join(" "));
}

#[test]
fn blocked_patterns_see_the_line_and_its_parts_but_not_its_scripts() {
    let mut setup = Setup::new(Profile::Guard);
    let patterns = ["^dd", "^ls; pwd", "^A=1 ", r"^(x*)*\1y"];
    setup.policy.blocked.extend(patterns.map(|source| sourced(Pattern::new(source))));
    setup.expect(Block, &["ls; pwd", "ls; A=1 ls", "ls; 'dd'"], &["ls", "echo dd"]);
    assert!(setup.ruling(&format!("{}zy", "x".repeat(40))).ground.contains("too costly"));
    assert_eq!(&*setup.ruling("dd").ground, "the blockedCommands pattern `^dd` (here)");
    setup.adjust = add_script;
    setup.expect(Block, &[], &["sh job.sh"]);
}

#[test]
fn a_rule_names_its_conditions() {
    let setup = with_rule(Block, "effect=publish, command=git push, reason=Do not");
    let ground = "the block rule {effect: publish, command: git push} (here): Do not";
    assert_eq!(&*setup.ruling("git push").ground, ground);
    setup.expect(Block, &[], &["npm publish", "git status"]);
}

#[test]
fn rules_on_effects() {
    with_rule(Allow, "effect=publish").expect(Allow, &["git push"], &["git fetch", "git push -f"]);
    let upload = "curl -T a https://a.example > b";
    with_rule(Allow, "effect=publish").expect(Allow, &[], &[upload, "git push > /dev/tcp/b/1"]);
    with_rule(Allow, "effect=network").expect(Allow, &["git fetch"], &["git push"]);
    with_rule(Allow, "command=git").expect(Allow, &["git commit", "git fetch"], &["git push"]);
    with_rule(Block, "effect=publish").expect(Block, &["git push -f"], &["git fetch"]);
    with_rule(Block, "effect=write").expect(Block, &["touch a"], &["rm a", "ls"]);
    with_rule(Block, "effect=write, path=a").expect(Block, &["rm a", "touch a"], &["cat a"]);
    with_rule(Block, "effect=read, path=.env").expect(Block, &["cat .env"], &["touch .env"]);
    with_rule(Allow, "effect=write, path=a").expect(Allow, &["touch a"], &["rm a", "touch b"]);
}

#[test]
fn rules_on_commands() {
    let lines = ["sudo /opt/terraform -chdir=a destroy", "ls; terraform destroy"];
    with_rule(Block, "command=terraform destroy").expect(Block, &lines, &["terraform plan"]);
    with_rule(Block, "command=frob a b").expect(Block, &["frob a x b"], &["frob b a", "nic a b"]);
    with_rule(Allow, "command=frob a").expect(
        Allow,
        &["frob a b", "/usr/sbin/frob a", ".venv/bin/frob a", "node_modules/.bin/frob a"],
        &["frob b a", "./frob a", "a/frob a", "for x in a b; do frob $x; done", "> a"],
    );
    let setup = with_rule(Allow, "command=./a/frob");
    setup.expect(Allow, &["a/frob", "./a/frob"], &["frob", "b/frob"]);
    with_rule(Allow, "command=frob").expect(Allow, &["frob"], &["./frob"]);
    let scripted = Setup { adjust: add_script, ..with_rule(Allow, "effect=destroy, command=sh") };
    Setup { policy: Policy { profile: sourced(Profile::Guard), ..scripted.policy }, ..scripted }
        .expect(Allow, &["sh job.sh"], &[]);
}

#[test]
fn rules_on_paths() {
    let lines = ["cat db/a/b.sql", "rm -r db/a", "rm -r db", "mv db c", "ls db/a"];
    with_rule(Block, "path=db/a/**").expect(Block, &lines, &["ls db", "cat db/b", "cat x/db/a/b"]);
    with_rule(Block, "path=*.{sql,db}").expect(Block, &["cat a.db"], &["cat a/b.sql", "cat a"]);
    let setup = with_rule(Allow, "effect=destroy, path=db/a");
    setup.expect(Allow, &["rm -r db/a", "rm db/a/b"], &["rm -r db", "rm DB/a", "git reset --hard"]);
    with_rule(Allow, "path=db/*").expect(Allow, &["touch db/a"], &["touch db"]);
    // A glob that cannot be read restricts everything, and allows nothing.
    with_rule(Block, "path=a**").expect(Block, &["cat b"], &[]);
    with_rule(Allow, "path=a**").expect(Allow, &[], &["touch a"]);
    let other_case = with_rule(Block, "path=a").ruling("cat A").verdict == Block;
    assert_eq!(other_case, cfg!(target_os = "macos"));
}

#[test]
fn rules_on_hosts() {
    let lines = ["curl localhost:80", "curl http://127.0.0.1"];
    with_rule(Allow, "host=LocalHost").expect(Allow, &lines, &["curl a.example", "git fetch"]);
    let others = ["curl b.example", "curl 127.0.0.1"];
    with_rule(Allow, "host=*.b.example").expect(Allow, &["curl a.b.example."], &others);
}

#[test]
fn an_exact_entry_allows_its_line_or_part() {
    let setup = with_exact(" rm -r a ");
    let lines = ["rm -r a", " ls && rm -r a 2>/dev/null", "echo $(rm -r a)", "ls | rm -r a"];
    setup.expect(Allow, &lines, &["rm -r b", "rm -r a > b", "rm -r a < b", "cd b; rm -r a"]);
    assert_eq!(&*setup.ruling("rm -r a").ground, "the whitelist entry `rm -r a` (here)");
    assert!(setup.near_miss("cd b; rm -r a").contains("after a `cd`"));
    with_exact("cd b; rm -r a").expect(Allow, &["cd b; rm -r a"], &["rm -r a"]);
    with_exact("touch a").expect(Allow, &["cd b; touch a"], &[]);
    with_exact("frob > a").expect(Allow, &["ls; frob > a"], &["frob > b"]);
    with_exact("env rm a").expect(
        Allow,
        &["ls; env rm a 2>&1", "ls; env rm a"],
        &["env rm a 2>/dev/null <<<$(rm b)", "env rm a >b"],
    );
    with_exact("sh -c 'rm a'").expect(Allow, &["sh -c 'rm a' 2>&1"], &[]);
    with_exact("echo").expect(Allow, &[], &["echo <<<$(rm a)", "bash -c 'echo <<<$(r'\"m a)\""]);
}

#[test]
fn an_exact_entry_does_not_cover_what_is_fed_to_it() {
    with_exact("bash").expect(Allow, &["bash"], &["echo 'git push' | bash", "cat a | bash"]);
    with_exact("python3").expect(Allow, &[], &["echo 'import os; os.remove(\"a\")' | python3"]);
    with_exact("git push").expect(Allow, &["ls | git push", "ls; git push"], &[]);
    with_exact("sh -c 'git push'").expect(Allow, &["ls; sh -c 'git push'"], &[]);
    with_exact("npx wrangler deploy").expect(Allow, &["ls; npx wrangler deploy"], &[]);
    with_exact("sqlite3 a").expect(Allow, &[], &["echo 'DROP TABLE b' | sqlite3 a"]);
    with_exact("git clean -f").expect(Allow, &["ls; git clean -f"], &[]);
}

#[test]
fn an_exact_entry_stays_in_its_project() {
    let outside = |command| Setup { cwd: HOME.into(), ..with_exact(command) };
    assert!(outside("rm -r a").near_miss("rm -r a").ends_with("outside the project"));
    outside("git push").expect(Allow, &["git push"], &[]);
    outside("touch /tmp/a").expect(Allow, &["touch /tmp/a"], &[]);
    with_exact("cd ..; rm a").expect(Allow, &["cd ..; rm a"], &[]);
}

#[test]
fn an_entry_does_not_cover_what_its_script_has_gained() {
    let mut setup = Setup { adjust: add_script, ..with_exact("sh job.sh") };
    setup.expect(Allow, &["sh job.sh"], &[]);
    let (part, project) = (&setup.parts("sh job.sh")[0], Some(Path::new(PROJECT)));
    setup.approvals.scripts.note(part, &Vec::from_iter(&part.effects), project);
    setup.expect(Allow, &["sh job.sh"], &[]);
    setup.approvals.scripts.note(part, &[], project);
    assert!(setup.near_miss("sh job.sh").contains("has gained"));
}

#[test]
fn a_pattern_covers_only_what_it_spells_out() {
    let table: [(&str, &[&str], &[&str]); 18] = [
        ("^fro", &["fro a"], &["frob", "a fro"]),
        ("frob", &["frob"], &["nic frob"]),
        (r"^\w+ a$", &["frob a"], &[]),
        (r"^\w+ a; ls$", &[], &["frob a; ls"]),
        ("^", &[], &["frob", "> a"]),
        (
            "^git",
            &["git commit", "ls; git commit"],
            &["git push", "git commit > a", "git x $(frob)"],
        ),
        ("^rm", &["rm -r a"], &["rm -r ~/a", "rm $(frob)"]),
        (r"^git push origin \w+$", &["git push origin a 2>&1"], &["git push origin a > b"]),
        ("^frob a$", &["frob a 2>/dev/null"], &["frob a < b"]),
        (r"^cat .+\.md$", &[], &["cat a > b.md"]),
        (r"^cat \w+ > b$", &["cat a > b"], &["cat a > c"]),
        (r"^cd \w+ && frob$", &["  cd a && frob"], &["cd a && nic"]),
        ("^frob.*$", &["frob | frob"], &["frob; nic", "frob $(nic)"]),
        ("^nice frob$", &["ls; nice frob", "ls; nice frob 2>&1"], &["nice frob a"]),
        (r"^touch \.\./a$", &["touch ../a"], &["cd /etc/b; touch ../a"]),
        ("^cd /etc && touch a$", &["cd /etc && touch a"], &[]),
        ("^(rm a|sudo ls)$", &["cd b; rm a", "cd b; sudo ls"], &[]),
        ("^cat .env$", &["cat .env", "cd b; cat .env"], &[]),
    ];
    for (pattern, allowed, asked) in table {
        println!("{pattern}");
        with_safe(pattern).expect(Allow, allowed, asked);
    }
}

#[test]
fn a_pattern_cannot_be_about_a_word_that_the_line_only_pieces_together() {
    with_safe(r#"^sh -c "fr"ob$"#).expect(Ask, &[r#"sh -c "fr"ob"#, r#"ls; sh -c "fr"ob"#], &[]);
}

#[test]
fn a_pattern_is_about_a_word_only_if_a_like_one_does_not_match() {
    for (word, class) in [
        ("az", "[a-z]+"),
        ("AZ", "[A-Z]+"),
        ("09", r"\d+"),
        ("é", r"[^ -~]"),
        ("ø", r"[^ -~]"),
        ("a-b", "[a-z]-[a-z]"),
        ("..", "[./]+"),
        ("./", "[./]+"),
        ("_", r"\w"),
    ] {
        let line = format!("touch {word}");
        let outside = |pattern: String| Setup { cwd: "/etc/a".into(), ..with_safe(&pattern) };
        outside(format!("^touch {}$", word.replace('.', r"\."))).expect(Allow, &[&line], &[]);
        outside(format!("^touch {class}$")).expect(Ask, &[&line], &[]);
    }
}

#[test]
fn a_pattern_that_falls_short_says_so() {
    let words = "the safeCommands pattern `^git` (here) matches, but does not spell out `push`;";
    assert!(with_safe("^git").near_miss("git push").starts_with(words));
    assert!(with_safe("^sh").near_miss("ls | sh").contains("what it acts on"));
    assert_eq!(with_safe("^frob").near_miss("git push"), "");
    let listed = with_entry(Listed::Pattern("^frob".into())).ruling("frob");
    assert_eq!(listed.by, By::Whitelist);
    assert_eq!(&*listed.ground, "the whitelist pattern `^frob` (here)");

    let part = &Setup::new(Profile::Manual).parts("git push")[0];
    let covering =
        ["^git push", "^git"].map(|it| covers(&Pattern::new(it), part, &part.effects[0]));
    assert_eq!(covering, [true, false]);
}

#[test]
fn entries_keep_their_stored_names() {
    let entries = [Listed::Exact("a".into()), Listed::Pattern("b".into())];
    let shown = entries.map(|entry| format!("{} {}", entry.type_name(), entry.value()));
    assert_eq!(shown, ["exact a", "pattern b"]);
}

#[test]
fn proposed_patterns_widen_only_harmless_operands() {
    let proposal = |line: &str| generic_pattern(Setup::new(Profile::Manual).parts(line).last()?);
    let any = r"[\w./-]+";
    for (line, pattern) in [
        ("git push origin  a/b.c 2>&1", format!(r"^git\s+push\s+origin\s+{any}$")),
        ("A=1 touch\ta 'b c' > d", format!(r"^A=1 touch\s+{any}\s+'b c' > d$")),
        ("touch a < b", format!(r"^touch\s+{any}$")),
        ("rm -r a", r"^rm\s+-r\s+a$".into()),
        ("git push -f origin a", r"^git\s+push\s+-f\s+origin\s+a$".into()),
        ("cat .env a", format!(r"^cat\s+\.env\s+{any}$")),
        ("touch {a,b} '\n\x01é'", r"^touch\s+\{a,b\}\s+'\n\x01é'$".into()),
        ("touch .env.b", format!(r"^touch\s+{any}$")),
    ] {
        assert_eq!(proposal(line), Some(pattern), "{line}");
    }
    assert_eq!(proposal("ls | python3"), None);
    assert!(proposal("grep -r a").is_some());
    let long = |length: usize| proposal(&format!("frob {}", "a".repeat(length - 5)));
    assert!(long(2000).is_some() && long(2001).is_none());
}

#[test]
fn a_session_silences_what_it_names() {
    let mut setup = Setup::new(Profile::ReadOnly);
    setup.approvals.silenced = Silenced::Effects(vec![Kind::Publish]);
    setup.expect(Allow, &["git push", "git fetch"], &["git push -f", "touch a"]);
    assert_eq!(&*setup.ruling("git push").ground, "`session off`");
    setup.approvals.line = true;
    assert_eq!(&*setup.ruling("rm a").ground, "this session's approval of the command");
}

#[test]
fn a_scope_keeps_to_its_effects_and_their_targets() {
    let table: &[(&str, &[&str], &[&str])] = &[
        (
            "rm a.txt",
            &["rm b", "rm -f b c", "rm /tmp/nowhere-a"],
            &["rm -r b", "rm b/c", "rm .env", "rm ../a", "rm $a", "shred a"],
        ),
        ("rm -r a", &["rm -rf a"], &["rm -r b", "rm -r .", "rm -r .git/a", "rm -r ../a"]),
        ("git clean -f", &["git clean -f 2>&1"], &["git clean -fd", "git reset --hard"]),
        ("cat a", &["cat ../b"], &["cat a > b", "cat .env"]),
        ("cat .env", &["cat -n .env", "cat a > b"], &["cat a/.env", "cat ../.env"]),
        ("touch a", &["touch /tmp/b"], &["touch ../b"]),
        ("cat $a", &[], &["cat $a"]),
        (
            "curl https://a.example/x",
            &["curl -sH 'A: b' https://a.example/y"],
            &[
                "curl b.example",
                "curl -d a=1 a.example",
                "curl -x b.example a.example",
                "curl \"https://a.example/?$(cat a)\"",
            ],
        ),
        (
            "acme status api",
            &["acme status", "acme status -v web"],
            &[
                "acme deploy prod",
                "acme list",
                "acme status --delete",
                "acme status forceReset",
                "A=1 acme status",
                "./acme status",
            ],
        ),
        (
            "acme --env test status",
            &["acme --env test status a"],
            &["acme --env test stop", "acme --env other status"],
        ),
        ("acme deploy a", &["acme deploy a"], &["acme deploy b"]),
        (
            "gh pr comment 1 -b Hi",
            &["gh pr comment 2 --body There"],
            &["gh pr merge 1", "gh pr comment 1 -R a/b -b Hi", "gh pr comment 1 -F .env"],
        ),
        (
            "ssh build.example uptime",
            &["ssh build.example df -h"],
            &[
                "ssh other.example uptime",
                "ssh build.example touch a",
                "ssh build.example ./a.sh",
                "ssh -L 1:a:1 build.example ls",
                "ssh -l root build.example ls",
            ],
        ),
        (
            "kubectl get pods",
            &["kubectl get nodes -o wide"],
            &["kubectl get pods --context live", "kubectl get secrets", "kubectl delete pod a"],
        ),
        (
            "docker exec web ls",
            &["docker exec web cat a"],
            &["docker exec db ls", "docker exec web rm a"],
        ),
        ("npm install a", &["npm install a"], &["npm install b", "npm install -g a"]),
        (
            "terraform apply",
            &["terraform apply"],
            &["terraform apply -target a", "cd a && terraform apply"],
        ),
    ];
    for (approved, covered, others) in table {
        let mut setup = Setup::new(Profile::Manual);
        setup
            .policy
            .safe
            .extend(["^cd ", "^(uptime|df|ls)", "^cat a$"].map(|it| sourced(Pattern::new(it))));
        with_program(approved, setup).expect(Allow, covered, others);
    }
    let approved = with_program("curl a.example", Setup::new(Profile::Manual));
    assert_eq!(
        &*approved.ruling("curl a.example").ground,
        "this session's approval of `curl` reading from a.example"
    );

    let scripted = Setup { adjust: add_script, ..Setup::new(Profile::Manual) };
    with_program("sh job.sh", scripted).expect(Allow, &["sh job.sh"], &["sh other.sh"]);
}

#[test]
fn only_a_restriction_holds_however_an_accent_is_encoded() {
    let (joined, apart) = ("touch café/a", "touch cafe\u{301}/a");
    with_rule(Block, "path=café").expect(Block, &[joined, apart], &["touch cafe/a"]);
    with_rule(Block, "path=cafe\u{301}").expect(Block, &[joined, apart], &[]);
    let mut blocking = Setup::new(Profile::Guard);
    blocking.policy.blocked.push(sourced(Pattern::new("café")));
    blocking.expect(Block, &[joined, apart], &["touch cafe/a"]);
    with_rule(Allow, "path=café").expect(Allow, &[joined], &[apart]);
}

#[test]
fn a_yes_carries_over_only_where_it_can_be_taken_back() {
    let setup = Setup::new(Profile::Manual);
    let carries_over = |line: &&str| {
        let part = &setup.parts(line)[0];
        Scope::of(part, &Vec::from_iter(&part.effects), None, &setup.policy.places)
            .is_some_and(|it| it.carries_over)
    };
    let repeatable = [
        "curl a.example",
        "acme status",
        "gh pr comment 1 -b Hi",
        "gh api repos/a/b/issues/1/comments -f body=Hi",
        "ssh a.example uptime",
        "npm install a",
        "kubectl get pods",
        "gh api graphql -f query='mutation { resolveReviewThread(input: {}) { a } }'",
    ];
    assert_eq!(repeatable.into_iter().find(|line| !carries_over(line)), None);
    let one_way = [
        "gh pr merge 1",
        "gh release create v1",
        "gh workflow run a.yml",
        "gh api -X PUT repos/a/b/pulls/1/merge",
        "gh api graphql -f query='mutation { mergePullRequest(input: {}) { a } }'",
        "npm publish",
        "terraform apply",
        "acme deploy",
        "ssh a.example ./a.sh",
        "curl -d a a.example",
        "git push -f a b",
        "git push --tags a",
        "rm -r a",
        "cat .env",
        "sudo ls",
        "eval $a",
        "docker run --privileged a",
    ];
    assert_eq!(one_way.into_iter().find(carries_over), None);
}

#[test]
fn rules_can_name_an_action_or_a_flag() {
    with_rule(Allow, "action=fetch").expect(
        Allow,
        &["gh pr view", "curl a.example"],
        &["curl -d a a.example", "npm i a", "gh pr merge"],
    );
    with_rule(Allow, "action=delete").expect(
        Allow,
        &["rm -r a"],
        &["rm -r ../a", "git reset --hard", "gh repo delete a/b"],
    );
    with_rule(Allow, "action=push").expect(
        Allow,
        &["git push a b"],
        &["git push -f a b", "git fetch", "npm publish"],
    );
    with_rule(Block, "flag=--no-verify -n, command=git commit").expect(
        Block,
        &["git commit -an", "git commit --no-veri", "sh -c 'git commit -n'"],
        &["git commit -m a", "git log -n1"],
    );
    with_rule(Block, "flag=--force").expect(Block, &["acme --force=1"], &["acme --forced"]);
    with_rule(Allow, "flag=--dry-run, effect=publish").expect(
        Allow,
        &["npm publish --dry-run"],
        &["npm publish", "gh pr create --title --dry-run", "npm publish -- --dry-run"],
    );
    let miss = with_rule(Allow, "command=git rebase").near_miss("git rebase main");
    assert!(
        miss.ends_with(r#"{"command":"git rebase","effect":"destroy","verdict":"allow"}"#),
        "{miss}"
    );
}

#[test]
fn a_generic_pattern_widens_a_title_but_nothing_that_expands() {
    let part = &Setup::new(Profile::Manual).parts("gh pr create --title \"A b\" --body 'c d'")[0];
    with_entry(Listed::Pattern(generic_pattern(part).unwrap())).expect(
        Allow,
        &["gh pr create --title 'Other, too' --body x"],
        &["gh pr create --title \"$(cat a)\" --body x", "gh pr create --title a -R a/b --body x"],
    );
}
