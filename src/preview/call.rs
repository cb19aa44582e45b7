//! The call behind an effect, where it is certain what will run, with which words, and where.

use std::path::Path;

use crate::analysis::{Call, Part};
use crate::catalog::{self, Certainty, CommandWord, Invocation, Role};
use crate::effect::{Effect, Kind};

pub struct KnownCall<'a> {
    pub words: &'a [String],
    pub operands: Vec<&'a str>,
    pub cwd: &'a Path,
    invocation: Invocation,
}

impl<'a> KnownCall<'a> {
    pub fn behind(group: &[&Effect], part: &'a Part) -> Option<KnownCall<'a>> {
        let calls: Vec<_> = match group[0].origin {
            Some(_) => group
                .iter()
                .map(|effect| part.calls.get(effect.origin.as_ref()?.call?))
                .collect::<Option<_>>()?,
            None => part.own_calls().collect(),
        };
        // A loop, or a `cd` that may fail, gives several.
        let call = *calls.first().filter(|first| calls.iter().all(|call| call == *first))?;
        // In a script, only a line that is one plain command shows all that steers the call.
        let line =
            group[0].origin.as_ref().map(|origin| origin.text.trim_start_matches(['@', '-']));
        line.is_none_or(|line| line == call.words.join(" ")).then_some(())?;
        let invocation = read(call)?;
        let is_known =
            call.is_certain && !(call.names[0] == "git" && invocation.does(Kind::Unknown));
        let operands = invocation.operands.iter().map(|&index| &*call.words[index]).collect();
        let cwd = call.cwd.as_deref()?;
        is_known.then_some(KnownCall { words: &call.words, operands, cwd, invocation })
    }

    pub fn program(&self) -> &str {
        &self.words[0]
    }

    pub fn subcommand(&self) -> String {
        self.invocation.names[1..].join(" ")
    }

    /// The flags given that are among the space-separated `names`.
    pub fn flags(&self, names: &str) -> Vec<&'static str> {
        let is_named = |flag: &&str| names.split_whitespace().any(|name| name == *flag);
        self.invocation.flags.iter().copied().filter(is_named).collect()
    }

    pub fn has(&self, names: &str) -> bool {
        !self.flags(names).is_empty()
    }

    /// `None` if git is given a flag that is neither among `names` nor without bearing on the result.
    pub fn only(&self, names: &str) -> Option<()> {
        let known =
            self.flags(&format!("{names} -- -q --quiet --progress --no-progress --no-pager"));
        // `-C` is a folder before the subcommand, and resets a branch after it.
        let folders = self.invocation.uses.iter().filter(|used| used.role == Role::Chdir).count();
        (known.len() + folders == self.invocation.flags.len()).then_some(())
    }

    /// The values of the subcommand's flags.
    pub fn values(&self) -> Vec<&'a str> {
        let Invocation { uses, operands, subject, .. } = &self.invocation;
        let values = uses.iter().map(|used| (used.words.start, used.offset));
        let values = values.filter(|(word, _)| word > subject && !operands.contains(word));
        values.map(|(word, offset)| &self.words[word][offset..]).collect()
    }

    /// How many operands come before `--`, if it is there.
    pub fn before_dashes(&self) -> Option<usize> {
        let dashes = self.words.iter().position(|word| word == "--")?;
        Some(self.invocation.operands.iter().filter(|&&index| index < dashes).count())
    }
}

fn read(call: &Call) -> Option<Invocation> {
    let words = call.words.iter().map(|text| CommandWord { text, certainty: Certainty::Exact });
    Some(catalog::invocation(call.entry?, &words.collect::<Vec<_>>()))
}

/// Whether later git commands may mean another branch or remote after this call.
pub fn steers_git(call: &Call) -> bool {
    const STEERING: [&str; 7] =
        ["checkout", "switch", "branch", "remote", "config", "init", "clone"];
    matches!(&call.names[..], [program, name, ..] if program == "git" && STEERING.contains(&&**name))
}
