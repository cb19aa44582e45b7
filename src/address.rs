//! The host in an address.

use std::net::IpAddr;

/// The host in a URL, in `user@host:path` or standing alone. `None` unless every program would agree.
pub fn host_in(text: &str) -> Option<String> {
    let is_scheme = |scheme: &str| scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    let split = text.split_once("://").filter(|(scheme, _)| is_scheme(scheme));
    let (has_scheme, rest) = split.map_or((false, text), |(_, rest)| (true, rest));
    let authority = rest.split('/').next()?;
    let authority =
        if authority.contains('@') { authority } else { authority.split(['?', '#']).next()? };
    let (user, place) = authority.split_once('@').unwrap_or(("", authority));
    let (host, port) = match place.strip_prefix('[') {
        Some(bracketed) => bracketed.split_once(']')?,
        None => place.split_at(place.find(':').unwrap_or(place.len())),
    };
    let is_plain = |text: &str, extra: &str| {
        text.chars().all(|c| c.is_ascii_alphanumeric() || "._-:".contains(c) || extra.contains(c))
    };
    // Without a scheme, `host:path` has a path there; `host:443:other` is curl's way to send traffic elsewhere.
    let port_is_plain =
        is_plain(port, if has_scheme { "" } else { "~" }) && port.matches(':').count() <= 1;
    (!host.is_empty() && is_plain(host, "") && is_plain(user, "%+") && port_is_plain)
        .then(|| host.to_ascii_lowercase())
}

/// The port of an HTTP address, which may lack its scheme. `None` for any other protocol.
pub fn http_port(text: &str) -> Option<u16> {
    let (scheme, rest) = text
        .split_once("://")
        .filter(|(scheme, _)| !scheme.contains(['/', '?']))
        .unwrap_or(("http", text));
    let usual = [("http", 80), ("https", 443), ("ws", 80), ("wss", 443)]
        .into_iter()
        .find(|(name, _)| scheme.eq_ignore_ascii_case(name))?
        .1;
    let place = rest.split(['/', '?', '#']).next()?.rsplit(['@', ']']).next()?;
    place.split_once(':').map_or(Some(usual), |(_, port)| port.parse().ok())
}

/// The other machine that a variable or an option points to, if it does. One that cannot be read is `$`.
pub fn remote_host_in(name: &str, value: &str) -> Option<String> {
    let address = match value.split_once("://") {
        Some((scheme, rest))
            if rest.starts_with('/') || scheme.ends_with("file") || scheme.contains("sqlite") =>
        {
            return None;
        }
        Some((_, rest)) => rest.split(['/', '?', ';']).next()?.rsplit('@').next()?,
        None if name.to_ascii_uppercase().trim_end_matches("NAME").ends_with("HOST")
            && !value.starts_with('/') =>
        {
            value
        }
        None => return None,
    };
    let host = host_in(address).unwrap_or("$".into());
    (!address.is_empty()
        && !is_loopback(&host)
        && host != "0.0.0.0"
        && host != "host.docker.internal")
        .then_some(host)
}

pub fn is_loopback(host: &str) -> bool {
    host == "localhost"
        || host.ends_with(".localhost")
        || host.parse().is_ok_and(|it: IpAddr| it.is_loopback())
}

/// Whether an address holds another, which the server may fetch or redirect to.
pub fn holds_address(text: &str) -> bool {
    let text = text.split_once("://").map_or(text, |(_, rest)| rest).to_ascii_lowercase();
    ["://", "=//", "%2f%2f", "%3a//"].iter().any(|mark| text.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_are_named_only_when_sure() {
        for (address, host) in [
            ("http://LocalHost:3000/a@b", Some("localhost")),
            ("http://localhost@example.com/", Some("example.com")),
            ("git@example.com:me/repo.git", Some("example.com")),
            ("http://[::1]:80/", Some("::1")),
            ("localhost?next=http://example.com", Some("localhost")),
            ("http://localhost#@example.com", None),
            ("http://example.com\\@localhost", None),
            ("http://{localhost,example.com}/", None),
            ("localhost:80:example.com:80", None),
            ("/var/run/docker.sock", None),
        ] {
            assert_eq!(host_in(address).as_deref(), host, "{address}");
        }
    }
}
