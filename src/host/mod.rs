//! The only door to files, git and processes for judging a command. It only reads.

mod files;
mod git;
mod git_index;
mod locate;
mod processes;
mod rebuildable;
mod walk;

pub use files::{
    FileKind, ScriptText, changed_at, ensure_no_broken_link, has_content, is_folder, kind_of,
    links_on, matching, names_in, read_data, read_script, read_text, real_path, resolve,
};
pub use git::{Git, Listing, Repository, environment_steers_git, restorable};
pub use git_index::GitIndex;
pub use locate::{locate, path_in, variable};
pub use processes::{matching_processes, processes};
pub use rebuildable::{is_beside_its_manifest, is_rebuildable};
pub use walk::{Found, Step, measure, walk};
