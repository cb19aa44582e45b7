//! What must be known of an agent.

use std::io;
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::{Value, json};

use super::launcher::Launcher;
use super::payload::{HookEvent, Payload};
use super::permissions::Reader;
use super::reply::Reply;
use super::tools::Tool;
use crate::gate::Oversight;
use crate::host::path_in;
use crate::places::{AgentHome, Places, name_of};
use crate::syntax::Shell;

/// [`USUAL`] has a value for each field, so a description gives only what differs.
pub struct Agent {
    pub name: &'static str,

    /// Where it keeps the user's settings.
    pub folder: fn(&Places) -> PathBuf,
    /// Where our hook goes, if not there.
    pub hook_folder: Option<fn(&Places) -> PathBuf>,
    pub project_folder: &'static str,
    pub hook_file: &'static str,
    pub hooks: Hooks,
    /// Its settings file, when that holds nothing.
    pub empty_file: &'static str,
    pub off_switch: Option<OffSwitch>,
    /// What the user must still do after `install`. `{folder}` stands for the hook's folder.
    pub step_left: Option<&'static str>,
    /// What `debug` adds to a self-test that passes.
    pub caveat: &'static str,
    /// If not, `install` leaves it alone unless it is named.
    pub is_tested: bool,
    /// Whether older packages of its own do this gate's job.
    pub has_superseded: bool,
    /// For `import`.
    pub permissions: Option<Reader>,
    /// Where, within its folder, it keeps transcripts that `replay` can read.
    pub transcripts: &'static [&'static str],

    /// Whether a payload is plainly its own, whichever agent's hook was called.
    pub has_sent: fn(&Payload) -> bool,
    /// The names of its tools, with `|` between those that work alike.
    pub tools: &'static [(&'static str, Tool)],
    /// Its users write and name the tools, so a `write` may have nothing to do with files.
    pub has_user_tools: bool,
    /// The project, if it names one.
    pub root: fn(&Payload) -> Option<PathBuf>,
    /// The folder that it was started in.
    pub start: fn(&Payload) -> io::Result<PathBuf>,
    /// The keys with which a shell tool is given a folder to run in.
    pub folder_keys: &'static [&'static str],
    pub shell: fn(&Payload, &Places) -> Shell,

    pub oversight: fn(&Payload, &Rc<Places>) -> Oversight,
    pub asks_on: OwnChannel,
    /// Its hook cannot open a dialog, but can show a code that its model does not get.
    pub takes_codes: bool,
    /// It tells its hook that a call has run.
    pub reports_back: bool,
    pub launcher: Launcher,
    /// The key of its hook's answer that shows the person a line.
    pub notice_key: Option<&'static str>,
    pub reply: fn(Reply, HookEvent) -> Value,
    /// It takes a key that is not its own for a failure, and then runs the command.
    pub minds_foreign_keys: bool,
}

pub enum Hooks {
    /// An entry for the list of each event.
    Entries(fn(&Lines) -> Vec<(&'static str, Value)>),
    /// The source of a whole file, which runs within the agent and calls the hook.
    Plugin(&'static str),
}

/// What an entry is made from.
pub struct Lines {
    /// Shell text that blocks if it fails, for an event on which a verdict hangs.
    pub deciding: String,
    /// Shell text that never holds anything up.
    pub listening: String,
    /// For the tools that are judged.
    pub matcher: String,
}

/// A setting that keeps an agent from running any hook.
pub struct OffSwitch {
    pub pointer: &'static str,
    pub is_off: bool,
    /// The first file that has the setting decides: those in the project, then those in its own folder.
    pub files: [&'static str; 2],
}

/// Where our plugin can put a question to a person.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OwnChannel {
    /// The agent is drawing on its terminal itself.
    None,
    Terminal,
    Relay,
}

pub const USUAL: Agent = Agent {
    name: "",
    folder: |places| places.home.clone(),
    hook_folder: None,
    project_folder: "",
    hook_file: "settings.json",
    hooks: Hooks::Plugin(""),
    empty_file: "{}\n",
    off_switch: None,
    step_left: None,
    caveat: "",
    is_tested: true,
    has_superseded: false,
    permissions: None,
    transcripts: &[],
    has_sent: |_| false,
    tools: PLUGIN_TOOLS,
    has_user_tools: false,
    root: |_| None,
    start: |payload| Ok(payload.cwd.clone()),
    folder_keys: &[],
    shell: |_, _| Shell::Bash,
    oversight: |_, _| Oversight::default(),
    asks_on: OwnChannel::None,
    takes_codes: false,
    reports_back: false,
    launcher: Launcher::None,
    notice_key: None,
    reply: |reply, _| reply.for_plugin(),
    minds_foreign_keys: false,
};

const PLUGIN_TOOLS: &[(&str, Tool)] = &[
    ("bash", Tool::Runs),
    ("powershell", Tool::RunsPowershell),
    ("read|read_file", Tool::Reads),
    ("grep", Tool::Searches),
    ("write", Tool::Writes),
    ("edit|multiedit|multi_edit", Tool::Edits),
    ("apply_patch", Tool::Patches),
];

impl Agent {
    pub fn has_plugin(&self) -> bool {
        matches!(self.hooks, Hooks::Plugin(_))
    }

    pub fn tool(&self, name: &str) -> Option<Tool> {
        let listed = self.tools.iter().find(|(names, _)| names.split('|').any(|own| own == name));
        listed.map(|&(_, tool)| tool)
    }
}

impl PartialEq for Agent {
    fn eq(&self, other: &Agent) -> bool {
        self.name == other.name
    }
}

pub fn moved(home: AgentHome, places: &Places) -> PathBuf {
    path_in(home.variable).unwrap_or_else(|| places.home.join(home.usual))
}

/// The shell at this path, or else the user's own.
pub fn shell_at(program: Option<PathBuf>) -> Shell {
    let program = program.or_else(|| path_in("SHELL")).unwrap_or_default();
    match &*name_of(&program) {
        "bash" => Shell::Bash,
        "zsh" => Shell::Zsh,
        _ => Shell::BashOrZsh,
    }
}

/// The entry for an event that has no tool, and that must hold nothing up.
pub fn event_group(command: &str, timeout: u32) -> Value {
    json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]})
}

/// An entry in the form that Claude Code began and others follow.
pub fn hook_group(command: &str, matcher: &str, timeout: u32, fails_closed: bool) -> Value {
    let mut handler = json!({"type": "command", "command": command, "timeout": timeout});
    if fails_closed {
        handler["onFailure"] = "block".into();
    }
    json!({"matcher": matcher, "hooks": [handler]})
}
