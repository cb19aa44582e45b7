//! The one git runner. It runs nothing that a repository configures, and is killed at a deadline.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::env;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use super::files::{kind_of, read_text};
use super::git_index::GitIndex;
use super::standstill::look_up;
use crate::os;

/// Settings under which a read-only git command could start a program.
const SWITCHED_OFF: [&str; 8] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    "log.showSignature=false",
    "diff.ignoreSubmodules=all",
    "status.submoduleSummary=false",
    "submodule.recurse=false",
    "protocol.allow=never",
    "core.quotePath=false",
];

/// What the file `HEAD` holds when the refs are kept in a reftable, which only git can read.
const REFTABLE_HEAD: &str = "ref: refs/heads/.invalid";
/// How many paths one git command is given.
const MOST_PATHS: usize = 256;
const BRANCH_TIME: Duration = Duration::from_millis(500);

/// A work tree, found without running git.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repository {
    pub top: PathBuf,
}

impl Repository {
    pub fn around(path: &Path) -> Option<Repository> {
        let top = path.ancestors().find(|folder| kind_of(&folder.join(".git")).is_some())?;
        Some(Repository { top: top.to_owned() })
    }

    pub fn git_folder(&self) -> PathBuf {
        let mark = self.top.join(".git");
        let pointer = read_text(&mark, 4096);
        let linked = pointer.as_deref().and_then(|text| text.strip_prefix("gitdir:"));
        linked.map_or(mark, |folder| self.top.join(folder.trim()))
    }

    /// What all work trees share.
    pub fn common_folder(&self) -> PathBuf {
        let folder = self.git_folder();
        folder.join(read_text(&folder.join("commondir"), 4096).unwrap_or_default().trim())
    }

    pub fn settings_file(&self) -> PathBuf {
        self.common_folder().join("config")
    }

    pub fn linked_work_trees(&self) -> Vec<PathBuf> {
        let listing = std::fs::read_dir(self.common_folder().join("worktrees"));
        let records = listing.into_iter().flatten().flatten();
        let top = |record: PathBuf| {
            let git_file = record.join(read_text(&record.join("gitdir"), 4096)?.trim());
            git_file.parent()?.canonicalize().ok()
        };
        records.filter_map(|record| top(record.path())).collect()
    }

    /// The branch that is checked out.
    pub fn branch(&self) -> Option<String> {
        let head = read_text(&self.git_folder().join("HEAD"), 4096)?;
        let head = match head.trim() {
            REFTABLE_HEAD => {
                let git = Git::new(&self.top, Instant::now() + BRANCH_TIME);
                git.ask(&["symbolic-ref", "-q", "HEAD"])?
            }
            head => head.strip_prefix("ref: ")?.to_owned(),
        };
        Some(head.strip_prefix("refs/heads/")?.trim().to_owned())
    }

    /// The main work tree, if this is a linked one that the main repository lists as its own.
    pub fn main_work_tree(&self) -> Option<PathBuf> {
        let folder = self.git_folder().canonicalize().ok()?;
        let listed =
            folder.join(read_text(&folder.join("gitdir"), 4096)?.trim()).canonicalize().ok()?;
        let common = folder.parent().filter(|parent| parent.ends_with("worktrees"))?.parent()?;
        let main = if common.ends_with(".git") { common.parent()? } else { common };
        (listed == self.top.join(".git")).then(|| main.to_owned())
    }
}

pub struct Git {
    folder: PathBuf,
    deadline: Instant,
    filters: OnceCell<Option<Vec<String>>>,
}

impl Git {
    pub fn new(folder: &Path, deadline: Instant) -> Git {
        Git { folder: folder.to_owned(), deadline, filters: OnceCell::new() }
    }

    /// The output of a command that does not read the work tree's files; `None` if it fails.
    pub fn ask(&self, arguments: &[&str]) -> Option<String> {
        self.ask_with(arguments, &[]).map(lossy)
    }

    /// Like [`Git::ask`], with an input, and for output that need not be text.
    pub fn ask_with(&self, arguments: &[&str], input: &[u8]) -> Option<Vec<u8>> {
        self.run(&[], arguments, input)
            .filter(|(succeeded, _)| *succeeded)
            .map(|(_, output)| output)
    }

    /// Like [`Git::ask`], for commands such as `status` and `diff`, which pass files through filters.
    pub fn compare(&self, arguments: &[&str]) -> Option<String> {
        self.compare_exactly(arguments).map(lossy)
    }

