//! What is kept on disk: whitelists, trust, sessions, installations and the log.

pub mod document;
pub mod installation;
pub mod log;
pub mod private;
pub mod session;
pub mod trust;
pub mod whitelist;

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

/// How far ahead a stored time may be. Clocks get corrected, and a file server has its own.
pub const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// The present time, as the whitelist and the log write it.
pub fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

/// A SHA-256 in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().fold(String::new(), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
