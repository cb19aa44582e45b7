//! Brace expansion: `{a,b}` and `{1..3}`.

use crate::analysis::budget::{BYTES_PER_COST, Budget};
use crate::syntax::Piece;

/// A longer sequence is not spelled out.
const LONGEST_SEQUENCE: u64 = 10_000;

#[derive(Clone, Copy)]
enum BraceToken<'a> {
    Char(char),
    Other(&'a Piece),
}

/// The words that `pieces` stand for. `None` if that takes more than `budget`, or has forms that
/// bash reads in its own way.
pub fn expand(pieces: &[Piece], budget: &mut Budget) -> Option<Vec<Vec<Piece>>> {
    let tokens = pieces.iter().flat_map(|piece| match piece {
        Piece::Text { text, quoted: false } => text.chars().map(BraceToken::Char).collect(),
        other => vec![BraceToken::Other(other)],
    });
    let (mut pending, mut words) = (vec![tokens.collect::<Vec<_>>()], Vec::new());
    while let Some(word) = pending.pop() {
        budget.afford(1 + word.len() / 8).then_some(())?;
        match first_group(&word, budget)? {
            None => words.push(to_pieces(&word)?),
            Some(Group { open, close, choices }) => {
                budget.afford(choices.len() * (1 + word.len() / 8)).then_some(())?;
                let with = |choice| [&word[..open], choice, &word[close + 1..]].concat();
                pending.extend(choices.iter().rev().map(|choice| with(choice)));
            }
        }
    }
    Some(words)
}

pub fn may_expand(pieces: &[Piece]) -> bool {
    let has = |wanted: &str| {
        pieces.iter().any(
            |piece| matches!(piece, Piece::Text { text, quoted: false } if text.contains(wanted)),
        )
    };
    has("{") && (has(",") || has(".."))
}

struct Group<'a> {
    open: usize,
    close: usize,
    choices: Vec<Vec<BraceToken<'a>>>,
}

fn first_group<'a>(word: &[BraceToken<'a>], budget: &mut Budget) -> Option<Option<Group<'a>>> {
    let mut passed_a_group = false;
    for open in (0..word.len()).filter(|&at| matches!(word[at], BraceToken::Char('{'))) {
        budget.afford(word.len() / BYTES_PER_COST).then_some(())?;
        let (mut depth, mut commas, mut close) = (0, Vec::new(), None);
        for (at, token) in word.iter().enumerate().skip(open) {
            match token {
                BraceToken::Char('{') => depth += 1,
                BraceToken::Char('}') if depth == 1 => {
                    close = Some(at);
                    break;
                }
                BraceToken::Char('}') => depth -= 1,
                BraceToken::Char(',') if depth == 1 => commas.push(at),
                _ => {}
            }
        }
        let Some(close) = close else { continue };
        let choices = match commas.is_empty() {
            true => sequence(&word[open + 1..close])?,
            false => {
                let bounds: Vec<_> = [open].into_iter().chain(commas).chain([close]).collect();
                bounds.windows(2).map(|pair| word[pair[0] + 1..pair[1]].to_vec()).collect()
            }
        };
        if !choices.is_empty() {
            return (!passed_a_group).then_some(Some(Group { open, close, choices }));
        }
        // In `{a},b}` bash reads past the first `}`.
        passed_a_group |= has_stray_close(&word[close + 1..]);
    }
    let has_comma = word.iter().any(|token| matches!(token, BraceToken::Char(',')));
    (!passed_a_group || !has_comma).then_some(None)
}

fn has_stray_close(tokens: &[BraceToken]) -> bool {
    let mut depth = 0;
    for token in tokens {
        match token {
            BraceToken::Char('{') => depth += 1,
            BraceToken::Char('}') if depth == 0 => return true,
            BraceToken::Char('}') => depth -= 1,
            _ => {}
        }
    }
    false
}

/// The items of `1..5`, `01..10..2` or `a..e`; none if this is no sequence.
fn sequence<'a>(inside: &[BraceToken]) -> Option<Vec<Vec<BraceToken<'a>>>> {
    let text: String =
        inside.iter().map(|token| if let BraceToken::Char(c) = token { *c } else { '"' }).collect();
    let (first, last, step) = match text.split("..").collect::<Vec<_>>()[..] {
        [first, last] => (first, last, Some(1)),
        [first, last, step] => (first, last, step.parse::<i64>().ok()),
        _ => return Some(Vec::new()),
    };
    let letter =
        |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| c as i64);
    let numbers = first.parse::<i64>().ok().zip(last.parse().ok());
    let Some(((from, to), step)) = numbers.or(letter(first).zip(letter(last))).zip(step) else {
        // bash takes a comma anywhere inside as making this a list.
        return (!text.contains([',', '"'])).then(Vec::new);
    };
    if from.abs_diff(to) > LONGEST_SEQUENCE
        || numbers.is_none() && (from <= 'Z' as i64) != (to <= 'Z' as i64)
    {
        return None;
    }
    let padded = |text: &str| {
        text.trim_start_matches('-').len() > 1 && text.trim_start_matches('-').starts_with('0')
    };
    let width = if padded(first) || padded(last) { first.len().max(last.len()) } else { 0 };
    let distances = (0..=from.abs_diff(to) as i64).step_by(step.unsigned_abs().max(1) as usize);
    let items =
        distances.map(|distance| if from <= to { from + distance } else { from - distance });
    let letter = |item: i64| char::from(item as u8).to_string();
    let spell = |item| if numbers.is_some() { format!("{item:0width$}") } else { letter(item) };
    Some(items.map(|item| spell(item).chars().map(BraceToken::Char).collect()).collect())
}

/// `None` where bash, which expands braces in the raw text, would join a `$` or a name with what follows.
fn to_pieces(word: &[BraceToken]) -> Option<Vec<Piece>> {
    let mut pieces = Vec::new();
    for token in word {
        match (token, pieces.last_mut()) {
            (_, Some(Piece::Text { text, quoted: false })) if text.ends_with('$') => return None,
            (BraceToken::Char(c), Some(Piece::Parameter(parameter)))
                if parameter.is_bare && !parameter.quoted && crate::text::is_name_char(*c) =>
            {
                return None;
            }
            (BraceToken::Char(c), Some(Piece::Text { text, quoted: false })) => text.push(*c),
            (BraceToken::Char(c), _) => {
                pieces.push(Piece::Text { text: c.to_string(), quoted: false })
            }
            (BraceToken::Other(piece), _) => pieces.push((*piece).clone()),
        }
    }
    Some(pieces)
}
