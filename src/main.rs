#![cfg_attr(target_env = "gnu", no_main)]

bash_confirm::entry_point!(bash_confirm::cli::main);
