//! Makes a supervised command's connections for it, to the hosts that it is allowed.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, SocketAddrV6, ToSocketAddrs};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};
use std::{fs, io, thread};

use rustix::fs::{OFlags, fcntl_getfl};
use rustix::io::Errno;
use rustix::net::{SocketType, sockopt};
use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, getpid, pidfd_getfd, pidfd_open};

use super::dns::Stub;
use super::keeper::Refusals;
use super::{Reach, files};
use crate::confine::{Hosts, Refusal};
use crate::os::seccomp::{Call, Listener, read_memory};
use crate::text::{any_wildcard, wildcard};

const DNS: u16 = 53;
/// Tools call these in passing, and work without them.
const NOISE: &str = "*telemetry* *analytics* *.sentry.io *.posthog.com *.segment.io checkpoint*.prisma.io checkpoint-api.hashicorp.com";

#[derive(Clone)]
pub struct Gateway(Arc<Shared>);

struct Shared {
    hosts: Hosts,
    reach: Reach,
    refusals: Refusals,
    /// What allowed names have resolved to.
    addresses: Mutex<BTreeSet<IpAddr>>,
    stub: OnceLock<io::Result<Stub>>,
    has_connected: AtomicBool,
}

/// Why connections cannot be supervised on this machine, if they cannot.
pub fn probe() -> io::Result<()> {
    can_reach_into(getpid(), &UnixStream::pair()?.0)
}

/// Docker's default profile refuses this. `process` must have a descriptor with the number of `known`.
pub fn can_reach_into(process: Pid, known: &UnixStream) -> io::Result<()> {
    if !files::offers(landlock::ABI::V4) {
        return Err(io::Error::other("Landlock is older than ABI 4"));
    }
    Ok(pidfd_getfd(
        pidfd_open(process, PidfdFlags::empty())?,
        known.as_raw_fd(),
        PidfdGetfdFlags::empty(),
    )
    .map(drop)?)
}

impl Gateway {
    pub(super) fn new(hosts: Hosts, reach: Reach, refusals: Refusals) -> Gateway {
        let (addresses, stub, has_connected) = Default::default();
        Gateway(Arc::new(Shared { hosts, reach, refusals, addresses, stub, has_connected }))
    }

    pub fn has_connected(&self) -> bool {
        self.0.has_connected.load(Relaxed)
    }

    /// Only our own copy of the address is used, so the command cannot change it after the check.
    pub fn connect(&self, listener: &Arc<Listener>, call: Call, on_socket: impl FnOnce(&Path)) {
        let mut buffer = [0; 128];
        let length = buffer.len().min(call.arguments[2] as u32 as usize);
        let bytes =
            read_memory(call.thread, call.arguments[1], &mut buffer[..length]).unwrap_or_default();
        let family = bytes.first_chunk().map(|bytes| i32::from(u16::from_ne_bytes(*bytes)));
        let Some(address) =
            internet_address(family, bytes).filter(|_| self.0.reach == Reach::Supervised)
        else {
            match (family, internet_address(family, bytes)) {
                (Some(libc::AF_UNIX), _) => on_socket(
                    OsStr::from_bytes(
                        bytes[2..].split(|byte| *byte == 0).next().unwrap_or_default(),
                    )
                    .as_ref(),
                ),
                (_, Some(address))
                    if self.0.reach == Reach::Closed && !is_listened_to_within(&call, address) =>
                {
                    self.0.refusals.note(Refusal::Offline)
                }
                (_, Some(_)) => self.0.has_connected.store(self.0.reach == Reach::Open, Relaxed),
                _ => {}
            }
            return listener.let_through(&call);
        };
        let socket = match socket_of(&call) {
            Ok(socket) if listener.still_waits(&call) => socket,
            failed => return listener.answer(&call, failed.map(drop)),
        };
        let is_quick = fcntl_getfl(&socket).is_ok_and(|flags| flags.contains(OFlags::NONBLOCK))
            && is_local(address.ip());
        let (gateway, listener) = (self.clone(), listener.clone());
        let work = move || {
            listener.answer(
                &call,
                gateway
                    .destination(address, &socket)
                    .and_then(|to| rustix::net::connect(&socket, &to)),
            )
        };
        if is_quick { work() } else { drop(thread::spawn(work)) }
    }

