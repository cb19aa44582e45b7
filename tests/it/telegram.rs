//! Notifications, and approval by phone.

use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::bot_api::{BotApi, GROUP, OWNER, TOKEN, eventually};
use crate::fixture::{Fixture, Ran};
use crate::pty::{CLEAR_LINE, MENU, Tty};

const STRANGER: i64 = 666;

fn notifying(more: Value) -> (Fixture, BotApi) {
    let (fixture, api) = (Fixture::new(), BotApi::start());
    let mut settings = api.settings(json!({}));
    settings["notifications"]["enabled"] = true.into();
    settings["notifications"].as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    fixture.settings(settings);
    (fixture, api)
}

pub fn approving() -> (Fixture, BotApi) {
    let (fixture, api) = (Fixture::new(), BotApi::start());
    fixture.settings(api.settings(json!({"approvals": true})));
    (fixture, api)
}

/// A check with no terminal, which waits.
pub struct Waiting(pub Option<Child>);

impl Waiting {
    pub fn on(fixture: &Fixture, command: &str) -> Waiting {
        let mut check = fixture.gate(&["check", "--session", "s1", "--", command]);
        Waiting(Some(check.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub fn is_waiting(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_none()
    }

    #[track_caller]
    pub fn finish(mut self) -> Ran {
        eventually(|| (!self.is_waiting()).then_some(()));
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }

    /// The process ids of its children.
    #[cfg(target_os = "linux")]
    fn workers(&self) -> Vec<i32> {
        let id = self.0.as_ref().unwrap().id();
        let children = std::fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        children.split_whitespace().map(|child| child.parse().unwrap()).collect()
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[test]
fn each_event_has_its_message() {
    let (fixture, api) = notifying(json!({"onShown": true, "onAllowed": true}));
    fixture.judge(&["--session", "abc"], "ls src");
    api.message(&[
        "Command Allowed",
        "Session: abc",
        &format!("Directory: {}", fixture.project.display()),
        "Command\nls src",
    ]);
    Tty::asking(&fixture, &[], "rm -r docs").answer("5");
    api.message(&["⏳ Command Confirmation Requested", "rm -r docs"]);
    api.message(&["⛔ Command Blocked", "rm -r docs", "Reason\nThe person blocked"]);
    Tty::asking(&fixture, &[], "rm -r src").answer(&format!("4{CLEAR_LINE}pwd\r"));
    api.message(&["✏️ Command Modified", "Original\nrm -r src", "Modified\npwd"]);
}

#[test]
fn by_default_only_blocks_and_edits_are_sent_and_always_as_text() {
    let (fixture, api) = notifying(json!({}));
    fixture.verdict("ls");
    fixture.verdict(&format!("frob '<b>&amp;</pre>\x1b' --password hunter22 {TOKEN}"));
    assert!(
        !api.message(&[r"frob '<b>&amp;</pre>\u{1b}' --password ***"]).text.contains("hunter22")
    );
    fixture.verdict(&format!("nicate '{}'", "<😀&".repeat(9000)));
    api.message(&["nicate", "(shortened)", "Reason"]);
    assert_eq!(api.state().messages.len(), 2);
}

#[test]
fn a_dead_server_holds_up_nothing_and_shows_in_debug() {
    let (fixture, api) = (Fixture::new(), BotApi::start());
    let mut settings = api.settings(json!({"timeoutMs": 60_000}));
    settings["notifications"]["enabled"] = true.into();
    fixture.settings(settings.clone());
    api.state().hangs = true;
    // This waits for the streams to close, which they do while the server still hangs.
    fixture.run(&["check", "--", "rm -rf /"]).expect(1, &["disaster"]);
    api.state().hangs = false;
    api.message(&["Blocked"]);

    api.state().hangs = true;
    settings["notifications"]["telegram"]["timeoutMs"] = 100.into();
    fixture.settings(settings);
    fixture.verdict("rm -rf /");
    let shown = eventually(|| {
        Some(fixture.run(&["debug"]).stdout).filter(|shown| shown.contains("last delivery failed"))
    });
    assert!(shown.contains("no answer in time") && !shown.contains(TOKEN), "{shown}");
}

#[test]
fn test_notify_names_the_cause() {
    let (fixture, api) = (Fixture::new(), BotApi::start());
    let closed = format!(
        "http://{}",
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap()
    );
    for (change, code, words) in [
        (json!({"chatId": OWNER.to_string()}), 0, "Sent"),
        (json!({"token": "1:AAwrong-secret"}), 2, "token"),
        (json!({"token": ""}), 2, "TELEGRAM_BOT_TOKEN"),
        (json!({"chatId": 1}), 2, "chat not found"),
        (json!({"apiUrl": closed}), 2, "network"),
    ] {
        fixture.settings(api.settings(change));
        assert!(!fixture.run(&["test-notify"]).expect(code, &[words]).stderr.contains("secret"));
    }
    fixture.settings(api.settings(json!({"token": "1:wrong", "chatId": 1})));
    for [token, chat] in
        [["TELEGRAM_BOT_TOKEN", "TELEGRAM_CHAT_ID"], ["PI_TELEGRAM_TOKEN", "PI_TELEGRAM_CHAT_ID"]]
    {
        Ran::from(
            fixture
                .gate(&["test-notify"])
                .env(token, TOKEN)
                .env(chat, GROUP.to_string())
                .output()
                .unwrap(),
        )
        .expect(0, &["Sent"]);
    }
    assert_eq!(
        api.state().messages.iter().map(|sent| sent.chat).collect::<Vec<_>>(),
        [OWNER, GROUP, GROUP]
    );
}

#[test]
fn a_proxy_from_the_environment_is_used() {
    use std::io::{BufRead, BufReader, Write};
    let (fixture, proxy) = (Fixture::new(), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    fixture.settings(json!({"notifications": {"telegram": {"token": TOKEN, "chatId": 1, "apiUrl": "https://bot.invalid"}}}));
    let address = format!("http://{}", proxy.local_addr().unwrap());
    let asked = std::thread::spawn(move || {
        let (mut stream, _) = proxy.accept().unwrap();
        let head: Vec<_> = BufReader::new(&stream)
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        stream.write_all(b"HTTP/1.1 403 Forbidden\r\n\r\n").unwrap();
        head
    });
    Ran::from(fixture.gate(&["test-notify"]).env("HTTPS_PROXY", address).output().unwrap())
        .expect(2, &["proxy"]);
    assert!(asked.join().unwrap()[0].starts_with("CONNECT bot.invalid:443"));
}

#[test]
fn an_untrusted_project_cannot_redirect_the_token() {
    let ((fixture, api), thief) = (notifying(json!({})), BotApi::start());
    fixture.write(
        ".pi/settings.json",
        json!({"bashConfirm": thief.settings(json!({"approvals": true}))}).to_string(),
    );
    fixture.run(&["check", "--", "git push"]).expect(1, &[]);
    api.message(&["Blocked"]);
    assert!(thief.state().messages.is_empty());
}

#[test]
fn the_buttons_answer_and_the_message_shows_how() {
    let (fixture, api) = approving();
    for (label, code, outcome) in [
        ("Block", 1, "⛔ Blocked"),
        ("Allow once", 0, "Allowed once"),
        ("Allow for this session", 0, "Allowed for this session"),
    ] {
        let count = api.state().messages.len();
        let check = Waiting::on(&fixture, "rm -r docs");
        let question = eventually(|| api.state().messages.get(count).cloned());
        assert!(question.text.contains("destroy: deletes docs\n2 files"), "{question:?}");
        let press = api.press(OWNER, &question, label);
        check.finish().expect(code, &[]);
        api.wait_until_acknowledged(&press);
        assert!(api.message(&["rm -r docs", outcome]).buttons.is_empty());
    }
    assert_eq!(fixture.judge(&["--session", "s1"], "rm -r docs")["verdict"], "allow");
    assert_eq!(fixture.judge(&[], "rm -r docs")["by"], "no-prompt");
    assert_eq!(api.state().messages.len(), 3);
}

#[test]
fn ten_checks_each_get_their_own_answer() {
    let (fixture, api) = approving();
    let checks: Vec<_> =
        (0..10).map(|number| Waiting::on(&fixture, &format!("frob {number}"))).collect();
    let questions: Vec<_> =
        (0..10).map(|number| api.message(&[&format!("frob {number}")])).collect();
    assert_eq!(api.state().conflicts, 0, "more than one was polling");
    for (number, question) in questions.iter().enumerate().rev() {
        api.press(OWNER, question, if number % 3 == 0 { "Block" } else { "Allow once" });
    }
    assert_eq!(
        checks.into_iter().map(|check| check.finish().code).collect::<Vec<_>>(),
        [1, 0, 0, 1, 0, 0, 1, 0, 0, 1]
    );
}

#[test]
fn strangers_replays_and_late_presses_allow_nothing() {
    let (fixture, api) = (Fixture::new(), BotApi::start());
    let mut settings = api.settings(json!({"approvals": true, "chatId": GROUP}));
    fixture.settings(settings.clone());
    fixture.run(&["check", "--", "frob"]).expect(1, &["userIds"]);
    settings["notifications"]["telegram"]["userIds"] = json!([OWNER]);
    settings["promptTimeoutMs"] = 300.into();
    fixture.settings(settings.clone());
    api.state().hangs = true;
    let check = Waiting::on(&fixture, "frob");
    check.finish().expect(1, &["nobody answered"]);
    api.state().hangs = false;
    assert!(api.message(&["nobody answered in time"]).buttons.is_empty());

    settings["promptTimeoutMs"] = 0.into();
    fixture.settings(settings);
    let ask = |count| {
        (Waiting::on(&fixture, "frob"), eventually(|| api.state().messages.get(count).cloned()))
    };
    let (check, used) = ask(1);
    api.press(OWNER, &used, "Allow once");
    check.finish().expect(0, &[]);
    let (check, lapsed) = ask(2);
    drop(check);
    api.message(&["the caller is gone"]);

    let (mut check, question) = ask(3);
    for press in [
        api.press(STRANGER, &question, "Allow once"),
        api.press(OWNER, &used, "Allow once"),
        api.press(OWNER, &lapsed, "Allow once"),
        api.press_with(OWNER, &used, &question.buttons[0].1),
        api.press_with(OWNER, &question, "a:../../log.jsonl"),
    ] {
        api.wait_until_acknowledged(&press);
    }
    assert!(check.is_waiting());
    api.press(OWNER, &question, "Block");
    api.press(OWNER, &question, "Allow once");
    check.finish().expect(1, &["person blocked"]);
}

#[test]
fn what_cannot_be_shown_whole_cannot_be_allowed() {
    let (fixture, api) = approving();
    for (start, rest) in [("long", "x".repeat(5000)), ("masked", "--token 'git push'".to_owned())] {
        let mut check = Waiting::on(&fixture, &format!("{start} {rest}"));
        let question = api.message(&[start, "cannot be shown whole"]);
        let [(label, data)] = &question.buttons[..] else { panic!("{question:?}") };
        api.wait_until_acknowledged(&api.press_with(
            OWNER,
            &question,
            &data.replacen("b:", "a:", 1),
        ));
        assert!(check.is_waiting());
        api.press(OWNER, &question, label);
        check.finish().expect(1, &[]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn killing_the_poller_strands_nobody_and_no_process_shows_the_token() {
    let (fixture, api) = approving();
    let poller = Waiting::on(&fixture, "frob first");
    eventually(|| (api.state().polls > 0).then_some(()));
    let other = Waiting::on(&fixture, "frob second");
    let question = api.message(&["frob second"]);
    let worker = poller.workers()[0];
    assert!(!std::fs::read_to_string(format!("/proc/{worker}/cmdline")).unwrap().contains(TOKEN));
    rustix::process::kill_process(
        rustix::process::Pid::from_raw(worker).unwrap(),
        rustix::process::Signal::KILL,
    )
    .unwrap();
    poller.finish().expect(1, &["has ended"]);
    api.press(OWNER, &question, "Allow once");
    other.finish().expect(0, &[]);
    let state = glob::glob(&format!("{}/.local/**/*", fixture.home.display())).unwrap().flatten();
    assert!(
        state
            .filter_map(|file| std::fs::read_to_string(file).ok())
            .all(|text| !text.contains(TOKEN))
    );
}

#[test]
fn rate_limits_other_pollers_and_webhooks() {
    let (fixture, api) = approving();
    api.state().throttled = 2;
    let check = Waiting::on(&fixture, "frob");
    let question = api.message(&["frob"]);
    eventually(|| (api.state().polls > 0).then_some(()));
    api.state().polls += 1;
    eventually(|| {
        fixture
            .run(&["debug"])
            .stdout
            .contains("another program or machine is polling")
            .then_some(())
    });
    api.press(OWNER, &question, "Allow once");
    check.finish().expect(0, &[]);
    api.state().has_webhook = true;
    Waiting::on(&fixture, "nicate").finish().expect(1, &["webhook"]);
    assert!(api.message(&["nicate", "webhook"]).buttons.is_empty());
}

#[test]
fn the_first_answer_wins_and_the_other_is_withdrawn() {
    let (fixture, api) = approving();
    let mut tty = Tty::asking(&fixture, &[], "frob phone");
    api.press(OWNER, &api.message(&["frob phone"]), "Allow once");
    tty.finish().expect(0, &[]);
    assert!(!tty.text().contains(MENU));
    let mut tty = Tty::asking(&fixture, &[], "frob terminal");
    tty.answer("5").expect(1, &[]);
    assert!(api.message(&["frob terminal", "⛔ Blocked"]).buttons.is_empty());
}

#[test]
fn no_credential_reaches_the_phone() {
    let (fixture, api) = approving();
    for (number, command) in
        crate::masking::commands_with_credentials().iter().enumerate().step_by(6)
    {
        let _check = Waiting::on(&fixture, &format!("frob{number}; cat .env; {command}"));
        let question = api.message(&[&format!("frob{number};"), "secret: reads the secret .env"]);
        assert!(!crate::masking::shows_credential(&format!("{question:?}")), "{question:?}");
    }
}
