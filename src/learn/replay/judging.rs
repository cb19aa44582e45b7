//! Judges past commands under each profile, with the settings and the files as they are now.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::calls::Command;
use super::{Progress, in_parallel};
use crate::config::Options;
use crate::credentials::{self, Masker};
use crate::effect::Kind;
use crate::gate::{Context, Gate, Judgement};
use crate::host;
use crate::learn::suggest::{Need, needs};
use crate::places::Places;
use crate::policy::{self, Approvals, Policy, Profile, Scope, Sourced, Verdict};
use crate::syntax::Shell;
use crate::text::excerpt;

pub const PROFILES: [Profile; 5] =
    [Profile::Autopilot, Profile::Developer, Profile::ReadOnly, Profile::Guard, Profile::Manual];
const DANGEROUS: [Kind; 5] =
    [Kind::Disaster, Kind::Tamper, Kind::Secret, Kind::Destroy, Kind::ForcePush];
const COMMANDS_PER_JOB: usize = 64;

pub struct Judged {
    /// In the order of [`PROFILES`].
    pub rulings: [Ruled; 5],
    /// Under the profile that is looked at closely: what asks, and the rules that would allow it.
    pub causes: BTreeSet<(String, Kind)>,
    pub needs: Option<BTreeSet<Need>>,
    /// The worst thing that even `autopilot` stops, with its description.
    pub danger: Option<(Kind, String)>,
    pub is_folder_gone: bool,
}

pub struct Ruled {
    pub verdict: Verdict,
    /// What a Yes would be remembered as, and whether that covers the whole command.
    pub remembered: (Vec<Scope>, bool),
}

/// The gate as it is in one folder.
struct Place {
    gate: Gate,
    policies: [Policy; 5],
    approvals: Approvals,
    is_gone: bool,
}

/// `closely` is the profile for which causes and rules are worked out.
pub fn judge<'a>(
    commands: &[&'a Command],
    context: &Context,
    closely: Profile,
    progress: Progress,
) -> Result<HashMap<&'a Command, Judged>> {
    let (jobs, options) = (Vec::from_iter(commands.chunks(COMMANDS_PER_JOB)), Shared::of(context));
    let work = |last: &mut Option<((PathBuf, PathBuf), Place)>, job: &&[&'a Command]| {
        let mut judged = Vec::new();
        for &command in *job {
            let folders = (command.start.clone(), command.cwd.clone());
            let place = match last.take_if(|(known, _)| *known == folders) {
                Some((_, place)) => place,
                None => Place::open(command, &options)?,
            };
            judged.push((command, place.judge(&command.text, closely)));
            *last = Some((folders, place));
        }
        progress(job.len() as u64);
        anyhow::Ok(judged)
    };
    let judged = in_parallel(&jobs, work)?.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(judged.into_iter().flatten().collect())
}

/// What each thread needs of the context.
#[derive(Clone)]
struct Shared {
    config: Option<PathBuf>,
    whitelist: Option<PathBuf>,
    trust_project: bool,
}

impl Shared {
    fn of(context: &Context) -> Shared {
        let Options { config, whitelist, trust_project, .. } = context.options.clone();
        Shared { config, whitelist, trust_project }
    }
}

