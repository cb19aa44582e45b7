//! What the names of environment variables and git settings mean. Each list is globs.

use crate::places::{AGENT_HOMES, AgentHome};
use crate::text::{any_wildcard, is_listed};

/// What setting a variable or a git key can do to the commands that follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Influence {
    Harmless,
    /// Tunes a compiler, interpreter or test runner.
    Toolchain,
    Unlisted,
    /// Decides which code runs, or how the shell reads what follows.
    Steering,
    /// Configures this gate or an agent's hooks.
    Gate,
}

/// Stands for the home folder at the start of a path that code puts together.
pub const HOME: &str = "${HOME}";

/// Besides those that move an agent's own folder.
const GATE_VARIABLES: &str = "BASH_CONFIRM_* RM_GUARD_* OPENCODE_CONFIG* GEMINI_CLI_SYSTEM_*_PATH";

/// These name a program, so `PAGER=cat` is harmless and other values are not.
const PROGRAM_VARIABLES: &str = "PAGER *_PAGER MANPAGER EDITOR VISUAL *_EDITOR BROWSER *ASKPASS";
const IDLE_PROGRAMS: [&str; 6] = ["", "cat", "true", "false", ":", "less"];

const STEERING_VARIABLES: &str = "
    PATH LD_* DYLD_* GCONV_PATH LOCPATH IFS BASH_ENV BASH_FUNC_* BASH_ALIASES BASH_CMDS BASH_COMPAT
    BASH_XTRACEFD BASH_LOADABLES_PATH BASHOPTS SHELLOPTS POSIXLY_CORRECT CDPATH GLOBIGNORE EXECIGNORE
    PS0 PS1 PS2 PS4 PROMPT_COMMAND SHELL ZDOTDIR PWD OLDPWD RANDOM SRANDOM SECONDS OPTIND HISTCMD
    HISTFILE LESS LESSOPEN LESSCLOSE LESSKEY* MANOPT MANROFFOPT GREP_OPTIONS RIPGREP_CONFIG_PATH
    TAR_OPTIONS AWKPATH AWKLIBPATH RSYNC_RSH CURL_HOME WGETRC GIT_DIR GIT_COMMON_DIR GIT_WORK_TREE
    GIT_INDEX_FILE GIT_*OBJECT_DIRECTOR* GIT_CONFIG* GIT_EXEC_PATH GIT_EXTERNAL_DIFF GIT_SSH*
    GIT_PROXY_COMMAND GIT_TEMPLATE_DIR GIT_TRACE* GIT_ALLOW_PROTOCOL";

/// With these values they only leave settings out, or trace to the terminal.
const IDLE_SETTINGS: &str = "
    GIT_CONFIG_NOSYSTEM=1 GIT_CONFIG_NOSYSTEM=true GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null GIT_TRACE=0 GIT_TRACE=1
    GIT_TRACE=2 GIT_TRACE=true GIT_TRACE_PACKET=1 GIT_TRACE_PERFORMANCE=1 GIT_TRACE_SETUP=1 SHELL=/bin/sh SHELL=/bin/bash";

const HARMLESS_VARIABLES: &str = "
    LANG LANGUAGE LC_* TZ TERM COLORTERM COLUMNS LINES NO_COLOR FORCE_COLOR CLICOLOR* GREP_COLOR*
    LS_COLORS CI DEBUG VERBOSE TIMEFORMAT TIME_STYLE QUOTING_STYLE DEBIAN_FRONTEND GIT_AUTHOR_*
    GIT_COMMITTER_* GIT_TERMINAL_PROMPT GIT_OPTIONAL_LOCKS GIT_MERGE_AUTOEDIT GIT_LFS_SKIP_SMUDGE
    GH_PROMPT_DISABLED GH_NO_UPDATE_NOTIFIER HOMEBREW_NO_* DO_NOT_TRACK *_TELEMETRY_DISABLED";

const TOOLCHAIN_VARIABLES: &str = "
    NODE_* PYTHON* PYTEST_* VIRTUAL_ENV UV_* DJANGO_* FLASK_* RUST* CARGO_* GOCACHE GOMODCACHE GOPATH
    GOFLAGS GOOS GOARCH GOTOOLCHAIN GOWORK GOTMPDIR GODEBUG GOMAXPROCS GOEXPERIMENT GOLANGCI_* CGO_*
    JAVA_* GRADLE_* MAVEN_* ANDROID_* DOTNET_* ASPNETCORE_* RAILS_* RACK_ENV BUNDLE_* MIX_ENV CC CXX
    CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PKG_CONFIG_PATH CMAKE_* MAKEFLAGS VITE_* NEXT_* BUN_* MISE_*
    PLAYWRIGHT_* CUDA_* OMP_* MPLBACKEND ENV APP_ENV LOG_LEVEL PORT";

