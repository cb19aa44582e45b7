//! `approve`: a second terminal for checks that have none.

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::bot_api::OWNER;
use crate::fixture::Fixture;
use crate::pty::{CLEAR_LINE, MENU, Tty};
use crate::telegram::{Waiting, approving};

pub const IDLE: &str = "Waiting for questions";
const STATE: &str = "~/.local/state/bash-confirm";

fn approver(fixture: &Fixture) -> Tty {
    let mut approver = Tty::gate(fixture, &["approve"]);
    approver.wait_for(IDLE);
    approver
}

#[test]
fn the_full_dialog_shows_there_in_order() {
    let fixture = Fixture::new();
    let mut approver = approver(&fixture);
    let first = Waiting::on(&fixture, "git push");
    approver.wait_for(MENU).wait_for("~/code/shop (main)").wait_for("publish");
    let second = Waiting::on(&fixture, "rm -r docs");
    approver.send("2").wait_for("allowed: git push");
    first.finish().expect(0, &[]);
    approver
        .wait_for("deletes docs")
        .send(&format!("4{CLEAR_LINE}rm -r src\r"))
        .wait_for("deletes src")
        .send("1");
    assert_eq!(second.finish().expect(3, &[]).stdout, "rm -r src\n");
    assert_eq!(fixture.verdict("git push"), "allow");
    assert_eq!(fixture.judge(&[], "frob")["by"], "no-prompt");
    assert_eq!(
        fixture.path(STATE).join("approve").metadata().unwrap().permissions().mode() & 0o777,
        0o700
    );
    Tty::gate(&fixture, &["approve"]).finish().expect(2, &["running already"]);
    approver.wait_for(IDLE).answer("q").expect(0, &[]);
}

#[test]
fn a_question_whose_caller_is_gone_disappears() {
    let fixture = Fixture::new();
    let mut approver = approver(&fixture);
    let check = Waiting::on(&fixture, "frob killed");
    approver.wait_for(MENU);
    drop(check);
    assert!(!approver.wait_for("withdrawn: frob killed").wait_for(IDLE).text().contains(MENU));
    fixture.settings(json!({"promptTimeoutMs": 300}));
    Waiting::on(&fixture, "frob late").finish().expect(1, &["nobody answered"]);
    approver.wait_for("withdrawn: frob late");
}

#[test]
fn killing_it_strands_nobody() {
    let fixture = Fixture::new();
    let mut approver = approver(&fixture);
    let check = Waiting::on(&fixture, "frob");
    approver.wait_for(MENU);
    drop(approver);
    check.finish().expect(1, &["cut off", "bash-confirm approve"]);
    fixture.run(&["check", "--", "frob"]).expect(1, &["no terminal"]);
    Tty::gate(&fixture, &["approve"]).wait_for("found nobody earlier");
}

#[test]
fn a_missed_question_lets_one_retry_through() {
    let fixture = Fixture::new();
    let command = "frob --token hunter22";
    fixture.run(&["check", "--no-prompt", "--", "nicate"]).expect(1, &[]);
    fixture.run(&["check", "--", command]).expect(1, &["run `bash-confirm approve`", "retry"]);
    let mut approver = Tty::gate(&fixture, &["approve"]);
    approver
        .wait_for("frob --token ********")
        .send("1")
        .wait_for("allowed when retried")
        .wait_for(IDLE)
        .answer("\x03");
    for options in [&["--no-prompt"][..], &["--cwd", "src"]] {
        fixture.run(&[&["check"], options, &["--", command]].concat()).expect(1, &[]);
    }
    fixture.run(&["check", "--", "frob --token hunter33"]).expect(1, &[]);
    fixture.run(&["check", "--", command]).expect(0, &[]);
    fixture.run(&["check", "--", command]).expect(1, &[]);
    let state = glob::glob(&format!("{}/**/*", fixture.path(STATE).display())).unwrap().flatten();
    assert!(
        state
            .filter_map(|file| std::fs::read_to_string(file).ok())
            .all(|text| !text.contains("hunter"))
    );
}

