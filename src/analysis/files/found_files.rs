//! Files that one command finds and another is given, as in `git ls-files | xargs cat`.

use std::path::Path;

use super::Files;
use crate::analysis::known::{Arg, FileSet, HOLE, Known, Root, State, Test, Usage, Value};
use crate::analysis::search::Search;
use crate::catalog::{Prints, Role, Trait};
use crate::effect::{Action, Effect, Extent, Kind, Note, Target};
use crate::host::{self, FileKind, Step};
use crate::places::{self, Zone};

/// More paths than this that are built from found files are not checked one by one.
const MOST_BUILT_PATHS: usize = 2000;

impl Files<'_> {
    /// The files that a command such as `git ls-files`, `grep -l` or `ls` may print.
    pub fn files_found_by(&mut self, usage: &Usage, state: &State) -> Option<FileSet> {
        let here = [Arg::implied(".")];
        let mut places: Vec<_> = usage.with_role(&[Role::List, Role::Search, Role::Read]).collect();
        if let [first, ..] = places[..]
            && let Known::AsFile(files) = &first.value.known
        {
            let are_alike =
                places.iter().all(|arg| arg.value == first.value && files.is_what(arg, state));
            let stays_set =
                !files.takes_everything(true) || usage.invocation.prints == Prints::Files;
            return (are_alike && stays_set).then(|| (**files).clone());
        }
        // To git, a glob matches at any depth.
        let is_pathspec = |arg: &&Arg| arg.text().contains(['*', '?', '[', ':']);
        if places.is_empty() || usage.has(Trait::TrackedOnly) && places.iter().any(is_pathspec) {
            places = here.iter().collect();
        }
        let lists = usage.invocation.prints == Prints::Listing;
        let mut root = |arg: &Arg| {
            let real = self.resolve(arg, state, true)?;
            let shows_inside =
                lists && host::is_folder(&real) && !usage.invocation.flags.contains(&"-d");
            let printed = if shows_inside { "" } else { arg.text() };
            Some(Root { printed: printed.to_owned(), real, span: 0..0 })
        };
        let roots = places.into_iter().map(&mut root).collect::<Option<_>>()?;
        let files = Search::of(usage).files(roots, state);
        // Which of them are printed depends on their content or state.
        let mut tests = vec![Test::Maybe, files.test.clone()];
        // A search for text passes over the links in a folder.
        if usage.with_role(&[Role::Pattern]).next().is_some()
            && files.roots.iter().all(|root| host::is_folder(&root.real))
        {
            tests.insert(0, Test::Not(Box::new(Test::Is(host::FileKind::Link))));
        }
        let test = Test::All(tests);
        Some(if lists { FileSet { max_depth: 1, ..files } } else { FileSet { test, ..files } })
    }

    /// `arg` with each file of the set in its place; unknown if there are too many.
    pub fn built_paths(&mut self, files: &FileSet, arg: &Arg) -> Vec<Arg> {
        let mut built = Vec::new();
        for root in &files.roots {
            let spell = |path: &Path| {
                Arg::exact(&arg.text().replace(HOLE, &FileSet::printed(root, path)), &arg.span)
            };
            built.extend((!root.printed.is_empty()).then(|| spell(&root.real)));
            let complete = files.walk(root, self.budget.deadline(), |found| {
                built.extend(files.lets_through(root, found).then(|| spell(&found.path())));
                if built.len() <= MOST_BUILT_PATHS { Step::Enter } else { Step::Stop }
            });
            if !complete
                || built.iter().any(|path| path.text().contains(char::REPLACEMENT_CHARACTER))
            {
                return vec![Arg::new(Value::unknown(), &arg.span)];
            }
        }
        built
    }

    /// Changes whichever files a search finds.
    pub fn write_files(&mut self, role: Role, files: &FileSet, arg: &Arg, state: &State) {
        if !files.is_what(arg, state) {
            let effect = Effect::told(Kind::Write, "writes beside the files that are found");
            self.add(effect, &arg.span);
            let paths = self.built_paths(files, arg);
            return paths.iter().for_each(|built| drop(self.access(role, built, state)));
        }
        for root in &files.roots {
            let is_outside = self.places.zone(&root.real) == Zone::Outside;
            let (kind, note) =
                if is_outside { (Kind::System, Note::Outside) } else { (Kind::Write, Note::None) };
            let target = Target::at(&root.real, Extent::Found);
            let (action, losses) = match role {
                Role::Create | Role::ModeTree => (Action::Change, Vec::new()),
                Role::Edit => (Action::Edit, self.lost_among(files, root, false)),
                _ => (Action::Overwrite, self.lost_among(files, root, false)),
            };
            let effect = Effect::new(kind, action, target).noted(note).losing(losses);
            if role == Role::Empty
                && effect.losses.is_some()
                && !files.takes_only_names(|glob| places::is_log(glob.as_ref()))
            {
                self.add(
                    Effect { kind: Kind::Destroy, ..effect.clone() }.noted(Note::Emptied),
                    &arg.span,
                );
            }
            self.add(effect, &arg.span);
        }
        self.guard_found_files(files, arg, role != Role::Create);
    }

    /// Judges a change to each found file that is not an ordinary one.
    pub fn guard_found_files(&mut self, files: &FileSet, arg: &Arg, replaces: bool) {
        const MOST_REPORTED: usize = 64;
        for root in files.roots.iter().filter(|root| self.places.zone(&root.real) != Zone::Outside)
        {
            let mut special = Vec::new();
            special.extend(
                (!host::is_folder(&root.real)).then(|| (root.real.clone(), root.real.clone())),
            );
            let (deadline, is_linked_into) =
                (self.budget.deadline(), self.is_linked_into(&root.real));
            let is_whole = files.walk(root, deadline, |found| {
                let is_hidden =
                    || found.name.starts_with('.') || found.folder.to_string_lossy().contains("/.");
                let is_named = || found.name.starts_with('o') || places::is_secret_name(found.name);
                let is_link = found.kind == FileKind::Link && replaces;
                let is_suspect = || is_linked_into || is_link || is_hidden() || is_named();
                if files.lets_through(root, found) && is_suspect() {
                    let path = found.path();
                    let real = host::real_path(&path).filter(|_| replaces).unwrap_or(path.clone());
                    let is_run = self.is_run_by_agent(&real) || places::runs_later(&real);
                    let is_outside = self.places.zone(&real) == Zone::Outside;
                    if is_run || is_outside || self.is_gate(&real) || self.places.is_secret(&real) {
                        special.push((path, real));
                    }
                }
                if special.len() < MOST_REPORTED { Step::Enter } else { Step::Stop }
            });
            let is_full = special.len() >= MOST_REPORTED;
            special.retain(|(path, _)| !self.git_hides(path, &root.real, files.traits));
            for (_, real) in &special {
                self.change(
                    if replaces { Role::Edit } else { Role::Create },
                    real,
                    arg,
                    Vec::new(),
                );
            }
            if !is_whole && (!is_full || special.is_empty()) {
                self.report_unseen(&root.real, &arg.span);
            }
        }
    }
}
