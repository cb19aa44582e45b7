//! Tasks: package scripts, the recipes of make and just, and the tables of other runners.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::code::CodeSource;
use super::hints::Guess;
use super::launch::Launch;
use super::versions::Version;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Usage, Value, values_of};
use crate::catalog::{Language, Role, Trait};
use crate::effect::{Action, Circumstance, Kind, Span};
use crate::host;
use crate::languages::recipes::{Book, Surroundings, Wanted};
use crate::languages::{Fact, LineFact};
use crate::text::is_name;

/// Even a short makefile may be expanded a long way each time that it is read.
const MAKEFILE_COST: usize = 2000;
const MOST_INCLUDED: usize = 256;

/// One task that a command line asks for.
struct Task<'a> {
    usage: &'a Usage<'a>,
    language: Language,
    /// With none, the default one.
    name: Option<&'a str>,
    arguments: &'a [Arg],
    cause: &'a Span,
}

/// A file of recipes, and the folder that they run in.
struct Place {
    book: Book,
    file: PathBuf,
    folder: PathBuf,
}

impl Analyzer<'_> {
    pub fn use_recipes(&mut self, usage: &Usage, language: Language, state: &State) {
        for file in usage.with_role(&[Role::CodeFile]) {
            self.code_file(file, &CodeSource::new(Language::Javascript, &file.span), state);
        }
        for code in usage.with_role(&[Role::Code]) {
            let source = CodeSource::new(Language::Javascript, &code.span);
            self.inline_code(&code.value, &source, state);
        }
        if self.following.is_empty() {
            self.tasks_read.clear();
        }
        let mut names = names_in(usage, language);
        names.truncate(if language == Language::Just { 1 } else { usize::MAX });
        let has_default = language != Language::PackageJson
            && usage.invocation.does(Kind::Run)
            && (language == Language::Make
                || usage.invocation.operands.iter().all(|&at| usage.args[at].text().contains('=')))
            && !usage.has(Trait::NamesOnly);
        if names.is_empty() && has_default {
            let task =
                Task { usage, language, name: None, arguments: &[], cause: &usage.subject().span };
            self.task(&task, state);
        }
        for name in &names {
            self.named_task(usage, language, name, state);
        }
    }

    fn named_task(&mut self, usage: &Usage, language: Language, name: &Arg, state: &State) {
        let is_tool = usage.with_role(&[Role::Tool]).next().is_some();
        let Some(text) = name.as_exact() else {
            return self.opaque("runs a recipe whose name is only known when it runs", &name.span);
        };
        let position = usage.args.iter().position(|arg| arg.span == name.span).unwrap_or_default();
        let arguments = arguments_after(position, usage, language);
        let task =
            Task { usage, language, name: Some(text), arguments: &arguments, cause: &name.span };
        let unseen = self.report.unseen;
        let found = self.task(&task, state);
        let is_single_package = language == Language::PackageJson && !spans_workspaces(usage);
        // A task's name is all there is to go by where it is not found, or hands its work to something that is not read.
        if self.report.unseen > unseen
            || !(found || is_single_package || is_tool && self.catalog.lookup(text).is_some())
        {
            self.guess(Guess::Task, &[usage.subject().clone(), name.clone()], state);
        }
        // yarn, pnpm and bun run a tool or a file when there is no script of that name.
        let may_be_tool =
            language == Language::PackageJson && usage.invocation.operands.contains(&position);
        if !found
            && may_be_tool
            && (self.catalog.lookup(text).is_some() || text.contains(['/', '.']))
        {
            self.capture(|this| {
                this.wrapped(&usage.args[position..], state.clone(), Launch::Tool, false)
            });
        }
    }

    /// An install runs the project's own lifecycle scripts. `declared` are the indices of its own effects.
    pub fn use_install_scripts(&mut self, usage: &Usage, declared: Range<usize>, state: &State) {
        let installs = usage.invocation.declared.iter().any(|it| it.action == Action::Install);
        let is_skipped =
            usage.args.iter().any(|arg| matches!(arg.text(), "--ignore-scripts" | "--no-scripts"));
        let has_stages = |language: &Language| {
            *language == Language::PackageJson || usage.invocation.names[0] == "composer"
        };
        let Some(language) = usage
            .invocation
            .language
            .filter(|it| installs && usage.has(Trait::Declared) && !is_skipped && has_stages(it))
        else {
            return;
        };
        let is_declared = self.part().effects[declared]
            .iter()
            .any(|it| it.circumstance == Some(Circumstance::Declared));
        let task = Task {
            usage,
            language,
            name: Some("install"),
            arguments: &[],
            cause: &usage.subject().span,
        };
        let (scripts, calls) = (self.part().scripts.len(), self.part().calls.len());
        self.scoped(|this| {
            this.scope.installing = is_declared;
            this.task(&task, state)
        });
        // An approval of the install need not lapse with each edit of a file from which nothing runs.
        if self.part().calls.len() == calls {
            self.part().scripts.truncate(scripts);
        }
    }

    /// False if no file has such a task.
    fn task(&mut self, task: &Task, state: &State) -> bool {
        let Task { usage, language, cause, .. } = *task;
        let books = Book::all_for(language, usage.invocation.names[0]);
        let Some(cwd) = self.files().locate(&Arg::exact(".", cause), state, true) else {
            return false;
        };
        let mut found = false;
        for (book, named) in books
            .iter()
            .flat_map(|book| usage.with_role(&[Role::RecipeFile]).map(move |named| (*book, named)))
        {
            let named = if named.text() == "-" { &named.with_text("/dev/stdin") } else { named };
            let Some(path) = self.code_path(named, state) else { continue };
            let stays =
                matches!(book, Book::Make) || usage.with_role(&[Role::Chdir]).next().is_some();
            let files =
                if host::is_folder(&path) { self.files_of(book, &path) } else { vec![path] };
            for file in files {
                let folder = if stays { &cwd } else { file.parent().unwrap_or(&cwd) }.to_owned();
                found |= self.recipe(&Place { book, file, folder }, task, state);
            }
        }
        if usage.with_role(&[Role::RecipeFile]).next().is_some() {
            return found;
        } else if spans_workspaces(usage) {
            return self.task_in_workspaces(task, &books, &cwd, state);
        }
        for book in books {
            for folder in
                cwd.ancestors().take(if matches!(book, Book::Make) { 1 } else { usize::MAX })
            {
                let files = self.files_of(book, folder);
                let is_last =
                    !files.is_empty() && !matches!(book, Book::Table(format) if format.inherits);
                for file in files {
                    found |=
                        self.recipe(&Place { book, file, folder: folder.to_owned() }, task, state);
                }
                if found || is_last {
                    break;
                }
            }
        }
        found
    }

    fn task_in_workspaces(
        &mut self,
        task: &Task,
        books: &[Book],
        cwd: &Path,
        state: &State,
    ) -> bool {
        let mut filters: Vec<_> =
            task.usage.with_role(&[Role::Workspace]).map(Arg::as_exact).collect();
        let mut task = Task { ..*task };
        let qualified = task.name.and_then(|name| {
            name.split_once('#')
                .or(name.split_once(':').filter(|_| task.usage.has(Trait::NamesProject)))
        });
        let workspaces = self.workspaces(cwd, task.usage.has(Trait::NamesProject));
        if let Some((project, name)) = qualified
            .filter(|(project, _)| matches!(*project, "" | "//") || workspaces.has(project))
        {
            (filters, task.name) = (vec![Some(project)], Some(name));
        }
        // Such a runner's own file says what each task depends on.
        let asks_top = task.language == Language::Tasks;
        let mut found = false;
        for &book in books {
            let is_package = book.files().any(|name| name == "package.json");
            let with_top = asks_top && !is_package
                || task.usage.invocation.flags.contains(&"--include-workspace-root");
            for member in
                workspaces.chosen(&filters).into_iter().chain(with_top.then_some(&*workspaces.top))
            {
                let folder = if matches!(book, Book::Table(format) if format.runs_at_top) {
                    &workspaces.top
                } else {
                    member
                };
                for file in self.files_of(book, member) {
                    found |=
                        self.recipe(&Place { book, file, folder: folder.to_owned() }, &task, state);
                }
            }
        }
        found
    }

    /// make and just take the first that they find. Other runners may merge several.
    fn files_of(&self, book: Book, folder: &Path) -> Vec<PathBuf> {
        let present =
            book.files().map(|name| folder.join(name)).filter(|path| self.has_content(path));
        present.take(if matches!(book, Book::Table(_)) { usize::MAX } else { 1 }).collect()
    }

    /// False if the file has no such recipe.
    fn recipe(&mut self, Place { book, file, folder }: &Place, task: &Task, state: &State) -> bool {
        let state = state.in_folder(Some(folder.clone()));
        let words = task
            .usage
            .with_role(&[Role::Recipe])
            .filter(|_| !matches!(task.language, Language::PackageJson));
        let words =
            words.take_while(|word| task.language != Language::Just || word.text().contains('='));
        let settings: Vec<_> = words
            .filter_map(|word| {
                word.text()
                    .split_once('=')
                    .map(|(name, value)| (name, word.as_exact().and(Some(value))))
            })
            .collect();
        let arguments: Vec<_> = task.arguments.iter().map(Arg::as_exact).collect();
        let (file_name, folder_name) = (file.to_string_lossy(), folder.to_string_lossy());
        let filters: Vec<_> = task
            .usage
            .with_role(&[Role::Workspace])
            .map(Arg::as_exact)
            .collect::<Option<_>>()
            .unwrap_or_default();
        let wanted = Wanted {
            filters: &filters,
            name: task.name,
            arguments: &arguments,
            settings: &settings,
            file: &file_name,
            folder: &folder_name,
        };
        // Tasks often depend on the same one.
        let key = (format!("{wanted:?}"), self.changes.writes);
        let environment = state.child(None, Vec::new());
        if let Some((_, found)) =
            self.tasks_read.get(&key).filter(|(before, _)| *before == environment)
        {
            return *found;
        }
        let source = CodeSource {
            arguments: &values_of(task.arguments),
            ..CodeSource::new(task.language, task.cause)
        };
        let base = if matches!(book, Book::Make) { MAKEFILE_COST } else { 1 };
        // One that is being followed already is not read again.
        let mut found = None;
        self.each_version(
            file,
            &format!("{:?}{arguments:?}{filters:?}", task.name),
            task.cause,
            |this, version| {
                let found = found.get_or_insert(false);
                // Each call reads the whole file anew, and its findings stay in memory during nested calls.
                let Some(text) = this
                    .recipe_text(version, task.cause)
                    .filter(|text| this.budget.afford(base + text.len() / 16))
                else {
                    return;
                };
                let mut surroundings =
                    Nearby { analyzer: this, folder, state: &state, cause: task.cause };
                if let Some(findings) = book.read(text, &wanted, &mut surroundings) {
                    *found = true;
                    this.budget.afford(findings.iter().map(weight).sum());
                    this.judge_findings(findings, &source, &state);
                }
            },
        );
        self.tasks_read.extend(found.map(|found| (key, (environment, found))));
        found.unwrap_or(true)
    }

    fn recipe_text<'v>(&mut self, version: &'v Version, cause: &Span) -> Option<&'v str> {
        match version {
            Version::OnDisk(text) => Some(text),
            Version::Written(Value { known: Known::Exactly, text, .. }) => Some(text),
            Version::Written(_) | Version::Edited => {
                self.opaque("runs a recipe that is only known when it runs", cause);
                None
            }
        }
    }
}

