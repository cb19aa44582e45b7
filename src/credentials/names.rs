//! What the name of a variable, flag, header or key says of its value.

use crate::text::is_listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sensitivity {
    /// As often used for something else: `key`, `auth`.
    Vague,
    /// Something that a machine made up: `API_KEY`, `accessToken`.
    Token,
    /// Something that a person may have chosen: `password`, `DB_PASS`.
    Password,
}

const PASSWORD_ENDINGS: [&str; 6] =
    ["password", "passwd", "passphrase", "pass", "secret", "mnemonic"];
const PASSWORD_WORDS: &str = "pw pwd passwords secrets credential credentials creds";
const OTHER_PASSES: &str =
    "bypass compass askpass surpass multipass lowpass highpass overpass subpass";
const TOKEN_WORDS: &str = "jwt bearer authorization psk";
const VAGUE_WORDS: &str = "key keys tokens auth pat dsn cookie cookies webhook";
/// These make `key` a credential, whether they stand before it or are joined to it.
const KEY_KINDS: &str =
    "api access secret private priv auth master signing encryption license deploy subscription";

/// After the telling word, these name something about the credential: `TOKEN_FILE`, `secretName`.
const ABOUT: &str = "
    file files path dir stdin fd count limit sock socket name names type id url uri endpoint timeout ttl
    expiry expires expiration length len size enabled disabled required mode method provider header host port
    user username email domain ref arn policy version format prefix field label usage budget helper store
    command algorithm encryption rate placeholder json yaml yml";
/// Before a vague word, these make it no credential: `PUBLIC_KEY`, `max_tokens`.
const HARMLESS_KINDS: &str = "
    public pub publishable cache primary foreign sort partition idempotency max min num total input output";
/// These start the name of a switch: `--no-password`, `--with-token`.
const SWITCHES: &str = "no with without use skip show ask has is allow require prompt";

/// Addresses that hold a password more often than not.
const ADDRESS_VARIABLES: &str = "*DATABASE_UR? *_DB_UR? *REDIS_URL *MONGO*_UR? *POSTGRES*_URL *CONNECTION_STRING *WEBHOOK* *_KEY_ID";

pub fn naming(name: &str) -> Option<Sensitivity> {
    // Each telling word holds one of these pairs, and most names lack them all.
    const CLUES: [&[u8; 2]; 12] =
        [b"pa", b"pw", b"ps", b"cr", b"mn", b"ke", b"jw", b"be", b"au", b"ds", b"ok", b"bh"];
    let is_clue = |pair: &[u8]| CLUES.contains(&&[pair[0] | 0x20, pair[1] | 0x20]);
    if name.len() > 80 || !name.as_bytes().windows(2).any(is_clue) {
        return None;
    }
    let spaced = spaced(name);
    let words: Vec<_> = spaced.split_ascii_whitespace().collect();
    let (at, naming) =
        words.iter().enumerate().rev().find_map(|(at, word)| Some((at, of_word(word)?)))?;
    let is_before = |list| words[..at].iter().any(|word| is_listed(list, word));
    if is_listed(SWITCHES, words[0]) || words[at + 1..].iter().any(|word| is_listed(ABOUT, word)) {
        return None;
    }
    match naming {
        Sensitivity::Vague if is_before(HARMLESS_KINDS) => None,
        Sensitivity::Vague if words[at].starts_with("key") && is_before(KEY_KINDS) => {
            Some(Sensitivity::Token)
        }
        naming => Some(naming),
    }
}

/// Whether an environment variable of this name holds a credential.
pub fn is_secret_variable(name: &str) -> bool {
    match naming(name) {
        _ if name == "PWD" => false,
        // A script's own `$key` is seldom one.
        Some(Sensitivity::Vague) => name.contains('_') || !name.contains(char::is_lowercase),
        Some(_) => true,
        None => crate::text::any_wildcard(ADDRESS_VARIABLES, name),
    }
}

fn of_word(word: &str) -> Option<Sensitivity> {
    let is_key = || word.strip_suffix("key").is_some_and(|kind| is_listed(KEY_KINDS, kind));
    let ends_so = PASSWORD_ENDINGS.iter().any(|ending| word.ends_with(ending));
    if ends_so && !is_listed(OTHER_PASSES, word) || is_listed(PASSWORD_WORDS, word) {
        Some(Sensitivity::Password)
    } else if word.ends_with("token") || is_listed(TOKEN_WORDS, word) || is_key() {
        Some(Sensitivity::Token)
    } else {
        is_listed(VAGUE_WORDS, word).then_some(Sensitivity::Vague)
    }
}

/// The words of a name in lower case: `db password` for `dbPassword`, `DB_PASSWORD_2` and `db.password`.
pub fn spaced(name: &str) -> String {
    let (mut spaced, mut after_lower) = (String::with_capacity(name.len() + 4), false);
    for c in name.chars() {
        spaced.extend((after_lower && c.is_ascii_uppercase()).then_some(' '));
        spaced.push(if c.is_ascii_alphabetic() { c.to_ascii_lowercase() } else { ' ' });
        after_lower = c.is_ascii_lowercase();
    }
    spaced
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_telling_word_has_a_clue() {
        let lists = [PASSWORD_WORDS, TOKEN_WORDS, VAGUE_WORDS, "token"];
        for word in lists.iter().flat_map(|list| list.split(' ')).chain(PASSWORD_ENDINGS) {
            assert!(naming(word).is_some(), "{word}");
        }
    }
}
