//! Changes one setting in a file, leaving every other byte as it is.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::layer::{Layer, Members};
use crate::store::document::{self, Document, Owner};

/// Sets `bashConfirm.<name>`.
pub fn set(path: &Path, owner: Owner, name: &str, value: &Value) -> Result<()> {
    edit(path, owner, name, value, |document, old| {
        let start = document.offset_of(old);
        [&document.text[..start], &value.to_string(), &document.text[start + old.len()..]].concat()
    })
}

pub fn append_rule(path: &Path, owner: Owner, rule: &Value) -> Result<()> {
    edit(path, owner, "rules", &json!([rule]), |document, rules| {
        insert(document, rules, &rule.to_string())
    })
}

/// Adds the setting with the value `new`, or if it is there, has `change` make the file's new text.
fn edit(
    path: &Path,
    owner: Owner,
    name: &str,
    new: &Value,
    change: impl FnOnce(&Document, &str) -> String,
) -> Result<()> {
    document::update(path, owner, |document| {
        let mut document = document.map_or_else(|| Document::new(path, String::new()), Ok)?;
        if document.is_blank() {
            let comments = document.text.trim_end();
            document = Document::new(
                path,
                format!("{comments}{}{{}}\n", if comments.is_empty() { "" } else { "\n" }),
            )?;
        }
        Layer::read(&document, "", path)?;
        let member = |object, name| {
            serde_json::from_str(object).map(|Members(members)| {
                members.into_iter().find(|(key, _)| key == name).map(|(_, raw)| raw.get())
            })
        };
        let top = document.json.trim();
        let Some(block) = member(top, "bashConfirm")? else {
            let block = format!("\"bashConfirm\": {{\n  \"{name}\": {new}\n}}");
            return Ok(Some(insert(&document, top, &block)));
        };
        Ok(Some(match member(block, name)? {
            Some(old) => change(&document, old),
            None => insert(&document, block, &format!("\"{name}\": {new}")),
        }))
    })
}

/// The file's text with `item` as the first thing in `container`, an object or list.
pub(super) fn insert(document: &Document, container: &str, item: &str) -> String {
    let start = document.offset_of(container) + 1;
    let line = document.json[..start].rsplit('\n').next().unwrap_or_default();
    let indent = if start > 4 { &line[..line.len() - line.trim_start().len()] } else { "" };
    let newline = if document.text.contains("\r\n") { "\r\n" } else { "\n" };
    let item = format!("\n{item}").replace('\n', &format!("{newline}{indent}  "));
    let is_empty = container[1..container.len() - 1].trim().is_empty();
    let after = if is_empty { format!("{newline}{indent}") } else { ",".to_owned() };
    [&document.text[..start], &item, &after, &document.text[start..]].concat()
}
