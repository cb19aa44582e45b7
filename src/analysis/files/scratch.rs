//! Whether what has the name of build output or scratch really is that, so that deleting it loses nothing.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Files;
use super::secrets::Suspects;
use crate::analysis::known::{Arg, FileSet, HOLE, Root, State};
use crate::analysis::search::Search;
use crate::catalog::Traits;
use crate::effect::{Action, Effect, Extent, Kind, Note, Target};
use crate::host::{self, FileKind, Found, GitIndex, Repository, Step};
use crate::places::{self, Zone};
use crate::text::is_listed;

impl Files<'_> {
    /// For each path, whether it is or lies in a folder with such a name, in which nothing is tracked; is
    /// ignored, or was made from a manifest beside it; and holds no repository and no secret.
    pub fn are_scratch(&mut self, paths: &[&Path]) -> Vec<bool> {
        let mut by_repository = BTreeMap::<_, Vec<_>>::new();
        for (index, path) in paths.iter().enumerate() {
            // A computed name could be any in its folder.
            let known = path.ancestors().find(|known| !known.to_string_lossy().contains(HOLE));
            let path = known.unwrap_or(path);
            let named = self.places.scratch_named(path).next();
            if let Some((named, Repository { top })) =
                named.zip(path.parent().and_then(Repository::around))
                && named != top
                && named.starts_with(&top)
            {
                by_repository.entry(top).or_default().push((index, path, named));
            }
        }
        let mut verdicts = vec![false; paths.len()];
        for (top, candidates) in by_repository {
            let git = self.budget.git_in(&top);
            let subjects: Vec<_> = candidates.iter().map(|&(_, _, named)| named).collect();
            let index_file = GitIndex::of(&Repository { top: top.clone() });
            let listed = LazyCell::new(|| git.list_tracked(&subjects));
            let is_tracked = |path: &Path| match &index_file {
                Some(known) => known.lists(path) || known.has_under(path),
                None => listed.as_ref().is_none_or(|it| it.has(path)),
            };
            // A loop asks again and again, and then one list of everything is cheaper.
            let (asked, all) = self.memo.new_files.get(&top).cloned().unwrap_or_default();
            let new = LazyCell::new(|| {
                all.or_else(|| git.list_new(if asked < 2 { &subjects } else { &[] }).map(Rc::new))
            });
            for (index, path, named) in candidates {
                let is_ignored = || {
                    let is_by_product =
                        |file: &str| file.rsplit('/').next().is_some_and(places::is_scratch_file);
                    new.as_ref().is_some_and(|new| new.under(path).all(is_by_product))
                };
                let is_output = host::kind_of(path).is_none()
                    || self.places.scratch_named(path).any(host::is_beside_its_manifest);
                let goes_by_content = places::is_filled_by_people(&places::name_of(named));
                verdicts[index] = !is_tracked(named)
                    && (is_output || is_ignored())
                    && self.holds_nothing_precious(path, goes_by_content);
            }
            if let Some(new) = LazyCell::get(&new) {
                self.memo.new_files.insert(top, (asked + 1, new.clone().filter(|_| asked >= 2)));
            }
        }
        verdicts
    }

    /// Whether a project's own script deletes `$somewhere/dist`, and the project tracks nothing in any folder of that name.
    pub fn is_some_build_output(&mut self, arg: &Arg, state: &State) -> bool {
        let Some((start, name)) = arg.text().trim_end_matches(['/', '*']).rsplit_once('/') else {
            return false;
        };
        let is_output = places::manifests_for(name).is_some_and(|manifests| !manifests.is_empty());
        let is_own = self.scope.origin.is_some()
            && !start.starts_with('/')
            && !start.contains("..")
            && !name.contains(HOLE);
        let Some(Repository { top }) = state
            .repository()
            .filter(|it| is_output && is_own && self.places.zone(&it.top) == Zone::Project)
        else {
            return false;
        };
        let mut tracked =
            || self.budget.git_in(&top).ask(&["ls-files", "--", &format!(":(glob)**/{name}/**")]);
        *self
            .memo
            .untracked_names
            .entry((top.clone(), name.to_owned()))
            .or_insert_with(|| tracked().is_some_and(|files| files.is_empty()))
    }

    /// Whether there is no repository, worktree or secret at or under `path`.
    fn holds_nothing_precious(&mut self, path: &Path, goes_by_content: bool) -> bool {
        let (places, mut suspects) = (self.places, Suspects::default());
        let mut visit = |found: &Found| {
            let is_bare_repository =
                || found.name == "HEAD" && host::is_folder(found.folder.join("objects"));
            if found.name == ".git" || is_bare_repository() || suspects.is_full() {
                return Step::Stop;
            } else if found.kind == FileKind::File {
                suspects.note(found, places);
            }
            if found.kind == FileKind::Folder { Step::Enter } else { Step::Pass }
        };
        let is_whole = match Found::itself(path, &mut visit) {
            Step::Enter => host::walk(path, self.budget.deadline(), visit),
            step => matches!(step, Step::Pass),
        };
        suspects.keep_only_own(goes_by_content);
        let look = || self.first_secret(suspects, path, Traits::default(), &Search::default());
        matches!(is_whole.then(look), Some(Ok(None)))
    }

    /// Whether all that a search finds is scratch.
    pub fn finds_only_scratch(&mut self, files: &FileSet, root: &Root) -> bool {
        let is_untouched =
            self.places.zone(&root.real) == Zone::Project && self.changes.moved_to.is_empty();
        if !is_untouched
            || !files.takes_only_names(|glob| {
                places::is_scratch_name(glob) || is_listed("*.py[co] *.py[oc] *.py[cod]", glob)
            })
        {
            return false;
        }
        let mut found_paths = Vec::new();
        let mut visit = |found: &Found| match files.lets_through(root, found) {
            true => {
                found_paths.push(found.path());
                Step::Pass
            }
            false => Step::Enter,
        };
        Found::itself(&root.real, &mut visit);
        let is_whole = files.walk(root, self.budget.deadline(), visit);
        let paths: Vec<_> = found_paths.iter().map(PathBuf::as_path).collect();
        is_whole && !self.are_scratch(&paths).contains(&false)
    }

    /// Git refuses to remove a worktree that has changes, but what it ignores there goes with it.
    /// Returns the folders that `worktree` may mean.
    pub fn remove_worktree(&mut self, worktree: &Arg, state: &State) -> Option<Vec<PathBuf>> {
        let path = self.resolve(worktree, state, true)?;
        // It may be named by the end of its path.
        let listed = state.repository().map(|repository| repository.linked_work_trees());
        let named = listed.into_iter().flatten().filter(|listed| listed.ends_with(worktree.text()));
        let tops: Vec<_> = named.chain([path]).filter(|top| host::is_folder(top)).collect();
        for top in &tops {
            let ignored = self.budget.git_in(top).list_ignored();
            let is_safe = ignored.is_some_and(|ignored| {
                ignored.under(top).all(|name| {
                    let path: PathBuf = top.join(name).components().collect();
                    let name = places::name_of(&path);
                    let is_own =
                        !places::is_scratch_name(&name) || places::is_filled_by_people(&name);
                    self.holds_nothing_precious(&path, is_own)
                })
            });
            if !is_safe {
                let effect =
                    Effect::new(Kind::Destroy, Action::Delete, Target::at(top, Extent::Tree));
                self.add(effect.noted(Note::HoldsIgnoredWork), &worktree.span);
            }
        }
        Some(tops)
    }
}
