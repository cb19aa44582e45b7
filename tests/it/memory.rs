//! At each limit, and for whatever multiplies, the binary answers within 256 MB of address space.

use serde_json::json;

use crate::faults::shell;
use crate::fixture::{Fixture, Ran};

const MIB: usize = 1 << 20;

/// Runs the binary with `input` on standard input. Running out of memory would abort it.
fn capped(fixture: &Fixture, args: &str, input: &str) -> Ran {
    fixture.write("~/input", input);
    let gate = format!("ulimit -c 0 -v 262144; \"$0\" {args} <~/input >~/output 2>&1");
    shell(fixture, &format!("({gate}); code=$?; head -c 2000 ~/output; exit $code"))
}

fn check(fixture: &Fixture, command: &str) -> Ran {
    capped(fixture, "check --stdin --no-prompt", command)
}

/// The lines for 0 to 39, in which `##` is the number and `++` the next.
fn chain(line: &str) -> String {
    (0..40)
        .map(|n| line.replace("##", &n.to_string()).replace("++", &(n + 1).to_string()))
        .collect()
}

#[test]
fn a_command_at_and_past_its_limits() {
    let fixture = Fixture::new();
    let long = |length: usize| format!("echo {}", "a".repeat(length - 5));
    check(&fixture, &long(MIB)).expect(0, &[]);
    check(&fixture, &long(MIB + 1)).expect(1, &["opaque", "longer than 1 MiB"]);
    check(&fixture, &long(16 * MIB)).expect(1, &["opaque", "longer than 1 MiB"]);
    check(&fixture, &long(16 * MIB + 1)).expect(2, &["larger than 16 MiB"]);
    for (open, close) in [("( ", " )"), ("echo $(", ")"), ("if :; then ", "; fi")] {
        let nested = |depth| format!("{}ls{}", open.repeat(depth), close.repeat(depth));
        check(&fixture, &nested(20)).expect(0, &[]);
        check(&fixture, &nested(65)).expect(1, &["opaque"]);
        check(&fixture, &nested(MIB / 16)).expect(1, &["opaque"]);
    }
}

