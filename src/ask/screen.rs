//! Rows of styled text that fit a terminal's width. Command text only gets here as visible characters.

use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use crate::text::visible_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Grave,
    Mild,
    Selected,
}

impl Style {
    fn code(self) -> &'static str {
        match self {
            Style::Plain => "0",
            Style::Bold => "0;1",
            Style::Dim => "0;2",
            Style::Grave => "0;1;31",
            Style::Mild => "0;1;33",
            Style::Selected => "0;1;36",
        }
    }
}

#[derive(Clone, Default)]
pub struct Row(pub Vec<(char, Style)>);

pub fn width_of(c: char) -> usize {
    c.width().unwrap_or(0)
}

impl Row {
    pub fn of(text: &str, style: Style) -> Row {
        Row::default().and(text, style)
    }

    pub fn and(mut self, text: &str, style: Style) -> Row {
        self.0.extend(visible_line(text).chars().map(|c| (c, style)));
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|&(c, _)| width_of(c)).sum()
    }

    pub fn padded(self, width: usize) -> Row {
        let missing = width.saturating_sub(self.width());
        self.and(&" ".repeat(missing), Style::Plain)
    }

    pub fn then(mut self, more: Row) -> Row {
        self.0.extend(more.0);
        self
    }

    /// The rows that this one takes within `width`. Later ones start with `indent` spaces.
    pub fn wrapped(self, width: usize, indent: usize) -> Vec<Row> {
        let indent = indent.min(width / 2);
        let (mut rows, mut rest) = (Vec::new(), &self.0[..]);
        while rows.is_empty() || !rest.is_empty() {
            let row = Row::default().padded(if rows.is_empty() { 0 } else { indent });
            let mut used = row.width();
            let fits = |&&(c, _): &&(char, Style)| {
                used += width_of(c);
                used <= width
            };
            let mut count = rest.iter().take_while(fits).count().max(1).min(rest.len());
            if count < rest.len() {
                let space = rest[..count].iter().rposition(|&(c, _)| c == ' ');
                count = space.filter(|&space| space > count / 2).map_or(count, |space| space + 1);
            }
            rows.push(row.then(Row(rest[..count].to_vec())));
            rest = &rest[count..];
        }
        rows
    }

    /// As much as fits in `width`, with `…` if that is not all.
    pub fn clipped(mut self, width: usize) -> Row {
        if self.width() > width {
            let mut used = 1;
            self.0.retain(|&(c, _)| {
                used += width_of(c);
                used <= width
            });
            self.0.push(('…', Style::Dim));
        }
        self
    }

    pub fn render(&self, colour: bool) -> String {
        let (mut text, mut current) = (String::new(), Style::Plain);
        for &(c, style) in &self.0 {
            if colour && style != current {
                let _ = write!(text, "\x1b[{}m", style.code());
                current = style;
            }
            text.push(c);
        }
        if current == Style::Plain { text } else { text + "\x1b[0m" }
    }
}
