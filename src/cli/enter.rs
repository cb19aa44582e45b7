//! `enter`, which an agent's shell calls to start again within its boundary, and the launch that `run` shares with it.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command};

use anyhow::{Context as _, Result, ensure};

use super::output::{Exit, warn};
use crate::agents::launcher::{GUARD, command_in};
use crate::config::{KEYS, Type};
use crate::confine::{Ended, Launch, Level, Refusal, Retry, Support, Ticket, Tickets, take_ticket};
use crate::gate::{Context, Gate};
use crate::undo::Staging;
use crate::{host, os};

const MOST_SHOWN: usize = 4;

#[derive(clap::Args)]
#[group(id = "enter")]
pub struct Args {
    /// Without it, the ticket is found by the session and the command
    #[arg(long)]
    ticket: Option<String>,
    /// Tells the shell that it has been started again
    #[arg(long)]
    guard: Option<String>,
    /// The shell and its arguments, the last of which is its script
    #[arg(last = true, required = true)]
    words: Vec<OsString>,
}

pub fn run(args: Args, context: &Context) -> Exit {
    let mut program = Command::new(&args.words[0]);
    program.args(&args.words[1..]).envs(args.guard.iter().map(|value| (GUARD, value)));
    let found = ticket_for(&args, context).and_then(|ticket| {
        let open = |it: Ticket| {
            Ok((
                Gate::open(&Context {
                    root: Some(it.root.clone()),
                    session: it.session.clone(),
                    ..context.clone()
                })?,
                it,
            ))
        };
        ticket.map(open).transpose()
    });
    match found {
        Ok(Some((gate, ticket))) => start(program, &gate, &ticket),
        Ok(None) => become_it(program),
        Err(error) => {
            warn(&format!("Not run: {error:#}"));
            Exit::NotRun
        }
    }
}

/// `None` for a command that the person has typed.
fn ticket_for(args: &Args, context: &Context) -> Result<Option<Ticket>> {
    let places = host::locate(Some("/".as_ref()), Some("/".as_ref()), &[])?;
    if let Some(id) = &args.ticket {
        return take_ticket(&places, id).map(Some);
    }
    let tickets = Tickets::of(
        &places,
        context.session.as_ref().context("there is no ticket and no session")?,
    );
    let command = args.words.last().and_then(|script| command_in(script.to_str()?));
    let ticket = command.map(|command| tickets.take_for(&command)).transpose()?.flatten();
    ensure!(
        ticket.is_some() || !tickets.is_any_waiting(),
        "the gate has not judged this command, while another of the agent's is waiting. If you typed it, try again after the agent's next turn"
    );
    Ok(ticket)
}

/// Returns only if the program did not start.
pub fn become_it(mut program: Command) -> Exit {
    let error = program.exec();
    warn(&format!("cannot run {}: {error}", program.get_program().display()));
    if error.kind() == io::ErrorKind::NotFound { Exit::NotFound } else { Exit::NotRun }
}

/// Runs the program under its ticket, and ends as it does. Returns only if it did not start, or git has failed unnoticed.
pub fn start(mut program: Command, gate: &Gate, ticket: &Ticket) -> Exit {
    let support = Support::probe_for(if ticket.needs_everything {
        Level::Full
    } else {
        gate.required_level()
    });
    let Some(grant) = ticket.grant.as_ref().filter(|_| !support.inherited) else {
        return become_it(program);
    };
    // Only a folder that exists can be hidden, and a socket may appear in this one later.
    let _ = os::create_private_folder(&gate.places.state_folder);
    let tokens = KEYS.iter().filter(|key| key.kind == Type::Token);
    tokens
        .flat_map(|key| key.variables.split_whitespace())
        .for_each(|variable| _ = program.env_remove(variable));
    if !grant.met.is_empty() {
        Retry::update(&gate.places, &ticket.retry_key, |retry| {
            retry.needs.extend(grant.met.iter().cloned())
        });
    }
    // What the text shows has been saved already.
    let saves = grant.runs_code && gate.settings.undo.enabled && gate.places.in_project;
    let staging = saves.then(|| {
        Staging::new(&gate.places, &gate.settings.undo, &ticket.shown, ticket.session.as_deref())
    });
    let ended =
        match support.launch(Launch { program, places: &gate.places, ticket, grant, staging }) {
            Ok(ended) => ended,
            Err(error) => {
                warn(&format!("Not run: confinement could not be set up: {error:#}"));
                return Exit::NotRun;
            }
        };
    explain(&ended, gate, ticket);
    let has_git_failed =
        ended.refusals.iter().any(|it| matches!(it, Refusal::Guarded { by_git: true, .. }));
    match (ended.status.code(), ended.status.signal()) {
        (Some(0), _) if has_git_failed => Exit::NotRun,
        (code, signal) => {
            _ = signal.map(signal_hook::low_level::emulate_default_handler);
            process::exit(code.or(signal.map(|signal| 128 + signal)).unwrap_or(Exit::NotRun as i32))
        }
    }
}

/// One line for the caller, and a record from which the retry asks a person.
fn explain(Ended { status, refusals }: &Ended, gate: &Gate, ticket: &Ticket) {
    // Many programs fall back to copying.
    let refusals = Vec::from_iter(
        refusals
            .iter()
            .filter(|it| !status.success() || !matches!(it, Refusal::CrossesMounts(_)))
            .take(MOST_SHOWN),
    );
    if refusals.is_empty() {
        return;
    }
    let mut needs = Vec::from_iter(refusals.iter().filter_map(|refusal| refusal.need()));
    // In `make | tail`, the exit code does not show a failure.
    needs.retain(|_| !status.success() || ticket.has_several_parts);
    if !needs.is_empty() {
        Retry::update(&gate.places, &ticket.retry_key, |retry| {
            needs.retain(|need| !status.success() || !retry.asked.contains(need));
            retry.needs.extend(needs.iter().cloned());
        });
    }
    let causes =
        Vec::from_iter(refusals.iter().map(|refusal| refusal.describe(&gate.places))).join("; ");
    let remedy = if needs.is_empty() {
        ""
    } else {
        " If that is needed, run the same command again, and a person is asked to allow it."
    };
    warn(&crate::text::visible_line(&crate::credentials::mask(&format!(
        "confinement refused {causes}.{remedy}"
    ))));
}
