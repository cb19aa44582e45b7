//! The one pipeline that every entry point uses. Start with [`Gate::decide`].

mod answer;
mod approvals;
mod askers;
mod chat;
mod confinement;
mod grants;
mod handover;
mod judgement;
mod model_limits;
mod own_catalog;
mod own_processes;
mod pipeline;
mod prompt;
mod question;
mod record;
mod reports;
mod request;
mod saving;
pub mod second_opinion;
mod trust;
mod undoable;

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;

pub use answer::{Answer, Handover, Outcome, Permit};
pub use chat::hear;
pub use judgement::Judgement;
pub use reports::{has_run, turn_has_ended};
pub use request::{
    AgentCall, CallStart, Channels, Context, Oversight, OwnDialog, Request, Restraint, Skipped,
};
pub use saving::Saved;

use crate::analysis::{Part, analyze};
use crate::config::{Config, Settings};
use crate::notify::{Message, Telegram};
use crate::places::Places;
use crate::policy::{Rule, Silenced, Switch};
use crate::store::session::Session;
use crate::store::trust::Trust;
use crate::syntax::Shell;

/// The settings that are in force in one place.
pub struct Gate {
    pub context: Context,
    pub places: Rc<Places>,
    pub config: Config,
    pub settings: Settings,
    session: OnceCell<Option<Session>>,
}

impl Gate {
    pub fn open(context: &Context) -> Result<Gate> {
        Gate::open_in(context, context.places()?)
    }

    pub fn open_in(context: &Context, places: Places) -> Result<Gate> {
        let places = Rc::new(places);
        let config = Config::load(&places, &context.options)?;
        let mut accepted = config.needing_trust();
        if !accepted.is_empty() && !context.options.trust_project {
            accepted = Trust::of(&places).read()?.settings;
        }
        let mut settings = config.settings(&places, &accepted)?;
        let places = settings.policy.places.clone();
        settings.policy.catalog = own_catalog::catalog(&places, context.options.trust_project);
        Ok(Gate { context: context.clone(), places, config, settings, session: OnceCell::new() })
    }

    pub fn session(&self) -> Option<&Session> {
        self.session.get_or_init(|| self.context.session(&self.places)).as_ref()
    }

    pub fn parts_of(&self, line: &str, shell: Shell) -> Vec<Part> {
        analyze(line, shell, &self.places, self.settings.policy.catalog)
    }

    /// False if the settings or the session have switched questions off.
    pub fn is_on(&self) -> Result<bool> {
        let session = self.session().map(|session| session.read()).transpose()?;
        Ok(matches!(self.settings.policy.switch, Switch::On)
            && session.is_none_or(|state| state.silenced == Silenced::None))
    }

    /// For each `allow` rule whose command has a grave effect that the rule leaves out, what to write.
    pub fn idle_rules(&self) -> Vec<String> {
        let rules = self.settings.policy.rules.iter().filter(|rule| rule.value.names_no_effect());
        let line = |rule: &Rule| {
            Some(format!(
                "{} {}",
                rule.command.as_ref()?,
                rule.flag.iter().flat_map(|it| it.split(' ')).next().unwrap_or_default()
            ))
        };
        let judgements = rules.filter_map(|rule| self.judge(&line(&rule.value)?).ok());
        let rulings = judgements.flat_map(|judgement| judgement.decision.rulings.concat());
        Vec::from_iter(BTreeSet::from_iter(rulings.filter_map(|ruling| ruling.near_miss)))
    }

    pub fn telegram(&self) -> Telegram<'_> {
        Telegram::new(&self.settings, &self.places)
    }

    /// The start of a message about this check.
    pub fn message(&self, title: &'static str, channels: &Channels) -> Message {
        Message::new(title)
            .field("Agent", channels.agent.as_deref())
            .field("Session", self.session().map(|session| &*session.id))
            .field("Directory", Some(&self.places.cwd.to_string_lossy()))
    }
}
