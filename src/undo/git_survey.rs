//! Asks git which files, staged content, refs and stashes are at risk. It never writes to a repository.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::checkpoint::{Follows, GitState, Head, Name, Ref, Staged, Stash};
use super::survey::{Intake, Survey};
use crate::effect::{GitLoss, Obstacle};
use crate::host::{self, FileKind, Git, Repository};

const UNTRACKED: &[&str] = &["--exclude-standard"];
const IGNORED: &[&str] = &["--exclude-standard", "--ignored"];

/// A repository's state, with what is needed to pack the objects that only it refers to.
#[derive(Default)]
pub struct AtRisk {
    pub state: GitState,
    /// The ids of staged content.
    pub blobs: BTreeSet<String>,
    /// Commits that stay, since the command goes to them.
    pub held: Vec<String>,
}

/// The questions about a repository that saving and restoring share.
impl Git {
    pub(super) fn head(&self) -> Option<Head> {
        let answer = self.ask(&["rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"])?;
        let mut lines = answer.lines().map(str::to_owned);
        Some(Head { commit: lines.next()?, branch: lines.next().filter(|name| name != "HEAD") })
    }

    /// Each ref's id, by its full name.
    pub(super) fn refs(&self) -> Option<BTreeMap<String, String>> {
        let listing = self.ask(&["for-each-ref", "--format=%(refname) %(objectname)"])?;
        Some(
            listing
                .lines()
                .filter_map(|line| line.split_once(' '))
                .map(|(name, id)| (name.into(), id.into()))
                .collect(),
        )
    }

    pub(super) fn stashes(&self) -> Option<Vec<Stash>> {
        let log = self.ask(&[
            "log",
            "--walk-reflogs",
            "--ignore-missing",
            "--format=%H %gs",
            "refs/stash",
            "--",
        ])?;
        let stash = |(id, message): (&str, &str)| Stash {
            id: id.into(),
            message: message.into(),
            present: true,
        };
        Some(log.lines().filter_map(|line| line.split_once(' ')).map(stash).collect())
    }

    /// For each path in the index: its entries, and whether git has been told not to look at its file.
    pub(super) fn index(&self, pathspecs: &[&str]) -> Option<BTreeMap<Name, (Vec<String>, bool)>> {
        let listing = self.ask_with(
            &[&["ls-files", "-z", "-s", "-v", "--full-name", "--"], pathspecs].concat(),
            &[],
        )?;
        let mut index = BTreeMap::<_, (Vec<_>, _)>::new();
        for line in records(&listing) {
            let tab = line.iter().position(|&byte| byte == b'\t')?;
            let (entries, is_unwatched) =
                index.entry(Name::from_bytes(&line[tab + 1..])).or_default();
            entries.push(str::from_utf8(line.get(2..tab)?).ok()?.to_owned());
            *is_unwatched = line[0] == b'S' || line[0].is_ascii_lowercase();
        }
        Some(index)
    }

    /// The tracked files that have changed, each with its two letters of `git status`.
    fn changed(&self, pathspecs: &[&str]) -> Option<Vec<([u8; 2], Name)>> {
        let status =
            ["status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules", "--"];
        let listing = self.compare_exactly(&[&status, pathspecs].concat())?;
        records(&listing)
            .map(|line| Some((*line.first_chunk()?, Name::from_bytes(line.get(3..)?))))
            .collect()
    }

    /// What git does not track, with a folder in place of all that it holds.
    fn others(&self, options: &[&str], pathspecs: &[&str]) -> Option<Vec<Name>> {
        let list = ["ls-files", "-z", "--full-name", "--others", "--directory"];
        let listing = self.ask_with(&[&list, options, &["--"], pathspecs].concat(), &[])?;
        Some(records(&listing).map(Name::from_bytes).collect())
    }
}

pub fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

pub fn blob_of(entry: &str) -> Option<String> {
    entry.split(' ').nth(1).filter(|_| !entry.starts_with("160000")).map(str::to_owned)
}

impl Survey {
    /// Takes in what is changed or untracked in `folder`.
    pub(super) fn add_uncommitted(&mut self, folder: &Path, is_optional: bool) {
        let intake = Intake { is_deleted: false, is_optional };
        let Some(Repository { top }) = Repository::around(folder) else {
            return self.add_tree(folder, intake);
        };
        let git = Git::new(folder, self.deadline);
        let listings = || {
            let changed = git.changed(&["."])?.into_iter().map(|(_, name)| name);
            let work: Vec<_> = changed.chain(git.others(UNTRACKED, &["."])?).collect();
            // A formatter leaves alone what git ignores.
            Some((work, if is_optional { Vec::new() } else { git.others(IGNORED, &["."])? }))
        };
        match listings() {
            Some((work, ignored)) => {
                self.add_listed(&top, &work, intake);
                self.add_listed(&top, &ignored, Intake { is_optional: true, ..intake });
            }
            None => self.give_up(Obstacle::Untold, Some(folder).filter(|_| !is_optional)),
        }
    }

