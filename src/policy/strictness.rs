//! How much auto-accept's model may approve.

use serde::{Deserialize, Serialize};

use crate::effect::Kind;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "lowercase")]
pub enum Strictness {
    #[default]
    Strict,
    Permissive,
}

impl Strictness {
    pub fn admits(self, kind: Kind) -> bool {
        match kind {
            Kind::Run | Kind::Unknown => true,
            Kind::Write | Kind::Network => self == Strictness::Permissive,
            _ => false,
        }
    }
}
