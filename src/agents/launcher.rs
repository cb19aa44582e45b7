//! Gets between an agent and its shell, so that each command starts again under `enter`.
//!
//! The command's text is not wrapped, since the agent would then no longer match its own rules against it.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::confine::{Support, Tickets};
use crate::gate::Gate;
use crate::places::name_of;
use crate::store::session::LIFETIME;
use crate::store::{private, remove_older};
use crate::text::{digest, shell_join, shell_quote};
use crate::{host, os};

pub const GUARD: &str = "BASH_CONFIRM_ENTERED";
/// dash has neither, and then fails in place of running the command.
const SCRIPT: &str = r#""${ZSH_EXECUTION_STRING:-${BASH_EXECUTION_STRING:?}}""#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launcher {
    None,
    /// A line in the file that the agent pastes before each command. The ticket is found by the command's text.
    EnvFile,
    /// A line that our plugin puts before the command.
    Prefix,
    /// A script that our plugin makes the agent's shell, and gives the ticket's id.
    OwnShell,
}

/// Proof that a session's shell starts again under the launcher.
#[derive(Default, Serialize, Deserialize)]
struct Armed {
    file: PathBuf,
    line: String,
}

impl private::Stored for Armed {}

/// Why agents' commands are not confined here, though the settings ask for it.
pub fn obstacle(gate: &Gate) -> Option<String> {
    let support = Support::probe_for(gate.required_level());
    gate.shortfall(&support)
        .or(support.inherited.then(|| "is within a confined command already".to_owned()))
}

pub fn is_wanted(gate: &Gate) -> bool {
    gate.settings.confine.agents && obstacle(gate).is_none()
}

fn call(options: &[&str]) -> Result<String> {
    let program = env::current_exe()?;
    let words = [program.to_str().context("the gate's path is not text")?, "enter"];
    Ok(shell_join(&[&words, options].concat()))
}

/// The guard is random, so that no setting of a project can give it beforehand.
pub fn restarting_line(option: &str, value: &str) -> Result<String> {
    let guard = &digest(os::random_bytes()?)[..24];
    Ok(format!(
        r#"[ "${{{GUARD}:-}}" = {guard} ] || exec {} -- "$0" -c {SCRIPT}"#,
        call(&[&format!("{option}={value}"), "--guard", guard])?
    ))
}

/// At the start of a session of Claude Code.
pub fn arm(gate: &Gate, session: &str, file: PathBuf) -> Result<()> {
    let record = Tickets::of(&gate.places, session).launcher_record();
    record.parent().inspect(|folder| remove_older(folder, 60 * LIFETIME));
    let written = host::read_text(&file, 1 << 20).unwrap_or_default();
    let before: Armed = private::read(&record).unwrap_or_default();
    // A second line would have a guard of its own, and the two would start each other for ever.
    let line =
        if before.line.is_empty() { restarting_line("--session", session)? } else { before.line };
    if !written.contains(&line) {
        writeln!(fs::File::options().append(true).create(true).open(&file)?, "\n{line}")?;
    }
    private::update(&record, |armed| *armed = Armed { file, line })
}

pub fn is_armed(tickets: &Tickets) -> bool {
    let Armed { file, line } = private::read(&tickets.launcher_record()).unwrap_or_default();
    !line.is_empty() && host::read_text(&file, 1 << 20).is_some_and(|text| text.contains(&line))
}

/// A command has run without taking its ticket, so nothing may count on the launcher from now on.
pub fn disarm(tickets: &Tickets) -> Result<()> {
    private::update_if_there(&tickets.launcher_record(), |armed: &mut Armed| {
        armed.file = PathBuf::new()
    })
}

/// The command in the script that Claude Code gives its shell: `… && eval 'COMMAND' < /dev/null && …`.
pub fn command_in(script: &str) -> Option<String> {
    let (mut rest, mut command) =
        (script.split_once(SCRIPT)?.1.split_once("&& eval ")?.1, String::new());
    while !rest.is_empty() && !rest.starts_with(' ') {
        let (piece, after) = match rest.chars().next()? {
            quote @ ('\'' | '"') => rest[1..].split_once(quote)?,
            _ => rest.split_at(rest.find([' ', '\'', '"']).unwrap_or(rest.len())),
        };
        command += piece;
        rest = after;
    }
    Some(command)
}

/// A stand-in for `shell` with the same name, by which opencode chooses its arguments. The person's own commands have no ticket.
pub fn own_shell(gate: &Gate, shell: &Path) -> Result<PathBuf> {
    let real = shell_quote(shell.to_str().context("the shell's path is not text")?);
    let text = format!(
        "#!/bin/sh\n[ -n \"$BASH_CONFIRM_TICKET\" ] || exec {real} \"$@\"\nexec {} --ticket=\"$BASH_CONFIRM_TICKET\" -- {real} \"$@\"\n",
        call(&[])?
    );
    let folder = gate.places.state_folder.join("shells").join(&digest(&text)[..16]);
    os::create_private_folder(&folder)?;
    let file = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o700))
        .tempfile_in(&folder)?;
    fs::write(&file, text)?;
    let path = folder.join(name_of(shell));
    file.persist(&path)?;
    Ok(path)
}
