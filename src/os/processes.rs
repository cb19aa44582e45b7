//! Waiting for other processes, and what the kernel says of them.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::process::{ChildStdin, Command, ExitStatus, Stdio};
use std::time::Instant;

use rustix::fs::{Access, access};

use rustix::event::{PollFd, PollFlags, poll};
use std::ffi::OsStr;
use std::path::PathBuf;

/// Waits until `source` can be read. False if the deadline passes first.
pub fn wait_readable(source: impl AsFd, deadline: Instant) -> io::Result<bool> {
    let left =
        deadline.saturating_duration_since(Instant::now()).try_into().map_err(io::Error::other)?;
    Ok(poll(&mut [PollFd::new(&source, PollFlags::IN)], Some(&left))? > 0)
}

/// The programs of this name in a list of folders such as PATH. A relative folder is passed over, since a
/// repository could supply the program there. Starting one by its whole path also spares a `fork`.
pub fn programs_in(folders: &OsStr, name: &str) -> impl Iterator<Item = PathBuf> {
    let files = std::env::split_paths(folders).map(move |folder| folder.join(name));
    files.filter(|file| {
        file.is_absolute() && access(file, Access::EXEC_OK).is_ok() && file.is_file()
    })
}

/// Runs `command` for its output, and kills it at the deadline.
pub fn output_by(
    command: &mut Command,
    input: &[u8],
    deadline: Instant,
) -> Option<(ExitStatus, Vec<u8>)> {
    if Instant::now() >= deadline {
        return None;
    }
    let stdin = if input.is_empty() { Stdio::null() } else { Stdio::piped() };
    let mut child =
        command.stdin(stdin).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut pipe, mut output, mut chunk) = (child.stdout.take()?, Vec::new(), [0; 16384]);
    while_fed(child.stdin.take(), input, || {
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
    })
}

/// Writes `input` to a child while `wait` reads from it, so that neither of them stalls.
pub fn while_fed<T>(stdin: Option<ChildStdin>, input: &[u8], wait: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        if let Some(mut stdin) = stdin {
            scope.spawn(move || stdin.write_all(input));
        }
        wait()
    })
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

/// A field of `/proc/PID/stat`, counted from the one after the program's name. Only Linux has it.
pub fn process_status(process: i32, field: usize) -> Option<String> {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(status.rsplit(')').next()?.split_whitespace().nth(field)?.to_owned())
}
