//! Counts the questions of past sessions, as if a person had said yes to each.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::calls::{Command, History, PastCall};
use super::judging::{Judged, PROFILES, Ruled};
use crate::credentials::mask;
use crate::effect::Kind;
use crate::learn::suggest::{Asked, Suggestion, best_rules};
use crate::policy::{Profile, Scope, Verdict};
use crate::text::excerpt;

const MOST_CAUSES: usize = 10;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub sessions: usize,
    pub calls: usize,
    pub damaged_lines: usize,
    /// These are judged as in an empty project.
    pub calls_in_missing_folders: usize,
    pub profiles: Vec<Rate>,
    /// The one that `asks_most` and `suggestions` are for.
    pub profile: Profile,
    pub asks_most: Vec<Cause>,
    /// The gravest first.
    pub dangerous: Vec<Danger>,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Rate {
    pub profile: Profile,
    pub questions: usize,
    pub blocked: usize,
    pub per_hundred: f64,
}

#[derive(Serialize)]
pub struct Cause {
    pub command: String,
    pub effect: Kind,
    pub questions: usize,
    pub example: String,
}

#[derive(Serialize)]
pub struct Danger {
    pub command: String,
    pub effect: Kind,
    pub summary: String,
    pub directory: String,
    pub times: usize,
    /// The last, as the transcript gives it.
    pub time: Option<String>,
}

type Judgements<'a> = HashMap<&'a Command, Judged>;
/// A call with its judgement.
type Pair<'a> = (&'a PastCall, &'a Judged);

pub fn summarize(history: &History, judged: &Judgements, closely: Profile) -> Summary {
    let pairs =
        |calls| Vec::from_iter(<[PastCall]>::iter(calls).map(|it| (it, &judged[&it.command])));
    let sessions: Vec<_> = history.sessions.iter().map(|calls| pairs(calls)).collect();
    let all = || sessions.iter().flatten();
    let (mut profiles, mut asked_closely) = (Vec::new(), Vec::new());
    for (index, profile) in PROFILES.into_iter().enumerate() {
        let asked: Vec<_> = sessions.iter().map(|session| questions(session, index)).collect();
        let questions = asked.iter().map(Vec::len).sum();
        let blocked = all().filter(|(_, it)| it.rulings[index].verdict == Verdict::Block).count();
        let per_hundred = (1000.0 * questions as f64 / all().count().max(1) as f64).round() / 10.0;
        profiles.push(Rate { profile, questions, blocked, per_hundred });
        if profile == closely {
            asked_closely = asked;
        }
    }
    Summary {
        sessions: sessions.len(),
        calls: all().count(),
        damaged_lines: history.damaged_lines,
        calls_in_missing_folders: all().filter(|(_, judged)| judged.is_folder_gone).count(),
        profiles,
        profile: closely,
        asks_most: causes(asked_closely.iter().flatten()),
        dangerous: dangers(all()),
        suggestions: suggestions(&asked_closely),
    }
}

/// The calls that ask under one profile, less those that an earlier Yes covers.
fn questions<'a>(session: &[Pair<'a>], profile: usize) -> Vec<Pair<'a>> {
    let mut granted = Vec::<&Scope>::new();
    let asks = |&(_, judged): &Pair<'a>| {
        let Ruled { verdict, remembered: (scopes, is_whole) } = &judged.rulings[profile];
        let known = granted.len();
        for scope in scopes {
            if !granted.iter().any(|earlier| earlier.includes(scope)) {
                granted.push(scope);
            }
        }
        *verdict == Verdict::Ask && (!is_whole || granted.len() > known)
    };
    session.iter().copied().filter(asks).collect()
}

fn causes<'a>(asked: impl Iterator<Item = &'a Pair<'a>>) -> Vec<Cause> {
    let mut counts = BTreeMap::<_, (usize, &str)>::new();
    for (call, judged) in asked {
        for cause in &judged.causes {
            let (count, shortest) = counts.entry(cause).or_insert((0, &call.command.text));
            *count += 1;
            *shortest = std::cmp::min_by_key(*shortest, &call.command.text, |text| text.len());
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, (count, _))| Reverse(count));
    let cause = |((command, effect), (questions, example)): (&(String, Kind), _)| Cause {
        command: command.clone(),
        effect: *effect,
        questions,
        example: excerpt(&mask(example), 100),
    };
    counts.into_iter().take(MOST_CAUSES).map(cause).collect()
}

fn dangers<'a>(calls: impl Iterator<Item = &'a Pair<'a>>) -> Vec<Danger> {
    let mut found = BTreeMap::new();
    for (call, judged) in calls.filter(|(call, _)| call.has_run) {
        let Some((effect, summary)) = &judged.danger else { continue };
        let danger = found.entry(&call.command).or_insert_with(|| Danger {
            command: mask(&call.command.text).into_owned(),
            effect: *effect,
            summary: summary.clone(),
            directory: call.command.cwd.to_string_lossy().into_owned(),
            times: 0,
            time: None,
        });
        danger.times += 1;
        danger.time = danger.time.take().max(call.time.clone());
    }
    let mut dangers = Vec::from_iter(found.into_values());
    dangers.sort_by_cached_key(|danger| Reverse((danger.effect, danger.time.clone())));
    dangers
}

/// A call that ran counts as allowed.
fn suggestions(sessions: &[Vec<Pair>]) -> Vec<Suggestion> {
    let mut open = BTreeMap::new();
    for (session, calls) in sessions.iter().enumerate() {
        for (call, judged) in calls {
            let Some(needs) = &judged.needs else { continue };
            let asked = open.entry((&call.command.text, needs)).or_insert_with(|| Asked {
                command: mask(&call.command.text).into_owned(),
                needs: needs.clone(),
                ..Asked::default()
            });
            asked.times += 1;
            asked.allowed += usize::from(call.has_run);
            asked.sessions.extend(call.has_run.then(|| session.to_string()));
        }
    }
    best_rules(open.into_values().collect())
}
