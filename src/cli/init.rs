//! `init`: the guided path from nothing to gated agents. Every question comes before the first change.

use std::fmt::Write;

use anyhow::{Context as _, Result, bail};

use super::profile::{self, Where};
use super::prompts::Prompts;
use super::{import, install, replay};
use crate::agents::launcher::{self, Launcher};
use crate::agents::{AGENTS, Agent, Wiring};
use crate::config;
use crate::gate::{Context, Gate};
use crate::learn::import::{SharedAllows, Source, plan};
use crate::learn::replay::{Summary, users_transcripts};
use crate::policy::Profile;
use crate::text::counted;

/// The newest transcripts are replayed until they add up to this, which takes a few seconds.
const BYTES_REPLAYED: u64 = 100 << 20;
const LEFT: &str = "you left, and nothing was written";

#[derive(clap::Args)]
pub struct Args {
    /// Ask nothing, and take the recommended answers
    #[arg(long, short)]
    yes: bool,
    #[command(flatten)]
    place: Where,
}

/// What is to be done.
struct Answers {
    /// `None` keeps the one that is set.
    profile: Option<Profile>,
    imports: bool,
    agents: Vec<&'static Agent>,
    confines: bool,
}

/// What was found on this machine.
struct Findings {
    agents: Vec<&'static Agent>,
    past: Option<Summary>,
    rules: Vec<Source>,
    can_confine: bool,
    /// What could not be read, which stops nothing else.
    problems: Vec<String>,
}

pub fn run(Args { yes, place }: &Args, context: &Context) -> Result<String> {
    let prompts = (!yes).then(Prompts::open).flatten();
    let named = context.options.profile.as_ref();
    let by_flag = named.filter(|named| named.source.starts_with("--"));
    if let Some(named) = by_flag.or(named.filter(|_| prompts.is_none())).filter(|_| !yes) {
        let next = "To put it in front of your agents: bash-confirm install\n";
        return Ok(profile::set(named.value, place, context)? + next);
    } else if !yes && prompts.is_none() {
        bail!(
            "there is no terminal to ask on, so nothing was changed; `bash-confirm init --yes` takes the \
             recommended answers, and `bash-confirm init --profile autopilot` only sets the profile"
        );
    }
    let gate = Gate::open(context)?;
    let found = Findings::gather(&gate, place);
    let is_set = gate.config.names_profile(place.project);
    let mut answers = Answers {
        profile: by_flag.map(|named| named.value).or((!is_set).then_some(Profile::Autopilot)),
        imports: import::has_news(&found.rules),
        agents: found.agents.clone(),
        confines: false,
    };
    let mut introduction = found.describe();
    if let Some(prompts) = &prompts {
        prompts.say(&std::mem::take(&mut introduction));
        answers = ask(prompts, &found, answers).context(LEFT)?;
    }
    Ok(introduction + &apply(&gate, place, &found, &answers, prompts.as_ref())?)
}

impl Findings {
    fn gather(gate: &Gate, place: &Where) -> Findings {
        let mut problems = Vec::new();
        let mut note =
            |what: &str, error: anyhow::Error| problems.push(format!("{what}: {error:#}"));
        let (mut transcripts, mut bytes) = (users_transcripts(&gate.places), 0);
        transcripts.retain(|transcript| {
            bytes += transcript.bytes;
            bytes - transcript.bytes < BYTES_REPLAYED
        });
        let past = replay::summary_of(gate, &transcripts);
        let past = past.map_err(|error| note("Past sessions were not replayed", error)).ok();
        let rules = plan(gate, &AGENTS, SharedAllows::Leave);
        let mut rules =
            rules.map_err(|error| note("No rules were imported", error)).unwrap_or_default();
        rules.retain(|source| source.is_projects || !place.project);
        let agents: Vec<_> = AGENTS.into_iter().filter(|it| it.is_usable(&gate.places)).collect();
        let can_confine = !gate.settings.confine.agents
            && agents.iter().any(|agent| agent.launcher != Launcher::None)
            && launcher::obstacle(gate).is_none();
        Findings { agents, past: past.filter(|past| past.calls > 0), rules, can_confine, problems }
    }

    fn describe(&self) -> String {
        let names = Vec::from_iter(self.agents.iter().map(|agent| agent.name)).join(", ");
        let mut text =
            format!("Agents found: {}.\n", if names.is_empty() { "none" } else { &names });
        if let Some(past) = &self.past {
            let rates = past.profiles.iter().take(3);
            let rates = rates.map(|rate| format!("{} {:.1}", rate.profile, rate.per_hundred));
            text += &format!(
                "Your last {} would have raised, per 100 calls:\n  {} questions\n",
                replay::extent(past),
                Vec::from_iter(rates).join(", ")
            );
            if let count @ 1.. = past.dangerous.len() {
                let count = counted(count, "dangerous command");
                text += &format!("{count} ran. `bash-confirm replay` shows them.\n");
            }
        }
        text + "\n"
    }
}

