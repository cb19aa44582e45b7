//! `session`: what is allowed for a session, this one or another.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};
use clap::Subcommand;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::output::table;
use super::session_report;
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
    /// Show what is allowed for a session, and what happened in it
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
    /// A session from `session list`, or the start of its id, in place of this one
    id: Option<String>,
}

pub fn effect_parser() -> impl TypedValueParser<Value = Kind> {
    PossibleValuesParser::new(Kind::ALL.iter().copied().map(Kind::name))
        .try_map(|name| serde_json::from_value::<Kind>(name.into()))
}

pub fn run(Args { action }: Args, context: &Context) -> Result<String> {
    let places = context.places()?;
    let open = |Which { id }| {
        let known = |id: String| {
            full_id(&id, &places)?.with_context(|| {
                format!(
                    "no session starts with {}; see `bash-confirm session list`",
                    visible_line(&id)
                )
            })
        };
        let session = id
            .map(known)
            .transpose()?
            .map(|id| Session::new(id, &places))
            .or_else(|| context.session(&places));
        session.context("there is no session here; name one from `bash-confirm session list`")
    };
    let mut remarks = String::new();
    let session = match action.unwrap_or(SessionTask::Status(Which::default())) {
        SessionTask::List => return list(context, &places),
        SessionTask::Status(which) => open(which).and_then(|session| {
            remarks = session_report::report(&session.id, &places)?;
            Ok(session)
        })?,
        SessionTask::Reset(which) => {
            open(which).and_then(|session| session.reset().map(|()| session))?
        }
        SessionTask::Revoke { number, which } => revoke(open(which)?, number, &places)?,
        SessionTask::On(which) => silence(open(which)?, &places, |_| Silenced::None)?,
        SessionTask::Off { which, effect } => {
            let can_be_off = effect.iter().all(|&kind| kind < Kind::Tamper);
            ensure!(can_be_off, "tamper and disaster cannot be switched off");
            let new = which
                .id
                .clone()
                .filter(|id| full_id(id, &places).is_ok_and(|found| found.is_none()));
            remarks
                .extend(new.as_ref().map(|_| "This session is new: nothing has run in it yet.\n"));
            remarks += &lets_through(&effect);
            let session = new.map_or_else(|| open(which), |id| Ok(Session::new(id, &places)))?;
            silence(session, &places, |before| match before {
                _ if effect.is_empty() => Silenced::All,
                Silenced::Effects(kinds) => {
                    let is_off = |kind: &Kind| kinds.contains(kind) || effect.contains(kind);
                    Silenced::Effects(Kind::ALL.iter().copied().filter(is_off).collect())
                }
                _ => Silenced::Effects(effect.clone()),
            })?
        }
    };
    Ok(status(&session.id, &session.read()?) + &remarks)
}

/// The id of the one session that starts so, or that has this very id.
pub fn full_id(start: &str, places: &Places) -> Result<Option<String>> {
    let lines = Log::of(places).read()?;
    let logged = log::records_that_may_hold(&lines, start)
        .filter_map(|(record, _)| record.session.map(Into::into));
    let all = session::live(places).into_iter().map(|state| state.id).chain(logged);
    let mut ids: BTreeSet<_> =
        all.filter(|id| id.starts_with(start) && !start.is_empty()).collect();
    ensure!(
        ids.len() < 2 || ids.contains(start),
        "{} sessions start with {}; give more of the id",
        ids.len(),
        visible_line(start)
    );
    Ok(ids.pop_first())
}

fn lets_through(effects: &[Kind]) -> String {
    let stacked: BTreeSet<_> = effects.iter().flat_map(|kind| kind.stack()).collect();
    let what = match effects {
        [] => "Everything now runs unasked, forced pushes, deletes, secrets and sudo included"
            .to_owned(),
        _ => format!(
            "These effects now pass unasked: {}",
            Vec::from_iter(stacked.into_iter().map(Kind::name)).join(", ")
        ),
    };
    format!(
        "{what}. Blocks, ask rules and tamper still hold. `bash-confirm session on` ends this.\n"
    )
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
    let mut last_seen = HashMap::new();
    for (record, _) in log::decisions(&lines, "").take_while(|(record, _)| *record.time >= *since) {
        if let Some(id) = record.session.filter(|id| !last_seen.contains_key(&**id)) {
            let seen = [
                record.agent.unwrap_or_default().into_owned(),
                session_report::minute(&record.time),
            ];
            last_seen.insert(id.to_string(), seen);
            let (id, directory) = (id.into_owned(), record.directory.into_owned());
            states.push(SessionState { id, directory, ..SessionState::default() });
        }
    }
    let mut listed = BTreeSet::new();
    states.retain(|state| listed.insert(state.id.clone()));
    states.sort_by_cached_key(|state| {
        std::cmp::Reverse(last_seen.get(&state.id).map(|[_, time]| time.clone()))
    });
    let current = context.session(places).map(|session| session.id);
    let line = |state: &SessionState| {
        let mark = if current.as_ref() == Some(&state.id) { '*' } else { ' ' };
        let directory = places.show_from_home(state.directory.as_ref());
        let summary = format!("questions {}, {}", questions(&state.silenced), approvals(state));
        let [agent, time] = last_seen.get(&state.id).cloned().unwrap_or_default();
        [format!("{mark} {}", state.id), directory, summary, format!("{time}  {agent}")]
            .map(|cell| visible_line(&cell))
    };
    let rows = Vec::from_iter(states.iter().map(line));
    Ok(if rows.is_empty() { "No session has been active lately.\n".into() } else { table(&rows) })
}
