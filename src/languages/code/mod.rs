//! Finds known calls in Python, JavaScript, Ruby, Perl and PHP, following imports and aliases.

mod arguments;
mod calls;
mod computed;
mod effects;
mod environment;
mod home;
pub mod joined;

use std::collections::HashMap;

use super::findings::Facts;
use super::lexer::{Token, Tokens, tokenize};
use crate::catalog::{Language, Role};
use calls::Purpose;

/// The ends of a dotted name, with aliases undone: `urllib.request.urlopen`.
#[derive(Clone, Copy, Default, PartialEq)]
struct Provenance<'a> {
    root: &'a str,
    parent: &'a str,
    name: &'a str,
}

impl<'a> Provenance<'a> {
    fn bare(name: &'a str) -> Self {
        Provenance { root: name, parent: "", name }
    }

    fn module(specifier: &'a str) -> Self {
        Provenance::bare(specifier.trim_start_matches("node:").trim_end_matches("/promises"))
    }

    fn member(self, name: &'a str) -> Self {
        let parent = if self.name.is_empty() { "…" } else { self.name };
        Provenance { root: self.root, parent, name }
    }
}

struct CodeReader<'a> {
    language: Language,
    code: &'a str,
    tokens: &'a Tokens<'a>,
    found: &'a mut Facts,
    /// What the expression that ends at each token stands for.
    origins: Vec<Provenance<'a>>,
    aliases: HashMap<&'a str, Provenance<'a>>,
    /// The token of the string that each name was last given.
    strings: HashMap<&'a str, usize>,
    /// The path under the home folder that each name was last given.
    home_paths: HashMap<&'a str, String>,
    /// Modules whose names were all imported.
    starred: Vec<Provenance<'a>>,
    /// For each open bracket, whether it lies in a call that prints.
    printing: Vec<bool>,
    /// The working folder has changed, so a relative path may lead anywhere.
    has_moved: bool,
}

pub fn read(language: Language, code: &str, found: &mut Facts) {
    let tokens = &tokenize(language, code);
    if let Some(at) = tokens.doubt {
        found.at = at;
        found.opaque("has code that is not understood");
    }
    let origins = vec![Provenance::default(); tokens.list.len()];
    let (aliases, strings, home_paths, starred, printing) = Default::default();
    CodeReader {
        language,
        code,
        tokens,
        found,
        origins,
        aliases,
        strings,
        home_paths,
        starred,
        printing,
        has_moved: false,
    }
    .walk();
}

fn shows_arguments(function: &str) -> bool {
    matches!(
        function,
        "print" | "pprint" | "log" | "error" | "dir" | "table" | "write" | "var_dump" | "print_r"
    ) || matches!(function, "dump" | "dumps" | "stringify" | "entries" | "values" | "str" | "repr")
}

