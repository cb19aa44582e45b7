//! Makes a hook's payload into a request to the gate, and the outcome into a reply.

use std::path::Path;
use std::time::Instant;

use anyhow::{Context as _, Result, ensure};
use serde_json::{Value, json};

use super::description::{Agent, OwnChannel};
use super::each::AGENTS;
use super::each::claude::has_own_sandbox;
use super::launcher::{self, Launcher};
use super::payload::{HookEvent, Payload};
use super::reply::{Reply, Response};
use super::setup::is_outdated;
use super::tools::{PATH_KEYS, ToolCall, read_call};
use crate::confine::{Ticket, Tickets};
use crate::gate::{
    self, Channels, Context, Gate, Handover, Outcome, Oversight, OwnDialog, Request,
};
use crate::store::log::Decider;
use crate::syntax::Shell;
use crate::text::{digest, visible_line};
use crate::{host, os};

const IF_HEADLESS: &str = "\nIf no dialog opens, a person can run `bash-confirm approve` in another terminal; then retry.";

/// The agent that sent this to the hook of `named`. Cursor and Copilot also run Claude Code's hooks.
pub fn sender_of(payload: &Payload, named: &'static Agent) -> &'static Agent {
    let tool = payload.tool_name.as_deref().unwrap_or_default();
    // Our plugins name no event, and their users may call a tool anything.
    let is_own =
        payload.hook_event_name.is_none() && named.has_plugin() || named.tool(tool).is_some();
    let by_form = AGENTS.into_iter().rfind(|agent| (agent.has_sent)(payload));
    by_form.or_else(|| owner_of(tool).filter(|_| !is_own)).unwrap_or(named)
}

fn owner_of(tool: &str) -> Option<&'static Agent> {
    AGENTS.into_iter().find(|agent| agent.tool(tool).is_some())
}

