//! `approve`: answers, in this terminal, the checks that have none.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::ask::{ApproveServer, Choice, Missed, Pending, Question, Silence, Terminal};
use crate::credentials::mask;
use crate::gate::Context;
use crate::text::excerpt;

pub fn run(context: &Context) -> Result<String> {
    let places = context.places()?;
    let mut terminal = Terminal::open().context("approve needs a terminal, in the foreground")?;
    let server = ApproveServer::open(&places)?;
    // Other checks on this terminal would draw over the questions.
    let _ = terminal.take_turn(&places.state_folder.join("turns"));
    let (mut live, mut missed) =
        (VecDeque::<Pending>::new(), VecDeque::from(Missed::waiting(&places)));
    let mut serve = || -> Result<bool, Silence> {
        live.extend(server.waiting.try_iter());
        missed.retain(|(missed, _)| missed.is_waiting());
        let waiting =
            live.iter().filter(|pending| !pending.withdrawn.load(Ordering::Relaxed)).count()
                + missed.len();
        let queue = (waiting > 1).then(|| format!("{} more waiting.", waiting - 1));
        // A check that is waiting comes before those that have given up.
        if let Some(mut pending) = live.pop_front() {
            pending.question.notes.extend(queue);
            let answer = match pending.withdrawn.load(Ordering::Relaxed) {
                true => Err(Silence::Withdrawn),
                false => terminal.ask_until(&pending.question, pending.withdrawn.clone()),
            };
            match answer {
                Ok(choice) if pending.answer(&choice) => {
                    terminal.print(&summary(verb(&choice), &pending.question))?
                }
                Ok(_) | Err(Silence::Withdrawn) => say_withdrawn(&mut terminal, &pending.question)?,
                Err(silence) => return Err(silence),
            }
        } else if let Some((missed, mut question)) = missed.pop_front() {
            question.notes.push("This found nobody earlier. Your answer counts when the command is tried again, once.".into());
            question.notes.extend(queue);
            let choice = match terminal.ask_until(&question, withdrawal_of(&missed)) {
                Err(Silence::Withdrawn) => {
                    return say_withdrawn(&mut terminal, &question).map(|()| true);
                }
                answer => answer?,
            };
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

fn say_withdrawn(terminal: &mut Terminal, question: &Question) -> Result<(), Silence> {
    terminal.print(&summary("withdrawn", question))?;
    // A key that was meant for that question must not answer the next.
    thread::sleep(Duration::from_millis(700));
    Ok(())
}

/// Set once the question is answered elsewhere, or asked anew.
fn withdrawal_of(missed: &Missed) -> Arc<AtomicBool> {
    let (flag, missed) = (Arc::<AtomicBool>::default(), missed.clone());
    let watched = Arc::downgrade(&flag);
    thread::spawn(move || {
        while let Some(flag) = watched.upgrade() {
            flag.store(!missed.is_waiting(), Ordering::Relaxed);
            drop(flag);
            thread::sleep(Duration::from_millis(100));
        }
    });
    flag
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
