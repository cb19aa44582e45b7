//! The files in which runners keep a table of tasks. Lists are strings with spaces between the items.

use serde_json::Value;

use crate::text::is_listed;

#[derive(Clone, Copy)]
pub struct Format {
    /// The programs that read it.
    pub(super) runners: &'static str,
    pub files: &'static str,
    /// Whether tasks are also looked for above the nearest such file.
    pub inherits: bool,
    /// Whether its lines run in the top folder of the workspaces, and not beside the file.
    pub runs_at_top: bool,
    /// Where the tasks are, with `/` between keys and `*` for any key.
    pub(super) tables: &'static str,
    /// The keys that hold shell lines, those that hold one command's words, and those that name other tasks.
    pub(super) lines: &'static str,
    pub(super) words: &'static str,
    pub(super) calls: &'static str,
    /// Whether a task that is just a list names other tasks.
    pub(super) lists_calls: bool,
    /// The command that runs another task. `%` is this file.
    pub(super) rerun: &'static str,
    /// The tasks that run before and after the one that `%` stands for.
    pub(super) around: &'static str,
    /// The runner's own commands, each with the tasks that it runs.
    pub(super) stages: &'static [(&'static str, &'static str)],
    /// What the start of a line stands for.
    pub(super) prefixes: &'static [(&'static str, &'static str)],
    /// Whether `{{…}}` is filled in.
    pub(super) has_templates: bool,
    /// Whether a task's arguments are added to its last line.
    pub(super) appends: bool,
}

const USUAL: Format = Format {
    runners: "",
    files: "pyproject.toml",
    inherits: false,
    runs_at_top: false,
    tables: "tasks",
    lines: "cmd",
    words: "",
    calls: "",
    lists_calls: false,
    rerun: "",
    around: "",
    stages: &[],
    prefixes: &[],
    has_templates: false,
    appends: true,
};

#[rustfmt::skip]
static FORMATS: [Format; 16] = [
    Format {
        runners: "npm deno turbo nx lerna", files: "package.json", tables: "scripts wireit", lines: "command", calls: "dependencies", rerun: "npm run", around: "pre% post%",
        stages: &[("install", "install prepare"), ("rebuild", "install prepare"), ("pack", "pack prepare"), ("version", "version"), ("restart", "restart stop start")],
        ..USUAL
    },
    Format { runners: "turbo", files: "turbo.json turbo.jsonc", tables: "tasks pipeline", calls: "dependsOn with", rerun: "turbo run", ..USUAL },
    Format { runners: "nx", files: "project.json nx.json", runs_at_top: true, tables: "targets targetDefaults", lines: "command commands options", calls: "dependsOn target", rerun: "nx run-many -t", ..USUAL },
    Format { runners: "deno", files: "deno.json deno.jsonc", lines: "command", calls: "dependencies", rerun: "deno task", ..USUAL },
    Format {
        runners: "composer", files: "composer.json", tables: "scripts",
        stages: &[("install", "pre-install-cmd pre-autoload-dump post-autoload-dump post-install-cmd")],
        prefixes: &[("@php ", "php "), ("@composer ", "composer "), ("@putenv ", "export "), ("@", "composer run ")],
        ..USUAL
    },
    Format {
        runners: "task go-task",
        files: "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml Taskfile.dist.yml taskfile.dist.yml Taskfile.dist.yaml taskfile.dist.yaml",
        lines: "cmds cmd defer status preconditions sh if", calls: "deps task", rerun: "task -t %", has_templates: true, appends: false,
        ..USUAL
    },
    Format {
        runners: "mise", files: "mise.local.toml .mise.local.toml mise.toml .mise.toml mise/config.toml .mise/config.toml .config/mise.toml .config/mise/config.toml",
        inherits: true, lines: "run file", calls: "depends depends_post task tasks", rerun: "mise run", has_templates: true,
        ..USUAL
    },
    Format { runners: "poe", files: "pyproject.toml poe_tasks.toml", tables: "tool/poe/tasks tasks", lines: "cmd shell switch control", calls: "sequence parallel ref deps", lists_calls: true, rerun: "poe", ..USUAL },
    Format { runners: "pdm", tables: "tool/pdm/scripts", lines: "shell", words: "cmd", calls: "composite", rerun: "pdm run", around: "pre_% post_%", ..USUAL },
    Format { runners: "rye", tables: "tool/rye/scripts", lines: "", words: "cmd", calls: "chain", rerun: "rye run", ..USUAL },
    Format { runners: "hatch", files: "pyproject.toml hatch.toml", tables: "tool/hatch/envs/*/scripts envs/*/scripts", prefixes: &[("- ", "")], ..USUAL },
    Format {
        runners: "pixi", files: "pixi.toml pyproject.toml", tables: "tasks feature/*/tasks target/*/tasks tool/pixi/tasks tool/pixi/feature/*/tasks",
        lines: "", words: "cmd", calls: "depends-on depends_on task", rerun: "pixi run", has_templates: true,
        ..USUAL
    },
    Format { runners: "pipenv", files: "Pipfile", tables: "scripts", ..USUAL },
    Format { runners: "task", tables: "tool/taskipy/tasks", around: "pre_% post_%", ..USUAL },
    Format { runners: "cargo", files: "Makefile.toml", lines: "script", words: "command", calls: "dependencies run_task name alias", rerun: "cargo make", appends: false, ..USUAL },
    Format { runners: "moon", files: "moon.yml", lines: "script", words: "command", calls: "deps target", rerun: "moon run", ..USUAL },
];

pub fn formats_of(runner: &str) -> impl Iterator<Item = &'static Format> {
    FORMATS.iter().filter(move |format| is_listed(format.runners, runner))
}

/// JSON, YAML or TOML, by the file's name.
pub fn parse(name: &str, text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    match name.rsplit('.').next()? {
        "json" | "jsonc" => {
            let mut text = text.to_owned();
            json_strip_comments::strip(&mut text).ok()?;
            serde_json::from_str(&text).ok()
        }
        "toml" | "Pipfile" => toml::from_str(text).ok(),
        _ => {
            let mut yaml: serde_norway::Value = serde_norway::from_str(text).ok()?;
            yaml.apply_merge().ok()?;
            serde_json::to_value(yaml).ok()
        }
    }
}
