//! A program being started: which one it is, what the catalog says of it, and where each word goes.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::forges::drop_posting_of_queries;
use super::hints::Guess;
use super::hosts::{Destination, may_upload};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{
    Arg, Flow, HOLE, Input, Known, Position, State, Usage, Value, usage_of,
};
use crate::analysis::part::Call;
use crate::analysis::report::push_tightly;
use crate::catalog::{Declared, Entry, Invocation, Role, Trait};
use crate::effect::{Action, Circumstance, Effect, Kind, Loss, Note, Target};
use crate::host;
use crate::places::{self, Zone};
use crate::text::is_listed;

/// Who starts the program, which says what it is if the catalog lacks it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    Direct,
    /// A launcher of the project's own tools.
    Tool,
    /// A launcher that downloads what is not installed.
    Package,
}

/// The operands that a generic pattern may stand in for.
fn is_interchangeable(role: Role) -> bool {
    use Role::*;
    matches!(role, List | Read | Search | Create | Write | Empty | Edit | Copy | Move | Into)
        || matches!(role, Text | Argument | Pattern | Revision | Checkout | Branch | Refspec)
}

fn runs(program: &str) -> Effect {
    Effect::new(Kind::Run, Action::Run, Target::Program(program.to_owned()))
}

fn runs_unknown(program: &str) -> Effect {
    Effect { kind: Kind::Unknown, ..runs(program) }.noted(Note::Uncatalogued)
}

