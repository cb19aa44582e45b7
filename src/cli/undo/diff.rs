//! The lines that putting a checkpoint back would change. An agent may read them, so no secret is shown.

use std::fmt::Write;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use similar::TextDiff;

use crate::analysis::content_is_secret;
use crate::credentials::mask;
use crate::gate::Gate;
use crate::os;
use crate::preview::size;
use crate::text::visible_line;
use crate::undo::{Change, Contents, Plan, State, Store};

const LARGEST_SHOWN: u64 = 1 << 20;

pub fn of(gate: &Gate, store: &Store, contents: &Contents, plan: &Plan) -> Result<String> {
    let mut diff = String::new();
    for (path, change) in &plan.files {
        let name = visible_line(&gate.places.show(path));
        let lines = match &change.wanted {
            Some(State::Link(to)) => {
                format!("(a link to {})\n", visible_line(&to.0.to_string_lossy()))
            }
            Some(State::File(..)) => of_file(gate, store, contents, path, change)?,
            Some(State::Absent) if !change.now.is_folder() => {
                of_file(gate, store, contents, path, change)?
            }
            _ => continue,
        };
        write!(diff, "\n--- {name} (now)\n+++ {name} (saved)\n{lines}")?;
    }
    Ok(diff)
}

fn of_file(
    gate: &Gate,
    store: &Store,
    contents: &Contents,
    path: &Path,
    change: &Change,
) -> Result<String> {
    let present = change.now.found().filter(|now| now.is_file());
    let wanted = if let Some(State::File(access, blob)) = &change.wanted {
        Some((access.mode, blob))
    } else {
        None
    };
    let modes = present.map(|now| now.mode() & 0o7777).zip(wanted.map(|(mode, _)| mode));
    let modes = modes
        .filter(|(now, saved)| now != saved)
        .map(|(now, saved)| format!("(mode {now:o} now, {saved:o} saved)\n"));
    let sizes = [present.map_or(0, |now| now.len()), wanted.map_or(0, |(_, blob)| blob.size)];
    let unshown =
        |why: &str| format!("({why}: {} now, {} saved)\n", size(sizes[0]), size(sizes[1]));
    let (mut now, mut saved) = (Vec::new(), Vec::new());
    let lines = if sizes.iter().any(|&size| size > LARGEST_SHOWN) {
        unshown("too large to show")
    } else {
        present
            .map(|_| os::open_regular(path)?.take(LARGEST_SHOWN).read_to_end(&mut now))
            .transpose()?;
        wanted.map(|(_, blob)| store.read_blob(contents, blob, &mut saved)).transpose()?;
        match [&now, &saved]
            .map(|bytes| str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')))
        {
            _ if !gate.may_show(path)? => unshown("a secret, or kept from agents by a rule"),
            [Some(now), Some(saved)]
                if content_is_secret(path, now) || content_is_secret(path, saved) =>
            {
                unshown("holds a secret")
            }
            [Some(now), Some(saved)] => {
                let (now, saved) = (mask(now), mask(saved));
                let mut differ = TextDiff::configure();
                differ
                    .timeout(Duration::from_secs(1))
                    .diff_lines(&*now, &*saved)
                    .unified_diff()
                    .to_string()
            }
            _ => unshown("not text"),
        }
    };
    Ok(modes.unwrap_or_default() + &lines)
}
