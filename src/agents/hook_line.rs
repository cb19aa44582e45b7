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
const OR_BLOCK: &str = "|| sh -c 'echo bash-confirm failed >&2; exit 2'";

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
        let text = text.strip_suffix(OR_BLOCK).unwrap_or(text);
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
            } else if expected.next_if_eq(&word).is_none() {
                line.options.push(word.to_owned());
            }
        }
        expected.next().is_none().then_some(line)
    }

    pub fn write(&self, program: &str, agent: &str) -> String {
        let deadline = self.deadline.map_or(DEADLINE, |own| own.min(DEADLINE));
        let call = format!("{} hook {agent} --deadline {deadline}", shell_quote(program));
        [&self.assignments[..], &[call], &self.options, &[OR_BLOCK.to_owned()]].concat().join(" ")
    }
}

fn only_call(command: &Command) -> Option<&Simple> {
    match command {
        Command::Simple(call) => Some(call),
        Command::Sequence(commands) if commands.len() == 1 => only_call(&commands[0]),
        _ => None,
    }
}
