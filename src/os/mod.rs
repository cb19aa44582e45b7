//! Platform calls, for Linux and macOS. No other module may use `unsafe`.

#![allow(unsafe_code)]

pub mod deadline;
mod files;
#[cfg(target_os = "linux")]
pub mod linux;
mod processes;
#[cfg(target_os = "linux")]
pub mod seccomp;
mod terminal;

pub use files::*;
pub use processes::*;
pub use terminal::*;

/// Keeps later threads on the main heap. glibc would reserve 64 MB for each, and grow it a page at a time.
pub fn share_heap_with_threads() {
    #[cfg(target_env = "gnu")]
    // SAFETY: this only sets a limit that the allocator reads when a thread first allocates.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}
