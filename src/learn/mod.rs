//! Proposes rules and patterns that would save questions. No check runs any of this.

pub mod generalize;
pub mod suggest;
