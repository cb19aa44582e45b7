//! Takes a hook's request through the gate, and decides how much to leave to the agent.

use std::env;
use std::path::Path;
use std::time::Instant;

use anyhow::Result;

use super::tools::Action;
use super::{Agent, Event, Reply, Request, codex};
use crate::effect::{Effect, Kind, Target};
use crate::gate::{Answer, Context, Gate, Judgement, Reach};
use crate::places::{Places, Zone};
use crate::policy::{By, Ruling, Silenced, Switch, Verdict};
use crate::store::log::Outcome;
use crate::syntax::Shell;
use crate::text::any_wildcard;

/// Where agents keep their own plans and notes, from the home folder.
const NOTES: &str = "
    .claude/plans/* .claude/projects/*/memory/* .gemini/tmp/*/plans/* .copilot/session-state/*/plan.md";

/// With these Claude Code leaves its sandbox, which none of our questions shows.
const SANDBOX_EXITS: [&str; 2] = ["dangerouslyDisableSandbox", "allowed_domains"];

const IF_HEADLESS: &str = "\nIf no dialog opens, a person can run `bash-confirm approve` in another terminal; then retry.";

pub fn respond(
    agent: Agent,
    request: &Request,
    given: &Context,
    deadline: Instant,
) -> Result<Reply> {
    if request.event == Event::Status {
        let gate = Gate::open(&request.context(agent, given)?)?;
        return Ok(Reply::Status(if is_on(&gate)? { "on" } else { "off" }));
    }
    let Some(action) = request.action(agent)? else { return Ok(Reply::NoOpinion) };
    let context = request.context(agent, given)?;
    let mut gate = Gate::open(&context)?;
    let line = match action {
        Action::Command(text) => {
            // `hook --shell zsh` settles it.
            if context.shell != Shell::Zsh {
                gate.context.shell = request.shell(agent, &gate.places);
            }
            text
        }
        Action::Powershell(text) => {
            gate.context.shell = Shell::Powershell;
            text
        }
        Action::Files(files) => gate.context.files.insert(files).line(),
    };
    let call = Call { agent, request, gate, deadline };
    call.decide(call.gate.judge(&line)?)
}

struct Call<'a> {
    agent: Agent,
    request: &'a Request,
    gate: Gate,
    deadline: Instant,
}

