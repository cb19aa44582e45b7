//! Files that are deleted, moved away or overwritten: how much, and what git cannot restore.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::wording::{FEW, size, some_of};
use crate::analysis::Part;
use crate::effect::{Action, Effect, Extent, Kind, Naming, Target};
use crate::host::{self, FileKind, Git, Repository};
use crate::places::Places;
use crate::text::counted;

/// How the files at a path are lost, if they are.
pub fn loss(effect: &Effect) -> Option<(Action, Extent)> {
    let Target::Path(_, extent, _) = effect.target else { return None };
    let is_removed =
        effect.kind == Kind::Destroy && matches!(effect.action, Action::Delete | Action::Move);
    let is_replaced = (effect.action, extent) == (Action::Overwrite, Extent::File);
    (is_removed || is_replaced).then_some((effect.action, extent))
}

/// One total for a group of effects.
pub fn at_stake(
    part: &Part,
    group: &[&Effect],
    places: &Places,
    deadline: Instant,
) -> Option<String> {
    let (action, extent) = loss(group[0])?;
    let exact = group.iter().map(|effect| match &effect.target {
        Target::Path(path, _, Naming::Exact | Naming::Matched) => Some(path.as_path()),
        _ => None,
    });
    let mut paths = exact.collect::<Option<Vec<_>>>()?;
    paths.sort_unstable();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    let any_is = |wanted| paths.iter().any(|path| host::kind_of(path) == Some(wanted));
    if action == Action::Overwrite && !any_is(FileKind::File) {
        return None;
    }
    if paths.iter().all(|path| host::kind_of(path).is_none()) {
        return Some(
            if paths.len() == 1 { "does not exist" } else { "none of them exists" }.into(),
        );
    }

    let spares_folders =
        part.calls.iter().any(|call| call.names == ["rm"] && !call.is_recursive_rm());
    // After a `cd` that may fail, the targets are those of both outcomes.
    let has_outcomes = part.calls.iter().any(|call| call.cwd != part.calls[0].cwd);
    let is_bound =
        extent == Extent::Found || has_outcomes || spares_folders && any_is(FileKind::Folder);

    // Git gets half of the time, so that a slow repository leaves some for counting.
    let kept =
        restorable(&paths, deadline - deadline.saturating_duration_since(Instant::now()) / 2);
    let tally = Tally::of(&paths, kept.as_ref().unwrap_or(&HashSet::new()), deadline);
    let total = match (is_bound, tally.is_whole) {
        (false, _) => tally.total(),
        (true, true) => format!("at most {}", tally.total()),
        (true, false) => format!("some or all of {}", tally.total()),
    };
    Some(match kept.and_then(|_| tally.loss(places)) {
        Some(loss) => format!("{total}; {loss}"),
        None => total,
    })
}

/// The files under `paths` whose present content git holds, in a repository that outlives them.
fn restorable(paths: &[&Path], deadline: Instant) -> Option<HashSet<PathBuf>> {
    const MOST_NAMED: usize = 50;
    let folders: HashSet<_> = paths.iter().filter_map(|path| path.parent()).collect();
    let tops: HashSet<_> =
        folders.into_iter().filter_map(Repository::around).map(|found| found.top).collect();
    let mut kept = HashSet::new();
    for top in
        tops.iter().filter(|top| !paths.iter().any(|path| top.join(".git").starts_with(path)))
    {
        let mut listing =
            vec!["--literal-pathspecs", "ls-files", "-z", "-v", "--cached", "--modified", "--"];
        if paths.len() <= MOST_NAMED {
            listing.extend(paths.iter().filter_map(|path| path.strip_prefix(top).ok()?.to_str()));
        }
        // Each file is listed as `H`, and then as `C` if it has changed. Git does not look at those with other tags.
        for entry in Git::new(top, deadline).compare(&listing)?.split_terminator('\0') {
            match entry.split_once(' ')? {
                ("H", name) => kept.insert(top.join(name)),
                (_, name) => kept.remove(&top.join(name)),
            };
            (Instant::now() < deadline).then_some(())?;
        }
    }
    Some(kept)
}

#[derive(Default)]
pub struct Tally {
    files: usize,
    bytes: u64,
    lost: usize,
    first_lost: Vec<PathBuf>,
    is_whole: bool,
    /// A submodule or linked work tree was seen, whose files another repository may hold.
    has_linked_tree: bool,
}

impl Tally {
    pub fn of(paths: &[impl AsRef<Path>], kept: &HashSet<PathBuf>, deadline: Instant) -> Tally {
        let mut tally = Tally { is_whole: true, ..Tally::default() };
        for path in paths {
            let count = |file, bytes| tally.add(file, bytes, kept);
            let is_whole =
                Instant::now() < deadline && host::measure(path.as_ref(), deadline, count);
            tally.is_whole &= is_whole;
        }
        tally.first_lost.sort_unstable();
        tally
    }

    fn add(&mut self, file: PathBuf, bytes: u64, kept: &HashSet<PathBuf>) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(bytes);
        self.has_linked_tree |= file.ends_with(".git");
        if !kept.contains(&file) {
            self.lost += 1;
            self.first_lost.extend((self.lost <= FEW).then_some(file));
        }
    }

    pub fn total(&self) -> String {
        let at_least = if self.is_whole { "" } else { "at least " };
        format!("{at_least}{}, {}", counted(self.files, "file"), size(self.bytes))
    }

    fn loss(&self, places: &Places) -> Option<String> {
        let names: Vec<_> = self.first_lost.iter().map(|file| places.show(file)).collect();
        let names = some_of(&names, self.lost);
        Some(match (self.is_whole, self.files, self.lost) {
            (false, _, 0) | (_, 0, _) => return None,
            _ if self.has_linked_tree => "holds a submodule or linked work tree".to_owned(),
            (false, _, lost) => format!("git cannot restore at least {lost}: {names}"),
            (true, 1, 0) => "git can restore it".to_owned(),
            (true, 1, _) => format!("git cannot restore {names}"),
            (true, _, 0) => "git can restore them all".to_owned(),
            (true, _, lost) => format!("git cannot restore {lost}: {names}"),
        })
    }
}
