//! Platform calls, for Linux and macOS.

use std::fs::{File, OpenOptions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::OFlags;

/// Opens a regular file for reading. A FIFO or device in its place is an error, and never a wait.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY;
    let file = OpenOptions::new().read(true).custom_flags(flags.bits() as i32).open(path)?;
    match file.metadata()?.is_file() {
        true => Ok(file),
        false => Err(io::Error::other("not a regular file")),
    }
}

/// Waits until `source` can be read. False if the deadline passes first.
pub fn wait_readable(source: impl AsFd, deadline: Instant) -> io::Result<bool> {
    let left =
        deadline.saturating_duration_since(Instant::now()).try_into().map_err(io::Error::other)?;
    Ok(poll(&mut [PollFd::new(&source, PollFlags::IN)], Some(&left))? > 0)
}

/// Runs `command` for its output, and kills it at the deadline.
pub fn output_by(command: &mut Command, deadline: Instant) -> Option<(ExitStatus, Vec<u8>)> {
    if Instant::now() >= deadline {
        return None;
    }
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut pipe, mut output, mut chunk) = (child.stdout.take()?, Vec::new(), [0; 16384]);
    while Instant::now() < deadline && wait_readable(&pipe, deadline).unwrap_or(false) {
        match pipe.read(&mut chunk) {
            Ok(0) => return Some((child.wait().ok()?, output)),
            Ok(length) => output.extend(&chunk[..length]),
            Err(_) => break,
        }
    }
    let _ = child.kill();
    let _ = child.wait();
    None
}
