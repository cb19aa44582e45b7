//! Package scripts, and the recipes of make and just.

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::code::CodeSource;
use super::launch::Launch;
use super::versions::Version;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Known, State, Usage};
use crate::catalog::{Language, Role, Trait};
use crate::effect::{Action, Circumstance, Kind};
use crate::languages::{self, Fact, LineFact};

/// Even a short makefile may be expanded a long way each time that it is read.
const MAKEFILE_COST: usize = 2000;

impl Analyzer<'_> {
    pub fn use_recipes(&mut self, usage: &Usage, language: Language, state: &State) {
        for file in usage.with_role(&[Role::CodeFile]) {
            self.code_file(file, &CodeSource::new(Language::Javascript, &file.span), state);
        }
        for code in usage.with_role(&[Role::Code]) {
            let source = CodeSource::new(Language::Javascript, &code.span);
            self.inline_code(&code.value, &source, state);
        }
        let named = usage.with_role(&[Role::Recipe]).filter(|name| !name.text().contains('='));
        let mut names: Vec<_> = named.map(Some).collect();
        if names.is_empty() && language != Language::PackageJson && usage.invocation.does(Kind::Run)
        {
            names.push(None);
        }
        let settings =
            usage.with_role(&[Role::Recipe]).filter_map(|word| word.text().split_once('='));
        let settings = settings.filter(|_| language == Language::Make);
        let overrides: String =
            settings.map(|(name, value)| format!("\n{name} = {value}\n")).collect();
        let file = (!names.is_empty()).then(|| self.recipe_file(usage, language, state)).flatten();
        for name in names {
            let cause = &name.unwrap_or(usage.subject()).span;
            if name.is_some_and(|name| name.as_exact().is_none()) {
                self.opaque("runs a recipe whose name is only known when it runs", cause);
                continue;
            }
            let found = file.as_ref().is_some_and(|(path, state)| {
                let source = CodeSource::new(language, cause);
                self.recipe(path, name.map(Arg::text), &overrides, &source, state)
            });
            let position =
                usage.invocation.operands.iter().find(|&&index| usage.args[index].span == *cause);
            if let (false, Language::PackageJson, Some(&index)) = (found, language, position) {
                self.instead_of_package_script(&usage.args[index..], state);
            }
        }
    }

    /// An install runs the project's own lifecycle scripts. `declared` are the indices of its own effects.
    pub fn use_install_scripts(&mut self, usage: &Usage, declared: Range<usize>, state: &State) {
        let installs = usage.invocation.declared.iter().any(|it| it.action == Action::Install);
        let is_skipped = usage.args.iter().any(|arg| arg.text() == "--ignore-scripts");
        if !installs
            || !usage.has(Trait::Declared)
            || usage.invocation.language != Some(Language::PackageJson)
            || is_skipped
        {
            return;
        }
        let Some((path, state)) = self.recipe_file(usage, Language::PackageJson, state) else {
            return;
        };
        let is_declared = self.part().effects[declared]
            .iter()
            .any(|it| it.circumstance == Some(Circumstance::Declared));
        let (source, was_listed) = (
            CodeSource::new(Language::PackageJson, &usage.subject().span),
            self.part().scripts.contains(&path),
        );
        let has_scripts = self.scoped(|this| {
            this.scope.installing = is_declared;
            let calls = this.part().calls.len();
            ["install", "prepare"]
                .iter()
                .for_each(|stage| _ = this.recipe(&path, Some(stage), "", &source, &state));
            this.part().calls.len() > calls
        });
        // An approval of the install need not lapse with each edit of a file from which nothing runs.
        self.part().scripts.retain(|script| has_scripts || was_listed || *script != path);
    }

    /// yarn, pnpm and bun run a tool or a file when there is no script of that name.
    fn instead_of_package_script(&mut self, args: &[Arg], state: &State) {
        let first = &args[0];
        if self.catalog.lookup(first.text()).is_some() || first.text().contains(['/', '.']) {
            self.capture(|this| this.wrapped(args, state.clone(), Launch::Tool, false));
        }
    }

    /// The file of recipes, and the state that they run in.
    fn recipe_file(
        &mut self,
        usage: &Usage,
        language: Language,
        state: &State,
    ) -> Option<(PathBuf, State)> {
        if let Some(named) = usage.with_role(&[Role::RecipeFile]).last() {
            let named = if named.text() == "-" { &named.with_text("/dev/stdin") } else { named };
            return Some((self.code_path(named, state)?, state.clone()));
        }
        let cwd = self.files().locate(&Arg::exact(".", &usage.subject().span), state, true)?;
        let folders = cwd.ancestors().take(if language == Language::Make { 1 } else { usize::MAX });
        let mut candidates = folders.flat_map(|folder| {
            languages::recipe_files(language).iter().map(|name| folder.join(name))
        });
        let path = candidates.find(|path| self.has_content(path))?;
        let state = state.in_folder(path.parent().map(Path::to_owned));
        Some((path, state))
    }

    /// False if the file has no such recipe.
    fn recipe(
        &mut self,
        path: &Path,
        name: Option<&str>,
        overrides: &str,
        source: &CodeSource,
        state: &State,
    ) -> bool {
        let mut found = false;
        let base = if source.language == Language::Make { MAKEFILE_COST } else { 1 };
        self.each_version(path, name.unwrap_or_default(), source.cause, |this, version| {
            let text = match version {
                Version::OnDisk(text) => &**text,
                Version::Written(text) if text.known == Known::Exactly => &text.text,
                Version::Written(_) | Version::Edited => {
                    return this
                        .opaque("runs a recipe that is only known when it runs", source.cause);
                }
            };
            // Each call reads the whole file anew, and its findings stay in memory during nested calls.
            let is_affordable = this.budget.afford(base + (text.len() + overrides.len()) / 16);
            let read =
                || languages::read_recipe(source.language, &format!("{text}{overrides}"), name);
            if let Some(findings) = is_affordable.then(read).flatten() {
                found = true;
                this.budget.afford(findings.iter().map(weight).sum());
                this.judge_findings(findings, source, state);
            }
        });
        found
    }
}

fn weight(finding: &LineFact) -> usize {
    match &finding.fact {
        Fact::Value(_, text) => 2 + text.len() / 16,
        _ => 2,
    }
}
