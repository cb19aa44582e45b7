//! What happened in a session, from the log.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use crate::effect::Kind;
use crate::host;
use crate::places::Places;
use crate::store::log::{self, Decider, Ending, Log, Record};
use crate::text::{counted, excerpt, visible_line};
use crate::undo::Store;

const MOST_SHOWN: usize = 8;

/// `2027-01-02 09:30`, from the log's form of a time.
pub fn minute(time: &str) -> String {
    time.get(..16).unwrap_or(time).replace('T', " ")
}

pub fn report(session: &str, places: &Places) -> Result<String> {
    let lines = Log::of(places).read()?;
    let decisions = log::decisions(&lines, session).map(|(record, _)| record);
    let all: Vec<_> =
        decisions.filter(|record| record.session.as_deref() == Some(session)).collect();
    let (Some(last), Some(first)) = (all.first(), all.last()) else { return Ok(String::new()) };
    let agent = last.agent.as_ref().map_or("Commands".into(), |agent| agent.clone());
    let project = host::locate(Some(Path::new(&*first.directory)), None, &[])
        .map_or(first.directory.as_ref().into(), |there| there.root);
    let mut report = visible_line(&format!(
        "{agent} in {}, {} to {} UTC",
        places.show_from_home(&project),
        minute(&first.time),
        minute(&last.time)
    ));
    report = format!("\n{report}\n");

    let those =
        |test: &dyn Fn(&Record) -> bool| Vec::from_iter(all.iter().filter(|record| test(record)));
    let is_unanswered = |record: &Record| {
        record.outcome == Ending::Deferred
            || matches!(record.by, Decider::Nobody | Decider::Timeout)
    };
    let ran = those(&|record| record.was_let_through());
    let sent = those(&|record| {
        record.was_let_through()
            && record.effects.contains(&Kind::Publish)
            && !record.contacts.is_empty()
    });
    let kept: BTreeSet<_> = Store::of(places)
        .of_session(session)?
        .into_iter()
        .map(|checkpoint| checkpoint.id)
        .collect();
    let is_kept =
        |record: &Record| record.checkpoint.as_deref().is_some_and(|id| kept.contains(id));
    let no_detail = |_: &Record| Vec::new();
    section(&mut report, "Ran", &ran, no_detail);
    section(&mut report, "Approved by a person", &those(&|record| record.is_approved()), no_detail);
    section(
        &mut report,
        "Refused",
        &those(&|record| record.outcome == Ending::Blocked && !is_unanswered(record)),
        |record| [refuser(record.by)].into_iter().chain(record.why.clone()).collect(),
    );
    section(&mut report, "Never answered", &those(&is_unanswered), |record| record.why.clone());
    section(&mut report, "Left the machine", &sent, |record| {
        vec![format!("to {}", Vec::from_iter(record.contacts.clone()).join(", "))]
    });
    let mut contacted = BTreeMap::<_, usize>::new();
    ran.iter()
        .flat_map(|record| &record.contacts)
        .for_each(|name| *contacted.entry(name).or_default() += 1);
    if !contacted.is_empty() {
        let counts: Vec<_> =
            contacted.iter().map(|(name, count)| format!("{name} ({count})")).collect();
        writeln!(report, "\nContacted: {}", visible_line(&counts.join(", ")))?;
    }
    section(
        &mut report,
        "Can be undone",
        &those(&|record| record.outcome != Ending::Blocked && is_kept(record)),
        |record| {
            Vec::from_iter(record.checkpoint.iter().map(|id| format!("bash-confirm undo {id}")))
        },
    );
    Ok(report)
}

/// `records` has the latest first.
fn section(
    report: &mut String,
    heading: &str,
    records: &[&Record],
    details: impl Fn(&Record) -> Vec<String>,
) {
    if records.is_empty() {
        return;
    }
    let rest = if records.len() > MOST_SHOWN {
        format!(", the last {MOST_SHOWN} here and all in `bash-confirm log`")
    } else {
        String::new()
    };
    let _ = writeln!(report, "\n{heading}: {}{rest}", counted(records.len(), "command"));
    for record in records.iter().take(MOST_SHOWN).rev() {
        let command = excerpt(record.edited.as_ref().unwrap_or(&record.command), 100);
        let _ = writeln!(
            report,
            "  {}  {}",
            record.time.get(11..16).unwrap_or_default(),
            visible_line(&command)
        );
        report.extend(
            details(record).iter().map(|detail| format!("           {}\n", visible_line(detail))),
        );
    }
}

fn refuser(by: Decider) -> String {
    match by {
        Decider::Person => "by a person".into(),
        Decider::Agent => "by the agent, with no dialog".into(),
        Decider::NoTerminal | Decider::NoPrompt => "nobody could be asked".into(),
        by => format!("by {by}"),
    }
}
