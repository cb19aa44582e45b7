//! A hook's input, in whichever agent's words, as one shape.

use std::env;
use std::path::PathBuf;

use anyhow::{Context as _, Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::Agent;
use super::tools::{self, Action};
use crate::gate::Context;
use crate::host;
use crate::places::{PROJECT_SETTINGS, Places};
use crate::syntax::Shell;

const MOST_VALUES: usize = 500_000;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Event {
    #[default]
    BeforeTool,
    /// Claude Code has opened its own dialog.
    PermissionRequest,
    /// From `debug`, and for pi's status bar.
    Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Request {
    #[serde(skip)]
    pub event: Event,
    hook_event_name: Option<String>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    pub(super) transcript_path: Option<PathBuf>,
    pub(super) permission_mode: String,
    cwd: PathBuf,
    tool_name: Option<String>,
    // Copilot's own.
    #[serde(rename = "toolName")]
    copilot_tool: Option<String>,
    #[serde(alias = "toolArgs")]
    pub(super) tool_input: Value,
    timestamp: Option<IgnoredAny>,
    // Codex's own.
    turn_id: Option<IgnoredAny>,
    // Cursor's own.
    conversation_id: Option<String>,
    workspace_roots: Vec<PathBuf>,
    command: Option<String>,
    /// Our plugin can put questions to a person.
    pub(super) has_dialog: bool,
    /// The shell that opencode's settings name.
    shell: Option<String>,
}

impl Request {
    pub fn parse(agent: Agent, input: &[u8]) -> Result<Request> {
        ensure!(input.trim_ascii_start().starts_with(b"{"), "the hook's input is no JSON object");
        // Each value takes a hundred bytes or more once it is read, and no model writes so many.
        let marks = input.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        ensure!(
            marks <= MOST_VALUES,
            "the hook's input holds more than 500,000 commas and brackets"
        );
        // serde's own message may quote the input, and with it a credential.
        let mut request: Request = serde_json::from_slice(input).map_err(|error| {
            anyhow!("the hook's input is not what {agent} sends (column {})", error.column())
        })?;
        request.event = match request.hook_event_name.as_deref() {
            None | Some("PreToolUse" | "preToolUse" | "BeforeTool" | "beforeShellExecution") => {
                Event::BeforeTool
            }
            Some("PermissionRequest") => Event::PermissionRequest,
            Some("Status") => Event::Status,
            Some(_) => bail!("the hook's input is for an event that the gate does not answer"),
        };
        request.tool_name = request.tool_name.take().or(request.copilot_tool.clone());
        if let (Agent::Cursor, Some(command)) = (request.sender(agent), request.command.take()) {
            request.tool_name = Some("Shell".into());
            request.tool_input = json!({ "command": command });
        }
        // Older versions of Copilot encode the arguments a second time.
        if let Some(Ok(decoded)) = request.tool_input.as_str().map(serde_json::from_str) {
            request.tool_input = decoded;
        }
        Ok(request)
    }

    /// The agent that sent this to the hook of `named`. Cursor and Copilot also run Claude Code's hooks.
    pub fn sender(&self, named: Agent) -> Agent {
        let event = self.hook_event_name.as_deref();
        let tool = self.tool_name.as_deref().unwrap_or_default();
        match event {
            _ if !self.workspace_roots.is_empty() || self.conversation_id.is_some() => {
                Agent::Cursor
            }
            _ if self.turn_id.is_some() => Agent::Codex,
            _ if self.copilot_tool.is_some() => Agent::Copilot,
            Some("BeforeTool") => Agent::Gemini,
            Some("PreToolUse") if self.timestamp.is_some() => Agent::Copilot,
            // Our plugins name no event, and their users may call a tool anything.
            None if named.has_plugin() => named,
            _ if tools::is_known(named, tool) => named,
            _ => tools::owner_of(tool).unwrap_or(named),
        }
    }

    /// The shell in which the agent runs its commands.
    pub(super) fn shell(&self, agent: Agent, places: &Places) -> Shell {
        let variable = |name| host::variable(name).filter(|value| !value.is_empty());
        let program = match agent {
            Agent::Gemini | Agent::Copilot | Agent::Connectonion => return Shell::Bash,
            Agent::Pi if !pi_has_own_shell(places) => return Shell::Bash,
            Agent::Claude => variable("CLAUDE_CODE_SHELL").or_else(|| variable("SHELL")),
            Agent::Opencode => self.shell.clone().or_else(|| variable("SHELL")),
            // Codex's model can choose one for each call, and the hook is not told.
            Agent::Codex | Agent::Cursor | Agent::Pi => None,
        };
        match program.as_deref().and_then(|program| program.rsplit('/').next()) {
            Some("bash") => Shell::Bash,
            Some("zsh") => Shell::Zsh,
            _ => Shell::BashOrZsh,
        }
    }

    pub(super) fn action(&self, agent: Agent) -> Result<Option<Action>> {
        let Some(name) = &self.tool_name else { bail!("the hook's input names no tool") };
        // Copilot gives Claude Code's hooks that agent's names for its tools.
        let borrows_name = !agent.has_plugin() && !tools::is_known(agent, name);
        let owner = tools::owner_of(name).filter(|_| borrows_name).unwrap_or(agent);
        tools::action(owner, name, &self.tool_input)
    }

    /// `given`, with what the agent says of the call filled in.
    pub(super) fn context(&self, agent: Agent, given: &Context) -> Result<Context> {
        let root = match given.root.clone().or_else(|| self.named_root(agent)) {
            Some(root) => root,
            None => self.project_around_start(agent)?,
        };
        let own_folder = match agent {
            Agent::Gemini if self.tool_input["command"].is_string() => {
                self.tool_input["dir_path"].as_str()
            }
            Agent::Opencode => self.tool_input["workdir"].as_str(),
            Agent::Cursor => {
                self.tool_input["working_directory"].as_str().or(self.tool_input["cwd"].as_str())
            }
            Agent::Connectonion => {
                self.tool_input["cwd"].as_str().or(self.tool_input["directory"].as_str())
            }
            _ => None,
        };
        let cwd = root.join(&self.cwd).join(own_folder.unwrap_or_default());
        let session = self.session_id.clone().or(self.conversation_id.clone());
        Ok(Context {
            cwd: Some(cwd),
            root: Some(root),
            session: session.filter(|id| !id.is_empty()).or(given.session.clone()),
            transcript: self.transcript_path.clone(),
            lends_model: agent == Agent::Pi,
            ..given.clone()
        })
    }

    fn named_root(&self, agent: Agent) -> Option<PathBuf> {
        let variable = match agent {
            Agent::Claude => "CLAUDE_PROJECT_DIR",
            Agent::Gemini => "GEMINI_PROJECT_DIR",
            Agent::Copilot => "COPILOT_PROJECT_DIR",
            Agent::Cursor => {
                let mut roots = self.workspace_roots.iter();
                let around = roots.clone().find(|root| self.cwd.starts_with(root));
                return around.or(roots.next()).cloned();
            }
            _ => return None,
        };
        env::var_os(variable).filter(|root| !root.is_empty()).map(PathBuf::from)
    }

    /// The project in which the agent was started, or else that folder itself.
    fn project_around_start(&self, agent: Agent) -> Result<PathBuf> {
        // Codex's `cwd` is the model's choice, but it starts its hooks where it was started itself.
        let start = if agent == Agent::Codex { env::current_dir()? } else { self.cwd.clone() };
        ensure!(start.is_absolute(), "the hook's input names no working directory");
        let places = host::locate(Some(&start), None, &[]).context("the agent's folder")?;
        Ok(if places.in_project { places.root } else { places.cwd })
    }
}

fn pi_has_own_shell(places: &Places) -> bool {
    let files = [places.agent_folder.join("settings.json"), places.root.join(PROJECT_SETTINGS)];
    files
        .iter()
        .filter_map(|file| host::read_text(file, 16 << 20))
        .any(|text| text.contains("\"shellPath\""))
}
