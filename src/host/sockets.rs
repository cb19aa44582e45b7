//! Which processes have a port open.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Instant;

use super::processes::{names_of, system_tool};
use crate::places;

const LISTENING: &str = "0A";

/// A row of the kernel's tables.
struct Socket {
    user: u32,
    /// As a descriptor's link reads.
    link: String,
}

/// With no `port`, all that listen.
fn sockets_on(port: Option<u16>, with_clients: bool, tables: &[&str]) -> Vec<Socket> {
    let has_port =
        |address: &str| port.is_none_or(|port| address.ends_with(&format!(":{port:04X}")));
    let socket = |row: &str| {
        let [_, local, remote, state, _, _, _, user, _, inode, ..] =
            row.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let is_on_it = has_port(local) && (port.is_some() || state == LISTENING)
            || with_clients && has_port(remote);
        // One that has been closed has no inode, and so no process.
        (is_on_it && inode != "0")
            .then_some(Socket { user: user.parse().ok()?, link: format!("socket:[{inode}]") })
    };
    let texts =
        tables.iter().filter_map(|table| fs::read_to_string(format!("/proc/net/{table}")).ok());
    texts.flat_map(|text| Vec::from_iter(text.lines().filter_map(socket))).collect()
}

/// `None` if the process may not be looked into.
fn descriptors_of(id: u32) -> Option<BTreeSet<String>> {
    let entries = fs::read_dir(format!("/proc/{id}/fd")).ok()?.flatten();
    Some(
        entries
            .filter_map(|entry| {
                fs::read_link(entry.path()).ok()?.into_os_string().into_string().ok()
            })
            .collect(),
    )
}

/// The processes that use a port. `None` if one of them cannot be seen.
pub fn users_of(port: u16, with_clients: bool, deadline: Instant) -> Option<BTreeSet<u32>> {
    cfg!(target_os = "linux").then_some(())?;
    let sockets = sockets_on(Some(port), with_clients, &["tcp", "tcp6", "udp", "udp6"]);
    let (mut users, mut unseen) =
        (BTreeSet::new(), BTreeSet::from_iter(sockets.iter().map(|it| &it.link)));
    let ids = if sockets.is_empty() { Default::default() } else { names_of(deadline)? };
    for id in ids.into_keys() {
        let open = descriptors_of(id).unwrap_or_default();
        for socket in sockets.iter().filter(|socket| open.contains(&socket.link)) {
            users.insert(id);
            unseen.remove(&socket.link);
        }
    }
    unseen.is_empty().then_some(users)
}

/// Whether ssh, kubectl or a cloud's proxy may be listening on a local port, or with none, on any.
pub fn is_forwarded(port: Option<u16>, deadline: Instant) -> bool {
    if !cfg!(target_os = "linux") {
        let address = port.map_or("-iTCP".to_owned(), |port| format!("-iTCP:{port}"));
        let listing =
            system_tool("lsof", &["-nP", "+c0", "-Fc", "-sTCP:LISTEN", &address], deadline);
        return listing.is_none_or(|it| {
            it.lines().filter_map(|line| line.strip_prefix('c')).any(places::is_forwarder)
        });
    }
    let Some(mut running) = names_of(deadline) else { return true };
    running.retain(|_, name| places::is_forwarder(name));
    let sockets =
        if running.is_empty() { Vec::new() } else { sockets_on(port, false, &["tcp", "tcp6"]) };
    running.into_keys().any(|id| match descriptors_of(id) {
        Some(open) => sockets.iter().any(|socket| open.contains(&socket.link)),
        None => fs::metadata(format!("/proc/{id}"))
            .is_ok_and(|it| sockets.iter().any(|socket| socket.user == it.uid())),
    })
}
