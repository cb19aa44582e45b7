//! Editing text: one line in place, or several in the person's own editor.

use std::io::Write;
use std::process::Command;
use std::{env, fs};

use terminput::KeyCode;
use tui_input::{Input, InputRequest};

use super::screen::{Row, Style};
use super::terminal::{KeyPress, Silence, Terminal};

/// How an edit ended.
pub enum Edited {
    Text(String),
    /// Esc: back to the choices.
    Abandoned,
    /// Ctrl-C
    Interrupted,
}

impl Terminal {
    /// Edits `text` below `heading`. Enter is accepted once `check` has nothing against it.
    pub(super) fn edit_line(
        &mut self,
        heading: &[Row],
        text: &str,
        check: impl Fn(&str) -> Result<(), String>,
    ) -> Result<Edited, Silence> {
        let (mut input, mut objection) = (Input::new(text.to_owned()), String::new());
        loop {
            let (columns, height) = self.size();
            let width = columns.saturating_sub(1).max(8);
            let keys = Row::of("Enter accept · Esc back · Ctrl-U clear", Style::Dim);
            let help = [Row::of(&objection, Style::Grave), keys];
            let texts = heading.iter().chain(&help).filter(|row| row.width() > 0);
            let mut rows: Vec<_> = texts.flat_map(|row| row.clone().wrapped(width, 2)).collect();
            let (line, column) = window(&input, width - 2);
            rows.push(Row::of("> ", Style::Selected).then(line));
            self.draw(&rows[rows.len().saturating_sub(height)..], Some(column + 2))?;
            let request = match self.key()? {
                KeyPress::Plain(KeyCode::Enter) => match check(input.value()) {
                    Ok(()) => return Ok(Edited::Text(input.value().to_owned())),
                    Err(problem) => {
                        objection = problem;
                        continue;
                    }
                },
                KeyPress::Plain(KeyCode::Esc) => return Ok(Edited::Abandoned),
                KeyPress::Control('c') => return Ok(Edited::Interrupted),
                KeyPress::Plain(KeyCode::Char(c)) => InputRequest::InsertChar(c),
                KeyPress::Plain(KeyCode::Backspace) | KeyPress::Control('h') => {
                    InputRequest::DeletePrevChar
                }
                KeyPress::Plain(KeyCode::Delete) | KeyPress::Control('d') => {
                    InputRequest::DeleteNextChar
                }
                KeyPress::Plain(KeyCode::Left) | KeyPress::Control('b') => {
                    InputRequest::GoToPrevChar
                }
                KeyPress::Plain(KeyCode::Right) | KeyPress::Control('f') => {
                    InputRequest::GoToNextChar
                }
                KeyPress::Plain(KeyCode::Home) | KeyPress::Control('a') => InputRequest::GoToStart,
                KeyPress::Plain(KeyCode::End) | KeyPress::Control('e') => InputRequest::GoToEnd,
                KeyPress::Control('w') => InputRequest::DeletePrevWord,
                KeyPress::Control('u') => InputRequest::DeleteFromStart,
                KeyPress::Control('k') => InputRequest::DeleteTillEnd,
                _ => continue,
            };
            input.handle(request);
        }
    }

    /// Edits `text` in `$VISUAL` or `$EDITOR`. An editor that fails changes nothing.
    pub(super) fn edit_file(&mut self, text: &str) -> Result<Edited, Silence> {
        self.release();
        let editor = ["VISUAL", "EDITOR"]
            .iter()
            .find_map(|name| env::var(name).ok().filter(|editor| !editor.is_empty()));
        let mut file = tempfile::Builder::new().prefix("bash-confirm-").suffix(".sh").tempfile()?;
        writeln!(file, "{text}")?;
        // The variable may hold arguments, so a shell reads it; the command itself stays in the file.
        let mut shell = Command::new("/bin/sh");
        let script = format!("{} \"$1\"", editor.as_deref().unwrap_or("vi"));
        shell.args(["-c", &script, "editor"]).arg(file.path());
        let started = std::time::Instant::now();
        let status =
            shell.stdin(self.stream()?).stdout(self.stream()?).stderr(self.stream()?).status()?;
        self.deadline = self.deadline.map(|deadline| deadline + started.elapsed());
        let edited = fs::read_to_string(file.path())?;
        let text = edited.strip_suffix('\n').unwrap_or(&edited).to_owned();
        Ok(if status.success() { Edited::Text(text) } else { Edited::Abandoned })
    }
}

/// The stretch of the input around the cursor that fits in `width`, and the cursor's column in it.
fn window(input: &Input, width: usize) -> (Row, usize) {
    let at =
        input.value().char_indices().nth(input.cursor()).map_or(input.value().len(), |(at, _)| at);
    let (before, after) = input.value().split_at(at);
    let mut before = Row::of(before, Style::Plain);
    before.0.reverse();
    before = before.clipped(width - 1);
    before.0.reverse();
    let column = before.width();
    (before.and(after, Style::Plain).clipped(width), column)
}
