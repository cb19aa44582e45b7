//! Changes one of our own settings in a file.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::json::{self, End};
use super::layer::Layer;
use crate::store::document::{self, Document, Owner};

/// Sets `bashConfirm.<name>`.
pub fn set(path: &Path, owner: Owner, name: &str, value: &Value) -> Result<()> {
    edit(path, owner, |document| json::set(&document, &["bashConfirm", name], value, End::First))
}

pub fn append_rule(path: &Path, owner: Owner, rule: &Value) -> Result<()> {
    edit(path, owner, |document| {
        json::put(document, &["bashConfirm", "rules"], rule, End::First, |_| false)
    })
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
