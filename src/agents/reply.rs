//! A hook's answer, and the forms of it that several agents share.

use std::path::PathBuf;

use serde_json::{Value, json};

#[derive(Clone)]
pub enum Reply {
    /// The agent goes on as if there were no hook.
    NoOpinion,
    /// The agent need not prompt.
    Allow(String),
    /// The person edited the command; this is the tool's new input.
    Rewrite(Value),
    /// The agent must open its own dialog.
    Ask(String),
    Deny(String),
    /// Denied, and the person wants the agent to halt.
    Stop(String),
    /// Whether the gate is `on` or `off`, which is said in the same way to all.
    Status(&'static str),
    /// What to make the agent's shell.
    Launcher(PathBuf),
    /// For the model, with the person's message.
    Context(String),
}

/// A reply, with any line that is for the person alone.
pub struct Response {
    pub reply: Reply,
    pub notice: Option<String>,
    /// For our plugin to give to the launcher.
    pub ticket: Option<String>,
}

impl From<Reply> for Response {
    fn from(reply: Reply) -> Response {
        Response { reply, notice: None, ticket: None }
    }
}

impl Reply {
    pub fn permission(self) -> Value {
        let (decision, reason) = match self {
            Reply::Allow(reason) => ("allow", reason),
            Reply::Ask(reason) => ("ask", reason),
            Reply::Deny(reason) | Reply::Stop(reason) => ("deny", reason),
            Reply::Rewrite(input) => {
                return json!({"permissionDecision": "allow", "updatedInput": input});
            }
            Reply::NoOpinion | Reply::Status(_) | Reply::Context(_) | Reply::Launcher(_) => {
                return Value::Null;
            }
        };
        json!({"permissionDecision": decision, "permissionDecisionReason": reason})
    }

    /// In the form that Claude Code began and Codex follows.
    pub fn hook_specific(self) -> Value {
        if let Reply::Context(text) = self {
            return json!({"hookSpecificOutput": {"hookEventName": "UserPromptSubmit", "additionalContext": text}});
        }
        let mut output = self.permission();
        if output.is_null() {
            return output;
        }
        output["hookEventName"] = "PreToolUse".into();
        json!({ "hookSpecificOutput": output })
    }

    /// Our own plugins let nothing run without the word `allow`.
    pub fn for_plugin(self) -> Value {
        match self {
            Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) => json!({"decision": "allow"}),
            Reply::Context(text) => json!({"context": text}),
            Reply::Launcher(shell) => json!({"launcher": shell}),
            Reply::Rewrite(input) => json!({"decision": "allow", "command": input["command"]}),
            Reply::Ask(reason) | Reply::Deny(reason) => {
                json!({"decision": "deny", "reason": reason})
            }
            Reply::Stop(reason) => json!({"decision": "deny", "reason": reason, "stop": true}),
        }
    }
}