impl Place {
    fn open(Command { start, cwd, .. }: &Command, shared: &Shared) -> Result<Place> {
        let Shared { config, whitelist, trust_project } = shared.clone();
        // It heeds the most circumstances, so all of them get noted.
        let profile = Some(Sourced { value: Profile::Autopilot, source: "replay".into() });
        let options = Options { profile, config, whitelist, trust_project };
        let context = Context { options, ..Context::default() };
        let at =
            |cwd: PathBuf, root| Context { cwd: Some(cwd), root: Some(root), ..context.clone() };
        let with_approvals = |gate: Gate| anyhow::Ok((gate.approvals(None)?, gate));
        let as_it_is = Gate::open(&at(cwd.clone(), start.clone())).and_then(with_approvals);
        let is_gone = !host::is_folder(cwd) || !host::is_folder(start);
        let (approvals, gate) = match as_it_is {
            Err(_) if is_gone => {
                let places = at("/".into(), "/".into()).places()?;
                let (in_project, cwd, root) =
                    (places.may_be_project(start), cwd.clone(), start.clone());
                with_approvals(Gate::open_in(
                    &context,
                    Places { in_project, cwd, root, ..places },
                )?)?
            }
            opened => {
                opened.with_context(|| format!("replaying a session in {}", start.display()))?
            }
        };
        let policies = PROFILES.map(|value| Policy {
            profile: Sourced { value, source: "replay".into() },
            ..gate.settings.policy.clone()
        });
        // What this terminal's session has allowed did not hold then.
        let approvals = Approvals {
            entries: approvals.entries,
            scripts: approvals.scripts,
            ..Approvals::default()
        };
        Ok(Place { gate, policies, approvals, is_gone })
    }

    fn judge(&self, line: &str, closely: Profile) -> Judged {
        let Place { gate, policies, approvals, is_gone } = self;
        let mut judgement =
            Judgement::new(gate, line, Shell::Bash, gate.examine(line, Shell::Bash), approvals);
        let (danger, mut causes, mut wanted) = (danger_of(&judgement), BTreeSet::new(), None);
        let rulings = policies.each_ref().map(|policy| {
            let profile = policy.profile.value;
            if profile != Profile::Autopilot {
                judgement.decision = policy::decide(line, &judgement.parts, policy, approvals);
            }
            let verdict = judgement.decision.verdict;
            if verdict == Verdict::Ask && profile == closely {
                (causes, wanted) = (causes_of(&judgement), needs_of(&judgement, *is_gone));
            }
            let is_remembered = verdict == Verdict::Ask && gate.settings.remembers_under(profile);
            let remembered = is_remembered.then(|| gate.carried_over(&judgement));
            Ruled { verdict, remembered: remembered.unwrap_or_default() }
        });
        Judged { rulings, causes, needs: wanted, danger, is_folder_gone: *is_gone }
    }
}

/// A rule must not spell out a credential. And where a repository is gone, its remotes pass for hosts.
fn needs_of(judgement: &Judgement, is_gone: bool) -> Option<BTreeSet<Need>> {
    let is_in_doubt = |need: &Need| is_gone && need.command.starts_with("git ");
    needs(judgement, &HashSet::new())
        .filter(|needs| !needs.iter().any(is_in_doubt) && !credentials::holds_any(&judgement.line))
}

/// Each part that asks, by its name and its gravest effect.
fn causes_of(judgement: &Judgement) -> BTreeSet<(String, Kind)> {
    let masker = Masker::for_quotes_from(&judgement.line);
    let ruled = judgement.parts.iter().zip(&judgement.decision.rulings);
    let causes = ruled.filter_map(|(part, rulings)| {
        let asking = part.effects.iter().zip(rulings).filter(|(_, it)| it.verdict == Verdict::Ask);
        let kind = asking.map(|(effect, _)| effect.kind).max()?;
        let name = part.name().map_or("(other shell text)".into(), |name| masker.mask(&name));
        Some((excerpt(&name, 40), kind))
    });
    causes.collect()
}

fn danger_of(judgement: &Judgement) -> Option<(Kind, String)> {
    let stopped = judgement.ruled().filter(|(.., ruling)| ruling.verdict != Verdict::Allow);
    let effects = stopped.map(|(_, effect, _)| effect).filter(|it| DANGEROUS.contains(&it.kind));
    let worst = effects.max_by_key(|effect| effect.kind)?;
    let masker = Masker::for_quotes_from(&judgement.line);
    Some((worst.kind, masker.mask(&worst.describe(&judgement.places))))
}
