//! The dialog: from keys to a choice.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use terminput::KeyCode;

use super::editor::Edited;
use super::layout::Layout;
use super::question::{BLOCK, CHOICES, Choice, Question, STORE_CREDENTIAL, check_pattern};
use super::screen::{Row, Style};
use super::terminal::{KeyPress, Silence, Terminal};
use crate::credentials;
use crate::text::{excerpt, visible};

/// `None` goes back to the choices.
type DialogStep = Result<Option<Choice>, Silence>;

impl Terminal {
    /// Asks, unless `withdrawn` is set first.
    pub fn ask_until(
        &mut self,
        question: &Question,
        withdrawn: Arc<AtomicBool>,
    ) -> Result<Choice, Silence> {
        // Starting afresh drops the keys that were meant for something else.
        self.release();
        self.withdrawn = withdrawn;
        let choice = self.ring().and_then(|()| self.converse(question));
        self.withdrawn = Arc::default();
        self.release();
        choice
    }

    fn converse(&mut self, question: &Question) -> Result<Choice, Silence> {
        let (mut size, mut selected) = (self.size(), question.default_choice());
        let mut layout = Layout::new(question, size);
        let mut scroll = layout.first_scroll(question);
        loop {
            if size != self.size() {
                size = self.size();
                layout = Layout::new(question, size);
            }
            scroll = scroll.min(layout.last_scroll(question));
            self.draw(&layout.rows(question, selected, scroll), None)?;
            let after = |steps: usize| (selected - 1 + steps) % CHOICES + 1;
            let next = |step| {
                (1..=CHOICES).map(|count| after(count * step)).find(|&it| question.offers(it))
            };
            let mut choice = None;
            match self.key()? {
                KeyPress::Plain(KeyCode::Esc) | KeyPress::Control('c' | 'd' | '4') => {
                    choice = Some(Choice::Block)
                }
                KeyPress::Plain(KeyCode::Enter) => choice = self.pick(selected, question)?,
                KeyPress::Plain(KeyCode::Char(digit @ '1'..='9')) => {
                    choice = self.pick(digit as usize - '0' as usize, question)?
                }
                KeyPress::Plain(KeyCode::Char('t')) if !question.untrusted.is_empty() => {
                    choice = self.offer_trust(question)?
                }
                KeyPress::Plain(KeyCode::Down | KeyCode::Tab) => {
                    selected = next(1).unwrap_or(BLOCK)
                }
                KeyPress::Plain(KeyCode::Up) => selected = next(CHOICES - 1).unwrap_or(BLOCK),
                KeyPress::Plain(KeyCode::Left | KeyCode::Right) => {
                    selected = next(CHOICES / 2).unwrap_or(BLOCK)
                }
                KeyPress::Plain(KeyCode::PageDown | KeyCode::Char(' ')) => {
                    scroll += layout.room(question)
                }
                KeyPress::Plain(KeyCode::PageUp | KeyCode::Char('b')) => {
                    scroll = scroll.saturating_sub(layout.room(question))
                }
                KeyPress::Plain(KeyCode::Char('j')) => scroll += 1,
                KeyPress::Plain(KeyCode::Char('k')) => scroll = scroll.saturating_sub(1),
                KeyPress::Plain(KeyCode::Home) => scroll = 0,
                KeyPress::Plain(KeyCode::End) => scroll = usize::MAX,
                _ => {}
            }
            if let Some(choice) = choice {
                return Ok(choice);
            }
        }
    }

    fn pick(&mut self, number: usize, question: &Question) -> DialogStep {
        Ok(match number {
            _ if !question.offers(number) => None,
            1 => Some(Choice::Allow),
            2 => self.may_store(&question.command)?.then_some(Choice::Exact),
            3 => self.edit_patterns(question)?,
            4 => self.edit_command(&question.command)?,
            6 => Some(Choice::SessionCommand),
            7 => Some(Choice::SessionPrograms),
            8 => {
                let heading = [Row::of("What should the agent do instead?", Style::Bold)];
                self.edit_line(&heading, "", |_| Ok(()))?.into_choice(Choice::Stop)
            }
            _ => Some(Choice::Block),
        })
    }

    fn may_store(&mut self, text: &str) -> Result<bool, Silence> {
        Ok(!credentials::holds_any(text) || self.confirm(STORE_CREDENTIAL)?)
    }

    fn edit_patterns(&mut self, question: &Question) -> DialogStep {
        let mut patterns = Vec::new();
        for (proposed, text) in &question.patterns {
            let heading = [Row::of("Always accept commands like ", Style::Bold)
                .and(&excerpt(text, 200), Style::Plain)];
            match self.edit_line(&heading, proposed, |source| check_pattern(source, text))? {
                Edited::Text(pattern) => patterns.push(pattern),
                other => return Ok(other.into_choice(|_| Choice::Block)),
            }
        }
        Ok(self
            .may_store(question.text_spelled_by(&patterns))?
            .then_some(Choice::Generic(patterns)))
    }

    fn edit_command(&mut self, command: &str) -> DialogStep {
        let is_command = |text: &str| {
            if text.trim().is_empty() { Err("The command is empty.".to_owned()) } else { Ok(()) }
        };
        let edited = match command.contains('\n') || visible(command) != command {
            true => self.edit_file(command)?,
            false => {
                self.edit_line(&[Row::of("Edit the command", Style::Bold)], command, is_command)?
            }
        };
        Ok(edited.into_choice(Choice::Edit).filter(|choice| !matches!(choice, Choice::Edit(text) if text == command || is_command(text).is_err())))
    }

    /// Shows all that would be accepted, a screenful at a time, before it asks.
    fn offer_trust(&mut self, question: &Question) -> DialogStep {
        let (columns, height) = self.size();
        let width = columns.saturating_sub(1).max(8);
        let row = |change| Row::of(&format!("  {change}"), Style::Plain).wrapped(width, 4);
        let rows = question.untrusted.iter().flat_map(row);
        let lines: Vec<_> = rows.map(|row| row.render(false)).collect();
        let mut pages = lines.chunks(height.saturating_sub(7).max(1)).peekable();
        while let Some(page) = pages.next() {
            let ask = if pages.peek().is_some() { "There is more. Go on?" } else { "Trust them?" };
            if !self.confirm(&format!(
                "This project's files have changes that you have not accepted:\n{}\n{ask}",
                page.join("\n")
            ))? {
                return Ok(None);
            }
        }
        Ok(Some(Choice::Trust))
    }
}

impl Edited {
    fn into_choice(self, with_text: impl FnOnce(String) -> Choice) -> Option<Choice> {
        match self {
            Edited::Text(text) => Some(with_text(text)),
            Edited::Abandoned => None,
            Edited::Interrupted => Some(Choice::Block),
        }
    }
}
