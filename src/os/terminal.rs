//! The controlling terminal.

use std::fs::{File, OpenOptions};
use std::io;

use rustix::termios;

use super::processes::process_status;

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
    let started = started.map(|ticks| format!("-{ticks}")).unwrap_or_default();
    Some(format!("terminal-{leader}{started}"))
}

/// What tells this terminal from the user's others, for as long as it is open.
pub fn terminal_device(terminal: &File) -> Option<String> {
    let leader = termios::tcgetsid(terminal).ok()?.as_raw_nonzero();
    Some(process_status(leader.get(), 4).unwrap_or_else(|| leader.to_string()))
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

pub fn drop_typed_input(terminal: &File) -> io::Result<()> {
    Ok(termios::tcflush(terminal, termios::QueueSelector::IFlush)?)
}
