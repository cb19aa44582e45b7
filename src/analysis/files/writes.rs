//! Changes to a path: an edit in the project, or one to the system, the gate or a disk.

use std::path::{Path, PathBuf};

use crate::analysis::Analyzer;
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, Known};
use crate::analysis::report::UNSPELLED;
use crate::catalog::Role;
use crate::effect::{Kind, Span, Target};
use crate::host;
use crate::places::{self, Zone};

const SINKS: [&str; 5] =
    ["-", "/dev/null", "/dev/zero", "/dev/tty", crate::analysis::shell::output::PROCESS_PATH];
const OUTPUTS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2"];

impl Analyzer<'_> {
    pub fn write(&mut self, role: Role, arg: &Arg, state: &State) -> Option<PathBuf> {
        let text = arg.text();
        if text.is_empty()
            || SINKS.contains(&text)
            || OUTPUTS.contains(&text) && !self.changes.streams_moved
        {
            return None;
        }
        if let Known::AsFile(files) = &arg.value.known {
            self.write_files(role, files, arg, state);
            return None;
        }
        let path = self.locate(arg, state, true)?;
        if path == Path::new("/dev/null") {
            return None;
        }
        if role == Role::ModeTree {
            self.wreck_if_vital(&path, arg, "changes the owner or mode of", state);
        }
        // In a nested project, too, a guarded file may be a link.
        let written = state.real_cwd().unwrap_or(&self.places.root).join(text);
        if written != path && self.places.is_gate(&written) && !self.is_gate(&path) {
            self.report_tamper(Target::File(path.clone()), &written, &arg.span);
        }
        self.change(role, &path, arg);
        Some(path)
    }

    /// Reports a change to `path`, which is a loss only for a secret or a disk.
    pub fn change(&mut self, role: Role, path: &Path, arg: &Arg) {
        let (shown, span) = (self.show(path, arg), &arg.span);
        let exists = host::kind_of(path).is_some();
        let is_tree = matches!(role, Role::Unpack | Role::ModeTree | Role::Move);
        let target =
            if is_tree { Target::Tree(path.to_owned()) } else { Target::File(path.to_owned()) };
        let verb = match role {
            Role::Unpack => "writes into",
            Role::Move => "moves",
            Role::Disk => "formats",
            Role::Edit => "edits",
            _ if !exists => "creates",
            Role::Write => "overwrites",
            _ => "changes",
        };
        let replaces = matches!(role, Role::Write | Role::Edit | Role::Disk);
        if places::is_disk(path) && (replaces || self.scope.redirecting) {
            return self.report_on(
                target,
                Kind::Disaster,
                format!("overwrites the disk {shown}"),
                span,
            );
        }
        if replaces && exists && self.places.is_secret(path) {
            self.report_on(
                target.clone(),
                Kind::Destroy,
                format!("overwrites the secret {shown}"),
                span,
            );
        }
        // A program that unpacks into `~` or `.config` is more than likely to leave the gate alone.
        self.guard_gate(
            &target,
            is_tree && (role != Role::Unpack || path.starts_with(&self.places.root)),
            span,
        );
        match self.places.zone(path) {
            _ if places::runs_later(path) => self.report_on(
                target,
                Kind::System,
                format!("{verb} {shown}, which git acts on later"),
                span,
            ),
            _ if self.is_run_by_agent(path) => self.report_on(
                target,
                Kind::System,
                format!("{verb} {shown}, from which an agent runs commands without asking"),
                span,
            ),
            Zone::Outside => self.report_on(
                target,
                Kind::System,
                format!("{verb} {shown}, outside the project"),
                span,
            ),
            Zone::Project | Zone::Temp => {
                self.report_on(target, Kind::Write, format!("{verb} {shown}"), span)
            }
        }
        if !exists && !self.changes.created.iter().any(|created| created == path) {
            self.afford(self.changes.created.len() / 64);
            self.changes.created.push(path.to_owned());
        }
    }

    /// Reports a disaster if `arg` stands for the whole of a vital folder.
    pub fn wreck_if_vital(&mut self, path: &Path, arg: &Arg, verb: &str, state: &State) {
        // `"$d"/*` is the root only on a path where `$d` is empty, which a test, a trap or `:?` may rule out.
        let written = self.scope.frame.slice(&arg.span);
        let is_guarded = self.scope.conditional || self.scope.depth > 0 || written.contains(":?");
        if is_guarded
            && written.contains('$')
            && written.ends_with("/*")
            && path.parent() == Some(Path::new("/"))
        {
            return;
        }
        let all_of = arg
            .all_of
            .as_ref()
            .and_then(|folder| self.resolve(&Arg::exact(folder, &arg.span), state, true));
        if let Some(vital) = [Some(path), all_of.as_deref()]
            .into_iter()
            .flatten()
            .find(|path| self.places.is_vital(path))
        {
            let summary = format!("{verb} everything in {}", self.places.show(vital));
            self.report_on(Target::Tree(vital.to_owned()), Kind::Disaster, summary, &arg.span);
        }
    }

    /// A `write` that names no file, such as a commit, happens in the working folder.
    pub fn change_working_folder(&mut self, summary: String, cause: &Span, state: &State) {
        match self.locate(&Arg::exact(".", cause), state, true) {
            Some(cwd) if self.places.zone(&cwd) == Zone::Outside => {
                let summary =
                    format!("{summary} in {}, outside the project", self.places.show(&cwd));
                self.report(Kind::System, summary, &UNSPELLED);
            }
            _ => self.report(Kind::Write, summary, cause),
        }
    }
}
