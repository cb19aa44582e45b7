//! Rewrites a JavaScript regular expression for fancy-regex.

const WORD: &str = "0-9A-Za-z_";
/// JavaScript counts Unicode spaces too, but the shell splits at none of them.
const SPACE: &str = r"\t-\r ";

/// One character, or a set such as `\w`, in fancy-regex's syntax.
enum Atom {
    Char(char),
    Set(String),
}

/// Rewrites what JavaScript and fancy-regex read differently: classes are ASCII, and brackets and
/// needless escapes mean nothing special.
pub fn translate(source: &str) -> Result<String, String> {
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
            let control = "ntrfvb0".find(letter).map(|index| b"\n\t\r\x0c\x0b\x08\0"[index]);
            return Ok(Atom::Char(control.map_or(letter, char::from)));
        }
    };
    let number = rest.as_str().get(..digits).and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let code = number.and_then(char::from_u32);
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
