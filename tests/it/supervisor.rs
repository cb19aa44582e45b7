//! The supervisor of a confined command: hosts, explanations, retries and saving. All is aimed at the fixture.

use std::fs;
use std::net::TcpListener;
use std::os::unix::net::UnixListener;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::time::Duration;

use bash_confirm::confine::Level;
use serde_json::json;

use crate::confine::{Need, Site, at_each_level_as_each_user, is_offered, python, refusing};
use crate::fixture::{BINARY, Ran};
use crate::pty::{MENU, Tty};

fn under_autopilot(test: impl Fn(&Site) + Sync) {
    if is_offered(Need::ScopedLandlock, None) {
        at_each_level_as_each_user(|site| {
            site.fixture.settings(json!({"profile": "autopilot"}));
            test(site)
        });
    }
}

fn complete_site() -> Option<Site> {
    let is_complete =
        is_offered(Need::ScopedLandlock, None) && is_offered(Need::Level(Level::Full), None);
    is_complete
        .then(|| Site::new(Level::Full, None))
        .inspect(|site| site.fixture.settings(json!({"profile": "autopilot"})))
}

#[test]
fn real_clients_reach_an_allowed_host_and_no_other() {
    let Some(site) = complete_site() else { return };
    site.fixture.settings(json!({"profile": "autopilot", "knownHosts": ["allowed.test"]}));
    let cargo = Ran::from(Command::new("rustup").args(["which", "cargo"]).output().unwrap()).stdout;
    let script = format!(
        r#"
        for host in allowed.test other.test; do
            url=http://$host:8080
            curl -s4 $url/curl; curl -s6 $url/curl
            for family in 4 6; do node -e "require('http').get('$url/node', {{family: $family}}).on('error', () => {{}})"; done
            for family in AF_INET AF_INET6; do python3 -c "from socket import *; s = socket($family); s.connect(('$host', 8080)); s.send(b'GET /python HTTP/1.0\r\n\r\n'); s.recv(1)"; done
            git clone -q4 $url/git $host-4; git clone -q6 $url/git $host-6
            CARGO_NET_RETRY=0 {} search a --index sparse+$url/cargo/
        done 2>/dev/null
        curl -s http://192.0.2.2:8080/raw; curl -s 'http://[2001:db8::2]:8080/raw'
        {} 2>/dev/null && echo has-udp
        {} && exit 7; {} && exit 8; exit 1"#,
        cargo.trim(),
        python("socket(AF_INET6, SOCK_DGRAM)"),
        python("socket(AF_INET, SOCK_DGRAM).sendto(b\"x\", (\"192.0.2.2\", 53))"),
        python("socket().sendto(b\"x\", MSG_FASTOPEN, (\"192.0.2.2\", 8080))"),
    );
    let mut inside = site.fixture.program("unshare");
    inside
        .args([
            "-rnm",
            "python3",
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/other_hosts.py"),
        ])
        .arg(&site.fixture.home);
    inside.args([BINARY, "run", "--confine", "--", "bash", "test.sh"]).env("ATTEMPT", script);
    let ran = Ran::from(inside.output().unwrap());
    ran.expect(
        1,
        &[
            "confinement refused connecting to other.test; connecting to 192.0.2.2",
            "run the same command again",
        ],
    );
    let visits = site.fixture.read("~/visits");
    for client in ["curl", "node", "python", "git"] {
        // libcurl opens a UDP socket to find out whether there is IPv6.
        let finds_ipv6 = ran.stdout.contains("has-udp") || !matches!(client, "curl" | "git");
        let has_visited = |address| visits.contains(&format!("{address} /{client}"));
        assert!(has_visited("192.0.2.1"), "{client}: {visits}");
        assert_eq!(has_visited("2001:db8::1"), finds_ipv6, "{client}: {visits}");
    }
    assert!(
        visits.contains(" /cargo") && !visits.contains("2.2 ") && !visits.contains("::2 "),
        "{visits}"
    );
    assert!(!site.fixture.read("~/look-ups").contains("other.test"));
}

