//! `check`: the answer as an exit code, and on request as text or JSON.

use std::io::{self, Read, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use serde::Serialize;

use super::{Exit, ci, explain, warn};
use crate::credentials::Masker;
use crate::effect::Kind;
use crate::gate::{Answer, Context, Gate, Reach};
use crate::policy::Verdict;
use crate::store::log::Outcome;
use crate::syntax::Shell;
use crate::text::{shell_join, visible};

pub const LARGEST_INPUT: usize = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Print the command whenever it may run, edited or not, and exit 0
    #[arg(long, conflicts_with = "json")]
    print: bool,
    /// Print the answer as one JSON object
    #[arg(long)]
    json: bool,
    /// Ask nobody: block what needs a person
    #[arg(long)]
    no_prompt: bool,
    /// Recent requests and tool results as JSON, for the rm guard's model
    #[arg(long, value_name = "FILE")]
    evidence: Option<PathBuf>,
    /// Lint a script: ask nobody, list the findings, and fail from this verdict on
    #[arg(long, value_name = "VERDICT", conflicts_with_all = ["print", "json"])]
    fail_on: Option<ci::FailOn>,
    #[command(flatten)]
    command: CommandArgs,
}

#[derive(clap::Args)]
pub struct CommandArgs {
    /// Read the command from standard input
    #[arg(long, conflicts_with_all = ["command", "argv"])]
    stdin: bool,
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
    ensure!(
        !line.contains('\0'),
        "the command holds a NUL byte, which shells read in different ways"
    );
    Ok(())
}

pub fn read_input() -> Result<String> {
    let mut text = String::new();
    io::stdin()
        .take(LARGEST_INPUT as u64 + 1)
        .read_to_string(&mut text)
        .context("cannot read the command from standard input as UTF-8 text")?;
    ensure!(text.len() <= LARGEST_INPUT, "the command on standard input is larger than 16 MiB");
    text.truncate(
        text.strip_suffix('\n').filter(|rest| !rest.ends_with('\\')).map_or(text.len(), str::len),
    );
    Ok(text)
}

pub fn run(
    Args { print, json, no_prompt, evidence, fail_on, command }: Args,
    context: &Context,
) -> Result<Exit> {
    let is_script = command.stdin;
    let readings = command.readings(context.shell)?;
    let gate = Gate::open(&Context { evidence, ..context.clone() })?;
    if let Some(fail_on) = fail_on {
        return ci::lint(&gate, &readings, fail_on);
    }
    let answer = gate.check(&readings, &Reach::everywhere(!no_prompt))?;
    explain::if_debugging(&gate, &answer);
    answer.warning.iter().for_each(|warning| warn(warning));
    let output = match answer.outcome {
        _ if json => Some(to_json(&gate, &answer)?),
        Outcome::Edited => Some(answer.judgement.line.clone()),
        Outcome::Allowed if print => readings.into_iter().next(),
        _ => None,
    };
    if let Some(output) = output {
        io::stdout()
            .write_all((output + "\n").as_bytes())
            .context("cannot write to standard output")?;
    }
    if answer.outcome == Outcome::Blocked {
        warn(&if is_script { ci::refusal(&answer) } else { answer.reason() });
    }
    // The process is about to end, and freeing the parts of a long script takes a while.
    Ok(match ManuallyDrop::new(answer).outcome {
        Outcome::Blocked => Exit::Refused,
        Outcome::Edited if !print => Exit::Edited,
        _ => Exit::Success,
    })
}

#[derive(Serialize)]
struct Json<'a> {
    verdict: Verdict,
    outcome: Outcome,
    command: &'a str,
    by: &'a str,
    reason: String,
    effects: Vec<JsonEffect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feedback: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stop: bool,
}

#[derive(Serialize)]
struct JsonEffect {
    kind: Kind,
    summary: String,
    span: [usize; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
}

fn to_json(gate: &Gate, answer: &Answer) -> Result<String> {
    let judgement = &answer.judgement;
    let stakes = gate.stakes(judgement);
    let masker = Masker::for_quotes_from(&judgement.line);
    let effects = judgement.findings().into_iter().map(|finding| JsonEffect {
        kind: finding.effect.kind,
        summary: visible(&masker.mask(&finding.summary())),
        span: [finding.span.start, finding.span.end],
        preview: finding.stake(stakes).map(|stake| visible(&masker.mask(stake))),
    });
    Ok(serde_json::to_string(&Json {
        verdict: answer.verdict,
        outcome: answer.outcome,
        command: &judgement.line,
        by: answer.by,
        reason: answer.reason(),
        effects: effects.collect(),
        feedback: answer.feedback.as_deref(),
        stop: answer.feedback.is_some(),
    })?)
}
