//! Learns from the log which narrow rules would have saved the most questions.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use crate::analysis::Part;
use crate::catalog::{Language, Trait};
use crate::effect::{Action, Branch, Effect, Kind};
use crate::gate::{Context, Gate, Judgement};
use crate::places::Places;
use crate::policy::{Rule, Scope, Verdict};
use crate::store::log::{self, Decider, Ending, LONGEST_COMMAND, Log};
use crate::text::{excerpt, is_alphanumeric_or};

const MOST_SUGGESTIONS: usize = 5;
const MOST_EXAMPLES: usize = 3;
/// Only this many different commands, the latest, are judged again.
const MOST_JUDGED: usize = 2000;

#[derive(Serialize)]
pub struct Suggestion {
    /// Several where commands need them together.
    pub rules: Vec<Value>,
    pub saved: usize,
    /// How many of those questions a person allowed; the rest found nobody.
    pub allowed: usize,
    pub examples: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Need {
    pub command: String,
    effect: Kind,
    host: Option<String>,
    action: Option<Action>,
    branch: Option<String>,
}

/// A command that still asks, with what would allow it.
#[derive(Default)]
pub(super) struct Asked {
    pub command: String,
    pub needs: BTreeSet<Need>,
    pub times: usize,
    pub allowed: usize,
    /// Those in which a person allowed it.
    pub sessions: BTreeSet<String>,
}

pub fn suggestions(gate: &Gate, everywhere: bool) -> Result<Vec<Suggestion>> {
    let lines = Log::of(&gate.places).read()?;
    let (mut refused, mut asked) = (HashSet::new(), BTreeMap::<_, Asked>::new());
    let records = log::decisions(&lines, "ask");
    for (record, _) in records.filter(|(record, _)| record.verdict == Verdict::Ask) {
        if record.by == Decider::Person && !record.is_approved() {
            // After an edit, the log's names are those of the new command.
            let original =
                record.edited.as_ref().map(|_| gate.judge(&record.command)).transpose()?;
            let parts = original.iter().flat_map(Judgement::asking_parts);
            refused.extend(parts.filter_map(Part::name).chain(record.asked));
        } else if record.command.len() < LONGEST_COMMAND
            && (everywhere || Path::new(&*record.directory).starts_with(&gate.places.root))
        {
            let (outcome, is_approved) = (record.outcome, record.is_approved());
            let key = (record.directory, record.command, record.shell.unwrap_or_default());
            if asked.len() < MOST_JUDGED || asked.contains_key(&key) {
                let asked = asked.entry(key).or_default();
                asked.times += 1;
                asked.allowed += usize::from(matches!(outcome, Ending::Allowed | Ending::Approved));
                asked.sessions.extend(record.session.filter(|_| is_approved).map(Cow::into_owned));
            }
        }
    }
    let (mut gates, mut open) = (HashMap::new(), Vec::new());
    for ((directory, command, shell), asked) in asked {
        let cwd = || Some((*directory).into());
        let context = || Context { cwd: cwd(), root: None, shell, ..gate.context.clone() };
        // A folder that is gone, or whose settings are broken, teaches nothing.
        let Some((gate, approvals)) =
            gates.entry((directory.clone(), shell)).or_insert_with(|| {
                let gate = Gate::open(&context()).ok()?;
                gate.approvals(None).ok().map(|approvals| (gate, approvals))
            })
        else {
            continue;
        };
        // `judge` would read the whitelists again for each command.
        let parts = gate.parts_of(&command, shell);
        let needs = needs(&Judgement::new(gate, &command, shell, parts, approvals), &refused);
        open.extend(needs.map(|needs| Asked { command: command.into_owned(), needs, ..asked }));
    }
    Ok(best_rules(open))
}

pub(super) fn best_rules(mut open: Vec<Asked>) -> Vec<Suggestion> {
    let mut approved_in = BTreeMap::<Need, BTreeSet<String>>::new();
    for asked in &open {
        asked.needs.iter().for_each(|need| {
            approved_in.entry(need.clone()).or_default().extend(asked.sessions.clone())
        });
    }
    // What leaves the machine is proposed only once a person has allowed it in several sessions.
    open.retain(|asked| {
        asked.needs.iter().all(|need| !need.effect.is_grave() || approved_in[need].len() > 1)
    });
    std::iter::from_fn(|| take_best(&mut open)).take(MOST_SUGGESTIONS).collect()
}

/// `None` unless narrow rules could allow the command.
pub(super) fn needs(judgement: &Judgement, refused: &HashSet<String>) -> Option<BTreeSet<Need>> {
    let asking = judgement.ruled().filter(|(_, _, ruling)| ruling.verdict == Verdict::Ask);
    let needs: Option<BTreeSet<_>> = asking
        .map(|(part, effect, _)| {
            repeatable_need(part, &judgement.places, refused)
                .filter(|_| matches!(effect.kind, Kind::Network | Kind::Publish))
                .or_else(|| need(part, effect, refused))
        })
        .collect();
    needs.filter(|needs| !needs.is_empty() && !judgement.always_asks())
}

/// For a part whose one upload is such that a Yes carries over: a push to a branch, a comment, a look at a host.
fn repeatable_need(part: &Part, places: &Places, refused: &HashSet<String>) -> Option<Need> {
    let [effect] = Vec::from_iter(part.effects.iter().filter(|effect| effect.kind.is_grave()))[..]
    else {
        return None;
    };
    let is_api = part.own_calls().any(|call| call.traits.has(Trait::Api));
    let is_repeatable = effect.kind == Kind::Publish
        && effect.origin.is_none()
        && !is_api
        && Scope::of(part, &[effect], None, places)?.carries_over;
    let command = part.name().filter(|name| is_repeatable && !refused.contains(name))?;
    let branch = if let Some(Branch::Named(name)) = effect.target.branch() {
        Some(name.clone())
    } else {
        None
    };
    let host = Some(effect.target.real_host()?.to_owned());
    Some(Need { command, effect: effect.kind, host, action: Some(effect.action), branch })
}

pub fn need(part: &Part, effect: &Effect, refused: &HashSet<String>) -> Option<Need> {
    let call = part.own_calls().next()?;
    let (name, written) = (part.name()?, &part.text[part.program.clone()?]);
    if effect.kind.is_grave() || effect.cause.is_redirect() || refused.contains(&name) {
        return None;
    }
    // An interpreter or a runner is only narrow together with what it runs, and so is a program that is not known.
    let entry = call.entry;
    let is_interpreter = entry
        .and_then(|entry| entry.language)
        .is_some_and(|language| !matches!(language, Language::PackageJson | Language::Sed));
    let runs_operand = effect.kind == Kind::Run
        && (is_interpreter
            || !part.scripts.is_empty() && effect.origin.is_none()
            || part.parent.is_none() && entry.is_some_and(|entry| entry.has(Trait::Shell)));
    let needs_operand = runs_operand || entry.is_none() || effect.kind == Kind::Unknown;
    let operand = call.operands.first().filter(|_| needs_operand);
    if is_interpreter && runs_operand && operand.is_none() && part.scripts.is_empty() {
        return None;
    }
    let program = if written.contains('/') { written } else { &call.names[0] };
    let words =
        [program].into_iter().chain(call.names[1..].iter().chain(operand).map(String::as_str));
    let is_plain = |word: &str| !word.starts_with('-') && is_alphanumeric_or("_-.:/@", word);
    let host = effect.target.host().map(str::to_owned);
    let command = words.clone().collect::<Vec<_>>().join(" ");
    words.clone().all(is_plain).then_some(Need {
        command,
        effect: effect.kind,
        host,
        action: None,
        branch: None,
    })
}

/// Takes the rules that save the most questions for each rule, and the commands that they settle.
fn take_best(open: &mut Vec<Asked>) -> Option<Suggestion> {
    let mut by_needs = BTreeMap::<_, usize>::new();
    open.iter().for_each(|asked| *by_needs.entry(asked.needs.clone()).or_default() += asked.times);
    let saved_by = |needs: &BTreeSet<Need>| {
        // The sets are in order, and a subset starts with one of these needs.
        let starting_with = |need| {
            let sets = by_needs.range::<BTreeSet<_>, _>(BTreeSet::from([Need::clone(need)])..);
            sets.take_while(move |(other, _)| other.first() == Some(need))
        };
        let subsets = needs.iter().flat_map(starting_with).filter(|(set, _)| set.is_subset(needs));
        subsets.map(|(_, times)| times).sum::<usize>()
    };
    let worthwhile =
        by_needs.keys().map(|needs| (saved_by(needs), needs)).filter(|&(saved, _)| saved > 1);
    let best = worthwhile.rev().max_by_key(|(saved, needs)| saved * 100 / needs.len())?.1.clone();
    let mut settled: Vec<_> = open.extract_if(.., |asked| asked.needs.is_subset(&best)).collect();
    settled.sort_by_key(|asked| std::cmp::Reverse(asked.times));
    let rule = |need: &Need| {
        let Need { command, effect, host, action, branch } = need.clone();
        Rule {
            command: Some(command),
            effect: Some(effect),
            host,
            action,
            branch,
            ..Rule::allowing()
        }
        .as_json()
    };
    let examples = settled.iter().take(MOST_EXAMPLES).map(|asked| excerpt(&asked.command, 100));
    let saved = settled.iter().map(|asked| asked.times).sum();
    let allowed = settled.iter().map(|asked| asked.allowed).sum();
    let rules = best.iter().map(rule).collect();
    Some(Suggestion { rules, saved, allowed, examples: examples.collect() })
}
