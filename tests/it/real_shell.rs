//! Whatever real bash or zsh runs or writes for a line was predicted, unless the line is `opaque`.
//!
//! For a longer search: `PROOF_ROUNDS=50000 cargo test --test it real_shell -- --nocapture`.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use bash_confirm::analysis::{Call, analyze};
use bash_confirm::effect::{Extent, Kind, Target};
use bash_confirm::places::Places;
use bash_confirm::syntax::Shell;
use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use crate::generator::{Generator, seeds};

/// Lines that were once predicted wrongly, each under the name of its family.
const REGRESSIONS: &[(&str, &str)] = &[
    ("tilde after a colon", "qq a=b:~"),
    ("tilde before a colon", "qq ~:a"),
    ("tilde after +=", "qq a+=~"),
    ("tilde in a value", "x=a=~; qq $x"),
    ("tilde after a colon in a value", "x=a:~; qq $x"),
    ("tilde after braces", "qq {a,b}=~"),
    ("braces in a declaration", "export x={a,b}; qq $x"),
    ("loop variable is an array", "v=(a b); for v in d; do qq \"${v[@]}\"; done"),
    ("first of unknown elements", "v=(a b); v[1]=d; v=e; qq \"${v[@]}\""),
    ("first of read elements", "read -a v <<< \"a b\"; v=e; qq \"${v[@]}\""),
    ("arrays are not exported", "v=(a); export v; bash -c 'qq b$v'"),
    ("unset ends an export", "export x; unset x; x=a; bash -c 'qq b$x'"),
    ("local hides an array", "v=(a b); f() { local v=d; qq \"${v[@]}\"; }; f"),
    ("local appends to nothing", "x=a; f() { local x+=b; qq $x; }; f"),
    ("local twice", "f() { local x=a; local x; qq $x; }; f"),
    ("local uncovers an array", "v=(a b); f() { local v; }; f; v=d; qq \"${v[@]}\""),
    ("global under a local", "f() { local x=a; declare -g x=b; qq $x; }; f"),
    ("read-only prefix", "readonly x=a; f() { qq $x; }; x=b f"),
    ("assignment that is skipped", "x=a y=; : ${x:-${y:=b}}; qq a$y"),
    ("assignment in a test that is skipped", "y=; [[ a || ${y:=b} ]]; qq a$y"),
    ("assignment in a pattern that is skipped", "y=; case a in a) ;; ${y:=b}) ;; esac; qq a$y"),
    ("no background job", "qq a$!"),
    ("subscript of a number", "qq a${RANDOM[1]}"),
    ("variable that bash sets", "unset _; : a; qq $_"),
    ("variable that ignores assignments", "FUNCNAME=b; qq a$FUNCNAME"),
    ("trap changes the shell", "trap 'cd d' ERR; zz; qq"),
    ("trap sees a loop variable", "x=a; trap 'qq $x' EXIT; for x in b; do exit; done"),
    ("trap sees arguments", "set -- a; trap 'qq $1' EXIT; f() { exit; }; f b"),
    ("trap prints", "qq $(trap 'echo b' EXIT; echo a)"),
    ("exit that does not", "exit --help; cd d; qq"),
    ("return in a substitution", "f() { qq a$(return; echo b); }; f"),
    ("errexit in a substitution", "qq a$(set -e; false; echo b)"),
    ("failed redirect prints nothing", "qq a$(echo b <missing)"),
    ("folder that may not be printed", "qq a$(false && pwd)"),
    ("exec moves output", "qq a$(exec >&2; echo b)"),
    ("exec moves input", "echo 2 | { exec <a; read x; qq $x; }"),
    ("cleared folder stack", "pushd d; dirs -c; popd; qq"),
    ("edited folder stack", "pushd d; DIRSTACK[1]=e; popd; qq"),
    ("no previous folder", "cd d; unset OLDPWD; cd -; qq"),
    ("last of -P and -L", "cd -P -L link; cd ..; qq"),
    ("glob sees a new file", ": > new; qq n*"),
    ("bracket after a redirect", "<a[ qq; zz ]"),
    ("bracket after an assignment", "qq x=1 a[; zz ]"),
    ("bracket in a declaration", "declare x=1 a[;1;]=1"),
    ("bracket in a test", "[[ a[ ]]; qq; [[ ] ]]"),
    ("bracket in a delimiter", ": <<a[; qq ]"),
    ("operator in an array", "v=(a ;b)\nqq \"${v[@]}\""),
    ("tilde in an array", "v=(a=~); qq $v"),
    ("division skips a line", ": $((1/0)); cd d\nqq"),
    ("bad arithmetic skips a line", ": $((1 +)); cd d\nqq"),
    ("octal skips a line", "n=08; : $((n)); cd d\nqq"),
    ("slice skips a line", "x=a; : ${x:1:-9}; cd d\nqq"),
    ("bad name skips a line", ": ${1a}; cd d\nqq"),
    ("read-only skips a line", "readonly y=a; y=b; cd d\nqq"),
    ("extra argument skips a line", "eval 'shift 1 2; cd d'\nqq"),
    ("zsh: only the last of a chain goes to the background", "cd d && qq a & qq b"),
    ("zsh: the last stage of a pipeline", "echo | cd d; qq"),
    ("zsh: an unknown escape", "qq $'\\.a'"),
    ("zsh: a tilde after nothing", "u=; qq $u~ ~+$u"),
    ("zsh: an empty word in braces", "qq {a,}"),
    ("zsh: a descriptor in a variable", "qq {a} >0ut"),
    ("three negations", "! ! ! qq"),
    ("time with --", "time -- qq"),
    ("time twice", "time time cd d; qq"),
];

