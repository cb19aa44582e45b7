//! What a file may hold by the time that it is run, given what the line writes before.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::budget::LONGEST_COMMAND;
use crate::analysis::files::changes::Content;
use crate::analysis::known::{Arg, Known, PROCESS_PATH, Position, ScriptPlace, State, Value};
use crate::catalog::Role;
use crate::effect::{Action, Effect, Kind, Note, Span, Target};
use crate::host::{self, ScriptText};
use crate::places::{self, Zone};

/// The most of a script that is read, in bytes.
const LONGEST_FILE: usize = 4 << 20;

/// What a file may hold by the time it is run.
pub enum Version {
    OnDisk(Rc<str>),
    Written(Value),
    Edited,
}

impl Analyzer<'_> {
    /// Whether there is a file at `path`, or will be by now.
    pub fn has_content(&self, path: &Path) -> bool {
        let likeness = self.likeness_of(path);
        host::kind_of(&likeness).is_some() && !host::is_folder(&likeness)
            || self.changes.is_written(path)
    }

    /// A worktree that the line makes is not on the disk yet, and is most likely much like this one.
    pub fn likeness_of(&self, path: &Path) -> PathBuf {
        let inner = self.changes.git.worktrees.iter().find_map(|new| path.strip_prefix(new).ok());
        inner.map_or_else(|| path.to_owned(), |inner| self.places.root.join(inner))
    }

    /// Any write may have been skipped, so every version counts.
    pub fn versions(&mut self, path: &Path, cause: &Span) -> Vec<Version> {
        let mut is_cut = false;
        let mut on_disk = |path: &Path| {
            let text = match host::read_script(path, LONGEST_FILE) {
                Some(ScriptText::Whole(text)) => text,
                Some(ScriptText::Cut(start)) => {
                    is_cut = true;
                    start
                }
                None => return Vec::new(),
            };
            // To Python and Node a lone carriage return ends a line, and to bash it does not.
            let has_lone_return = text.split('\r').skip(1).any(|after| !after.starts_with('\n'));
            let as_lines = has_lone_return.then(|| text.replace("\r\n", "\n").replace('\r', "\n"));
            [text].into_iter().chain(as_lines).map(|text| Version::OnDisk(text.into())).collect()
        };
        let mut versions = on_disk(&self.likeness_of(path));
        let mut latest = match versions.first() {
            Some(Version::OnDisk(text)) => Value::exact(&**text),
            _ => Value::exact(""),
        };
        for content in self.changes.contents_of(path) {
            match content {
                Content::Text(text) => latest = text.clone(),
                Content::Appended(text) if latest.text.len() < LONGEST_COMMAND => latest.push(text),
                Content::CopyOf(source) if !self.changes.is_written(source) => {
                    versions.extend(on_disk(source));
                    latest = Value::unknown();
                    continue;
                }
                Content::Edited => {
                    versions.push(Version::Edited);
                    continue;
                }
                _ => latest = Value::unknown(),
            }
            versions.extend(
                self.budget.afford_text(&latest.text).then(|| Version::Written(latest.clone())),
            );
        }
        if is_cut {
            let script = Target::Script(self.places.show(path));
            let effect = Effect::new(Kind::Opaque, Action::Run, script);
            self.files().add_unread(effect.noted(Note::TooLarge), cause);
        }
        let scripts = &mut self.part().scripts;
        scripts.extend((!scripts.iter().any(|script| script == path)).then(|| path.to_owned()));
        versions
    }

    /// Runs `work` on each version of a file, unless the file is being followed already.
    pub fn each_version(
        &mut self,
        path: &Path,
        key: &str,
        cause: &Span,
        mut work: impl FnMut(&mut Self, &Version),
    ) {
        let key = format!("{}\0{key}", path.display());
        if self.following.contains(&key) {
            return;
        }
        self.following.push(key);
        for version in self.versions(path, cause) {
            match &version {
                Version::OnDisk(text) => {
                    self.scoped(|this| {
                        // Its effects go to the current part, with the word that names the file as their cause.
                        this.scope.origin = Some(ScriptPlace {
                            file: this.places.show(path).into(),
                            text: text.clone(),
                            position: Position::Line(1),
                            cause: this.scope.within_part(cause),
                            call: None,
                        });
                        work(this, &version)
                    })
                }
                _ => work(self, &version),
            }
        }
        self.following.pop();
    }

    pub fn runs_script(&mut self, file: &Arg) {
        self.report.unseen += 1;
        let script = Target::Script(file.text().into());
        self.add(Effect::new(Kind::Run, Action::Run, script), &file.span);
    }

    /// The file that holds code to be run. `None` if it cannot be looked into.
    pub fn code_path(&mut self, file: &Arg, state: &State) -> Option<PathBuf> {
        let is_stream = file.text() == PROCESS_PATH || file.text().starts_with("/dev/");
        if is_stream || matches!(file.value.known, Known::AsFile(_)) {
            self.opaque("runs code that is only known when it runs", &file.span);
            return None;
        }
        let path = self.files().access(Role::Read, file, state)?;
        (!self.is_installed_tool(file, &path)).then_some(path)
    }

    /// An installed tool is what the catalog says of its name. Any other file in a `bin` is the project's.
    pub fn is_installed_tool(&self, file: &Arg, path: &Path) -> bool {
        let in_bin =
            file.text().rsplit_once('/').is_some_and(|(folder, _)| places::is_bin_folder(folder));
        let is_among_packages =
            || path.iter().any(|name| places::is_package_folder(&name.to_string_lossy()));
        in_bin
            && (self.places.zone(path) == Zone::Outside || is_among_packages())
            && !self.changes.is_written(path)
    }

    /// `run` is for the project's own code, so a script from elsewhere is like any program that the catalog lacks.
    pub fn doubt_foreign_script(&mut self, file: &Arg, state: &State) {
        let path = self.files().locate(file, state, true);
        if path.is_some_and(|path| self.places.zone(&path) == Zone::Outside) {
            let script = Target::Script(file.text().into());
            let effect = Effect::new(Kind::Unknown, Action::Run, script);
            self.add(effect.noted(Note::Outside), &file.span);
        }
    }
}
