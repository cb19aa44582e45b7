//! The dialog in a caller's own interface: prompts go out on stdout as lines of JSON, and each is
//! answered by a line on stdin. The caller shows text and lists, and knows nothing of the choices.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::layout::TITLE;
use super::question::{CHOICES, Choice, Question, STORE_CREDENTIAL, check_pattern};
use super::terminal::Silence;
use crate::text::{excerpt, visible, visible_line};
use crate::{credentials, os};

const TRUST: &str = "Trust this project's files";
/// How often the wait looks for an answer from elsewhere.
const TICK: Duration = Duration::from_millis(100);

pub struct Relay<'a> {
    pub deadline: Option<Instant>,
    pub withdrawn: &'a AtomicBool,
}

/// `None` goes back to the choices.
type RelayStep = Result<Option<Choice>, Silence>;

impl Relay<'_> {
    pub fn ask(&self, question: &Question) -> Result<Choice, Silence> {
        // Such a list has no cursor to place, so the default comes first.
        let mut numbers: Vec<_> = (1..=CHOICES).filter(|&number| question.offers(number)).collect();
        numbers.sort_by_key(|&number| number != question.default_choice());
        let label = |number: &usize| visible_line(&format!("{number} {}", question.label(*number)));
        let mut options: Vec<_> = numbers.iter().map(label).collect();
        options.extend((!question.untrusted.is_empty()).then(|| TRUST.to_owned()));
        loop {
            let choice = match self.select(&describe(question), &options)? {
                None => Some(Choice::Block),
                Some(index) if index == numbers.len() => {
                    let changes = format!("{TRUST}?\n{}", question.untrusted.join("\n"));
                    self.confirm(&changes)?.then_some(Choice::Trust)
                }
                Some(index) => self.pick(numbers[index], question)?,
            };
            if let Some(choice) = choice {
                return Ok(choice);
            }
        }
    }

    fn pick(&self, number: usize, question: &Question) -> RelayStep {
        Ok(match number {
            1 => Some(Choice::Allow),
            2 => self.may_store(&question.command)?.then_some(Choice::Exact),
            3 => self.edit_patterns(question)?,
            4 => {
                let shown = visible(&question.command);
                let edited = self.edit("Edit the command", &shown)?;
                edited.filter(|text| *text != shown && !text.trim().is_empty()).map(Choice::Edit)
            }
            6 => Some(Choice::SessionCommand),
            7 => Some(Choice::SessionPrograms),
            8 => self.edit("What should the agent do instead?", "")?.map(Choice::Stop),
            _ => Some(Choice::Block),
        })
    }

    fn edit_patterns(&self, question: &Question) -> RelayStep {
        let mut patterns = Vec::new();
        for (proposed, text) in &question.patterns {
            let (mut pattern, mut problem) = (proposed.clone(), Some(String::new()));
            while let Some(note) = problem {
                let title = format!("Always accept commands like {}\n{note}", excerpt(text, 200));
                let Some(edited) = self.edit(title.trim_end(), &pattern)? else { return Ok(None) };
                problem = check_pattern(&edited, text).err();
                pattern = edited;
            }
            patterns.push(pattern);
        }
        Ok(self
            .may_store(question.text_spelled_by(&patterns))?
            .then_some(Choice::Generic(patterns)))
    }

    fn may_store(&self, text: &str) -> Result<bool, Silence> {
        Ok(!credentials::holds_any(text) || self.confirm(STORE_CREDENTIAL)?)
    }

    fn confirm(&self, title: &str) -> Result<bool, Silence> {
        Ok(self.select(title, &["No".into(), "Yes".into()])? == Some(1))
    }

    fn select(&self, title: &str, options: &[String]) -> Result<Option<usize>, Silence> {
        let answer = self.prompt(json!({"title": visible(title), "options": options}))?;
        Ok(answer.and_then(|answer| options.iter().position(|option| *option == answer)))
    }

    fn edit(&self, title: &str, text: &str) -> Result<Option<String>, Silence> {
        self.prompt(json!({"title": visible(title), "text": text}))
    }

    /// `None` if the person left it.
    fn prompt(&self, prompt: Value) -> Result<Option<String>, Silence> {
        Ok(self.exchange("prompt", prompt)?.as_str().map(str::to_owned))
    }

    /// Sends one message and waits for its answer. A late answer to an earlier one is dropped.
    pub fn exchange(&self, kind: &str, message: Value) -> Result<Value, Silence> {
        static SENT: AtomicUsize = AtomicUsize::new(0);
        let id = SENT.fetch_add(1, Ordering::Relaxed);
        writeln!(io::stdout(), "{}", json!({"id": id, kind: message}))?;
        loop {
            let mut reply = self.next_line()?;
            if reply["id"] == id {
                return Ok(reply["answer"].take());
            }
        }
    }

    fn next_line(&self) -> Result<Value, Silence> {
        while !os::wait_readable(io::stdin(), Instant::now() + TICK)? {
            if self.withdrawn.load(Ordering::Relaxed) {
                return Err(Silence::Withdrawn);
            } else if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(Silence::TimedOut);
            }
        }
        let mut line = String::new();
        io::stdin().read_line(&mut line)?;
        serde_json::from_str(&line).map_err(|_| Silence::Lost)
    }
}

fn describe(question: &Question) -> String {
    let command = question.command.replace('\n', "\n  ");
    let mut text = format!("{TITLE}  {}\n\n  {command}\n", question.place);
    for concern in &question.concerns {
        text += &format!("\n{}: {}", concern.kind, visible_line(&concern.summary));
        text.extend(concern.details.iter().map(|detail| format!("\n  {}", visible_line(detail))));
    }
    text.extend(question.notes.iter().map(|note| format!("\n\n{note}")));
    text
}
