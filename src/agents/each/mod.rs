//! One file for each agent. A new one also needs a row here, and its hook's files in `places/agents.rs`.

pub mod claude;
mod codex;
mod connectonion;
mod copilot;
mod cursor;
mod gemini;
mod opencode;
mod pi;

use clap::builder::PossibleValue;

use super::description::Agent;

pub static AGENTS: [&Agent; 8] = [
    &claude::AGENT,
    &codex::AGENT,
    &gemini::AGENT,
    &copilot::AGENT,
    &cursor::AGENT,
    &pi::AGENT,
    &opencode::AGENT,
    &connectonion::AGENT,
];

impl clap::ValueEnum for &'static Agent {
    fn value_variants<'a>() -> &'a [Self] {
        &AGENTS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}
