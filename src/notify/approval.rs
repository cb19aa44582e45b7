//! A question with buttons. The worker sends it and reports one press; the check says how it ended.

use std::io::{self, BufRead, BufReader, Write};
use std::process::ChildStdin;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::job::{self, Asking, Button, Job, PATIENCE, record};
use super::message::{self, Message};
use super::presses::Inbox;
use super::telegram::Telegram;
use crate::net::telegram::{self, Failure, Press};

const TICK: Duration = Duration::from_millis(50);

/// A question that is out. Dropping it withdraws the question.
pub struct PendingApproval(Option<ChildStdin>);

impl PendingApproval {
    /// Puts `outcome` in place of the buttons.
    pub fn end(self, outcome: &str) {
        if let Some(mut worker) = self.0 {
            let _ = writeln!(worker, "{outcome}");
        }
    }
}

impl Telegram<'_> {
    /// `answered` is called once, from another thread, with the press or with why there will be none.
    pub fn ask(
        &self,
        message: &Message,
        buttons: Vec<Button>,
        answered: impl FnOnce(Result<Button, String>) + Send + 'static,
    ) -> Result<PendingApproval, String> {
        let bot = self.bot()?;
        let question = Some(Asking { buttons, approvers: self.approvers(&bot)? });
        let job = Job { bot, folder: self.folder.clone(), html: message.html(), question };
        let mut worker = job::dispatch(&job)
            .map_err(|error| format!("the question could not be sent to Telegram: {error}"))?;
        let output = worker.stdout.take();
        thread::spawn(move || {
            let line = output.and_then(|output| BufReader::new(output).lines().next()?.ok());
            let report = line.and_then(|line| serde_json::from_str(&line).ok());
            let ended = || Err("the process that waited for Telegram has ended".into());
            answered(report.unwrap_or_else(ended));
        });
        Ok(PendingApproval(worker.stdin.take()))
    }
}

fn report(answer: Result<Button, String>) {
    if let Ok(line) = serde_json::to_string(&answer) {
        let _ = writeln!(io::stdout(), "{line}");
    }
}

enum News {
    Sent(Result<telegram::ChatMessage, Failure>),
    Trouble(Failure),
    /// The check has ended, with this outcome unless it died.
    Ended(Option<String>),
}

/// The worker's side.
fn attend(job: Job, asking: Asking) -> Result<()> {
    let Job { bot, folder, html, .. } = job;
    let mut inbox =
        Inbox::open(&folder, &bot).inspect_err(|error| report(Err(format!("{error:#}"))))?;
    let (news, latest) = mpsc::channel();
    let ended = news.clone();
    thread::spawn(move || ended.send(News::Ended(io::stdin().lines().next().and_then(Result::ok))));
    let labelled = |button: &Button| (button.label().to_owned(), button.data(&inbox.request));
    let buttons: Vec<_> = asking.buttons.iter().map(labelled).collect();
    let others = inbox.others_waiting();
    let queue = (others > 0).then(|| message::footer(&format!("{others} more waiting")));
    let (sending, sent, text) =
        (bot.clone(), news.clone(), html.clone() + &queue.unwrap_or_default());
    thread::spawn(move || sent.send(News::Sent(sending.send(&text, &buttons, Duration::MAX))));
    inbox.share_polling(bot.clone(), move |failure| drop(news.send(News::Trouble(failure))));

    let (mut message, mut accepted, mut fault) = (None, None, None);
    let outcome = loop {
        match latest.recv_timeout(TICK) {
            Ok(News::Ended(outcome)) => break outcome,
            Ok(News::Sent(Ok(sent))) => message = Some(sent),
            Ok(News::Sent(Err(failure))) => {
                record(&folder, Some(&failure));
                report(Err(failure.to_string()));
                return Ok(());
            }
            Ok(News::Trouble(failure)) => {
                record(&folder, Some(&failure));
                if matches!(failure, Failure::Webhook | Failure::Token) {
                    report(Err(failure.to_string()));
                    fault = Some(format!("⚠️ Cannot be answered here: {failure}"));
                    break None;
                }
            }
            Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {}
        }
        let Some(message) = message.filter(|_| accepted.is_none()) else { continue };
        for press in inbox.take_new() {
            match asking.pressed(&press, message, &inbox.request).filter(|_| accepted.is_none()) {
                Some(button) => {
                    report(Ok(button));
                    accepted = Some(press);
                }
                None => {
                    // On a thread, so that a stranger's presses cannot hold up the owner's.
                    let bot = bot.clone();
                    thread::spawn(move || bot.acknowledge(&press, "This press does not count."));
                }
            }
        }
    };
    drop(inbox);
    let outcome =
        fault.or(outcome).unwrap_or_else(|| "↩️ Withdrawn: the caller is gone".to_owned());
    if let Some(press) = &accepted {
        bot.acknowledge(press, &outcome);
    }
    // A message that is on its way still needs its buttons taken off.
    let on_its_way = || {
        std::iter::from_fn(|| latest.recv_timeout(bot.timeout).ok())
            .take(8)
            .find_map(|news| if let News::Sent(sent) = news { Some(sent.ok()) } else { None })?
    };
    let finish = |message| bot.edit(message, &(html + &message::footer(&outcome)), PATIENCE);
    if let Some(Err(failure)) = message.or_else(on_its_way).map(finish) {
        record(&folder, Some(&failure));
    }
    Ok(())
}

impl Asking {
    /// The button, if this press counts.
    fn pressed(
        &self,
        press: &Press,
        message: telegram::ChatMessage,
        request: &str,
    ) -> Option<Button> {
        let is_valid = self.approvers.contains(&press.from.id)
            && press.message.is_none_or(|pressed| pressed == message);
        self.buttons.iter().copied().find(|button| is_valid && button.data(request) == press.data)
    }
}

/// The worker's own work.
pub fn work() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let mut job: Job = serde_json::from_str(&line)?;
    match job.question.take() {
        Some(asking) => attend(job, asking)?,
        None => record(&job.folder, job.bot.send(&job.html, &[], PATIENCE).err().as_ref()),
    }
    Ok(())
}
