//! What a person is asked, and what they can answer.

use serde::{Deserialize, Serialize};

use super::terminal::Silence;
use crate::credentials;
use crate::effect::{Kind, Span};
use crate::policy::Pattern;

/// One thing that the command does and that needs the person.
#[derive(Serialize, Deserialize)]
pub struct Concern {
    pub kind: Kind,
    pub summary: String,
    /// The words that cause it.
    pub spans: Vec<Span>,
    /// What is at stake, and why nothing allows it already.
    pub details: Vec<String>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Question {
    pub command: String,
    /// The working directory with its branch, and for another terminal, who asks.
    pub place: String,
    pub concerns: Vec<Concern>,
    /// Whether an exact entry would spare this question next time.
    pub can_whitelist: bool,
    /// The proposed patterns, each with the text that it must match; none if they would not help.
    pub patterns: Vec<(String, String)>,
    pub can_edit: bool,
    pub can_approve_for_session: bool,
    /// What choice 7 allows for the session, in words; none if that would not help.
    #[serde(default)]
    pub scopes: Vec<String>,
    /// What the project's files hold that is not accepted yet, when it would allow the command.
    pub untrusted: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    Allow,
    Exact,
    Generic(Vec<String>),
    Edit(String),
    Block,
    SessionCommand,
    SessionPrograms,
    Stop(String),
    Trust,
}

pub trait Person {
    fn ask(&mut self, question: &Question) -> Result<Choice, Silence>;
}

/// The fixed numbers of the choices, from 1.
pub const CHOICES: usize = 8;
pub const ALLOW: usize = 1;
pub const BLOCK: usize = 5;
pub const SCOPE: usize = 7;

pub const STORE_CREDENTIAL: &str = "This holds a credential, and the whitelist is a file that usually gets committed.\nStore it anyway?";

/// Whether an edited pattern still serves for `text`, and if not, why.
pub fn check_pattern(source: &str, text: &str) -> Result<(), String> {
    let pattern = Pattern::new(source);
    pattern.compile().map_err(|problem| format!("This is not a valid pattern: {problem}"))?;
    let matches = pattern.match_end(text).is_ok_and(|end| end > Some(0));
    if matches { Ok(()) } else { Err("This does not match the command.".to_owned()) }
}

impl Question {
    /// The text whose credential one of the edited patterns spells out, or else nothing.
    pub fn text_spelled_by(&self, edited: &[String]) -> &str {
        // A pattern spells a credential with escapes, so what counts is whether it still matches without it.
        let holder = self.patterns.iter().zip(edited).find(|((_, text), pattern)| {
            Pattern::new(*pattern).occurs_in(&credentials::mask(text)) != Ok(true)
        });
        holder.map_or("", |((_, text), _)| text)
    }

    pub fn offers(&self, number: usize) -> bool {
        match number {
            2 => self.can_whitelist,
            3 => !self.patterns.is_empty(),
            4 => self.can_edit,
            6 => self.can_approve_for_session,
            7 => !self.scopes.is_empty(),
            _ => (1..=CHOICES).contains(&number),
        }
    }

    pub fn label(&self, number: usize) -> String {
        let scopes = match &self.scopes[..] {
            [] => "commands like this".to_owned(),
            scopes => scopes.join(", "),
        };
        match number {
            1 => "Allow".into(),
            2 => "Always Accept (Exact)".into(),
            3 => "Always Accept (Generic)".into(),
            4 => "Edit".into(),
            5 => "Block".into(),
            6 => "Allow this command for this session".into(),
            7 => format!("Allow {scopes} for this session"),
            _ => "Stop, and tell the agent what to do instead".into(),
        }
    }

    /// Where the cursor starts.
    pub fn default_choice(&self) -> usize {
        if self.concerns.iter().any(|concern| concern.kind.has_stakes()) { BLOCK } else { ALLOW }
    }
}
