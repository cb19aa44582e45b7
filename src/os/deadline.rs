//! A deadline for the whole process that costs no thread: an alarm whose handler prints a text and exits.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGALRM;
use signal_hook::low_level;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// After `seconds`, prints what `text` gives and exits with 0, unless [`take`] was called before.
///
/// `text` runs in a signal handler, where taking a lock or allocating could hang, so it may do neither.
pub fn say_after(seconds: u32, text: fn() -> &'static str) -> io::Result<()> {
    let say = move || {
        if !IS_TAKEN.swap(true, Ordering::SeqCst) {
            let text = text();
            // SAFETY: the pointer and the length are those of a string that outlives the call.
            let written =
                unsafe { libc::write(libc::STDOUT_FILENO, text.as_ptr().cast(), text.len()) };
            low_level::exit(if written == text.len() as isize { 0 } else { 2 });
        }
    };
    // SAFETY: the handler only swaps an atomic, calls `text`, writes and exits without clean-up.
    unsafe { low_level::register(SIGALRM, say) }?;
    // SAFETY: `alarm` touches no memory.
    unsafe { libc::alarm(seconds.max(1)) };
    Ok(())
}

/// Claims standard output. If the alarm has it already, this waits for the process to end.
pub fn take() {
    while IS_TAKEN.swap(true, Ordering::SeqCst) {
        std::thread::park();
    }
}
