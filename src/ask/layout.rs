//! Lays a question out for a terminal of a given size.

use super::question::{CHOICES, Concern, Question, SCOPE};
use super::screen::{Row, Style, width_of};
use crate::text::visible_line;

pub const TITLE: &str = "⚠ Bash Command Confirmation";
const INDENT: usize = 2;
const KIND_COLUMN: usize = 11;
const FIRST_MENU_COLUMN: usize = 32;
/// From this width on, the menu has two columns.
const WIDE: usize = FIRST_MENU_COLUMN + 47;

/// The rows that do not depend on the cursor.
pub struct Layout {
    width: usize,
    height: usize,
    /// The command, and whatever else is too long to stay in view.
    scrolling: Vec<Row>,
    fixed: Vec<Row>,
    /// The first scrolling row that holds a cause.
    first_cause: usize,
}

fn style_of(concern: &Concern) -> Style {
    if concern.kind.is_grave() { Style::Grave } else { Style::Mild }
}

impl Layout {
    pub fn new(question: &Question, (columns, height): (usize, usize)) -> Layout {
        // The last column stays empty, as terminals differ in when they wrap.
        let width = columns.saturating_sub(1).max(12);
        let (scrolling, first_cause) = command_rows(question, width);
        let mut layout = Layout {
            width,
            height,
            scrolling,
            fixed: explanation_rows(question, width),
            first_cause,
        };
        let room = layout.room(question) + layout.fixed.len();
        let frame = layout.header(question).len() + layout.menu(question, 0).len() + 3;
        let fixed_room = height.saturating_sub(frame + layout.scrolling.len().min(room / 2).max(1));
        if layout.fixed.len() > fixed_room {
            let all = std::mem::take(&mut layout.fixed);
            layout.fixed = all[..fixed_room].to_vec();
            layout.scrolling.extend([Row::default()].into_iter().chain(all));
        }
        layout
    }

    /// How many scrolling rows are in view.
    pub fn room(&self, question: &Question) -> usize {
        let others =
            self.header(question).len() + self.fixed.len() + self.menu(question, 0).len() + 3;
        self.height.saturating_sub(others).max(1)
    }

    pub fn last_scroll(&self, question: &Question) -> usize {
        self.scrolling.len().saturating_sub(self.room(question))
    }

    /// The scroll that brings the first cause into view.
    pub fn first_scroll(&self, question: &Question) -> usize {
        let room = self.room(question);
        if self.first_cause + 2 <= room {
            0
        } else {
            self.first_cause.saturating_sub(room / 2).min(self.last_scroll(question))
        }
    }

    pub fn rows(&self, question: &Question, selected: usize, scroll: usize) -> Vec<Row> {
        let (total, room) = (self.scrolling.len(), self.room(question));
        let shown = &self.scrolling[scroll..total.min(scroll + room)];
        let position = match total > room {
            true => {
                let (first, last) = (scroll + 1, scroll + shown.len());
                Row::of(&format!("  rows {first}-{last} of {total}: PgUp/PgDn scroll"), Style::Mild)
            }
            false => Row::default(),
        };
        let trust = if question.untrusted.is_empty() { "" } else { " · t trust" };
        let keys =
            Row::of(&format!("↑↓ move · Enter select · 1-8 pick{trust} · Esc block"), Style::Dim);
        let (position, keys) = (position.clipped(self.width), keys.clipped(self.width));
        let (header, menu) = (self.header(question), self.menu(question, selected));
        let mut rows =
            [&header, shown, &[position], &self.fixed, &[Row::default()], &menu, &[keys]].concat();
        rows.truncate(self.height);
        rows
    }

    fn header(&self, question: &Question) -> Vec<Row> {
        let (title, place) = (Row::of(TITLE, Style::Bold), Row::of(&question.place, Style::Dim));
        let mut rows =
            match self.width.checked_sub(place.width()).filter(|&start| start >= title.width() + 2)
            {
                Some(start) => vec![title.padded(start.min(56)).then(place)],
                None => {
                    let place = place.wrapped(self.width, 0).into_iter().take(2);
                    [title.clipped(self.width)].into_iter().chain(place).collect()
                }
            };
        rows.extend((self.height >= 20).then(Row::default));
        rows
    }

