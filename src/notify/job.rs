//! One job with Telegram, and handing it to a detached copy of this program.
//!
//! The job, which holds the token, comes on its standard input and so shows in no process list.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::net::telegram::{Bot, Failure};
use crate::places::Places;
use crate::store::{private, timestamp};

pub const SUBCOMMAND: &str = "telegram-worker";

/// How long a worker waits out Telegram's rate limit when nobody waits for it.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub bot: Bot,
    pub folder: PathBuf,
    pub html: String,
    pub question: Option<Asking>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Once,
    Session,
    Block,
}

impl Button {
    pub fn label(self) -> &'static str {
        match self {
            Button::Once => "Allow once",
            Button::Session => "Allow for this session",
            Button::Block => "Block",
        }
    }

    pub fn data(self, request: &str) -> String {
        let letter = match self {
            Button::Once => 'a',
            Button::Session => 's',
            Button::Block => 'b',
        };
        format!("{letter}:{request}")
    }
}

#[derive(Serialize, Deserialize)]
pub struct Asking {
    pub buttons: Vec<Button>,
    pub approvers: Vec<i64>,
}

#[derive(Default, Serialize, Deserialize)]
struct LastFailure {
    failure: String,
}

impl private::Stored for LastFailure {}

pub fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("telegram")
}

/// Starts a worker, which shares no stream and no process group with the caller.
pub fn dispatch(job: &Job) -> io::Result<Child> {
    let mut worker = Command::new(std::env::current_exe()?);
    worker.arg(SUBCOMMAND).current_dir("/").process_group(0);
    let mut child =
        worker.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    if let Some(input) = &mut child.stdin {
        input.write_all((serde_json::to_string(job)? + "\n").as_bytes())?;
    }
    Ok(child)
}

fn failure_file(folder: &Path) -> PathBuf {
    folder.join("last-failure.json")
}

/// Keeps the latest failure for `debug`; a success clears it.
pub fn record(folder: &Path, failure: Option<&Failure>) {
    match failure {
        Some(failure) => drop(private::update(&failure_file(folder), |last: &mut LastFailure| {
            last.failure = format!("{}: {failure}", timestamp())
        })),
        None => drop(std::fs::remove_file(failure_file(folder))),
    }
}

pub fn last_failure(places: &Places) -> Option<String> {
    let LastFailure { failure } = private::read(&failure_file(&folder(places))).ok()?;
    Some(failure).filter(|failure| !failure.is_empty())
}