    fn add_listed(&mut self, top: &Path, names: &[Name], intake: Intake) {
        for Name(name) in names {
            let path: PathBuf = top.join(name).components().collect();
            if !host::is_rebuildable(&path)
                && !path.parent().is_some_and(|it| it != top && host::is_rebuildable(it))
            {
                self.add_tree(&path, intake);
            }
        }
    }

    /// `None` if git does not say what would be lost.
    pub(super) fn add_git(&mut self, loss: &GitLoss) -> Option<()> {
        let top = Repository::around(&loss.folder).filter(|_| host::is_folder(&loss.folder))?.top;
        let git = Git::new(&loss.folder, self.deadline);
        let reaches_submodules = || {
            host::kind_of(&top.join(".gitmodules")).is_some()
                && git
                    .ask(&["config", "--bool", "--get-all", "submodule.recurse"])
                    .is_none_or(|it| it.contains("true"))
        };
        if loss.changes && reaches_submodules() {
            return None;
        }
        let mut aim = Aim::of(loss, &git)?;
        let mut risk = AtRisk::default();
        aim.note_refs(loss, &git, &mut risk.state)?;
        if loss.stashes {
            risk.state.stashes = git.stashes()?;
        }
        let pathspecs: Vec<_> = aim.pathspecs.iter().map(String::as_str).collect();
        if loss.staged {
            for name in aim.note_index(loss, &git, &pathspecs, &mut risk)? {
                self.add_working_file(&top, &name.0);
            }
        }
        let options = match (loss.untracked || aim.is_unresolved && loss.changes, loss.ignored) {
            (true, true) => Some(&[][..]),
            (true, false) => Some(UNTRACKED),
            (false, true) => Some(IGNORED),
            (false, false) => None,
        };
        if let Some(options) = options {
            let intake = Intake { is_deleted: loss.deletes, is_optional: false };
            self.add_listed(&top, &git.others(options, &pathspecs)?, intake);
        }
        risk.held = std::mem::take(&mut aim.sources);
        risk.state.follows = match risk.state.head {
            None => Follows::Nothing,
            Some(_) if loss.staged && !loss.changes => Follows::Index,
            Some(_) => Follows::Files,
        };
        self.add_repository(top, risk);
        Some(())
    }

    /// Takes in whatever is in the way of a file that git writes or removes.
    fn add_working_file(&mut self, top: &Path, name: &Path) {
        let mut path = top.to_owned();
        let is_in_the_way = name.iter().any(|step| {
            path.push(step);
            host::kind_of(&path).is_some_and(|kind| kind != FileKind::Folder)
        });
        if is_in_the_way
            || host::kind_of(&path).is_some()
                && Repository::around(&path).is_some_and(|it| it.top == top)
        {
            self.add_tree(&path, Intake { is_deleted: false, is_optional: false });
        }
        if host::kind_of(&path).is_none() || path != top.join(name) {
            self.insert(top.join(name), None, false);
        }
    }

    pub(super) fn add_repository(&mut self, top: PathBuf, mut risk: AtRisk) {
        let GitState { head, refs, index, stashes, .. } = &risk.state;
        if head.is_none() && refs.is_empty() && index.is_empty() && stashes.is_empty() {
            return;
        }
        self.outlook().has_loss = true;
        risk.state.top = Name(top);
        let Some(known) = self.repositories.iter_mut().find(|it| it.state.top == risk.state.top)
        else {
            return self.repositories.push(risk);
        };
        let (state, more) = (&mut known.state, risk.state);
        state.follows = state.follows.max(more.follows);
        state.head = state.head.take().or(more.head);
        state.refs.extend(more.refs);
        state.refs.sort_by(|one, other| {
            (&one.name, one.if_missing).cmp(&(&other.name, other.if_missing))
        });
        state.refs.dedup_by(|one, other| one.name == other.name);
        state.index.extend(more.index);
        state.index.sort_by(|one, other| one.name.cmp(&other.name));
        state.index.dedup();
        state.stashes =
            if more.stashes.is_empty() { std::mem::take(&mut state.stashes) } else { more.stashes };
        known.blobs.extend(risk.blobs);
        known.held.extend(risk.held);
    }
}

/// A command's operands, told apart as git would.
struct Aim {
    pathspecs: Vec<String>,
    /// The ids of the commits that it names.
    sources: Vec<String>,
    /// It names a commit that is not known yet.
    is_unresolved: bool,
    /// What is checked out, if the command may change that.
    head: Option<Head>,
}

impl Aim {
    fn of(loss: &GitLoss, git: &Git) -> Option<Aim> {
        let sources: Vec<_> = loss.sources.iter().map(|name| git.commit_id(name)).collect();
        let mut is_unresolved = sources.contains(&None);
        let (mut sources, mut pathspecs) =
            (Vec::from_iter(sources.into_iter().flatten()), loss.pathspecs.clone());
        let mut moves = loss.tip;
        if let Some(word) = &loss.commit_or_path {
            let is_path = || {
                word.contains(['*', '?', '['])
                    || word.starts_with(':') && !word.starts_with(":/")
                    || host::kind_of(&loss.folder.join(word)).is_some()
                    || git.index(&[word]).is_some_and(|index| !index.is_empty())
            };
            match git.commit_id(word) {
                None if is_path() => pathspecs.push(word.clone()),
                commit => {
                    moves |= pathspecs.is_empty() && word != "HEAD";
                    is_unresolved |= commit.is_none();
                    // To `git restore` it is a path all the same.
                    pathspecs.extend((!pathspecs.is_empty()).then(|| word.clone()));
                    sources.extend(commit);
                }
            }
        }
        if pathspecs.is_empty() {
            pathspecs.push(if loss.staged { ":/" } else { "." }.to_owned());
        }
        Some(Aim { pathspecs, sources, is_unresolved, head: moves.then(|| git.head()).flatten() })
    }

