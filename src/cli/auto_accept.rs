//! `auto-accept`: its status, its overrides for a session, and a trial of one command.

use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use clap::{Subcommand, ValueEnum};

use super::output::table;
use crate::credentials::Masker;
use crate::gate::{Context, Gate, Request, second_opinion};
use crate::model::{AutoAccept, Stance};
use crate::policy::{Strictness, Verdict};
use crate::store::session::SessionState;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<AutoAcceptTask>,
}

#[derive(Subcommand)]
enum AutoAcceptTask {
    /// Show whether it is on, and with which model; the default
    Status,
    /// Turn it on or off for this session
    Session {
        #[arg(default_value = "status")]
        change: SwitchChange,
    },
    /// Set how much the model may approve in this session
    Strictness {
        #[arg(default_value = "status")]
        change: StrictnessChange,
    },
    /// Show what the model makes of a command, even while auto-accept is off. Nothing is run
    Test {
        /// Several words are joined with spaces
        #[arg(required = true, trailing_var_arg = true)]
        command: Vec<String>,
    },
}

#[derive(Clone, ValueEnum)]
enum SwitchChange {
    Status,
    On,
    Off,
    Clear,
}

#[derive(Clone, ValueEnum)]
enum StrictnessChange {
    Status,
    Strict,
    Permissive,
    Clear,
}

pub fn run(Args { action }: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let switch = |to| change_session(&gate, |state| state.auto_accept = to);
    let level = |to| change_session(&gate, |state| state.strictness = to);
    match action.unwrap_or(AutoAcceptTask::Status) {
        AutoAcceptTask::Test { command } => return test(&gate, &command.join(" ")),
        AutoAcceptTask::Session { change: SwitchChange::On } => switch(Some(true))?,
        AutoAcceptTask::Session { change: SwitchChange::Off } => switch(Some(false))?,
        AutoAcceptTask::Session { change: SwitchChange::Clear } => switch(None)?,
        AutoAcceptTask::Strictness { change: StrictnessChange::Strict } => {
            level(Some(Strictness::Strict))?
        }
        AutoAcceptTask::Strictness { change: StrictnessChange::Permissive } => {
            level(Some(Strictness::Permissive))?
        }
        AutoAcceptTask::Strictness { change: StrictnessChange::Clear } => level(None)?,
        AutoAcceptTask::Status
        | AutoAcceptTask::Session { change: SwitchChange::Status }
        | AutoAcceptTask::Strictness { change: StrictnessChange::Status } => {}
    }
    status(&gate)
}

fn change_session(gate: &Gate, change: impl FnOnce(&mut SessionState)) -> Result<()> {
    let session = gate.session().context("there is no session; name one with --session")?;
    session.update(&gate.places.cwd, change)
}

fn status(gate: &Gate) -> Result<String> {
    let session = gate.session().map(|session| session.read()).transpose()?.unwrap_or_default();
    let configured = AutoAccept::new(&gate.settings, &SessionState::default());
    let on_or_off = |is_on| if is_on { "on" } else { "off" }.to_owned();
    let overridden = |configured: String, for_session: Option<String>| match for_session {
        Some(value) => format!("{value} for this session ({configured} in the settings)"),
        None => configured,
    };
    let (strictness, for_session) =
        (configured.strictness, session.strictness.map(|it| it.to_string()));
    let model = configured.usable_model(&gate.places);
    Ok(table(&[
        [
            "auto-accept".into(),
            overridden(on_or_off(configured.enabled), session.auto_accept.map(on_or_off)),
        ],
        ["strictness".into(), overridden(strictness.to_string(), for_session)],
        ["model".into(), model.unwrap_or_else(|why| format!("not usable: {why:#}"))],
        ["time-out".into(), format!("{} ms", configured.timeout.as_millis())],
        ["rm guard".into(), on_or_off(gate.settings.rm_guard.enabled)],
    ]))
}

fn test(gate: &Gate, line: &str) -> Result<String> {
    ensure!(!line.trim().is_empty(), "the command is empty");
    let judgement = gate.judge(line)?;
    let (verdict, masker) = (judgement.decision.verdict, Masker::for_quotes_from(line));
    if verdict != Verdict::Ask {
        let ground = masker.mask(&judgement.chief_ruling().ground);
        return Ok(format!("{}\nno model was asked, as {ground} decides\n", verdict));
    }
    let mut auto_accept = second_opinion::auto_accept(gate)?;
    auto_accept.enabled = true;
    let started = Instant::now();
    let review = second_opinion::review(gate, &Request::default(), &[judgement], &auto_accept)
        .context("no model is on")?;
    let result = match review.stance() {
        Stance::Allow => "allow",
        Stance::Ask => "review",
        Stance::Deny => "block",
    };
    let (note, took) = (masker.mask(&review.note()), started.elapsed().as_millis());
    Ok(format!("{result}\n{note} ({took} ms)\n"))
}
