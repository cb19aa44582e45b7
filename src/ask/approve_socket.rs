//! The second terminal: `approve` listens on a private socket, and a check with no terminal asks there.
//!
//! A client sends one question and gets one choice. Nothing that it sends can answer anything.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::question::{Choice, Question};
use crate::os;
use crate::places::Places;

const SOCKET: &str = "socket";
const LONGEST_LINE: u64 = 64 << 20;
const LONGEST_WRITE: Duration = Duration::from_secs(5);

fn folder(places: &Places) -> PathBuf {
    places.state_folder.join("approve")
}

fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    stream.set_write_timeout(Some(LONGEST_WRITE))?;
    stream.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

fn receive<T: DeserializeOwned>(stream: &UnixStream) -> Option<T> {
    let mut line = String::new();
    BufReader::new(stream.take(LONGEST_LINE)).read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok()
}

/// A check's line to a running `approve`. Dropping it withdraws the question.
pub struct ApproveClient(UnixStream);

impl ApproveClient {
    /// `None` if `approve` is not running.
    pub fn open(places: &Places) -> Option<ApproveClient> {
        os::at_socket(&folder(places), SOCKET, |path| UnixStream::connect(path))
            .ok()
            .map(ApproveClient)
    }

    /// `answered` is called once, from another thread; with `None` if `approve` ends first.
    pub fn ask(&self, question: &Question, answered: impl FnOnce(Option<Choice>) + Send + 'static) {
        let stream = send(&self.0, question).and_then(|()| self.0.try_clone());
        thread::spawn(move || answered(stream.ok().and_then(|stream| receive(&stream))));
    }
}

impl Drop for ApproveClient {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

/// A question that waits for its turn.
pub struct Pending {
    pub question: Question,
    /// Set when the check has gone: it was answered elsewhere, timed out or died.
    pub withdrawn: Arc<AtomicBool>,
    stream: Arc<UnixStream>,
}

impl Pending {
    /// False if the check has gone meanwhile.
    pub fn answer(&self, choice: &Choice) -> bool {
        send(&self.stream, choice).is_ok()
    }
}

/// The listening side.
pub struct ApproveServer {
    /// In the order of their arrival.
    pub waiting: Receiver<Pending>,
    socket: PathBuf,
    _lock: File,
}

impl ApproveServer {
    pub fn open(places: &Places) -> Result<ApproveServer> {
        let folder = folder(places);
        let cannot_listen = || format!("cannot listen in {}", folder.display());
        os::create_private_folder(&folder)
            .and_then(|()| os::make_private(&folder))
            .with_context(cannot_listen)?;
        let lock = File::open(&folder).with_context(cannot_listen)?;
        let is_alone = lock.try_lock().is_ok();
        ensure!(is_alone, "`bash-confirm approve` is running already, in another terminal");
        // One that was killed has left its socket behind.
        let _ = fs::remove_file(folder.join(SOCKET));
        let listener = os::at_socket(&folder, SOCKET, |path| UnixListener::bind(path))
            .with_context(cannot_listen)?;
        let (arrivals, waiting) = mpsc::channel();
        thread::spawn(move || {
            for stream in listener.incoming() {
                let Ok(stream) =
                    stream.map(Arc::new).inspect_err(|_| thread::sleep(Duration::from_millis(100)))
                else {
                    continue;
                };
                let arrivals = arrivals.clone();
                thread::spawn(move || {
                    let withdrawn = Arc::new(AtomicBool::new(false));
                    let (question, flag) = (receive(&stream)?, withdrawn.clone());
                    arrivals
                        .send(Pending { question, withdrawn: flag, stream: stream.clone() })
                        .ok()?;
                    let _ = io::copy(&mut &*stream, &mut io::sink());
                    withdrawn.store(true, Ordering::Relaxed);
                    Some(())
                });
            }
        });
        Ok(ApproveServer { waiting, socket: folder.join(SOCKET), _lock: lock })
    }
}

impl Drop for ApproveServer {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.socket);
    }
}
