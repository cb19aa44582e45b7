//! Loading an env file into a run, which shows its secrets to nobody.

use std::path::{Path, PathBuf};

use super::Files;
use crate::address::remote_host_in;
use crate::analysis::known::{Arg, State};
use crate::catalog::Role;
use crate::catalog::names::{self, Influence};
use crate::credentials;
use crate::effect::{Action, Circumstance, Kind, Note};
use crate::host;
use crate::places::{self, Zone};
use crate::text::{any_wildcard, is_name};

const FOR_PRODUCTION: &str = "*prod* *live* *stag* *release* *deploy*";
const DATABASE_NAMES: &str = "*DATABASE* DB_* *_DB *_DB_* PG* *POSTGRES* *SQL* *MONGO* *REDIS* *SUPABASE* *TURSO* *ELASTIC* *CLICKHOUSE*";

impl Files<'_> {
    pub fn load_env_file(&mut self, file: &Arg, state: &State) -> Option<PathBuf> {
        let first = self.report.part(self.scope).effects.len();
        let path = self.access(Role::Read, file, state)?;
        let text = host::read_text(&path, 1 << 20).unwrap_or_default();
        let variables: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
            .map(assignment)
            .collect();
        let may_be_secret = |(name, value): &&(&str, &str)| {
            credentials::is_secret_variable(name) || !is_commonplace(value)
        };
        self.changes.loaded.extend(
            variables.iter().flatten().filter(may_be_secret).map(|(name, _)| name.to_string()),
        );
        let is_local = self.places.zone(&path) == Zone::Project
            && ![Path::new(file.text()), &path]
                .iter()
                .any(|it| any_wildcard(FOR_PRODUCTION, &places::name_of(it).to_lowercase()))
            && !self.changes.has_touched(&path)
            && !self.report.has_call(traces_commands)
            && variables.iter().all(|it| it.is_some_and(|(name, value)| stays_local(name, value)));
        let effects = self.report.part(self.scope).effects[first..].iter_mut();
        for effect in
            effects.filter(|effect| effect.kind == Kind::Secret && effect.note == Note::Secret)
        {
            (effect.action, effect.circumstance) =
                (Action::Load, is_local.then_some(Circumstance::LocalEnvFile));
        }
        Some(path)
    }
}

/// `None` for any other line, which a shell would run and may quote in an error.
fn assignment(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.trim_start_matches("export ").split_once('=')?;
    let value = value.split(" #").next()?.trim();
    is_name(name.trim()).then(|| (name.trim(), value.trim_matches(['"', '\''])))
}

/// A port, a switch or a local address.
fn is_commonplace(value: &str) -> bool {
    let is_local_url =
        value.contains("://") && !value.contains(['@', '?']) && remote_host_in("", value).is_none();
    value.parse::<u16>().is_ok()
        || is_local_url
        || matches!(
            value,
            "" | "true" | "false" | "localhost" | "127.0.0.1" | "development" | "test"
        )
}

fn stays_local(name: &str, value: &str) -> bool {
    let is_web = value.starts_with("http://") || value.starts_with("https://");
    let is_database = any_wildcard(DATABASE_NAMES, name) || value.contains("://") && !is_web;
    let steers = matches!(
        names::variable_influence(name, Some(value)),
        Influence::Steering | Influence::Gate
    );
    // A compose file's services go by bare names, such as `db`.
    let is_remote = remote_host_in(name, value).is_some_and(|host| host.contains(['.', ':', '$']));
    !(steers
        || is_database && is_remote
        || name.to_ascii_uppercase().ends_with("_PROXY")
        || value.contains('`')
        || value.contains("$("))
}

/// `set -x` prints each value as it is set.
fn traces_commands(words: &[String]) -> bool {
    let is_tracing = |word: &String| {
        word.starts_with('-') && word.contains(['x', 'v'])
            || matches!(word.as_str(), "xtrace" | "verbose")
    };
    matches!(words[0].as_str(), "set" | "bash" | "sh" | "zsh" | "dash")
        && words[1..].iter().any(is_tracing)
}
