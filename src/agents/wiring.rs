//! What makes each agent call the gate, and where it goes.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::hook_line::{AGENT_TIMEOUT, HookLine, PROGRAM};
use super::{Agent, tools};
use crate::places::{AgentHome, Places};
use crate::store::document::Owner;
use crate::store::installation::Installation;

/// Starts the first comment of each plugin.
pub(super) const PLUGIN_MARK: &str = "Written by `bash-confirm install`";

pub(super) enum Content {
    /// An entry for the list of each event, under the key `hooks`.
    Hooks(Vec<(&'static str, Value)>),
    /// A whole file.
    Plugin(String),
}

pub struct Wiring {
    pub agent: Agent,
    pub file: PathBuf,
    pub(super) owner: Owner,
    pub(super) installation: Installation,
    program: String,
}

impl Agent {
    /// Where the agent keeps the user's settings.
    pub(super) fn folder(self, places: &Places) -> PathBuf {
        let moved = |AgentHome { variable, usual }| {
            let named = env::var_os(variable).filter(|folder| !folder.is_empty());
            named.map_or_else(|| places.home.join(usual), PathBuf::from)
        };
        match self {
            Agent::Claude => moved(AgentHome::CLAUDE),
            Agent::Codex => moved(AgentHome::CODEX),
            Agent::Gemini => moved(AgentHome::GEMINI).join(".gemini"),
            Agent::Copilot => moved(AgentHome::COPILOT),
            Agent::Cursor => places.home.join(".cursor"),
            Agent::Pi => places.agent_folder.clone(),
            Agent::Opencode => moved(AgentHome::SHARED).join("opencode"),
            Agent::Connectonion => places.home.join(".co"),
        }
    }

    /// Whether the user seems to have this agent.
    pub fn is_found(self, places: &Places) -> bool {
        self.folder(places).is_dir() || on_path(self.name()).next().is_some()
    }
}

fn on_path(name: &str) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let files = folders.into_iter().map(move |folder| folder.join(name));
    files.filter(|file| file.is_absolute() && file.is_file())
}

/// This program, by its link on PATH if it has one: a package manager keeps that across upgrades.
fn own_path() -> Result<String> {
    let real = env::current_exe().and_then(|path| path.canonicalize())?;
    let link = on_path(PROGRAM).find(|link| link.canonicalize().is_ok_and(|to| to == real));
    Ok(link.unwrap_or(real).to_str().context("this program's path is not UTF-8")?.to_owned())
}

impl Wiring {
    pub fn new(agent: Agent, for_project: bool, places: &Places) -> Result<Wiring> {
        let (in_project, name) = match agent {
            Agent::Claude => (".claude", "settings.json"),
            Agent::Codex => (".codex", "hooks.json"),
            Agent::Gemini => (".gemini", "settings.json"),
            Agent::Copilot => (".github", "hooks/bash-confirm.json"),
            Agent::Cursor => (".cursor", "hooks.json"),
            Agent::Pi => (".pi", "extensions/bash-confirm-gate.ts"),
            Agent::Opencode => (".opencode", "plugins/bash-confirm.ts"),
            Agent::Connectonion => ("", "bash_confirm.py"),
        };
        let (folder, owner, program) = match agent {
            // A project's files are shared with people who keep the program elsewhere.
            _ if for_project => (places.root.join(in_project), Owner::Project, PROGRAM.to_owned()),
            Agent::Connectonion => (places.config_folder.join("python"), Owner::User, own_path()?),
            _ => (agent.folder(places), Owner::User, own_path()?),
        };
        let file = folder.join(name);
        Ok(Wiring { agent, installation: Installation::of(&file, places), file, owner, program })
    }

    /// The shell text that an agent runs as its hook.
    pub(super) fn command(&self, line: &HookLine) -> String {
        line.write(&self.program, self.agent)
    }

    pub(super) fn content(&self, line: &HookLine) -> Content {
        let (command, matcher) = (self.command(line), tools::matcher(self.agent));
        let group = |handler| json!({"matcher": matcher, "hooks": [handler]});
        let handler = |timeout| json!({"type": "command", "command": command, "timeout": timeout});
        let mut fail_closed = handler(AGENT_TIMEOUT);
        fail_closed["onFailure"] = "block".into();
        let plugin = |source: &str| {
            let program = json!(self.program).to_string();
            Content::Plugin(source.replacen(&json!(PROGRAM).to_string(), &program, 1))
        };
        Content::Hooks(match self.agent {
            Agent::Claude => vec![
                ("PreToolUse", group(fail_closed)),
                ("PermissionRequest", group(handler(AGENT_TIMEOUT))),
            ],
            Agent::Codex => vec![("PreToolUse", group(fail_closed))],
            Agent::Gemini => vec![("BeforeTool", group(handler(AGENT_TIMEOUT * 1000)))],
            Agent::Copilot => {
                let entry =
                    json!({"type": "command", "bash": command, "timeoutSec": AGENT_TIMEOUT});
                vec![("preToolUse", entry)]
            }
            Agent::Cursor => {
                let for_shell =
                    json!({"command": command, "timeout": AGENT_TIMEOUT, "failClosed": true});
                let mut for_files = for_shell.clone();
                for_files["matcher"] = matcher.trim_start_matches("Shell|").into();
                vec![("beforeShellExecution", for_shell), ("preToolUse", for_files)]
            }
            Agent::Pi => return plugin(include_str!("plugins/pi.ts")),
            Agent::Opencode => return plugin(include_str!("plugins/opencode.ts")),
            Agent::Connectonion => return plugin(include_str!("plugins/bash_confirm_plugin.py")),
        })
    }

    /// The agent's settings file, when it holds nothing.
    pub(super) fn empty_file(&self) -> &'static str {
        match self.agent {
            Agent::Copilot | Agent::Cursor => "{\n  \"version\": 1\n}\n",
            _ => "{}\n",
        }
    }

    /// The line of an entry of a hook list that does nothing but call some copy of this program.
    pub(super) fn own_line(&self, entry: &Value) -> Option<HookLine> {
        let handler = match entry["hooks"].as_array().map(Vec::as_slice) {
            Some([only]) => only,
            Some(_) => return None,
            None => entry,
        };
        let command = handler["command"].as_str().or(handler["bash"].as_str())?;
        HookLine::read(command, &self.program, self.agent)
    }

    /// Whether an entry calls this program and does something else too, so that it is the user's own.
    pub(super) fn is_wired_by_hand(&self, entry: &Value) -> bool {
        let text = entry.to_string();
        self.own_line(entry).is_none()
            && [PROGRAM, "hook", self.agent.name()].iter().all(|word| text.contains(word))
    }

    /// What the user still has to do after `install`.
    pub fn steps_left(&self) -> Vec<String> {
        let is_shared = self.owner == Owner::Project;
        let folder = self.file.parent().unwrap_or(Path::new("")).display();
        let own = match self.agent {
            Agent::Codex => Some(
                "Start Codex and trust the hook under /hooks. Until then Codex skips it without a word."
                    .to_owned(),
            ),
            Agent::Cursor => Some("This hook has never been run with Cursor; try it.".to_owned()),
            Agent::Connectonion => Some(format!(
                "With {folder} on PYTHONPATH: `from bash_confirm import gate`, then `Agent(..., plugins=[gate()])`."
            )),
            _ if is_shared => Some("The agent may skip it until you trust the folder.".to_owned()),
            _ => None,
        };
        let needs_path = is_shared && on_path(PROGRAM).next().is_none();
        let path = needs_path.then(|| "Put bash-confirm on PATH, or every call is blocked.".into());
        own.into_iter().chain(path).collect()
    }
}
