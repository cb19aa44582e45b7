//! ConnectOnion, a library for writing agents in Python.

use crate::agents::description::{Agent, Hooks, OwnChannel, USUAL};

pub static AGENT: Agent = Agent {
    name: "connectonion",
    folder: |places| places.home.join(".co"),
    hook_folder: Some(|places| places.config_folder.join("python")),
    hook_file: "bash_confirm.py",
    hooks: Hooks::Plugin(include_str!("../plugins/bash_confirm_plugin.py")),
    step_left: Some(
        "With {folder} on PYTHONPATH: `from bash_confirm import gate`, then `Agent(..., plugins=[gate()])`.",
    ),
    has_user_tools: true,
    folder_keys: &["cwd", "directory"],
    asks_on: OwnChannel::Terminal,
    ..USUAL
};
