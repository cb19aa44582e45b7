//! What a value's own shape says: a service's token, something random, or a stand-in for a credential.

use super::names::{Sensitivity, naming, spaced};
use crate::text::is_listed;

/// How the tokens of well-known services start.
const TOKEN_PREFIXES: &str = "
    ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- sk- sk_live_ sk_test_ rk_live_ whsec_ xoxb- xoxp- xoxa-
    xapp- AIza GOCSPX- ya29. npm_ pypi- hf_ gsk_ xai- pplx- r8_ dop_v1_ dckr_pat_ SG. hvs. shpat_ sbp_ lin_api_
    ntn_ sntrys_ tskey- dp.pt. dp.st. ATATT AGE-SECRET-KEY-";
pub const SHORTEST_TOKEN: usize = 16;

/// Text that people put in until they have the real thing.
const STAND_IN_MARKS: &str = "
    xxx *** ... … changeme change_me change-me changethis change-this placeholder example dummy your replace
    redacted sample fake mock todo insert";
/// Values that protect nothing: switches, type names, and the defaults of local services.
const PLAIN_VALUES: &str = "
    true false yes no on off ok none null nil undefined 0 1 string str int number bool boolean any text optional
    required missing unset present invalid expired inherit include";
const DEFAULT_PASSWORDS: &str = "
    password pass passwd secret token postgres root admin guest user test testing dev development mysql redis
    minioadmin changeit default";
/// What starts a reference to a value that is kept elsewhere, or an encrypted one.
const REFERENCES: &str =
    "$ { [ < % ! @ # & * ` ( env: env( ENV[ ENC[ ENC( vault: op:// arn: file: process.env os. var.";

pub fn is_token(word: &str) -> bool {
    let is_made_up = |run: &str| run.len() >= 10 && run.contains(|c: char| !c.is_ascii_lowercase());
    let is_issued = |rest: &str| rest.split(['-', '_', '.']).any(is_made_up);
    let is_aws_key = word.len() == 20
        && (word.starts_with("AKIA") || word.starts_with("ASIA"))
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit());
    let is_jwt = word.starts_with("eyJ") && word.contains('.');
    let mut rests = TOKEN_PREFIXES.split_ascii_whitespace().filter_map(|it| word.strip_prefix(it));
    word.len() >= SHORTEST_TOKEN && (is_aws_key || is_jwt || rests.any(is_issued))
}

/// Whether it holds a long run of letters and digits, as no word or name does.
pub fn looks_random(value: &str) -> bool {
    let has_digit = |run: &str| run.contains(|c: char| c.is_ascii_digit());
    let is_mixed =
        |run: &str| run.len() >= 12 && has_digit(run) && run.contains(char::is_alphabetic);
    value.split(|c: char| !c.is_ascii_alphanumeric()).any(is_mixed)
}

/// Whether it cannot be a credential, whatever it is called: a switch or a file's path.
pub fn is_plain(value: &str) -> bool {
    let is_path = ["~/", "./", "../"].iter().any(|start| value.starts_with(start))
        || value.starts_with('/') && !looks_random(value)
        || [".json", ".pem", ".key", ".txt", ".yml", ".yaml"]
            .iter()
            .any(|end| value.ends_with(end));
    value.is_empty() || is_path || is_listed(PLAIN_VALUES, &value.to_ascii_lowercase())
}

pub fn is_stand_in(value: &str) -> bool {
    let lowered = value.to_ascii_lowercase();
    is_listed(DEFAULT_PASSWORDS, &lowered)
        || STAND_IN_MARKS.split_ascii_whitespace().any(|mark| lowered.contains(mark))
        || ["${", "{{", "%("].iter().any(|mark| value.contains(mark))
        || REFERENCES.split(' ').any(|start| value.starts_with(start)) && !is_symbol_password(value)
}

/// `#k9!xQ2m` and `$3cr3t!` start as a reference does.
fn is_symbol_password(value: &str) -> bool {
    value.starts_with(['$', '!', '@', '#', '&', '*', '%'])
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(char::is_lowercase)
        && value[1..].contains(['!', '@', '#', '^', '&', '*'])
}

/// Whether `value`, under `name` in a file, is a real credential, and not a label, a name or a stand-in.
pub fn is_real(name: &str, value: &str) -> bool {
    let Some(kind) = naming(name).filter(|_| !is_plain(value) && !is_stand_in(value)) else {
        return false;
    };
    if value.contains(' ') {
        let is_phrase = ["mnemonic", "passphrase"].iter().any(|word| spaced(name).ends_with(word));
        return is_phrase
            && value.split(' ').count() >= 4
            && value.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b' ');
    }
    let has = |test: fn(&u8) -> bool| value.as_bytes().iter().any(test);
    // A version, a reference to a package, or an address.
    let numbers = value.trim_start_matches(['^', '~', '>', '=', 'v']).split('.').take(2);
    let is_other = numbers.filter(|part| crate::text::is_digits(part)).count() == 2
        || value.contains("://")
        || ["npm:", "workspace:"].iter().any(|start| value.starts_with(start));
    let is_worded = spaced(value).trim().contains(' ') && naming(value).is_some();
    let is_joined = (value.contains(['_', '.', ':', '/']) || is_worded) && !has(u8::is_ascii_digit);
    let is_name = value.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c))
        && !looks_random(value)
        && (is_joined || value.contains('_') && !has(u8::is_ascii_lowercase));
    let is_label = !value.is_ascii()
        || value.starts_with(char::is_uppercase)
            && value[1..].chars().all(|c| c.is_lowercase() || ":*-".contains(c));
    match kind {
        _ if is_other || is_name || is_label => false,
        Sensitivity::Password => value.len() >= if has(u8::is_ascii_digit) { 6 } else { 8 },
        Sensitivity::Token if has(u8::is_ascii_digit) => {
            value.len() >= 8 && has(u8::is_ascii_alphabetic)
        }
        Sensitivity::Token => value.len() >= SHORTEST_TOKEN && !value.contains('-'),
        Sensitivity::Vague => {
            looks_random(value) && (name.contains(['_', '-']) || name.eq_ignore_ascii_case("auth"))
        }
    }
}
