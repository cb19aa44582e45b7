//! What putting a checkpoint back would change, in words.

use std::fmt::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::gate::Gate;
use crate::preview::all_of;
use crate::text::{counted, visible_line};
use crate::undo::{self, Change, Checkpoint, GitPlan, Occasion, Plan, State, Store};

/// A file that was written this long after the checkpoint is unlikely to be its command's work.
const LONG_AFTER: Duration = Duration::from_secs(60);

pub fn age(checkpoint: &Checkpoint) -> String {
    roughly(checkpoint.made_at().elapsed().unwrap_or_default()) + " ago"
}

fn roughly(time: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    let (seconds, unit) =
        units.into_iter().find(|(seconds, _)| time.as_secs() >= *seconds).unwrap_or((1, "second"));
    counted((time.as_secs() / seconds) as usize, unit)
}

pub fn occasion(checkpoint: &Checkpoint) -> String {
    match checkpoint.occasion {
        Occasion::SessionStart => "the start of a session".to_owned(),
        Occasion::Edit => checkpoint.command.replacen("write-file", "an edit of", 1),
        _ => checkpoint.command.clone(),
    }
}

/// Names up to `most` files.
pub fn of(
    gate: &Gate,
    store: &Store,
    checkpoint: &Checkpoint,
    plan: &Plan,
    most: usize,
) -> Result<String> {
    let (id, age, occasion) =
        (&checkpoint.id, age(checkpoint), visible_line(&occasion(checkpoint)));
    let mut account = format!("Checkpoint {id}, saved {age}, before: {occasion}\n");
    if checkpoint.partial {
        account += "It is partial: some of what was at risk could not be saved.\n";
    }
    if plan.is_empty() {
        return Ok(account + "Everything is as it was then.\n");
    }
    let later = undo::later_paths(store, checkpoint)?;
    let line = |(path, change): (&Path, &Change)| {
        let modified =
            change.now.found().filter(|now| now.is_file()).and_then(|now| now.modified().ok());
        let after = modified.and_then(|time| time.duration_since(checkpoint.made_at()).ok());
        let since = match after {
            Some(after) if after > LONG_AFTER => {
                format!("  (has changed since, {} later)", roughly(after))
            }
            Some(_) if later.contains(path) => {
                "  (may have changed since: a later command had it too)".to_owned()
            }
            Some(_) if change.was_deleted => {
                "  (has changed since: it was deleted, and is there again)".to_owned()
            }
            _ => String::new(),
        };
        let slash = if matches!(change.wanted, Some(State::Folder(_))) { "/" } else { "" };
        (
            since.is_empty(),
            format!(
                "  {:<8} {}{slash}{since}\n",
                verb(change),
                visible_line(&gate.places.show(path))
            ),
        )
    };
    // A folder goes without saying where something in it is listed.
    let mut changes = plan.files.iter().map(|(path, change)| (path.as_path(), change)).peekable();
    let mut lines = Vec::new();
    while let Some((path, change)) = changes.next() {
        let is_implied = matches!(change.wanted, Some(State::Folder(_)))
            && change.now.found().is_none()
            && changes.peek().is_some_and(|(next, _)| next.starts_with(path));
        lines.extend((!is_implied).then(|| line((path, change))));
    }
    // What has changed since must not be cut off.
    lines.sort_by_key(|(is_plain, _)| *is_plain);
    account.extend(lines.iter().take(most).map(|(_, line)| line.as_str()));
    if lines.len() > most {
        writeln!(
            account,
            "  and {} more; `bash-confirm undo show {id}` has them all",
            lines.len() - most
        )?;
    }
    account.extend(
        plan.repositories
            .iter()
            .flat_map(in_git)
            .map(|line| format!("  {}\n", visible_line(&line))),
    );
    Ok(account)
}

fn verb(change: &Change) -> &'static str {
    match (&change.wanted, change.now.found()) {
        (Some(State::Absent), _) => "remove",
        (_, None) => "recreate",
        (_, Some(_)) => "replace",
    }
}

fn in_git(git: &GitPlan) -> Vec<String> {
    let short = |id: &String| id.chars().take(10).collect::<String>();
    let plain =
        |name: &str| name.replacen("refs/heads/", "branch ", 1).replacen("refs/tags/", "tag ", 1);
    let refs = git.refs.iter().map(|(name, now, wanted)| match (now, wanted) {
        (Some(now), Some(wanted)) => {
            format!("move     {} from {} to {}", plain(name), short(now), short(wanted))
        }
        (None, Some(wanted)) => format!("recreate {} at {}", plain(name), short(wanted)),
        (_, None) => format!("remove   {}", plain(name)),
    });
    let switched = git.head.iter().filter(|(now, wanted)| {
        wanted.branch.is_none() || now.as_ref().is_none_or(|now| now.branch != wanted.branch)
    });
    let switched = switched.map(|(_, to)| {
        format!("switch   to {}", to.branch.as_deref().map_or(short(&to.commit), plain))
    });
    let names: Vec<_> = git.index.iter().map(|(now, _)| now.name.0.to_string_lossy()).collect();
    let staged = (!names.is_empty()).then(|| format!("restage  {}", all_of(&names)));
    let stashes = git.stashes.iter().flat_map(|(now, wanted)| {
        let back = wanted.iter().filter(|it| !now.contains(it)).map(|it| ("recreate", it));
        let gone = now.iter().filter(|it| !wanted.contains(it)).map(|it| ("remove  ", it));
        back.chain(gone).map(|(verb, stash)| format!("{verb} the stash \"{}\"", stash.message))
    });
    refs.chain(switched).chain(staged).chain(stashes).collect()
}
