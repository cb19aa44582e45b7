//! `import`: agents' permission rules as ours, after a preview.

use std::collections::BTreeSet;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

use super::output::table;
use super::prompts::Prompts;
use crate::agents::{AGENTS, Agent};
use crate::credentials::mask;
use crate::gate::{Context, Gate};
use crate::learn::import::{self, Item, SharedAllows, Source};
use crate::learn::translate::Translation;
use crate::policy::{Rule, Verdict};
use crate::text::{counted, excerpt, visible_line};

#[derive(clap::Args)]
pub struct Args {
    /// With none: claude, codex and opencode
    agents: Vec<&'static Agent>,
    /// Show what would change, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
    /// Take out what was imported
    #[arg(long)]
    remove: bool,
}

pub fn run(args: &Args, context: &Context) -> Result<String> {
    if let Some(agent) = args.agents.iter().find(|agent| agent.permissions.is_none()) {
        bail!("{}'s rules cannot be read; those of claude, codex and opencode can", agent.name);
    }
    let gate = Gate::open(context)?;
    let agents = if args.agents.is_empty() { &AGENTS[..] } else { &args.agents };
    if args.remove {
        let count = counted(import::remove(&gate, agents, args.dry_run)?, "imported rule");
        return Ok(format!("{} {count}.\n", if args.dry_run { "Would remove" } else { "Removed" }));
    }
    let sources = import::plan(&gate, agents, SharedAllows::Take)?;
    if sources.is_empty() {
        return Ok("No permission rules were found.\n".to_owned());
    }
    let mut preview: String = sources.iter().map(|source| describe(&gate, source)).collect();
    if !has_news(&sources) {
        return Ok(preview + "There is nothing new to import.\n");
    } else if !args.yes {
        let Some(prompts) = (!args.dry_run).then(Prompts::open).flatten() else {
            let way = "Nothing was changed; `bash-confirm import --yes` does that";
            return Ok(format!("{preview}Would import {}.\n{way}.\n", tally(&sources)));
        };
        let question = format!("{}Import {}?", std::mem::take(&mut preview), tally(&sources));
        ensure!(prompts.confirm(&question), "nothing was imported");
    }
    Ok(preview + &apply(&gate, &sources)? + "To take it back: bash-confirm import --remove\n")
}

fn items(sources: &[Source]) -> impl Iterator<Item = &Item> {
    sources.iter().flat_map(|source| &source.items)
}

pub fn has_news(sources: &[Source]) -> bool {
    items(sources).any(|item| item.is_new)
}

pub fn count_left_out(sources: &[Source]) -> usize {
    items(sources).filter(|item| matches!(item.translation, Translation::LeftOut(_))).count()
}

/// "5 rules (3 allow, 2 block)".
pub fn tally(sources: &[Source]) -> String {
    let new = || items(sources).filter(|item| item.is_new);
    let size = |item: &Item| {
        if let Translation::Rules(rules) = &item.translation { rules.len() } else { 1 }
    };
    let with = |verdict| {
        let count: usize = new().filter(|item| item.verdict == verdict).map(size).sum();
        (count > 0).then(|| format!("{count} {verdict}"))
    };
    let counts = [Verdict::Allow, Verdict::Ask, Verdict::Block].into_iter().filter_map(with);
    format!("{} ({})", counted(new().map(size).sum(), "rule"), Vec::from_iter(counts).join(", "))
}

/// Stores what is new, and says where.
pub fn apply(gate: &Gate, sources: &[Source]) -> Result<String> {
    import::store(gate, sources)?;
    let mut files = BTreeSet::new();
    for source in sources {
        let (settings, whitelist) = import::destination(gate, source.is_projects);
        let file =
            |item: &Item| if item.verdict == Verdict::Allow { &whitelist.path } else { &settings };
        let new = source.items.iter().filter(|item| item.is_new);
        files.extend(new.map(|item| format!("  {}\n", gate.places.show(file(item)))));
    }
    Ok(format!("Imported {} into:\n{}", tally(sources), String::from_iter(files)))
}

fn describe(gate: &Gate, source: &Source) -> String {
    let shown = |text: &str| visible_line(&excerpt(&mask(text), 60));
    let conditions = |rule: &Value| {
        let given = |key: &&str| Some(format!("{key}: {}", shown(rule[key].as_str()?)));
        Vec::from_iter(Rule::CONDITIONS.iter().filter_map(given)).join(", ")
    };
    let row = |item: &Item| {
        let (fate, ours) = match &item.translation {
            Translation::LeftOut(why) => ("left out".to_owned(), (*why).to_owned()),
            _ if !item.is_new => return None,
            Translation::Entry(entry) => {
                ("allow".to_owned(), format!("{}: {}", entry.type_name(), shown(entry.value())))
            }
            Translation::Rules(rules) => {
                (item.verdict.to_string(), Vec::from_iter(rules.iter().map(conditions)).join("; "))
            }
        };
        Some([format!("  {fate}"), visible_line(&excerpt(&mask(&item.written), 40)), ours])
    };
    let mut rows: Vec<_> = source.items.iter().filter_map(row).collect();
    rows.sort_by_key(|[fate, ..]| fate.ends_with("left out"));
    let known = source.items.len() - rows.len();
    let known = if known > 0 { format!("  {known} imported already\n") } else { String::new() };
    let reach = if source.is_projects { "this repository" } else { "every project" };
    let file = visible_line(&gate.places.show(&source.path));
    format!("{}: {file}, for {reach}\n{}{known}\n", source.agent, table(&rows))
}
