//! Git's little languages: refspecs, revisions, settings, and what `checkout` makes of a name.

use super::git_losses::lost_with_worktrees;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::files::secrets::holds_git_credential;
use crate::analysis::known::{Arg, HOLE, Known, State, Usage};
use crate::catalog::names::{Influence, git_key_influence};
use crate::catalog::{Role, Trait};
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Remote, Target};
use crate::host;
use crate::places::Zone;

impl Analyzer<'_> {
    /// Returns what the command would lose.
    pub fn use_git(&mut self, usage: &Usage, state: &State) -> Vec<Loss> {
        let (mut losses, mut discards) = (Vec::new(), false);
        if usage.has(Trait::ShowsGitSettings) {
            self.git_settings_shown(usage, state);
        }
        for (index, (role, arg, _)) in usage.uses.iter().enumerate() {
            match role {
                Role::Refspec => self.refspec(arg, usage, state),
                Role::Revision => self.revision(arg, state),
                Role::Checkout => discards |= self.checkout(arg, state),
                Role::Worktree => {
                    self.files().access(Role::Create, arg, state);
                    let tops = self.files().remove_worktree(arg, state);
                    losses.extend(lost_with_worktrees(tops, usage.invocation.does(Kind::Destroy)));
                }
                Role::GitSetting => {
                    let (key, value) = arg.text().split_once('=').unwrap_or((arg.text(), "true"));
                    let value = arg.as_exact().and(Some(value));
                    self.git_key(&arg.with_text(key), value, Kind::Opaque);
                }
                Role::GitKey => {
                    let next = usage.uses.get(index + 1);
                    let value = next.map_or(Some(""), |(_, value, _)| value.as_exact());
                    self.git_key(arg, value, Kind::System);
                }
                _ => {}
            }
        }
        losses.extend(self.lost_to_git(usage, discards, state));
        self.note_git_call(usage);
        losses
    }

    /// A remote's URL or an HTTP header in git's settings can hold a token.
    fn git_settings_shown(&mut self, usage: &Usage, state: &State) {
        let own = state.repository().map(|repository| repository.settings_file());
        let files = own
            .into_iter()
            .chain([".gitconfig", ".config/git/config"].map(|name| self.places.home.join(name)));
        // `git remote` shows only URLs.
        let only_urls = usage.invocation.names.contains(&"remote");
        if let Some(file) = files.into_iter().find(|file| holds_git_credential(file, only_urls)) {
            let effect = Effect::secret(Action::Read, Target::at(&file, Extent::File));
            self.add(effect.noted(Note::HoldsCredential), &usage.subject().span);
        }
    }

    fn refspec(&mut self, refspec: &Arg, usage: &Usage, state: &State) {
        let text = refspec.text();
        let action = match text.split_once(':') {
            _ if text.starts_with('+') => Action::Push,
            Some(("", name)) if !name.is_empty() => Action::Delete,
            _ if refspec.value.known == Known::Not && text.starts_with(HOLE) => {
                return self
                    .opaque("pushes a refspec that is only known when it runs", &refspec.span);
            }
            _ => return,
        };
        for (remote, _) in self.remotes(usage, true, state) {
            let branch =
                self.pushed_branches(usage, &remote.name, &[refspec], state).swap_remove(0);
            let target = Target::Remote(Remote { branch, ..remote }.into());
            self.add(Effect::new(Kind::ForcePush, action, target), &refspec.span);
        }
    }

    fn revision(&mut self, revision: &Arg, state: &State) {
        let text = revision.text();
        if [":!", ":^", ":(exclude"].iter().any(|magic| text.starts_with(magic)) {
            return;
        }
        match revision.value.known {
            Known::Not if text.ends_with(HOLE) => {
                drop(self.files().access(Role::Read, revision, state))
            }
            Known::AsFile(_) => drop(self.files().access(Role::Read, revision, state)),
            _ => {
                let path = text.rsplit([':', ')']).next().unwrap_or(text);
                let exact = (!path.contains(HOLE)).then(|| Arg::exact(path, &revision.span));
                let known = exact.unwrap_or_else(|| revision.with_text(path));
                // Given a path outside the repository, `git diff` compares files on the disk.
                let leaves = known.text().starts_with('/') || known.text().starts_with("../");
                let real = leaves.then(|| self.files().resolve(&known, state, true)).flatten();
                let is_outside = real.is_some_and(|path| self.places.zone(&path) != Zone::Project);
                let role = if is_outside { Role::Search } else { Role::Argument };
                self.files().access(role, &known, state);
            }
        }
    }

    /// `git checkout NAME` switches to a branch, unless NAME is a path. True if it may be one.
    fn checkout(&mut self, name: &Arg, state: &State) -> bool {
        let path =
            self.files().resolve(name, state, false).filter(|path| host::kind_of(path).is_some());
        let is_pathspec = name.text().contains(['*', '?', '[', ':'])
            || matches!(name.value.known, Known::AsFile(_) | Known::Not);
        let discards = path.is_some() || is_pathspec || state.cwd.is_none();
        if discards {
            let target = path.map_or(Target::Computed(name.text().into()), |path| {
                self.files().target(&path, Extent::Tree, name)
            });
            self.add(Effect::new(Kind::Destroy, Action::Discard, target), &name.span);
        }
        discards
    }

    fn git_key(&mut self, key: &Arg, value: Option<&str>, if_steering: Kind) {
        let name = key.text();
        match git_key_influence(name, value) {
            _ if name.contains(HOLE) => {
                self.opaque("sets a git key that is only known when it runs", &key.span)
            }
            Influence::Harmless => {}
            Influence::Steering => {
                self.add(Effect::sets(if_steering, name, Note::SteersCommands), &key.span)
            }
            _ => self.add(Effect::sets(Kind::Unknown, name, Note::Uncatalogued), &key.span),
        }
    }
}
