//! What putting a checkpoint back changes in a repository, and doing that.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::checkpoint::{Follows, GitState, Head, Name, Ref, Staged, Stash};
use super::git_survey::{AtRisk, blob_of, records};
use crate::host::{self, Git, Repository};
use crate::os;

const REFLOG_MESSAGE: &str = "bash-confirm undo";

/// Each list has only what differs, as it is now and as it is wanted.
#[derive(Default)]
pub struct GitPlan {
    pub top: PathBuf,
    pub head: Option<(Option<Head>, Head)>,
    pub refs: Vec<(String, Option<String>, Option<String>)>,
    pub index: Vec<(Staged, Staged)>,
    pub stashes: Option<(Vec<Stash>, Vec<Stash>)>,
    /// The working files that differ between the two commits, and whether the wanted one has each.
    pub(super) following_files: Vec<(Name, bool)>,
    follows: Follows,
}

/// A person is waiting for this, and no command is.
pub(super) fn unhurried(top: &Path) -> Git {
    Git::new(top, Instant::now() + Duration::from_secs(3600))
}

impl GitPlan {
    pub(super) fn new(
        state: &GitState,
        with_refs: bool,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Result<GitPlan> {
        let top = state.top.0.clone();
        let mut plan = GitPlan { top, follows: state.follows, ..GitPlan::default() };
        // The files can come back without the repository.
        if host::real_path(&plan.top).as_ref() == Some(&plan.top)
            && host::kind_of(&plan.top.join(".git")).is_some()
        {
            let failed = format!("git cannot read the repository in {}", plan.top.display());
            plan.compare(state, with_refs, is_wanted).context(failed)?;
        }
        Ok(plan)
    }

    fn compare(
        &mut self,
        state: &GitState,
        with_refs: bool,
        is_wanted: &dyn Fn(&Path) -> bool,
    ) -> Option<()> {
        let git = unhurried(&self.top);
        let mut wanted = BTreeMap::new();
        if with_refs {
            self.compare_refs(state, &git)?;
            wanted = self.follow_commit(&git);
        }
        let saved = state.index.iter().filter(|it| is_wanted(&self.top.join(&it.name.0)));
        wanted.extend(saved.map(|it| (it.name.clone(), it.entries.clone())));
        let mut index = if wanted.is_empty() { BTreeMap::new() } else { git.index(&[])? };
        for (name, entries) in wanted {
            let now =
                Staged { entries: index.remove(&name).unwrap_or_default().0, name: name.clone() };
            self.index.extend((now.entries != entries).then_some((now, Staged { name, entries })));
        }
        Some(())
    }

    fn compare_refs(&mut self, state: &GitState, git: &Git) -> Option<()> {
        let (refs, head) = (git.refs()?, git.head());
        for Ref { name, id, if_missing } in &state.refs {
            let now = refs.get(name).cloned();
            if now != *id && !(*if_missing && now.is_some()) {
                self.refs.push((name.clone(), now, id.clone()));
            }
        }
        // A branch that moves takes the working files with it, if it is checked out by now.
        let moved = || {
            let branch = head.as_ref()?.branch.clone()?;
            let commit = self.refs.iter().find(|(name, ..)| *name == branch)?.2.clone()?;
            Some(Head { branch: Some(branch), commit })
        };
        self.follows = if state.head.is_some() { state.follows } else { Follows::Files };
        let wanted =
            state.head.clone().or_else(moved).filter(|wanted| Some(wanted) != head.as_ref());
        self.head = wanted.map(|wanted| (head, wanted));

        let now = if state.stashes.is_empty() { Vec::new() } else { git.stashes()? };
        let newer = now.iter().filter(|it| state.stashes.iter().all(|saved| saved.id != it.id));
        let wanted: Vec<_> =
            newer.chain(state.stashes.iter().filter(|it| it.present)).cloned().collect();
        self.stashes = (wanted != now).then_some((now, wanted));
        Some(())
    }

    /// The index entries of the wanted commit, where it differs. Until its objects are back, git may lack it.
    fn follow_commit(&mut self, git: &Git) -> BTreeMap<Name, Vec<String>> {
        let (Some((Some(now), wanted)), Follows::Index | Follows::Files) =
            (&self.head, self.follows)
        else {
            return BTreeMap::new();
        };
        let differing = ["diff-tree", "-r", "-z", "--no-renames", &now.commit, &wanted.commit];
        let listing = git.ask_with(&differing, &[]).unwrap_or_default();
        let (mut records, mut entries) = (records(&listing), BTreeMap::new());
        while let Some((fields, name)) = records.next().zip(records.next()) {
            let (fields, name) = (String::from_utf8_lossy(fields), Name::from_bytes(name));
            let [old_mode, mode, _, id, _] = fields.split(' ').collect::<Vec<_>>()[..] else {
                continue;
            };
            let (is_in_commit, is_submodule) =
                (mode != "000000", mode == "160000" || old_mode == ":160000");
            self.following_files.extend(
                (self.follows == Follows::Files && !is_submodule)
                    .then(|| (name.clone(), is_in_commit)),
            );
            entries.insert(name, Vec::from_iter(is_in_commit.then(|| format!("{mode} {id} 0"))));
        }
        entries
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_none()
            && self.refs.is_empty()
            && self.index.is_empty()
            && self.stashes.is_none()
    }

    /// Whether a commit or stash has gone, as opposed to work having been added since.
    pub(super) fn has_lost_commits(&self) -> bool {
        let is_lost = |now: Option<&String>, saved: &String| {
            now.is_none_or(|now| {
                unhurried(&self.top).ask(&["merge-base", "--is-ancestor", saved, now]).is_none()
            })
        };
        let detached = self.head.iter().filter(|(_, saved)| saved.branch.is_none());
        self.stashes.is_some()
            || self
                .refs
                .iter()
                .any(|(_, now, saved)| saved.as_ref().is_some_and(|it| is_lost(now.as_ref(), it)))
            || { detached }
                .any(|(now, saved)| is_lost(now.as_ref().map(|it| &it.commit), &saved.commit))
    }

    /// How things stand in all that the plan changes.
    pub(super) fn present_state(&self) -> AtRisk {
        let as_ref = |(name, now, _): &(String, Option<String>, _)| Ref {
            name: name.clone(),
            id: now.clone(),
            if_missing: false,
        };
        let (mut stashes, wanted) = self.stashes.clone().unwrap_or_default();
        let added: Vec<_> =
            wanted.into_iter().filter(|it| stashes.iter().all(|now| now.id != it.id)).collect();
        stashes.extend(added.into_iter().map(|it| Stash { present: false, ..it }));
        let index: Vec<_> = self.index.iter().map(|(now, _)| now.clone()).collect();
        let blobs: BTreeSet<_> =
            index.iter().flat_map(|it| &it.entries).filter_map(|it| blob_of(it)).collect();
        // The commits that are put back keep their history alive.
        let held = self.refs.iter().filter_map(|(.., wanted)| wanted.clone());
        let held = held.chain(self.head.iter().map(|(_, wanted)| wanted.commit.clone())).collect();
        let head = self.head.as_ref().and_then(|(now, _)| now.clone());
        let refs = self.refs.iter().map(as_ref).collect();
        let state = GitState { head, refs, index, stashes, ..GitState::default() };
        AtRisk { state, blobs, held }
    }

    /// An error if the plan cannot be carried out whole.
    pub(super) fn ensure_possible(&self) -> Result<()> {
        let folder = Repository { top: self.top.clone() }.git_folder();
        let is_rebasing =
            ["rebase-merge", "rebase-apply"].iter().any(|name| folder.join(name).exists());
        ensure!(
            !is_rebasing || self.head.is_none(),
            "a rebase is under way; `git rebase --abort` ends it"
        );
        let commits = self.refs.iter().filter_map(|(.., wanted)| wanted.as_ref());
        let commits = commits.chain(self.head.iter().map(|(_, wanted)| &wanted.commit));
        let ids: String = commits.map(|id| format!("{id}\n")).collect();
        let answers = unhurried(&self.top)
            .ask_with(&["cat-file", "--batch-check"], ids.as_bytes())
            .unwrap_or_default();
        ensure!(
            !String::from_utf8_lossy(&answers).contains(" missing"),
            "a saved commit is no longer in the repository"
        );
        Ok(())
    }

    pub(super) fn restore_index(&self) -> Result<()> {
        let line =
            |entry: &str, name: &Name| [entry.as_bytes(), b"\t", name.as_bytes(), b"\0"].concat();
        let mut input = Vec::new();
        // Mode 0 takes out a path, with all its stages. A file may be in the way of a folder, so these go first.
        for (now, _) in &self.index {
            let id = now.entries.first().and_then(|entry| entry.split(' ').nth(1));
            input.extend(id.into_iter().flat_map(|id| line(&format!("0 {id} 0"), &now.name)));
        }
        for (_, Staged { name, entries }) in &self.index {
            input.extend(entries.iter().flat_map(|entry| line(entry, name)));
        }
        self.run_if_given(&["update-index", "-z", "--add", "--replace", "--index-info"], &input)
    }

    /// Has git write `files` from the index, through the filters that the repository names.
    pub(super) fn check_out<'a>(&self, files: impl Iterator<Item = &'a Path>) -> Result<()> {
        let names = files.filter_map(|file| file.strip_prefix(&self.top).ok());
        let input: Vec<_> =
            names.flat_map(|name| [name.as_os_str().as_encoded_bytes(), b"\0"].concat()).collect();
        self.run_if_given(&["checkout-index", "-f", "-u", "-z", "--stdin"], &input)
    }

