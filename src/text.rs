//! Small jobs on text: showing it safely, quoting it, and matching it against globs.

use std::borrow::Cow;

use sha2::{Digest, Sha256};
use std::fmt::Write;

use unicode_normalization::UnicodeNormalization;

/// `text` with control, invisible and direction-changing characters spelled out. Line breaks stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => shown.push(c),
            '\t' | '\r' => shown.extend(c.escape_default()),
            _ if is_invisible(c) => shown.extend(c.escape_unicode()),
            _ => shown.push(c),
        }
    }
    shown
}

/// Like [`visible`], on one line.
pub fn visible_line(text: &str) -> String {
    visible(text).replace('\n', "\\n")
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{2800}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}' | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1d173}'..='\u{1d17a}'
            | '\u{e0000}'..='\u{e0fff}')
}

/// The first line of `text`, cut to `limit` characters, with `…` where something is left out.
pub fn excerpt(text: &str, limit: usize) -> String {
    let start: String = text.chars().take_while(|&c| c != '\n').take(limit).collect();
    if start.len() < text.trim_end().len() { start + "…" } else { start }
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `word` as shell text that stands for exactly that word.
pub fn shell_quote(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:,@%=".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', r"'\''")).into()
}

/// Shell text that runs exactly this program with these arguments.
pub fn shell_join(words: &[impl AsRef<str>]) -> String {
    let mut line = String::new();
    for word in words.iter().map(AsRef::as_ref) {
        if !line.is_empty() {
            line.push(' ');
        } else if word.contains('=') {
            // Unquoted, a first word like this would be an assignment.
            line.push_str("''");
        }
        let _ = write!(line, "{}", shell_quote(word));
    }
    line
}

/// `text`, then with each accent joined to its letter, then with each apart. The three look alike, and on
/// macOS they name one file.
pub fn accent_forms(text: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let others = (!text.is_ascii()).then(|| [text.nfc().collect(), text.nfd().collect()]);
    [text.into()].into_iter().chain(others.into_iter().flatten())
}

/// Whether all of `text` matches a glob whose `*` matches any characters, `/` included.
pub fn wildcard(glob: &str, text: &str) -> bool {
    let (wanted, given) = (glob.as_bytes(), text.as_bytes());
    // Most globs are tried on text that they do not fit, and this finds that out within a byte or two.
    let (mut at, mut seen, mut last_star) = (0, 0, None);
    loop {
        match (wanted.get(at), given.get(seen)) {
            (Some(b'?' | b'['), _) => return compile_glob(glob).matches(text),
            (Some(b'*'), _) => (at, last_star) = (at + 1, Some((at + 1, seen))),
            (None, None) => return true,
            (wanted, given) if wanted == given => (at, seen) = (at + 1, seen + 1),
            _ => {
                let Some((after, from)) = last_star.filter(|&(_, from)| from < given.len()) else {
                    return false;
                };
                (at, seen, last_star) = (after, from + 1, Some((after, from + 1)));
            }
        }
    }
}

/// Whether `text` matches one of a space-separated list of globs.
pub fn any_wildcard(globs: &str, text: &str) -> bool {
    globs.split_ascii_whitespace().any(|glob| wildcard(glob, text))
}

/// Whether `word` is one of the space-separated words in `list`.
pub fn is_listed(list: &str, word: &str) -> bool {
    let is_item = || list.split_ascii_whitespace().any(|listed| listed == word);
    // A search is quicker than splitting, once the list is long enough to repay setting it up.
    (list.len() < 64 || list.contains(word)) && is_item()
}

/// A glob for one name, as the shell reads it: `**` is `*`, and an unclosed `[` is itself.
pub fn compile_glob(glob: &str) -> glob::Pattern {
    let mut glob = glob.replace("[^", "[!");
    while glob.contains("**") {
        glob = glob.replace("**", "*");
    }
    glob::Pattern::new(&glob)
        .or_else(|_| glob::Pattern::new(&glob.replace('[', "[[]")))
        .unwrap_or_default()
}

/// The globs that `*.{ts,tsx}` stands for.
pub fn glob_alternatives(glob: &str) -> Vec<String> {
    const MOST_GROUPS: usize = 3;
    let group = glob.split_once('{').and_then(|(head, rest)| Some((head, rest.split_once('}')?)));
    match group {
        Some((head, (choices, tail))) if tail.matches('{').count() < MOST_GROUPS => {
            let tails = glob_alternatives(tail);
            let join = |choice| tails.iter().map(move |tail| format!("{head}{choice}{tail}"));
            choices.split(',').flat_map(join).collect()
        }
        _ => vec![glob.to_owned()],
    }
}

/// Whether `text` is a shell variable's name.
pub fn is_name(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|c: char| c.is_ascii_digit())
        && text.chars().all(is_name_char)
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Whether it holds nothing but ASCII letters, digits and the characters of `others`.
pub fn is_alphanumeric_or(others: &str, text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_alphanumeric() || others.contains(c))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A SHA-256 in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hidden_characters_are_spelled_out() {
        assert_eq!(visible("a\x1b[2K\u{202e}\r\né"), "a\\u{1b}[2K\\u{202e}\\r\né");
    }

    #[test]
    fn only_whole_words_are_listed() {
        let list = "-n --no-n\n  é -a";
        assert!(list.split_whitespace().all(|word| is_listed(list, word)));
        for word in ["", " ", "n", "-no-n", "--no", "é -a", "--a"] {
            assert!(!is_listed(list, word), "{word}");
        }
    }

    #[test]
    fn wildcards() {
        for (glob, text) in [("a*c", "a/b/c"), ("*", ""), ("a?[^x]", "abc"), ("a[", "a[")] {
            assert!(wildcard(glob, text), "{glob} {text}");
        }
        for (glob, text) in [("a*a", "a"), ("a", "ab"), ("*b*c", "cb")] {
            assert!(!wildcard(glob, text), "{glob} {text}");
        }
    }

    #[test]
    fn joined_words_stay_words() {
        assert_eq!(shell_join(&["A=1", "it's", "", "b=2"]), r"''A=1 'it'\''s' '' b=2");
    }
}
