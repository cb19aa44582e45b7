//! The only door to files, git and processes for judging a command. It only reads.

mod files;
mod git;
mod git_index;
mod git_settings;
mod locate;
mod processes;
mod rebuildable;
mod sockets;
mod standstill;
mod walk;

pub use files::{
    FileKind, ScriptText, changed_at, ensure_no_broken_link, has_content, is_folder, kind_of,
    links_on, matching, names_in, read_data, read_script, read_text, real_path, resolve,
};
pub use git::{Git, Listing, Repository, environment_steers_git, restorable};
pub use git_index::GitIndex;
pub use git_settings::{Address, GitSettings};
pub use locate::{further_root, locate, path_in, private_folder, shared_root, variable};
pub use processes::{Process, names_of, picked_by};
pub use rebuildable::{is_beside_its_manifest, is_rebuildable};
pub use sockets::is_forwarded;
pub use standstill::assume_standstill;
pub use walk::{Found, Step, measure, walk};
