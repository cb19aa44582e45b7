//! What is kept on disk: whitelists, trust, sessions, installations and the log.

pub mod document;
pub mod installation;
pub mod log;
pub mod private;
pub mod session;
pub mod trust;
pub mod whitelist;

use std::time::{Duration, SystemTime};

/// How far ahead a stored time may be. Clocks get corrected, and a file server has its own.
pub const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// The present time, as the whitelist and the log write it.
pub fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}
