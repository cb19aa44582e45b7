//! What is kept on disk: whitelists, trust, sessions, open calls, installations and the log.

pub mod codes;
pub mod document;
pub mod installation;
pub mod log;
pub mod open_call;
pub mod private;
pub mod session;
pub mod trust;
pub mod turn;
pub mod whitelist;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// How far ahead a stored time may be. Clocks get corrected, and a file server has its own.
pub const CLOCK_SLACK: Duration = Duration::from_secs(60);

/// The present time, as the whitelist and the log write it.
pub fn timestamp() -> String {
    humantime::format_rfc3339_millis(SystemTime::now()).to_string()
}

pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

pub fn is_older(path: &Path, age: Duration) -> bool {
    fs::metadata(path).and_then(|file| file.modified()).is_ok_and(|at| at + age < SystemTime::now())
}

pub fn remove_older(folder: &Path, age: Duration) {
    files_in(folder)
        .filter(|path| is_older(path, age))
        .for_each(|path| drop(fs::remove_file(path)));
}

pub fn seconds_now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
