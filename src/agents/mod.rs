//! Coding agents: their hook formats, and the files that make them call the gate. No policy is here.
//!
//! `description` says what must be known of an agent, and `each` has that for each one. `respond` takes
//! a hook's `payload` through the gate to a `reply`. `wiring` says what to install, `program` by which path, and `setup` does it.
//! `permissions` reads the agents' own rules.

mod description;
mod each;
mod hook_line;
pub mod launcher;
mod payload;
pub mod permissions;
mod program;
mod reply;
mod respond;
pub mod setup;
pub mod superseded;
mod tools;
mod wiring;

pub use description::{Agent, OwnChannel};
pub use each::AGENTS;
pub use each::claude::has_own_sandbox;
pub use payload::{HookEvent, Payload};
pub use program::kept_path;
pub use reply::Reply;
pub use respond::{respond, sender_of, worded};
pub use wiring::Wiring;
