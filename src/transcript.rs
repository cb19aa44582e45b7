//! Reads the JSON lines in which Claude Code, Codex and pi record a session.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::catalog::Language;
use crate::languages::literals;
use crate::text::{is_listed, shell_join};

/// One line of a transcript.
#[derive(Default)]
pub struct Entry<'a> {
    /// The folder that the session is in from here on.
    pub cwd: Option<String>,
    pub time: Option<String>,
    /// A subagent's work, or text that the agent made for itself.
    pub is_generated: bool,
    /// What a person typed.
    pub request: Option<String>,
    pub items: Vec<ToolItem<'a>>,
}

pub enum ToolItem<'a> {
    Call(ToolCall<'a>),
    Result(ToolResult<'a>),
}

pub struct ToolCall<'a> {
    pub id: String,
    pub name: String,
    arguments: &'a RawValue,
}

pub struct ToolResult<'a> {
    pub id: String,
    content: &'a RawValue,
    /// Codex does not say.
    is_error: Option<bool>,
}

pub struct ShellCall {
    pub command: String,
    /// Where it runs, if the call says so.
    pub folder: Option<String>,
}

/// Most of a transcript is output that nobody needs, so content stays unparsed until it is asked for.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Line<'a> {
    r#type: Option<String>,
    cwd: Option<String>,
    timestamp: Value,
    is_meta: Value,
    is_sidechain: Value,
    is_compact_summary: Value,
    turn_origin: Option<Value>,
    #[serde(borrow)]
    message: Option<&'a RawValue>,
    #[serde(borrow)]
    payload: Option<&'a RawValue>,
}

/// A message, or a block of one.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Node<'a> {
    r#type: Option<Cow<'a, str>>,
    role: Option<Cow<'a, str>>,
    cwd: Option<String>,
    id: Option<String>,
    #[serde(alias = "tool_use_id", alias = "toolCallId")]
    call_id: Option<String>,
    name: Option<String>,
    #[serde(borrow, alias = "input", alias = "action")]
    arguments: Option<&'a RawValue>,
    #[serde(borrow, alias = "output")]
    content: Option<&'a RawValue>,
    #[serde(borrow)]
    text: Option<&'a RawValue>,
    #[serde(alias = "isError")]
    is_error: Option<bool>,
    /// Codex says of each block where it is from.
    #[serde(rename = "internal_chat_message_metadata_passthrough")]
    origins: Value,
}

impl Entry<'_> {
    /// `None` for a damaged line. One of an unknown form is empty.
    pub fn read(line: &[u8]) -> Option<Entry<'_>> {
        let line = str::from_utf8(line).ok()?.trim_start_matches('\u{feff}');
        let line: Line = serde_json::from_str(line).ok()?;
        let kind = line.r#type.as_deref();
        // Claude Code also records whole requests to the model, which repeat all of this.
        let is_entry = kind.is_none_or(|kind| {
            is_listed("user assistant message response_item session_meta turn_context", kind)
        });
        let node = line.message.or(line.payload).filter(|_| is_entry).and_then(parse::<Node>);
        let node = node.unwrap_or_default();
        let blocks =
            node.content.filter(|_| node.tool_item().is_none()).map(blocks_of).unwrap_or_default();
        let items: Vec<_> =
            [&node].into_iter().chain(&blocks).filter_map(Node::tool_item).collect();
        let is_typed = node.role.as_deref() == Some("user")
            && kind.is_some()
            && items.is_empty()
            && line.turn_origin.as_ref().is_none_or(|origin| origin == "human" || origin == "sdk");
        Some(Entry {
            request: is_typed.then(|| node.typed_text(&blocks, line.payload.is_some())).flatten(),
            is_generated: [line.is_meta, line.is_sidechain, line.is_compact_summary]
                .contains(&true.into()),
            cwd: line.cwd.or(node.cwd),
            time: line.timestamp.as_str().map(str::to_owned),
            items,
        })
    }
}

fn parse<'a, T: Deserialize<'a>>(raw: &'a RawValue) -> Option<T> {
    serde_json::from_str(raw.get()).ok()
}

/// Content is a string, or a list of blocks of which some hold text.
fn blocks_of(content: &RawValue) -> Vec<Node<'_>> {
    content.get().starts_with('[').then(|| parse(content)).flatten().unwrap_or_default()
}

