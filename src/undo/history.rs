//! Finds a checkpoint: by its ID, or as the latest whose loss really happened.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::checkpoint::{Checkpoint, Contents, Name, Occasion, State};
use super::plan::{Disk, Plan};
use super::store::Store;

/// How many checkpoints are opened in a look back.
const MOST_OPENED: usize = 1000;

impl Store {
    /// The checkpoints of one project, or of all, the newest first.
    pub fn of_project(&self, project: Option<&Path>, most: usize) -> Result<Vec<Checkpoint>> {
        let text = project.map(|project| format!("\"project\":\"{}\"", Name::stored(project)));
        self.newest_first(&text.unwrap_or_default())?.take(most).collect()
    }

    pub fn of_session(&self, session: &str) -> Result<Vec<Checkpoint>> {
        self.newest_first(&format!("\"session\":{}", serde_json::Value::from(session)))?.collect()
    }
}

/// The checkpoint whose ID starts so.
pub fn find(store: &Store, id: &str) -> Result<Checkpoint> {
    let text = format!("\"id\":\"{id}");
    let unknown = || {
        format!("there is no checkpoint {id}; `bash-confirm undo list` shows those that there are")
    };
    let mut found = store.newest_first(&text)?.filter(|_| !id.is_empty());
    let checkpoint = found.next().with_context(unknown)??;
    ensure!(
        checkpoint.id == id || found.next().is_none(),
        "several checkpoints start with {id}; give more of the ID"
    );
    Ok(checkpoint)
}

pub fn session_has_start(store: &Store, session: &str) -> Result<bool> {
    Ok(store.of_session(session)?.iter().any(|it| it.occasion == Occasion::SessionStart))
}

/// The project's latest loss at the paths `only`, or with none anywhere, and the paths to put back.
/// Where no command accounts for a loss, those are the files of the last session's start that are gone.
pub fn latest_loss(
    store: &Store,
    project: &Path,
    only: &[PathBuf],
) -> Result<Option<(Checkpoint, Vec<PathBuf>)>> {
    // How each file was found by the next checkpoint that has it, and so how this one's command left it.
    let (mut later, mut disk, mut start) =
        (HashMap::<PathBuf, State>::new(), Disk::default(), None);
    for checkpoint in store.of_project(Some(project), MOST_OPENED)? {
        let contents = store.contents(&checkpoint)?;
        match checkpoint.occasion {
            Occasion::Edit => {}
            Occasion::SessionStart if start.is_some() => {}
            Occasion::SessionStart => {
                let files = contents.files.iter().filter(|it| matches!(it.state, State::File(..)));
                let paths = files.map(|entry| entry.path.0.clone());
                let paths = paths
                    .filter(|path| only.is_empty() || only.iter().any(|it| path.starts_with(it)));
                let gone: Vec<_> = paths
                    .filter(|path| disk.at(path).is_ok_and(|now| now.found().is_none()))
                    .collect();
                start = Some((!gone.is_empty()).then_some((checkpoint, gone)));
            }
            _ if has_happened(&checkpoint, &contents, only, &later) => {
                return Ok(Some((checkpoint, only.to_vec())));
            }
            _ => {}
        }
        later.extend(contents.files.into_iter().map(|entry| (entry.path.0, entry.state)));
    }
    Ok(start.flatten())
}

fn has_happened(
    checkpoint: &Checkpoint,
    contents: &Contents,
    only: &[PathBuf],
    later: &HashMap<PathBuf, State>,
) -> bool {
    // A link that is in the way is for the person to hear of.
    let Ok(plan) = Plan::new(contents, only) else { return true };
    let may_be_refused = checkpoint.occasion == Occasion::Deferred;
    let is_lost = contents.files.iter().any(|entry| {
        let Some(change) = plan.files.get(&entry.path.0) else { return false };
        let (is_changed, is_gone) = match later.get(&entry.path.0) {
            Some(next) => (!next.is_same(&entry.state), matches!(next, State::Absent)),
            None => (true, change.now.found().is_none()),
        };
        // A file that is still there has not been deleted, whatever was done to it since.
        is_changed && (is_gone || !(may_be_refused && entry.deleted))
    });
    is_lost || plan.repositories.iter().any(|git| !may_be_refused || git.has_lost_commits())
}

/// The paths that commands after this one have put at risk.
pub fn later_paths(store: &Store, checkpoint: &Checkpoint) -> Result<HashSet<PathBuf>> {
    let newer = store.of_project(Some(&checkpoint.project.0), MOST_OPENED)?.into_iter();
    let newer = newer
        .take_while(|it| it.id != checkpoint.id)
        .filter(|it| it.occasion != Occasion::SessionStart);
    let contents = newer.filter_map(|it| store.contents(&it).ok());
    Ok(contents.flat_map(|contents| contents.files).map(|entry| entry.path.0).collect())
}
