//! Finds credentials in text of any kind: a config file, a URL, JSON, SQL, code.

use super::names::{Sensitivity, naming};
use super::values::{SHORTEST_TOKEN, is_plain, is_real, is_stand_in, is_token, looks_random};
use crate::effect::Span;
use crate::text::{is_alphanumeric_or, is_digits, is_listed};

/// Addresses whose last part is the credential.
const WEBHOOKS: [&str; 4] = [
    "hooks.slack.com/",
    "discord.com/api/webhooks/",
    "discordapp.com/api/webhooks/",
    "hooks.zapier.com/",
];
/// The names under which a URL's query holds a credential, besides those that say so.
const QUERY_NAMES: &str = "sig signature x-amz-signature x-goog-signature key";
const SCHEMES: [&str; 6] = ["bearer ", "basic ", "token ", "digest ", "apikey ", "bot "];

/// A stretch that may be a credential.
pub struct Suspect<'a> {
    pub span: Span,
    value: &'a str,
    /// What it is called, unless its own shape gives it away.
    name: Option<&'a str>,
}

impl Suspect<'_> {
    /// Masking errs towards hiding. A question must not be raised over a placeholder.
    pub fn is_real(&self) -> bool {
        self.name.map_or_else(|| !is_stand_in(self.value), |name| is_real(name, self.value))
    }
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

pub fn suspects(text: &str) -> impl Iterator<Item = Suspect<'_>> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    let words = std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(is_word)?;
        at = start + bytes[start..].iter().take_while(|byte| is_word(byte)).count();
        Some(start..at)
    });
    words.flat_map(move |word| {
        let shaped = by_shape(text, &word).into_iter().map(|span| (span, None));
        let named = by_name(text, &word).map(|span| (span, Some(&text[word])));
        shaped.chain(named).map(|(span, name)| Suspect { value: &text[span.clone()], span, name })
    })
}

/// Where `part`, which is a slice of `text`, lies in it.
pub fn span_in(text: &str, part: &str) -> Span {
    let start = part.as_ptr() as usize - text.as_ptr() as usize;
    start..start + part.len()
}

/// `text` up to the first character that `ends` it. No credential is longer than a few kilobytes.
fn until(text: &str, ends: impl Fn(char) -> bool) -> &str {
    text[..text.floor_char_boundary(4096)].split(ends).next().unwrap_or_default()
}

fn ends_value(c: char) -> bool {
    c.is_whitespace() || "'\"`;&|,()<>}\\".contains(c)
}

/// `value` without what would be a further command, were it shell text.
pub fn before_next_command(value: &str) -> &str {
    let operator = value.find([';', '&', '|']).filter(|&at| at == 0 || value.contains(' '));
    let ends = [operator, value.find("$("), value.find('\n')];
    value[..ends.into_iter().flatten().min().unwrap_or(value.len())].trim_end()
}

fn by_shape(text: &str, word: &Span) -> Vec<Span> {
    let (own, rest) = (&text[word.clone()], &text[word.end..]);
    let found = if own.len() >= SHORTEST_TOKEN && is_token(own) {
        vec![own]
    } else if let Some(address) = rest.strip_prefix("://") {
        in_address(until(address, |c| c.is_whitespace() || "'\"`<>|;".contains(c)))
            .into_iter()
            .collect()
    } else if own.ends_with("-BEGIN") {
        key_block(rest)
    } else if rest.starts_with(":AA") && is_digits(own.trim_start_matches("bot")) {
        // A Telegram bot's token.
        vec![until(&rest[1..], |c| !c.is_ascii() || !is_word(&(c as u8)))]
    } else if own.eq_ignore_ascii_case("cookie") && rest.starts_with(": ") {
        let cookies = until(&rest[2..], |c| "'\"\n".contains(c)).split("; ");
        let pairs = cookies
            .map_while(|cookie| cookie.split_once('=').filter(|(name, _)| !name.contains(' ')));
        pairs.map(|(_, value)| until(value, ends_value)).collect()
    } else {
        Vec::new()
    };
    let literal = found.into_iter().filter(|part| !part.is_empty() && !part.starts_with('$'));
    literal.map(|part| span_in(text, part)).collect()
}

/// The password, token or webhook key in what follows `://`.
fn in_address(address: &str) -> Option<&str> {
    if WEBHOOKS.iter().any(|start| address.starts_with(start)) {
        return until(address, |c| c == '?' || ends_value(c))
            .rsplit('/')
            .find(|part| !part.is_empty());
    }
    let user = until(address, |c| c == '/').rsplit_once('@').or(address.split_once('@'))?.0;
    match user.split_once(':') {
        // `host:8080/@scope/name` has no user.
        Some((name, password))
            if name.contains('/')
                || password
                    .split_once('/')
                    .is_some_and(|(port, _)| is_digits(port) || port.starts_with(['$', '\0'])) =>
        {
            None
        }
        Some((token, "" | "x-oauth-basic")) => {
            Some(token).filter(|token| token.len() >= SHORTEST_TOKEN)
        }
        Some((_, password)) => Some(password),
        None => {
            Some(user).filter(|user| user.len() >= SHORTEST_TOKEN && !user.contains(['/', '.']))
        }
    }
}

