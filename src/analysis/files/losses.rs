//! Which of the files that are there before the line runs a change would destroy.

use std::path::{Path, PathBuf};

use super::Files;
use super::changes::{Changes, Move};
use crate::analysis::known::{Arg, FileSet, HOLE, Known, Root, State};
use crate::catalog::{Role, Trait};
use crate::effect::Loss;
use crate::host::{self, FileKind, Found, Repository, Step};
use crate::places::{self, Zone};

/// Undo saves no more than this for one command anyway.
const MOST_FOUND: usize = 50_000;

impl Files<'_> {
    /// What writing to `path` loses.
    pub fn lost_by_writing(&mut self, role: Role, path: &Path, arg: &Arg) -> Vec<Loss> {
        if !matches!(role, Role::Write | Role::Empty | Role::Edit | Role::Disk | Role::Unpack) {
            return Vec::new();
        }
        self.lost_at(path, arg, |path, kind| match (kind, role) {
            (FileKind::Folder, Role::Unpack) => Some(Loss::Unpacked(path)),
            (FileKind::Folder, Role::Edit) => Some(Loss::Rewritten(path)),
            (FileKind::Folder, _) => None,
            _ => Some(Loss::Replaced(path)),
        })
    }

    pub fn lost_by_deleting(&mut self, path: &Path, arg: &Arg) -> Vec<Loss> {
        self.lost_at(path, arg, |path, _| Some(Loss::Deleted(path)))
    }

    /// A glob that meets too many names, or one that is not UTF-8, is not followed. It starts in a folder, though.
    pub fn lost_by_unread_glob(&mut self, arg: &Arg, state: &State) -> Vec<Loss> {
        let folder = arg.text().rfind('/').map_or(".", |at| &arg.text()[..=at]);
        let folder = arg
            .glob
            .as_ref()
            .and_then(|_| self.resolve(&Arg::exact(folder, &arg.span), state, true));
        folder.map_or(Vec::new(), |folder| vec![Loss::Deleted(folder), Loss::Untold])
    }

    /// The loss of each file that `path` may stand for, and of what the line has moved there.
    pub fn lost_at(
        &mut self,
        path: &Path,
        arg: &Arg,
        loss: impl Fn(PathBuf, FileKind) -> Option<Loss>,
    ) -> Vec<Loss> {
        if places::is_device_or_kernel_file(path) {
            return Vec::new();
        }
        let existing = self.candidates(path, arg).into_iter();
        let existing = existing.filter_map(|path| Some((host::kind_of(&path)?, path)));
        let mut losses: Vec<_> = existing.filter_map(|(kind, path)| loss(path, kind)).collect();
        losses.extend(self.moved_into(path));
        losses
    }

    /// `out-$n.log` may turn out to be any `out-*.log`.
    fn candidates(&self, path: &Path, arg: &Arg) -> Vec<PathBuf> {
        let (text, is_numbered) = (path.to_string_lossy(), arg.value.known == Known::AsNumber);
        if !is_numbered && !text.contains(HOLE) {
            return vec![path.to_owned()];
        } else if self.places.zone(path) == Zone::Temp {
            return Vec::new();
        }
        let glob = glob::Pattern::escape(&text).replace(HOLE, "*");
        let glob = if is_numbered { glob.replace('1', "[0-9]*") } else { glob };
        host::matching(&glob.replace("**", "*"), MOST_FOUND)
    }

    /// Where that which the line has moved to `path`, or under it, lies now.
    pub fn moved_into(&mut self, path: &Path) -> Vec<Loss> {
        let Changes { moved_here, .. } = &*self.changes;
        let below =
            moved_here.range(path.to_owned()..).next().is_some_and(|to| to.starts_with(path));
        if !below && !path.ancestors().any(|it| moved_here.contains(it)) {
            return Vec::new();
        }
        self.budget.afford(self.changes.moves.len() / 8);
        let mut places = vec![path.to_owned()];
        for Move { from, to, .. } in self.changes.moves.iter().rev() {
            let before = |place: &PathBuf| match place.strip_prefix(to) {
                Ok(inner) => Some(from.join(inner).components().collect()),
                Err(_) => to.starts_with(place).then(|| from.clone()),
            };
            let earlier = places.iter().filter_map(before).filter(|it| !places.contains(it));
            let earlier: Vec<PathBuf> = earlier.collect();
            if !self.budget.afford(places.len() / 8) {
                return vec![Loss::Untold];
            }
            places.extend(earlier);
        }
        let sources = places.into_iter().skip(1);
        sources.filter(|path| host::kind_of(path).is_some()).map(Loss::Deleted).collect()
    }

    /// What is lost if each file that a search finds under `root` is deleted, or else replaced.
    pub fn lost_among(&mut self, files: &FileSet, root: &Root, deletes: bool) -> Vec<Loss> {
        let (mut paths, deadline) = (Vec::new(), self.budget.deadline());
        let mut visit = |found: &Found| {
            let is_folder = found.kind == FileKind::Folder;
            if paths.len() > MOST_FOUND {
                return Step::Stop;
            } else if found.depth > 0 && is_folder && host::is_rebuildable(&found.path()) {
                return Step::Pass;
            } else if (deletes || !is_folder) && files.lets_through(root, found) {
                let path = found.path();
                // A write goes through a link.
                let follows = !deletes && found.kind == FileKind::Link;
                paths.extend(
                    follows
                        .then(|| host::real_path(&path))
                        .flatten()
                        .filter(|it| !host::is_folder(it)),
                );
                paths.push(path);
                return Step::Pass;
            }
            Step::Enter
        };
        let is_whole = match Found::itself(&root.real, &mut visit) {
            Step::Enter if host::is_folder(&root.real) => files.walk(root, deadline, visit),
            _ => true,
        };
        self.drop_what_git_hides(&mut paths, files, root);
        let loss = if deletes { Loss::Deleted } else { Loss::Replaced };
        let losses = paths.into_iter().map(loss).chain((!is_whole).then_some(Loss::Untold));
        losses.chain(self.moved_into(&root.real)).collect()
    }

    fn drop_what_git_hides(&mut self, paths: &mut Vec<PathBuf>, files: &FileSet, root: &Root) {
        let goes_by_git = [Trait::TrackedOnly, Trait::SkipsIgnored].map(|it| files.traits.has(it));
        let repository = goes_by_git.contains(&true).then(|| Repository::around(&root.real));
        let Some(Repository { top }) = repository.flatten() else { return };
        let git = self.budget.git_in(&top);
        // A search that starts within an ignored folder sees all of it.
        if let Some(ignored) = git.list_ignored().filter(|it| !it.covers(&root.real)) {
            paths.retain(|path| !ignored.covers(path));
        }
    }
}
