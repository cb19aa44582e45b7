//! A position in text that moves by bytes and never panics.

#[derive(Clone, Copy)]
pub struct TextCursor<'a> {
    text: &'a str,
    pub at: usize,
}

impl<'a> TextCursor<'a> {
    pub fn new(text: &'a str) -> Self {
        TextCursor { text, at: 0 }
    }

    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn bump(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.at += 1)
    }

    pub fn sees(&self, prefix: &str) -> bool {
        // Most tests fail on the first byte, which is far cheaper than comparing slices.
        self.peek() == prefix.bytes().next() && self.rest().starts_with(prefix.as_bytes())
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        let seen = self.sees(prefix);
        if seen {
            self.at += prefix.len();
        }
        seen
    }

    /// Moves past the next `end`, or to the end of the text if there is none.
    pub fn skip_past(&mut self, end: &str) {
        while !self.eat(end) && self.bump().is_some() {}
    }

    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.rest().iter().take_while(|&&byte| wanted(byte)).count();
        self.since(start)
    }

    /// The rest of the line, leaving its newline.
    pub fn take_line(&mut self) -> &'a str {
        self.take_while(|byte| byte != b'\n')
    }

    pub fn skip_blanks(&mut self) {
        self.take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r'));
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text.get(start..self.at).unwrap_or_default()
    }

    /// Moves past the `]` that closes a POSIX bracket expression, from just after its `[`.
    pub fn skip_bracket_expression(&mut self, backslash_escapes: bool) -> Option<()> {
        self.eat("^");
        self.eat("]");
        loop {
            match self.bump()? {
                b']' => return Some(()),
                b'\n' => return None,
                b'\\' if backslash_escapes => _ = self.bump(),
                b'[' if matches!(self.peek()?, b':' | b'.' | b'=') => {
                    let mark = self.bump()?;
                    self.take_while(|byte| is_word(byte) || byte == b'-');
                    (self.bump()? == mark && self.eat("]")).then_some(())?;
                }
                _ => {}
            }
        }
    }
}

/// Bytes past ASCII count, so that a word always ends on a character boundary.
pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Whether `word` is in a list that is separated by spaces.
pub fn among(word: &str, list: &str) -> bool {
    list.as_bytes().split(|&byte| byte == b' ').any(|listed| listed == word.as_bytes())
}

/// What a string's escapes stand for. `None` if one of them could spell any character.
pub fn unescape(text: &str) -> Option<String> {
    let mut value = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            value.push(character);
            continue;
        }
        match characters.next()? {
            'n' => value.push('\n'),
            't' => value.push('\t'),
            '\n' => {}
            quoted @ ('\\' | '"' | '\'' | '`' | '/') => value.push(quoted),
            _ => return None,
        }
    }
    Some(value)
}
