//! A broken machine gives a clear answer, no hang, and no allow by accident.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;

use crate::fixture::{BINARY, Fixture, Ran};

/// Runs a script of the test's own, which finds the binary in `$0`.
fn shell(fixture: &Fixture, script: &str) -> Ran {
    fixture.program("bash").args(["-c", script, BINARY]).process_group(0).output().unwrap().into()
}

#[test]
fn a_deleted_working_directory() {
    shell(&Fixture::new(), "mkdir gone && cd gone && rmdir ../gone && \"$0\" check -- ls")
        .expect(2, &["working directory"]);
}

#[test]
fn a_home_that_is_no_place() {
    let fixture = Fixture::new();
    shell(&fixture, "HOME=relative \"$0\" check -- ls").expect(2, &["HOME"]);
    shell(&fixture, "HOME=/dev/null/home \"$0\" check -- ls").expect(0, &[]);
    shell(&fixture, "HOME=/dev/null/home \"$0\" check -- 'touch x'").expect(1, &["approval"]);
}

#[test]
fn closed_streams_keep_the_exit_code() {
    let fixture = Fixture::new();
    shell(&fixture, "\"$0\" check --json -- 'git push' >&- 2>&- <&-").expect(1, &[]);
    #[cfg(target_os = "linux")]
    shell(&fixture, "\"$0\" check --print -- ls >/dev/full").expect(2, &["standard output"]);
}

#[test]
fn a_fifo_or_device_in_place_of_a_file() {
    for file in [".pi/settings.json", ".pi/bash-confirm-whitelist.json"] {
        let fixture = Fixture::new();
        shell(&fixture, &format!("mkdir .pi && mkfifo {file} && \"$0\" check -- frob"))
            .expect(2, &[file, "not a regular file"]);
        shell(&fixture, &format!("ln -sf /dev/zero {file} && \"$0\" check -- frob"))
            .expect(2, &[file, "not a regular file"]);
    }
    let fixture = Fixture::new();
    let script = "mkdir -p ~/.local/state/bash-confirm && mkfifo job.sh .env.local ~/.local/state/bash-confirm/log.jsonl";
    shell(&fixture, script).expect(0, &[]);
    assert_eq!(
        ["ls", "sh job.sh", "grep -r absent ."].map(|command| fixture.verdict(command)),
        ["allow", "ask", "ask"]
    );
}

#[test]
fn an_oversized_file_is_refused() {
    let fixture = Fixture::new();
    fixture.write(".pi/settings.json", " ".repeat((16 << 20) + 1));
    fixture.run(&["check", "--", "ls"]).expect(2, &["larger than 16 MiB"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_that_is_not_utf8_hides_no_secret() {
    let fixture = Fixture::new();
    symlink(fixture.path(".env"), fixture.project.join("src").join(OsStr::from_bytes(b"a\xff")))
        .unwrap();
    for command in ["cat src/*", "grep -R PASS src", "find src | xargs cat"] {
        assert_eq!(fixture.verdict(command), "ask", "{command}");
    }
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let fixture = Fixture::new();
    fixture.run(&["whitelist", "add", "frob"]).expect(0, &[]);
    let before = fixture.read(".pi/bash-confirm-whitelist.json");
    // A limit on the size of files stands in for a full disk, and without the trap for a kill in mid-write.
    let long = "x".repeat(3000);
    shell(&fixture, &format!("trap '' XFSZ; ulimit -f 1; \"$0\" whitelist add {long}"))
        .expect(2, &["cannot write"]);
    assert_ne!(shell(&fixture, &format!("ulimit -c 0 -f 1; \"$0\" whitelist add {long}")).code, 0);
    assert_eq!(fixture.read(".pi/bash-confirm-whitelist.json"), before);
    fixture.run(&["whitelist", "add", "nicate"]).expect(0, &[]);
    assert_eq!(fixture.verdict("frob; nicate"), "allow");
}
