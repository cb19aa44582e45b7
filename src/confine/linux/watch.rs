//! Looks at a command's calls on files: to say what the boundary refuses, and to save what is about to be lost.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::keeper::Refusals;
use crate::confine::boundary::lies_in;
use crate::confine::{Boundary, Launch, Refusal};
use crate::host;
use crate::os::seccomp::{Call, read_memory};
use crate::places::{name_of, without_dots};
use crate::text::any_wildcard;

/// Programs try these, and carry on without them.
const NOISE: &str = "
    /dev/* /proc/* /sys/* */.cargo/.package-cache* */.cargo/.global-cache* */go/telemetry* */__pycache__* *_history* */.cache/fontconfig*
    /var/cache/fontconfig* */.config/configstore* /run/nscd/* /var/run/nscd/* /run/systemd/* */.rustup/* */.pyenv/shims/* */.wget-hsts";
/// Tools read these at each start, so they matter only when a login fails.
const LOGINS: &str = ".npmrc .yarnrc* .netrc _netrc .pypirc .git-credentials credentials credentials.toml settings.xml gradle.properties";
/// A new folder in one of these belongs to one tool, and can be opened by itself.
const SHARED_FOLDERS: &str = "~ ~/.cache ~/.config ~/.local ~/.local/share ~/.local/state";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Deed {
    Open,
    Rewrite,
    MakeFolder,
    Make,
    Change,
    Remove,
    /// The other path is where it comes from.
    Rename(PathArgument),
}

/// Which arguments are a path's folder, if it has one, and its text.
#[derive(Clone, Copy, PartialEq, Eq)]
struct PathArgument(Option<usize>, usize);

pub struct FileCall {
    pub number: i64,
    /// Which argument has the flags of an `open`.
    pub flags: Option<u8>,
    deed: Deed,
    path: PathArgument,
}

const fn call(number: i64, deed: Deed, path: PathArgument) -> FileCall {
    FileCall {
        number,
        flags: if let Deed::Open = deed { Some(path.1 as u8 + 1) } else { None },
        deed,
        path,
    }
}

const AT: PathArgument = PathArgument(Some(0), 1);
const PLAIN: PathArgument = PathArgument(None, 0);

#[rustfmt::skip]
pub const FILE_CALLS: &[FileCall] = &[
    call(libc::SYS_openat, Deed::Open, AT),
    call(libc::SYS_truncate, Deed::Rewrite, PLAIN),
    call(libc::SYS_mkdirat, Deed::MakeFolder, AT),
    call(libc::SYS_unlinkat, Deed::Remove, AT),
    call(libc::SYS_fchmodat, Deed::Change, AT),
    call(libc::SYS_symlinkat, Deed::Make, PathArgument(Some(1), 2)),
    call(libc::SYS_renameat2, Deed::Rename(AT), PathArgument(Some(2), 3)),
    #[cfg(target_arch = "aarch64")] call(38, Deed::Rename(AT), PathArgument(Some(2), 3)),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_renameat, Deed::Rename(AT), PathArgument(Some(2), 3)),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_rename, Deed::Rename(PLAIN), PathArgument(None, 1)),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_open, Deed::Open, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_creat, Deed::Rewrite, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_mkdir, Deed::MakeFolder, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_unlink, Deed::Remove, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_rmdir, Deed::Remove, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_chmod, Deed::Change, PLAIN),
    #[cfg(target_arch = "x86_64")] call(libc::SYS_symlink, Deed::Make, PathArgument(None, 1)),
];

pub struct Watch<'a> {
    launch: Launch<'a>,
    boundary: &'a Boundary,
    refusals: Refusals,
    started: SystemTime,
    /// The hidden files with logins that it has tried to read.
    pub logins: BTreeSet<PathBuf>,
}