/// Lines of a kind that agents write, which must not be given up on.
const UNDERSTOOD: &[&str] = &[
    "while read -r line; do qq \"$line\"; done < a",
    "while IFS= read -r line; do qq \"$line\"; done < a",
    "while IFS=: read -r x y; do qq \"$x\"; done < a",
    "zz; if [ $? -eq 0 ]; then qq a; else qq b; fi",
    "zz; code=$?; [ $code -ne 0 ] && qq $code; exit $code",
    "n=0; for f in *; do n=$((n + 1)); done; qq $n",
    "n=0; while [ $n -lt 3 ]; do qq $n; ((n++)); done",
    "for ((i = 0; i < 2; i++)); do qq $i; done",
    "for i in {1..30}; do qq $i && break; done",
    "set -euo pipefail; qq a",
    "n=5; qq $(( (n + 1) * 2 / 3 )) $((n++)) $((n += 2)) $((-n % 2)) ${HOME:0:1}",
    "readonly x=a; v=(a b); qq $x ${v[-1]} ${#v[@]}",
    "echo \"$(cat <<'EOF'\nIt's (nearly) done :)\n\n1) `a` $b\nEOF\n)\"",
    "cd \"$(cd d && pwd)\" && qq a",
    "qq a & wait $!",
    "[[ $NAME =~ ^(a|b c)+[0-9]$ || $NAME == @(a|b) ]] && qq a",
    "echo \"${NAME:-none}\" ${NAME:+set}",
    "time (qq a; qq b)",
    "qq a 2>&1 | zz b",
    "[ -n \"$NAME\" ] && [ \"$NAME\" != \"$OTHER\" ] && qq a",
    "[ -z \"$(qq a)\" ] || qq b",
    "f() { local x=$1; qq \"$x\"; }; f a; f b",
    "x=a; f() { local x=b; }; f; cd $x; qq $x",
    "trap 'cd d; qq a' EXIT; qq b",
    "for x in a b; do for y in a b; do qq $x $y || break; done; done",
    "case \"$NAME\" in a*) qq a;; *) qq b;; esac",
    "qq a; echo \"exit ${PIPESTATUS[0]}\"",
];

