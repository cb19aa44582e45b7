//! `install` and `uninstall`: put the gate in front of coding agents, or take it away.

use std::fmt::Write;
use std::fs;

use anyhow::{Context as _, Result, ensure};

use super::profile::{self, Where};
use super::prompts::Prompts;
use crate::agents::setup::{self, Change};
use crate::agents::{AGENTS, Agent, Wiring, kept_path, superseded};
use crate::gate::{Context, Gate};
use crate::places::Places;
use crate::store::document::ensure_no_link;

#[derive(clap::Args)]
pub struct Args {
    /// With none: for install those that are found, Cursor aside; for uninstall all
    agents: Vec<&'static Agent>,
    #[command(flatten)]
    place: Where,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    fn plan(
        &self,
        places: &Places,
        by_default: impl Fn(&Agent) -> bool,
        change: fn(&Wiring) -> Result<Change>,
    ) -> Result<Vec<(Wiring, Change)>> {
        let is_chosen = |agent| match self.agents.is_empty() {
            true => by_default(agent),
            false => self.agents.contains(&agent),
        };
        plan(&self.place, places, is_chosen, change)
    }
}

/// Every file is read before any is written, so that one that cannot be parsed stops it all.
pub fn plan(
    place: &Where,
    places: &Places,
    is_chosen: impl Fn(&'static Agent) -> bool,
    change: fn(&Wiring) -> Result<Change>,
) -> Result<Vec<(Wiring, Change)>> {
    ensure!(!place.project || places.in_project, "there is no project here; use --root");
    let planned = |agent| {
        let wiring = Wiring::new(agent, place.project, places)?;
        let change = change(&wiring)?;
        if place.project && change.is_needed() {
            ensure_no_link(change.file.ancestors().take_while(|path| *path != places.root))?;
        }
        Ok((wiring, change))
    };
    AGENTS.into_iter().filter(|agent| is_chosen(agent)).map(planned).collect()
}

pub fn install(args: &Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let (places, prompts) = (&gate.places, (!args.dry_run).then(Prompts::open).flatten());
    let plan = args.plan(places, |agent| agent.is_usable(places), Wiring::installation)?;
    ensure!(!plan.is_empty(), "no agent was found; name one, as in `bash-confirm install claude`");
    let mut report =
        if args.dry_run { String::new() } else { choose_profile(args, &gate, prompts.as_ref())? };
    for (wiring, change) in plan {
        let verb = match (change.is_needed(), args.dry_run) {
            (false, _) => "already in",
            (true, true) => "would install in",
            (true, false) => change.apply().map(|()| "installed in")?,
        };
        writeln!(report, "{}: {verb} {}", wiring.agent.name, places.show(&change.file))?;
        let steps = steps_left(&wiring, &change, &args.place, places, prompts.as_ref())?;
        report.extend(steps.iter().map(|step| format!("  {step}\n")));
    }
    Ok(report + "Restart any agent that is running. `bash-confirm debug` tests the hooks.\n")
}

/// What the user should still do, or know, once the hook is there.
pub fn steps_left(
    wiring: &Wiring,
    change: &Change,
    place: &Where,
    places: &Places,
    prompts: Option<&Prompts>,
) -> Result<Vec<String>> {
    let mut steps = [change.notes.clone(), wiring.steps_left()].concat();
    let switch = setup::switched_off(wiring.agent, places);
    steps.extend(switch.map(|switch| format!("No hook runs until you remove {switch}.")));
    if wiring.agent.has_superseded {
        steps.extend(offer_removals(place, places, prompts)?);
    }
    Ok(steps)
}

fn choose_profile(args: &Args, gate: &Gate, prompts: Option<&Prompts>) -> Result<String> {
    let in_force = &gate.settings.policy.profile;
    let chosen = match (&*in_force.source, prompts) {
        ("--profile", _) => in_force.value,
        ("default", Some(prompts)) => {
            profile::choose(prompts).context("no profile was chosen, and nothing was written")?
        }
        ("default", None) => {
            return Ok(
                "The profile is read-only until you choose another with `bash-confirm init`.\n"
                    .into(),
            );
        }
        _ => return Ok(String::new()),
    };
    profile::set(chosen, &args.place, &gate.context)
}

fn offer_removals(
    place: &Where,
    places: &Places,
    prompts: Option<&Prompts>,
) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (names, change) in superseded::packages(place.project, places)? {
        let file = places.show(&change.file);
        let question =
            format!("This replaces {names}, and reads the same files.\nRemove from {file}?");
        notes.push(match prompts.is_some_and(|prompts| prompts.confirm(&question)) {
            true => change.apply().map(|()| format!("Removed {names} from {file}."))?,
            false => format!(
                "This replaces {names}: take that out of `packages` in {file}, or pi asks twice."
            ),
        });
    }
    Ok(notes)
}

pub fn uninstall(args: &Args, context: &Context) -> Result<String> {
    let places = context.places()?;
    let mut report = String::new();
    for (wiring, change) in args.plan(&places, |_| true, Wiring::removal)? {
        let verb = match (change.is_needed(), args.dry_run) {
            (false, _) if change.notes.is_empty() => continue,
            (false, _) => "still called from",
            (true, true) => "would remove from",
            (true, false) => change.apply().map(|()| "removed from")?,
        };
        writeln!(report, "{}: {verb} {}", wiring.agent.name, places.show(&change.file))?;
        report.extend(change.notes.iter().map(|note| format!("  {note}\n")));
    }
    let copy = kept_path(&places);
    if args.agents.is_empty() && !args.place.project && !args.dry_run && copy.exists() {
        fs::remove_file(&copy).with_context(|| format!("cannot remove {}", copy.display()))?;
    }
    Ok(if report.is_empty() { "Nothing is installed.\n".to_owned() } else { report })
}
