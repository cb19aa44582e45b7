//! What an effect acts on.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The text does not show it.
    Unnamed,
    /// The path is absolute, with links followed.
    Path(PathBuf, Extent, Naming),
    /// A word, as it is written, whose value is only known when it runs.
    Computed(String),
    Host(String),
    Remote(Box<Remote>),
    /// The first of the files that steer an install or a container to have uncommitted changes, and a digest
    /// of them all.
    Changed(PathBuf, String),
    Processes(Arc<Processes>),
    Package(String),
    Program(String),
    Script(String),
    /// A variable, or a key of git's settings.
    Setting(String),
}

/// A repository elsewhere, or a resource of an API.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Remote {
    /// A git remote, a forge's `owner/name` or an API's path. Empty for the project's own repository on its forge.
    pub name: String,
    /// Where it really is, if that is known.
    pub host: Option<String>,
    /// What the text has in the host's place, which for git may be a remote's name.
    pub written: Option<String>,
    /// Where a push goes.
    pub branch: Option<Branch>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Branch {
    Named(String),
    /// Several, or one that is only known when it runs.
    Any,
}

/// How a command picks the processes to signal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Processes {
    /// One that the line itself has put in the background.
    Job,
    Ids(Vec<u32>),
    Port {
        number: u16,
        with_clients: bool,
    },
    /// As `pgrep` does with these flags.
    Matching(Vec<String>, String),
    Named(String),
    All(Vec<Processes>),
}

/// How much is touched of what lies at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Extent {
    /// The one file or folder.
    File,
    /// It and all that it holds.
    Tree,
    /// Whichever files a search finds in it.
    Found,
}

/// How the command names a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Naming {
    Exact,
    /// By a glob, which may match other files next time.
    Matched,
    /// With a computed stretch, as in `out-$n.log`, so the path only stands in for the real one.
    Partly(String),
}

impl Target {
    pub fn at(path: &Path, extent: Extent) -> Target {
        Target::Path(path.to_owned(), extent, Naming::Exact)
    }

    pub fn of_host(host: Option<String>) -> Target {
        host.map_or(Target::Unnamed, Target::Host)
    }

    pub fn path(&self) -> Option<&Path> {
        if let Target::Path(path, ..) = self { Some(path) } else { None }
    }

    /// The path, if what lies under it is touched too.
    pub fn tree(&self) -> Option<&Path> {
        self.path().filter(|_| !matches!(self, Target::Path(_, Extent::File, _)))
    }

    /// The host as the text names it.
    pub fn host(&self) -> Option<&str> {
        match self {
            Target::Host(host) => Some(host),
            Target::Remote(remote) => remote.written.as_deref(),
            _ => None,
        }
    }

    /// The host that is really contacted.
    pub fn real_host(&self) -> Option<&str> {
        if let Target::Remote(remote) = self { remote.host.as_deref() } else { self.host() }
    }

    pub fn branch(&self) -> Option<&Branch> {
        if let Target::Remote(remote) = self { remote.branch.as_ref() } else { None }
    }

    /// Whether it is a path or a host, which a rule can name.
    pub fn is_located(&self) -> bool {
        self.path().is_some() || self.host().is_some()
    }

    /// Its type and its name, as JSON and stored approvals have them.
    pub fn named(&self) -> Option<(&'static str, Cow<'_, str>)> {
        Some(match self {
            Target::Unnamed => return None,
            Target::Path(.., Naming::Partly(name)) | Target::Computed(name) => {
                ("computed", name.into())
            }
            Target::Path(path, Extent::File, _) => ("file", path.to_string_lossy()),
            Target::Path(path, Extent::Tree, _) => ("tree", path.to_string_lossy()),
            Target::Path(path, Extent::Found, _) => ("found-in", path.to_string_lossy()),
            Target::Host(name) => ("host", name.into()),
            Target::Remote(remote) => match &remote.branch {
                Some(Branch::Named(name)) => ("branch", name.into()),
                _ => ("host", remote.host.as_ref().or(remote.written.as_ref())?.into()),
            },
            Target::Changed(path, _) => ("changed-file", path.to_string_lossy()),
            Target::Processes(processes) => ("processes", processes.to_string().into()),
            Target::Package(name) => ("package", name.into()),
            Target::Program(name) => ("program", name.into()),
            Target::Script(name) => ("script", name.into()),
            Target::Setting(name) => ("setting", name.into()),
        })
    }
}