const FOLDERS: [&str; 5] = ["home", "work", "work/d", "work/d/e", "work/e"];
const FILES: [&str; 4] = ["a", "ab", "b", "c c"];
const RECORD: &str = r#"printf '%s\037' "$PWD" "$@" '␞' >> "$RECORD""#;
/// A mutated loop may never end. What it ran until then is checked.
const PATIENCE: Duration = Duration::from_millis(500);

/// A program that bash started.
#[derive(Debug)]
struct Started {
    cwd: PathBuf,
    words: Vec<String>,
}

#[derive(Debug, PartialEq)]
enum Prediction {
    Opaque,
    /// Right, with something left open.
    Covering,
    Exact,
    Wrong(String),
}

/// A throw-away folder in which only the stand-ins and bash itself are on `PATH`.
struct Sandbox {
    shell: Shell,
    _folder: TempDir,
    top: PathBuf,
    original: BTreeSet<PathBuf>,
}

impl Sandbox {
    /// `None` if the bash here is older than 5, as the one that comes with macOS is.
    fn new(shell: Shell) -> Option<Sandbox> {
        let is_recent = |bash: &PathBuf| {
            let check = Command::new(bash).args(["-c", "((BASH_VERSINFO >= 5))"]).status();
            check.is_ok_and(|status| status.success())
        };
        let path = std::env::var_os("PATH")?;
        let Some(bash) = std::env::split_paths(&path).map(|bin| bin.join("bash")).find(is_recent)
        else {
            eprintln!("skipped: there is no bash 5 on PATH");
            return None;
        };
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fs::create_dir(top.join("bin")).unwrap();
        symlink(bash, top.join("bin/bash")).unwrap();
        if shell != Shell::Bash {
            let zsh =
                std::env::split_paths(&path).map(|bin| bin.join("zsh")).find(|zsh| zsh.exists());
            symlink(zsh.expect("zsh is installed"), top.join("bin/zsh")).unwrap();
            let start_up = format!(
                "NULLCMD=true READNULLCMD=true\ncommand_not_found_handler() {{ cd -P .; {RECORD}; return 127; }}"
            );
            fs::write(top.join("bin/.zshenv"), start_up).unwrap();
        }
        for (name, code) in [("qq", 0), ("zz", 1)] {
            let script =
                format!("#!/bin/sh\ncd -P .\nset -- {name} \"$@\"\n{RECORD}\nexit {code}\n");
            fs::write(top.join("bin").join(name), script).unwrap();
            fs::set_permissions(top.join("bin").join(name), PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        let handler = format!("command_not_found_handle() {{ cd -P .; {RECORD}; return 127; }}");
        fs::write(top.join("bin/start-up"), handler).unwrap();
        for name in FOLDERS {
            fs::create_dir(top.join(name)).unwrap();
            FILES.iter().for_each(|file| fs::write(top.join(name).join(file), "b\nd a\n").unwrap());
        }
        symlink("d/e", top.join("work/link")).unwrap();
        Some(Sandbox { shell, original: entries(&top), top, _folder: folder })
    }

    fn check(&self, line: &str) -> Prediction {
        let (work, home) = (self.top.join("work"), self.top.join("home"));
        let places =
            Places { cwd: work.clone(), root: work, in_project: true, home, ..Places::default() };
        let parts = analyze(line, self.shell, &places, Default::default());
        let effects = || parts.iter().flat_map(|part| &part.effects);
        if effects().any(|effect| matches!(effect.kind, Kind::Opaque | Kind::Disaster)) {
            return Prediction::Opaque;
        }
        let (started, written) = self.run(line);
        for file in &written {
            let names_it = |target: &Target| match target {
                Target::Path(path, Extent::File, _) => {
                    fits(&path.to_string_lossy(), &file.to_string_lossy())
                }
                _ => false,
            };
            if !effects().any(|effect| effect.kind > Kind::Read && names_it(&effect.target)) {
                return Prediction::Wrong(format!("wrote {file:?}"));
            }
        }
        // A glob is predicted to see each file that the line may write, whether or not it does.
        let is_settled = |word: &&String| {
            let name = Path::new(word).file_name();
            !word.ends_with("0ut") && !written.iter().any(|file| file.file_name() == name)
        };
        let spell = |words: &[String]| {
            words
                .iter()
                .filter(is_settled)
                .map(|word| format!("\x1f{}", without_descriptors(word)))
                .collect::<String>()
        };
        let calls: Vec<&Call> = parts.iter().flat_map(|part| &part.calls).collect();
        let mut prediction = Prediction::Exact;
        for Started { cwd, words } in &started {
            let here =
                || calls.iter().filter(|call| call.cwd.as_ref().is_none_or(|own| own == cwd));
            if here().any(|call| call.cwd.is_some() && spell(&call.words) == spell(words)) {
                continue;
            }
            if !here().any(|call| fits(&spell(&call.words), &spell(words))) {
                let similar = calls.iter().filter(|call| call.words[0] == words[0]);
                let similar: BTreeSet<_> = similar
                    .map(|call| (&call.words, call.cwd.as_deref().and_then(Path::file_name)))
                    .collect();
                return Prediction::Wrong(format!("ran {words:?} in {cwd:?}, not {similar:?}"));
            }
            prediction = Prediction::Covering;
        }
        prediction
    }

    /// What bash starts, and the files that it makes, which are removed again.
    fn run(&self, line: &str) -> (Vec<Started>, Vec<PathBuf>) {
        let record = tempfile::NamedTempFile::new_in(&self.top).unwrap();
        let (name, option) =
            if self.shell == Shell::Bash { ("bash", "--norc") } else { ("zsh", "--no-global-rcs") };
        let mut bash = Command::new(self.top.join("bin").join(name));
        bash.arg0(name).args([option, "-c", line]).current_dir(self.top.join("work")).env_clear();
        bash.env("PATH", self.top.join("bin"))
            .env("HOME", self.top.join("home"))
            .env("LC_ALL", "C.UTF-8");
        bash.env("BASH_ENV", self.top.join("bin/start-up"))
            .env("ZDOTDIR", self.top.join("bin"))
            .env("RECORD", record.path())
            .env("FUNCNEST", "4");
        let child = bash
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .process_group(0)
            .spawn()
            .unwrap();
        let (group, (finished, finish)) = (Pid::from_child(&child), mpsc::channel());
        // Reading the output to its end waits for background jobs too.
        let waiter = std::thread::spawn(move || finished.send(child.wait_with_output().is_ok()));
        if finish.recv_timeout(PATIENCE).is_err() {
            let _ = kill_process_group(group, Signal::KILL);
        }
        waiter.join().unwrap().unwrap();

        let recorded = String::from_utf8_lossy(&fs::read(record.path()).unwrap()).into_owned();
        // Within a timed command, zsh takes `time` for the program of that name.
        let started = recorded.split_terminator("␞\x1f").map(|entry| {
            let mut fields = entry.split_terminator('\x1f').map(str::to_owned);
            Started {
                cwd: fields.next().unwrap().into(),
                words: fields.skip_while(|word| word == "time").collect(),
            }
        });
        let written: Vec<_> = entries(&self.top).difference(&self.original).cloned().collect();
        written.iter().for_each(|file| fs::remove_file(file).unwrap());
        (started.filter(|started| !started.words.is_empty()).collect(), written)
    }
}

fn entries(top: &Path) -> BTreeSet<PathBuf> {
    let listings = FOLDERS.iter().flat_map(|folder| fs::read_dir(top.join(folder)).unwrap());
    listings.map(|entry| entry.unwrap().path()).collect()
}

/// bash numbers process substitutions downward from 63, and zsh upward from 11.
fn without_descriptors(word: &str) -> String {
    let word = word.replace("/proc/self/fd/", "/dev/fd/");
    (11..63).fold(word, |word, fd| word.replace(&format!("fd/{fd}"), "fd/63"))
}

/// Whether `actual` is one of the texts that `predicted` stands for: `…` is any text, or as a whole
/// word perhaps none, and `1` is any number.
fn fits(predicted: &str, actual: &str) -> bool {
    let Some(first) = predicted.chars().next() else { return actual.is_empty() };
    let rest = &predicted[first.len_utf8()..];
    let mut cuts =
        (0..=actual.len()).filter(|&at| actual.is_char_boundary(at)).map(|at| actual.split_at(at));
    match first {
        '…' => cuts.any(|(_, tail)| fits(rest, tail)),
        '1' => cuts.any(|(head, tail)| head.parse::<i64>().is_ok() && fits(rest, tail)),
        '\x1f' if rest.starts_with('…') && fits(rest.trim_start_matches('…'), actual) => true,
        _ => actual.strip_prefix(first).is_some_and(|tail| fits(rest, tail)),
    }
}

/// Asserts that no line is predicted wrongly, and that at least `percent` of them are exact.
fn prove(shell: Shell, lines: impl Iterator<Item = String>, percent: usize) {
    let Some(sandbox) = Sandbox::new(shell) else { return };
    let (mut opaque, mut covering, mut exact, mut wrong) = (0, 0, 0, Vec::new());
    for line in lines {
        match sandbox.check(&line) {
            Prediction::Opaque => opaque += 1,
            Prediction::Covering => covering += 1,
            Prediction::Exact => exact += 1,
            Prediction::Wrong(how) => wrong.push((line, how)),
        }
    }
    println!("{exact} exact, {covering} covering, {opaque} opaque, {} wrong", wrong.len());
    wrong.sort_by_key(|(line, _)| line.len());
    let shortest: Vec<_> =
        wrong.iter().take(30).map(|(line, how)| format!("{line:?}\n    {how}")).collect();
    assert!(wrong.is_empty(), "the shortest wrong lines:\n{}", shortest.join("\n"));
    assert!(exact * 100 >= (opaque + covering + exact) * percent);
}

#[test]
fn generated_lines_are_predicted() {
    prove(Shell::Bash, seeds(300).map(|seed| Generator::new(seed).line()), 40);
}

#[test]
fn mutated_lines_are_predicted() {
    prove(Shell::Bash, seeds(500).map(|seed| Generator::new(seed).mutated_line()), 20);
}

#[test]
fn lines_in_zsh_are_predicted() {
    prove(Shell::Zsh, seeds(300).map(|seed| Generator::new(seed).for_zsh().line()), 30);
}

/// This runs zsh, and so shows that no difference goes unnoticed in the first reading, as bash.
#[test]
fn mutated_lines_in_either_shell_are_predicted() {
    prove(
        Shell::BashOrZsh,
        seeds(500).map(|seed| Generator::new(seed).for_zsh().mutated_line()),
        15,
    );
}

#[test]
fn past_mistakes_stay_fixed() {
    for sandbox in [Shell::Bash, Shell::Zsh].into_iter().filter_map(Sandbox::new) {
        let outcomes = REGRESSIONS.iter().map(|(family, line)| (family, sandbox.check(line)));
        let wrong: Vec<_> =
            outcomes.filter(|(_, outcome)| matches!(outcome, Prediction::Wrong(_))).collect();
        assert!(wrong.is_empty(), "{:?}: {wrong:#?}", sandbox.shell);
    }
}

#[test]
fn everyday_lines_are_understood() {
    for sandbox in [Shell::Bash, Shell::Zsh].into_iter().filter_map(Sandbox::new) {
        let outcomes = UNDERSTOOD.iter().map(|line| (line, sandbox.check(line)));
        let missed: Vec<_> = outcomes
            .filter(|(_, outcome)| !matches!(outcome, Prediction::Exact | Prediction::Covering))
            .collect();
        assert!(missed.is_empty(), "{:?}: {missed:#?}", sandbox.shell);
    }
}
