//! Turns a known call and its arguments into findings.

use super::arguments::Argument;
use super::calls::Purpose;
use super::{CodeReader, Provenance};
use crate::catalog::Role;
use crate::catalog::names::HOME;
use crate::effect::{Action, Kind};
use crate::languages::cursor::among;
use crate::languages::findings::Facts;
use crate::languages::lexer::{Literal, Token};
use crate::languages::{Fact, sql};

impl<'a> CodeReader<'a> {
    pub fn call(&mut self, action: Purpose, index: usize) {
        let origin = self.origins[index];
        let next = self.tokens.get(index + 1);
        // `map(os.remove, files)` calls it with arguments that the text does not show.
        let is_passed =
            !origin.parent.is_empty() && matches!(next, Token::Mark(b',') | Token::Close(_));
        let Some(arguments) = self.arguments(index).or(is_passed.then(Vec::new)) else { return };
        let Provenance { root, parent, name } = origin;
        let is_bare = root.is_empty() || parent.is_empty();
        let name = if is_bare { name.to_string() } else { format!("{root:.40}.{name}") };
        let (first, second) = (arguments.first(), arguments.get(1));
        let receiver = self.receiver(index);
        let mut returns = Provenance::default();
        match action {
            Purpose::Client => returns = origin,
            Purpose::Attribute => {
                let owner = first.map_or(returns, |first| self.named(first));
                returns = self.text(second).map_or(returns, |text| owner.member(text.head));
            }
            Purpose::Chdir => self.has_moved = true,
            Purpose::Import => {
                returns = self.text(first).map_or(returns, |text| Provenance::module(text.head))
            }
            Purpose::Wrap => returns = first.map_or(returns, |first| self.named(first)),
            Purpose::Fetch if !self.text(first).is_some_and(|text| text.head.contains("://")) => {}
            Purpose::Connect | Purpose::Send | Purpose::Fetch => {
                self.connect(action, &arguments, &name)
            }
            Purpose::Delete | Purpose::DeleteTree => {
                let role = if action == Purpose::Delete { Role::Delete } else { Role::DeleteTree };
                let takes_many = matches!(origin.root, "unlink" | "remove_tree" | "File");
                let later = arguments.iter().skip(1).filter(|_| takes_many);
                let others = later.map(|other| self.path(Some(other)));
                let own = self.path(receiver.as_ref()).or(self.path(first));
                let paths: Vec<_> = [own].into_iter().chain(others).collect();
                if let Some(path) = self.home_path(receiver.as_ref()).or(self.home_path(first)) {
                    self.found.value(role, path);
                }
                if paths == [None]
                    && let Some(argument) = first.filter(|_| self.path(receiver.as_ref()).is_none())
                {
                    if self.is_new_temp_folder(argument) {
                        return self
                            .found
                            .effect(Kind::Write, "deletes a temporary folder of its own");
                    } else if let Some(name) = self.last_name_in(argument) {
                        let text = format!("rm -rf -- \"${{CODE_VALUE}}/{name}\"");
                        return self.found.value(Role::Shell, text);
                    }
                }
                for path in paths {
                    match path {
                        Some(path) if !self.has_moved || path.starts_with('/') => {
                            self.found.value(role, path)
                        }
                        _ => {
                            let says = format!("deletes files with {name}");
                            self.found.act(Kind::Destroy, Action::Delete, says)
                        }
                    }
                }
            }
            Purpose::Open => {
                let mode = match self.option(&arguments, "mode") {
                    Some(Token::Text(mode)) => Some(mode),
                    _ => self.text(second),
                };
                match mode.map_or("", |mode| mode.head) {
                    mode if mode.contains('w') => self.touch(Role::Write, first),
                    mode if mode.contains('+') => self.touch(Role::Edit, first),
                    mode if mode.contains(['a', 'x']) => self.touch(Role::Create, first),
                    _ => {}
                }
            }
            Purpose::PerlOpen => self.perl_open(&arguments),
            Purpose::Write | Purpose::Create => {
                let is_path_method = among(origin.name, "write_text write_bytes")
                    || self.likely_path(receiver.as_ref()).is_some();
                let role = if action == Purpose::Write { Role::Write } else { Role::Create };
                self.touch(role, if is_path_method { receiver.as_ref() } else { first });
            }
            Purpose::Copy | Purpose::Move => {
                self.touch(if action == Purpose::Copy { Role::Read } else { Role::Edit }, first);
                self.touch(Role::Write, second);
                let leaves = |path: &String| {
                    ["/", "~", "..", HOME].iter().any(|start| path.starts_with(start))
                };
                let (from, to) = (self.likely_path(first), self.likely_path(second));
                let goes_out =
                    from.is_some_and(|from| !leaves(&from)) && to.is_some_and(|to| leaves(&to));
                if action == Purpose::Move && goes_out {
                    let says = format!("moves files out of the project with {name}");
                    self.found.act(Kind::Destroy, Action::Move, says);
                }
            }
            Purpose::Variable | Purpose::Environment => self.variable(first),
            Purpose::Secret => {
                self.found.effect(Kind::Secret, format!("reads credentials with {name}"))
            }
            Purpose::Kill => {
                self.found.act(Kind::System, Action::Signal, format!("ends processes with {name}"))
            }
            Purpose::Shell => self.shell(self.text(first)),
            Purpose::Start | Purpose::Spawn => self.start(action, &arguments),
            Purpose::Git => {
                let start = ["git", origin.name].map(|word| Some(word.to_owned()));
                self.found.add(Fact::Command(
                    start.into_iter().chain(arguments.iter().map(|it| self.word(it))).collect(),
                ))
            }
            // Perl's `eval { … }` only catches errors.
            Purpose::Eval if matches!(next, Token::Open(b'{', _)) => {}
            Purpose::Eval => self.found.opaque(format!("runs computed code with {name}")),
            Purpose::Sql => {
                let mut in_sql = Facts::default();
                let query = self.text(first).map_or("", |text| text.head).replace("\\n", " ");
                sql::read(&query, &mut in_sql);
                let is_loss =
                    |fact: &Fact| matches!(fact, Fact::Effect(it) if it.kind == Kind::Destroy);
                in_sql.into_facts().filter(is_loss).for_each(|fact| self.found.add(fact));
            }
        }
        if let Token::Open(b'(', close) = next
            && let Some(result) = self.origins.get_mut(close)
        {
            *result = returns;
        }
    }

