//! Commands within commands: substitutions, wrappers, `sh -c` and `xargs`.

use std::rc::Rc;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{
    Arg, Dialect, Flow, Frame, HOLE, Input, State, UNSPELLED, Usage, Value, values_of, with_items,
};
use crate::analysis::programs::launch::Launch;
use crate::analysis::words::expand::WORD_COST;
use crate::catalog::{Role, Trait};
use crate::effect::{Circumstance, Effect, Kind, Span};
use crate::syntax::{self, MOST_NESTING};

impl Analyzer<'_> {
    /// Runs `work` one level further in.
    pub fn deeper(
        &mut self,
        cause: &Span,
        state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if self.scope.depth >= MOST_NESTING {
            self.budget.exhaust();
            self.report_whole(cause.clone(), Kind::Opaque, &syntax::too_deep());
            return state.into();
        }
        self.scoped(|this| {
            this.scope.depth += 1;
            (this.scope.testing, this.scope.redirecting) = (false, false);
            work(this, state)
        })
    }

    /// Follows the commands of `frame`, which share the current input.
    pub fn follow(&mut self, frame: Rc<Frame>, cause: &Span, state: State) -> Flow {
        // Parsing takes far more time and memory than copying text does.
        if !self.may_parse(&frame.source) || !self.budget.afford(8 + frame.source.len() / 2) {
            return state.into();
        }
        self.deeper(cause, state, |this, state| {
            let source = frame.source.clone();
            this.scope.frame = frame;
            this.scope.input = this.scope.input.clone().shared();
            this.sequence(syntax::parse(&source), vec![state])
        })
    }

    /// What `$(text)` prints.
    pub fn substitution(&mut self, text: &str, span: &Span, state: &State) -> Value {
        let frame = self.scope.frame.nest(text, span);
        let (_, output) = self.capture(|this| {
            this.subshell(vec![state.clone()], |this, _| this.follow(frame, span, state.clone()))
        });
        // `$(< file)` prints the file.
        if text.trim_start().starts_with('<') { Value::unknown() } else { output }
    }

    pub fn shell_text(&mut self, text: &Arg, state: State) -> Flow {
        if text.value.as_code().is_none() {
            let effect =
                Effect::told(Kind::Opaque, "runs shell text that is only known when it runs");
            let activates = text.value == Value::activation() && !self.scope.elsewhere;
            self.add(effect.under(activates.then_some(Circumstance::Toolchain)), &text.span);
            self.print(Value::unknown());
        }
        // What is known of it may still be forbidden.
        if text.value.is_wholly_computed() {
            return state.into();
        }
        self.follow(self.scope.frame.nest(text.text(), &text.span), &text.span, state)
    }

    /// A command whose words are known already, as a part of its own.
    pub fn wrapped(
        &mut self,
        args: &[Arg],
        state: State,
        launch: Launch,
        same_shell: bool,
    ) -> Flow {
        let spans = args.iter().map(|arg| &arg.span).filter(|span| !span.is_empty());
        let span = spans.clone().map(|span| span.start).min().unwrap_or(0)
            ..spans.map(|span| span.end).max().unwrap_or(0);
        if args.is_empty() || !self.budget.afford(WORD_COST * args.len()) {
            return state.into();
        }
        let steered = self.part().steered
            || args.iter().any(|arg| arg.span.is_empty() || arg.as_exact().is_none());
        self.deeper(&args[0].span, state, |this, state| {
            this.in_part(span, |this| {
                this.note_words(args, &state);
                this.own_part().into_iter().for_each(|part| part.steered |= steered);
                let builtin = same_shell.then(|| this.builtin(args, &[], &state)).flatten();
                builtin.unwrap_or_else(|| this.program(args, state, launch))
            })
        })
    }

    /// Follows the commands that a catalogued program runs. `None` if it runs none.
    pub fn use_commands(&mut self, usage: &Usage, state: State) -> Option<Flow> {
        let state =
            if usage.has(Trait::ClearsVariables) { state.with_unknown_variables() } else { state };
        let mut environment = Vec::new();
        for setting in usage.with_role(&[Role::Export]) {
            match setting.text().split_once('=') {
                Some((name, value)) if !name.contains(HOLE) => {
                    environment.push((name.to_owned(), setting.with_text(value)))
                }
                _ if setting.as_exact().is_some() => {}
                _ => self.opaque("sets a variable whose name is computed", &setting.span),
            }
        }
        let mut ran = false;
        let flow = self.with_environment(&environment, state, |this, state| {
            this.scoped(|this| {
                this.scope.elsewhere |= usage.has(Trait::Elsewhere);
                if !usage.has(Trait::SameShell) {
                    (this.scope.in_loop, this.scope.in_function) = (false, false);
                }
                let mut flow = None;
                for (role, first, later) in &usage.uses {
                    flow = this.use_command(usage, *role, first, later, &state).or(flow);
                }
                let reads_shell =
                    usage.has(Trait::StdinCode) && usage.invocation.language.is_none();
                let flow = flow.or_else(|| {
                    reads_shell.then(|| this.shell_from_input(usage, usage.subject(), &state))
                });
                ran = flow.is_some();
                flow.unwrap_or_else(|| state.into())
            })
        });
        ran.then_some(flow)
    }

    fn use_command(
        &mut self,
        usage: &Usage,
        role: Role,
        first: &Arg,
        later: &[Arg],
        state: &State,
    ) -> Option<Flow> {
        let same_shell = usage.has(Trait::SameShell);
        let shell = |name: Option<&Arg>, arguments: &[Arg]| match same_shell {
            true => state.clone(),
            false => state
                .child(name.map(|name| name.value.clone()), values_of(arguments))
                .in_dialect(Dialect::of(usage.invocation.traits)),
        };
        let launch = match role {
            Role::Command => Launch::Direct,
            Role::Tool => Launch::Tool,
            Role::Package => Launch::Package,
            Role::Shell => {
                // After `sh -c TEXT` come `$0` and the arguments.
                let own = usage.args.iter().rposition(|arg| arg.span == first.span);
                let position = own.map_or(0, |at| at + 1);
                let rest = &usage.args[position..];
                return Some(
                    self.shell_text(first, shell(rest.first(), rest.get(1..).unwrap_or_default())),
                );
            }
            Role::ShellWords => {
                let text =
                    Value::joined([first].into_iter().chain(later).map(|arg| &arg.value), " ");
                let span = first.span.start..later.last().unwrap_or(first).span.end;
                return Some(self.shell_text(&Arg::new(text, &span), shell(None, &[])));
            }
            Role::Script if first.text() == "-" => {
                return Some(self.shell_from_input(usage, first, state));
            }
            Role::Script => {
                return Some(self.shell_script(first, shell(Some(first), later), same_shell));
            }
            Role::FindExpression => {
                return Some(self.find(&[std::slice::from_ref(first), later].concat(), state));
            }
            Role::Trap => return Some(self.set_trap(first, usage, state.clone())),
            _ => return None,
        };
        let mut args = [std::slice::from_ref(first), later].concat();
        if usage.has(Trait::AppendsInput) || usage.has(Trait::AppendsFiles) {
            let items = self.items_for(usage, state);
            let placeholder = usage.with_role(&[Role::Placeholder]).last().map(Arg::text);
            let placeholder = placeholder.or(usage.has(Trait::Placeholder).then_some("{}"));
            args = with_items(args, &items, placeholder);
            self.scope.input = Input::Unknown;
            self.scope.conditional = true;
        }
        Some(self.wrapped(&args, state.clone(), launch, same_shell))
    }

    /// What `xargs` or `fd -x` hands to its command.
    fn items_for(&mut self, usage: &Usage, state: &State) -> Vec<Value> {
        if usage.has(Trait::AppendsFiles) {
            let files = self.files().files_found_by(usage, state);
            return vec![files.map_or_else(Value::unknown, Value::one_of)];
        }
        let input = self.scope.input.value();
        let splits_plainly = usage.invocation.flags.iter().all(|flag| *flag == "-r");
        let is_plain = |text: &&str| splits_plainly && !text.contains(['"', '\'', '\\']);
        match input.as_exact().filter(is_plain) {
            Some(text) => text.split_ascii_whitespace().map(Value::exact).collect(),
            None if usage.with_role(&[Role::Read]).next().is_some() => vec![Value::unknown()],
            None => vec![self.scope.input.line()],
        }
    }

    /// A shell that is given no script reads one from its input.
    fn shell_from_input(&mut self, usage: &Usage, shell: &Arg, state: &State) -> Flow {
        let child = state.child(None, Vec::new()).in_dialect(Dialect::of(usage.invocation.traits));
        let input = std::mem::replace(&mut self.scope.input, Input::Unknown);
        match input {
            Input::File(file) => return self.shell_script(&file, child, false),
            // Its commands can read the rest of the script, and so change what the shell sees of it.
            Input::Text(_) => {
                self.add(Effect::told(Kind::Run, "runs a script from its input"), &UNSPELLED)
            }
            _ => self.opaque("runs whatever is piped into it", &UNSPELLED),
        }
        if matches!(&input, Input::Inherited | Input::Unknown)
            || matches!(&input, Input::Pipe(text) if text.is_wholly_computed())
        {
            self.print(Value::unknown());
            return child.into();
        }
        self.shell_text(&Arg::new(input.value(), &shell.span), child)
    }
}
