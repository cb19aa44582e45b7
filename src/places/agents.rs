//! The files that decide whether an agent calls the gate, and those that make it run commands without asking.

use std::path::{Path, PathBuf};

use super::{HOOK_FOLDERS, Places, lies_in, lowered};

/// Our project files, and those that wire, switch off or replace an agent's hook.
const GATE_PATHS: &str = "
    .pi/settings.json .pi/bash-confirm-whitelist.json .pi/bash-confirm .pi/extensions .pi/agent/settings.json
    .pi/agent/extensions .claude/settings.json .claude/settings.local.json .claude/hooks .codex/hooks.json
    .codex/config.toml .codex/rules .gemini/settings.json .gemini/.env .gemini/policies .copilot/hooks
    .copilot/config.json .copilot/settings.json .github/hooks .github/copilot/settings.json
    .github/copilot/settings.local.json .cursor/hooks.json .opencode/plugins .opencode/plugin .opencode/tools
    .opencode/tool .config/opencode opencode.json opencode.jsonc etc/claude-code etc/gemini-cli etc/codex
    bin/bash-confirm bash_confirm.py";

/// Servers that an agent starts, and prompts that can hold shell commands or hooks.
const RUN_BY_AGENTS: &str = "
    .mcp.json .claude.json .claude/skills .claude/commands .claude/agents .claude/plugins .gemini/commands
    .gemini/agents .gemini/extensions .copilot/mcp-config.json .copilot/agents .copilot/extensions .github/mcp.json
    .github/agents .github/extensions .cursor/mcp.json .opencode/commands .opencode/command .pi/mcp.json";

/// A folder under the home folder that a variable can move.
#[derive(Clone, Copy)]
pub struct AgentHome {
    pub variable: &'static str,
    pub usual: &'static str,
}

impl AgentHome {
    pub const CLAUDE: AgentHome = AgentHome { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" };
    pub const CODEX: AgentHome = AgentHome { variable: "CODEX_HOME", usual: ".codex" };
    pub const COPILOT: AgentHome = AgentHome { variable: "COPILOT_HOME", usual: ".copilot" };
    pub const GEMINI: AgentHome = AgentHome { variable: "GEMINI_CLI_HOME", usual: "" };
    pub const PI: AgentHome = AgentHome { variable: "PI_CODING_AGENT_DIR", usual: ".pi/agent" };
    /// opencode's folder lies in this one, which all programs share.
    pub const SHARED: AgentHome = AgentHome { variable: "XDG_CONFIG_HOME", usual: ".config" };

    /// Where the agent's guarded files are when its folder is `moved`.
    pub fn guarded_in(self, moved: &Path) -> impl Iterator<Item = PathBuf> {
        let inner =
            guarded().filter_map(move |listed| Path::new(listed).strip_prefix(self.usual).ok());
        inner.map(|inner| moved.join(inner))
    }
}

pub const AGENT_HOMES: [AgentHome; 6] = [
    AgentHome::CLAUDE,
    AgentHome::CODEX,
    AgentHome::COPILOT,
    AgentHome::GEMINI,
    AgentHome::PI,
    AgentHome::SHARED,
];

fn guarded() -> impl Iterator<Item = &'static str> {
    [GATE_PATHS, RUN_BY_AGENTS].into_iter().flat_map(str::split_ascii_whitespace)
}

pub fn is_run_by_agent(path: &Path) -> bool {
    lies_in(RUN_BY_AGENTS, &lowered(path))
}

impl Places {
    fn own_paths(&self) -> Vec<PathBuf> {
        let agent = ["settings.json", "extensions"].map(|name| self.agent_folder.join(name));
        let folders = [self.config_folder.clone(), self.state_folder.clone()];
        let binary = self.binary.map(|binary| binary.as_slice()).unwrap_or_default();
        [&folders, &agent, binary, &self.own_files].concat()
    }

    /// Whether changing `path` changes the gate or an agent's hook.
    pub fn is_gate(&self, path: &Path) -> bool {
        lies_in(GATE_PATHS, &lowered(path))
            || self.own_paths().iter().any(|own| path.starts_with(own))
    }

    /// The gate's paths that would lie within `folder`.
    pub fn gate_paths_in(&self, folder: &Path) -> Vec<PathBuf> {
        let below = GATE_PATHS
            .split_whitespace()
            .filter(|listed| listed.starts_with('.'))
            .flat_map(|listed| {
                let splits =
                    listed.match_indices('/').map(|(at, _)| (&listed[..at], &listed[at + 1..]));
                splits
                    .filter(|(start, _)| folder.ends_with(start))
                    .map(|(_, rest)| folder.join(rest))
            });
        below.chain(self.own_paths().into_iter().filter(|own| own.starts_with(folder))).collect()
    }

    /// The gate's own paths, and the project's settings, hook settings and tracked git hooks.
    pub fn protected_paths(&self) -> Vec<PathBuf> {
        let hooks = HOOK_FOLDERS.split_whitespace().filter(|name| *name != ".git");
        let listed: Vec<_> = guarded().chain(hooks).collect();
        let others = self.roots.iter().chain(self.other_worktrees());
        // The project's own repository is guarded in more detail, even from a linked worktree.
        let marks = self.roots.iter().map(|folder| folder.join(".git"));
        let folders = others.chain([&self.root]);
        let in_project = folders.flat_map(|folder| listed.iter().map(|name| folder.join(name)));
        in_project.chain(marks).chain(self.own_paths()).collect()
    }

    /// Each folder in which an agent or the gate looks, with the paths that it looks for there.
    pub fn guarded_by_folder(&self) -> [(&Path, Vec<&'static str>); 4] {
        [
            (&self.root, guarded().collect()),
            (&self.home, guarded().collect()),
            (&self.config_folder, vec!["settings.json", "whitelist.json"]),
            (&self.agent_folder, vec!["settings.json", "extensions"]),
        ]
    }
}
