//! A configured rule, and whether it holds for an effect.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use glob::MatchOptions;

use super::Verdict;
use crate::analysis::{Call, Part};
use crate::catalog::Catalog;
use crate::effect::{Effect, Kind, Target};
use crate::places::{is_bin_folder, is_program_folder};
use crate::text::{accent_forms, glob_alternatives, wildcard};

const LOOPBACK: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(Clone, Debug)]
pub struct Rule {
    pub verdict: Verdict,
    pub effect: Option<Kind>,
    pub command: Option<String>,
    pub path: Option<String>,
    pub host: Option<String>,
    pub reason: Option<String>,
    /// The folder that `path` starts from.
    pub base: PathBuf,
}

impl Rule {
    pub fn holds(&self, part: &Part, effect: &Effect, catalog: Catalog) -> bool {
        let allows = self.verdict == Verdict::Allow;
        let kind_fits = match self.effect {
            // What is stacked under an effect is allowed with it, and only with it.
            Some(named) if allows && named != effect.kind => {
                let is_over =
                    |it: &Effect| it.kind == named && it.target.host() == effect.target.host();
                named.stack().any(|kind| kind == effect.kind) && part.effects.iter().any(is_over)
            }
            Some(named) => {
                named == effect.kind || !allows && self.path.is_some() && is_also(effect, named)
            }
            None => !allows || !effect.kind.is_grave(),
        };
        kind_fits
            && self.host.as_ref().is_none_or(|host| is_host(host, &effect.target))
            && self.path.as_ref().is_none_or(|glob| self.is_path(glob, &effect.target))
            && self.command.as_ref().is_none_or(|command| self.is_command(command, part, catalog))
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

    fn is_path(&self, glob: &str, target: &Target) -> bool {
        let Some(path) = target.path() else { return false };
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
        glob_alternatives(glob).iter().any(|glob| {
            let glob: PathBuf = base.join(glob.trim_start_matches("~/")).components().collect();
            // A folder's name stands for what it holds.
            let lies_within = path.ancestors().any(|folder| matches(&glob, folder));
            let is_whole_folder =
                glob.ends_with("**") && glob.parent().is_some_and(|folder| matches(folder, path));
            let is_tree = target.tree().is_some() && path.is_absolute();
            let may_hold_it = || is_tree && glob.ancestors().any(|start| matches(start, path));
            lies_within || is_whole_folder || !allows && may_hold_it()
        })
    }
}

/// A path is read or written under graver names too.
fn is_also(effect: &Effect, named: Kind) -> bool {
    use Kind::*;
    matches!((named, effect.kind), (Read, Secret) | (Write, Destroy | System | Tamper))
}

fn is_host(wanted: &str, target: &Target) -> bool {
    let Some(host) = target.host() else { return false };
    let wanted = wanted.to_ascii_lowercase();
    wildcard(&wanted, host.trim_end_matches('.'))
        || wanted == "localhost" && LOOPBACK.contains(&host)
}

impl fmt::Display for Rule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let texts = [("command", &self.command), ("path", &self.path), ("host", &self.host)];
        let texts = texts.map(|(key, value)| (key, value.as_deref()));
        let conditions = [("effect", self.effect.map(Kind::name))].into_iter().chain(texts);
        let shown = |(key, value): (_, Option<_>)| Some(format!("{key}: {}", value?));
        let given: Vec<_> = conditions.filter_map(shown).collect();
        write!(out, "{} rule {{{}}}", self.verdict, given.join(", "))
    }
}