impl<'a> Watch<'a> {
    pub fn new(launch: Launch<'a>, boundary: &'a Boundary, refusals: Refusals) -> Watch<'a> {
        Watch { launch, boundary, refusals, started: SystemTime::now(), logins: BTreeSet::new() }
    }

    pub fn save(&mut self) {
        self.launch.staging.iter_mut().for_each(|staging| staging.save());
    }

    /// The command's own sockets are newer than it is.
    pub fn socket(&self, call: &Call, path: &Path) {
        let (grant, Some(path)) =
            (self.launch.grant, absolute(call, None, path).and_then(|it| it.canonicalize().ok()))
        else {
            return;
        };
        let is_foreign = path.metadata().is_ok_and(|it| {
            !it.is_dir()
                && it
                    .modified()
                    .is_ok_and(|at| at + std::time::Duration::from_millis(20) < self.started)
        });
        if is_foreign
            && !grant.any_socket
            && !grant.sockets.contains(&path)
            && !is_noise(&path)
            && super::files::offers(landlock::ABI::V9)
        {
            self.refusals.note(if lies_in(&self.boundary.hidden, &path) {
                Refusal::Hidden(path)
            } else {
                Refusal::Socket(path)
            });
        }
    }

    pub fn file_call(&mut self, call: &Call) {
        let Some(kind) = FILE_CALLS.iter().find(|it| it.number == call.number) else { return };
        let flags = kind.flags.map_or(0, |at| call.arguments[usize::from(at)] as i32);
        let Some(path) = path_in(call, kind.path) else { return };
        if kind.deed == Deed::Open && flags & (libc::O_ACCMODE | libc::O_CREAT) == 0 {
            return self.read(call, without_dots(&path));
        } else if path.ends_with("uid_map") {
            return self.refusals.note(Refusal::OwnSandbox);
        } else if path.starts_with("/dev") && !path.starts_with("/dev/shm")
            || path.starts_with("/proc")
        {
            return;
        }
        let follows = matches!(kind.deed, Deed::Open | Deed::Rewrite | Deed::Change);
        let Some(path) = real(&path, follows) else { return };
        let exists = host::kind_of(&path).is_some();
        let does_nothing = match kind.deed {
            Deed::Open if flags & libc::O_CREAT != 0 => exists && flags & libc::O_EXCL != 0,
            Deed::Open | Deed::Change | Deed::Remove => !exists,
            Deed::MakeFolder | Deed::Make => exists,
            Deed::Rewrite | Deed::Rename(_) => false,
        };
        if does_nothing || !self.may_write(call, &path, kind.deed) {
            return;
        }
        let mut lost = vec![(path.clone(), kind.deed == Deed::Remove)];
        if let Deed::Rename(source) = kind.deed
            && let Some(source) = path_in(call, source)
                .and_then(|it| real(&it, false))
                .filter(|it| host::kind_of(it).is_some() && self.may_write(call, it, Deed::Remove))
        {
            let is_apart = !self
                .boundary
                .writable
                .iter()
                .any(|root| source.starts_with(root) && path.starts_with(root));
            if is_apart && self.has_own_mounts(call) && !is_named(call, "mv") {
                self.refusals.note(Refusal::CrossesMounts(path));
            }
            lost.push((source, true));
        }
        if let Some(staging) = self.launch.staging.as_mut().filter(|_| kind.deed != Deed::Change) {
            lost.into_iter().for_each(|(path, is_deleted)| staging.take(&path, is_deleted));
        }
    }

    fn read(&mut self, call: &Call, path: PathBuf) {
        let Boundary { hidden, shown, .. } = self.boundary;
        let is_secret = || {
            !path.starts_with(&self.launch.places.state_folder)
                && path.is_file()
                && self.has_own_mounts(call)
        };
        if lies_in(hidden, &path) && !lies_in(shown, &path) && !is_noise(&path) && is_secret() {
            match any_wildcard(LOGINS, &name_of(&path)) {
                true => _ = self.logins.insert(path),
                false => self.refusals.note(Refusal::Hidden(path)),
            }
        }
    }

    /// Without them, nothing is hidden or guarded. With them, the state folder is covered by another file system.
    fn has_own_mounts(&self, call: &Call) -> bool {
        let folder = &self.launch.places.state_folder;
        let device = |path: &Path| path.metadata().ok().map(|it| it.dev());
        device(format!("/proc/{}/root{}", call.thread, folder.display()).as_ref()) != device(folder)
    }

    /// Notes why not.
    fn may_write(&self, call: &Call, path: &Path, deed: Deed) -> bool {
        let (Boundary { writable, read_only, hidden, .. }, places) =
            (self.boundary, self.launch.places);
        let guarded = || Refusal::Guarded { path: path.to_owned(), by_git: is_named(call, "git") };
        if lies_in(writable, path) {
            let is_guarded = lies_in(read_only, path) && self.has_own_mounts(call);
            is_guarded.then(|| self.refusals.note(guarded()));
            return !is_guarded;
        }
        let parent = path.parent().unwrap_or(path);
        let is_shared = any_wildcard(SHARED_FOLDERS, &places.show_from_home(parent));
        let stands_alone = deed == Deed::MakeFolder
            || matches!(deed, Deed::Open | Deed::Rewrite | Deed::Change) && path.exists();
        let folder = if is_shared && stands_alone || path.is_dir() && deed == Deed::Open {
            path
        } else {
            parent
        };
        let holds_gate = places.protected_paths().iter().any(|it| it.starts_with(folder));
        if !is_noise(path) && parent.exists() {
            let is_closed = holds_gate
                || lies_in(hidden, path)
                || places.is_vital(folder)
                || places.is_gate(path);
            self.refusals.note(if is_closed {
                guarded()
            } else {
                Refusal::Write(path.to_owned(), folder.to_owned())
            });
        }
        false
    }
}

fn is_noise(path: &Path) -> bool {
    any_wildcard(NOISE, &path.to_string_lossy())
}

fn is_named(call: &Call, name: &str) -> bool {
    fs::read_to_string(format!("/proc/{}/comm", call.thread)).is_ok_and(|it| it.trim_end() == name)
}

fn real(path: &Path, follows_last: bool) -> Option<PathBuf> {
    host::resolve(Path::new("/"), path, follows_last, &|_| false)
}

fn path_in(call: &Call, PathArgument(folder, text): PathArgument) -> Option<PathBuf> {
    // Most paths are short, and a read stops by itself at the end of what is mapped.
    let read = |buffer: &mut [u8]| {
        let bytes = read_memory(call.thread, call.arguments[text], buffer)?;
        Some(PathBuf::from(OsStr::from_bytes(&bytes[..bytes.iter().position(|byte| *byte == 0)?])))
    };
    let path = read(&mut [0; 256]).or_else(|| read(&mut [0; 4096]))?;
    absolute(
        call,
        folder.map(|at| call.arguments[at] as i32).filter(|&it| it != libc::AT_FDCWD),
        &path,
    )
}

fn absolute(call: &Call, folder: Option<i32>, path: &Path) -> Option<PathBuf> {
    if path.is_absolute() {
        return Some(path.to_owned());
    }
    let link = folder.map_or("cwd".to_owned(), |descriptor| format!("fd/{descriptor}"));
    Some(fs::read_link(format!("/proc/{}/{link}", call.thread)).ok()?.join(path))
}