impl Analyzer<'_> {
    pub fn program(&mut self, args: &[Arg], state: State, launch: Launch) -> Flow {
        let program = &args[0];
        let (folder, name) = program.text().rsplit_once('/').unzip();
        let name = name.unwrap_or(program.text());
        let has_known_place = program.value.known == Known::AsWord
            && program.text().starts_with('/')
            && !name.contains(HOLE);
        let entry = match folder {
            _ if program.as_exact().is_none() && !has_known_place => {
                self.opaque("runs a program whose name is only known when it runs", &program.span);
                None
            }
            _ if launch == Launch::Tool
                && name.contains('.')
                && self.catalog.project_tool(name).is_some() =>
            {
                self.catalog.project_tool(name)
            }
            _ if launch == Launch::Tool && self.launched_file(program, &state) => {
                self.guess(Guess::OwnProgram, args, &state);
                None
            }
            _ if launch == Launch::Package && !program.text().starts_with(['.', '/']) => {
                self.package(program, &state).or_else(|| {
                    self.guess(Guess::Tool, args, &state);
                    None
                })
            }
            Some(folder) if !places::is_program_folder(folder) => {
                self.program_file(args, folder, name, &state)
            }
            _ => self.catalog.lookup(name).or_else(|| {
                match launch {
                    Launch::Direct => {
                        self.add(runs_unknown(name), &program.span);
                        // In a task that stays `run`, since it is most likely a tool that the project has installed.
                        if self
                            .scope
                            .origin
                            .as_ref()
                            .is_some_and(|place| matches!(place.position, Position::Line(_)))
                        {
                            self.guess(Guess::Tool, args, &state);
                        }
                    }
                    _ => {
                        self.add(runs(name), &program.span);
                        self.guess(Guess::Tool, args, &state);
                    }
                }
                None
            }),
        };
        // WSL runs Windows' programs. One may differ from its namesake, so it stays `unknown` or `run` as well.
        match entry.or_else(|| self.catalog.lookup(name.strip_suffix(".exe")?)) {
            Some(entry) => self.catalogued(entry, args, state),
            None => {
                if launch != Launch::Direct || folder.is_some() || self.scope.origin.is_some() {
                    let addresses = args[1..].iter().filter(|arg| arg.text().contains("://"));
                    // A script's own functions print addresses, and may come from a file that was not found.
                    let is_in_script = folder.is_none() && self.scope.frame.is_file;
                    self.handed_remotes(addresses.filter(|_| !is_in_script), &program.span, &state);
                }
                self.uncatalogued(args, state)
            }
        }
    }

    /// What `npx NAME` runs.
    fn package(&mut self, package: &Arg, state: &State) -> Option<&'static Entry> {
        let versioned = package.text().rsplit_once('@').filter(|(name, _)| !name.is_empty());
        let (name, version) = versioned.or(package.text().split_once("==")).unzip();
        let name = name.unwrap_or(package.text());
        let entry = self.catalog.lookup(name);
        let is_installed = || {
            let mut folders = state.real_cwd().into_iter().flat_map(|cwd| cwd.ancestors());
            let has =
                |folder: &Path, within| host::kind_of(&folder.join(within).join(name)).is_some();
            folders.any(|folder| has(folder, "node_modules/.bin") || has(folder, "node_modules"))
        };
        self.add(runs(name), &package.span);
        if version.is_some() || entry.is_none() && !is_installed() {
            let target = Target::Package(package.text().into());
            self.add(Effect::new(Kind::Network, Action::Install, target), &package.span);
        }
        entry
    }

    /// A program that is named by its path.
    fn program_file(
        &mut self,
        args: &[Arg],
        folder: &str,
        name: &str,
        state: &State,
    ) -> Option<&'static Entry> {
        let program = &args[0];
        let in_bin = places::is_bin_folder(folder);
        let project_tool = self.catalog.project_tool(name);
        let entry = project_tool.or_else(|| self.catalog.lookup(name).filter(|_| in_bin));
        let path = self.files().locate(program, state, true);
        let is_installed = path.as_ref().is_some_and(|path| self.is_installed_tool(program, path));
        self.own_part().into_iter().for_each(|part| part.runs_own_file |= !is_installed);
        // A tool's own wrapper script would only show how it downloads the tool.
        let is_as_catalogued = project_tool.is_some()
            && !path.as_ref().is_some_and(|path| self.changes.is_written(path));
        match path.filter(|path| entry.is_none() && self.places.zone(path) == Zone::Outside) {
            Some(_) => self.add(runs_unknown(program.text()), &program.span),
            None => self.add(runs(program.text()), &program.span),
        }
        if in_bin && entry.is_none() {
            self.guess(Guess::Tool, args, state);
        }
        if !is_as_catalogued
            && !self.executable(program, &args[1..], state)
            && !in_bin
            && entry.is_none()
        {
            self.guess(Guess::OwnProgram, args, state);
            self.guess_from_namesake(name, args, state);
        }
        entry
    }

    fn uncatalogued(&mut self, args: &[Arg], state: State) -> Flow {
        self.report.unseen += 1;
        self.note_call(args, None, &state);
        for arg in &args[1..] {
            self.files().may_use(arg, &state);
        }
        // The first operand may well be a subcommand.
        self.note_operands(args[1..].iter().filter(|arg| !arg.text().starts_with('-')).skip(1));
        self.print(Value::unknown());
        state.into()
    }

    pub fn catalogued(&mut self, entry: &'static Entry, args: &[Arg], outer: State) -> Flow {
        let mut usage = usage_of(entry, args);
        drop_posting_of_queries(&mut usage);
        let mut state = outer.clone();
        for folder in usage.with_role(&[Role::Chdir]) {
            state = state.in_folder(self.files().resolve(folder, &state, true));
        }
        self.note_call(args, Some(&usage.invocation), &state);
        let is_operand =
            |arg: &Arg| usage.invocation.operands.iter().any(|&index| args[index].span == arg.span);
        let first = usage.uses.iter().take(64);
        let operands = first.filter(|(role, arg, _)| is_interchangeable(*role) && is_operand(arg));
        self.note_operands(operands.map(|(_, arg, _)| arg));

        self.note_free_text(&usage);
        self.note_new_worktree(&usage, &state);
        let first_effect = self.part().effects.len();
        self.declared_effects(&usage, &state);
        let declared = first_effect..self.part().effects.len();
        self.files().use_paths(&usage, &state);
        let losses = self.use_git(&usage, &state);
        self.attach_losses(first_effect, losses, &usage, &state);
        self.changes.has_rewritten |=
            usage.has(Trait::RewritesFolder) && usage.invocation.language.is_some();
        self.use_remotes(&usage, &state);
        self.use_code(&usage, &state);
        self.use_install_scripts(&usage, declared.clone(), &state);
        self.use_judged_text(&usage, &state);
        let mut after = outer;
        self.use_variables(&usage, &mut after);
        self.changes.acts_elsewhere &= self.scope.elsewhere;
        match self.use_commands(&usage, state.clone()) {
            Some(flow) if usage.has(Trait::SameShell) => return flow,
            Some(_) if usage.has(Trait::Elsewhere) => self.note_if_only_reading(&usage, declared),
            Some(_) => {}
            None => {
                let output = self.output_of(&usage, &state);
                self.print(output);
            }
        }
        self.after_switching(&usage, after)
    }

    /// Gives `ssh host uptime` the action `read`.
    fn note_if_only_reading(&mut self, usage: &Usage, declared: Range<usize>) {
        let is_fed = !matches!(self.scope.input, Input::Inherited);
        if !self.changes.acts_elsewhere
            && !is_fed
            && !usage.has(Trait::Detours)
            && self.scope.origin.is_none()
        {
            let connecting = self.part().effects[declared].iter_mut();
            connecting
                .filter(|it| matches!(it.kind, Kind::Network | Kind::Publish))
                .for_each(|it| it.action = Action::Read);
        }
    }

    pub fn declared_effects(&mut self, usage: &Usage, state: &State) {
        let destinations = self.connections(usage, state);
        for &Declared { kind, action, ref says, cause } in &usage.invocation.declared {
            let (name, cause) = (usage.invocation.names.join(" "), &usage.args[cause].span);
            let says = match kind {
                _ if !says.is_empty() => says.clone(),
                Kind::Write => format!("changes files with {name}"),
                _ => format!("runs {name}"),
            };
            let action =
                if action == Action::Fetch && may_upload(usage) { Action::Connect } else { action };
            let on = |target| Effect { action, target, ..Effect::told(kind, &says) };
            match kind {
                Kind::Read => {}
                Kind::Destroy if self.cleans_only_scratch(usage, state) => {
                    let says = "deletes build output or scratch".to_owned();
                    self.files().change_working_folder(action, says, cause, state)
                }
                Kind::Write => self.files().change_working_folder(action, says, cause, state),
                Kind::Network | Kind::Publish | Kind::ForcePush => {
                    for Destination { target, circumstance } in &destinations {
                        self.add(on(target.clone()).under(*circumstance), cause)
                    }
                }
                Kind::System if action == Action::Signal => {
                    self.add(on(self.signalled(usage, state)), cause)
                }
                // An install that the project declares has always set up its hooks.
                Kind::System if usage.has(Trait::SetsUpHooks) && self.scope.installing => {
                    self.add(on(Target::Unnamed).under(Some(Circumstance::Declared)), cause)
                }
                Kind::Run => self.add(on(Target::Program(name)), cause),
                _ => self.add(on(Target::Unnamed), cause),
            }
        }
    }

    /// Gives what a command loses as a whole to its effects from `first` on that stand for that.
    fn attach_losses(&mut self, first: usize, mut losses: Vec<Loss>, usage: &Usage, state: &State) {
        if usage.has(Trait::RewritesFolder) && !self.scope.elsewhere {
            losses.extend(state.real_cwd().map(|cwd| Loss::Rewritten(cwd.to_owned())));
        }
        let effects = &mut self.part().effects[first..];
        // On another machine, nothing is saved.
        if usage.has(Trait::DestroysPaths) && !effects.iter().any(|it| it.kind == Kind::Publish) {
            let of_paths =
                effects.iter().flat_map(|effect| effect.losses.as_deref().unwrap_or_default());
            losses.extend(of_paths.cloned());
        }
        if losses.is_empty() {
            return;
        }
        let is_open = |effect: &&mut Effect| effect.losses.is_none();
        let gravest = effects.iter_mut().filter(is_open).map(|effect| effect.kind);
        let gravest =
            gravest.filter(|kind| matches!(kind, Kind::Write | Kind::Run | Kind::Destroy)).max();
        let losses: Arc<[Loss]> = losses.into();
        for effect in effects.iter_mut().filter(is_open).filter(|it| Some(it.kind) == gravest) {
            effect.losses = Some(losses.clone());
        }
    }

    fn use_variables(&mut self, usage: &Usage, state: &mut State) {
        for name in usage.with_role(&[Role::Variable]) {
            match name.as_exact() {
                Some(text) => self.variable_shown(text, &name.span),
                None => self.opaque("prints a variable whose name is computed", &name.span),
            }
        }
        if usage.has(Trait::ShowsGoProxy) {
            self.go_proxy_shown(&usage.subject().span, state);
        }
        let names: Vec<_> = usage.with_role(&[Role::Assign]).collect();
        let takes_a_line = names.len() == 1 && usage.has(Trait::AssignsLine);
        for name in names {
            let value = if takes_a_line { self.scope.input.line() } else { Value::unknown() };
            self.assign_to(name, vec![value], state);
        }
    }

    fn note_operands<'w>(&mut self, operands: impl Iterator<Item = &'w Arg>) {
        let spans = operands.map(|arg| self.scope.within_part(&arg.span)).collect();
        if let Some(part) = self.own_part() {
            part.operands = spans;
        }
    }

    /// Notes the words that are a message or a title.
    fn note_free_text(&mut self, usage: &Usage) {
        const FLAGS: &str =
            "-m -am --message -t --title -b --body --description --notes --subject --comment";
        let values =
            usage.invocation.uses.iter().filter(|used| used.role == Role::Text && used.offset == 0);
        let is_prose = |at: &usize| {
            let (flag, written) =
                (usage.args[at - 1].text(), self.scope.frame.slice(&usage.args[*at].span));
            !usage.invocation.operands.contains(at)
                && is_listed(FLAGS, flag)
                && (flag.starts_with("--") || written.starts_with(['"', '\'']))
        };
        let words = values.map(|used| used.words.start).filter(is_prose);
        let spans = words.map(|at| self.scope.within_part(&usage.args[at].span)).collect();
        if let Some(part) = self.own_part() {
            part.free_text = spans;
        }
    }

    pub fn note_call(&mut self, args: &[Arg], invocation: Option<&Invocation>, state: &State) {
        let mut words: Vec<_> = args.iter().map(|arg| arg.text().to_owned()).collect();
        words[0] = words[0].rsplit('/').next().unwrap_or_default().to_owned();
        let (names, flags, operands) = match invocation {
            Some(Invocation { names, flags, operands, .. }) => (
                names.iter().map(|name| name.trim_start_matches("./").to_owned()).collect(),
                flags.clone(),
                operands.iter().map(|&index| words[index].clone()).collect(),
            ),
            None => {
                let operands = words[1..].iter().filter(|word| !word.starts_with('-'));
                (words[..1].to_vec(), Vec::new(), operands.cloned().collect())
            }
        };
        let in_file = self.scope.origin.is_some();
        let globs = args.iter().enumerate().filter(|_| in_file);
        let call = Call {
            words,
            globs: globs.filter_map(|(at, arg)| Some((at, arg.glob.as_deref()?.into()))).collect(),
            names,
            entry: invocation.map(|it| it.program),
            traits: invocation.map(|it| it.traits).unwrap_or_default(),
            flags,
            operands,
            cwd: state.real_cwd().map(Into::into),
            in_file,
            is_elsewhere: self.scope.elsewhere,
            is_certain: !self.scope.elsewhere && args.iter().all(|arg| arg.as_exact().is_some()),
        };
        let calls = &mut self.part().calls;
        if calls.last() != Some(&call) {
            push_tightly(calls, call);
        }
        let index = calls.len() - 1;
        self.scope.origin.iter_mut().for_each(|place| place.call = Some(index));
    }
}
