//! A hook may be wired both for the user and in the project. The two then take turns, and the second
//! learns how the first ended, so that a call is asked about and saved once.

use std::fs::File;
use std::io::{Read, Write};
use std::time::Duration;

use super::log::Ending;
use super::{is_older, remove_older};
use crate::os;
use crate::places::Places;

/// An agent that runs its hooks one after the other starts the second within this time.
const FOLLOWS_WITHIN: Duration = Duration::from_secs(5);
const KEPT: Duration = Duration::from_secs(60 * 60);

pub struct Turn {
    file: File,
    pub earlier: Option<Ending>,
}

impl Turn {
    /// Waits while the other hook is at work. `None` if the state folder cannot be written.
    pub fn take(places: &Places, call: &str) -> Option<Turn> {
        let folder = places.state_folder.join("twins");
        let path = folder.join(call);
        // Now and then is enough.
        if call.starts_with('0') {
            remove_older(&folder, KEPT);
        }
        let open = || os::open_for_append(&path);
        let mut file =
            open().or_else(|_| os::create_private_folder(&folder).and_then(|()| open())).ok()?;
        let has_waited = file.try_lock().is_err() && file.lock().is_ok();
        let mut endings = String::new();
        file.read_to_string(&mut endings).ok()?;
        let last = endings.lines().next_back().and_then(|line| serde_json::from_str(line).ok());
        // After a refusal no agent goes on to its next hook, so a later call is a retry.
        let is_twin = |ending: &Ending| {
            has_waited || *ending != Ending::Blocked && !is_older(&path, FOLLOWS_WITHIN)
        };
        Some(Turn { earlier: last.filter(is_twin), file })
    }

    pub fn end(mut self, ending: Ending) {
        if self.earlier.is_none() {
            let _ = writeln!(self.file, "\"{ending}\"");
        }
    }
}
