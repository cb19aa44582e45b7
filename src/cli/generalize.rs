//! `suggest-generalize`: a model's patterns in place of exact entries, applied on confirmation.

use std::fmt::Write;

use anyhow::Result;

use super::prompts::Prompts;
use crate::credentials::mask;
use crate::gate::{Context, Gate};
use crate::learn::generalize::{Plan, generalize};
use crate::policy::Listed;
use crate::store::whitelist::Whitelist;
use crate::text::{counted, excerpt, visible_line};

#[derive(clap::Args)]
pub struct Args {
    /// Use your own whitelist, which holds in every project
    #[arg(long)]
    pub global: bool,
}

pub fn run(Args { global }: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let whitelist =
        if global { gate.global_whitelist() } else { Whitelist::of_project(&gate.places) };
    let (file, before) = (gate.places.show(&whitelist.path), whitelist.entries()?);
    let Some(plan) = generalize(&gate, &before, global || context.options.trust_project)? else {
        return Ok(format!("{file} has too few trusted exact entries to generalize.\n"));
    };
    let description = describe(&plan)?;
    if plan.verified.is_empty() {
        return Ok(description + "There is no pattern to add.\n");
    }
    let Some(prompts) = Prompts::open() else {
        return Ok(description + "Nothing was changed. Run this in a terminal to apply it.\n");
    };
    if !prompts.confirm(&format!("{description}Apply this to {file}?")) {
        return Ok(description + "Nothing was changed.\n");
    }
    let (mut old, mut new) = (Vec::new(), Vec::new());
    for proposal in plan.verified {
        old.extend(proposal.replaces.into_iter().map(Listed::Exact));
        new.push(Listed::Pattern(proposal.pattern));
    }
    whitelist.replace(&before, &old, &new)?;
    Ok(format!("{description}Added {} to {file}.\n", counted(new.len(), "pattern")))
}

fn describe(plan: &Plan) -> Result<String> {
    let mut text = String::new();
    for (pattern, why) in &plan.refused {
        let pattern = visible_line(&excerpt(&mask(pattern), 100));
        writeln!(text, "Refused {pattern}: {}", visible_line(why))?;
    }
    for proposal in &plan.verified {
        writeln!(text, "+ {}", proposal.pattern)?;
        for command in &proposal.replaces {
            writeln!(text, "  - {}", visible_line(command))?;
        }
    }
    Ok(text)
}
