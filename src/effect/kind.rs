//! The kinds of effect, which profiles and rules go by.

use serde::{Deserialize, Serialize};
use strum::{Display, IntoStaticStr, VariantArray};

/// Ordered from the mildest to the gravest.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Display,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
    pub const ALL: &[Kind] = Kind::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A broad pattern, rule or model cannot allow a grave effect: `^git` allows `git fetch`, and
    /// only a pattern with `push` in it allows `git push`.
    pub fn is_grave(self) -> bool {
        self >= Kind::Publish
    }

    /// Whether it stays in the project and is understood: a read, an edit, a build or a test.
    pub fn is_routine(self) -> bool {
        self <= Kind::Run
    }

    /// Whether it reaches beyond this machine, or is grave.
    pub fn has_stakes(self) -> bool {
        self >= Kind::Network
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
