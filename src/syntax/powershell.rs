//! PowerShell's literal pipelines, as a tree. This is the only code that knows tree-sitter.
//!
//! The grammar is made for editors and is more lenient than PowerShell, so it is trusted only to
//! find commands and tokens. Each token, and all text between them, must also have a plain form.
//!
//! A word has one piece, or one for each item of a comma list. `-Name:value` is two words.

use tree_sitter::{Node, Parser};

use super::tree::{Command, Piece, Redirect, RedirectKind, Simple, Status, Word};
use crate::effect::Span;
use crate::text::is_alphanumeric_or;

/// The parser's recovery from errors is slow on long text.
const LONGEST: usize = 16 << 10;
const BLANK: [char; 2] = [' ', '\t'];

/// Nodes that only group a command's tokens.
const GROUPS: &str = "command command_elements command_argument_sep array_literal_expression
    unary_expression redirection redirected_file_name";
const KEYWORDS: &str = "begin break catch class clean configuration continue data define do
    dynamicparam else elseif end enum exit filter finally for foreach from function hidden if in
    inlinescript parallel param process return sequence static switch throw trap try until using var
    while workflow";

pub fn parse(source: &str) -> Command {
    let unreadable = |why: &str| Command::Unreadable { span: 0..source.len(), why: why.to_owned() };
    // PowerShell takes these for quotes, dashes, spaces and line breaks.
    let is_disguised = |c: char| {
        matches!(c, '\u{2013}'..='\u{2015}' | '\u{2018}'..='\u{201e}')
            || (c.is_control() || c.is_whitespace()) && !" \t\n".contains(c)
    };
    if source.len() > LONGEST {
        return unreadable("is PowerShell longer than 16 KiB");
    } else if source.replace("\r\n", "\n").contains(is_disguised) {
        return unreadable("has typographic or control characters");
    } else if source.trim().is_empty() {
        return Command::Sequence(Vec::new());
    }
    let mut parser = Parser::new();
    let ready = parser.set_language(&tree_sitter_powershell::LANGUAGE.into()).ok();
    let tree = ready.and_then(|()| parser.parse(source, None));
    let root = tree.as_ref().map(|tree| tree.root_node()).filter(|root| !root.has_error());
    root.and_then(|root| PowershellLowering { source, end: 0 }.script(root))
        .unwrap_or_else(|| unreadable("is not PowerShell that can be read"))
}

struct PowershellLowering<'a> {
    source: &'a str,
    /// Where the latest command ended.
    end: usize,
}

impl PowershellLowering<'_> {
    fn script(mut self, root: Node) -> Option<Command> {
        let [list] = children(root)[..] else { return None };
        let statements = children(list).into_iter().filter(|node| node.kind() != "empty_statement");
        let commands = statements.map(|node| self.statement(node)).collect::<Option<_>>()?;
        self.pass(";", self.source.len()..self.source.len())?;
        Some(Command::Sequence(commands))
    }

    fn statement(&mut self, node: Node) -> Option<Command> {
        if node.kind() != "pipeline" {
            return self.command(node, ";");
        }
        let links = children(node);
        let (first, mut rest) = (self.pipeline(*links.first()?, ";")?, Vec::new());
        for link in links[1..].chunks(2) {
            let operator = &self.source[link[0].byte_range()];
            let outcome = if operator == "&&" { Status::Success } else { Status::Failure };
            rest.push((outcome, self.pipeline(*link.get(1)?, operator)?));
        }
        Some(Command::Chain(Box::new(first), rest))
    }

    fn pipeline(&mut self, node: Node, mut operator: &str) -> Option<Command> {
        let stages = children(node);
        if stages.iter().any(|stage| !matches!(stage.kind(), "command" | "|")) {
            return self.command(node, operator);
        }
        let commands = stages.into_iter().filter(|stage| stage.kind() == "command");
        let commands =
            commands.map(|node| self.command(node, std::mem::replace(&mut operator, "|")));
        commands.collect::<Option<_>>().map(Command::Pipeline)
    }

    fn command(&mut self, node: Node, operator: &str) -> Option<Command> {
        let mut tokens = Vec::new();
        self.tokens(node, &mut tokens);
        let span = tokens.first()?.start..tokens.last()?.end;
        self.pass(operator, span.clone())?;
        let simple = (node.kind() == "command").then(|| self.simple(&tokens, &span)).flatten();
        let why = "is more than a PowerShell command with literal arguments".to_owned();
        Some(simple.map_or(Command::Unreadable { span, why }, Command::Simple))
    }

    /// Moves past `next`, if only `operator`, space and comments come before it.
    fn pass(&mut self, operator: &str, next: Span) -> Option<()> {
        let mut gap = String::new();
        for line in self.source.get(self.end..next.start)?.split_inclusive('\n') {
            let (code, comment) = line.split_once('#').unwrap_or((line, ""));
            let is_glued = line.starts_with('#') && gap.is_empty() && self.end > 0;
            // `#Requires` loads modules.
            if is_glued || comment.to_ascii_lowercase().contains("requires") {
                return None;
            }
            gap.extend([code, if comment.ends_with('\n') { "\n" } else { "" }]);
        }
        let separates = gap.contains([';', '\n']) || self.end == 0 || next.is_empty();
        self.end = next.end;
        let rest = match operator {
            ";" => separates.then(|| gap.replace(';', ""))?,
            _ => gap.trim_start_matches(BLANK).strip_prefix(operator)?.to_owned(),
        };
        rest.trim().is_empty().then_some(())
    }

    /// Adds the tokens under `node`. Those that touch become one, but for commas.
    fn tokens(&self, node: Node, tokens: &mut Vec<Span>) {
        if is_among(GROUPS, node.kind()) {
            return children(node).into_iter().for_each(|child| self.tokens(child, tokens));
        }
        let text = &self.source[node.byte_range()];
        let (start, text) = (node.end_byte() - text.trim_start().len(), text.trim());
        match tokens.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if last.end == start && text != "," && &self.source[last.clone()] != "," => {
                last.end += text.len()
            }
            _ => tokens.push(start..start + text.len()),
        }
    }

    fn simple(&self, tokens: &[Span], span: &Span) -> Option<Simple> {
        let text = |span: &Span| &self.source[span.clone()];
        let is_blank = |pair: &[Span]| {
            let gap = text(&(pair[0].end..pair[1].start)).replace("\r\n", "\n");
            gap.replace(" `\n", " ").trim_matches(BLANK).is_empty()
        };
        if !is_command_name(text(&tokens[0])) || !tokens.windows(2).all(is_blank) {
            return None;
        }
        let word = |span: Span| Some(Word { pieces: vec![literal(text(&span))?], span });
        let (mut words, mut redirects) = (Vec::<Word>::new(), Vec::<Redirect>::new());
        let mut tokens = tokens.iter().cloned().peekable();
        while let Some(token) = tokens.next() {
            let after = |length: usize| token.start + length..token.end;
            if let Some((length, fd, kind)) = redirect_operator(text(&token)) {
                let rest = Some(after(length)).filter(|rest| !rest.is_empty());
                let rest = rest.or_else(|| tokens.next())?;
                let target = match text(&rest) {
                    null if null.eq_ignore_ascii_case("$null") => {
                        let piece = Piece::Text { text: "/dev/null".to_owned(), quoted: true };
                        Word { pieces: vec![piece], span: rest }
                    }
                    flag if flag.starts_with('-') => return None,
                    _ => word(rest)?,
                };
                redirects.iter().all(|earlier| earlier.fd != fd).then_some(())?;
                redirects.push(Redirect { span: token.start..target.span.end, fd, kind, target });
                continue;
            }
            let parameter = text(&token).split_once(':').filter(|(name, _)| is_parameter(name));
            let length = parameter.map_or(0, |(name, _)| name.len() + 1);
            if length > 0 {
                let span = token.start..token.start + length;
                let piece = Piece::Text { text: text(&span).to_owned(), quoted: false };
                words.push(Word { pieces: vec![piece], span });
            }
            let mut list = word(after(length))?;
            while tokens.next_if(|next| text(next) == ",").is_some() {
                let item = word(tokens.next().filter(|item| !text(item).starts_with('-'))?)?;
                list.span.end = item.span.end;
                list.pieces.extend(item.pieces);
            }
            let is_value = length > 0 || list.pieces.len() > 1;
            if is_value && (words.is_empty() || text(&list.span).starts_with('-')) {
                return None;
            }
            words.push(list);
        }
        let (assignments, declarations) = (Vec::new(), Vec::new());
        Some(Simple { span: span.clone(), assignments, words, declarations, redirects })
    }
}

