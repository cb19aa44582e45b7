//! Hidden paths that code puts together from literals: `home / ".claude" / "settings.json"`.

use crate::catalog::Role;
use crate::languages::findings::Facts;

const QUOTES: [char; 2] = ['"', '\''];
const MOST_NAMES: usize = 4;

pub fn read(code: &str, found: &mut Facts) {
    for (at, _) in code.match_indices('.').filter(|&(at, _)| code[..at].ends_with(QUOTES)) {
        let (mut names, mut rest) = (Vec::new(), &code[at - 1..]);
        while let Some((name, after)) = literal(rest).filter(|_| names.len() < MOST_NAMES) {
            names.push(name);
            let joined = after.trim_start_matches(' ').strip_prefix(['/', ',']);
            rest = joined.unwrap_or_default().trim_start_matches(' ');
        }
        if names.len() > 1 {
            found.at = at;
            found.value(Role::Argument, names.join("/"));
        }
    }
}

/// A quoted file name at the start of `text`, and what follows it.
fn literal(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(QUOTES)?;
    let end = inside.find(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c))?;
    Some((&inside[..end], inside[end..].strip_prefix(QUOTES)?))
}
