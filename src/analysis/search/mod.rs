//! How a program goes through the files that it reads: its filters and its pattern.

mod pattern;

use std::cell::OnceCell;
use std::path::Path;

use super::known::{Arg, Usage};
use crate::analysis::known::{FileSet, Root, State, Test};
use crate::catalog::{Role, Trait, Traits};
use crate::effect::Action;
use crate::host;
use crate::text::glob_alternatives;
use pattern::{Matcher, guesses_at_a_value};

/// A pattern is not tried on a secret that is larger.
const LARGEST_FILE: usize = 256 << 10;

/// How a program goes through the files that it reads.
#[derive(Clone, Default)]
pub struct Search {
    pub traits: Traits,
    /// `None` if there are none, or one is not known.
    patterns: Option<Vec<String>>,
    matcher: OnceCell<Option<Matcher>>,
    test: Option<Test>,
    skipped_folders: Vec<String>,
    copies: bool,
}

/// What an agent's search tool is asked for.
#[derive(Clone, Debug)]
pub struct ToolSearch {
    pub pattern: Option<String>,
    pub globs: Vec<String>,
    pub traits: Traits,
    /// Whether it prints lines, and so reads what a `path` rule may guard anywhere under a folder.
    pub prints_lines: bool,
}

impl Search {
    pub fn of(usage: &Usage) -> Search {
        let owned = |arg: &Arg| arg.as_exact().map(str::to_owned);
        let exact = |role| usage.with_role(&[role]).map(owned).collect::<Option<Vec<_>>>();
        let spelled_out =
            |globs: Vec<String>| globs.iter().flat_map(|it| glob_alternatives(it)).collect();
        let globs = |role| -> Option<Vec<_>> { exact(role).map(spelled_out) };
        let search = Search {
            traits: usage.invocation.traits,
            patterns: exact(Role::Pattern).filter(|patterns| !patterns.is_empty()),
            skipped_folders: globs(Role::ExcludeDir).unwrap_or_default(),
            ..Search::default()
        };
        let Some(given) = globs(Role::Include) else { return search.reaching_hidden() };
        let first =
            usage.uses.iter().find(|(role, ..)| matches!(role, Role::Include | Role::Exclude));
        let first_is_include = first.is_some_and(|(role, ..)| *role == Role::Include);
        search.filtered(&given, &globs(Role::Exclude).unwrap_or_default(), first_is_include)
    }

    /// An agent's search tool, which takes globs as ripgrep does.
    pub fn of_tool(tool: &ToolSearch) -> Search {
        let globs: Vec<_> = tool.globs.iter().flat_map(|glob| glob_alternatives(glob)).collect();
        let patterns = tool.pattern.clone().map(|pattern| vec![pattern]);
        Search { traits: tool.traits, patterns, ..Search::default() }.filtered(&globs, &[], true)
    }

    fn filtered(self, given: &[String], excluded: &[String], first_is_include: bool) -> Search {
        let mut search = self;
        let (negated, included): (Vec<_>, Vec<_>) =
            given.iter().map(String::as_str).partition(|glob| glob.starts_with('!'));
        let negations = negated.iter().map(|glob| &glob[1..]);
        let excluded: Vec<_> = excluded.iter().map(String::as_str).chain(negations).collect();
        let bare = |glob: &str| {
            glob.trim_start_matches("**/").trim_end_matches("/**").trim_end_matches('/').to_owned()
        };
        search.skipped_folders.extend(negated.iter().map(|glob| bare(&glob[1..])));
        // An include is matched by its last name, which lets through more; an exclude with a folder, less.
        let name = |glob: &str, any_case| Test::Name { glob: glob.to_owned(), any_case };
        if included.is_empty() {
            search.test = Some(Test::Not(Box::new(Test::Any(
                excluded.iter().map(|glob| name(glob.trim_start_matches("**/"), false)).collect(),
            ))));
            return search;
        }
        // Which of an include and an exclude wins depends on their order, and with grep, a file that matches
        // neither is searched if an exclude came first.
        let names =
            included.iter().map(|glob| name(glob.rsplit('/').next().unwrap_or_default(), true));
        search.test = first_is_include.then(|| Test::Any(names.collect()));
        search.reaching_hidden()
    }

    /// A glob that is asked for overrides ripgrep's own skipping of whatever it matches.
    fn reaching_hidden(mut self) -> Search {
        if self.traits.has(Trait::SkipsIgnored) {
            self.traits = self.traits.with(Trait::SkipsIgnoredFolders);
        }
        self.traits = self.traits.without(Trait::SkipsHidden).without(Trait::SkipsIgnored);
        self
    }

    pub fn copying(&self) -> Search {
        Search { copies: true, ..self.clone() }
    }

    pub fn files(&self, roots: Vec<Root>, state: &State) -> FileSet {
        let files =
            FileSet::new(roots, self.test.clone().unwrap_or(Test::TRUE), self.traits, state);
        FileSet { skipped_folders: self.skipped_folders.clone(), ..files }
    }

    /// False only if the pattern provably matches nothing in the file.
    pub fn may_show(&self, file: &Path) -> bool {
        let text = host::read_text(file, LARGEST_FILE + 4);
        text.filter(|text| text.len() <= LARGEST_FILE && !text.contains('\0'))
            .is_none_or(|text| self.may_show_text(&text))
    }

    pub fn may_show_text(&self, text: &str) -> bool {
        let compile = || Matcher::new(self.patterns.as_ref()?, self.traits);
        let matcher = || self.matcher.get_or_init(compile).as_ref();
        self.traits.has(Trait::Inverted)
            || matcher().is_none_or(|matcher| matcher.may_match(text))
            || self.patterns.iter().flatten().any(|pattern| guesses_at_a_value(pattern, text))
    }

    pub fn action(&self) -> Action {
        if self.copies { Action::Copy } else { Action::Read }
    }
}
