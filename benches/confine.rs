//! Times confinement side by side with none: the start of a command, and a parallel build of some of our dependencies.
//!
//! `SANDBOX_RUNTIME` may name a folder in which npm has installed `@anthropic-ai/sandbox-runtime`.

use std::path::Path;
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

const BINARY: &str = env!("CARGO_BIN_EXE_bash-confirm");
const BUILD: &str =
    "cargo build -q --offline -p toml -p clap_builder -p serde_json -p glob -p humantime";

/// Node starts both, since the peer is a library whose proxy is up already.
const STARTS: &str = r#"
const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime");
const { spawnSync } = await import("node:child_process");
const [gate, project] = process.argv.slice(1);
process.chdir(project);
await SandboxManager.initialize({ network: { allowedDomains: ["example.com"], deniedDomains: [] },
  filesystem: { denyRead: [], allowWrite: ["."], denyWrite: [] } });
const ways = {
  "no sandbox": () => spawnSync("sh", ["-c", "true"]),
  "run --confine": () => spawnSync(gate, ["run", "--confine", "--", "sh", "./empty.sh"]),
  "sandbox-runtime": async () => spawnSync(await SandboxManager.wrapWithSandbox("sh ./empty.sh"), { shell: true }),
};
const times = Object.fromEntries(Object.keys(ways).map((name) => [name, []]));
for (let round = 0; round < 90; round++) {
  const names = Object.keys(ways);
  for (const name of [...names.slice(round % 3), ...names.slice(0, round % 3)]) {
    const start = performance.now();
    const { status, stderr } = await ways[name]();
    if (status !== 0) throw new Error(`${name}: ${stderr}`);
    times[name].push(performance.now() - start);
  }
}
for (const [name, all] of Object.entries(times)) console.log(`start, ${name}: ${all.sort((a, b) => a - b)[45].toFixed(1)} ms`);
process.exit(0);
"#;

fn main() {
    let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let in_scratch = |program: &str| {
        let mut command = Command::new(program);
        command
            .env("XDG_STATE_HOME", scratch.path())
            .env("XDG_CONFIG_HOME", scratch.path())
            .env("BASH_CONFIRM_PROFILE", "autopilot");
        command
    };
    match env::var_os("SANDBOX_RUNTIME") {
        None => eprintln!("sandbox-runtime is left out; see the top of benches/confine.rs"),
        Some(folder) => {
            let project = scratch.path().join("shop");
            assert!(
                Command::new("git").args(["init", "-q"]).arg(&project).status().unwrap().success()
            );
            fs::write(project.join("empty.sh"), "").unwrap();
            let mut node = in_scratch("node");
            node.current_dir(folder)
                .args(["--input-type=module", "-e", STARTS, BINARY])
                .arg(project);
            assert!(node.status().unwrap().success());
        }
    }
    let mut times = [Vec::new(), Vec::new()];
    for round in 0..10 {
        let (is_confined, target) =
            (matches!(round % 4, 1 | 2), scratch.path().join(format!("target-{round}")));
        let mut build = in_scratch(BINARY);
        build.arg("run").args(is_confined.then_some("--confine")).args(["--", BUILD]);
        let start = Instant::now();
        assert!(
            build
                .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")))
                .env("CARGO_TARGET_DIR", target)
                .status()
                .unwrap()
                .success()
        );
        times[usize::from(is_confined)].push(start.elapsed().as_secs_f64());
    }
    let [free, confined] = times.map(|mut all| {
        all.sort_by(f64::total_cmp);
        all[all.len() / 2]
    });
    println!(
        "build: {free:.2} s, and confined {confined:.2} s, which is {:.3} times that",
        confined / free
    );
}
