//! What makes each agent call the gate, and where it goes.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::Agent;
use super::description::{Hooks, Lines};
use super::hook_line::{HookLine, PROGRAM};
use super::program::{KeptCopy, lasting_path, on_path};
use crate::places::Places;
use crate::store::document::Owner;
use crate::store::installation::Installation;

/// Starts the first comment of each plugin.
pub(super) const PLUGIN_MARK: &str = "Written by `bash-confirm install`";

pub struct Wiring {
    pub agent: &'static Agent,
    pub file: PathBuf,
    pub(super) owner: Owner,
    pub(super) installation: Installation,
    program: String,
    pub(super) copy: Option<KeptCopy>,
}

impl Agent {
    /// Whether the user seems to have this agent.
    pub fn is_found(&self, places: &Places) -> bool {
        (self.folder)(places).is_dir() || !on_path(self.name).is_empty()
    }

    /// Whether it is gated without being named.
    pub fn is_usable(&self, places: &Places) -> bool {
        self.is_tested && self.is_found(places)
    }
}

impl Wiring {
    pub fn new(agent: &'static Agent, for_project: bool, places: &Places) -> Result<Wiring> {
        let (folder, owner, (program, copy)) = match for_project {
            // A project's files are shared with people who keep the program elsewhere.
            true => {
                (places.root.join(agent.project_folder), Owner::Project, (PROGRAM.to_owned(), None))
            }
            false => (
                agent.hook_folder.unwrap_or(agent.folder)(places),
                Owner::User,
                lasting_path(places)?,
            ),
        };
        let file = folder.join(agent.hook_file);
        Ok(Wiring {
            agent,
            installation: Installation::of(&file, places),
            file,
            owner,
            program,
            copy,
        })
    }

    /// The shell text that an agent runs as its hook.
    pub(super) fn command(&self, line: &HookLine) -> String {
        line.deciding(&self.program, self.agent.name)
    }

    /// An entry for the list of each event, under the key `hooks`. A plugin has none.
    pub(super) fn entries(&self, line: &HookLine) -> Vec<(&'static str, Value)> {
        let Hooks::Entries(entries) = self.agent.hooks else { return Vec::new() };
        let names: Vec<_> = self.agent.tools.iter().map(|(names, _)| *names).collect();
        let listening = line.listening(&self.program, self.agent.name);
        entries(&Lines { deciding: self.command(line), listening, matcher: names.join("|") })
    }

    pub(super) fn plugin(&self) -> Option<String> {
        let Hooks::Plugin(source) = self.agent.hooks else { return None };
        Some(source.replacen(&json!(PROGRAM).to_string(), &json!(self.program).to_string(), 1))
    }

    /// The line of an entry of a hook list that does nothing but call some copy of this program.
    pub(super) fn own_line(&self, entry: &Value) -> Option<HookLine> {
        let handler = match entry["hooks"].as_array().map(Vec::as_slice) {
            Some([only]) => only,
            Some(_) => return None,
            None => entry,
        };
        let command = handler["command"].as_str().or(handler["bash"].as_str())?;
        HookLine::read(command, &self.program, self.agent.name)
    }

    /// Whether an entry calls this program and does something else too, so that it is the user's own.
    pub(super) fn is_wired_by_hand(&self, entry: &Value) -> bool {
        let text = entry.to_string();
        self.own_line(entry).is_none()
            && [PROGRAM, "hook", self.agent.name].iter().all(|word| text.contains(word))
    }

    /// What the user still has to do after `install`.
    pub fn steps_left(&self) -> Vec<String> {
        let is_shared = self.owner == Owner::Project;
        let folder = self.file.parent().unwrap_or(Path::new("")).display();
        let for_project = is_shared.then_some("The agent may skip it until you trust the folder.");
        let step = self.agent.step_left.or(for_project);
        let own = step.map(|step| step.replace("{folder}", &folder.to_string()));
        let needs_path = is_shared && on_path(PROGRAM).is_empty();
        let path = needs_path.then(|| "Put bash-confirm on PATH, or every call is blocked.".into());
        let copy = self.copy.as_ref().map(|copy| {
            format!(
                "Its hooks call a copy, {}, since this program's own place will not last. After an upgrade, run `bash-confirm install` again.",
                copy.path.display()
            )
        });
        own.into_iter().chain(path).chain(copy).collect()
    }
}
