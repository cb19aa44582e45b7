//! What in a manifest decides which packages are installed, and from where.

use serde_json::Value;

use crate::text::any_wildcard;

const DECIDING_KEYS: &str = "
    *ependenc* overrides resolutions pnpm workspace workspaces catalog* packageManager require* repositories imports
    patch replace source* index* *-index* find-links target uv build-system packages dev-packages";

/// Whether two versions of a manifest may install other packages.
pub fn differ(name: &str, old: &str, new: &str) -> bool {
    let read = |text: &str| match name {
        "Cargo.toml" | "pyproject.toml" => toml::from_str(text).ok(),
        "package.json" | "composer.json" => serde_json::from_str::<Value>(text).ok(),
        _ => None,
    };
    match (read(old), read(new)) {
        (Some(old), Some(new)) => deciding(&old) != deciding(&new),
        _ => !old.lines().eq(new.lines()),
    }
}

fn deciding(value: &Value) -> Vec<(&String, &Value)> {
    let within = |(key, value)| match any_wildcard(DECIDING_KEYS, String::as_str(key)) {
        true => vec![(key, value)],
        false if key == "scripts" => Vec::new(),
        false => deciding(value),
    };
    value.as_object().into_iter().flatten().flat_map(within).collect()
}

/// Whether Go source imports a module that `go_mod` lacks, and that `go mod tidy` would therefore download.
pub fn imports_undeclared(source: &str, go_mod: &str) -> bool {
    let imports = source.split("\nfunc ").next().unwrap_or_default().split('"').skip(1).step_by(2);
    let mut modules = imports.filter(|path| {
        path.split_once('/').is_some_and(|(host, _)| host.contains('.'))
            && !path.contains([' ', ':'])
    });
    modules.any(|path| {
        !go_mod.split_whitespace().any(|known| {
            path.strip_prefix(known).is_some_and(|it| it.is_empty() || it.starts_with('/'))
        })
    })
}
