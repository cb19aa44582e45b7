//! Resolves git's remotes to hosts, and its pushes to branches.

use std::path::Path;
use std::rc::Rc;

use super::hosts::Destination;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Flow, State, Usage};
use crate::catalog::{Role, Trait};
use crate::effect::{Action, Branch, Circumstance, Remote, Target};
use crate::host::{self, Address, GitSettings, Repository};
use crate::places::{self, Zone};

impl Analyzer<'_> {
    pub fn git_settings_in(&mut self, folder: &Path) -> Option<Rc<GitSettings>> {
        let folder = Repository::around(folder).map_or(folder.to_owned(), |found| found.top);
        if !self.git_settings.contains_key(&folder) {
            let settings = GitSettings::read(&self.budget.git_in(&folder));
            self.git_settings.insert(folder.clone(), settings.map(Rc::new));
        }
        self.git_settings[&folder].clone()
    }

    /// `None` if the command may see other settings than these.
    fn settings_for(&mut self, usage: &Usage, state: &State) -> Option<Rc<GitSettings>> {
        let is_harmless = |setting: &Arg| {
            !["push.", "remote.", "branch.", "url."]
                .iter()
                .any(|it| setting.text().to_lowercase().starts_with(it))
        };
        let cwd = self.likeness_of(state.real_cwd()?);
        let is_steered = host::environment_steers_git()
            || self.scope.elsewhere
            || !usage.with_role(&[Role::GitSetting]).all(is_harmless);
        (!is_steered && host::is_folder(&cwd)).then(|| self.git_settings_in(&cwd))?
    }

    fn current_branch(&self, state: &State) -> Option<String> {
        match &state.branch {
            _ if self.changes.git.switches == 0 => state.repository()?.branch(),
            Some((switches, name)) if *switches == self.changes.git.switches => Some(name.clone()),
            _ => None,
        }
    }

    pub fn git_destinations(&mut self, usage: &Usage, state: &State) -> Vec<Destination> {
        let pushes = usage.invocation.names[1..] == ["push"]
            || usage.invocation.declared.iter().any(|it| it.action == Action::Push);
        let refspecs: Vec<_> = usage.with_role(&[Role::Refspec]).collect();
        let mut found = Vec::new();
        for (remote, circumstance) in self.remotes(usage, pushes, state) {
            let branches = if pushes {
                self.pushed_branches(usage, &remote.name, &refspecs, state)
            } else {
                vec![None]
            };
            let targets = branches
                .into_iter()
                .map(|branch| Target::Remote(Remote { branch, ..remote.clone() }.into()));
            found.extend(targets.map(|target| Destination { target, circumstance }));
        }
        found
    }

    /// Never none.
    pub fn remotes(
        &mut self,
        usage: &Usage,
        pushes: bool,
        state: &State,
    ) -> Vec<(Remote, Option<Circumstance>)> {
        let given: Vec<_> = usage.with_role(&[Role::Url]).collect();
        let unclear = |address: Option<&&Arg>| {
            (Remote { written: address.and_then(|it| it.host()), ..Remote::default() }, None)
        };
        let uses_remotes = matches!(
            usage.invocation.names[1..],
            ["fetch" | "pull" | "push" | "ls-remote" | "remote", ..]
        );
        let settings =
            self.settings_for(usage, state).filter(|_| uses_remotes || !given.is_empty());
        let (Some(settings), true) =
            (settings, given.iter().all(|address| address.as_exact().is_some()))
        else {
            return if given.is_empty() {
                vec![unclear(None)]
            } else {
                given.iter().map(|it| unclear(Some(it))).collect()
            };
        };
        let branch = self.current_branch(state);
        let takes_all = usage.invocation.flags.contains(&"--all")
            || settings.get("fetch.all").is_some()
            || usage.invocation.names[1] == "remote";
        let mut names: Vec<_> =
            given.iter().map(|address| (address.text(), address.host())).collect();
        if given.is_empty() {
            names.push((settings.default_remote(branch.as_deref(), pushes), None));
            let others = settings.remotes().filter(|_| takes_all && !pushes || branch.is_none());
            names.extend(others.map(|name| (name, None)));
            names.dedup();
        }
        let mut remotes = Vec::new();
        for (name, written) in names {
            let is_remote = settings.remotes().any(|remote| remote == name);
            for address in settings.addresses(name, pushes) {
                let (is_known, host) = match address {
                    Address::Host(host) => (self.is_known_host(&host), Some(host)),
                    address => (address == Address::Folder, None),
                };
                // A URL may hold a credential.
                let name = if is_remote {
                    name.to_owned()
                } else {
                    crate::credentials::mask(name).into_owned()
                };
                remotes.push((
                    Remote { name, host, written: written.clone(), branch: None },
                    is_known.then_some(Circumstance::KnownHost),
                ));
            }
        }
        remotes
    }

    /// `None` stands for tags.
    pub fn pushed_branches(
        &mut self,
        usage: &Usage,
        remote: &str,
        refspecs: &[&Arg],
        state: &State,
    ) -> Vec<Option<Branch>> {
        let has = |names: &[&str]| usage.invocation.flags.iter().any(|flag| names.contains(flag));
        let (settings, current) = (self.settings_for(usage, state), self.current_branch(state));
        let mode = settings.as_ref().map(|it| it.get("push.default").unwrap_or("simple"));
        let is_mapped = settings.as_ref().is_none_or(|it| {
            ["push", "mirror"].iter().any(|key| it.get(&format!("remote.{remote}.{key}")).is_some())
        });
        // Where a branch goes when the refspec does not say.
        let landing = |source: &str| {
            let name = if matches!(source, "HEAD" | "@") { current.as_deref()? } else { source };
            let upstream = settings.as_ref()?.of_branch(Some(short(name)), "merge");
            let upstream = upstream
                .filter(|_| matches!(mode, Some("upstream" | "tracking")) && source != "HEAD");
            (!is_mapped).then(|| upstream.unwrap_or(name).to_owned())
        };
        let destination = |refspec: &&Arg| {
            let text = refspec.as_exact()?.trim_start_matches('+');
            let name = text
                .rsplit_once(':')
                .map_or_else(|| landing(text), |(_, name)| Some(name.to_owned()))?;
            (!name.is_empty() && !name.contains('*') && name != "HEAD").then_some(name)
        };
        let mut names: Vec<_> = refspecs.iter().map(destination).collect();
        if has(&["--all", "--branches", "--mirror", "--prune"]) {
            names.push(None);
        } else if refspecs.is_empty() && !has(&["--tags"]) {
            names.push(current.as_deref().filter(|_| mode != Some("matching")).and_then(landing));
        }
        let branch = |name: Option<String>| match name {
            Some(name) if name.starts_with("refs/tags/") => None,
            Some(name) => Some(Branch::Named(short(&name).to_owned())),
            None => Some(Branch::Any),
        };
        names
            .into_iter()
            .map(branch)
            .chain(has(&["--tags", "--follow-tags"]).then_some(None))
            .collect()
    }

    /// The states after a command, which may have checked out another branch.
    pub fn after_switching(&mut self, usage: &Usage, state: State) -> Flow {
        if !usage.has(Trait::SwitchesBranch) || usage.invocation.flags.contains(&"--") {
            return state.into();
        }
        let is_plain = matches!(usage.invocation.names[..], ["git", "checkout" | "switch"])
            && usage.with_role(&[Role::Chdir]).next().is_none();
        let creates = |flag: &&str| {
            matches!(*flag, "-b" | "-B" | "-c" | "-C" | "--create" | "--force-create")
        };
        let is_only_name = usage
            .invocation
            .flags
            .iter()
            .all(|flag| creates(flag) || matches!(*flag, "-q" | "--quiet" | "-f"));
        let names = usage.with_role(&[Role::Branch, Role::Text, Role::Checkout]).next();
        let is_branch = |name: &&str| {
            !name.starts_with(['-', '@'])
                && state.real_cwd().is_some_and(|cwd| host::kind_of(&cwd.join(name)).is_none())
        };
        let new =
            names.and_then(Arg::as_exact).filter(|_| is_plain && is_only_name).filter(is_branch);
        let old = self.current_branch(&state);
        self.changes.git.switches += 1;
        // Following both outcomes takes twice as long, and only a push can tell them apart.
        if !self.scope.frame.source.contains("push") {
            return state.into();
        }
        let on = |name: Option<String>| {
            let mut state = state.clone();
            state.edit().branch = name.map(|name| (self.changes.git.switches, name));
            vec![state]
        };
        Flow { succeeded: on(new.map(str::to_owned)), failed: on(old) }
    }

    /// Notes a worktree that is made beside the project, as `../shop-cart` or `../shop.worktrees/cart` is.
    pub fn note_new_worktree(&mut self, usage: &Usage, state: &State) {
        let given = usage
            .with_role(&[Role::Create])
            .next()
            .filter(|it| usage.has(Trait::AddsWorktree) && it.as_exact().is_some());
        let Some(path) = given.and_then(|given| self.files().resolve(given, state, true)) else {
            return;
        };
        let is_own =
            state.repository().is_some_and(|it| self.places.zone(&it.top) == Zone::Project);
        let is_beside = |root: &Path| {
            let inner = root.parent().and_then(|parent| path.strip_prefix(parent).ok());
            let names: Vec<_> =
                inner.into_iter().flatten().map(|name| name.to_string_lossy()).collect();
            match &names[..] {
                // In the home folder, such a name may well be one that programs look for.
                [name] => {
                    !name.starts_with('.') && !matches!(&**name, "bin" | "go" | "node_modules")
                }
                [folder, ..] => {
                    folder.contains("worktree")
                        || folder.starts_with(&places::name_of(root)) && !folder.starts_with('.')
                }
                [] => false,
            }
        };
        let is_new = host::kind_of(&path).is_none()
            && Repository::around(&path).is_none_or(|it| {
                self.places.home.starts_with(it.top) || self.places.zone(&path) != Zone::Outside
            });
        if is_own
            && is_new
            && (self.places.zone(&path) != Zone::Outside
                || self.places.project_folders().any(is_beside))
        {
            self.changes.git.worktrees.push(path);
        }
    }
}

fn short(name: &str) -> &str {
    name.strip_prefix("refs/heads/").or(name.strip_prefix("heads/")).unwrap_or(name)
}
