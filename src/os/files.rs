//! Opening files and folders without waiting on them, and for this user alone.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, Read};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use rustix::fs::OFlags;

/// Opens a regular file for reading. A FIFO or device in its place is an error, and never a wait.
pub fn open_regular(path: &Path) -> io::Result<File> {
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY;
    let file = OpenOptions::new().read(true).custom_flags(flags.bits() as i32).open(path)?;
    match file.metadata()?.is_file() {
        true => Ok(file),
        false => Err(io::Error::other("not a regular file")),
    }
}

/// Opens a private file for appending, without following a link or waiting on a FIFO.
pub fn open_for_append(path: &Path) -> io::Result<File> {
    let flags = OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::NOFOLLOW;
    let flags = flags.bits() as i32;
    OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .mode(0o600)
        .custom_flags(flags)
        .open(path)
}

/// Makes a new file, which `fill` writes. Where the system can, the file gets its name only once it
/// is whole, so that a kill leaves nothing behind.
pub fn create_whole(
    path: &Path,
    mode: u32,
    fill: impl Fn(&File) -> io::Result<()>,
) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).mode(mode);
    #[cfg(target_os = "linux")]
    if let Some(folder) = path.parent()
        && let Ok(file) = options.clone().custom_flags(libc::O_TMPFILE).open(folder)
    {
        use rustix::fs::{AtFlags, CWD, linkat};
        fill(&file)?;
        let nameless = format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&file));
        if linkat(CWD, nameless, CWD, path, AtFlags::SYMLINK_FOLLOW).is_ok() {
            return Ok(());
        }
    }
    fill(&options.create_new(true).open(path)?)
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn make_private(folder: &Path) -> io::Result<()> {
    std::fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

pub fn random_bytes() -> io::Result<[u8; 32]> {
    let mut bytes = [0; 32];
    File::open("/dev/urandom")?.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Calls `open` with a path for a socket in `folder`. Such a path may only be about 100 bytes long,
/// so on Linux it goes through the folder's descriptor.
pub fn at_socket<T>(
    folder: &Path,
    name: &str,
    open: impl FnOnce(&Path) -> io::Result<T>,
) -> io::Result<T> {
    let (path, handle) = (folder.join(name), File::open(folder)?);
    match cfg!(target_os = "linux") && path.as_os_str().len() > 100 {
        true => open(
            format!("/proc/self/fd/{}/{name}", std::os::fd::AsRawFd::as_raw_fd(&handle)).as_ref(),
        ),
        false => open(&path),
    }
}
