//! Reads find's expression: which files can reach each action, and what the actions do to them.

use super::launch::Launch;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, FileSet, Flow, Root, State, Test, Value, with_items};
use crate::catalog::{Certainty, Role, Trait, Traits};
use crate::effect::{Effect, Kind};
use crate::host::FileKind;
use crate::syntax::MOST_NESTING;
use crate::text::any_wildcard;

const LEADING_OPTIONS: &str = "-H -L -P -E -X -d -s -x -O?";
const OPTIONS: &str = "
    -depth -d -xdev -mount -noleaf -daystart -follow -nowarn -warn -ignore_readdir_race -noignore_readdir_race
    -prune -true -quit";
const TESTS: &str = "-false -readable -writable -executable -nouser -nogroup -acl -xattr -sparse";
const TESTS_WITH_VALUE: &str = "
    -?time -?min -newer* -?newer -used -size -perm -user -group -uid -gid -links -inum -samefile -regex -iregex
    -lname -ilname -ipath -iwholename -xtype -fstype -context -flags -xattrname";

enum FindAction<'a> {
    Print,
    /// Prints more than the path.
    Describe,
    Delete(&'a Arg),
    Write(&'a Arg),
    Run {
        command: &'a [Arg],
        in_each_folder: bool,
    },
}

struct Parser<'a> {
    rest: &'a [Arg],
    actions: Vec<FindAction<'a>>,
    max_depth: usize,
    follows_links: bool,
}

/// The word that could not be read, or `None` if the expression ends too soon.
type Unread<'a> = Option<&'a Arg>;

impl<'a> Parser<'a> {
    fn next(&mut self) -> Result<&'a Arg, Unread<'a>> {
        let (first, rest) = self.rest.split_first().ok_or(None)?;
        self.rest = rest;
        if first.splits { Err(Some(first)) } else { Ok(first) }
    }

    fn eat(&mut self, words: &[&str]) -> bool {
        self.rest.first().and_then(Arg::as_exact).is_some_and(|text| words.contains(&text))
            && self.next().is_ok()
    }

    fn alternatives(&mut self, depth: usize) -> Result<Test, Unread<'a>> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = Vec::new();
            while self.rest.first().is_some_and(|next| !matches!(next.text(), ")" | "-o" | "-or")) {
                if !self.eat(&["-a", "-and"]) {
                    all.push(self.primary(depth + 1)?);
                }
            }
            alternatives.push(Test::All(all));
            if !self.eat(&["-o", "-or"]) {
                return Ok(Test::Any(alternatives));
            }
        }
    }

    fn primary(&mut self, depth: usize) -> Result<Test, Unread<'a>> {
        let word = self.next()?;
        let is_plain = |glob: &&str| !glob.contains('\\') && !glob.contains("[:");
        let glob = |arg: &Arg| arg.as_exact().filter(is_plain).map(str::to_owned);
        let action = match word.as_exact().filter(|_| depth < MOST_NESTING).ok_or(Some(word))? {
            "!" | "-not" => return Ok(Test::Not(Box::new(self.primary(depth + 1)?))),
            "(" => {
                return self
                    .alternatives(depth)
                    .and_then(|group| if self.eat(&[")"]) { Ok(group) } else { Err(None) });
            }
            name @ ("-name" | "-iname") => {
                return Ok(glob(self.next()?)
                    .map_or(Test::Maybe, |glob| Test::Name { glob, any_case: name == "-iname" }));
            }
            "-path" | "-wholename" => return Ok(glob(self.next()?).map_or(Test::Maybe, Test::Path)),
            "-empty" => return Ok(Test::Empty),
            "-type" => {
                let kinds = [("f", FileKind::File), ("d", FileKind::Folder), ("l", FileKind::Link)];
                let letter = self.next()?.text();
                let named = kinds.iter().find(|(known, _)| *known == letter);
                return Ok(named.map_or(Test::Maybe, |(_, kind)| Test::Is(*kind)));
            }
            "-maxdepth" => {
                let depth = self.next()?.as_exact().and_then(|depth| depth.parse().ok());
                self.max_depth = depth.unwrap_or(usize::MAX);
                return Ok(Test::TRUE);
            }
            // On macOS it can take a number, and is then a test.
            "-depth" if self.rest.first().is_some_and(|it| it.text().parse::<i32>().is_ok()) => {
                return self.next().map(|_| Test::Maybe);
            }
            "-mindepth" | "-regextype" => return self.next().map(|_| Test::TRUE),
            "-print" | "-print0" => FindAction::Print,
            "-ls" => FindAction::Describe,
            "-printf" => self.next().map(|_| FindAction::Describe)?,
            "-delete" => FindAction::Delete(word),
            "-fprint" | "-fprint0" | "-fls" => FindAction::Write(self.next()?),
            "-fprintf" => {
                self.next().and_then(|file| self.next().map(|_| FindAction::Write(file)))?
            }
            name @ ("-exec" | "-execdir" | "-ok" | "-okdir") => {
                FindAction::Run { command: self.command()?, in_each_folder: name.ends_with("dir") }
            }
            name if any_wildcard(OPTIONS, name) => {
                self.follows_links |= name == "-follow";
                return Ok(Test::TRUE);
            }
            name if any_wildcard(TESTS, name) => return Ok(Test::Maybe),
            name if any_wildcard(TESTS_WITH_VALUE, name) => {
                return self.next().map(|_| Test::Maybe);
            }
            _ => return Err(Some(word)),
        };
        self.actions.push(action);
        Ok(Test::Action(self.actions.len() - 1))
    }

    fn command(&mut self) -> Result<&'a [Arg], Unread<'a>> {
        let (start, mut after_placeholder) = (self.rest, false);
        loop {
            let word = self.next()?;
            // An unknown word could be the `;` that ends the command.
            if word.as_word().certainty >= Certainty::AnyWord
                && !self.rest.iter().take(2).any(|next| matches!(next.text(), ";" | "+"))
            {
                return Err(Some(word));
            }
            if word.text() == ";" || word.text() == "+" && after_placeholder {
                return Ok(&start[..start.len() - self.rest.len() - 1]);
            }
            after_placeholder = word.text() == "{}";
        }
    }
}

