//! Works out what a word of the shell expands to.

pub mod arithmetic;
pub mod braces;
pub mod expand;
pub mod globs;
pub mod parameter;
pub mod zsh;
