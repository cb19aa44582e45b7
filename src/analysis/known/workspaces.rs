//! The packages of a monorepo, and which of them a filter chooses.

use std::path::{Path, PathBuf};

use crate::text::wildcard;

pub struct Workspaces {
    pub top: PathBuf,
    /// Each folder with its package's name.
    pub members: Vec<(PathBuf, String)>,
}

impl Workspaces {
    pub fn has(&self, name: &str) -> bool {
        self.members.iter().any(|member| self.is_named(member, name))
    }

    /// All of them, unless each filter plainly names some. `None` is one that is computed.
    pub fn chosen(&self, filters: &[Option<&str>]) -> Vec<&Path> {
        if filters == [Some("//")] {
            return vec![&self.top];
        }
        // Others go by dependencies or by changes: `web...`, `[main]`, `!docs`.
        let plain = filters
            .iter()
            .map(|filter| filter.filter(|it| self.has(it)))
            .collect::<Option<Vec<_>>>();
        let is_chosen = |member: &&(PathBuf, String)| match &plain {
            Some(names) if !names.is_empty() => {
                names.iter().any(|name| self.is_named(member, name))
            }
            _ => true,
        };
        let chosen = self.members.iter().filter(is_chosen).map(|(folder, _)| folder.as_path());
        chosen.chain((self.members.is_empty() || plain.is_none()).then_some(&*self.top)).collect()
    }

    fn is_named(&self, (folder, name): &(PathBuf, String), filter: &str) -> bool {
        let inner = folder.strip_prefix(&self.top).unwrap_or(folder);
        let path = filter.trim_start_matches("./").trim_end_matches('/');
        wildcard(filter, name)
            || name.rsplit('/').next() == Some(filter)
            || !path.is_empty()
                && (wildcard(path, &inner.to_string_lossy()) || inner.starts_with(path))
    }
}
