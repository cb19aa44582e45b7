//! Proposes a pattern for commands like a given one: after `git push origin a`, for any branch of `origin`.

use super::Pattern;
use super::pattern::coverage::without_redirects;
use super::pattern::prefilter::is_special;
use crate::analysis::Part;
use crate::effect::{Kind, Span};
use crate::text::is_alphanumeric_or;

const OPERAND: &str = r"[\w./-]+";
/// One word, which may be in quotes, and in which nothing is expanded.
const FREE_TEXT: &str = r#"("[^"$`\\]*"|'[^']*'|[\w.-]+)"#;
/// Nobody could check a pattern for a longer part, and compiling one takes a while.
const LONGEST_PART: usize = 2000;

/// Keeps the program, subcommands and flags, and widens only harmless operands, titles and messages.
/// `None` for a part that takes its code from its input, as a pattern would let it run any.
pub fn generic_pattern(part: &Part) -> Option<String> {
    if part.effects.iter().any(|effect| effect.kind >= Kind::Run && effect.cause.span().is_none()) {
        return None;
    }
    let bare = Some(without_redirects(part)).filter(|_| part.text.len() <= LONGEST_PART)?;
    let changes = part.effects.iter().filter(|effect| effect.kind > Kind::Read);
    let mut causes = changes.filter_map(|effect| effect.cause.span());
    let text = if causes.any(|word| word.end > bare.len()) { &part.text } else { bare };
    let mut kinds = part.effects.iter().map(|effect| effect.kind);
    let deletes = kinds.any(|kind| matches!(kind, Kind::Destroy | Kind::ForcePush | Kind::Opaque));
    let is_widened = |word: &Span| {
        let mut grave = part.effects.iter().filter(|effect| effect.kind.is_grave());
        let is_cause = grave.any(|effect| effect.cause.span() == Some(word));
        let fits = is_alphanumeric_or("_./-", &text[word.clone()]);
        part.operands.contains(word) && fits && !is_cause && !deletes
    };
    let (mut pattern, mut done) = ("^".to_owned(), 0);
    for word in &part.words {
        if word.start < done {
            continue;
        }
        let gap = &text[done..word.start];
        let is_blank = !gap.is_empty() && gap.chars().all(|c| c == ' ' || c == '\t');
        pattern += &if is_blank { r"\s+".to_owned() } else { escape(gap) };
        pattern += &match &text[word.clone()] {
            written if part.free_text.contains(word) && !deletes && fits_free_text(written) => {
                FREE_TEXT.to_owned()
            }
            _ if is_widened(word) => OPERAND.to_owned(),
            written => escape(written),
        };
        done = word.end;
    }
    Some(pattern + &escape(&text[done..]) + "$")
}

/// `'a b'c` and `fix:a` do not, and stay as they are.
fn fits_free_text(written: &str) -> bool {
    !written.contains(['$', '`', '\\'])
        && Pattern::new(format!("^{FREE_TEXT}$")).occurs_in(written) == Ok(true)
}

/// A pattern for exactly this text.
pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '\n' => r"\n".to_owned(),
        _ if c.is_ascii_control() => format!(r"\x{:02x}", c as u8),
        _ if c.is_ascii() && is_special(c as u8) => format!(r"\{c}"),
        _ => c.to_string(),
    };
    text.chars().map(escaped).collect()
}
