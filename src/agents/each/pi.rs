//! pi.

use crate::agents::description::{Agent, Hooks, OwnChannel, USUAL};
use crate::agents::launcher::Launcher;
use crate::host;
use crate::places::{PROJECT_SETTINGS, Places};
use crate::syntax::Shell;

pub static AGENT: Agent = Agent {
    name: "pi",
    folder: |places| places.agent_folder.clone(),
    project_folder: ".pi",
    transcripts: &["sessions"],
    hook_file: "extensions/bash-confirm-gate.ts",
    hooks: Hooks::Plugin(include_str!("../plugins/pi.ts")),
    has_superseded: true,
    shell: |_, places| if has_own_shell(places) { Shell::BashOrZsh } else { Shell::Bash },
    asks_on: OwnChannel::Relay,
    launcher: Launcher::Prefix,
    notice_key: Some("notice"),
    ..USUAL
};

fn has_own_shell(places: &Places) -> bool {
    let files = [places.agent_folder.join("settings.json"), places.root.join(PROJECT_SETTINGS)];
    let mut texts = files.iter().filter_map(|file| host::read_text(file, 16 << 20));
    texts.any(|text| text.contains("\"shellPath\""))
}