impl<'a> CodeReader<'a> {
    fn walk(&mut self) {
        let tokens = self.tokens;
        let (mut assignment, mut import, mut module) = (None, None, None);
        for (index, &token) in tokens.list.iter().enumerate() {
            self.found.at = tokens.offsets[index];
            let (previous, next) = (tokens.before(index, 1), tokens.get(index + 1));
            match token {
                Token::End | Token::Mark(b',') => {
                    if let Some(equals) = assignment.take() {
                        self.assign(equals, index - 1);
                    }
                    // Only a JavaScript import has a line break inside its braces.
                    if token == Token::End && self.printing.is_empty() {
                        (import, module) = (None, None);
                    }
                }
                Token::Mark(b'=')
                    if self.printing.is_empty() || self.language != Language::Python =>
                {
                    assignment = Some(index)
                }
                Token::Mark(b'*') if self.starred.len() < 8 => self.starred.extend(module),
                Token::Open(..) => {
                    let prints = matches!(previous, Token::Name(name) if shows_arguments(name));
                    self.printing.push(prints || self.printing.last() == Some(&true));
                }
                Token::Close(_) => {
                    self.printing.pop();
                    // A call can give a function, as `getattr(os, 'remove')` does.
                    if matches!(next, Token::Open(b'(', _)) {
                        self.visit(index);
                    }
                }
                Token::Text(text) if text.is_command => self.shell(Some(text)),
                Token::Text(text) => {
                    match import.take().filter(|_| previous == Token::Name("from")) {
                        Some(start) => {
                            self.bind_names(start + 1..index - 1, Provenance::module(text.head))
                        }
                        None if matches!(previous, Token::Open(b'[', _))
                            && matches!(tokens.get(index + 2), Token::Open(b'(', _)) =>
                        {
                            self.origins[index + 1] =
                                self.origin_before(index, 2).member(text.head);
                        }
                        None if text.head.len() < 256
                            && text.head.contains(['.', '/', '_'])
                            && !text.head.contains([' ', '\n']) =>
                        {
                            self.found.value(Role::Argument, text.head);
                        }
                        None => {}
                    }
                }
                Token::Name("import")
                    if self.language == Language::Python
                        || !matches!(next, Token::Open(b'(', _) | Token::Dot) =>
                {
                    let is_from =
                        self.language == Language::Python && matches!(previous, Token::Name(_));
                    (import, module) = (Some(index), is_from.then(|| self.origin_before(index, 1)));
                }
                Token::Name(name) => {
                    self.origins[index] = match (previous, module) {
                        (Token::Dot, _) => self.origin_before(index, 2).member(name),
                        (Token::Name("as"), _) => self.bind(name, self.origin_before(index, 2)),
                        (_, Some(module)) if name != "as" => self.bind(name, module.member(name)),
                        _ => self.aliases.get(name).copied().unwrap_or(Provenance::bare(name)),
                    };
                    if import.is_none()
                        && !matches!(previous, Token::Name("def" | "function" | "sub" | "as"))
                    {
                        self.visit(index);
                    }
                }
                _ => {}
            }
        }
    }

    fn origin_before(&self, index: usize, distance: usize) -> Provenance<'a> {
        self.origins.get(index.wrapping_sub(distance)).copied().unwrap_or_default()
    }

    fn bind(&mut self, name: &'a str, origin: Provenance<'a>) -> Provenance<'a> {
        if !origin.name.is_empty() {
            self.aliases.insert(name, origin);
        }
        origin
    }

    fn assign(&mut self, equals: usize, last: usize) {
        match self.tokens.before(equals, 1) {
            Token::Name(name) if self.tokens.before(equals, 2) != Token::Dot => {
                self.bind(name, self.origins[last]);
                match self.path_token(equals + 1..last + 1) {
                    Some(string) => self.strings.insert(name, string),
                    None => self.strings.remove(name),
                };
                match self.home_path(Some(&(equals + 1..last + 1))) {
                    Some(path) => self.home_paths.insert(name, path),
                    None => self.home_paths.remove(name),
                };
            }
            // `path /= name`
            Token::Mark(b'/' | b'+') => {
                if let Token::Name(name) = self.tokens.before(equals, 2) {
                    self.home_paths.remove(name);
                }
            }
            Token::Close(open) if matches!(self.tokens.get(open), Token::Open(b'{', _)) => {
                self.bind_names(open..equals, self.origins[last]);
            }
            _ => {}
        }
    }

    /// Binds the names in `a, {b, c as d, e: f}`: those in braces to members of `whole`.
    fn bind_names(&mut self, range: std::ops::Range<usize>, whole: Provenance<'a>) {
        let (mut in_braces, mut current) = (false, whole);
        for index in range.take(256) {
            match (self.tokens.before(index, 1), self.tokens.get(index)) {
                (_, Token::Open(..)) => in_braces = true,
                (_, Token::Name("as")) => {}
                (Token::Name("as") | Token::Mark(b':'), Token::Name(name)) => {
                    _ = self.bind(name, current)
                }
                (_, Token::Name(name))
                    if in_braces && self.action(whole) == Some(Purpose::Environment) =>
                {
                    self.found.value(self.variable_role(), name);
                }
                (_, Token::Name(name)) => {
                    current = self.bind(name, if in_braces { whole.member(name) } else { whole })
                }
                _ => {}
            }
        }
    }

    fn action(&self, origin: Provenance) -> Option<Purpose> {
        let is_bare = origin.parent.is_empty();
        let owns = |owner: &str| match owner {
            "*" => true,
            "-" => is_bare,
            _ if is_bare => self.starred.iter().any(|module| module.root == owner),
            _ => owner == origin.root || owner == origin.parent,
        };
        calls::named(self.language, origin.name)
            .find(|call| call.owners.split(',').any(owns))
            .map(|call| call.action)
    }

    fn visit(&mut self, index: usize) {
        // An alias from another scope must not hide what the name means by itself.
        let as_written = match (
            self.tokens.before(index, 2),
            self.tokens.before(index, 1),
            self.tokens.get(index),
        ) {
            (Token::Name(owner), Token::Dot, Token::Name(name)) => {
                Provenance::bare(owner).member(name)
            }
            (_, previous, Token::Name(name)) if previous != Token::Dot => Provenance::bare(name),
            _ => self.origins[index],
        };
        let origin = self.origins[index];
        match self
            .action(origin)
            .or_else(|| (as_written != origin).then(|| self.action(as_written))?)
        {
            Some(Purpose::Environment) => self.environment(index),
            Some(action) => self.call(action, index),
            None => {}
        }
    }
}

