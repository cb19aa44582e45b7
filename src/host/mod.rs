//! The only door to files, git and processes for judging a command. It only reads.

mod files;
mod git;
mod locate;
mod processes;
mod walk;

pub use files::{
    FileKind, ScriptText, changed_at, ensure_no_broken_link, is_folder, kind_of, links_on,
    names_in, read_data, read_script, read_text, real_path, resolve,
};
pub use git::{Git, Listing, Repository};
pub use locate::{locate, path_in, variable};
pub use processes::{matching_processes, processes};
pub use walk::{Found, Step, measure, walk};
