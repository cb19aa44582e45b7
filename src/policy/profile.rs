//! Profiles: which effects need no question.

use serde::Deserialize;

use super::Verdict;
use crate::effect::Kind;

/// Ordered from the strictest.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Deserialize,
    clap::ValueEnum,
    strum::Display,
)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum Profile {
    /// Ask about everything
    #[default]
    Manual,
    /// Allow reading
    ReadOnly,
    /// Also allow edits in the project, builds, tests and scripts
    Developer,
    /// Also allow programs that the catalog lacks
    Guard,
}

impl Profile {
    pub fn verdict(self, kind: Kind) -> Verdict {
        let gravest_allowed = match self {
            Profile::Manual => None,
            Profile::ReadOnly => Some(Kind::Read),
            Profile::Developer => Some(Kind::Run),
            Profile::Guard => Some(Kind::Unknown),
        };
        match kind {
            Kind::Disaster => Verdict::Block,
            _ if Some(kind) <= gravest_allowed => Verdict::Allow,
            _ => Verdict::Ask,
        }
    }
}
