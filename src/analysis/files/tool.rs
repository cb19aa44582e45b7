//! The paths that an agent's file tool is given, judged as a command's would be.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::changes::Changes;
use super::{Files, Memo};
use crate::analysis::budget::Budget;
use crate::analysis::known::{Arg, Scope, State};
use crate::analysis::part::Part;
use crate::analysis::report::Report;
use crate::analysis::search::{Search, ToolSearch};
use crate::catalog::Role;
use crate::effect::{Extent, Span, Target};
use crate::host::{self, FileKind, Step};
use crate::places::{Places, without_dots};
use crate::text::shell_join;

#[derive(Clone, Debug)]
pub struct FileUse {
    pub action: FileAction,
    pub paths: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum FileAction {
    Read,
    Write,
    /// Changes a stretch of a file.
    Edit,
    /// An edit which, if there is no such file, goes to any in the project whose path ends so.
    EditOrFind,
    Search(ToolSearch),
}

impl FileUse {
    /// What stands for a command in questions, whitelists and the log.
    pub fn line(&self) -> String {
        let paths = shell_join(&self.paths);
        match &self.action {
            FileAction::Read => format!("read-file {paths}"),
            FileAction::Write | FileAction::Edit | FileAction::EditOrFind => {
                format!("write-file {paths}")
            }
            FileAction::Search(ToolSearch { pattern, globs, .. }) => {
                let pattern =
                    pattern.iter().map(|pattern| format!(" --for {}", shell_join(&[pattern])));
                let globs = globs.iter().map(|glob| format!(" --glob {}", shell_join(&[glob])));
                format!("search-files {paths}{}", pattern.chain(globs).collect::<String>())
            }
        }
    }

    pub fn parts(&self, places: &Places) -> Vec<Part> {
        let (line, state) = (self.line(), State::new(places));
        let operands = line.find(' ').map_or(0, |space| space + 1)..line.len();
        let (scope, budget) = (&mut Scope::of_line(&line), &mut Budget::for_line(&line));
        let (mut report, mut changes, mut memo) = <(Report, Changes, Memo)>::default();
        report.enter(scope, budget, 0..line.len());
        let mut this = Files {
            places,
            scope,
            report: &mut report,
            budget,
            changes: &mut changes,
            memo: &mut memo,
        };
        for spelling in self.paths.iter().flat_map(|path| spellings(path)) {
            let written = match Path::new(&spelling).strip_prefix("~") {
                Ok(inner) => places.home.join(inner),
                Err(_) => places.cwd.join(&spelling),
            };
            // Some tools drop `link/..` from the text, and others let the system follow it.
            let mut paths = vec![without_dots(&written), written];
            paths.dedup();
            if matches!(self.action, FileAction::EditOrFind) && host::real_path(&paths[0]).is_none()
            {
                paths.extend(this.files_ending_with(&spelling, &operands));
            }
            for path in paths {
                let path = Arg::exact(&path.to_string_lossy(), &operands);
                this.use_file(&self.action, &path, &state);
            }
        }
        report.into_parts()
    }
}

impl Files<'_> {
    fn use_file(&mut self, action: &FileAction, path: &Arg, state: &State) {
        match action {
            FileAction::Read => drop(self.access(Role::Read, path, state)),
            FileAction::Write => drop(self.access(Role::Write, path, state)),
            FileAction::Edit | FileAction::EditOrFind => drop(self.access(Role::Edit, path, state)),
            FileAction::Search(tool) => {
                self.read(Role::Search, path, &Search::of_tool(tool), state);
                for effect in &mut self.report.part(self.scope).effects {
                    if let (Target::Path(_, extent, _), false) =
                        (&mut effect.target, tool.prints_lines)
                    {
                        *extent = Extent::File;
                    }
                }
            }
        }
    }

    fn files_ending_with(&mut self, ending: &str, cause: &Span) -> Vec<PathBuf> {
        let (ending, root, mut files) = (ending.replace('\\', "/"), &self.places.root, Vec::new());
        let name = ending.rsplit('/').next().unwrap_or_default();
        let is_whole = ending.starts_with('/')
            || host::walk(root, self.budget.deadline(), |found| {
                let path = (found.name == name).then(|| found.path());
                files.extend(path.filter(|path| path.to_string_lossy().ends_with(&ending)));
                if found.kind == FileKind::Folder { Step::Enter } else { Step::Pass }
            });
        if !is_whole {
            self.report_unseen(root, cause);
        }
        files
    }
}

/// All that a tool may make of `path`. Gemini's and pi's take it as people mention a file: `@a.md`,
/// `file:///a%20b.md`.
fn spellings(path: &str) -> Vec<String> {
    const MOST_SPELLINGS: usize = 32;
    let url_path = |text: &str| {
        let address =
            text.strip_prefix("file://")?.replace('\\', "/").replace(['\t', '\n', '\r'], "");
        Some(address[address.find('/')?..].split(['?', '#']).next()?.to_owned())
    };
    let (mut found, mut done) = (vec![path.to_owned()], 0);
    while let Some(text) = found.get(done).filter(|_| done < MOST_SPELLINGS).cloned() {
        let mentioned = text.strip_prefix('@');
        let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace();
        let others = [
            Some(text.trim().replace('\0', "").replace(is_odd_space, " ")),
            mentioned.map(str::to_owned),
            mentioned.map(|rest| rest.trim_start_matches(['/', '\\']).to_owned()),
            url_path(&text),
            percent_decode_str(&text).decode_utf8().ok().map(Into::into),
        ];
        for other in others.into_iter().flatten() {
            if !found.contains(&other) {
                found.push(other);
            }
        }
        done += 1;
    }
    found
}
