//! Times whole `check` processes beside an empty Rust program and rippy, in one shuffled order.
//!
//! `cargo bench [-- COMMANDS.jsonl]`. The file has a `command` on each line, and those that the default
//! profile allows are timed. Only the `run` rows run anything: `true` and `touch`.
//! rippy is found on PATH, or named by `RIPPY`.

#[allow(dead_code, reason = "only the throw-away project is needed")]
#[path = "../tests/it/fixture.rs"]
mod fixture;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, iter};

use fixture::{BINARY, Fixture};
use serde_json::{Value, json};

const ROUNDS: usize = 1000;
const LARGE_ROUNDS: usize = 30;

/// One row of the result.
struct Row {
    name: &'static str,
    runs: Vec<Command>,
    milliseconds: Vec<f64>,
}

struct Bench {
    fixture: Fixture,
    rows: Vec<Row>,
}

impl Bench {
    fn add(
        &mut self,
        name: &'static str,
        rounds: usize,
        mut make: impl FnMut(&Fixture, usize) -> Command,
    ) {
        let runs = (0..rounds).map(|round| make(&self.fixture, round)).collect();
        self.rows.push(Row { name, runs, milliseconds: Vec::new() });
    }

    fn run(&mut self) {
        let turns = self
            .rows
            .iter()
            .enumerate()
            .flat_map(|(index, row)| iter::repeat_n(index, row.runs.len()));
        let mut turns: Vec<_> = turns.collect();
        fastrand::Rng::with_seed(1).shuffle(&mut turns);
        for row in turns {
            let Row { name, runs, milliseconds } = &mut self.rows[row];
            let mut command = runs.pop().unwrap();
            // Input is opened here, as thousands of open files would slow every start.
            let input = command
                .get_envs()
                .find(|(name, _)| *name == "INPUT")
                .and_then(|(_, path)| File::open(path?).ok());
            command
                .stdin(input.map_or(Stdio::null(), Stdio::from))
                .stdout(Stdio::null())
                .stderr(Stdio::null());
            let started = Instant::now();
            let status = command.status().unwrap();
            milliseconds.push(started.elapsed().as_secs_f64() * 1e3);
            assert!(status.success() || *name == "rippy", "{name}: {command:?}: {status}");
        }
    }

    fn print(&mut self) {
        self.rows.iter_mut().for_each(|row| row.milliseconds.sort_by(f64::total_cmp));
        let at =
            |row: &Row, percent: usize| row.milliseconds[row.milliseconds.len() * percent / 100];
        println!("| process | median ms | 99th percentile | × empty |\n|---|---|---|---|");
        for row in &self.rows {
            println!(
                "| {} | {:.2} | {:.2} | {:.2} |",
                row.name,
                at(row, 50),
                at(row, 99),
                at(row, 50) / at(&self.rows[0], 50)
            );
        }
    }
}

fn check(fixture: &Fixture, args: &[&str]) -> Command {
    let mut command = fixture.program(BINARY);
    command.arg("check").args(args);
    command
}

fn with_input(
    mut command: Command,
    fixture: &Fixture,
    name: &str,
    input: impl FnOnce() -> String,
) -> Command {
    let name = format!("~/input/{name}");
    if !fixture.path(&name).exists() {
        fixture.write(&name, input());
    }
    command.env("INPUT", fixture.path(&name));
    command
}

fn allowed_commands(fixture: &Fixture) -> Vec<String> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/reported.jsonl");
    let file = env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or(own.to_owned());
    let command = |line| {
        serde_json::from_str::<Value>(line).unwrap()["command"]
            .as_str()
            .unwrap()
            .replace("/PROJECT", fixture.project.to_str().unwrap())
    };
    fs::read_to_string(file)
        .unwrap()
        .lines()
        .map(command)
        .filter(|command| fixture.verdict(command) == "allow")
        .collect()
}

fn empty_program(fixture: &Fixture) -> PathBuf {
    fixture.write("~/empty.rs", "fn main() {}");
    let (source, program) = (fixture.path("~/empty.rs"), fixture.path("~/empty"));
    assert!(
        Command::new("rustc")
            .args(["-O", "-Clto", "-Cstrip=symbols", "-o"])
            .args([&program, &source])
            .status()
            .unwrap()
            .success()
    );
    program
}