/// These decide where a connection goes, whom it trusts, or where packages come from.
const ROUTING_VARIABLES: &str = "
    *_PROXY GOPROXY GOPRIVATE GONOSUM* GOSUMDB GOINSECURE GOVCS *REGISTR* *INDEX* *MIRROR* NPM_* YARN_* PNPM_* BUN_CONFIG_* BUN_INSTALL*
    COREPACK_* PIP_* POETRY_* UV_FIND_LINKS UV_CONFIG_FILE UV_PROJECT* UV_OVERRIDE UV_SYSTEM_PYTHON CARGO_HOME CARGO_SOURCE_* BUNDLE_GEMFILE COMPOSER* NUGET_*
    DOCKER_* CONTAINER* COMPOSE_* BUILDX_* BUILDKIT_* GH_HOST GH_REPO GH_CONFIG_DIR GH_HTTP_* GITLAB_HOST GITLAB_URI GL_HOST GLAB_* GIT_*
    SSL_* *CA_BUNDLE HOSTALIASES RES_OPTIONS HOME XDG_*";

/// Not known to be harmless: programs take their code, options or account from variables that are named so.
const WEIGHTY_VARIABLES: &str = "
    *CMD* *COMMAND* *EXEC* *SCRIPT* *HOOK* *PLUGIN* *PRELOAD* *OPT *OPTS *OPTIONS *FLAGS *ARGS *PATH *CONFIG* *RC *_HOME *_BIN *SHELL*
    *WRAPPER* PERL* RUBY* LUA* PHP* BASH* SSH_* SUDO_* GPG* GNUPG* TMPDIR KUBE* AWS_* AZURE_* CLOUDSDK_* GOOGLE_* TF_* PG* MYSQL_*";

/// Tools ignore the case of some of these.
pub fn is_routing_variable(name: &str) -> bool {
    variable_influence(name, None) != Influence::Harmless
        && any_wildcard(ROUTING_VARIABLES, &name.to_ascii_uppercase())
}

pub fn is_proxy_variable(name: &str) -> bool {
    any_wildcard("*_PROXY *_proxy", name)
}

/// Whether it chooses the account or cluster that a cloud's libraries work on.
pub fn is_cloud_account(name: &str) -> bool {
    any_wildcard(
        "AWS_*PROFILE AWS_ROLE_ARN AWS_VAULT CLOUDSDK_ACTIVE_CONFIG_NAME GOOGLE_APPLICATION_CREDENTIALS AZURE_SUBSCRIPTION_ID ARM_SUBSCRIPTION_ID KUBECONFIG KUBE_CONTEXT",
        name,
    )
}

pub fn is_plain_variable(name: &str) -> bool {
    !is_routing_variable(name) && !any_wildcard(WEIGHTY_VARIABLES, &name.to_ascii_uppercase())
}

/// These are exported already, so even a plain assignment reaches programs.
const ALWAYS_EXPORTED: &str = "HOME TMPDIR XDG_*";

const NUMERIC_VARIABLES: &str =
    "RANDOM SRANDOM SECONDS EPOCHSECONDS LINENO UID EUID PPID BASHPID SHLVL PIPESTATUS OPTIND";

/// The effect of setting `name`; `value` is `None` when it is computed.
pub fn variable_influence(name: &str, value: Option<&str>) -> Influence {
    // Every listed name is in capitals, and most names that scripts make up are not.
    if !name.starts_with(|c: char| c.is_ascii_uppercase()) {
        return Influence::Unlisted;
    } else if name != AgentHome::SHARED.variable
        && AGENT_HOMES.iter().any(|home| home.variable == name)
    {
        return Influence::Gate;
    }
    if value.is_some_and(|value| any_wildcard(IDLE_SETTINGS, &format!("{name}={value}"))) {
        return Influence::Harmless;
    }
    let lists = [
        (GATE_VARIABLES, Influence::Gate),
        (PROGRAM_VARIABLES, program_influence(value)),
        (STEERING_VARIABLES, Influence::Steering),
        (HARMLESS_VARIABLES, Influence::Harmless),
        (TOOLCHAIN_VARIABLES, Influence::Toolchain),
    ];
    first_listed(&lists, name)
}

