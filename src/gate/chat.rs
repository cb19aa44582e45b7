//! `allow CODE`: how a person says yes in an agent whose hook cannot open a dialog.
//!
//! A model has ways to send chat messages, so the proof is a code that only the person has seen.

use anyhow::Result;

use super::Gate;
use super::answer::{Answer, Outcome};
use super::reports::correct_log;
use super::request::Request;
use crate::ask::{Choice, Missed};
use crate::credentials::mask;
use crate::effect::Kind;
use crate::places::Places;
use crate::store::codes::{Codes, Offer};
use crate::store::log::{Decider, Ending};
use crate::store::session::Session;
use crate::text::{excerpt, visible, visible_line};

/// A longer command is not approved from a few lines on a screen.
const LONGEST_SHOWN: usize = 6000;

/// What a message has brought about.
pub struct Heard {
    pub for_person: String,
    pub for_model: String,
}

impl Gate {
    pub(super) fn may_invite(&self, request: &Request, outcome: &Outcome) -> bool {
        let Outcome::Refused(Answer { missed: Some(_), judgement, .. }) = outcome else {
            return false;
        };
        request.oversight.takes_codes
            && self.session().is_some()
            && judgement.line.len() <= LONGEST_SHOWN
            && judgement.ruled().all(|(_, effect, _)| effect.kind != Kind::Tamper)
            && request.oversight.will_report()
    }

    /// If the code cannot be stored, the refusal stands as it is.
    pub(super) fn invite(&self, answer: &mut Answer, logged: Option<String>) {
        let (Some(session), Some(missed)) = (self.session(), answer.missed.clone()) else { return };
        let command = mask(&answer.judgement.line);
        let offer = Offer {
            missed,
            promise: answer.promise.clone(),
            shown: excerpt(&command, 120),
            logged,
        };
        let Ok(code) = Codes::of(&self.places, &session.id).issue(offer) else { return };
        let (command, place) = (
            visible(&command).replace('\n', "\n  "),
            visible_line(&self.places.show_from_home(&self.places.cwd)),
        );
        answer.headline = "Not run: it needs a person's approval.".into();
        answer.invitation = Some(format!(
            "bash-confirm held this back, in {place}:\n  {command}{}\nTo say yes, send just this message: allow {code}",
            answer.question()
        ));
    }
}

/// `None` unless the whole message is `allow` and something like a code.
pub fn hear(places: &Places, session: &str, message: &str) -> Result<Option<Heard>> {
    let [word, code] = Vec::from_iter(message.split_whitespace().take(3))[..] else {
        return Ok(None);
    };
    if !word.eq_ignore_ascii_case("allow") || !Codes::could_be_one(code) {
        return Ok(None);
    }
    let Some(Offer { missed, promise, shown, logged }) = Codes::of(places, session).redeem(code)?
    else {
        return Ok(Some(Heard {
            for_person: "bash-confirm: that code is wrong, used or expired. Trying the command again brings a new one.".into(),
            for_model: "bash-confirm: that message approved nothing.".into(),
        }));
    };
    let (missed, is_whole) = (Missed::new(places, &missed), promise.is_whole);
    Session::new(session.to_owned(), places).keep(promise)?;
    if is_whole {
        missed.withdraw();
        correct_log(places, logged.as_deref(), Ending::Approved, Decider::Person);
    } else {
        missed.answer(Choice::Allow)?;
    }
    Ok(Some(Heard {
        for_person: format!("bash-confirm: approved {}", visible_line(&shown)),
        for_model: "bash-confirm: the person has approved the command that was held back. Run it again now, exactly as before.".into(),
    }))
}
