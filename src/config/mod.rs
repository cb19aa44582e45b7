//! Layers of settings, checked and merged into one policy.

mod edit;
pub mod json;
mod keys;
mod layer;
mod merge;
mod rules;
mod settings;

pub use edit::{add_rules, remove_rules, rules_in, set};
pub use keys::{KEYS, Key, Type};
pub use merge::{Config, Options};
pub use rules::is_valid as is_valid_rule;
pub use settings::{
    Backend, ChatId, NotifySettings, Requirement, RmGuardSettings, Settings, UndoSettings,
};
