//! Reading files, one by one or in a sweep, and whether that would show a secret.

use std::path::{Path, PathBuf};

use super::secrets::{Suspects, Unfinished};
use crate::analysis::Analyzer;
use crate::analysis::known::file_set::{FileSet, Root};
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, Known};
use crate::analysis::search::Search;
use crate::analysis::shell::output::Input;
use crate::catalog::{Role, Trait};
use crate::effect::{Kind, Span, Target};
use crate::host::{self, FileKind, Found};
use crate::places::{self, Zone};

const STREAMS: [&str; 7] = [
    "",
    "-",
    "/dev/stdin",
    "/dev/null",
    "/dev/fd/0",
    "/dev/stdout",
    crate::analysis::shell::output::PROCESS_PATH,
];

impl Analyzer<'_> {
    pub fn read(&mut self, role: Role, arg: &Arg, search: &Search, state: &State) {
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
            let (places, mut suspects, mut folders) =
                (self.places, Suspects::default(), Vec::new());
            let mut visit = |within: &Root, found: &Found| {
                if found.kind != FileKind::Folder && files.lets_through(within, found) {
                    suspects.note(found, places);
                } else if into_folders
                    && found.kind == FileKind::Folder
                    && files.lets_through(within, found)
                {
                    folders.push(found.path());
                }
                !suspects.is_full()
            };
            Found::itself(&root.real, |itself| visit(root, itself));
            let walked = self.walk_as_searched(files, root, visit);
            match walked
                .and_then(|()| self.first_secret(suspects, &root.real, files.traits, search))
            {
                Ok(Some(secret)) => return report(self, secret, "the secret"),
                Ok(None) => {}
                Err(Unfinished) => return self.report_unseen(&root.real, &arg.span),
            }
            folders.sort_unstable();
            folders.dedup_by(|inner, outer| inner.starts_with(outer));
            let roots = folders
                .into_iter()
                .map(|real| Root { printed: String::new(), real, span: 0..0 })
                .collect::<Vec<_>>();
            if !roots.is_empty() {
                self.sweep(&search.files(roots, &State::new(self.places)), false, search, arg);
            }
        }
    }

    pub fn report_unseen(&mut self, folder: &Path, cause: &Span) {
        let summary = format!(
            "goes through more files in {} than can be checked in time",
            self.places.show(folder)
        );
        self.report_unread(summary, cause);
    }
}
