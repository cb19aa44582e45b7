//! Tells Telegram how a check ended.

use super::{Answer, Gate, Reach};
use crate::credentials::Masker;
use crate::notify::{Event, Message, Telegram};
use crate::store::log::Outcome;

impl Gate {
    pub fn telegram(&self) -> Telegram<'_> {
        Telegram::new(&self.settings, &self.places)
    }

    /// The start of a message about this check.
    pub fn message(&self, title: &'static str, reach: &Reach) -> Message {
        Message::new(title)
            .field("Agent", reach.agent.as_deref())
            .field("Session", self.session().map(|session| &*session.id))
            .field("Directory", Some(&self.places.cwd.to_string_lossy()))
    }

    pub(super) fn announce(&self, answer: &Answer, reach: &Reach) {
        let (event, title) = match answer.outcome {
            Outcome::Allowed => (Event::Allowed, "✅ Command Allowed"),
            Outcome::Blocked => (Event::Blocked, "⛔ Command Blocked"),
            Outcome::Edited => (Event::Modified, "✏️ Command Modified"),
            Outcome::Deferred => return,
        };
        if !self.telegram().notifies(event) {
            return;
        }
        let (message, line) = (self.message(title, reach), &answer.judgement.line);
        self.telegram().notify(&match answer
            .original
            .as_ref()
            .filter(|_| answer.outcome == Outcome::Edited)
        {
            Some(original) => message.command("Original", original).command("Modified", line),
            None => message
                .command("Command", line)
                .about("Reason", &Masker::for_quotes_from(line).mask(&answer.headline)),
        });
    }
}
