//! Finds the files that a patch changes: a unified diff, or the form that `apply_patch` takes.

use super::findings::Facts;
use crate::catalog::Role;

/// The headers whose path is taken as it stands.
const PLAIN_HEADERS: [(&str, Role); 7] = [
    ("*** Add File:", Role::Write),
    ("*** Update File:", Role::Edit),
    ("*** Move to:", Role::Write),
    ("*** Delete File:", Role::Delete),
    ("rename from ", Role::Edit),
    ("rename to ", Role::Write),
    ("copy to ", Role::Write),
];

pub fn read(patch: &str, found: &mut Facts) {
    let mut previous = "";
    for line in patch.split_inclusive('\n') {
        let plain = PLAIN_HEADERS
            .iter()
            .find_map(|&(header, role)| Some((role, line.trim_start().strip_prefix(header)?)));
        if let Some((role, path)) = plain {
            found.value(role, path.trim());
        } else if let Some((old, new)) =
            previous.strip_prefix("--- ").zip(line.strip_prefix("+++ "))
        {
            [old, new].into_iter().for_each(|name| edited(name, found));
        } else if let Some((_, new)) =
            line.strip_prefix("diff --git ").and_then(|names| names.rsplit_once(" b/"))
        {
            found.value(Role::Edit, new.trim());
        }
        found.at += line.len();
        previous = line;
    }
}

/// Whether the first folder is dropped depends on `-p`, so both count unless it is git's `a/` or `b/`.
fn edited(header: &str, found: &mut Facts) {
    let name = header.split('\t').next().unwrap_or_default().trim().trim_matches('"');
    if name.contains('\\') {
        found.opaque("patches a file whose name is escaped");
    } else if name != "/dev/null" {
        let (first, rest) = name.split_once('/').unwrap_or_default();
        let names =
            [(!matches!(first, "a" | "b")).then_some(name), (!rest.is_empty()).then_some(rest)];
        names.into_iter().flatten().for_each(|name| found.value(Role::Edit, name));
    }
}
