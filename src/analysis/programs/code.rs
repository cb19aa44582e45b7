//! Code in languages other than the shell: where a program gets it, and what the readers find in it.

use super::hints::Guess;
use super::versions::Version;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::files::changes::Content;
use crate::analysis::known::{Arg, Input, Known, Position, State, UNSPELLED, Usage, Value};
use crate::catalog::names::HOME;
use crate::catalog::{Language, Role, Trait};
use crate::effect::{Action, Effect, Extent, Kind, Loss, Note, Span, Target};
use crate::languages::{self, Fact, LineFact};
use crate::places::name_of;
use crate::text::shell_join;

/// Where a reader's findings belong.
pub struct CodeSource<'a> {
    pub language: Language,
    pub cause: &'a Span,
    /// Whether SQL changes a database elsewhere, and not a local file.
    pub connects: bool,
    /// Whether a patch is applied in reverse.
    pub reverses: bool,
    /// What `"$@"` holds in a task's lines.
    pub arguments: &'a [Value],
}

impl<'a> CodeSource<'a> {
    pub fn new(language: Language, cause: &'a Span) -> Self {
        CodeSource { language, cause, connects: false, reverses: false, arguments: &[] }
    }
}

impl Analyzer<'_> {
    /// Judges the code and recipes that a catalogued program is given.
    pub fn use_code(&mut self, usage: &Usage, state: &State) {
        let Some(language) = usage.invocation.language else { return };
        if matches!(
            language,
            Language::PackageJson | Language::Tasks | Language::Make | Language::Just
        ) {
            return self.use_recipes(usage, language, state);
        }
        let connects = usage.invocation.does(Kind::Network);
        let reverses = usage.has(Trait::Reverses);
        let general =
            CodeSource { language, cause: &UNSPELLED, connects, reverses, arguments: &[] };
        let inline: Vec<_> = usage.with_role(&[Role::Code]).collect();
        if let Some(first) = inline.first() {
            let code = Value::joined(inline.iter().map(|arg| &arg.value), "\n");
            self.inline_code(&code, &CodeSource { cause: &first.span, ..general }, state);
        }
        let files: Vec<_> = usage.with_role(&[Role::CodeFile]).collect();
        let is_input = |file: &Arg| matches!(file.text(), "-" | "/dev/stdin");
        for file in files.iter().filter(|file| !is_input(file)) {
            let position =
                usage.args.iter().position(|arg| arg.span == file.span).unwrap_or_default();
            // `python backend/manage.py migrate`
            if let Some(entry) = self.catalog.project_tool(&name_of(file.text().as_ref())) {
                self.catalogued(entry, &usage.args[position..], state.clone());
            } else if usage.invocation.does(Kind::Run)
                && usage.invocation.operands.first() == Some(&position)
                && usage.has(Trait::StdinCode)
            {
                self.guess(Guess::OwnProgram, &usage.args[position..], state);
            }
            if usage.invocation.does(Kind::Run) {
                self.doubt_foreign_script(file, state);
            }
            let found = self.module_file(file, language, state);
            let source = CodeSource { cause: &file.span, ..general };
            self.code_file(found.as_ref().unwrap_or(file), &source, state);
        }
        // `node -r x` loads x and then still reads its input.
        let is_preloaded = |file: &Arg| {
            matches!(language, Language::Javascript | Language::Ruby)
                && usage.invocation.operands.iter().all(|&at| usage.args[at].span != file.span)
        };
        let has_other_work = !inline.is_empty()
            || !files.iter().all(|file| is_preloaded(file))
            || usage.with_role(&[Role::Tool, Role::Command]).next().is_some();
        if files.iter().any(|file| is_input(file)) || usage.has(Trait::StdinCode) && !has_other_work
        {
            match self.scope.input.clone() {
                Input::Inherited => {}
                Input::File(file) => {
                    self.code_file(&file, &CodeSource { cause: &file.span, ..general }, state)
                }
                // `git diff -R | git apply` loses uncommitted work, and leaves no file to get it back from.
                Input::Pipe(patch) if language == Language::Patch && patch.as_code().is_none() => {
                    let why = "applies a patch that is only known when it runs";
                    self.opaque(why, &usage.subject().span)
                }
                input => {
                    if language.is_code() {
                        self.add(Effect::told(Kind::Run, "runs code from its input"), &UNSPELLED);
                    }
                    self.inline_code(&input.value(), &general, state);
                }
            }
        }
    }

    pub fn code_file(&mut self, file: &Arg, source: &CodeSource, state: &State) {
        if source.language.is_code() {
            self.runs_script(file);
        }
        if let Some(path) = self.code_path(file, state) {
            self.each_version(&path, "", source.cause, |this, version| {
                this.code_version(version, source, state)
            });
        }
    }

    /// The file that `python -m tools.up` or `node up` runs, where the name is not itself a file.
    fn module_file(&mut self, name: &Arg, language: Language, state: &State) -> Option<Arg> {
        let (stem, endings) = match language {
            Language::Python => (name.as_exact()?.replace('.', "/"), ".py /__main__.py"),
            Language::Javascript => (name.as_exact()?.to_owned(), ".js /index.js .ts"),
            Language::Ruby => (name.as_exact()?.to_owned(), ".rb"),
            _ => return None,
        };
        let is_file = |this: &mut Self, file: &Arg| {
            this.files().resolve(file, state, true).is_some_and(|path| this.has_content(&path))
        };
        if stem.starts_with('/') && language == Language::Python || is_file(self, name) {
            return None;
        }
        let mut files = endings.split(' ').map(|ending| name.with_text(&format!("{stem}{ending}")));
        files.find(|file| is_file(self, file))
    }

    /// Looks into a file that a launcher runs by its extension, as in `uv run x.py`. False if it is no such file.
    pub fn launched_file(&mut self, file: &Arg, state: &State) -> bool {
        let language = match file.text().rsplit_once('.').map(|(_, extension)| extension) {
            Some("py") => Language::Python,
            Some("js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx") => {
                Language::Javascript
            }
            Some("rb") => Language::Ruby,
            _ => {
                let Some(module) = self.module_file(file, Language::Python, state) else {
                    return false;
                };
                return self.launched_file(&module, state);
            }
        };
        self.code_file(file, &CodeSource::new(language, &file.span), state);
        true
    }

    pub fn code_version(&mut self, version: &Version, source: &CodeSource, state: &State) {
        match version {
            Version::OnDisk(text) => self.inline_code(&Value::exact(&**text), source, state),
            Version::Written(text) => self.inline_code(text, source, state),
            Version::Edited => {}
        }
    }

    pub fn inline_code(&mut self, code: &Value, source: &CodeSource, state: &State) {
        // A computed name could hold any sed or awk command; general code does `run` as it is.
        let is_little = matches!(source.language, Language::Sed | Language::Awk | Language::Jq);
        let may_hide_code =
            source.language != Language::Patch && (is_little || code.known != Known::AsWord);
        if code.as_code().is_none() && may_hide_code {
            self.opaque("runs code that is only known when it runs", source.cause);
        }
        if source.language == Language::Patch && code.as_code().is_none() {
            self.apply_unseen_patch(source, state);
        }
        if self.budget.afford_text(&code.text) {
            self.judge_findings(languages::read_code(source.language, &code.text), source, state);
        }
    }

    /// A patch that the line makes may change any file. In reverse, it is most likely `git diff`'s.
    fn apply_unseen_patch(&mut self, source: &CodeSource, state: &State) {
        let Some(cwd) = state.real_cwd().filter(|_| !self.scope.elsewhere) else { return };
        self.changes.has_rewritten = true;
        let effect = Effect::new(Kind::Write, Action::Edit, Target::at(cwd, Extent::Found));
        self.add(effect.losing(vec![Loss::Rewritten(cwd.to_owned())]), source.cause);
        if source.reverses {
            self.files().report_reverted(cwd, source.cause);
        }
    }

    pub fn judge_findings(&mut self, findings: Vec<LineFact>, source: &CodeSource, state: &State) {
        self.deeper(source.cause, state.clone(), |this, state| {
            this.scope.input = Input::Unknown;
            for LineFact { line, fact } in findings {
                if let Some(origin) = &mut this.scope.origin {
                    origin.position = Position::Line(line);
                }
                if this.budget.afford(1) {
                    // Each line has a shell of its own.
                    let was_opaque = this.report.was_opaque;
                    this.capture(|this| this.judge_fact(fact, source, &state));
                    this.report.was_opaque = was_opaque;
                }
            }
            state.into()
        });
    }

    fn found_path(&self, path: &str, cause: &Span) -> Arg {
        match path.strip_prefix(HOME) {
            Some(rest) => Arg::exact(&format!("{}{rest}", self.places.home.display()), cause),
            None => Arg::exact(path, cause),
        }
    }

    fn judge_fact(&mut self, fact: Fact, source: &CodeSource, state: &State) {
        let cause = source.cause;
        let shell = |this: &mut Self, text: &str| {
            this.scope.in_loop = false;
            this.shell_text(&Arg::exact(text, cause), state.child(None, source.arguments.to_vec()));
        };
        match fact {
            Fact::Effect(Effect { kind: Kind::Publish, note: Note::Says(says), .. })
                if source.language == Language::Sql && !source.connects =>
            {
                self.files().change_working_folder(Action::Change, says, cause, state);
            }
            Fact::Unread(why) => self.files().add_unread(Effect::told(Kind::Opaque, why), cause),
            Fact::Effect(effect) => effect.stacked().for_each(|effect| self.add(effect, cause)),
            Fact::Value(Role::Shell, text) => shell(self, &text),
            // A project's own program takes its keys from the environment all the time. Ruby, Perl and PHP print without brackets.
            Fact::Value(Role::Export, _)
                if self.scope.origin.is_some()
                    && matches!(source.language, Language::Python | Language::Javascript) => {}
            Fact::Value(Role::Variable | Role::Export, name) => self.variable_shown(&name, cause),
            Fact::Value(Role::CodeFile, path) => {
                self.code_file(&Arg::exact(&path, cause), source, state)
            }
            Fact::Request(url, sends) => {
                let address = Arg::exact(&url, cause);
                let (kind, action) = if sends {
                    (Kind::Publish, Action::Publish)
                } else {
                    (Kind::Network, Action::Fetch)
                };
                let says = if sends { "sends data to" } else { "connects to" };
                let says = format!("{says} {}", address.host().unwrap_or("another machine".into()));
                let effect = Effect {
                    action,
                    target: Target::of_host(address.host()),
                    ..Effect::told(kind, says)
                };
                effect
                    .under(self.nearness(&address, state))
                    .stacked()
                    .for_each(|effect| self.add(effect, cause))
            }
            Fact::Value(Role::Url, url) => {
                let address = Arg::exact(&url, cause);
                self.files().connect(Kind::Network, Action::Connect, &address, cause)
            }
            Fact::Value(role @ (Role::Delete | Role::DeleteTree), path) => {
                let path = self.found_path(&path, cause);
                self.files().delete(&[(role, &path)], None, state)
            }
            Fact::Value(Role::Argument, text) => {
                self.files().may_use(&Arg::exact(&text, cause), state)
            }
            Fact::Value(role, path) => {
                let path = self.found_path(&path, cause);
                let written = self
                    .files()
                    .access(role, &path, state)
                    .filter(|_| matches!(role, Role::Write | Role::Edit | Role::Create));
                written
                    .into_iter()
                    .for_each(|path| self.files().note_written(path, Content::Edited));
            }
            Fact::Command(words) => {
                let spell = |word: &Option<String>| {
                    word.as_ref().map_or("\"$COMPUTED\"".to_owned(), |word| shell_join(&[word]))
                };
                shell(self, &words.iter().map(spell).collect::<Vec<_>>().join(" "));
            }
        }
    }
}
