//! Which losses are so well saved that they need no person.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::analysis::Part;
use crate::effect::{Circumstance, Effect, Kind, Loss, Recovery};
use crate::host::{self, GitIndex, Repository};
use crate::places::{self, Places, Zone};
use crate::undo::Survey;

/// The effects have their recovery noted already.
pub fn note_undoable(parts: &mut [Part], survey: &Survey, places: &Places) {
    let is_candidate = |effect: &Effect| {
        effect.kind == Kind::Destroy
            && matches!(effect.recovery, Recovery::Saved | Recovery::NothingLost)
            && effect
                .losses
                .as_ref()
                .is_some_and(|losses| losses.iter().all(|loss| is_local(loss, places)))
    };
    let effects = || parts.iter().flat_map(|part| &part.effects);
    if !effects().any(is_candidate) {
        return;
    }
    let takes_all = takes_whole_project(effects(), survey, places);
    for effect in
        parts.iter_mut().flat_map(|part| &mut part.effects).filter(|effect| is_candidate(effect))
    {
        match takes_all {
            true if effect.recovery == Recovery::Saved => effect.recovery = Recovery::SavedPrecious,
            true => {}
            false => effect.circumstance = Some(Circumstance::Undoable),
        }
    }
}

fn is_local(loss: &Loss, places: &Places) -> bool {
    match loss {
        Loss::Deleted(path) | Loss::Replaced(path) | Loss::Overlaid { onto: path, .. } => {
            let is_root = |root: &PathBuf| root.starts_with(path);
            places.zone(path) != Zone::Outside
                && !is_root(&places.root)
                && !places.roots.iter().any(is_root)
                && !places::runs_later(path)
        }
        Loss::Git(loss) => places.zone(&loss.folder) != Zone::Outside,
        // These are saved only in case, and the effect may be about something else.
        Loss::Unpacked(_) | Loss::Rewritten(_) | Loss::Untold => false,
    }
}

/// Whether the line deletes all that shows in the project's root, or most of its files.
fn takes_whole_project<'a>(
    effects: impl Iterator<Item = &'a Effect>,
    survey: &Survey,
    places: &Places,
) -> bool {
    let mut deleted = BTreeSet::<&Path>::new();
    for loss in effects.filter_map(|effect| effect.losses.as_deref()).flatten() {
        match loss {
            Loss::Deleted(path) => drop(deleted.insert(path)),
            Loss::Git(loss)
                if loss.deletes
                    && loss.changes
                    && loss.folder == places.root
                    && loss.pathspecs.iter().any(|it| matches!(&**it, "." | "*")) =>
            {
                return true;
            }
            _ => {}
        }
    }
    let empties = |root: &Path| {
        let names = host::names_in(root, 10_000)
            .unwrap_or_default()
            .into_iter()
            .map(|name| root.join(name));
        let mut shown = names
            .filter(|path| !places::name_of(path).starts_with('.') && !host::is_rebuildable(path));
        shown.all(|path| deleted.contains(&*path))
    };
    let takes_most = |root: &Path| {
        let count = survey.deleted_files().filter(|path| path.starts_with(root)).count();
        let index = || Repository::around(root).and_then(|repository| GitIndex::of(&repository));
        let tracked =
            |index: &GitIndex| survey.deleted_files().filter(|path| index.lists(path)).count();
        count >= 3 && index().is_some_and(|index| tracked(&index) * 5 >= index.count().max(3) * 4)
    };
    let roots: BTreeSet<_> = deleted
        .iter()
        .filter_map(|path| places.root_of(path))
        .filter(|root| !deleted.contains(root))
        .collect();
    roots.into_iter().any(|root| {
        deleted.iter().filter(|path| path.parent() == Some(root)).count() > 1 && empties(root)
            || takes_most(root)
    })
}
