//! How far the approval of one effect reaches: to a host, a branch, a folder, or only these very words.

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::analysis::{Call, Part};
use crate::catalog::Trait;
use crate::effect::{Action, Branch, Effect, Extent, Kind, Naming, Note, Recovery, Remote, Target};
use crate::places::{self, Places, Zone};
use crate::text::{any_wildcard, is_alphanumeric_or};

/// Words that say that a program changes something for good, or works on live systems.
const GRAVE_WORDS: &str = "
    deploy* undeploy redeploy delet* destroy* remove* rm del drop* reset* wipe* purge* prune* nuke* erase* truncate* flush* clear
    publish* release* ship promote push upload* merge* apply migrat* rollback revert restore teardown terminate* revoke* rotate*
    kill* uninstall* force* prod production live transfer* archive*";

/// Flags that choose the account, cluster or database that a command works on.
const SELECTORS: &str = "
    --*context --*profile --*project* --account* --subscription* --tenant* --org* --team --scope --region --zone --namespace -n
    --cluster* --*config --server* --host* -h -H --url --uri --endpoint* --port -p -P --db* --database* -d --user* -U -u -l
    --env --environment --stage --stack -s --app -a --workspace --target --remote --as --impersonate*";

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Reach {
    /// Whatever the program is given.
    AnyWords,
    /// With this one word that the catalog lacks.
    Word(String),
    Host(String),
    Remote {
        name: String,
        host: Option<String>,
        branch: Option<String>,
    },
    /// Files that are named one by one, directly in this folder.
    FilesIn(PathBuf),
    Path(PathBuf),
    /// While the changed files, of which this is the first, keep this digest.
    Unchanged(PathBuf, String),
    /// A package, a program or a container.
    Named(String),
    /// The part's text, and the words and folder of each call.
    SameWords(String, Vec<(Vec<String>, Option<PathBuf>)>),
}

/// One effect, with the calls that may bring it.
pub struct Deed<'a> {
    pub part: &'a Part,
    pub effect: &'a Effect,
    calls: Vec<&'a Call>,
    places: &'a Places,
}

