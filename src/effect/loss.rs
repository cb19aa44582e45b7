//! The local work that an effect may destroy, and whether that can be taken back.

use std::path::PathBuf;

/// Work as it lies on the disk before the line runs. A folder stands for all that it holds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Loss {
    Deleted(PathBuf),
    Replaced(PathBuf),
    /// Each file in `onto` that has a namesake in `from`.
    Overlaid {
        from: PathBuf,
        onto: PathBuf,
    },
    /// Any file in the folder, as under an archive.
    Unpacked(PathBuf),
    /// Any source file in the folder, as under a formatter.
    Rewritten(PathBuf),
    Git(Box<GitLoss>),
    /// Something that could not be worked out.
    Untold,
}

/// What a git command throws away. Only git can say which files and commits that comes to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct GitLoss {
    /// Where git runs.
    pub folder: PathBuf,
    /// Empty for the whole work tree.
    pub pathspecs: Vec<String>,
    /// The first operand, where it may be a commit as well as a path.
    pub commit_or_path: Option<String>,
    /// Commits whose files replace the working ones.
    pub sources: Vec<String>,
    /// Branches and tags that it moves or deletes. `*` is any branch.
    pub refs: Vec<String>,
    /// Changes to tracked files, in the work tree and in the index.
    pub changes: bool,
    pub staged: bool,
    pub untracked: bool,
    pub ignored: bool,
    pub stashes: bool,
    /// The commit that is checked out, whatever the operands are.
    pub tip: bool,
    pub deletes: bool,
    /// An earlier git command of the line may have changed what the names stand for.
    pub follows_git: bool,
}

/// What would become of an effect's losses, were the line to run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Recovery {
    /// It has none, or none that lie in local files.
    #[default]
    NotSurveyed,
    NothingLost,
    Saved,
    /// Saved, but a secret, a repository, a file of the gate or all of the project is among them.
    SavedPrecious,
    Unsaved(Obstacle),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Obstacle {
    SwitchedOff,
    TooLarge,
    TooSlow,
    SpecialFile,
    Unreadable,
    Changing,
    Untold,
    StoreFull,
    StoreUnwritable,
}