    fn menu(&self, question: &Question, selected: usize) -> Vec<Row> {
        let item = |number| {
            let (mark, style, note) = match () {
                () if number == selected => ('>', Style::Selected, ""),
                () if question.offers(number) => (' ', Style::Plain, ""),
                // Grey does not show without colour.
                () => (' ', Style::Dim, " n/a"),
            };
            let is_cut = number == SCOPE && !scope_fits(question, self.width);
            let label = if is_cut {
                "Allow what is named above for this session".into()
            } else {
                question.label(number)
            };
            Row::of(&format!("{mark} {number} {label}{note}"), style)
        };
        let patterns: Vec<_> =
            question.patterns.iter().map(|(pattern, _)| pattern.as_str()).collect();
        let preview = (!patterns.is_empty())
            .then(|| Row::of(&format!("    {}", patterns.join("  ")), Style::Dim));
        let is_wide = self.width >= WIDE;
        let mut rows: Vec<_> = match is_wide {
            true => {
                let pair =
                    |left| item(left).padded(FIRST_MENU_COLUMN).then(item(left + CHOICES / 2));
                (1..=CHOICES / 2).map(pair).collect()
            }
            false => (1..=CHOICES).map(item).collect(),
        };
        if self.height < rows.len() + 8 {
            // Too low for a list: the selected choice alone.
            rows = vec![item(selected.max(1))];
        } else if let Some(preview) = preview {
            rows.insert(3, preview);
        }
        rows.into_iter().map(|row| row.clipped(self.width)).collect()
    }
}

/// The command with its causes highlighted and marked from below, and the first row that has one.
fn command_rows(question: &Question, width: usize) -> (Vec<Row>, usize) {
    let mut styles = vec![Style::Plain; question.command.len()];
    let mut concerns: Vec<_> = question.concerns.iter().collect();
    concerns.sort_by_key(|concern| concern.kind);
    for concern in concerns {
        concern.spans.iter().for_each(|span| {
            styles.get_mut(span.clone()).unwrap_or_default().fill(style_of(concern))
        });
    }
    let (mut rows, mut first_cause, mut start) = (Vec::new(), None, 0);
    for line in question.command.split('\n') {
        let mut row = Row::default().padded(INDENT);
        for (at, c) in line.char_indices() {
            row.0.extend(
                visible_line(c.encode_utf8(&mut [0; 4])).chars().map(|c| (c, styles[start + at])),
            );
        }
        start += line.len() + 1;
        for row in row.wrapped(width, INDENT * 2) {
            let mark = |&(c, style): &(char, Style)| {
                vec![(if style == Style::Plain { ' ' } else { '^' }, style); width_of(c)]
            };
            let last_mark = row.0.iter().rposition(|&(_, style)| style != Style::Plain);
            let marks = last_mark.map(|last| Row(row.0[..=last].iter().flat_map(mark).collect()));
            first_cause = first_cause.or(last_mark.and(Some(rows.len())));
            rows.extend([row].into_iter().chain(marks));
        }
    }
    (rows, first_cause.unwrap_or(0))
}

/// What a choice grants is never cut off.
fn scope_fits(question: &Question, width: usize) -> bool {
    let start = if width >= WIDE { FIRST_MENU_COLUMN } else { 0 } + "> 7 ".len();
    question.scopes.is_empty()
        || start + Row::of(&question.label(SCOPE), Style::Plain).width() <= width
}

fn explanation_rows(question: &Question, width: usize) -> Vec<Row> {
    let indent = if width >= 60 { INDENT + KIND_COLUMN } else { INDENT * 2 };
    let mut rows = Vec::new();
    for concern in &question.concerns {
        let kind = Row::of(&format!("  {} ", concern.kind), style_of(concern)).padded(indent);
        rows.extend(kind.and(&concern.summary, Style::Plain).wrapped(width, indent));
        for detail in concern.details.iter().flat_map(|detail| detail.lines()) {
            rows.extend(
                Row::default().padded(indent).and(detail, Style::Plain).wrapped(width, indent),
            );
        }
    }
    if !scope_fits(question, width) {
        let covered = format!("  {SCOPE} covers {}", question.scopes.join(", "));
        rows.extend(Row::of(&covered, Style::Plain).wrapped(width, INDENT * 2));
    }
    let offer = (!question.untrusted.is_empty()).then_some("This project's own settings would allow it, but you have not accepted them. Press t to see them.");
    for note in offer.into_iter().chain(question.notes.iter().map(String::as_str)) {
        rows.extend(Row::of(&format!("  {note}"), Style::Dim).wrapped(width, INDENT));
    }
    rows
}
