//! A configured rule, and whether it holds for an effect.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use glob::MatchOptions;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Policy, Verdict};
use crate::analysis::{Call, Part};
use crate::catalog::Catalog;
use crate::effect::{Action, Branch, Circumstance, Effect, Kind, Target};
use crate::places::{is_bin_folder, is_program_folder};
use crate::text::{accent_forms, glob_alternatives, wildcard};

const MOST_FLAGS_TRIED: usize = 16;
const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rule {
    pub command: Option<String>,
    /// A command's text, with wildcards. It can only restrict.
    pub like: Option<String>,
    /// Any one of these, which have spaces between them.
    pub flag: Option<String>,
    pub effect: Option<Kind>,
    pub action: Option<Action>,
    pub path: Option<String>,
    /// As `path`, but not for a folder that may hold it, nor for what a script does.
    pub file: Option<String>,
    pub host: Option<String>,
    pub branch: Option<String>,
    pub when: Option<Circumstance>,
    pub verdict: Verdict,
    pub reason: Option<String>,
    /// The agent whose rule it was imported from.
    pub from: Option<String>,
    /// The folder that `path` starts from.
    #[serde(skip)]
    pub base: PathBuf,
}

impl Rule {
    pub const CONDITIONS: [&str; 10] =
        ["effect", "action", "command", "flag", "like", "path", "file", "host", "branch", "when"];

    /// One with no condition yet.
    pub fn allowing() -> Rule {
        let (command, flag, path, host, branch, reason) = Default::default();
        let (effect, action, when, base, like, file, from) = Default::default();
        Rule {
            command,
            flag,
            effect,
            action,
            path,
            host,
            branch,
            when,
            verdict: Verdict::Allow,
            reason,
            base,
            like,
            file,
            from,
        }
    }

    /// As it is written in a settings file.
    pub fn as_json(&self) -> Value {
        let mut written = serde_json::to_value(self).unwrap_or_default();
        written
            .as_object_mut()
            .into_iter()
            .for_each(|members| members.retain(|_, value| !value.is_null()));
        written
    }

    /// Whether it is an `allow` rule that leaves all grave effects out.
    pub fn names_no_effect(&self) -> bool {
        self.verdict == Verdict::Allow && self.named_kind().is_none()
    }

    fn named_kind(&self) -> Option<Kind> {
        self.effect.or(self.action.and_then(Action::own_grave_kind))
    }

    pub fn holds(&self, line: &str, part: &Part, effect: &Effect, policy: &Policy) -> bool {
        let is_at = |glob: &str, counts_folders: bool| {
            let is_tree = counts_folders && effect.target.tree().is_some();
            effect.target.path().is_some_and(|path| {
                let is_elsewhere = |own: PathBuf| self.is_path(glob, &own, is_tree);
                self.is_path(glob, path, is_tree)
                    || policy.places.in_own_worktree(path).is_some_and(is_elsewhere)
            })
        };
        self.is_effect(part, effect)
            && self.host.as_ref().is_none_or(|host| self.is_host(host, &effect.target))
            && self.path.as_ref().is_none_or(|glob| is_at(glob, true))
            && self.file.as_ref().is_none_or(|glob| !effect.is_in_script && is_at(glob, false))
            && self.like.as_ref().is_none_or(|like| is_like(like, line, part))
            && self
                .command
                .as_ref()
                .is_none_or(|command| self.is_command(command, part, policy.catalog))
            && self.flag.as_ref().is_none_or(|flags| self.has_flag(flags, part))
    }

