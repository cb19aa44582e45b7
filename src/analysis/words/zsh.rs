//! Where zsh reads bash's syntax in another way. Such text is followed as zsh would run it, or is `opaque`.
//!
//! There is one parser, bash's. What only zsh can parse, such as `*(.)` or `${(f)x}`, is a syntax error to it.

use super::expand::Field;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, FileSet, Known, Root, State, Test, Value};
use crate::catalog::{Trait, Traits, names};
use crate::effect::Span;
use crate::syntax::{Parameter, Piece, Redirect, RedirectKind, Simple, Word};
use crate::text::{is_digits, is_name, is_name_char};

fn bare_start(word: &Word) -> &str {
    match word.pieces.first() {
        Some(Piece::Text { text, quoted: false }) => text,
        _ => "",
    }
}

impl Analyzer<'_> {
    /// Reports `opaque` if the text `differs`, and zsh runs it.
    pub fn doubt_in_zsh(&mut self, differs: bool, what: &str, cause: &Span, state: &State) {
        if differs && state.is_zsh() {
            self.opaque(format!("has {what}, which zsh reads in its own way"), cause);
        }
    }

    pub fn doubt_setting_in_zsh(&mut self, name: &str, span: &Span, state: &State) {
        if state.may_be_zsh() && names::steers_zsh(name) {
            self.doubt_in_zsh(true, &format!("a change to ${name}"), span, state);
        }
    }

    /// `{rm -r a}` is a group to zsh, and `1=a` an assignment.
    pub fn doubt_command_in_zsh(&mut self, command: &Simple, state: &State) {
        let Some(first) = command.words.first().filter(|_| state.may_be_zsh()) else { return };
        let start = bare_start(first);
        let assigns = start
            .split_once(['=', '['])
            .is_some_and(|(name, _)| is_digits(name.trim_end_matches('+')));
        self.doubt_in_zsh(start.starts_with('{') || assigns, "a first word", &first.span, state);
        let closes = |word: &&Word| {
            matches!(word.pieces.last(), Some(Piece::Text { text, quoted: false }) if text.ends_with('}'))
                && {
                    let written = self.scope.frame.slice(&word.span);
                    written.matches('}').count() > written.matches('{').count()
                }
        };
        // `{name} >file` keeps the descriptor in a variable.
        let names_descriptor = |word: &Word| {
            let name = bare_start(word).strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
            !command.redirects.is_empty() && name.is_some_and(is_name)
        };
        if let Some(word) = command.words.iter().find(|word| closes(word) || names_descriptor(word))
        {
            self.doubt_in_zsh(true, "a brace", &word.span, state);
        }
    }

    /// `>! file` writes to the file, `<1-5>` is a glob, and `12>` is an argument and then `>`.
    pub fn doubt_redirect_in_zsh(&mut self, redirect: &Redirect, state: &State) {
        let start = bare_start(&redirect.target);
        let forces = !matches!(redirect.kind, RedirectKind::Read | RedirectKind::Text)
            && start.starts_with('!');
        let is_end = |end: &str| end.is_empty() || is_digits(end);
        let has_ends = start.split_once('-').is_some_and(|(from, to)| is_end(from) && is_end(to));
        let is_range = redirect.kind == RedirectKind::Read && has_ends;
        let differs = forces || is_range || redirect.fd > 9;
        self.doubt_in_zsh(differs, "a redirect", &redirect.span, state);
    }

    /// zsh's own builtins, and those that take their arguments for arithmetic, which can run commands.
    pub fn doubt_builtin_in_zsh(&mut self, name: &str, args: &[Arg], state: &State) {
        if !state.may_be_zsh() {
            return;
        }
        let rest = &args[1..];
        let differs = match name {
            "exit" | "return" | "shift" => !rest.iter().all(|arg| arg.value.is_number()),
            // In zsh these leave the loop of whatever called the function.
            "break" | "continue" => !self.scope.in_loop,
            "cd" => ["-P", "-L"].iter().all(|option| rest.iter().any(|arg| arg.text() == *option)),
            "printf" => gives_text_for_a_number(rest),
            "read" => rest.iter().any(|arg| {
                arg.text().starts_with('-')
                    && arg.text().contains(['e', 'E', 'z', 'c', 'l', 'k', 'q'])
            }),
            _ => names::is_zsh_builtin(name),
        };
        self.doubt_in_zsh(differs, &format!("`{name}`"), &args[0].span, state);
    }

    /// Whether zsh takes the start of `text` for more of the `$name` before it: `$file:h`, `$list[1]`, `$#list`.
    pub fn continues_in_zsh(
        &mut self,
        parameter: &Parameter,
        text: &str,
        span: &Span,
        state: &State,
    ) -> bool {
        const MODIFIERS: &str = "aAcefFghlPqQrsStuwWx&";
        if !parameter.is_bare || !state.may_be_zsh() {
            return false;
        }
        let subscript = text.strip_prefix('[');
        let is_index = |inside: &str| inside.chars().all(|c| "0123456789-,@*".contains(c));
        let is_plain = |rest: &str| rest.split_once(']').is_some_and(|it| is_index(it.0));
        let differs = subscript.is_some_and(|rest| !is_plain(rest));
        self.doubt_in_zsh(differs, "a subscript", span, state);
        let is_modified =
            text.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c| MODIFIERS.contains(c)));
        let is_length = parameter.name == "#"
            && text.starts_with(|c: char| c.is_alphanumeric() || "_@*?-".contains(c));
        (subscript.is_some() || is_modified || is_length) && state.is_zsh()
    }

    /// `=ls` is the path of a program, and `$empty~` is the home folder. `echo ===` is an error, and so harmless.
    pub fn doubt_start_in_zsh(
        &mut self,
        text: &str,
        is_late: bool,
        goes_on: bool,
        span: &Span,
        state: &State,
    ) {
        let differs = match text.strip_prefix('=') {
            Some("") => goes_on,
            Some(name) => name.starts_with(|c| is_name_char(c) || "./".contains(c)),
            None => is_late || goes_on && !text.contains('/'),
        };
        self.doubt_in_zsh(differs, "a word's start", span, state);
    }

    /// `$=x` splits, and `$~x` is a glob that can run commands.
    pub fn doubt_text_in_zsh(&mut self, text: &str, span: &Span, state: &State) {
        if !state.may_be_zsh() {
            return;
        }
        let is_flagged = |after: &str| {
            let name = after.trim_start_matches(['=', '~', '^', '+']);
            name.len() < after.len() && name.starts_with(|c| is_name_char(c) || "#@*".contains(c))
        };
        let written = self.scope.frame.slice(span);
        let inside = written.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let is_literal = inside.is_some_and(|it| !it.contains('\'')) || written.starts_with("<<");
        let has_flag = text.split('$').skip(1).any(is_flagged) && !is_literal;
        // In `$'…'`, zsh drops the backslash of an escape that it does not know.
        let has_escape = text.contains('\\')
            && written.split('\'').step_by(2).any(|outside| outside.ends_with('$'));
        self.doubt_in_zsh(has_flag || has_escape, "a word", span, state);
    }

    /// zsh expands variables and commands before braces, so `{1..$n}` counts and `{a,b}$list` is one list.
    pub fn doubt_braces_in_zsh(&mut self, Word { pieces, span }: &Word, state: &State) {
        let is_range = pieces.iter().any(|piece| matches!(piece, Piece::Text { text, quoted: false } if text.contains("..") && !text.contains("../")));
        let differs = |piece: &Piece| match piece {
            Piece::Text { .. } => false,
            Piece::Parameter(parameter) => {
                let is_list = matches!(&*parameter.name, "@" | "*")
                    || state.variable(&parameter.name).is_some_and(|list| list.is_array);
                is_range || is_list || !parameter.argument.is_empty()
            }
            Piece::Command { quoted, .. } => is_range || !quoted,
            _ => true,
        };
        let any_differs = state.may_be_zsh() && pieces.iter().any(differs);
        self.doubt_in_zsh(any_differs, "braces around an expansion", span, state);
    }

    /// The files that a glob with `**/` may match, at any depth. `None` if it has none, or bash runs it.
    pub fn deep_glob(&mut self, field: &Field, span: &Span, state: &State) -> Option<Value> {
        let (folders, name) = field.glob.rsplit_once('/')?;
        if !folders.split('/').any(|folder| matches!(folder, "**" | "***")) || !state.is_zsh() {
            return None;
        }
        let wild = folders.find(['*', '?', '[']).unwrap_or_default();
        let (start, rest) =
            folders.split_at(folders[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let start = Arg::exact(if start.is_empty() { "." } else { start }, span);
        let is_odd = rest.contains("..") || name == ".." || name.contains(['\\', ':']);
        let is_clear = field.value.known == Known::Exactly && !is_odd;
        let Some(real) = self.files().resolve(&start, state, true).filter(|_| is_clear) else {
            return Some(Value::unknown());
        };
        let mut traits = Traits::default();
        if !name.starts_with('.') && !rest.contains("/.") && !rest.starts_with('.') {
            traits = traits.with(Trait::SkipsHidden);
        }
        if rest != "**" {
            traits = traits.with(Trait::FollowsLinks);
        }
        let glob = if name.is_empty() { "*" } else { name }.to_owned();
        let test = Test::Name { glob, any_case: false };
        let root = Root { printed: start.text().to_owned(), real, span: span.clone() };
        Some(Value::one_of(FileSet::new(vec![root], test, traits, state)))
    }
}

/// Whether one of printf's numeric conversions may get an argument that is no number.
fn gives_text_for_a_number(args: &[Arg]) -> bool {
    let skipped = match args.first().map(Arg::text) {
        Some("-v") => 2,
        Some("--") => 1,
        _ => 0,
    };
    let Some((format, values)) = args.get(skipped..).and_then(<[_]>::split_first) else {
        return false;
    };
    let format = format.text().replace("%%", "");
    let specs = format.split('%').skip(1);
    let conversions = specs.map(|spec| spec.trim_start_matches(|c| "-+ #0123456789.".contains(c)));
    let takes_text: Vec<_> =
        conversions.map(|letter| letter.starts_with(['s', 'b', 'q', 'c'])).collect();
    let is_in_step = values.iter().all(|value| !value.splits) && !format.contains(['*', '$']);
    let mut pairs = values.iter().zip(takes_text.iter().cycle());
    takes_text.contains(&false)
        && pairs.any(|(value, &text)| !(value.value.is_number() || text && is_in_step))
}
