//! A real pseudo-terminal, with a screen that tests can read.

use std::ffi::OsStr;
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::fd::{AsFd, OwnedFd};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use pty_process::blocking::{Command, Pts, Pty};
use rustix::termios::{LocalModes, tcgetattr};

use crate::fixture::{BINARY, Fixture, Ran};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const PAGE_DOWN: &str = "\x1b[6~";
pub const CLEAR_LINE: &str = "\x15";
pub const MENU: &str = "Esc block";
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Tty {
    pty: Pty,
    pts: Option<Pts>,
    /// Keeps the terminal open after the program has ended.
    _held: OwnedFd,
    child: Option<Child>,
    pub screen: vt100::Parser,
    /// All that was written to the terminal.
    pub raw: Vec<u8>,
}

impl Tty {
    pub fn sized(columns: u16, rows: u16) -> Tty {
        let (pty, pts) = pty_process::blocking::open().unwrap();
        pty.resize(pty_process::Size::new(rows, columns)).unwrap();
        let screen = vt100::Parser::new(
            NonZeroU16::new(rows).unwrap(),
            NonZeroU16::new(columns).unwrap(),
            0,
        );
        let _held = pts.as_fd().try_clone_to_owned().unwrap();
        Tty { pty, pts: Some(pts), _held, child: None, screen, raw: Vec::new() }
    }

    /// Starts `program` with this as its controlling terminal, and pipes as all its standard streams.
    pub fn start(
        mut self,
        fixture: &Fixture,
        program: &str,
        args: &[&str],
        variables: &[(&str, &str)],
    ) -> Tty {
        let like = fixture.program(program);
        let environment =
            like.get_envs().map(|(name, value)| (name, value.unwrap_or(OsStr::new(""))));
        let command = Command::new(program)
            .args(args)
            .current_dir(&fixture.project)
            .env_clear()
            .envs(environment);
        let command = command.env("GATE", BINARY).envs(variables.iter().copied());
        let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        self.child = Some(command.spawn(self.pts.take().unwrap()).unwrap());
        self
    }

    pub fn gate(fixture: &Fixture, args: &[&str]) -> Tty {
        Tty::sized(100, 40).start(fixture, BINARY, args, &[])
    }

    /// A check whose dialog has opened.
    pub fn asking(fixture: &Fixture, options: &[&str], command: &str) -> Tty {
        let mut tty = Tty::gate(fixture, &[&["check"], options, &["--", command]].concat());
        tty.wait_for(MENU);
        tty
    }

    /// A script of the test's own, which finds the binary in `$GATE`.
    pub fn shell(fixture: &Fixture, script: &str) -> Tty {
        Tty::sized(100, 40).start(fixture, "bash", &["-c", script], &[])
    }

    pub fn text(&self) -> String {
        self.screen.screen().contents()
    }

    /// False if nothing came.
    fn read(&mut self) -> bool {
        if !bash_confirm::os::wait_readable(&self.pty, Instant::now() + Duration::from_millis(20))
            .unwrap_or(false)
        {
            return false;
        }
        let mut chunk = [0; 8192];
        let length = self.pty.read(&mut chunk).unwrap_or(0);
        self.screen.process(&chunk[..length]);
        self.raw.extend(&chunk[..length]);
        length > 0
    }

    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> &mut Tty {
        let deadline = Instant::now() + PATIENCE;
        while self.read() || !self.text().contains(text) {
            assert!(Instant::now() < deadline, "no {text:?} on the screen:\n{}", self.text());
        }
        self
    }

    pub fn send(&mut self, keys: &str) -> &mut Tty {
        self.pty.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn process_id(&self) -> rustix::process::Pid {
        rustix::process::Pid::from_child(self.child.as_ref().unwrap())
    }

    /// Waits for the end, and checks that the terminal is as it was.
    #[track_caller]
    pub fn finish(&mut self) -> Ran {
        let deadline = Instant::now() + PATIENCE;
        while self.read() || self.child.as_mut().unwrap().try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "still running:\n{}", self.text());
        }
        while self.read() {}
        let modes = tcgetattr(&self.pty).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG));
        assert!(!self.screen.screen().hide_cursor());
        self.child.take().unwrap().wait_with_output().unwrap().into()
    }

    #[track_caller]
    pub fn answer(&mut self, keys: &str) -> Ran {
        self.send(keys).finish()
    }

    /// Closes the terminal under the program.
    pub fn hang_up(mut self) -> Ran {
        let child = self.child.take().unwrap();
        drop(self);
        child.wait_with_output().unwrap().into()
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}
