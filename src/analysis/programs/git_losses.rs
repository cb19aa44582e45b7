//! What a git command would throw away, from its traits and the roles of its words.

use std::path::PathBuf;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::files::changes::Source;
use crate::analysis::known::{Arg, State, Usage};
use crate::catalog::{Role, Trait};
use crate::effect::{Action, GitLoss, Kind, Loss};
use crate::host::{self, Repository};
use crate::places::name_of;

const LOSING: [Trait; 6] = [
    Trait::DropsChanges,
    Trait::DropsStaged,
    Trait::DropsUntracked,
    Trait::DropsIgnored,
    Trait::DropsStashes,
    Trait::MovesTip,
];
/// With these, the operands do not say which files are meant.
const WIDENING: [&str; 4] =
    ["--pathspec-from-file", "--icase-pathspecs", "--literal-pathspecs", "--noglob-pathspecs"];

impl Analyzer<'_> {
    /// `discards` if an operand has turned out to be a path whose changes go.
    pub fn lost_to_git(&mut self, usage: &Usage, discards: bool, state: &State) -> Vec<Loss> {
        let names_refs = usage.with_role(&[Role::Branch]).next().is_some();
        if !discards && !names_refs && !LOSING.iter().any(|it| usage.has(*it)) {
            return Vec::new();
        }
        let is_clear = !usage.invocation.does(Kind::Unknown)
            && !usage.invocation.flags.contains(&"--recurse-submodules")
            && !self.scope.elsewhere
            && !host::environment_steers_git();
        let loss = is_clear.then(|| self.git_loss(usage, discards, state)).flatten();
        let Some(loss) = loss else { return vec![Loss::Untold] };
        let touches_files = loss.changes || loss.untracked || loss.ignored;
        let repository = state.repository().filter(|_| touches_files);
        let mut losses = repository.map(|it| self.files().moved_into(&it.top)).unwrap_or_default();
        losses.push(Loss::Git(loss.into()));
        losses
    }

    /// `None` if the folder or a ref is only known when it runs.
    fn git_loss(&self, usage: &Usage, discards: bool, state: &State) -> Option<GitLoss> {
        let earlier = &self.changes.git;
        let stashes = usage.has(Trait::DropsStashes);
        // What is uncommitted now may be in a commit or a stash by then.
        let changes = discards || usage.has(Trait::DropsChanges) || stashes && earlier.has_acted;
        let may_be_taken = changes && earlier.has_acted;
        let deletes = usage.invocation.declared.iter().any(|it| it.action == Action::Delete);
        let exact = |arg: &Arg| arg.as_exact().map(str::to_owned);
        let any_if_deleted = |arg| exact(arg).or(deletes.then(|| "*".to_owned()));
        let mut loss = GitLoss {
            folder: state.real_cwd()?.to_owned(),
            sources: usage.with_role(&[Role::Revision]).filter_map(exact).collect(),
            refs: usage.with_role(&[Role::Branch]).map(any_if_deleted).collect::<Option<_>>()?,
            changes,
            staged: changes || usage.has(Trait::DropsStaged),
            untracked: may_be_taken || usage.has(Trait::DropsUntracked),
            ignored: may_be_taken && earlier.took_ignored || usage.has(Trait::DropsIgnored),
            stashes,
            tip: usage.has(Trait::MovesTip),
            deletes,
            follows_git: earlier.has_acted,
            ..GitLoss::default()
        };
        let is_pathspec =
            |role| matches!(role, Role::Checkout | Role::List | Role::Create | Role::Unpack);
        let dashes = usage.args.iter().position(|arg| arg.text() == "--").unwrap_or(usize::MAX);
        let mut pathspecs = Vec::new();
        for (position, &at) in usage.invocation.operands.iter().enumerate() {
            let arg = &usage.args[at];
            match usage.invocation.uses.iter().find(|used| used.words.start == at)?.role {
                Role::Checkout | Role::Text
                    if position == 0 && at < dashes && loss.staged && !stashes =>
                {
                    // A computed word may be a commit with files that are untracked here.
                    (loss.commit_or_path, loss.untracked) =
                        (exact(arg), loss.untracked || changes && arg.as_exact().is_none());
                    loss.tip |= arg.as_exact().is_none();
                    pathspecs.extend(arg.as_exact().is_none().then_some(None));
                }
                role if is_pathspec(role) || role == Role::Text && loss.staged && !stashes => {
                    pathspecs.push(exact(arg))
                }
                Role::Text if loss.tip && !usage.invocation.does(Kind::Network) => {
                    loss.sources.extend(exact(arg))
                }
                _ => {}
            }
        }
        let is_widened = usage.invocation.flags.iter().any(|flag| WIDENING.contains(flag));
        loss.pathspecs = match pathspecs.into_iter().collect() {
            Some(pathspecs) if !is_widened => pathspecs,
            _ => vec![":/".to_owned()],
        };
        if loss.tip || loss.commit_or_path.is_some() && loss.pathspecs.is_empty() {
            loss.refs.extend(earlier.branches.iter().cloned().collect::<Option<Vec<_>>>()?);
        }
        Some(loss)
    }

    /// Notes what later commands of the line need to know of this one.
    pub fn note_git_call(&mut self, usage: &Usage) {
        let ["git", subcommand, ..] = usage.invocation.names[..] else { return };
        if usage.has(Trait::PrintsCommitted) {
            let named =
                usage.with_role(&[Role::Revision]).filter_map(|it| it.text().split_once(':'));
            let names = named.map(|(_, path)| Some(name_of(path.as_ref())));
            let whole = (subcommand == "archive").then_some(None);
            self.changes.sources.extend(names.chain(whole).map(Source::Committed));
        }
        let git = &mut self.changes.git;
        git.has_acted |= usage.invocation.declared.iter().any(|it| it.kind != Kind::Read);
        git.took_ignored |= usage.has(Trait::TakesIgnored);
        if matches!(subcommand, "checkout" | "switch") && !usage.invocation.flags.contains(&"--") {
            let first = usage.invocation.operands.first().map(|&at| &usage.args[at]);
            let is_name = |name: &&str| *name != "-" && !name.starts_with('@');
            let creates =
                usage.invocation.flags.iter().any(|it| matches!(*it, "-b" | "-c" | "--create"));
            git.branches.extend(
                first
                    .filter(|_| !creates)
                    .map(|it| it.as_exact().filter(is_name).map(str::to_owned)),
            );
        }
    }

    /// Whether `git clean` is given only paths whose deletion is no loss.
    pub fn cleans_only_scratch(&mut self, usage: &Usage, state: &State) -> bool {
        let cleans = usage.has(Trait::DropsUntracked) || usage.has(Trait::DropsIgnored);
        if !cleans || usage.has(Trait::DropsChanges) || !self.changes.moved_to.is_empty() {
            return false;
        }
        let is_plain = |text: &str| !text.contains(['*', '?', '[', ':', '\\']);
        let paths = usage.with_role(&[Role::List]).map(|arg| {
            arg.as_exact().filter(|text| is_plain(text))?;
            self.files().resolve(arg, state, false)
        });
        let paths = paths.collect::<Option<Vec<_>>>().unwrap_or_default();
        let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        !paths.is_empty()
            && !usage.invocation.flags.iter().any(|flag| WIDENING.contains(flag))
            && !self.files().are_scratch(&paths).contains(&false)
    }
}

/// Git removes a worktree with its changes only by force, but always with what it ignores.
pub fn lost_with_worktrees(tops: Option<Vec<PathBuf>>, is_forced: bool) -> Vec<Loss> {
    let lost = |top: PathBuf| match is_forced {
        true => {
            let records = host::real_path(&Repository { top: top.clone() }.git_folder());
            records.into_iter().chain([top]).map(Loss::Deleted).collect()
        }
        false => vec![Loss::Git(
            GitLoss { folder: top, ignored: true, deletes: true, ..GitLoss::default() }.into(),
        )],
    };
    tops.map_or(vec![Loss::Untold], |tops| tops.into_iter().flat_map(lost).collect())
}
