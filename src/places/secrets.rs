//! Which files are secret by their name or place, and which are worth a look inside.

use std::path::{Path, PathBuf};

use super::{Places, lies_in, lowered};
use crate::text::{any_wildcard, is_listed};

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

/// All that these hold is secret, directly under a home folder. A project's `.aws` may be an ordinary folder.
const CREDENTIAL_FOLDERS: &str = "
    .ssh .gnupg .password-store .secrets .aws .kube .cloudflared .huggingface .kaggle .snowflake .chef .step/secrets
    .config/age .config/hcloud .config/ngrok .config/scw .config/linode-cli .config/1password .config/keys
    .foundry/keystores .ethereum/keystore .config/solana";
const PUBLIC_IN_THEM: &str = "*.pub */known_hosts* */authorized_keys .ssh/config .ssh/config.d* .aws/config .kube/cache* .gnupg/*.conf";
/// In these, a file that git does not track is taken for a secret.
const SECRETS_FOLDERS: &str = "secrets secret .secrets credentials .credentials creds";

/// The endings of files that are not settings or data: source code, documents, logs and binaries.
const OTHER_ENDINGS: &str = "
    rs go py pyi ts tsx mts cts js jsx mjs cjs c h cc cpp cxx hpp hh m mm cs fs java kt scala swift rb php pl pm lua
    dart ex exs erl hs ml clj zig nim r jl sol sh bash zsh fish ps1 bat sql tf nix vue svelte astro html htm css scss
    less erb hbs j2 tmpl tpl proto graphql ipynb cmake mk s asm inc el vim
    md mdx rst adoc tex po pot diff patch snap map lock sum log out output
    png jpg jpeg gif webp ico svg pdf woff woff2 ttf otf mp3 mp4 wav ogg zip gz tgz xz zst bz2 tar jar wasm so a o d
    dll exe dylib rlib rmeta class pyc mo timestamp";
const OTHER_NAMES: &str = "package-lock.json pnpm-lock.yaml npm-shrinkwrap.json Makefile LICENSE";
const BACKUP_ENDINGS: [&str; 6] = [".bak", ".old", ".orig", ".backup", ".save", "~"];

impl Places {
    /// Whether a file holds credentials, going by its name and place.
    pub fn is_secret(&self, path: &Path) -> bool {
        let text = lowered(path);
        let name = text.rsplit('/').next().unwrap_or_default();
        let listed = is_secret_name(name)
            || (text.contains("/.") || text.contains("/library/")) && lies_in(SECRET_PATHS, &text)
            || !text.starts_with("/home/")
                && any_wildcard(SECRET_SYSTEM_PATHS, text.trim_start_matches("/private"));
        let is_translation = || name == "auth.json" && any_wildcard(PUBLIC_FOLDERS, &text);
        let is_public = || {
            any_wildcard(PUBLIC_NAMES, name) || is_translation() || text.ends_with("/.ssh/config")
        };
        listed && !is_public()
            || self.is_in_credential_folder(&text)
            || text.contains("/undo") && path.starts_with(self.undo_store())
            // Gemini CLI writes down the codes that it shows.
|| text.contains("/.gemini/tmp/") && any_wildcard("*/chats */chats/*", &text)
|| text.contains("/codes") && path.starts_with(self.code_store())
            || name == "settings.json" && self.global_settings().iter().any(|file| file == path)
    }

    fn is_in_credential_folder(&self, lowered_path: &str) -> bool {
        let is_home = |folder: &str| {
            let is_a_users = folder
                .rsplit_once('/')
                .is_some_and(|(parent, _)| matches!(parent, "/home" | "/users"));
            is_a_users || folder == "/root" || self.home.as_os_str().eq_ignore_ascii_case(folder)
        };
        lowered_path.match_indices("/.").filter(|&(at, _)| is_home(&lowered_path[..at])).any(
            |(at, _)| {
                let inner = &lowered_path[at + 1..];
                let holds_it = |folder| Path::new(inner).starts_with(folder);
                CREDENTIAL_FOLDERS.split_ascii_whitespace().any(holds_it)
                    && !any_wildcard(PUBLIC_IN_THEM, inner)
            },
        )
    }

    /// Where credentials would be under the home folder, which holds `names`.
    pub fn credential_stores(&self, names: &[String]) -> Vec<PathBuf> {
        let named = names.iter().filter(|name| is_secret_name(&name.to_ascii_lowercase()));
        let named = named.map(|name| self.home.join(name)).filter(|path| self.is_secret(path));
        let listed = [SECRET_PATHS, CREDENTIAL_FOLDERS].into_iter().flat_map(str::split_whitespace);
        listed.map(|listed| self.home.join(listed)).chain(named).collect()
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

/// Whether a file of this name may be settings or data, so that its content decides.
pub fn may_hold_settings(name: &str) -> bool {
    let name =
        BACKUP_ENDINGS.iter().fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name));
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    !is_listed(OTHER_ENDINGS, ending) && !is_listed(OTHER_NAMES, name)
}

pub fn lies_in_secrets_folder(file: &Path) -> bool {
    let folder = file.parent().and_then(Path::file_name).unwrap_or_default();
    is_listed(SECRETS_FOLDERS, &folder.to_string_lossy().to_ascii_lowercase())
}
