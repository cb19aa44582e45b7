//! What commands print, as far as it is known, for when that becomes another command's input or operand.

use std::path::Path;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::budget::LONGEST_COMMAND;
use crate::analysis::known::{
    Arg, HOLE, Input, Known, PROCESS_PATH, State, Usage, Value, any_line, numbered_line,
};
use crate::analysis::programs::signals::{is_pid_file, looked_up};
use crate::catalog::{Prints, Role};
use crate::host;
use crate::places::name_of;

impl Analyzer<'_> {
    /// Runs `work`, and returns what it prints.
    pub fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Value) {
        let outer = self.printed.take();
        let result = self.scoped(|this| {
            this.scope.conditional = false;
            work(this)
        });
        (result, std::mem::replace(&mut self.printed, outer).unwrap_or(Value::exact("")))
    }

    pub fn print(&mut self, output: Value) {
        if output.as_exact() == Some("") {
            return;
        }
        let is_folder = |text: &str| text.starts_with('/') && host::is_folder(text.trim_end());
        let may_be_skipped = self.scope.conditional;
        self.printed = Some(match self.printed.take() {
            None if output.known != Known::Exactly || !may_be_skipped => output,
            None => any_line(output),
            // `$(git rev-parse --show-toplevel || pwd)`
            Some(before) if may_be_skipped && before == output && is_folder(&output.text) => output,
            Some(before) => any_line(before.or(&output)),
        });
    }

    /// What would be printed from here on may not be.
    pub fn cut_output_short(&mut self) {
        let computed = self.printed.take().filter(|printed| printed.known != Known::Exactly);
        self.printed = computed.or(Some(Value::unknown()));
    }

    pub fn input_from(&mut self, file: &Arg) -> Input {
        match self.process_output.take() {
            Some(output) if file.text() == PROCESS_PATH => Input::Pipe(output.into()),
            _ if file.as_exact() == Some("/dev/null") => Input::Text(Value::exact("").into()),
            _ => Input::File(file.clone()),
        }
    }

    /// What a catalogued program prints.
    pub fn output_of(&mut self, usage: &Usage, state: &State) -> Value {
        let line = |path: &Path| Value::exact(format!("{}\n", path.display()));
        let operands = &usage.invocation.operands;
        let only = Some(operands)
            .filter(|operands| operands.len() == 1)
            .map(|operands| &usage.args[operands[0]]);
        let filters_input = usage
            .with_role(&[Role::Read, Role::Search])
            .all(|arg| arg.text() == "-" || arg.span.is_empty() && arg.text() == ".");
        let known = match usage.invocation.prints {
            Prints::Anything => None,
            Prints::Nothing => Some(Value::exact("")),
            Prints::Number => Some(Value::number()),
            Prints::ProcessIds => Some(looked_up(usage).map_or_else(Value::number, Value::ids_of)),
            Prints::Activation => Some(Value::activation()),
            Prints::Input
                if only.is_some_and(|file| is_pid_file(file.text()))
                    && usage.invocation.flags.is_empty() =>
            {
                only.and_then(|file| self.pid_in(file, state))
            }
            Prints::Word => Some(Value::computed(Known::AsWord)),
            Prints::Folder => Some(Value::new(format!("/{HOLE}"), Known::AsWord)),
            Prints::TempPath => self.made_by_mktemp(usage),
            // In the top folder, git prints it as a relative path.
            Prints::GitFolder => {
                state.repository().map(|repository| match repository.git_folder() {
                    folder if folder.parent() == state.real_cwd() => line(".git".as_ref()),
                    folder => line(&folder),
                })
            }
            Prints::Cwd => {
                state.cwd.as_ref().filter(|cwd| cwd.logical == cwd.real).map(|cwd| line(&cwd.real))
            }
            Prints::GitRoot => state.repository().map(|repository| line(&repository.top)),
            Prints::Files | Prints::Listing => {
                self.files().files_found_by(usage, state).map(Value::one_of)
            }
            Prints::Input
                if only.is_some_and(|it| it.as_exact() == Some("/dev/null"))
                    && usage.with_role(&[Role::Read]).count() == 1 =>
            {
                Some(Value::exact(""))
            }
            Prints::Input => filters_input.then(|| self.scope.input.value()),
            Prints::InputLines => filters_input.then(|| self.scope.input.line()),
            Prints::NumberedLines => {
                // With several files, each line starts with a file's name.
                let mut files = usage.with_role(&[Role::Read, Role::Search]);
                let is_file = |arg: &Arg| {
                    let path = self.files().resolve(arg, state, true);
                    path.is_some_and(|path| !host::is_folder(path))
                };
                (files.next().is_some_and(is_file) && files.next().is_none()).then(numbered_line)
            }
            Prints::FirstField => {
                (filters_input && self.scope.input.value() == numbered_line()).then(Value::number)
            }
            Prints::Basename => only
                .and_then(Arg::as_exact)
                .filter(|path| !path.ends_with(['.', '/']))
                .map(|path| line(name_of(path.as_ref()).as_ref())),
            Prints::Dirname => only
                .and_then(Arg::as_exact)
                .filter(|path| !path.ends_with(['.', '/']))
                .map(|path| match path.rsplit_once('/') {
                    None => line(".".as_ref()),
                    Some(("", _)) => line("/".as_ref()),
                    Some((folder, _)) => line(folder.as_ref()),
                }),
            Prints::Realpath => only.and_then(|arg| {
                let is_new_temp = arg.value.known == Known::AsWord
                    && self.changes.created.contains(Path::new(arg.text()));
                match is_new_temp {
                    true => Some(arg.value.clone()),
                    false => arg
                        .as_exact()
                        .and_then(|_| self.files().resolve(arg, state, true))
                        .map(|path| line(&path)),
                }
            }),
        };
        known.unwrap_or_else(Value::unknown)
    }

    fn made_by_mktemp(&mut self, usage: &Usage) -> Option<Value> {
        let template = usage.invocation.operands.first().map(|&at| &usage.args[at]);
        let is_template =
            |arg: &&Arg| arg.span.is_empty() || template.is_some_and(|it| it.span == arg.span);
        let is_in_temp =
            usage.invocation.flags.iter().any(|flag| matches!(*flag, "-t" | "--tmpdir"));
        let folder =
            match (usage.with_role(&[Role::Create]).find(|arg| !is_template(arg)), template) {
                (_, Some(template)) if template.text().contains("..") => return None,
                (Some(folder), _) => Some(Path::new(folder.as_exact()?)),
                (None, Some(template)) if !is_in_temp => {
                    Some(Path::new(template.as_exact()?).parent()?)
                }
                _ => None,
            };
        folder.is_none_or(Path::is_absolute).then(|| self.new_temp_path(folder))
    }

    fn new_temp_path(&mut self, folder: Option<&Path>) -> Value {
        self.changes.temp_paths += 1;
        let folder = folder.or(self.places.temp.as_deref()).unwrap_or("/tmp".as_ref());
        let path = folder.join(format!("tmp.{HOLE}{}", self.changes.temp_paths));
        self.changes.created.insert(path.clone());
        Value::new(path.to_string_lossy().into_owned(), Known::AsWord)
    }
}

