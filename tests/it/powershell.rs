//! PowerShell: what commands do, and that we split them as PowerShell's own parser does.

use std::collections::BTreeSet;
use std::io::Write;
use std::process::Stdio;
use std::{env, fs, process};

use bash_confirm::syntax::{self, Command, Piece, RedirectKind, Status, Word};
use serde_json::json;

use crate::fixture::Fixture;

const EFFECTS: &[(&str, &str)] = &[
    // Reads
    (
        "Get-ChildItem -Recurse src | Sort-Object Length | Select-Object -First 5 Name,Length | ft",
        "read",
    ),
    ("gET-cONTENT -pa:README.md -tot 3 # the start", "read"),
    ("ls; ls -la; dir src; cat README.md; pwd", "read"),
    ("GIT.EXE status 2>&1; git log --oneline -5 2>$null | Select-String fix", "read"),
    ("git log -n 3 --format='%h %s' HEAD~1 -- src\\main.rs", "read"),
    ("git diff --stat && git status -sb || echo no", "read"),
    ("Get-Content src\\main.rs, docs/*.md |\r\n  Measure-Object -Line\r\n", "read"),
    ("Get-ChildItem -Recurse -Filter *.rs | Select-String 'fn \\w+'", "read"),
    ("Get-ChildItem src | Get-Content", "read"),
    ("rg -n 'fn \\w+' src", "read"),
    ("echo 'a; Remove-Item src' | Select-String a > $null", "read"),
    // Secrets
    ("Get-Content README.md,.env", "secret"),
    ("Get-Content -Path:'.E*'", "secret"),
    ("Get-Content *nv", "secret"),
    ("Get-Content -LiteralPath *nv", "read"),
    ("type '~\\.ssh\\id_ed25519'", "secret"),
    ("Get-Content docs\\key", "secret"),
    ("Get-Content outside/../docs/key", "secret"),
    ("Select-String .env -Pattern PASS", "secret"),
    ("Get-Content -wa 0 .env", "secret"),
    ("dir ENV:", "secret"),
    ("ls -l env:", "secret"),
    ("Get-ChildItem -Force | Get-Content", "secret"),
    ("Get-ChildItem -Recurse | Sort-Object | Write-Output | Select-String pass", "secret"),
    ("Get-ChildItem -Force | Select-String 'P\\x41SS'", "secret"),
    ("Get-ChildItem -Force -File | Select-String nothing -NotMatch", "secret"),
    ("cd docs; cat key", "secret"),
    ("cd missing; cat docs/key", "secret"),
    ("head docs\\key", "secret"),
    ("head ~/.aws/cred*", "secret"),
    ("find PASS .env", "secret"),
    ("sort .env", "secret"),
    // Changes
    ("git log > log.txt", "write"),
    ("echo x >> '~/.bashrc'", "system"),
    ("echo x *> .pi\\settings.json", "write tamper"),
    ("Copy-Item -Path README.md ~", "system"),
    ("rEmOvE-iTeM -r -fo src", "destroy"),
    ("rm src/main.rs", "write"),
    ("rm -rf src", "destroy opaque"),
    ("Set-Location ~\\Documents && del *", "destroy system"),
    ("Get-ChildItem | Remove-Item", "destroy opaque"),
    ("iwr https://example.com", "network"),
    ("curl https://example.com", "network"),
    ("curl.exe -s https://example.com", "network"),
    ("git push --force", "network publish force-push"),
    ("bash -c 'rm -r src'", "destroy"),
    ("Get-Frobnicator", "unknown"),
    // Not followed
    ("echo .env | Get-Content", "opaque"),
    ("echo Env: | Get-ChildItem", "opaque"),
    ("Get-Item .env | Select-String PASS", "opaque"),
    ("Get-ChildItem -Recurse id_rsa | Get-Content", "opaque"),
    ("Get-ChildItem -Filter ..\\*.txt | Get-Content", "opaque"),
    ("Get-ChildItem -Filter *.* | Get-Content", "opaque"),
    ("Get-ChildItem | Select-Object -ExpandProperty Name | Get-Content", "opaque"),
    ("Get-Content * -Include .env", "opaque secret"),
    ("Get-Content '[.]env'", "opaque"),
    ("Get-Content README.md.", "opaque"),
    ("Get-Content C:\\a", "opaque"),
    ("Get-ChildItem \\\\example.com\\share", "opaque"),
    ("Get-Date -OutVariable a", "opaque"),
    ("cd docs | Out-Null", "opaque"),
    ("cd -; Get-Content a", "opaque"),
    ("git log 'a\" --output=\"b'", "opaque"),
    ("eval ls", "opaque"),
    ("export A=1", "opaque"),
    ("set a 1", "opaque"),
    ("test -f a", "opaque"),
    (".\\build.ps1", "opaque"),
    ("& git status", "opaque"),
    ("git status &", "opaque"),
    ("echo $env:TOKEN", "opaque"),
    ("echo \"$(whoami)\"", "opaque"),
    ("echo (whoami)", "opaque"),
    ("Get-ChildItem @options", "opaque"),
    ("Get-ChildItem | Where-Object { $_.Delete() }", "opaque"),
    ("git --% status", "opaque"),
    ("echo @'\na\n'@", "opaque"),
    ("echo 'a\u{2019}; Remove-Item src; \u{2018}b'", "opaque"),
    ("Get-ChildItem \u{2013}Force", "opaque"),
    ("echo a # b\rRemove-Item src", "opaque"),
    ("#Requires -Modules A\nls", "opaque"),
    ("[IO.File]::Delete('a')", "opaque"),
    ("echo 'a", "opaque"),
    ("$a = 1; Remove-Item -Recurse src", "opaque destroy"),
];

