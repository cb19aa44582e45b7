//! Gives this process mounts and a loopback network of its own.

use std::ffi::CStr;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::Context;
use rustix::fs::{Mode, OFlags, open};
use rustix::io::{Errno, read, write};
use rustix::mount::{MountPropagationFlags, mount_change};
use rustix::net::{AddressFamily, SocketType, socket};
use rustix::process::{getegid, geteuid};
use rustix::thread::{CapabilitySet, UnshareFlags, capabilities};

use crate::os::linux::{set_on_all_mounts, try_in_child, unshare};

const WAIT_FOR_THREADS: Duration = Duration::from_secs(30);

/// Set where AppArmor lets a process make a user namespace and then do nothing in it, as on Ubuntu.
const RESTRICTION: &str = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns";

/// Whether this process could enter a user namespace and then be refused its own user id there, as root
/// is in many containers. It could neither leave nor work, so a child process must try first.
pub fn may_strand() -> bool {
    // Mapping root's id takes a capability, which containers often drop.
    let is_restricted = || fs::read(RESTRICTION).is_ok_and(|value| !value.starts_with(b"0"));
    Identity::needed().is_some() && (geteuid().is_root() || is_restricted())
}

pub fn probe() -> io::Result<()> {
    let owner = Identity::needed();
    try_in_child(|| own_mounts(owner.as_ref()))
}

/// False if the kernel refuses. The steps that it did allow change nothing that a command needs.
pub fn enter_if_offered() -> anyhow::Result<bool> {
    let ids = (geteuid(), getegid());
    match enter() {
        Err(error) if ids != (geteuid(), getegid()) => Err(error).context("namespaces"),
        entered => Ok(entered.is_ok()),
    }
}

/// Gives this thread mounts of its own.
pub fn enter() -> io::Result<()> {
    Ok(own_mounts(Identity::needed().as_ref())?)
}

pub fn own_network() -> io::Result<()> {
    unshare(UnshareFlags::NEWNET)?;
    raise_loopback()
}

/// The lines that keep the user's ids the same in a user namespace.
struct Identity {
    user: String,
    group: String,
}

impl Identity {
    /// Root needs no user namespace, and in one would lose its way into other users' files.
    fn needed() -> Option<Identity> {
        let powers = CapabilitySet::SYS_ADMIN | CapabilitySet::NET_ADMIN;
        let has_them = capabilities(None).is_ok_and(|sets| sets.effective.contains(powers));
        let same = |id| format!("{id} {id} 1");
        (!has_them)
            .then(|| Identity { user: same(geteuid().as_raw()), group: same(getegid().as_raw()) })
    }
}

fn own_mounts(owner: Option<&Identity>) -> Result<(), Errno> {
    if let Some(Identity { user, group }) = owner {
        unshare(UnshareFlags::NEWUSER)?;
        set(c"/proc/self/setgroups", "deny")?;
        set(c"/proc/self/uid_map", user)?;
        set(c"/proc/self/gid_map", group)?;
    }
    unshare(UnshareFlags::NEWNS)?;
    mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    // Setting nothing shows whether a container's filter knows the newer calls on mounts.
    set_on_all_mounts(0)
}

/// A process with other threads cannot be copied safely, and one may still be closing a question.
pub fn wait_for_other_threads() {
    let deadline = Instant::now() + WAIT_FOR_THREADS;
    // The folder has two links, and one more for each thread.
    let has_threads = || rustix::fs::stat(c"/proc/self/task").is_ok_and(|tasks| tasks.st_nlink > 3);
    while has_threads() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

fn set(file: &CStr, value: &str) -> Result<(), Errno> {
    write(open(file, OFlags::WRONLY | OFlags::CLOEXEC, Mode::empty())?, value.as_bytes()).map(drop)
}

/// `ip link set lo up`, as the one netlink message that it is.
fn raise_loopback() -> io::Result<()> {
    const LOOPBACK_INDEX: u32 = 1;
    let (flags, up) = ((libc::NLM_F_REQUEST | libc::NLM_F_ACK) as u16, libc::IFF_UP as u32);
    let request: [&[u8]; 8] = [
        // nlmsghdr: length, type, flags, then sequence and sender.
        &32u32.to_ne_bytes(),
        &libc::RTM_NEWLINK.to_ne_bytes(),
        &flags.to_ne_bytes(),
        &[0; 8],
        // ifinfomsg: family and type, index, flags, and which flags to change.
        &[0; 4],
        &LOOPBACK_INDEX.to_ne_bytes(),
        &up.to_ne_bytes(),
        &up.to_ne_bytes(),
    ];
    let kernel = socket(AddressFamily::NETLINK, SocketType::RAW, None)?;
    write(&kernel, &request.concat())?;
    // The reply is a header, then a negated error number.
    let mut reply = [0; 20];
    read(&kernel, &mut reply)?;
    let [.., a, b, c, d] = reply;
    match i32::from_ne_bytes([a, b, c, d]) {
        0 => Ok(()),
        error => Err(io::Error::from_raw_os_error(-error)),
    }
}