    fn is_effect(&self, part: &Part, effect: &Effect) -> bool {
        let allows = self.verdict == Verdict::Allow;
        let is_branch = |glob: &String, it: &Effect| match it.target.branch() {
            Some(Branch::Named(name)) => {
                glob_alternatives(glob).iter().any(|glob| wildcard(glob, name))
            }
            any => any.is_some() && !allows,
        };
        let fits = |it: &Effect| {
            self.action.is_none_or(|action| action == it.action)
                && self.when.is_none_or(|when| it.circumstance == Some(when))
                && self.branch.as_ref().is_none_or(|glob| is_branch(glob, it))
        };
        if !allows {
            let names_path = self.path.is_some() || self.file.is_some();
            let is_kind = |named| named == effect.kind || names_path && is_also(effect, named);
            return self.effect.is_none_or(is_kind) && fits(effect);
        }
        let is_named = self.named_kind() == Some(effect.kind)
            || self.effect.is_none() && !effect.kind.is_grave();
        // What is stacked under an effect is allowed with it, and only with it.
        let is_under = |named: Kind| {
            let is_over = |it: &Effect| {
                it.kind == named && it.target.host() == effect.target.host() && fits(it)
            };
            named.stack().skip(1).any(|kind| kind == effect.kind)
                && part.effects.iter().any(is_over)
        };
        is_named && fits(effect) || self.named_kind().is_some_and(is_under)
    }

    fn is_host(&self, wanted: &str, target: &Target) -> bool {
        let wanted = wanted.to_ascii_lowercase();
        let is_it = |host: &str| {
            wildcard(&wanted, host.trim_end_matches('.'))
                || wanted == "localhost" && LOOPBACK.contains(&host)
        };
        // A rule that was written for `curl` must not come to allow a push to the same host.
        let is_explicit =
            self.verdict != Verdict::Allow || self.action.is_some() || self.branch.is_some();
        target.host().is_some_and(is_it) || is_explicit && target.real_host().is_some_and(is_it)
    }

    fn has_flag(&self, flags: &str, part: &Part) -> bool {
        if self.verdict != Verdict::Allow {
            return part
                .calls
                .iter()
                .any(|call| flags.split_whitespace().any(|flag| call.may_have_flag(flag)));
        }
        let has_one = |call: &Call| flags.split_whitespace().any(|flag| call.has_flag(flag));
        part.own_calls().next().is_some() && part.own_calls().all(has_one)
    }

    fn is_command(&self, command: &str, part: &Part, catalog: Catalog) -> bool {
        let mut words: Vec<_> = command.split_whitespace().collect();
        let Some(program) = words.first().copied() else { return false };
        words[0] = program.rsplit('/').next().unwrap_or(program);
        let names = catalog.canonical_names(words);
        fn given(call: &Call) -> impl Iterator<Item = &String> {
            call.names.iter().chain(&call.operands)
        }
        if self.verdict != Verdict::Allow {
            // Past what the catalog knows, a flag's value may stand between the subcommands.
            let is_call = |call: &Call| {
                let mut operands = call.operands.iter();
                let mut later = names.iter().skip(call.names.len());
                call.names.iter().zip(&names).all(|(own, wanted)| own == wanted)
                    && later.all(|wanted| operands.any(|operand| operand == wanted))
            };
            return part.calls.iter().any(is_call);
        }
        // `./git` is not git, and nor is a `bin/git` that the project has made.
        let written = part.program.clone().map_or("", |span| &part.text[span]);
        let is_installed = |(folder, _): (&str, _)| {
            is_program_folder(folder) || folder.contains('/') && is_bin_folder(folder)
        };
        let is_same_file = match program.contains('/') {
            true => written.trim_start_matches("./") == program.trim_start_matches("./"),
            false => !part.runs_own_file && written.rsplit_once('/').is_none_or(is_installed),
        };
        let mut calls = part.own_calls().peekable();
        is_same_file
            && calls.peek().is_some()
            && calls.all(|call| given(call).take(names.len()).eq(&names))
    }