    /// Like [`Git::compare`], for names that need not be UTF-8.
    pub fn compare_exactly(&self, arguments: &[&str]) -> Option<Vec<u8>> {
        let filters = self.filters.get_or_init(|| {
            let (_, keys) =
                self.run(&[], &["config", "-z", "--name-only", "--get-regexp", r"^filter\."], &[])?;
            // A filter whose name is not UTF-8 could not be blanked.
            Some(String::from_utf8(keys).ok()?.split_terminator('\0').map(str::to_owned).collect())
        });
        self.run(filters.as_ref()?, arguments, &[])
            .filter(|(succeeded, _)| *succeeded)
            .map(|(_, output)| output)
    }

    fn run(&self, blanked: &[String], arguments: &[&str], input: &[u8]) -> Option<(bool, Vec<u8>)> {
        look_up((&self.folder, blanked, arguments, input), || {
            let mut git = self.command(blanked)?;
            let (status, output) = os::output_by(git.args(arguments), input, self.deadline)?;
            Some((status.success(), output))
        })
    }

    /// Git, ready for its subcommand, with these settings made empty.
    pub fn command(&self, blanked: &[String]) -> Option<Command> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut git = Command::new(os::programs_in(&path, "git").next()?);
        git.env_clear().envs(
            ["HOME", "XDG_CONFIG_HOME"].iter().filter_map(|name| Some((name, env::var_os(name)?))),
        );
        let absolute = env::split_paths(&path).filter(|folder| folder.is_absolute());
        git.env("PATH", env::join_paths(absolute).ok()?);
        git.envs([("GIT_OPTIONAL_LOCKS", "0"), ("GIT_NO_LAZY_FETCH", "1")]);
        git.envs([("GIT_ALLOW_PROTOCOL", ""), ("LC_ALL", "C")]);
        // Through the environment, as `-c` cannot carry a key that holds `=`.
        let settings = SWITCHED_OFF.iter().filter_map(|setting| setting.split_once('='));
        let settings: Vec<_> =
            settings.chain(blanked.iter().map(|key| (key.as_str(), ""))).collect();
        git.env("GIT_CONFIG_COUNT", settings.len().to_string());
        for (index, (key, value)) in settings.iter().enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key)
                .env(format!("GIT_CONFIG_VALUE_{index}"), value);
        }
        // A git too old to read those variables refuses this option, and so runs nothing.
        git.args(["--config-env=color.ui=GIT_OPTIONAL_LOCKS", "--no-pager", "-C"])
            .arg(&self.folder);
        Some(git)
    }

    pub fn commit_id(&self, revision: &str) -> Option<String> {
        let commit = format!("{revision}^{{commit}}");
        let id = self.ask(&["rev-parse", "--verify", "--end-of-options", &commit])?;
        // `^main` passes as well, and keeps its caret.
        Some(id.trim().to_owned()).filter(|id| id.chars().all(|c| c.is_ascii_hexdigit()))
    }

    /// The files at or under `paths` that are in the index, each with the id of its content.
    fn tracked(&self, paths: &[&Path]) -> Option<HashMap<PathBuf, String>> {
        let listing =
            self.ask(&with_paths(&["--literal-pathspecs", "ls-files", "--stage", "-z"], paths)?)?;
        let entry = |line: &str| {
            let (details, name) = line.split_once('\t')?;
            Some((self.folder.join(name), details.split(' ').nth(1)?.to_owned()))
        };
        listing.split_terminator('\0').map(entry).collect()
    }

    /// The ids of the content that `files` have now.
    fn content_ids(&self, files: &[&Path]) -> Option<Vec<String>> {
        let ids = self.ask(&with_paths(&["hash-object", "--no-filters"], files)?)?;
        Some(ids.lines().map(str::to_owned).collect())
    }

    /// The files at or under `paths` that are in the index, as git names them from its folder.
    pub fn list_tracked(&self, paths: &[&Path]) -> Option<Listing> {
        self.list(&["--cached"], paths)
    }

    /// Like [`Git::list_tracked`], for the files that are neither tracked nor ignored.
    pub fn list_new(&self, paths: &[&Path]) -> Option<Listing> {
        self.list(&["--others", "--exclude-standard"], paths)
    }

    /// What is ignored, with a folder in place of all that it holds.
    pub fn list_ignored(&self) -> Option<Listing> {
        self.list(&["--others", "--ignored", "--exclude-standard", "--directory"], &[])
    }

    fn list(&self, options: &[&str], paths: &[&Path]) -> Option<Listing> {
        let command = [&["--literal-pathspecs", "ls-files", "-z"], options].concat();
        // Git tries each path on each file, so many are slower than none.
        let paths = if paths.len() > MOST_PATHS { &[] } else { paths };
        let text = self.ask(&with_paths(&command, paths)?)?;
        let ends = text.match_indices('\0').map(|(at, _)| at);
        let mut names: Vec<_> =
            ends.scan(0, |start, end| Some(std::mem::replace(start, end + 1)..end)).collect();
        names.sort_by_key(|name| &text[name.clone()]);
        let folder = format!("{}/", self.folder.to_str()?.trim_end_matches('/'));
        Some(Listing { folder, text, names })
    }

    /// Those of `paths` that git is sure to ignore.
    pub fn ignored<'a>(&self, paths: &[&'a Path]) -> Vec<&'a Path> {
        let among = |paths: &[&'a Path]| {
            let listing = self.ask(&with_paths(&["check-ignore"], paths)?)?;
            let is_listed = |path: &&Path| listing.lines().any(|line| line == path.as_os_str());
            Some(paths.iter().copied().filter(is_listed).collect::<Vec<_>>())
        };
        paths.chunks(MOST_PATHS).filter_map(among).flatten().collect()
    }
}

