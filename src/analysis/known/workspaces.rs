//! The packages of a monorepo, and which of them a filter chooses.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::text::wildcard;

pub struct Workspaces {
    pub top: PathBuf,
    pub members: Vec<Member>,
}

pub struct Member {
    pub folder: PathBuf,
    pub name: String,
    /// The names of the packages that it depends on.
    pub needs: BTreeSet<String>,
}

impl Workspaces {
    pub fn has(&self, name: &str) -> bool {
        self.members.iter().any(|member| self.is_named(member, name))
    }

    /// All of them and the top, unless each filter is understood. `None` is one that is computed.
    pub fn chosen(&self, filters: &[Option<&str>]) -> Vec<&Path> {
        if filters == [Some("//")] {
            return vec![&self.top];
        }
        let chosen =
            filters.iter().map(|filter| self.chosen_by((*filter)?)).collect::<Option<Vec<_>>>();
        let is_chosen = |at: &usize| {
            chosen
                .as_ref()
                .is_none_or(|sets| sets.is_empty() || sets.iter().any(|set| set.contains(at)))
        };
        let folders =
            (0..self.members.len()).filter(is_chosen).map(|at| self.members[at].folder.as_path());
        folders.chain((self.members.is_empty() || chosen.is_none()).then_some(&*self.top)).collect()
    }

    /// `web...` is also what web needs, and `web^...` only that. Filters such as `[main]` or `!docs` name nothing.
    fn chosen_by(&self, filter: &str) -> Option<BTreeSet<usize>> {
        let name = filter.trim_end_matches("...").trim_end_matches('^');
        let all = || self.members.iter().enumerate();
        let named: BTreeSet<_> =
            all().filter(|(_, member)| self.is_named(member, name)).map(|(at, _)| at).collect();
        let mut pending = Vec::from_iter(named.iter().copied().filter(|_| name != filter));
        let mut chosen = if filter.ends_with("^...") { BTreeSet::new() } else { named.clone() };
        while let Some(at) = pending.pop() {
            let needed = all().filter(|(_, member)| self.members[at].needs.contains(&member.name));
            pending.extend(needed.map(|(at, _)| at).filter(|&at| chosen.insert(at)));
        }
        (!named.is_empty()).then_some(chosen)
    }

    fn is_named(&self, Member { folder, name, .. }: &Member, filter: &str) -> bool {
        let inner = folder.strip_prefix(&self.top).unwrap_or(folder);
        let path = filter.trim_start_matches("./").trim_end_matches('/');
        wildcard(filter, name)
            || name.rsplit('/').next() == Some(filter)
            || !path.is_empty()
                && (wildcard(path, &inner.to_string_lossy()) || inner.starts_with(path))
    }
}
