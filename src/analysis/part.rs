//! What the analysis yields: the parts of a line, each with its effects.

use std::path::PathBuf;

use crate::catalog::{Entry, Traits};
use crate::effect::{Cause, Effect, Kind, Span};

/// One command of a line. A wrapped or substituted command is a part of its own.
#[derive(Clone, Default)]
pub struct Part {
    /// As written, with its assignments and redirects. The spans below are within it.
    pub text: String,
    /// Where the part is in the line. For text that was put together, the word that it came from.
    pub span: Span,
    /// Whether `text` is exactly what the line holds at `span`.
    pub verbatim: bool,
    /// The index of the part that this one is nested in.
    pub parent: Option<usize>,
    pub program: Option<Span>,
    /// Whether the program is named by a path, and is not an installed tool: `x/bin/git`.
    pub runs_own_file: bool,
    /// The program and its arguments.
    pub words: Vec<Span>,
    /// The words that a generic pattern may stand in for.
    pub operands: Vec<Span>,
    /// The words that are a message or a title.
    pub free_text: Vec<Span>,
    /// Whether earlier parts decide what this one acts on, through `cd`, a variable or its input.
    pub steered: bool,
    /// Each way that it runs: several in a loop, and those in the scripts that it starts.
    pub calls: Vec<Call>,
    /// The files whose content the effects were read from.
    pub scripts: Vec<PathBuf>,
    /// Never empty.
    pub effects: Vec<Effect>,
}

/// A program being started, after expansion.
#[derive(Clone, Default, PartialEq)]
pub struct Call {
    /// The program without its folder, then its arguments.
    pub words: Vec<String>,
    /// In a script, the words that came from a glob, by their index, each with that glob.
    pub globs: Vec<(usize, String)>,
    /// The program and the subcommands that the catalog knows, with aliases resolved.
    pub names: Vec<String>,
    pub entry: Option<&'static Entry>,
    pub traits: Traits,
    pub flags: Vec<&'static str>,
    pub operands: Vec<String>,
    pub cwd: Option<PathBuf>,
    /// Whether it was found in an existing script or recipe.
    pub in_file: bool,
    /// It runs on another machine or in a container.
    pub is_elsewhere: bool,
    /// Whether it runs on this machine, with no word that is computed.
    pub is_certain: bool,
}

impl Call {
    /// Whether `flag` is surely given, and is not the value of another.
    pub fn has_flag(&self, flag: &str) -> bool {
        let mut pairs = self.words.windows(2).take_while(|pair| pair[1] != "--");
        self.flags.contains(&flag)
            || pairs.any(|pair| pair[1] == flag && !self.flags.contains(&&*pair[0]))
    }

    /// Counts a flag that the catalog does not list too, with a value or in a cluster.
    pub fn may_have_flag(&self, flag: &str) -> bool {
        let is_it = |word: &String| {
            let is_cluster = flag.len() == 2 && word.starts_with('-') && !word.starts_with("--");
            word.split('=').next() == Some(flag) || is_cluster && word.contains(&flag[1..])
        };
        self.flags.contains(&flag) || self.words[1..].iter().any(is_it)
    }

    pub fn is_recursive_rm(&self) -> bool {
        self.names == ["rm"]
            && self.flags.iter().any(|it| matches!(*it, "-r" | "-R" | "--recursive"))
    }
}

impl Part {
    pub(super) fn opaque(line: &str, why: &str) -> Part {
        let (text, span) = (line.to_owned(), 0..line.len());
        let effect = Effect { cause: Cause::Word(span.clone()), ..Effect::told(Kind::Opaque, why) };
        Part { text, span, verbatim: true, effects: vec![effect], ..Part::default() }
    }

    /// Where an effect's cause is in the line.
    pub fn line_span(&self, cause: &Cause) -> Span {
        match cause.span().filter(|_| self.verbatim) {
            Some(word) => self.span.start + word.start..self.span.start + word.end,
            None => self.span.clone(),
        }
    }

    /// The calls that the part's own text makes, and not a script that it starts.
    pub fn own_calls(&self) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(|call| !call.in_file)
    }

    /// The program and subcommands: "git push".
    pub fn name(&self) -> Option<String> {
        self.own_calls().next().map(|call| call.names.join(" "))
    }
}
