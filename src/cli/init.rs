//! `init`: asks which profile to use, and writes it down.

use anyhow::{Context as _, Result};

use super::profile::{self, Where};
use super::prompts::Prompts;
use crate::gate::Context;
use crate::policy::Profile;

const CHOICES: [(Profile, &str); 5] = [
    (Profile::Autopilot, "all that stays on this machine and can be undone (recommended)"),
    (Profile::Developer, "reads, edits, builds and tests"),
    (Profile::ReadOnly, "reads only"),
    (Profile::Guard, "as developer, and any program that is not known"),
    (Profile::Manual, "nothing"),
];

pub fn run(place: &Where, context: &Context) -> Result<String> {
    let profile = match &context.options.profile {
        Some(named) => named.value,
        None => {
            let prompts = Prompts::open().context("there is no terminal to ask on; name the profile, as in `bash-confirm init --profile autopilot`")?;
            let options = CHOICES.map(|(profile, allows)| format!("{profile:<10} {allows}"));
            let chosen = prompts.choose("What may run without a question?", &options);
            CHOICES[chosen.context("no profile was chosen, and nothing was written")?].0
        }
    };
    Ok(profile::set(profile, place, context)?
        + "Try it: bash-confirm explain -- 'git push --force'\n")
}