#[cfg(test)]
pub(super) const CASES: &[(Language, super::testing::Cases)] = &[
    (
        Language::Python,
        &[
            ("import urllib.parse\nx.remove(1); model.eval(); print('os.remove(x)') # eval(x)", ""),
            (
                "import urllib.request as u; u.urlopen('https://example.com')",
                "Url(https://example.com)",
            ),
            ("from shutil import (copy,\n rmtree as r)\nr('src'); r(x)", "DeleteTree(src) destroy"),
            ("from os import *\nremove('a' + b)", "destroy"),
            ("with requests.Session() as s:\n  s.post(url)", "publish"),
            (
                "p = Path('a')\np.write_text('b'); open('c', mode='w'); open('d')",
                "Write(a) Write(c)",
            ),
            ("print(f'{x:#x} {{eval(y)}} {os.environ[\"A\"]}', os.environ)", "Variable(A) secret"),
            ("e = os.environ.copy()\nsubprocess.run(['ls', x], env=e)", "Command(ls ?)"),
            (
                "os.system('ls'); subprocess.run(x); exec(x); os.kill(1, 9)",
                "Shell(ls) opaque opaque system",
            ),
            ("getattr(os, 'remove')('a'); os.chdir(x); os.remove('a')", "Delete(a) destroy"),
            ("subprocess.run(['ls', a or b, 'c'])", "Command(ls ? c)"),
            ("list(map(os.remove, x)); c.execute('drop table t')", "destroy destroy"),
        ],
    ),
    (
        Language::Javascript,
        &[
            ("/'/.exec(x); a / b; // fetch(x)\nconst o = {...process.env, fetch: 1}", ""),
            ("const {rmSync: r} = require('node:fs'); r('a')", "DeleteTree(a)"),
            ("import {exec as e} from 'child_process'\ne('ls')", "Shell(ls)"),
            ("require('fs').promises.rm(x); fs['unlinkSync']('a')", "destroy Delete(a)"),
            ("fetch('http://localhost', {method: 'POST'})", "publish Url(http://localhost)"),
            ("console.log(`${process.env.A}`, {...process.env})", "Variable(A) secret"),
            ("spawnSync('git', ['push'])", "Command(git push)"),
        ],
    ),
    (
        Language::Ruby,
        &[(
            "FileUtils.rm_rf 'a'\nputs \"#{ENV['A']}\", `ls`\np ENV",
            "DeleteTree(a) Variable(A) Shell(ls) secret",
        )],
    ),
    (
        Language::Perl,
        &[
            ("s#a'#unlink#g; s{a}{system}; print $#a if /`/", ""),
            (
                "unlink 'a'; open(F, '>b'); print \"$ENV{A}\"; system 'ls', 'c'",
                "Delete(a) Write(b) Variable(A) Command(ls c)",
            ),
            ("s/a/b/e", "opaque"),
        ],
    ),
    (
        Language::Php,
        &[("unlink(\"$a\"); shell_exec('ls'); getenv('A');", "destroy Shell(ls) Variable(A)")],
    ),
];
