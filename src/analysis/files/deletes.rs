//! Deletes: which are no loss, which lose work, and which are a disaster.

use std::path::{Path, PathBuf};

use super::Files;
use crate::analysis::known::{Arg, FileSet, HOLE, Known, State};
use crate::catalog::Role;
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Span, Target};
use crate::host::{self, FileKind};
use crate::places::{self, Zone};

/// What deleting a path costs, as far as can be told without git.
enum Cost {
    None(Note),
    /// None, if it is the scratch that its name suggests.
    UnlessScratch,
    /// None, if git holds the file's content.
    IfChanged,
    Work,
}

impl Files<'_> {
    /// `program` is the word that brings the loss. Without one, each target's own word does.
    pub fn delete(&mut self, targets: &[(Role, &Arg)], program: Option<&Span>, state: &State) {
        let mut paths = Vec::new();
        for &(role, arg) in targets.iter().filter(|(_, arg)| !arg.text().is_empty()) {
            let path = match &arg.value.known {
                Known::AsFile(files) if files.is_what(arg, state) => {
                    self.delete_files(files, role, arg, program.unwrap_or(&arg.span));
                    continue;
                }
                _ => self.locate(arg, state, false),
            };
            if path.is_none() && self.is_some_build_output(arg, state) {
                self.change_working_folder(
                    Action::Delete,
                    "deletes build output".into(),
                    &arg.span,
                    state,
                );
                continue;
            }
            let Some(path) = path else {
                let target = Target::Computed(self.scope.spelling(arg));
                let effect = Effect::new(Kind::Destroy, Action::Delete, target)
                    .losing(self.lost_by_unread_glob(arg, state));
                self.add(effect, program.unwrap_or(&arg.span));
                continue;
            };
            if role == Role::DeleteTree {
                self.report_if_vital(&path, arg, Action::Delete, state);
            }
            let all_of = self.emptied_by(arg, state);
            if let Some(temp) = all_of.filter(|folder| self.places.is_temp_folder(folder)) {
                paths.push((temp, arg, Cost::Work));
            }
            let cost = self.cost(&path, arg);
            paths.push((path, arg, cost));
        }
        self.consult_git(&mut paths);
        for (path, arg, cost) in paths {
            let target = self.target(&path, Extent::Tree, arg);
            let losses = match cost {
                Cost::None(Note::EmptyFolder) => Vec::new(),
                _ => self.lost_by_deleting(&path, arg),
            };
            self.report_delete(target, cost, losses, &arg.span, program.unwrap_or(&arg.span));
            self.changes.removed.insert(path);
        }
    }

    fn cost(&self, path: &Path, arg: &Arg) -> Cost {
        let kind = host::kind_of(path);
        let holds =
            |moved: &PathBuf| moved.starts_with(path) || path.starts_with(moved) && kind.is_none();
        let holds_moved_work = self.changes.moved_to.iter().any(holds);
        let is_exact = arg.as_exact().is_some();
        match self.places.zone(path) {
            _ if holds_moved_work || self.places.is_temp_folder(path) => Cost::Work,
            // A computed name may be empty.
            Zone::Temp
                if path.ends_with(HOLE)
                    && path.parent().is_some_and(|parent| self.places.is_temp_folder(parent)) =>
            {
                Cost::Work
            }
            Zone::Temp => Cost::None(Note::InTemp),
            _ if is_exact
                && kind == Some(FileKind::Folder)
                && host::names_in(path, 0).is_some() =>
            {
                Cost::None(Note::EmptyFolder)
            }
            Zone::Outside => Cost::Work,
            _ if places::runs_later(path) => Cost::Work,
            _ if kind.is_none()
                && is_exact
                && path.ancestors().any(|it| self.changes.created.contains(it)) =>
            {
                Cost::None(Note::MadeByLine)
            }
            _ if self.places.scratch_named(path).next().is_some() => Cost::UnlessScratch,
            _ if is_exact && kind == Some(FileKind::File) => Cost::IfChanged,
            _ => Cost::Work,
        }
    }

    /// Settles the losses that depend on what git holds. Those that it cannot settle stay as they are.
    fn consult_git(&mut self, paths: &mut [(PathBuf, &Arg, Cost)]) {
        let mut named: Vec<_> =
            paths.iter_mut().filter(|(_, _, cost)| matches!(cost, Cost::UnlessScratch)).collect();
        let verdicts =
            self.are_scratch(&named.iter().map(|(path, ..)| path.as_path()).collect::<Vec<_>>());
        for ((path, arg, cost), is_scratch) in named.iter_mut().zip(verdicts) {
            if is_scratch {
                *cost = Cost::None(Note::Scratch);
            } else if arg.as_exact().is_some() && host::kind_of(path) == Some(FileKind::File) {
                *cost = Cost::IfChanged;
            }
        }
        let files = paths.iter().filter(|(_, _, cost)| matches!(cost, Cost::IfChanged));
        let files: Vec<_> = files.map(|(path, ..)| path.as_path()).collect();
        let restorable = host::restorable(&files, self.budget.deadline());
        for (.., cost) in paths
            .iter_mut()
            .filter(|(path, _, cost)| matches!(cost, Cost::IfChanged) && restorable.contains(path))
        {
            *cost = Cost::None(Note::Restorable);
        }
    }

    fn report_delete(
        &mut self,
        target: Target,
        cost: Cost,
        losses: Vec<Loss>,
        word: &Span,
        cause: &Span,
    ) {
        let Target::Path(path, extent, _) = &target else { return };
        let delete = |kind, note| Effect::new(kind, Action::Delete, target.clone()).noted(note);
        self.guard_gate(&target, host::kind_of(path).is_some(), word);
        let is_whole_project = *extent == Extent::Tree && self.places.is_root(path);
        match self.places.zone(path) {
            Zone::Outside => self.add(delete(Kind::System, Note::Outside), word),
            Zone::Project if places::runs_later(path) || is_whole_project => {
                self.add(delete(Kind::System, Note::UsedByGit), word)
            }
            Zone::Project | Zone::Temp => {}
        }
        match cost {
            Cost::None(why) => self.add(delete(Kind::Write, why).losing(losses), cause),
            _ => {
                // A file that is not there is a loss of nothing, which differs from one that is not known.
                let losses = Some(losses.into());
                self.add(Effect { losses, ..delete(Kind::Destroy, Note::None) }, cause)
            }
        }
    }

    /// Deletes whichever files a search finds.
    fn delete_files(&mut self, files: &FileSet, role: Role, arg: &Arg, cause: &Span) {
        for root in &files.roots {
            let path = &root.real;
            if files.takes_everything(role == Role::DeleteTree) && self.places.is_vital(path) {
                let effect =
                    Effect::new(Kind::Disaster, Action::Delete, Target::at(path, Extent::Tree));
                self.add(effect.noted(Note::Vital), &arg.span);
            }
            let mut whole = [(path.clone(), arg, self.cost(path, arg))];
            self.consult_git(&mut whole);
            let cost = match whole {
                [(.., Cost::None(why))] => Cost::None(why),
                _ if files.takes_only_empty_folders() => Cost::None(Note::EmptyFolder),
                _ if self.finds_only_scratch(files, root) => Cost::None(Note::Scratch),
                _ => Cost::Work,
            };
            let losses = match cost {
                Cost::None(Note::EmptyFolder) => Vec::new(),
                _ => self.lost_among(files, root, true),
            };
            self.report_delete(Target::at(path, Extent::Found), cost, losses, &root.span, cause);
        }
        self.guard_found_files(files, arg, false);
    }
}
