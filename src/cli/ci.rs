//! The CI gate: a script's findings, each with its line.

use std::collections::HashMap;
use std::fmt::Write;

use anyhow::Result;

use super::output::Exit;
use super::output::warn;
use crate::credentials::Masker;
use crate::gate::{Answer, Gate, Judgement};
use crate::policy::Verdict;
use crate::text::visible_line;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum FailOn {
    /// Fail on what needs a person, too
    Ask,
    /// Fail only on what is forbidden
    Block,
}

/// Nothing is about to run, so nobody is asked and nothing is logged.
pub fn lint(gate: &Gate, readings: &[String], fail_on: FailOn) -> Result<Exit> {
    let mut judged = readings.iter().map(|line| gate.judge(line)).collect::<Result<Vec<_>>>()?;
    Judgement::strictest_first(&mut judged);
    let judgement = judged.swap_remove(0);
    let verdict = judgement.decision.verdict;
    let fails = match fail_on {
        FailOn::Ask => verdict >= Verdict::Ask,
        FailOn::Block => verdict == Verdict::Block,
    };
    if verdict != Verdict::Allow {
        let headline = if fails { "Failed." } else { "Passed: nothing is forbidden." };
        warn(&format!("{headline}{}", findings(&judgement)));
    }
    Ok(if fails { Exit::Refused } else { Exit::Success })
}

/// Says why a command may not run; for a script, line by line.
pub fn refuse(answer: &Answer, is_script: bool) {
    if !is_script || answer.feedback.is_some() {
        return warn(&answer.reason());
    }
    let headline = Masker::for_quotes_from(&answer.judgement.line).mask(&answer.headline);
    warn(&format!("{headline}{}\n{}", findings(&answer.judgement), answer.advice()))
}

/// All that is not allowed, in the script's order.
fn findings(judgement: &Judgement) -> String {
    let masker = Masker::for_quotes_from(&judgement.line);
    let line_ends: Vec<_> = judgement.line.match_indices('\n').map(|(at, _)| at).collect();
    let mut findings = judgement.findings();
    // A forced push also publishes and connects, in the same words; the gravest comes first.
    let mut said = HashMap::new();
    findings.retain(|finding| {
        let strictest = said.entry((finding.span.clone(), finding.effect.gist()));
        let strictest = strictest.or_insert(Verdict::Allow);
        let is_news = finding.ruling.verdict > *strictest;
        *strictest = finding.ruling.verdict.max(*strictest);
        is_news
    });
    findings.sort_by_key(|finding| finding.span.start);
    let mut report = String::new();
    for finding in findings {
        let (effect, ruling) = (finding.effect, finding.ruling);
        let number = line_ends.partition_point(|&end| end < finding.span.start) + 1;
        let shown = |text: &str| visible_line(&masker.mask(text));
        let (verdict, summary) = (ruling.verdict, shown(&finding.summary()));
        let _ = write!(report, "\n  line {number}: {verdict}: {}: {summary}", effect.kind);
        let is_configured = ruling.verdict == Verdict::Block || ruling.needs_person();
        let ground = is_configured.then(|| format!("by {}", ruling.ground));
        let origin = effect.origin.as_ref().map(ToString::to_string);
        for note in [&origin, &finding.prospect(), &ground, &ruling.near_miss].into_iter().flatten()
        {
            let _ = write!(report, "\n    {}", shown(note));
        }
    }
    report
}
