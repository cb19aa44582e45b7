//! A user's pattern: a JavaScript-style regular expression, compiled only if it could match.

use std::cell::OnceCell;

use fancy_regex::{Expr, Regex, RegexBuilder};

use super::prefilter::could_match;
use super::translate::translate;
use crate::text::accent_forms;

const BACKTRACK_LIMIT: usize = 200_000;
const BACKSPACE: char = '\u{8}';

#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    compiled: OnceCell<Box<Result<Regex, String>>>,
}

/// The pattern is invalid, or backtracked past its limit.
#[derive(Debug, PartialEq, Eq)]
pub struct Undecided;

impl Pattern {
    pub fn new(source: impl Into<String>) -> Pattern {
        Pattern { source: source.into(), compiled: OnceCell::new() }
    }

    /// A pattern that forbids. JSON reads `"\b"` as a backspace, where its writer meant a word's edge.
    pub fn restricting(source: &str) -> Pattern {
        Pattern::new(source.replace(BACKSPACE, r"\b"))
    }

    pub fn has_backspace(&self) -> bool {
        self.source.contains(BACKSPACE)
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A check of the syntax that costs far less than compiling.
    pub fn check_syntax(&self) -> Result<(), String> {
        Expr::parse_tree(&translate(&self.source)?).map(drop).map_err(describe)
    }

    pub fn compile(&self) -> Result<&Regex, &str> {
        let build = || {
            let mut builder = RegexBuilder::new(&translate(&self.source)?);
            builder.backtrack_limit(BACKTRACK_LIMIT).build().map_err(describe)
        };
        (**self.compiled.get_or_init(|| Box::new(build()))).as_ref().map_err(String::as_str)
    }

    /// The first match in `text`, as its start and end.
    fn find(&self, text: &str) -> Result<Option<(usize, usize)>, Undecided> {
        if !could_match(&self.source, text) {
            return Ok(None);
        }
        let found = self.compile().map_err(|_| Undecided)?.find(text).map_err(|_| Undecided)?;
        Ok(found.map(|found| (found.start(), found.end())))
    }

    pub fn occurs_in(&self, text: &str) -> Result<bool, Undecided> {
        self.find(text).map(|found| found.is_some())
    }

    /// Like [`Pattern::occurs_in`], however the accents are encoded.
    pub fn restricts(&self, text: &str) -> Result<bool, Undecided> {
        let found = accent_forms(text).find_map(|text| self.find(&text).transpose());
        Ok(found.transpose()?.is_some())
    }

    /// Where a match that begins at the start of `text` ends.
    pub fn match_end(&self, text: &str) -> Result<Option<usize>, Undecided> {
        Ok(self.find(text)?.filter(|&(start, _)| start == 0).map(|(_, end)| end))
    }
}

fn describe(error: fancy_regex::Error) -> String {
    match error {
        // Its position is in the translated pattern, which the user has not seen.
        fancy_regex::Error::ParseError(_, problem) => problem.to_string(),
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_javascript() {
        for (source, text, matches) in [
            (r"^\w+$", "é", false),
            (r"^[\w./-]+$", "feature/a-1.x", true),
            (r"^[\w-.]+$", "a-b.c", true),
            (r"\brm\b", "form", false),
            (r"\brm\b", "a;rm x", true),
            (r"a\Bb", "ab", true),
            (r"a\B-", "a-", false),
            (r"^\d\D\s\S$", "1a a", true),
            (r"^[b-ba-c]$", "b", true),
            (r"\> ?\/dev", "x >/dev/sda", true),
            (r"[[&&]", "&", true),
            (r"a[^]b", "a\nb", true),
            (r":\(\)\{", ":(){", true),
            (r"-exec .* {} ", "-exec rm {} ;", true),
            (r"^curl(?!.*-[Oo])", "curl -o x", false),
            (r"(?<!sudo )rm", "sudo rm", false),
            (r"\x41\u0042", "AB", true),
        ] {
            assert_eq!(Pattern::new(source).occurs_in(text), Ok(matches), "{source} on {text}");
        }
    }

    #[test]
    fn only_a_restriction_holds_however_an_accent_is_encoded() {
        for (source, text) in [("café", "cafe\u{301}"), ("cafe\u{301}", "café")] {
            assert_eq!(Pattern::new(source).restricts(text), Ok(true), "{source}");
            assert_eq!(Pattern::new(source).occurs_in(text), Ok(false), "{source}");
        }
    }

    #[test]
    fn invalid_patterns_are_named() {
        for source in ["(", "[a", "[z-a]", "a\\", "*a", "(?i)a"] {
            assert!(Pattern::new(source).check_syntax().is_err(), "{source}");
        }
        assert!(Pattern::new("(").check_syntax().unwrap_err().contains("parenthesis"));
    }

    #[test]
    fn skipping_the_compile_never_changes_a_match() {
        let tokens = [
            "a", "b", "ab", " ", "é", "^", "$", ".", "|", "?", "*", "+", "(", ")", "(?!", "[ab]",
            "[^]", r"[\]|]", "{0,1}", "{2}", "{", "}", r"\s", r"\.", r"\|", r"\x61",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut skipped = 0;
        for _ in 0..4000 {
            let source: String =
                (0..random.usize(1..7)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            let pattern = Pattern::new(&source);
            let Ok(regex) = pattern.compile() else { continue };
            for _ in 0..12 {
                let text: String = (0..random.usize(..6))
                    .filter_map(|_| random.choice("aab .|é{}".chars().collect::<Vec<_>>()))
                    .collect();
                if !could_match(&source, &text) {
                    skipped += 1;
                    assert!(!regex.is_match(&text).unwrap(), "{source:?} matches {text:?}");
                }
            }
        }
        assert!(skipped > 1000);
    }
}
