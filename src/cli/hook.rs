//! `hook`: one answer on stdout, whatever happens. Most agents run the command when a hook fails.

use std::io::{self, BufRead, Read, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, anyhow};

use super::context;
use super::input::within_limit;
use super::output::{Exit, warn};
use crate::agents::{Agent, HookEvent, OwnChannel, Payload, Reply, respond, sender_of, worded};
use crate::credentials::mask;
use crate::os::deadline;
use crate::text::visible;

/// The denial for when time runs out: before the payload is read, and then for its sender and event.
static TOO_LATE: [OnceLock<String>; 2] = [const { OnceLock::new() }; 2];

#[derive(clap::Args)]
pub struct Args {
    agent: &'static Agent,
    /// Deny after this long. Keep it below the agent's own time-out for the hook
    #[arg(long, value_name = "SECONDS", default_value_t = 25)]
    deadline: u32,
    /// The event needs no verdict, so say nothing if anything goes wrong
    #[arg(long)]
    listen: bool,
}

pub fn run(Args { agent, deadline, listen }: Args, context: context::Args) -> ! {
    let allowed = Duration::from_secs(deadline.into());
    let late = denial(&anyhow!("there was no decision within {deadline} seconds"));
    let too_late = |sender, event| worded(late.clone().into(), sender, agent, event);
    let (mut sender, mut event) =
        (agent, if listen { HookEvent::AfterTool } else { HookEvent::BeforeTool });
    let attempt = || {
        // A person gets a little less, so that their silence is reported and logged as such.
        let last_answer = Instant::now() + allowed - (allowed / 4).min(Duration::from_secs(5));
        TOO_LATE[0].get_or_init(|| too_late(sender, event));
        let latest = || TOO_LATE.iter().rev().find_map(OnceLock::get).map_or("", String::as_str);
        deadline::say_after(deadline, latest).context("cannot keep the deadline")?;
        let payload = Payload::parse(agent.name, &read_payload(agent)?)?;
        let real = (sender_of(&payload, agent), payload.event);
        if real != (sender, event) {
            (sender, event) = real;
            TOO_LATE[1].get_or_init(|| too_late(sender, event));
        }
        respond(sender, payload, &context.resolve()?, last_answer)
    };
    let result = catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|_| Err(anyhow!("an internal fault")));
    finish(&worded(result.unwrap_or_else(|error| denial(&error).into()), sender, agent, event))
}

fn denial(error: &anyhow::Error) -> Reply {
    let problem = visible(&mask(&format!("{error:#}")));
    Reply::Deny(format!("Not run: bash-confirm could not judge it: {problem}. Tell a person."))
}

fn read_payload(agent: &Agent) -> Result<Vec<u8>> {
    let mut input = Vec::new();
    let read = within_limit(io::stdin().lock(), |source| match agent.asks_on {
        // The lines after the first are the person's answers.
        OwnChannel::Relay => source.read_until(b'\n', &mut input),
        _ => source.read_to_end(&mut input),
    });
    read.context("cannot read the hook's input").map(|_| input)
}

fn finish(answer: &str) -> ! {
    deadline::take();
    let mut stdout = io::stdout().lock();
    if stdout.write_all(answer.as_bytes()).and_then(|()| stdout.flush()).is_err() {
        warn("cannot write the answer; the command must not run");
        process::exit(Exit::Fault as i32);
    }
    process::exit(Exit::Success as i32)
}
