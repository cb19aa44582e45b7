//! Judges a path by where it leads and what is done to it.

use std::path::{Path, PathBuf};

use crate::analysis::Analyzer;
use crate::analysis::known::state::State;
use crate::analysis::known::value::{Arg, HOLE, Known, Value};
use crate::analysis::programs::launch::Reading;
use crate::analysis::programs::versions::Content;
use crate::analysis::search::Search;
use crate::catalog::{Prints, Role};
use crate::effect::{Kind, Target};
use crate::host::{self, FileKind};
use crate::places;

/// No path is longer.
const LONGEST_PATH: usize = 4096;

impl Analyzer<'_> {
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
            || !self.afford(8 + self.changes.relocated.len() / 8)
        {
            return None;
        }
        let base = if text.starts_with('/') { Path::new("/") } else { state.real_cwd()? };
        let is_made_link = |path: &Path| {
            let was_link = |(from, to): &(PathBuf, PathBuf)| {
                path.strip_prefix(to).is_ok_and(|inner| {
                    host::kind_of(&from.join(inner).components().collect::<PathBuf>())
                        == Some(FileKind::Link)
                })
            };
            self.changes.links.contains(path) || self.changes.relocated.iter().any(was_link)
        };
        let follows = follow_last || text.ends_with('/') || text.ends_with("/.");
        let resolve = || host::resolve(base, text.as_ref(), follows, &is_made_link);
        if !self.changes.links.is_empty() || !self.changes.relocated.is_empty() {
            return resolve();
        }
        let key = (text.to_owned(), base.as_os_str().to_owned(), follows);
        self.resolved.entry(key).or_insert_with(resolve).clone()
    }

    /// Like `resolve`, for a path that matters: if it is not known, the command is opaque.
    pub fn locate(&mut self, arg: &Arg, state: &State, follow_last: bool) -> Option<PathBuf> {
        let path = self.resolve(arg, state, follow_last);
        if path.is_none() && !self.scope.elsewhere {
            self.opaque(
                format!("uses a path that is only known when it runs: {}", self.spelling(arg)),
                &arg.span,
            );
        }
        path
    }

    /// A word as a person would recognise it.
    pub fn spelling(&self, arg: &Arg) -> String {
        let written = self.scope.frame.slice(&arg.span);
        crate::text::excerpt(
            if arg.as_exact().is_some() || written.is_empty() { arg.text() } else { written },
            80,
        )
    }

    pub fn show(&self, path: &Path, arg: &Arg) -> String {
        if arg.value.known == Known::AsNumber { self.spelling(arg) } else { self.places.show(path) }
    }

    /// Judges the paths that a catalogued program is given.
    pub fn use_paths(&mut self, reading: &Reading, state: &State) {
        let search = Search::of(reading);
        let mut deleted = Vec::new();
        for (role, arg, _) in &reading.uses {
            match role {
                Role::Read | Role::Search => self.read(*role, arg, &search, state),
                Role::Delete | Role::DeleteTree => deleted.push((*role, arg)),
                Role::Argument
                | Role::List
                | Role::Data
                | Role::Create
                | Role::Write
                | Role::Edit
                | Role::Unpack
                | Role::ModeTree
                | Role::Disk => {
                    let path = self.access(*role, arg, state);
                    let suffixes = reading.with_role(&[Role::Backup]).filter(|suffix| {
                        *role == Role::Edit && path.is_some() && !suffix.text().is_empty()
                    });
                    for suffix in suffixes {
                        self.access(
                            Role::Write,
                            &Arg {
                                value: Value::joined([&arg.value, &suffix.value], ""),
                                ..arg.clone()
                            },
                            state,
                        );
                    }
                    let input = (reading.invocation.prints == Prints::Input)
                        .then(|| self.scope.input.value());
                    let content = match (role, input) {
                        (Role::Write, Some(input)) => Some(Content::Text(input)),
                        (Role::Create, Some(input)) => Some(Content::Appended(input)),
                        (Role::Edit, _) => Some(Content::Edited),
                        // What a compiler makes is project code.
                        (Role::Write, None) if !reading.invocation.does(Kind::Run) => {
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
        self.transfer(reading, &search, state);
        self.delete(&deleted, Some(&reading.subject().span), state);
    }

    /// Judges one use of a path, and returns where it leads.
    pub fn access(&mut self, role: Role, arg: &Arg, state: &State) -> Option<PathBuf> {
        match role {
            Role::Argument => self.mention(arg, state),
            Role::List => {
                let path = self.resolve(arg, state, false)?;
                self.report_on(
                    Target::File(path.clone()),
                    Kind::Read,
                    format!("looks at {}", self.show(&path, arg)),
                    &arg.span,
                );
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
        let named = || {
            Path::new(arg.text()).file_name().is_some_and(|name| {
                Some(name) != path.file_name() && self.places.is_secret(&path.with_file_name(name))
            })
        };
        let is_git_settings = path.ends_with(".git/config") || path.ends_with(".gitconfig");
        // A computed stretch may turn out to be empty.
        let filler = if arg.value.known == Known::AsNumber { "1" } else { HOLE };
        let emptied = || {
            arg.as_exact().is_none()
                && self.places.is_secret(
                    path.with_file_name(places::name_of(path).replace(filler, "")).as_ref(),
                )
        };
        self.places.is_secret(path)
            || named()
            || emptied()
            || is_git_settings && crate::analysis::programs::git::holds_git_credential(path, false)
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
        if self.is_gate(&path) {
            self.report(
                Kind::Tamper,
                format!("is given {text}, which a command gate depends on"),
                &arg.span,
            );
        } else if places::is_startup_file(&path) {
            self.report(Kind::System, format!("is given {text}, which runs later"), &arg.span);
        }
    }

    /// A word of unknown use counts when it names a secret.
    fn mention(&mut self, arg: &Arg, state: &State) {
        if let Known::AsFile(_) = arg.value.known {
            return self.read(Role::Read, arg, &Search::default(), state);
        }
        let text = arg.text().rsplit(['=', '@']).next().unwrap_or_default();
        if text.is_empty()
            || text.starts_with('-')
            || text.contains(['\n', '\0'])
            || text.contains("://")
        {
            return;
        }
        let word = Arg::exact(text, &arg.span);
        let path = self
            .resolve(&word, state, true)
            .unwrap_or_else(|| Path::new("/").join(HOLE).join(text));
        // `process.env` and `user.key` are not files.
        let is_path =
            || text.starts_with('.') || text.contains('/') || host::kind_of(&path).is_some();
        if is_path()
            && self.is_secret(&path, &word)
            && !(host::is_folder(&path) && path.starts_with(&self.places.root))
        {
            self.report_on(
                Target::File(path.clone()),
                Kind::Secret,
                format!("is given the secret {}", self.places.show(&path)),
                &arg.span,
            );
        } else if text.contains(['/', '.']) && host::kind_of(&path).is_some()
            || text.contains('/') && !text.contains(' ')
        {
            self.report_on(
                Target::File(path.clone()),
                Kind::Read,
                format!("is given {}", self.places.show(&path)),
                &arg.span,
            );
        }
    }
}
