//! The host in an address.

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
