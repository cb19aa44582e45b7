//! Lists of commits, and those that a reset, a deleted branch or a dropped stash leaves behind.

use super::call::KnownCall;
use super::wording::all_of;
use crate::host::Git;
use crate::text::{counted, excerpt};

/// Counting stops here, so that a long history does not use up the time.
const MOST: usize = 1000;

/// The subjects of some commits, newest first.
pub struct Commits(Vec<String>);

impl Commits {
    /// `range` holds ids and our own options, and never a word of the command.
    pub fn of(git: &Git, range: &[&str]) -> Option<Commits> {
        let log = ["log", "--format=%s", &format!("--max-count={MOST}")];
        let subjects = git.ask(&[&log, range, &["--"]].concat())?;
        Some(Commits(subjects.lines().map(quoted).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> String {
        let at_least = if self.0.len() < MOST { "" } else { "at least " };
        format!("{at_least}{}", counted(self.0.len(), "commit"))
    }

    /// What follows a phrase about the commits: a colon and the first few, or nothing.
    pub fn listed(&self) -> String {
        if self.is_empty() { String::new() } else { format!(": {}", all_of(&self.0)) }
    }
}

fn quoted(subject: &str) -> String {
    format!("\"{}\"", excerpt(subject, 50))
}

/// The id of the ref with exactly this full name.
pub fn ref_id(git: &Git, name: &str) -> Option<String> {
    Some(git.ask(&["show-ref", "--verify", "--hash", "--", name])?.trim().to_owned())
}

/// The commits in `range` that no ref holds but the branches `given_up`.
fn held_only_by(git: &Git, range: &[&str], given_up: &[&str]) -> Option<Commits> {
    let excludes: Vec<_> = given_up.iter().map(|name| format!("--exclude={name}")).collect();
    let excludes: Vec<_> = excludes.iter().map(String::as_str).collect();
    let others = ["--branches", "--remotes", "--tags"];
    Commits::of(git, &[range, &["--not"], &excludes, &others].concat())
}

/// A line on the commits that a reset to `target` takes off the branch, if there are any.
pub fn left_behind(git: &Git, target: &str) -> Option<Option<String>> {
    let range = format!("{target}..HEAD");
    let left = Commits::of(git, &[&range])?;
    if left.is_empty() {
        return Some(None);
    }
    // Git says `HEAD` on no branch. Its silence must not pass for that, or the branch would seem to hold them.
    let head = git.ask(&["rev-parse", "--symbolic-full-name", "HEAD"])?;
    let lost = held_only_by(git, &[&range], head.trim().strip_prefix("refs/heads/").as_slice())?;
    let (fate, named) = match lost.is_empty() {
        true => ("which another branch or tag holds".to_owned(), &left),
        false => (format!("leaving {} on no branch or tag", lost.count()), &lost),
    };
    Some(Some(format!("undoes {}, {fate}{}", left.count(), named.listed())))
}

pub fn branches(git: &Git, call: &KnownCall) -> Option<String> {
    call.only("-D -d --delete -f --force").filter(|()| call.has("-D -d --delete"))?;
    let tips = call.operands.iter().map(|name| ref_id(git, &format!("refs/heads/{name}")));
    let tips = tips.collect::<Option<Vec<_>>>().filter(|tips| !tips.is_empty())?;
    let lost =
        held_only_by(git, &tips.iter().map(String::as_str).collect::<Vec<_>>(), &call.operands)?;
    Some(match lost.is_empty() {
        true => "no commits would be lost: another branch or tag holds them all".to_owned(),
        false => format!("leaves {} on no branch or tag{}", lost.count(), lost.listed()),
    })
}

pub fn stashes(git: &Git, call: &KnownCall) -> Option<String> {
    call.only("")?;
    let format = "--format=%H %P%x00%gs";
    let log =
        git.ask(&["log", "--walk-reflogs", "--ignore-missing", format, "refs/stash", "--"])?;
    let stashes: Vec<_> = log.lines().filter_map(|line| line.split_once('\0')).collect();
    let index = match (call.subcommand().as_str(), &call.operands[..]) {
        _ if stashes.is_empty() => return Some("nothing is stashed".to_owned()),
        ("stash clear", []) => {
            let names: Vec<_> = stashes.iter().map(|(_, subject)| quoted(subject)).collect();
            let plural = if names.len() == 1 { "" } else { "es" };
            return Some(format!("loses {} stash{plural}: {}", names.len(), all_of(&names)));
        }
        ("stash drop", []) => "0",
        ("stash drop", [name]) => {
            name.strip_prefix("stash@{").and_then(|rest| rest.strip_suffix('}')).unwrap_or(name)
        }
        _ => return None,
    };
    let (ids, subject) = stashes.get(index.parse::<usize>().ok()?)?;
    // A stash's parents are the commit that it was made on, the index, and any untracked files.
    let ids: Vec<_> = ids.split(' ').collect();
    let mut files = git.ask(&["diff-tree", "-r", "-z", "--name-only", ids.get(1)?, ids[0]])?;
    if let Some(untracked) = ids.get(3) {
        files += &git.ask(&["ls-tree", "-r", "-z", "--name-only", "--full-tree", untracked])?;
    }
    let files: Vec<_> = files.split_terminator('\0').collect();
    let (count, names) = (counted(files.len(), "file"), all_of(&files));
    Some(format!("loses {}, with changes to {count}: {names}", quoted(subject)))
}
