//! Redirects: the files that they open, and what a command's input and output become.

use std::path::PathBuf;

use crate::analysis::analyzer::Analyzer;
use crate::analysis::files::changes::Content;
use crate::analysis::known::{Arg, Flow, Input, Known, State, Value, merge};
use crate::catalog::Role;
use crate::effect::{Action, Kind, Span};
use crate::syntax::{Redirect, RedirectKind};
use crate::text::is_digits;

#[derive(Default)]
struct Plumbing {
    input: Option<Input>,
    /// Standard output no longer goes where it did.
    diverted: bool,
    /// Other output is mixed into standard output.
    mixed: bool,
    /// A file is opened, which may fail and leave the command undone.
    may_fail: bool,
    files: Vec<Written>,
}

struct Written {
    path: PathBuf,
    appends: bool,
    /// Whether it gets standard output alone.
    is_output: bool,
    word: Arg,
}

impl Analyzer<'_> {
    pub fn redirected(
        &mut self,
        redirects: &[Redirect],
        mut state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        if redirects.is_empty() {
            return work(self, state);
        }
        let plumbing = self.open_all(redirects, &mut state);
        let (flow, filled) = self.plumb(plumbing, state, work);
        self.fill_all(filled);
        flow
    }

    /// The redirects of a compound command are a part of their own.
    pub fn redirected_compound(
        &mut self,
        span: &Span,
        redirects: &[Redirect],
        mut state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> Flow {
        let fed_from = self.changes.sources.len();
        let mut plumbing = self.in_part(span.clone(), |this| this.open_all(redirects, &mut state));
        plumbing.input = plumbing.input.map(Input::shared);
        let (flow, filled) = self.plumb(plumbing, state, work);
        self.in_part(span.clone(), |this| {
            this.scope.fed_from = fed_from;
            this.fill_all(filled)
        });
        flow
    }

    /// The redirects of `exec`, which change what later commands read and where they print.
    pub fn lasting_redirects(&mut self, redirects: &[Redirect]) {
        self.print(Value::unknown());
        let counts_on_input = self.scope.input.value().known != Known::Not;
        if let Some(redirect) =
            redirects.iter().find(|redirect| redirect.fd == 0 && counts_on_input)
        {
            self.opaque("changes the input of the commands after it", &redirect.span);
        }
    }

    /// Also returns each file that is written, with what it gets.
    fn plumb(
        &mut self,
        plumbing: Plumbing,
        state: State,
        work: impl FnOnce(&mut Self, State) -> Flow,
    ) -> (Flow, Vec<(Written, Value)>) {
        let undone = plumbing.may_fail.then(|| state.clone());
        let (mut flow, output) = self.capture(|this| {
            this.scope.input = plumbing.input.unwrap_or_else(|| this.scope.input.clone());
            work(this, state)
        });
        let output =
            if plumbing.mixed && output.as_exact() != Some("") { Value::unknown() } else { output };
        let with_content = |file: Written| {
            let content = if file.is_output { output.clone() } else { Value::unknown() };
            (file, content)
        };
        let filled = plumbing.files.into_iter().map(with_content).collect();
        if plumbing.mixed || !plumbing.diverted {
            self.scoped(|this| {
                this.scope.conditional |= plumbing.may_fail;
                this.print(output);
            });
        }
        merge(&mut flow.failed, undone);
        (flow, filled)
    }

    fn fill_all(&mut self, filled: Vec<(Written, Value)>) {
        let was_redirecting = std::mem::replace(&mut self.scope.redirecting, true);
        for (Written { path, appends, word, .. }, content) in filled {
            self.budget.afford(self.changes.contents_of(&path).len() / 16);
            if !appends {
                self.files().judge_filling(&path, &content, &word);
            }
            let content = if appends { Content::Appended(content) } else { Content::Text(content) };
            self.files().note_written(path, content);
        }
        self.scope.redirecting = was_redirecting;
    }

    fn open_all(&mut self, redirects: &[Redirect], state: &mut State) -> Plumbing {
        let mut plumbing = Plumbing::default();
        for redirect in redirects {
            self.doubt_redirect_in_zsh(redirect, state);
            if redirect.kind == RedirectKind::Text {
                let text = self.expand_whole(&redirect.target.pieces, &redirect.span, state);
                plumbing.input =
                    (redirect.fd == 0).then_some(Input::Text(text.into())).or(plumbing.input);
                continue;
            }
            for target in self.expand_words(std::slice::from_ref(&redirect.target), state) {
                let target = Arg { span: redirect.span.clone(), ..target };
                self.open(redirect, &target, state, &mut plumbing);
            }
        }
        // zsh joins all of a command's inputs, and copies its output to each place, a pipe included.
        let inputs = redirects.iter().filter(|redirect| redirect.fd == 0).count()
            + usize::from(matches!(self.scope.input, Input::Pipe(_)));
        let is_known = plumbing.input.as_ref().is_some_and(|it| !matches!(it, Input::Unknown));
        if inputs > 1 && is_known && state.is_zsh() {
            plumbing.input = Some(Input::Unknown);
        }
        let outputs = redirects.iter().filter(|redirect| redirect.fd == 1).count();
        plumbing.mixed |= self.scope.piped && outputs > 0 && !plumbing.mixed && state.is_zsh();
        plumbing
    }

    fn open(&mut self, redirect: &Redirect, target: &Arg, state: &State, plumbing: &mut Plumbing) {
        let (text, fd) = (target.text(), redirect.fd);
        let is_output = fd == 1 || fd == 2;
        plumbing.diverted |= fd == 1;
        if redirect.kind == RedirectKind::Duplicate
            && target.value.as_code().is_some_and(|text| text == "-" || is_digits(text))
        {
            let stays_output = matches!(target.as_exact(), Some("1" | "2" | "-"));
            self.changes.streams_moved |= is_output && !stays_output;
            plumbing.mixed |= text == "1" || !stays_output;
            plumbing.may_fail |= !stays_output;
            plumbing.input = (fd == 0).then_some(Input::Unknown).or(plumbing.input.take());
            return;
        }
        plumbing.may_fail |= text != "/dev/null";
        plumbing.mixed |= text == "/dev/stdout" || text == "/dev/fd/1";
        if let Some(address) = text.strip_prefix("/dev/tcp/").or(text.strip_prefix("/dev/udp/")) {
            let address = target.with_text(address);
            self.files().connect(Kind::Network, Action::Connect, &address, &target.span);
            plumbing.input = Some(Input::Unknown);
            return;
        }
        // To a redirect, `-` is a file like any other.
        let target = &if text == "-" { target.with_text("./-") } else { target.clone() };
        if redirect.kind == RedirectKind::Read {
            self.changes.streams_moved |= is_output;
            self.files().access(Role::Read, target, state);
            if fd == 0 {
                plumbing.input = Some(self.input_from(target));
            }
            return;
        }
        let appends = redirect.kind == RedirectKind::Append;
        let written = self.scoped(|this| {
            this.scope.redirecting = true;
            this.files().access(if appends { Role::Create } else { Role::Write }, target, state)
        });
        if fd == 0 {
            // `<>` reads as well.
            self.files().access(Role::Read, target, state);
            plumbing.input = Some(Input::Unknown);
        }
        let (is_output, word) = (fd == 1, target.clone());
        plumbing.files.extend(written.map(|path| Written { path, appends, is_output, word }));
    }
}