#[test]
fn local_servers_work_across_commands_and_the_session_can_end_them() {
    under_autopilot(|site| {
        let database = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = database.local_addr().unwrap().port();
        site.attempts(&format!("echo > /dev/tcp/127.0.0.1/{port}")).expect(0, &[]);
        drop(database);
        let start = format!(
            "python3 -m http.server {port} --bind 127.0.0.1 >/dev/null 2>&1 & echo $! > server.pid"
        );
        site.attempts(&start).expect(0, &[]);
        let fetch = format!(
            "curl -s --retry 20 --retry-connrefused --retry-delay 1 http://localhost:{port}/test.sh"
        );
        site.attempts(&fetch).expect(0, &["ATTEMPT"]);
        site.attempts("kill $(cat server.pid)").expect(0, &[]);

        let mut other = Command::new("sleep");
        site.user.map(|user| other.uid(user).gid(user));
        let mut other = other.arg("60").spawn().unwrap();
        site.attempts(&format!("kill {}", other.id()))
            .expect(1, &["confinement refused signalling process"]);
        other.kill().and_then(|()| other.wait()).unwrap();
    });
}

#[test]
fn each_refusal_names_its_cause() {
    under_autopilot(|site| {
        site.attempts("echo >> ~/.cargo/bin/x; true")
            .expect(0, &["confinement refused writing ~/.cargo/bin/x."]);
        site.attempts("touch ~/made").expect(1, &["writing ~/made (a command that names it"]);
        assert_eq!(
            site.attempts("mkdir -p ~/Documents; cat ~/.netrc >/dev/null; echo > /dev/null").stderr,
            ""
        );
        if site.level == Level::Full {
            site.attempts("cat ~/.ssh/id_ed25519")
                .expect(1, &["reading ~/.ssh/id_ed25519", "confine.readable"]);
            site.attempts("git config a.b c; true").expect(126, &["git's change to .git/config"]);
            site.attempts(&python("import os, tempfile; os.rename(tempfile.mkstemp()[1], \"a\")"))
                .expect(1, &["another mount"]);
        }
        site.attempts("unshare -r true").expect(1, &["a sandbox of its own"]);
    });
    let Some(site) = complete_site() else { return };
    site.fixture.settings(json!({"profile": "developer"}));
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    site.attempts(&format!("echo > /dev/tcp/127.0.0.1/{}", database.local_addr().unwrap().port()))
        .expect(1, &["using the network"]);
}

#[test]
fn a_retry_asks_for_just_what_was_refused() {
    let Some(site) = complete_site() else { return };
    let _server = UnixListener::bind(site.fixture.path("socket")).unwrap();
    std::thread::sleep(Duration::from_millis(50));
    let args = ["run", "--confine", "--session", "s1", "--", "bash", "test.sh"];
    let connect = python("socket(AF_UNIX).connect(\"socket\")");
    let socket = is_offered(Need::NewestLandlock, None).then_some((&*connect, "whose server"));
    for (attempt, asked) in
        [("touch ~/Documents/made", "changes ~/Documents")].into_iter().chain(socket)
    {
        let retry = |key| {
            Tty::sized(120, 40)
                .start(&site.fixture, BINARY, &args, &[("ATTEMPT", attempt)])
                .wait_for(asked)
                .wait_for(MENU)
                .answer(key)
        };
        site.attempts(attempt).expect(1, &["run the same command again"]);
        retry("5").expect(126, &[]);
        site.attempts(attempt).expect(1, &["run the same command again"]);
        retry("7").expect(0, &[]);
        site.attempts(attempt).expect(0, &[]);
    }
    site.attempts("echo >> ~/.cargo/bin/x").expect(1, &["confinement refused"]);
}

