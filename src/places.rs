//! The one table of places: which paths are secret, belong to the gate, are disposable or are vital.
//!
//! Paths given to this module are absolute, with links followed. It reads no files.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::text::{any_wildcard, is_listed};

pub const PROJECT_SETTINGS: &str = ".pi/settings.json";
pub const PROJECT_WHITELIST: &str = ".pi/bash-confirm-whitelist.json";

const SECRET_PREFIXES: [&str; 7] =
    [".env", "id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "client_secret_", ".secrets"];
const SECRET_EXTENSIONS: &str =
    "env pem key p8 p12 pfx jks keystore ppk kdbx tfstate kubeconfig ovpn";
const SECRET_NAMES: &str = "
    .netrc _netrc .npmrc .pypirc .git-credentials .pgpass .my.cnf .htpasswd .vault-token .dev.vars .s3cfg
    .boto .dockercfg .terraformrc .histfile .claude.json .credentials.json auth.json credentials.json
    credentials.toml secrets.json secrets.yml secrets.yaml secrets.toml service-account.json
    serviceaccountkey.json kubeconfig fish_history terraform.tfstate.backup";
const PUBLIC_NAMES: &str = "
    *.pub *.example* *.sample* *.template* *.dist *.defaults *.schema *.md *.ts *.js *.py *.rs *.go example.* sample.*
    cacert.pem cert.pem chain.pem fullchain.pem public.pem known_hosts* authorized_keys";
/// Translations have files named `auth.json`.
const PUBLIC_FOLDERS: &str = "*/locales/* */locale/* */i18n/* */translations/*";

/// Files and folders under a home folder, whoever's it is.
const SECRET_PATHS: &str = "
    .ssh .gnupg .password-store .secrets .aws/credentials .aws/sso .aws/cli .azure .oci .kube/config
    .docker/config.json .config/gcloud .config/gh/hosts.yml .config/glab-cli .config/hub .config/op
    .config/rclone .config/doctl .config/sops .config/git/credentials .config/github-copilot
    .config/stripe .config/netlify .config/configstore .config/.wrangler .cargo/credentials .gem/credentials
    .m2/settings.xml .gradle/gradle.properties .terraform.d/credentials.tfrc.json .pulumi/credentials.json
    .fly/config.yml .cache/huggingface/token .local/share/keyrings .gemini/oauth_creds.json
    .pi/agent/models.json .pi/agent/settings.json library/keychains library/cookies
    .cargo/credentials.toml .claude/.credentials.json .codex/auth.json .pi/agent/auth.json
    .local/share/opencode/auth.json .local/share/fish/fish_history";
const SECRET_SYSTEM_PATHS: &str = "
    /etc/shadow* /etc/gshadow* /etc/master.passwd /etc/ssh/*_key /etc/ssl/private* /proc/*/environ /proc/*/mem
    /proc/kcore /dev/mem /dev/kmem /run/secrets* /var/run/secrets*";

/// Our project files, and the files through which each agent calls the gate.
const GATE_PATHS: &str = "
    .pi/settings.json .pi/bash-confirm-whitelist.json .pi/extensions .pi/agent/settings.json
    .pi/agent/extensions .claude/settings.json .claude/settings.local.json .claude/hooks .codex/hooks.json
    .codex/config.toml .gemini/settings.json .copilot/hooks .copilot/config.json .copilot/settings.json
    .github/hooks .cursor/hooks.json .opencode/plugins .opencode/plugin .config/opencode opencode.json
    opencode.jsonc etc/claude-code etc/gemini-cli etc/codex bin/bash-confirm bash_confirm.py";

/// Folders whose files git runs by itself.
const HOOK_FOLDERS: &str = ".git .husky .githooks";

const STARTUP_PATHS: &str = "
    .bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .config/fish .config/autostart
    .config/systemd .ssh/authorized_keys .git/hooks library/launchagents";

const SCRATCH_NAMES: &str = "
    target node_modules dist build out obj tmp temp .tmp .temp .cache coverage htmlcov __pycache__ .venv venv
    .tox .nox .pytest_cache .mypy_cache .ruff_cache .hypothesis *.egg-info .eggs .next .nuxt .output .turbo
    .vite .parcel-cache .svelte-kit .astro .angular .nyc_output .gradle .build _build .dart_tool .zig-cache
    zig-out DerivedData CMakeFiles cmake-build-* test-results playwright-report storybook-static
    .coverage coverage.out .eslintcache *.tsbuildinfo *.pyc *.pyo *.o *.class *.tmp .DS_Store";

/// What toolchains write under the home folder. Nothing here is on `PATH` or holds a credential.
const CACHE_PATHS: &str = "
    .cargo/registry .cargo/git .cargo/.package-cache .cargo/.package-cache-mutate .cargo/.global-cache .npm
    .cache/yarn .yarn/berry/cache .cache/pnpm .local/share/pnpm/store .bun/install/cache .cache/deno
    .cache/node-gyp .cache/pip .cache/uv .cache/pypoetry .cache/go-build go/pkg/mod .cache/ccache .cache/zig
    .m2/repository .gradle/caches .nuget/packages";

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
}

impl Places {
    pub fn zone(&self, path: &Path) -> Zone {
        if self.in_project && path.starts_with(&self.root) {
            return Zone::Project;
        }
        let protected = |folder: &Path| folder.starts_with(path) && !self.is_temp_folder(path);
        let in_home = |temp: &Path| path.starts_with(&self.home) && self.home.starts_with(temp);
        let holds_work = protected(&self.home) || self.in_project && protected(&self.root);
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

    /// Whether a file holds credentials.
    pub fn is_secret(&self, path: &Path) -> bool {
        let text = lowered(path);
        let name = text.rsplit('/').next().unwrap_or_default();
        let listed = is_secret_name(name)
            || (text.contains("/.") || text.contains("/library/")) && lies_in(SECRET_PATHS, &text)
            || !text.starts_with("/home/")
                && any_wildcard(SECRET_SYSTEM_PATHS, text.trim_start_matches("/private"));
        let is_public = || {
            any_wildcard(PUBLIC_NAMES, name)
                || any_wildcard(PUBLIC_FOLDERS, &text) && name == "auth.json"
                || text.ends_with("/.ssh/config")
        };
        listed && !is_public()
            || name == "settings.json" && self.global_settings().iter().any(|file| file == path)
    }

    /// The global settings files; the later one wins.
    pub fn global_settings(&self) -> [PathBuf; 2] {
        [&self.agent_folder, &self.config_folder].map(|folder| folder.join("settings.json"))
    }

    pub fn global_whitelist(&self) -> PathBuf {
        self.config_folder.join("whitelist.json")
    }

    fn own_paths(&self) -> Vec<PathBuf> {
        let agent = ["settings.json", "extensions"].map(|name| self.agent_folder.join(name));
        let folders = [self.config_folder.clone(), self.state_folder.clone()];
        let binary = self.binary.map(|binary| binary.as_slice()).unwrap_or_default();
        [&folders, &agent, binary, &self.own_files].concat()
    }

    /// Whether changing `path` changes the gate or an agent's hook.
    pub fn is_gate(&self, path: &Path) -> bool {
        lies_in(GATE_PATHS, &lowered(path))
            || self.own_paths().iter().any(|own| path.starts_with(own))
    }

    /// The gate's paths that would lie within `folder`.
    pub fn gate_paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let below = GATE_PATHS
            .split_whitespace()
            .filter(|listed| listed.starts_with('.'))
            .flat_map(|listed| {
                let splits =
                    listed.match_indices('/').map(|(at, _)| (&listed[..at], &listed[at + 1..]));
                splits
                    .filter(|(start, _)| folder.ends_with(start))
                    .map(|(_, rest)| folder.join(rest))
            });
        below.chain(self.own_paths().into_iter().filter(|own| own.starts_with(folder))).collect()
    }

    /// The gate's own paths, and the project's settings, hook settings and tracked git hooks.
    pub fn protected_paths(&self) -> Vec<PathBuf> {
        let hooks = HOOK_FOLDERS.split_whitespace().filter(|name| *name != ".git");
        let in_project = GATE_PATHS.split_whitespace().chain(hooks);
        in_project.map(|listed| self.root.join(listed)).chain(self.own_paths()).collect()
    }

    /// Where credentials would be under the home folder, which holds `names`.
    pub fn credential_stores(&self, names: &[String]) -> Vec<PathBuf> {
        let named = names.iter().filter(|name| is_secret_name(&name.to_ascii_lowercase()));
        let named = named.map(|name| self.home.join(name)).filter(|path| self.is_secret(path));
        SECRET_PATHS.split_whitespace().map(|listed| self.home.join(listed)).chain(named).collect()
    }

    pub fn toolchain_caches(&self) -> impl Iterator<Item = PathBuf> {
        CACHE_PATHS.split_whitespace().map(|listed| self.home.join(listed))
    }

    /// The build-output or scratch folder of the project that `path` is or lies in, the innermost one.
    pub fn scratch_folder<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let within = path
            .ancestors()
            .take_while(|folder| *folder != self.root && folder.starts_with(&self.root));
        within.into_iter().find(|folder| is_scratch_name(&name_of(folder)))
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

/// A quick test of a file's name alone, in lower case; [`Places::is_secret`] has the last word.
pub fn is_secret_name(name: &str) -> bool {
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    SECRET_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || name.starts_with('.') && name.ends_with("_history")
        || is_listed(SECRET_EXTENSIONS, extension)
        || is_listed(SECRET_NAMES, name)
}

pub fn is_scratch_name(name: &str) -> bool {
    any_wildcard(SCRATCH_NAMES, name)
}

pub fn is_disk(path: &Path) -> bool {
    path.starts_with("/dev") && any_wildcard(DISKS, &path.to_string_lossy())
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
    list.split_ascii_whitespace().any(|listed| {
        path.contains(listed)
            && path.match_indices(listed).any(|(at, _)| {
                path[..at].ends_with('/')
                    && matches!(path.as_bytes().get(at + listed.len()), None | Some(b'/'))
            })
    })
}
