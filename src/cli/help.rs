//! The first page of `--help`, with the subcommands grouped by task. clap has one heading for them all.

use clap::Command;

use super::output::table;

const GROUPS: [(&str, &str); 6] = [
    ("Get started", "init replay import install uninstall"),
    ("Day to day", "undo approve session log explain"),
    ("Get fewer questions", "profile suggest whitelist trust untrust"),
    ("Call it from a program", "check run hook"),
    ("Use a model", "auto-accept suggest-generalize"),
    ("Find a fault", "debug test-notify"),
];

pub fn grouped(program: Command) -> Command {
    let (styles, mut rows) = (program.get_styles(), Vec::new());
    let (header, literal) = (styles.get_header(), styles.get_literal());
    for (heading, names) in GROUPS {
        let commands = names.split(' ').filter_map(|name| program.find_subcommand(name));
        let row = |command: &Command| {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            [format!("  {literal}{:18}{literal:#}", command.get_name()), about]
        };
        rows.push(format!(
            "{header}{heading}:{header:#}\n{}\n",
            table(&Vec::from_iter(commands.map(row)))
        ));
    }
    let options = format!("{header}Options:{header:#}\n{{options}}{{after-help}}");
    let template =
        format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{}{options}", rows.concat());
    program.help_template(template)
}
