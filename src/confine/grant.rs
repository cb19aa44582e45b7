//! What a confined command may do beyond reading, and what it was refused.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::places::Places;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Grant {
    /// Whether it may write the project and the toolchains' caches.
    pub project: bool,
    /// Whether it runs code that was not read, for which keys and git's settings never open.
    pub runs_code: bool,
    /// Whether it may write git's settings and hooks, and the tracked files that are otherwise guarded.
    pub git_controls: bool,
    pub credentials: bool,
    pub network: Network,
    /// Whether it may connect to any Unix socket, or only to those that are listed.
    pub any_socket: bool,
    pub sockets: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// Guarded paths that a person has let it change.
    pub unguarded: Vec<PathBuf>,
    /// Other processes that it may signal.
    pub processes: BTreeSet<u32>,
    /// The programs that it starts, for the caches that they need.
    pub programs: BTreeSet<String>,
    /// What an earlier run was refused, and this one is allowed.
    pub met: BTreeSet<Need>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub enum Network {
    #[default]
    Closed,
    Only(Hosts),
    Open,
}

/// Where a supervisor lets a command connect.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Hosts {
    /// Those that the line names.
    pub named: BTreeSet<String>,
    /// Globs for those that the policy leaves open.
    pub standing: Vec<String>,
    pub loopback: bool,
    /// Whether the line connects by its text, so that the network must be open where there is no supervisor.
    pub is_needed: bool,
}

/// What a person can add to a command's boundary.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Need {
    Folder(PathBuf),
    Host(String),
    Socket(PathBuf),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Refusal {
    /// With the folder that would have to be opened.
    Write(PathBuf, PathBuf),
    Host(String),
    Socket(PathBuf),
    /// A write to what git, an agent or the gate acts on.
    Guarded {
        path: PathBuf,
        by_git: bool,
    },
    Hidden(PathBuf),
    Signal(u32),
    /// Any use of the network, where it cannot be opened by host.
    Offline,
    OwnSandbox,
    CrossesMounts(PathBuf),
}

impl Refusal {
    pub fn need(&self) -> Option<Need> {
        match self {
            Refusal::Write(_, folder) => Some(Need::Folder(folder.clone())),
            Refusal::Host(host) => Some(Need::Host(host.clone())),
            Refusal::Socket(path) => Some(Need::Socket(path.clone())),
            _ => None,
        }
    }

    /// Its cause, with the remedy where a retry is none.
    pub fn describe(&self, places: &Places) -> String {
        match self {
            Refusal::Write(path, _) => format!("writing {}", places.show(path)),
            Refusal::Host(host) => format!("connecting to {host}"),
            Refusal::Socket(path) => format!("connecting to the socket {}", places.show(path)),
            Refusal::Guarded { path, by_git: true } => format!("git's change to {} (run that git command by itself, and check what it left undone)", places.show(path)),
            Refusal::Guarded { path, .. } => format!("writing {} (a command that names it, and runs no project code, can be approved)", places.show(path)),
            Refusal::Hidden(path) => format!("reading {} (a person can list it under confine.readable)", places.show(path)),
            Refusal::Signal(id) => format!("signalling process {id} (run `kill {id}` by itself)"),
            Refusal::Offline => "using the network (fetch with a command of its own, or start the server in the same one)".to_owned(),
            Refusal::OwnSandbox => "setting up a sandbox of its own (turn that off, as with Chromium's --no-sandbox)".to_owned(),
            Refusal::CrossesMounts(path) => format!("renaming a file from another mount to {} (copy it, or set TMPDIR to a folder in the project)", places.show(path)),
        }
    }
}
