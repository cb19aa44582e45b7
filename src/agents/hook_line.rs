//! The shell text by which an agent calls the gate: writing it, and reading one that is there.

use crate::syntax::{self, Command, Simple};
use crate::text::shell_quote;

pub const PROGRAM: &str = "bash-confirm";
/// In seconds. The agent runs the command when its time-out passes, so our deadline comes first.
pub const AGENT_TIMEOUT: u32 = 600;
/// For an event on which no verdict hangs.
pub const EVENT_TIMEOUT: u32 = 30;
const DEADLINE: u32 = AGENT_TIMEOUT - 10;
/// Exit code 2 with a message blocks in every agent, which a crash or a missing program does not.
const OR_BLOCK: &str = "|| sh -c 'echo bash-confirm failed or is not on PATH: install it, or take its hook out of the agent settings >&2; exit 2'";
const OR_GO_ON: &str = "|| true";
/// As version 0.1.0 wrote it.
const OR_BLOCK_TERSELY: &str = "|| sh -c 'echo bash-confirm failed >&2; exit 2'";
const LISTEN: &str = "--listen";
const LISTENING_DEADLINE: u32 = EVENT_TIMEOUT - 20;

/// What a user has added to the line, as they wrote it: `A=1` and `--profile guard` in
/// `A=1 bash-confirm hook claude --profile guard`.
#[derive(Clone, Default)]
pub struct HookLine {
    assignments: Vec<String>,
    options: Vec<String>,
    deadline: Option<u32>,
}

impl HookLine {
    /// `None` unless `text` does nothing but call `program`, or another copy of it, as the agent's hook.
    pub fn read(text: &str, program: &str, agent: &str) -> Option<HookLine> {
        let is_listening = text.contains(LISTEN);
        let endings =
            [OR_BLOCK, OR_BLOCK_TERSELY].into_iter().chain(is_listening.then_some(OR_GO_ON));
        let text = endings.filter_map(|ending| text.strip_suffix(ending)).next().unwrap_or(text);
        let script = Command::Sequence(syntax::parse(text).collect());
        let call = only_call(&script).filter(|call| call.redirects.is_empty())?;
        let mut words = call.words.iter().map(|word| &text[word.span.clone()]);
        let name_in = |word: &'_ str| {
            word.trim_end_matches(['\'', '"']).rsplit(['/', '\'', '"']).next() == Some(PROGRAM)
        };
        words.next().filter(|first| *first == shell_quote(program) || name_in(first))?;
        let assignments = call.assignments.iter().map(|it| text[it.span.clone()].to_owned());
        let mut line = HookLine { assignments: assignments.collect(), ..HookLine::default() };
        let mut expected = ["hook", agent].into_iter().peekable();
        while let Some(word) = words.next() {
            if let Some(attached) = word.strip_prefix("--deadline") {
                line.deadline = attached.strip_prefix('=').or_else(|| words.next())?.parse().ok();
            } else if word != LISTEN && expected.next_if_eq(&word).is_none() {
                line.options.push(word.to_owned());
            }
        }
        line.deadline = line.deadline.filter(|_| !is_listening);
        expected.next().is_none().then_some(line)
    }

    pub fn deciding(&self, program: &str, agent: &str) -> String {
        let deadline = self.deadline.map_or(DEADLINE, |own| own.min(DEADLINE));
        self.write(format!("{} hook {agent} --deadline {deadline}", shell_quote(program)), OR_BLOCK)
    }

    pub fn listening(&self, program: &str, agent: &str) -> String {
        self.write(
            format!(
                "{} hook {agent} {LISTEN} --deadline {LISTENING_DEADLINE}",
                shell_quote(program)
            ),
            OR_GO_ON,
        )
    }

    fn write(&self, call: String, ending: &str) -> String {
        [&self.assignments[..], &[call], &self.options, &[ending.to_owned()]].concat().join(" ")
    }
}

fn only_call(command: &Command) -> Option<&Simple> {
    match command {
        Command::Simple(call) => Some(call),
        Command::Sequence(commands) if commands.len() == 1 => only_call(&commands[0]),
        _ => None,
    }
}
