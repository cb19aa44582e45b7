//! `undo`: puts back what a command destroyed, and shows and prunes what is saved.

mod account;
mod diff;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::Subcommand;
use serde_json::json;

use super::output::table;
use super::progress::ProgressBar;
use super::prompts::Prompts;
use crate::gate::{Context, Gate};
use crate::host;
use crate::preview::size;
use crate::text::{counted, visible};
use crate::undo::{self, Checkpoint, Plan, Pruned, Store};

const MOST_OFFERED: usize = 200;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    task: Option<UndoTask>,
    /// A checkpoint from `undo list`, or the start of its ID. Without one, this project's latest loss
    id: Option<String>,
    /// Choose the checkpoint from a list
    #[arg(long, conflicts_with_all = ["id", "yes"])]
    pick: bool,
    #[command(flatten)]
    only: Only,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
}

#[derive(clap::Args)]
struct Only {
    /// Only this file or folder; can be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum UndoTask {
    /// Show this project's checkpoints, the newest first
    List {
        /// Show this many; 0 shows all
        #[arg(short = 'n', long, default_value_t = 20, value_name = "COUNT")]
        limit: usize,
        /// Those of every project
        #[arg(long)]
        all: bool,
        /// Print a JSON line for each
        #[arg(long)]
        json: bool,
    },
    /// Show what putting a checkpoint back would change, as a diff
    Show {
        /// Without one, this project's latest loss
        id: Option<String>,
        #[command(flatten)]
        only: Only,
    },
    /// Remove the checkpoints that are past the caps, and those that are named
    Prune {
        ids: Vec<String>,
        /// Remove every checkpoint, of every project
        #[arg(long, conflicts_with = "ids")]
        all: bool,
    },
}

pub fn run(args: Args, context: &Context) -> Result<String> {
    let gate = Gate::open(context)?;
    let store = Store::of(&gate.places);
    match args.task {
        Some(UndoTask::List { limit, all, json }) => {
            let project = Some(gate.places.root.as_path()).filter(|_| !all);
            let checkpoints =
                store.of_project(project, if limit == 0 { usize::MAX } else { limit })?;
            Ok(if json { as_json(&checkpoints) } else { list(&checkpoints, all, &gate) })
        }
        Some(UndoTask::Show { id, only }) => {
            let Choice { checkpoint, contents, plan, .. } =
                Choice::new(&gate, &store, id.as_deref(), &only)?;
            Ok(account::of(&gate, &store, &checkpoint, &plan, usize::MAX)?
                + &diff::of(&gate, &store, &contents, &plan)?)
        }
        Some(UndoTask::Prune { ids, all }) => {
            let named =
                ids.iter().map(|id| Ok(undo::find(&store, id)?.id)).collect::<Result<Vec<_>>>()?;
            let pruned = store.prune(&gate.settings.undo, |it| all || named.contains(&it.id));
            let Pruned { removed, left, bytes_left } =
                pruned.context("cannot prune the undo store")?;
            let (removed, left) = (counted(removed, "checkpoint"), counted(left, "checkpoint"));
            Ok(format!("Removed {removed}. The store holds {left}, {}.\n", size(bytes_left)))
        }
        None => restore(&gate, &store, args),
    }
}

/// A checkpoint, and what putting it back would change.
struct Choice {
    checkpoint: Checkpoint,
    contents: undo::Contents,
    only: Vec<PathBuf>,
    plan: Plan,
}

