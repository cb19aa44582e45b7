//! `run`: checks a command, then becomes it.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context as _, Result, ensure};

use super::input::{ensure_readable, read_input, read_text};
use super::output::Exit;
use super::{ci, enter, explain};
use crate::confine::{self, Support};
use crate::gate::{Channels, Context, Gate, Outcome, Permit, Request};
use crate::os;
use crate::store::log::Decider;
use crate::syntax::Shell;
use crate::text::shell_join;

#[derive(clap::Args)]
#[group(id = "run")]
pub struct Args {
    /// Have the kernel hold the command to the effects that were allowed (Linux)
    #[arg(long)]
    confine: bool,
    /// Ask nobody: refuse what needs a person
    #[arg(long)]
    no_prompt: bool,
    /// Stop shell text at the first command that fails, as `bash -e -o pipefail` does
    #[arg(short, long)]
    errexit: bool,
    /// Even a single argument is a program, and not shell text
    #[arg(long, conflicts_with_all = ["text", "file", "stdin"])]
    argv: bool,
    #[command(flatten)]
    source: CommandSource,
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
struct CommandSource {
    /// Run this shell text, as make asks of its SHELL
    #[arg(short = 'c', value_name = "CMD", allow_hyphen_values = true)]
    text: Option<String>,
    /// Run the shell text in this file, as a CI step asks of its shell
    #[arg(long, value_name = "SCRIPT")]
    file: Option<PathBuf>,
    /// Read the shell text from standard input
    #[arg(long)]
    stdin: bool,
    /// Shell text, or a program and its arguments
    #[arg(last = true)]
    command: Vec<String>,
}

impl Args {
    fn is_direct(&self) -> bool {
        self.argv || self.source.command.len() > 1
    }

    fn line(&self) -> Result<String> {
        let CommandSource { text, file, stdin, command } = &self.source;
        match file {
            Some(file) => os::open_regular(file)
                .map_err(Into::into)
                .and_then(read_text)
                .with_context(|| format!("--file {}", file.display())),
            None if *stdin => read_input(),
            None if self.is_direct() => Ok(shell_join(command)),
            None => Ok(text.as_ref().or(command.first()).cloned().unwrap_or_default()),
        }
    }

    /// Bash gets the text that was judged and not its file, which could change as it runs.
    fn program(&self, permit: &Permit) -> Command {
        if self.is_direct() && !permit.is_edited() {
            let mut program = Command::new(&self.source.command[0]);
            program.args(&self.source.command[1..]);
            return program;
        }
        let mut bash = Command::new("bash");
        // With a socket as its input, as Node gives it, bash would read `~/.bashrc`.
        bash.arg("--norc").args(["-e", "-o", "pipefail"].iter().filter(|_| self.errexit));
        bash.args(["-c", "--", permit.command()]).args(&self.source.file);
        bash
    }
}

/// Returns only if the command did not start.
pub fn run(args: Args, context: &Context) -> Result<Exit> {
    ensure!(context.shell == Shell::Bash, "`run` runs bash only; use `check` for another shell");
    let line = args.line()?;
    ensure_readable(&line)?;
    let gate = Gate::open(context)?;
    let is_confined = args.confine || gate.settings.confine.enabled;
    let support = is_confined.then(|| Support::probe_for(gate.required_level()));
    let outcome = gate.decide(&Request {
        readings: vec![line],
        channels: Channels::everywhere(!args.no_prompt),
        shortfall: support.as_ref().and_then(|support| gate.shortfall(support)),
        is_confined: support.as_ref().is_some_and(Support::can_confine),
        is_nested: confine::is_in_force(),
        ..Request::default()
    })?;
    explain::report_aside(&gate, outcome.answer());
    let Outcome::Allowed(permit) = outcome else {
        ci::refuse(outcome.answer(), args.source.stdin || args.source.file.is_some());
        return Ok(Exit::NotRun);
    };

    let mut program = args.program(&permit);
    if context.cwd.is_some() {
        program.current_dir(&gate.places.cwd).env("PWD", &gate.places.cwd);
    }
    let ticket = support
        .as_ref()
        .filter(|it| it.can_confine())
        .map(|_| gate.ticket(permit.answer(), permit.answer().by == Decider::Person));
    Ok(match ticket {
        Some(ticket) => enter::start(program, &gate, &ticket),
        None => enter::become_it(program),
    })
}
