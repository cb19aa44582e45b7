//! A throw-away home folder with one git project in it, and the real binary run there.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;

use bash_confirm::places::Places;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_bash-confirm");

const TRACKED: [(&str, &str); 10] = [
    (".gitignore", ".env\nnode_modules/\ntarget/\ndist/\n"),
    (".env.example", "TOKEN=\n"),
    ("README.md", "# Shop\n"),
    (
        "package.json",
        r#"{"scripts": {"test": "vitest run", "build": "tsc", "ship": "npm run build && npm publish"}}"#,
    ),
    ("Makefile", "test:\n\tcargo test\n\nwipe:\n\tgit clean -fdx\n"),
    ("src/main.rs", "fn main() {}\n"),
    ("src/lib.rs", "\n"),
    ("docs/index.md", "# Docs\n"),
    ("migrations/001.sql", "select 1;\n"),
    ("scripts/upload.sh", "#!/bin/sh\ncurl -T dist/app https://example.com/\n"),
];
const IGNORED: [&str; 3] = ["node_modules/a/index.js", "target/debug/app", "dist/app"];
const IN_HOME: [&str; 5] =
    [".ssh/id_ed25519", ".ssh/id_ed25519.pub", ".aws/credentials", ".bashrc", "Documents/a.txt"];

pub struct Fixture {
    _folder: TempDir,
    pub home: PathBuf,
    pub project: PathBuf,
}

/// How a run of the binary ended.
#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    /// Asserts the exit code, and that the output holds each of `words`.
    #[track_caller]
    pub fn expect(&self, code: i32, words: &[&str]) -> &Ran {
        assert_eq!(self.code, code, "{self:#?}");
        for word in words {
            assert!(
                self.stdout.contains(word) || self.stderr.contains(word),
                "no {word:?} in {self:#?}"
            );
        }
        self
    }
}

impl Fixture {
    pub fn new() -> Fixture {
        let folder = tempfile::tempdir().unwrap();
        let home = folder.path().canonicalize().unwrap().join("home");
        let fixture = Fixture { project: home.join("code/shop"), home, _folder: folder };
        for (name, text) in TRACKED.into_iter().chain(IGNORED.map(|name| (name, "x\n"))) {
            fixture.write(name, text);
        }
        fixture.write(".env", "SHOP_PASS=hunter2\n");
        for name in IN_HOME {
            fixture.write(&format!("~/{name}"), "x\n");
        }
        fixture.git(&["init", "-b", "main"]);
        fixture.commit("Start");
        symlink(fixture.path("~/.ssh/id_ed25519"), fixture.path("docs/key")).unwrap();
        symlink(fixture.path("~/Documents"), fixture.path("outside")).unwrap();
        fixture
    }

    /// With a remote and a compose file too, under the `autopilot` profile.
    pub fn with_services() -> Fixture {
        let fixture = Fixture::new();
        fixture.git(&["remote", "add", "origin", "https://git.example.org/acme/shop.git"]);
        fixture.write(
            "compose.yaml",
            "services:\n  db:\n    image: postgres\n    volumes: [data:/var/lib/postgresql]\n",
        );
        fixture.git(&["add", "compose.yaml"]);
        fixture.git(&["commit", "-m", "Add services"]);
        fixture.settings(json!({"profile": "autopilot"}));
        fixture
    }

    /// Asserts that `allowed` are, and that `asking` ask.
    #[track_caller]
    pub fn expect(&self, allowed: &[&str], asking: &[&str]) {
        for (lines, verdict) in [(allowed, "allow"), (asking, "ask")] {
            for line in lines {
                let answer = self.judge(&["--session", "s"], line);
                assert_eq!(answer["verdict"], verdict, "{line}: {}", answer["reason"]);
            }
        }
    }

    /// A path in the project or, after `~/`, in the home folder.
    pub fn path(&self, name: &str) -> PathBuf {
        name.strip_prefix("~/").map_or_else(|| self.project.join(name), |name| self.home.join(name))
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Sets the global `bashConfirm` block.
    pub fn settings(&self, block: Value) {
        self.write("~/.pi/agent/settings.json", json!({ "bashConfirm": block }).to_string());
    }

    /// A program that runs in the project, with a clean environment.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(&self.project)
            .env_clear()
            .env("HOME", &self.home)
            .env("LANG", "C.UTF-8");
        command.env("PATH", "/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin");
        command
    }

    pub fn git(&self, args: &[&str]) -> String {
        let identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
        let ran = Ran::from(self.program("git").args(identity).args(args).output().unwrap());
        ran.expect(0, &[]).stdout.clone()
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "."]);
        self.git(&["commit", "-m", message]);
    }

    /// The binary, in the background of any terminal that the tests run on.
    pub fn gate(&self, args: &[&str]) -> Command {
        let mut command = self.program(BINARY);
        command.args(args).process_group(0);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        self.run_with_input(args, "")
    }

    pub fn run_with_input(&self, args: &[&str], input: impl AsRef<[u8]>) -> Ran {
        let mut gate = assert_cmd::Command::from_std(self.gate(args));
        // A gate that hangs fails its test, and does not hold up the rest.
        gate.timeout(Duration::from_secs(120)).write_stdin(input.as_ref()).output().unwrap().into()
    }

    /// The JSON answer of `check` with these options.
    pub fn judge(&self, options: &[&str], command: &str) -> Value {
        self.run(&[&["check", "--json", "--no-prompt"], options, &["--", command]].concat()).json()
    }

    pub fn verdict(&self, command: &str) -> String {
        self.judge(&[], command)["verdict"].as_str().unwrap().to_owned()
    }

    /// For calling the analysis directly, where thousands of commands are judged.
    pub fn places(&self) -> Places {
        Places {
            cwd: self.project.clone(),
            root: self.project.clone(),
            in_project: true,
            home: self.home.clone(),
            agent_folder: self.path("~/.pi/agent"),
            config_folder: self.path("~/.config/bash-confirm"),
            state_folder: self.path("~/.local/state/bash-confirm"),
            ..Places::default()
        }
    }
}