impl<'a> Node<'a> {
    fn tool_item(&self) -> Option<ToolItem<'a>> {
        let id = || self.call_id.clone().or(self.id.clone()).unwrap_or_default();
        let result = |is_error| {
            Some(ToolItem::Result(ToolResult { id: id(), content: self.content?, is_error }))
        };
        let call =
            |name| Some(ToolItem::Call(ToolCall { id: id(), name, arguments: self.arguments? }));
        match self.r#type.as_deref().or(self.role.as_deref())? {
            "tool_use" | "toolCall" | "function_call" | "custom_tool_call" => {
                call(self.name.clone()?)
            }
            "local_shell_call" => call("shell".to_owned()),
            "tool_result" | "toolResult" => result(Some(self.is_error == Some(true))),
            "function_call_output" | "custom_tool_call_output" => result(None),
            _ => None,
        }
    }

    /// Agents put files of the repository, and text of their own, in user messages too.
    fn typed_text(&self, blocks: &[Node], has_origins: bool) -> Option<String> {
        let is_own =
            |index: usize| !has_origins || self.origins["content_item_kinds"][index] == "user.text";
        let own = blocks.iter().enumerate().filter(|(index, _)| is_own(*index));
        let texts = self.content.into_iter().chain(own.filter_map(|(_, block)| block.text));
        let texts: Vec<String> = texts.filter_map(parse).collect();
        let words = texts.iter().map(|text| without_attachments(text));
        let words: Vec<_> = words.filter(|text| !text.is_empty()).collect();
        (!words.is_empty()).then(|| words.join("\n"))
    }
}

/// What follows the tagged text that an agent puts first, such as pi's `<file name="…">…</file>`.
fn without_attachments(text: &str) -> &str {
    match text.trim().strip_prefix('<') {
        Some(tagged) => tagged
            .rsplit_once("</")
            .and_then(|(_, rest)| rest.split_once('>'))
            .map_or("", |(_, typed)| typed.trim()),
        None => text.trim(),
    }
}

impl ToolCall<'_> {
    /// Codex gives them as a string that holds JSON or code.
    pub fn arguments(&self) -> String {
        parse(self.arguments).unwrap_or_else(|| self.arguments.get().to_owned())
    }

    /// Of Codex's JavaScript, only the commands that are literals can be known.
    pub fn shell_calls(&self) -> Vec<ShellCall> {
        let given: Vec<Value> = match &*self.name {
            "Bash" | "bash" | "shell" | "shell_command" | "exec_command" => {
                serde_json::from_str(&self.arguments()).into_iter().collect()
            }
            "exec" => {
                let code = self.arguments();
                let calls = literals::calls(Language::Javascript, &code).into_iter().flatten();
                let commands = calls.filter(|call| call.name == "exec_command");
                commands.map(|call| call.arguments.into_iter().collect()).collect()
            }
            _ => Vec::new(),
        };
        given.iter().filter_map(shell_call).collect()
    }
}

fn shell_call(given: &Value) -> Option<ShellCall> {
    let command = match given.get("command").or(given.get("cmd"))? {
        Value::Array(words) => {
            let words: Vec<_> = words.iter().map(Value::as_str).collect::<Option<_>>()?;
            shell_text(&words).map_or_else(|| shell_join(&words), str::to_owned)
        }
        text => text.as_str()?.to_owned(),
    };
    let folder = given["workdir"].as_str().or(given["working_directory"].as_str());
    (!command.trim().is_empty()).then(|| ShellCall { command, folder: folder.map(str::to_owned) })
}

/// The text in `bash -lc TEXT`, which is how Codex runs a command.
pub fn shell_text<'a>(words: &[&'a str]) -> Option<&'a str> {
    let [program, "-c" | "-lc", text] = words else { return None };
    is_listed("bash zsh sh", program.rsplit('/').next()?).then_some(text)
}

impl ToolResult<'_> {
    pub fn text(&self) -> String {
        let blocks = blocks_of(self.content);
        let texts = [self.content].into_iter().chain(blocks.iter().filter_map(|block| block.text));
        Vec::from_iter(texts.filter_map(parse::<String>)).join("\n")
    }

    /// Whether a command was started. No agent marks a refusal as such, but each reports how a process ended.
    pub fn shows_a_run(&self) -> bool {
        const ENDINGS: [&str; 10] = [
            "Exit code",
            "exit_code",
            "exited with code",
            "Process running",
            "Wall time",
            "Script completed",
            "Script running",
            "timed out",
            "Command aborted",
            "Command failed",
        ];
        self.is_error == Some(false) || ENDINGS.iter().any(|it| self.content.get().contains(it))
    }
}