#[test]
fn a_file_or_payload_at_and_past_its_limit() {
    let fixture = Fixture::new();
    let padded = |start: &str, size: usize| {
        format!("{start}, \"other\": \"{}\"}}", "a".repeat(size - start.len() - 14))
    };
    for (file, start) in [
        (".pi/settings.json", r#"{"bashConfirm": {}"#),
        (".pi/bash-confirm-whitelist.json", r#"{"entries": []"#),
    ] {
        fixture.write(file, padded(start, 16 * MIB));
        check(&fixture, "frob").expect(1, &["approval"]);
        fixture.write(file, padded(start, 16 * MIB + 1));
        check(&fixture, "frob").expect(2, &[file, "larger than 16 MiB"]);
        fixture.write(file, "");
    }
    let call =
        json!({"cwd": fixture.project, "tool_name": "Bash", "tool_input": {"command": "ls"}});
    let call = call.to_string();
    let hook = |size| capped(&fixture, "hook claude", &padded(&call[..call.len() - 1], size));
    hook(16 * MIB).expect(0, &["\"allow\""]);
    hook(16 * MIB + 1).expect(0, &["\"deny\"", "larger than 16 MiB"]);
    let long = call.replace("\"ls\"", &format!("\"{}\"", "a ".repeat(7 * MIB)));
    capped(&fixture, "hook claude --deadline 100", &long).expect(0, &["\"ask\"", "1 MiB"]);
}

#[test]
fn a_great_many_small_things() {
    let fixture = Fixture::new();
    let line = "grep -n main src/main.rs | head -n 5 && echo \"$PWD\"\n";
    // An unoptimised build may give up at its deadline.
    assert!(matches!(check(&fixture, &line.repeat(MIB / line.len())).code, 0 | 1));
    check(&fixture, &":\n".repeat(MIB / 2)).expect(1, &["opaque"]);

    let call = |item: &str, count| {
        let input = format!(r#"{{"command": "ls", "a": [{}0]}}"#, item.repeat(count));
        let call = json!({"cwd": fixture.project, "tool_name": "Bash", "tool_input": "INPUT"});
        capped(&fixture, "hook claude", &call.to_string().replace("\"INPUT\"", &input))
    };
    call(r#"{"a":0},"#, 249_000).expect(0, &["\"allow\""]);
    call("0,", 7 * MIB).expect(0, &["\"deny\"", "commas and brackets"]);

    fixture.settings(json!({"blockedCommands": vec!["a"; MIB / 5]}));
    check(&fixture, "ls").expect(0, &[]);
    fixture.settings(json!({"blockedCommands": vec!["a"; 3 * MIB]}));
    check(&fixture, "ls").expect(2, &["blockedCommands", "larger than 1 MiB"]);
}

#[test]
fn braces_globs_variables_and_functions_that_multiply() {
    let fixture = Fixture::new();
    for command in [
        format!("cat {}", "{a,b}".repeat(40)),
        "cat {1..999999999999}".to_owned(),
        format!("cat {}", "{1..999}".repeat(9)),
        format!("cat {}*", "*/../".repeat(40)),
        format!("a=b; {} cat $a", "a=$a$a; ".repeat(40)),
        format!("a=(b); {} cat ${{a[@]}}", "a=(${a[@]} ${a[@]}); ".repeat(40)),
        format!("a=b; {} cat $a", "a=${a//b/bbbbbbbb}; ".repeat(40)),
        format!("f0() {{ :; }}; {} f40", chain("f++() { f##; f##; }; ")),
    ] {
        check(&fixture, &command).expect(1, &["opaque"]);
    }
}

#[test]
fn recipes_that_multiply() {
    let fixture = Fixture::new();
    let constant = format!("c := '{}'\nt0:\n", "x ".repeat(128));
    let makefiles = [
        chain("t##:\n\t$(MAKE) t++\n\t$(MAKE) t++\n"),
        chain("V## = $(V++)$(V++)$(V++)$(V++)$(V++)\n") + "t0:\n\techo $(V0)\n",
        format!("V := x\n{}t0:\n\techo $(V)\n", "V := $(V)$(V)\n".repeat(99)),
        "%: %a %b\n\techo $@\n".to_owned(),
        format!("V = {}\n{}", "% ".repeat(1000), "$(V):\n".repeat(MIB / 8)),
        format!("define V\n{}endef\n", ":\n".repeat(1000))
            + &chain("t##: all\n\t$(MAKE) t++\n")
            + "all:\n"
            + &"\t$(V)\n".repeat(MIB / 8),
    ];
    let justfiles = [
        chain("t##:\n  just t++\n  just t++\n"),
        format!("{constant}  echo {}", "{{c}}".repeat(MIB / 6)),
        format!("{constant}  #!/usr/bin/env python3\n  {}", "{{c}}".repeat(MIB / 6)),
    ];
    let scripts = chain(r#""t##": "npm run t++ && npm run t++", "#);
    let packages = [0, MIB / 5].map(|bulk| {
        format!(r#"{{"scripts": {{{scripts} "a": ""}}, "b": [{}0]}}"#, "[0],".repeat(bulk))
    });
    for (file, command, texts) in [
        ("Makefile", "make t0", &makefiles[..]),
        ("justfile", "just t0", &justfiles),
        ("package.json", "npm run t0", &packages),
    ] {
        for text in texts {
            fixture.write(file, text);
            let ran = check(&fixture, command);
            let is_answered = ran.code == 1 && !ran.stdout.contains("could not be analysed");
            assert!(is_answered, "{text:.80}: {ran:?}");
        }
    }
}

#[test]
fn patterns_that_backtrack_or_multiply() {
    let fixture = Fixture::new();
    for (pattern, length) in [
        (r"^frob (?:(?=a)a+)+(?!c)b", 60),
        (r"^frob (a*)*\1b", 60),
        (r"^frob (?:(?=a)a|a)*b", MIB - 9),
    ] {
        let command = format!("frob {} b", "a".repeat(length));
        fixture.settings(json!({"safeCommands": [pattern]}));
        check(&fixture, &command).expect(1, &["approval"]);
        fixture.settings(json!({"blockedCommands": [pattern]}));
        check(&fixture, &command).expect(1, &["too costly"]);
    }
    let huge = "^frob ((a{1000}){1000}){1000}";
    fixture.settings(json!({"safeCommands": [huge]}));
    check(&fixture, "frob a").expect(1, &["approval"]);
}
