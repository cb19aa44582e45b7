//! What must hold for any text at all. The seeded test in `fuzz.rs` and libFuzzer both call these.

use std::fs;
use std::path::Path;

use bash_confirm::agents::{AGENTS, Payload};
use bash_confirm::analysis::analyze;
use bash_confirm::catalog::Language::*;
use bash_confirm::config::json;
use bash_confirm::credentials::{blanked, mask};
use bash_confirm::languages::read_code;
use bash_confirm::languages::recipes::{Book, Surroundings, Wanted};
use bash_confirm::learn::translate::{Translation, translate};
use bash_confirm::places::Places;
use bash_confirm::policy::{
    Approvals, Pattern, Policy, Profile, Sourced, Verdict, decide, generic_pattern,
    without_redirects,
};
use bash_confirm::store::document::Document;
use bash_confirm::store::log::decisions;
use bash_confirm::syntax::Shell;
use bash_confirm::text::{glob_alternatives, visible, wildcard};
use bash_confirm::transcript::{Entry, ToolItem};
use serde_json::{Value, json};

pub type Target = fn(&str, &Places);

pub const TARGETS: [(&str, Target); 7] = [
    ("bash", |text, places| command(text, Shell::Bash, places)),
    ("powershell", |text, places| command(text, Shell::Powershell, places)),
    ("code", |text, _| code(text)),
    ("patterns", |text, _| patterns(text)),
    ("json", |text, _| json(text)),
    ("rules", rules),
    ("transcript", |text, _| transcript(text)),
];

pub fn target_named(wanted: &str) -> Target {
    TARGETS.iter().find(|(name, _)| *name == wanted).expect("no such target").1
}

thread_local! {
    static POLICY: Policy = {
        let sourced = |source| Sourced { value: Pattern::new(source), source: "test".into() };
        Policy {
                        profile: Sourced { value: Profile::Manual, source: "test".into() },
            blocked: vec![sourced("^dd ")],
            safe: ["^git .*", "^[a-m]+ ", ".*&&.*"].map(sourced).into(),
            ..Policy::default()
        }
    };
}

fn command(line: &str, shell: Shell, places: &Places) {
    let parts = analyze(line, shell, places, Default::default());
    POLICY.with(|policy| decide(line, &parts, policy, &Approvals::default()));
    for part in &parts {
        for effect in &part.effects {
            assert_ne!(effect.describe(places), "could not be analysed");
            assert!(line.get(part.line_span(&effect.cause)).is_some());
            assert!(effect.cause.span().is_none_or(|word| part.text.get(word.clone()).is_some()));
            mask(&effect.describe(places));
        }
    }
    let last = &parts[parts.len() - 1];
    if let Some(pattern) = generic_pattern(last).map(Pattern::new) {
        let texts = [&last.text, without_redirects(last)];
        assert!(texts.iter().any(|text| pattern.occurs_in(text) == Ok(true)));
    }
    assert!(blanked(line).is_none_or(|blanked| blanked.len() == line.len()));
    assert!(!visible(line).contains(|c: char| c.is_control() && c != '\n'));
}

/// Each file that a text includes is that text again.
struct Mirror<'a>(&'a str);

impl Surroundings for Mirror<'_> {
    fn files(&mut self, glob: &str) -> Vec<(String, String)> {
        vec![(glob.to_owned(), self.0.to_owned())]
    }

    fn variable(&self, _: &str) -> Option<Option<String>> {
        None
    }
}

fn code(text: &str) {
    let languages = [Sed, Awk, Jq, Python, Javascript, Ruby, Perl, Php, Sql, Patch];
    let in_code = languages.into_iter().flat_map(|language| read_code(language, text));
    let runners = ["task", "mise", "composer", "poe", "nx"].map(|runner| (Tasks, runner));
    let books = [(PackageJson, ""), (Make, ""), (Just, "")]
        .into_iter()
        .chain(runners)
        .flat_map(|(language, runner)| Book::all_for(language, runner));
    let recipes = books.flat_map(|book| {
        let wanted = move |name| Wanted {
            name,
            arguments: &[Some("b"), None],
            file: book.files().next().unwrap(),
            ..Wanted::default()
        };
        [None, Some("a")]
            .into_iter()
            .filter_map(move |name| book.read(text, &wanted(name), &mut Mirror(text)))
    });
    for finding in in_code.chain(recipes.flatten()) {
        assert!((1..=text.split('\n').count()).contains(&finding.line), "{finding:?}");
    }
}

/// The first line is a pattern or glob, and the rest what it is tried on.
fn patterns(text: &str) {
    let (source, subject) = text.split_once('\n').unwrap_or((text, text));
    let pattern = Pattern::new(source);
    if pattern.check_syntax().is_ok()
        && let Ok(Ok(matches)) = pattern.compile().map(|regex| regex.is_match(subject))
    {
        assert_ne!(
            pattern.occurs_in(subject),
            Ok(!matches),
            "skipping the compile changed a match"
        );
    }
    for glob in glob_alternatives(source).iter().take(4) {
        wildcard(glob, subject);
    }
}

fn json(text: &str) {
    let _ = Payload::parse("cursor", text.as_bytes());
    decisions(text, "").count();
    let Ok(document) = Document::new(Path::new("file"), text.to_owned()) else { return };
    assert_eq!(document.json.len(), text.len());
    if document.parse::<Value>().is_err() || document.is_blank() {
        return;
    }
    let (keys, ours) = (["hooks", "a"], json!({"ours": "no input has this"}));
    let Ok(added) = json::put(document, &keys, &ours, json::End::Last, |old| *old == ours) else {
        return;
    };
    let holds_ours = |document: &Document| {
        let file: Value = document.parse().unwrap();
        file["hooks"]["a"].as_array().is_some_and(|list| list.contains(&ours))
    };
    assert!(holds_ours(&added));
    assert!(!holds_ours(&json::take_out(added, &keys, 0, |old| *old == ours).unwrap()));
}

/// The text is tried as the file of rules of each agent.
fn rules(text: &str, places: &Places) {
    for name in [".claude/settings.json", ".codex/rules/a.rules", "opencode.json"] {
        let file = places.root.join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let files = AGENTS.iter().filter_map(|agent| agent.permissions?(places).ok()).flatten();
    for permission in files.flat_map(|file| file.permissions) {
        let allows = permission.verdict == Verdict::Allow;
        match translate(&permission, "test") {
            Translation::Entry(_) => assert!(allows),
            Translation::Rules(rules) => {
                assert!(!allows && rules.iter().all(|rule| rule["verdict"] != "allow"));
            }
            Translation::LeftOut(_) => {}
        }
    }
}

fn transcript(text: &str) {
    let entries = text.lines().filter_map(|line| Entry::read(line.as_bytes()));
    for item in entries.flat_map(|entry| entry.items) {
        match item {
            ToolItem::Call(call) => drop((call.arguments(), call.shell_calls())),
            ToolItem::Result(result) => drop((result.text(), result.shows_a_run())),
        }
    }
}