/// Asks about what is `recommended`. `None` if the person leaves.
fn ask(prompts: &Prompts, found: &Findings, recommended: Answers) -> Option<Answers> {
    let Answers { mut profile, mut imports, mut agents, .. } = recommended;
    if profile.is_some() {
        profile = Some(profile::choose(prompts)?);
    }
    if imports {
        let question = format!("Import your agents' {}?", import::tally(&found.rules));
        imports = prompts.agree(&question, true)?;
    }
    if !agents.is_empty() {
        let names = Vec::from_iter(agents.iter().map(|agent| agent.name));
        let title = "Put the gate in front of these? Space changes one, and Enter goes on";
        agents = prompts.choose_several(title, &names)?.into_iter().map(|at| agents[at]).collect();
    }
    let confines = found.can_confine
        && agents.iter().any(|agent| agent.launcher != Launcher::None)
        && prompts.agree(
            "The kernel here can hold each command to what was allowed, so that a test cannot\n\
             read your keys or call home. A tool that needs more fails once, and then you are asked.\n\
             Confine your agents' commands?",
            false,
        )?;
    Some(Answers { profile, imports, agents, confines })
}

fn apply(
    gate: &Gate,
    place: &Where,
    found: &Findings,
    answers: &Answers,
    prompts: Option<&Prompts>,
) -> Result<String> {
    let (places, context) = (&gate.places, &gate.context);
    let hooks =
        install::plan(place, places, |it| answers.agents.contains(&it), Wiring::installation)?;
    let (settings, owner) = place.file(context, places);
    let (mut changed, mut ways_back) = (String::new(), Vec::new());
    let (mut to_do, scope) =
        (found.problems.clone(), if place.project { " --project" } else { "" });
    if let Some(profile) = answers.profile {
        changed += &profile::set(profile, place, context)?;
        ways_back.push(format!("bash-confirm profile NAME{scope}, to choose another profile"));
    }
    if answers.imports {
        changed += &import::apply(gate, &found.rules)?;
        ways_back.push("bash-confirm import --remove".to_owned());
    }
    if let count @ 1.. = import::count_left_out(&found.rules) {
        let count = counted(count, "rule");
        to_do.push(format!("`bash-confirm import` lists the {count} left out. Your agents go on applying their own."));
    }
    for (wiring, change) in &hooks {
        let name = wiring.agent.name;
        if change.is_needed() {
            change.apply()?;
            writeln!(changed, "Gated {name}, in {}.", places.show(&change.file))?;
            to_do.push(format!("Restart {name} if it is running."));
        }
        let steps = install::steps_left(wiring, change, place, places, prompts)?;
        to_do.extend(steps.iter().map(|step| format!("{name}: {step}")));
    }
    if hooks.iter().any(|(_, change)| change.is_needed()) {
        ways_back.push(format!("bash-confirm uninstall{scope}"));
    }
    if answers.confines {
        config::set(&settings, owner, "confine.agents", &true.into())?;
        place.accept(places, "confine.agents", true.into())?;
        let file = places.show(&settings);
        writeln!(changed, "Confined the agents' commands, in {file}.")?;
        ways_back.push(format!("set confine.agents to false in {file}"));
    } else if found.can_confine && prompts.is_none() {
        to_do.push(
            "Confinement works here, and is off. `bash-confirm init` in a terminal offers it."
                .into(),
        );
    }
    if found.agents.is_empty() {
        to_do.push("Once you have an agent, run `bash-confirm init` again.".to_owned());
    }
    let kept = answers.profile.is_none().then_some(gate.settings.policy.profile.value);
    let kept = kept.map(|profile| format!("Your profile stays {profile}.\n")).unwrap_or_default();
    let changed = if changed.is_empty() { "Nothing; all was set up already." } else { &changed };
    Ok(kept
        + &section("What changed", changed.lines())
        + &section("To take it back", ways_back.iter().map(String::as_str))
        + &section("Left to do", to_do.iter().map(String::as_str)))
}

fn section<'a>(heading: &str, lines: impl Iterator<Item = &'a str>) -> String {
    let lines: String = lines.map(|line| format!("  {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("{heading}:\n{lines}") }
}
