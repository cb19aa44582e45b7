//! `if` and `case`. A script is judged for the arguments that it gets, while on the line itself every branch counts.

use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Flow, State, Value, merge};
use crate::effect::Span;
use crate::syntax::{Command, Word};
use crate::text::{is_alphanumeric_or, wildcard};

impl Analyzer<'_> {
    /// After anything opaque, a variable may not hold what it seems to.
    fn goes_by_values(&self, state: &State) -> bool {
        (self.scope.origin.is_some() || state.script_name.is_some()) && !self.report.was_opaque
    }

    pub fn choose(
        &mut self,
        condition: &Command,
        then: &Command,
        otherwise: &Command,
        states: Vec<State>,
    ) -> Flow {
        let outcomes: Vec<_> =
            states.iter().map(|state| self.outcome_of(condition, state)).collect();
        let tested = self.run(condition, states.clone());
        let mut flow = Flow::default();
        for (outcome, branch, reached) in
            [(true, then, tested.succeeded), (false, otherwise, tested.failed)]
        {
            if outcomes.is_empty() || outcomes.iter().any(|it| *it != Some(!outcome)) {
                flow.add(self.branch(branch, reached, &states));
            }
        }
        flow
    }

    /// That of one comparison of two plain words, such as `[ "$1" = all ]`.
    fn outcome_of(&mut self, condition: &Command, state: &State) -> Option<bool> {
        let frame = self.scope.frame.clone();
        let written = |word: &Word| frame.slice(&word.span);
        let (span, left, operator, right) = match condition {
            _ if !self.goes_by_values(state) => return None,
            Command::Sequence(only) if only.len() == 1 => return self.outcome_of(&only[0], state),
            Command::Test { span, operands } => match &operands[..] {
                [(operator, left), (_, right)] => (span, left, operator.as_str(), right),
                _ => return None,
            },
            Command::Simple(simple)
                if !state.functions.contains_key("[") && simple.redirects.is_empty() =>
            {
                match &simple.words[..] {
                    [open, left, operator, right, close]
                        if (written(open), written(close)) == ("[", "]")
                            && written(left).starts_with('"')
                            && !written(right).starts_with('$') =>
                    {
                        (&simple.span, left, written(operator), right)
                    }
                    _ => return None,
                }
            }
            _ => return None,
        };
        let text = frame.slice(span).replace("!=", "");
        if !matches!(operator, "=" | "==" | "!=") || text.contains(['!', '(', '`', '&', '|', '@']) {
            return None;
        }
        let [left, right] = [left, right].map(|word| {
            self.in_part(span.clone(), |this| {
                this.scope.testing = true;
                this.expand_whole(&word.pieces, span, &mut state.clone())
            })
        });
        let is_plain = |word: &&str| word.is_empty() || is_alphanumeric_or("-_:./", word);
        let (left, right) = (left.as_exact().filter(is_plain)?, right.as_exact().filter(is_plain)?);
        (left == right || !left.eq_ignore_ascii_case(right))
            .then_some((left == right) == (operator != "!="))
    }

    pub fn case(
        &mut self,
        head: &Span,
        subject: &Word,
        arms: &[(Vec<Word>, Command)],
        falls_through: bool,
        states: Vec<State>,
    ) -> Flow {
        let mut is_reached = vec![false; arms.len()];
        let states = self.evaluate(head, states, |this, state| {
            let mut value_of =
                |word: &Word| state.perhaps(|state| this.expand_whole(&word.pieces, head, state));
            let subject = value_of(subject);
            let patterns: Vec<Vec<_>> = arms
                .iter()
                .map(|(patterns, _)| patterns.iter().map(&mut value_of).collect())
                .collect();

            let word = subject.as_exact().filter(|_| !falls_through && this.goes_by_values(state));
            for (reached, patterns) in is_reached.iter_mut().zip(&patterns) {
                *reached |=
                    word.is_none_or(|word| patterns.iter().any(|pattern| may_match(pattern, word)));
                if word.is_some_and(|word| {
                    is_alphanumeric_or("-_:.", word)
                        && patterns.iter().any(|it| it.as_exact() == Some(word))
                }) {
                    break;
                }
            }
        });
        let mut states = states.all();
        let mut flow = Flow::either(states.clone());
        for ((_, arm), _) in arms.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached) {
            let after = self.branch(arm, states.clone(), &[]);
            if falls_through {
                merge(&mut states, after.succeeded.iter().chain(&after.failed).cloned());
            }
            flow.add(after);
        }
        flow
    }
}

/// Whether a `case` pattern could match, under any of the shell's options.
fn may_match(pattern: &Value, word: &str) -> bool {
    let plain = pattern.as_exact().filter(|it| is_alphanumeric_or("-_:.*=/ ", it));
    plain.is_none_or(|glob| wildcard(&glob.to_lowercase(), &word.to_lowercase()))
}
