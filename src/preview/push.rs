//! What `git push` sends and drops. The remote is never asked: its state is the one last fetched.

use super::call::KnownCall;
use super::commits::{Commits, ref_id};
use super::remote::Remote;
use super::wording::lines;
use crate::host::Git;

const FORCE: &str = "-f --force --force-with-lease";
const DELETE: &str = "-d --delete";
const HARMLESS: &str = "-u --set-upstream -v --verbose --verify --no-verify --atomic --porcelain \
    --force-if-includes --no-follow-tags -o --push-option";

/// What happens to one branch of the remote.
struct Update {
    branch: String,
    /// The commit that it gets; none if it is deleted.
    new: Option<String>,
    /// The commit that it was last known to have.
    old: Option<String>,
    is_forced: bool,
}

pub fn sent(git: &Git, call: &KnownCall) -> Option<String> {
    let (remote, updates) = updates(git, call)?;
    let describe = |Update { branch, new, old, is_forced }: &Update| {
        let place = format!("{branch} on {}", remote.shown);
        let Some(new) = new else { return Some(format!("deletes {place}")) };
        let Some(old) = old else {
            let sent = Commits::of(git, &[new, "--not", &format!("--remotes={}", remote.name)])?;
            let (count, listed) = (sent.count(), sent.listed());
            return Some(format!("pushes {count} to {place}, a new branch{listed}"));
        };
        let sent = Commits::of(git, &[new, "--not", old])?;
        let missing = Commits::of(git, &[old, "--not", new])?;
        let refusal = (!is_forced && !missing.is_empty()).then(|| missing.count()).map(|count| {
            format!("will be refused: as last known, the remote has {count} that this lacks")
        });
        lines([Some(format!("pushes {} to {place}{}", sent.count(), sent.listed())), refusal])
    };
    Some(updates.iter().map(describe).collect::<Option<Vec<_>>>()?.join("\n"))
}

pub fn dropped(git: &Git, call: &KnownCall) -> Option<String> {
    let (Remote { name, .. }, updates) = updates(git, call)?;
    // A deleted branch's commits live on in the branches that this push leaves alone.
    let touched = updates.iter().map(|update| &*update.branch).chain(["HEAD"]);
    let mut others: Vec<_> = touched.map(|branch| format!("--exclude={name}/{branch}")).collect();
    others.push(format!("--remotes={name}"));
    let describe = |Update { branch, new, old, .. }: &Update| {
        let Some(old) = old else {
            return Some(format!("{name} had no branch {branch} when last known"));
        };
        let kept = new.as_ref().map_or(&others[..], std::slice::from_ref);
        let range: Vec<_> =
            [old, "--not"].into_iter().chain(kept.iter().map(String::as_str)).collect();
        let lost = Commits::of(git, &range)?;
        Some(format!("drops {} from {name}/{branch}, as last known{}", lost.count(), lost.listed()))
    };
    let forced = updates.iter().filter(|update| update.is_forced || update.new.is_none());
    lines(forced.map(|update| describe(update).map(Some)).collect::<Option<Vec<_>>>()?)
}

fn updates(git: &Git, call: &KnownCall) -> Option<(Remote, Vec<Update>)> {
    call.only(&format!("{FORCE} {DELETE} {HARMLESS}"))?;
    let remote = Remote::of(git, call)?;
    let own = |key| remote.setting(&format!("remote.{}.{key}", remote.name));
    // Only with the usual layout do the tracking branches tell what the remote has, and where a push lands.
    let is_usual = own("fetch")? == format!("+refs/heads/*:refs/remotes/{}/*", remote.name)
        && ["push", "pushurl", "mirror"].into_iter().all(|key| own(key).is_none());
    let refspecs = match call.operands.get(1..).unwrap_or_default() {
        _ if !is_usual => return None,
        [] if !call.has(DELETE) && pushes_current_branch(&remote) => &["HEAD"],
        [] => return None,
        given => given,
    };
    let updates = refspecs.iter().map(|refspec| update(git, call, &remote, refspec));
    let updates = updates.collect::<Option<_>>()?;
    Some((remote, updates))
}

/// Whether a push that names no branch sends the current one under its own name.
fn pushes_current_branch(remote: &Remote) -> bool {
    let is_own_remote = remote.of_branch("remote").unwrap_or("origin") == remote.name;
    let has_namesake = match remote.of_branch("merge") {
        Some(upstream) => upstream.strip_prefix("refs/heads/") == remote.branch.as_deref(),
        None => remote.setting("push.autosetupremote") == Some("true"),
    };
    match remote.setting("push.default").unwrap_or("simple") {
        "current" => true,
        "simple" => !is_own_remote || has_namesake,
        "upstream" => is_own_remote && has_namesake,
        _ => false,
    }
}

fn update(git: &Git, call: &KnownCall, remote: &Remote, refspec: &str) -> Option<Update> {
    let is_forced = call.has(FORCE) || refspec.starts_with('+');
    let refspec = refspec.strip_prefix('+').unwrap_or(refspec);
    let (source, name) = match refspec.rsplit_once(':') {
        Some(sides) => sides,
        None if call.has(DELETE) => ("", refspec),
        None if refspec == "HEAD" => (refspec, remote.branch.as_deref()?),
        None => {
            let name = refspec.strip_prefix("refs/heads/").unwrap_or(refspec);
            ref_id(git, &format!("refs/heads/{name}"))?;
            let follows_upstream =
                matches!(remote.setting("push.default"), Some("upstream" | "tracking"));
            let upstream =
                remote.setting(&format!("branch.{name}.merge")).filter(|_| follows_upstream);
            (refspec, upstream.unwrap_or(name))
        }
    };
    let branch = name.strip_prefix("refs/heads/").unwrap_or(name);
    let is_partial = ["refs/", "heads/", "tags/"].iter().any(|start| branch.starts_with(start));
    // One listing, as a failed look-up would not tell a missing ref from a git that ran out of time.
    let tracking = format!("refs/remotes/{}/{branch}", remote.name);
    let tags = [branch, source].map(|name| format!("refs/tags/{name}"));
    let format = "--format=%(refname) %(objectname)";
    let refs = git.ask(&["for-each-ref", format, "--", &tracking, &tags[0], &tags[1]])?;
    let id_of =
        |name: &str| refs.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    let is_tag = tags.iter().any(|tag| id_of(tag).is_some());
    if is_partial || is_tag || ["", "HEAD"].contains(&branch) || branch.contains('*') {
        return None;
    }
    let new = if source.is_empty() { None } else { Some(git.commit_id(source)?) };
    let old = id_of(&tracking).map(str::to_owned);
    Some(Update { branch: branch.to_owned(), new, old, is_forced })
}
