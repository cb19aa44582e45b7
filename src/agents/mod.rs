//! Coding agents: their hook formats, and the files that make them call the gate.
//!
//! `request` and `tools` read a hook's input, `respond` takes it through the gate, and `reply`
//! words the answer. `wiring` says what to install where, and `setup` does it.

mod codex;
mod hook_line;
mod reply;
mod request;
mod respond;
pub mod setup;
pub mod superseded;
mod tools;
mod wiring;

use std::fmt;

pub use reply::Reply;
pub use request::{Event, Request};
pub use respond::respond;
pub use wiring::Wiring;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Gemini,
    Copilot,
    Cursor,
    Pi,
    Opencode,
    Connectonion,
}

impl Agent {
    /// Whether code of ours runs within the agent, and calls the hook.
    fn has_plugin(self) -> bool {
        matches!(self, Agent::Pi | Agent::Opencode | Agent::Connectonion)
    }

    pub fn name(self) -> &'static str {
        ["claude", "codex", "gemini", "copilot", "cursor", "pi", "opencode", "connectonion"]
            [self as usize]
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}
