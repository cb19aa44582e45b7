//! Follows PowerShell's statements, and binds each command's words as PowerShell does, so that the
//! catalog judges cmdlets as it does programs. What a program starts (`bash -c`) is bash again.

use std::mem::take;
use std::path::{Path, PathBuf};

use super::launch::Launch;
use crate::analysis::analyzer::Analyzer;
use crate::analysis::known::{Arg, Flow, Input, Known, State, Value};
use crate::analysis::words::globs::names_if_folder;
use crate::catalog::{self, Entry, Prints, Role, Takes, Trait};
use crate::effect::{Effect, Kind};
use crate::host::{self, FileKind};
use crate::places::without_dots;
use crate::syntax::{Command, Piece, Redirect, RedirectKind, Simple, Word, is_parameter};
use crate::text::wildcard;

/// Names that are one thing on Windows and a program elsewhere. Both readings are judged.
const AMBIGUOUS: &str =
    "cat compare cp curl diff find kill ls mkdir mv ps rm rmdir sleep sort tee wget write";
/// The parameters of every cmdlet that take a value and only say what to do with messages.
const MESSAGE_PARAMETERS: &str = "-erroraction -ea -warningaction -wa -progressaction";

/// What comes down a pipeline.
#[derive(Clone)]
enum Piped {
    Nothing,
    Text,
    /// Objects, which may stand for files: these, if that is known.
    Items(Value),
}