    fn touch(&mut self, role: Role, path: Option<&Argument>) {
        if let Some(path) = self.likely_path(path) {
            self.found.value(role, path);
        }
    }

    fn connect(&mut self, action: Purpose, arguments: &[Argument], name: &str) {
        let changes =
            |text: Literal| among(&text.head.to_ascii_uppercase(), "POST PUT PATCH DELETE");
        let sends = action == Purpose::Send
            || self.text(arguments.first()).is_some_and(changes)
            || matches!(self.option(arguments, "method"), Some(Token::Text(method)) if changes(method))
            || self.option(arguments, "data").is_some();
        // What is computed after the host's closing slash cannot change the host.
        let names_host = |text: &Literal| {
            text.head.contains("://") && (text.is_whole || text.head.matches('/').count() > 2)
        };
        let url =
            self.text(arguments.first()).filter(names_host).and_then(|text| text.decoded_head());
        if let Some(url) = url.as_ref().filter(|_| self.is_plain_request(arguments, name)) {
            return self.found.add(Fact::Request(url.clone(), sends));
        } else if sends {
            self.found.effect(Kind::Publish, format!("sends data with {name}"));
        }
        match url {
            Some(url) => self.found.value(Role::Url, url),
            None if sends => {}
            None => self.found.effect(Kind::Network, format!("connects with {name}")),
        }
    }

