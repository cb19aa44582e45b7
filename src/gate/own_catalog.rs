//! The user's and the project's own catalog entries. A file is read only when its program is met.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};

use super::Gate;
use crate::catalog::{self, Catalog, Entry, OwnEntry};
use crate::effect::Kind;
use crate::host;
use crate::places::{PROJECT_CATALOG, Places};
use crate::store::document::read_text;
use crate::store::trust::{CatalogFile, Trust};
use crate::text::is_alphanumeric_or;

pub fn catalog(places: &Places, trusts_project: bool) -> Catalog {
    let (places, known) = (places.clone(), Mutex::new(BTreeMap::new()));
    let lookup = move |program: &str| {
        let load = || match find(program, &places, trusts_project) {
            Ok(entry) => entry,
            Err(error) => Some(Entry::unreadable(
                program,
                format!("has a catalog entry that cannot be read: {error:#}"),
            )),
        };
        let mut known = known.lock().ok().filter(|_| is_program_name(program))?;
        *known.entry(program.to_owned()).or_insert_with(load)
    };
    Catalog { own: Some(Box::leak(Box::new(lookup))) }
}

fn is_program_name(name: &str) -> bool {
    name.len() < 200 && !name.starts_with('.') && is_alphanumeric_or("-_.+", name)
}

fn file_in(folder: &Path, program: &str) -> PathBuf {
    folder.join(format!("{program}.toml"))
}

fn own_folder(places: &Places) -> PathBuf {
    places.config_folder.join("catalog")
}

fn find(program: &str, places: &Places, trusts_project: bool) -> Result<Option<&'static Entry>> {
    for (folder, is_trusted) in
        [(own_folder(places), true), (places.root.join(PROJECT_CATALOG), trusts_project)]
    {
        let path = file_in(&folder, program);
        let Some(text) = read_text(&path)? else { continue };
        let file = CatalogFile { program: program.to_owned(), text };
        if is_trusted || Trust::of(places).read()?.catalog.contains(&file) {
            return Ok(parse(&file, &path, places)?.entry());
        }
    }
    Ok(None)
}

fn parse(file: &CatalogFile, path: &Path, places: &Places) -> Result<OwnEntry> {
    catalog::read_own(&file.program, &places.show(path), &file.text)
        .map_err(|problem| anyhow!(problem))
}

/// In the order of their names.
pub fn files_in(folder: &Path) -> Result<Vec<CatalogFile>> {
    let names = host::names_in(folder, 10_000).unwrap_or_default();
    let programs: BTreeSet<_> =
        names.iter().filter_map(|name| Path::new(name).to_str()?.strip_suffix(".toml")).collect();
    let read = |program: &str| {
        let text = read_text(&file_in(folder, program))?
            .context("a catalog file has just been removed")?;
        Ok(CatalogFile { program: program.to_owned(), text })
    };
    programs.into_iter().filter(|program| is_program_name(program)).map(read).collect()
}

impl Gate {
    /// How to make a program known.
    pub(super) fn catalog_hint(&self, program: &str) -> Option<String> {
        let in_project = file_in(&self.places.root.join(PROJECT_CATALOG), program);
        let own = self.places.show_from_home(&file_in(&own_folder(&self.places), program));
        is_program_name(program).then(|| match host::has_content(&in_project) {
            true => format!("This project describes {program}, but that is not trusted; see `bash-confirm trust`."),
            false => format!("To say what {program} does, write {own}; see `man bash-confirm`."),
        })
    }

    /// What is wrong with the files, and each example that does not come out as it says.
    pub fn catalog_problems(&self) -> Vec<String> {
        let mut problems = Vec::new();
        for folder in [own_folder(&self.places), self.places.root.join(PROJECT_CATALOG)] {
            let files = files_in(&folder).inspect_err(|error| problems.push(format!("{error:#}")));
            for file in files.unwrap_or_default() {
                let path = file_in(&folder, &file.program);
                match parse(&file, &path, &self.places) {
                    _ if Catalog::default().lookup(&file.program).is_some() => {
                        problems.push(format!(
                            "{}: {} is built in, so this file does nothing",
                            self.places.show(&path),
                            file.program
                        ))
                    }
                    Ok(own) => problems.extend(self.wrong_examples(&file.program, &own)),
                    Err(error) => problems.push(format!("{error:#}")),
                }
            }
        }
        problems
    }

    fn wrong_examples(&self, program: &str, own: &OwnEntry) -> Vec<String> {
        let (program, entry) = (program.to_owned(), own.entry());
        let catalog = Catalog {
            own: Some(Box::leak(Box::new(move |name: &str| entry.filter(|_| name == program)))),
        };
        let check = |(place, line, expected): &(String, String, String)| {
            let parts = crate::analysis::analyze(line, self.context.shell, &self.places, catalog);
            let found: BTreeSet<_> =
                parts.iter().flat_map(|part| &part.effects).map(|effect| effect.kind).collect();
            let named = Kind::ALL
                .iter()
                .filter(|kind| expected.split_whitespace().any(|name| name == kind.name()));
            let is_right = found.iter().filter(|kind| **kind != Kind::Read).copied().eq(
                BTreeSet::from_iter(named.flat_map(|kind| kind.stack()))
                    .into_iter()
                    .filter(|kind| *kind != Kind::Read),
            );
            let found = Vec::from_iter(found.iter().map(|kind| kind.name())).join(" ");
            (!is_right).then(|| {
                format!("{place}: the example `{line}` says \"{expected}\", but is \"{found}\"")
            })
        };
        own.examples.iter().filter_map(check).collect()
    }
}
