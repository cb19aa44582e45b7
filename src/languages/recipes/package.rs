//! Reads the scripts of a `package.json`.

use std::collections::HashMap;

use serde_json::Value;
use serde_json::value::RawValue;

use super::{LineFact, shell};

pub fn read(file: &str, name: &str) -> Option<Vec<LineFact>> {
    let package: HashMap<String, &RawValue> = serde_json::from_str(file).ok()?;
    let scripts: Value = serde_json::from_str(package.get("scripts")?.get()).ok()?;
    // npm runs `prepack` and `postversion` around its own steps, with or without a script between.
    if !matches!(name, "pack" | "version" | "install" | "prepare") {
        scripts.get(name)?;
    }
    let section = file.find("\"scripts\"").unwrap_or_default();
    let finding = |stage| {
        let key = format!("{stage}{name}");
        let at = section + file[section..].find(&format!("\"{key}\":")).unwrap_or_default();
        Some(shell(file[..at].matches('\n').count() + 1, scripts.get(&key)?.as_str()?))
    };
    Some(["pre", "", "post"].into_iter().filter_map(finding).collect())
}
