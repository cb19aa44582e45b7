//! The courier: a detached copy of this program that does one job with Telegram.
//!
//! The job, which holds the token, comes on its standard input and so shows in no process list.

use std::io::{self, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::approval::{self, Asking};
use crate::net::telegram::{Bot, Failure};
use crate::places::Places;
use crate::store::{private, timestamp};

pub const SUBCOMMAND: &str = "telegram-courier";

/// How long a courier waits out Telegram's rate limit when nobody waits for it.
pub const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
pub struct Job {
    pub bot: Bot,
    pub folder: PathBuf,
    pub html: String,
    pub question: Option<Asking>,
}

#[derive(Default, Serialize, Deserialize)]
struct LastFailure {
    failure: String,
}

pub fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("telegram")
}

/// Starts a courier, which shares no stream and no process group with the caller.
pub fn dispatch(job: &Job) -> io::Result<Child> {
    let mut courier = Command::new(std::env::current_exe()?);
    courier.arg(SUBCOMMAND).current_dir("/").process_group(0);
    let mut child =
        courier.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    if let Some(input) = &mut child.stdin {
        input.write_all((serde_json::to_string(job)? + "\n").as_bytes())?;
    }
    Ok(child)
}

/// The courier's own work.
pub fn deliver() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let mut job: Job = serde_json::from_str(&line)?;
    match job.question.take() {
        Some(asking) => approval::attend(job, asking)?,
        None => record(&job.folder, job.bot.send(&job.html, &[], PATIENCE).err().as_ref()),
    }
    Ok(())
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
    private::read(&failure_file(&folder(places)))
        .ok()
        .map(|last: LastFailure| last.failure)
        .filter(|failure| !failure.is_empty())
}
