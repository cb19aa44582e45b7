//! `debug`: the settings in force, where each comes from, and anything wrong.

use std::fmt::Write;

use anyhow::Result;

use crate::agents::has_own_sandbox;
use crate::agents::launcher;
use crate::config::KEYS;
use crate::confine::Support;
use crate::gate::{Context, Gate};
use crate::places::PROJECT_SETTINGS;
use crate::policy::{Listed, Pattern, Sourced};
use crate::store::log::Log;
use crate::store::whitelist::Whitelist;
use crate::text::{counted, visible_line};
use crate::undo::Store;
use crate::{host, notify};

pub fn run(context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let places = &gate.places;
    let mut problems =
        [gate.config.problems(), gate.catalog_problems(), gate.idle_rules()].concat();
    let mut report = format!("bash-confirm {}\n\n", env!("CARGO_PKG_VERSION"));
    let project =
        if places.in_project { "" } else { " (not a project: writes here need approval)" };
    writeln!(report, "project    {}{project}", places.show_from_home(&places.root))?;
    writeln!(report, "session    {}", gate.session().map_or("none", |session| &session.id))?;

    let global =
        context.options.config.clone().map_or(places.global_settings().to_vec(), |file| vec![file]);
    let private = Some(host::private_folder(places).join("settings.json")).filter(|it| it.exists());
    for file in global.into_iter().chain([places.root.join(PROJECT_SETTINGS)]).chain(private) {
        let missing = if file.exists() { "" } else { " (no such file)" };
        writeln!(report, "settings   {}{missing}", places.show(&file))?;
    }
    let private = Some(gate.private_whitelist()).filter(|it| it.path.exists());
    for whitelist in
        [gate.global_whitelist(), Whitelist::of_project(places)].into_iter().chain(private)
    {
        let file = places.show(&whitelist.path);
        let entries = whitelist.entries().unwrap_or_else(|error| {
            problems.push(format!("{error:#}"));
            Vec::new()
        });
        writeln!(report, "whitelist  {file} ({})", counted(entries.len(), "item"))?;
        for entry in entries.iter().filter(|entry| matches!(entry, Listed::Pattern(_))) {
            problems.extend(Pattern::new(entry.value()).check_syntax().err().map(|problem| {
                format!("{file}: the pattern `{}` is invalid: {problem}", entry.value())
            }));
        }
    }
    writeln!(report, "confine    {}", Support::probe())?;
    if gate.settings.confine.agents {
        problems.extend(
            launcher::obstacle(&gate)
                .map(|why| format!("agents' commands are not confined: that {why}")),
        );
        problems.extend(
            has_own_sandbox(places).then(|| {
                "Claude Code's commands are left to its own sandbox, which is on".to_owned()
            }),
        );
    }
    let store = Store::of(places);
    writeln!(report, "undo       {}", places.show(&store.folder))?;
    let unwritable = gate.settings.undo.enabled.then(|| store.check_writable().err()).flatten();
    problems.extend(
        unwritable
            .map(|error| format!("the undo store cannot be written, so overwrites ask: {error}")),
    );
    let log = Log::of(places);
    writeln!(report, "log        {}\n", places.show(&log.path))?;
    let unwritable = gate.settings.keeps_log.then(|| log.open().err()).flatten();
    problems.extend(unwritable.map(|error| format!("the log cannot be written: {error}")));

    problems.extend(gate.telegram().problem());
    let failure = notify::last_failure(places);
    problems.extend(failure.map(|failure| format!("the last delivery failed at {failure}")));

    for key in KEYS {
        for Sourced { value, source } in key.values_in(&gate.settings) {
            writeln!(report, "{} = {}  ({source})", key.short_name(), key.show(&value))?;
        }
    }
    write!(report, "\nAgents:\n{}", crate::agents::setup::report(places))?;
    let changes = gate.project_changes().ok().filter(|_| !context.options.trust_project);
    let untrusted = changes.map(|changes| changes.added);
    for (heading, lines) in [
        ("Not trusted, so not in force (see `bash-confirm trust`)", untrusted.unwrap_or_default()),
        ("Problems", problems),
    ] {
        report.extend((!lines.is_empty()).then(|| format!("\n{heading}:\n")));
        report.extend(lines.iter().map(|line| format!("  {}\n", visible_line(line))));
    }
    Ok(report)
}
