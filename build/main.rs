//! Compiles `src/catalog/` into Rust tables, so that a run parses none of it.

#![allow(dead_code, reason = "the build needs only a part of the files that it shares")]

#[path = "../src/catalog"]
mod catalog {
    pub mod rows;
    pub mod source;
    pub mod vocabulary;
}
#[path = "../src/effect"]
mod effect {
    mod action;
    mod kind;
    pub use {action::Action, kind::Kind};
}
mod tables;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs, process};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PROGRAMS: &str = "src/catalog/programs";
const CREDENTIALS: &str = "src/catalog/credentials.toml";

fn main() {
    println!("cargo::rerun-if-changed={PROGRAMS}");
    println!("cargo::rerun-if-changed={CREDENTIALS}");
    let target = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    // Spares the loader a shared library for the unwinder.
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    if let Err(error) = compile() {
        eprintln!("the catalog: {error}");
        process::exit(1);
    }
}

fn compile() -> Result<()> {
    let mut files = Vec::new();
    for file in fs::read_dir(PROGRAMS)? {
        let path = file?.path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            files.push((path.display().to_string(), fs::read_to_string(path)?));
        }
    }
    let files: Vec<_> = files.iter().map(|(name, text)| (&**name, &**text)).collect();
    let credentials = toml::from_str(&fs::read_to_string(CREDENTIALS)?)?;
    let tables = tables::generate(catalog::source::read(&files)?, &credentials)?;
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("catalog.rs"), tables)?)
}
