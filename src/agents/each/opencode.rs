//! opencode.

use crate::agents::description::{Agent, Hooks, USUAL, moved, shell_at};
use crate::agents::launcher::Launcher;
use crate::agents::permissions;
use crate::places::AgentHome;

pub static AGENT: Agent = Agent {
    name: "opencode",
    folder: |places| moved(AgentHome::SHARED, places).join("opencode"),
    project_folder: ".opencode",
    permissions: Some(permissions::opencode::read),
    hook_file: "plugins/bash-confirm.ts",
    hooks: Hooks::Plugin(include_str!("../plugins/opencode.ts")),
    folder_keys: &["workdir"],
    shell: |payload, _| shell_at(payload.shell.clone()),
    takes_codes: true,
    reports_back: true,
    launcher: Launcher::OwnShell,
    notice_key: Some("notice"),
    ..USUAL
};
