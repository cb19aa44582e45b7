//! The catalog's `read` examples change no file and reach no network, as strace sees them run.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::{Component, Path, PathBuf};
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::catalog::{Example, examples};
use crate::fixture::Fixture;

const TIME_LIMIT: Duration = Duration::from_secs(20);
const WORKERS: usize = 4;

const OPENS: &str = "open openat openat2";
const WRITE_MODES: [&str; 4] = ["O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC"];
const CHANGES: &str = "
    creat truncate mkdir mkdirat mknod mknodat rmdir unlink unlinkat rename renameat renameat2 link linkat
    symlink symlinkat chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat
    setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr";
const CONNECTS: &str = "connect sendto sendmsg sendmmsg";

/// What one command did.
struct Trace {
    /// False when the shell could not find one of its programs.
    installed: bool,
    /// The calls that changed a file or named an internet address, whether or not they succeeded.
    faults: Vec<String>,
}

fn trace(command: &str, fixture: &Fixture) -> Trace {
    let folder = tempfile::tempdir().unwrap();
    let scratch = folder.path().canonicalize().unwrap();
    let [temp, log, missing] = ["tmp", "log", "missing"].map(|name| scratch.join(name));
    fs::create_dir(&temp).unwrap();
    // `?` passes over a call that this processor lacks.
    let calls = [OPENS, CHANGES, CONNECTS].into_iter().flat_map(str::split_whitespace);
    let calls: Vec<_> = calls.map(|call| format!("?{call}")).collect();
    let note_missing = format!("command_not_found_handle() {{ : >'{}'; }}", missing.display());

    // With no network, an example that is wrongly called a read still reaches nothing.
    let mut strace = fixture.program("unshare");
    strace.args(["--map-current-user", "--net", "strace"]);
    strace.args(["-f", "-qq", "-y", "--seccomp-bpf", "-e", "signal=none", "-e"]);
    strace.arg(format!("trace={}", calls.join(","))).arg("-o").arg(&log);
    strace.args(["bash", "-c", &format!("{note_missing}\n{command}")]);
    strace.env("TMPDIR", &temp).env("TERM", "dumb").process_group(0);
    strace.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = strace.spawn().expect("this test needs strace");

    let started = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if started.elapsed() > TIME_LIMIT {
            kill_process_group(Pid::from_child(&child), Signal::KILL).unwrap();
            child.wait().unwrap();
            panic!("`{command}` did not end");
        }
        thread::sleep(Duration::from_millis(2));
    }

    let log = fs::read_to_string(log).unwrap();
    assert!(!log.is_empty(), "strace saw nothing of `{command}`");
    let is_harmless = |path: &Path| {
        let is_plain = path.components().all(|part| part != Component::ParentDir);
        is_plain && (path.starts_with(&temp) || path.starts_with("/dev"))
            || is_housekeeping(command, path, fixture)
    };
    let faults = log.lines().filter(|line| is_fault(line, is_harmless));
    Trace { installed: !missing.exists(), faults: faults.map(str::to_owned).collect() }
}

/// The few changes that a read may make.
fn is_housekeeping(command: &str, path: &Path, fixture: &Fixture) -> bool {
    let is_one_of = |names: &[&str]| names.iter().any(|name| path == fixture.path(name));
    let has = |word| command.split_whitespace().any(|other| other == word);
    // Git stores fresh file times in its index as it compares; what is staged stays the same.
    has("git") && (has("status") || has("diff")) && is_one_of(&[".git/index", ".git/index.lock"])
        // A dry run takes the lock, and gives it back unused.
        || command.starts_with("git add -n") && is_one_of(&[".git/index.lock"])
        // top makes an empty folder for its settings.
        || has("top") && is_one_of(&["~/.config", "~/.config/procps"])
        // The JVM tunes its own core dumps, and keeps counters in /tmp whatever TMPDIR says.
        || has("jar") && is_one_of(&["/proc/self/coredump_filter"])
        || has("jar") && path.to_string_lossy().starts_with("/tmp/hsperfdata_")
}

