//! Platform calls, for Linux and macOS. No other module may use `unsafe`.

#![allow(unsafe_code)]

mod files;
pub mod last_word;
#[cfg(target_os = "linux")]
pub mod linux;
mod processes;
pub mod start;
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

/// Call this before looking up a host or a user. A static glibc would load the modules that `nsswitch.conf`
/// names, and crash in systemd's, so it is held to what it has built in.
pub fn prepare_lookups() {
    #[cfg(all(target_env = "gnu", target_feature = "crt-static"))]
    {
        use std::ffi::{c_char, c_int};
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, sources: *const c_char) -> c_int;
        }
        static ONCE: std::sync::Once = std::sync::Once::new();
        // SAFETY: the strings are static, and every thread waits here before its first look-up.
        ONCE.call_once(|| unsafe {
            __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
            __nss_configure_lookup(c"passwd".as_ptr(), c"files".as_ptr());
        });
    }
}
