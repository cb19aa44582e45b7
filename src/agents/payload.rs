//! A hook's input, in whichever agent's words, as one shape.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::tools::PATH_KEYS;
use crate::gate::AgentCall;
use crate::text::digest;

const MOST_VALUES: usize = 500_000;
/// With these Claude Code leaves its sandbox, which none of our questions shows.
const SANDBOX_EXITS: [&str; 2] = ["dangerouslyDisableSandbox", "allowed_domains"];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum HookEvent {
    #[default]
    BeforeTool,
    /// Claude Code has opened its own dialog.
    PermissionRequest,
    SessionStart,
    AfterTool,
    /// In the chat, which is not proof that a person typed it.
    Message,
    TurnEnd,
    SessionEnd,
    /// From `debug`, and for pi's status bar.
    Status,
    /// opencode's plugin asks what to make its shell.
    Launcher,
}

impl HookEvent {
    /// Whether the hook only listens, so that it must hold nothing up, whatever goes wrong.
    pub fn needs_no_answer(self) -> bool {
        !matches!(
            self,
            HookEvent::BeforeTool
                | HookEvent::PermissionRequest
                | HookEvent::Status
                | HookEvent::Launcher
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Payload {
    #[serde(skip)]
    pub event: HookEvent,
    pub hook_event_name: Option<String>,
    #[serde(alias = "sessionId")]
    session_id: Option<String>,
    pub transcript_path: Option<PathBuf>,
    pub permission_mode: String,
    pub cwd: PathBuf,
    pub tool_name: Option<String>,
    // Copilot's own.
    #[serde(rename = "toolName")]
    pub copilot_tool: Option<String>,
    #[serde(alias = "toolArgs")]
    pub tool_input: Value,
    pub timestamp: Option<Value>,
    tool_use_id: Option<String>,
    pub agent_id: Option<IgnoredAny>,
    pub prompt: Option<String>,
    #[serde(rename = "toolResult")]
    tool_result: Option<IgnoredAny>,
    /// Why a session ends.
    reason: Option<IgnoredAny>,
    /// How a session came to start.
    source: Option<IgnoredAny>,
    // Codex's own.
    pub turn_id: Option<IgnoredAny>,
    // Cursor's own.
    pub conversation_id: Option<String>,
    pub workspace_roots: Vec<PathBuf>,
    command: Option<String>,
    /// Our plugin can put questions to a person.
    pub has_dialog: bool,
    /// The shell that opencode's settings name.
    pub shell: Option<PathBuf>,
    /// Our plugin has put the launcher in its place.
    pub has_launcher: bool,
}

impl Payload {
    pub fn parse(agent: &str, input: &[u8]) -> Result<Payload> {
        ensure!(input.trim_ascii_start().starts_with(b"{"), "the hook's input is no JSON object");
        // Each value takes a hundred bytes or more once it is read, and no model writes so many.
        let marks = input.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        let is_modest = marks <= MOST_VALUES;
        ensure!(is_modest, "the hook's input holds more than 500,000 commas and brackets");
        // serde's own message may quote the input, and with it a credential.
        let mut payload: Payload = serde_json::from_slice(input).map_err(|error| {
            anyhow!("the hook's input is not what {agent} sends (column {})", error.column())
        })?;
        let has_no_tool = payload.copilot_tool.is_none()
            && payload.tool_name.is_none()
            && payload.command.is_none();
        payload.event = match payload.hook_event_name.as_deref() {
            // Copilot names no event.
            None if payload.tool_result.is_some() && payload.copilot_tool.is_some() => {
                HookEvent::AfterTool
            }
            None if has_no_tool && payload.source.is_some() => HookEvent::SessionStart,
            None if has_no_tool && payload.prompt.is_some() => HookEvent::Message,
            None if has_no_tool && payload.reason.is_some() => HookEvent::SessionEnd,
            Some("PostToolUse" | "PostToolUseFailure" | "postToolUse" | "AfterTool") => {
                HookEvent::AfterTool
            }
            Some("UserPromptSubmit" | "BeforeAgent" | "beforeSubmitPrompt") => HookEvent::Message,
            Some("Stop" | "stop") => HookEvent::TurnEnd,
            Some("SessionEnd" | "sessionEnd") => HookEvent::SessionEnd,
            Some("SessionStart" | "sessionStart") => HookEvent::SessionStart,
            None | Some("PreToolUse" | "preToolUse" | "BeforeTool" | "beforeShellExecution") => {
                HookEvent::BeforeTool
            }
            Some("PermissionRequest") => HookEvent::PermissionRequest,
            Some("Launcher") => HookEvent::Launcher,
            Some("Status") => HookEvent::Status,
            Some(_) => bail!("the hook's input is for an event that the gate does not answer"),
        };
        payload.tool_name = payload.tool_name.take().or(payload.copilot_tool.clone());
        // Cursor's event for the shell names no tool.
        let names_no_tool = payload.tool_name.is_none()
            || payload.hook_event_name.as_deref() == Some("beforeShellExecution");
        if let Some(command) = payload.command.take().filter(|_| names_no_tool) {
            payload.hook_event_name.get_or_insert_with(|| "beforeShellExecution".into());
            payload.tool_name = Some("Shell".into());
            payload.tool_input = json!({ "command": command });
        }
        // Older versions of Copilot encode the arguments a second time.
        if let Some(Ok(decoded)) = payload.tool_input.as_str().map(serde_json::from_str) {
            payload.tool_input = decoded;
        }
        Ok(payload)
    }

    pub fn session(&self) -> Option<String> {
        self.session_id.clone().or(self.conversation_id.clone()).filter(|id| !id.is_empty())
    }

    pub fn call(&self) -> AgentCall {
        let keys = ["command", "patchText"].into_iter().chain(PATH_KEYS);
        let given: Vec<_> = keys
            .map(|key| &self.tool_input[key])
            .chain(self.tool_input.as_str().map(|_| &self.tool_input))
            .collect();
        let input = digest(json!([self.tool_name, given]).to_string());
        let is_named = self.tool_use_id.is_some() || self.timestamp.is_some();
        let name = || {
            digest(
                json!([
                    self.session(),
                    self.tool_use_id,
                    self.timestamp.as_ref().filter(|_| self.tool_use_id.is_none()),
                    input
                ])
                .to_string(),
            )[..20]
                .to_owned()
        };
        AgentCall {
            name: is_named.then(name),
            id: self.tool_use_id.clone(),
            is_subagents: self.agent_id.is_some(),
            input,
        }
    }

    pub fn leaves_sandbox(&self) -> bool {
        SANDBOX_EXITS.iter().any(|key| self.tool_input.get(key).is_some_and(|it| *it != false))
    }

    /// The tool's input for a command that the person has written.
    pub fn input_with(&self, command: &str) -> Value {
        let mut input = self.tool_input.as_object().cloned().unwrap_or_default();
        input.retain(|key, _| !SANDBOX_EXITS.contains(&key.as_str()));
        input.insert("command".into(), command.into());
        input.into()
    }
}