/// The lines of a private key, which follow `-----BEGIN`.
fn key_block(rest: &str) -> Vec<&str> {
    let Some((_, body)) = rest[..rest.floor_char_boundary(16 << 10)]
        .split_once("-----")
        .filter(|(label, _)| label.len() < 40 && label.contains("PRIVATE KEY"))
    else {
        return Vec::new();
    };
    let is_base64 = |line: &&str| is_alphanumeric_or("+/=", line);
    let lines = body.split("-----").next().unwrap_or_default().split(['\n', '\r']);
    lines.flat_map(|line| line.split("\\n")).map(str::trim).filter(is_base64).collect()
}

/// `value` without a start such as `Bearer `, which is no secret.
pub fn after_scheme(value: &str) -> &str {
    let rest = |scheme: &&str| {
        value.split_at_checked(scheme.len()).filter(|(start, _)| start.eq_ignore_ascii_case(scheme))
    };
    SCHEMES.iter().find_map(rest).map_or(value, |(_, rest)| rest)
}

/// The value that follows a telling name.
fn by_name(text: &str, word: &Span) -> Option<Span> {
    let (before, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    let (value, is_tight) = after_separator(before, name, rest)?;
    let in_query = before.ends_with(['?', '&'])
        && is_tight
        && is_listed(QUERY_NAMES, &name.to_ascii_lowercase());
    let kind =
        if in_query || name == "BY" || name == "by" { Sensitivity::Token } else { naming(name)? };
    // requests' `auth=("me", "password")`.
    let tuple = value.strip_prefix('(').filter(|_| name == "auth");
    let pair = tuple.and_then(|pair| until(pair, |c| c == ')').split_once(','));
    let value = pair.map_or(value, |(_, password)| password.trim_start()).trim_start_matches('\\');
    let quote = value.chars().next().filter(|c| "'\"".contains(*c));
    let value = &value[quote.map_or(0, char::len_utf8)..];
    let scheme = value.len() - after_scheme(value).len();
    let found = match quote {
        Some(quote) => {
            before_next_command(until(&value[scheme..], |c| c == quote)).trim_end_matches('\\')
        }
        None => until(&value[scheme..], ends_value),
    };
    let after = &text[span_in(text, found).end..];
    // In `token: reads a file` and `token = await get()`, the first word is not a value.
    let is_bare_value = || {
        let next = after.trim_start_matches([' ', '\t']).chars().next();
        let stands_alone = is_tight || scheme > 0 || next.is_none_or(|c| c == '#' || ends_value(c));
        let is_field = |field: &str| {
            naming(field).is_some() && field.chars().all(|c| c.is_ascii_alphabetic() || c == '_')
        };
        let is_member = found
            .rsplit_once('.')
            .is_some_and(|(_, field)| is_field(field) && !looks_random(found));
        let is_expression = after.starts_with('(') || found.contains('[') || is_member;
        let is_code = is_expression || found.eq_ignore_ascii_case(name);
        stands_alone && !is_code
    };
    let is_variable = is_tight && !name.contains(char::is_lowercase);
    let is_telling =
        kind > Sensitivity::Vague || pair.is_some() || is_variable || looks_random(found);
    let is_literal =
        !is_plain(found) && !found.starts_with(['$', '{', '<', '\0']) && !found.starts_with("%s");
    // Cutting `Authorization:token $T` at its space leaves only the scheme.
    let is_scheme =
        name.eq_ignore_ascii_case("authorization") && after_scheme(&format!("{found} ")).is_empty();
    (is_telling && is_literal && !is_scheme && (quote.is_some() || is_bare_value()))
        .then(|| span_in(text, found))
}

/// Where a value would start if `name` had one, and whether nothing but its separator lies between.
fn after_separator<'a>(before: &str, name: &str, rest: &'a str) -> Option<(&'a str, bool)> {
    let closed = rest.trim_start_matches(['\\', '"', '\'', ']']);
    let after = closed.trim_start_matches([' ', '\t']);
    let is = |word: &str| name.eq_ignore_ascii_case(word);
    let follows = |word: &str| {
        let end = before.len().checked_sub(word.len()).and_then(|at| before.get(at..));
        end.is_some_and(|end| end.eq_ignore_ascii_case(word))
    };
    if after.starts_with("==") || after.starts_with("::") || after.starts_with("://") {
        None
    } else if let Some(value) =
        [":=", "=>", "=", ":"].iter().find_map(|separator| after.strip_prefix(separator))
    {
        let start = value.trim_start_matches([' ', '\t']);
        // `A= b` sets nothing.
        let is_tight = rest.starts_with('=') && !rest.starts_with("=>");
        (!is_tight || start.len() == value.len()).then_some((start, is_tight)).filter(|_| !is("by"))
    } else if before.ends_with('<') && rest.starts_with('>') {
        Some((&rest[1..], true))
    } else if let Some(setting) =
        closed.trim_start_matches([' ', '\n', '\r', ',', '"']).strip_prefix("value")
    {
        // `name: DB_PASSWORD`, then `value: …`.
        after_separator("", "value", setting).filter(|_| setting.starts_with([':', '=', '"']))
    } else if !rest.starts_with(' ') {
        None
    } else if is("by") && follows("identified ") || is("password") && after.starts_with('\'') {
        // SQL.
        Some((after, true))
    } else {
        let near = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
        let line = || near.rsplit('\n').next().unwrap_or_default();
        let in_netrc = name == "password"
            && (line().trim().is_empty()
                || line().contains("machine ") && line().contains(" login "));
        let is_bearer = name == "Bearer"
            && until(after, ends_value).contains(|c: char| !c.is_ascii_lowercase());
        (in_netrc || is_bearer).then_some((after, is_bearer))
    }
}
