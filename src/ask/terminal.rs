//! The controlling terminal: keys in, rows out, and left as it was found.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use terminput::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::screen::{Row, Style};
use crate::os::{self, RawMode};

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Silence {
    TimedOut,
    /// A hang-up, a signal or an error.
    Lost,
    /// It was answered elsewhere, or whoever asked has gone.
    Withdrawn,
}

impl From<io::Error> for Silence {
    fn from(_: io::Error) -> Silence {
        Silence::Lost
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyPress {
    Plain(KeyCode),
    Control(char),
    /// Nothing was pressed, but the terminal has another size.
    Resize,
}

pub struct Terminal {
    file: File,
    raw: Option<RawMode>,
    /// Held while this process is the one that asks on this terminal.
    turn: Option<File>,
    signalled: Arc<AtomicBool>,
    pub(super) withdrawn: Arc<AtomicBool>,
    pub deadline: Option<Instant>,
    pub colour: bool,
    /// The widths of the rows on the screen; the cursor is on the last.
    drawn: Vec<usize>,
}

impl Terminal {
    /// `None` with no terminal, and in a background job.
    pub fn open() -> Option<Terminal> {
        let file = os::open_terminal().filter(os::is_in_foreground)?;
        let signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register(signal, signalled.clone()).ok()?;
        }
        let colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
            && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
        Some(Terminal {
            file,
            raw: None,
            turn: None,
            signalled,
            withdrawn: Arc::default(),
            deadline: None,
            colour,
            drawn: Vec::new(),
        })
    }

    /// Waits until no other check is asking on this terminal. The lock is a file in `folder`.
    /// True if it had to wait.
    pub fn take_turn(&mut self, folder: &Path) -> Result<bool, Silence> {
        let name = format!("terminal-{}", os::terminal_device(&self.file).unwrap_or_default());
        let lock = os::create_private_folder(folder)
            .and_then(|()| os::open_for_append(&folder.join(name)));
        // Without a state folder, questions may overlap but can still be answered.
        let Ok(lock) = lock else { return Ok(false) };
        let mut waited = false;
        while matches!(lock.try_lock(), Err(std::fs::TryLockError::WouldBlock)) {
            waited = true;
            self.check_patience()?;
            std::thread::sleep(Duration::from_millis(20));
        }
        self.turn = Some(lock);
        Ok(waited)
    }

    fn check_patience(&self) -> Result<(), Silence> {
        match self.deadline {
            _ if self.signalled.load(Ordering::Relaxed) || !os::is_in_foreground(&self.file) => {
                Err(Silence::Lost)
            }
            _ if self.withdrawn.load(Ordering::Relaxed) => Err(Silence::Withdrawn),
            Some(deadline) if Instant::now() >= deadline => Err(Silence::TimedOut),
            _ => Ok(()),
        }
    }

    /// Columns and rows.
    pub(super) fn size(&self) -> (usize, usize) {
        os::terminal_size(&self.file).unwrap_or((80, 24))
    }

    pub(super) fn ring(&mut self) -> Result<(), Silence> {
        Ok(self.file.write_all(b"\x07")?)
    }

    /// Shows `rows` in place of the last ones. The first call drops whatever was typed before it.
    pub(super) fn draw(&mut self, rows: &[Row], cursor: Option<usize>) -> Result<(), Silence> {
        if self.raw.is_none() {
            self.check_patience()?;
            self.raw = Some(RawMode::enter(&self.file)?);
        }
        let lines: Vec<_> = rows.iter().map(|row| row.render(self.colour)).collect();
        let cursor = cursor
            .map_or("\x1b[?25l".to_owned(), |column| format!("\x1b[{}G\x1b[?25h", column + 1));
        let frame = [self.erasure(), lines.join("\r\n"), cursor].concat();
        self.drawn = rows.iter().map(Row::width).collect();
        Ok(self.file.write_all(frame.as_bytes())?)
    }

    /// Moves to where the rows began and clears from there. A terminal that has shrunk has rewrapped them.
    fn erasure(&self) -> String {
        let columns = self.size().0;
        match self.drawn.iter().map(|width| width.div_ceil(columns).max(1)).sum() {
            // A row of blanks wraps only if earlier output left a line unfinished, which is then kept.
            0 => format!("{}{:columns$}\r\x1b[J", if self.colour { "\x1b[0m" } else { "" }, ""),
            1 => "\r\x1b[J".to_owned(),
            rows => format!("\r\x1b[{}A\x1b[J", rows - 1_usize),
        }
    }

    /// Clears the rows, and hands the terminal back.
    pub(super) fn release(&mut self) {
        if self.raw.is_some() && os::is_in_foreground(&self.file) {
            let _ = self.file.write_all((self.erasure() + "\x1b[?25h").as_bytes());
        }
        self.raw = None;
        self.drawn.clear();
    }

    pub(super) fn stream(&self) -> io::Result<File> {
        self.file.try_clone()
    }

    pub(super) fn key(&mut self) -> Result<KeyPress, Silence> {
        let (mut bytes, size) = (Vec::new(), self.size());
        loop {
            self.check_patience()?;
            let mut byte = [0];
            let length = match self.file.read(&mut byte) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                read => read?,
            };
            bytes.extend(&byte[..length]);
            // Esc is the start of other keys, unless nothing follows it.
            if bytes == b"\x1b" && length > 0 {
                continue;
            }
            match Event::parse_from(&bytes) {
                Ok(Some(Event::Key(event))) => return Ok(simplified(event)),
                Ok(None) if length > 0 => {}
                _ if bytes.starts_with(b"\x1b\x1b") => return Ok(KeyPress::Plain(KeyCode::Esc)),
                _ if self.size() != size => return Ok(KeyPress::Resize),
                _ => bytes.clear(),
            }
        }
    }