pub fn respond(
    agent: &'static Agent,
    payload: Payload,
    given: &Context,
    deadline: Instant,
) -> Result<Response> {
    if payload.event == HookEvent::SessionStart {
        let gate = Gate::open(&context(agent, &payload, given)?)?;
        if let (Launcher::EnvFile, Some(file), Some(session)) =
            (agent.launcher, host::path_in("CLAUDE_ENV_FILE"), gate.session())
            && launcher::is_wanted(&gate)
            && !has_own_sandbox(&gate.places)
        {
            launcher::arm(&gate, &session.id, file)?;
        }
        gate.save_session_start()?;
        return Ok(Reply::NoOpinion.into());
    } else if payload.event == HookEvent::Launcher {
        let gate = Gate::open(&context(agent, &payload, given)?)?;
        let shell = payload
            .shell
            .or(host::path_in("SHELL"))
            .filter(|it| it.ends_with("bash") || it.ends_with("zsh"));
        let shell = launcher::is_wanted(&gate)
            .then(|| launcher::own_shell(&gate, &shell.unwrap_or("bash".into())));
        return Ok(shell.transpose()?.map_or(Reply::NoOpinion, Reply::Launcher).into());
    } else if payload.event.needs_no_answer() {
        return listen(agent, &payload, given);
    } else if payload.event == HookEvent::Status {
        let is_on = Gate::open(&context(agent, &payload, given)?)?.is_on()?;
        return Ok(Reply::Status(if is_on { "on" } else { "off" }).into());
    }
    let name = payload.tool_name.as_deref().context("the hook's input names no tool")?;
    // Copilot gives Claude Code's hooks that agent's names for its tools.
    let tool =
        agent.tool(name).or_else(|| owner_of(name).filter(|_| !agent.has_plugin())?.tool(name));
    let call =
        tool.map_or(Ok(None), |tool| read_call(tool, agent.has_user_tools, &payload.tool_input));
    let Some(call) = call.with_context(|| name.to_owned())? else {
        return Ok(Reply::NoOpinion.into());
    };

    let gate = Gate::open(&context(agent, &payload, given)?)?;
    let (line, shell, files) = match call {
        // `hook --shell zsh` settles it.
        ToolCall::Command(text) if given.shell == Shell::Zsh => (text, Shell::Zsh, None),
        ToolCall::Command(text) => (text, (agent.shell)(&payload, &gate.places), None),
        ToolCall::Powershell(text) => (text, Shell::Powershell, None),
        ToolCall::Files(files) => (files.line(), given.shell, Some(files)),
    };
    let tickets = (files.is_none() && shell != Shell::Powershell)
        .then(|| tickets_if_confined(agent, &payload, &gate))
        .flatten();
    let places = gate.places.clone();
    let reports_back =
        agent.reports_back.then(|| Box::new(move || !is_outdated(agent, &places)) as _);
    let request = Request {
        readings: vec![line],
        files,
        shell,
        channels: Channels {
            terminal: payload.has_dialog && agent.asks_on == OwnChannel::Terminal,
            relay: payload.has_dialog && agent.asks_on == OwnChannel::Relay,
            remote: true,
            agent: Some(agent.name.to_owned()),
            deadline: Some(deadline),
        },
        transcript: payload.transcript_path.clone(),
        lends_model: agent.asks_on == OwnChannel::Relay,
        oversight: Oversight {
            reports_back,
            takes_codes: agent.takes_codes,
            ..(agent.oversight)(&payload, &gate.places)
        },
        call: Some(payload.call()),
        is_confined: tickets.is_some(),
        ..Request::default()
    };
    let outcome = gate.decide(&request)?;
    let answer = outcome.answer();
    let may_run =
        !matches!(outcome, Outcome::Refused(_) | Outcome::Deferred(_, Handover::Untouched));
    let issue = |tickets: Tickets| {
        let by_person = answer.by == Decider::Person
            || matches!(outcome, Outcome::Deferred(_, Handover::Dialog));
        let ticket =
            Ticket { is_subagents: payload.agent_id.is_some(), ..gate.ticket(answer, by_person) };
        let call = if agent.launcher == Launcher::Prefix {
            digest(os::random_bytes()?)
        } else {
            payload.call().key().to_owned()
        };
        tickets
            .issue(&answer.judgement.line, &call, &ticket)
            .context("cannot leave a ticket for the launcher")
    };
    let ticket = tickets.filter(|_| may_run).map(issue).transpose()?;
    let reply = match &outcome {
        Outcome::Allowed(permit)
            if let (Launcher::Prefix, Some(id)) = (agent.launcher, &ticket) =>
        {
            Reply::Rewrite(payload.input_with(&format!(
                "{}; {}",
                launcher::restarting_line("--ticket", id)?,
                permit.command()
            )))
        }
        Outcome::Allowed(permit) if permit.is_edited() => {
            Reply::Rewrite(payload.input_with(permit.command()))
        }
        Outcome::Allowed(permit) if permit.skips_prompt() => Reply::Allow(answer.reason()),
        Outcome::Refused(_) if answer.feedback.is_some() => Reply::Stop(answer.reason()),
        Outcome::Refused(_) => Reply::Deny(answer.reason()),
        Outcome::Deferred(_, Handover::Dialog) => {
            let is_watched = request.oversight.dialog != OwnDialog::LastResort;
            Reply::Ask(
                answer.headline.clone()
                    + &answer.question()
                    + if is_watched { "" } else { IF_HEADLESS },
            )
        }
        Outcome::Allowed(_) | Outcome::Deferred(..) => Reply::NoOpinion,
    };
    let saved = answer.saved.notice.as_deref().map(visible_line);
    let ticket = ticket.filter(|_| agent.launcher == Launcher::OwnShell);
    Ok(Response { reply, notice: answer.invitation.clone().or(saved), ticket })
}

/// Only where the command is sure to start under the launcher.
fn tickets_if_confined(agent: &Agent, payload: &Payload, gate: &Gate) -> Option<Tickets> {
    let tickets =
        Tickets::of(&gate.places, &gate.session().filter(|_| gate.settings.confine.agents)?.id);
    let is_in_place = match agent.launcher {
        Launcher::None => false,
        Launcher::EnvFile => launcher::is_armed(&tickets),
        Launcher::Prefix => launcher::is_wanted(gate),
        Launcher::OwnShell => payload.has_launcher,
    };
    is_in_place.then_some(tickets)
}

