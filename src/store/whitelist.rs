//! A whitelist file, in the format that pi-bash-confirm has, so that both can share one.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::document::{self, Document, Owner};
use super::timestamp;
use super::trust::Trust;
use crate::places::{PROJECT_WHITELIST, Places};
use crate::policy::Listed;
use serde_json::value::RawValue;

const VERSION: u64 = 2;

#[derive(Deserialize)]
#[serde(expecting = "an object with `entries`")]
struct WhitelistFile<'a> {
    version: Option<u64>,
    #[serde(borrow)]
    entries: Vec<StoredEntry<'a>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an entry with `type` and `value`")]
struct StoredEntry<'a> {
    #[serde(borrow, default)]
    r#type: Cow<'a, str>,
    value: Option<String>,
    /// Version 1 has this in place of `type` and `value`.
    command: Option<String>,
    note: Option<String>,
    #[serde(borrow)]
    source: Option<&'a RawValue>,
}

pub struct NotedEntry {
    /// `None` for a type of entry that this version lacks, which is kept and does nothing.
    pub listed: Option<Listed>,
    pub note: Option<String>,
    /// Who added it, if not the user: a model, or the agent that it was imported from.
    pub source: Option<String>,
}

pub struct Whitelist {
    pub path: PathBuf,
    /// For a project's list, the record of which entries the user has accepted.
    trust: Option<Trust>,
}

impl Whitelist {
    pub fn of_project(places: &Places) -> Whitelist {
        Whitelist { path: places.root.join(PROJECT_WHITELIST), trust: Some(Trust::of(places)) }
    }

    pub fn global(path: PathBuf) -> Whitelist {
        Whitelist { path, trust: None }
    }

    pub fn items(&self) -> Result<Vec<NotedEntry>> {
        let Some(text) = document::read_text(&self.path)? else { return Ok(Vec::new()) };
        // Looking for comments takes as long as parsing does, and a long list seldom has any.
        match serde_json::from_str(&text) {
            Ok(stored) => checked(stored, &self.path),
            Err(_) => items(&Document::new(&self.path, text)?),
        }
    }

    pub fn entries(&self) -> Result<Vec<Listed>> {
        Ok(self.items()?.into_iter().filter_map(|item| item.listed).collect())
    }

    /// An error for a file that [`Whitelist::add`] is sure to refuse.
    pub fn ensure_editable(&self) -> Result<()> {
        if self.trust.is_some() {
            document::ensure_no_link(self.path.ancestors().take(2))?;
        }
        Document::read(&self.path)?.iter().try_for_each(ensure_no_comments)
    }

    /// Adds the entries that the file lacks, and accepts them all. Returns how many were new.
    pub fn add(&self, entries: &[Listed], note: Option<&str>) -> Result<usize> {
        self.add_from("user", entries, note)
    }

    pub fn add_from(&self, source: &str, entries: &[Listed], note: Option<&str>) -> Result<usize> {
        let mut added = 0;
        self.edit(|stored, items| {
            for (index, entry) in entries.iter().enumerate() {
                let is_stored = items.iter().any(|item| item.listed.as_ref() == Some(entry));
                if !is_stored && !entries[..index].contains(entry) {
                    stored.push(new_entry(entry, note, source));
                    added += 1;
                }
            }
        })?;
        if let Some(trust) = &self.trust {
            trust.update(|accepted| {
                accepted.entries.retain(|old| !entries.contains(old));
                accepted.entries.extend_from_slice(entries);
            })?;
        }
        Ok(added)
    }

    /// Returns how many there were.
    pub fn remove(&self, goes: impl Fn(&NotedEntry) -> bool) -> Result<usize> {
        let mut removed = 0;
        if self.path.exists() {
            self.edit(|stored, items| {
                let mut stays = items.iter().map(|item| !goes(item));
                stored.retain(|_| stays.next().unwrap_or(true));
                removed = items.len() - stored.len();
            })?;
        }
        if let Some(trust) = self.trust.as_ref().filter(|_| removed > 0) {
            let goes = |entry: &Listed| {
                goes(&NotedEntry { listed: Some(entry.clone()), note: None, source: None })
            };
            trust.update(|accepted| accepted.entries.retain(|entry| !goes(entry)))?;
        }
        Ok(removed)
    }

