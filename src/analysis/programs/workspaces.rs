//! Finds the packages of a monorepo.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use super::uncommitted::text_of;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Member, Workspaces};
use crate::host::{self, FileKind, Step};
use crate::languages::recipes::parse;
use crate::places::{self, name_of};
use crate::text::{compile_glob, wildcard};

/// The files that list the packages, and where.
const LISTS: [(&str, &str); 5] = [
    ("pnpm-workspace.yaml", "/packages"),
    ("package.json", "/workspaces"),
    ("package.json", "/workspaces/packages"),
    ("lerna.json", "/packages"),
    ("deno.json", "/workspace"),
];
const MANIFESTS: [&str; 4] = ["package.json", "project.json", "deno.json", "moon.yml"];
/// How deep `**` goes.
const DEEPEST: usize = 5;

fn document(file: &Path) -> Value {
    parse(&name_of(file), &text_of(file)).unwrap_or_default()
}

impl Analyzer<'_> {
    /// Those around `cwd`. Where nothing lists them, or `also_unlisted`, any folder with a manifest is one.
    pub fn workspaces(&mut self, cwd: &Path, also_unlisted: bool) -> Rc<Workspaces> {
        let listed_in = |folder: &Path| {
            LISTS.iter().find_map(|(name, pointer)| {
                document(&folder.join(name)).pointer(pointer)?.as_array().cloned()
            })
        };
        let key = (cwd.to_owned(), also_unlisted);
        if let Some(known) = self.workspaces.get(&key) {
            return known.clone();
        }
        let (top, list) = cwd
            .ancestors()
            .find_map(|folder| Some((folder, listed_in(folder)?)))
            .unwrap_or((cwd, Vec::new()));
        let mut globs: Vec<_> = list
            .iter()
            .filter_map(Value::as_str)
            .map(|it| it.trim_start_matches("./").trim_end_matches('/'))
            .collect();
        globs.extend((also_unlisted || globs.is_empty()).then_some("**"));
        let (excluded, globs): (Vec<&str>, Vec<&str>) =
            globs.iter().partition(|glob| glob.starts_with('!'));
        let excluded: Vec<_> = excluded.iter().map(|glob| compile_glob(&glob[1..])).collect();
        let mut folders = Vec::from_iter(globs.contains(&".").then(|| top.to_owned()));
        let is_whole = host::walk(top, self.budget.deadline(), |found| {
            if found.kind != FileKind::Folder
                || found.name == ".git"
                || places::is_package_folder(found.name)
            {
                return Step::Pass;
            }
            let path = found.path();
            let inner = path.strip_prefix(top).unwrap_or(&path).to_string_lossy();
            let fits = globs.iter().map(|glob| fit(glob, &inner)).max().unwrap_or(Fit::None);
            if fits >= Fit::Whole && !excluded.iter().any(|glob| glob.matches(&inner)) {
                folders.push(path.clone());
            }
            let may_hold =
                globs.iter().any(|glob| matches!(fit(glob, &inner), Fit::Start | Fit::Any));
            if may_hold
                && found.depth < DEEPEST
                && (fits != Fit::Any || !places::is_scratch_name(found.name))
            {
                Step::Enter
            } else {
                Step::Pass
            }
        });
        if !is_whole {
            self.budget.exhaust();
        }
        let named = |folder: PathBuf| {
            let manifest = MANIFESTS
                .iter()
                .map(|name| folder.join(name))
                .find(|file| host::kind_of(file).is_some())?;
            let manifest = document(&manifest);
            let name = manifest["name"].as_str().map_or_else(|| name_of(&folder), str::to_owned);
            let lists = manifest
                .as_object()
                .into_iter()
                .flatten()
                .filter(|(key, _)| key.ends_with("ependencies"));
            let needs = lists
                .filter_map(|(_, list)| list.as_object())
                .flat_map(|list| list.keys().cloned())
                .collect();
            Some(Member { folder, name, needs })
        };
        let found = Rc::new(Workspaces {
            top: top.to_owned(),
            members: folders.into_iter().filter_map(named).collect(),
        });
        self.workspaces.insert(key, found.clone());
        found
    }
}

/// How a folder fits a glob.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    None,
    /// Something in it may.
    Start,
    Whole,
    /// It does, and so may anything in it.
    Any,
}

fn fit(glob: &str, path: &str) -> Fit {
    let mut steps = glob.split('/');
    for name in path.split('/') {
        match steps.next() {
            Some("**") => return Fit::Any,
            Some(step) if step.contains('{') || wildcard(step, name) => {}
            _ => return Fit::None,
        }
    }
    if steps.next().is_some() { Fit::Start } else { Fit::Whole }
}
