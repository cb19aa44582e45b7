//! A resolver on loopback that answers only for addresses (RFC 1035), so that the keeper learns which name each one has.

use std::io::{self, Read, Write};
use std::net::{IpAddr, Ipv4Addr, TcpListener, TcpStream, UdpSocket};
use std::sync::Arc;
use std::thread;

use crate::text::is_alphanumeric_or;

const HEADER: usize = 12;
const IPV4: u16 = 1;
const IPV6: u16 = 28;
const NO_SUCH_NAME: u8 = 3;
/// So many fit in a UDP reply.
const MOST_ADDRESSES: usize = 8;

type LookUp = dyn Fn(&str) -> Vec<IpAddr> + Send + Sync;

pub struct Stub {
    pub udp_port: u16,
    pub tcp_port: u16,
}

impl Stub {
    pub fn start(
        look_up: impl Fn(&str) -> Vec<IpAddr> + Send + Sync + 'static,
    ) -> io::Result<Stub> {
        let (udp, tcp) = (
            Arc::new(UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?),
            TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?,
        );
        let stub = Stub { udp_port: udp.local_addr()?.port(), tcp_port: tcp.local_addr()?.port() };
        let look_up: Arc<LookUp> = Arc::new(look_up);
        let for_streams = look_up.clone();
        thread::spawn(move || {
            let mut query = [0; 512];
            while let Ok((length, client)) = udp.recv_from(&mut query) {
                let (udp, look_up) = (udp.clone(), look_up.clone());
                thread::spawn(move || {
                    reply(&query[..length], &*look_up).map(|reply| udp.send_to(&reply, client))
                });
            }
        });
        thread::spawn(move || {
            for stream in tcp.incoming().flatten() {
                let look_up = for_streams.clone();
                thread::spawn(move || serve_stream(stream, &*look_up));
            }
        });
        Ok(stub)
    }
}

fn serve_stream(mut stream: TcpStream, look_up: &LookUp) -> Option<()> {
    loop {
        let mut length = [0; 2];
        stream.read_exact(&mut length).ok()?;
        let mut query = vec![0; u16::from_be_bytes(length).into()];
        stream.read_exact(&mut query).ok()?;
        let reply = reply(&query, look_up)?;
        stream.write_all(&[&(reply.len() as u16).to_be_bytes(), &reply[..]].concat()).ok()?;
    }
}

/// `None` for what is no plain question.
fn reply(query: &[u8], look_up: &LookUp) -> Option<Vec<u8>> {
    let (mut at, mut labels) = (HEADER, Vec::new());
    while let length @ 1.. = usize::from(*query.get(at)?) {
        labels.push(
            str::from_utf8(query.get(at + 1..at + 1 + length)?)
                .ok()
                .filter(|it| is_alphanumeric_or("-_", it))?,
        );
        at += 1 + length;
    }
    let (kind, question) = (
        u16::from_be_bytes(*query.get(at + 1..)?.first_chunk()?),
        query.get(HEADER..at + 5).filter(|it| it.len() < 260)?,
    );
    let is_for_address = matches!(kind, IPV4 | IPV6);
    let found =
        if is_for_address { look_up(&labels.join(".").to_ascii_lowercase()) } else { Vec::new() };
    let bytes = |ip: &IpAddr| match (ip, kind) {
        (IpAddr::V4(ip), IPV4) => Some(ip.octets().to_vec()),
        (IpAddr::V6(ip), IPV6) => Some(ip.octets().to_vec()),
        _ => None,
    };
    let addresses = Vec::from_iter(found.iter().filter_map(bytes).take(MOST_ADDRESSES));
    let code = if is_for_address && found.is_empty() { NO_SUCH_NAME } else { 0 };
    // The query's id; that this is a recursive answer; and how many questions and answers follow.
    let mut reply =
        [&query[..2], &[0x81, 0x80 | code, 0, 1, 0, addresses.len() as u8, 0, 0, 0, 0], question]
            .concat();
    for address in addresses {
        // The question's name, its type and class, a minute to keep it, and the address.
        reply.extend(
            [
                &[0xc0, HEADER as u8],
                &question[question.len() - 4..],
                &[0, 0, 0, 60, 0, address.len() as u8],
                &address[..],
            ]
            .concat(),
        );
    }
    Some(reply)
}
