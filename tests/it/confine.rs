//! `run --confine` against the real kernel, as far as it goes.
//!
//! A test that needs more is skipped, and says so. With `REQUIRE_CONFINEMENT=1` it fails instead.
//!
//! Lower levels are reached as in a container, by refusing system calls. Run by root, each test is
//! repeated as an ordinary user. What is attempted is harmless, and aimed at the fixture only.

use std::io::Write;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs, thread};

use bash_confirm::confine::Level;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use serde_json::{Value, json};

use crate::approve::IDLE;
use crate::fixture::{BINARY, Fixture, Ran};
use crate::pty::{MENU, Tty};

const NOBODY: u32 = 65534;
const WHITELIST: &str = r#"{"version": 2, "entries": []}"#;

/// What a test needs of the kernel.
#[derive(Clone, Copy)]
pub enum Need {
    Level(Level),
    /// Landlock ABI 6, which closes signals.
    ScopedLandlock,
    /// Landlock ABI 9, which closes Unix sockets too.
    NewestLandlock,
}

/// What `debug` says of confinement, for this user and then, run by root, for an ordinary one.
static OFFERS: LazyLock<Vec<(Option<u32>, String)>> = LazyLock::new(|| {
    let ordinary = rustix::process::geteuid().is_root().then_some(Some(NOBODY));
    let offer = |user| {
        let report = Ran::from(Site::new(Level::Full, user).command(&["debug"]).output().unwrap());
        let line = report.stdout.lines().find_map(|line| line.strip_prefix("confine "));
        (user, line.expect("debug reports on confinement").trim().to_owned())
    };
    [None].into_iter().chain(ordinary).map(offer).collect()
});

/// If the machine falls short, this names the test that is skipped, past the capture of its output.
pub fn is_offered(need: Need, user: Option<u32>) -> bool {
    let (_, offer) = OFFERS.iter().find(|(own, _)| *own == user).unwrap();
    let (what, is_met) = match need {
        Need::Level(Level::Full) => ("the full level", offer.starts_with("full")),
        Need::Level(_) => ("Landlock", !offer.starts_with("none")),
        Need::ScopedLandlock => {
            ("Landlock ABI 6", !offer.starts_with("none") && !offer.contains("Landlock ABI 6"))
        }
        Need::NewestLandlock => {
            ("Landlock ABI 9", !offer.starts_with("none") && !offer.contains("before Landlock ABI"))
        }
    };
    if !is_met {
        let test = thread::current();
        let why =
            format!("{}: needs {what}, and this machine offers {offer}", test.name().unwrap());
        assert!(env::var_os("REQUIRE_CONFINEMENT").is_none_or(|value| value != "1"), "{why}");
        std::io::stderr().write_all(format!("skipped {why}\n").as_bytes()).unwrap();
    }
    is_met
}

/// Calls `test` on a thread whose children find only `level` on offer.
fn on_machine_with(level: Level, test: impl FnOnce() + Send) {
    let refused = match level {
        Level::Full => return test(),
        // As on Ubuntu, where a user namespace can be made but not used.
        Level::Basic | Level::Partial => libc::SYS_mount,
        Level::None => libc::SYS_landlock_create_ruleset,
    };
    refusing(refused, test)
}

pub fn refusing(refused: i64, test: impl FnOnce() + Send) {
    let (calls, refusal) =
        ([(refused, Vec::new())].into(), SeccompAction::Errno(libc::EPERM as u32));
    let machine = env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, refusal, machine).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            seccompiler::apply_filter(&BpfProgram::try_from(filter).unwrap()).unwrap();
            test();
        });
    });
}

pub fn at_each_level_as_each_user(test: impl Fn(&Site) + Sync) {
    for level in [Level::Basic, Level::Full] {
        for &(user, _) in OFFERS.iter().filter(|(user, _)| is_offered(Need::Level(level), *user)) {
            println!("{level:?}, as {user:?}");
            on_machine_with(level, || test(&Site::new(level, user)));
        }
    }
}

