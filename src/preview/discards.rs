//! The uncommitted work that `git reset --hard`, `checkout`, `switch`, `restore` and `clean` throw away.

use std::collections::HashSet;
use std::time::Instant;

use super::call::KnownCall;
use super::commits;
use super::files::Tally;
use super::wording::{all_of, lines};
use crate::host::{self, FileKind, Git, Repository};
use crate::text::counted;

/// What is written over the working files.
struct Overwrite<'a> {
    /// A commit's id, or the index.
    source: Option<String>,
    /// None for the whole work tree.
    paths: &'a [&'a str],
    staged_too: bool,
    /// Whether files that the source lacks stay as they are.
    overlay: bool,
}

pub fn reset(git: &Git, call: &KnownCall) -> Option<String> {
    call.only("--hard")?;
    (call.operands.len() <= 1 && call.before_dashes().is_none()).then_some(())?;
    let target = git.commit_id(call.operands.first().unwrap_or(&"HEAD"))?;
    let left = commits::left_behind(git, &target)?;
    lines([Some(Overwrite::everything(target).loss(git, call)?), left])
}

pub fn checkout(git: &Git, call: &KnownCall) -> Option<String> {
    const FORCE: &str = "-f --force --discard-changes";
    call.only(FORCE)?;
    let first = || git.commit_id(call.operands.first()?);
    let (source, paths) = match call.before_dashes() {
        _ if call.subcommand() == "switch" => (Some(first()?), &[][..]),
        Some(0) => (None, &call.operands[..]),
        Some(1) => (Some(first()?), &call.operands[1..]),
        Some(_) => return None,
        None => first().map_or((None, &call.operands[..]), |id| (Some(id), &call.operands[1..])),
    };
    match paths {
        [] if call.has(FORCE) => Overwrite::everything(source.or_else(|| git.commit_id("HEAD"))?),
        [] => return None,
        _ => Overwrite { staged_too: source.is_some(), source, paths, overlay: true },
    }
    .loss(git, call)
}

pub fn restore(git: &Git, call: &KnownCall) -> Option<String> {
    call.only("-s --source -S --staged -W --worktree")?;
    let staged_too = call.has("-S --staged");
    let source = match call.values().pop().or(staged_too.then_some("HEAD")) {
        Some(revision) => Some(git.commit_id(revision)?),
        None => None,
    };
    let paths = Some(&call.operands).filter(|paths| !paths.is_empty())?;
    Overwrite { source, paths, staged_too, overlay: false }.loss(git, call)
}

pub fn clean(git: &Git, call: &KnownCall, deadline: Instant) -> Option<String> {
    call.only("-f --force -d -x -X -e --exclude").filter(|()| call.has("-f --force"))?;
    let excludes: Vec<_> = call.values().iter().map(|glob| format!("--exclude={glob}")).collect();
    let mut dry_run = vec!["clean", "--dry-run"];
    // A second `-f` takes nested repositories too.
    dry_run.extend(call.flags("-f --force -d -x -X"));
    dry_run.extend(excludes.iter().map(String::as_str).chain(["--"]).chain(call.operands.clone()));
    let listing = git.compare(&dry_run)?;
    let names: Vec<_> =
        listing.lines().filter_map(|line| line.strip_prefix("Would remove ")).collect();
    if names.is_empty() {
        return Some("nothing would be deleted".to_owned());
    }
    // Git quotes unusual names, and has no `-z` here.
    let paths = names.iter().map(|name| (!name.starts_with('"')).then(|| call.cwd.join(name)));
    let tally = Tally::of(&paths.collect::<Option<Vec<_>>>()?, &HashSet::new(), deadline);
    Some(format!("{}, which git cannot restore: {}", tally.total(), all_of(&names)))
}

impl Overwrite<'_> {
    fn everything(source: String) -> Self {
        Overwrite { source: Some(source), paths: &[], staged_too: true, overlay: false }
    }

    fn loss(&self, git: &Git, call: &KnownCall) -> Option<String> {
        let top = Repository::around(call.cwd)?.top;
        let list = |command: &[&str]| {
            let paths = if self.paths.is_empty() { &[":/"] } else { self.paths };
            let listing = git.compare(&[command, &["-z", "--"], paths].concat())?;
            Some(listing.split_terminator('\0').map(str::to_owned).collect::<Vec<_>>())
        };
        // A path that git does not know may be a remote's branch, and `status` hides an assumed-unchanged file.
        let strictness = if self.source.is_none() { "--error-unmatch" } else { "--cached" };
        let tracked = list(&["ls-files", "-v", strictness])?;
        tracked.iter().all(|entry| !entry.starts_with(char::is_lowercase)).then_some(())?;

        let differing = |filter| match &self.source {
            Some(id) => {
                list(&["diff-index", "--cached", "--name-only", "--ignore-submodules", filter, id])
            }
            None => Some(Vec::new()),
        };
        let spared = if self.overlay { differing("--diff-filter=A")? } else { Vec::new() };
        let spared: HashSet<_> = spared.iter().map(String::as_str).collect();
        let status =
            list(&["status", "--porcelain", "-uno", "--no-renames", "--ignore-submodules"])?;
        let changed = status.iter().filter_map(|entry| {
            let (state, name) = entry.split_at_checked(3)?;
            ((self.staged_too || !state.ends_with("  ")) && !spared.contains(name)).then_some(name)
        });
        let changed: Vec<_> = changed.collect();

        let mut untracked = Vec::new();
        for name in differing("--diff-filter=D")? {
            let path = top.join(&name);
            match path.ancestors().find_map(|at| Some((at == path, host::kind_of(at)?)))? {
                (false, FileKind::Folder) => {}
                (true, FileKind::File | FileKind::Link) => untracked.push(name),
                // A folder gives way to a file, or a file to a folder.
                _ => return None,
            }
        }

        let (files, others) =
            (counted(changed.len(), "file"), counted(untracked.len(), "untracked file"));
        let loss = lines([
            (!changed.is_empty())
                .then(|| format!("loses the changes to {files}: {}", all_of(&changed))),
            (!untracked.is_empty()).then(|| format!("overwrites {others}: {}", all_of(&untracked))),
        ]);
        Some(loss.unwrap_or_else(|| "no uncommitted changes would be lost".to_owned()))
    }
}
