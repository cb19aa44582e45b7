//! Exit codes and warnings.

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
