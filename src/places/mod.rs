//! The one table of places: which paths are secret, belong to the gate, are disposable or are vital.
//!
//! Paths given to this module are absolute, with links followed. It reads no files.

mod agents;
mod caches;
mod hosts;
mod scratch;
mod secrets;

use std::path::{Component, Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

pub use agents::{AGENT_HOMES, AgentHome, is_run_by_agent};
pub use hosts::{FORGES, REGISTRIES, is_forwarder, is_service_port, is_well_known};
pub use scratch::{
    is_filled_by_people, is_log, is_package_folder, is_published, is_scratch_file, is_scratch_name,
    manifests_for,
};
pub use secrets::{is_secret_name, lies_in_secrets_folder, may_hold_settings};

use crate::text::{any_wildcard, is_listed};

pub const PROJECT_SETTINGS: &str = ".pi/settings.json";
pub const PROJECT_CATALOG: &str = ".pi/bash-confirm/catalog";
pub const PROJECT_WHITELIST: &str = ".pi/bash-confirm-whitelist.json";

/// Folders whose files git runs by itself.
const HOOK_FOLDERS: &str = ".git .husky .githooks";

const STARTUP_PATHS: &str = "
    .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .config/fish .config/autostart
    .config/systemd .ssh/authorized_keys .git/hooks library/launchagents";

const SYSTEM_FOLDERS: &str = "
    / /bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /root /run /sbin /srv /sys /usr /var /usr/bin
    /usr/sbin /usr/lib /usr/lib64 /Applications /Library /System /Users /Volumes /private /private/etc /private/var";
const DISKS: &str = "
    /dev/sd* /dev/hd* /dev/vd* /dev/xvd* /dev/nvme* /dev/mmcblk* /dev/disk* /dev/rdisk* /dev/md* /dev/dm-*
    /dev/mapper/* /dev/root";
const TEMP_FOLDERS: [&str; 5] =
    ["/tmp", "/var/tmp", "/dev/shm", "/private/tmp", "/private/var/tmp"];
const PROGRAM_FOLDERS: &str = "
    /bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin /usr/libexec /usr/local/go/bin /opt/homebrew/bin
    /opt/local/bin /snap/bin /home/linuxbrew/.linuxbrew/bin /run/current-system/sw/bin";

const SHARED_TOOLCHAINS: &str = "
    /usr/lib/*/bin /usr/local/*/bin /usr/share/dotnet /usr/local/share/dotnet /opt/*/bin /nix/store/*/bin /Library/Developer/*/bin";
/// Under the home folder.
const OWN_TOOLCHAINS: &str = "
    .local/bin .cargo/bin .rustup/toolchains/*/bin go/bin .bun/bin .deno/bin .volta/bin .nvm/versions/*/bin .pyenv/bin
    .pyenv/shims .pyenv/versions/*/bin .rbenv/bin .rbenv/shims .asdf/bin .asdf/shims .local/share/mise/shims
    .local/share/mise/installs/* .local/share/pnpm Library/pnpm .yarn/bin .npm-global/bin .dotnet .dotnet/tools
    .sdkman/candidates/*/bin .ghcup/bin .foundry/bin .nix-profile/bin .pub-cache/bin";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Project,
    Temp,
    Outside,
}

/// The places that depend on the user and the project.
#[derive(Clone, Debug, Default)]
pub struct Places {
    /// Where the command will run.
    pub cwd: PathBuf,
    /// The folder that holds the project's settings and whitelist.
    pub root: PathBuf,
    /// Whether `root` is a project that commands may write in.
    pub in_project: bool,
    pub home: PathBuf,
    /// `$TMPDIR`, if it is set.
    pub temp: Option<PathBuf>,
    /// pi's global folder.
    pub agent_folder: PathBuf,
    pub config_folder: PathBuf,
    /// Trust, sessions and the log.
    pub state_folder: PathBuf,
    /// Other files that the gate depends on, which options and variables name.
    pub own_files: Vec<PathBuf>,
    /// The gate's own program. It is slow to find, and only a change needs it.
    pub binary: Option<&'static LazyLock<Option<PathBuf>>>,
    /// The settings `roots` and `knownHosts`.
    pub roots: Vec<PathBuf>,
    pub known_hosts: Vec<String>,
    pub worktrees: Worktrees,
}

/// The project's folder in each of its repository's other worktrees. Only a path outside `root` needs them.
#[derive(Clone, Debug, Default)]
pub struct Worktrees {
    pub find: Option<fn(&Path) -> Vec<PathBuf>>,
    pub found: OnceLock<Vec<PathBuf>>,
}

impl Places {
    pub fn other_worktrees(&self) -> &[PathBuf] {
        self.worktrees.found.get_or_init(|| {
            let found =
                self.worktrees.find.filter(|_| self.in_project).map(|find| find(&self.root));
            found.into_iter().flatten().filter(|folder| self.may_be_project(folder)).collect()
        })
    }

    pub fn may_be_project(&self, folder: &Path) -> bool {
        !self.is_vital(folder) && !self.is_temp_folder(folder)
    }

    /// Each folder that counts as the project.
    pub fn project_folders(&self) -> impl Iterator<Item = &Path> {
        let others = std::iter::once_with(|| self.other_worktrees()).flatten();
        let own = self.in_project.then_some(&self.root);
        own.into_iter().chain(&self.roots).chain(others).map(PathBuf::as_path)
    }