fn main() {
    let mut bench = Bench { fixture: Fixture::new(), rows: Vec::new() };
    let (commands, empty) = (allowed_commands(&bench.fixture), empty_program(&bench.fixture));
    let command = |round: usize| commands[round % commands.len()].as_str();
    let with_payload = |hook, fixture: &Fixture, round: usize| {
        let payload = json!({"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": "Bash",
            "tool_input": {"command": command(round)}, "cwd": fixture.project});
        with_input(hook, fixture, &format!("hook-{}", round % commands.len()), || {
            payload.to_string()
        })
    };
    bench.add("empty Rust program", ROUNDS, |fixture, _| fixture.program(&empty));
    bench.add("check, default settings, log on", ROUNDS, |fixture, round| {
        check(fixture, &["--", command(round)])
    });

    bench.add("hook claude, default settings, log on", ROUNDS, |fixture, round| {
        let mut hook = fixture.program(BINARY);
        hook.args(["hook", "claude"]).env("CLAUDE_PROJECT_DIR", &fixture.project);
        with_payload(hook, fixture, round)
    });

    let on_path = || {
        env::split_paths(&env::var_os("PATH")?)
            .map(|folder| folder.join("rippy"))
            .find(|path| path.exists())
    };
    match env::var_os("RIPPY").map(PathBuf::from).or_else(on_path) {
        None => eprintln!("rippy is left out; `cargo install rippy-cli` adds it"),
        Some(rippy) => bench.add("rippy", ROUNDS, |fixture, round| {
            let mut hook = fixture.program(&rippy);
            hook.args(["--mode", "claude"]);
            with_payload(hook, fixture, round)
        }),
    }

    let blocked = ["rm -rf /", r"rm -rf .*\.git", "sudo .* rm", "^dd if=", r"mkfs\.", "> /dev/sda"];
    let safe: Vec<_> = (0..60).map(|number| format!("^tool{number}")).collect();
    bench.fixture.write(
        "~/lists.json",
        json!({"bashConfirm": {"blockedCommands": blocked, "safeCommands": safe}}).to_string(),
    );
    bench.add("check, 66 patterns in the settings", ROUNDS, |fixture, round| {
        check(fixture, &["--config", "../../lists.json", "--", command(round)])
    });

    let entry = |number| match number % 2 {
        0 => {
            json!({"type": "exact", "value": format!("tool deploy{number} --now"), "addedAt": "2027-01-01T00:00:00.000Z"})
        }
        _ => {
            json!({"type": "pattern", "value": format!(r"^tool\s+deploy{number}\s+[\w./-]+$"), "addedAt": "2027-01-01T00:00:00.000Z"})
        }
    };
    bench.fixture.write(
        "~/listed/.pi/bash-confirm-whitelist.json",
        json!({"version": 2, "entries": (0..1000).map(entry).collect::<Vec<_>>()}).to_string(),
    );
    bench.fixture.run(&["trust", "--cwd", "../../listed"]).expect(0, &[]);
    bench.add("check, by the last of 1,000 whitelist entries", ROUNDS / 5, |fixture, _| {
        check(fixture, &["--cwd", "../../listed", "--", "tool deploy999 web"])
    });

    for (name, line) in
        [("check, a package script", "npm test"), ("check, a delete that asks git", "rm -rf dist")]
    {
        bench.add(name, ROUNDS / 5, |fixture, _| {
            check(fixture, &["--profile", "developer", "--", line])
        });
    }
    let runs: &[(&str, &[&str])] = &[
        ("run", &["run", "--argv", "--", "true"]),
        ("run, a write", &["run", "--profile", "developer", "--", "touch", "README.md"]),
        #[cfg(target_os = "linux")]
        ("run --confine", &["run", "--confine", "--argv", "--", "true"]),
        #[cfg(target_os = "linux")]
        (
            "run --confine, a write",
            &["run", "--confine", "--profile", "developer", "--", "touch", "README.md"],
        ),
    ];
    for (name, args) in runs {
        bench.add(name, ROUNDS / 5, |fixture, _| fixture.gate(args));
    }
    let script =
        |size: usize| "grep -n main src/main.rs | head -n 5 && echo \"$PWD\"\n".repeat(size / 52);
    let heredoc = |size| format!("cat <<'EOF'\n{}EOF", script(size));
    for (name, text) in [
        ("check, 100 kB heredoc", heredoc(100_000)),
        ("check, 1 MB heredoc", heredoc(1_000_000)),
        ("check, 10 kB script", script(10_000)),
        ("check, 100 kB script", script(100_000)),
    ] {
        bench.add(name, LARGE_ROUNDS, |fixture, _| {
            with_input(check(fixture, &["--stdin"]), fixture, name, || text.clone())
        });
    }
    bench.run();
    println!("{} different commands\n", commands.len());
    bench.print();
}
