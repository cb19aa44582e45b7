//! Folders that a tool has made, and can make again.

use std::path::Path;

use super::{GitIndex, Repository, is_folder, names_in};
use crate::places::{manifests_for, name_of};
use crate::text::any_wildcard;

const MOST_NAMES_BESIDE: usize = 10_000;

/// Whether `folder` has the name of build output, with the manifest of its tool beside it.
pub fn is_beside_its_manifest(folder: &Path) -> bool {
    let manifests =
        manifests_for(&name_of(folder)).filter(|it| !it.is_empty() && is_folder(folder));
    manifests.is_some_and(|manifests| {
        let beside = folder.parent().and_then(|parent| names_in(parent, MOST_NAMES_BESIDE));
        beside.is_some_and(|names| names.iter().any(|name| any_wildcard(manifests, name)))
    })
}

/// The same, where git also tracks nothing in it.
pub fn is_rebuildable(folder: &Path) -> bool {
    let is_untracked = |found| GitIndex::of(&found).is_some_and(|index| !index.has_under(folder));
    is_beside_its_manifest(folder)
        && folder.parent().and_then(Repository::around).is_none_or(is_untracked)
}
