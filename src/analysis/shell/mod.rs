//! Follows the shell from one command to the next.

pub mod builtins;
pub mod choices;
mod declarations;
pub mod flow;
pub mod nested;
pub mod output;
pub mod redirects;
pub mod simple;
pub mod traps;
pub mod variables;
