//! The two formats of decision models, which answer with probabilities: Decisions and System One.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value, json};

use super::endpoint::{Endpoint, is_rejection};

const CHOICE: &str = "action";
const YES_OR_NO: &str = "safe";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Decisions,
    SystemOne,
}

pub struct DecisionQuestion {
    pub instructions: &'static str,
    /// Each label with its meaning.
    pub choices: &'static [(&'static str, &'static str)],
    /// For a model that offers no choices: a question whose yes stands for the first label.
    pub yes_or_no: &'static str,
}

/// The endpoint's address is the whole URL.
pub struct DecisionModel {
    pub endpoint: Endpoint,
    pub format: Format,
}

impl DecisionModel {
    /// The chosen label and its probability.
    pub fn ask(
        &self,
        question: &DecisionQuestion,
        state: &Value,
        deadline: Instant,
    ) -> Result<(&'static str, f64)> {
        let post = |asked| self.endpoint.post("", &self.request(state, asked), deadline);
        let reply = post(self.choice(question))?;
        if !is_rejection(&reply) {
            return self.chosen(self.only_answer(&self.endpoint.read(&reply)?, CHOICE)?, question);
        }
        let reply = self.endpoint.read(&post(self.yes_or_no(question))?)?;
        let field = if self.format == Format::Decisions { "probability" } else { "noul" };
        Ok((question.choices[0].0, probability(&self.only_answer(&reply, YES_OR_NO)?[field])?))
    }

    fn request(&self, state: &Value, questions: Value) -> Value {
        let model = &self.endpoint.model;
        match self.format {
            Format::Decisions => {
                json!({"model": model, "input": state.to_string(), "questions": questions})
            }
            Format::SystemOne => json!({"model": model, "state": state, "questions": questions}),
        }
    }

    fn choice(&self, DecisionQuestion { instructions, choices, .. }: &DecisionQuestion) -> Value {
        let choices = choices.iter().copied();
        match self.format {
            Format::Decisions => {
                let choices: Vec<_> = choices
                    .map(|(label, text)| json!({"value": label, "description": text}))
                    .collect();
                json!([{"type": "choice", "name": CHOICE, "instructions": instructions, "choices": choices}])
            }
            Format::SystemOne => {
                let criteria: Map<_, _> =
                    choices.map(|(label, text)| (label.into(), text.into())).collect();
                json!({CHOICE: {"type": "choice", "instructions": instructions, "criteria": criteria}})
            }
        }
    }

    fn yes_or_no(&self, DecisionQuestion { yes_or_no, choices, .. }: &DecisionQuestion) -> Value {
        match self.format {
            Format::Decisions => {
                json!([{"type": "predicate", "name": YES_OR_NO, "instructions": yes_or_no}])
            }
            Format::SystemOne => {
                let criteria = json!({"true": choices[0].1, "false": "Anything else."});
                json!({YES_OR_NO: {"type": "noul", "instructions": yes_or_no, "criteria": criteria}})
            }
        }
    }

    fn only_answer<'r>(&self, reply: &'r Value, name: &str) -> Result<&'r Value> {
        let answers = self.named(&reply["answers"], "name");
        let answer = answers.first().filter(|(given, _)| *given == name && answers.len() == 1);
        let (_, answer) = answer.context("the answer is not to the question that was asked")?;
        ensure!(answer["type"] != "refusal", "the model refused to answer");
        Ok(answer)
    }

    fn chosen(&self, answer: &Value, question: &DecisionQuestion) -> Result<(&'static str, f64)> {
        let mut odds: Vec<(&str, f64)> = Vec::new();
        for (given, entry) in self.named(&answer["probabilities"], "value") {
            let label =
                question.choices.iter().map(|choice| choice.0).find(|&label| label == given);
            let label = label.filter(|label| odds.iter().all(|(seen, _)| seen != label));
            let value =
                if self.format == Format::Decisions { &entry["probability"] } else { entry };
            let label = label.context("a label is repeated or was not offered")?;
            odds.push((label, probability(value)?));
        }
        let chosen = odds.iter().find(|(label, _)| answer["choice"] == *label);
        let &(label, chance) = chosen.context("the chosen label has no probability")?;
        let total: f64 = odds.iter().map(|(_, chance)| chance).sum();
        let agree = total < 1.05 && odds.iter().all(|&(_, other)| other <= chance);
        ensure!(agree, "the probabilities contradict each other or the choice");
        Ok((label, chance))
    }

    /// Decisions lists items that hold their name in `field`, where System One has an object.
    fn named<'v>(&self, items: &'v Value, field: &str) -> Vec<(&'v str, &'v Value)> {
        match (self.format, items) {
            (Format::Decisions, Value::Array(items)) => {
                items.iter().map(|item| (item[field].as_str().unwrap_or_default(), item)).collect()
            }
            (Format::SystemOne, Value::Object(items)) => {
                items.iter().map(|(name, item)| (name.as_str(), item)).collect()
            }
            _ => Vec::new(),
        }
    }
}

fn probability(value: &Value) -> Result<f64> {
    let number = value.as_f64().filter(|number| (0.0..=1.0).contains(number));
    number.context("a probability is not a number from 0 to 1")
}
