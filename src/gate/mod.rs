//! The one pipeline that every entry point uses: settings, effects, verdict, model, person, log.

mod announce;
mod answer;
mod approvals;
mod askers;
mod confinement;
mod judgement;
mod model_limits;
mod prompt;
mod question;
mod second_opinion;
mod trust;

use std::cell::OnceCell;
use std::path::PathBuf;

use anyhow::Result;

pub use answer::Answer;
pub use askers::Reach;
pub use judgement::{Finding, Judgement};
pub use second_opinion::{Review, Reviewed};
pub use trust::Changes;

use crate::config::{Config, Options, Settings};
use crate::effect::Kind;
use crate::places::Places;
use crate::policy::{Approvals, Profile, Verdict, decide};
use crate::store::session::Session;
use crate::store::trust::Trust;
use crate::syntax::Shell;
use crate::{analysis, host, os, preview};

/// What a caller says about where and how a command will run.
#[derive(Clone, Default)]
pub struct Context {
    pub cwd: Option<PathBuf>,
    pub root: Option<PathBuf>,
    pub session: Option<String>,
    pub shell: Shell,
    /// What an agent's file tool is about to touch. It is judged in place of any text.
    pub files: Option<analysis::FileUse>,
    pub options: Options,
    /// What the rm guard's model learns of the session: a file made for it, or else the agent's own.
    pub evidence: Option<PathBuf>,
    pub transcript: Option<PathBuf>,
    /// Why the command cannot be confined as the settings require.
    pub shortfall: Option<String>,
    /// The caller will ask a model for auto-accept, with its own login.
    pub lends_model: bool,
}

impl Context {
    pub fn places(&self) -> Result<Places> {
        let own_files: Vec<_> = self
            .options
            .config
            .iter()
            .chain(&self.options.whitelist)
            .map(PathBuf::as_path)
            .collect();
        host::locate(self.cwd.as_deref(), self.root.as_deref(), &own_files)
    }

    /// The session that was named, or else the terminal's own.
    pub fn session(&self, places: &Places) -> Option<Session> {
        self.session.clone().or_else(os::terminal_session).map(|id| Session::new(id, places))
    }
}

pub struct Gate {
    pub context: Context,
    pub places: Places,
    pub config: Config,
    pub settings: Settings,
    session: OnceCell<Option<Session>>,
}

impl Gate {
    pub fn open(context: &Context) -> Result<Gate> {
        let places = context.places()?;
        let config = Config::load(&places, &context.options)?;
        let mut accepted = config.needing_trust();
        if !accepted.is_empty() && !context.options.trust_project {
            accepted = Trust::of(&places).read()?.settings;
        }
        let settings = config.settings(&places, &accepted)?;
        Ok(Gate { context: context.clone(), places, config, settings, session: OnceCell::new() })
    }

    pub fn session(&self) -> Option<&Session> {
        self.session.get_or_init(|| self.context.session(&self.places)).as_ref()
    }

    /// The policy's verdict on `line`, before any person.
    pub fn judge(&self, line: &str) -> Result<Judgement> {
        let mut judgement = self.judge_with(line, &Approvals::default());
        // Most commands are settled by now, without a look at the whitelists or the session.
        if judgement.decision.verdict == Verdict::Ask {
            let approvals = self.approvals(line)?;
            judgement.decision = decide(line, &judgement.parts, &self.settings.policy, &approvals);
            judgement.untrusted = self.untrusted_that_would_allow(&judgement, approvals)?;
        }
        self.ask_about_shortfall(&mut judgement);
        Ok(judgement)
    }

    /// Whether each effect only reads, or is one that a person has listed or approved.
    pub fn is_read_or_listed(&self, Judgement { line, parts, .. }: &Judgement) -> Result<bool> {
        if parts.iter().flat_map(|part| &part.effects).all(|effect| effect.kind == Kind::Read) {
            return Ok(true);
        }
        let mut policy = self.settings.policy.clone();
        policy.profile.value = Profile::ReadOnly;
        Ok(decide(line, parts, &policy, &self.approvals(line)?).verdict == Verdict::Allow)
    }

    /// The verdict by the settings and these approvals alone.
    pub fn judge_with(&self, line: &str, approvals: &Approvals) -> Judgement {
        let parts = match &self.context.files {
            Some(files) => files.parts(&self.places),
            None => analysis::analyze(line, self.context.shell, &self.places),
        };
        let decision = decide(line, &parts, &self.settings.policy, approvals);
        Judgement {
            line: line.to_owned(),
            parts,
            decision,
            untrusted: None,
            notes: Vec::new(),
            stakes: OnceCell::new(),
        }
    }

    /// Decides on a command and logs it. `readings` are the ways that the caller may go on to run it.
    pub fn check(&self, readings: &[String], reach: &Reach) -> Result<Answer> {
        let judged: Vec<_> = readings.iter().map(|line| self.judge(line)).collect::<Result<_>>()?;
        self.settle(judged, reach).inspect(|answer| self.record(answer, reach))
    }

    /// The first half of `check`, for a caller that may yet hand the question on.
    pub fn settle(&self, mut judged: Vec<Judgement>, reach: &Reach) -> Result<Answer> {
        match judged.iter().map(|judgement| judgement.decision.verdict).max() {
            Some(Verdict::Ask) => match self.settle_by_model(&mut judged)? {
                Some(answer) => Ok(answer),
                None => self.ask(judged, reach),
            },
            _ => Ok(Answer::by_policy(Judgement::strictest(judged))),
        }
    }

    pub fn record(&self, answer: &Answer, reach: &Reach) {
        self.note_script_effects(&answer.judgement);
        self.log(answer);
        self.announce(answer, reach);
    }

    /// What is at stake for each effect of each part. Only a command that asks pays for it.
    pub fn stakes<'j>(&self, judgement: &'j Judgement) -> &'j [Vec<Option<String>>] {
        match judgement.decision.verdict {
            Verdict::Ask => {
                judgement.stakes.get_or_init(|| preview::at_stake(&judgement.parts, &self.places))
            }
            _ => &[],
        }
    }
}
