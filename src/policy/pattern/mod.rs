//! Users' regular expressions, and what they cover.

pub mod coverage;
pub mod prefilter;
pub mod regex;
pub mod translate;