impl Analyzer<'_> {
    pub fn powershell(&mut self, command: &Command, states: Vec<State>) -> Flow {
        let mut flow = Flow::default();
        match command {
            Command::Sequence(commands) => {
                flow = Flow::either(states);
                for command in commands {
                    flow = self.powershell(command, flow.all());
                }
            }
            Command::Chain(first, rest) => {
                flow = self.powershell(first, states.clone());
                for (outcome, command) in rest {
                    let reached = Some(take(flow.after(*outcome))).filter(|all| !all.is_empty());
                    flow.add(self.powershell(command, reached.unwrap_or_else(|| states.clone())));
                }
            }
            Command::Pipeline(stages) => {
                states.into_iter().for_each(|state| flow.add(self.stages(stages, state)))
            }
            _ => flow = self.run(command, states),
        }
        flow
    }

    fn stages(&mut self, stages: &[Command], state: State) -> Flow {
        let (mut piped, mut flow) = (Piped::Nothing, Flow::default());
        for stage in stages {
            let Command::Simple(command) = stage else {
                (piped, flow) =
                    (Piped::Items(Value::unknown()), self.run(stage, vec![state.clone()]));
                continue;
            };
            flow = self.in_part(command.span.clone(), |this| {
                if !matches!(piped, Piped::Nothing) {
                    this.scope.input = Input::Unknown;
                }
                let words: Vec<_> = command.words.iter().flat_map(items).collect();
                this.note_words(&words, &state);
                let redirects: Vec<_> =
                    command.redirects.iter().flat_map(|to| this.destinations(to, &state)).collect();
                let flow = this.redirected(&redirects, state.clone(), |this, state| {
                    this.invoke(command, &mut piped, state)
                });
                if stages.len() > 1 && flow.succeeded.iter().any(|after| after.cwd != state.cwd) {
                    this.opaque("changes folder within a pipeline", &words[0].span);
                }
                flow
            });
        }
        flow
    }

    fn destinations(&mut self, redirect: &Redirect, state: &State) -> Vec<Redirect> {
        let mut targets = items(&redirect.target);
        if redirect.kind != RedirectKind::Duplicate {
            targets = self.item_paths(&targets[0], true, state);
        }
        let to = |text: &str| {
            let pieces = vec![Piece::Text { text: text.to_owned(), quoted: true }];
            let target = Word { span: redirect.target.span.clone(), pieces };
            Redirect { span: redirect.span.clone(), target, ..*redirect }
        };
        targets.iter().filter_map(Arg::as_exact).map(to).collect()
    }

    fn invoke(&mut self, command: &Simple, piped: &mut Piped, state: State) -> Flow {
        let name = items(&command.words[0]).remove(0);
        let lower = name.text().to_ascii_lowercase();
        let entry = catalog::cmdlet(&lower);
        if entry.is_none() || AMBIGUOUS.split(' ').any(|listed| listed == lower) {
            let program = name.with_text(lower.strip_suffix(".exe").unwrap_or(&lower));
            self.native(program, &command.words[1..], &state);
        }
        let Some(entry) = entry else {
            // What the catalog lacks may be a cmdlet.
            let is_program = self.catalog.lookup(lower.trim_end_matches(".exe")).is_some();
            *piped = if is_program { Piped::Text } else { Piped::Items(Value::unknown()) };
            return state.into();
        };
        let mut args = vec![name.with_text(entry.name())];
        let finds_as_told = self.bind(entry, &command.words[1..], piped, &state, &mut args);
        let (_, output) = self.capture(|this| this.catalogued(entry, &args, state.clone()));
        self.print(Value::unknown());
        let words: Vec<_> = args.iter().map(Arg::as_word).collect();
        *piped = match catalog::invocation(entry, &words).prints {
            Prints::Word | Prints::Nothing => Piped::Text,
            Prints::InputLines if matches!(piped, Piped::Nothing) => Piped::Text,
            Prints::InputLines => piped.clone(),
            Prints::Files if finds_as_told => Piped::Items(output),
            _ => Piped::Items(Value::unknown()),
        };
        if entry.parameter_for(Role::Chdir).is_none() {
            return state.into();
        }
        let moved = match &args[..] {
            [_, _, folder] => self.builtin(&[name.with_text("cd"), folder.clone()], &[], &state),
            _ => None,
        };
        moved.unwrap_or_else(|| state.in_folder(None).into())
    }

    /// Adds each value to `args` after its parameter's full name. Returns whether all paths are
    /// folders: to `Get-ChildItem -Recurse`, any other is a name to look for.
    fn bind(
        &mut self,
        entry: &'static Entry,
        words: &[Word],
        piped: &Piped,
        state: &State,
        args: &mut Vec<Arg>,
    ) -> bool {
        let (mut bound, mut positional) = (Vec::new(), Vec::new());
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let Some(written) = parameter_name(word) else {
                positional.push(word);
                continue;
            };
            let name = written.trim_end_matches(':');
            let mut value = || words.next_if(|next| parameter_name(next).is_none());
            match entry.parameter(name) {
                _ if MESSAGE_PARAMETERS.split(' ').any(|listed| listed == name) => drop(value()),
                Some(flag) if flag.takes == Takes::Value => {
                    bound.extend(value().map(|value| (flag.name.get(), flag.role, value)))
                }
                Some(flag) if written == name => args.push(Arg::exact(flag.name.get(), &word.span)),
                _ => {
                    let why = format!("a parameter that cannot be followed: {written}");
                    self.opaque(format!("gives {} {why}", entry.name()), &word.span)
                }
            }
        }
        // Values without a name go to the positions that are left. Text has no effect.
        let is_open = |role: &Role| *role == Role::Text || bound.iter().all(|one| one.1 != *role);
        let mut open = entry.positions().filter(is_open).collect::<Vec<_>>().into_iter().peekable();
        for word in positional {
            match open.next_if(|role| *role != Role::Text) {
                Some(role) => {
                    bound.extend(entry.parameter_for(role).map(|name| (name, role, word)))
                }
                None if open.peek().is_some() => {}
                None => self.opaque("has more values than the cmdlet takes", &word.span),
            }
        }
        let mut are_folders = true;
        for &(name, role, word) in &bound {
            for item in items(word) {
                let names_folder =
                    |cwd: &Path| is_folder(&cwd.join(item.text().replace('\\', "/")));
                are_folders &= role != Role::List || state.real_cwd().is_some_and(names_folder);
                let values = match role {
                    Role::Into | Role::Chdir if item.text().contains(['*', '?']) => {
                        self.opaque("names a folder with a wildcard", &item.span);
                        vec![Arg::new(Value::unknown(), &item.span)]
                    }
                    _ if is_path(role) => self.item_paths(&item, name != "-literalpath", state),
                    // .NET's expressions are not those that a search is checked with.
                    Role::Pattern if item.text().contains(|c| "\\([{^$*+?".contains(c)) => {
                        vec![inexact(&item, item.text())]
                    }
                    _ => vec![item],
                };
                args.extend(values.into_iter().flat_map(|it| [Arg::exact(name, &word.span), it]));
            }
        }
        // The pipeline gives the paths, unless it is the cmdlet's content.
        let Some(role) = entry.positions().find(|role| is_path(*role)) else { return are_folders };
        let is_content = entry.has(Trait::StdinFirst);
        let files = match piped {
            Piped::Nothing => return are_folders,
            _ if is_content && bound.iter().any(|one| one.1 == role) => return are_folders,
            Piped::Text if is_content && role == Role::Read => return are_folders,
            Piped::Items(files) if role == Role::Read => files.clone(),
            _ => Value::unknown(),
        };
        let cause = args[0].span.clone();
        if files.known == Known::Not {
            self.opaque("takes its paths from the pipeline", &cause);
        }
        let parameter = Arg::implied(entry.parameter_for(role).unwrap_or("--"));
        args.extend([parameter, Arg::new(files, &cause)]);
        self.part().steered = true;
        false
    }

    /// The files that a cmdlet takes `item` to mean, quoted or not.
    fn item_paths(&mut self, item: &Arg, has_wildcards: bool, state: &State) -> Vec<Arg> {
        let text = item.text().replace('\\', "/");
        if text.get(..4).is_some_and(|drive| drive.eq_ignore_ascii_case("env:")) {
            self.add(Effect::told(Kind::Secret, "reaches the environment"), &item.span);
            return vec![Arg::new(Value::unknown(), &item.span)];
        }
        // Drives, providers, shares, escapes, `cd -`, and names that Windows reads as other names.
        let is_alias = |name: &str| {
            name.contains('~') || name.ends_with(['.', ' ']) && !matches!(name, "." | "..")
        };
        let (in_home, rest) = split_home(&text);
        let is_odd = text.contains([':', '[', '`'])
            || text.starts_with("//")
            || rest.split('/').any(is_alias);
        let here = state.cwd.as_ref().map(|cwd| &cwd.logical);
        let start = if in_home { Some(&self.places.home) } else { here };
        let Some(start) =
            start.filter(|_| !is_odd && !text.is_empty() && !text.starts_with(['-', '+']))
        else {
            let path = self.scope.spelling(item);
            self.opaque(format!("uses a path that cannot be followed: {path}"), &item.span);
            return vec![Arg::new(Value::unknown(), &item.span)];
        };
        let start = if in_home || text.contains("..") { start.as_path() } else { Path::new("") };
        let mut path = without_dots(&start.join(rest));
        path.extend(text.ends_with('/').then_some(""));
        let path = item.with_text(&path.to_string_lossy());
        if has_wildcards { self.matching(path, state) } else { vec![path] }
    }

    /// What the wildcards in `path` may match: names in any letter case, dot files among them.
    fn matching(&mut self, path: Arg, state: &State) -> Vec<Arg> {
        if !path.text().contains(['*', '?']) {
            return vec![path];
        }
        let mut found = vec![PathBuf::new()];
        for name in Path::new(path.text()).iter().map(|name| name.to_string_lossy()) {
            if !name.contains(['*', '?']) {
                found.iter_mut().for_each(|path| path.push(&*name));
                continue;
            }
            for folder in take(&mut found) {
                let names = state.real_cwd().and_then(|cwd| names_if_folder(&cwd.join(&folder)));
                let Some(names) = names.filter(|names| self.budget.afford(20 + names.len())) else {
                    return vec![Arg::new(Value::unknown(), &path.span)];
                };
                let fits = |other: &&String| wildcard(&name.to_lowercase(), &other.to_lowercase());
                found.extend(names.iter().filter(fits).map(|name| folder.join(name)));
            }
        }
        let mut found: Vec<_> =
            found.iter().map(|it| path.with_text(&it.to_string_lossy())).collect();
        found.extend(found.is_empty().then(|| path.clone()));
        let folder = path.text().trim_end_matches('/').strip_suffix('*');
        let folder = folder.filter(|it| it.is_empty() || it.ends_with('/'));
        found[0].all_of = folder.map(|folder| format!("{folder}."));
        found
    }

    /// A program gets its words as written, or with `~` and wildcards expanded; on Windows, it
    /// takes backslashes for slashes. Each reading is judged.
    fn native(&mut self, program: Arg, words: &[Word], state: &State) {
        let mut readings = [vec![program.clone()], vec![program.clone()], vec![program]];
        for word in words {
            let arg = items(word).remove(0);
            let (text, slashed) = (arg.text(), arg.text().replace('\\', "/"));
            // Windows PowerShell joins the words into one line without escaping them.
            let is_garbled = text.is_empty()
                || text.contains('"')
                || text.contains([' ', '\t']) && text.ends_with('\\');
            let value = slashed.rsplit('=').next().unwrap_or_default();
            let is_drive =
                value.starts_with("//") && text.contains('\\') || value.get(1..3) == Some(":/");
            let is_named = parameter_name(word).is_some_and(|name| name.ends_with(':'));
            if word.pieces.len() > 1 || is_named || is_garbled || is_drive {
                self.opaque("gives a program an argument that depends on the platform", &word.span);
            }
            let is_bare = matches!(word.pieces[0], Piece::Text { quoted: false, .. });
            let mut expanded = |arg: Arg| match split_home(arg.text()) {
                _ if !is_bare => vec![arg],
                (true, rest) => self
                    .matching(arg.with_text(&self.places.home.join(rest).to_string_lossy()), state),
                _ => self.matching(arg, state),
            };
            readings[0].extend(expanded(arg.clone()));
            // The word may as well be a pattern or code, so nothing is concluded from its new text.
            let with_slashes = if slashed == text { arg.clone() } else { inexact(&arg, &slashed) };
            readings[1].extend(expanded(with_slashes));
            readings[2].push(arg);
        }
        for (index, args) in readings.iter().enumerate() {
            let values =
                |args: &[Arg]| args.iter().map(|arg| arg.value.clone()).collect::<Vec<_>>();
            if index == 0 || values(args) != values(&readings[0]) {
                self.program(args, state.clone(), Launch::Direct);
            }
        }
    }
}

