//! The only door to files, git and processes for judging a command. It only reads.

mod files;
mod git;
mod locate;
mod processes;
mod walk;

pub use files::{
    FileKind, is_folder, kind_of, names_in, read_script, read_text, real_path, resolve,
};
pub use git::{Git, Repository};
pub use locate::{is_exported, locate};
pub use processes::{matching_processes, processes};
pub use walk::{Found, Step, measure, walk};
