//! The hosts that a command names.

use super::launch::Reading;
use crate::analysis::Analyzer;
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, Known};
use crate::catalog::Role;
use crate::effect::Target;

/// The host in a URL, in `user@host:path` or standing alone. `None` unless every program would agree.
pub fn host_of(address: &Arg) -> Option<String> {
    let text = address.text();
    let is_scheme = |scheme: &str| scheme.chars().all(|c| c.is_ascii_alphanumeric() || c == '+');
    let (has_scheme, rest) = text
        .split_once("://")
        .filter(|(scheme, _)| is_scheme(scheme))
        .map_or((false, text), |(_, rest)| (true, rest));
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
    let is_known = !address.splits
        && (address.value.known != Known::AsNumber || !host.contains('1') || host == "127.0.0.1");
    (is_known && !host.is_empty() && is_plain(host, "") && is_plain(user, "%+") && port_is_plain)
        .then(|| host.to_ascii_lowercase())
}

/// Whether a path of scp or rsync is on another machine.
pub fn is_remote(path: &Arg) -> bool {
    path.text().split('/').next().is_some_and(|first| first.contains(':'))
}

impl Analyzer<'_> {
    /// What a command's connections lead to: at least one target.
    pub fn hosts(&mut self, reading: &Reading, state: &State) -> Vec<Target> {
        let mut hosts = Vec::new();
        for address in reading.with_role(&[Role::Url]) {
            let scheme =
                address.text().get(..5).filter(|scheme| scheme.eq_ignore_ascii_case("file:"));
            if let Some(scheme) = scheme {
                let path = address.text()[scheme.len()..].trim_start_matches("//localhost");
                self.access(Role::Read, &address.with_text(path), state);
            }
            hosts.push(
                host_of(address).filter(|_| scheme.is_none()).map_or(Target::Unnamed, Target::Host),
            );
        }
        if hosts.is_empty() { vec![Target::Unnamed] } else { hosts }
    }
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
            assert_eq!(host_of(&Arg::implied(address)).as_deref(), host, "{address}");
        }
    }
}
