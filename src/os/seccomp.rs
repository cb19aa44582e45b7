//! Being told of another process's system calls (`seccomp_unotify(2)`), which no crate that we use wraps.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use rustix::io::Errno;

const RECEIVE: u32 = 0xc050_2100;
const SEND: u32 = 0xc018_2101;
const IS_VALID: u32 = 0x4008_2102;
const SET_FLAGS: u32 = 0x4008_2104;
/// Switches straight between the caller and us, which halves the cost of a call.
const SYNC_WAKE_UP: usize = 1;

pub struct Listener(OwnedFd);

/// A call that waits for its answer.
#[derive(Clone, Copy)]
pub struct Call {
    id: u64,
    pub thread: u32,
    pub number: i64,
    pub arguments: [u64; 6],
}

/// Puts `filter` on this thread and all that it starts, and returns what its notices come from.
pub fn install(filter: &mut [libc::sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
    // SAFETY: the kernel only reads the program, whose length goes with it.
    let attempt = |flags: libc::c_ulong| unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_SET_MODE_FILTER,
            libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | flags,
            &raw const program,
        )
    };
    // Without the second flag, which Linux 5.19 brought, a signal could make a call happen twice.
    match attempt(libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV) {
        // SAFETY: the descriptor is new, and nothing else owns it.
        descriptor @ 0.. => Ok(unsafe { OwnedFd::from_raw_fd(descriptor as i32) }),
        _ => Err(io::Error::last_os_error()),
    }
}

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Listener {
        // SAFETY: this request takes its flags by value. Older kernels refuse it, which only costs time.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), SET_FLAGS as _, SYNC_WAKE_UP) };
        Listener(descriptor)
    }

    /// `None` if the caller has gone meanwhile.
    pub fn receive(&self) -> Option<Call> {
        // SAFETY: all zeroes are a valid notice, and the request names its size.
        let (notice, result) = unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            let result = libc::ioctl(self.0.as_raw_fd(), RECEIVE as _, &raw mut notice);
            (notice, result)
        };
        (result == 0).then_some(Call {
            id: notice.id,
            thread: notice.pid,
            number: notice.data.nr.into(),
            arguments: notice.data.args,
        })
    }

    /// Whether the caller still waits, so that what was read by its id was really its own.
    pub fn still_waits(&self, call: &Call) -> bool {
        // SAFETY: the kernel only reads the id.
        unsafe { libc::ioctl(self.0.as_raw_fd(), IS_VALID as _, &raw const call.id) == 0 }
    }

    /// Lets the kernel carry the call out, under whatever else restricts the caller.
    pub fn let_through(&self, call: &Call) {
        self.send(call, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    }

    /// Gives the call this result, in place of carrying it out.
    pub fn answer(&self, call: &Call, result: Result<(), Errno>) {
        self.send(call, result.err().map_or(0, |error| -error.raw_os_error()), 0);
    }

    fn send(&self, call: &Call, error: i32, flags: u32) {
        let response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the kernel only reads the response. It fails only if the caller has gone.
        unsafe { libc::ioctl(self.0.as_raw_fd(), SEND as _, &raw const response) };
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Copies what it can of another process's memory. The process may change that memory afterwards.
pub fn read_memory(thread: u32, address: u64, buffer: &mut [u8]) -> Option<&[u8]> {
    let local = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
    let remote = libc::iovec { iov_base: address as *mut _, iov_len: buffer.len() };
    // SAFETY: the kernel writes only into the buffer, whose length goes with it, and checks the other address.
    let length = unsafe { libc::process_vm_readv(thread as i32, &local, 1, &remote, 1, 0) };
    buffer.get(..usize::try_from(length).ok()?)
}
