//! Reading files, one by one or in a sweep, and whether that would show a secret.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::Analyzer;
use super::file_set::{FileSet, Root, Test};
use super::output::Input;
use super::program::Reading;
use super::search_pattern::Matcher;
use super::state::State;
use super::value::{Arg, HOLE, Known};
use crate::catalog::{Prints, Role, Trait, Traits};
use crate::effect::{Kind, Target};
use crate::host::{self, FileKind, Found, Repository};
use crate::places::{self, Zone};
use crate::text::glob_alternatives;

const STREAMS: [&str; 7] =
    ["", "-", "/dev/stdin", "/dev/null", "/dev/fd/0", "/dev/stdout", super::output::PROCESS_PATH];
/// More paths than this that are built from found files are not checked one by one.
const MOST_BUILT_PATHS: usize = 2000;

/// How a program goes through the files that it reads.
#[derive(Clone, Default)]
pub struct Search {
    traits: Traits,
    /// `None` if there are none, or one is not known.
    patterns: Option<Vec<String>>,
    matcher: OnceCell<Option<Matcher>>,
    test: Option<Test>,
    skipped_folders: Vec<String>,
    copies: bool,
}

impl Search {
    pub fn of(reading: &Reading) -> Search {
        let exact = |role| {
            reading
                .with_role(&[role])
                .map(|arg| arg.as_exact().map(str::to_owned))
                .collect::<Option<Vec<_>>>()
        };
        let globs = |role| {
            exact(role).map(|globs| {
                globs.iter().flat_map(|glob| glob_alternatives(glob)).collect::<Vec<_>>()
            })
        };
        let mut search = Search { traits: reading.invocation.traits, ..Search::default() };
        search.patterns = exact(Role::Pattern).filter(|patterns| !patterns.is_empty());
        search.skipped_folders = globs(Role::ExcludeDir).unwrap_or_default();
        let Some(given) = globs(Role::Include) else { return search.reaching_hidden() };
        let (negated, included): (Vec<_>, Vec<_>) =
            given.iter().map(String::as_str).partition(|glob| glob.starts_with('!'));
        let excluded = globs(Role::Exclude).unwrap_or_default();
        let excluded: Vec<_> = excluded
            .iter()
            .map(String::as_str)
            .chain(negated.iter().map(|glob| &glob[1..]))
            .collect();
        let bare = |glob: &str| {
            glob.trim_start_matches("**/").trim_end_matches("/**").trim_end_matches('/').to_owned()
        };
        search.skipped_folders.extend(negated.iter().map(|glob| bare(&glob[1..])));
        // An include is matched by its last name, which lets through more; an exclude with a folder, less.
        let name = |glob: &str, any_case| Test::Name { glob: glob.to_owned(), any_case };
        if included.is_empty() {
            search.test = Some(Test::Not(Box::new(Test::Any(
                excluded.iter().map(|glob| name(glob.trim_start_matches("**/"), false)).collect(),
            ))));
            return search;
        }
        // Which of an include and an exclude wins depends on their order, and with grep, a file that matches
        // neither is searched if an exclude came first.
        let first_is_include = reading
            .uses
            .iter()
            .find(|(role, ..)| matches!(role, Role::Include | Role::Exclude))
            .is_some_and(|(role, ..)| *role == Role::Include);
        let names =
            included.iter().map(|glob| name(glob.rsplit('/').next().unwrap_or_default(), true));
        search.test = first_is_include.then(|| Test::Any(names.collect()));
        search.reaching_hidden()
    }

    /// A glob that is asked for overrides ripgrep's own skipping.
    fn reaching_hidden(mut self) -> Search {
        self.traits = self.traits.without(Trait::SkipsHidden).without(Trait::SkipsIgnored);
        self
    }

    pub fn copying(&self) -> Search {
        Search { copies: true, ..self.clone() }
    }

    fn files(&self, roots: Vec<Root>, state: &State) -> FileSet {
        let files =
            FileSet::new(roots, self.test.clone().unwrap_or(Test::TRUE), self.traits, state);
        FileSet { skipped_folders: self.skipped_folders.clone(), ..files }
    }

    /// False only if the pattern provably matches nothing in the file.
    fn may_show(&self, file: &Path) -> bool {
        let compile = || Matcher::new(self.patterns.as_ref()?, self.traits);
        self.traits.has(Trait::Inverted)
            || self
                .matcher
                .get_or_init(compile)
                .as_ref()
                .is_none_or(|matcher| matcher.may_match(file))
    }

    fn verb(&self) -> &'static str {
        if self.copies { "copies" } else { "reads" }
    }
}