/// `line` is as in `123 openat(AT_FDCWD</a>, "b", O_RDONLY) = 3</a/b>`.
fn is_fault(line: &str, is_harmless: impl Fn(&Path) -> bool) -> bool {
    let Some((start, arguments)) = line.split_once('(') else { return false };
    let call = start.split_whitespace().last();
    let is_among = |calls: &str| calls.split_whitespace().any(|name| Some(name) == call);
    if is_among(CONNECTS) {
        return arguments.contains("sa_family=AF_INET");
    }
    let writes = is_among(OPENS) && WRITE_MODES.iter().any(|mode| arguments.contains(mode));
    let paths = paths(arguments);
    (writes || is_among(CHANGES))
        && (paths.is_empty() || !paths.iter().all(|path| is_harmless(path)))
}

/// Each quoted name, under the folder that the descriptor before it stands for; or a lone descriptor's file.
fn paths(arguments: &str) -> Vec<PathBuf> {
    let described = |text: &str| {
        let path = text.split_once('<').and_then(|(_, rest)| rest.split_once('>'));
        path.map(|(path, _)| PathBuf::from(path))
    };
    let pieces: Vec<_> = arguments.split('"').collect();
    if pieces.len() == 1 {
        return described(arguments).into_iter().collect();
    }
    pieces
        .chunks_exact(2)
        .map(|pair| described(pair[0]).unwrap_or_default().join(pair[1]))
        .collect()
}

#[test]
fn read_examples_change_nothing() {
    // One project serves them all, since the test fails if any of them changes it.
    let fixture = &Fixture::new();
    let reads: Vec<_> = examples()
        .into_iter()
        .filter(|example| example.effects == "read" && example.file != "powershell.toml")
        .collect();
    let traces: Vec<_> = thread::scope(|scope| {
        let work = move |part: &[Example]| -> Vec<_> {
            part.iter().map(|example| trace(&example.command, fixture)).collect()
        };
        let parts = reads.chunks(reads.len().div_ceil(WORKERS));
        let workers: Vec<_> = parts.map(|part| scope.spawn(move || work(part))).collect();
        workers.into_iter().flat_map(|worker| worker.join().unwrap()).collect()
    });
    let (mut ran, mut wrong) = (0, Vec::new());
    for (Example { file, command, .. }, Trace { installed, faults }) in reads.iter().zip(traces) {
        if installed {
            ran += 1;
            wrong
                .extend(faults.iter().take(3).map(|call| format!("{file}: {command}\n    {call}")));
        }
    }
    assert!(wrong.is_empty(), "reads that do more:\n{}", wrong.join("\n"));
    assert!(ran >= 150, "only {ran} examples ran");
}

#[test]
fn changes_are_seen() {
    let fixture = Fixture::new();
    for command in [
        "echo a > new",
        "echo a >> ~/.bashrc",
        "sort -o README.md README.md",
        "mkdir folder",
        "mv Makefile $TMPDIR",
        "rm package.json",
        "ln -s README.md link",
        "chmod +x README.md",
        "touch -c README.md",
        "touch $TMPDIR/../new",
        "git add outside",
    ] {
        let Trace { installed, faults } = trace(command, &fixture);
        assert!(installed && !faults.is_empty(), "`{command}` went unseen");
    }
}

#[test]
fn connections_are_seen() {
    let faults = trace(": </dev/tcp/127.0.0.1/4321", &Fixture::new()).faults;
    assert!(faults.iter().any(|call| call.contains("htons(4321)")), "{faults:?}");
}

#[test]
fn scratch_files_and_missing_programs_are_told_apart() {
    let fixture = Fixture::new();
    let scratch = trace("cat README.md >$TMPDIR/a 2>/dev/null; rm $TMPDIR/a", &fixture);
    assert!(scratch.installed && scratch.faults.is_empty(), "{:?}", scratch.faults);
    assert!(!trace("ls | no-such-program", &fixture).installed);
}
