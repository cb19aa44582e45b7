//! Mounts: makes the exceptions that Landlock cannot, since it only lists what is allowed.

use std::os::fd::AsRawFd;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use rustix::fs::{CWD, Mode, OFlags, StatVfsMountFlags, open, statvfs};
use rustix::mount::{
    MountFlags, MoveMountFlags, OpenTreeFlags, mount, mount_bind_recursive, mount_remount,
    move_mount, open_tree,
};

use crate::confine::Boundary;
use crate::os::linux::set_on_all_mounts;

pub fn arrange(boundary: &Boundary) -> Result<()> {
    let cwd = env::current_dir()?;
    let named = |path: &Path| path.display().to_string();
    freeze_all_but(&boundary.writable)?;
    // A mount point cannot be renamed or removed.
    for folder in boundary.pinned() {
        mount_bind_recursive(folder, folder).with_context(|| named(folder))?;
    }
    for path in &boundary.read_only {
        bind_read_only(path, path).with_context(|| named(path))?;
    }
    for path in &boundary.hidden {
        hide(path, &boundary.shown).with_context(|| named(path))?;
    }
    // The old working directory still leads to what is under the new mounts.
    env::set_current_dir(&cwd).with_context(|| named(&cwd))
}

/// Landlock does not guard a file's mode, owner or times. A read-only mount does.
fn freeze_all_but(writable: &[PathBuf]) -> Result<()> {
    if writable.iter().any(|path| path.parent().is_none()) {
        return Ok(());
    }
    let copying = OpenTreeFlags::OPEN_TREE_CLONE
        | OpenTreeFlags::OPEN_TREE_CLOEXEC
        | OpenTreeFlags::AT_RECURSIVE;
    let copies = writable.iter().map(|path| open_tree(CWD, path, copying));
    let copies: Vec<_> = copies.collect::<Result<_, _>>()?;
    set_on_all_mounts(libc::MOUNT_ATTR_RDONLY)?;
    for (copy, path) in copies.iter().zip(writable) {
        move_mount(copy, "", CWD, path, MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
    }
    Ok(())
}

fn bind_read_only(source: &Path, target: &Path) -> Result<()> {
    mount_bind_recursive(source, target)?;
    make_read_only(target)
}

fn make_read_only(mount_point: &Path) -> Result<()> {
    // In a user namespace, a remount that drops one of these is refused.
    let kept = StatVfsMountFlags::NOSUID | StatVfsMountFlags::NODEV | StatVfsMountFlags::NOEXEC;
    let kept = MountFlags::from_bits_retain((statvfs(mount_point)?.f_flag & kept).bits() as u32);
    Ok(mount_remount(mount_point, MountFlags::BIND | MountFlags::RDONLY | kept, "")?)
}

/// Makes a file read as empty, and a folder hold only what is `shown` of it.
fn hide(path: &Path, shown: &[PathBuf]) -> Result<()> {
    if !path.is_dir() {
        return Ok(mount_bind_recursive("/dev/null", path)?);
    }
    let covered = open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let underneath = PathBuf::from(format!("/proc/self/fd/{}", covered.as_raw_fd()));
    mount("tmpfs", path, "tmpfs", MountFlags::NOSUID | MountFlags::NODEV, c"mode=700")?;
    for inner in shown.iter().filter_map(|shown| shown.strip_prefix(path).ok()) {
        let (source, target) = (underneath.join(inner), path.join(inner));
        if target.exists() {
            continue;
        }
        fs::create_dir_all(target.parent().unwrap_or(path))?;
        if source.is_dir() { fs::create_dir(&target) } else { fs::write(&target, "") }?;
        bind_read_only(&source, &target)?;
    }
    make_read_only(path)
}
