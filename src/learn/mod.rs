//! Learns from the log, from agents' rules and from their transcripts. No check runs any of this.

pub mod generalize;
pub mod import;
pub mod replay;
pub mod suggest;
pub mod translate;
