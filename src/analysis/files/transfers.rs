//! Copies, moves and links: what leaves each source, and what lands at the destination.

use std::path::{Path, PathBuf};

use super::Files;
use super::changes::{Content, Move};
use crate::analysis::known::{Arg, HOLE, Known, State, Usage, Value};
use crate::analysis::search::Search;
use crate::catalog::{Role, Trait};
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Span, Target};
use crate::host::{self, FileKind};
use crate::places::{self, Zone};

/// One source of a copy, move or link.
struct Transfer<'a> {
    role: Role,
    source: &'a Arg,
    from: Option<PathBuf>,
    into: &'a Arg,
    /// Whether what the source lacks is deleted at the destination.
    mirrors: bool,
}

impl Files<'_> {
    pub fn transfer(&mut self, usage: &Usage, search: &Search, state: &State) {
        let is_source = |role| matches!(role, Role::Copy | Role::Move | Role::Link);
        let sources: Vec<_> = usage.uses.iter().filter(|(role, ..)| is_source(*role)).collect();
        let here = Arg::exact(".", &usage.subject().span);
        let Some(into) =
            usage.with_role(&[Role::Into]).last().or((!sources.is_empty()).then_some(&here))
        else {
            return;
        };
        let names_host =
            |arg: &Arg| arg.text().split('/').next().is_some_and(|it| it.contains(':'));
        let is_elsewhere = |arg: &Arg| usage.has(Trait::RemotePaths) && names_host(arg);
        let destination = match &into.value.known {
            _ if is_elsewhere(into) => {
                self.connect(Kind::Publish, Action::Publish, into, &usage.subject().span);
                None
            }
            Known::AsFile(_) => self.access(Role::Write, into, state),
            _ => self.locate(into, state, true),
        };
        for (role, source, _) in &sources {
            let from = match role {
                _ if is_elsewhere(source) => {
                    self.connect(Kind::Network, Action::Fetch, source, &usage.subject().span);
                    None
                }
                Role::Copy => {
                    self.read(Role::Search, source, &search.copying(), state);
                    self.resolve(source, state, false)
                }
                Role::Move => self.move_out(source, destination.as_deref(), state),
                // `ln -r` reads the target from the working folder.
                _ if usage.has(Trait::FollowsLinks) => self.link_to(source, None, state),
                _ => self.link_to(source, destination.as_deref(), state),
            };
            if let Some(destination) = &destination {
                let is_folder =
                    sources.len() > 1 || into.text().ends_with('/') || host::is_folder(destination);
                // To rsync, `folder/` is what the folder holds.
                let gives_content = usage.has(Trait::RemotePaths) && source.text().ends_with('/');
                if gives_content && usage.invocation.does(Kind::Destroy) {
                    self.report_if_vital(destination, into, Action::Overwrite, state);
                }
                let ending = if gives_content { "." } else { "" };
                let source = &source.with_text(&format!("{}{ending}", source.text()));
                // What lands there is named by the source's glob as well.
                let into = &Arg { glob: source.glob.clone().or(into.glob.clone()), ..into.clone() };
                let mirrors = usage.has(Trait::DestroysPaths);
                self.land(
                    &Transfer { role: *role, source, from, into, mirrors },
                    destination,
                    is_folder,
                );
            }
        }
        if let Some(destination) = destination.filter(|_| sources.is_empty()) {
            let losses = self.lost_by_writing(Role::Unpack, &destination, into);
            self.change(Role::Unpack, &destination, into, losses);
        }
    }

    /// Reports a connection, with the kinds that are stacked under `kind`.
    pub fn connect(&mut self, kind: Kind, action: Action, address: &Arg, cause: &Span) {
        let effect = Effect::new(kind, action, Target::of_host(address.host()));
        effect.stacked().for_each(|effect| self.add(effect, cause));
    }

    fn move_out(
        &mut self,
        source: &Arg,
        destination: Option<&Path>,
        state: &State,
    ) -> Option<PathBuf> {
        let path = match source.value.known {
            Known::AsFile(_) => {
                self.read(Role::Read, source, &Search::default(), state);
                self.access(Role::Edit, source, state);
                None
            }
            _ => self.locate(source, state, false),
        };
        let is_disposable = path.as_deref().is_some_and(|path| {
            self.places.zone(path) == Zone::Temp || self.are_scratch(&[path]) == [true]
        });
        let overlaps =
            |moved: &PathBuf| path.iter().any(|it| moved.starts_with(it) || it.starts_with(moved));
        let is_work = !is_disposable || self.changes.moved_to.iter().any(overlaps);
        let was_outside = path.as_ref().is_some_and(|path| self.places.zone(path) == Zone::Outside);
        let zone = destination.map(|destination| self.places.zone(destination));
        if is_work && (zone == Some(Zone::Temp) || zone == Some(Zone::Outside) && !was_outside) {
            let target = match &path {
                Some(path) => self.target(path, Extent::Tree, source),
                None => Target::Computed(self.scope.spelling(source)),
            };
            let effect = Effect::new(Kind::Destroy, Action::Move, target);
            let losses = path.as_ref().map(|path| self.lost_by_deleting(path, source));
            self.add(
                effect.noted(Note::LeavesProject).losing(losses.unwrap_or_default()),
                &source.span,
            );
        }
        self.changes.moved_to.extend(destination.filter(|_| is_work).map(Path::to_owned));
        let path = path?;
        self.report_if_secret(Action::Move, &path, source);
        // Nothing asks before scratch is deleted.
        let is_put_aside =
            is_work && destination.is_some_and(|it| self.places.scratch_named(it).next().is_some());
        let losses = if is_put_aside { self.lost_by_deleting(&path, source) } else { Vec::new() };
        self.change(Role::Move, &path, source, losses);
        self.changes.removed.insert(path.clone());
        Some(path)
    }

    /// A symbolic link's target is read from the link's own folder.
    fn link_to(
        &mut self,
        source: &Arg,
        destination: Option<&Path>,
        state: &State,
    ) -> Option<PathBuf> {
        let folder = destination
            .and_then(|link| if host::is_folder(link) { Some(link) } else { link.parent() });
        let there = state.in_folder(folder.or(state.real_cwd()).map(Path::to_owned));
        let path = self.locate(source, &there, true)?;
        self.report_if_secret(Action::Link, &path, source);
        None
    }

    fn report_if_secret(&mut self, action: Action, path: &Path, arg: &Arg) {
        if self.is_secret(path, arg) {
            self.add(Effect::secret(action, self.target(path, Extent::File, arg)), &arg.span);
        }
    }

    fn land(&mut self, transfer: &Transfer, destination: &Path, is_folder: bool) {
        let &Transfer { role, source, ref from, into, .. } = transfer;
        let name = source.text().trim_end_matches('/').rsplit(['/', ':']).next();
        let name = name.filter(|name| !matches!(*name, "" | "." | ".."));
        let inside = name.map(|name| destination.join(name));
        // A folder that the line makes is not on the disk yet, and with `-T` or rsync's `source/` a folder's
        // content lands in the destination itself.
        let may_be_folder = is_folder || self.changes.created.contains(destination);
        // What is not there yet may be a folder that the line makes.
        let is_tree = from.as_ref().is_some_and(|from| {
            host::is_folder(from) || host::kind_of(from).is_none() && !self.changes.is_written(from)
        });
        let itself = (!is_folder || is_tree || name.is_none()).then(|| destination.to_owned());
        let follow = |landing: PathBuf| {
            host::resolve(Path::new("/"), &landing, role == Role::Copy, &|_| false)
                .unwrap_or(landing)
        };
        let landings = inside.filter(|_| may_be_folder).into_iter().chain(itself).map(follow);
        let landings: Vec<_> = landings.collect();
        // What the line has moved there is no folder.
        let likely = landings
            .iter()
            .position(|it| it == destination && self.holds_moved_work(it))
            .unwrap_or(0);
        let lost = |(index, landing): (usize, &PathBuf)| {
            self.lost_by_landing(transfer, landing, index == likely)
        };
        let mut losses: Vec<_> = landings.iter().enumerate().flat_map(lost).collect();
        for (index, landing) in landings.into_iter().enumerate() {
            let is_reported = index == 0 || !is_folder;
            if index == likely {
                self.judge_landing(transfer, &landing, &losses);
            }
            if is_reported {
                let is_file = !is_tree && name.is_some() && role != Role::Link;
                let role = if is_file { Role::Write } else { Role::Unpack };
                self.change(role, &landing, into, std::mem::take(&mut losses));
            }
            match from {
                Some(from) if is_tree => self.land_hidden(from, &landing, into),
                Some(from) => self.note_written(landing.clone(), Content::CopyOf(from.clone())),
                None if role == Role::Link => _ = self.changes.links.insert(landing.clone()),
                None => self.note_written(landing.clone(), Content::Text(Value::unknown())),
            }
            if let Some(from) = from.as_ref().filter(|_| role == Role::Move && is_reported) {
                self.note_move(from, &landing, index == likely);
            }
            if let Some(from) = from {
                let sources = self.changes.relocated.entry(landing).or_default();
                sources.extend(host::kind_of(from).map(|_| from.clone()));
                // Each later path under it is held against them all.
                self.budget.afford(sources.len());
            }
        }
    }

    /// `is_likely` unless the source lands here only with a flag such as `-T`.
    fn lost_by_landing(
        &mut self,
        transfer: &Transfer,
        landing: &Path,
        is_likely: bool,
    ) -> Vec<Loss> {
        let &Transfer { role, source, ref from, into, mirrors } = transfer;
        let folder = from.as_ref().filter(|from| host::is_folder(from));
        if role != Role::Copy && host::kind_of(landing) == Some(FileKind::Folder) {
            return Vec::new();
        }
        let mut losses = self.lost_at(landing, into, |onto, kind| match (kind, folder) {
            (FileKind::Folder, _) if mirrors && is_likely => Some(Loss::Replaced(onto)),
            (FileKind::Folder, Some(from)) => Some(Loss::Overlaid { from: from.clone(), onto }),
            (FileKind::Folder, None) => is_likely.then_some(Loss::Unpacked(onto)),
            _ => Some(Loss::Replaced(onto)),
        });
        // Putting back what a move has replaced must not cost the file that was moved.
        if let Some(from) = from.as_ref().filter(|_| role == Role::Move && !losses.is_empty()) {
            losses.extend(self.lost_by_deleting(from, source));
        }
        losses
    }

    /// Reports a landing that wipes out what is there.
    fn judge_landing(&mut self, transfer: &Transfer, landing: &Path, losses: &[Loss]) {
        let &Transfer { role, source, ref from, into, .. } = transfer;
        let is_one_of_many = matches!(source.value.known, Known::AsFile(_))
            && !landing.to_string_lossy().contains(HOLE);
        let is_another =
            |it: &Move| it.holds_work && it.to == landing && Some(&it.from) != from.as_ref();
        if from.as_deref() == Some(Path::new("/dev/null")) {
            self.report_emptied(landing, into);
        } else if role == Role::Move
            && (is_one_of_many
                || self.changes.moved_here.contains(landing)
                    && self.changes.moves.iter().any(is_another))
        {
            let effect = Effect::new(
                Kind::Destroy,
                Action::Overwrite,
                self.target(landing, Extent::File, into),
            );
            self.add(effect.noted(Note::HoldsMovedFile).losing(losses.to_vec()), &into.span);
        }
    }

    fn note_move(&mut self, from: &Path, to: &Path, is_likely: bool) {
        let is_old_work = host::kind_of(from) == Some(FileKind::File)
            && !self.changes.is_written(from)
            && self.places.zone(from) != Zone::Temp
            && self.places.scratch_named(from).next().is_none();
        let holds_work = is_likely && (is_old_work || self.holds_moved_work(from));
        if self.changes.moved_here.contains(from) {
            let left = self.changes.moves.iter_mut().filter(|earlier| earlier.to == from);
            left.for_each(|earlier| earlier.holds_work = false);
        }
        self.changes.moved_here.insert(to.to_owned());
        self.changes.moves.push(Move { from: from.to_owned(), to: to.to_owned(), holds_work });
    }

    /// A folder may bring hooks or settings with it.
    fn land_hidden(&mut self, from: &Path, landing: &Path, into: &Arg) {
        if !self.places.is_root(landing) && self.places.gate_paths_in(landing).is_empty() {
            return;
        }
        for name in host::names_in(from, usize::MAX - 1).unwrap_or_default() {
            let path = landing.join(name);
            let is_guarded = self.is_gate(&path) || !self.places.gate_paths_in(&path).is_empty();
            if is_guarded || places::runs_later(&path) || self.is_run_by_agent(&path) {
                self.guard_gate(&Target::at(&path, Extent::Tree), true, &into.span);
                self.change(Role::Unpack, &path, into, Vec::new());
            }
        }
    }
}
