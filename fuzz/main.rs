#![no_main]

#[path = "../tests/it/fuzz_targets.rs"]
mod fuzz_targets;

use std::env;
use std::sync::LazyLock;

use bash_confirm::host::locate;
use bash_confirm::places::Places;
use fuzz_targets::{Target, target_named};

static PLACES: LazyLock<Places> = LazyLock::new(|| locate(None, None, &[]).unwrap());
static TARGET: LazyLock<Target> = LazyLock::new(|| target_named(&env::var("FUZZ_TARGET").unwrap()));

libfuzzer_sys::fuzz_target!(|text: &str| TARGET(text, &PLACES));
