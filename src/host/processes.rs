//! The running processes. Names come from the tools that Linux and macOS share, and the rest from `/proc`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use super::sockets;
use super::standstill::look_up;
use crate::effect::Processes;
use crate::os;

/// Linux cuts a process's name at this length, and `killall` then looks further.
const LONGEST_NAME: usize = 15;

/// The name of each process, by its id. Arguments may hold secrets, so they are never asked for.
pub fn names_of(deadline: Instant) -> Option<BTreeMap<u32, String>> {
    look_up("names", || list_names(deadline))
}

fn list_names(deadline: Instant) -> Option<BTreeMap<u32, String>> {
    if cfg!(target_os = "linux") {
        let ids = fs::read_dir("/proc")
            .ok()?
            .flatten()
            .filter_map(|it| it.file_name().to_str()?.parse().ok());
        let name = |id: u32| {
            Some((id, fs::read_to_string(format!("/proc/{id}/comm")).ok()?.trim().to_owned()))
        };
        return Some(ids.filter_map(name).collect());
    }
    let listing = system_tool("ps", &["-A", "-o", "pid=", "-o", "ucomm="], deadline)?;
    let process = |line: &str| {
        let (id, name) = line.trim().split_once(' ')?;
        Some((id.parse().ok()?, name.trim().to_owned()))
    };
    Some(listing.lines().filter_map(process).collect())
}

/// The ids of the processes that would be picked now. `None` if that cannot be told.
pub fn picked_by(processes: &Processes, deadline: Instant) -> Option<BTreeSet<u32>> {
    let mut ids: BTreeSet<_> = match processes {
        Processes::Job => BTreeSet::new(),
        Processes::Ids(ids) => {
            let exists = |id: &&u32| {
                let id = i32::try_from(**id).ok().and_then(rustix::process::Pid::from_raw);
                id.is_some_and(|id| {
                    rustix::process::test_kill_process(id) != Err(rustix::io::Errno::SRCH)
                })
            };
            ids.iter().filter(exists).copied().collect()
        }
        Processes::Port { number, with_clients } => {
            look_up(processes, || sockets::users_of(*number, *with_clients, deadline))?
        }
        Processes::Matching(flags, pattern) => {
            let words: Vec<_> = flags.iter().map(String::as_str).chain(["--", pattern]).collect();
            system_tool("pgrep", &words, deadline)?
                .lines()
                .map(|id| id.parse().ok())
                .collect::<Option<_>>()?
        }
        Processes::Named(name) if name.len() >= LONGEST_NAME || name.contains('/') => return None,
        Processes::Named(name) => names_of(deadline)?
            .into_iter()
            .filter(|(_, own)| own == name)
            .map(|(id, _)| id)
            .collect(),
        Processes::All(all) => all
            .iter()
            .map(|it| picked_by(it, deadline))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect(),
    };
    // This process may hold the command's text, so a pattern matches it; it is gone when the command runs.
    ids.remove(&std::process::id());
    // One that has ended, and only waits for its parent to notice.
    ids.retain(|&id| os::process_status(id as i32, 0).is_none_or(|state| state != "Z"));
    Some(ids)
}

/// The output of a tool whose exit code 1 means that nothing was found.
pub(super) fn system_tool(name: &str, words: &[&str], deadline: Instant) -> Option<String> {
    const FOLDERS: &str = "/usr/bin:/bin:/usr/sbin:/run/current-system/sw/bin";
    let mut tool = Command::new(os::programs_in(FOLDERS.as_ref(), name).next()?);
    tool.env_clear().env("PATH", FOLDERS);
    let (status, output) =
        look_up((name, words), || os::output_by(tool.args(words), &[], deadline))?;
    matches!(status.code(), Some(0 | 1)).then(|| String::from_utf8_lossy(&output).into_owned())
}

/// One of this user's processes. Only Linux tells this much.
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub started: SystemTime,
}

impl Process {
    pub fn with_id(id: u32) -> Option<Process> {
        let field = |index| os::process_status(id.try_into().ok()?, index)?.parse::<u64>().ok();
        let is_own =
            fs::metadata(format!("/proc/{id}")).ok()?.uid() == rustix::process::geteuid().as_raw();
        let uptime: f64 =
            fs::read_to_string("/proc/uptime").ok()?.split(' ').next()?.parse().ok()?;
        // The start is counted in hundredths of a second since boot.
        let age =
            Duration::try_from_secs_f64(uptime - field(19)? as f64 / 100.0).unwrap_or_default();
        is_own.then_some(Process {
            id,
            parent: field(1)?.try_into().ok()?,
            started: SystemTime::now() - age,
        })
    }

    /// This process, its parent, and so on.
    pub fn lineage(self) -> impl Iterator<Item = Process> {
        std::iter::successors(Some(self), |process| Process::with_id(process.parent))
    }

    fn words_in(&self, file: &str) -> Vec<String> {
        let bytes = fs::read(format!("/proc/{}/{file}", self.id)).unwrap_or_default();
        String::from_utf8_lossy(&bytes)
            .split('\0')
            .filter(|word| !word.is_empty())
            .map(str::to_owned)
            .collect()
    }

    pub fn arguments(&self) -> Vec<String> {
        self.words_in("cmdline")
    }

    /// Its environment when it started, as `NAME=value`.
    pub fn environment(&self) -> Vec<String> {
        self.words_in("environ")
    }

    /// The terminal that it reads from, as a program that a person is using does.
    pub fn terminal(&self) -> Option<PathBuf> {
        let input = fs::read_link(format!("/proc/{}/fd/0", self.id)).ok()?;
        (input.starts_with("/dev/pts") || input.to_string_lossy().starts_with("/dev/tty"))
            .then_some(input)
    }
}
