//! What an effect does to its target.

use serde::{Deserialize, Serialize};

use super::kind::Kind;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Action {
    /// Sees a name, size or checksum, and no content.
    List,
    Read,
    Copy,
    /// Hands a path to code whose use of it is not known.
    Pass,
    Link,
    Create,
    Overwrite,
    Edit,
    /// Appends, sets a mode, or changes in a way that is not told apart.
    Change,
    /// Writes into a folder, at any depth.
    Unpack,
    Format,
    Move,
    Delete,
    /// Throws work away without deleting its file, as `git reset --hard` does.
    Discard,
    Run,
    Set,
    /// Puts the variables of a file into the environment.
    Load,
    Signal,
    Serve,
    Connect,
    Fetch,
    Install,
    Push,
    Publish,
    Unknown,
}

impl Action {
    /// The grave kind that this action has by its nature. A push may be forced too, but is not by nature.
    pub fn own_grave_kind(self) -> Option<Kind> {
        match self {
            Action::Push | Action::Publish => Some(Kind::Publish),
            Action::Delete | Action::Discard | Action::Overwrite | Action::Move => {
                Some(Kind::Destroy)
            }
            Action::Signal => Some(Kind::System),
            Action::Load => Some(Kind::Secret),
            _ => None,
        }
    }

    /// For an effect of which no more is known than its kind.
    pub fn usual_for(kind: Kind) -> Action {
        match kind {
            Kind::Read | Kind::Secret => Action::Read,
            Kind::Write | Kind::System | Kind::Tamper | Kind::Disaster => Action::Change,
            Kind::Run => Action::Run,
            Kind::Network => Action::Connect,
            Kind::Publish | Kind::ForcePush => Action::Publish,
            Kind::Destroy => Action::Discard,
            Kind::Unknown | Kind::Opaque => Action::Unknown,
        }
    }
}
