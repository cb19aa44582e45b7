//! Tells the processes that this session's commands started from the person's own.

use std::collections::BTreeSet;
use std::time::{Duration, Instant, SystemTime};

use super::Gate;
use crate::analysis::{Call, Part};
use crate::effect::{Circumstance, Processes, Target};
use crate::host::{self, Process};
use crate::store::log::{self, Ending, Log};

const TIME: Duration = Duration::from_secs(1);
/// A line may wait for a person, or build for a while, before it starts its server.
const LONGEST_DELAY: Duration = Duration::from_secs(15 * 60);
/// The kernel gives a process's start only roughly.
const CLOCK_ERROR: Duration = Duration::from_millis(50);
const MOST_LINES_TRIED: usize = 30;

/// The session's lines that may have run, the oldest first.
type History = Vec<(SystemTime, String)>;

impl Gate {
    /// Marks the signals that would hit no process but the session's own.
    pub(super) fn note_own_processes(&self, parts: &mut [Part]) {
        let deadline = Instant::now() + TIME;
        for effect in parts.iter_mut().flat_map(|part| &mut part.effects) {
            if let Target::Processes(processes) = &effect.target
                && self.settings.policy.heeds(Circumstance::OwnProcess)
                && self.are_own(processes, deadline)
            {
                effect.circumstance = Some(Circumstance::OwnProcess);
            }
        }
    }

    fn are_own(&self, processes: &Processes, deadline: Instant) -> bool {
        let Some(ids) = host::picked_by(processes, deadline) else { return false };
        let Some(session) = self.session().filter(|_| !ids.is_empty()) else {
            return ids.is_empty();
        };
        let callers = Process::with_id(std::process::id()).into_iter().flat_map(Process::lineage);
        let callers: BTreeSet<_> = callers.map(|process| process.id).collect();
        let history = self.history(&session.id);
        ids.into_iter().all(|id| {
            let lineage = Process::with_id(id).into_iter().flat_map(Process::lineage);
            let is_recent = |process: &Process| {
                history.first().is_some_and(|(first, _)| process.started + CLOCK_ERROR >= *first)
            };
            let mut below_callers =
                lineage.take_while(|process| !callers.contains(&process.id) && is_recent(process));
            below_callers.any(|process| {
                Instant::now() < deadline && self.is_started_by(&process, &session.id, &history)
            })
        })
    }

    fn history(&self, session: &str) -> History {
        let lines = Log::of(&self.places).read().unwrap_or_default();
        let records = log::records_that_may_hold(&lines, session).map(|(record, _)| record);
        let ran = records.filter(|record| {
            record.session.as_deref() == Some(session) && record.outcome != Ending::Blocked
        });
        ran.filter_map(|record| {
            Some((
                humantime::parse_rfc3339(&record.time).ok()?,
                record.edited.unwrap_or(record.command).into_owned(),
            ))
        })
        .collect()
    }

    fn is_started_by(&self, process: &Process, session: &str, history: &History) -> bool {
        // Agents give their commands the session's id. The gate's own variable may be set in a person's shell.
        let is_mark = |entry: &String| {
            entry.split_once('=').is_some_and(|(name, value)| {
                value == session && (name.ends_with("_SESSION_ID") || name.ends_with("_THREAD_ID"))
            })
        };
        if process.environment().iter().any(is_mark) {
            return true;
        } else if process.terminal().is_some() {
            return false;
        }
        let is_before = |(time, _): &&(SystemTime, String)| {
            (*time..*time + LONGEST_DELAY).contains(&(process.started + CLOCK_ERROR))
        };
        let lines = history.iter().rev().filter(is_before).take(MOST_LINES_TRIED);
        let (arguments, mut parts) = (
            process.arguments(),
            lines.flat_map(|(_, line)| self.parts_of(line, self.context.shell)),
        );
        parts.any(|part| part.calls.iter().any(|call| is_running(call, &arguments)))
    }
}

/// `arguments` may start with an interpreter, and may have been rewritten as one title.
fn is_running(call: &Call, arguments: &[String]) -> bool {
    let words: Vec<_> = match arguments {
        [title] => title.split_whitespace().collect(),
        all => all.iter().map(String::as_str).collect(),
    };
    let Some(start) = words.len().checked_sub(call.words.len()).filter(|&start| start <= 2) else {
        return false;
    };
    let unversioned = |name: &str| {
        name.rsplit('/')
            .next()
            .unwrap_or_default()
            .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
            .to_owned()
    };
    let is_interpreted = start == 0 || words[start].contains('/');
    is_interpreted
        && unversioned(words[start]) == unversioned(&call.words[0])
        && words[start + 1..] == call.words[1..]
}
