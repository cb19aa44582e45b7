//! From a request to its outcome.

use anyhow::Result;

use super::answer::{Answer, Outcome};
use super::confinement::ask_about_shortfall;
use super::handover::{self, Share};
use super::judgement::Judgement;
use super::request::Request;
use super::{Gate, prompt, record, second_opinion};
use crate::analysis::Part;
use crate::policy::{self, Approvals, Verdict};

impl Gate {
    /// Analyse, rule, model, person, record. `check`, `run` and every hook call this.
    pub fn decide(&self, request: &Request) -> Result<Outcome> {
        let mut readings = Vec::new();
        for line in &request.readings {
            let parts = self.analyse(line, request);
            readings.push(self.rule(line, parts, request)?);
        }
        Judgement::strictest_first(&mut readings);

        let share = handover::share_of_agent(request, &readings[0]);
        let answer = if share == Share::All || readings[0].decision.verdict != Verdict::Ask {
            Answer::by_policy(readings.swap_remove(0))
        } else if let Some(answer) = second_opinion::ask(self, request, &mut readings)? {
            answer
        } else {
            prompt::ask(self, request, readings, share == Share::None)?
        };

        let outcome = handover::conclude(self, request, share, answer)?;
        record::record(self, request, &outcome);
        Ok(outcome)
    }

    /// The first two steps alone. Nobody is asked and nothing is recorded, so it permits nothing.
    pub fn judge(&self, line: &str) -> Result<Judgement> {
        let request = Request { shell: self.context.shell, ..Request::default() };
        self.rule(line, self.analyse(line, &request), &request)
    }

    pub(super) fn analyse(&self, line: &str, request: &Request) -> Vec<Part> {
        match &request.files {
            Some(files) => files.parts(&self.places),
            None => self.parts_of(line, request.shell),
        }
    }

    pub(super) fn rule(
        &self,
        line: &str,
        parts: Vec<Part>,
        request: &Request,
    ) -> Result<Judgement> {
        let mut judgement = Judgement::new(self, line, request.shell, parts, &Approvals::default());
        // Most commands are settled by now, without a look at the whitelists or the session.
        if judgement.decision.verdict == Verdict::Ask {
            let approvals = self.approvals(Some(&judgement))?;
            judgement.decision =
                policy::decide(line, &judgement.parts, &self.settings.policy, &approvals);
            judgement.untrusted = self.untrusted_that_would_allow(&judgement, approvals)?;
        }
        if let Some(shortfall) = &request.shortfall {
            ask_about_shortfall(&mut judgement, shortfall);
        }
        Ok(judgement)
    }
}