#[test]
fn an_answer_lapses_with_time_or_a_changed_script() {
    let fixture = Fixture::new();
    let allow = || {
        fixture.run(&["check", "--", "sh job.sh"]).expect(1, &[]);
        Tty::gate(&fixture, &["approve"]).wait_for(MENU).send("1").wait_for("when retried");
    };
    fixture.write("job.sh", "echo one");
    allow();
    fixture.write("job.sh", "echo two");
    allow();
    for file in std::fs::read_dir(fixture.path(STATE).join("missed")).unwrap() {
        std::fs::File::open(file.unwrap().path())
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(301))
            .unwrap();
    }
    fixture.run(&["check", "--", "sh job.sh"]).expect(1, &[]);
}

#[test]
fn a_client_can_only_ask() {
    use std::io::Write;
    let fixture = Fixture::new();
    let mut approver = approver(&fixture);
    let mut check = Waiting::on(&fixture, "frob");
    approver.wait_for(MENU);
    for message in ["\"Allow\"\n", "1\n", "{\"choice\":\"Allow\"}\n"] {
        let mut client =
            std::os::unix::net::UnixStream::connect(fixture.path(STATE).join("approve/socket"))
                .unwrap();
        client.write_all(message.as_bytes()).unwrap();
        assert_eq!(std::io::read_to_string(client).unwrap(), "");
    }
    assert!(check.is_waiting());
    approver.send("5");
    check.finish().expect(1, &["person blocked"]);
}

#[test]
fn it_races_the_phone() {
    let (fixture, api) = approving();
    let mut approver = approver(&fixture);
    let check = Waiting::on(&fixture, "frob phone");
    approver.wait_for(MENU);
    api.press(OWNER, &api.message(&["frob phone"]), "Allow once");
    check.finish().expect(0, &[]);
    approver.wait_for("withdrawn: frob phone");
    // The phone still answers when the second terminal has gone.
    let check = Waiting::on(&fixture, "frob again");
    approver.wait_for(MENU);
    drop(approver);
    api.press(OWNER, &api.message(&["frob again"]), "Allow once");
    check.finish().expect(0, &[]);
}

#[test]
fn always_accept_on_a_whitelist_that_cannot_be_edited_allows_once_and_says_so() {
    let fixture = Fixture::new();
    let commented = "// Ours\n{\"entries\": []}";
    fixture.write(".pi/bash-confirm-whitelist.json", commented);
    let mut approver = approver(&fixture);
    let check = Waiting::on(&fixture, "frob");
    approver
        .wait_for("would allow it only once")
        .wait_for(MENU)
        .send("2")
        .wait_for("allowed: frob");
    check.finish().expect(0, &["only this once", "has comments"]);
    assert_eq!(fixture.read(".pi/bash-confirm-whitelist.json"), commented);
}

#[test]
fn an_approval_that_is_dated_in_the_future_does_not_count() {
    let (fixture, next_year) =
        (Fixture::new(), SystemTime::now() + Duration::from_secs(365 * 86400));
    let only_file = |folder| {
        std::fs::read_dir(fixture.path(STATE).join(folder)).unwrap().next().unwrap().unwrap().path()
    };
    fixture.run(&["check", "--", "frob"]).expect(1, &[]);
    Tty::gate(&fixture, &["approve"]).wait_for(MENU).send("1").wait_for("when retried").answer("q");
    std::fs::File::open(only_file("missed")).unwrap().set_modified(next_year).unwrap();
    fixture.run(&["check", "--", "frob"]).expect(1, &[]);

    fixture.run(&["session", "off", "s1"]).expect(0, &[]);
    let mut session: serde_json::Value =
        serde_json::from_slice(&std::fs::read(only_file("sessions")).unwrap()).unwrap();
    session["expires"] = next_year.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs().into();
    std::fs::write(only_file("sessions"), session.to_string()).unwrap();
    assert_eq!(fixture.judge(&["--session", "s1"], "frob")["verdict"], "ask");
}
