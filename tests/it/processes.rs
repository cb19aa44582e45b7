//! Which processes a session may end, tried with real ones.

use std::fs;
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::json;

use crate::fixture::Fixture;

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// A server on a free port, which the session may be told of first.
fn serve(fixture: &Fixture, script: &str, is_the_agents: bool) -> (Running, u16) {
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let code = "import socket, sys, time\ns = socket.create_server(('127.0.0.1', int(sys.argv[1])))\ntime.sleep(120)\n";
    fixture.write(script, code);
    if is_the_agents {
        let rules = json!([{"command": "python3", "effect": "network", "verdict": "allow"}]);
        fixture.settings(json!({"profile": "autopilot", "rules": rules}));
        fixture.expect(&[&format!("python3 {script} {port} &")], &[]);
    }
    let mut python = fixture.program("python3");
    let running =
        Running(python.args([script, &port.to_string()]).stdin(Stdio::null()).spawn().unwrap());
    assert!((0..500).any(|_| {
        TcpStream::connect(("127.0.0.1", port))
            .inspect_err(|_| std::thread::sleep(Duration::from_millis(20)))
            .is_ok()
    }));
    (running, port)
}

#[test]
fn the_agents_server_can_be_ended_and_the_persons_editor_cannot() {
    let fixture = Fixture::with_services();
    let tag = format!("t{}", std::process::id());
    let (server, port) = serve(&fixture, &format!("{tag}-server.py"), true);
    let (editor, editors_port) = serve(&fixture, &format!("{tag}-editor.py"), false);
    let ways = |running: &Running, port: u16, name: &str| {
        fs::write(fixture.path(&format!("{name}.pid")), format!("{}\n", running.0.id())).unwrap();
        [
            format!("kill {}", running.0.id()),
            format!("kill -9 $(cat {name}.pid)"),
            format!("lsof -ti:{port} | xargs kill"),
            format!("kill $(lsof -t -i :{port})"),
            format!("fuser -k {port}/tcp"),
            format!("pkill -f {tag}-{name}"),
            format!("kill $(pgrep -f {tag}-{name})"),
        ]
    };
    let (own, others) = (ways(&server, port, "server"), ways(&editor, editors_port, "editor"));
    fixture.expect(&own.each_ref().map(String::as_str), &others.each_ref().map(String::as_str));
    let gate_s_caller = format!("kill {}", std::process::id());
    fixture.expect(&[], &[&format!("pkill -f {tag}-"), "killall python3", &gate_s_caller]);
    assert_eq!(fixture.judge(&["--session", "another"], &own[0])["verdict"], "ask");
}
