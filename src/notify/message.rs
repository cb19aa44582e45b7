//! A Telegram message. Whatever goes in comes out as text: masked, shortened, then escaped.

use crate::text::visible;

/// Telegram takes 4096 characters, and does not say whether it counts them as UTF-16 does.
/// The rest is kept for the line that says how a question ended.
const LONGEST_MESSAGE: usize = 3800;
const LONGEST_FIELD: usize = 200;

pub struct Message {
    title: &'static str,
    fields: Vec<(&'static str, String)>,
    /// A heading, its text, and whether that is a command.
    sections: Vec<(&'static str, String, bool)>,
}

fn length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// Shortens before escaping, so that no entity is cut.
fn escaped(text: &str, limit: usize) -> String {
    const MARK: &str = "… (shortened)";
    let mut text = text.to_owned();
    if length(&text) > limit {
        let mut used = length(MARK);
        let fits = |c: &char| {
            used += c.len_utf16();
            used <= limit
        };
        text = text.chars().take_while(fits).chain(MARK.chars()).collect();
    }
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

/// A line to put under a message.
pub fn footer(text: &str) -> String {
    format!("\n\n<b>{}</b>", escaped(&visible(text), LONGEST_FIELD))
}

impl Message {
    /// The most of a command that a message shows.
    pub const LONGEST_COMMAND: usize = 2600;

    pub fn new(title: &'static str) -> Message {
        Message { title, fields: Vec::new(), sections: Vec::new() }
    }

    pub fn field(mut self, name: &'static str, value: Option<&str>) -> Message {
        self.fields.extend(value.map(|value| (name, crate::text::visible_line(value))));
        self
    }

    pub fn command(mut self, heading: &'static str, command: &str) -> Message {
        self.sections.push((heading, visible(&crate::credentials::mask(command)), true));
        self
    }

    /// Text that the caller has masked.
    pub fn about(mut self, heading: &'static str, text: &str) -> Message {
        self.sections.push((heading, visible(text), false));
        self
    }

    /// Whether a message with this one command shows all that it does.
    pub fn shows_whole(command: &str) -> bool {
        crate::credentials::blanked(command).is_some()
            && length(&visible(&crate::credentials::mask(command))) <= Self::LONGEST_COMMAND
    }

    pub(super) fn html(&self) -> String {
        let mut html = format!("<b>{}</b>\n", self.title);
        // For the title, the names, the headings and the time.
        let mut room = LONGEST_MESSAGE - 200;
        for (name, value) in &self.fields {
            html += &format!("\n{name}: <code>{}</code>", escaped(value, LONGEST_FIELD));
            room -= length(value).min(LONGEST_FIELD);
        }
        let commands = self.sections.iter().filter(|(.., is_command)| *is_command).count();
        for (heading, text, is_command) in &self.sections {
            let limit = if *is_command { Self::LONGEST_COMMAND / commands } else { room };
            let (open, close) = if *is_command { ("<pre>", "</pre>") } else { ("", "") };
            html += &format!("\n\n<b>{heading}</b>\n{open}{}{close}", escaped(text, limit));
            room = room.saturating_sub(length(text).min(limit));
        }
        html + &format!("\n\n<i>{}</i>", crate::store::timestamp())
    }
}
