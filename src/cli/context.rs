//! The options that say where and how a command runs, and the variables that stand in for them.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::ValueEnum;

use crate::config::Options;
use crate::gate::Context;
use crate::host::path_in;
use crate::policy::{Profile, Sourced};
use crate::syntax::Shell;

#[derive(clap::Args)]
#[command(next_help_heading = "Context")]
#[group(skip)]
pub struct Args {
    /// Where the command will run
    #[arg(long, global = true, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// The project's root [env: BASH_CONFIRM_ROOT]
    #[arg(long, global = true, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Use this profile [env: BASH_CONFIRM_PROFILE]
    #[arg(long, global = true, value_name = "NAME")]
    profile: Option<Profile>,
    /// The session that approvals belong to, in place of the terminal's own [env: BASH_CONFIRM_SESSION]
    #[arg(long, global = true, value_name = "ID")]
    session: Option<String>,
    /// The language that the command is written in
    #[arg(long, global = true, value_name = "NAME", default_value = "bash")]
    shell: Shell,
    /// Read this file in place of the global settings [env: BASH_CONFIRM_CONFIG]
    #[arg(long, global = true, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read this file in place of the global whitelist
    #[arg(long, global = true, value_name = "FILE")]
    whitelist: Option<PathBuf>,
    /// Apply the project's files without a trust record [env: BASH_CONFIRM_TRUST_PROJECT=1]
    #[arg(long, global = true)]
    trust_project: bool,
}

fn text_variable(name: &str) -> Option<String> {
    path_in(name).map(|value| value.to_string_lossy().into_owned())
}

impl Args {
    pub fn resolve(self) -> Result<Context> {
        let profile = match (self.profile, text_variable("BASH_CONFIRM_PROFILE")) {
            (Some(value), _) => Some(Sourced { value, source: "--profile".into() }),
            (None, Some(name)) => {
                const NAMES: &str = "manual, read-only, developer, autopilot or guard";
                let value = Profile::from_str(&name, false)
                    .map_err(|_| anyhow!("BASH_CONFIRM_PROFILE must be {NAMES}, not `{name}`"))?;
                Some(Sourced { value, source: "BASH_CONFIRM_PROFILE".into() })
            }
            (None, None) => None,
        };
        let given = text_variable("BASH_CONFIRM_TRUST_PROJECT").map(|value| value.to_lowercase());
        let trusted_by_variable = match given.as_deref() {
            Some("1" | "true" | "yes" | "on") => true,
            None | Some("0" | "false" | "no" | "off") => false,
            Some(other) => bail!("BASH_CONFIRM_TRUST_PROJECT must be 1 or 0, not `{other}`"),
        };
        Ok(Context {
            cwd: self.cwd,
            root: self.root.or_else(|| path_in("BASH_CONFIRM_ROOT")),
            session: self
                .session
                .filter(|id| !id.is_empty())
                .or_else(|| text_variable("BASH_CONFIRM_SESSION")),
            shell: self.shell,
            options: Options {
                profile,
                config: self.config.or_else(|| path_in("BASH_CONFIRM_CONFIG")),
                whitelist: self.whitelist,
                trust_project: self.trust_project || trusted_by_variable,
            },
        })
    }
}
