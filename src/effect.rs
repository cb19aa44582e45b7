//! The shared vocabulary: what a command can do, and where its text says so.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// A range of bytes in a command's text.
pub type Span = Range<usize>;

/// Ordered from the mildest to the gravest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Read,
    Write,
    Run,
    Unknown,
    Network,
    Publish,
    ForcePush,
    Destroy,
    Secret,
    System,
    Opaque,
    Tamper,
    Disaster,
}

impl Kind {
    pub const ALL: [Kind; 13] = [
        Kind::Read,
        Kind::Write,
        Kind::Run,
        Kind::Unknown,
        Kind::Network,
        Kind::Publish,
        Kind::ForcePush,
        Kind::Destroy,
        Kind::Secret,
        Kind::System,
        Kind::Opaque,
        Kind::Tamper,
        Kind::Disaster,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Read => "read",
            Kind::Write => "write",
            Kind::Run => "run",
            Kind::Unknown => "unknown",
            Kind::Network => "network",
            Kind::Publish => "publish",
            Kind::ForcePush => "force-push",
            Kind::Destroy => "destroy",
            Kind::Secret => "secret",
            Kind::System => "system",
            Kind::Opaque => "opaque",
            Kind::Tamper => "tamper",
            Kind::Disaster => "disaster",
        }
    }

    /// A grave effect is allowed only by something that spells it out.
    pub fn is_grave(self) -> bool {
        self >= Kind::Publish
    }

    /// This kind and those stacked under it: a forced push also publishes and connects.
    pub fn stack(self) -> impl Iterator<Item = Kind> {
        std::iter::successors(Some(self), |kind| match kind {
            Kind::ForcePush => Some(Kind::Publish),
            Kind::Publish => Some(Kind::Network),
            _ => None,
        })
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What an effect acts on, where the text shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Target {
    #[default]
    Unnamed,
    /// One file or folder, as an absolute path with links followed.
    File(PathBuf),
    /// A folder and all that it holds.
    Tree(PathBuf),
    Host(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub kind: Kind,
    /// A phrase with the command as its subject: "deletes src".
    pub summary: String,
    /// The word that brings the effect, in the text of the part that has it.
    pub cause: Span,
    pub target: Target,
    /// The cause is a redirect: its operator and its file.
    pub by_redirect: bool,
    /// The script line or recipe that the effect was found in: "Makefile:5: git clean -fdx".
    pub origin: Option<String>,
}

impl Effect {
    /// One that acts on nothing named, and is in no script.
    pub fn new(kind: Kind, summary: impl Into<String>, cause: Span) -> Effect {
        let (summary, target) = (summary.into(), Target::Unnamed);
        Effect { kind, summary, cause, target, by_redirect: false, origin: None }
    }
}
