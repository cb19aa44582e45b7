//! `whitelist`: the commands that are always accepted.

use std::collections::HashSet;
use std::fmt::Write;

use anyhow::{Result, anyhow, ensure};
use clap::Subcommand;

use super::generalize;
use super::output::warn;
use super::prompts::Prompts;
use crate::credentials;
use crate::gate::{Context, Gate};
use crate::policy::{Listed, Pattern, Verdict};
use crate::store::trust::Trust;
use crate::store::whitelist::{NotedEntry, Whitelist};
use crate::text::{counted, visible_line};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: WhitelistTask,
    /// Use your own whitelist, which holds in every project
    #[arg(long, global = true)]
    global: bool,
    /// Use your own whitelist for this repository, which is kept outside it
    #[arg(long, global = true, conflicts_with = "global")]
    private: bool,
}

#[derive(Subcommand)]
enum WhitelistTask {
    /// Show the entries
    List,
    /// Always accept exactly this command
    Add(New),
    /// Always accept the commands that match this regular expression
    AddPattern(New),
    /// Have a model propose patterns in place of exact entries
    SuggestGeneralize,
    /// Remove the entries with exactly this value
    Remove {
        #[arg(required = true)]
        value: Vec<String>,
    },
    /// Remove all entries
    Clear,
    /// Show where the file is
    Path,
}

#[derive(clap::Args)]
struct New {
    /// Several words are joined with spaces
    #[arg(required = true)]
    value: Vec<String>,
    /// Why it is there
    #[arg(long)]
    note: Option<String>,
}

pub fn run(Args { action, global, private }: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let whitelist = match (global, private) {
        (true, _) => gate.global_whitelist(),
        (_, true) => gate.private_whitelist(),
        _ => Whitelist::of_project(&gate.places),
    };
    let is_own = global || private;
    let file = gate.places.show(&whitelist.path);
    match action {
        WhitelistTask::List => list(&gate, &whitelist, is_own),
        WhitelistTask::Add(New { value, note }) => {
            add(&gate, &whitelist, Listed::Exact(value.join(" ")), note, is_own)
        }
        WhitelistTask::AddPattern(New { value, note }) => {
            let source = value.join(" ");
            Pattern::new(&source)
                .compile()
                .map_err(|problem| anyhow!("the pattern is invalid: {problem}"))?;
            add(&gate, &whitelist, Listed::Pattern(source), note, is_own)
        }
        WhitelistTask::SuggestGeneralize => {
            ensure!(!private, "suggest-generalize works on the project's or the global whitelist");
            generalize::run(generalize::Args { global }, context)
        }
        WhitelistTask::Remove { value } => {
            let value = value.join(" ");
            let removed = whitelist
                .remove(|item| item.listed.as_ref().is_some_and(|it| it.value() == value))?;
            ensure!(
                removed > 0,
                "{file} has no entry with that value; see `bash-confirm whitelist list`"
            );
            Ok(format!("Removed {} from {file}.\n", counted(removed, "item")))
        }
        WhitelistTask::Clear => {
            Ok(format!("Removed {} from {file}.\n", counted(whitelist.remove(|_| true)?, "item")))
        }
        WhitelistTask::Path => Ok(format!("{}\n", whitelist.path.display())),
    }
}

fn list(gate: &Gate, whitelist: &Whitelist, is_own: bool) -> Result<String> {
    let items = whitelist.items()?;
    if items.is_empty() {
        return Ok(format!("{} has no entries.\n", gate.places.show(&whitelist.path)));
    }
    let accepted: HashSet<_> = Trust::of(&gate.places).read()?.entries.into_iter().collect();
    let mut report = String::new();
    for NotedEntry { listed, note, .. } in items {
        let Some(listed) = listed else {
            report += "unknown  an entry of a type that this version does not use\n";
            continue;
        };
        let is_trusted = is_own || gate.context.options.trust_project || accepted.contains(&listed);
        let trust = if is_trusted { "" } else { "  (not trusted)" };
        let note = note.map(|note| format!("  # {}", visible_line(&note))).unwrap_or_default();
        let value = visible_line(listed.value());
        let _ = writeln!(report, "{:<8} {value}{trust}{note}", listed.type_name());
    }
    Ok(report)
}

fn add(
    gate: &Gate,
    whitelist: &Whitelist,
    entry: Listed,
    note: Option<String>,
    is_own: bool,
) -> Result<String> {
    let file = gate.places.show(&whitelist.path);
    ensure!(!entry.value().trim().is_empty(), "the entry is empty");
    if credentials::holds_any(&entry.value().replace(r"\s+", " ")) {
        let fate = if is_own { "is kept as plain text" } else { "usually gets committed" };
        warn(&format!(
            "warning: this holds a credential, and {file} {fate}. Name it by a variable instead."
        ));
        let is_wanted = Prompts::open().is_none_or(|prompts| prompts.confirm("Store it anyway?"));
        ensure!(is_wanted, "nothing was stored");
    }
    let entries = [entry];
    let added = whitelist.add(&entries, note.as_deref())?;
    gate.accept_scripts_of(&entries)?;
    if let [Listed::Exact(command)] = &entries {
        let judgement = gate.judge(command)?;
        if judgement.decision.verdict != Verdict::Allow {
            let ground = &judgement.chief_ruling().ground;
            warn(&format!("the entry has no effect, as {ground} comes first"));
        }
    }
    Ok(format!("{} {file}.\n", if added > 0 { "Added to" } else { "Already in" }))
}
