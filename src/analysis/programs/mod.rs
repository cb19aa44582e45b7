//! Judges a program that is started, and the scripts and code that it runs.

pub mod code;
pub mod find;
pub mod git;
mod git_losses;
pub mod hosts;
pub mod judged;
pub mod launch;
pub mod powershell;
pub mod recipes;
pub mod scripts;
pub mod versions;
