//! The codes with which a person can allow a refused command in an agent's chat. Only digests are kept.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::session::Promise;
use super::{private, remove_older, seconds_now};
use crate::os;
use crate::places::Places;
use crate::text::digest;

pub const LIFETIME: Duration = Duration::from_secs(30 * 60);
pub const LENGTH: usize = 6;
/// With no look-alikes and no vowels, so that a code is easy to copy and is never a word.
const LETTERS: &[u8] = b"23456789BCDFGHJKMNPQRSTVWXZ";
const MOST_WRONG_GUESSES: u8 = 3;
const MOST_KEPT: usize = 20;

/// What a code allows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Offer {
    /// The key of the question, whose answer serves one retry.
    pub missed: String,
    pub promise: Promise,
    /// The command, masked and shortened.
    pub shown: String,
    pub logged: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Issued {
    digest: String,
    expires: u64,
    wrong_guesses: u8,
    offer: Offer,
}

#[derive(Default, Serialize, Deserialize)]
struct AllIssued {
    codes: Vec<Issued>,
}

impl private::Stored for AllIssued {}

/// Those of one session.
pub struct Codes(PathBuf);

impl Codes {
    pub fn of(places: &Places, session: &str) -> Codes {
        Codes(places.code_store().join(digest(session)).with_extension("json"))
    }

    pub fn could_be_one(word: &str) -> bool {
        word.len() == LENGTH
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && word.bytes().filter(|byte| LETTERS.contains(&byte.to_ascii_uppercase())).count()
                >= LENGTH - 1
    }

    pub fn issue(&self, offer: Offer) -> Result<String> {
        let letter = |byte: &u8| char::from(LETTERS[usize::from(*byte) % LETTERS.len()]);
        let code: String = os::random_bytes()?.iter().take(LENGTH).map(letter).collect();
        let issued = Issued {
            digest: digest(&code),
            expires: seconds_now() + LIFETIME.as_secs(),
            wrong_guesses: 0,
            offer,
        };
        self.0.parent().inspect(|folder| remove_older(folder, LIFETIME));
        private::update(&self.0, |all: &mut AllIssued| {
            all.codes.push(issued);
            all.codes.drain(..all.codes.len().saturating_sub(MOST_KEPT));
        })?;
        Ok(code)
    }

    /// A right code is used up, with any other for the same question. A wrong one counts against them all.
    pub fn redeem(&self, code: &str) -> Result<Option<Offer>> {
        let (wanted, mut found) = (digest(code.to_ascii_uppercase()), None);
        private::update_if_there(&self.0, |AllIssued { codes }: &mut AllIssued| {
            let lasts = |issued: &Issued| {
                issued
                    .expires
                    .checked_sub(seconds_now())
                    .is_some_and(|left| left <= 2 * LIFETIME.as_secs())
            };
            codes.retain(lasts);
            found = codes
                .iter()
                .find(|issued| issued.digest == wanted)
                .map(|issued| issued.offer.clone());
            codes.retain_mut(|issued| match &found {
                Some(offer) => issued.offer.missed != offer.missed,
                None => {
                    issued.wrong_guesses += 1;
                    issued.wrong_guesses < MOST_WRONG_GUESSES
                }
            });
        })?;
        Ok(found)
    }
}
