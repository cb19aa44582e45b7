//! The pi packages that our extension replaces. Left in place, each would ask its own questions.

use anyhow::Result;
use serde_json::Value;

use super::setup::Change;
use crate::config::json;
use crate::places::{PROJECT_SETTINGS, Places};
use crate::store::document::{Document, Owner};

const PACKAGES: [&str; 3] = ["pi-bash-confirm", "pi-rm-guard", "pi-netguard"];

/// An entry is a source such as `npm:@scope/name@1.0`, or an object that has one.
fn package_of(entry: &Value) -> Option<&'static str> {
    let source = entry.as_str().or(entry["source"].as_str())?;
    let mut names = source.split([':', '/', '@']).map(|name| name.trim_end_matches(".git"));
    names.find_map(|name| PACKAGES.into_iter().find(|package| *package == name))
}

/// For each of pi's settings files that loads some: their names, and the change that drops them.
pub fn packages(for_project: bool, places: &Places) -> Result<Vec<(String, Change)>> {
    let own = (places.agent_folder.join("settings.json"), Owner::User);
    let project = (places.root.join(PROJECT_SETTINGS), Owner::Project);
    let mut found = Vec::new();
    // A project's hook is no stand-in for a package that guards every folder.
    for (file, owner) in (!for_project).then_some(own).into_iter().chain([project]) {
        let Some(settings) = Document::read(&file)?.filter(|it| !it.is_blank()) else { continue };
        let values: Value = settings.parse()?;
        let listed = values["packages"].as_array().into_iter().flatten();
        let names: Vec<_> = listed.filter_map(package_of).collect();
        if !names.is_empty() {
            let before = Some(settings.text.clone());
            let rest = json::take_out(settings, &["packages"], 0, |it| package_of(it).is_some())?;
            found.push((names.join(", "), Change::new(file, owner, before, Some(rest.text))));
        }
    }
    Ok(found)
}
