//! Finds credentials: in a command, to mask them before it is stored or sent, and in a file or
//! variable, to tell whether it is a secret.

mod commands;
mod names;
mod prose;
mod values;
mod words;

use std::borrow::Cow;

pub use names::is_secret_variable;

use crate::effect::Span;
use crate::text::is_alphanumeric_or;

pub const MASK: &str = "***";
/// Anything shorter would be found by chance in other words.
const SHORTEST_QUOTE: usize = 4;

/// Whether the content of a file or variable holds a real credential. A placeholder is none.
pub fn is_in_content(content: &str) -> bool {
    prose::suspects(content).any(|suspect| suspect.is_real())
}

/// Whether a file is named for the one credential that it holds, as `db_password.txt` may be.
pub fn is_whole_file(stem: &str, content: &str) -> bool {
    names::naming(stem).is_some()
        && values::is_real("token", content.trim())
        && !content.trim().contains(char::is_whitespace)
}

pub fn holds_any(text: &str) -> bool {
    !find(text).is_empty()
}

pub fn mask(text: &str) -> Cow<'_, str> {
    let found = find(text);
    if found.is_empty() {
        return text.into();
    }
    let (mut masked, mut done) = (String::new(), 0);
    for span in found {
        masked.extend([&text[done..span.start], MASK]);
        done = span.end;
    }
    (masked + &text[done..]).into()
}

/// Whether `masked` is `text` with some stretches masked, by whichever release.
pub fn is_masking_of(masked: &str, text: &str) -> bool {
    let Some((start, last)) = masked.rsplit_once(MASK) else { return masked == text };
    let mut shown = start.split(MASK);
    let first = shown.next().unwrap_or_default();
    let between = text.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    between
        .and_then(|between| shown.try_fold(between, |rest, part| Some(rest.split_once(part)?.1)))
        .is_some()
}

/// `command` with a `*` for each byte of its credentials. `None` if that could hide more than a token.
pub fn blanked(command: &str) -> Option<String> {
    let mut blanked = command.to_owned();
    for span in find(command) {
        let is_token = is_alphanumeric_or("_-.+/=:@%!#^,", &command[span.clone()]);
        is_token.then(|| blanked.replace_range(span.clone(), &"*".repeat(span.len())))?;
    }
    Some(blanked)
}

/// Masks text that quotes from a command, where a credential may appear without what marks it as one.
pub struct Masker(Vec<String>);

impl Masker {
    pub fn for_quotes_from(command: &str) -> Self {
        const MOST_REMEMBERED: usize = 256;
        let found = find(command).into_iter().map(|span| &command[span]);
        let found = found.filter(|secret| secret.len() >= SHORTEST_QUOTE);
        // One that is taken for a host's name is shown in lower case.
        let mut secrets: Vec<_> =
            found.flat_map(|secret| [secret.to_owned(), secret.to_lowercase()]).collect();
        // A longer one may hold a shorter.
        secrets.sort_unstable_by(|one, other| (other.len(), other).cmp(&(one.len(), one)));
        secrets.dedup();
        secrets.truncate(MOST_REMEMBERED);
        Masker(secrets)
    }

    /// Give it each field by itself. In `secret: .env`, our own label would pass for a setting's name.
    pub fn mask(&self, text: &str) -> String {
        let mut masked = mask(text).into_owned();
        for secret in &self.0 {
            masked = masked.replace(secret, MASK);
            // A quote may have been cut short within it.
            let start = &secret[..secret.ceil_char_boundary(SHORTEST_QUOTE)];
            let cut = masked.match_indices(start).find_map(|(at, _)| {
                let (quoted, _) = masked[at..].split_once('…')?;
                secret.starts_with(quoted).then_some(at..at + quoted.len())
            });
            cut.into_iter().for_each(|cut| masked.replace_range(cut, MASK));
        }
        masked
    }
}

/// In order, without overlaps.
fn find(text: &str) -> Vec<Span> {
    let mut found = commands::find(text);
    found.retain(|span| text[span.clone()] != *MASK);
    found.sort_unstable_by_key(|span| span.start);
    found.dedup_by(|later, earlier| {
        let overlaps = later.start <= earlier.end;
        earlier.end = if overlaps { earlier.end.max(later.end) } else { earlier.end };
        overlaps
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_masked() {
        for (text, masked) in [
            ("API_TOKEN=abc123 make", "API_TOKEN=*** make"),
            ("x --password 'a b' --api-key=k1", "x --password '***' --api-key=***"),
            ("curl -H 'Authorization: Bearer abc.def' x", "curl -H 'Authorization: Bearer ***' x"),
            ("curl -H \"X-Api-Key: abc\" -u me:pw x", "curl -H \"X-Api-Key: ***\" -u me:*** x"),
            (r#"curl -d '{"password":"pw","a":1}' x"#, r#"curl -d '{"password":"***","a":1}' x"#),
            ("git push https://me:pw@example.com/r", "git push https://me:***@example.com/r"),
            (
                "curl 'example.com/?a=1&access_token=t0k&b'",
                "curl 'example.com/?a=1&access_token=***&b'",
            ),
            ("echo ghp_0123456789abcdefABCD", "echo ***"),
            ("curl example.com/bot123:AAbb-cc/getMe", "curl example.com/bot123:***/getMe"),
            ("npm config set //r/:_authToken abc", "npm config set //r/:_authToken ***"),
            ("gh secret set A --body abc", "gh secret set A --body ***"),
            ("mysql -uroot -phunter2 db", "mysql -uroot -p*** db"),
            (
                "aws configure set aws_secret_access_key abc",
                "aws configure set aws_secret_access_key ***",
            ),
        ] {
            assert_eq!(mask(text), masked);
        }
    }

    #[test]
    fn look_alikes_stay() {
        for text in [
            "cat src/token.rs | grep secret",
            "API_TOKEN=$TOKEN curl -H \"Authorization: Bearer $TOKEN\" ssh://git@example.com",
            r#"python -c "get(url, headers={'Authorization':'token $TOKEN'})""#,
            r#"node -e "f({ \"Authorization\": \"Bearer ${KEY}\" })""#,
            "mkdir -p src && git push -u origin main",
            "docker login --password-stdin example.com",
            "cargo test token::tests é",
        ] {
            assert_eq!(mask(text), text);
        }
    }
}
