//! Verifies the patterns that a model proposes in place of exact whitelist entries.

use std::collections::HashSet;

use anyhow::{Context as _, Result, anyhow, bail, ensure};

use super::suggest::need;
use crate::credentials;
use crate::gate::Gate;
use crate::gate::second_opinion::auto_accept;
use crate::model::{Proposal, propose_patterns};
use crate::policy::{Listed, Pattern, covers};
use crate::store::trust::Trust;

const MOST_SENT: usize = 200;
const LONGEST_SENT: usize = 300;
const MOST_PROPOSALS: usize = 20;

// The one shape that is accepted: literal words, then whole arguments of any spelling. Only the
// literal words can then spell out a grave effect, which makes them the only thing left to test.
const WORD: &str = r"(?:[\w:/@=-]|\\[./-])+";
const GAP: &str = r"(?: |\\s\+)";
const ARGUMENT: &str = r"(?:\\[Swd]|\.|\[\\w\./-\]|\[\\w-\])[+*]";

/// Arguments that make a program grave, if any do. They are analysed, and never run.
const PROBES: &str = "missing . .. / ~ * .env .git/config /etc/hosts example.com:x -f -r --force \
    --delete --all $x 'DROP\tTABLE\tt'";

pub struct Plan {
    pub verified: Vec<Proposal>,
    /// Each pattern that was turned down, and why.
    pub refused: Vec<(String, String)>,
}

/// `None` if there are too few exact entries to ask about.
pub fn generalize(gate: &Gate, entries: &[Listed], are_trusted: bool) -> Result<Option<Plan>> {
    // A pattern gets accepted, so it must not stem from entries that never were.
    let accepted = Trust::of(&gate.places).read()?.entries;
    let is_trusted = |entry: &&Listed| are_trusted || accepted.contains(entry);
    let exact = entries.iter().filter(|entry| matches!(entry, Listed::Exact(_))).filter(is_trusted);
    let can_be_sent = |it: &&str| it.len() <= LONGEST_SENT && !credentials::holds_any(it);
    let mut open: Vec<_> = exact.map(Listed::value).filter(can_be_sent).take(MOST_SENT).collect();
    if open.len() < 2 {
        return Ok(None);
    }
    let proposals = propose_patterns(&open, &auto_accept(gate)?, &gate.places)
        .context("the model gave no usable answer")?;
    let mut plan = Plan { verified: Vec::new(), refused: Vec::new() };
    for proposal in proposals.into_iter().take(MOST_PROPOSALS) {
        match verify(gate, &proposal, &open) {
            Ok(()) => {
                open.retain(|command| !proposal.replaces.iter().any(|gone| gone == command));
                plan.verified.push(proposal);
            }
            Err(why) => plan.refused.push((proposal.pattern, why.to_string())),
        }
    }
    Ok(Some(plan))
}

fn verify(
    gate: &Gate,
    Proposal { pattern: source, replaces }: &Proposal,
    open: &[&str],
) -> Result<()> {
    ensure!(source.len() <= LONGEST_SENT, "it is too long");
    ensure!(source.starts_with('^') && source.ends_with('$'), "it is not anchored at both ends");
    let pattern = Pattern::new(source);
    pattern.compile().map_err(|problem| anyhow!("it is invalid: {problem}"))?;
    let words = literal_words(source).context("it is not fixed words and then plain arguments")?;
    let replaces: HashSet<_> = replaces.iter().map(String::as_str).collect();
    ensure!(replaces.len() > 1, "it replaces fewer than two entries");
    for command in replaces {
        ensure!(open.contains(&command), "it names an entry that is not there to replace");
        let matches = pattern.match_end(command) == Ok(Some(command.len()));
        ensure!(matches, "it does not match `{command}`");
        check_as_narrow_as_a_rule(gate, &words, command)?;
    }
    check_nothing_grave_is_spelled_out(gate, &words)
}

/// The fixed words must hold all that `suggest` would put in a rule for the command.
fn check_as_narrow_as_a_rule(gate: &Gate, words: &str, command: &str) -> Result<()> {
    for part in gate.parts_of(command, gate.context.shell) {
        for effect in &part.effects {
            let kind = effect.kind;
            ensure!(!kind.is_grave(), "it would widen the grave effect `{kind}`");
            let need = need(&part, effect, &HashSet::new())
                .with_context(|| format!("no narrow pattern covers `{command}`"))?;
            let is_spelled = format!("{words} ").starts_with(&format!("{} ", need.command));
            ensure!(is_spelled, "it does not spell out `{}`", need.command);
        }
    }
    Ok(())
}

fn check_nothing_grave_is_spelled_out(gate: &Gate, words: &str) -> Result<()> {
    let widest = Pattern::new(format!("^{} .*$", words.replace('.', r"\.")));
    let lines = PROBES.split(' ').flat_map(|probe| {
        [format!("{words} {probe}"), format!("{words} {probe} x"), format!("{words} x {probe}")]
    });
    for line in lines {
        let part = &gate.parts_of(&line, gate.context.shell)[0];
        let mut grave = part.effects.iter().filter(|effect| effect.kind.is_grave());
        if let Some(effect) = grave.find(|effect| covers(&widest, part, effect)) {
            bail!("it would widen the grave effect `{}`, as in `{line}`", effect.kind);
        }
    }
    Ok(())
}

/// The words that a pattern of the accepted shape starts with, as a command has them.
fn literal_words(source: &str) -> Option<String> {
    let arguments = format!(r"(?:{GAP}{ARGUMENT}|\((?:\?:)?{GAP}{ARGUMENT}\)[*+?])*");
    let shape =
        fancy_regex::Regex::new(&format!(r"^\^({WORD}(?:{GAP}{WORD})*){arguments}\$$")).ok()?;
    Some(shape.captures(source).ok()??[1].replace(r"\s+", " ").replace('\\', ""))
}
