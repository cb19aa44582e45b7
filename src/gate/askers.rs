//! Who is asked: this terminal, else `approve`, and the phone as well. The first answer wins.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use super::Gate;
use super::reports::AgentsDialog;
use super::request::Channels;
use crate::ask::{ApproveClient, Choice, Person, Question, Relay, Silence, Terminal};
use crate::credentials::Masker;
use crate::notify::{Button, Message, Occasion, PendingApproval};

pub struct Askers<'a> {
    gate: &'a Gate,
    channels: &'a Channels,
    pub terminal: Option<Terminal>,
    line: Option<ApproveClient>,
    deadline: Option<Instant>,
    /// Why Telegram could not be asked.
    pub trouble: Option<String>,
    /// The agent is asking too.
    pub agents_dialog: Option<AgentsDialog>,
}

/// An answer from elsewhere, or why that place will give none.
type RemoteAnswer = Result<Choice, Option<String>>;

impl<'a> Askers<'a> {
    pub fn gather(gate: &'a Gate, channels: &'a Channels) -> Askers<'a> {
        let timeout = Some(gate.settings.prompt_timeout_ms).filter(|&timeout| timeout > 0);
        let own_deadline =
            timeout.and_then(|it| Instant::now().checked_add(Duration::from_millis(it)));
        let deadline = own_deadline.into_iter().chain(channels.deadline).min();
        let mut terminal = channels.terminal.then(Terminal::open).flatten();
        terminal.iter_mut().for_each(|terminal| terminal.deadline = deadline);
        let line = (channels.remote && terminal.is_none() && !channels.relay)
            .then(|| ApproveClient::open(&gate.places))
            .flatten();
        Askers { gate, channels, terminal, line, deadline, trouble: None, agents_dialog: None }
    }

    fn has_phone(&self) -> bool {
        self.channels.remote && self.gate.telegram().takes_approvals()
    }

    /// Whether the person is asked where the command was given.
    pub fn is_local(&self) -> bool {
        self.terminal.is_some() || self.channels.relay
    }

    pub fn is_empty(&self) -> bool {
        !self.is_local() && self.line.is_none() && !self.has_phone()
    }

    fn call(
        &mut self,
        question: &Question,
        replies: Sender<RemoteAnswer>,
        withdrawn: Arc<AtomicBool>,
    ) -> Option<PendingApproval> {
        let is_whole = Message::shows_whole(&question.command);
        let warning = (!is_whole).then_some(
            "This command cannot be shown whole, so it cannot be allowed from here.".to_owned(),
        );
        let masker = Masker::for_quotes_from(&question.command);
        let concerns = question.concerns.iter().flat_map(|concern| {
            let details = concern.details.iter().map(|detail| masker.mask(detail));
            [format!("• {}: {}", concern.kind, masker.mask(&concern.summary))]
                .into_iter()
                .chain(details)
        });
        let effects = warning.into_iter().chain(concerns).collect::<Vec<_>>().join("\n");
        let message = self.gate.message(SHOWN, self.channels);
        let message = message.command("Command", &question.command).about("Effects", &effects);
        let offered = [
            (Button::Once, is_whole),
            (Button::Session, is_whole && question.can_approve_for_session),
            (Button::Block, true),
        ];
        let buttons =
            offered.iter().filter_map(|&(button, is_on)| is_on.then_some(button)).collect();
        let answered = move |pressed: Result<Button, String>| {
            let reply = pressed.map_err(Some).map(|button| match button {
                Button::Once => Choice::Allow,
                Button::Session => Choice::SessionCommand,
                Button::Block => Choice::Block,
            });
            let is_answer = reply.is_ok();
            let _ = replies.send(reply);
            withdrawn.store(is_answer, Ordering::Relaxed);
        };
        let asked = self.gate.telegram().ask(&message, buttons, answered);
        asked.inspect_err(|trouble| self.trouble = Some(trouble.clone())).ok()
    }

    fn wait(&mut self, replies: &mpsc::Receiver<RemoteAnswer>) -> Result<Choice, Silence> {
        loop {
            let left = self.deadline.map_or(Duration::MAX, |deadline| {
                deadline.saturating_duration_since(Instant::now())
            });
            let reply = replies.recv_timeout(left.min(TICK));
            if self.agents_dialog.as_mut().is_some_and(AgentsDialog::is_closed) {
                return Err(Silence::Withdrawn);
            }
            match reply {
                Ok(Ok(choice)) => return Ok(choice),
                Err(RecvTimeoutError::Timeout) if left > TICK => {}
                Ok(Err(trouble)) => self.trouble = trouble.or(self.trouble.take()),
                Err(RecvTimeoutError::Timeout) => return Err(Silence::TimedOut),
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Lost),
            }
        }
    }
}

/// How often the wait looks for an answer in the agent.
const TICK: Duration = Duration::from_millis(100);
const SHOWN: &str = "⏳ Command Confirmation Requested";

impl Person for Askers<'_> {
    fn ask(&mut self, question: &Question) -> Result<Choice, Silence> {
        let (sender, replies) = mpsc::channel();
        let withdrawn = Arc::new(AtomicBool::new(false));
        let call = self.has_phone().then(|| self.call(question, sender.clone(), withdrawn.clone()));
        let call = call.flatten();
        if call.is_none() && self.gate.telegram().notifies(Occasion::Shown) {
            self.gate.telegram().notify(
                &self.gate.message(SHOWN, self.channels).command("Command", &question.command),
            );
        }
        // After an edit there is a second question, which needs a line of its own.
        let is_remote = self.channels.remote && !self.is_local();
        let line = self
            .line
            .take()
            .or_else(|| is_remote.then(|| ApproveClient::open(&self.gate.places))?);
        match &line {
            Some(line) => line.ask(question, move |choice| drop(sender.send(choice.ok_or(None)))),
            None => drop(sender),
        }
        let relay = Relay { deadline: self.deadline, withdrawn: &withdrawn };
        let local = match &mut self.terminal {
            Some(terminal) => Some(terminal.ask_until(question, withdrawn.clone())),
            None => self.channels.relay.then(|| relay.ask(question)),
        };
        let answer = match local {
            None | Some(Err(Silence::Withdrawn)) => self.wait(&replies),
            Some(answer) => answer,
        };
        if let Some(call) = call {
            call.end(match &answer {
                Ok(choice) => outcome_line(choice),
                Err(Silence::TimedOut) => "⌛ Blocked: nobody answered in time",
                Err(Silence::Withdrawn) => "↩️ Answered in the agent",
                Err(_) => "⛔ Blocked",
            });
        }
        answer
    }
}

fn outcome_line(choice: &Choice) -> &'static str {
    match choice {
        Choice::Allow => "✅ Allowed once",
        Choice::SessionCommand | Choice::SessionPrograms => "✅ Allowed for this session",
        Choice::Exact | Choice::Generic(_) | Choice::Trust => "✅ Allowed from now on",
        Choice::Edit(_) => "✏️ Edited in a terminal",
        Choice::Block | Choice::Stop(_) => "⛔ Blocked",
    }
}
