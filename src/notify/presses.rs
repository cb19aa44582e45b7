//! Sharing one bot among many questions. Telegram allows one poller for each token, so the worker that
//! holds a lock polls for all, and files each press in the inbox of the question that it names.

use std::fs::{self, File, OpenOptions};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use crate::net::telegram::{Bot, Failure, Press};
use crate::os;
use crate::text::digest;

const REQUEST_LENGTH: usize = 32;
const PAUSE: Duration = Duration::from_secs(1);

pub struct Inbox {
    /// Names the question in its buttons. It is random, so no earlier press can fit it.
    pub request: String,
    folder: PathBuf,
    file: File,
    unread: Vec<u8>,
}

impl Inbox {
    pub fn open(state: &Path, bot: &Bot) -> Result<Inbox> {
        let folder = state.join(&digest(&bot.token)[..16]);
        let request = digest(os::random_bytes()?)[..REQUEST_LENGTH].to_owned();
        let path = folder.join(&request);
        let file = os::create_private_folder(&folder)
            .and_then(|()| os::open_for_append(&path))
            .and_then(|_| File::open(&path))
            // The lock tells a question that waits from one whose worker was killed.
            .and_then(|file| file.lock().map(|()| file));
        let file = file.with_context(|| format!("cannot write {}", folder.display()))?;
        Ok(Inbox { file, request, folder, unread: Vec::new() })
    }

    pub fn others_waiting(&self) -> usize {
        let others = fs::read_dir(&self.folder)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|it| it.file_name() != *self.request);
        others
            .filter(|other| {
                File::open(other.path()).is_ok_and(|file| file.try_lock_shared().is_err())
            })
            .count()
    }

    pub fn take_new(&mut self) -> Vec<Press> {
        let _ = self.file.read_to_end(&mut self.unread);
        let whole = self.unread.iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        let lines: Vec<_> = self.unread.drain(..whole).collect();
        let lines = lines.split(|&byte| byte == b'\n');
        lines.filter_map(|line| serde_json::from_slice(line).ok()).collect()
    }

    /// Waits for the lock, and then polls until this process ends, when the next worker takes over.
    pub fn share_polling(&self, bot: Bot, trouble: impl Fn(Failure) + Send + 'static) {
        let folder = self.folder.clone();
        thread::spawn(move || {
            let _lock = File::open(&folder).and_then(|lock| lock.lock().map(|()| lock));
            // Telegram forgets a press only at the next request, by when it is filed.
            let mut offset = None;
            loop {
                let started = Instant::now();
                match bot.presses(&mut offset) {
                    Ok(presses) if presses.is_empty() => {
                        thread::sleep((PAUSE / 5).saturating_sub(started.elapsed()))
                    }
                    Ok(presses) => presses.into_iter().for_each(|press| file(press, &folder, &bot)),
                    Err(Failure::TooFast(wait)) => thread::sleep(wait),
                    Err(failure) => {
                        trouble(failure);
                        thread::sleep(PAUSE);
                    }
                }
            }
        });
    }
}

impl Drop for Inbox {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(&self.request));
    }
}

fn file(press: Press, folder: &Path, bot: &Bot) {
    let is_request = |text: &&str| {
        text.len() == REQUEST_LENGTH && text.bytes().all(|byte| byte.is_ascii_hexdigit())
    };
    let request = press.data.split_once(':').map(|(_, request)| request).filter(is_request);
    let inbox =
        request.and_then(|request| OpenOptions::new().append(true).open(folder.join(request)).ok());
    match inbox.zip(serde_json::to_string(&press).ok()) {
        Some((mut inbox, line)) => drop(inbox.write_all((line + "\n").as_bytes())),
        None => {
            let bot = bot.clone();
            thread::spawn(move || bot.acknowledge(&press, "This question is no longer waiting."));
        }
    }
}
