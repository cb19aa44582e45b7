//! Splits a program into names, strings and punctuation, by a description of its language.
//!
//! Code that a string interpolates follows that string as a group in braces.

use super::cursor::{TextCursor, among, is_word, unescape};
use crate::catalog::Language;

/// Each list is separated by spaces.
struct Syntax {
    line_comments: &'static str,
    block_comment: Option<(&'static str, &'static str)>,
    /// Characters besides letters that start a name.
    sigils: &'static str,
    /// The quotes whose strings interpolate, and what opens code in them.
    interpolating: &'static str,
    openers: &'static str,
    has_regexes: bool,
    /// Backticks run a command, and heredocs exist.
    is_shell_like: bool,
}

fn syntax(language: Language) -> Syntax {
    let plain = Syntax {
        line_comments: "#",
        block_comment: None,
        sigils: "",
        interpolating: "",
        openers: "{",
        has_regexes: false,
        is_shell_like: false,
    };
    let braced =
        Syntax { line_comments: "//", block_comment: Some(("/*", "*/")), sigils: "$", ..plain };
    let scripted = Syntax {
        sigils: "$@",
        interpolating: "\"`",
        has_regexes: true,
        is_shell_like: true,
        ..plain
    };
    match language {
        Language::Javascript => {
            Syntax { interpolating: "`", openers: "${", has_regexes: true, ..braced }
        }
        Language::Php => Syntax {
            line_comments: "// #",
            interpolating: "\"`",
            openers: "{$",
            is_shell_like: true,
            ..braced
        },
        Language::Ruby => {
            Syntax { block_comment: Some(("\n=begin", "\n=end")), openers: "#{", ..scripted }
        }
        Language::Perl => Syntax {
            block_comment: Some(("\n=head", "\n=cut")),
            openers: "$ENV{ @{ ${",
            ..scripted
        },
        Language::Sql => Syntax { line_comments: "--", ..braced },
        _ => plain,
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    Text(Literal<'a>),
    /// A number, a regex or another literal whose value is of no use.
    Value,
    /// `.`, `?.`, `::` or `->`.
    Dot,
    /// An opening bracket, with the index of the one that closes it.
    Open(u8, usize),
    /// A closing bracket, with the index of the one that opened it.
    Close(usize),
    Mark(u8),
    /// A newline outside round and square brackets, `;`, or either end of the program.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Literal<'a> {
    /// As written, up to the first part that is computed.
    pub head: &'a str,
    pub is_whole: bool,
    pub is_command: bool,
    is_raw: bool,
}

impl Literal<'_> {
    pub fn decoded_head(&self) -> Option<String> {
        if self.is_raw { Some(self.head.to_owned()) } else { unescape(self.head) }
    }

    pub fn value(&self) -> Option<String> {
        self.decoded_head().filter(|_| self.is_whole)
    }
}

#[derive(Default)]
pub struct Tokens<'a> {
    pub list: Vec<Token<'a>>,
    pub offsets: Vec<usize>,
    /// The offset of the first text that may hold code which the tokens miss.
    pub doubt: Option<usize>,
}

impl<'a> Tokens<'a> {
    pub fn get(&self, index: usize) -> Token<'a> {
        self.list.get(index).copied().unwrap_or(Token::End)
    }

    pub fn before(&self, index: usize, distance: usize) -> Token<'a> {
        self.get(index.wrapping_sub(distance))
    }
}

#[derive(Clone, Copy, Default)]
struct Quote {
    /// The bracket that nests, when brackets are the quotes.
    open: Option<u8>,
    nested: usize,
    close: u8,
    is_triple: bool,
    is_raw: bool,
    is_command: bool,
    interpolates: bool,
}

struct Lexer<'a> {
    language: Language,
    syntax: Syntax,
    cursor: TextCursor<'a>,
    start: usize,
    tokens: Tokens<'a>,
    /// The index of each open bracket, with the string that goes on after it.
    open: Vec<(usize, Option<Quote>)>,
    heredocs: Vec<(usize, &'a str)>,
}

pub fn tokenize(language: Language, code: &str) -> Tokens<'_> {
    let (syntax, cursor, tokens) = (syntax(language), TextCursor::new(code), Tokens::default());
    let mut lexer = Lexer {
        language,
        syntax,
        cursor,
        start: 0,
        tokens,
        open: Vec::new(),
        heredocs: Vec::new(),
    };
    lexer.cursor.eat("\u{feff}");
    if lexer.cursor.sees("#!") {
        lexer.cursor.take_line();
    }
    while lexer.token().is_some() {}
    if !lexer.open.is_empty() {
        lexer.doubt();
    }
    lexer.tokens
}