impl Analyzer<'_> {
    pub fn find(&mut self, args: &[Arg], state: &State) -> Flow {
        let (options, rest) = args.split_at(
            args.iter().take_while(|arg| any_wildcard(LEADING_OPTIONS, arg.text())).count(),
        );
        let is_syntax = |text: &str| text.starts_with('-') || matches!(text, "(" | "!");
        let is_path =
            |arg: &&Arg| arg.as_word().certainty <= Certainty::Shaped && !is_syntax(arg.text());
        let (paths, rest) = rest.split_at(rest.iter().take_while(is_path).count());
        let follows_links = options.iter().any(|option| option.text() == "-L");
        let mut parser = Parser { rest, actions: Vec::new(), max_depth: usize::MAX, follows_links };
        let mut test = match parser.alternatives(0).and_then(|test| {
            if parser.rest.is_empty() { Ok(test) } else { Err(parser.rest.first()) }
        }) {
            Ok(test) => test,
            Err(word) => {
                let cause = &word.unwrap_or(&args[0]).span;
                self.opaque("gives find an expression that cannot be read", cause);
                let reachable = |number| Test::Any(vec![Test::Maybe, Test::Action(number)]);
                Test::All((0..parser.actions.len()).map(reachable).collect())
            }
        };
        if parser.actions.is_empty() {
            parser.actions.push(FindAction::Print);
            test = Test::All(vec![test, Test::Action(0)]);
        }
        let here = [Arg::implied(".")];
        let paths = if paths.is_empty() { &here } else { paths };
        let mut root = |arg: &Arg| {
            self.files().access(Role::List, arg, state);
            let real = self.files().resolve(arg, state, true)?;
            Some(Root { printed: arg.text().to_owned(), real, span: arg.span.clone() })
        };
        let roots: Option<Vec<_>> =
            paths.iter().map(&mut root).collect::<Vec<_>>().into_iter().collect();
        let follows = parser.follows_links.then_some(Trait::FollowsLinks);
        let traits = follows.into_iter().fold(Traits::default(), Traits::with);
        let files = roots.map(|roots| FileSet::new(roots, Test::TRUE, traits, state));
        let files = files.map(|files| FileSet { max_depth: parser.max_depth, ..files });
        for (number, action) in parser.actions.iter().enumerate() {
            let reaching =
                files.clone().map(|files| FileSet { test: test.clone(), action: number, ..files });
            if self.budget.afford(args.len()) {
                self.find_action(action, reaching, state);
            }
        }
        state.clone().into()
    }

    fn find_action(&mut self, action: &FindAction, mut files: Option<FileSet>, state: &State) {
        let as_value = |files: Option<FileSet>| files.map_or_else(Value::unknown, Value::one_of);
        match action {
            FindAction::Print => {
                // The roots' places in this command mean nothing to the one that gets the files.
                let roots = files.iter_mut().flat_map(|files| &mut files.roots);
                roots.for_each(|root| root.span = 0..0);
                self.print(as_value(files));
            }
            FindAction::Describe => self.print(Value::unknown()),
            FindAction::Write(file) => drop(self.files().access(Role::Write, file, state)),
            FindAction::Delete(word) => {
                if files.as_ref().is_some_and(|files| files.traits.has(Trait::FollowsLinks)) {
                    self.add(Effect::told(Kind::Destroy, "deletes through links"), &word.span);
                }
                let found = Arg::new(as_value(files), &word.span);
                self.files().delete(&[(Role::Delete, &found)], None, state);
            }
            FindAction::Run { command, in_each_folder } => {
                let mut state = state.clone();
                if *in_each_folder {
                    let roots = files.iter_mut().flat_map(|files| &mut files.roots);
                    roots.for_each(|root| root.printed = root.real.to_string_lossy().into_owned());
                    state = state.in_folder(None);
                }
                let has_placeholder = command.iter().any(|arg| arg.text().contains("{}"));
                let items = has_placeholder.then(|| as_value(files));
                let mut args = with_items(command.to_vec(), items.as_slice(), Some("{}"));
                // With `+`, it stands for many files.
                args.extend(
                    command.last().filter(|last| last.text() == "{}").and(args.last().cloned()),
                );
                self.scoped(|this| {
                    this.scope.conditional = true;
                    this.wrapped(&args, state, Launch::Direct, false);
                });
            }
        }
    }
}