impl<'a> Deed<'a> {
    pub fn new(part: &'a Part, effect: &'a Effect, places: &'a Places) -> Deed<'a> {
        let in_script = effect.origin.as_ref().and_then(|origin| part.calls.get(origin.call?));
        Deed { part, effect, calls: part.own_calls().chain(in_script).collect(), places }
    }

    /// `None` where the text does not show what a next time would do.
    pub fn reach(&self) -> Option<Reach> {
        let Effect { kind, action, target, .. } = self.effect;
        let is_read = matches!(action, Action::Read | Action::Fetch);
        Some(match (kind, target) {
            _ if kind.is_routine() => Reach::AnyWords,
            (Kind::Opaque, _) | (_, Target::Computed(_) | Target::Path(.., Naming::Partly(_))) => {
                return None;
            }
            _ if self.has(Trait::Detours) || *kind == Kind::Unknown && self.has_grave_word() => {
                self.same_words()?
            }
            (_, Target::Path(path, extent, Naming::Exact)) => self.at_path(path, *extent),
            (_, Target::Remote(remote)) => self.at_remote(remote)?,
            // What it sends is computed.
            (Kind::Network, _) if self.has(Trait::Requests) && *action == Action::Connect => {
                self.same_words()?
            }
            (_, Target::Host(host))
                if *action != Action::Install
                    && (*kind <= Kind::Network || is_read || self.has(Trait::Requests)) =>
            {
                Reach::Host(host.clone())
            }
            (_, Target::Changed(path, digest)) => {
                Reach::Unchanged(self.portable(path), digest.clone())
            }
            (_, Target::Package(name) | Target::Program(name) | Target::Script(name)) => {
                Reach::Named(name.clone())
            }
            (Kind::Network, Target::Setting(account)) => Reach::Named(account.clone()),
            (Kind::System, _) if let Note::SaysOutside(_, folder) = &self.effect.note => {
                Reach::Path(folder.clone())
            }
            (Kind::Unknown, Target::Unnamed) if self.effect.origin.is_none() => {
                let word = &self.part.text[self.effect.cause.span()?.clone()];
                if is_alphanumeric_or("-_:", word) {
                    Reach::Word(word.to_owned())
                } else {
                    self.same_words()?
                }
            }
            (Kind::Network | Kind::Publish, Target::Unnamed) if self.has(Trait::Elsewhere) => {
                match &self.calls[..] {
                    [call] if is_read => Reach::Named(call.operands.first()?.clone()),
                    _ => self.same_words()?,
                }
            }
            (Kind::Network, Target::Unnamed)
                if matches!(action, Action::Connect | Action::Fetch) && !self.has_grave_word() =>
            {
                Reach::AnyWords
            }
            _ => self.same_words()?,
        })
    }

    fn at_path(&self, path: &Path, extent: Extent) -> Reach {
        let is_named_file = extent == Extent::File
            || self
                .calls
                .iter()
                .all(|call| call.is_certain && matches!(&*call.names[0], "rm" | "unlink"));
        let is_plain = is_named_file
            && matches!(self.effect.kind, Kind::Destroy | Kind::System)
            && matches!(self.effect.note, Note::None | Note::Outside)
            && self.effect.recovery != Recovery::SavedPrecious
            && !places::name_of(path).starts_with('.')
            && !self.calls.iter().any(|call| call.is_recursive_rm());
        let folder = path.parent().filter(|folder| is_plain && !self.places.is_vital(folder));
        folder.map_or_else(
            || Reach::Path(self.portable(path)),
            |folder| Reach::FilesIn(self.portable(folder)),
        )
    }

    fn at_remote(&self, Remote { name, host, branch, .. }: &Remote) -> Option<Reach> {
        let branch = match branch {
            Some(Branch::Named(branch)) => Some(branch.clone()),
            Some(Branch::Any) => return None,
            // Tags are pushed, or something is deleted: the words say which.
            None if matches!(self.effect.action, Action::Push | Action::Delete) => {
                return self.same_words();
            }
            None => None,
        };
        Some(Reach::Remote { name: name.clone(), host: host.clone(), branch })
    }

    fn same_words(&self) -> Option<Reach> {
        let of_call =
            |call: &&Call| (call.words.clone(), call.cwd.as_deref().map(|cwd| self.portable(cwd)));
        let is_certain = self.calls.iter().all(|call| call.is_certain)
            && (!self.calls.is_empty() || !self.part.steered);
        let text = super::without_redirects(self.part);
        let text = if self.effect.cause.is_redirect() || self.part.text.contains('<') {
            &self.part.text
        } else {
            text
        };
        is_certain
            .then(|| Reach::SameWords(text.to_owned(), self.calls.iter().map(of_call).collect()))
    }

    /// What else decides where the effect lands: flags such as `--context`, variables, and a folder outside the project.
    pub fn setting(&self) -> Vec<String> {
        if self.effect.kind.is_routine() {
            return Vec::new();
        }
        let assignments = self
            .part
            .program
            .as_ref()
            .map(|program| self.part.text[..program.start].trim().to_owned());
        let mut setting = Vec::from_iter(assignments);
        let is_located = matches!(
            self.effect.target,
            Target::Remote(_) | Target::Path(..) | Target::Changed(..)
        );
        for call in &self.calls {
            let outside = call.cwd.as_deref().filter(|cwd| {
                self.places.zone(cwd) != Zone::Project && !call.traits.has(Trait::Requests)
            });
            setting.extend(outside.map(|cwd| cwd.display().to_string()));
            setting.push(call.names.join(" "));
            setting.extend(call.is_elsewhere.then(|| "elsewhere".to_owned()));
            let has_selectors = !is_located && !call.traits.has(Trait::Requests);
            for (at, word) in call.words.iter().enumerate().filter(|_| has_selectors) {
                let (flag, value) = word
                    .split_once('=')
                    .unwrap_or((word, call.words.get(at + 1).map_or("", String::as_str)));
                // A letter means anything to a program that is not known, and a remote command has flags of its own.
                let is_other = flag.len() == 2 && call.entry.is_none()
                    || call.traits.has(Trait::Elsewhere) && !call.flags.contains(&flag);
                setting.extend(
                    (any_wildcard(SELECTORS, flag) && !is_other).then(|| format!("{flag}={value}")),
                );
            }
        }
        setting.sort_unstable();
        setting.dedup();
        setting
    }

    /// Whether a plain Yes may stand for later times too.
    pub fn may_carry_over(&self) -> bool {
        let Effect { kind, action, target, note, .. } = self.effect;
        match kind {
            Kind::Read | Kind::Write | Kind::Run => true,
            Kind::Unknown => !self.has_grave_word(),
            Kind::Network => {
                *target != Target::Unnamed || *action == Action::Install || !self.has_grave_word()
            }
            Kind::Publish if *action == Action::Read => true,
            Kind::Publish => match (self.has(Trait::Repeatable), target) {
                // A tag may well start a release.
                (true, Target::Remote(remote)) if *action == Action::Push => {
                    remote.branch.is_some()
                }
                (true, Target::Remote(remote)) => {
                    !self.has(Trait::Api) || remote.name.contains('/') || !is_grave(&remote.name)
                }
                _ => false,
            },
            // All else of this kind may be a matter of privilege.
            Kind::System => {
                *action == Action::Signal
                    || self.has(Trait::SetsUpHooks) && *target == Target::Unnamed
                    || matches!(note, Note::Outside | Note::SaysOutside(..))
                        && *action != Action::Delete
            }
            _ => false,
        }
    }

    fn has(&self, wanted: Trait) -> bool {
        self.calls.iter().any(|call| call.traits.has(wanted))
    }

    pub fn has_grave_word(&self) -> bool {
        let words = self.calls.iter().flat_map(|call| &call.words);
        // A file's name says what it is, and not what is done.
        words.filter(|word| !word.contains('/') || word.contains(' ')).any(|word| is_grave(word))
    }

    /// The same in each worktree: from the project's root, where it lies in the project.
    fn portable(&self, path: &Path) -> PathBuf {
        let own = self.places.in_own_worktree(path);
        let path = own.as_deref().unwrap_or(path);
        path.strip_prefix(&self.places.root)
            .ok()
            .filter(|_| self.places.in_project)
            .unwrap_or(path)
            .to_owned()
    }
}

/// Looks at each stretch of `db:reset`, `--force-all` or `deleteIssue`.
fn is_grave(word: &str) -> bool {
    let mut spaced = String::new();
    let mut follows_lowercase = false;
    for letter in word.chars() {
        spaced.extend((follows_lowercase && letter.is_uppercase()).then_some(' '));
        spaced.push(letter.to_ascii_lowercase());
        follows_lowercase = letter.is_lowercase();
    }
    spaced.split(|c: char| !c.is_alphanumeric()).any(|stretch| any_wildcard(GRAVE_WORDS, stretch))
}
