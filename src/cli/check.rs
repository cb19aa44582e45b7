//! `check`: the answer as an exit code, and on request as text or JSON.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::input::CommandArgs;
use super::output::Exit;
use super::{ci, explain};
use crate::credentials::Masker;
use crate::effect::{Action, Kind, Target};
use crate::gate::{Answer, Channels, Context, Gate, Outcome, Request};
use crate::policy::Verdict;
use crate::store::log::{Decider, Ending};
use crate::text::visible;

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

pub fn run(
    Args { print, json, no_prompt, evidence, fail_on, command }: Args,
    context: &Context,
) -> Result<Exit> {
    let is_script = command.stdin;
    let readings = command.readings(context.shell)?;
    let gate = Gate::open(context)?;
    if let Some(fail_on) = fail_on {
        return ci::lint(&gate, &readings, fail_on);
    }
    let (shell, channels) = (context.shell, Channels::everywhere(!no_prompt));
    let request = Request { readings, shell, channels, evidence, ..Request::default() };
    // The process is about to end, and freeing the parts of a long script takes a while.
    let outcome = ManuallyDrop::new(gate.decide(&request)?);
    explain::report_aside(&gate, outcome.answer());
    let (command, exit) = match &*outcome {
        Outcome::Allowed(permit) if permit.is_edited() => {
            (Some(permit.command()), if print { Exit::Success } else { Exit::Edited })
        }
        Outcome::Allowed(_) => (print.then_some(&*request.readings[0]), Exit::Success),
        Outcome::Refused(_) | Outcome::Deferred(..) => (None, Exit::Refused),
    };
    let json = json.then(|| to_json(outcome.answer())).transpose()?;
    if let Some(output) = json.as_deref().or(command) {
        io::stdout()
            .write_all(format!("{output}\n").as_bytes())
            .context("cannot write to standard output")?;
    }
    if matches!(exit, Exit::Refused) {
        ci::refuse(outcome.answer(), is_script);
    }
    Ok(exit)
}

#[derive(Serialize)]
struct Json<'a> {
    verdict: Verdict,
    outcome: Ending,
    command: &'a str,
    by: Decider,
    reason: String,
    effects: Vec<JsonEffect>,
    #[serde(skip_serializing_if = "Option::is_none")]
    feedback: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    stop: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    checkpoint: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsonEffect {
    kind: Kind,
    action: Action,
    target: Option<String>,
    target_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_targets: Vec<String>,
    summary: String,
    span: [usize; 2],
    #[serde(skip_serializing_if = "Option::is_none")]
    preview: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    undoable: Option<bool>,
}

fn to_json(answer: &Answer) -> Result<String> {
    let judgement = &answer.judgement;

    let masker = Masker::for_quotes_from(&judgement.line);
    let shown = |text: &str| visible(&masker.mask(text));
    let name = |target: &Target| target.named().map(|(_, name)| shown(&name));
    let effects = judgement.findings().into_iter().map(|finding| JsonEffect {
        kind: finding.effect.kind,
        action: finding.effect.action,
        target: name(&finding.effect.target),
        target_type: finding.effect.target.named().map(|(kind, _)| kind),
        other_targets: finding.others.iter().copied().filter_map(name).collect(),
        summary: shown(&finding.summary()),
        span: [finding.span.start, finding.span.end],
        preview: judgement.stake(&finding).map(shown),
        undoable: finding.can_be_undone(),
    });
    Ok(serde_json::to_string(&Json {
        verdict: answer.verdict,
        outcome: answer.ending,
        command: &judgement.line,
        by: answer.by,
        reason: answer.reason(),
        effects: effects.collect(),
        feedback: answer.feedback.as_deref(),
        stop: answer.feedback.is_some(),
        checkpoint: answer.saved.checkpoint.as_deref(),
        partial: answer.saved.is_partial,
    })?)
}