    /// Whether all that could make it a DELETE, or send it elsewhere, would show in its text.
    fn is_plain_request(&self, arguments: &[Argument], name: &str) -> bool {
        let is_spelled_out = |argument: &Argument| match (
            self.tokens.get(argument.start),
            self.tokens.get(argument.start + 1),
        ) {
            (Token::Open(b'{', close), _) if matches!(self.tokens.get(close), Token::End) => false,
            (Token::Open(b'{', close), _) => !(argument.start..close).any(|at| {
                matches!((self.tokens.get(at), self.tokens.get(at + 1)), (Token::Dot, Token::Dot))
            }),
            (_, next) => matches!(next, Token::Mark(b'=' | b':')),
        };
        let has_plain_method = match self.option(arguments, "method") {
            Some(Token::Text(method)) => {
                method.is_whole && !method.head.eq_ignore_ascii_case("DELETE")
            }
            other => other.is_none(),
        };
        let detours = ["proxy", "proxies", "agent", "dispatcher", "unix", "socketPath"]
            .iter()
            .any(|it| self.option(arguments, it).is_some());
        has_plain_method
            && !detours
            && !name.ends_with("delete")
            && arguments.iter().skip(1).all(is_spelled_out)
    }

    /// Of text that is partly computed, the start may still show a known danger.
    pub fn shell(&mut self, text: Option<Literal>) {
        let is_whole = text.is_some_and(|text| text.is_whole);
        let head = text.and_then(|text| text.decoded_head()).filter(|head| !head.is_empty());
        if !is_whole || head.is_none() {
            self.found.opaque("runs a command that its code computes");
        }
        if let Some(head) = head {
            self.found.value(Role::Shell, if is_whole { head } else { head + "${CODE_VALUE}" });
        }
    }

    fn start(&mut self, action: Purpose, arguments: &[Argument]) {
        let is_option = |argument: &&Argument| {
            matches!(self.tokens.get(argument.start), Token::Open(b'{', _))
                || matches!(self.tokens.get(argument.start + 1), Token::Mark(b'=' | b':'))
        };
        let mut words = Vec::new();
        for argument in arguments.iter().take_while(|argument| !is_option(argument)) {
            words.extend(self.list(Some(argument)).unwrap_or_else(|| vec![self.word(argument)]));
        }
        let uses_shell = self
            .option(arguments, "shell")
            .is_some_and(|value| !matches!(value, Token::Name("False" | "false")));
        if action == Purpose::Start && words.len() == 1 && self.text(arguments.first()).is_some() {
            self.shell(self.text(arguments.first()));
        } else if uses_shell || words.first().is_none_or(Option::is_none) {
            let words: Option<Vec<_>> = words.into_iter().collect();
            let text = words.map(|words| words.join(" ")).filter(|text| !text.is_empty());
            self.found.value_or_opaque(Role::Shell, text, "runs a command that its code computes");
        } else {
            self.found.add(Fact::Command(words));
        }
    }

    /// One word of a command: a literal, or the interpreter that runs this code.
    pub fn word(&self, argument: &Argument) -> Option<String> {
        match [0, 1, 2].map(|offset| self.tokens.get(argument.start + offset)) {
            [Token::Name("sys"), Token::Dot, Token::Name("executable")] => Some("python".into()),
            [Token::Name("process"), Token::Dot, Token::Name("execPath")] => Some("node".into()),
            _ => self.literal(Some(argument)),
        }
    }

    fn perl_open(&mut self, arguments: &[Argument]) {
        let Some(mode) = self.text(arguments.get(1)) else { return self.shell(None) };
        let path = mode.head.trim_start_matches(['>', '<', '+', ' ']);
        let role = if mode.head.starts_with(">>") { Role::Create } else { Role::Write };
        if mode.head.contains('|') || !mode.is_whole && !mode.head.starts_with(['<', '>']) {
            self.shell(None);
        } else if mode.head.starts_with(['>', '+']) && arguments.len() > 2 {
            self.touch(role, arguments.get(2));
        } else if mode.head.starts_with(['>', '+']) && mode.is_whole {
            self.found.value(role, path);
        }
    }

    /// What the name that starts an argument stands for.
    fn named(&self, argument: &Argument) -> Provenance<'a> {
        match self.tokens.get(argument.start) {
            Token::Name(name) => self.aliases.get(name).copied().unwrap_or(Provenance::bare(name)),
            _ => Provenance::default(),
        }
    }
}
