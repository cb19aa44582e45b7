//! The completions, the man page and the README's picture are made from the program itself.
//! `scripts/generate` renews them.

use std::fs;
use std::io::Write;
use std::path::Path;

use bash_confirm::cli::Cli;
use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::fixture::{BINARY, Fixture};
use crate::pty::{MENU, Tty};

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
        assert_current(name, &wanted);
    }
}

fn assert_current(name: &str, wanted: &[u8]) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    if std::env::var_os("UPDATE").is_some() {
        fs::write(&path, wanted).unwrap();
    }
    assert!(fs::read(&path).unwrap() == wanted, "{name} is stale; run scripts/generate");
}

#[test]
#[ignore = "its previews depend on time; scripts/generate runs it"]
fn the_picture_shows_the_real_dialog() {
    let fixture = Fixture::new();
    fixture.git(&["remote", "add", "origin", "https://example.com/shop.git"]);
    fixture.git(&["update-ref", "refs/remotes/origin/main", "HEAD"]);
    fixture.git(&["switch", "-c", "feature/cart"]);
    for subject in ["Add the cart", "Round prices"] {
        fixture.git(&["commit", "--allow-empty", "-m", subject]);
    }
    fs::remove_file(fixture.path("docs/key")).unwrap();
    fixture.write("docs/plan.md", "Not committed yet.\n");
    let args = ["check", "--", "git push origin feature/cart && rm -r docs"];
    let mut tty = Tty::sized(88, 24).start(&fixture, BINARY, &args, &[]);
    let lines = tty.wait_for(MENU).text().lines().count();
    let screen = tty.screen.screen();
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='770' height='{}' font-family='Menlo, Consolas, DejaVu Sans Mono, monospace' font-size='14'>\n\
         <rect width='100%' height='100%' rx='8' fill='#1b1e24'/>\n",
        lines * 20 + 28
    );
    for row in 0..lines as u16 {
        let cells = (0..88).filter_map(|column| Some((column, screen.cell(row, column)?)));
        let cells: Vec<_> = cells.filter(|(_, cell)| !cell.contents().trim().is_empty()).collect();
        let look = |cell: &vt100::Cell| match cell.fgcolor() {
            vt100::Color::Idx(1) => "fill='#ff7b72' font-weight='bold'",
            vt100::Color::Idx(3) => "fill='#e3b341' font-weight='bold'",
            vt100::Color::Idx(6) => "fill='#56d4dd' font-weight='bold'",
            _ if cell.dim() => "fill='#8b949e'",
            _ if cell.bold() => "fill='#ffffff' font-weight='bold'",
            _ => "fill='#e6edf3'",
        };
        for word in cells
            .chunk_by(|(at, cell), (next_at, next)| at + 1 == *next_at && look(cell) == look(next))
        {
            let text: String = word.iter().map(|(_, cell)| cell.contents()).collect();
            let text = text.replace('&', "&amp;").replace('<', "&lt;");
            let (x, y) = (16 + word[0].0 * 84 / 10, 28 + row * 20);
            svg += &format!("<text x='{x}' y='{y}' {}>{text}</text>\n", look(word[0].1));
        }
    }
    assert_current("docs/dialog.svg", (svg + "</svg>\n").as_bytes());
}
