//! Reading files, one by one or in a sweep, and whether that would show a secret.

use std::path::Path;

use super::Files;
use super::secrets::{Suspects, Unfinished};
use crate::analysis::known::{Arg, FileSet, Input, Known, PROCESS_PATH, Root, State};
use crate::analysis::search::Search;
use crate::catalog::{Role, Trait};
use crate::effect::{Action, Effect, Extent, Kind, Note, Span, Target};
use crate::host::{self, FileKind, Found};
use crate::places::{self, Zone};

const STREAMS: [&str; 7] =
    ["", "-", "/dev/stdin", "/dev/null", "/dev/fd/0", "/dev/stdout", PROCESS_PATH];

const MOST_SPELLED_IN_SCRIPT: usize = 200;

impl Files<'_> {
    pub fn read(&mut self, role: Role, arg: &Arg, search: &Search, state: &State) {
        // With no file, `grep` reads its input and `grep -r` the working folder.
        let here = Arg::implied(".");
        let names_no_file = role == Role::Search && arg.span.is_empty() && arg.text() == "-";
        let arg = if names_no_file { &here } else { arg };
        let has_input = !matches!(self.scope.input, Input::Inherited);
        let is_implied = arg.span.is_empty() && arg.text() == ".";
        let reads_input = is_implied && has_input && search.traits.has(Trait::StdinFirst);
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
        let is_folder = host::is_folder(&path);
        let sweeps = role == Role::Search && is_folder;
        let target = self.target(&path, if sweeps { Extent::Tree } else { Extent::File }, arg);
        let shows_content = !search.traits.has(Trait::NamesOnly);
        // In a project, a folder named `.env` is a Python environment.
        let is_own_folder = is_folder && self.places.zone(&path) == Zone::Project;
        self.note_read(&path, arg);
        if shows_content && !is_own_folder && self.is_secret(&path, arg) {
            return self.add(Effect::secret(search.action(), target), &arg.span);
        }
        if places::is_disk(&path) {
            return self.add(Effect::secret(Action::Read, target).noted(Note::Disk), &arg.span);
        }
        self.add(Effect::new(Kind::Read, search.action(), target), &arg.span);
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
            // In a project's own script, a long one is like any path that is computed.
            let is_in_script = self.scope.origin.is_some();
            if !(is_in_script && self.memo.long_listings.contains(files)) {
                let built = self.built_paths(files, arg);
                match is_in_script && built.len() > MOST_SPELLED_IN_SCRIPT {
                    true => self.memo.long_listings.push(files.clone()),
                    false => built.iter().for_each(|built| self.read(role, built, search, state)),
                }
            }
            return;
        }
        for root in &files.roots {
            let target = Target::at(&root.real, Extent::Found);
            self.add(Effect::new(Kind::Read, Action::Read, target), &arg.span);
        }
        self.sweep(files, role == Role::Search, search, arg);
    }

    /// Reports the first secret among `files` that the search would show.
    /// With `into_folders`, a folder among them is searched in turn.
    fn sweep(&mut self, files: &FileSet, into_folders: bool, search: &Search, arg: &Arg) {
        let secret = |path: &Path| Effect::secret(search.action(), Target::at(path, Extent::File));
        for root in &files.roots {
            if self.places.home.starts_with(&root.real) && files.max_depth > 1 {
                return self.add(secret(&root.real).noted(Note::HoldsKeys), &arg.span);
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
                Ok(Some(file)) => return self.add(secret(&file), &arg.span),
                Ok(None) => {}
                Err(Unfinished) => return self.report_unseen(&root.real, &arg.span),
            }
            folders.sort_unstable();
            folders.dedup_by(|inner, outer| inner.starts_with(outer));
            let as_root = |real| Root { printed: String::new(), real, span: 0..0 };
            let roots: Vec<_> = folders.into_iter().map(as_root).collect();
            if !roots.is_empty() {
                self.sweep(&search.files(roots, &State::new(self.places)), false, search, arg);
            }
        }
    }

    pub fn report_unseen(&mut self, folder: &Path, cause: &Span) {
        let effect = Effect::new(Kind::Opaque, Action::Unknown, Target::at(folder, Extent::Found));
        self.add_unread(effect.noted(Note::TooLarge), cause);
    }
}
