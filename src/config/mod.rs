//! Layers of settings, checked and merged into one policy.

mod edit;
mod keys;
mod layer;
pub mod lists;
mod merge;
mod rules;
mod settings;

pub use edit::{append_rule, set};
pub use keys::{KEYS, Key, Type};
pub use merge::{Config, Options};
pub use settings::Settings;
