//! `trust` and `untrust`.

use anyhow::Result;

use crate::gate::{Context, Gate};
use crate::store::trust::Trust;
use crate::text::visible_line;

pub fn accept(context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let (changes, project) =
        (gate.project_changes()?, gate.places.show_from_home(&gate.places.root));
    if changes.added.is_empty() && changes.removed.is_empty() {
        return Ok(format!("Nothing in {project} is waiting to be trusted.\n"));
    }
    gate.trust(&changes)?;
    let lines = |sign, changes: &[String]| -> String {
        changes.iter().map(|change| format!("  {sign} {}\n", visible_line(change))).collect()
    };
    let lines = lines('+', &changes.added) + &lines('-', &changes.removed);
    Ok(format!("Trusted in {project}:\n{lines}`bash-confirm untrust` takes this back.\n"))
}

pub fn withdraw(context: &Context) -> Result<String> {
    let places = context.places()?;
    let project = places.show_from_home(&places.root);
    Ok(match Trust::of(&places).forget()? {
        true => format!("{project} is no longer trusted. Its blocks and ask rules still apply.\n"),
        false => format!("{project} was not trusted.\n"),
    })
}
