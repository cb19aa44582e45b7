//! A module imports only from its own row and the rows above it, and `syntax` alone knows a parser.

use std::fs;
use std::path::Path;

const ROWS: [&str; 13] = [
    "effect text os",
    "places host",
    "syntax catalog",
    "credentials languages",
    "analysis",
    "policy",
    "store",
    "config",
    "preview net",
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
