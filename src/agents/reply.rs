//! A hook's answer, in each agent's words. All of them go with exit code 0.

use serde_json::{Value, json};

use super::{Agent, Event};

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
    /// Whether the gate is `on` or `off`.
    Status(&'static str),
}

impl Reply {
    /// The answer to `sender`, which has called the hook of `named`.
    pub fn worded_for(self, sender: Agent, named: Agent, event: Event) -> String {
        let json = match self {
            reply if sender == named => reply.json_for(sender, event),
            Reply::NoOpinion | Reply::Allow(_) => Value::Null,
            // These two take a key that is not their own for a failure, and then run the command.
            reply if matches!(sender, Agent::Claude | Agent::Codex) => {
                reply.json_for(sender, event)
            }
            // An agent that runs another's hooks may expect that one's words.
            reply => {
                let both = [named, sender].map(|agent| reply.clone().json_for(agent, event));
                both.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect()
            }
        };
        if json.is_null() { String::new() } else { format!("{json}\n") }
    }

    fn json_for(self, agent: Agent, event: Event) -> Value {
        match (agent, self) {
            (_, Reply::Status(state)) => json!({ "status": state }),
            (Agent::Claude, reply) if event == Event::PermissionRequest => claude_dialog(reply),
            // Codex takes a bare `allow` for a failure of the hook.
            (Agent::Codex, Reply::Allow(_)) => Value::Null,
            (Agent::Claude | Agent::Codex, reply) => match permission(reply) {
                Value::Null => Value::Null,
                mut output => {
                    output["hookEventName"] = "PreToolUse".into();
                    json!({ "hookSpecificOutput": output })
                }
            },
            // Copilot's `allow` overrides the user's own deny rules.
            (Agent::Copilot, Reply::Allow(_)) => Value::Null,
            (Agent::Copilot, Reply::Rewrite(input)) => json!({ "modifiedArgs": input }),
            (Agent::Copilot, reply) => permission(reply),
            (Agent::Gemini, reply) => gemini(reply),
            (Agent::Cursor, reply) => cursor(reply),
            (Agent::Pi | Agent::Opencode | Agent::Connectonion, reply) => plugin(reply),
        }
    }
}

fn permission(reply: Reply) -> Value {
    let (decision, reason) = match reply {
        Reply::Allow(reason) => ("allow", reason),
        Reply::Ask(reason) => ("ask", reason),
        Reply::Deny(reason) | Reply::Stop(reason) => ("deny", reason),
        Reply::Rewrite(input) => {
            return json!({"permissionDecision": "allow", "updatedInput": input});
        }
        Reply::NoOpinion | Reply::Status(_) => return Value::Null,
    };
    json!({"permissionDecision": decision, "permissionDecisionReason": reason})
}

fn claude_dialog(reply: Reply) -> Value {
    let decision = match reply {
        Reply::Allow(_) => json!({"behavior": "allow"}),
        Reply::Rewrite(input) => json!({"behavior": "allow", "updatedInput": input}),
        Reply::Deny(reason) | Reply::Stop(reason) => json!({"behavior": "deny", "message": reason}),
        Reply::NoOpinion | Reply::Ask(_) | Reply::Status(_) => return Value::Null,
    };
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}

fn gemini(reply: Reply) -> Value {
    match reply {
        Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) => Value::Null,
        Reply::Rewrite(input) => {
            json!({"hookSpecificOutput": {"hookEventName": "BeforeTool", "tool_input": input}})
        }
        Reply::Ask(reason) | Reply::Deny(reason) | Reply::Stop(reason) => {
            json!({"decision": "deny", "reason": reason})
        }
    }
}

fn cursor(reply: Reply) -> Value {
    let reason = match reply {
        // With `failClosed`, silence blocks; and `allow` leaves Cursor's own prompt in place.
        Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) => {
            return json!({"permission": "allow"});
        }
        Reply::Rewrite(input) => {
            format!("The person edited the command. Run this instead: {}", input["command"])
        }
        Reply::Ask(reason) | Reply::Deny(reason) | Reply::Stop(reason) => reason,
    };
    json!({"permission": "deny", "user_message": reason, "agent_message": reason})
}

/// Our own plugins let nothing run without the word `allow`.
fn plugin(reply: Reply) -> Value {
    match reply {
        Reply::NoOpinion | Reply::Allow(_) | Reply::Status(_) => json!({"decision": "allow"}),
        Reply::Rewrite(input) => json!({"decision": "allow", "command": input["command"]}),
        Reply::Ask(reason) | Reply::Deny(reason) => json!({"decision": "deny", "reason": reason}),
        Reply::Stop(reason) => json!({"decision": "deny", "reason": reason, "stop": true}),
    }
}
