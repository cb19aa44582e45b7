//! `profile`: shows the profile in force, or sets it.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::prompts::Prompts;
use crate::config;
use crate::gate::{Context, Gate};
use crate::places::{PROJECT_SETTINGS, Places};
use crate::policy::{Profile, Rule};
use crate::store::document::Owner;
use crate::store::trust::{Setting, Trust};

const CHOICES: [(Profile, &str); 5] = [
    (Profile::Autopilot, "all that stays on this machine and can be undone (recommended)"),
    (Profile::Developer, "reads, edits, builds and tests"),
    (Profile::ReadOnly, "reads only"),
    (Profile::Guard, "as developer, and any unknown program too, so it is looser"),
    (Profile::Manual, "nothing"),
];

#[derive(clap::Args)]
pub struct Args {
    /// The profile to use from now on
    name: Option<Profile>,
    /// Print what the profile allows, as rules, and change nothing
    #[arg(long, conflicts_with = "project")]
    show: bool,
    #[command(flatten)]
    place: Where,
}

#[derive(clap::Args)]
pub struct Where {
    /// Write to this project's settings, and not to your own
    #[arg(long)]
    pub project: bool,
}

impl Where {
    pub fn file(&self, context: &Context, places: &Places) -> (PathBuf, Owner) {
        let [_, own] = places.global_settings();
        match self.project {
            true => (places.root.join(PROJECT_SETTINGS), Owner::Project),
            false => (context.options.config.clone().unwrap_or(own), Owner::User),
        }
    }

    /// What is added to a project through this program is accepted, and only that.
    pub fn accept(&self, places: &Places, name: &str, value: Value) -> Result<()> {
        let setting = Setting { key: format!("bashConfirm.{name}"), value };
        if !self.project {
            return Ok(());
        }
        Trust::of(places).update(|accepted| {
            accepted
                .settings
                .retain(|old| *old != setting && (name == "rules" || old.key != setting.key));
            accepted.settings.push(setting);
        })
    }
}

pub fn run(Args { name, show, place }: Args, context: &Context) -> Result<String> {
    match name {
        Some(profile) if show => Ok(as_rules(profile)),
        None if show => Ok(as_rules(Gate::open(context)?.settings.policy.profile.value)),
        Some(profile) => set(profile, &place, context),
        None => {
            let profile = Gate::open(context)?.settings.policy.profile;
            Ok(format!("{} ({})\n", profile.value, profile.source))
        }
    }
}

/// `None` if the person leaves.
pub fn choose(prompts: &Prompts) -> Option<Profile> {
    let options = CHOICES.map(|(profile, allows)| format!("{profile:<10} {allows}"));
    let chosen = prompts.choose("What may run without a question?", &options)?;
    prompts.say(&format!("  {}\n", options[chosen]));
    Some(CHOICES[chosen].0)
}

fn as_rules(profile: Profile) -> String {
    let kinds = profile.kinds().iter().map(|&kind| Rule { effect: Some(kind), ..Rule::allowing() });
    let others = profile.allowances().iter().map(|it| Rule {
        effect: Some(it.effect),
        action: it.action,
        when: Some(it.when),
        ..Rule::allowing()
    });
    let lines: Vec<_> = kinds.chain(others).map(|rule| format!("\n  {}", rule.as_json())).collect();
    format!("[{}\n]\n", lines.join(","))
}

pub fn set(profile: Profile, place: &Where, context: &Context) -> Result<String> {
    let places = context.places()?;
    let (path, owner) = place.file(context, &places);
    config::set(&path, owner, "profile", &profile.to_string().into())?;
    place.accept(&places, "profile", profile.to_string().into())?;
    let mut report = format!("Set the profile to {profile} in {}.\n", places.show(&path));
    let in_force = Gate::open(context)?.settings.policy.profile;
    if in_force.value != profile {
        report += &format!("Here {} still applies, from {}.\n", in_force.value, in_force.source);
    }
    Ok(report)
}
