//! Finds credentials in text, so that they can be masked before the text is stored or sent.

use std::borrow::Cow;

use crate::effect::Span;
use crate::text::{any_wildcard, is_digits};

pub const MASK: &str = "***";

const SECRET_NAMES: &str = "
    *TOKEN *TOKEN_* *SECRET* *PASSWORD* *PASSWD* *PASSPHRASE* PASS *_PASS *_PWD *_KEY *_KEY_ID *APIKEY*
    *CREDENTIAL* *AUTH *_PAT *_DSN *COOKIE *DATABASE_UR? *_DB_UR? *REDIS_URL *MONGO*_UR? *POSTGRES*_URL
    *WEBHOOK* *CONNECTION_STRING *AUTHORIZATION";
const PUBLIC_NAMES: &str = "*_FILE *_PATH *_DIR *_STDIN *PUBLIC_KEY *_COUNT *_LIMIT";

/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &str = "
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa- xapp-
    AKIA ASIA AIza ya29. npm_ pypi- hf_ gsk_ dop_v1_ dckr_pat_ SG. hvs. eyJ";
const SHORTEST_TOKEN: usize = 16;

/// Whether a variable, flag, header or key of this name holds a credential.
pub fn is_secret_name(name: &str) -> bool {
    // Each listed name holds one of these pairs, which most words lack.
    const CLUES: [&[u8; 2]; 13] =
        [b"KE", b"EC", b"SS", b"_P", b"DE", b"UT", b"PA", b"DS", b"OK", b"UR", b"NN", b"_K", b"BH"];
    let has_clue = |pair: &[u8]| CLUES.iter().any(|clue| pair.eq_ignore_ascii_case(*clue));
    name.as_bytes().windows(2).any(has_clue) && {
        let name = name.trim_start_matches('-').replace(['-', '.'], "_").to_ascii_uppercase();
        any_wildcard(SECRET_NAMES, &name) && !any_wildcard(PUBLIC_NAMES, &name)
    }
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

/// `command` with a `*` for each byte of its credentials. `None` if that could hide more than a token.
pub fn blanked(command: &str) -> Option<String> {
    let mut blanked = command.to_owned();
    for span in find(command) {
        let is_token = command[span.clone()]
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_-.+/=:@%!#^,".contains(c));
        is_token.then(|| blanked.replace_range(span.clone(), &"*".repeat(span.len())))?;
    }
    Some(blanked)
}

/// Masks text that quotes from a command, where a credential may appear without what marks it as one.
pub struct Masker<'a>(Vec<&'a str>);

impl<'a> Masker<'a> {
    pub fn for_quotes_from(command: &'a str) -> Self {
        Masker(
            find(command)
                .into_iter()
                .map(|span| &command[span])
                .filter(|secret| secret.len() >= 4)
                .take(32)
                .collect(),
        )
    }

    pub fn mask(&self, text: &str) -> String {
        self.0.iter().fold(mask(text).into_owned(), |text, secret| text.replace(secret, MASK))
    }
}

