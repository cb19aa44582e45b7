//! Judges what is done to files.

pub mod changes;
pub mod deletes;
pub mod found_files;
pub mod guarded;
pub mod paths;
pub mod reads;
pub mod scratch;
pub mod secrets;
pub mod tool;
pub mod transfers;
pub mod writes;