    fn is_path(&self, glob: &str, path: &Path, is_tree: bool) -> bool {
        let allows = self.verdict == Verdict::Allow;
        let options = MatchOptions {
            case_sensitive: allows || !cfg!(target_os = "macos"),
            require_literal_separator: true,
            require_literal_leading_dot: false,
        };
        let matches = |glob: &Path, path: &Path| {
            let Ok(glob) = glob::Pattern::new(&glob.to_string_lossy()) else { return !allows };
            let is_match = |form: Cow<str>| glob.matches_with(&form, options);
            match allows {
                true => glob.matches_path_with(path, options),
                false => accent_forms(&path.to_string_lossy()).any(is_match),
            }
        };
        let base = PathBuf::from(glob::Pattern::escape(&self.base.to_string_lossy()));
        let text = path.to_string_lossy();
        glob_alternatives(glob).iter().filter(|glob| is_tree || may_match(glob, &text)).any(
            |glob| {
                let glob: PathBuf = base.join(glob.trim_start_matches("~/")).components().collect();
                // A folder's name stands for what it holds.
                let lies_within = path.ancestors().any(|folder| matches(&glob, folder));
                let is_whole_folder = glob.ends_with("**")
                    && glob.parent().is_some_and(|folder| matches(folder, path));
                let is_tree = is_tree && path.is_absolute();
                let may_hold_it = || is_tree && glob.ancestors().any(|start| matches(start, path));
                lies_within || is_whole_folder || !allows && may_hold_it()
            },
        )
    }
}

/// Whether a part is written like this, or is so without its quotes, wrappers and other flags. A text with
/// an operator in it is looked for in the line.
fn is_like(like: &str, line: &str, part: &Part) -> bool {
    let mut words = part
        .own_calls()
        .flat_map(|call| call.words.iter().chain(&call.names).chain(&call.operands));
    let has_operator = like.contains(['|', '&', ';', '\n']);
    if !has_operator && !may_match(like, &part.text) && !words.any(|word| may_match(like, word)) {
        return false;
    }
    let like = like.replace('[', "[[]");
    let fits = |text: &str| {
        accent_forms(text).any(|text| {
            wildcard(&like, &text) || like.strip_suffix(" *").is_some_and(|it| wildcard(it, &text))
        })
    };
    let is_spelled = |call: &Call| {
        // Any flag may come first: `git push --force *` is meant for `git push origin --force` too.
        let flags = call.words.iter().filter(|word| word.starts_with('-')).take(MOST_FLAGS_TRIED);
        let with = |flag: Option<&String>| {
            let words = call.names.iter().chain(flag).chain(&call.operands);
            Vec::from_iter(words.map(String::as_str)).join(" ")
        };
        fits(&call.words.join(" ")) || flags.map(Some).chain([None]).any(|flag| fits(&with(flag)))
    };
    let is_in_line = || {
        let spaced = |text: &str| {
            let text = text.replace('|', " | ").replace('&', " & ").replace(';', " ; ");
            Vec::from_iter(text.split_whitespace()).join(" ")
        };
        let start = like.strip_suffix(" *").unwrap_or(&like);
        wildcard(&format!("* {} *", spaced(start)), &format!(" {} ", spaced(line)))
    };
    fits(&part.text) || part.own_calls().any(is_spelled) || has_operator && is_in_line()
}

/// A quick test that spares most matching: a match holds the glob's first run of letters and digits.
fn may_match(glob: &str, text: &str) -> bool {
    // Brackets hold alternatives, and a glob that cannot be read restricts everything.
    if glob.contains('[') || glob.split('/').any(|name| name.contains("**") && name != "**") {
        return true;
    }
    let mut runs = glob.split(|c: char| !c.is_ascii_alphanumeric());
    let Some(run) = runs.find(|run| !run.is_empty()) else { return true };
    let holds_it = |window: &[u8]| window.eq_ignore_ascii_case(run.as_bytes());
    // An accented letter has two forms, and one of them starts with a plain letter.
    !text.is_ascii() || text.as_bytes().windows(run.len()).any(holds_it)
}

/// A path is read or written under graver names too.
fn is_also(effect: &Effect, named: Kind) -> bool {
    use Kind::*;
    matches!((named, effect.kind), (Read, Secret) | (Write, Destroy | System | Tamper))
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let written = self.as_json();
        let shown = |key: &&str| Some(format!("{key}: {}", written[key].as_str()?));
        let given: Vec<_> = Rule::CONDITIONS.iter().filter_map(shown).collect();
        write!(out, "{} rule {{{}}}", self.verdict, given.join(", "))
    }
}