    /// Writes a line that stays.
    pub fn print(&mut self, line: &str) -> Result<(), Silence> {
        self.release();
        Ok(writeln!(self.file, "{}", Row::of(line, Style::Plain).render(false))?)
    }

    /// Shows `status` for a moment. False if the person wants to leave.
    pub fn idle(&mut self, status: &str) -> Result<bool, Silence> {
        if self.raw.is_none() {
            let width = self.size().0.saturating_sub(1);
            self.draw(&[Row::of(status, Style::Dim).clipped(width)], None)?;
        }
        self.deadline = Some(Instant::now() + Duration::from_millis(50));
        let key = self.key();
        self.deadline = None;
        match key {
            Ok(KeyPress::Control('c' | 'd') | KeyPress::Plain(KeyCode::Char('q'))) => Ok(false),
            Ok(_) | Err(Silence::TimedOut) => Ok(true),
            Err(silence) => Err(silence),
        }
    }

    /// Asks a yes-or-no question, with the cursor on No.
    pub(super) fn confirm(&mut self, title: &str) -> Result<bool, Silence> {
        let mut is_on_yes = false;
        let answer = loop {
            let width = self.size().0.saturating_sub(1).max(8);
            let title = title.lines().flat_map(|line| Row::of(line, Style::Bold).wrapped(width, 2));
            let options =
                [("1 Yes", is_on_yes), ("2 No", !is_on_yes)].map(|(option, is_on)| match is_on {
                    true => Row::of(&format!("> {option}"), Style::Selected),
                    false => Row::of(&format!("  {option}"), Style::Plain),
                });
            self.draw(&Vec::from_iter(title.chain(options)), None)?;
            match self.key()? {
                KeyPress::Plain(KeyCode::Up | KeyCode::Down) => is_on_yes = !is_on_yes,
                KeyPress::Plain(KeyCode::Enter) => break is_on_yes,
                KeyPress::Plain(KeyCode::Char('1' | 'y')) => break true,
                KeyPress::Plain(KeyCode::Char('2' | 'n') | KeyCode::Esc)
                | KeyPress::Control('c' | 'd') => break false,
                _ => {}
            }
        };
        self.release();
        Ok(answer)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.release();
    }
}

fn simplified(event: KeyEvent) -> KeyPress {
    match (event.code, event.modifiers) {
        (KeyCode::Char('j'), KeyModifiers::CTRL) => KeyPress::Plain(KeyCode::Enter),
        (KeyCode::Char(c), KeyModifiers::CTRL) => KeyPress::Control(c),
        // Esc and then another key at once is still Esc.
        (KeyCode::Char(_) | KeyCode::Enter | KeyCode::Esc, modifiers)
            if modifiers.contains(KeyModifiers::ALT) =>
        {
            KeyPress::Plain(KeyCode::Esc)
        }
        (code, _) => KeyPress::Plain(code),
    }
}
