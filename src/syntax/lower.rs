//! Turns rable's nodes into our tree, refusing the few constructs that rable reads unlike bash.

use std::rc::Rc;

use rable::{CasePattern, ListItem, ListOperator, Node, NodeKind};

use super::pieces::{self, WordReader};
use super::tree::*;
use super::{MOST_NESTING, too_deep};
use crate::effect::Span;

type Result<T> = std::result::Result<T, String>;

const DECLARING: [&str; 5] = ["export", "declare", "typeset", "local", "readonly"];

/// Where rable takes one of these for a program, bash does not.
const KEYWORDS: [&str; 12] =
    ["!", "{", "[[", "if", "for", "while", "until", "case", "select", "function", "coproc", "--"];
const MISREAD_KEYWORD: &str = "has a keyword where it cannot be read";

/// The commands of `nodes`, which were parsed from `source[start..]`.
pub fn script(source: &str, start: usize, nodes: &[Node], reader: &mut WordReader) -> Command {
    let text = &source[start..];
    let mut lowering = Lowering {
        source,
        start,
        bytes: (!text.is_ascii()).then(|| text.char_indices().map(|(at, _)| at).collect()),
        cursor: start,
        depth: 0,
        delimiters: Vec::new(),
        heredocs_are_filled: true,
        reader,
    };
    Command::Sequence(nodes.iter().map(|node| lowering.command(node)).collect())
}

struct Lowering<'a> {
    source: &'a str,
    start: usize,
    /// The byte offset of each character, which is what rable counts; `None` when they are the same.
    bytes: Option<Vec<usize>>,
    /// The end of the last word, from which words without a span are looked for.
    cursor: usize,
    depth: usize,
    /// Here-document delimiters that have been checked.
    delimiters: Vec<String>,
    /// rable leaves out, and then misplaces, the text of here-documents in a few compound commands.
    heredocs_are_filled: bool,
    reader: &'a mut WordReader,
}

