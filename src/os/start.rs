//! The process's entry point. On glibc it skips Rust's own start-up, where finding the stack's guard page
//! in `/proc/self/maps` takes a seventh of an empty program's time, only to word a stack overflow.

use std::os::fd::{AsRawFd, IntoRawFd};

use rustix::fs::{Mode, OFlags, open};

/// Defines the entry point of a `#![no_main]` binary, which exits with what `$work` returns.
#[macro_export]
macro_rules! entry_point {
    ($work:path) => {
        // SAFETY: nothing else in the binary is exported under this name.
        #[cfg(target_env = "gnu")]
        #[unsafe(export_name = "main")]
        extern "C" fn start() -> ! {
            $crate::os::start::prepare_streams();
            std::process::exit($work())
        }

        // Other C libraries do not hand the arguments to a program that starts so.
        #[cfg(not(target_env = "gnu"))]
        fn main() {
            std::process::exit($work())
        }
    };
}

/// The two other things that Rust's start-up does.
pub fn prepare_streams() {
    // A closed stream's number would go to the next file that is opened, and output with it.
    while let Ok(null) = open(c"/dev/null", OFlags::RDWR, Mode::empty())
        && null.as_raw_fd() <= libc::STDERR_FILENO
    {
        let _ = null.into_raw_fd();
    }
    // SAFETY: ignoring a signal runs no code. A reader that has left is then an error, and not the end.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}