    /// The one of them that holds `path`.
    pub fn root_of(&self, path: &Path) -> Option<&Path> {
        self.project_folders().find(|folder| path.starts_with(folder))
    }

    pub fn is_root(&self, path: &Path) -> bool {
        path == self.root || self.root_of(path) == Some(path)
    }

    /// For a path in another worktree, its counterpart in this one.
    pub fn in_own_worktree(&self, path: &Path) -> Option<PathBuf> {
        let inner =
            self.other_worktrees().iter().find_map(|other| path.strip_prefix(other).ok())?;
        Some(self.root.join(inner).components().collect())
    }

    pub fn zone(&self, path: &Path) -> Zone {
        if self.root_of(path).is_some() {
            return Zone::Project;
        }
        let protected = |folder: &Path| folder.starts_with(path) && !self.is_temp_folder(path);
        let in_home = |temp: &Path| path.starts_with(&self.home) && self.home.starts_with(temp);
        let holds_work = protected(&self.home) || self.project_folders().any(protected);
        match self.temp_folders().any(|temp| path.starts_with(temp) && !in_home(temp))
            && !holds_work
        {
            true => Zone::Temp,
            false => Zone::Outside,
        }
    }

    pub fn temp_folders(&self) -> impl Iterator<Item = &Path> {
        let own = self.temp.as_deref().filter(|temp| !self.is_vital(temp));
        TEMP_FOLDERS.iter().map(Path::new).chain(own)
    }

    pub fn is_temp_folder(&self, path: &Path) -> bool {
        self.temp_folders().any(|temp| temp == path)
    }

    /// Whether losing all of `path` is a disaster.
    pub fn is_vital(&self, path: &Path) -> bool {
        self.home.starts_with(path) || any_wildcard(SYSTEM_FOLDERS, &path.to_string_lossy())
    }

    /// The global settings files; the later one wins.
    pub fn global_settings(&self) -> [PathBuf; 2] {
        [&self.agent_folder, &self.config_folder].map(|folder| folder.join("settings.json"))
    }

    /// Where undo keeps its copies.
    pub fn undo_store(&self) -> PathBuf {
        self.state_folder.join("undo")
    }

    /// Where the codes for `allow CODE` are kept.
    pub fn code_store(&self) -> PathBuf {
        self.state_folder.join("codes")
    }

    /// Holds a folder for each repository that has private settings or a private whitelist.
    pub fn private_folders(&self) -> PathBuf {
        self.config_folder.join("projects")
    }

    pub fn global_whitelist(&self) -> PathBuf {
        self.config_folder.join("whitelist.json")
    }

    /// Whether programs in `folder` are those of a toolchain or of the system.
    pub fn is_toolchain_folder(&self, folder: &Path) -> bool {
        let from_home = folder.strip_prefix(&self.home).map(Path::to_string_lossy);
        let folder = folder.to_string_lossy();
        is_program_folder(&folder)
            || any_wildcard(SHARED_TOOLCHAINS, &folder)
            || from_home.is_ok_and(|inner| any_wildcard(OWN_TOOLCHAINS, &inner))
    }

    /// `path` as a person would write it: from the project's root, or from home.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.root) {
            Ok(inner) if self.in_project && path != self.root => inner.display().to_string(),
            _ => self.show_from_home(path),
        }
    }

    pub fn show_from_home(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(_) if path == self.home => "~".to_owned(),
            Ok(inner) if self.home.parent().is_some() => format!("~/{}", inner.display()),
            _ => path.display().to_string(),
        }
    }
}

pub fn is_disk(path: &Path) -> bool {
    path.starts_with("/dev") && any_wildcard(DISKS, &path.to_string_lossy())
}

/// Whether the kernel makes up the file's content, so that reading it may wait or change something.
pub fn is_kernel_file(path: &Path) -> bool {
    ["/proc", "/sys"].iter().any(|folder| path.starts_with(folder))
}

pub fn is_device_or_kernel_file(path: &Path) -> bool {
    is_kernel_file(path) || path.starts_with("/dev") && !path.starts_with("/dev/shm")
}

/// Whether git would run, or be steered by, what is written at `path`.
pub fn runs_later(path: &Path) -> bool {
    lies_in(HOOK_FOLDERS, &lowered(path))
}

pub fn is_startup_file(path: &Path) -> bool {
    lies_in(STARTUP_PATHS, &lowered(path))
}

/// Whether programs in `folder` are the system's own, which the catalog describes.
pub fn is_program_folder(folder: &str) -> bool {
    is_listed(PROGRAM_FOLDERS, folder)
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// macOS ignores case in names.
fn lowered(path: &Path) -> String {
    path.to_string_lossy().to_ascii_lowercase()
}

/// Whether `path` is, or lies under, one of the relative paths in `list`, starting from any folder.
fn lies_in(list: &str, path: &str) -> bool {
    let ends_name = |at: usize| matches!(path.as_bytes().get(at), None | Some(b'/'));
    let is_whole =
        |(at, name): (usize, &str)| path[..at].ends_with('/') && ends_name(at + name.len());
    let mut listed = list.split_ascii_whitespace();
    listed.any(|name| path.contains(name) && path.match_indices(name).any(is_whole))
}

/// Whether tools are installed in a folder of this name, as in `.venv/bin` and `node_modules/.bin`.
pub fn is_bin_folder(folder: &str) -> bool {
    matches!(folder.rsplit('/').next(), Some("bin" | ".bin"))
}

/// `path` with each `..` taking the name before it off, wherever that name leads.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            name => plain.push(name),
        }
    }
    plain
}
