//! The processes that `kill`, `pkill` and `killall` would signal.

use std::time::Instant;

use super::call::KnownCall;
use super::wording::all_of;
use crate::host;
use crate::text::is_digits;

/// Linux cuts a process's name at this length, and `killall` then looks further.
const LONGEST_NAME: usize = 15;

pub fn hit_by(call: &KnownCall, deadline: Instant) -> Option<String> {
    let words: Vec<_> = call.words[1..].iter().map(String::as_str).collect();
    let words = match (call.program(), &words[..]) {
        ("kill", ["-s" | "-n", _, rest @ ..]) => rest,
        ("kill" | "pkill" | "killall", [first, rest @ ..]) if is_signal(first) => rest,
        ("kill" | "pkill" | "killall", all) => all,
        _ => return None,
    };
    let is_plain = |word: &&str| !word.starts_with('-') && word.is_ascii();
    let mut running = host::processes(deadline)?;
    // This process holds the command's text, so a pattern matches it; it is gone when the command runs.
    running.remove(&std::process::id());
    match (call.program(), words) {
        (_, []) => return None,
        ("kill", ids) => {
            // 0 and negative numbers are groups, and `%1` is a job.
            let ids = ids.iter().map(|id| id.parse().ok().filter(|&id| id > 0));
            let ids = ids.collect::<Option<Vec<u32>>>()?;
            running.retain(|id, _| ids.contains(id));
        }
        ("pkill", [flags @ .., pattern])
            if is_plain(pattern) && flags.iter().all(is_match_flag) =>
        {
            let ids = host::matching_processes(flags, pattern, deadline)?;
            running.retain(|id, _| ids.contains(id));
        }
        ("killall", names)
            if names
                .iter()
                .all(|name| is_plain(name) && name.len() < LONGEST_NAME && !name.contains('/')) =>
        {
            running.retain(|_, name| names.contains(&name.as_str()));
        }
        _ => return None,
    }
    let hit: Vec<_> = running.iter().map(|(id, name)| format!("{id} {name}")).collect();
    Some(match hit.len() {
        0 => "no process matches".to_owned(),
        1 => format!("matches 1 process: {}", hit[0]),
        count => format!("matches {count} processes: {}", all_of(&hit)),
    })
}

/// `-9`, `-KILL` or `-SIGUSR1`, and not a flag such as `-P1`.
fn is_signal(word: &str) -> bool {
    const NAMES: &str = "HUP INT QUIT ABRT KILL TERM STOP CONT USR1 USR2";
    word.strip_prefix('-').is_some_and(|name| {
        is_digits(name) || NAMES.split(' ').any(|known| known == name.trim_start_matches("SIG"))
    })
}

/// The flags that choose how a pattern matches, which mean the same to `pgrep`.
fn is_match_flag(word: &&str) -> bool {
    word.strip_prefix('-')
        .is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "fix".contains(c)))
}
