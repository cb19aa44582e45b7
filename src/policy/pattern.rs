//! A user's pattern: a JavaScript-style regular expression, compiled only if it could match.

use std::cell::OnceCell;

use fancy_regex::{Expr, Regex, RegexBuilder};

const BACKTRACK_LIMIT: usize = 200_000;
const WORD: &str = "0-9A-Za-z_";
/// JavaScript counts Unicode spaces too, but the shell splits at none of them.
const SPACE: &str = r"\t-\r ";

#[derive(Clone, Debug)]
pub struct Pattern {
    source: String,
    compiled: OnceCell<Result<Regex, String>>,
}

/// The pattern is invalid, or backtracked past its limit.
#[derive(Debug, PartialEq, Eq)]
pub struct Undecided;

impl Pattern {
    pub fn new(source: impl Into<String>) -> Pattern {
        Pattern { source: source.into(), compiled: OnceCell::new() }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// A check of the syntax that costs far less than compiling.
    pub fn check_syntax(&self) -> Result<(), String> {
        Expr::parse_tree(&translate(&self.source)?).map(drop).map_err(describe)
    }

    pub fn compile(&self) -> Result<&Regex, &str> {
        let build = || {
            RegexBuilder::new(&translate(&self.source)?)
                .backtrack_limit(BACKTRACK_LIMIT)
                .build()
                .map_err(describe)
        };
        self.compiled.get_or_init(build).as_ref().map_err(String::as_str)
    }

    /// The first match in `text`, as its start and end.
    fn find(&self, text: &str) -> Result<Option<(usize, usize)>, Undecided> {
        if !could_match(&self.source, text) {
            return Ok(None);
        }
        let found = self.compile().map_err(|_| Undecided)?.find(text).map_err(|_| Undecided)?;
        Ok(found.map(|found| (found.start(), found.end())))
    }

    pub fn occurs_in(&self, text: &str) -> Result<bool, Undecided> {
        self.find(text).map(|found| found.is_some())
    }

    /// Where a match that begins at the start of `text` ends.
    pub fn match_end(&self, text: &str) -> Result<Option<usize>, Undecided> {
        Ok(self.find(text)?.filter(|&(start, _)| start == 0).map(|(_, end)| end))
    }
}

fn describe(error: fancy_regex::Error) -> String {
    match error {
        // Its position is in the translated pattern, which the user has not seen.
        fancy_regex::Error::ParseError(_, problem) => problem.to_string(),
        other => other.to_string(),
    }
}

/// False only if `text` lacks some plain text that every match holds.
fn could_match(source: &str, text: &str) -> bool {
    let bytes = source.as_bytes();
    let (mut at, mut run, mut depth, mut missing) = (0, 0, 0_usize, false);
    while at <= bytes.len() {
        let byte = bytes.get(at).copied().unwrap_or(b'$');
        if byte.is_ascii() && !is_special(byte) {
            at += 1;
            continue;
        }
        // A quantifier makes the character before it optional.
        let end = if b"?*{".contains(&byte) { at.saturating_sub(1) } else { at };
        if let Some(literal) = source.get(run..end).filter(|_| depth == 0 && !missing) {
            missing = if run == 1 && bytes[0] == b'^' {
                !text.starts_with(literal)
            } else {
                !text.contains(literal)
            };
            // Only a later `|` could change the answer.
            if missing && !source.contains('|') {
                return false;
            }
        }
        match byte {
            b'|' if depth == 0 => return true,
            // `(?i)` changes what follows it, and these escapes go on for several characters.
            b'(' if bytes.get(at + 1) == Some(&b'?')
                && bytes.get(at + 2).is_some_and(u8::is_ascii_alphabetic) =>
            {
                return true;
            }
            b'\\' if bytes.get(at + 1).is_some_and(|next| b"xuck0123456789".contains(next)) => {
                return true;
            }
            b'\\' => at += 1,
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b'{' => {
                at += bytes[at + 1..]
                    .iter()
                    .take_while(|&&byte| byte.is_ascii_digit() || byte == b',')
                    .count()
            }
            b'[' => {
                while bytes.get(at).is_some_and(|&byte| byte != b']') {
                    at += 1 + usize::from(bytes[at] == b'\\');
                }
            }
            _ => {}
        }
        at += 1;
        run = at;
    }
    !missing
}

pub(super) fn is_special(byte: u8) -> bool {
    matches!(
        byte,
        b'\\'
            | b'^'
            | b'$'
            | b'.'
            | b'|'
            | b'?'
            | b'*'
            | b'+'
            | b'('
            | b')'
            | b'['
            | b']'
            | b'{'
            | b'}'
    )
}

/// One character, or a set such as `\w`, in fancy-regex's syntax.
enum Atom {
    Char(char),
    Set(String),
}

/// Rewrites what JavaScript and fancy-regex read differently: classes are ASCII, and brackets and
/// needless escapes mean nothing special.
fn translate(source: &str) -> Result<String, String> {
    let mut translated = String::new();
    let mut rest = source.chars();
    while let Some(c) = rest.next() {
        let next = rest.clone().next();
        let edge = |inside, outside| {
            format!("(?:(?<=[{WORD}])(?{inside}[{WORD}])|(?<![{WORD}])(?{outside}[{WORD}]))")
        };
        let text = match (c, next) {
            ('[', _) => class(&mut rest)?,
            ('\\', Some('b')) => rest.next().map(|_| edge('!', '=')).unwrap_or_default(),
            ('\\', Some('B')) => rest.next().map(|_| edge('=', '!')).unwrap_or_default(),
            ('\\', Some('1'..='9' | 'k')) => c.to_string(),
            ('\\', _) => escape(&mut rest)?.spelled(),
            ('(', Some('?'))
                if rest.as_str()[1..].starts_with(|c: char| c.is_ascii_alphabetic()) =>
            {
                return Err(
                    "flags such as (?i) are not supported; write [Aa] for either case".into()
                );
            }
            _ => c.to_string(),
        };
        translated.push_str(&text);
    }
    Ok(translated)
}

impl Atom {
    fn spelled(self) -> String {
        match self {
            Atom::Char(c) if c.is_ascii_alphanumeric() => c.to_string(),
            Atom::Char(c) => format!(r"\x{{{:x}}}", c as u32),
            Atom::Set(set) => set,
        }
    }
}

/// What follows a backslash.
fn escape(rest: &mut std::str::Chars) -> Result<Atom, String> {
    let letter = rest.next().ok_or("it ends in a backslash")?;
    let negation = if letter.is_ascii_uppercase() { "^" } else { "" };
    let digits = match letter {
        'w' | 'W' => return Ok(Atom::Set(format!("[{negation}{WORD}]"))),
        'd' | 'D' => return Ok(Atom::Set(format!("[{negation}0-9]"))),
        's' | 'S' => return Ok(Atom::Set(format!("[{negation}{SPACE}]"))),
        'x' => 2,
        'u' => 4,
        _ => {
            return Ok(Atom::Char(
                "ntrfvb0"
                    .find(letter)
                    .map_or(letter, |index| char::from(b"\n\t\r\x0c\x0b\x08\0"[index])),
            ));
        }
    };
    let code = rest
        .as_str()
        .get(..digits)
        .and_then(|hex| u32::from_str_radix(hex, 16).ok())
        .and_then(char::from_u32);
    if code.is_some() {
        rest.nth(digits - 1);
    }
    Ok(Atom::Char(code.unwrap_or(letter)))
}

/// A bracket expression, after its `[`.
fn class(rest: &mut std::str::Chars) -> Result<String, String> {
    let negated = rest.as_str().starts_with('^') && rest.next().is_some();
    let atom = |rest: &mut std::str::Chars| match rest.next().ok_or("a [ is not closed")? {
        '\\' => escape(rest),
        c => Ok(Atom::Char(c)),
    };
    let mut members = String::new();
    while !rest.as_str().starts_with(']') {
        let first = atom(rest)?;
        if !rest.as_str().starts_with('-') || rest.as_str().starts_with("-]") {
            members += &first.spelled();
            continue;
        }
        rest.next();
        let last = atom(rest)?;
        let dash = match (&first, &last) {
            (Atom::Char(from), Atom::Char(to)) if from > to => {
                return Err(format!("the range {from}-{to} is out of order"));
            }
            (Atom::Char(_), Atom::Char(_)) => "-",
            _ => r"\-",
        };
        members += &[first.spelled(), last.spelled()].join(dash);
    }
    rest.next();
    Ok(match members.is_empty() {
        true => format!(r"[{}\x00-\x{{10ffff}}]", if negated { "" } else { "^" }),
        false => format!("[{}{members}]", if negated { "^" } else { "" }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_mean_what_they_do_in_javascript() {
        for (source, text, matches) in [
            (r"^\w+$", "é", false),
            (r"^[\w./-]+$", "feature/a-1.x", true),
            (r"^[\w-.]+$", "a-b.c", true),
            (r"\brm\b", "form", false),
            (r"\brm\b", "a;rm x", true),
            (r"\> ?\/dev", "x >/dev/sda", true),
            (r"[[&&]", "&", true),
            (r"a[^]b", "a\nb", true),
            (r":\(\)\{", ":(){", true),
            (r"-exec .* {} ", "-exec rm {} ;", true),
            (r"^curl(?!.*-[Oo])", "curl -o x", false),
            (r"(?<!sudo )rm", "sudo rm", false),
            (r"\x41\u0042", "AB", true),
        ] {
            assert_eq!(Pattern::new(source).occurs_in(text), Ok(matches), "{source} on {text}");
        }
    }

    #[test]
    fn invalid_patterns_are_named() {
        for source in ["(", "[a", "[z-a]", "a\\", "*a", "(?i)a"] {
            assert!(Pattern::new(source).check_syntax().is_err(), "{source}");
        }
    }

    #[test]
    fn skipping_the_compile_never_changes_a_match() {
        let tokens = [
            "a", "b", "ab", " ", "é", "^", "$", ".", "|", "?", "*", "+", "(", ")", "(?!", "[ab]",
            "[^]", r"[\]|]", "{0,1}", "{2}", "{", "}", r"\s", r"\.", r"\|", r"\x61",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let mut skipped = 0;
        for _ in 0..4000 {
            let source: String =
                (0..random.usize(1..7)).map(|_| tokens[random.usize(..tokens.len())]).collect();
            let pattern = Pattern::new(&source);
            let Ok(regex) = pattern.compile() else { continue };
            for _ in 0..12 {
                let text: String = (0..random.usize(..6))
                    .filter_map(|_| random.choice("aab .|é{}".chars().collect::<Vec<_>>()))
                    .collect();
                if !could_match(&source, &text) {
                    skipped += 1;
                    assert!(!regex.is_match(&text).unwrap(), "{source:?} matches {text:?}");
                }
            }
        }
        assert!(skipped > 1000);
    }
}
