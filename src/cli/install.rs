//! `install` and `uninstall`: put the gate in front of coding agents, or take it away.

use std::fmt::Write;

use anyhow::{Result, ensure};

use super::init;
use super::profile::Where;
use super::prompts::Prompts;
use crate::agents::setup::{self, Change};
use crate::agents::{AGENTS, Agent, Wiring, superseded};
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
    /// Every file is read before any is written, so that one that cannot be parsed stops it all.
    fn plan(
        &self,
        places: &Places,
        by_default: impl Fn(&Agent) -> bool,
        change: fn(&Wiring) -> Result<Change>,
    ) -> Result<Vec<(Wiring, Change)>> {
        ensure!(!self.place.project || places.in_project, "there is no project here; use --root");
        let is_chosen = |agent: &&'static Agent| match self.agents.is_empty() {
            true => by_default(agent),
            false => self.agents.contains(agent),
        };
        let planned = |agent| {
            let wiring = Wiring::new(agent, self.place.project, places)?;
            let change = change(&wiring)?;
            if self.place.project && change.is_needed() {
                ensure_no_link(change.file.ancestors().take_while(|path| *path != places.root))?;
            }
            Ok((wiring, change))
        };
        AGENTS.into_iter().filter(is_chosen).map(planned).collect()
    }
}

pub fn install(args: &Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let places = &gate.places;
    let is_found = |agent: &Agent| agent.is_tested && agent.is_found(places);
    let plan = args.plan(places, is_found, Wiring::installation)?;
    ensure!(!plan.is_empty(), "no agent was found; name one, as in `bash-confirm install claude`");
    let mut report = if args.dry_run { String::new() } else { choose_profile(args, &gate)? };
    for (wiring, change) in plan {
        let verb = match (change.is_needed(), args.dry_run) {
            (false, _) => "already in",
            (true, true) => "would install in",
            (true, false) => change.apply().map(|()| "installed in")?,
        };
        writeln!(report, "{}: {verb} {}", wiring.agent.name, places.show(&change.file))?;
        let mut steps = [change.notes, wiring.steps_left()].concat();
        let switch = setup::switched_off(wiring.agent, places);
        steps.extend(switch.map(|switch| format!("No hook runs until you remove {switch}.")));
        if wiring.agent.has_superseded {
            steps.extend(offer_removals(args, places)?);
        }
        report.extend(steps.iter().map(|step| format!("  {step}\n")));
    }
    Ok(report + "Restart any agent that is running. `bash-confirm debug` tests the hooks.\n")
}

fn choose_profile(args: &Args, gate: &Gate) -> Result<String> {
    let is_first_use = &*gate.settings.policy.profile.source == "default";
    let is_named = gate.settings.policy.profile.source.starts_with("--");
    if is_named || is_first_use && Prompts::open().is_some() {
        return init::run(&args.place, &gate.context);
    }
    let hint = "The profile is read-only until you choose another with `bash-confirm init`.\n";
    Ok(if is_first_use { hint } else { "" }.to_owned())
}

fn offer_removals(args: &Args, places: &Places) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (names, change) in superseded::packages(args.place.project, places)? {
        let file = places.show(&change.file);
        let question =
            format!("This replaces {names}, and reads the same files.\nRemove from {file}?");
        let prompts = (!args.dry_run).then(Prompts::open).flatten();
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
    Ok(if report.is_empty() { "Nothing is installed.\n".to_owned() } else { report })
}