fn effects(fixture: &Fixture, shell: &str, command: &str) -> BTreeSet<String> {
    let answer = fixture.judge(&["--shell", shell], command);
    let kinds = answer["effects"].as_array().unwrap().iter().map(|effect| &effect["kind"]);
    kinds.filter(|&kind| kind != "read").map(|kind| kind.as_str().unwrap().to_owned()).collect()
}

#[test]
fn commands_have_their_effects() {
    let fixture = Fixture::new();
    let mut wrong = Vec::new();
    for (command, wanted) in EFFECTS {
        let found = effects(&fixture, "powershell", command);
        if found != wanted.split(' ').filter(|&kind| kind != "read").map(str::to_owned).collect() {
            wrong.push(format!("{command:?} wants {wanted}; has {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn wiping_a_vital_folder_is_a_disaster() {
    let fixture = Fixture::new();
    for command in ["Remove-Item -Recurse ~", "ri '~\\*' -r", "rm -r \\", "cd ~; rd -Rec ."] {
        assert!(effects(&fixture, "powershell", command).contains("disaster"), "{command}");
    }
}

#[test]
fn the_shell_option_reaches_check_and_explain() {
    let fixture = Fixture::new();
    let run = |args: &[&str]| fixture.run(&[&["--shell", "powershell"], args].concat());
    run(&["check", "--", "Get-ChildItem | Measure-Object"]).expect(0, &[]);
    run(&["explain", "--", "gc .env"]).expect(0, &["reads the secret .env", "verdict: ask"]);
    run(&["check", "--", "gc", "README.md"]).expect(2, &["one argument"]);
    run(&["check", "--argv", "--", "gci"]).expect(2, &["--argv"]);
}

#[test]
fn rules_name_cmdlets_whatever_their_alias() {
    let fixture = Fixture::new();
    fixture.settings(json!({"rules": [{"command": "Remove-Item", "verdict": "block"}]}));
    assert_eq!(fixture.judge(&["--shell", "powershell"], "DEL dist")["verdict"], "block");
}

#[test]
fn bash_has_no_cmdlets() {
    let fixture = Fixture::new();
    for command in ["Get-ChildItem", "gci", "/powershell Get-ChildItem"] {
        assert!(effects(&fixture, "bash", command).contains("unknown"), "{command}");
    }
}

/// Each generated line with PowerShell's reading of it, one JSON pair a line.
const ANSWERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/powershell.jsonl");
const PARSE_SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/parse.ps1");
const RECORDED: usize = 1500;

/// Lines made of plain pieces; every other one then has a stray piece put in or a character cut.
fn generated(count: usize) -> Vec<String> {
    let names: Vec<_> =
        "gc Get-Item git.exe ls ? echo a_b ForEach-Object for-each".split(' ').collect();
    let words = [
        "a",
        "src\\a.rs",
        "*.md",
        "~/a",
        "..",
        ".env",
        "Env:A",
        "-Force",
        "-Path:a",
        "-p:'a b'",
        "-p: a",
        "-5",
        "-n1",
        "-a=b",
        "--",
        "-",
        "--all",
        "--a=b.c",
        "--a='b c'",
        "--a=b:\"c\"",
        "1",
        "0x1f",
        "1kb",
        "1.50",
        "1..3",
        "a,b",
        "a, 'b'",
        "'a''b'",
        "\"a\"\"b\"",
        "'$a;|#'",
        "\"a'b\"",
        "''",
        "é",
        "HEAD^",
        "a@b",
        "+a",
        "!a",
        "%a",
        "http://a/b?c=d",
        "> a",
        ">a",
        ">> 'a'",
        "2>&1",
        "2>$null",
        "*> a",
        "if",
    ];
    let joints = ["; ", ";", "\n", "\r\n", " | ", "|", " |\n", " && ", "||", " # a\n", "\n\n# a\n"];
    let mut strays: Vec<_> =
        "'\"`$@#&|;,(){}[]<>-.:=\\*?%!+12 \t\n\r\0\u{a0}\u{2013}\u{2019}\u{201c}\u{2028}\u{feff}"
            .chars()
            .map(String::from)
            .collect();
    strays.extend(
        ["`\n", " `\n", "<#", "#>", " --% ", "$a", "@'\n", "\n|", "exit ", "using ", "end "]
            .map(String::from),
    );
    let mut seed = 0x9e37_79b9_7f4a_7c15_u64;
    let mut below = |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % limit
    };
    let line = |index: usize| {
        let mut line = String::new();
        for command in 0..1 + below(2) {
            line += if command > 0 { joints[below(joints.len())] } else { "" };
            line += names[below(names.len())];
            (0..below(4)).for_each(|_| line.extend([" ", words[below(words.len())]]));
        }
        for _ in 0..index % 2 * (1 + below(2)) {
            let at = line.floor_char_boundary(below(line.len() + 1));
            match below(5) {
                0 if at < line.len() => drop(line.remove(at)),
                _ => line.insert_str(at, &strays[below(strays.len())]),
            }
        }
        line
    };
    (0..count).map(line).collect()
}

/// Adds the words and operators of `command`. `None` if any of it is unreadable.
fn spell(command: &Command, words: &mut Vec<String>) -> Option<()> {
    let is_parameter =
        |text: &str| syntax::is_parameter(text.trim_end_matches(':')) || text == "--";
    let word = |word: &Word, named: bool| {
        let items = word.pieces.iter().map(|piece| match piece {
            Piece::Text { text, quoted: true } => format!("quoted {text}"),
            Piece::Text { text, .. } if named && is_parameter(text) => format!("parameter {text}"),
            Piece::Text { text, .. } => format!("bare {text}"),
            other => panic!("{other:?} is not literal"),
        });
        items.collect::<Vec<_>>().join(" , ")
    };
    match command {
        Command::Sequence(statements) => {
            for statement in statements {
                spell(statement, words)?;
                words.push(";".into());
            }
        }
        Command::Chain(first, rest) => {
            spell(first, words)?;
            for (outcome, next) in rest {
                words.push(if *outcome == Status::Success { "&&" } else { "||" }.into());
                spell(next, words)?;
            }
        }
        Command::Pipeline(stages) => {
            for (index, stage) in stages.iter().enumerate() {
                words.extend((index > 0).then(|| "|".into()));
                spell(stage, words)?;
            }
        }
        Command::Simple(simple) => {
            // `--` ends the parameters, and PowerShell keeps redirects by stream.
            let mut named = true;
            for spelled in &simple.words {
                words.push(word(spelled, named));
                named &= words.last()? != "parameter --";
            }
            let first_redirect = words.len();
            words.extend(simple.redirects.iter().map(|redirect| match redirect.kind {
                RedirectKind::Duplicate => {
                    format!("{}>& {}", redirect.fd, word(&redirect.target, false))
                }
                RedirectKind::Append => {
                    format!("{}>> {}", redirect.fd, word(&redirect.target, false))
                }
                _ => format!("{}> {}", redirect.fd, word(&redirect.target, false)),
            }));
            words[first_redirect..].sort();
        }
        _ => return None,
    }
    Some(())
}

/// Asserts that each line that we can read, PowerShell reads the same way.
fn compare(lines: &[String], answers: &str) {
    assert_eq!(answers.lines().count(), lines.len());
    let (mut read, mut wrong) = (0, Vec::new());
    for (line, answer) in lines.iter().zip(answers.lines()) {
        let (asked, theirs): (String, Option<Vec<String>>) = serde_json::from_str(answer).unwrap();
        assert_eq!(&asked, line, "the recorded answers are for other lines");
        let mut ours = Vec::new();
        if spell(&syntax::parse_powershell(line), &mut ours).is_some() {
            read += 1;
            if theirs.as_ref() != Some(&ours) {
                wrong.push(format!("{line:?}\n    ours {ours:?}\n  theirs {theirs:?}"));
            }
        }
    }
    println!("{read} of {} lines can be read", lines.len());
    assert!(wrong.is_empty(), "{} lines differ:\n{}", wrong.len(), wrong.join("\n"));
    assert!(read > lines.len() / 3);
}

#[test]
fn lines_are_split_as_powershell_splits_them() {
    compare(&generated(RECORDED), &fs::read_to_string(ANSWERS).unwrap());
}

#[test]
#[ignore = "needs pwsh on PATH; with REGENERATE=1, it rewrites the recorded answers"]
fn real_powershell_agrees() {
    let (lines, home) = (generated(40_000), tempfile::tempdir().unwrap());
    let mut pwsh = process::Command::new("pwsh");
    pwsh.args(["-NoProfile", "-NonInteractive", "-File", PARSE_SCRIPT]).env("HOME", home.path());
    pwsh.env("POWERSHELL_TELEMETRY_OPTOUT", "1").env("POWERSHELL_UPDATECHECK", "Off");
    let mut pwsh = pwsh.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    pwsh.stdin.take().unwrap().write_all(&serde_json::to_vec(&lines).unwrap()).unwrap();
    let answers = String::from_utf8(pwsh.wait_with_output().unwrap().stdout).unwrap();
    let recorded: String = answers.split_inclusive('\n').take(RECORDED).collect();
    if env::var_os("REGENERATE").is_some() {
        fs::write(ANSWERS, &recorded).unwrap();
    }
    compare(&lines, &answers);
    assert!(recorded == fs::read_to_string(ANSWERS).unwrap(), "the recorded answers are stale");
}
