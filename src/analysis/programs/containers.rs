//! Tells a harmless command to the local container daemon from one that reaches further.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::hosts::Destination;
use super::uncommitted::{text_of, unknowable, unless_changed};
use crate::address::host_in;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, State, Usage};
use crate::catalog::{Role, Trait};
use crate::effect::{Circumstance, Effect, Kind, Target};
use crate::host::{self, Repository};
use crate::languages::compose::{self, Service};
use crate::places::{self, Zone};
use crate::text::digest;

const COMPOSE_FILES: [&str; 4] =
    ["compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"];

impl Analyzer<'_> {
    pub fn daemon_destination(&mut self, usage: &Usage, state: &State) -> Destination {
        if let Some(address) = usage.with_role(&[Role::Url]).next() {
            return Destination {
                target: address.host().map_or(unknowable().target, Target::Host),
                circumstance: None,
            };
        } else if let Some(daemon) = self.remote_daemon(state) {
            return Destination { target: Target::Host(daemon), circumstance: None };
        }
        let files = match (usage.has(Trait::UsesComposeFile), usage.has(Trait::UsesDockerfile)) {
            (true, _) => self.compose_files(usage, state),
            (false, true) => self.dockerfile(usage, state).map(|file| vec![file]),
            (false, false) => {
                return Destination::new(Target::Unnamed, Circumstance::LocalDaemon, true);
            }
        };
        let is_ours = |file: &PathBuf| {
            self.places.zone(file) == Zone::Project && !self.changes.has_touched(file)
        };
        let files = files.filter(|files| files.iter().all(is_ours));
        let changed = files
            .and_then(|files| self.uncommitted(&Repository::around(files.first()?)?, &[], &files));
        unless_changed(changed, Circumstance::LocalDaemon)
    }

    /// The address or the name of the daemon, unless it is on this machine.
    fn remote_daemon(&self, state: &State) -> Option<String> {
        let variable =
            |name| state.in_environment(name).map(|value| value.unwrap_or("another daemon".into()));
        let folder =
            variable("DOCKER_CONFIG").map_or(self.places.home.join(".docker"), PathBuf::from);
        let json =
            |file: PathBuf| serde_json::from_str::<Value>(&text_of(&file)).unwrap_or_default();
        let current =
            || json(folder.join("config.json"))["currentContext"].as_str().map(str::to_owned);
        let context = variable("DOCKER_CONTEXT")
            .or_else(current)
            .filter(|name| name != "default" && !name.is_empty());
        let of_context = context.map(|name| {
            let meta = json(folder.join("contexts/meta").join(digest(&name)).join("meta.json"));
            meta["Endpoints"]["docker"]["Host"].as_str().map_or(name, str::to_owned)
        });
        let named = ["DOCKER_HOST", "CONTAINER_HOST", "CONTAINER_CONNECTION", "BUILDX_BUILDER"]
            .into_iter()
            .filter_map(variable);
        let remote = named.chain(of_context).find(|address| !address.starts_with("unix://"))?;
        Some(host_in(&remote).unwrap_or("another daemon".into()))
    }

    fn dockerfile(&mut self, usage: &Usage, state: &State) -> Option<PathBuf> {
        let context = usage
            .with_role(&[Role::List])
            .next()
            .filter(|it| !it.text().contains(':') && it.text() != "-")?;
        let context = self
            .files()
            .resolve(context, state, true)
            .filter(|it| self.places.zone(it) == Zone::Project)?;
        let file = match usage.with_role(&[Role::Read]).last() {
            Some(named) => self.files().resolve(named, state, true)?,
            None => context.join("Dockerfile"),
        };
        host::real_path(&file)
    }

    /// The compose files, and the Dockerfiles of the services that are started.
    fn compose_files(&mut self, usage: &Usage, state: &State) -> Option<Vec<PathBuf>> {
        let cwd = state.real_cwd()?;
        let named =
            usage.with_role(&[Role::Read]).map(|file| self.files().resolve(file, state, true));
        let mut files = named.collect::<Option<Vec<_>>>()?;
        if files.is_empty() {
            let is_there = |file: &PathBuf| self.has_content(file);
            let main = cwd
                .ancestors()
                .flat_map(|folder| COMPOSE_FILES.map(|name| folder.join(name)))
                .find(is_there)?;
            let overrides =
                COMPOSE_FILES.map(|name| main.with_file_name(name.replace(".y", ".override.y")));
            files = [main].into_iter().chain(overrides.into_iter().filter(is_there)).collect();
        }
        let folder = files[0].parent()?.to_owned();
        let names_others =
            |line: &str| line.contains("COMPOSE_FILE") || line.contains("DOCKER_HOST");
        let is_steered = state.in_environment("COMPOSE_FILE").is_some()
            || [cwd, &folder].iter().any(|it| text_of(&it.join(".env")).lines().any(names_others));
        (!is_steered).then_some(())?;
        let services = files
            .iter()
            .map(|file| compose::services(&text_of(file)))
            .collect::<Option<Vec<_>>>()?;
        let services: Vec<_> = services.into_iter().flatten().collect();
        for service in
            started(&services, usage).into_iter().filter(|_| usage.has(Trait::UsesDockerfile))
        {
            if let Some(says) = self.reach_of(service, &folder, state) {
                self.add(Effect::told(Kind::System, says), &usage.subject().span);
            }
            files.extend(
                service
                    .build
                    .iter()
                    .map(|(context, file)| places::without_dots(&folder.join(context).join(file))),
            );
        }
        Some(files)
    }

    /// In words, if a service gets more of this machine than the project.
    fn reach_of(&mut self, service: &Service, folder: &Path, state: &State) -> Option<String> {
        let (name, there) = (&service.name, state.in_folder(Some(folder.to_owned())));
        let is_outside = |path: &&String| {
            let plain = path.replace("${PWD}", ".").replace("$PWD", ".");
            let real = self
                .files()
                .resolve(&Arg::implied(&plain), &there, true)
                .filter(|_| !plain.contains(['$', '~', ':']));
            real.is_none_or(|real| {
                self.places.zone(&real) != Zone::Project || places::runs_later(&real)
            })
        };
        let outside = service
            .paths
            .iter()
            .chain(service.build.iter().map(|(context, _)| context))
            .find(is_outside);
        let privilege = service
            .privilege
            .as_ref()
            .map(|key| format!("starts {name} with `{key}`, which weakens its isolation"));
        privilege
            .or(outside
                .map(|path| format!("gives {name} {path}, which is not a part of the project")))
    }
}

/// Those that are named, with all that they need; or else all.
fn started<'a>(services: &'a [Service], usage: &Usage) -> Vec<&'a Service> {
    let operands = usage.invocation.operands.iter().map(|&at| usage.args[at].text());
    let mut wanted: Vec<_> = operands.collect();
    // A word that is no service may be the value of a flag.
    let takes_all =
        wanted.is_empty() || !wanted.iter().all(|name| services.iter().any(|it| it.name == *name));
    let mut done = 0;
    while let Some(&name) = wanted.get(done) {
        let needs = services.iter().filter(|it| it.name == name).flat_map(|it| &it.needs);
        let new: Vec<_> = needs.map(String::as_str).filter(|need| !wanted.contains(need)).collect();
        wanted.extend(new);
        done += 1;
    }
    services.iter().filter(|service| takes_all || wanted.contains(&service.name.as_str())).collect()
}