/// The items of a comma list, or the one value of any other word.
fn items(word: &Word) -> Vec<Arg> {
    let item = |piece: &Piece| match piece {
        Piece::Text { text, .. } => Arg::exact(text, &word.span),
        _ => Arg::new(Value::unknown(), &word.span),
    };
    word.pieces.iter().map(item).collect()
}

/// `-name` or `-name:`, in lower case.
fn parameter_name(word: &Word) -> Option<String> {
    let [Piece::Text { text, quoted: false }] = &word.pieces[..] else { return None };
    (is_parameter(text.trim_end_matches(':')) || text == "--").then(|| text.to_ascii_lowercase())
}

fn inexact(arg: &Arg, text: &str) -> Arg {
    Arg::new(Value::new(text.to_owned(), Known::AsWord), &arg.span)
}

/// Whether a path starts with `~`, and what follows that.
fn split_home(path: &str) -> (bool, &str) {
    let rest = path.strip_prefix("~/").or((path == "~").then_some(""));
    (rest.is_some(), rest.map_or(path, |rest| rest.trim_start_matches('/')))
}

/// Links to folders count.
fn is_folder(path: &Path) -> bool {
    host::kind_of(&path.join(".")) == Some(FileKind::Folder)
}

fn is_path(role: Role) -> bool {
    use Role::*;
    matches!(role, List | Read | Create | Write | Delete | Copy | Move | Into | Chdir)
}
