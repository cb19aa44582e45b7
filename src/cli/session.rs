//! `session`: what is allowed for a session, this one or another.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::table;
use crate::effect::Kind;
use crate::gate::Context;
use crate::places::Places;
use crate::policy::Silenced;
use crate::store::log::{self, Log};
use crate::store::session::{self, Fingerprint, Session, SessionState};
use crate::text::{counted, visible_line};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<SessionTask>,
}

#[derive(Subcommand)]
enum SessionTask {
    /// Show the sessions that were active lately
    List,
    /// Show what is allowed for a session
    Status(Which),
    /// Take back one approval, by its number in `session status`
    Revoke {
        number: usize,
        #[command(flatten)]
        which: Which,
    },
    /// Forget a session's approvals, and ask again
    Reset(Which),
    /// Stop the questions for a session. Blocks, ask rules and tamper still hold
    Off {
        #[command(flatten)]
        which: Which,
        /// Only the questions about this effect
        #[arg(long, value_parser = effect_parser())]
        effect: Vec<Kind>,
    },
    /// Ask again
    On(Which),
}

#[derive(clap::Args, Default)]
struct Which {
    /// A session from `session list`, in place of this one
    id: Option<String>,
}

pub fn effect_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().copied().map(Kind::name))
        .try_map(|name| serde_json::from_value::<Kind>(name.into()))
}

pub fn run(Args { action }: Args, context: &Context) -> Result<String> {
    let places = context.places()?;
    let open = |Which { id }| {
        let session = id.map(|id| Session::new(id, &places)).or_else(|| context.session(&places));
        session.context("there is no session here; name one from `bash-confirm session list`")
    };
    let session = match action.unwrap_or(SessionTask::Status(Which::default())) {
        SessionTask::List => return list(context, &places),
        SessionTask::Status(which) => open(which)?,
        SessionTask::Reset(which) => {
            open(which).and_then(|session| session.reset().map(|()| session))?
        }
        SessionTask::Revoke { number, which } => revoke(open(which)?, number, &places)?,
        SessionTask::On(which) => silence(open(which)?, &places, |_| Silenced::None)?,
        SessionTask::Off { which, effect } => {
            let can_be_off = effect.iter().all(|&kind| kind < Kind::Tamper);
            ensure!(can_be_off, "tamper and disaster cannot be switched off");
            silence(open(which)?, &places, |before| match before {
                _ if effect.is_empty() => Silenced::All,
                Silenced::Effects(kinds) => {
                    let is_off = |kind: &Kind| kinds.contains(kind) || effect.contains(kind);
                    Silenced::Effects(Kind::ALL.iter().copied().filter(is_off).collect())
                }
                _ => Silenced::Effects(effect.clone()),
            })?
        }
    };
    Ok(status(&session.id, &session.read()?))
}

fn revoke(session: Session, number: usize, places: &Places) -> Result<Session> {
    let mut is_there = false;
    session.update(&places.cwd, |state| {
        is_there = (1..=state.commands.len() + state.scopes.len()).contains(&number);
        match number.checked_sub(state.commands.len() + 1) {
            _ if !is_there => {}
            Some(index) => drop(state.scopes.remove(index)),
            None => drop(state.commands.remove(number - 1)),
        }
    })?;
    ensure!(is_there, "there is no approval {number}; see `bash-confirm session status`");
    Ok(session)
}

fn silence(
    session: Session,
    places: &Places,
    change: impl FnOnce(&Silenced) -> Silenced,
) -> Result<Session> {
    session.update(&places.cwd, |state| state.silenced = change(&state.silenced))?;
    Ok(session)
}

fn questions(silenced: &Silenced) -> String {
    match silenced {
        Silenced::None => "on".to_owned(),
        Silenced::All => "off".to_owned(),
        Silenced::Effects(kinds) => format!(
            "off for {}",
            kinds.iter().map(|kind| kind.name()).collect::<Vec<_>>().join(", ")
        ),
    }
}

fn status(id: &str, state: &SessionState) -> String {
    let (id, questions) = (visible_line(id), questions(&state.silenced));
    let mut report = format!("Session {id}: questions are {questions}, {}.\n", approvals(state));
    let lapsed = |scripts: &[Fingerprint]| match scripts.iter().all(Fingerprint::is_current) {
        true => "",
        false => "  (lapsed: its script has changed)",
    };
    let commands =
        state.commands.iter().map(|it| format!("command  {}{}", it.shown, lapsed(&it.scripts)));
    let scopes = state.scopes.iter().map(|(scope, scripts)| {
        let effects: Vec<_> = scope.effects.iter().map(|kind| kind.name()).collect();
        format!(
            "scope    {} ({}){}",
            visible_line(&scope.to_string()),
            effects.join(", "),
            lapsed(scripts)
        )
    });
    for (index, line) in commands.chain(scopes).enumerate() {
        let _ = writeln!(report, "  {}  {line}", index + 1);
    }
    let minutes =
        state.time_left().map(|left| Duration::from_secs(left.as_secs().div_ceil(60) * 60));
    let expiry = minutes.map(humantime::format_duration);
    report + &expiry.map(|left| format!("This expires in {left}.\n")).unwrap_or_default()
}

fn approvals(state: &SessionState) -> String {
    counted(state.commands.len() + state.scopes.len(), "approval")
}

/// A session that holds nothing yet is known only from the log.
fn list(context: &Context, places: &Places) -> Result<String> {
    let mut states = session::live(places);
    let (lines, since) =
        (Log::of(places).read()?, std::time::SystemTime::now() - session::LIFETIME);
    let since = humantime::format_rfc3339_millis(since).to_string();
    let mut known: std::collections::HashSet<_> =
        states.iter().map(|state| state.id.clone()).collect();
    for (record, _) in log::records(&lines).rev().take_while(|(record, _)| *record.time >= *since) {
        if let Some(id) =
            record.session.filter(|id| !known.contains(&**id) && known.insert(id.to_string()))
        {
            let (id, directory) = (id.into_owned(), record.directory.into_owned());
            states.push(SessionState { id, directory, ..SessionState::default() });
        }
    }
    let current = context.session(places).map(|session| session.id);
    let line = |state: &SessionState| {
        let mark = if current.as_ref() == Some(&state.id) { '*' } else { ' ' };
        let directory = places.show_from_home(state.directory.as_ref());
        let summary = format!("questions {}, {}", questions(&state.silenced), approvals(state));
        [format!("{mark} {}", state.id), directory, summary].map(|cell| visible_line(&cell))
    };
    let rows = Vec::from_iter(states.iter().map(line));
    Ok(if rows.is_empty() { "No session has been active lately.\n".into() } else { table(&rows) })
}
