//! Platform calls, for Linux and macOS.

pub mod last_word;
#[cfg(target_os = "linux")]
pub mod linux;

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Instant;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::OFlags;
use rustix::termios;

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

/// Opens a private file for appending, without following a link or waiting on a FIFO.
pub fn open_for_append(path: &Path) -> io::Result<File> {
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::NOFOLLOW;
    OpenOptions::new()
        .append(true)
        .create(true)
        .mode(0o600)
        .custom_flags(flags.bits() as i32)
        .open(path)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// The controlling terminal, whatever the standard streams are.
pub fn open_terminal() -> Option<File> {
    OpenOptions::new().read(true).write(true).open("/dev/tty").ok()
}

/// Whether this process may read the terminal: a background job would be stopped if it tried.
pub fn is_in_foreground(terminal: &File) -> bool {
    termios::tcgetpgrp(terminal) == Ok(rustix::process::getpgrp())
}

/// A name for the controlling terminal's login, which a later one on the same device does not share.
pub fn terminal_session() -> Option<String> {
    let leader = termios::tcgetsid(open_terminal()?).ok()?.as_raw_nonzero();
    // Process ids come round again, so on Linux the leader's start time goes with it.
    let started = process_status(leader.get(), 19);
    Some(format!(
        "terminal-{leader}{}",
        started.map(|ticks| format!("-{ticks}")).unwrap_or_default()
    ))
}

/// Columns and rows.
pub fn terminal_size(terminal: &File) -> Option<(usize, usize)> {
    let size =
        termios::tcgetwinsize(terminal).ok().filter(|size| size.ws_col > 0 && size.ws_row > 0)?;
    Some((size.ws_col.into(), size.ws_row.into()))
}

/// A terminal that delivers single keys until this is dropped.
pub struct RawMode {
    terminal: File,
    before: termios::Termios,
}

impl RawMode {
    /// Drops what was typed before. A read then returns after a tenth of a second even with no key,
    /// which stands in for `poll`, as macOS has none for `/dev/tty`.
    pub fn enter(terminal: &File) -> io::Result<RawMode> {
        let guard =
            RawMode { terminal: terminal.try_clone()?, before: termios::tcgetattr(terminal)? };
        let mut raw = guard.before.clone();
        raw.make_raw();
        raw.special_codes[termios::SpecialCodeIndex::VMIN] = 0;
        raw.special_codes[termios::SpecialCodeIndex::VTIME] = 1;
        termios::tcsetattr(terminal, termios::OptionalActions::Now, &raw)?;
        termios::tcflush(terminal, termios::QueueSelector::IFlush)?;
        Ok(guard)
    }
}

impl Drop for RawMode {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(&self.terminal, termios::OptionalActions::Now, &self.before);
    }
}

/// What tells this terminal from the user's others, for as long as it is open.
pub fn terminal_device(terminal: &File) -> Option<String> {
    let leader = termios::tcgetsid(terminal).ok()?.as_raw_nonzero();
    Some(process_status(leader.get(), 4).unwrap_or_else(|| leader.to_string()))
}

/// A field of `/proc/PID/stat`, counted from the one after the program's name. Only Linux has it.
fn process_status(process: i32, field: usize) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(status.rsplit(')').next()?.split_whitespace().nth(field)?.to_owned())
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

pub fn random_bytes() -> io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Calls `open` with a path for a socket in `folder`. Such a path may only be about 100 bytes long,
/// so on Linux it goes through the folder's descriptor.
pub fn at_socket<T>(
    folder: &Path,
    name: &str,
    open: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    let (path, handle) = (folder.join(name), File::open(folder)?);
    match cfg!(target_os = "linux") && path.as_os_str().len() > 100 {
        true => open(
            format!("/proc/self/fd/{}/{name}", std::os::fd::AsRawFd::as_raw_fd(&handle)).as_ref(),
        ),
        false => open(&path),
    }
}

/// The names of this process's parent, of its parent, and so on. Only Linux tells.
pub fn ancestor_names() -> impl Iterator<Item = String> {
    let parent_of =
        |process: &i32| process_status(*process, 1)?.parse().ok().filter(|&parent| parent > 1);
    let ancestors = std::iter::successors(parent_of(&(std::process::id() as i32)), parent_of);
    ancestors
        .filter_map(|process| std::fs::read_to_string(format!("/proc/{process}/comm")).ok())
        .map(|name| name.trim().to_owned())
}