pub fn is_always_exported(name: &str) -> bool {
    any_wildcard(ALWAYS_EXPORTED, name)
}

/// Whether bash itself keeps a number in this variable.
pub fn is_numeric_variable(name: &str) -> bool {
    any_wildcard(NUMERIC_VARIABLES, name)
}

const PROGRAM_GIT_KEYS: &str =
    "core.pager pager.* core.editor sequence.editor core.fsmonitor credential.helper";

const STEERING_GIT_KEYS: &str = "
    alias.* include.* includeif.* core.hookspath core.sshcommand core.askpass core.gitproxy core.worktree
    core.alternaterefscommand core.attributesfile credential.* filter.* hook.* diff.external *.command
    *.textconv *.cmd *.driver *.program *.path *.helper *.uploadpack *.receivepack *.proxy *.url *.pushurl
    *insteadof remote.*.push remote.*.mirror remote.*.vcs protocol.* uploadpack.* submodule.*.update
    init.templatedir interactive.difffilter gpg.ssh.defaultkeycommand sendemail.* trace2.* man.* web.*
    browser.* instaweb.* http.* safe.* clean.requireforce help.autocorrect";

const HARMLESS_GIT_KEYS: &str = "
    user.name user.email color.* advice.* column.* status.* log.date log.decorate log.follow format.pretty
    pretty.* grep.* blame.date core.quotepath core.autocrlf core.safecrlf core.eol core.filemode
    core.ignorecase core.abbrev core.whitespace core.longpaths core.commentchar diff.renames
    diff.renamelimit diff.algorithm diff.noprefix diff.mnemonicprefix diff.context diff.colormoved
    diff.srcprefix diff.dstprefix diff.relative diff.indentheuristic diff.wordregex diff.wserrorhighlight
    commit.gpgsign tag.gpgsign tag.sort branch.sort init.defaultbranch pull.rebase pull.ff
    push.autosetupremote fetch.prune merge.conflictstyle merge.ff rerere.enabled gc.auto i18n.*";

/// The effect of setting a git key; `value` is `None` when it is computed.
pub fn git_key_influence(key: &str, value: Option<&str>) -> Influence {
    let lists = [
        (PROGRAM_GIT_KEYS, program_influence(value)),
        (STEERING_GIT_KEYS, Influence::Steering),
        (HARMLESS_GIT_KEYS, Influence::Harmless),
    ];
    first_listed(&lists, &key.to_ascii_lowercase())
}

fn program_influence(value: Option<&str>) -> Influence {
    if value.is_some_and(|value| IDLE_PROGRAMS.contains(&value)) {
        Influence::Harmless
    } else {
        Influence::Steering
    }
}

fn first_listed(lists: &[(&str, Influence)], name: &str) -> Influence {
    let listed = lists.iter().find(|(globs, _)| any_wildcard(globs, name));
    listed.map_or(Influence::Unlisted, |&(_, influence)| influence)
}

/// In zsh these are tied to `PATH` and the like, hold the shell's own tables, or name what it runs.
const ZSH_STEERING_VARIABLES: &str = "
    path cdpath fpath FPATH module_path MODULE_PATH manpath argv ARGV0 NULLCMD READNULLCMD STTY TMPPREFIX options
    functions dis_functions commands aliases galiases saliases nameddirs dirstack *_functions USERNAME GID EGID";
/// zsh sets these as it goes, or refuses to have them set.
const ZSH_KEPT_VARIABLES: &str =
    "status pipestatus match mbegin mend MATCH MBEGIN MEND reply ERRNO";
/// Those that bash lacks and that run commands, or change the shell.
const ZSH_BUILTINS: &str = "
    - noglob nocorrect repeat foreach end setopt unsetopt emulate autoload zmodload functions integer float private
    r sched vared print getln pushln chdir bye logout disable unfunction zparseopts zstyle zformat zcompile";
/// zsh calls a function with such a name by itself.
const ZSH_HOOKS: &str = "chpwd precmd preexec periodic zshexit zshaddhistory zsh_directory_name command_not_found_handler TRAP*";

pub fn steers_zsh(variable: &str) -> bool {
    any_wildcard(ZSH_STEERING_VARIABLES, variable)
}

pub fn is_kept_by_zsh(variable: &str) -> bool {
    is_listed(ZSH_KEPT_VARIABLES, variable)
}

pub fn is_zsh_builtin(name: &str) -> bool {
    is_listed(ZSH_BUILTINS, name)
}

pub fn is_zsh_hook(function: &str) -> bool {
    any_wildcard(ZSH_HOOKS, function)
}
