//! Where a command connects to, with a git remote's name resolved to its host.

use std::collections::BTreeSet;

use super::call::KnownCall;
use super::wording::all_of;
use crate::address::host_in;
use crate::effect::Effect;
use crate::host::{Git, Repository};

pub fn hosts(group: &[&Effect]) -> Option<String> {
    let hosts: BTreeSet<_> =
        group.iter().map(|effect| effect.target.host()).collect::<Option<_>>()?;
    Some(format!("contacts {}", all_of(&Vec::from_iter(hosts))))
}

/// The remote that a git command talks to.
pub struct Remote {
    /// Empty if the command gives a URL.
    pub name: String,
    /// "origin (example.com)"
    pub shown: String,
    /// The branch that is checked out.
    pub branch: Option<String>,
    settings: String,
}

impl Remote {
    pub fn of(git: &Git, call: &KnownCall) -> Option<Remote> {
        let subcommand = call.subcommand();
        let pushes = subcommand == "push";
        // These change where it connects to, or add further places.
        let widens = call.has("-c --config --repo --recurse-submodules --recursive");
        if widens || !pushes && call.has("--all -m --multiple") {
            return None;
        }
        let branch = Repository::around(call.cwd).and_then(|repository| repository.branch());
        let settings = git.ask(&["config", "-z", "--list"])?;
        let mut remote = Remote { name: String::new(), shown: String::new(), branch, settings };
        let name =
            call.operands.first().copied().or_else(|| remote.default_name(pushes))?.to_owned();
        if name.contains([':', '/']) && remote.setting(&format!("remote.{name}.url")).is_none() {
            // A `url.*.insteadOf` setting may send it elsewhere.
            let is_rewritten = remote.settings.split('\0').any(|entry| entry.starts_with("url."));
            remote.shown = host_of(&name).filter(|_| !is_rewritten)?;
            return Some(remote);
        }
        let which: &[_] = if pushes { &["--push", "--all"] } else { &[] };
        let urls = git.ask(&[&["remote", "get-url"], which, &["--", &name]].concat());
        let urls = urls.filter(|_| subcommand != "clone")?;
        let hosts = urls.lines().map(host_of).collect::<Option<Vec<_>>>()?;
        remote.shown = format!("{name} ({})", all_of(&hosts));
        remote.name = name;
        Some(remote)
    }

    fn default_name(&self, pushes: bool) -> Option<&str> {
        let for_push = || self.of_branch("pushremote").or(self.setting("remote.pushdefault"));
        let name = pushes.then(for_push).flatten().or(self.of_branch("remote")).unwrap_or("origin");
        (pushes || self.setting("fetch.all").is_none()).then_some(name)
    }

    /// The value of `key`, which is in git's own lower case. A key with no value is true.
    pub fn setting(&self, key: &str) -> Option<&str> {
        let entries =
            self.settings.rsplit('\0').map(|it| it.split_once('\n').unwrap_or((it, "true")));
        entries.into_iter().find_map(|(name, value)| (name == key).then_some(value))
    }

    pub fn of_branch(&self, key: &str) -> Option<&str> {
        self.setting(&format!("branch.{}.{key}", self.branch.as_ref()?))
    }
}

/// The host in one of git's URLs, and never anything that could be part of a credential.
fn host_of(url: &str) -> Option<String> {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    if url.starts_with("file://") || address == url && !authority.contains(':') {
        return Some("a local folder".to_owned());
    }
    // `helper::address` is for another program to interpret, and a password may hold a slash.
    host_in(url).filter(|_| !url.contains("::") && !path.contains('@'))
}

#[cfg(test)]
mod tests {
    use super::host_of;

    #[test]
    fn urls_give_their_host_and_no_credential() {
        for (url, host) in [
            ("https://me:hunter2@example.com:8443/a.git", Some("example.com")),
            ("git@example.com:me/a.git", Some("example.com")),
            ("../a:b.git", Some("a local folder")),
            ("https://token:with/slash@example.com/a.git", None),
            ("https://example.org#@example.com/a.git", None),
            ("ext::ssh example.com", None),
        ] {
            assert_eq!(host_of(url).as_deref(), host, "{url}");
        }
    }
}
