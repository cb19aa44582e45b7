//! Profiles: which effects need no question.

use serde::{Deserialize, Serialize};

use crate::effect::{Action, Circumstance, Effect, Kind};

/// Each up to `developer` allows less than those after it.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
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
    /// As developer, and all else that stays on this machine and can be undone
    Autopilot,
    /// As developer, and programs that the catalog lacks
    Guard,
}

/// Something that a profile allows beyond its kinds, in the terms of a rule.
pub struct Allowance {
    pub effect: Kind,
    pub action: Option<Action>,
    pub when: Circumstance,
}

const fn allow(effect: Kind, action: Option<Action>, when: Circumstance) -> Allowance {
    Allowance { effect, action, when }
}

const AUTOPILOT: &[Allowance] = &[
    allow(Kind::Network, Some(Action::Fetch), Circumstance::KnownHost),
    allow(Kind::Network, Some(Action::Install), Circumstance::Declared),
    allow(Kind::System, None, Circumstance::Declared),
    allow(Kind::Network, None, Circumstance::Loopback),
    allow(Kind::Publish, None, Circumstance::Loopback),
    allow(Kind::Network, None, Circumstance::LocalDaemon),
    allow(Kind::System, Some(Action::Signal), Circumstance::OwnProcess),
    allow(Kind::Destroy, None, Circumstance::Undoable),
    allow(Kind::System, None, Circumstance::NewWorktree),
    allow(Kind::Unknown, Some(Action::Set), Circumstance::PlainVariable),
    allow(Kind::Opaque, None, Circumstance::Toolchain),
    allow(Kind::Secret, Some(Action::Load), Circumstance::LocalEnvFile),
    allow(Kind::Unknown, Some(Action::Run), Circumstance::Confined),
];

impl Profile {
    /// The kinds that it allows whatever the circumstances.
    pub fn kinds(self) -> &'static [Kind] {
        match self {
            Profile::Manual => &[],
            Profile::ReadOnly => &[Kind::Read],
            Profile::Developer | Profile::Autopilot => &[Kind::Read, Kind::Write, Kind::Run],
            Profile::Guard => &[Kind::Read, Kind::Write, Kind::Run, Kind::Unknown],
        }
    }

    pub fn allowances(self) -> &'static [Allowance] {
        if self == Profile::Autopilot { AUTOPILOT } else { &[] }
    }

    pub fn allows(self, effect: &Effect) -> bool {
        let fits = |allowed: &Allowance| {
            allowed.effect == effect.kind
                && allowed.action.is_none_or(|action| action == effect.action)
                && effect.circumstance == Some(allowed.when)
        };
        self.kinds().contains(&effect.kind) || self.allowances().iter().any(fits)
    }

    /// `autopilot` and `guard` each allow something that the other does not.
    pub fn is_stricter_than(self, other: Profile) -> bool {
        self < other && self <= Profile::Developer
    }
}
