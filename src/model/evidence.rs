//! What happened lately in the session, cut down to what the rm guard's model is shown.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::credentials::mask;
use crate::places::Places;
use crate::store::document::Document;
use crate::store::log::{self, Log, Record};

const MOST_REQUESTS: usize = 5;
const MOST_TOOL_ITEMS: usize = 8;
/// A longer item keeps this many characters at each end.
const KEPT_AT_EACH_END: usize = 500;

/// Both lists run from the oldest to the newest.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Evidence {
    pub(super) user_requests: Vec<String>,
    /// Tool calls and their results.
    #[serde(rename = "evidence")]
    pub(super) tool_items: Vec<String>,
}

impl Evidence {
    pub fn from_file(path: &Path) -> Result<Evidence> {
        let document = Document::read(path)?;
        document.with_context(|| format!("--evidence {}: no such file", path.display()))?.parse()
    }

    /// The log knows the session's commands, but neither requests nor results.
    pub fn from_log(session: &str, places: &Places) -> Result<Evidence> {
        let lines = Log::of(places).read()?;
        let own = log::decisions(&lines, session)
            .filter(|(record, _)| record.session.as_deref() == Some(session));
        let item =
            |(record, _): (Record, _)| format!("bash ({}): {}", record.outcome, record.command);
        let mut tool_items: Vec<_> = own.take(MOST_TOOL_ITEMS).map(item).collect();
        tool_items.reverse();
        Ok(Evidence { tool_items, ..Evidence::default() })
    }

    pub(super) fn add_to(&self, state: &mut Value) {
        state["userRequests"] = latest(&self.user_requests, MOST_REQUESTS);
        state["evidence"] = latest(&self.tool_items, MOST_TOOL_ITEMS);
    }
}

/// Masked before they are cut, so that half a credential is not left.
fn latest(items: &[String], most: usize) -> Value {
    items[items.len().saturating_sub(most)..].iter().map(|item| shortened(&mask(item))).collect()
}

fn shortened(text: &str) -> String {
    let head = text.char_indices().nth(KEPT_AT_EACH_END);
    match head.zip(text.char_indices().nth_back(KEPT_AT_EACH_END - 1)) {
        Some(((head, _), (tail, _))) if head < tail => {
            format!("{}…{}", &text[..head], &text[tail..])
        }
        _ => text.to_owned(),
    }
}
