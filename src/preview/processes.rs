//! The processes that a signal would hit.

use std::time::Instant;

use super::wording::all_of;
use crate::effect::Processes;
use crate::host;

pub fn hit_by(processes: &Processes, deadline: Instant) -> Option<String> {
    let has_job = |all: &[Processes]| all.contains(&Processes::Job);
    if *processes == Processes::Job || matches!(processes, Processes::All(all) if has_job(all)) {
        return None;
    }
    let (ids, names) = (host::picked_by(processes, deadline)?, host::names_of(deadline)?);
    let hit: Vec<_> =
        ids.iter().filter_map(|id| Some(format!("{id} {}", names.get(id)?))).collect();
    Some(match hit.len() {
        0 => "no process matches".to_owned(),
        1 => format!("matches 1 process: {}", hit[0]),
        count => format!("matches {count} processes: {}", all_of(&hit)),
    })
}
