//! Starts a confined command under its keeper.
//!
//! ```text
//! this process ─→ keeper ─→ command ─→ what it starts
//! ```
//!
//! The command stays in this process's group, so that the terminal's signals reach it. The keeper is
//! outside the boundary, and is its ancestor because some kernels let only those look into a process.

use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::ExitStatus;

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags,
};
use rustix::process::{Pid, getpid, set_child_subreaper, setpgid};

use super::keeper::{Keeper, MARK, Report};
use super::{Reach, files, gateway, namespaces, syscalls};
use crate::confine::{Boundary, Ended, Launch, Support};
use crate::os::linux::{forward_signals, in_child};
use crate::os::seccomp::Listener;
use crate::text::digest;

const NOT_RUN: i32 = 126;
const NOT_FOUND: i32 = 127;

pub fn launch(support: &Support, mut launch: Launch) -> Result<Ended> {
    Boundary::prepare(launch.places, launch.grant);
    let boundary = Boundary::new(launch.places, launch.grant);
    launch.program.envs(boundary.other_temp.iter().map(|folder| ("TMPDIR", folder)));
    launch.program.envs(launch.ticket.session.iter().map(|session| (MARK, digest(session))));
    namespaces::wait_for_other_threads();
    let (ours, keepers) = UnixStream::pair()?;
    let mut ours = Some(ours);
    in_child(|| {
        // The copy must not keep our end open, or it would never see this process go.
        ours.take();
        keep(support, launch, &boundary, keepers).map_or(NOT_RUN, |()| 0)
    })?;
    let mut ours = ours.expect("only the copy has closed it");
    let mut id = [0; 4];
    ours.read_exact(&mut id).context("the supervisor did not start")?;
    Pid::from_raw(i32::from_ne_bytes(id)).into_iter().for_each(forward_signals);
    let report =
        serde_json::Deserializer::from_reader(io::BufReader::new(&ours)).into_iter().next();
    match report
        .and_then(Result::ok)
        .context("the supervisor has died, so the command may have run in part")?
    {
        Report::Ended { status, refusals } => {
            Ok(Ended { status: ExitStatus::from_raw(status), refusals })
        }
        Report::NotStarted(why) => Err(anyhow!(why)),
    }
}

fn keep(
    support: &Support,
    mut launch: Launch,
    boundary: &Boundary,
    mut front: UnixStream,
) -> Result<()> {
    set_child_subreaper(Some(getpid()))?;
    let (mut ours, commands) = UnixStream::pair()?;
    let command = in_child(|| {
        let entered = enter(support, &mut launch, boundary, &commands);
        if let Err(error) = entered {
            _ = write!(&commands, "{error:#}");
            return NOT_RUN;
        }
        let error = launch.program.exec();
        eprintln!("bash-confirm: cannot run {}: {error}", launch.program.get_program().display());
        if error.kind() == io::ErrorKind::NotFound { NOT_FOUND } else { NOT_RUN }
    })?;
    drop(commands);
    front.write_all(&command.as_raw_pid().to_ne_bytes())?;
    // A signal to the command's group is not meant for the keeper, and a caller waits for the streams to close.
    setpgid(None, None)?;
    let null = std::fs::File::options().read(true).write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdin(&null)
        .and(rustix::stdio::dup2_stdout(&null))
        .and(rustix::stdio::dup2_stderr(&null))?;
    let listener = receive(&ours)?.map(Listener::new);
    let can_supervise = listener.is_some() && gateway::can_reach_into(command, &ours).is_ok();
    ours.write_all(&[can_supervise.into()])?;
    let reach = Reach::of(launch.grant, can_supervise);
    Keeper::new(launch, boundary, listener, reach, command).serve(ours, front)
}

/// In the command's own process.
fn enter(
    support: &Support,
    launch: &mut Launch,
    boundary: &Boundary,
    mut keeper: &UnixStream,
) -> Result<()> {
    // It fails where something else listens already, as under WSL's mirrored networking.
    let listener = syscalls::notify(launch.grant.runs_code).ok();
    let (has_keeper, descriptors) =
        (listener.is_some(), Vec::from_iter(listener.iter().map(AsFd::as_fd)));
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    ensure!(
        !has_keeper || attached.push(SendAncillaryMessage::ScmRights(&descriptors)),
        "no room for the listener"
    );
    rustix::net::sendmsg(keeper, &[IoSlice::new(b"-")], &mut attached, SendFlags::empty())?;
    drop(descriptors);
    drop(listener);
    let mut can_supervise = [0];
    keeper.read_exact(&mut can_supervise)?;
    let reach = Reach::of(launch.grant, can_supervise == [1]);
    if launch.ticket.needs_everything && !(support.is_complete() && reach != Reach::Open) {
        bail!("it was allowed only under full confinement, and this machine now offers {support}");
    } else if reach == Reach::Supervised && !files::offers(landlock::ABI::V10) {
        // There it gets no UDP.
        launch.program.env("RES_OPTIONS", "use-vc");
    }
    super::enter(support, launch.grant, boundary, reach, has_keeper)
}

fn receive(socket: &UnixStream) -> io::Result<Option<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut attached = RecvAncillaryBuffer::new(&mut space);
    rustix::net::recvmsg(
        socket,
        &mut [IoSliceMut::new(&mut [0])],
        &mut attached,
        RecvFlags::CMSG_CLOEXEC,
    )?;
    let first = |message| {
        if let RecvAncillaryMessage::ScmRights(mut descriptors) = message {
            descriptors.next()
        } else {
            None
        }
    };
    Ok(attached.drain().find_map(first))
}