impl<'a> Lexer<'a> {
    fn push(&mut self, token: Token<'a>) {
        self.tokens.list.push(token);
        self.tokens.offsets.push(self.start);
    }

    fn doubt(&mut self) {
        self.tokens.doubt.get_or_insert(self.start);
    }

    fn previous(&self) -> Token<'a> {
        self.tokens.before(self.tokens.list.len(), 1)
    }

    fn token(&mut self) -> Option<()> {
        self.cursor.skip_blanks();
        self.start = self.cursor.at;
        let byte = self.cursor.peek()?;
        if matches!(byte, b'#' | b'/' | b'-' | b'\n') && self.skip_comment() {
            return Some(());
        }
        self.cursor.bump();
        let (is_perl, is_ruby) = (self.language == Language::Perl, self.language == Language::Ruby);
        match byte {
            _ if is_word(byte) => self.word(byte),
            b'$' | b'@' if self.syntax.sigils.as_bytes().contains(&byte) => self.word(byte),
            b'\n' => self.newline(),
            b';' => self.push(Token::End),
            b'\\' if self.cursor.eat("\n") || self.cursor.eat("\r\n") => {}
            b'"' | b'\'' | b'`' => self.quoted(byte, ""),
            b'(' | b'[' | b'{' => self.open_group(byte, None),
            b')' | b']' | b'}' => self.close_group(),
            // What follows is an f-string's format, which is text again.
            b':' if self.language == Language::Python
                && matches!(self.open.last(), Some((_, Some(_)))) =>
            {
                self.close_group()
            }
            b'.' if self.cursor.eat("..") => self.push(Token::Mark(b'*')),
            b'.' if !is_perl && self.language != Language::Php => self.push(Token::Dot),
            b'?' | b'&' if self.cursor.eat(".") => self.push(Token::Dot),
            b':' if self.cursor.eat(":") => self.push(Token::Dot),
            b'-' if self.syntax.is_shell_like && self.cursor.eat(">") => self.push(Token::Dot),
            b'/' if self.syntax.has_regexes && self.expects_value() => self.pattern(byte, 1),
            b'%' if is_ruby && self.expects_value() => self.percent_literal(),
            b'<' if self.syntax.is_shell_like && self.cursor.eat("<") => self.heredoc(),
            // `==` and `=>` must not look like an assignment.
            b'=' if self.cursor.eat(">") => self.push(Token::Mark(b':')),
            b'=' if !self.cursor.take_while(|byte| byte == b'=').is_empty() => {
                self.push(Token::Mark(b'~'))
            }
            _ => self.push(Token::Mark(byte)),
        }
        Some(())
    }

    fn skip_comment(&mut self) -> bool {
        // MySQL runs what stands in `/*! … */`, and takes `--1` for arithmetic.
        if self.language == Language::Sql
            && (self.cursor.eat("/*!") || self.cursor.eat("/*M!") || self.sees_double_minus())
        {
            return true;
        }
        if let Some((open, close)) = self.syntax.block_comment
            && self.cursor.eat(open)
        {
            self.cursor.skip_past(close);
            return true;
        }
        let is_comment = self.syntax.line_comments.split(' ').any(|mark| self.cursor.sees(mark));
        if is_comment {
            self.cursor.take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        }
        is_comment
    }

    fn sees_double_minus(&mut self) -> bool {
        matches!(self.cursor.rest(), [b'-', b'-', b'0'..=b'9', ..]) && self.cursor.eat("--")
    }

    fn expects_value(&self) -> bool {
        match self.previous() {
            Token::Name(name) => {
                among(name, "return typeof case if unless while when and or not split grep")
            }
            Token::Mark(b'+' | b'-') => {
                self.previous() != self.tokens.before(self.tokens.list.len(), 2)
            }
            Token::Mark(mark) => mark != b'<',
            token => matches!(token, Token::Open(..) | Token::End),
        }
    }

    fn word(&mut self, first: u8) {
        // `$#`, `$'` and their like are variables.
        let is_mark = self.cursor.peek().is_some_and(|next| b"#'\"`/".contains(&next));
        if first == b'$' && self.syntax.sigils.contains('@') && is_mark {
            self.cursor.bump();
        }
        self.cursor.take_while(is_word);
        let word = self.cursor.since(self.start);
        match (self.language, self.cursor.peek()) {
            _ if first.is_ascii_digit() => self.push(Token::Value),
            (Language::Python, Some(quote @ (b'"' | b'\'')))
                if among(&word.to_lowercase(), "r b u f t rb br rf fr") =>
            {
                self.cursor.bump();
                self.quoted(quote, word);
            }
            (Language::Perl, Some(delimiter))
                if among(word, "s y tr m q qq qw qr qx")
                    && delimiter.is_ascii_punctuation()
                    && !b"_})".contains(&delimiter)
                    && !self.cursor.sees("=>")
                    && self.previous() != Token::Dot =>
            {
                self.cursor.bump();
                match word {
                    "s" | "y" | "tr" => self.pattern(delimiter, 2),
                    "m" | "qr" => self.pattern(delimiter, 1),
                    _ => self.text(Quote {
                        interpolates: among(word, "qq qx"),
                        is_command: word == "qx",
                        ..delimited(delimiter)
                    }),
                }
            }
            _ => self.push(Token::Name(word)),
        }
    }

    fn newline(&mut self) {
        for (index, tag) in std::mem::take(&mut self.heredocs) {
            let start = self.cursor.at;
            let mut body = "";
            while self.cursor.take_line().trim().trim_end_matches([';', ')', ',']) != tag {
                if self.cursor.bump().is_none() {
                    self.doubt();
                    break;
                }
                body = self.cursor.since(start);
            }
            self.doubt_if_code(body);
            self.tokens.list[index] = Token::Text(Literal {
                head: body,
                is_whole: false,
                is_command: false,
                is_raw: true,
            });
        }
        let opener = self.open.last().map(|&(index, _)| self.tokens.get(index));
        let in_list = opener.is_some_and(|token| !matches!(token, Token::Open(b'{', _)));
        // A chain of calls may go on with a dot on the next line.
        let goes_on = matches!(self.language, Language::Javascript | Language::Ruby)
            && self.cursor.rest().iter().find(|byte| !b" \t".contains(byte)) == Some(&b'.');
        if !in_list
            && !goes_on
            && !matches!(self.previous(), Token::End | Token::Dot | Token::Mark(b',' | b'=' | b'+'))
        {
            self.push(Token::End);
        }
    }

    fn heredoc(&mut self) {
        let mut ahead = self.cursor;
        ahead.take_while(|byte| {
            b"<~-".contains(&byte) && self.language != Language::Perl || byte == b'~'
        });
        let is_quoted = ahead.eat("'") || ahead.eat("\"");
        let tag = ahead.take_while(is_word);
        self.cursor.take_while(|byte| byte == b'<');
        if tag.starts_with(|first: char| first.is_ascii_uppercase()) {
            self.cursor.at = ahead.at + usize::from(is_quoted);
            self.heredocs.push((self.tokens.list.len(), tag));
        }
        self.push(Token::Mark(b'<'));
    }

    fn open_group(&mut self, bracket: u8, string: Option<Quote>) {
        self.open.push((self.tokens.list.len(), string));
        self.push(Token::Open(bracket, usize::MAX / 2));
    }

    fn close_group(&mut self) {
        let Some((index, string)) = self.open.pop() else { return self.doubt() };
        let here = self.tokens.list.len();
        if let Token::Open(_, close) = &mut self.tokens.list[index] {
            *close = here;
        }
        self.push(Token::Close(index));
        if let Some(mut quote) = string {
            let (_, opener) = self.scan(&mut quote);
            self.interpolate(opener, quote);
        }
    }

    fn quoted(&mut self, close: u8, prefix: &str) {
        let is_triple =
            self.language == Language::Python && self.cursor.rest().starts_with(&[close, close]);
        self.cursor.at += if is_triple { 2 } else { 0 };
        self.text(Quote {
            close,
            is_triple,
            is_raw: prefix.contains(['r', 'R']) || self.language == Language::Sql,
            is_command: close == b'`' && self.syntax.is_shell_like,
            interpolates: prefix.contains(['f', 'F', 't', 'T'])
                || self.syntax.interpolating.as_bytes().contains(&close),
            ..Quote::default()
        });
    }

    fn percent_literal(&mut self) {
        let kind = self.cursor.take_while(|byte| b"qQwWixr".contains(&byte));
        match self.cursor.peek().filter(u8::is_ascii_punctuation) {
            Some(delimiter) => {
                self.cursor.bump();
                let (interpolates, is_command) = (!among(kind, "q w i"), kind == "x");
                self.text(Quote { interpolates, is_command, ..delimited(delimiter) });
            }
            None => self.push(Token::Mark(b'%')),
        }
    }

    fn text(&mut self, mut quote: Quote) {
        let (mut head, opener) = self.scan(&mut quote);
        let mut is_whole = opener.is_none();
        let has_sigils =
            quote.interpolates && matches!(self.language, Language::Perl | Language::Php);
        if has_sigils && let Some((before, _)) = head.split_once(['$', '@']) {
            (head, is_whole) = (before, false);
        }
        self.push(Token::Text(Literal {
            head,
            is_whole,
            is_command: quote.is_command,
            is_raw: quote.is_raw,
        }));
        self.interpolate(opener, quote);
    }

    fn interpolate(&mut self, opener: Option<&str>, quote: Quote) {
        if opener == Some("$ENV{") {
            self.push(Token::Name("$ENV"));
        }
        if opener.is_some() {
            self.open_group(b'{', Some(quote));
        }
    }

    /// Reads a string to its end or its next interpolation, whose opener it also gives.
    fn scan(&mut self, quote: &mut Quote) -> (&'a str, Option<&'static str>) {
        let start = self.cursor.at;
        let is_one_line = matches!(self.language, Language::Python | Language::Javascript)
            && !quote.is_triple
            && quote.close != b'`';
        loop {
            self.cursor.take_while(|byte| byte != quote.close && (is_word(byte) || byte == b' '));
            let text = self.cursor.since(start);
            if quote.interpolates && !(self.language == Language::Python && self.cursor.sees("{{"))
            {
                let opener = self.syntax.openers.split(' ').find(|opener| self.cursor.sees(opener));
                if let Some(opener) = opener {
                    self.cursor.at += opener.trim_end_matches('$').len();
                    return (text, Some(opener));
                }
            }
            match self.cursor.bump().filter(|&byte| !(byte == b'\n' && is_one_line)) {
                None => {
                    self.doubt();
                    return (text, None);
                }
                // Only some databases take a backslash for an escape.
                Some(b'\\') if self.language == Language::Sql => {
                    if self.cursor.peek() == Some(quote.close) {
                        self.doubt();
                    }
                }
                Some(b'\\') if !(self.language == Language::Python && self.cursor.sees("{")) => {
                    _ = self.cursor.eat("\r\n") || self.cursor.bump().is_some();
                }
                Some(byte) if Some(byte) == quote.open => quote.nested += 1,
                Some(byte) if byte == quote.close && quote.nested > 0 => quote.nested -= 1,
                Some(byte) if byte == quote.close && !quote.is_triple => return (text, None),
                Some(byte)
                    if byte == quote.close && self.cursor.rest().starts_with(&[byte, byte]) =>
                {
                    self.cursor.at += 2;
                    return (text, None);
                }
                Some(b'{') if self.language == Language::Python => _ = self.cursor.eat("{"),
                Some(_) => {}
            }
        }
    }

    /// A regex, or the two parts of a Perl substitution.
    fn pattern(&mut self, delimiter: u8, parts: usize) {
        if self.language == Language::Javascript {
            return self.javascript_regex();
        }
        let mut quote = delimited(delimiter);
        for part in 0..parts {
            if part > 0 && quote.open.is_some() {
                self.cursor.take_while(|byte| byte.is_ascii_whitespace());
                quote = delimited(self.cursor.bump().unwrap_or(delimiter));
            }
            let (text, _) = self.scan(&mut quote);
            self.doubt_if_code(text);
        }
        if self.cursor.take_while(is_word).contains('e') && parts == 2 {
            self.doubt();
        }
        self.push(Token::Value);
    }

    /// Unlike Perl's and Ruby's, it stays on one line and may hold a slash in brackets.
    fn javascript_regex(&mut self) {
        let mut in_class = false;
        loop {
            match self.cursor.bump() {
                None | Some(b'\n') => break self.doubt(),
                Some(b'/') if !in_class => break,
                Some(b'\\') => _ = self.cursor.bump(),
                Some(bracket @ (b'[' | b']')) => in_class = bracket == b'[',
                Some(_) => {}
            }
        }
        self.push(Token::Value);
    }

    fn doubt_if_code(&mut self, text: &str) {
        if "#{ @{ ${\\ (?{ (??{ $ENV".split(' ').any(|opener| text.contains(opener)) {
            self.doubt();
        }
    }
}

fn delimited(delimiter: u8) -> Quote {
    match b"([{<".iter().position(|&open| open == delimiter) {
        Some(pair) => Quote { open: Some(delimiter), close: b")]}>"[pair], ..Quote::default() },
        None => Quote { close: delimiter, ..Quote::default() },
    }
}
