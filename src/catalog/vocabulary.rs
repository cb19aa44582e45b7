//! The words that catalog entries are written in. `docs/contributing/catalog.md` explains each one.

use serde::Deserialize;

/// What a program does with an operand or a flag's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    Text,
    Argument,
    // Paths
    List,
    Read,
    Search,
    Data,
    EnvFile,
    Create,
    Write,
    Empty,
    Edit,
    Backup,
    Unpack,
    Output,
    Delete,
    DeleteTree,
    ModeTree,
    Copy,
    Move,
    Link,
    Into,
    Disk,
    Chdir,
    // What a search looks for
    Pattern,
    Include,
    Exclude,
    ExcludeDir,
    // The network
    Url,
    Repository,
    // Other commands
    Command,
    Tool,
    Package,
    Placeholder,
    Shell,
    ShellWords,
    Script,
    Code,
    CodeFile,
    Recipe,
    RecipeFile,
    Workspace,
    FindExpression,
    Trap,
    Judged,
    // Variables
    Variable,
    Assign,
    Export,
    // Git
    Revision,
    Checkout,
    Branch,
    Refspec,
    GitSetting,
    GitKey,
    Worktree,
}

impl Role {
    /// Whether the words that follow belong to another program.
    pub fn ends_flags(self) -> bool {
        use Role::*;
        matches!(self, Command | Tool | Package | ShellWords | Script | FindExpression)
    }
}

/// What `code`, `code-file` and `recipe` values are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Language {
    Sed,
    Awk,
    Jq,
    Python,
    Javascript,
    Ruby,
    Perl,
    Php,
    Sql,
    Patch,
    PackageJson,
    Tasks,
    Make,
    Just,
}

impl Language {
    /// Whether text in it is run, and not just handed to a database or applied to files.
    pub fn is_code(self) -> bool {
        !matches!(self, Language::Sql | Language::Patch)
    }
}

/// What is known of a program's output, for when it becomes another's operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Prints {
    Anything,
    Nothing,
    Number,
    Word,
    Folder,
    TempPath,
    Cwd,
    GitRoot,
    GitFolder,
    Files,
    Listing,
    Input,
    InputLines,
    NumberedLines,
    FirstField,
    Basename,
    Dirname,
    Realpath,
    ProcessIds,
    Activation,
}

/// A yes-or-no fact about a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    // How its arguments are read
    AnyFlag,
    NoFlags,
    FlagsFirst,
    SingleDash,
    BareCluster,
    Abbreviations,
    SharedFlags,
    IgnoreCase,
    Versioned,
    SubcommandFirst,
    AfterDashes,
    EmptySuffix,
    DeepHelp,
    // How it runs another command
    Assignments,
    SameShell,
    AppendsInput,
    AppendsFiles,
    Placeholder,
    AssignsLine,
    StdinCode,
    Shell,
    Zsh,
    ClearsVariables,
    Elsewhere,
    // Which files it reaches, and what it shows of them
    RemotePaths,
    StdinFirst,
    SkipsHidden,
    SkipsIgnored,
    SkipsIgnoredFolders,
    TrackedOnly,
    FollowsLinks,
    Extended,
    Fixed,
    Inverted,
    NamesOnly,
    ShowsGitSettings,
    ShowsGoProxy,
    // What it loses, beyond what the roles say
    DropsChanges,
    DropsStaged,
    DropsUntracked,
    DropsIgnored,
    DropsStashes,
    MovesTip,
    TakesIgnored,
    DestroysPaths,
    RewritesFolder,
    PrintsCommitted,
    Reverses,
    // Where it connects to, and what for
    Requests,
    Detours,
    Forge,
    Api,
    Registry,
    Declared,
    NeedsVenv,
    SetsUpHooks,
    LocalContainers,
    UsesComposeFile,
    UsesDockerfile,
    Repeatable,
    // Which packages a task runs in
    AllWorkspaces,
    NamesProject,
    // The session and its set-up
    SwitchesBranch,
    AddsWorktree,
}

/// How a flag takes its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// Attached, or the next word.
    Value,
    /// Attached or absent.
    Attached,
    /// The next two words; the role is the second one's.
    Pair,
}
