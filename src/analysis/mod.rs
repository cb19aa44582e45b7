//! Works out a command's effects.

pub mod readers;
