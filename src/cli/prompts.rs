//! The questions of the subcommands that a person types. The gate's own dialog is in `ask`.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use console::Term;
use dialoguer::{Confirm, Select};
use signal_hook::consts::SIGINT;

use crate::os;
use crate::text::visible;

pub struct Prompts {
    file: File,
    term: Term,
}

impl Prompts {
    /// `None` with no terminal, and in a background job.
    pub fn open() -> Option<Prompts> {
        let file = os::open_terminal().filter(os::is_in_foreground)?;
        // Ctrl-C then ends only the question, so that the cursor can be shown again.
        signal_hook::flag::register(SIGINT, Arc::new(AtomicBool::new(false))).ok()?;
        let term = Term::read_write_pair(file.try_clone().ok()?, file.try_clone().ok()?);
        Some(Prompts { file, term })
    }

    /// Anything but a yes is a no.
    pub fn confirm(&self, text: &str) -> bool {
        // Only the last line is the prompt, so that those above it stay on the screen.
        let text = visible(text);
        let (above, last) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
        let _ = self.term.write_str(above);
        let confirm = Confirm::new().with_prompt(last).default(false).report(false);
        self.ask(|term| confirm.interact_on_opt(term)) == Some(true)
    }

    /// The index of the option that the person picks; `None` if they leave.
    pub fn choose(&self, title: &str, options: &[String]) -> Option<usize> {
        self.term.write_line(title).ok()?;
        let select = Select::new().items(options).default(0);
        self.ask(|term| select.interact_on_opt(term))
    }

    fn ask<T>(&self, prompt: impl FnOnce(&Term) -> dialoguer::Result<Option<T>>) -> Option<T> {
        // A key that was pressed before the question must not answer it.
        os::drop_typed_input(&self.file).ok()?;
        let answer = prompt(&self.term);
        let _ = self.term.show_cursor();
        answer.ok().flatten()
    }
}