impl Analyzer<'_> {
    pub(super) fn read(&mut self, role: Role, arg: &Arg, search: &Search, state: &State) {
        // With no file, `grep` reads its input and `grep -r` the working folder.
        let here = Arg::implied(".");
        let arg = if role == Role::Search && arg.span.is_empty() && arg.text() == "-" {
            &here
        } else {
            arg
        };
        let reads_input = arg.span.is_empty()
            && arg.text() == "."
            && search.traits.has(Trait::StdinFirst)
            && !matches!(self.scope.input, Input::Inherited);
        if STREAMS.contains(&arg.text()) || reads_input {
            return;
        }
        if search.traits.has(Trait::NamesOnly) && self.resolve(arg, state, true).is_none() {
            return;
        }
        if let Known::AsFile(files) = &arg.value.known {
            return self.read_files(role, files, arg, search, state);
        }
        let Some(path) = self.locate(arg, state, true) else {
            return drop(self.access(Role::Argument, arg, state));
        };
        let shown = self.show(&path, arg);
        let is_folder = host::is_folder(&path);
        let sweeps = role == Role::Search && is_folder;
        let target = if sweeps { Target::Tree(path.clone()) } else { Target::File(path.clone()) };
        let shows_content = !search.traits.has(Trait::NamesOnly);
        // In a project, a folder named `.env` is a Python environment.
        if shows_content
            && self.is_secret(&path, arg)
            && !(is_folder && self.places.zone(&path) == Zone::Project)
        {
            return self.report_on(
                target,
                Kind::Secret,
                format!("{} the secret {shown}", search.verb()),
                &arg.span,
            );
        }
        if places::is_disk(&path) {
            return self.report_on(
                target,
                Kind::Secret,
                format!("reads the whole disk {shown}"),
                &arg.span,
            );
        }
        self.report_on(target, Kind::Read, format!("{} {shown}", search.verb()), &arg.span);
        if sweeps && shows_content {
            let root = Root { printed: arg.text().to_owned(), real: path, span: arg.span.clone() };
            self.sweep(&search.files(vec![root], state), false, search, arg);
        }
    }

    fn read_files(
        &mut self,
        role: Role,
        files: &FileSet,
        arg: &Arg,
        search: &Search,
        state: &State,
    ) {
        if !files.is_what(arg, state) {
            // A listing of a few files is quicker to spell out than to reason about.
            for built in self.built_paths(files, arg) {
                self.read(role, &built, search, state);
            }
            return;
        }
        for root in &files.roots {
            self.report_on(
                Target::Tree(root.real.clone()),
                Kind::Read,
                format!("reads files in {}", self.places.show(&root.real)),
                &arg.span,
            );
        }
        self.sweep(files, role == Role::Search, search, arg);
    }

    /// Reports the first secret among `files` that the search would show.
    /// With `into_folders`, a folder among them is searched in turn.
    fn sweep(&mut self, files: &FileSet, into_folders: bool, search: &Search, arg: &Arg) {
        let report = |this: &mut Self, path: PathBuf, what: &str| {
            let summary = format!("{} {what} {}", search.verb(), this.places.show(&path));
            this.report_on(Target::File(path), Kind::Secret, summary, &arg.span);
        };
        for root in &files.roots {
            if self.places.home.starts_with(&root.real) && files.max_depth > 1 {
                return report(self, root.real.clone(), "the keys and tokens under");
            }
            let (mut candidates, mut folders) = (Vec::new(), Vec::new());
            let name = places::name_of(&root.real);
            let kind = host::kind_of(&root.real).unwrap_or(FileKind::Special);
            let itself = Found {
                folder: root.real.parent().unwrap_or(&root.real),
                name: &name,
                exact_name: root.real.file_name().unwrap_or_default(),
                kind,
                depth: 0,
            };
            // The lists of secret paths are slow to try, and only concern places outside projects or in hidden folders.
            let outside =
                self.places.zone(&root.real) == Zone::Outside && !root.real.starts_with("/usr");
            let mut visit = |found: &Found| {
                let is_suspect = || {
                    found.kind == FileKind::Link
                        || outside
                        || places::is_secret_name(&found.name.to_ascii_lowercase())
                        || found.folder.to_string_lossy().contains("/.")
                };
                if found.kind == FileKind::Folder {
                    folders.extend(
                        (into_folders && files.lets_through(root, found)).then(|| found.path()),
                    );
                } else if is_suspect() && files.lets_through(root, found) {
                    let path = found.path();
                    let real =
                        (found.kind == FileKind::Link).then(|| host::real_path(&path)).flatten();
                    if self.places.is_secret(&path)
                        || real.is_some_and(|real| self.places.is_secret(&real))
                    {
                        candidates.push(path);
                    }
                }
                true
            };
            visit(&itself);
            files.walk(root, &mut self.look_allowance, visit);
            if let Some(secret) = candidates
                .into_iter()
                .find(|path| search.may_show(path) && !self.git_hides(path, files.traits))
            {
                return report(self, secret, "the secret");
            }
            folders.dedup_by(|inner, outer| inner.starts_with(outer));
            let roots = folders
                .into_iter()
                .map(|real| Root { printed: String::new(), real, span: 0..0 })
                .collect::<Vec<_>>();
            if !roots.is_empty() {
                self.sweep(
                    &FileSet { roots, ..search.files(Vec::new(), &State::new(self.places)) },
                    false,
                    search,
                    arg,
                );
            }
        }
    }

    /// Whether a search that goes by git's lists would leave the file out.
    fn git_hides(&mut self, file: &Path, traits: Traits) -> bool {
        let Some(repository) = Repository::around(file) else { return false };
        let git = self.git_in(&repository.top);
        match traits.has(Trait::TrackedOnly) {
            true => git.tracked(&[file]).is_some_and(|tracked| tracked.is_empty()),
            false => traits.has(Trait::SkipsIgnored) && git.ignores(file),
        }
    }

    /// The files that a command such as `git ls-files`, `grep -l` or `ls` may print.
    pub(super) fn files_found_by(&mut self, reading: &Reading, state: &State) -> Option<FileSet> {
        let here = [Arg::implied(".")];
        let mut places: Vec<_> =
            reading.with_role(&[Role::List, Role::Search, Role::Read]).collect();
        if let [first, ..] = places[..]
            && let Known::AsFile(files) = &first.value.known
        {
            return places
                .iter()
                .all(|arg| arg.value == first.value && files.is_what(arg, state))
                .then(|| (**files).clone())
                .filter(|files| {
                    !files.takes_everything(true) || reading.invocation.prints == Prints::Files
                });
        }
        // To git, a glob matches at any depth.
        if places.is_empty()
            || reading.has(Trait::TrackedOnly)
                && places.iter().any(|arg| arg.text().contains(['*', '?', '[', ':']))
        {
            places = here.iter().collect();
        }
        let lists = reading.invocation.prints == Prints::Listing;
        let mut root = |arg: &Arg| {
            let real = self.resolve(arg, state, true)?;
            let printed =
                if lists && host::is_folder(&real) && !reading.invocation.flags.contains(&"-d") {
                    ""
                } else {
                    arg.text()
                };
            Some(Root { printed: printed.to_owned(), real, span: 0..0 })
        };
        let roots = places.into_iter().map(&mut root).collect::<Option<_>>()?;
        let files = Search::of(reading).files(roots, state);
        // Which of them are printed depends on their content or state.
        let test = Test::All(vec![Test::Maybe, files.test.clone()]);
        Some(if lists { FileSet { max_depth: 1, ..files } } else { FileSet { test, ..files } })
    }

    /// `arg` with each file of the set in its place; unknown if there are too many.
    fn built_paths(&mut self, files: &FileSet, arg: &Arg) -> Vec<Arg> {
        let mut built = Vec::new();
        for root in &files.roots {
            let spell = |path: &Path| {
                Arg::exact(&arg.text().replace(HOLE, &FileSet::printed(root, path)), &arg.span)
            };
            built.extend((!root.printed.is_empty()).then(|| spell(&root.real)));
            let complete = files.walk(root, &mut self.look_allowance, |found| {
                built.extend(files.lets_through(root, found).then(|| spell(&found.path())));
                built.len() <= MOST_BUILT_PATHS
            });
            if !complete
                || built.iter().any(|path| path.text().contains(char::REPLACEMENT_CHARACTER))
            {
                return vec![Arg::new(super::value::Value::unknown(), &arg.span)];
            }
        }
        built
    }

    /// Changes whichever files a search finds.
    pub(super) fn write_files(&mut self, role: Role, files: &FileSet, arg: &Arg, state: &State) {
        if !files.is_what(arg, state) {
            self.report(Kind::Write, "writes beside the files that are found", &arg.span);
            return self
                .built_paths(files, arg)
                .iter()
                .for_each(|built| drop(self.access(role, built, state)));
        }
        for root in &files.roots {
            let (target, shown) = (Target::Tree(root.real.clone()), self.places.show(&root.real));
            match self.places.zone(&root.real) {
                Zone::Outside => self.report_on(
                    target,
                    Kind::System,
                    format!("changes files in {shown}, outside the project"),
                    &arg.span,
                ),
                _ => self.report_on(
                    target,
                    Kind::Write,
                    format!("changes files in {shown}"),
                    &arg.span,
                ),
            }
        }
        self.guard_found_files(files, arg, role != Role::Create);
    }

    /// Judges a change to each found file that is not an ordinary one.
    pub(super) fn guard_found_files(&mut self, files: &FileSet, arg: &Arg, replaces: bool) {
        const MOST_REPORTED: usize = 8;
        let mut special = Vec::new();
        for root in files.roots.iter().filter(|root| self.places.zone(&root.real) != Zone::Outside)
        {
            special.extend((!host::is_folder(&root.real)).then(|| root.real.clone()));
            files.walk(root, &mut self.look_allowance, |found| {
                let is_suspect = found.kind == FileKind::Link && replaces
                    || found.name.starts_with(['.', 'o'])
                    || found.folder.to_string_lossy().contains("/.")
                    || places::is_secret_name(found.name);
                if is_suspect && files.lets_through(root, found) {
                    let path = found.path();
                    let real = if replaces { host::real_path(&path).unwrap_or(path) } else { path };
                    let places = self.places;
                    if places.is_gate(&real)
                        || places::runs_later(&real)
                        || places.is_secret(&real)
                        || places.zone(&real) == Zone::Outside
                    {
                        special.push(real);
                    }
                }
                special.len() < MOST_REPORTED * 8
            });
        }
        for path in special {
            if !self.git_hides(&path, files.traits) {
                self.change(if replaces { Role::Edit } else { Role::Create }, &path, arg);
            }
        }
    }
}
