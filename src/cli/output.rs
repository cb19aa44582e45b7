//! Exit codes, warnings and tables.

use std::io::{self, Write};

use console::{Alignment, measure_text_width, pad_str};

use crate::text::visible;

#[derive(Clone, Copy)]
pub enum Exit {
    Success = 0,
    Refused = 1,
    Fault = 2,
    Edited = 3,
    NotRun = 126,
    NotFound = 127,
}

/// Writes to stderr, which may be closed.
pub fn warn(message: &str) {
    let _ = io::stderr().write_all(format!("bash-confirm: {}\n", visible(message)).as_bytes());
}

/// Lines with each cell as wide as the widest in its column.
pub fn table<const COLUMNS: usize>(rows: &[[String; COLUMNS]]) -> String {
    let widest = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max();
    let widths = Vec::from_iter((0..COLUMNS).filter_map(widest));
    let line = |row: &[String; COLUMNS]| {
        let pad =
            |(cell, &width): (&String, _)| pad_str(cell, width, Alignment::Left, None).into_owned();
        let cells = row.iter().zip(&widths).map(pad);
        format!("{}\n", Vec::from_iter(cells).join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// The line with all but ASCII escaped, so that it stays JSON when hidden characters are spelled out.
pub fn json_line(mut line: &str) -> String {
    let mut json = String::with_capacity(line.len() + 1);
    while let Some(at) = line.bytes().position(|byte| !matches!(byte, b' '..=b'~')) {
        let (other, rest) = line[at..].split_at(line.ceil_char_boundary(at + 1) - at);
        json.push_str(&line[..at]);
        json.extend(other.encode_utf16().map(|unit| format!("\\u{unit:04x}")));
        line = rest;
    }
    json + line + "\n"
}
