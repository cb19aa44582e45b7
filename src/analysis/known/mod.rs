//! What is known at one point of a line: values, sets of files, and the state of the shell.

pub mod file_set;
pub mod state;
pub mod value;
