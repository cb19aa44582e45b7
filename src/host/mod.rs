//! The only door to files and git for judging a command. It only reads.

mod files;
mod git;
mod locate;
mod walk;

pub use files::{FileKind, kind_of, names_in, read_text, resolve};
pub use git::{Git, Repository};
pub use locate::{is_exported, locate};
pub use walk::{Found, Step, walk};
