//! A module imports only from its own row and the rows above it, and `syntax` alone knows a parser.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use fancy_regex::Regex;

const ROWS: [&str; 15] = [
    "address text os",
    "places",
    "effect",
    "host",
    "syntax catalog",
    "credentials languages",
    "analysis transcript",
    "policy",
    "store",
    "config",
    "preview net undo",
    "model ask notify confine",
    "gate",
    "agents learn",
    "cli",
];

fn row_of(module: &str) -> usize {
    ROWS.iter()
        .position(|row| row.split(' ').any(|name| name == module))
        .unwrap_or_else(|| panic!("`{module}` is in no row"))
}

#[test]
fn imports_flow_one_way() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut imports = 0;
    for file in glob::glob(&format!("{}/**/*.rs", sources.display())).unwrap().flatten() {
        let top = file.strip_prefix(&sources).unwrap().iter().next().unwrap();
        let module = top.to_str().unwrap().trim_end_matches(".rs");
        if module == "lib" || module == "main" {
            continue;
        }
        let code = fs::read_to_string(&file).unwrap();
        for rest in code.split("crate::").skip(1) {
            let names = rest.strip_prefix('{').map_or_else(
                || rest.split(|c: char| !c.is_alphanumeric()).next(),
                |group| group.split('}').next(),
            );
            for name in names.unwrap().split(',').map(str::trim) {
                assert!(row_of(name) <= row_of(module), "{} imports {name}", file.display());
                imports += 1;
            }
        }
        assert!(
            module == "syntax" || !code.contains("rable::") && !code.contains("tree_sitter"),
            "{} knows a parser",
            file.display()
        );
        let does_io =
            ["std::fs", "std::process", "std::env", ".is_dir()", ".exists()", ".canonicalize()"]
                .iter()
                .find(|call| code.contains(**call));
        assert!(
            !matches!(module, "policy" | "analysis") || does_io.is_none(),
            "{} uses {does_io:?}",
            file.display()
        );
        assert!(
            module != "policy" || !code.contains("crate::host"),
            "{} reads the disk",
            file.display()
        );
    }
    assert!(imports > 100);
}

/// The module path of each name that `code`, in the module at `own`, takes from the crate.
fn imports_of(code: &str, own: &[String]) -> Vec<Vec<String>> {
    let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
    let code: String = code.lines().filter(|line| !line.trim().starts_with("//")).collect();
    let paths = Regex::new(r"\b(crate|super)((?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut found = Vec::new();
    for path in paths.captures_iter(code.as_str()).flatten().filter(|path| path[0].contains("::")) {
        let start = if &path[1] == "crate" { &[] } else { &own[..own.len() - 1] };
        for last in path.get(3).map_or("", |group| group.as_str()).split(',') {
            let rest = path[2].split("::").chain([last.trim()]).filter(|name| !name.is_empty());
            found.push(start.iter().cloned().chain(rest.map(str::to_owned)).collect());
        }
    }
    found
}

#[test]
fn no_imports_go_round_in_a_circle() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for top in ["analysis", "cli", "config", "notify"] {
        let is_child = |name: &str| {
            ["", ".rs"].iter().any(|end| sources.join(top).join(format!("{name}{end}")).exists())
        };
        let mut edges = BTreeSet::new();
        for file in glob::glob(&format!("{}/{top}/**/*.rs", sources.display())).unwrap().flatten() {
            let own = file.strip_prefix(&sources).unwrap().with_extension("");
            let own: Vec<_> = own
                .iter()
                .map(|name| name.to_str().unwrap().to_owned())
                .filter(|name| name != "mod")
                .collect();
            let imports = imports_of(&fs::read_to_string(&file).unwrap(), &own);
            for import in imports
                .iter()
                .filter(|import| own.len() > 1 && import.len() > 1 && import[0] == top)
            {
                assert!(
                    is_child(&import[1]),
                    "{} takes {} from its parent",
                    file.display(),
                    import[1]
                );
                edges.extend((import[1] != own[1]).then(|| (own[1].clone(), import[1].clone())));
            }
        }
        assert!(edges.len() > 3, "{top}");
        // Take away whatever imports nothing that is left. A circle never goes.
        while let Some((_, leaf)) =
            edges.iter().find(|(_, to)| edges.iter().all(|(from, _)| from != to)).cloned()
        {
            edges.retain(|(_, to)| *to != leaf);
        }
        assert!(edges.is_empty(), "a circle in {top}: {edges:?}");
    }
}
