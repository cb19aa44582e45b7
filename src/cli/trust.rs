//! `trust` and `untrust`.

use anyhow::{Result, ensure};

use super::prompts::Prompts;
use crate::gate::{Context, Gate};
use crate::store::trust::Trust;
use crate::text::visible_line;

#[derive(clap::Args)]
pub struct Args {
    /// Accept the changes without being asked
    #[arg(long)]
    yes: bool,
}

pub fn accept(Args { yes }: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let (changes, project) =
        (gate.project_changes()?, gate.places.show_from_home(&gate.places.root));
    let lines = |sign, changes: &[String]| -> String {
        changes.iter().map(|change| format!("  {sign} {}\n", visible_line(change))).collect()
    };
    let mut lines = lines('+', &changes.added) + &lines('-', &gate.removed_by(&changes));
    if lines.is_empty() {
        return Ok(format!("Nothing in {project} is waiting to be trusted.\n"));
    }
    if let Some(prompts) = (!yes).then(Prompts::open).flatten() {
        let question =
            format!("Not yet trusted in {project}:\n{}Trust this?", std::mem::take(&mut lines));
        ensure!(prompts.confirm(&question), "nothing was trusted");
    }
    gate.trust(&changes)?;
    let end = if lines.is_empty() { '.' } else { ':' };
    Ok(format!("Trusted in {project}{end}\n{lines}`bash-confirm untrust` takes this back.\n"))
}

pub fn withdraw(context: &Context) -> Result<String> {
    let places = context.places()?;
    let project = places.show_from_home(&places.root);
    Ok(match Trust::of(&places).forget()? {
        true => format!("{project} is no longer trusted. Its blocks and ask rules still apply.\n"),
        false => format!("{project} was not trusted.\n"),
    })
}