/// What `echo` prints.
pub fn echoed(args: &[Arg]) -> Value {
    let no_newline = args.first().is_some_and(|first| first.text() == "-n");
    let words = &args[usize::from(no_newline)..];
    let are_letters = |rest: &str| !rest.is_empty() && rest.chars().all(|c| "neE".contains(c));
    let is_option = |arg: &Arg| arg.text().strip_prefix('-').is_some_and(are_letters);
    let mut output = Value::joined(words.iter().map(|arg| &arg.value), " ");
    // Whether escapes are expanded depends on the options, and on the shell.
    if words.first().is_some_and(is_option) || output.text.contains('\\') {
        return Value::unknown();
    }
    if output.known == Known::Exactly && !no_newline {
        output.text.push('\n');
    }
    output
}

/// What `printf` prints, for formats with no more than `%s`, `\n` and `\t`.
pub fn formatted(format: &Arg, args: &[Arg]) -> Value {
    let Some(format) = format.as_exact().filter(|format| !format.starts_with('-')) else {
        return Value::unknown();
    };
    let plain = format.replace("\\n", "\n").replace("\\t", "\t");
    let stretches: Vec<_> = plain.split("%s").collect();
    if stretches.iter().any(|stretch| stretch.contains(['%', '\\'])) {
        return Value::unknown();
    }
    let (mut output, mut args) = (Value::exact(""), args.iter().peekable());
    loop {
        output.text.push_str(stretches[0]);
        for stretch in &stretches[1..] {
            args.next().inspect(|arg| output.push(&arg.value));
            output.text.push_str(stretch);
        }
        if stretches.len() == 1 || args.peek().is_none() || output.text.len() > LONGEST_COMMAND {
            let is_cut = stretches.len() > 1 && args.peek().is_some();
            return if is_cut { Value::unknown() } else { output };
        }
    }
}
