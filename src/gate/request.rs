//! What a caller brings to the gate.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use crate::analysis::FileUse;
use crate::config::Options;
use crate::effect::Obstacle;
use crate::places::Places;
use crate::store::session::Session;
use crate::syntax::Shell;
use crate::{host, os};

/// Where commands will run, and under which options.
#[derive(Clone, Default)]
pub struct Context {
    pub cwd: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub session: Option<String>,
    pub shell: Shell,
    pub options: Options,
}

impl Context {
    pub fn places(&self) -> Result<Places> {
        let Options { config, whitelist, .. } = &self.options;
        let own_files: Vec<_> = config.iter().chain(whitelist).map(PathBuf::as_path).collect();
        host::locate(self.cwd.as_deref(), self.root.as_deref(), &own_files)
    }

    /// The session that was named, or else the terminal's own.
    pub fn session(&self, places: &Places) -> Option<Session> {
        self.session.clone().or_else(os::terminal_session).map(|id| Session::new(id, places))
    }
}

/// One thing to decide on.
#[derive(Default)]
pub struct Request {
    /// The shell text for each way in which the caller may go on to run it.
    pub readings: Vec<String>,
    /// What an agent's file tool is about to touch. It is judged in place of the text.
    pub files: Option<FileUse>,
    pub shell: Shell,
    pub channels: Channels,
    /// What the rm guard's model learns of the session: a file made for it, or else the agent's own.
    pub evidence: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// Why the command cannot be confined as the settings require.
    pub shortfall: Option<String>,
    /// The kernel will hold the command to its verdict.
    pub is_confined: bool,
    /// The caller will ask a model for auto-accept, with its own login.
    pub lends_model: bool,
    pub oversight: Oversight,
    pub call: Option<AgentCall>,
    /// This is a `run` within a confined one.
    pub is_nested: bool,
    /// The pipeline sets these two: that the command is not merely judged, and why saving has failed.
    pub will_run: Cell<bool>,
    pub obstacle: Cell<Option<Obstacle>>,
}

/// One call of an agent's tool, as its several hooks see it.
#[derive(Clone)]
pub struct AgentCall {
    /// The agent's own id for it.
    pub id: Option<String>,
    /// A digest of the tool and its command or path.
    pub input: String,
    /// Tells it from every other call, and is the same for a hook that is wired twice.
    pub name: Option<String>,
    pub is_subagents: bool,
}

impl AgentCall {
    /// What ties the events before and after it together.
    pub fn key(&self) -> &str {
        self.id.as_ref().unwrap_or(&self.input)
    }
}

/// Where a check may ask.
#[derive(Clone, Default)]
pub struct Channels {
    /// On the controlling terminal.
    pub terminal: bool,
    /// In the caller's own interface, by way of the standard streams.
    pub relay: bool,
    /// Through `approve` and Telegram.
    pub remote: bool,
    /// The agent that wants to run the command.
    pub agent: Option<String>,
    /// When the caller stops waiting, if that may be before `promptTimeoutMs`.
    pub deadline: Option<Instant>,
}

impl Channels {
    pub fn everywhere(may_prompt: bool) -> Channels {
        Channels { terminal: may_prompt, remote: may_prompt, ..Channels::default() }
    }
}

/// What the calling agent does about a command by itself. The default is nothing.
#[derive(Default)]
pub struct Oversight {
    /// Finding out may mean reading a transcript, so it waits until a question is there.
    pub restraint: Option<Box<dyn Fn() -> Restraint>>,
    pub dialog: OwnDialog,
    /// It is known to have no person, so an event for its dialog shows nobody anything.
    pub is_headless: bool,
    pub on_allow: Skipped,
    /// Whether it is sure to prompt for these calls, were they left to it.
    pub would_prompt: Option<Box<PromptTest>>,
    /// Whether its hooks for after a call and for the person's messages are wired. That takes reading its settings.
    pub reports_back: Option<Box<dyn Fn() -> bool>>,
    /// It can show the person a line that its model does not get.
    pub takes_codes: bool,
}

/// A program, and the word after it.
pub type CallStart<'a> = (&'a str, Option<&'a str>);
type PromptTest = dyn Fn(&[CallStart]) -> bool;

impl Oversight {
    pub fn will_report(&self) -> bool {
        self.reports_back.as_ref().is_some_and(|is_wired| is_wired())
    }
}

/// What an agent prompts for, refuses or confines when its hook gives no opinion.
pub enum Restraint {
    Nothing,
    AllButNetwork,
    All,
}

/// Whether a hook can have its agent ask a person.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum OwnDialog {
    #[default]
    None,
    /// It is used if nobody else is there, since nobody may be watching it.
    LastResort,
    /// The same, but the agent has a terminal, and runs the command only once a person says yes there.
    Watched,
    /// It opens at once, and the hook is called again to ask elsewhere meanwhile.
    First,
    /// This is that second call.
    Open,
}

/// What an agent leaves out when its hook answers "allow".
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Skipped {
    /// The hook must not say it, or it would make no difference.
    #[default]
    Nothing,
    Prompt,
    /// A model that would have looked at the command.
    Classifier,
}
