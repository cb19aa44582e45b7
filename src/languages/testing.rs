//! Runs the cases that stand beside each reader.

use super::recipes::{Book, Surroundings, Wanted};
use super::*;
use crate::effect::Kind;

/// Texts with their findings, written as `describe` does. A file of recipes runs the one named `a`.
pub type Cases = &'static [(&'static str, &'static str)];

struct Alone;

impl Surroundings for Alone {
    fn files(&mut self, _: &str) -> Vec<(String, String)> {
        Vec::new()
    }

    fn variable(&self, _: &str) -> Option<Option<String>> {
        None
    }
}

fn all_cases() -> impl Iterator<Item = (Language, &'static str, &'static str)> {
    use Language::*;
    let small = [(Sed, sed::CASES), (Awk, awk::CASES), (Jq, jq::CASES), (Sql, sql::CASES)];
    let tables =
        small.into_iter().chain(code::CASES.iter().copied()).chain(recipes::CASES.iter().copied());
    tables.flat_map(|(language, cases)| {
        cases.iter().map(move |&(text, expected)| (language, text, expected))
    })
}

fn describe(language: Language, text: &str) -> String {
    let found = match Book::all_for(language, "").first() {
        Some(book) => book.read(
            text,
            &Wanted { name: Some("a"), file: "package.json", ..Wanted::default() },
            &mut Alone,
        ),
        None => Some(read_code(language, text)),
    };
    let word = |finding: LineFact| match finding.fact {
        Fact::Value(Role::Argument, _) => None,
        Fact::Value(Role::Export, name) => Some(format!("Variable({name})")),
        Fact::Value(role, value) => Some(format!("{role:?}({value})")),
        Fact::Effect(effect) => Some(effect.kind.to_string()),
        Fact::Unread(_) => Some(Kind::Opaque.to_string()),
        Fact::Request(url, sends) => {
            Some(format!("{}Url({url})", if sends { "publish " } else { "" }))
        }
        Fact::Command(words) => Some(format!(
            "Command({})",
            words.iter().map(|word| word.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" ")
        )),
    };
    found.map_or("none".to_owned(), |found| {
        found.into_iter().filter_map(word).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn every_case_gives_its_findings() {
    let wrong: Vec<_> = all_cases()
        .map(|(language, text, expected)| (text, expected, describe(language, text)))
        .filter(|(_, expected, found)| found != expected)
        .collect();
    assert!(wrong.is_empty(), "(text, expected, found): {wrong:#?}");
}

#[test]
fn a_path_like_string_is_reported_with_its_line() {
    let fact = Fact::Value(Role::Argument, ".env".to_owned());
    let found = read_code(Language::Python, "'''\n'''\r\nopen('.env')");
    assert_eq!(found, [LineFact { line: 3, fact }]);
}

#[test]
fn mutated_texts_never_panic() {
    let alphabet: Vec<char> = "\\\"'`(){}[]<>$#/|;:=.,%@é\n\t a".chars().collect();
    let mut state = 1u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % limit
    };
    for (language, text, _) in all_cases() {
        for _ in 0..100 {
            let mut text: Vec<char> = text.chars().collect();
            for _ in 0..3 {
                let at = below(text.len() + 1);
                let end = text.len().min(at + [0, 1, 3, 99][below(4)]);
                text.splice(at..end, [alphabet[below(alphabet.len())]]);
            }
            describe(language, &String::from_iter(text));
        }
    }
}
