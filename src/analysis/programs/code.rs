//! Code in languages other than the shell: where a program gets it, and what the readers find in it.

use super::launch::{Reading, project_tool};
use super::versions::{Content, Version};
use crate::analysis::Analyzer;
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, Known, Value};
use crate::analysis::report::{Position, UNSPELLED};
use crate::analysis::shell::output::Input;
use crate::catalog::names::HOME;
use crate::catalog::{Language, Role, Trait};
use crate::effect::{Kind, Span, Target};
use crate::languages::{self, Fact, Finding};
use crate::places::name_of;
use crate::text::shell_join;

/// Where a reader's findings belong.
pub struct Source<'a> {
    pub language: Language,
    pub cause: &'a Span,
    /// Whether SQL changes a database elsewhere, and not a local file.
    pub connects: bool,
}

impl Analyzer<'_> {
    /// Judges the code and recipes that a catalogued program is given.
    pub fn use_code(&mut self, reading: &Reading, state: &State) {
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
            // `python backend/manage.py migrate`
            if let Some(entry) = project_tool(&name_of(file.text().as_ref())) {
                self.catalogued(entry, &reading.args[position..], state.clone());
            }
            if reading.invocation.does(Kind::Run) {
                self.doubt_foreign_script(file, state);
            }
            let found = self.module_file(file, language, state);
            self.code_file(
                found.as_ref().unwrap_or(file),
                &Source { cause: &file.span, ..general },
                state,
            );
        }
        // `node -r x` loads x and then still reads its input.
        let is_preloaded = |file: &Arg| {
            matches!(language, Language::Javascript | Language::Ruby)
                && reading.invocation.operands.iter().all(|&at| reading.args[at].span != file.span)
        };
        let has_other_work = !inline.is_empty()
            || !files.iter().all(|file| is_preloaded(file))
            || reading.with_role(&[Role::Tool, Role::Command]).next().is_some();
        if files.iter().any(|file| is_input(file))
            || reading.has(Trait::StdinCode) && !has_other_work
        {
            match self.scope.input.clone() {
                Input::Inherited => {}
                Input::File(file) => {
                    self.code_file(&file, &Source { cause: &file.span, ..general }, state)
                }
                // `git diff -R | git apply` loses uncommitted work, and leaves no file to get it back from.
                Input::Pipe(patch) if language == Language::Patch && patch.as_code().is_none() => {
                    self.opaque(
                        "applies a patch that is only known when it runs",
                        &reading.subject().span,
                    )
                }
                input => {
                    if language.is_code() {
                        self.report(Kind::Run, "runs code from its input", &UNSPELLED);
                    }
                    self.inline_code(&input.value(), &general, state);
                }
            }
        }
    }

    pub fn code_file(&mut self, file: &Arg, source: &Source, state: &State) {
        if source.language.is_code() {
            self.report(Kind::Run, format!("runs the code in {}", file.text()), &file.span);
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
            this.resolve(file, state, true).is_some_and(|path| this.has_content(&path))
        };
        if stem.starts_with('/') && language == Language::Python || is_file(self, name) {
            return None;
        }
        endings
            .split(' ')
            .map(|ending| name.with_text(&format!("{stem}{ending}")))
            .find(|file| is_file(self, file))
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
        self.code_file(file, &Source { language, cause: &file.span, connects: false }, state);
        true
    }

    pub fn code_version(&mut self, version: &Version, source: &Source, state: &State) {
        match version {
            Version::OnDisk(text) => self.inline_code(&Value::exact(&**text), source, state),
            Version::Written(text) => self.inline_code(text, source, state),
            Version::Edited => {}
        }
    }

    pub fn inline_code(&mut self, code: &Value, source: &Source, state: &State) {
        // A computed name could hold any sed or awk command; general code does `run` as it is.
        let is_little = matches!(source.language, Language::Sed | Language::Awk | Language::Jq);
        let may_hide_code =
            source.language != Language::Patch && (is_little || code.known != Known::AsWord);
        if code.as_code().is_none() && may_hide_code {
            self.opaque("runs code that is only known when it runs", source.cause);
        }
        if self.afford_text(&code.text) {
            self.judge_findings(languages::read_code(source.language, &code.text), source, state);
        }
    }

    pub fn judge_findings(&mut self, findings: Vec<Finding>, source: &Source, state: &State) {
        self.deeper(source.cause, state.clone(), |this, state| {
            this.scope.input = Input::Unknown;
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

    fn found_path(&self, path: &str, cause: &Span) -> Arg {
        match path.strip_prefix(HOME) {
            Some(rest) => Arg::exact(&format!("{}{rest}", self.places.home.display()), cause),
            None => Arg::exact(path, cause),
        }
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
            Fact::Unread(summary) => self.report_unread(summary, cause),
            Fact::Effect(kind, summary) => {
                kind.stack().for_each(|kind| self.report(kind, &summary, cause))
            }
            Fact::Value(Role::Shell, text) => shell(self, &text),
            Fact::Value(Role::Variable, name) => self.variable_shown(&name, cause),
            Fact::Value(Role::CodeFile, path) => {
                self.code_file(&Arg::exact(&path, cause), source, state)
            }
            Fact::Value(Role::Url, url) => {
                let host = super::hosts::host_of(&Arg::exact(&url, cause));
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
                self.delete(&[(role, &self.found_path(&path, cause))], None, state)
            }
            Fact::Value(Role::Argument, text) => self.may_use(&Arg::exact(&text, cause), state),
            Fact::Value(role, path) => {
                let written = self
                    .access(role, &self.found_path(&path, cause), state)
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
}
