//! `log`: past decisions, and what they add up to.

use std::collections::HashMap;
use std::fmt::Write;
use std::time::{Duration, SystemTime};

use anyhow::Result;

use super::output::json_line;
use super::session::{effect_parser, full_id};
use crate::effect::Kind;
use crate::gate::Context;
use crate::policy::Verdict;
use crate::store::log::{self, Decider, Ending, Log, Record};
use crate::text::{counted, excerpt};

#[derive(clap::Args)]
pub struct Args {
    /// Only commands that hold this text
    text: Option<String>,
    /// Show this many of the latest; 0 shows all
    #[arg(short = 'n', long, default_value_t = 20, value_name = "COUNT")]
    limit: usize,
    /// Only those with this outcome
    #[arg(long)]
    outcome: Option<Ending>,
    /// Only those with this effect
    #[arg(long, value_parser = effect_parser())]
    effect: Option<Kind>,
    /// Only those that needed a person
    #[arg(long)]
    asked: bool,
    /// Only those from this project
    #[arg(long)]
    here: bool,
    /// Only those within this time, such as 2h or 7d
    #[arg(long, value_name = "AGE", value_parser = humantime::parse_duration)]
    since: Option<Duration>,
    /// Print the stored JSON lines
    #[arg(long)]
    json: bool,
    /// Show how many questions were saved, and what asks most
    #[arg(long, conflicts_with = "json")]
    stats: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<String> {
    let places = context.places()?;
    let earliest = args.since.and_then(|age| SystemTime::now().checked_sub(age));
    let earliest = earliest.filter(|&time| time > SystemTime::UNIX_EPOCH);
    let earliest =
        earliest.map(|time| humantime::format_rfc3339_millis(time).to_string()).unwrap_or_default();
    let session = context
        .session
        .as_ref()
        .map(|id| full_id(id, &places).ok().flatten().unwrap_or(id.clone()));
    let is_wanted = |record: &Record| {
        args.text.as_ref().is_none_or(|text| record.command.contains(text))
            && args.outcome.is_none_or(|outcome| record.outcome == outcome)
            && args.effect.is_none_or(|kind| record.effects.contains(&kind))
            && (!args.asked || record.verdict == Verdict::Ask)
            && (!args.here || std::path::Path::new(&*record.directory).starts_with(&places.root))
            && session.as_ref().is_none_or(|id| record.session.as_deref() == Some(id))
            && *record.time >= *earliest
    };
    let (log, text) = (Log::of(&places), args.text.as_deref().unwrap_or_default());
    let wanted = |lines| log::decisions(lines, text).filter(|(record, _)| is_wanted(record));
    let show =
        |(record, line): (Record, &str)| if args.json { json_line(line) } else { as_text(&record) };
    let limit = if args.limit == 0 || args.stats { usize::MAX } else { args.limit };
    // The end of the log mostly has enough.
    let end = log.read_end(1 << 16)?;
    let whole;
    let lines = if wanted(&end).nth(limit - 1).is_some() {
        &end
    } else {
        whole = log.read()?;
        &whole
    };
    if args.stats {
        return Ok(stats(wanted(lines).map(|(record, _)| record)));
    }
    let shown: Vec<_> = wanted(lines).take(limit).map(show).collect();
    let none = (shown.is_empty() && !args.json).then_some("The log has no such decisions.\n");
    Ok(none.map_or_else(|| shown.into_iter().rev().collect(), str::to_owned))
}

fn as_text(record: &Record) -> String {
    let time = record.time.get(..19).unwrap_or(&record.time);
    let gravest = record.effects.iter().max().map_or("", |kind| kind.name());
    let edited = record.edited.iter().map(|edited| format!("  =>  {}", excerpt(edited, 100)));
    let command = excerpt(&record.command, 100) + &edited.collect::<String>();
    let loss = match (&record.checkpoint, record.only_copy) {
        (Some(id), true) => format!("  (git could not restore what it replaced; undo {id})"),
        (Some(id), false) => format!("  (undo {id})"),
        (None, true) => "  (git could not restore what it replaced)".to_owned(),
        (None, false) => String::new(),
    };
    format!("{time}Z  {:<8} {:<13}  {gravest:<10}  {command}{loss}\n", record.outcome, record.by)
}

fn stats<'a>(records: impl Iterator<Item = Record<'a>>) -> String {
    const MOST_SHOWN: usize = 10;
    let (mut total, mut waits) = (0, Vec::new());
    let mut tallies: [HashMap<String, usize>; 5] = Default::default();
    let [allowed, asked, blocked, left, askers] = &mut tallies;
    for record in records {
        total += 1;
        waits.extend(record.waited_ms.filter(|_| record.by == Decider::Person));
        record.asked.into_iter().for_each(|name| *askers.entry(name).or_default() += 1);
        let (tally, key) = match record.verdict {
            Verdict::Allow => (&mut *allowed, record.by.to_string()),
            Verdict::Ask if record.by == Decider::Person || record.outcome == Ending::Deferred => {
                (&mut *asked, record.outcome.to_string())
            }
            Verdict::Ask if record.by == Decider::Agent => (&mut *left, record.outcome.to_string()),
            Verdict::Ask if record.outcome == Ending::Allowed => {
                (&mut *allowed, record.by.to_string())
            }
            Verdict::Ask => (&mut *asked, "unanswered".into()),
            Verdict::Block => (&mut *blocked, record.by.to_string()),
        };
        *tally.entry(key).or_default() += 1;
    }
    let ranked = tallies.map(|tally| {
        let mut ranked: Vec<_> = tally.into_iter().collect();
        ranked.sort_by(|(name, count), (other, other_count)| {
            other_count.cmp(count).then(name.cmp(other))
        });
        ranked
    });
    let mut report = format!("{}\n", counted(total, "decision"));
    for (label, tally) in
        ["prompts saved", "needed a person", "blocked outright", "left to the agent"]
            .iter()
            .zip(&ranked)
            .take(if ranked[3].is_empty() { 3 } else { 4 })
    {
        let sum: usize = tally.iter().map(|(_, count)| count).sum();
        let shares: Vec<_> = tally.iter().map(|(name, count)| format!("{name} {count}")).collect();
        let (percent, shares) = (sum * 100 / total.max(1), shares.join(", "));
        let line = format!("  {label:<17}{sum:>7} {percent:>4}%  {shares}");
        let _ = writeln!(report, "{}", line.trim_end());
    }
    waits.sort_unstable();
    if let Some(median) = waits.get(waits.len() / 2) {
        let (median, all) = (*median as f64 / 1e3, waits.iter().sum::<u64>() as f64 / 1e3);
        report += &format!("An answer took {median:.1} s at the median, and {all:.0} s in all.\n");
    }
    if !ranked[4].is_empty() {
        report += "Asks most (see `bash-confirm suggest`):\n";
        report.extend(
            ranked[4].iter().take(MOST_SHOWN).map(|(name, count)| format!("{count:>7}  {name}\n")),
        );
    }
    report
}