/// For an event that only says what has happened. It reads no settings, as most such events change nothing.
fn listen(agent: &Agent, payload: &Payload, given: &Context) -> Result<Response> {
    let Some(session) = payload.session().or(given.session.clone()) else {
        return Ok(Reply::NoOpinion.into());
    };
    // The call may have removed its own folder, and only the state folder is needed.
    let places = host::locate(Some(Path::new("/")), Some(Path::new("/")), &[])?;
    let tickets = Tickets::of(&places, &session);
    if payload.event == HookEvent::AfterTool {
        // A call in the background is reported before it has started.
        let command = payload.tool_input["command"].as_str().filter(|_| {
            payload.tool_input["run_in_background"] != true
                && payload.tool_name.as_deref() == Some("Bash")
        });
        if command.is_some_and(|command| tickets.withdraw(command, payload.call().key()))
            && payload.hook_event_name.as_deref() == Some("PostToolUse")
        {
            launcher::disarm(&tickets)?;
        }
        gate::has_run(&places, &session, &payload.call())?;
    } else if payload.agent_id.is_none() {
        let is_last = payload.event == HookEvent::SessionEnd;
        // A message may be typed while a call is waiting.
        if payload.event != HookEvent::Message {
            tickets.clear(is_last);
        }
        gate::turn_has_ended(&places, &session, is_last, payload.transcript_path.as_deref());
        let message = payload
            .prompt
            .as_ref()
            .filter(|_| agent.takes_codes && payload.event == HookEvent::Message);
        if let Some(heard) =
            message.map(|text| gate::hear(&places, &session, text)).transpose()?.flatten()
        {
            return Ok(Response {
                reply: Reply::Context(heard.for_model),
                notice: Some(heard.for_person),
                ticket: None,
            });
        }
    }
    Ok(Reply::NoOpinion.into())
}

/// `given`, with what the agent says of the call filled in.
fn context(agent: &Agent, payload: &Payload, given: &Context) -> Result<Context> {
    let root = match given.root.clone().or_else(|| (agent.root)(payload)) {
        Some(root) => root,
        None => {
            let start = (agent.start)(payload)?;
            ensure!(start.is_absolute(), "the hook's input names no working directory");
            let places = host::locate(Some(&start), None, &[]).context("the agent's folder")?;
            if places.in_project { places.root } else { places.cwd }
        }
    };
    let input = &payload.tool_input;
    // A search tool may have the same key for the folder that it searches.
    let is_base = |key: &&&str| input["command"].is_string() || !PATH_KEYS.contains(key);
    let folder = agent.folder_keys.iter().filter(is_base).find_map(|key| input[key].as_str());
    Ok(Context {
        cwd: Some(root.join(&payload.cwd).join(folder.unwrap_or_default())),
        root: Some(root),
        session: payload.session().or(given.session.clone()),
        ..given.clone()
    })
}

/// The answer to `sender`, which has called the hook of `named`. All answers go with exit code 0.
pub fn worded(
    Response { reply, notice, ticket }: Response,
    sender: &Agent,
    named: &Agent,
    event: HookEvent,
) -> String {
    let mut json = match reply {
        Reply::Context(_) => (sender.reply)(reply, event),
        _ if event.needs_no_answer() => Value::Null,
        Reply::Status(state) => json!({ "status": state }),
        reply if sender == named => (sender.reply)(reply, event),
        Reply::NoOpinion | Reply::Allow(_) => Value::Null,
        reply if sender.minds_foreign_keys => (sender.reply)(reply, event),
        // An agent that runs another's hooks may expect that one's words.
        reply => {
            let both = [named, sender].map(|agent| (agent.reply)(reply.clone(), event));
            both.iter().filter_map(Value::as_object).flat_map(Clone::clone).collect()
        }
    };
    if let Some((key, notice)) = sender.notice_key.zip(notice) {
        json[key] = notice.into();
    }
    if let Some(ticket) = ticket {
        json["ticket"] = ticket.into();
    }
    if json.is_null() { String::new() } else { format!("{json}\n") }
}
