//! Git's little languages: refspecs, revisions, settings, and what `checkout` makes of a name.

use super::launch::Reading;
use crate::analysis::Analyzer;
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, HOLE, Known};
use crate::catalog::names::{Sway, git_key_sway};
use crate::catalog::{Role, Trait};
use crate::credentials;
use crate::effect::{Kind, Target};
use crate::host::{self, Repository};
use crate::places::Zone;

pub fn holds_git_credential(file: &std::path::Path, only_urls: bool) -> bool {
    let may_hold = |line: &&str| {
        line.contains("://") || !only_urls && !line.contains("helper") && !line.contains("Store")
    };
    host::read_text(file, 1 << 20)
        .is_some_and(|text| text.lines().filter(may_hold).any(credentials::holds_any))
}

impl Analyzer<'_> {
    pub fn use_git(&mut self, reading: &Reading, state: &State) {
        if reading.has(Trait::ShowsGitSettings) {
            self.git_settings_shown(reading, state);
        }
        for (index, (role, arg, _)) in reading.uses.iter().enumerate() {
            match role {
                Role::Refspec => self.refspec(arg, reading, state),
                Role::Revision => self.revision(arg, state),
                Role::Checkout => self.checkout(arg, state),
                Role::Worktree => {
                    self.access(Role::Create, arg, state);
                    self.remove_worktree(arg, state);
                }
                Role::GitSetting => {
                    let (key, value) = arg.text().split_once('=').unwrap_or((arg.text(), "true"));
                    self.git_key(
                        &arg.with_text(key),
                        arg.as_exact().and(Some(value)),
                        Kind::Opaque,
                    );
                }
                Role::GitKey => {
                    let value = reading
                        .uses
                        .get(index + 1)
                        .map_or(Some(""), |(_, value, _)| value.as_exact());
                    self.git_key(arg, value, Kind::System);
                }
                _ => {}
            }
        }
    }

    /// A remote's URL or an HTTP header in git's settings can hold a token.
    fn git_settings_shown(&mut self, reading: &Reading, state: &State) {
        let own = state
            .real_cwd()
            .and_then(Repository::around)
            .map(|repository| repository.settings_file());
        let files = own
            .into_iter()
            .chain([".gitconfig", ".config/git/config"].map(|name| self.places.home.join(name)));
        // `git remote` shows only URLs.
        let only_urls = reading.invocation.names.contains(&"remote");
        if let Some(file) = files.into_iter().find(|file| holds_git_credential(file, only_urls)) {
            let summary = format!("shows a credential that is kept in {}", self.places.show(&file));
            self.report_on(Target::File(file), Kind::Secret, summary, &reading.subject().span);
        }
    }

    fn refspec(&mut self, refspec: &Arg, reading: &Reading, state: &State) {
        let text = refspec.text();
        let summary = match text.split_once(':') {
            _ if text.starts_with('+') => {
                format!("overwrites the remote's history of {}", &text[1..])
            }
            Some(("", name)) if !name.is_empty() => format!("deletes {name} on the remote"),
            _ if refspec.value.known == Known::Not && text.starts_with(HOLE) => {
                return self
                    .opaque("pushes a refspec that is only known when it runs", &refspec.span);
            }
            _ => return,
        };
        for host in self.hosts(reading, state) {
            self.report_on(host, Kind::ForcePush, &summary, &refspec.span);
        }
    }

    fn revision(&mut self, revision: &Arg, state: &State) {
        let text = revision.text();
        if [":!", ":^", ":(exclude"].iter().any(|magic| text.starts_with(magic)) {
            return;
        }
        match revision.value.known {
            Known::Not if text.ends_with(HOLE) => drop(self.access(Role::Read, revision, state)),
            Known::AsFile(_) => drop(self.access(Role::Read, revision, state)),
            _ => {
                let path = text.rsplit([':', ')']).next().unwrap_or(text);
                let known = if path.contains(HOLE) {
                    revision.with_text(path)
                } else {
                    Arg::exact(path, &revision.span)
                };
                // Given a path outside the repository, `git diff` compares files on the disk.
                let leaves = known.text().starts_with('/') || known.text().starts_with("../");
                let is_outside = leaves
                    && self
                        .resolve(&known, state, true)
                        .is_some_and(|path| self.places.zone(&path) != Zone::Project);
                self.access(if is_outside { Role::Search } else { Role::Argument }, &known, state);
            }
        }
    }

    /// `git checkout NAME` switches to a branch, unless NAME is a path.
    fn checkout(&mut self, name: &Arg, state: &State) {
        let path = self.resolve(name, state, false).filter(|path| host::kind_of(path).is_some());
        let is_pathspec = name.text().contains(['*', '?', '[', ':'])
            || matches!(name.value.known, Known::AsFile(_) | Known::Not);
        if path.is_some() || is_pathspec || state.cwd.is_none() {
            let summary = format!("throws away uncommitted changes to {}", name.text());
            self.report_on(
                path.map_or(Target::Unnamed, Target::Tree),
                Kind::Destroy,
                summary,
                &name.span,
            );
        }
    }

    fn git_key(&mut self, key: &Arg, value: Option<&str>, if_steering: Kind) {
        let name = key.text();
        match git_key_sway(name, value) {
            _ if name.contains(HOLE) => {
                self.opaque("sets a git key that is only known when it runs", &key.span)
            }
            Sway::Harmless => {}
            Sway::Steering => self.report(
                if_steering,
                format!("sets {name}, which makes git run a program or talk to another place"),
                &key.span,
            ),
            _ => self.report(
                Kind::Unknown,
                format!("sets {name}, which is not in the catalog"),
                &key.span,
            ),
        }
    }
}