/// Names of files, sorted. There may be millions, so they stay in one text.
pub struct Listing {
    folder: String,
    text: String,
    names: Vec<Range<usize>>,
}

impl Listing {
    /// The names of `path` itself, or of the files under it.
    pub fn under(&self, path: &Path) -> impl Iterator<Item = &str> {
        let path = path.to_string_lossy();
        let wanted = path.strip_prefix(&self.folder).unwrap_or_default().to_owned();
        let name = |range: &Range<usize>| &self.text[range.clone()];
        let length = wanted.len();
        let later = &self.names[self.names.partition_point(|range| *name(range) < *wanted)..];
        let alike = later.iter().map(name).take_while(move |name| name.starts_with(&wanted));
        alike.filter(move |name| {
            length == 0 || matches!(name.as_bytes().get(length), None | Some(b'/'))
        })
    }

    /// Whether `path` is listed, or a folder that it lies in.
    pub fn covers(&self, path: &Path) -> bool {
        let is_listed =
            |name: &str| self.names.binary_search_by(|it| self.text[it.clone()].cmp(name)).is_ok();
        let path = format!("{}/", path.display());
        let inner = path.strip_prefix(&self.folder).unwrap_or_default();
        is_listed(inner.trim_end_matches('/'))
            || inner.match_indices('/').any(|(at, _)| is_listed(&inner[..=at]))
    }

    pub fn has(&self, path: &Path) -> bool {
        self.under(path).next().is_some()
    }
}

/// Those of `files` whose content is in git's index as it is.
pub fn restorable(files: &[&Path], deadline: Instant) -> HashSet<PathBuf> {
    let among = |files: &[&Path]| {
        let repository = Repository::around(files.first()?)?;
        let mut files = files.to_vec();
        files.retain(|file| Repository::around(file).as_ref() == Some(&repository));
        let mut held = Vec::new();
        // The index settles most without starting git.
        if let Some(index) = GitIndex::of(&repository) {
            let is_held =
                |file: &mut &Path| file.symlink_metadata().is_ok_and(|now| index.holds(file, &now));
            held.extend(files.extract_if(.., is_held).map(Path::to_owned));
            files.retain(|file| index.lists(file));
        }
        if files.is_empty() {
            return Some(held);
        }
        let git = Git::new(&repository.top, deadline);
        let tracked = git.tracked(&files)?;
        files.retain(|file| tracked.contains_key(*file));
        let ids = git.content_ids(files.first().and(Some(&files))?)?;
        let unchanged = files.iter().zip(ids).filter(|(file, id)| tracked[**file] == *id);
        Some(unchanged.map(|(file, _)| file.to_path_buf()).chain(held).collect())
    };
    files.chunks(4 * MOST_PATHS).filter_map(among).flatten().collect()
}

/// A command will inherit these, and our own git does not.
pub fn environment_steers_git() -> bool {
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG_GLOBAL"]
        .into_iter()
        .any(|name| env::var_os(name).is_some())
}

fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8_lossy(&bytes).into_owned()
}

fn with_paths<'a>(arguments: &[&'a str], paths: &[&'a Path]) -> Option<Vec<&'a str>> {
    let words = arguments.iter().chain(&["--"]).map(|&word| Some(word));
    words.chain(paths.iter().map(|path| path.to_str())).collect()
}
