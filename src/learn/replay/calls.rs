//! Finds transcripts, and the shell calls in them.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Progress, in_parallel};
use crate::agents::AGENTS;
use crate::places::{Places, without_dots};
use crate::transcript::{Entry, ToolItem};
use crate::{host, os};

const SEARCH_TIME: Duration = Duration::from_secs(30);

pub struct Transcript {
    path: PathBuf,
    pub bytes: u64,
}

#[derive(Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Command {
    /// Where its session started.
    pub start: PathBuf,
    pub cwd: PathBuf,
    pub text: String,
}

pub struct PastCall {
    id: String,
    pub command: Command,
    pub time: Option<String>,
    pub has_run: bool,
}

#[derive(Default)]
pub struct History {
    /// None is empty.
    pub sessions: Vec<Vec<PastCall>>,
    pub damaged_lines: usize,
}

/// Those that the agents keep, the newest first.
pub fn users_transcripts(places: &Places) -> Vec<Transcript> {
    let folders = AGENTS.iter().flat_map(|agent| {
        agent.transcripts.iter().map(move |inner| (agent.folder)(places).join(inner))
    });
    let mut found: Vec<_> =
        folders.flat_map(|it| transcripts_in(&it).unwrap_or_default()).collect();
    found.sort_by_cached_key(|it| Reverse(host::changed_at(&it.path)));
    found
}

/// The file itself, or the `.jsonl` files under a folder.
pub fn transcripts_in(path: &Path) -> Result<Vec<Transcript>> {
    let cannot_read = || format!("cannot read {}", path.display());
    let (real, mut found) = (fs::canonicalize(path).with_context(cannot_read)?, Vec::new());
    if !real.is_dir() {
        let bytes =
            os::open_regular(&real).and_then(|it| it.metadata()).with_context(cannot_read)?.len();
        return Ok(vec![Transcript { path: real, bytes }]);
    }
    host::measure(&real, Instant::now() + SEARCH_TIME, |path, bytes| {
        let is_transcript = path.extension().is_some_and(|it| it == "jsonl");
        found.extend(is_transcript.then_some(Transcript { path, bytes }));
    });
    found.sort_by(|one, other| one.path.cmp(&other.path));
    Ok(found)
}

impl History {
    /// `here` stands in where a transcript names no folder.
    pub fn read(transcripts: &[Transcript], here: &Path, progress: Progress) -> Result<History> {
        let read = in_parallel(transcripts, |(): &mut (), it| calls_in(&it.path, here, progress))?;
        let (mut history, mut seen) = (History::default(), HashSet::new());
        for (mut calls, damaged_lines) in read {
            // A session that is resumed or forked starts with a copy of the earlier calls.
            calls.retain(|it| {
                it.id.is_empty() || seen.insert((it.id.clone(), it.command.text.clone()))
            });
            history.sessions.extend((!calls.is_empty()).then_some(calls));
            history.damaged_lines += damaged_lines;
        }
        Ok(history)
    }

    /// Each different command, with those of one folder together.
    pub fn commands(&self) -> Vec<&Command> {
        let mut commands = Vec::from_iter(self.sessions.iter().flatten().map(|call| &call.command));
        commands.sort_unstable_by_key(|it| (it.start.as_os_str(), it.cwd.as_os_str(), &it.text));
        commands.dedup();
        commands
    }
}

/// With the number of lines that could not be read.
fn calls_in(path: &Path, here: &Path, progress: Progress) -> (Vec<PastCall>, usize) {
    let Ok(file) = os::open_regular(path) else { return (Vec::new(), 1) };
    let (mut calls, mut damaged_lines) = (Vec::<PastCall>::new(), 0);
    let (mut start, mut cwd) = (None::<PathBuf>, here.to_owned());
    let mut awaiting_result = HashMap::<String, Range<usize>>::new();
    for line in BufReader::with_capacity(1 << 20, file).split(b'\n').map_while(Result::ok) {
        progress(line.len() as u64 + 1);
        let Some(entry) = Entry::read(&line) else {
            damaged_lines += usize::from(!line.trim_ascii().is_empty());
            continue;
        };
        if let Some(named) = entry.cwd.filter(|it| it.starts_with('/')) {
            cwd = named.into();
            start.get_or_insert_with(|| cwd.clone());
        }
        for item in entry.items {
            match item {
                ToolItem::Call(call) => {
                    let (first, start) = (calls.len(), start.as_ref().unwrap_or(&cwd));
                    calls.extend(call.shell_calls().into_iter().map(|shell| {
                        let cwd = without_dots(&cwd.join(shell.folder.unwrap_or_default()));
                        let command = Command { start: start.clone(), cwd, text: shell.command };
                        PastCall {
                            id: call.id.clone(),
                            command,
                            time: entry.time.clone(),
                            has_run: false,
                        }
                    }));
                    awaiting_result
                        .extend((calls.len() > first).then_some((call.id, first..calls.len())));
                }
                ToolItem::Result(result) => {
                    let answered = awaiting_result.remove(&result.id).unwrap_or_default();
                    calls[answered].iter_mut().for_each(|call| call.has_run = result.shows_a_run());
                }
            }
        }
    }
    (calls, damaged_lines)
}