    fn destination(&self, address: SocketAddr, socket: &OwnedFd) -> Result<SocketAddr, Errno> {
        let (Shared { hosts, stub, refusals, .. }, ip) = (&*self.0, address.ip().to_canonical());
        let is_stream = sockopt::socket_type(socket)? == SocketType::STREAM;
        if address.port() == DNS {
            let gateway = self.clone();
            let stub = stub
                .get_or_init(|| Stub::start(move |name| gateway.look_up(name)))
                .as_ref()
                .map_err(|_| Errno::NETDOWN)?;
            let here = if address.is_ipv4() {
                IpAddr::from(Ipv4Addr::LOCALHOST)
            } else {
                Ipv4Addr::LOCALHOST.to_ipv6_mapped().into()
            };
            return Ok(SocketAddr::new(
                here,
                if is_stream { stub.tcp_port } else { stub.udp_port },
            ));
        } else if is_local(ip) && hosts.loopback {
            return Ok(address);
        }
        let listed = names_in_hosts_file(ip);
        let is_looked_up = || self.0.addresses.lock().is_ok_and(|known| known.contains(&ip));
        // Some systems look names up through a service of their own, which we do not see.
        let is_named = || {
            stub.get().is_none() && hosts.named.iter().any(|name| self.look_up(name).contains(&ip))
        };
        if is_looked_up()
            || listed.iter().chain([&ip.to_string()]).any(|name| self.allows(name))
            || is_named()
        {
            self.0.has_connected.store(true, Relaxed);
            return Ok(address);
        }
        // Programs connect a UDP socket just to learn their own address.
        if is_stream {
            refusals.note(Refusal::Host(listed.into_iter().next().unwrap_or(ip.to_string())));
        }
        Err(Errno::ACCESS)
    }

    fn allows(&self, name: &str) -> bool {
        let Hosts { named, standing, .. } = &self.0.hosts;
        named.contains(name) || standing.iter().any(|glob| wildcard(glob, name))
    }

    /// A name that is not allowed never reaches a real resolver.
    fn look_up(&self, name: &str) -> Vec<IpAddr> {
        if !self.allows(name) {
            if name.contains('.') && !any_wildcard(NOISE, name) {
                self.0.refusals.note(Refusal::Host(name.to_owned()));
            }
            return Vec::new();
        }
        // A cloud's metadata service lies at a link-local address.
        let is_outside =
            |ip: &IpAddr| !matches!(ip.to_canonical(), IpAddr::V4(it) if it.is_link_local());
        let found = Vec::from_iter(
            (name, 0).to_socket_addrs().into_iter().flatten().map(|it| it.ip()).filter(is_outside),
        );
        _ = self.0.addresses.lock().map(|mut known| known.extend(&found));
        found
    }
}

fn is_local(ip: IpAddr) -> bool {
    ip.to_canonical().is_loopback() || ip.is_unspecified()
}

/// Whether a closed network's own loopback has a server there.
fn is_listened_to_within(call: &Call, address: SocketAddr) -> bool {
    let has_it = |table: &&str| {
        let rows =
            fs::read_to_string(format!("/proc/{}/net/{table}", call.thread)).unwrap_or_default();
        rows.contains(&format!(":{:04X} ", address.port()))
    };
    is_local(address.ip())
        && (address.port() == 0 || ["tcp", "tcp6", "udp", "udp6"].iter().any(has_it))
}

fn internet_address(family: Option<i32>, bytes: &[u8]) -> Option<SocketAddr> {
    let port = u16::from_be_bytes(*bytes.get(2..)?.first_chunk()?);
    match family? {
        libc::AF_INET => Some((*bytes.get(4..)?.first_chunk::<4>()?, port).into()),
        libc::AF_INET6 => {
            let scope = bytes
                .get(24..)
                .and_then(|rest| rest.first_chunk())
                .map_or(0, |bytes| u32::from_ne_bytes(*bytes));
            Some(
                SocketAddrV6::new((*bytes.get(8..)?.first_chunk::<16>()?).into(), port, 0, scope)
                    .into(),
            )
        }
        _ => None,
    }
}

fn socket_of(call: &Call) -> Result<OwnedFd, Errno> {
    // The notice names a thread, and only a process can be opened.
    let status = fs::read_to_string(format!("/proc/{}/status", call.thread)).unwrap_or_default();
    let process = status
        .lines()
        .find_map(|line| Pid::from_raw(line.strip_prefix("Tgid:")?.trim().parse().ok()?));
    pidfd_getfd(
        pidfd_open(process.ok_or(Errno::SRCH)?, PidfdFlags::empty())?,
        call.arguments[0] as i32,
        PidfdGetfdFlags::empty(),
    )
}

fn names_in_hosts_file(ip: IpAddr) -> Vec<String> {
    let text = fs::read_to_string("/etc/hosts").unwrap_or_default();
    let rows =
        text.lines().map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    rows.filter_map(|mut row| (row.next()?.parse() == Ok(ip)).then_some(row))
        .flatten()
        .map(str::to_ascii_lowercase)
        .collect()
}
