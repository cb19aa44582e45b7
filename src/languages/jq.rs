//! Reads a jq or yq filter for what it takes from outside its input.

use super::cursor::{TextCursor, is_word};
use super::findings::Facts;
use crate::catalog::Role;
use crate::effect::Kind;

pub fn read(filter: &str, found: &mut Facts) {
    let mut cursor = TextCursor::new(filter);
    // The open brackets, with a quote for an interpolation.
    let mut open = Vec::new();
    let mut previous = b' ';
    while let Some(byte) = cursor.peek() {
        found.at = cursor.at;
        if is_word(byte) {
            let before = filter.as_bytes()[..cursor.at].last().copied();
            let word = cursor.take_while(is_word);
            let is_key =
                open.last() == Some(&b'{') && matches!(previous, b'{' | b',') && ends_key(cursor);
            if !is_key && before != Some(b'.') && (before != Some(b'$') || word == "ENV") {
                builtin(word, cursor, found);
            }
        } else {
            cursor.bump();
        }
        let in_string = match byte {
            b'(' | b'[' | b'{' => {
                open.push(byte);
                false
            }
            b')' | b']' | b'}' => open.pop() == Some(b'"'),
            b'#' if cursor.take_line().trim_end_matches('\r').contains(['\\', '\r']) => {
                found.opaque("has a comment that versions of jq end in different places");
                false
            }
            _ => byte == b'"',
        };
        if in_string && reaches_interpolation(&mut cursor) {
            open.push(b'"');
        }
        if !byte.is_ascii_whitespace() {
            previous = byte;
        }
    }
}

fn ends_key(mut cursor: TextCursor) -> bool {
    cursor.skip_blanks();
    matches!(cursor.peek(), Some(b':' | b',' | b'}' | b'\n'))
}

/// Moves past the end of a string, or else past its next `\(`.
fn reaches_interpolation(cursor: &mut TextCursor) -> bool {
    while let Some(byte) = cursor.bump().filter(|&byte| byte != b'"') {
        if byte == b'\\' && cursor.bump() == Some(b'(') {
            return true;
        }
    }
    false
}

fn builtin(word: &str, mut after: TextCursor, found: &mut Facts) {
    after.skip_blanks();
    match word {
        "env" | "ENV" | "strenv" => match variable(after) {
            Some(name) => found.value(Role::Variable, name),
            None => found.effect(Kind::Secret, format!("reads the whole environment with {word}")),
        },
        "envsubst" => found.effect(Kind::Secret, "fills in any variable with envsubst"),
        "import" | "include" => found.opaque(format!("loads jq code with {word}")),
        "eval" | "system" => found.opaque(format!("runs computed code with {word}")),
        _ if (word.starts_with("load") || word.ends_with("load")) && after.eat("(") => {
            let path = quoted(&mut after).filter(|_| after.sees(")"));
            found.value_or_opaque(Role::Read, path, "loads a file whose name is computed");
        }
        _ => {}
    }
}

/// The name in `.NAME`, `["NAME"]` or yq's `(NAME)`.
fn variable(mut cursor: TextCursor<'_>) -> Option<&str> {
    let name = match cursor.bump()? {
        b'.' => quoted(&mut cursor).unwrap_or_else(|| cursor.take_while(is_word)),
        b'[' => quoted(&mut cursor).filter(|_| cursor.sees("]"))?,
        b'(' => Some(cursor.take_while(is_word)).filter(|_| cursor.sees(")"))?,
        _ => return None,
    };
    (!name.is_empty()).then_some(name)
}

/// A string with no escapes.
fn quoted<'a>(cursor: &mut TextCursor<'a>) -> Option<&'a str> {
    let mut ahead = *cursor;
    let text = ahead.eat("\"").then(|| ahead.take_while(|byte| !b"\"\\".contains(&byte)))?;
    ahead.eat("\"").then(|| *cursor = ahead).map(|()| text)
}

#[cfg(test)]
pub(super) const CASES: super::testing::Cases = &[
    (".env, .a.env, .include, $env, {env: 1, import, b: \"env $ENV\"} # env", ""),
    ("env", "secret"),
    ("{a: env}, {$ENV}, $ ENV", "secret secret secret"),
    (
        "env.HOME, $ENV[\"USER\"], strenv(A), env(B)",
        "Variable(HOME) Variable(USER) Variable(A) Variable(B)",
    ),
    ("$ENV[\"A\", \"B\"]", "secret"),
    ("\"a \\(\"b\" + (env | tostring)) env\"", "secret"),
    ("\"\\\\(env)\"", ""),
    (".a |= envsubst", "secret"),
    ("load(\"a.yml\"), load_str(.name)", "Read(a.yml) opaque"),
    ("include \"m\"; .", "opaque"),
    ("# \\\n\"\nenv #\"", "opaque"),
];
