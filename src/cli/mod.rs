//! The command line: one file for each subcommand, and one place where results become exit codes.

mod approve;
mod auto_accept;
mod check;
mod ci;
mod context;
mod debug;
mod enter;
mod explain;
mod generalize;
mod help;
mod hook;
mod import;
mod init;
mod input;
mod install;
mod log;
mod output;
mod profile;
mod progress;
mod prompts;
mod replay;
mod run;
mod session;
mod session_report;
mod suggest;
mod test_notify;
mod trust;
mod undo;
mod whitelist;

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args as _, CommandFactory as _, FromArgMatches as _, Parser, Subcommand};

use crate::credentials::mask;
use crate::notify;
use crate::text::visible;
use output::{Exit, warn};

const EXIT_CODES: &str = "\
Exit codes of check:
  0  run the command as given
  1  do not run it; stderr says why
  2  bad usage, bad settings or an internal fault; do not run it
  3  the person edited it; run what is on stdout instead";

/// Works out what a shell command does, then allows it, blocks it or asks a person
#[derive(Parser)]
#[command(name = "bash-confirm", version, after_help = EXIT_CODES)]
pub struct Cli {
    #[command(subcommand)]
    command: Task,
    #[command(flatten)]
    context: context::Args,
}

#[derive(Subcommand)]
// Only the subcommand that is used gets built.
#[command(defer = true)]
enum Task {
    /// Decide whether a command may run, asking a person if need be
    #[command(after_help = EXIT_CODES)]
    Check(check::Args),
    /// Check a command, then run it; a refusal exits 126
    Run(run::Args),
    /// Show each part of a command, its effects, and what decides them
    Explain(input::CommandArgs),
    /// Put back what a command destroyed
    Undo(undo::Args),
    /// Answer, in this terminal, the checks that have none
    Approve,
    /// Put the gate in front of coding agents
    Install(install::Args),
    /// Take the gate away from coding agents
    Uninstall(install::Args),
    /// Answer an agent's hook; `install` sets this up
    Hook(hook::Args),
    /// Set everything up: a profile, your agents' rules, and their hooks
    Init(init::Args),
    /// Show what the gate would have said in your past sessions
    Replay(replay::Args),
    /// Turn your agents' permission rules into the gate's
    Import(import::Args),
    /// Show the profile in force, or set it
    Profile(profile::Args),
    /// List and change the commands that are always accepted
    Whitelist(whitelist::Args),
    /// Accept this project's settings and whitelist, and show what has changed in them
    Trust(trust::Args),
    /// Withdraw trust from this project's settings and whitelist
    Untrust,
    /// Show and change what is allowed for a session
    Session(session::Args),
    /// Show past decisions
    Log(log::Args),
    /// Propose the rules that would have saved the most questions
    Suggest(suggest::Args),
    /// Have a model propose patterns in place of exact whitelist entries
    SuggestGeneralize(generalize::Args),
    /// Show, change or try the model that may approve commands in a person's place
    AutoAccept(auto_accept::Args),
    /// Show the settings in force, where each comes from, and anything wrong
    Debug,
    /// Send a Telegram message now, to check the settings
    TestNotify,
    #[command(hide = true)]
    Enter(enter::Args),
    #[command(name = notify::SUBCOMMAND, hide = true)]
    Worker,
}

/// Returns the exit code.
pub fn main() -> i32 {
    // A panic's message can quote the command, and with it a credential.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        warn(&format!("internal fault at {place}; the command must not run"));
    }));
    let exit = std::panic::catch_unwind(|| match parse() {
        Ok(cli) => run(cli).unwrap_or_else(|error| {
            warn(&format!("{error:#}"));
            Exit::Fault
        }),
        Err(usage) if usage.use_stderr() => {
            let _ = write!(io::stderr(), "{}", visible(&mask(&usage.to_string())));
            Exit::Fault
        }
        Err(help) => help.print().map_or(Exit::Fault, |()| Exit::Success),
    });
    exit.unwrap_or(Exit::Fault) as i32
}

/// Building every subcommand's definition takes as long as judging a command, so those that run before
/// each command are first tried alone. Errors and help come from the whole definition.
fn parse() -> Result<Cli, clap::Error> {
    fn alone<A: clap::Args>(subcommand: fn(A) -> Task) -> Option<Cli> {
        let definition = context::Args::augment_args(A::augment_args(clap::Command::new("")));
        let mut matches = definition.try_get_matches_from(std::env::args_os().skip(1)).ok()?;
        let command = subcommand(A::from_arg_matches_mut(&mut matches).ok()?);
        Some(Cli { command, context: context::Args::from_arg_matches_mut(&mut matches).ok()? })
    }
    let quick = match std::env::args_os().nth(1).unwrap_or_default().to_str() {
        Some("check") => alone(Task::Check),
        Some("hook") => alone(Task::Hook),
        Some("enter") => alone(Task::Enter),
        Some("run") => alone(Task::Run),
        _ => None,
    };
    quick.map_or_else(
        || Cli::from_arg_matches_mut(&mut help::grouped(Cli::command()).try_get_matches()?),
        Ok,
    )
}

fn run(Cli { command, context }: Cli) -> Result<Exit> {
    let context = &match command {
        // A hook answers even a bad context in its agent's own words.
        Task::Hook(args) => hook::run(args, context),
        _ => context.resolve()?,
    };
    let report = match command {
        Task::Hook(_) => unreachable!("a hook never returns"),
        Task::Check(args) => return check::run(args, context),
        Task::Run(args) => return run::run(args, context),
        Task::Enter(args) => return Ok(enter::run(args, context)),
        Task::Explain(args) => explain::run(args, context),
        Task::Undo(args) => undo::run(args, context),
        Task::Install(args) => install::install(&args, context),
        Task::Uninstall(args) => install::uninstall(&args, context),
        Task::Init(args) => init::run(&args, context),
        Task::Replay(args) => replay::run(&args, context),
        Task::Import(args) => import::run(&args, context),
        Task::Profile(args) => profile::run(args, context),
        Task::Whitelist(args) => whitelist::run(args, context),
        Task::Trust(args) => trust::accept(args, context),
        Task::Untrust => trust::withdraw(context),
        Task::Session(args) => session::run(args, context),
        Task::Log(args) => log::run(&args, context),
        Task::Suggest(args) => suggest::run(&args, context),
        Task::Approve => approve::run(context),
        Task::TestNotify => test_notify::run(context),
        Task::Worker => notify::work().map(|()| String::new()),
        Task::SuggestGeneralize(args) => generalize::run(args, context),
        Task::AutoAccept(args) => auto_accept::run(args, context),
        Task::Debug => debug::run(context),
    }?;
    // A reader such as `head` may leave early.
    match io::stdout().write_all(visible(&report).as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(Exit::Success),
    }
}
