//! Compiles `src/catalog/programs/*.toml` into Rust tables, so that a run parses none of it.

#[allow(dead_code, reason = "the build needs only the names")]
#[path = "../src/effect.rs"]
mod effect;
mod link;
mod schema;
mod tables;
#[allow(dead_code, reason = "the build needs only the names")]
#[path = "../src/catalog/vocabulary.rs"]
mod vocabulary;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use schema::Entry;
use serde::de::DeserializeOwned;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PROGRAMS: &str = "src/catalog/programs";
const CREDENTIALS: &str = "src/catalog/credentials.toml";

/// A program or subcommand.
#[derive(Default)]
struct Node {
    entry: Option<Entry>,
    children: BTreeMap<String, Node>,
}

fn main() {
    println!("cargo::rerun-if-changed={PROGRAMS}");
    println!("cargo::rerun-if-changed={CREDENTIALS}");
    if let Err(error) = link::for_a_quick_start().and_then(|()| compile()) {
        eprintln!("{PROGRAMS}: {error}");
        process::exit(1);
    }
}

fn compile() -> Result<()> {
    let entries = read_entries()?;
    let mut root = Node::default();
    for name in entries.keys().filter(|name| !name.starts_with('@')) {
        let node = name
            .split(' ')
            .fold(&mut root, |node, word| node.children.entry(word.to_owned()).or_default());
        node.entry = Some(resolve(&entries, name, 0)?);
    }
    let out = PathBuf::from(env::var("OUT_DIR")?);
    Ok(fs::write(
        out.join("catalog.rs"),
        tables::generate(&root, &read_file(CREDENTIALS.as_ref())?)?,
    )?)
}

/// Every entry by its full name, with `a|b` headings spelled out.
fn read_entries() -> Result<BTreeMap<String, Entry>> {
    let mut entries = BTreeMap::new();
    for file in fs::read_dir(PROGRAMS)? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "toml") {
            continue;
        }
        for (heading, entry) in read_file::<Entry>(&path)? {
            for name in spell_out(&heading) {
                if entries.insert(name.clone(), entry.clone()).is_some() {
                    return Err(format!("{}: `{name}` is defined twice", path.display()).into());
                }
            }
        }
    }
    Ok(entries)
}

fn read_file<T: DeserializeOwned>(path: &Path) -> Result<BTreeMap<String, T>> {
    toml::from_str(&fs::read_to_string(path)?)
        .map_err(|error| format!("{}: {error}", path.display()).into())
}

fn spell_out(heading: &str) -> Vec<String> {
    match heading.rsplit_once(' ') {
        None => heading.split('|').map(str::to_owned).collect(),
        Some((parents, last)) => spell_out(parents)
            .iter()
            .flat_map(|parent| last.split('|').map(move |word| format!("{parent} {word}")))
            .collect(),
    }
}

fn resolve(entries: &BTreeMap<String, Entry>, name: &str, depth: usize) -> Result<Entry> {
    let entry = entries.get(name).ok_or(format!("`like` names `{name}`, which is not an entry"))?;
    match &entry.like {
        None => Ok(entry.clone()),
        Some(_) if depth > 8 => Err(format!("`{name}` is like itself").into()),
        Some(base) => Ok(entry.clone().over(resolve(entries, base, depth + 1)?)),
    }
}
