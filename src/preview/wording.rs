//! How counts, sizes and lists are put.

/// How many things a list names.
pub const FEW: usize = 3;

/// "a, b, c and 4 more", for a list of `count` things that starts with `names`.
pub fn some_of(names: &[impl AsRef<str>], count: usize) -> String {
    let named: Vec<_> = names.iter().take(FEW).map(AsRef::as_ref).collect();
    match count - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}

pub fn all_of(names: &[impl AsRef<str>]) -> String {
    some_of(names, names.len())
}

pub fn size(bytes: u64) -> String {
    let units = [(1e12, "TB"), (1e9, "GB"), (1e6, "MB"), (1e3, "kB")];
    match units.into_iter().find(|(unit, _)| bytes as f64 >= *unit) {
        Some((unit, name)) => format!("{:.1} {name}", bytes as f64 / unit),
        None => format!("{bytes} B"),
    }
}

/// Those of `lines` that there are, as one text.
pub fn lines(lines: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    lines.into_iter().flatten().reduce(|text, line| text + "\n" + &line)
}
