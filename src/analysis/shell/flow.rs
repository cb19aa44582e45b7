//! Control flow: follows every path that bash could take through lists, branches, loops and functions.

use std::borrow::Borrow;
use std::mem::take;
use std::rc::Rc;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{
    Arg, Dialect, Flow, Function, HOLE, Input, Known, State, Value, Variable, merge, widen,
};
use crate::catalog::names;
use crate::effect::Processes;
use crate::effect::{Effect, Kind, Span};
use crate::syntax::{Command, Status, Word};
use crate::text::is_digits;

/// Rounds of a loop that are followed exactly, before what keeps changing is taken as unknown.
const EXACT_ROUNDS: usize = 3;
/// A loop over more numbers than this is followed once, for any number.
const MOST_COUNTED: usize = 24;

impl Analyzer<'_> {
    pub fn run(&mut self, command: &Command, states: Vec<State>) -> Flow {
        if !self.budget.afford(1 + states.iter().map(State::size).sum::<usize>() / 4) {
            return Flow::default();
        }
        match command {
            Command::Simple(simple) => {
                self.in_each(states, |this, state| this.simple(simple, state))
            }
            Command::Sequence(commands) => self.sequence(commands, states),
            Command::Chain(first, rest) => self.chain(first, rest, states, Self::run),
            Command::Pipeline(stages) => {
                self.in_each(states, |this, state| this.pipeline(stages, state))
            }
            Command::Subshell(body) => self.subshell(states, |this, states| this.run(body, states)),
            Command::Background(body) => self.background(body, states),
            Command::Timed(body) => {
                let mut flow = self.run(body, states.clone());
                // zsh may time it in a subshell.
                if flow.each().any(|after| !states.contains(after))
                    && states.iter().any(State::is_zsh)
                {
                    flow.add(Flow::either(states));
                }
                flow
            }
            // rable reads `! ! a` as `a`, which has the same outcome.
            Command::Not(body) => {
                let flow = self.run(body, states);
                Flow { succeeded: flow.failed, failed: flow.succeeded }
            }
            Command::If { condition, then, otherwise } => {
                self.choose(condition, then, otherwise, states)
            }
            Command::Loop { condition, continues_on, body } => {
                self.repeat(states, |this, states, done| {
                    let mut tested = this.run(condition, states.clone());
                    let continuing = take(tested.after(*continues_on));
                    merge(done, tested.all());
                    this.branch(body, continuing, &states).all()
                })
            }
            Command::For { head, name, words, body } => {
                self.in_each(states, |this, state| this.for_loop(head, name, words, body, state))
            }
            Command::Case { head, subject, arms, falls_through } => {
                self.case(head, subject, arms, *falls_through, states)
            }
            Command::Function { span, name, body } => {
                self.in_each(states, |this, state| this.define(span, name, body, state))
            }
            Command::Arithmetic(word) => self.evaluate(&word.span, states, |this, state| {
                let expression = this.expand_whole(&word.pieces, &word.span, state);
                this.evaluate_arithmetic(&expression, &word.span, state);
            }),
            Command::Test { span, operands } => {
                self.evaluate(span, states, |this, state| this.double_brackets(operands, state))
            }
            Command::Redirected { span, body, redirects } => self.in_each(states, |this, state| {
                this.redirected_compound(span, redirects, state, |this, state| {
                    this.run(body, vec![state])
                })
            }),
            Command::Unreadable { span, why } => {
                // An installer may carry an archive after its `exit`. Text with a computed stretch, as
                // `eval` may get, is not expected to parse.
                let frame = &self.scope.frame;
                let is_excused =
                    self.scope.unreached || !frame.is_file && frame.source.contains(HOLE);
                if self.scope.origin.is_none() || !is_excused {
                    let effect = Effect::told(Kind::Opaque, why);
                    self.in_part(span.clone(), |this| this.files().add_unread(effect, span));
                }
                self.print(Value::unknown());
                Flow::either(states)
            }
        }
    }

    fn in_each(
        &mut self,
        states: Vec<State>,
        mut work: impl FnMut(&mut Self, State) -> Flow,
    ) -> Flow {
        let conditional = self.scope.conditional;
        self.scope.conditional |= states.len() > 1;
        let mut flow = Flow::default();
        for state in states {
            self.run_traps(&state);
            let mut after = work(self, state);
            after.each().for_each(|state| self.run_traps(state));
            flow.add(after);
        }
        self.scope.conditional = conditional;
        flow
    }

    /// A part that only works out words.
    pub fn evaluate(
        &mut self,
        span: &Span,
        states: Vec<State>,
        mut work: impl FnMut(&mut Self, &mut State),
    ) -> Flow {
        self.in_each(states, |this, mut state| {
            this.in_part(span.clone(), |this| work(this, &mut state));
            state.into()
        })
    }

    /// Runs a command that depends on a condition. One that no path reaches is still part of the line,
    /// so it is judged in the `fallback` states.
    pub fn branch(&mut self, command: &Command, states: Vec<State>, fallback: &[State]) -> Flow {
        self.scoped(|this| {
            this.scope.conditional = true;
            if states.is_empty() {
                this.run(command, fallback.to_vec());
                return Flow::default();
            }
            this.run(command, states)
        })
    }

    pub fn sequence(
        &mut self,
        commands: impl IntoIterator<Item = impl Borrow<Command>>,
        states: Vec<State>,
    ) -> Flow {
        let mut flow = Flow::either(states);
        let mut last_reached = Vec::new();
        for command in commands {
            let states = take(&mut flow).all();
            if states.is_empty() {
                self.scoped(|this| {
                    this.scope.unreached = true;
                    this.branch(command.borrow(), states, &last_reached)
                });
            } else {
                last_reached.clone_from(&states);
                flow = self.run(command.borrow(), states);
            }
            if self.budget.is_spent() {
                break;
            }
        }
        flow
    }

    fn chain(
        &mut self,
        first: &Command,
        rest: &[(Status, Command)],
        states: Vec<State>,
        run_last: fn(&mut Self, &Command, Vec<State>) -> Flow,
    ) -> Flow {
        let mut flow = self.run(first, states.clone());
        for (number, (outcome, command)) in (1..).zip(rest) {
            let run = if number == rest.len() { run_last } else { Self::run };
            let continuing = take(flow.after(*outcome));
            // `cd src && pwd` always prints, if the folder is there.
            let is_certain = !continuing.is_empty() && flow.each().next().is_none();
            let next = match is_certain {
                true => run(self, command, continuing),
                false if continuing.is_empty() => self.branch(command, continuing, &states),
                false => self.scoped(|this| {
                    this.scope.conditional = true;
                    run(this, command, continuing)
                }),
            };
            flow.add(next);
        }
        flow
    }

    /// Runs `work` where its changes to the shell are lost.
    pub fn subshell(
        &mut self,
        states: Vec<State>,
        work: impl FnOnce(&mut Self, Vec<State>) -> Flow,
    ) -> Flow {
        self.scoped(|this| {
            (this.scope.in_loop, this.scope.in_function) = (false, false);
            work(this, states.clone());
        });
        Flow::either(states)
    }

    fn background(&mut self, body: &Command, states: Vec<State>) -> Flow {
        // In `cd web && npm start &`, zsh changes its own folder.
        if let Command::Chain(first, rest) = body
            && states.iter().any(State::is_zsh)
        {
            return Flow::either(self.chain(first, rest, states, Self::background).all());
        }
        let mut flow = self.subshell(states, |this, states| {
            this.scope.forked = true;
            this.run(body, states)
        });
        // Until now `$!` may have been empty.
        let job = Variable { values: vec![Value::ids_of(Processes::Job)], ..Variable::default() };
        for state in flow.each() {
            state.set_variable("!", job.clone());
        }
        flow
    }

    fn pipeline(&mut self, stages: &[Command], state: State) -> Flow {
        let Some((last, earlier)) = stages.split_last() else { return state.into() };
        let upstream = self.changes.sources.len();
        let run = |this: &mut Self, stage: &Command, input: Input, states| {
            this.scope.upstream = matches!(stage, Command::Simple(_)).then_some(upstream);
            this.scope.input =
                if matches!(stage, Command::Simple(_)) { input } else { input.shared() };
            this.scope.forked = true;
            this.run(stage, states)
        };
        let mut input = self.scope.input.clone();
        for stage in earlier {
            let (_, output) = self.capture(|this| {
                this.scope.piped = true;
                this.subshell(vec![state.clone()], |this, states| run(this, stage, input, states))
            });
            input = Input::Pipe(output.into());
        }
        // zsh runs the last stage in the shell itself, where it can change the folder or leave a loop.
        let (flow, output) = self.capture(|this| match state.dialect {
            Dialect::Zsh => run(this, last, input, vec![state.clone()]),
            _ => this.subshell(vec![state.clone()], |this, states| {
                let mut ended = run(this, last, input, states);
                if state.may_be_zsh()
                    && (!matches!(last, Command::Simple(_))
                        || ended.each().next().is_none()
                        || ended.each().any(|after| *after != state))
                {
                    state.note_zsh_differs();
                }
                ended
            }),
        });
        self.print(output);
        // With `pipefail`, an earlier stage decides the outcome.
        Flow::either(flow.all())
    }

    /// One round of a loop: the states in which the next one starts, or the loop is left.
    fn round(
        &mut self,
        work: impl FnOnce(&mut Self) -> Vec<State>,
        done: &mut Vec<State>,
    ) -> Vec<State> {
        let (outer, outer_far) = (take(&mut self.left_loop), take(&mut self.left_outer_loops));
        let mut next = self.scoped(|this| {
            (this.scope.in_loop, this.scope.conditional) = (true, true);
            work(this)
        });
        let mut jumped = std::mem::replace(&mut self.left_loop, outer);
        let far = std::mem::replace(&mut self.left_outer_loops, outer_far);
        merge(&mut self.left_outer_loops, far.iter().filter(|_| self.scope.in_loop).cloned());
        merge(&mut jumped, far);
        merge(done, jumped.iter().cloned());
        merge(&mut next, jumped);
        next
    }

    /// Runs rounds until they lead to no new state.
    fn repeat(
        &mut self,
        mut seen: Vec<State>,
        work: impl Fn(&mut Self, Vec<State>, &mut Vec<State>) -> Vec<State>,
    ) -> Flow {
        let (mut done, mut starting) = (Vec::new(), seen.clone());
        for count in 1.. {
            let mut ended = Vec::new();
            let next = self.round(|this| work(this, starting, &mut ended), &mut done);
            merge(&mut done, ended);
            let before = seen.clone();
            merge(&mut seen, next.iter().cloned());
            if count >= EXACT_ROUNDS {
                widen(&mut seen);
            }
            if seen == before || !self.budget.afford(1) {
                break;
            }
            // A round starts only where the last one ended, unless states have been merged into a new one.
            let is_exact = seen.iter().all(|state| before.contains(state) || next.contains(state))
                && next.iter().all(|state| seen.contains(state));
            starting = if is_exact { next } else { seen.clone() };
        }
        merge(&mut done, seen);
        Flow::either(done)
    }

    fn for_loop(
        &mut self,
        head: &Span,
        name: &str,
        words: &[Word],
        body: &Command,
        mut state: State,
    ) -> Flow {
        let mut items = self.in_part(head.clone(), |this| this.expand_words(words, &mut state));
        if items.len() > MOST_COUNTED
            && items.iter().all(|item| item.as_exact().is_some_and(is_digits))
        {
            items = vec![Arg::new(Value::number(), head)];
        }
        let visit = |this: &mut Self, value: &Value, mut states: Vec<State>| {
            for state in &mut states {
                this.in_part(head.clone(), |this| {
                    this.assign_first(name, value.clone(), head, state)
                });
            }
            this.run(body, states).all()
        };
        let (mut states, mut done) = (vec![state.clone()], Vec::new());
        if items.is_empty() {
            let word = Value::computed(Known::AsWord);
            self.round(|this| visit(this, &word, states.clone()), &mut Vec::new());
        }
        for Arg { value, .. } in &items {
            if self.budget.is_spent() {
                break;
            }
            let starting = if states.is_empty() { vec![state.clone()] } else { states };
            states = match value.known {
                Known::Exactly => self.round(|this| visit(this, value, starting), &mut done),
                _ => self.repeat(starting, |this, states, _| visit(this, value, states)).all(),
            };
        }
        merge(&mut done, states);
        Flow::either(done)
    }

    fn define(&mut self, span: &Span, name: &str, body: &Rc<Command>, mut state: State) -> Flow {
        let function = Rc::new(Function { body: body.clone(), frame: self.scope.frame.clone() });
        state.edit().functions.insert(name.into(), Some(function.clone()));
        if self.scope.origin.is_none() {
            let is_hook =
                name == "command_not_found_handle" || names::is_zsh_hook(name) && state.is_zsh();
            if is_hook || self.catalog.lookup(name).is_some() {
                let why = format!("changes what `{name}` means from now on");
                self.report_whole(span.clone(), Kind::Opaque, &why);
            }
            // The shell may outlive the line, so the body counts even if nothing here calls it.
            let arguments = vec![Value::computed(Known::AsWord); 9];
            self.capture(|this| {
                this.call(&Arg::exact(name, span), Some(&function), arguments, state.clone())
            });
        }
        state.into()
    }

    pub fn call(
        &mut self,
        name: &Arg,
        function: Option<&Function>,
        arguments: Vec<Value>,
        mut state: State,
    ) -> Flow {
        let key = format!("{}()", name.text());
        let Some(function) = function.filter(|_| !self.following.contains(&key)) else {
            let (kind, summary) = match function {
                Some(_)
                    if self.scope.forked
                        && self.following.last() == Some(&key)
                        && !self.scope.conditional =>
                {
                    (Kind::Disaster, "starts copies of itself without end")
                }
                _ => (Kind::Opaque, "calls a function that cannot be followed"),
            };
            self.report_whole(name.span.clone(), kind, summary);
            return state.into();
        };
        let caller = state.clone();
        let shell = state.edit();
        (shell.arguments, shell.locals) = (Some(arguments), Vec::new());
        let outer_returns = take(&mut self.left_function);
        self.following.push(key);
        let mut flow = self.deeper(&name.span, state, |this, state| {
            this.scope.frame = function.frame.clone();
            (this.scope.in_function, this.scope.in_loop, this.scope.forked) = (true, false, false);
            this.run(&function.body, vec![state])
        });
        self.following.pop();
        flow.add(Flow::either(std::mem::replace(&mut self.left_function, outer_returns)));
        for state in flow.each() {
            for local in std::mem::replace(&mut state.edit().locals, caller.locals.clone()) {
                state.uncover(&local, &caller);
            }
            state.edit().arguments.clone_from(&caller.arguments);
        }
        flow
    }
}