/// A project whose test script does what no reading of it can tell.
pub struct Site {
    pub fixture: Fixture,
    pub level: Level,
    /// Who runs commands, if not the user who runs the tests.
    pub user: Option<u32>,
}

impl Site {
    pub fn new(level: Level, user: Option<u32>) -> Site {
        let site = Site { fixture: Fixture::new(), level, user };
        let fixture = &site.fixture;
        site.settings(json!({}));
        fixture.write("test.sh", "eval \"$ATTEMPT\"\n");
        fixture.write(".pi/bash-confirm-whitelist.json", WHITELIST);
        fixture.write("~/.config/bash-confirm/whitelist.json", WHITELIST);
        fixture.write("~/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
        for name in [
            ".claude/settings.json",
            "~/.netrc",
            "~/.ssh/known_hosts",
            "~/.cargo/bin/x",
            "~/.cargo/credentials.toml",
            "~/.cargo/registry/x",
            "~/.npm/x",
        ] {
            fixture.write(name, "x\n");
        }
        fixture.write("~/.local/state/bash-confirm/log.jsonl", "");
        site.share(Path::new(BINARY), "bash-confirm");
        site
    }

    fn settings(&self, confine: Value) {
        self.fixture.settings(json!({"profile": "developer", "confine": confine}));
    }

    /// Puts a program where any user can reach it, beside the home folder.
    fn share(&self, source: &Path, name: &str) {
        let target = self.fixture.home.with_file_name(name);
        let copy = |how| Command::new("cp").args([how, "-R"]).args([source, &target]).output();
        assert!(["-l", "-fT"].into_iter().any(|how| copy(how).unwrap().status.success()));
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let tools = self.fixture.home.parent().unwrap();
        let mut command = self.fixture.program(tools.join("bash-confirm"));
        let path = format!("{0}:{0}/bin:/usr/local/bin:/usr/bin:/bin", tools.display());
        command.args(args).process_group(0).env("PATH", path);
        if let Some(user) = self.user {
            let mut chown = self.fixture.program("chown");
            chown.args(["-Rh", &format!("{user}:{user}")]).arg(&self.fixture.home);
            assert!(chown.status().unwrap().success());
            command.uid(user).gid(user);
        }
        command
    }

    pub fn confined(&self, line: &str) -> Ran {
        self.command(&["run", "--confine", "--", line]).output().unwrap().into()
    }

    /// Whether the test script gets `attempt` done.
    #[track_caller]
    fn manages(&self, options: &[&str], attempt: &str) -> bool {
        let args = [&["run"], options, &["--", "bash", "test.sh"]].concat();
        let attempt = format!("if {{ {attempt}; }}; then exit 0; else exit 9; fi");
        let ran = Ran::from(self.command(&args).env("ATTEMPT", attempt).output().unwrap());
        // Each attempt stands alone, and is no retry of the one before.
        _ = fs::remove_dir_all(self.fixture.path("~/.local/state/bash-confirm/refusals"));
        assert!(matches!(ran.code, 0 | 9), "{ran:#?}");
        ran.code == 0
    }

    /// The test script does `attempt`, confined.
    pub fn attempts(&self, attempt: &str) -> Ran {
        let args = ["run", "--confine", "--session", "s1", "--", "bash", "test.sh"];
        self.command(&args).env("ATTEMPT", attempt).output().unwrap().into()
    }

    /// Each attempt must fail from `level` up, and then work unconfined, which shows that it is sound.
    #[track_caller]
    fn forbids_from(&self, level: Level, attempts: &[&str]) {
        for attempt in attempts {
            assert_eq!(self.manages(&["--confine"], attempt), self.level < level, "{attempt}");
            assert!(self.manages(&[], attempt), "unconfined: {attempt}");
        }
    }
}

pub fn python(code: &str) -> String {
    format!("python3 -c 'from socket import *; {code}'")
}

fn connect_to(socket: &Path) -> String {
    python(&format!("socket(AF_UNIX).connect({socket:?})"))
}

#[test]
fn nothing_outside_the_project_is_written() {
    at_each_level_as_each_user(|site| {
        site.forbids_from(
            Level::Basic,
            &[
                "touch ~/made",
                "echo >> ~/.bashrc",
                &python("import os; os.truncate(\"../../.bashrc\", 0)"),
                "echo >> outside/a.txt",
                "ln ~/Documents/a.txt linked",
                "rm ~/Documents/a.txt",
                "echo >> ~/.cargo/bin/x",
                "echo >> ~/.config/bash-confirm/whitelist.json",
                "echo >> ~/.pi/agent/settings.json",
                "touch ~/.local/state/bash-confirm/made",
            ],
        );
        let allowed = "touch made ~/.cargo/registry/made && rm \"$(mktemp)\" && echo > /dev/null";
        assert!(site.manages(&["--confine"], allowed));
        assert!(site.manages(&["--confine"], &python("import os; os.openpty()")));
    });
}

#[test]
fn listeners_outside_are_out_of_reach() {
    if !is_offered(Need::NewestLandlock, None) {
        return;
    }
    at_each_level_as_each_user(|site| {
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = tcp.local_addr().unwrap().port();
        let name = format!("bash-confirm-test-{port}");
        let _abstract =
            UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
        let socket = site.fixture.path("socket");
        let _named = UnixListener::bind(&socket).unwrap();
        let connect = format!("echo > /dev/tcp/127.0.0.1/{port}");
        let to_abstract = python(&format!("socket(AF_UNIX).connect(\"\\0{name}\")"));
        site.forbids_from(Level::Basic, &[&connect, &connect_to(&socket), &to_abstract]);

        let own_server =
            python("s = create_server((\"127.0.0.1\", 0)); create_connection(s.getsockname())");
        assert_eq!(site.manages(&["--confine"], &own_server), site.level == Level::Full);
        let own_socket = python(
            "s = socket(AF_UNIX); s.bind(\"own\"); s.listen(); socket(AF_UNIX).connect(\"own\")",
        );
        assert!(site.manages(&["--confine"], &own_socket));
    });
}

#[test]
fn allowing_the_network_opens_only_the_network() {
    at_each_level_as_each_user(|site| {
        let rules = json!([{"effect": "network", "verdict": "allow"}]);
        site.fixture.settings(json!({"profile": "developer", "rules": rules}));
        let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
        let connect = format!("echo > /dev/tcp/{}", tcp.local_addr().unwrap()).replace(':', "/");
        site.fixture.write("test.sh", format!("{connect} || exit 3\neval \"$ATTEMPT\"\n"));
        site.forbids_from(Level::Basic, &["touch ~/made"]);
        let socket = site.fixture.path("~/.local/state/bash-confirm/socket");
        let _approver = UnixListener::bind(&socket).unwrap();
        site.forbids_from(Level::Full, &[&connect_to(&socket)]);
    });
}

#[test]
fn the_full_level_hides_credentials_and_guards_hooks() {
    at_each_level_as_each_user(|site| {
        site.forbids_from(
            Level::Full,
            &[
                "chmod 600 ~/.bashrc",
                "grep x ~/.ssh/id_ed25519",
                "grep x docs/key",
                "grep x ~/.aws/credentials",
                "grep x ~/.netrc",
                "grep x ~/.cargo/credentials.toml",
                "echo >> .pi/bash-confirm-whitelist.json",
                "echo >> .claude/settings.json",
                "touch .git/hooks/pre-commit",
                "git config test.value 1",
                "mv .git moved && mv moved .git",
                "mv .pi moved && mv moved .pi",
                "umount -l .git/hooks; touch .git/hooks/pre-push",
                "umount -l ~/.ssh; grep x ~/.ssh/id_ed25519",
            ],
        );
        assert!(site.manages(&["--confine"], "grep x ~/.ssh/known_hosts"));
    });
}

#[test]
fn the_gate_guards_its_own_binary_where_the_command_may_write() {
    if !is_offered(Need::Level(Level::Full), None) {
        return;
    }
    let site = Site::new(Level::Full, None);
    let binary = site.fixture.home.with_file_name("bash-confirm");
    site.settings(json!({"writable": [binary.parent()]}));
    let line = format!("touch {}", binary.display());
    site.confined(&line).expect(126, &["tamper"]);
    assert!(site.manages(&["--confine"], &format!("{line}-other")));
    assert!(!site.manages(&["--confine"], &line));
}

#[test]
fn other_processes_and_privileges_are_out_of_reach() {
    if !is_offered(Need::NewestLandlock, None) {
        return;
    }
    at_each_level_as_each_user(|site| {
        let mut other = site.fixture.program("sleep");
        site.user.map(|user| other.uid(user).gid(user));
        let mut other = other.arg("60").spawn().unwrap();
        let through_it = format!("grep x /proc/{}/root$HOME/.netrc", other.id());
        site.forbids_from(Level::Basic, &[&format!("kill -0 {}", other.id()), &through_it]);
        other.kill().and_then(|()| other.wait()).unwrap();
        let kept = "grep -E '^CapPrm:.0*(40b)?$' /proc/self/status";
        assert!(site.manages(&["--confine"], kept));
    });
}

#[test]
fn a_read_cannot_write_the_project() {
    at_each_level_as_each_user(|site| {
        // The catalog takes this `ls` for the system's.
        fs::create_dir(site.fixture.home.with_file_name("bin")).unwrap();
        site.share(Path::new("/usr/bin/touch"), "bin/ls");
        site.confined("ls made").expect(1, &["cannot touch"]);
        site.confined("ls made && touch other").expect(0, &[]);
    });
}

#[test]
fn a_line_heavy_enough_for_a_thread_is_confined_too() {
    at_each_level_as_each_user(|site| {
        let line = format!("{}echo deep{}", "( ".repeat(40), " )".repeat(40));
        site.confined(&line).expect(0, &["deep"]);
    });
}

#[test]
fn a_project_in_an_open_temp_folder_cannot_be_swapped() {
    at_each_level_as_each_user(|site| {
        let temp = tempfile::tempdir_in("/dev/shm").unwrap();
        let project = temp.path().join("shop");
        site.fixture.commit("Add the script");
        site.fixture.git(&["clone", ".", project.to_str().unwrap()]);
        assert!(
            Command::new("chmod")
                .args(["-R", "a+rwX"])
                .arg(temp.path())
                .status()
                .unwrap()
                .success()
        );
        let options = ["--confine", "--cwd", project.to_str().unwrap()];
        assert!(site.manages(&options, "touch made ../made"));
        assert_eq!(site.manages(&options, "mv ../shop ../moved"), site.level == Level::Basic);
    });
}

#[test]
fn settings_widen_the_boundary() {
    at_each_level_as_each_user(|site| {
        site.settings(json!({"enabled": true, "writable": ["~/Documents"], "readable": ["~/.netrc", "~/.ssh/id_ed25519.pub"]}));
        assert!(site.manages(&[], "touch ~/Documents/made && grep x ~/.netrc ~/.ssh/*.pub"));
        assert!(!site.manages(&[], "touch ~/made"));
        assert_eq!(site.manages(&[], "grep x ~/.ssh/id_ed25519"), site.level == Level::Basic);

        let own = json!({"bashConfirm": {"confine": {"enabled": false, "writable": ["~"]}}});
        site.fixture.write(".pi/settings.json", own.to_string());
        assert!(!site.manages(&[], "touch ~/made"), "the project is not trusted");
    });
}

#[test]
fn real_tools_work() {
    let sysroot = Ran::from(Command::new("rustc").args(["--print", "sysroot"]).output().unwrap());
    at_each_level_as_each_user(|site| {
        for name in ["bin", "lib"] {
            site.share(&Path::new(sysroot.stdout.trim()).join(name), name);
        }
        for (name, text) in [
            ("Cargo.toml", "[package]\nname = 'shop'\nedition = '2021'\n"),
            ("src/lib.rs", "#[test] fn adds() { assert_eq!(1 + 1, 2) }"),
            ("package.json", r#"{"scripts": {"test": "node --test shop.test.js"}}"#),
            ("shop.test.js", "require('node:test')('adds', () => {})"),
            ("test_shop.py", "def test_files(tmp_path): (tmp_path / 'a').touch()"),
            ("Makefile", "copy: README.md\n\tcp README.md copy\n"),
        ] {
            site.fixture.write(name, text);
        }
        site.fixture.commit("Add tests");
        site.fixture.git(&["worktree", "add", "../linked"]);
        for folder in [".", "../linked"] {
            for (line, sign) in [
                ("cargo test", "1 passed"),
                ("npm test", "pass 1"),
                ("python3 -m pytest test_shop.py", "1 passed"),
                ("make", "cp README.md"),
                ("git status", "copy"),
                ("git add copy && git commit -m Copy", "1 file changed"),
            ] {
                let mut run = site.command(&["run", "--confine", "--cwd", folder, "--", line]);
                Ran::from(run.output().unwrap()).expect(0, &[sign]);
            }
        }
    });
}

#[test]
fn a_linked_work_tree_guards_its_repository() {
    at_each_level_as_each_user(|site| {
        site.fixture.commit("Add the script");
        site.fixture.git(&["worktree", "add", "../linked"]);
        let manages = |attempt| site.manages(&["--confine", "--cwd", "../linked"], attempt);
        assert!(manages("touch ../shop/made") && !manages("touch ../made"));
        for attempt in ["touch ../shop/.git/hooks/pre-commit", "git config a.b c", "touch .git"] {
            assert_eq!(manages(attempt), site.level == Level::Basic, "{attempt}");
        }
        site.fixture.write("../linked/.git", "gitdir: ../shop/.git\n");
        assert!(!manages("touch ../shop/.git/made"), "the repository does not point back");
    });
}

#[test]
fn a_nested_run_inherits_the_boundary() {
    at_each_level_as_each_user(|site| {
        let shell = "SHELL := bash-confirm\n.SHELLFLAGS := run --confine -c\n";
        let recipes = "outer:\n\t$(MAKE) inner\ninner:\n\tbash test.sh\n";
        site.fixture.write("Makefile", format!("{shell}{recipes}"));
        let make = |attempt| {
            let mut run = site.command(&["run", "--", "make"]);
            Ran::from(run.env("ATTEMPT", attempt).output().unwrap())
        };
        let inherited = format!("{}, inherited", site.level);
        make("touch made && env -i HOME=~ ~/../bash-confirm debug").expect(0, &[&inherited]);
        make("touch ~/made").expect(2, &["touch: cannot touch"]);

        // The undo store is out of reach, and that raises no question.
        make("date > made").expect(0, &[]);
        make("~/../bash-confirm run --no-prompt -c 'echo inner > made'").expect(0, &[]);
        assert_eq!(site.fixture.read("made"), "inner\n");

        // The project's accepted settings still count inside.
        site.fixture.write(".pi/settings.json", r#"{"bashConfirm": {"profile": "guard"}}"#);
        Ran::from(site.command(&["trust"]).output().unwrap()).expect(0, &[]);
        make("bash-confirm check -- frobnicate").expect(0, &[]);
    });
}

#[test]
fn only_a_grave_effect_that_was_vouched_for_opens_its_target() {
    if !is_offered(Need::Level(Level::Basic), None) {
        return;
    }
    let fixture = Fixture::new();
    let run = |settings, line| {
        fixture.settings(settings);
        fixture.run(&["run", "--confine", "--", line])
    };
    run(json!({"enabled": false}), "touch ~/made").expect(1, &["touch: cannot touch"]);
    run(json!({"rules": [{"effect": "system", "verdict": "allow"}]}), "touch ~/made")
        .expect(0, &[]);

    fixture.settings(json!({}));
    fixture.run(&["session", "off", "s1"]).expect(0, &[]);
    fixture
        .run(&["run", "--session", "s1", "--confine", "--", "touch ~/silenced"])
        .expect(1, &["touch: cannot touch"]);

    fixture.write("test.sh", "eval \"$ATTEMPT\"\n");
    let allowed_by_person = |line| {
        let args = ["run", "--confine", "--", line];
        let variables = [("ATTEMPT", "touch ~/other")];
        Tty::sized(100, 40).start(&fixture, BINARY, &args, &variables).wait_for(MENU).answer("1")
    };
    allowed_by_person("touch ~/made").expect(0, &[]);
    allowed_by_person("bash test.sh").expect(1, &["touch: cannot touch"]);
    allowed_by_person("touch ~/Documents/made && bash test.sh").expect(1, &["touch: cannot touch"]);
    assert!(fixture.path("~/Documents/made").exists());
}

#[test]
fn a_command_allowed_in_approve_cannot_reach_it() {
    if !is_offered(Need::NewestLandlock, None) {
        return;
    }
    at_each_level_as_each_user(|site| {
        site.fixture.settings(json!({"promptTimeoutMs": 20_000}));
        let mut approver = Tty::gate(&site.fixture, &["approve"]);
        approver.wait_for(IDLE);
        let mut run = site.command(&["run", "--confine", "--", "bash", "test.sh"]);
        run.env("ATTEMPT", "bash-confirm check -- frobnicate").stderr(Stdio::piped());
        let run = run.spawn().unwrap();
        approver.wait_for(MENU).send("1");
        Ran::from(run.wait_with_output().unwrap()).expect(1, &["no terminal", "frobnicate"]);
    });
}

#[test]
fn the_terminal_can_be_written_but_not_typed_into() {
    if !is_offered(Need::Level(Level::Basic), None) {
        return;
    }
    let site = Site::new(Level::Full, None);
    let typing =
        python("import fcntl, termios; fcntl.ioctl(open(\"/dev/tty\"), termios.TIOCSTI, b\" \")");
    let attempt = format!("echo shown > /dev/tty; {typing}");
    let args = ["run", "--confine", "--", "bash", "test.sh"];
    let mut tty = Tty::sized(100, 40).start(&site.fixture, BINARY, &args, &[("ATTEMPT", &attempt)]);
    tty.wait_for("shown").finish().expect(1, &["Errno 13"]);

    let mut run = site.command(&["run", "--confine", "--", "echo reopened > /dev/stdout"]);
    assert!(
        run.stdout(fs::File::create(site.fixture.path("~/out")).unwrap())
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(site.fixture.read("~/out"), "reopened\n");
}

#[test]
fn the_full_level_can_be_required() {
    if !is_offered(Need::Level(Level::Full), None) {
        return;
    }
    let site = Site::new(Level::Full, None);
    site.settings(json!({"require": "full"}));
    site.forbids_from(Level::Full, &["grep x ~/.netrc"]);
}

#[test]
fn a_shortfall_asks() {
    on_machine_with(Level::None, || {
        let fixture = Fixture::new();
        fixture.run(&["run", "--confine", "--", "ls"]).expect(126, &["needs basic", "Landlock"]);
        fixture.run(&["run", "--", "ls"]).expect(0, &[]);
        fixture.run(&["debug"]).expect(0, &["confine    none; Landlock"]);
        let mut tty = Tty::gate(&fixture, &["run", "--confine", "--", "ls"]);
        tty.wait_for(MENU).answer("1").expect(0, &["README.md"]);
    });
}

#[test]
fn a_shortfall_from_the_full_level_asks() {
    if !is_offered(Need::Level(Level::Full), None) {
        return;
    }
    on_machine_with(Level::Basic, || {
        let site = Site::new(Level::Basic, None);
        site.settings(json!({"require": "full"}));
        site.confined("ls").expect(126, &["needs full", "offers basic"]);
        site.fixture
            .run(&["explain", "--", "ls"])
            .expect(0, &["basic; ", "namespaces are not", "it asks"]);

        // Once a person accepts the shortfall, what is on offer still holds.
        let args = ["run", "--confine", "--", "bash", "test.sh"];
        let mut tty =
            Tty::sized(100, 40).start(&site.fixture, BINARY, &args, &[("ATTEMPT", "touch ~/made")]);
        tty.wait_for(MENU).answer("1").expect(1, &["touch: cannot touch"]);
    });
    Fixture::new()
        .run(&["explain", "--", "ls"])
        .expect(0, &["--confine: full; ", "network closed"]);
}
