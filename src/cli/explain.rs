//! `explain`: each part of a command, its effects, and what decides them.

use std::fmt::Write;
use std::io::{self, IsTerminal, Write as _};

use anyhow::Result;

use super::input::CommandArgs;
use super::output::warn;
use crate::credentials::Masker;
use crate::gate::{Answer, Context, Gate, Judgement};
use crate::text::{excerpt, visible_line};

pub fn run(command: CommandArgs, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let readings = command.readings(context.shell)?;
    let mut report = String::new();
    for (line, heading) in
        readings.iter().zip(["As a program and its arguments:\n", "\nJoined into shell text:\n"])
    {
        let judgement = gate.judge(line)?;
        report += if readings.len() > 1 { heading } else { "" };
        report += &describe(&judgement, true);
        report += &Masker::for_quotes_from(line).mask(&gate.describe_confinement(&judgement));
    }
    Ok(report)
}

/// Gives the answer's warning and what was saved, and with `"debug": true` explains it.
pub fn report_aside(gate: &Gate, answer: &Answer) {
    if gate.settings.debug {
        warn(&format!("{}\n{}", answer.headline, describe(&answer.judgement, false).trim_end()));
    }
    answer.warning.iter().for_each(|warning| warn(warning));
    // A caller that captures the stream gets nothing from a command that is allowed.
    if let Some(notice) = answer.saved.notice.as_ref().filter(|_| io::stderr().is_terminal()) {
        let _ = writeln!(io::stderr(), "{}", visible_line(notice));
    }
}

fn describe(judgement: &Judgement, with_stakes: bool) -> String {
    let masker = Masker::for_quotes_from(&judgement.line);
    let (mut report, mut last_part) = (String::new(), None);
    let findings = judgement.findings();
    for (index, finding) in findings.iter().enumerate() {
        let (effect, ruling, part) = (finding.effect, finding.ruling, finding.place.0);
        if last_part.replace(part) != Some(part) {
            let _ = writeln!(report, "{}", excerpt(&masker.mask(&judgement.parts[part].text), 160));
        }
        let summary = visible_line(&masker.mask(&finding.summary()));
        let _ = writeln!(report, "  {:<10} {summary}", effect.kind);
        let next = findings.get(index + 1).filter(|next| next.place.0 == part).map(|it| it.ruling);
        let is_last_so_ruled =
            next.is_none_or(|it| it.ground != ruling.ground || it.verdict != ruling.verdict);
        let decided = is_last_so_ruled.then(|| format!("{}: {}", ruling.verdict, ruling.ground));
        let origin = effect.origin.as_ref().map(ToString::to_string);
        let stake = with_stakes.then(|| judgement.stake(finding)).flatten();
        let prospect = finding.prospect();
        let notes = [stake.or(origin.as_deref()), prospect.as_deref(), ruling.near_miss.as_deref()];
        for line in notes.into_iter().flatten().flat_map(str::lines) {
            let _ = writeln!(report, "             {}", masker.mask(line));
        }
        report.extend(
            decided.map(|decided| format!("  -> {}\n", visible_line(&masker.mask(&decided)))),
        );
    }
    if judgement.untrusted.is_some() {
        report += "This project's settings or whitelist would allow it, but they are not trusted; see `bash-confirm trust`.\n";
    }
    report + &format!("verdict: {}\n", judgement.decision.verdict)
}
