//! How much auto-accept's model may approve.

use serde::{Deserialize, Serialize};

use crate::effect::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strictness {
    Strict,
    Permissive,
}

impl Strictness {
    pub fn name(self) -> &'static str {
        ["strict", "permissive"][self as usize]
    }

    pub fn admits(self, kind: Kind) -> bool {
        match kind {
            Kind::Run | Kind::Unknown => true,
            Kind::Write | Kind::Network => self == Strictness::Permissive,
            _ => false,
        }
    }
}
