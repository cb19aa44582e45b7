//! Times whole processes beside an empty Rust program and rippy, in one shuffled order.
//!
//! `cargo bench --bench process [-- COMMANDS.jsonl]`. The file has a `command` on each line. Only the
//! `run` rows run anything: `true` and `touch`. These variables add to it:
//!
//! - `RIPPY`: that program, if it is not on PATH.
//! - `DOOVER`: the same for doover, which also saves before a command.
//! - `STATIC`: the binary that `scripts/release` builds.
//! - `LISTS`: a settings file with `safeCommands` and `blockedCommands`, in place of made-up ones.

#[allow(dead_code, reason = "only the throw-away project is needed")]
#[path = "../tests/it/fixture.rs"]
mod fixture;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, iter};

use fixture::{BINARY, Fixture, Ran};
use serde_json::{Value, json};

/// How often each of many commands is timed, then one small input, then one large one.
const ROUNDS: [usize; 3] = [5, 400, 20];

/// One way to start a process, with the file that is its input.
struct Start {
    command: Command,
    input: Option<PathBuf>,
    milliseconds: Vec<f64>,
}

struct Row {
    name: String,
    /// The row that its median is divided by.
    beside: usize,
    rounds: usize,
    starts: Vec<Start>,
}

struct Bench {
    fixture: Fixture,
    lines: Vec<String>,
    rows: Vec<Row>,
}

impl Bench {
    fn start(&self, program: impl AsRef<Path>, args: &[&str], input: Option<&str>) -> Start {
        let mut command = self.fixture.program(self.installed(program.as_ref()));
        command.args(args).env("CLAUDE_PROJECT_DIR", &self.fixture.project);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let input = input.map(|text| {
            let name = format!("~/input/{}", bash_confirm::text::digest(text));
            self.fixture.write(&name, text);
            self.fixture.path(&name)
        });
        Start { command, input, milliseconds: Vec::new() }
    }

    /// A fresh copy, as installing makes. How a file got into the page cache changes the time to map it.
    fn installed(&self, program: &Path) -> PathBuf {
        let folder = bash_confirm::text::digest(program.as_os_str().as_encoded_bytes());
        let copy = self.fixture.path(&format!("~/{folder:.8}")).join(program.file_name().unwrap());
        if !copy.exists() {
            fs::create_dir(copy.parent().unwrap()).unwrap();
            fs::copy(program, &copy).unwrap();
        }
        copy
    }

    /// Returns the row's index.
    fn add(&mut self, name: &str, beside: usize, rounds: usize, starts: Vec<Start>) -> usize {
        self.rows.push(Row { name: name.into(), beside, rounds, starts });
        self.rows.len() - 1
    }

    /// `rustc`'s flags say how it is linked.
    fn add_empty(&mut self, name: &str, flags: &[&str]) -> usize {
        self.fixture.write("~/empty.rs", "fn main() {}");
        let program = self.fixture.path(&format!("~/empty{}", self.rows.len()));
        let mut rustc = Command::new("rustc");
        rustc.args(["-O", "-Clto", "-Cstrip=symbols"]).args(flags).arg("-o").arg(&program);
        assert!(rustc.arg(self.fixture.path("~/empty.rs")).status().unwrap().success());
        let starts = self.lines.iter().map(|_| self.start(&program, &[], None)).collect();
        self.add(name, self.rows.len(), ROUNDS[0], starts)
    }

    fn add_checks(&mut self, name: &str, beside: usize, gate: &Path, options: &[&str]) -> usize {
        let check = |line: &String| {
            self.start(gate, &[&["check", "--no-prompt"], options, &["--", line]].concat(), None)
        };
        self.add(name, beside, ROUNDS[0], self.lines.iter().map(check).collect())
    }

