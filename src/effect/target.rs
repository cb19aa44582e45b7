//! What an effect acts on.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// The text does not show it.
    Unnamed,
    /// The path is absolute, with links followed.
    Path(PathBuf, Extent, Naming),
    /// A word, as it is written, whose value is only known when it runs.
    Computed(String),
    Host(String),
    Branch {
        host: Option<String>,
        name: String,
    },
    Package(String),
    Program(String),
    Script(String),
    /// A variable, or a key of git's settings.
    Setting(String),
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

    pub fn host(&self) -> Option<&str> {
        match self {
            Target::Host(host) | Target::Branch { host: Some(host), .. } => Some(host),
            _ => None,
        }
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
            Target::Branch { name, .. } => ("branch", name.into()),
            Target::Package(name) => ("package", name.into()),
            Target::Program(name) => ("program", name.into()),
            Target::Script(name) => ("script", name.into()),
            Target::Setting(name) => ("setting", name.into()),
        })
    }
}
