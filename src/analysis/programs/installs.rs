//! Tells an install of what the project declares from one that brings in something new.

use std::path::{Path, PathBuf};

use super::hosts::Destination;
use super::uncommitted::{text_of, unknowable, unless_changed};
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, State, Usage};
use crate::catalog::{Role, Trait};
use crate::effect::{Circumstance, Target};
use crate::host::{self, Repository};
use crate::languages::manifests;
use crate::places::{self, Zone};
use crate::text::{any_wildcard, is_listed};

struct Toolchain {
    programs: &'static str,
    manifests: &'static str,
    locks: &'static str,
    /// These can name another registry, and are often ignored.
    settings: &'static str,
}

#[rustfmt::skip]
const TOOLCHAINS: [Toolchain; 8] = [
    Toolchain { programs: "npm pnpm yarn bun deno ncu npm-check-updates taze", manifests: "package.json pnpm-workspace.yaml deno.json* .pnpmfile.cjs", locks: "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock* deno.lock", settings: ".npmrc .yarnrc .yarnrc.yml bunfig.toml" },
    Toolchain { programs: "pip uv poetry pdm pipenv rye pixi pip-audit pip_audit", manifests: "pyproject.toml setup.py setup.cfg requirements*.txt constraints*.txt Pipfile pixi.toml", locks: "uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock", settings: "uv.toml poetry.toml pdm.toml" },
    Toolchain { programs: "cargo", manifests: "Cargo.toml", locks: "Cargo.lock", settings: ".cargo/config.toml .cargo/config" },
    Toolchain { programs: "go govulncheck", manifests: "go.mod go.work", locks: "go.sum", settings: "" },
    Toolchain { programs: "bundle gem", manifests: "Gemfile *.gemspec", locks: "Gemfile.lock", settings: ".bundle/config" },
    Toolchain { programs: "composer", manifests: "composer.json", locks: "composer.lock", settings: "" },
    Toolchain { programs: "dotnet nuget", manifests: "*.??proj Directory.*.props dotnet-tools.json", locks: "packages.lock.json", settings: "nuget.config NuGet.config NuGet.Config" },
    Toolchain { programs: "dart flutter swift pod mix", manifests: "pubspec.yaml Package.swift Podfile mix.exs", locks: "pubspec.lock Package.resolved Podfile.lock mix.lock", settings: "" },
];