fn spans_workspaces(usage: &Usage) -> bool {
    usage.has(Trait::AllWorkspaces) || usage.with_role(&[Role::Workspace]).next().is_some()
}

fn names_in(usage: &Usage, language: Language) -> Vec<Arg> {
    let is_setting = |word: &Arg| {
        word.text()
            .split_once('=')
            .is_some_and(|(name, _)| is_name(name) || language == Language::Make)
    };
    let after_dashes = usage
        .args
        .iter()
        .skip_while(|arg| arg.text() != "--")
        .filter(|_| language == Language::Tasks && !usage.has(Trait::FlagsFirst));
    let named = usage
        .with_role(&[Role::Recipe, Role::Tool])
        .filter(|word| !is_setting(word) && !after_dashes.clone().any(|it| it.span == word.span));
    let apart = |word: &Arg| match word.as_exact() {
        Some(list) if language == Language::Tasks => {
            list.split(',').map(|name| word.with_text(name)).collect()
        }
        // npm-run-all takes `"build -- --watch"`.
        Some(words) if language == Language::PackageJson => {
            Vec::from_iter(words.split(' ').next().map(|name| word.with_text(name)))
        }
        _ => vec![word.clone()],
    };
    // concurrently takes `npm:build` for `npm run build`.
    let short = usage.with_role(&[Role::Shell]).filter_map(|word| {
        let (runner, name) = word.as_exact()?.split(' ').next()?.split_once(':')?;
        matches!(runner, "npm" | "pnpm" | "yarn" | "bun").then(|| word.with_text(name))
    });
    // mise starts another task after `:::`.
    let chained =
        usage.args.windows(2).filter(|pair| pair[0].text() == ":::").map(|pair| pair[1].clone());
    named.flat_map(apart).chain(short).chain(chained).collect()
}

