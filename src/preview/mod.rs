//! What is at stake: a few lines for each effect, so that a person can decide at a glance.
//!
//! It only reads, and all the previews of a line share one deadline. A preview must never be wrong, so
//! every function here returns `None` for a form that it does not model or a question that git leaves open.

mod call;
mod commits;
mod discards;
mod files;
mod processes;
mod push;
mod remote;
mod wording;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::{Duration, Instant};

use crate::analysis::Part;
use crate::effect::{Effect, Kind, Target};
use crate::host::{self, Git};
use crate::places::Places;
use call::KnownCall;
pub use wording::{all_of, size};

const TIME: Duration = Duration::from_millis(200);

const CAVEAT: &str = "(as things stand, before the earlier commands run)";

/// For each part, for each of its effects, what is at stake: a few short lines, or nothing.
pub fn at_stake(parts: &[Part], places: &Places) -> Vec<Vec<Option<String>>> {
    let deadline = Instant::now() + TIME;
    let changes = |effect: &Effect| !matches!(effect.kind, Kind::Read | Kind::Secret);
    let is_unclear = |effect: &Effect| matches!(effect.kind, Kind::Unknown | Kind::Opaque);
    let (mut changing, mut git_is_steered) = (HashSet::new(), host::environment_steers_git());
    let mut previews = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        // A wrapper such as `sudo` is listed before its command, but has done nothing by then.
        let wrappers = std::iter::successors(part.parent, |&outer| parts[outer].parent);
        let follows_change =
            changing.len() > wrappers.filter(|outer| changing.contains(outer)).count();
        git_is_steered |= part.effects.iter().any(is_unclear);
        previews.push(Look { part, places, deadline, follows_change, git_is_steered }.previews());
        if part.effects.iter().any(changes) {
            changing.insert(index);
            git_is_steered |= part.calls.iter().any(call::steers_git);
        }
    }
    previews
}

/// A look at what one part puts at stake.
struct Look<'a> {
    part: &'a Part,
    places: &'a Places,
    deadline: Instant,
    /// Whether an earlier part may change what the machine shows now.
    follows_change: bool,
    /// Whether git may by then mean another repository, branch or remote than it does now.
    git_is_steered: bool,
}

impl Look<'_> {
    fn previews(&self) -> Vec<Option<String>> {
        let mut previews = vec![None; self.part.effects.len()];
        for (first, group) in groups(self.part) {
            let Effect { kind, origin, .. } = group[0];
            // A script has earlier commands of its own, unless this is the only one.
            let is_stale = self.follows_change || origin.is_some() && self.part.calls.len() > 2;
            // A forced push after a rebase drops commits that no look can show yet.
            let can_tell =
                !(is_stale && *kind == Kind::ForcePush) && Instant::now() < self.deadline;
            let stake = can_tell.then(|| self.stake(&group)).flatten();
            let caveat =
                (stake.is_some() && is_stale && *kind != Kind::Network).then(|| CAVEAT.to_owned());
            previews[first] =
                wording::lines([origin.as_ref().map(ToString::to_string), stake, caveat]);
        }
        previews
    }

    fn stake(&self, group: &[&Effect]) -> Option<String> {
        let (part, effect) = (self.part, group[0]);
        if files::loss(effect).is_some() {
            return files::at_stake(part, group, self.places, self.deadline);
        }
        if let (Target::Processes(picked), [_]) = (&effect.target, group) {
            return processes::hit_by(picked, self.deadline);
        }
        // To git, what looks like a host may be the name of a remote.
        if effect.kind == Kind::Network && !part.calls.iter().any(|call| call.names[0] == "git") {
            return remote::hosts(group);
        }
        if !effect.kind.has_stakes() || effect.cause.is_redirect() {
            return None;
        }
        let call = KnownCall::behind(group, part)?;
        match (call.program(), effect.kind) {
            ("git", kind) if !self.git_is_steered => self.git(kind, &call),
            _ => None,
        }
    }

    fn git(&self, kind: Kind, call: &KnownCall) -> Option<String> {
        let git = Git::new(call.cwd, self.deadline);
        let contacts = || Some(format!("contacts {}", remote::Remote::of(&git, call)?.shown));
        match (call.subcommand().as_str(), kind) {
            ("reset", Kind::Destroy) => discards::reset(&git, call),
            ("checkout" | "switch", Kind::Destroy) => discards::checkout(&git, call),
            ("restore", Kind::Destroy) => discards::restore(&git, call),
            ("clean", Kind::Destroy) => discards::clean(&git, call, self.deadline),
            ("stash drop" | "stash clear", Kind::Destroy) => commits::stashes(&git, call),
            ("branch", Kind::Destroy) => commits::branches(&git, call),
            ("push", Kind::Publish) => push::sent(&git, call).or_else(contacts),
            ("push", Kind::ForcePush) => push::dropped(&git, call),
            ("push" | "fetch" | "pull" | "clone" | "ls-remote", Kind::Network) => contacts(),
            _ => None,
        }
    }
}

/// The effects that share a preview, by the index of the first of them: the files that one word stands for,
/// or all that one call does of one kind.
fn groups(part: &Part) -> BTreeMap<usize, Vec<&Effect>> {
    let (mut firsts, mut groups) = (HashMap::new(), BTreeMap::<_, Vec<_>>::new());
    // The `publish` that `--force` brings is not shown beside it, so the one that `push` brings gets the preview.
    let forced = part.effects.iter().filter(|effect| effect.kind == Kind::ForcePush);
    let forced: HashSet<_> = forced.map(Effect::gist).collect();
    let is_shown =
        |effect: &Effect| effect.kind != Kind::Publish || !forced.contains(&effect.gist());
    for (index, effect) in part.effects.iter().enumerate().filter(|(_, effect)| is_shown(effect)) {
        let files = files::loss(effect).map(|loss| (loss, &effect.cause));
        let key = (effect.kind, effect.script_line(), effect.cause.is_redirect(), files);
        groups.entry(*firsts.entry(key).or_insert(index)).or_default().push(effect);
    }
    groups
}
