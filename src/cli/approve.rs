//! `approve`: answers, in this terminal, the checks that have none.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::ask::{ApproveServer, Choice, Missed, Question, Silence, Terminal};
use crate::credentials::mask;
use crate::gate::Context;
use crate::text::excerpt;

pub fn run(context: &Context) -> Result<String> {
    let places = context.places()?;
    let mut terminal = Terminal::open().context("approve needs a terminal, in the foreground")?;
    let server = ApproveServer::open(&places)?;
    // Other checks on this terminal would draw over the questions.
    let _ = terminal.take_turn(&places.state_folder.join("turns"));
    let mut missed = Missed::waiting(&places).into_iter();
    let mut serve = || -> Result<bool, Silence> {
        // A check that is waiting comes before those that have given up.
        if let Ok(pending) = server.waiting.try_recv() {
            let answer = match pending.withdrawn.load(Ordering::Relaxed) {
                true => Err(Silence::Withdrawn),
                false => terminal.ask_until(&pending.question, pending.withdrawn.clone()),
            };
            match answer {
                Ok(choice) if pending.answer(&choice) => {
                    terminal.print(&summary(verb(&choice), &pending.question))?
                }
                Ok(_) | Err(Silence::Withdrawn) => {
                    terminal.print(&summary("withdrawn", &pending.question))?;
                    // A key that was meant for that question must not answer the next.
                    std::thread::sleep(Duration::from_millis(700));
                }
                Err(silence) => return Err(silence),
            }
        } else if let Some((missed, mut question)) = missed.find(|(missed, _)| missed.is_waiting())
        {
            question.notes.push("This found nobody earlier. Your answer counts when the command is tried again, once.".into());
            let choice = terminal.ask_until(&question, Arc::default())?;
            let verb = verb(&choice);
            let done = summary(&format!("{verb} when retried"), &question);
            let line = missed.answer(choice).map_or_else(|error| format!("{error:#}"), |()| done);
            terminal.print(&line)?;
        } else {
            return terminal.idle("Waiting for questions. Ctrl-C or q ends this.");
        }
        Ok(true)
    };
    while serve() == Ok(true) {}
    Ok(String::new())
}

fn verb(choice: &Choice) -> &'static str {
    match choice {
        Choice::Block | Choice::Stop(_) => "blocked",
        Choice::Edit(_) => "edited",
        _ => "allowed",
    }
}

fn summary(outcome: &str, question: &Question) -> String {
    format!("{outcome}: {}  ({})", excerpt(&mask(&question.command), 60), question.place)
}
