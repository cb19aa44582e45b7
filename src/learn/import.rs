//! Plans and stores the import of agents' rules. A project's are kept for that repository alone, outside its checkout.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::Value;

use super::translate::{Translation, translate};
use crate::agents::Agent;
use crate::agents::permissions::{Permission, RuleFile, Subject};
use crate::config;
use crate::gate::Gate;
use crate::host::{self, GitIndex, Repository};
use crate::places::name_of;
use crate::policy::{Listed, Verdict};
use crate::store::document::Owner;
use crate::store::whitelist::Whitelist;

/// One of an agent's files.
pub struct Source {
    pub agent: &'static str,
    pub path: PathBuf,
    pub is_projects: bool,
    pub items: Vec<Item>,
}

pub struct Item {
    pub written: String,
    pub verdict: Verdict,
    pub translation: Translation,
    /// The gate does not have it yet.
    pub is_new: bool,
}

/// Whether to take allows from the files that come with a repository.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SharedAllows {
    Take,
    Leave,
}

/// The settings file and the whitelist that take the rules of a project, or all others.
pub fn destination(gate: &Gate, is_projects: bool) -> (PathBuf, Whitelist) {
    let [_, own] = gate.places.global_settings();
    match is_projects {
        true => {
            (host::private_folder(&gate.places).join("settings.json"), gate.private_whitelist())
        }
        false => (gate.context.options.config.clone().unwrap_or(own), gate.global_whitelist()),
    }
}

/// What is stored at one destination, and what is planned for it so far.
struct Known {
    rules: Vec<Value>,
    entries: Vec<Listed>,
}

impl Known {
    fn at(gate: &Gate, is_projects: bool) -> Result<Known> {
        let (settings, whitelist) = destination(gate, is_projects);
        let rules = config::rules_in(&settings)?.iter().map(gist).collect();
        Ok(Known { rules, entries: whitelist.entries()? })
    }

    /// Whether anything of it is new. Rules that are not are taken out of it.
    fn learn(&mut self, translation: &mut Translation) -> bool {
        match translation {
            Translation::Entry(entry) if !self.entries.contains(entry) => {
                self.entries.push(entry.clone())
            }
            Translation::Rules(rules) if rules.iter().any(|it| !self.rules.contains(&gist(it))) => {
                rules.retain(|rule| !self.rules.contains(&gist(rule)));
                self.rules.extend(rules.iter().map(gist));
            }
            _ => return false,
        }
        true
    }
}

/// A rule without what only describes it.
fn gist(rule: &Value) -> Value {
    let members = rule.as_object().into_iter().flatten();
    let deciding = members.filter(|(key, _)| !matches!(&***key, "reason" | "from"));
    deciding.map(|(key, value)| (key.clone(), value.clone())).collect()
}

pub fn plan(gate: &Gate, agents: &[&'static Agent], shared: SharedAllows) -> Result<Vec<Source>> {
    let (mut known, mut sources) = ([Known::at(gate, false)?, Known::at(gate, true)?], Vec::new());
    for agent in agents {
        let Some(read) = agent.permissions else { continue };
        let mut files = read(&gate.places)?;
        files.retain(|file| gate.places.in_project || !file.is_projects);
        for file in &files {
            let bar = bar_on_allows(gate, file, &files, shared);
            let item = |permission: &Permission| {
                let mut translation = match (translate(permission, agent.name), bar) {
                    (Translation::Entry(_), Some(why)) => Translation::LeftOut(why),
                    (translation, _) => translation,
                };
                let is_new = known[usize::from(file.is_projects)].learn(&mut translation);
                let Permission { written, verdict, .. } = permission;
                Item { written: written.clone(), verdict: *verdict, translation, is_new }
            };
            let (path, is_projects) = (file.path.clone(), file.is_projects);
            let items = file.permissions.iter().map(item).collect();
            sources.push(Source { agent: agent.name, path, is_projects, items });
        }
    }
    sources.retain(|source| !source.items.is_empty());
    Ok(sources)
}

/// Why none of a file's allows can be taken. `all` are the same agent's files.
fn bar_on_allows(
    gate: &Gate,
    file: &RuleFile,
    all: &[RuleFile],
    shared: SharedAllows,
) -> Option<&'static str> {
    let may_override = |it: &Permission| {
        it.verdict != Verdict::Allow
            && matches!(it.subject, Subject::AllCommands | Subject::Unreadable)
    };
    let is_users_own = || {
        let is_untracked =
            |repository| GitIndex::of(&repository).is_some_and(|it| !it.lists(&file.path));
        name_of(&file.path).contains(".local.")
            && host::real_path(&file.path).as_ref() == Some(&file.path)
            && Repository::around(&gate.places.root).is_some_and(is_untracked)
    };
    let mut in_force = all.iter().filter(|other| file.is_projects || !other.is_projects);
    if in_force.any(|other| other.permissions.iter().any(may_override)) {
        Some("a restriction that is left out may override it")
    } else if file.is_projects && shared == SharedAllows::Leave && !is_users_own() {
        Some("it comes with the repository; `bash-confirm import` shows and takes it")
    } else {
        None
    }
}

/// Restrictions are stored first, so that a failure halfway leaves nothing looser.
pub fn store(gate: &Gate, sources: &[Source]) -> Result<()> {
    let mut allows = Vec::new();
    for source in sources {
        let (settings, whitelist) = destination(gate, source.is_projects);
        let (mut rules, mut entries) = (Vec::new(), Vec::new());
        for item in source.items.iter().filter(|item| item.is_new) {
            match &item.translation {
                Translation::Entry(entry) => entries.push(entry.clone()),
                Translation::Rules(new) => rules.extend_from_slice(new),
                Translation::LeftOut(_) => {}
            }
        }
        if !rules.is_empty() {
            config::add_rules(&settings, Owner::User, &rules)?;
        }
        allows.extend((!entries.is_empty()).then_some((source, whitelist, entries)));
    }
    for (source, whitelist, entries) in allows {
        let note = format!("Imported from {}", gate.places.show_from_home(&source.path));
        whitelist.add_from(source.agent, &entries, Some(&note))?;
        gate.accept_scripts_of(&entries)?;
    }
    Ok(())
}

/// Takes out what came from these agents, for all projects and for this one. Returns how much that was.
pub fn remove(gate: &Gate, agents: &[&'static Agent], only_counts: bool) -> Result<usize> {
    let is_theirs = |from: Option<&str>| agents.iter().any(|agent| from == Some(agent.name));
    let mut count = 0;
    for (settings, whitelist) in [false, true].map(|it| destination(gate, it)) {
        let entries =
            whitelist.items()?.into_iter().filter(|it| is_theirs(it.source.as_deref())).count();
        let rules = config::rules_in(&settings)?
            .into_iter()
            .filter(|it| is_theirs(it["from"].as_str()))
            .count();
        if entries > 0 && !only_counts {
            whitelist.remove(|entry| is_theirs(entry.source.as_deref()))?;
        }
        if rules > 0 && !only_counts {
            config::remove_rules(&settings, Owner::User, |rule| is_theirs(rule["from"].as_str()))?;
        }
        count += entries + rules;
    }
    Ok(count)
}
