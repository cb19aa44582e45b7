//! The calls that confinement needs `unsafe` for: `fork`, `unshare` and signal handlers, which cannot be safe in general, and
//! `mount_setattr`, which rustix lacks.

use std::io;
use std::sync::atomic::{AtomicI32, Ordering};

use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, WaitOptions, waitpid};
use rustix::thread::{UnshareFlags, unshare_unsafe};

/// Moves this thread to new namespaces.
pub fn unshare(namespaces: UnshareFlags) -> Result<(), Errno> {
    // SAFETY: only unsharing the table of open files can invalidate what other threads hold.
    unsafe { unshare_unsafe(namespaces - UnshareFlags::FILES) }
}

/// Sets `MOUNT_ATTR_*` flags on every mount that this process sees. Call it only in a namespace of its own.
pub fn set_on_all_mounts(attr_set: u64) -> Result<(), Errno> {
    let change = libc::mount_attr { attr_set, attr_clr: 0, propagation: 0, userns_fd: 0 };
    // SAFETY: the kernel only reads the path and the structure, whose size goes with it.
    let result = unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            c"/".as_ptr(),
            libc::AT_RECURSIVE,
            &raw const change,
            size_of_val(&change),
        )
    };
    match result {
        0 => Ok(()),
        _ => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)),
    }
}

/// Tries something that cannot be undone in a copy of this process. Starting the binary again
/// would be safe, but would double the time of a run.
///
/// `attempt` must only make system calls: another thread may have held a lock when the copy was made.
pub fn try_in_child(attempt: impl FnOnce() -> Result<(), Errno>) -> io::Result<()> {
    // SAFETY: the child takes no lock, and leaves without running destructors or exit handlers.
    let child = match unsafe { libc::fork() } {
        -1 => return Err(io::Error::last_os_error()),
        0 => unsafe { libc::_exit(attempt().map_or_else(Errno::raw_os_error, |()| 0)) },
        child => Pid::from_raw(child),
    };
    let ended = retry_on_intr(|| waitpid(child, WaitOptions::empty()))?;
    match ended.and_then(|(_, status)| status.exit_status()) {
        Some(0) => Ok(()),
        Some(code) => Err(io::Error::from_raw_os_error(code)),
        None => Err(io::Error::other("the attempt was killed")),
    }
}

/// Runs `work` in a copy of this process, which ends with the code that it returns. Call it only while
/// this process has no other thread.
pub fn in_child(work: impl FnOnce() -> i32) -> io::Result<Pid> {
    const FAULT: i32 = 126;
    // SAFETY: with one thread, no lock is held. The copy never returns into the caller's code.
    match unsafe { libc::fork() } {
        0 => unsafe {
            libc::_exit(
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or(FAULT),
            )
        },
        child => Pid::from_raw(child.max(0)).ok_or_else(io::Error::last_os_error),
    }
}

/// Passes on the signals that other processes send to this one. A terminal's reach `receiver` by themselves.
pub fn forward_signals(receiver: Pid) {
    static RECEIVER: AtomicI32 = AtomicI32::new(0);
    extern "C" fn forward(signal: i32, details: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: the kernel gives valid details, and `kill` may be called in a handler.
        unsafe {
            if (*details).si_code <= 0 {
                libc::kill(RECEIVER.load(Ordering::Relaxed), signal);
            }
        }
    }
    RECEIVER.store(receiver.as_raw_pid(), Ordering::Relaxed);
    for signal in
        [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2]
    {
        // SAFETY: all zeroes are a valid action, and the handler has the type that the flag announces.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            (action.sa_sigaction, action.sa_flags) =
                (forward as *const () as usize, libc::SA_SIGINFO | libc::SA_RESTART);
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}
