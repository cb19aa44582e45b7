//! The files that a search may come up with: where it starts, and what it lets through.

use std::path::{Path, PathBuf};
use std::time::Instant;

use super::state::State;
use super::value::{Arg, HOLE};
use crate::catalog::{Trait, Traits};
use crate::effect::Span;
use crate::host::{self, FileKind, Found, Step};
use crate::text::wildcard;

/// A condition on a file, in the shape of find's expressions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Name {
        glob: String,
        any_case: bool,
    },
    Path(String),
    Is(FileKind),
    Empty,
    /// Something that is not worked out here, such as a size.
    Maybe,
    /// One of find's actions, by number. It may succeed or fail.
    Action(usize),
}

impl Test {
    pub const TRUE: Test = Test::All(Vec::new());

    /// Whether the test can hold and whether it can fail, given what `oracle` says of each plain
    /// condition. `reached` is set if `action` can be reached on the way.
    fn outcomes(
        &self,
        oracle: &impl Fn(&Test) -> Option<bool>,
        action: usize,
        reached: &mut bool,
    ) -> (bool, bool) {
        match self {
            Test::All(tests) | Test::Any(tests) => {
                let needs_all = matches!(self, Test::All(_));
                let (mut goes_on, mut stops) = (true, false);
                for test in tests {
                    let (holds, fails) = test.outcomes(oracle, action, reached);
                    (goes_on, stops) =
                        if needs_all { (holds, stops || fails) } else { (fails, stops || holds) };
                    if !goes_on {
                        break;
                    }
                }
                if needs_all { (goes_on, stops) } else { (stops, goes_on) }
            }
            Test::Not(test) => {
                let (holds, fails) = test.outcomes(oracle, action, reached);
                (fails, holds)
            }
            Test::Action(number) => {
                *reached |= *number == action;
                (true, true)
            }
            _ => oracle(self).map_or((true, true), |holds| (holds, !holds)),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Root {
    /// As it appears at the start of each printed path.
    pub printed: String,
    pub real: PathBuf,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSet {
    pub roots: Vec<Root>,
    /// The folder that relative paths were printed from.
    pub cwd: Option<PathBuf>,
    pub test: Test,
    /// The action in `test` that a file must reach.
    pub action: usize,
    pub skipped_folders: Vec<String>,
    pub max_depth: usize,
    pub traits: Traits,
}

impl FileSet {
    /// Everything under the roots that passes `test`.
    pub fn new(roots: Vec<Root>, test: Test, traits: Traits, state: &State) -> FileSet {
        let test = Test::All(vec![test, Test::Action(0)]);
        let cwd = state.real_cwd().map(Path::to_owned);
        FileSet {
            roots,
            cwd,
            test,
            action: 0,
            skipped_folders: Vec::new(),
            max_depth: usize::MAX,
            traits,
        }
    }

    /// Whether `arg` is just one of these files, and not a path that is built from one.
    pub fn is_what(&self, arg: &Arg, state: &State) -> bool {
        let is_here = self.cwd.as_deref() == state.real_cwd();
        let leads_there =
            |it: &Root| it.printed.starts_with('/') || is_here && !it.printed.is_empty();
        arg.text() == HOLE && self.roots.iter().all(leads_there)
    }

    fn selects(&self, oracle: impl Fn(&Test) -> Option<bool>) -> bool {
        let mut reached = false;
        self.test.outcomes(&oracle, self.action, &mut reached);
        reached
    }

    /// Whether nothing narrows the search, but perhaps to files or, where folders go whole, to folders.
    pub fn takes_everything(&self, whole_folders: bool) -> bool {
        let is_any_name = |test: &Test| matches!(test, Test::Name { glob, .. } if glob == "*");
        let takes = |kind| self.selects(|test| Some(*test == Test::Is(kind) || is_any_name(test)));
        takes(FileKind::File) && self.max_depth == usize::MAX
            || whole_folders && takes(FileKind::Folder)
    }

    pub fn takes_only_empty_folders(&self) -> bool {
        [Test::Empty, Test::Is(FileKind::Folder)]
            .iter()
            .all(|needed| !self.selects(|test| (test == needed).then_some(false)))
    }

    /// Whether every file that is found must match a glob for which `is_wanted` holds.
    pub fn takes_only_names(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        !self.selects(|test| {
            matches!(test, Test::Name { glob, any_case: false } if is_wanted(glob)).then_some(false)
        })
    }

    /// How a file under `root` is printed.
    pub fn printed(root: &Root, path: &Path) -> String {
        let inner = path.strip_prefix(&root.real).unwrap_or(path);
        if inner.as_os_str().is_empty() {
            root.printed.clone()
        } else {
            Path::new(&root.printed).join(inner).to_string_lossy().into_owned()
        }
    }

    pub fn lets_through(&self, root: &Root, found: &Found) -> bool {
        let follows = found.kind == FileKind::Link && self.traits.has(Trait::FollowsLinks);
        self.selects(|test| match test {
            Test::Name { glob, any_case: false } => Some(wildcard(glob, found.name)),
            Test::Name { glob, .. } => {
                Some(wildcard(&glob.to_lowercase(), &found.name.to_lowercase()))
            }
            Test::Path(glob) => Some(wildcard(glob, &Self::printed(root, &found.path()))),
            Test::Is(kind) if !follows => Some(*kind == found.kind),
            _ => None,
        })
    }

    /// Shows `visit` each file that the search would look at. False if that was cut short.
    #[must_use]
    pub fn walk(
        &self,
        root: &Root,
        deadline: Instant,
        mut visit: impl FnMut(&Found) -> Step,
    ) -> bool {
        host::walk(&root.real, deadline, |found| {
            let is_folder = found.kind == FileKind::Folder
                || found.kind == FileKind::Link && self.traits.has(Trait::FollowsLinks);
            if found.depth > self.max_depth
                || self.traits.has(Trait::SkipsHidden) && found.name.starts_with('.')
                || is_folder && self.skipped_folders.iter().any(|glob| wildcard(glob, found.name))
            {
                return Step::Pass;
            }
            // Git's objects are vast, and compressed, so no search shows what they hold.
            let is_skipped = || {
                found.name == ".git" && self.traits.has(Trait::TrackedOnly)
                    || found.name == "objects" && found.folder.ends_with(".git")
            };
            match visit(found) {
                Step::Enter if !is_folder || found.depth == self.max_depth || is_skipped() => {
                    Step::Pass
                }
                step => step,
            }
        })
    }
}
