//! Judges a path by where it leads and what is done to it.

use std::path::{Path, PathBuf};

use super::Files;
use super::changes::Content;
use super::secrets::holds_git_credential;
use crate::analysis::known::{Arg, HOLE, Input, Known, State, Usage, Value};
use crate::analysis::search::Search;
use crate::catalog::{Prints, Role};
use crate::effect::{Action, Effect, Extent, Kind, Note, Target};
use crate::host::{self, FileKind};
use crate::places::{self, Zone, without_dots};

/// No path is longer.
const LONGEST_PATH: usize = 4096;

impl Files<'_> {
    /// Where a word leads, if that can be known. A last link is followed on request, or after a slash.
    pub fn resolve(&mut self, arg: &Arg, state: &State, follow_last: bool) -> Option<PathBuf> {
        let text = arg.text();
        let climbs_out = || {
            text.split_once(HOLE).is_some_and(|(_, rest)| rest.split('/').any(|name| name == ".."))
        };
        let is_known = matches!(arg.value.known, Known::Exactly | Known::AsNumber)
            || arg.value.known == Known::AsWord && !climbs_out();
        if !is_known
            || self.scope.elsewhere
            || text.len() > LONGEST_PATH
            // It stands for bytes that are not UTF-8, so this is not the real name.
            || text.contains(char::REPLACEMENT_CHARACTER)
            || !self.budget.afford(8)
        {
            return None;
        }
        let base = if text.starts_with('/') { Path::new("/") } else { state.real_cwd()? };
        let is_made_link = |path: &Path| {
            let was_link = |to: &Path| {
                let Some(sources) = self.changes.relocated.get(to) else { return false };
                let inner = path.strip_prefix(to).unwrap_or(path);
                sources.iter().any(|from| {
                    host::kind_of(&without_dots(&from.join(inner))) == Some(FileKind::Link)
                })
            };
            self.changes.links.contains(path)
                || !self.changes.relocated.is_empty() && path.ancestors().any(was_link)
        };
        let follows = follow_last || text.ends_with('/') || text.ends_with("/.");
        let resolve = || host::resolve(base, text.as_ref(), follows, &is_made_link);
        if !self.changes.relocated.is_empty() {
            return resolve();
        }
        let key = (text.to_owned(), base.as_os_str().to_owned(), follows, self.changes.links.len());
        self.memo.resolved.entry(key).or_insert_with(resolve).clone()
    }

    /// Like `resolve`, for a path that matters: if it is not known, the command is opaque.
    pub fn locate(&mut self, arg: &Arg, state: &State, follow_last: bool) -> Option<PathBuf> {
        let path = self.resolve(arg, state, follow_last);
        if path.is_none() && !self.scope.elsewhere {
            let word = self.scope.spelling(arg);
            let why = format!("uses a path that is only known when it runs: {word}");
            let effect = Effect::told(Kind::Opaque, why);
            self.add(Effect { target: Target::Computed(word), ..effect }, &arg.span);
        }
        path
    }

    /// Judges the paths that a catalogued program is given.
    pub fn use_paths(&mut self, usage: &Usage, state: &State) {
        let search = Search::of(usage);
        let only_looks = |role| {
            use Role::*;
            matches!(
                role,
                Text | List
                    | Read
                    | Pattern
                    | Revision
                    | Chdir
                    | Code
                    | Command
                    | Shell
                    | ShellWords
                    | FindExpression
                    | Placeholder
                    | Url
            )
        };
        // A search of a folder there may show a secret, and that cannot be seen from here.
        let reads_input = |role, arg: &Arg| {
            role == Role::Search
                && arg.span.is_empty()
                && !matches!(self.scope.input, Input::Inherited)
        };
        self.changes.acts_elsewhere |= self.scope.elsewhere
            && usage
                .uses
                .iter()
                .any(|(role, arg, _)| !only_looks(*role) && !reads_input(*role, arg));
        let mut deleted = Vec::new();
        for (role, arg, _) in &usage.uses {
            match role {
                Role::Read | Role::Search => self.read(*role, arg, &search, state),
                Role::EnvFile => drop(self.load_env_file(arg, state)),
                Role::Delete | Role::DeleteTree => deleted.push((*role, arg)),
                Role::Output => {
                    let path = self.access(Role::Unpack, arg, state);
                    let holds_anything = |path: PathBuf| {
                        crate::host::kind_of(&path).is_some()
                            || self.changes.moved_to.iter().any(|it| it.starts_with(&path))
                    };
                    deleted
                        .extend(path.is_none_or(holds_anything).then_some((Role::DeleteTree, arg)));
                }
                Role::Argument
                | Role::List
                | Role::Data
                | Role::Create
                | Role::Write
                | Role::Empty
                | Role::Edit
                | Role::Unpack
                | Role::ModeTree
                | Role::Disk => {
                    let path = self.access(*role, arg, state);
                    let suffixes = usage.with_role(&[Role::Backup]).filter(|suffix| {
                        *role == Role::Edit && path.is_some() && !suffix.text().is_empty()
                    });
                    for suffix in suffixes {
                        let value = Value::joined([&arg.value, &suffix.value], "");
                        self.access(Role::Write, &Arg { value, ..arg.clone() }, state);
                    }
                    let input = (usage.invocation.prints == Prints::Input)
                        .then(|| self.scope.input.value());
                    match (role, &path, &input) {
                        (Role::Empty, Some(path), _) => self.report_emptied(path, arg),
                        (Role::Write, Some(path), Some(input)) => {
                            self.judge_filling(path, input, arg)
                        }
                        (Role::Unpack, Some(path), _) => {
                            self.judge_unpacking(path, &usage.subject().span)
                        }
                        _ => {}
                    }
                    let content = match (role, input) {
                        (Role::Empty, _) => Some(Content::Text(Value::exact(""))),
                        (Role::Write, Some(input)) => Some(Content::Text(input)),
                        (Role::Create, Some(input)) => Some(Content::Appended(input)),
                        (Role::Edit, _) => Some(Content::Edited),
                        // What a compiler makes is project code.
                        (Role::Write, None) if !usage.invocation.does(Kind::Run) => {
                            Some(Content::Text(Value::unknown()))
                        }
                        _ => None,
                    };
                    path.zip(content)
                        .into_iter()
                        .for_each(|(path, content)| self.note_written(path, content));
                }
                _ => {}
            }
        }
        self.transfer(usage, &search, state);
        self.delete(&deleted, Some(&usage.subject().span), state);
    }

    /// Judges one use of a path, and returns where it leads.
    pub fn access(&mut self, role: Role, arg: &Arg, state: &State) -> Option<PathBuf> {
        match role {
            Role::Argument => self.mention(arg, state),
            Role::List => {
                let path = self.resolve(arg, state, false)?;
                let target = self.target(&path, Extent::File, arg);
                self.add(Effect::new(Kind::Read, Action::List, target), &arg.span);
            }
            Role::Data => match arg
                .text()
                .split_once(['@', '<'])
                .filter(|(name, _)| !name.contains([' ', '{', '"', '&']))
            {
                Some((_, file)) => {
                    drop(self.access(Role::Read, &arg.with_text(file.split(';').next()?), state))
                }
                None if arg.value.known == Known::Not && arg.text().starts_with(HOLE) => {
                    drop(self.locate(arg, state, true))
                }
                None => {}
            },
            Role::Read | Role::Search => {
                self.read(role, arg, &Search::default(), state);
                return self.resolve(arg, state, true);
            }
            _ => return self.write(role, arg, state),
        }
        None
    }

    /// Whether reading here shows credentials, going by the name as written, by where it leads, or by what it holds.
    pub fn is_secret(&mut self, path: &Path, arg: &Arg) -> bool {
        let name = Path::new(arg.text()).file_name().filter(|&it| Some(it) != path.file_name());
        let named = || name.is_some_and(|name| self.places.is_secret(&path.with_file_name(name)));
        let is_git_settings = path.ends_with(".git/config") || path.ends_with(".gitconfig");
        // A computed stretch may turn out to be empty.
        let filler = if arg.value.known == Known::AsNumber { "1" } else { HOLE };
        let when_empty = || path.with_file_name(places::name_of(path).replace(filler, ""));
        let emptied = || arg.as_exact().is_none() && self.places.is_secret(&when_empty());
        let holds_token = || is_git_settings && holds_git_credential(path, false);
        self.places.is_secret(path)
            || named()
            || emptied()
            || holds_token()
            || self.holds_secret(path)
    }

    /// A word that is handed to code, or to a program that is not known, which may well write there.
    pub fn may_use(&mut self, arg: &Arg, state: &State) {
        self.mention(arg, state);
        let text = arg.text().rsplit('=').next().unwrap_or_default();
        if !text.contains('.') || text.contains([' ', '\n']) {
            return;
        }
        let path = self.places.root.join(text);
        // The folder that the code will start from is not known.
        let given = |kind| Effect::new(kind, Action::Pass, Target::Computed(text.to_owned()));
        if self.is_gate(&path) {
            self.add(given(Kind::Tamper).noted(Note::UsedByGate), &arg.span);
        } else if places::is_startup_file(&path) {
            self.add(given(Kind::System).noted(Note::RunsLater), &arg.span);
        }
    }

    /// A word of unknown use counts when it names a secret.
    fn mention(&mut self, arg: &Arg, state: &State) {
        if let Known::AsFile(_) = arg.value.known {
            return self.read(Role::Read, arg, &Search::default(), state);
        }
        let text = arg.text().rsplit(['=', '@']).next().unwrap_or_default();
        let is_flag_or_url = text.starts_with('-') || text.contains("://");
        if text.is_empty() || is_flag_or_url || text.contains(['\n', '\0']) {
            return;
        }
        let word = Arg { glob: arg.glob.clone(), ..Arg::exact(text, &arg.span) };
        let path = self
            .resolve(&word, state, true)
            .unwrap_or_else(|| Path::new("/").join(HOLE).join(text));
        // `process.env` and `user.key` are not files.
        let is_path =
            || text.starts_with('.') || text.contains('/') || host::kind_of(&path).is_some();
        let is_own_folder = || {
            (path.starts_with(&self.places.root) || self.places.zone(&path) == Zone::Project)
                && host::is_folder(&path)
        };
        if is_path() && !is_own_folder() && self.is_secret(&path, &word) {
            let target = self.target(&path, Extent::File, &word);
            self.add(Effect::secret(Action::Pass, target), &arg.span);
        } else if text.contains(['/', '.']) && host::kind_of(&path).is_some()
            || text.contains('/') && !text.contains(' ')
        {
            self.note_read(&path, arg);
            let target = Target::at(&path, Extent::File);
            self.add(Effect::new(Kind::Read, Action::Pass, target), &arg.span);
        }
    }
}