impl Choice {
    fn new(gate: &Gate, store: &Store, id: Option<&str>, only: &Only) -> Result<Choice> {
        let real = |path: &PathBuf| host::resolve(&gate.places.cwd, path, false, &|_| false);
        let only: Vec<_> = only
            .paths
            .iter()
            .map(real)
            .collect::<Option<_>>()
            .context("--path leads into a loop of links")?;
        let (checkpoint, only) = match id {
            Some(id) => (undo::find(store, id)?, only),
            None => undo::latest_loss(store, &gate.places.root, &only)?.context(
                "no loss is on record for this project; `bash-confirm undo list` shows all that is saved",
            )?,
        };
        let contents = store.contents(&checkpoint)?;
        let holds =
            |path: &&PathBuf| contents.files.iter().any(|entry| entry.path.0.starts_with(path));
        if let Some(path) = only.iter().find(|path| !holds(path)) {
            bail!("checkpoint {} has nothing at {}", checkpoint.id, gate.places.show(path));
        }
        Ok(Choice { plan: Plan::new(&contents, &only)?, checkpoint, contents, only })
    }
}

fn restore(gate: &Gate, store: &Store, args: Args) -> Result<String> {
    let prompts = if args.yes { None } else { Prompts::open() };
    let id = match args.pick {
        true => pick(gate, store, prompts.as_ref().context("--pick needs a terminal")?)?,
        false => args.id,
    };
    if args.pick && id.is_none() {
        return Ok("Nothing was changed.\n".into());
    }
    let Choice { checkpoint, only, plan, .. } =
        Choice::new(gate, store, id.as_deref(), &args.only)?;
    let account = account::of(gate, store, &checkpoint, &plan, 30)?;
    if plan.is_empty() {
        return Ok(account);
    }
    match &prompts {
        Some(prompts) if !prompts.confirm(&format!("{account}Put this back?")) => {
            return Ok("Nothing was changed.\n".into());
        }
        Some(_) => {}
        None => io::stdout().write_all(visible(&account).as_bytes())?,
    }
    ensure!(
        args.yes || prompts.is_some(),
        "nothing was changed: there is no terminal to ask on, so add --yes"
    );

    let bar = ProgressBar::new("Restoring");
    let progress = |done: usize, total: usize| bar.move_to(done as u64, total as u64);
    let back = undo::restore(&gate.places, &checkpoint, &only, &progress);
    drop(bar);
    Ok(match back? {
        Some(back) => format!("Restored. To take this back: bash-confirm undo {}\n", back.id),
        None => "It is all back already.\n".into(),
    })
}

fn pick(gate: &Gate, store: &Store, prompts: &Prompts) -> Result<Option<String>> {
    let checkpoints = store.of_project(Some(&gate.places.root), MOST_OFFERED)?;
    ensure!(!checkpoints.is_empty(), "nothing is saved for this project");
    let options: Vec<_> = list(&checkpoints, false, gate).lines().map(str::to_owned).collect();
    Ok(prompts.choose("Which checkpoint?", &options).map(|index| checkpoints[index].id.clone()))
}

fn list(checkpoints: &[Checkpoint], with_projects: bool, gate: &Gate) -> String {
    let row = |it: &Checkpoint| {
        let held = match it.files {
            0 => "no files".to_owned(),
            files => format!("{}, {}", counted(files, "file"), size(it.bytes)),
        };
        let project = |path: &Path| format!("{}: ", gate.places.show_from_home(path));
        let project = if with_projects { project(&it.project.0) } else { String::new() };
        let held = held + if it.partial { ", partial" } else { "" };
        [
            it.id.clone(),
            account::age(it),
            held,
            crate::text::visible_line(&(project + &account::occasion(it))),
        ]
    };
    match checkpoints {
        [] if with_projects => "Nothing is saved.\n".into(),
        [] => "Nothing is saved for this project.\n".into(),
        _ => table(&Vec::from_iter(checkpoints.iter().map(row))),
    }
}

fn as_json(checkpoints: &[Checkpoint]) -> String {
    let line = |it: &Checkpoint| {
        let time = humantime::format_rfc3339_millis(it.made_at()).to_string();
        let record = json!({"id": it.id, "time": time, "project": it.project.0.to_string_lossy(), "session": it.session,
            "occasion": it.occasion, "command": it.command, "files": it.files, "bytes": it.bytes, "partial": it.partial, "kept": it.kept});
        super::output::json_line(&record.to_string())
    };
    checkpoints.iter().map(line).collect()
}
