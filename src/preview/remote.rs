//! Where a command connects to, with a git remote's name resolved to its host.

use std::collections::BTreeSet;

use super::call::KnownCall;
use super::wording::all_of;
use crate::effect::Effect;
use crate::host::{Address, Git, GitSettings, Repository};

pub fn hosts(group: &[&Effect]) -> Option<String> {
    let hosts: BTreeSet<_> =
        group.iter().map(|effect| effect.target.real_host()).collect::<Option<_>>()?;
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
    settings: GitSettings,
}

impl Remote {
    pub fn of(git: &Git, call: &KnownCall) -> Option<Remote> {
        let pushes = call.subcommand() == "push";
        // These change where it connects to, or add further places.
        let widens = call.has("-c --config --repo --recurse-submodules --recursive");
        if widens || !pushes && call.has("--all -m --multiple") {
            return None;
        }
        let branch = Repository::around(call.cwd).and_then(|repository| repository.branch());
        let settings = GitSettings::read(git)?;
        let has_default = pushes || settings.get("fetch.all").is_none();
        let default = has_default.then(|| settings.default_remote(branch.as_deref(), pushes));
        let name = call.operands.first().copied().or(default)?;
        let shown = |address| match address {
            Address::Host(host) => Some(host),
            Address::Folder => Some("a local folder".to_owned()),
            Address::Unclear => None,
        };
        let hosts = settings.addresses(name, pushes).into_iter().map(shown);
        let hosts = all_of(&hosts.collect::<Option<Vec<_>>>()?);
        let (name, shown) = match settings.remotes().any(|remote| remote == name) {
            true if call.subcommand() == "clone" => return None,
            true => (name.to_owned(), format!("{name} ({hosts})")),
            false => (String::new(), hosts),
        };
        Some(Remote { name, shown, branch, settings })
    }

    pub fn setting(&self, key: &str) -> Option<&str> {
        self.settings.get(key)
    }

    pub fn of_branch(&self, key: &str) -> Option<&str> {
        self.settings.of_branch(self.branch.as_deref(), key)
    }
}
