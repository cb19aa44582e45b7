//! Changes to a path: an edit in the project, or one to the system, the gate or a disk.

use std::path::{Path, PathBuf};

use super::Files;
use crate::analysis::known::{Arg, Known, PROCESS_PATH, State, UNSPELLED};
use crate::catalog::Role;
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Span, Target};
use crate::host;
use crate::places::{self, Zone, without_dots};

const SINKS: [&str; 5] = ["-", "/dev/null", "/dev/zero", "/dev/tty", PROCESS_PATH];
const OUTPUTS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"];

impl Files<'_> {
    pub fn write(&mut self, role: Role, arg: &Arg, state: &State) -> Option<PathBuf> {
        let text = arg.text();
        let is_output = OUTPUTS.contains(&text) && !self.changes.streams_moved;
        if text.is_empty() || SINKS.contains(&text) || is_output {
            return None;
        }
        self.changes.acts_elsewhere |= self.scope.elsewhere;
        self.changes.has_rewritten |=
            role == Role::Unpack && text == "." || matches!(arg.value.known, Known::AsFile(_));
        if let Known::AsFile(files) = &arg.value.known {
            self.write_files(role, files, arg, state);
            return None;
        }
        let path = self.locate(arg, state, true)?;
        if path == Path::new("/dev/null") {
            return None;
        }
        if role == Role::ModeTree {
            self.report_if_vital(&path, arg, Action::Change, state);
        }
        // In a nested project, too, a guarded file may be a link.
        let written = state.real_cwd().unwrap_or(&self.places.root).join(text);
        if written != path && self.places.is_gate(&written) && !self.is_gate(&path) {
            self.report_tamper(Target::at(&without_dots(&written), Extent::File), &arg.span);
        }
        let losses = self.lost_by_writing(role, &path, arg);
        self.change(role, &path, arg, losses);
        Some(path)
    }

    /// Reports a change to `path`, which is a loss only for a secret or a disk.
    pub fn change(&mut self, role: Role, path: &Path, arg: &Arg, mut losses: Vec<Loss>) {
        let (exists, span) = (host::kind_of(path).is_some(), &arg.span);
        let is_tree = matches!(role, Role::Unpack | Role::ModeTree | Role::Move);
        let target = self.target(path, if is_tree { Extent::Tree } else { Extent::File }, arg);
        let action = match role {
            Role::Unpack => Action::Unpack,
            Role::Move => Action::Move,
            Role::Disk => Action::Format,
            Role::Edit => Action::Edit,
            _ if !exists => Action::Create,
            Role::Write | Role::Empty => Action::Overwrite,
            _ => Action::Change,
        };
        let replaces = matches!(role, Role::Write | Role::Empty | Role::Edit | Role::Disk);
        let overwrite =
            |kind, note| Effect::new(kind, Action::Overwrite, target.clone()).noted(note);
        if places::is_disk(path) && (replaces || self.scope.redirecting) {
            return self.add(overwrite(Kind::Disaster, Note::Disk), span);
        }
        if replaces && exists && self.places.is_secret(path) {
            let losses = std::mem::take(&mut losses);
            self.add(overwrite(Kind::Destroy, Note::Secret).losing(losses), span);
        }
        // A program that unpacks into `~` or `.config` is more than likely to leave the gate alone.
        let with_content = is_tree
            && (role != Role::Unpack
                || path.starts_with(&self.places.root)
                || self.places.zone(path) == Zone::Project);
        self.guard_gate(&target, with_content, span);
        let (kind, note) = match self.places.zone(path) {
            _ if places::runs_later(path) => (Kind::System, Note::UsedByGit),
            _ if self.is_run_by_agent(path) => (Kind::System, Note::RunByAgent),
            Zone::Outside => (Kind::System, Note::Outside),
            Zone::Project | Zone::Temp => (Kind::Write, Note::None),
        };
        self.add(Effect::new(kind, action, target).noted(note).losing(losses), span);
        self.changes.created.extend((!exists).then(|| path.to_owned()));
    }

    /// Reports a disaster if `arg` stands for the whole of a vital folder.
    pub fn report_if_vital(&mut self, path: &Path, arg: &Arg, action: Action, state: &State) {
        // `"$d"/*` is the root only on a path where `$d` is empty, which a test, a trap or `:?` may rule out.
        let written = self.scope.frame.slice(&arg.span);
        let is_guarded = self.scope.conditional || self.scope.depth > 0 || written.contains(":?");
        let is_under_variable = written.contains('$') && written.ends_with("/*");
        if is_guarded && is_under_variable && path.parent() == Some(Path::new("/")) {
            return;
        }
        let all_of = self.emptied_by(arg, state);
        let mut wholes = [path].into_iter().chain(all_of.as_deref());
        if let Some(vital) = wholes.find(|path| self.places.is_vital(path)) {
            let target = Target::at(vital, Extent::Tree);
            self.add(Effect::new(Kind::Disaster, action, target).noted(Note::Vital), &arg.span);
        }
    }

    /// The folder in which the glob behind `arg` matches everything.
    pub fn emptied_by(&mut self, arg: &Arg, state: &State) -> Option<PathBuf> {
        self.resolve(&Arg::exact(arg.all_of.as_ref()?, &arg.span), state, true)
    }

    /// A `write` that names no file, such as a commit, happens in the working folder.
    pub fn change_working_folder(
        &mut self,
        action: Action,
        says: String,
        cause: &Span,
        state: &State,
    ) {
        let effect = |kind, note| Effect::new(kind, action, Target::Unnamed).noted(note);
        match self.locate(&Arg::exact(".", cause), state, true) {
            Some(cwd) if self.places.zone(&cwd) == Zone::Outside => {
                self.add(effect(Kind::System, Note::SaysOutside(says, cwd)), &UNSPELLED);
            }
            _ => self.add(effect(Kind::Write, Note::Says(says)), cause),
        }
    }
}
