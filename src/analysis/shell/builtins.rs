//! The builtins that change the shell itself. Those that only have effects are in the catalog.

use std::path::Path;

use super::output::{echoed, formatted};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Flow, Folder, HOLE, Known, State, Value, Variable, merge};
use crate::catalog::names;
use crate::effect::{Effect, Kind};
use crate::host;
use crate::places::without_dots;
use crate::syntax::Assignment;

/// The options of `set` that change nothing that is predicted here.
const PLAIN_OPTIONS: &str = "euxvEC";
const PLAIN_OPTION_NAMES: [&str; 7] =
    ["errexit", "nounset", "pipefail", "xtrace", "verbose", "errtrace", "noclobber"];

impl Analyzer<'_> {
    /// `None` if this is not such a builtin.
    pub fn builtin(
        &mut self,
        args: &[Arg],
        declarations: &[Assignment],
        state: &State,
    ) -> Option<Flow> {
        let (name, rest) = (args[0].as_exact()?, &args[1..]);
        self.doubt_builtin_in_zsh(name, args, state);
        let mut after = state.clone();
        let mut flow = None;
        match name {
            "shift" | "exit" | "return" if rest.len() > 1 => self
                .opaque("has too many arguments, which skips the rest of its line", &rest[1].span),
            "cd" | "pushd" | "popd" => flow = Some(self.change_folder(name, rest, state)),
            "exit" | "return" | "break" | "continue" => flow = Some(self.jump(name, rest, state)),
            "export" | "declare" | "typeset" | "local" | "readonly" => {
                self.declare(args, declarations, &mut after)
            }
            "unset" => self.unset(rest, &mut after),
            "set" => self.set(args, &mut after),
            "shift" => shift(rest, &mut after),
            "dirs" if !rest.is_empty() => {
                // `-c` empties the stack.
                after.edit().pushed.clear();
                self.print(Value::unknown());
            }
            "let" => rest
                .iter()
                .for_each(|arg| self.evaluate_arithmetic(&arg.value, &arg.span, &mut after)),
            "test" | "[" => self.single_brackets(args, state),
            "echo" if rest.iter().take(2).any(|word| word.text() == "-") && state.is_zsh() => {
                self.print(Value::unknown())
            }
            "echo" => self.print(echoed(rest)),
            "printf" => self.printf(rest, &mut after),
            _ => return None,
        }
        self.note_call(args, None, state);
        Some(flow.unwrap_or_else(|| after.into()))
    }

    fn change_folder(&mut self, builtin: &str, args: &[Arg], state: &State) -> Flow {
        let is_option = |arg: &&Arg| builtin == "cd" && matches!(arg.text(), "-L" | "-P" | "--");
        let options = args.iter().take_while(is_option).count();
        let physical =
            args[..options].iter().map(Arg::text).rfind(|&option| option != "--") == Some("-P");
        let mut moved = state.clone();
        let home = || self.values_of("HOME", state).and_then(|values| values.into_iter().next());
        let target = match (builtin, &args[options..]) {
            ("cd", []) => {
                home().and_then(|home| self.folder_at(&Arg::new(home, &(0..0)), false, state))
            }
            ("cd", [arg]) if arg.text() == "-" => state.previous.clone(),
            ("cd" | "pushd", [arg]) if !arg.text().starts_with(['-', '+']) => {
                self.folder_at(arg, physical, state)
            }
            ("popd", []) => moved.edit().pushed.pop().flatten(),
            _ => {
                moved.edit().pushed.clear();
                None
            }
        };
        if builtin != "cd" || args.iter().any(|arg| arg.text() == "-") {
            self.print(Value::unknown());
        }
        let is_sure = target.as_ref().is_some_and(|Folder { real, .. }| {
            let is_temp = self.changes.temp_paths > 0
                && self.changes.created.contains(real)
                && real.to_string_lossy().contains(HOLE);
            (is_temp || host::is_folder(real.join(".")))
                && !self.changes.removed.iter().any(|removed| real.starts_with(removed))
        });
        let shell = moved.edit();
        shell.previous = std::mem::replace(&mut shell.cwd, target);
        if builtin == "pushd" && !args.is_empty() {
            shell.pushed.push(shell.previous.clone());
        }
        Flow { succeeded: vec![moved], failed: Vec::from_iter((!is_sure).then(|| state.clone())) }
    }

    /// Where `cd` goes: it takes `..` off the path as written, unless there is no such folder.
    fn folder_at(&mut self, arg: &Arg, physical: bool, state: &State) -> Option<Folder> {
        if arg.text().is_empty() {
            return state.cwd.clone();
        }
        let real = self.files().resolve(arg, state, true)?;
        let start = state.cwd.as_ref().map_or(Path::new("/"), |cwd| &cwd.logical);
        let logical = without_dots(&start.join(arg.text()));
        if physical || logical == real {
            return Some(Folder { logical: real.clone(), real });
        }
        match self.files().resolve(&arg.with_text(&logical.to_string_lossy()), state, true)? {
            same if same == real => Some(Folder { logical, real }),
            other if host::is_folder(&other) => Some(Folder { logical, real: other }),
            _ => host::is_folder(&real).then(|| Folder { logical: real.clone(), real }),
        }
    }

    fn jump(&mut self, builtin: &str, args: &[Arg], state: &State) -> Flow {
        self.cut_output_short();
        self.run_traps(state);
        match (builtin, args) {
            ("exit", [] | [_]) => {}
            ("return", [] | [_]) if self.scope.in_function => {
                merge(&mut self.left_function, [state.clone()])
            }
            ("break" | "continue", [_, ..])
                if self.scope.in_loop
                    && !matches!(args, [levels] if levels.as_exact() == Some("1")) =>
            {
                merge(&mut self.left_outer_loops, [state.clone()])
            }
            ("break" | "continue", _) if self.scope.in_loop => {
                merge(&mut self.left_loop, [state.clone()])
            }
            _ => return state.clone().into(),
        }
        // Given `--help`, it prints that and carries on.
        match args.iter().all(|arg| arg.value.is_number()) {
            true => Flow::default(),
            false => state.clone().into(),
        }
    }

    fn unset(&mut self, args: &[Arg], state: &mut State) {
        let only_functions = args.first().is_some_and(|arg| arg.text() == "-f");
        for arg in args.iter().filter(|arg| !matches!(arg.text(), "-f" | "-v")) {
            if let Some(function) = state.edit().functions.get_mut(arg.text()) {
                *function = None;
            }
            if only_functions {
                continue;
            }
            let is_local =
                state.locals.iter().any(|local| local == arg.text()) || self.scope.in_function;
            if names::steers_zsh(arg.text()) && state.is_zsh()
                || matches!(arg.text(), "PATH" | "HOME" | "PWD" | "OLDPWD" | "IFS")
                || !arg.as_exact().is_some_and(crate::text::is_name)
            {
                self.opaque("unsets a variable that other commands depend on", &arg.span);
            } else {
                // Unsetting a local can uncover the caller's variable.
                let old = state.variable(arg.text()).cloned().unwrap_or_default();
                let stays = is_local || old.read_only;
                let variable = if stays { old.forgotten() } else { Variable::default() };
                state.set_variable(arg.text(), variable);
            }
        }
    }

    fn set(&mut self, args: &[Arg], state: &mut State) {
        if args.len() == 1 {
            return self.add(Effect::told(Kind::Secret, "prints the environment"), &args[0].span);
        }
        // With `-e` or `-u`, any later command may be the last.
        self.cut_output_short();
        let mut rest = &args[1..];
        while let [option, later @ ..] = rest {
            let Some(letters) =
                option.text().strip_prefix(['-', '+']).filter(|_| option.text() != "--")
            else {
                if option.text() != "--"
                    && option.as_word().certainty > crate::catalog::Certainty::Shaped
                {
                    self.opaque("sets shell options that are computed", &option.span);
                }
                let arguments = if option.text() == "--" { later } else { rest };
                state.edit().arguments =
                    Some(arguments.iter().map(|arg| arg.value.clone()).collect());
                return;
            };
            let name = later.first().filter(|_| letters.ends_with('o'));
            let mut switches = letters.strip_suffix('o').unwrap_or(letters).chars();
            let is_plain = !letters.is_empty()
                && switches.all(|letter| PLAIN_OPTIONS.contains(letter))
                && name.is_none_or(|name| PLAIN_OPTION_NAMES.contains(&name.text()));
            if !is_plain {
                self.opaque("sets a shell option that changes how commands are read", &option.span);
            }
            rest = &later[usize::from(name.is_some())..];
        }
    }

    fn printf(&mut self, args: &[Arg], state: &mut State) {
        match args {
            [option, name, ..] if option.text() == "-v" => {
                self.assign_to(name, vec![Value::unknown()], state)
            }
            [option, rest @ ..] if option.text() == "--" => self.printf(rest, state),
            // `-vname`, `%n` and a computed format can all assign, and so evaluate a subscript.
            [format, rest @ ..] => {
                let hidden =
                    format.value.known == Known::Not && (!rest.is_empty() || format.splits);
                let counts = has_count_conversion(format.text()) && !rest.is_empty();
                if counts || hidden || format.text().starts_with("-v") {
                    self.opaque("gives printf a format that may set variables", &format.span);
                }
                self.print(formatted(format, rest));
            }
            [] => {}
        }
    }
}

/// Whether a format has `%n`, which stores a count in the variable that its argument names.
fn has_count_conversion(format: &str) -> bool {
    let is_modifier = |c: char| !c.is_ascii_alphabetic() && c != '\\' || "hjlLtz".contains(c);
    format.split('%').skip(1).any(|spec| spec.trim_start_matches(is_modifier).starts_with('n'))
}

fn shift(args: &[Arg], state: &mut State) {
    let count = args.first().map_or(Some(1), |arg| arg.as_exact()?.parse::<usize>().ok());
    let arguments = state.edit().arguments.take().zip(count);

    state.edit().arguments = arguments
        .filter(|(arguments, count)| arguments.iter().take(*count).all(Value::is_single))
        .map(|(arguments, count)| arguments.get(count..).map_or(arguments.clone(), <[_]>::to_vec));
}