/// The words that the task at `position` is given.
fn arguments_after(position: usize, usage: &Usage, language: Language) -> Vec<Arg> {
    let later = &usage.args[position + 1..];
    let dashes = later.iter().position(|arg| arg.text() == "--").unwrap_or(later.len());
    let takes_all = usage.has(Trait::FlagsFirst) || usage.with_role(&[Role::Tool]).next().is_some();
    let is_argument =
        |arg: &&Arg| takes_all || usage.with_role(&[Role::Argument]).any(|it| it.span == arg.span);
    let given = later[..dashes]
        .iter()
        .filter(is_argument)
        .chain(later.get(dashes + 1..).unwrap_or_default());
    given
        .filter(|_| language != Language::Make)
        .take_while(|arg| arg.text() != ":::")
        .cloned()
        .collect()
}

fn weight(finding: &LineFact) -> usize {
    match &finding.fact {
        Fact::Value(_, text) => 2 + text.len() / 16,
        _ => 2,
    }
}

struct Nearby<'n, 'a> {
    analyzer: &'n mut Analyzer<'a>,
    folder: &'n Path,
    state: &'n State,
    cause: &'n Span,
}

impl Surroundings for Nearby<'_, '_> {
    fn files(&mut self, glob: &str) -> Vec<(String, String)> {
        let Nearby { analyzer, folder, cause, .. } = self;
        let paths = match glob.contains(['*', '?', '[']) && !glob.contains("**") {
            true => host::matching(
                &Path::new(&glob::Pattern::escape(&folder.to_string_lossy()))
                    .join(glob)
                    .to_string_lossy(),
                MOST_INCLUDED,
            ),
            false => vec![folder.join(glob).components().collect()],
        };
        let mut found = Vec::new();
        // An included env file would put its secrets into the lines.
        let places = analyzer.places;
        for path in paths.iter().filter(|path| !places.is_secret(path)) {
            let name = path.strip_prefix(&folder).unwrap_or(path).to_string_lossy();
            for version in
                if analyzer.has_content(path) { analyzer.versions(path, cause) } else { Vec::new() }
            {
                let text = analyzer.scoped(|this| {
                    // What the line itself has put there is no part of the existing file.
                    this.scope.origin = None;
                    this.recipe_text(&version, cause)
                        .filter(|text| this.budget.afford(1 + text.len() / 16))
                });
                found.extend(text.map(|text| {
                    (name.to_string(), text.trim_start_matches('\u{feff}').to_owned())
                }));
            }
        }
        found
    }

    /// What the gate itself has inherited may be a secret, so only the line's own values are given.
    fn variable(&self, name: &str) -> Option<Option<String>> {
        match self.state.variable(name).filter(|variable| variable.exported) {
            Some(_) => self.state.in_environment(name),
            None => (is_name(name) && host::variable(name).is_some()).then_some(None),
        }
    }
}
