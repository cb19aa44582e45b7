//! Changes one of our own settings in a file.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::json::{self, End};
use super::keys::RULES;
use super::layer::Layer;
use crate::store::document::{self, Document, Owner};

const RULES_AT: [&str; 2] = ["bashConfirm", "rules"];

/// Sets `bashConfirm.<name>`.
pub fn set(path: &Path, owner: Owner, name: &str, value: &Value) -> Result<()> {
    let keys = Vec::from_iter(["bashConfirm"].into_iter().chain(name.split('.')));
    edit(path, owner, |document| json::set(&document, &keys, value, End::First))
}

/// The rules that one file holds.
pub fn rules_in(path: &Path) -> Result<Vec<Value>> {
    let layer = Document::read(path)?.map(|it| Layer::read(&it, "", path)).transpose()?;
    let items = layer.into_iter().flat_map(|layer| layer.items);
    Ok(items.filter(|item| item.key.name == RULES).map(|item| item.value).collect())
}

pub fn add_rules(path: &Path, owner: Owner, rules: &[Value]) -> Result<()> {
    let add = |document, rule| json::put(document, &RULES_AT, rule, End::First, |_| false);
    edit(path, owner, |document| rules.iter().rev().try_fold(document, add))
}

pub fn remove_rules(path: &Path, owner: Owner, is_it: impl Fn(&Value) -> bool) -> Result<()> {
    edit(path, owner, |document| json::take_out(document, &RULES_AT, 1, is_it))
}

fn edit(
    path: &Path,
    owner: Owner,
    change: impl FnOnce(Document) -> Result<Document>,
) -> Result<()> {
    document::update_text(path, owner, |text| {
        let document = json::open(path, text.unwrap_or_default(), "{}\n")?;
        Layer::read(&document, "", path)?;
        Ok(Some(change(document)?.text))
    })
}