impl Lowering<'_> {
    fn byte(&self, character: usize) -> usize {
        let byte =
            self.bytes.as_ref().map_or(Some(character), |bytes| bytes.get(character).copied());
        byte.map_or(usize::MAX, |byte| self.start + byte).min(self.source.len())
    }

    fn span(&self, node: &Node) -> Span {
        self.byte(node.span.start)..self.byte(node.span.end.max(node.span.start))
    }

    fn command(&mut self, node: &Node) -> Command {
        self.depth += 1;
        let lowered = if self.depth > MOST_NESTING { Err(too_deep()) } else { self.lower(node) };
        self.depth -= 1;
        lowered.unwrap_or_else(|why| Command::Unreadable { span: self.span(node), why })
    }

    fn boxed(&mut self, node: &Node) -> Box<Command> {
        Box::new(self.command(node))
    }

    fn lower(&mut self, node: &Node) -> Result<Command> {
        let span = self.span(node);
        self.cursor = span.start;
        let filled = self.heredocs_are_filled;
        let (body, redirects): (_, &[Node]) = match &node.kind {
            NodeKind::Command { assignments, words, redirects } => {
                return self.simple(span, assignments.iter().chain(words), redirects);
            }
            NodeKind::List { items } => (self.list(items), &[]),
            NodeKind::Pipeline { commands, .. } => {
                // `|&` after a compound command leaves a bare redirect among the stages.
                let stages = commands
                    .iter()
                    .filter(|stage| !matches!(stage.kind, NodeKind::Redirect { .. }));
                (Command::Pipeline(stages.map(|stage| self.command(stage)).collect()), &[])
            }
            NodeKind::Negation { pipeline } => (Command::Not(self.boxed(pipeline)), &[]),
            NodeKind::Time { pipeline, .. } => {
                if matches!(
                    self.source[self.span(pipeline)].split_whitespace().next(),
                    Some("time" | "--")
                ) {
                    return Err(MISREAD_KEYWORD.into());
                }
                (Command::Timed(self.boxed(pipeline)), &[])
            }
            NodeKind::Subshell { body, redirects } => {
                (Command::Subshell(self.boxed(body)), redirects)
            }
            NodeKind::BraceGroup { body, redirects } => (self.command(body), redirects),
            NodeKind::If { condition, then_body, else_body, redirects } => {
                let (condition, then) = (self.boxed(condition), self.boxed(then_body));
                let otherwise = Box::new(self.optional(else_body.as_deref()));
                (Command::If { condition, then, otherwise }, redirects)
            }
            NodeKind::While { condition, body, redirects }
            | NodeKind::Until { condition, body, redirects } => {
                let is_while = matches!(node.kind, NodeKind::While { .. });
                let continues_on = if is_while { Status::Success } else { Status::Failure };
                let (condition, body) = (self.boxed(condition), self.boxed(body));
                (Command::Loop { condition, continues_on, body }, redirects)
            }
            NodeKind::For { var, words, body, redirects } => {
                (self.for_loop(span.start, var, words.as_deref(), body)?, redirects)
            }
            NodeKind::ForArith { init, cond, incr, body, redirects } => {
                self.heredocs_are_filled = false;
                let (init, condition, step) =
                    (self.arithmetic(init)?, self.arithmetic(cond)?, self.arithmetic(incr)?);
                let body = Box::new(Command::Sequence(vec![self.command(body), step]));
                let (condition, continues_on) = (Box::new(condition), Status::Success);
                let repeat = Command::Loop { condition, continues_on, body };
                (Command::Sequence(vec![init, repeat]), redirects)
            }
            NodeKind::Case { word, patterns, redirects } => {
                (self.case(span.start, word, patterns)?, redirects)
            }
            NodeKind::Function { name, body } => {
                let body = Rc::new(self.command(body));
                (Command::Function { span: span.clone(), name: name.clone(), body }, &[])
            }
            NodeKind::ArithmeticCommand { raw_content, redirects, .. } => {
                self.heredocs_are_filled = false;
                (self.arithmetic(raw_content)?, redirects)
            }
            NodeKind::ConditionalExpr { body, redirects } => {
                self.heredocs_are_filled = false;
                (Command::Test { span: span.clone(), operands: self.test(body)? }, redirects)
            }
            NodeKind::Select { body, .. } | NodeKind::Coproc { command: body, .. } => {
                let why = "uses select or coproc".to_owned();
                let unreadable = Command::Unreadable { span: span.clone(), why };
                (Command::Sequence(vec![unreadable, self.command(body)]), &[])
            }
            _ => return Err("has a syntax error: a command is missing".into()),
        };
        let redirects = self.redirects(redirects);
        self.heredocs_are_filled = filled;
        Ok(match redirects? {
            redirects if redirects.is_empty() => body,
            redirects => Command::Redirected { span, body: Box::new(body), redirects },
        })
    }

    fn optional(&mut self, node: Option<&Node>) -> Command {
        let node = node.filter(|node| node.kind != NodeKind::Empty);
        node.map_or(Command::Sequence(Vec::new()), |node| self.command(node))
    }

    /// rable nests a list to the left, one level for each command.
    fn list(&mut self, items: &[ListItem]) -> Command {
        let mut flat = Vec::new();
        let mut pending: Vec<_> =
            items.iter().rev().map(|item| (&item.command, item.operator)).collect();
        while let Some((node, operator)) = pending.pop() {
            let NodeKind::List { items } = &node.kind else {
                flat.push((node, operator));
                continue;
            };
            let outer = [operator].into_iter().chain(std::iter::repeat(None));
            let items = items.iter().rev().zip(outer);
            pending.extend(items.map(|(item, outer)| (&item.command, item.operator.or(outer))));
        }
        let is_link = |operator| matches!(operator, Some(ListOperator::And | ListOperator::Or));
        let chains = flat.split_inclusive(|&(_, operator)| !is_link(operator));
        Command::Sequence(chains.map(|chain| self.chain(chain)).collect())
    }

    fn chain(&mut self, chain: &[(&Node, Option<ListOperator>)]) -> Command {
        let mut command = self.command(chain[0].0);
        let link = |pair: &[(&Node, Option<ListOperator>)]| {
            let is_and = pair[0].1 == Some(ListOperator::And);
            let outcome = if is_and { Status::Success } else { Status::Failure };
            (outcome, self.command(pair[1].0))
        };
        let rest: Vec<_> = chain.windows(2).map(link).collect();
        if !rest.is_empty() {
            command = Command::Chain(Box::new(command), rest);
        }
        match chain[chain.len() - 1].1 {
            Some(ListOperator::Background) => Command::Background(Box::new(command)),
            _ => command,
        }
    }

    fn for_loop(
        &mut self,
        start: usize,
        name: &str,
        words: Option<&[Node]>,
        body: &Node,
    ) -> Result<Command> {
        let all_arguments = || Word { span: start..start, pieces: vec![pieces::all_arguments()] };
        self.locate(name);
        let words = match words {
            Some(words) => words.iter().map(|word| self.loose_word(word)).collect::<Result<_>>()?,
            None => vec![all_arguments()],
        };
        let head = start..self.cursor;
        Ok(Command::For { head, name: name.to_owned(), words, body: self.boxed(body) })
    }

    fn case(&mut self, start: usize, subject: &Node, patterns: &[CasePattern]) -> Result<Command> {
        let subject = self.loose_word(subject)?;
        let head = start..self.cursor;
        let mut arms = Vec::new();
        for arm in patterns {
            let patterns = arm
                .patterns
                .iter()
                .map(|pattern| self.loose_word(pattern))
                .collect::<Result<_>>()?;
            arms.push((patterns, self.optional(arm.body.as_ref())));
        }
        let falls_through = patterns.iter().any(|arm| arm.terminator.contains('&'));
        Ok(Command::Case { head, subject, arms, falls_through })
    }

    fn test(&mut self, expression: &Node) -> Result<Vec<(String, Word)>> {
        let (mut operands, mut pending) = (Vec::new(), vec![expression]);
        while let Some(node) = pending.pop() {
            match &node.kind {
                NodeKind::CondAnd { left, right } | NodeKind::CondOr { left, right } => {
                    pending.extend([&**right, left])
                }
                NodeKind::CondNot { operand: inner } | NodeKind::CondParen { inner } => {
                    pending.push(inner)
                }
                NodeKind::UnaryTest { op, operand } => {
                    operands.push((op.clone(), self.operand(operand)?))
                }
                NodeKind::BinaryTest { op, left, right } => {
                    let (left, right) = (self.operand(left)?, self.operand(right)?);
                    operands.extend([(op.clone(), left), (op.clone(), right)]);
                }
                _ => return Err("has a test that cannot be read".into()),
            }
        }
        Ok(operands)
    }

    fn arithmetic(&mut self, expression: &str) -> Result<Command> {
        let span = self.locate(expression);
        Ok(Command::Arithmetic(self.reader.document(expression, span)?))
    }

    fn simple<'n>(
        &mut self,
        span: Span,
        nodes: impl Iterator<Item = &'n Node>,
        redirects: &[Node],
    ) -> Result<Command> {
        let mut simple = Simple {
            span,
            assignments: vec![],
            words: vec![],
            declarations: vec![],
            redirects: vec![],
        };
        let mut declares = false;
        for node in nodes {
            let text = word_text(node)?;
            let span = self.extent(self.byte(node.span.start), text)?;
            if span.start == simple.span.start && KEYWORDS.contains(&text) {
                return Err(MISREAD_KEYWORD.into());
            }
            simple.span.end = simple.span.end.max(span.end);
            let may_assign = simple.words.is_empty() || declares;
            match may_assign
                .then(|| self.reader.assignment(text, span.clone()))
                .transpose()?
                .flatten()
            {
                Some(assignment) if declares => simple.declarations.push(assignment),
                Some(assignment) => simple.assignments.push(assignment),
                None => {
                    declares |= simple.words.is_empty() && DECLARING.contains(&text);
                    simple.words.push(self.reader.word(text, span)?);
                }
            }
        }
        simple.redirects = self.redirects(redirects)?;
        self.cursor = simple.span.end;
        Ok(Command::Simple(simple))
    }

    /// The span of the word `text` that starts at `start`, where line continuations may break it up.
    fn extent(&self, start: usize, text: &str) -> Result<Span> {
        if self.source[start..].starts_with(text) {
            return Ok(start..start + text.len());
        }
        let mut rest = &self.source.as_bytes()[start..];
        let mut wanted = text.as_bytes();
        // rable drops the comments in an array, and leaves one space between its elements.
        let is_array = text.split_once('=').is_some_and(|(_, value)| value.starts_with('('))
            && !text.contains("$((");
        let is_blank = |byte: &u8| b" \t\n".contains(byte);
        while let [byte, later @ ..] = wanted {
            if rest.starts_with(b"\\\n") && !wanted.starts_with(b"\\\n") {
                rest = &rest[2..];
            } else if rest.first() == Some(byte) {
                (rest, wanted) = (&rest[1..], later);
            } else if is_array && rest.first().is_some_and(is_blank) {
                (rest, wanted) = (&rest[1..], if *byte == b' ' { later } else { wanted });
            } else if is_array
                && rest.starts_with(b"#")
                && self.source[..self.source.len() - rest.len()].ends_with([' ', '\t', '\n', '('])
            {
                rest = &rest[rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())..];
            } else {
                return Err("has a word that cannot be read exactly".into());
            }
        }
        Ok(start..self.source.len() - rest.len())
    }

    /// The span of `text`, for which rable gives none.
    fn locate(&mut self, text: &str) -> Span {
        // Text that rable has altered is nowhere, so the search is kept short.
        const REACH: usize = 4096;
        let end = self.source.floor_char_boundary(self.cursor + text.len() + REACH);
        let found = self.source[self.cursor..end].find(text).map(|at| self.cursor + at);
        let span = found.map_or(self.cursor..self.cursor, |start| start..start + text.len());
        self.cursor = span.end;
        span
    }

    fn loose_word(&mut self, node: &Node) -> Result<Word> {
        let (text, span) = self.locate_word(node)?;
        self.reader.word(text, span)
    }

    fn operand(&mut self, node: &Node) -> Result<Word> {
        let (text, span) = self.locate_word(node)?;
        self.reader.operand(text, span)
    }

    fn locate_word<'n>(&mut self, node: &'n Node) -> Result<(&'n str, Span)> {
        let text = word_text(node)?;
        // rable takes any token where it expects a word, and drops comments inside `$((…))`.
        let is_operator = text.trim_matches(['&', '|', ';', '<', '>', '\n']).is_empty();
        if is_operator || text.contains("$((") && text.contains('\n') {
            return Err("has a syntax error: a word is missing".into());
        }
        Ok((text, self.locate(text)))
    }

    fn redirects(&mut self, nodes: &[Node]) -> Result<Vec<Redirect>> {
        nodes.iter().map(|node| self.redirect(node)).collect()
    }

    fn redirect(&mut self, node: &Node) -> Result<Redirect> {
        let span = self.span(node);
        let (kind, fd, reads, target) = match &node.kind {
            NodeKind::HereDoc { delimiter, content, quoted, fd, .. } => {
                self.check_heredoc(&span, delimiter)?;
                let target = match quoted {
                    true => pieces::literal(content, span.clone()),
                    false => {
                        self.cursor = span.end;
                        let body = self.locate(content);
                        Word { span: span.clone(), ..self.reader.document(content, body)? }
                    }
                };
                (RedirectKind::Text, *fd, true, target)
            }
            NodeKind::Redirect { op, target, fd, varfd: None } => {
                self.cursor = span.start;
                let written = &self.source[span.clone()];
                let mut target = match op.as_str() {
                    ">&-" => pieces::literal("-", span.clone()),
                    ">&" if span.is_empty() => pieces::literal("1", span.clone()),
                    // rable drops the dash of `>&name-`, which is a file.
                    ">&" if written.ends_with('-') => return Err("moves a file descriptor".into()),
                    _ => self.loose_word(target)?,
                };
                let kind = match op.as_str() {
                    "<" => RedirectKind::Read,
                    ">" | ">|" | "&>" | "<>" => RedirectKind::Write,
                    ">>" | "&>>" => RedirectKind::Append,
                    ">&" | "<&" | ">&-" => RedirectKind::Duplicate,
                    "<<<" => RedirectKind::Text,
                    _ => return Err(format!("uses the redirect {op}")),
                };
                if kind == RedirectKind::Text {
                    target.pieces.push(Piece::Text { text: "\n".into(), quoted: true });
                }
                (kind, *fd, written.starts_with('<'), target)
            }
            _ => return Err("keeps a file descriptor in a variable".into()),
        };
        Ok(Redirect { span, fd: if fd < 0 { i32::from(!reads) } else { fd }, kind, target })
    }

    fn check_heredoc(&mut self, operator: &Span, delimiter: &str) -> Result<()> {
        const MOST_DELIMITERS: usize = 64;
        let written = &self.source[operator.clone()];
        let oddly_quoted = written.contains(['$', '`', '\n', '[', '('])
            || written.contains('"') && written.contains('\\');
        let mut doubtful =
            oddly_quoted || !self.heredocs_are_filled || self.delimiters.len() > MOST_DELIMITERS;
        if !doubtful && !self.delimiters.iter().any(|known| known == delimiter) {
            // rable lets blanks follow the closing delimiter; bash reads on.
            let is_near_miss = |rest: &str| !rest.is_empty() && rest.trim().is_empty();
            doubtful = pieces::lines_after(&self.source[self.start..], delimiter, is_near_miss);
            self.delimiters.extend((!doubtful).then(|| delimiter.to_owned()));
        }
        if doubtful { Err("has a here-document whose end is in doubt".into()) } else { Ok(()) }
    }
}

fn word_text(node: &Node) -> Result<&str> {
    match &node.kind {
        NodeKind::Word { value, .. } | NodeKind::CondTerm { value, .. } => Ok(value),
        _ => Err("has a word that cannot be read".into()),
    }
}
