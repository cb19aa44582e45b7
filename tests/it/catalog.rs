//! Every example in the catalog has the effects that it says.

use std::fs;

use bash_confirm::analysis::analyze;
use bash_confirm::catalog::Catalog;
use bash_confirm::effect::{Effect, Kind};
use bash_confirm::places::Places;
use bash_confirm::syntax::Shell;
use serde_json::json;

use crate::fixture::Fixture;

pub struct Example {
    pub file: String,
    pub command: String,
    pub effects: String,
}

pub fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/catalog/programs")).unwrap()
    {
        let file = file.unwrap();
        let entries: toml::Table = fs::read_to_string(file.path()).unwrap().parse().unwrap();
        for (command, effects) in
            entries.values().filter_map(|entry| entry.get("examples")?.as_table()).flatten()
        {
            let file = file.file_name().into_string().unwrap();
            examples.push(Example {
                file,
                command: command.clone(),
                effects: effects.as_str().unwrap().to_owned(),
            });
        }
    }
    examples
}

/// `kind`, or `kind:action`, or `kind:action:target` with a path as a person is shown it.
fn is_described(effect: &Effect, wanted: &str, places: &Places) -> bool {
    let name = || effect.target.named().map(|(_, name)| name.into_owned()).unwrap_or_default();
    let target = effect.target.path().map_or_else(name, |path| places.show(path));
    let action = json!(effect.action);
    let own = [effect.kind.name(), action.as_str().unwrap(), &target];
    wanted.splitn(3, ':').zip(own).all(|(wanted, own)| wanted == own)
}

#[test]
fn examples_have_their_effects() {
    let fixture = Fixture::new();
    let (examples, places, mut wrong) = (examples(), fixture.places(), Vec::new());
    for Example { file, command, effects } in &examples {
        let shell = if file == "powershell.toml" { Shell::Powershell } else { Shell::Bash };
        let parts = analyze(command, shell, &places, Catalog::default());
        let found: Vec<_> = parts.iter().flat_map(|part| &part.effects).collect();
        let wanted = || effects.split_whitespace().filter(|&wanted| wanted != "read");
        let is_listed = |effect: &&Effect| {
            let has_kind = |wanted: &str| wanted.split(':').next() == Some(effect.kind.name());
            effect.kind == Kind::Read || wanted().any(has_kind)
        };
        let is_found = |wanted| found.iter().any(|effect| is_described(effect, wanted, &places));
        if !found.iter().all(is_listed) || !wanted().all(is_found) {
            let found: Vec<_> =
                found.iter().map(|it| (it.kind, it.action, it.describe(&places))).collect();
            wrong.push(format!("{file}: {command}\n    wants {effects}; has {found:?}"));
        }
    }
    assert!(examples.len() > 1000);
    assert!(wrong.is_empty(), "{} examples are wrong:\n{}", wrong.len(), wrong.join("\n"));
}
