//! The command that a caller hands in: as arguments, on standard input, or in a file.

use std::io::{self, Read};

use anyhow::{Context as _, Result, ensure};

use crate::syntax::{Shell, ensure_no_nul};
use crate::text::shell_join;

const LARGEST_INPUT: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct CommandArgs {
    /// Read the command from standard input
    #[arg(long, conflicts_with_all = ["command", "argv"])]
    pub stdin: bool,
    /// The arguments are a program and its arguments, and not shell text
    #[arg(long)]
    argv: bool,
    /// Shell text. Several arguments are judged both as they are and joined with spaces
    #[arg(last = true, required_unless_present = "stdin")]
    command: Vec<String>,
}

impl CommandArgs {
    /// The shell text for each way that the caller may run the command; the first is the one to print.
    pub fn readings(self, shell: Shell) -> Result<Vec<String>> {
        ensure!(
            shell != Shell::Powershell || !self.argv && self.command.len() <= 1,
            "PowerShell is given as one argument or on standard input, and without --argv"
        );
        let mut readings = match &self.command[..] {
            [] => vec![read_input()?],
            words if self.argv => vec![shell_join(words)],
            [text] => vec![text.clone()],
            words => vec![shell_join(words), words.join(" ")],
        };
        readings.dedup();
        ensure_readable(&readings[0])?;
        Ok(readings)
    }
}

pub fn ensure_readable(line: &str) -> Result<()> {
    ensure!(!line.trim().is_empty(), "the command is empty");
    ensure_no_nul(line)
}

pub fn read_input() -> Result<String> {
    let text = read_text(io::stdin()).context("cannot read the command from standard input")?;
    Ok(text.strip_suffix('\n').filter(|rest| !rest.ends_with('\\')).unwrap_or(&text).to_owned())
}

pub fn read_text(source: impl Read) -> Result<String> {
    within_limit(source, |source| io::read_to_string(source))
}

/// What `read` makes of `source`, unless that is too large.
pub fn within_limit<R: Read, T>(
    source: R,
    read: impl FnOnce(&mut io::Take<R>) -> io::Result<T>,
) -> Result<T> {
    let mut source = source.take(LARGEST_INPUT + 1);
    let content = read(&mut source);
    ensure!(source.limit() > 0, "it is larger than 16 MiB");
    Ok(content?)
}
