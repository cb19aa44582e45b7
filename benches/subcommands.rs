//! Times the subcommands that people type, on small and large inputs.

fn main() {}
