//! A hook's input, in whichever agent's words, as one shape.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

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
    /// From `debug`, and for pi's status bar.
    Status,
}

impl HookEvent {
    /// Whether the hook only listens, so that it must hold nothing up, whatever goes wrong.
    pub fn needs_no_answer(self) -> bool {
        self == HookEvent::SessionStart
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
    pub timestamp: Option<IgnoredAny>,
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
        payload.event = match payload.hook_event_name.as_deref() {
            // Copilot names no event.
            None if payload.source.is_some()
                && payload.copilot_tool.is_none()
                && payload.tool_name.is_none()
                && payload.command.is_none() =>
            {
                HookEvent::SessionStart
            }
            Some("SessionStart" | "sessionStart") => HookEvent::SessionStart,
            None | Some("PreToolUse" | "preToolUse" | "BeforeTool" | "beforeShellExecution") => {
                HookEvent::BeforeTool
            }
            Some("PermissionRequest") => HookEvent::PermissionRequest,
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
