//! Text to an unresolved tree. This is the only code that knows the parser, rable.

mod lower;
mod pieces;
mod powershell;
mod script;
mod tree;

use anyhow::ensure;
use clap::ValueEnum;
use serde::{Deserialize, Serialize};

pub use powershell::{is_parameter, parse as parse_powershell};
pub use script::parse;
pub use tree::*;

/// The language that a command is written in.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    ValueEnum,
    Serialize,
    Deserialize,
)]
#[serde(rename_all = "kebab-case")]
pub enum Shell {
    #[default]
    Bash,
    Zsh,
    // For an agent that does not say which of the two it will use.
    #[value(skip)]
    BashOrZsh,
    Powershell,
}

/// How deeply commands and expansions may nest.
pub const MOST_NESTING: usize = 64;

/// Bytes that may be parsed again in search of where a substitution or the valid text ends.
const REPARSE_ALLOWANCE: usize = 4 << 20;

/// Whether parsing `source` is sure to be quick, and to need little stack.
pub fn is_light(source: &str) -> bool {
    // Each level of nesting takes at least one of these.
    source.len() <= 2048 && source.bytes().filter(|byte| b"({`!;&|\n".contains(byte)).count() <= 48
}

pub fn too_deep() -> String {
    format!("nests more than {MOST_NESTING} levels deep")
}

pub fn ensure_no_nul(command: &str) -> anyhow::Result<()> {
    let has_nul = command.contains('\0');
    ensure!(!has_nul, "the command holds a NUL byte, which shells read in different ways");
    Ok(())
}
