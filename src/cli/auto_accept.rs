//! `auto-accept`: its status, its overrides for a session, and a trial of one command.

use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::{Subcommand, ValueEnum};

use crate::credentials::Masker;
use crate::gate::{Context, Gate};
use crate::model::{AutoAccept, RmGuard, Stance};
use crate::policy::{Strictness, Verdict};
use crate::store::session::State;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Show whether it is on, and with which model; the default
    Status,
    /// Turn it on or off for this session
    Session {
        #[arg(default_value = "status")]
        change: Switch,
    },
    /// Set how much the model may approve in this session
    Strictness {
        #[arg(default_value = "status")]
        change: Level,
    },
    /// Show what the model makes of a command, even while auto-accept is off. Nothing is run
    Test {
        /// Several words are joined with spaces
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<String>,
    },
}

#[derive(Clone, ValueEnum)]
enum Switch {
    Status,
    On,
    Off,
    Clear,
}

#[derive(Clone, ValueEnum)]
enum Level {
    Status,
    Strict,
    Permissive,
    Clear,
}

pub fn run(Args { action }: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let switch = |to| change_session(&gate, |state| state.auto_accept = to);
    let level = |to| change_session(&gate, |state| state.strictness = to);
    match action.unwrap_or(Action::Status) {
        Action::Test { command } => return test(&gate, &command.join(" ")),
        Action::Session { change: Switch::On } => switch(Some(true))?,
        Action::Session { change: Switch::Off } => switch(Some(false))?,
        Action::Session { change: Switch::Clear } => switch(None)?,
        Action::Strictness { change: Level::Strict } => level(Some(Strictness::Strict))?,
        Action::Strictness { change: Level::Permissive } => level(Some(Strictness::Permissive))?,
        Action::Strictness { change: Level::Clear } => level(None)?,
        Action::Status
        | Action::Session { change: Switch::Status }
        | Action::Strictness { change: Level::Status } => {}
    }
    status(&gate)
}

fn change_session(gate: &Gate, change: impl FnOnce(&mut State)) -> Result<()> {
    let session = gate.session().context("there is no session; name one with --session")?;
    session.update(&gate.places.cwd, change)
}

fn status(gate: &Gate) -> Result<String> {
    let session = gate.session().map(|session| session.read()).transpose()?.unwrap_or_default();
    let configured = AutoAccept::new(&gate.settings, &State::default());
    let on_or_off = |is_on| if is_on { "on" } else { "off" };
    let overridden = |configured: &str, for_session: Option<&str>| match for_session {
        Some(value) => format!("{value} for this session ({configured} in the settings)"),
        None => configured.to_owned(),
    };
    Ok(format!(
        "auto-accept  {}\nstrictness   {}\nmodel        {}\ntime-out     {} ms\nrm guard     {}\n",
        overridden(on_or_off(configured.enabled), session.auto_accept.map(on_or_off)),
        overridden(configured.strictness.name(), session.strictness.map(Strictness::name)),
        configured.usable_model(&gate.places).unwrap_or_else(|why| format!("not usable: {why:#}")),
        configured.timeout.as_millis(),
        on_or_off(RmGuard::new(&gate.settings).is_some()),
    ))
}

fn test(gate: &Gate, line: &str) -> Result<String> {
    ensure!(!line.trim().is_empty(), "the command is empty");
    let judgement = gate.judge(line)?;
    let (verdict, masker) = (judgement.decision.verdict, Masker::for_quotes_from(line));
    if verdict != Verdict::Ask {
        let ground = masker.mask(&judgement.chief_ruling().ground);
        return Ok(format!("{}\nno model was asked, as {ground} decides\n", verdict.name()));
    }
    let mut auto_accept = gate.auto_accept()?;
    auto_accept.enabled = true;
    let started = Instant::now();
    let review = gate.review(&[judgement], &auto_accept).context("no model is on")?;
    let result = match review.stance() {
        Stance::Allow => "allow",
        Stance::Ask => "review",
        Stance::Deny => "block",
    };
    Ok(format!(
        "{result}\n{} ({} ms)\n",
        masker.mask(&review.note()),
        started.elapsed().as_millis()
    ))
}
