//! The keeper: answers a confined command's calls for as long as any of its processes lives.
//!
//! It decides nothing that the kernel does not enforce behind it. A call that it lets through still meets
//! Landlock and the mounts, so changing an argument meanwhile can only spoil a message. If it dies, the calls fail.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{
    Pid, PidfdFlags, Signal, WaitOptions, getpid, kill_process, kill_process_group, pidfd_open,
    wait,
};
use serde::{Deserialize, Serialize};

use super::Reach;
use super::gateway::Gateway;
use super::watch::Watch;
use crate::confine::{Boundary, Launch, Network, Refusal};
use crate::host::Process;
use crate::os::seccomp::{Call, Listener};
use crate::text::digest;

/// Holds a digest of the session's id, by which its processes are known in its later commands.
pub const MARK: &str = "BASH_CONFIRM_CONFINED";
const MOST_REFUSALS: usize = 32;
/// Orphans become the keeper's children, and stay as zombies until it asks for them.
const ROUNDS_PER_REAPING: u64 = 64;
const IDLE: Timespec = Timespec { tv_sec: 1, tv_nsec: 0 };

#[derive(Serialize, Deserialize)]
pub enum Report {
    Ended { status: i32, refusals: Vec<Refusal> },
    NotStarted(String),
}

/// What has been refused so far. The threads that connect add to it too.
#[derive(Clone, Default)]
pub struct Refusals(Arc<Mutex<Vec<Refusal>>>);

impl Refusals {
    pub fn note(&self, refusal: Refusal) {
        let Ok(mut all) = self.0.lock() else { return };
        // A resolver also tries a name with each of its search domains after it.
        let extends = |long: &Refusal, short: &Refusal| matches!((long, short), (Refusal::Host(long), Refusal::Host(short)) if long.starts_with(&format!("{short}.")));
        all.retain(|old| !extends(old, &refusal));
        if all.len() < MOST_REFUSALS
            && !all.iter().any(|old| *old == refusal || extends(&refusal, old))
        {
            all.push(refusal);
        }
    }
}

pub struct Keeper<'a> {
    listener: Option<Arc<Listener>>,
    command: Pid,
    gateway: Gateway,
    watch: Watch<'a>,
    refusals: Refusals,
    processes: &'a BTreeSet<u32>,
    mark: Option<String>,
}

impl<'a> Keeper<'a> {
    pub(super) fn new(
        launch: Launch<'a>,
        boundary: &'a Boundary,
        listener: Option<Listener>,
        reach: Reach,
        command: Pid,
    ) -> Keeper<'a> {
        let refusals = Refusals::default();
        let hosts = if let Network::Only(hosts) = &launch.grant.network {
            hosts.clone()
        } else {
            Default::default()
        };
        Keeper {
            listener: listener.map(Arc::new),
            command,
            gateway: Gateway::new(hosts, reach, refusals.clone()),
            processes: &launch.grant.processes,
            mark: launch
                .ticket
                .session
                .as_ref()
                .map(|session| format!("{MARK}={}", digest(session))),
            watch: Watch::new(launch, boundary, refusals.clone()),
            refusals,
        }
    }

    /// `setting_up` closes once the command has started, and `front` if its caller has gone.
    pub fn serve(mut self, setting_up: UnixStream, front: UnixStream) -> Result<()> {
        let (mut setting_up, mut front, mut failure) =
            (Some(setting_up), Some(front), String::new());
        let mut rounds = 0_u64;
        let mut running = Some(pidfd_open(self.command, PidfdFlags::empty())?);
        while running.is_some() || self.listener.is_some() {
            rounds += 1;
            let sources = [
                self.listener.as_deref().map(AsFd::as_fd),
                setting_up.as_ref().map(AsFd::as_fd),
                running.as_ref().map(AsFd::as_fd),
                front.as_ref().map(AsFd::as_fd),
            ];
            let mut polled = Vec::from_iter(
                sources.iter().flatten().map(|source| PollFd::new(source, PollFlags::IN)),
            );
            let is_idle = poll(&mut polled, Some(&IDLE)) == Ok(0);
            let mut results = polled.iter().map(PollFd::revents);
            let [calls, started, ended, left] = sources
                .map(|source| source.and_then(|_| results.next()).unwrap_or(PollFlags::empty()));
            if let Some(mut stream) = setting_up.take_if(|_| !started.is_empty()) {
                stream.read_to_string(&mut failure)?;
            }
            if calls.contains(PollFlags::IN) {
                self.answer(setting_up.is_none());
            } else if !calls.is_empty() {
                self.listener = None;
            }
            // Whoever was killed in the command's place meant the command.
            if front.take_if(|_| !left.is_empty()).is_some() {
                _ = kill_process(self.command, Signal::KILL);
            }
            while (is_idle || !ended.is_empty() || rounds.is_multiple_of(ROUNDS_PER_REAPING))
                && let Ok(Some((id, status))) = wait(WaitOptions::NOHANG)
            {
                if id == self.command {
                    running = None;
                    self.watch.save();
                    let report = self.report(status.as_raw(), &failure);
                    let report = serde_json::to_vec(&report)?;
                    // A caller that has gone is no reason to leave the other processes alone.
                    _ = front.take().map(|mut front| front.write_all(&report));
                }
            }
            if is_idle && running.is_none() {
                self.watch.save();
            }
        }
        self.watch.save();
        Ok(())
    }

    fn report(&self, status: i32, failure: &str) -> Report {
        let mut refusals = self.refusals.0.lock().map(|all| all.clone()).unwrap_or_default();
        refusals.extend(
            self.watch
                .logins
                .iter()
                .filter(|_| status != 0 && self.gateway.has_connected())
                .cloned()
                .map(Refusal::Hidden),
        );
        if failure.is_empty() {
            Report::Ended { status, refusals }
        } else {
            Report::NotStarted(failure.to_owned())
        }
    }

    /// Until the command has started, the calls are our own.
    fn answer(&mut self, has_started: bool) {
        let Some((listener, call)) =
            self.listener.clone().and_then(|it| Some((it.clone(), it.receive()?)))
        else {
            return;
        };
        match call.number {
            _ if !has_started => {}
            libc::SYS_connect => {
                return self
                    .gateway
                    .connect(&listener, call, |path| self.watch.socket(&call, path));
            }
            libc::SYS_kill if let Some(result) = self.signal(&call) => {
                return listener.answer(&call, result);
            }
            _ => self.watch.file_call(&call),
        }
        listener.let_through(&call)
    }

    /// Sends a signal that Landlock would refuse, if it is to a process of the session or one that was approved.
    fn signal(&self, call: &Call) -> Option<Result<(), Errno>> {
        let (target, number) = (call.arguments[0] as i32, call.arguments[1] as i32);
        let id = Some(target.unsigned_abs()).filter(|&id| id > 1)?;
        let process = Process::with_id(id)?;
        let is_sessions =
            self.mark.as_ref().is_some_and(|mark| process.environment().contains(mark));
        if process.lineage().skip(1).any(|it| it.id == getpid().as_raw_pid() as u32) {
            return None;
        } else if !is_sessions && !self.processes.contains(&id) {
            // A look at whether a process is there is no news.
            self.refusals.note(Some(Refusal::Signal(id)).filter(|_| number != 0)?);
            return None;
        }
        let (id, Some(signal)) = (Pid::from_raw(id as i32)?, Signal::from_named_raw(number)) else {
            return (number == 0).then_some(Ok(()));
        };
        Some(if target < 0 { kill_process_group(id, signal) } else { kill_process(id, signal) })
    }
}
