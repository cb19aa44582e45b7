//! Cuts any text into what look like commands and their words.
//!
//! The parser cannot serve here: what gets masked may be cut short, invalid, PowerShell or a sentence.
//! Nothing is judged by this.

use crate::effect::Span;

/// Stands in a word for `$name` or `$(…)`, which is never masked.
pub const EXPANSION: char = '\0';
const MOST_NESTING: usize = 16;

#[derive(Default)]
pub struct LooseWord {
    /// Without quotes and escapes.
    pub text: String,
    /// Where each unbroken run of `text` starts, in `text` and in the source.
    runs: Vec<(usize, usize)>,
}

impl LooseWord {
    fn verbatim(source: &str, span: Span) -> LooseWord {
        LooseWord { text: source[span.clone()].to_owned(), runs: vec![(0, span.start)] }
    }

    fn push(&mut self, c: char, at: usize) {
        if self.runs.last().is_none_or(|(own, theirs)| theirs + self.text.len() - own != at) {
            self.runs.push((self.text.len(), at));
        }
        self.text.push(c);
    }

    /// Where the literal stretches of a span of `text` are in the source.
    pub fn sources(&self, span: Span) -> impl Iterator<Item = Span> {
        let source = |at: usize| {
            let (own, theirs) = self.runs[self.runs.partition_point(|&(own, _)| own <= at) - 1];
            theirs + at - own
        };
        let stretches = self.text[span].split(EXPANSION).filter(|stretch| !stretch.is_empty());
        stretches
            .map(|stretch| super::prose::span_in(&self.text, stretch))
            .map(move |span| source(span.start)..source(span.end - 1) + 1)
    }

    /// Whether quotes or escapes come within the first `length` bytes.
    pub fn is_broken_within(&self, length: usize, source: &str) -> bool {
        self.runs.get(1).is_some_and(|&(own, _)| own < length)
            || self.runs.first().is_some_and(|&(_, at)| source[..at].ends_with(['\'', '"']))
    }
}

#[derive(Default)]
pub struct LooseCommand {
    pub words: Vec<LooseWord>,
    /// Here-documents and here-strings.
    pub input: Vec<LooseWord>,
    /// The files of its redirects.
    pub files: Vec<LooseWord>,
    pub comment: Option<LooseWord>,
    /// The index of the command that is piped into it.
    pub piped_from: Option<usize>,
}

pub fn commands(source: &str) -> Vec<LooseCommand> {
    let mut cutter = Cutter { source, at: 0, commands: Vec::new(), heredocs: Vec::new() };
    cutter.list(None, 0);
    cutter.commands
}

struct Cutter<'a> {
    source: &'a str,
    at: usize,
    commands: Vec<LooseCommand>,
    /// The delimiters of here-documents that start on the next line, each with its command.
    heredocs: Vec<(String, usize)>,
}

impl Cutter<'_> {
    fn peek(&self) -> Option<char> {
        self.source[self.at..].chars().next()
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.source[self.at..].starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    fn skip(&mut self, is_skipped: impl Fn(char) -> bool) -> Span {
        let (start, rest) = (self.at, &self.source[self.at..]);
        self.at += rest.len() - rest.trim_start_matches(is_skipped).len();
        start..self.at
    }

    fn start(&mut self, piped_from: Option<usize>) -> usize {
        self.commands.push(LooseCommand { piped_from, ..LooseCommand::default() });
        self.commands.len() - 1
    }

    /// Commands, up to the end or through `closer`.
    fn list(&mut self, closer: Option<char>, depth: usize) {
        let mut current = self.start(None);
        while let Some(next) = self.peek() {
            if Some(next) == closer {
                self.at += 1;
                return;
            } else if self.eat(" ") || self.eat("\t") || self.eat("\\\n") {
            } else if self.eat("<<<") {
                let text = self.word(depth);
                self.commands[current].input.push(text);
            } else if self.eat("<<-") || self.eat("<<") {
                let delimiter = self.word(depth).text;
                self.heredocs.push((delimiter, current));
            } else if next == '<' || next == '>' {
                // The digit of `2>` is no operand.
                let has_number = self.source[..self.at].trim_end_matches(['1', '2']).ends_with(' ')
                    && !self.source[..self.at].ends_with(' ');
                self.commands[current].words.pop_if(|_| has_number);
                self.skip(|c| "<>&|".contains(c));
                let file = self.word(depth);
                self.commands[current].files.push(file);
            } else if next == '#' {
                let comment = self.skip(|c| c != '\n');
                self.commands[current].comment = Some(LooseWord::verbatim(self.source, comment));
            } else if self.eat("\n") {
                self.read_heredocs();
                let LooseCommand { words, piped_from, .. } = &self.commands[current];
                current = self.start(piped_from.filter(|_| words.is_empty()));
            } else if ";&|()`".contains(next) {
                let is_pipe = !self.eat("||") && self.eat("|");
                self.at += usize::from(next != '|');
                current = self.start(is_pipe.then_some(current));
            } else {
                let word = self.word(depth);
                self.commands[current].words.push(word);
            }
        }
    }

    fn read_heredocs(&mut self) {
        for (delimiter, command) in std::mem::take(&mut self.heredocs) {
            let mut body = self.at..self.at;
            while self.peek().is_some() {
                let line = self.skip(|c| c != '\n');
                self.eat("\n");
                if self.source[line].trim_start_matches('\t') == delimiter {
                    break;
                }
                body.end = self.at;
            }
            self.commands[command].input.push(LooseWord::verbatim(self.source, body));
        }
    }

    fn word(&mut self, depth: usize) -> LooseWord {
        self.skip(|c| c == ' ');
        let (mut word, mut quote, mut open_braces) = (LooseWord::default(), None, 0);
        while let Some(c) = self.peek().filter(|&c| quote.is_some() || !" \t\n;&|()<>`".contains(c))
        {
            let at = self.at;
            self.at += c.len_utf8();
            match (c, quote) {
                _ if Some(c) == quote => quote = None,
                (_, Some('\'')) => word.push(c, at),
                ('\'' | '"', None) => quote = Some(c),
                ('\\', _) if self.eat("\n") => {}
                ('\\', _) => {
                    match self.peek().filter(|&next| quote.is_none() || "$`\"\\".contains(next)) {
                        Some(next) => {
                            word.push(next, self.at);
                            self.at += next.len_utf8();
                        }
                        None => word.push(c, at),
                    }
                }
                ('$', None) if self.peek() == Some('\'') => {}
                ('$' | '`', _) if c == '`' || self.eat("(") => {
                    word.push(EXPANSION, at);
                    if depth == MOST_NESTING {
                        break;
                    }
                    self.list(Some(if c == '`' { c } else { ')' }), depth + 1);
                }
                ('$', _)
                    if self
                        .peek()
                        .is_some_and(|next| next == '{' || crate::text::is_name_char(next)) =>
                {
                    open_braces += usize::from(self.eat("{"));
                    self.skip(crate::text::is_name_char);
                    // What follows is a default, which may be the credential itself.
                    let _ = open_braces > 0 && (self.eat(":-") || self.eat(":="));
                    word.push(EXPANSION, at);
                }
                ('}', _) if open_braces > 0 => {
                    open_braces -= 1;
                    word.push(EXPANSION, at);
                }
                _ => word.push(c, at),
            }
        }
        word
    }
}
