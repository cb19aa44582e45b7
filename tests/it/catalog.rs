//! Every example in the catalog has the effects that it says.

use std::collections::BTreeSet;
use std::fs;

use bash_confirm::analysis::analyze;
use bash_confirm::syntax::Shell;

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

#[test]
fn examples_have_their_effects() {
    let fixture = Fixture::new();
    let (examples, mut wrong) = (examples(), Vec::new());
    for Example { file, command, effects } in &examples {
        let shell = if file == "powershell.toml" { Shell::Powershell } else { Shell::Bash };
        let parts = analyze(command, shell, &fixture.places());
        let found: Vec<_> = parts
            .iter()
            .flat_map(|part| &part.effects)
            .filter(|effect| effect.kind.name() != "read")
            .collect();
        let kinds: BTreeSet<_> = found.iter().map(|effect| effect.kind.name()).collect();
        if kinds != effects.split_whitespace().filter(|&kind| kind != "read").collect() {
            let found: Vec<_> =
                found.iter().map(|effect| format!("{}: {}", effect.kind, effect.summary)).collect();
            wrong.push(format!("{file}: {command}\n    wants {effects}; has {found:?}"));
        }
    }
    assert!(examples.len() > 1000);
    assert!(wrong.is_empty(), "{} examples are wrong:\n{}", wrong.len(), wrong.join("\n"));
}