    /// Puts a model's patterns in place of a greater number of entries, unless the list has changed.
    pub fn replace(&self, before: &[Listed], old: &[Listed], new: &[Listed]) -> Result<()> {
        let mut is_unchanged = false;
        self.edit(|stored, items| {
            is_unchanged = items.iter().filter_map(|item| item.listed.as_ref()).eq(before);
            if is_unchanged {
                let mut listed = items.iter().map(|item| item.listed.as_ref());
                stored.retain(|_| listed.next().flatten().is_none_or(|entry| !old.contains(entry)));
                let lacking = new.iter().filter(|entry| !before.contains(entry));
                stored.extend(lacking.map(|entry| new_entry(entry, None, "ai")));
            }
        })?;
        ensure!(is_unchanged, "the whitelist changed meanwhile, so nothing was applied");
        let Some(trust) = &self.trust else { return Ok(()) };
        trust.update(|accepted| {
            accepted.entries.retain(|entry| !old.contains(entry) && !new.contains(entry));
            accepted.entries.extend_from_slice(new);
        })
    }

    fn edit(&self, change: impl FnOnce(&mut Vec<Value>, &[NotedEntry])) -> Result<()> {
        let owner = if self.trust.is_some() { Owner::Project } else { Owner::User };
        document::update(&self.path, owner, |document| {
            let (mut file, items): (Map<_, _>, _) =
                match document.filter(|document| !document.is_blank() || document.has_comments()) {
                    Some(document) => {
                        let items = items(&document)
                            .context("the whitelist is damaged and was left as it is")?;
                        ensure_no_comments(&document)?;
                        (document.parse()?, items)
                    }
                    None => Default::default(),
                };
            let stored = file.entry("entries").or_insert(json!([]));
            let stored = stored.as_array_mut().context("`entries` is not a list")?;
            change(stored, &items);
            if stored.len() == items.len() {
                return Ok(None);
            }
            stored.iter_mut().filter_map(Value::as_object_mut).for_each(upgrade);
            file.insert("version".into(), VERSION.into());
            Ok(Some(serde_json::to_string_pretty(&file)? + "\n"))
        })
    }
}

fn ensure_no_comments(document: &Document) -> Result<()> {
    ensure!(
        !document.has_comments(),
        "{} has comments, which rewriting it would lose; move them into notes",
        document.path.display()
    );
    Ok(())
}

fn new_entry(entry: &Listed, note: Option<&str>, source: &str) -> Value {
    let time = timestamp();
    let fields = [
        ("type", Some(entry.type_name())),
        ("value", Some(entry.value())),
        ("addedAt", Some(&time)),
        ("note", note),
        ("source", Some(source)),
    ];
    fields.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

fn items(document: &Document) -> Result<Vec<NotedEntry>> {
    if document.is_blank() {
        return Ok(Vec::new());
    }
    checked(document.parse()?, &document.path)
}

fn checked(
    WhitelistFile { version, entries }: WhitelistFile,
    path: &Path,
) -> Result<Vec<NotedEntry>> {
    let path = path.display();
    let version = version.unwrap_or_default();
    let is_known = version <= VERSION;
    ensure!(is_known, "{path} has format version {version}, which needs a newer bash-confirm");
    let item = |(index, entry): (usize, StoredEntry)| {
        let listed = match (&*entry.r#type, entry.value.or(entry.command)) {
            ("exact" | "", Some(command)) => Some(Listed::Exact(command)),
            ("pattern", Some(source)) => Some(Listed::Pattern(source)),
            ("exact" | "pattern" | "", None) => bail!("{path}: entry {} has no `value`", index + 1),
            _ => None,
        };
        let source = entry.source.filter(|it| it.get() != "\"user\"");
        let source = source.and_then(|it| serde_json::from_str(it.get()).ok());
        Ok(NotedEntry { listed, note: entry.note, source })
    };
    entries.into_iter().enumerate().map(item).collect()
}

/// Rewrites a version 1 entry as version 2, keeping its other fields.
fn upgrade(entry: &mut Map<String, Value>) {
    let is_old = !entry.contains_key("value") && !entry.contains_key("type");
    if is_old && let Some(command) = entry.shift_remove("command") {
        entry.shift_insert(0, "type".into(), "exact".into());
        entry.shift_insert(1, "value".into(), command);
    }
}