fn children(node: Node) -> Vec<Node> {
    node.children(&mut node.walk()).filter(|child| child.kind() != "comment").collect()
}

fn is_among(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed.eq_ignore_ascii_case(word))
}

/// A path may name a PowerShell script, which can change the shell, and `cd..` is a function.
fn is_command_name(name: &str) -> bool {
    let is_plain =
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && is_alphanumeric_or("-_.", name);
    let is_script = name.ends_with('.') || name.to_ascii_lowercase().ends_with(".ps1");
    name == "?" || is_plain && !is_script && !is_among(KEYWORDS, name)
}

/// Whether a word without quotes is `-Name`.
pub fn is_parameter(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|name| {
        name.starts_with(|c: char| c.is_ascii_alphabetic()) && is_alphanumeric_or("-_=", name)
    })
}

/// The length, stream and kind of the redirect that `text` starts with.
fn redirect_operator(text: &str) -> Option<(usize, i32, RedirectKind)> {
    let (stream, rest) = text.split_once('>')?;
    let fd = match stream {
        "" | "1" | "*" => 1,
        "2" | "3" | "4" | "5" | "6" => stream.parse().ok()?,
        _ => return None,
    };
    Some(match rest {
        "&1" if fd > 1 => (stream.len() + 2, fd, RedirectKind::Duplicate),
        _ if rest.starts_with('>') => (stream.len() + 2, fd, RedirectKind::Append),
        _ => (stream.len() + 1, fd, RedirectKind::Write),
    })
}

/// A bare word, a string in which nothing expands, or `--option="string"`.
fn literal(text: &str) -> Option<Piece> {
    let (bare, string) = text.split_at(text.find(['\'', '"']).unwrap_or(text.len()));
    let is_plain = bare.chars().all(|c| c.is_alphanumeric() || "-_./\\:=+*?~%^!@".contains(c));
    // PowerShell splits `-a.b` in two.
    let is_whole = match bare.strip_prefix('-') {
        Some(rest) if rest.starts_with('-') => !bare.starts_with("--%"),
        Some(rest) => is_parameter(bare) || rest.chars().all(|c| c.is_ascii_digit()),
        None => !bare.starts_with('@'),
    };
    (is_plain && is_whole && !text.is_empty()).then_some(())?;
    let Some(quote) = string.get(..1) else {
        return Some(Piece::Text { text: bare.to_owned(), quoted: false });
    };
    let (inner, doubled) = (string[1..].strip_suffix(quote)?, quote.repeat(2));
    let is_literal = !inner.replace(&doubled, "").contains(quote)
        && (quote == "'" || !inner.contains(['$', '`']))
        && (bare.is_empty() || bare.starts_with("--") && bare.contains('='));
    let text = bare.to_owned() + &inner.replace(&doubled, quote);
    is_literal.then_some(Piece::Text { text, quoted: true })
}
