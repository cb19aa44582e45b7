//! Links the Linux binary so that it starts soon. Loading it costs more than judging a command does.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use crate::Result;

/// The functions that an ordinary check calls, as globs. `scripts/order-functions` writes it.
const HOT_FUNCTIONS: &str = include_str!("hot-functions.txt");

pub fn for_a_quick_start() -> Result<()> {
    let target = |name| env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if target("OS") != "linux" {
        return Ok(());
    }
    // Spares the loader a shared library for the unwinder.
    if target("ENV") == "gnu" && !target("FEATURE").contains("crt-static") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    if env::var("PROFILE")? == "release" {
        gather_hot_functions()?;
    }
    Ok(())
}

/// Side by side they take a few page faults, and strewn over the binary they take fifty.
fn gather_hot_functions() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let section = |name| format!("*(.text.{name} .text.unlikely.{name})\n");
    let sections: String = HOT_FUNCTIONS.lines().map(section).collect();
    let script = format!(
        "SECTIONS {{ .text.hot : {{ *crt1.o(.text) *crtbegin*.o(.text) {sections} }} }} INSERT BEFORE .text;"
    );
    fs::write(out.join("hot.ld"), script)?;
    let argument = format!("-T{}", out.join("hot.ld").display());

    // Some linkers, such as mold and gold, refuse the script.
    fs::write(out.join("trial.rs"), "fn main() {}")?;
    let mut trial = Command::new(env::var("RUSTC")?);
    trial.current_dir(out).args(["trial.rs", "--target", &env::var("TARGET")?]);
    trial.args(env::var("CARGO_ENCODED_RUSTFLAGS")?.split_terminator('\x1f'));
    trial.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    if trial.arg(format!("-Clink-arg={argument}")).output()?.status.success() {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
    Ok(())
}
