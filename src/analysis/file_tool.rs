//! The paths that an agent's file tool is given, judged as a command's would be.

use std::path::{Component, Path, PathBuf};

use super::state::State;
use super::value::Arg;
use super::{Analyzer, Parsing, Part};
use crate::catalog::Role;
use crate::places::Places;
use crate::text::shell_join;

#[derive(Clone, Debug)]
pub struct FileUse {
    pub writes: bool,
    pub paths: Vec<String>,
}

impl FileUse {
    /// What stands for a command in questions, whitelists and the log.
    pub fn line(&self) -> String {
        let verb = if self.writes { "write-file" } else { "read-file" };
        format!("{verb} {}", shell_join(&self.paths))
    }

    pub fn parts(&self, places: &Places) -> Vec<Part> {
        let (line, state) = (self.line(), State::new(places));
        let role = if self.writes { Role::Write } else { Role::Read };
        let operands = line.find(' ').map_or(0, |space| space + 1)..line.len();
        let mut analyzer = Analyzer::new(&line, places, Parsing::LightOnly);
        analyzer.in_part(0..line.len(), |this| {
            for path in &self.paths {
                let path = match path.strip_prefix("~/") {
                    Some(inner) => places.home.join(inner),
                    None => places.cwd.join(path),
                };
                // Some tools drop `link/..` from the text, and others let the system follow it.
                for path in [without_dots(&path), path] {
                    this.access(role, &Arg::exact(&path.to_string_lossy(), &operands), &state);
                }
            }
        });
        analyzer.record.into_parts()
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            name => plain.push(name),
        }
    }
    plain
}
