//! Judges a program that is started, and the scripts and code that it runs.

pub mod code;
pub mod containers;
mod find;
mod forges;
pub mod git;
mod git_losses;
mod hints;
pub mod hosts;
pub mod installs;
mod judged;
pub mod launch;
pub mod powershell;
pub mod recipes;
pub mod remotes;
mod scripts;
pub mod signals;
mod uncommitted;
mod versions;
mod workspaces;
