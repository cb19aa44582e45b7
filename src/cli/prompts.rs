//! The questions of the subcommands that a person types. The gate's own dialog is in `ask`.

use std::fs::File;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use console::Term;
use dialoguer::{Confirm, MultiSelect, Select};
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

    pub fn say(&self, text: &str) {
        let _ = self.term.write_str(&visible(text));
    }

    /// Anything but a yes is a no.
    pub fn confirm(&self, text: &str) -> bool {
        self.agree(text, false) == Some(true)
    }

    /// Enter gives the `usual` answer. `None` if the person leaves.
    pub fn agree(&self, text: &str, usual: bool) -> Option<bool> {
        // Only the last line is the prompt, so that those above it stay on the screen.
        let (above, last) = text.split_at(text.rfind('\n').map_or(0, |at| at + 1));
        self.say(above);
        let confirm = Confirm::new().with_prompt(visible(last)).default(usual);
        self.ask(|term| confirm.interact_on_opt(term))
    }

    /// The indices of the options that the person leaves ticked.
    pub fn choose_several(&self, title: &str, options: &[&str]) -> Option<Vec<usize>> {
        let ticked = options.iter().map(|option| (option, true));
        let select = MultiSelect::new().with_prompt(title).items_checked(ticked);
        self.ask(|term| select.interact_on_opt(term))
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