impl Call<'_> {
    fn decide(&self, judgement: Judgement) -> Result<Reply> {
        let is_mild = !judgement.ruled().any(|(_, effect, ruling)| self.is_serious(effect, ruling));
        if is_mild && self.gate.context.files.is_some() {
            return Ok(Reply::NoOpinion);
        }
        let asks = judgement.decision.verdict == Verdict::Ask;
        let is_left = asks && is_mild && self.agent_holds_it_back(&judgement);
        if self.request.event == Event::PermissionRequest {
            // Otherwise Claude Code opened its dialog for reasons of its own.
            return if asks && !is_left {
                self.race_dialog(judgement)
            } else {
                Ok(Reply::NoOpinion)
            };
        }
        // Its dialog opens at once, and the `PermissionRequest` hook then asks elsewhere meanwhile.
        let races = self.is_attended_claude();
        let reach = self.reach(!is_left && !races);
        let mut answer = self.gate.settle(vec![judgement], &reach)?;

        let found_nobody = matches!(answer.by, "no-terminal" | "no-prompt");
        let has_dialog = matches!(self.agent, Agent::Claude | Agent::Copilot);
        let reply = if found_nobody && (is_left || has_dialog) {
            (answer.outcome, answer.by) = (Outcome::Deferred, "agent");
            answer.headline = "bash-confirm wants a person's approval for this.".into();
            match (is_left, races) {
                (true, _) => Reply::NoOpinion,
                (_, true) => Reply::Ask(answer.summary()),
                _ => Reply::Ask(answer.summary() + IF_HEADLESS),
            }
        } else {
            self.reply_to(&answer)?
        };
        self.gate.record(&answer, &reach);
        Ok(reply)
    }

    /// Only a person's answer closes a dialog that is open.
    fn race_dialog(&self, judgement: Judgement) -> Result<Reply> {
        let reach = self.reach(true);
        let answer = self.gate.settle(vec![judgement], &reach)?;
        if answer.by != "person" {
            return Ok(Reply::NoOpinion);
        }
        self.gate.record(&answer, &reach);
        self.reply_to(&answer)
    }

    fn reach(&self, may_ask: bool) -> Reach {
        let has_dialog = may_ask && self.request.has_dialog;
        Reach {
            // Any other agent is drawing on its terminal itself.
            terminal: has_dialog && self.agent == Agent::Connectonion,
            relay: has_dialog && self.agent == Agent::Pi,
            remote: may_ask,
            agent: Some(self.agent.to_string()),
            deadline: Some(self.deadline),
        }
    }

    fn reply_to(&self, answer: &Answer) -> Result<Reply> {
        Ok(match answer.outcome {
            Outcome::Allowed if self.may_skip_prompt(answer)? => Reply::Allow(answer.reason()),
            Outcome::Allowed => Reply::NoOpinion,
            Outcome::Edited => {
                let mut input = self.request.tool_input.clone();
                input["command"] = answer.judgement.line.as_str().into();
                if let Some(input) = input.as_object_mut() {
                    input.retain(|key, _| !SANDBOX_EXITS.contains(&key.as_str()));
                }
                Reply::Rewrite(input)
            }
            _ if answer.feedback.is_some() => Reply::Stop(answer.reason()),
            _ => Reply::Deny(answer.reason()),
        })
    }

    /// A block, a configured question, or a question about a grave effect.
    fn is_serious(&self, effect: &Effect, ruling: &Ruling) -> bool {
        let is_note = || {
            let Target::File(path) = &effect.target else { return false };
            let from_home = path.strip_prefix(&self.gate.places.home);
            effect.kind == Kind::System
                && self.gate.context.files.is_some()
                && from_home.is_ok_and(|path| any_wildcard(NOTES, &path.to_string_lossy()))
        };
        match ruling.verdict {
            Verdict::Allow => false,
            Verdict::Ask => ruling.needs_person() || effect.kind.is_grave() && !is_note(),
            Verdict::Block => true,
        }
    }

    /// Only the modes in which the agent was seen to prompt, refuse or confine a command.
    fn agent_holds_it_back(&self, judgement: &Judgement) -> bool {
        let may_connect = |(_, effect, ruling): (_, &Effect, &Ruling)| {
            ruling.verdict == Verdict::Ask && matches!(effect.kind, Kind::Network | Kind::Unknown)
        };
        match self.agent {
            // In `auto` its classifier looks at the command. In `plan` nothing is known to.
            Agent::Claude => matches!(
                self.request.permission_mode.as_str(),
                "default" | "acceptEdits" | "dontAsk" | "auto"
            ),
            Agent::Codex => (self.request.transcript_path.as_deref().and_then(codex::sandbox))
                .is_some_and(|sandbox| {
                    sandbox.closes_network || !judgement.ruled().any(may_connect)
                }),
            _ => false,
        }
    }

    /// Whether all that Claude Code's `allow` would skip is a prompt. In other modes it skips a classifier.
    fn has_no_classifier(&self) -> bool {
        matches!(
            self.request.permission_mode.as_str(),
            "default" | "acceptEdits" | "dontAsk" | "bypassPermissions"
        )
    }

    fn is_attended_claude(&self) -> bool {
        self.agent == Agent::Claude
            && self.request.permission_mode != "dontAsk"
            && env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "1")
    }

    /// Whether the command was understood or listed, as opposed to merely not stopped.
    fn may_skip_prompt(&self, answer: &Answer) -> Result<bool> {
        if SANDBOX_EXITS
            .iter()
            .any(|key| self.request.tool_input.get(key).is_some_and(|it| *it != false))
        {
            return Ok(false);
        } else if answer.by == "person" {
            return Ok(true);
        }
        let places = &self.gate.places;
        let is_doubtful = answer.judgement.ruled().any(|(part, effect, ruling)| {
            let is_private = match &effect.target {
                Target::File(path) | Target::Tree(path) => is_private(path, places),
                _ => (part.calls.iter().filter_map(|call| call.cwd.as_deref()))
                    .any(|cwd| is_private(cwd, places)),
            };
            ruling.by == By::Profile && (effect.kind == Kind::Unknown || is_private)
        });
        Ok(!is_doubtful
            && is_on(&self.gate)?
            && (self.has_no_classifier() || self.gate.is_read_or_listed(&answer.judgement)?))
    }
}

/// Whether `path` is, or holds, a part of the home folder outside the project.
fn is_private(path: &Path, places: &Places) -> bool {
    places.zone(path) != Zone::Project
        && (path.starts_with(&places.home) || places.home.starts_with(path))
}

fn is_on(gate: &Gate) -> Result<bool> {
    let session = gate.session().map(|session| session.read()).transpose()?;
    Ok(matches!(gate.settings.policy.switch, Switch::On)
        && session.is_none_or(|state| state.silenced == Silenced::None))
}