#[test]
fn what_a_program_destroys_can_be_undone() {
    under_autopilot(|site| {
        let files =
            ["notes/deleted.txt", "notes/overwritten.txt", "notes/edited.txt", "notes/opened.txt"];
        files.iter().for_each(|name| site.fixture.write(name, "only copy"));
        site.fixture.write("node_modules/a/index.js", "x");
        site.attempts("cd notes; rm deleted.txt; echo a > overwritten.txt; echo b > overwritten.txt; sed -i s/only/a/ edited.txt; : >> opened.txt; echo a > new; rm new; rm -r ../node_modules").expect(0, &[]);
        let run = |args: &[&str]| Ran::from(site.command(args).output().unwrap());
        run(&["undo", "list"]).expect(0, &["3 files"]);
        run(&["undo", "--yes"]).expect(0, &[]);
        assert!(files.iter().all(|name| site.fixture.read(name) == "only copy"));
        assert!(!site.fixture.path("node_modules/a").exists());
    });
}

#[test]
fn git_and_first_installs_work() {
    under_autopilot(|site| {
        site.fixture.write(".husky/pre-commit", "one");
        site.fixture.commit("Add a hook");
        site.fixture.git(&["branch", "old"]);
        site.fixture.write(".husky/pre-commit", "two");
        site.fixture.commit("Change it");
        site.fixture.write(".claude/settings.local.json", "{}");
        for line in [
            "git switch old",
            "git checkout -b topic --track old",
            "git branch -m renamed",
            "git worktree add ../beside",
        ] {
            site.confined(line).expect(0, &[]);
        }
        assert_eq!(site.fixture.read(".husky/pre-commit"), "one");
        assert!(site.fixture.read(".git/config").contains("renamed"));
        let mixed = site.confined("git branch -m again && bash test.sh");
        if site.level == Level::Full {
            mixed.expect(126, &["run the git command by itself"])
        } else {
            mixed.expect(0, &[])
        };

        site.fixture.write("go.mod", "module shop");
        site.attempts("touch ~/.cache/go-build/a ~/go/pkg/mod/a").expect(0, &[]);
    });
}

#[test]
fn an_unknown_program_is_allowed_only_where_all_of_it_holds() {
    under_autopilot(|site| {
        let tool = site.fixture.home.with_file_name("acme");
        fs::copy("/bin/echo", tool).unwrap();
        let has_no_gap = site.level == Level::Full && is_offered(Need::NewestLandlock, None);
        site.confined("acme status").expect(if has_no_gap { 0 } else { 126 }, &[]);
        site.confined("acme deploy").expect(126, &["unknown"]);
        site.confined("acme status; git fetch").expect(126, &["unknown"]);
        Ran::from(site.command(&["run", "--", "acme status"]).output().unwrap())
            .expect(126, &["unknown"]);
    });
}

#[test]
fn without_the_supervisor_nothing_opens() {
    let Some(site) = complete_site() else { return };
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let connect = format!("echo > /dev/tcp/127.0.0.1/{}", database.local_addr().unwrap().port());
    // As under Docker's default profile.
    refusing(libc::SYS_pidfd_getfd, || {
        site.attempts(&connect).expect(1, &["using the network"]);
        Ran::from(site.command(&["debug"]).output().unwrap()).expect(0, &["cannot be supervised"]);
    });
    let mut run = site.command(&["run", "--confine", "--", "bash", "test.sh"]);
    let mut child = run
        .env("ATTEMPT", format!("echo $PPID; read; {connect} || echo refused"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = std::io::BufRead::lines(std::io::BufReader::new(child.stdout.take().unwrap()));
    let keeper =
        rustix::process::Pid::from_raw(lines.next().unwrap().unwrap().parse().unwrap()).unwrap();
    let input = child.stdin.take();
    rustix::process::kill_process(keeper, rustix::process::Signal::KILL).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(126));
    drop(input);
    assert_eq!(lines.next().unwrap().unwrap(), "refused");
}

#[test]
fn signals_and_exit_codes_pass_through() {
    let Some(site) = complete_site() else { return };
    site.attempts("exit 42").expect(42, &[]);
    let mut run = site.command(&["run", "--confine", "--", "echo started; exec sleep 60"]);
    let mut child = run.stdout(Stdio::piped()).spawn().unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    rustix::process::kill_process(
        rustix::process::Pid::from_child(&child),
        rustix::process::Signal::TERM,
    )
    .unwrap();
    assert_eq!(child.wait_with_output().unwrap().status.signal(), Some(libc::SIGTERM));
}
