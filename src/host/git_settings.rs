//! Git's settings in one folder, and where they say that a remote is.

use super::Git;
use crate::address::host_in;

/// Where one of git's URLs leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Host(String),
    Folder,
    /// It is for a helper program to interpret, or the remote is not known.
    Unclear,
}

pub struct GitSettings(String);

impl GitSettings {
    pub fn read(git: &Git) -> Option<GitSettings> {
        git.ask(&["config", "-z", "--list"]).map(GitSettings)
    }

    /// A key with no value is true.
    fn entries(&self) -> impl DoubleEndedIterator<Item = (&str, &str)> {
        self.0.split_terminator('\0').map(|entry| entry.split_once('\n').unwrap_or((entry, "true")))
    }

    fn all<'a>(&'a self, key: &str) -> Vec<&'a str> {
        self.entries().filter(|(name, _)| *name == key).map(|(_, value)| value).collect()
    }

    /// The value of `key`, which is in git's own lower case.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.all(key).pop()
    }

    pub fn of_branch(&self, branch: Option<&str>, key: &str) -> Option<&str> {
        self.get(&format!("branch.{}.{key}", branch?))
    }

    pub fn remotes(&self) -> impl Iterator<Item = &str> {
        self.entries().filter_map(|(key, _)| key.strip_prefix("remote.")?.strip_suffix(".url"))
    }

    /// The remote of a command that names none.
    pub fn default_remote(&self, branch: Option<&str>, pushes: bool) -> &str {
        let for_push = || self.of_branch(branch, "pushremote").or(self.get("remote.pushdefault"));
        pushes.then(for_push).flatten().or(self.of_branch(branch, "remote")).unwrap_or("origin")
    }

    /// Each place that is contacted for a remote's name or a URL.
    pub fn addresses(&self, remote: &str, pushes: bool) -> Vec<Address> {
        let of_remote = |key| self.all(&format!("remote.{remote}.{key}"));
        let (push_urls, mut urls) =
            (if pushes { of_remote("pushurl") } else { Vec::new() }, of_remote("url"));
        if urls.is_empty()
            && remote.contains([':', '/', '.'])
            && self.get(&format!("remotes.{remote}")).is_none()
        {
            urls.push(remote);
        }
        if urls.is_empty() || !of_remote("vcs").is_empty() || !of_remote("proxy").is_empty() {
            return vec![Address::Unclear];
        }
        let real = |url: &&str| {
            let for_push =
                (pushes && push_urls.is_empty()).then(|| self.rewritten(url, ".pushinsteadof"));
            address_of(
                &for_push
                    .flatten()
                    .or_else(|| self.rewritten(url, ".insteadof"))
                    .unwrap_or(url.to_string()),
            )
        };
        match pushes {
            true => {
                if push_urls.is_empty() { &urls } else { &push_urls }.iter().map(real).collect()
            }
            false => urls.iter().take(1).map(real).collect(),
        }
    }

    /// The longest start that a setting replaces wins.
    fn rewritten(&self, url: &str, ending: &str) -> Option<String> {
        let rules = self
            .entries()
            .filter_map(|(key, old)| Some((key.strip_prefix("url.")?.strip_suffix(ending)?, old)));
        let (new, old) =
            rules.filter(|(_, old)| url.starts_with(old)).rev().max_by_key(|(_, old)| old.len())?;
        Some(format!("{new}{}", &url[old.len()..]))
    }
}

/// It never gives anything that could be part of a credential.
fn address_of(url: &str) -> Address {
    let (scheme, address) = url.split_once("://").unwrap_or(("", url));
    let (authority, path) = address.split_once('/').unwrap_or((address, ""));
    if scheme == "file" || scheme.is_empty() && !authority.contains(':') {
        return Address::Folder;
    }
    // Any other scheme, like `helper::address`, is for another program. A password may hold a slash.
    let is_git_s = matches!(scheme, "" | "https" | "http" | "ssh" | "git" | "git+ssh");
    host_in(url)
        .filter(|_| is_git_s && !url.contains("::") && !path.contains('@'))
        .map_or(Address::Unclear, Address::Host)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn urls_give_their_host_and_no_credential() {
        let host = || Address::Host("example.com".into());
        for (url, address) in [
            ("https://me:hunter2@example.com:8443/a.git", host()),
            ("git@example.com:me/a.git", host()),
            ("../a:b.git", Address::Folder),
            ("https://token:with/slash@example.com/a.git", Address::Unclear),
            ("https://example.org#@example.com/a.git", Address::Unclear),
            ("ext::ssh example.com", Address::Unclear),
        ] {
            assert_eq!(address_of(url), address, "{url}");
        }
    }
}