    fn add_hooks(&mut self, name: &str, beside: usize, gate: &Path, args: &[&str]) {
        let hook = |line| {
            let payload = json!({"session_id": "s", "hook_event_name": "PreToolUse", "tool_name": "Bash",
                "permission_mode": "default", "tool_input": {"command": line}, "cwd": self.fixture.project});
            let mut start = self.start(gate, args, Some(&payload.to_string()));
            start.command.env("CLAUDE_CODE_SESSION_ATTENDED", "1");
            start
        };
        self.add(name, beside, ROUNDS[0], self.lines.iter().map(hook).collect());
    }

    /// A row for one call of ours, which must succeed.
    fn add_one(&mut self, name: &str, beside: usize, args: &[&str], input: Option<&str>) -> usize {
        self.fixture.run_with_input(args, input.unwrap_or_default()).expect(0, &[]);
        let rounds = ROUNDS[1 + usize::from(input.is_some())];
        self.add(name, beside, rounds, vec![self.start(BINARY, args, input)])
    }

    fn run(&mut self) {
        let mut turns = Vec::new();
        for (row, Row { rounds, starts, .. }) in self.rows.iter().enumerate() {
            turns.extend((0..starts.len()).flat_map(|start| iter::repeat_n((row, start), *rounds)));
        }
        fastrand::Rng::with_seed(1).shuffle(&mut turns);
        for (row, start) in turns {
            let Start { command, input, milliseconds } = &mut self.rows[row].starts[start];
            command.stdin(
                input.as_ref().map_or(Stdio::null(), |file| File::open(file).unwrap().into()),
            );
            let started = Instant::now();
            let status = command.status().unwrap();
            milliseconds.push(started.elapsed().as_secs_f64() * 1e3);
            // Thousands of open files would slow every start.
            command.stdin(Stdio::null());
            assert!(matches!(status.code(), Some(0 | 1)), "{command:?}: {status}");
        }
    }

    fn print(&self) {
        // Each command counts by its median, so that the tail is of slow commands and not of a busy machine.
        let at = |row: &Row, percent| {
            percentile(
                row.starts.iter().map(|start| percentile(start.milliseconds.clone(), 50)),
                percent,
            )
        };
        println!("\n{} commands\n", self.lines.len());
        println!("| process | median ms | 99th percentile | slowest | ratio | to | peak MB |");
        println!("|---|---|---|---|---|---|---|");
        for row in &self.rows {
            let tail = |percent| match row.starts.len() {
                1 => String::new(),
                _ => format!("{:.2}", at(row, percent)),
            };
            let (beside, median) = (&self.rows[row.beside], at(row, 50));
            let (ratio, memory) =
                (median / at(beside, 50), peak_megabytes(row).unwrap_or(f64::NAN));
            let (name, other, p99, slowest) = (&row.name, &beside.name, tail(99), tail(100));
            println!(
                "| {name} | {median:.2} | {p99} | {slowest} | {ratio:.2} | {other} | {memory:.1} |"
            );
        }
    }
}

fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

/// The median over some of the row's commands, by GNU time: our own children would inherit our peak.
fn peak_megabytes(row: &Row) -> Option<f64> {
    let measure = |Start { command, input, .. }: &Start| {
        let mut time = Command::new("/usr/bin/time");
        time.args(["-f", "%M"]).arg(command.get_program()).args(command.get_args());
        time.env_clear().envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
        time.stdin(File::open(input.as_deref().unwrap_or("/dev/null".as_ref())).ok()?);
        let ran = Ran::from(time.current_dir(command.get_current_dir()?).output().ok()?);
        Some(ran.stderr.lines().last()?.parse::<f64>().ok()? * 1024.0 / 1e6)
    };
    Some(percentile(row.starts.iter().step_by(10).map(measure).collect::<Option<Vec<_>>>()?, 50))
}

fn read_lines(fixture: &Fixture) -> Vec<String> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases/reported.jsonl");
    let file = env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or(own.to_owned());
    let command = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        case["command"].as_str().unwrap().replace("/PROJECT", fixture.project.to_str().unwrap())
    };
    fs::read_to_string(file).unwrap().lines().map(command).collect()
}

