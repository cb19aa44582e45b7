//! `suggest`: the rules that would have saved the most questions, applied on confirmation.

use std::fmt::Write;

use anyhow::Result;

use super::profile::Where;
use super::prompts::Prompts;
use crate::config;
use crate::gate::{Context, Gate};
use crate::host;
use crate::learn::suggest::{Suggestion, suggestions};
use crate::text::{counted, visible_line};

#[derive(clap::Args)]
pub struct Args {
    /// Learn from every project, and add the rules to your own settings
    #[arg(long)]
    global: bool,
    /// Keep the rules for yourself and this repository, outside its checkout
    #[arg(long, conflicts_with = "global")]
    private: bool,
    /// Only show them
    #[arg(long)]
    no_prompt: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let suggestions = suggestions(&gate, args.global)?;
    if suggestions.is_empty() {
        return Ok("No rule would have saved more than one question.\n".to_owned());
    }
    let place = Where { project: !args.global && !args.private };
    let (mut path, owner) = place.file(context, &gate.places);
    if args.private {
        path = host::private_folder(&gate.places).join("settings.json");
    }
    let file = gate.places.show(&path);
    let prompts = (!args.no_prompt).then(Prompts::open).flatten();
    let mut report = String::new();
    for suggestion in &suggestions {
        let description = describe(suggestion);
        report += &description;
        let question = format!("{description}Add this to {file}?");
        if prompts.as_ref().is_some_and(|prompts| prompts.confirm(&question)) {
            config::add_rules(&path, owner, &suggestion.rules)?;
            for rule in &suggestion.rules {
                place.accept(&gate.places, "rules", rule.clone())?;
            }
            writeln!(report, "  Added to {file}.")?;
        }
    }
    if prompts.is_none() {
        let ways =
            format!("Run this in a terminal to add them, or put them under `rules` in {file}");
        writeln!(report, "Nothing was changed. {ways}.")?;
    }
    Ok(report)
}

fn describe(Suggestion { rules, saved, allowed, examples }: &Suggestion) -> String {
    let rules: String = rules.iter().map(|rule| format!("{rule}\n")).collect();
    let examples: String =
        examples.iter().map(|example| format!("    {}\n", visible_line(example))).collect();
    let answers = format!("{allowed} allowed, {} unanswered", saved - allowed);
    let saved = counted(*saved, "question");
    format!("{rules}  would have saved {saved} ({answers}), such as:\n{examples}")
}
