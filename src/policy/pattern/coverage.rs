//! What an allowing pattern covers: only what it spells out.
//!
//! To tell whether a pattern is about a word, the word's letters are rotated by 13 and the pattern is tried
//! again. `^git` still matches `git chfu`, so it is not about `push`, and does not allow one. `^git push` is.

use crate::analysis::Part;
use crate::effect::{Effect, Kind, Span};
use crate::policy::Pattern;

/// Text that a pattern is tried on, and where the part in question starts in it.
pub struct Subject<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// Whether the text includes whatever steers the part.
    pub is_whole_line: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cover {
    NoMatch,
    /// The pattern matches, but is not about this effect's cause.
    NotAbout,
    Covers,
}

/// The text of a part without the redirects at its end, so that `2>&1` does not defeat a `$`.
pub fn without_redirects(part: &Part) -> &str {
    part.words.last().map_or(&part.text, |last| &part.text[..last.end])
}

/// Whether the pattern vouches for an effect of a part that stands alone.
pub fn covers(pattern: &Pattern, part: &Part, effect: &Effect) -> bool {
    let subject = Subject { text: &part.text, offset: 0, is_whole_line: true };
    cover(pattern, &subject, part, effect) == Cover::Covers
}

pub fn cover(pattern: &Pattern, subject: &Subject, part: &Part, effect: &Effect) -> Cover {
    let shifted = |span: &Span| subject.offset + span.start..subject.offset + span.end;
    let Ok(Some(end)) = pattern.match_end(subject.text) else { return Cover::NoMatch };
    let is_about = |span: Span, swap: fn(&str) -> String| {
        let Some(word) = subject.text.get(span.clone()).filter(|word| !word.is_empty()) else {
            return false;
        };
        let swapped =
            [&subject.text[..span.start], &swap(word), &subject.text[span.end..]].concat();
        pattern.match_end(&swapped) == Ok(None)
    };
    let program = part.program.as_ref().map(shifted);
    let stops_inside = end == 0 || program.as_ref().is_some_and(|program| end < program.end);
    let is_own_text = subject.offset == 0 && part.text.starts_with(subject.text);
    if stops_inside
        || !is_own_text && !program.is_some_and(|program| is_about(program, swap_letters))
    {
        return Cover::NoMatch;
    }
    let cause = effect.cause.span().map(shifted);
    // After a `cd`, a relative path does not say where it leads.
    let is_outside = effect.kind == Kind::System && effect.target.path().is_some();
    let by_steering = is_outside && part.steered && !subject.is_whole_line;
    let sees_operator = |cause| !effect.cause.is_redirect() || is_about(cause, drop_operator);
    let spelled_out =
        |it: Span| !by_steering && is_about(it.clone(), swap_letters) && sees_operator(it);
    if !(effect.kind.is_grave() || effect.cause.is_redirect()) || cause.is_some_and(spelled_out) {
        Cover::Covers
    } else {
        Cover::NotAbout
    }
}

/// The word with other letters and digits; if it has none, with other characters.
fn swap_letters(word: &str) -> String {
    let shift =
        |c: char, first: u8, count: u8| char::from(first + (c as u8 - first + count / 2) % count);
    let has_letters = word.contains(char::is_alphanumeric);
    let swap = |c: char| match c {
        'a'..='z' => shift(c, b'a', 26),
        'A'..='Z' => shift(c, b'A', 26),
        '0'..='9' => shift(c, b'0', 10),
        'é' => 'ø',
        _ if c.is_alphanumeric() => 'é',
        _ if has_letters => c,
        // Within the same loose classes, such as `[./]` and `\S`.
        '.' => '/',
        '/' => '.',
        _ => 'q',
    };
    word.chars().map(swap).collect()
}

/// `^cat .+\.md$` is about the name in `cat a > b.md`, but not about its being written to.
fn drop_operator(redirect: &str) -> String {
    redirect.replace('>', " ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_letter_is_swapped_for_the_one_furthest_from_it() {
        assert_eq!(super::swap_letters("az-AZ/09"), "nm-NM/54");
    }
}