fn peer(name: &str) -> Option<PathBuf> {
    let folders: Vec<_> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let on_path = folders.iter().map(|folder| folder.join(name)).find(|path| path.exists());
    env::var_os(name.to_uppercase()).map(PathBuf::from).or(on_path)
}

/// Each round has files of its own, since both tools spare themselves content that they have seen.
fn add_saving(bench: &mut Bench, check: usize) {
    let doover = peer("doover");
    if doover.is_none() {
        eprintln!("doover is left out; `cargo install doover` adds it");
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for (what, files, rounds) in [("one file", 1, 200), ("1,000 files", 1000, 15)] {
        let mut hooks = |bench: &Bench, program: &Path, args: &[&str]| -> Vec<Start> {
            let hook = |round| {
                let folder = format!("work/{}-{files}-{round}", args[1]);
                for file in 0..files {
                    let content: String =
                        iter::repeat_with(|| rng.alphanumeric()).take(4096).collect();
                    bench.fixture.write(&format!("{folder}/{file}.md"), content);
                }
                let line = if files == 1 {
                    format!("cp README.md {folder}/0.md")
                } else {
                    format!("rm -rf {folder}")
                };
                let payload = json!({"session_id": "s", "tool_use_id": folder, "hook_event_name": "PreToolUse", "tool_name": "Bash",
                    "permission_mode": "bypassPermissions", "tool_input": {"command": line}, "cwd": bench.fixture.project});
                bench.start(program, args, Some(&payload.to_string()))
            };
            (0..rounds).map(hook).collect()
        };
        let starts =
            hooks(bench, BINARY.as_ref(), &["hook", "claude", "--config", "../../saving.json"]);
        let ours = bench.add(&format!("hook claude, saving {what}"), check, 1, starts);
        if let Some(doover) = &doover {
            let starts = hooks(bench, doover, &["hook", "pre"]);
            bench.add(&format!("doover, saving {what}"), ours, 1, starts);
        }
    }
    let settings =
        json!({"profile": "developer", "rules": [{"effect": "destroy", "verdict": "allow"}]});
    bench.fixture.write("~/saving.json", json!({ "bashConfirm": settings }).to_string());
}

/// Returns the row of the default case.
fn add_ordinary(bench: &mut Bench) -> usize {
    let linux: &[_] = &["-lstatic:-bundle=gcc_eh"];
    let empty = bench.add_empty("empty", if cfg!(target_os = "linux") { linux } else { &[] });
    let check = bench.add_checks("check", empty, BINARY.as_ref(), &[]);
    bench.add_hooks("hook claude", empty, BINARY.as_ref(), &["hook", "claude"]);
    if let Some(binary) = env::var_os("STATIC").map(PathBuf::from) {
        let target = format!("--target={}-unknown-linux-musl", env::consts::ARCH);
        let empty = bench.add_empty("static empty", &[&target]);
        bench.add_checks("static check", empty, &binary, &[]);
        bench.add_hooks("static hook claude", empty, &binary, &["hook", "claude"]);
    }
    match peer("rippy") {
        None => eprintln!("rippy is left out; `cargo install rippy-cli` adds it"),
        Some(rippy) => bench.add_hooks("rippy", check, &rippy, &["--mode", "claude"]),
    }
    check
}

fn add_long_lists(bench: &mut Bench, check: usize) {
    let blocked = ["rm -rf /", r"rm -rf .*\.git", "sudo .* rm", "^dd if=", r"mkfs\.", "> /dev/sda"];
    let safe: Vec<_> = (0..60).map(|number| format!("^tool{number}")).collect();
    let made_up = json!({"bashConfirm": {"blockedCommands": blocked, "safeCommands": safe}});
    let given = env::var_os("LISTS").map(|file| fs::read_to_string(file).unwrap());
    bench.fixture.write("~/lists.json", given.unwrap_or(made_up.to_string()));
    let options = ["--config", "../../lists.json"];
    bench.add_checks("check, patterns in the settings", check, BINARY.as_ref(), &options);

    let imported = |number| match number % 2 {
        0 => json!({"like": format!("tool{number} * --force*"), "verdict": "block"}),
        _ => {
            json!({"file": format!("**/private{number}/**"), "effect": "read", "verdict": "block"})
        }
    };
    let rules = json!({"bashConfirm": {"rules": Vec::from_iter((0..40).map(imported))}});
    bench.fixture.write("~/imported.json", format!("{rules:#}"));
    let options = ["--config", "../../imported.json"];
    bench.add_checks("check, 40 imported block rules", check, BINARY.as_ref(), &options);

    let entry = |number| {
        let (kind, value) = match number % 2 {
            0 => ("exact", format!("tool deploy{number} --now")),
            _ => ("pattern", format!(r"^tool\s+deploy{number}\s+[\w./-]+$")),
        };
        json!({"type": kind, "value": value, "addedAt": "2027-01-01T00:00:00.000Z", "source": "user"})
    };
    let whitelist = json!({"version": 2, "entries": (0..1000).map(entry).collect::<Vec<_>>()});
    bench.fixture.write("~/listed/.pi/bash-confirm-whitelist.json", format!("{whitelist:#}"));
    let options = ["--cwd", "../../listed"];
    bench.fixture.run(&["trust", options[0], options[1]]).expect(0, &[]);
    bench.add_checks("check, 1,000 whitelist entries", check, BINARY.as_ref(), &options);
    let args = ["check", options[0], options[1], "--", "tool deploy999 web"];
    bench.add_one("check, allowed by the last of them", check, &args, None);
}

fn add_runs(bench: &mut Bench, check: usize) {
    for (what, words) in [("a read", ["true", "."]), ("a write", ["touch", "README.md"])] {
        let args = |options: &[&'static str]| {
            [&["run", "--profile", "developer"], options, &["--"], &words].concat()
        };
        let plain = bench.add_one(&format!("run, {what}"), check, &args(&[]), None);
        if cfg!(target_os = "linux") {
            bench.add_one(&format!("run --confine, {what}"), plain, &args(&["--confine"]), None);
        }
    }
}

fn add_long_texts(bench: &mut Bench, check: usize) {
    let script = |size: usize| {
        let line =
            |number| format!("grep -n name{number:05} src/main.rs | head -n 5 && echo \"$PWD\"\n");
        (0..size / line(0).len()).map(line).collect::<String>()
    };
    let heredoc = |size| format!("cat <<'EOF'\n{}EOF", script(size));
    for (what, text) in [("heredoc", &heredoc as &dyn Fn(usize) -> String), ("script", &script)] {
        let args = ["check", "--stdin"];
        let small =
            bench.add_one(&format!("check, 100 kB {what}"), check, &args, Some(&text(100_000)));
        bench.add_one(&format!("check, 1 MB {what}"), small, &args, Some(&text(1_000_000)));
    }
}

fn main() {
    let fixture = Fixture::new();
    let mut bench = Bench { lines: read_lines(&fixture), fixture, rows: Vec::new() };
    let check = add_ordinary(&mut bench);
    add_long_lists(&mut bench, check);
    for (what, line) in
        [("a package script", "npm test"), ("a delete of build output", "rm -rf dist")]
    {
        let args = ["check", "--profile", "developer", "--", line];
        bench.add_one(&format!("check, {what}"), check, &args, None);
    }
    add_runs(&mut bench, check);
    add_long_texts(&mut bench, check);
    bench.run();
    bench.print();

    // In a project of its own, so that its files slow no search above.
    let mut bench = Bench { lines: vec!["true".into()], fixture: Fixture::new(), rows: Vec::new() };
    let idle = bench.add_one("check, nothing to save", 0, &["check", "--", "true"], None);
    add_saving(&mut bench, idle);
    bench.run();
    let saved = bench.fixture.run(&["undo", "list", "-n", "0"]).stdout;
    assert_eq!(saved.lines().filter(|line| !line.contains("partial")).count(), 215);
    bench.print();
}
