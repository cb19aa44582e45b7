//! `completions/` and `man/` are made from the command-line definition. `UPDATE=1 cargo test generated` renews them.

use std::fs;
use std::io::Write;
use std::path::Path;

use bash_confirm::cli::Cli;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

/// One page: the program, then each subcommand with its own options.
fn man_page() -> std::io::Result<Vec<u8>> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let (man, mut page) = (Man::new(program.clone()), Vec::new());
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    writeln!(page, ".SH COMMANDS")?;
    let mut pending: Vec<_> =
        program.get_subcommands().filter(|command| !command.is_hide_set()).collect();
    while !pending.is_empty() {
        let command = pending.remove(0);
        pending.splice(0..0, command.get_subcommands().filter(|inner| inner.get_name() != "help"));
        let own = command.clone().mut_args(|arg| {
            let is_shared = arg.get_help_heading() == Some("Context") || arg.get_id() == "help";
            arg.hide(is_shared)
        });
        let usage = own.clone().render_usage().to_string();
        writeln!(
            page,
            ".SS \"{}\"\n{}.",
            usage.trim_start_matches("Usage: ").replace('-', r"\-"),
            command.get_about().unwrap()
        )?;
        let mut options = Vec::new();
        Man::new(own).render_options_section(&mut options)?;
        let options = String::from_utf8_lossy(&options).into_owned();
        options
            .lines()
            .skip_while(|line| *line != ".TP")
            .try_for_each(|line| writeln!(page, "{line}"))?;
    }
    page.extend(include_bytes!("../../man/closing-sections.roff"));
    Ok(page)
}

#[test]
fn completions_and_man_page_are_current() {
    let completion = |shell| {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Cli::command(), "bash-confirm", &mut script);
        script
    };
    for (name, wanted) in [
        ("completions/bash-confirm.bash", completion(Shell::Bash)),
        ("completions/_bash-confirm", completion(Shell::Zsh)),
        ("completions/bash-confirm.fish", completion(Shell::Fish)),
        ("man/bash-confirm.1", man_page().unwrap()),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        if std::env::var_os("UPDATE").is_some() {
            fs::write(&path, &wanted).unwrap();
        }
        assert!(
            fs::read(&path).unwrap() == wanted,
            "{name} is stale; run `UPDATE=1 cargo test generated`"
        );
    }
}