    pub(super) fn restore_refs(&self) -> Result<()> {
        let update = |arguments: &[&str]| {
            run(&self.top, &[&["update-ref", "-m", REFLOG_MESSAGE], arguments].concat(), &[])
        };
        for (name, _, wanted) in &self.refs {
            wanted.as_ref().map_or_else(|| update(&["-d", name]), |id| update(&[name, id]))?;
        }
        match self.head.as_ref().map(|(_, wanted)| wanted) {
            Some(Head { branch: Some(branch), .. }) => {
                run(&self.top, &["symbolic-ref", "HEAD", branch], &[])?
            }
            Some(Head { commit, .. }) => update(&["--no-deref", "HEAD", commit])?,
            None => {}
        }
        if let Some((_, wanted)) = &self.stashes {
            update(&["-d", "refs/stash"])?;
            for Stash { id, message, .. } in wanted.iter().rev() {
                run(
                    &self.top,
                    &["update-ref", "--create-reflog", "-m", message, "refs/stash", id],
                    &[],
                )?;
            }
        }
        Ok(())
    }

    fn run_if_given(&self, arguments: &[&str], input: &[u8]) -> Result<()> {
        if input.is_empty() { Ok(()) } else { run(&self.top, arguments, input) }
    }
}

/// Runs a git command that changes the repository. An error has git's own words.
pub(super) fn run(top: &Path, arguments: &[&str], input: &[u8]) -> Result<()> {
    let mut git = unhurried(top).command(&[]).context("PATH cannot be passed on to git")?;
    git.args(arguments).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = git.spawn().context("cannot start git")?;
    let output = os::while_fed(child.stdin.take(), input, || child.wait_with_output())?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "git {} failed: {}", arguments[0], complaint.trim());
    Ok(())
}