/// Flags that name another source, another manifest or another place to install into.
const REROUTING_FLAGS: &str = "
    --*registry* --*index* --*source* --*proxy* --*config* --*repo* --*mirror* --*host* --git* --find-links* --*manifest* --gemfile*
    --*project=* --project --working-dir* --*-file --*-file=* --with --with=* --*group=*/* --latest --target* --root* --*prefix=* --path* --modules-* -modfile* -i -f -L";

impl Analyzer<'_> {
    pub fn registry_destination(&mut self, usage: &Usage, state: &State) -> Destination {
        let is_plain = |arg: &Arg| {
            let is_address = ["://", "git@", "github:", "gitlab:", "bitbucket:", "gist:"]
                .iter()
                .any(|it| arg.text().contains(it));
            arg.value.is_single() && !is_address && !any_wildcard(REROUTING_FLAGS, arg.text())
        };
        if !usage.args[1..].iter().all(is_plain) {
            let host = usage.with_role(&[Role::Url]).next().and_then(Arg::host);
            return Destination {
                target: host.map_or(unknowable().target, Target::Host),
                circumstance: None,
            };
        }
        let Some(cwd) = state.real_cwd().map(|cwd| self.likeness_of(cwd)) else {
            return unknowable();
        };
        let toolchain =
            TOOLCHAINS.iter().find(|it| is_listed(it.programs, usage.invocation.names[0]));
        let names = toolchain.into_iter().flat_map(|it| it.settings.split_whitespace());
        let folders = cwd.ancestors().take_while(|folder| !self.places.home.starts_with(folder));
        let mut named: Vec<_> =
            names.flat_map(|name| folders.clone().map(move |folder| folder.join(name))).collect();
        let is_touched = named.iter().any(|file| self.changes.has_touched(file));
        named.retain(|file| text_of(file).lines().any(names_source));
        let repository = Repository::around(&cwd);
        if !usage.has(Trait::Declared) {
            let changed = if named.is_empty() {
                Some(Vec::new())
            } else {
                repository.and_then(|it| self.uncommitted(&it, &[], &named))
            };
            return unless_changed(changed.filter(|_| !is_touched), Circumstance::KnownHost);
        }
        let is_ours = self.places.zone(&cwd) == Zone::Project
            && (!usage.has(Trait::NeedsVenv) || self.has_own_venv(usage, state));
        let (Some(toolchain), Some(repository), true) = (toolchain, repository, is_ours) else {
            return Destination::unclear();
        };
        let is_manifest = |file: &Path| {
            [toolchain.manifests, toolchain.locks]
                .iter()
                .any(|it| any_wildcard(it, &places::name_of(file)))
        };
        let given =
            usage.with_role(&[Role::Read]).map(|file| self.files().resolve(file, state, true));
        let Some(given) = given.collect::<Option<Vec<_>>>() else { return unknowable() };
        let mut written = self.changes.written.keys();
        if is_touched
            || self.changes.has_rewritten
            || written.any(|file| is_manifest(file) || given.contains(file))
        {
            return unknowable();
        }
        // In an ignored folder, the nearest manifest is one that git's lists leave out.
        let beside =
            host::names_in(&cwd, 10_000).unwrap_or_default().into_iter().map(|name| cwd.join(name));
        named.extend(
            beside
                .filter(|file| any_wildcard(toolchain.manifests, &places::name_of(file)))
                .chain(given),
        );
        let changed = self.changed_manifests(
            &repository,
            toolchain,
            &named,
            usage.invocation.names.contains(&"tidy"),
        );
        unless_changed(changed, Circumstance::Declared)
    }

    fn changed_manifests(
        &mut self,
        repository: &Repository,
        toolchain: &Toolchain,
        named: &[PathBuf],
        reads_imports: bool,
    ) -> Option<Vec<PathBuf>> {
        let globs = [toolchain.manifests, toolchain.locks, if reads_imports { "*.go" } else { "" }];
        let pathspecs: Vec<_> = globs
            .iter()
            .flat_map(|it| it.split_whitespace())
            .map(|glob| format!(":(glob)**/{glob}"))
            .collect();
        let mut changed = self.uncommitted(repository, &pathspecs, named)?;
        changed.retain(|file| match places::name_of(file) {
            _ if host::kind_of(file).is_none()
                || file.iter().any(|it| places::is_package_folder(&it.to_string_lossy())) =>
            {
                false
            }
            name if name.ends_with(".go") => {
                let module = file
                    .ancestors()
                    .map(|it| it.join("go.mod"))
                    .find(|it| host::kind_of(it).is_some());
                manifests::imports_undeclared(
                    &text_of(file),
                    &module.map(|it| text_of(&it)).unwrap_or_default(),
                )
            }
            name => {
                manifests::differ(&name, &self.committed_text(repository, file), &text_of(file))
            }
        });
        // The install itself rewrites the lock, to follow a manifest that has changed.
        let is_lock = |file: &PathBuf| any_wildcard(toolchain.locks, &places::name_of(file));
        if !changed.iter().all(is_lock) {
            changed.retain(|file| !is_lock(file));
        }
        Some(changed)
    }

    /// Without one, pip installs into the machine's own Python.
    fn has_own_venv(&mut self, usage: &Usage, state: &State) -> bool {
        let active =
            state.in_environment("VIRTUAL_ENV").flatten().map(|folder| Arg::implied(&folder));
        let program = Some(usage.args[0].clone()).filter(|program| program.text().contains('/'));
        let path = program.or(active).and_then(|it| self.files().resolve(&it, state, false));
        path.is_some_and(|path| self.places.zone(&path) == Zone::Project)
    }
}

fn names_source(line: &str) -> bool {
    let line = line.to_ascii_lowercase();
    ["registr", "index", "source", "proxy", "mirror", "patch", "shell", "path", "prefix", "options"]
        .iter()
        .any(|word| line.contains(word))
        && !line.starts_with("//")
}
