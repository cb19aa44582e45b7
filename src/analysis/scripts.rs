//! Looks inside what a command runs: shell scripts, code in other languages, package scripts and recipes.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Analyzer;
use super::output::{Input, PROCESS_PATH};
use super::program::{Launch, Reading, project_tool};
use super::readers::{self, Fact, Finding};
use super::record::{Frame, Position, UNSPELLED};
use super::state::{Flow, State};
use super::value::{Arg, Known, Value};
use crate::catalog::{self, Language, Role, Trait};
use crate::effect::{Kind, Span, Target};
use crate::host::{self, FileKind};
use crate::places::{Zone, name_of};
use crate::text::shell_join;

/// What the line has put in a file.
#[derive(Clone, PartialEq)]
pub enum Content {
    Text(Value),
    Appended(Value),
    CopyOf(PathBuf),
    Edited,
}

/// What a file may hold by the time it is run.
enum Version {
    OnDisk(Rc<str>),
    Written(Value),
    Edited,
}

/// Where a reader's findings belong.
struct Source<'a> {
    language: Language,
    cause: &'a Span,
    /// Whether SQL changes a database elsewhere, and not a local file.
    connects: bool,
}

impl Analyzer<'_> {
    pub(super) fn note_written(&mut self, path: PathBuf, content: Content) {
        self.afford(self.changes.written.len() / 64);
        let entry = (path, content);
        if matches!(entry.1, Content::Appended(_)) || !self.changes.written.contains(&entry) {
            self.changes.written.push(entry);
        }
    }

    /// Any write may have been skipped, so every version counts.
    fn versions(&mut self, path: &Path) -> Vec<Version> {
        let on_disk = |path: &Path| {
            host::read_text(path, super::LONGEST_COMMAND).filter(|text| !text.contains('\0'))
        };
        let existing = on_disk(path);
        let mut latest = Value::exact(existing.clone().unwrap_or_default());
        let mut versions: Vec<_> =
            existing.map(|text| Version::OnDisk(text.into())).into_iter().collect();
        for (_, content) in self.changes.written.iter().filter(|(written, _)| written == path) {
            match content {
                Content::Text(text) => latest = text.clone(),
                Content::Appended(text) if latest.text.len() < super::LONGEST_COMMAND => {
                    latest.push(text)
                }
                Content::CopyOf(source)
                    if self.changes.written.iter().all(|(written, _)| written != source) =>
                {
                    versions.extend(on_disk(source).map(|text| Version::OnDisk(text.into())));
                    latest = Value::unknown();
                    continue;
                }
                Content::Edited => {
                    versions.push(Version::Edited);
                    continue;
                }
                _ => latest = Value::unknown(),
            }
            self.budget = self.budget.saturating_sub(1 + latest.text.len() / 64);
            versions.extend((self.budget > 0).then(|| Version::Written(latest.clone())));
        }
        let scripts = &mut self.part().scripts;
        scripts.extend((!scripts.iter().any(|script| script == path)).then(|| path.to_owned()));
        versions
    }

    /// Runs `work` on each version of a file, unless the file is being followed already.
    fn each_version(
        &mut self,
        path: &Path,
        key: &str,
        cause: &Span,
        mut work: impl FnMut(&mut Self, &Version),
    ) {
        let key = format!("{}\0{key}", path.display());
        if self.following.contains(&key) {
            return;
        }
        self.following.push(key);
        for version in self.versions(path) {
            match &version {
                Version::OnDisk(text) => {
                    self.in_file(&self.places.show(path), text.clone(), cause, |this| {
                        work(this, &version)
                    })
                }
                _ => work(self, &version),
            }
        }
        self.following.pop();
    }

    /// The file that holds code to be run. `None` if it cannot be looked into.
    fn code_path(&mut self, file: &Arg, state: &State) -> Option<PathBuf> {
        if file.text() == PROCESS_PATH
            || file.text().starts_with("/dev/")
            || matches!(file.value.known, Known::AsFile(_))
        {
            self.opaque("runs code that is only known when it runs", &file.span);
            return None;
        }
        let path = self.access(Role::Read, file, state)?;
        // An installed tool is what the catalog says of its name.
        let in_bin = Path::new(file.text())
            .parent()
            .is_some_and(|folder| folder.ends_with("bin") || folder.ends_with(".bin"));
        let is_installed = in_bin
            && (self.places.scratch_folder(&path).is_some()
                || self.places.zone(&path) == Zone::Outside);
        (!is_installed || self.changes.written.iter().any(|(written, _)| *written == path))
            .then_some(path)
    }

    pub(super) fn shell_script(&mut self, file: &Arg, state: State, same_shell: bool) -> Flow {
        self.report(Kind::Run, format!("runs the script {}", file.text()), &file.span);
        self.print(Value::unknown());
        let mut flow = Flow::from(state.clone());
        let Some(path) = self.code_path(file, &state) else { return flow };
        self.each_version(&path, "", &file.span, |this, version| {
            let after = this.shell_version(version, file, state.clone());
            if same_shell {
                flow.add(after);
            }
        });
        flow
    }

    fn shell_version(&mut self, version: &Version, file: &Arg, state: State) -> Flow {
        match version {
            Version::OnDisk(text) => {
                self.follow(Frame::of_file(text.replace("\r\n", "\n").into()), &file.span, state)
            }
            Version::Written(text) => self.shell_text(&Arg::new(text.clone(), &file.span), state),
            Version::Edited => self.shell_text(&Arg::new(Value::unknown(), &file.span), state),
        }
    }

    /// A file that is run directly, in the language that its first line names.
    pub(super) fn executable(&mut self, file: &Arg, arguments: &[Arg], state: &State) {
        let Some(path) = self.code_path(file, state) else { return };
        self.each_version(&path, "", &file.span, |this, version| {
            let text = match version {
                Version::OnDisk(text) => text,
                Version::Written(text) => text.text.as_str(),
                Version::Edited => "",
            };
            let mut shebang = text
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("#!"))
                .unwrap_or("sh")
                .split_whitespace();
            let interpreter = shebang
                .by_ref()
                .filter_map(|word| word.rsplit('/').next())
                .find(|name| *name != "env" && !name.starts_with('-'));
            match interpreter
                .and_then(catalog::lookup)
                .map(|entry| (entry.language(), entry.name().ends_with("sh")))
            {
                Some((Some(language), _)) => this.code_version(
                    version,
                    &Source { language, cause: &file.span, connects: false },
                    state,
                ),
                Some((None, true)) => {
                    let child = state.child(
                        Some(file.value.clone()),
                        arguments.iter().map(|arg| arg.value.clone()).collect(),
                    );
                    this.capture(|this| this.shell_version(version, file, child));
                }
                _ => this.opaque("runs a script in a language that is not read", &file.span),
            }
        });
    }

    /// Judges the code and recipes that a catalogued program is given.
    pub(super) fn use_code(&mut self, reading: &Reading, state: &State) {
        let Some(language) = reading.invocation.language else { return };
        if matches!(language, Language::PackageJson | Language::Make | Language::Just) {
            return self.use_recipes(reading, language, state);
        }
        let connects = reading.invocation.does(Kind::Network);
        let general = Source { language, cause: &UNSPELLED, connects };
        let inline: Vec<_> = reading.with_role(&[Role::Code]).collect();
        if let Some(first) = inline.first() {
            self.inline_code(
                &Value::joined(inline.iter().map(|arg| &arg.value), "\n"),
                &Source { cause: &first.span, ..general },
                state,
            );
        }
        let files: Vec<_> = reading.with_role(&[Role::CodeFile]).collect();
        let is_input = |file: &Arg| matches!(file.text(), "-" | "/dev/stdin");
        for file in files.iter().filter(|file| !is_input(file)) {
            let position =
                reading.args.iter().position(|arg| arg.span == file.span).unwrap_or_default();
            match project_tool(&name_of(file.text().as_ref())) {
                // `python backend/manage.py migrate`
                Some(entry) => {
                    drop(self.catalogued(entry, &reading.args[position..], state.clone()))
                }
                None => self.code_file(file, &Source { cause: &file.span, ..general }, state),
            }
        }
        let has_other_work = !inline.is_empty()
            || !files.is_empty()
            || reading.with_role(&[Role::Tool, Role::Command]).next().is_some();
        if files.iter().any(|file| is_input(file))
            || reading.has(Trait::StdinCode) && !has_other_work
        {
            match self.scope.input.clone() {
                Input::Inherited => {}
                Input::File(file) => {
                    self.code_file(&file, &Source { cause: &file.span, ..general }, state)
                }
                input => {
                    if language != Language::Sql {
                        self.report(Kind::Run, "runs code from its input", &UNSPELLED);
                    }
                    self.inline_code(&input.value(), &general, state);
                }
            }
        }
    }

    fn code_file(&mut self, file: &Arg, source: &Source, state: &State) {
        if source.language != Language::Sql {
            self.report(Kind::Run, format!("runs the code in {}", file.text()), &file.span);
        }
        if let Some(path) = self.code_path(file, state) {
            self.each_version(&path, "", source.cause, |this, version| {
                this.code_version(version, source, state)
            });
        }
    }

    fn code_version(&mut self, version: &Version, source: &Source, state: &State) {
        match version {
            Version::OnDisk(text) => self.inline_code(&Value::exact(&**text), source, state),
            Version::Written(text) => self.inline_code(text, source, state),
            Version::Edited => {}
        }
    }

    fn inline_code(&mut self, code: &Value, source: &Source, state: &State) {
        // A computed name could hold any sed or awk command; general code does `run` as it is.
        let is_little = matches!(source.language, Language::Sed | Language::Awk | Language::Jq);
        if code.as_code().is_none() && (is_little || code.known != Known::AsWord) {
            self.opaque("runs code that is only known when it runs", source.cause);
        }
        if self.afford_text(&code.text) {
            self.judge_findings(readers::read_code(source.language, &code.text), source, state);
        }
    }

    fn judge_findings(&mut self, findings: Vec<Finding>, source: &Source, state: &State) {
        self.deeper(source.cause, state.clone(), |this, state| {
            this.scope.input = Input::Pipe(Value::unknown());
            for Finding { line, fact } in findings {
                if let Some(origin) = &mut this.scope.origin {
                    origin.position = Position::Line(line);
                }
                if this.afford(1) {
                    this.capture(|this| this.judge_fact(fact, source, &state));
                }
            }
            state.into()
        });
    }

    fn judge_fact(&mut self, fact: Fact, source: &Source, state: &State) {
        let cause = source.cause;
        let shell = |this: &mut Self, text: &str| {
            this.scope.in_loop = false;
            this.shell_text(&Arg::exact(text, cause), state.child(None, Vec::new()));
        };
        match fact {
            Fact::Effect(Kind::Publish, summary)
                if source.language == Language::Sql && !source.connects =>
            {
                self.change_working_folder(summary, cause, state);
            }
            Fact::Effect(kind, summary) => {
                kind.stack().for_each(|kind| self.report(kind, &summary, cause))
            }
            Fact::Value(Role::Shell, text) => shell(self, &text),
            Fact::Value(Role::Variable, name) => self.variable_shown(&name, cause),
            Fact::Value(Role::CodeFile, path) => {
                self.code_file(&Arg::exact(&path, cause), source, state)
            }
            Fact::Value(Role::Url, url) => {
                let host = super::url::host_of(&Arg::exact(&url, cause));
                let summary =
                    format!("connects to {}", host.as_deref().unwrap_or("another machine"));
                self.report_on(
                    host.map_or(Target::Unnamed, Target::Host),
                    Kind::Network,
                    summary,
                    cause,
                );
            }
            Fact::Value(role @ (Role::Delete | Role::DeleteTree), path) => {
                self.delete(&[(role, &Arg::exact(&path, cause))], None, state)
            }
            Fact::Value(Role::Argument, text) => self.may_use(&Arg::exact(&text, cause), state),
            Fact::Value(role, path) => {
                let written = self
                    .access(role, &Arg::exact(&path, cause), state)
                    .filter(|_| role == Role::Write);
                written.into_iter().for_each(|path| self.note_written(path, Content::Edited));
            }
            Fact::Command(words) => {
                let spell = |word: &Option<String>| {
                    word.as_ref().map_or("\"$COMPUTED\"".to_owned(), |word| shell_join(&[word]))
                };
                shell(self, &words.iter().map(spell).collect::<Vec<_>>().join(" "));
            }
        }
    }

    fn use_recipes(&mut self, reading: &Reading, language: Language, state: &State) {
        for file in reading.with_role(&[Role::CodeFile]) {
            self.code_file(
                file,
                &Source { language: Language::Javascript, cause: &file.span, connects: false },
                state,
            );
        }
        for code in reading.with_role(&[Role::Code]) {
            self.inline_code(
                &code.value,
                &Source { language: Language::Javascript, cause: &code.span, connects: false },
                state,
            );
        }
        let mut names: Vec<_> = reading
            .with_role(&[Role::Recipe])
            .filter(|name| !name.text().contains('='))
            .map(Some)
            .collect();
        if names.is_empty()
            && language != Language::PackageJson
            && reading.invocation.does(Kind::Run)
        {
            names.push(None);
        }
        let settings =
            reading.with_role(&[Role::Recipe]).filter_map(|word| word.text().split_once('='));
        let overrides: String = settings
            .filter(|_| language == Language::Make)
            .map(|(name, value)| format!("\n{name} = {value}\n"))
            .collect();
        let file =
            (!names.is_empty()).then(|| self.recipe_file(reading, language, state)).flatten();
        for name in names {
            let cause = &name.unwrap_or(reading.subject()).span;
            if name.is_some_and(|name| name.as_exact().is_none()) {
                self.opaque("runs a recipe whose name is only known when it runs", cause);
                continue;
            }
            let found = file.as_ref().is_some_and(|(path, state)| {
                self.recipe(
                    path,
                    name.map(Arg::text),
                    &overrides,
                    &Source { language, cause, connects: false },
                    state,
                )
            });
            let position = reading
                .invocation
                .operands
                .iter()
                .find(|&&index| reading.args[index].span == *cause);
            if let (false, Language::PackageJson, Some(&index)) = (found, language, position) {
                self.instead_of_package_script(&reading.args[index..], state);
            }
        }
    }

    /// Looks into a file that a launcher runs by its extension, as in `uv run x.py`. False if it is no such file.
    pub(super) fn launched_file(&mut self, file: &Arg, state: &State) -> bool {
        let language = match file.text().rsplit_once('.').map(|(_, extension)| extension) {
            Some("py") => Language::Python,
            Some("js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx") => {
                Language::Javascript
            }
            Some("rb") => Language::Ruby,
            _ => return false,
        };
        self.code_file(file, &Source { language, cause: &file.span, connects: false }, state);
        true
    }

    /// yarn, pnpm and bun run a tool or a file when there is no script of that name.
    fn instead_of_package_script(&mut self, args: &[Arg], state: &State) {
        let first = &args[0];
        if catalog::lookup(first.text()).is_some() || first.text().contains(['/', '.']) {
            self.capture(|this| this.wrapped(args, state.clone(), Launch::Tool, false));
        }
    }

    /// The file of recipes, and the state that they run in.
    fn recipe_file(
        &mut self,
        reading: &Reading,
        language: Language,
        state: &State,
    ) -> Option<(PathBuf, State)> {
        if let Some(named) = reading.with_role(&[Role::RecipeFile]).last() {
            let named = if named.text() == "-" { &named.with_text("/dev/stdin") } else { named };
            return Some((self.code_path(named, state)?, state.clone()));
        }
        let cwd = self.locate(&Arg::exact(".", &reading.subject().span), state, true)?;
        let folders = cwd.ancestors().take(if language == Language::Make { 1 } else { usize::MAX });
        let mut candidates = folders.flat_map(|folder| {
            readers::recipe_files(language).iter().map(|name| folder.join(name))
        });
        let is_there = |path: &PathBuf| {
            matches!(host::kind_of(path), Some(FileKind::File | FileKind::Link))
                || self.changes.written.iter().any(|(written, _)| written == path)
        };
        let path = candidates.find(is_there)?;
        let state = state.in_folder(path.parent().map(Path::to_owned));
        Some((path, state))
    }

    /// False if the file has no such recipe.
    fn recipe(
        &mut self,
        path: &Path,
        name: Option<&str>,
        overrides: &str,
        source: &Source,
        state: &State,
    ) -> bool {
        let mut found = false;
        self.each_version(path, name.unwrap_or_default(), source.cause, |this, version| {
            let text = match version {
                Version::OnDisk(text) => &**text,
                Version::Written(text) if text.known == Known::Exactly => &text.text,
                Version::Written(_) => {
                    return this
                        .opaque("runs a recipe that is only known when it runs", source.cause);
                }
                Version::Edited => return,
            };
            if let Some(findings) = this
                .afford_text(text)
                .then(|| readers::read_recipe(source.language, &format!("{text}{overrides}"), name))
                .flatten()
            {
                found = true;
                this.judge_findings(findings, source, state);
            }
        });
        found
    }
}