/// In order, without overlaps.
fn find(text: &str) -> Vec<Span> {
    let is_word = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
    let (mut found, mut at, mut program_takes_password) = (Vec::new(), 0, false);
    while let Some(start) = text[at..].find(is_word).map(|offset| at + offset) {
        at = text[start..].find(|c| !is_word(c)).map_or(text.len(), |length| start + length);
        let (word, rest) = (&text[start..at], &text[at..]);
        program_takes_password |= matches!(
            word,
            "mysql"
                | "mysqldump"
                | "mariadb"
                | "sshpass"
                | "login"
                | "redis-cli"
                | "mongosh"
                | "secret"
        );
        let secret = if word.starts_with("-----BEGIN")
            && rest.get(..40).unwrap_or(rest).contains("PRIVATE KEY")
        {
            Some(start..rest.find("-----END").map_or(text.len(), |end| at + end))
        } else if word.len() >= SHORTEST_TOKEN && is_token(word) {
            Some(start..at)
        } else if let Some(address) = rest.strip_prefix("://") {
            let authority = address
                .split(|c: char| c.is_whitespace() || "/'\"".contains(c))
                .next()
                .unwrap_or_default();
            let user = authority
                .rsplit_once('@')
                .map(|(user, _)| user)
                .filter(|user| user.contains(':') || user.len() >= SHORTEST_TOKEN);
            user.map(|user| {
                at + 3 + user.find(':').map_or(0, |colon| colon + 1)..at + 3 + user.len()
            })
        } else if rest.starts_with(":AA") && is_digits(word.trim_start_matches("bot")) {
            // A Telegram bot's token.
            Some(
                at + 1
                    ..rest[1..].find(|c| !is_word(c)).map_or(text.len(), |length| at + 1 + length),
            )
        } else if matches!(word, "-u" | "--user" | "--proxy-user") {
            value_at(text, at)
                .and_then(|value| Some(value.start + text[value.clone()].find(':')? + 1..value.end))
        } else if program_takes_password && word.starts_with("-p") && word.len() > 2 {
            value_at(text, start + 2)
        } else if program_takes_password && matches!(word, "-p" | "-a" | "-b" | "--body")
            || word == "Bearer"
            || takes_value(word, rest) && is_secret_name(word)
        {
            value_at(text, at)
        } else {
            None
        };
        // `$TOKEN` names a credential without holding it.
        if let Some(secret) = secret.filter(|secret| {
            !secret.is_empty()
                && !text[secret.clone()].starts_with(['$', '`'])
                && text[secret.clone()] != *MASK
        }) {
            at = secret.end.max(at);
            found.push(secret);
        }
    }
    found
}

fn is_token(word: &str) -> bool {
    TOKEN_PREFIXES.split_ascii_whitespace().any(|prefix| word.starts_with(prefix))
        && word.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase())
}

/// Whether `word` is followed by a value of its own: `--flag value`, `NAME=value`, `"key": value`.
fn takes_value(word: &str, rest: &str) -> bool {
    let after = rest.trim_start_matches(['"', '\'', '\\']).trim_start_matches(' ');
    let is_setting = word.contains('_')
        && !word.contains('.')
        && (word.len() >= SHORTEST_TOKEN || word.starts_with('_'));
    after.starts_with(['=', ':']) && !after.starts_with("::")
        || (word.starts_with("--") || is_setting)
            && rest.starts_with(' ')
            && !after.starts_with('-')
}

/// The value after a name that ends at `from`.
fn value_at(text: &str, from: usize) -> Option<Span> {
    let rest = &text[from..];
    let after_name = Some(rest.trim_start_matches(['"', '\'', '\\']))
        .filter(|after| after.starts_with([':', '=', ' ']))
        .unwrap_or(rest);
    let opened = after_name.trim_start_matches([' ', '=', ':']).trim_start_matches('\\');
    let quote = opened.chars().next().filter(|c| "'\"".contains(*c));
    let value = &opened[quote.map_or(0, char::len_utf8)..];
    let value = ["Bearer ", "bearer ", "Basic ", "token ", "Token "]
        .iter()
        .find_map(|scheme| value.strip_prefix(scheme))
        .unwrap_or(value);
    let is_header = after_name.starts_with(": ");
    let ends = |c: char| {
        quote.map_or("'\"\n".contains(c) || !is_header && " \t;&|)".contains(c), |quote| c == quote)
    };
    let start = text.len() - value.len();
    Some(start..start + value.find(ends).unwrap_or(value.len()))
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
            "mkdir -p src && git push -u origin main",
            "docker login --password-stdin example.com",
            "cargo test token::tests é",
        ] {
            assert_eq!(mask(text), text);
        }
    }

    #[test]
    fn every_listed_name_has_a_clue() {
        for glob in SECRET_NAMES.split_whitespace() {
            assert!(is_secret_name(&glob.replace(['*', '?'], "X")), "{glob}");
        }
    }
}