    fn note_refs(&self, loss: &GitLoss, git: &Git, state: &mut GitState) -> Option<()> {
        state.head = self.head.clone();
        let current = self.head.as_ref().and_then(|head| head.branch.clone());
        let mut wanted: Vec<_> = loss.refs.iter().cloned().chain(current).collect();
        if loss.refs.iter().any(|name| name == "HEAD") {
            wanted.extend(git.head()?.branch);
        }
        let all = if wanted.is_empty() { BTreeMap::new() } else { git.refs()? };
        for name in wanted.iter().filter(|name| *name != "HEAD") {
            let is_meant = |full: &str| match name.as_str() {
                "*" => full.starts_with("refs/heads/") || full.starts_with("refs/tags/"),
                _ => matches!(
                    full.strip_suffix(name),
                    Some("" | "refs/heads/" | "refs/tags/" | "refs/remotes/")
                ),
            };
            let found: Vec<_> = all.iter().filter(|(full, _)| is_meant(full)).collect();
            // `@{-1}`, or a name that the line has given to another branch.
            if found.is_empty()
                && (name == "-" || name.contains('@') || loss.deletes && loss.follows_git)
            {
                return None;
            }
            let new =
                found.into_iter().filter(|(full, _)| state.refs.iter().all(|it| it.name != **full));
            let new = new.map(|(full, id)| Ref {
                name: full.clone(),
                id: Some(id.clone()),
                if_missing: name == "*",
            });
            let new: Vec<_> = new.collect();
            state.refs.extend(new);
        }
        Some(())
    }

    /// Notes the staged entries that may change, and returns the working files that may.
    fn note_index(
        &self,
        loss: &GitLoss,
        git: &Git,
        pathspecs: &[&str],
        risk: &mut AtRisk,
    ) -> Option<Vec<Name>> {
        let changed = git.changed(pathspecs)?;
        let is_only_staged =
            |([staged, working], _): &([u8; 2], Name)| !b" D".contains(staged) && *working != b' ';
        if !loss.changes && self.head.is_none() && !changed.iter().any(is_only_staged) {
            return Some(Vec::new());
        }
        let index = git.index(pathspecs)?;
        let mut names: BTreeSet<_> = changed.iter().map(|(_, name)| name.clone()).collect();
        for source in &self.sources {
            let differing = [
                "diff-index",
                "--cached",
                "--name-only",
                "-z",
                "--no-renames",
                "--ignore-submodules",
                source,
                "--",
            ];
            names.extend(
                records(&git.ask_with(&[&differing, pathspecs].concat(), &[])?)
                    .map(Name::from_bytes),
            );
        }
        // `git rm` takes unchanged files too.
        let takes_all = loss.deletes && !loss.stashes;
        names.extend(
            index
                .iter()
                .filter(|(_, (_, is_unwatched))| *is_unwatched || takes_all)
                .map(|(name, _)| name.clone()),
        );
        let entries_of =
            |name: &Name| index.get(name).map(|(entries, _)| entries.clone()).unwrap_or_default();
        let staged = changed.iter().filter(|([staged, _], _)| *staged != b' ');
        risk.blobs.extend(
            staged.flat_map(|(_, name)| entries_of(name)).filter_map(|entry| blob_of(&entry)),
        );
        risk.state.index = names
            .iter()
            .map(|name| Staged { name: name.clone(), entries: entries_of(name) })
            .collect();
        Some(names.into_iter().filter(|_| loss.changes).collect())
    }
}

impl AtRisk {
    /// A git pack of the objects that nothing else would keep from git's garbage collection.
    pub fn pack(&self, git: &Git) -> Option<Vec<u8>> {
        let GitState { head, refs, stashes, .. } = &self.state;
        let tips =
            refs.iter().filter_map(|it| it.id.as_ref()).chain(head.iter().map(|head| &head.commit));
        let stashed = stashes.iter().filter(|stash| stash.present).map(|stash| &stash.id);
        let mut revisions: String =
            tips.chain(stashed).chain(&self.blobs).map(|id| format!("{id}\n")).collect();
        if revisions.is_empty() {
            return Some(Vec::new());
        }
        let mut staying = git.refs()?;
        staying.retain(|name, _| name != "refs/stash" && refs.iter().all(|it| it.name != *name));
        revisions.extend(staying.values().chain(&self.held).map(|id| format!("^{id}\n")));
        git.ask_with(
            &["pack-objects", "--revs", "--stdout", "-q", "--window=0", "--compression=1"],
            revisions.as_bytes(),
        )
    }
}
