//! `replay`: what the gate would have said in past sessions.

use std::collections::HashSet;
use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::output::{json_line, table};
use super::progress::ProgressBar;
use crate::gate::{Context, Gate};
use crate::learn::replay::{self, History, Summary, Transcript};
use crate::policy::Profile;
use crate::text::{counted, excerpt, visible_line};

const MOST_DANGERS: usize = 10;

#[derive(clap::Args)]
pub struct Args {
    /// Transcripts, or folders of them. With none: all that Claude Code, Codex and pi have kept
    files: Vec<PathBuf>,
    /// Print one JSON object, with every dangerous command
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let named = args.files.iter().map(|path| replay::transcripts_in(path));
    let transcripts = match args.files.is_empty() {
        true => replay::users_transcripts(&gate.places),
        false => named.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect(),
    };
    let summary = summary_of(&gate, &transcripts)?;
    ensure!(
        summary.calls > 0 || args.files.is_empty(),
        "no shell call was found there; replay reads the .jsonl transcripts of Claude Code, Codex and pi"
    );
    Ok(match args.json {
        true => json_line(&serde_json::to_string(&summary)?),
        false if summary.calls == 0 => {
            "No past shell calls of Claude Code, Codex or pi were found.\n".to_owned()
                + &skipped(&summary)
        }
        false => describe(&summary)?,
    })
}

pub fn summary_of(gate: &Gate, transcripts: &[Transcript]) -> Result<Summary> {
    let profile = &gate.settings.policy.profile;
    let closely = if &*profile.source == "default" { Profile::Autopilot } else { profile.value };
    let (bar, total) = (ProgressBar::new("Reading"), transcripts.iter().map(|it| it.bytes).sum());
    let history = History::read(transcripts, &gate.places.cwd, &|bytes| bar.advance(bytes, total))?;
    drop(bar);
    let (commands, bar) = (history.commands(), ProgressBar::new("Judging"));
    let progress = |count| bar.advance(count, commands.len() as u64);
    let judged = replay::judge(&commands, &gate.context, closely, &progress)?;
    Ok(replay::summarize(&history, &judged, closely))
}

pub fn extent(summary: &Summary) -> String {
    format!("{} in {}", counted(summary.calls, "shell call"), counted(summary.sessions, "session"))
}

fn skipped(summary: &Summary) -> String {
    match summary.damaged_lines {
        0 => String::new(),
        count => format!("Skipped {}.\n", counted(count, "damaged line")),
    }
}

fn describe(summary: &Summary) -> Result<String> {
    let Summary { profile, dangerous, .. } = summary;
    let shown = |text: &str, width| visible_line(&excerpt(text, width));
    let mut report = format!("{}, judged by today's settings and files.\n", extent(summary));
    if let count @ 1.. = summary.calls_in_missing_folders {
        writeln!(
            report,
            "{count} ran in folders that are gone, and are judged as in an empty project."
        )?;
    }
    report += &skipped(summary);
    let rates = summary.profiles.iter().map(|rate| {
        let blocked =
            if rate.blocked > 0 { format!("and {} blocked", rate.blocked) } else { String::new() };
        let questions = counted(rate.questions, "question");
        [
            format!("  {}", rate.profile),
            format!("{:5.1}", rate.per_hundred),
            format!("({questions})"),
            blocked,
        ]
    });
    let causes = summary.asks_most.iter().map(|cause| {
        let (name, example) = (shown(&cause.command, 24), shown(&cause.example, 50));
        [format!("{:6}", cause.questions), name, cause.effect.to_string(), example]
    });
    let mut seen = HashSet::new();
    let unlike = dangerous.iter().filter(|danger| seen.insert(&danger.summary));
    let unlike: Vec<_> = unlike.take(MOST_DANGERS).collect();
    let dangers = unlike.iter().map(|danger| {
        let day =
            danger.time.as_ref().and_then(|time| time.get(..10)).map(|day| format!("{day}, "));
        let times =
            if danger.times > 1 { format!("{} times, ", danger.times) } else { String::new() };
        let when = format!("{}{times}in {}", day.unwrap_or_default(), danger.directory);
        let (command, what) = (shown(&danger.command, 100), shown(&danger.summary, 80));
        format!("  {command}\n    {}: {what}\n    {}\n", danger.effect, shown(&when, 100))
    });
    let more = Some(dangerous.len() - unlike.len()).filter(|&more| more > 0);
    let more = more.map(|more| format!("  and {more} more, which --json lists\n"));
    let rules = summary.suggestions.iter().map(|it| {
        let rules: String = it.rules.iter().map(|rule| format!("  {rule}\n")).collect();
        format!("{rules}    would have saved {}\n", counted(it.saved, "question"))
    });
    for (heading, lines) in [
        ("Questions per 100 calls".to_owned(), table(&Vec::from_iter(rates))),
        (format!("What asks most under {profile}"), table(&Vec::from_iter(causes))),
        ("Dangerous commands that did run".to_owned(), dangers.chain(more).collect()),
        ("Rules that would help, for `rules` in your settings".to_owned(), rules.collect()),
    ] {
        report.extend((!lines.is_empty()).then(|| format!("\n{heading}:\n{lines}")));
    }
    Ok(report)
}
