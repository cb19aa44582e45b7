//! What each word of a command is for, by the catalog.

use super::value::Arg;
use crate::catalog::{self, Entry, Invocation, Role, Trait};

/// A command as its catalog entry reads it.
pub struct Usage<'a> {
    pub args: &'a [Arg],
    pub invocation: Invocation,
    /// Each value with its role. A wrapped command has its later words as well.
    pub uses: Vec<(Role, Arg, &'a [Arg])>,
}

impl Usage<'_> {
    pub fn with_role<'a>(&'a self, roles: &'a [Role]) -> impl Iterator<Item = &'a Arg> {
        self.uses.iter().filter(|(role, ..)| roles.contains(role)).map(|(_, arg, _)| arg)
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.invocation.has(wanted)
    }

    /// The program, or its last subcommand.
    pub fn subject(&self) -> &Arg {
        &self.args[self.invocation.subject]
    }
}

pub fn usage_of<'a>(entry: &'static Entry, args: &'a [Arg]) -> Usage<'a> {
    let words: Vec<_> = args.iter().map(Arg::as_word).collect();
    let invocation = catalog::invocation(entry, &words);
    let given = invocation.uses.iter().map(|used| {
        let (word, later) = (&args[used.words.start], &args[used.words.start + 1..used.words.end]);
        // Some programs take `-o=file` to mean `-o file`.
        let attached = word.text()[used.offset..].trim_start_matches('=');
        let value = if used.offset == 0 { word.clone() } else { word.with_text(attached) };
        (used.role, value, later)
    });
    let implied = invocation.implied.map(|(role, text)| {
        // A recipe that the subcommand names, as in `npm test`, has the subcommand as its cause.
        let span = if role == Role::Recipe { args[invocation.subject].span.clone() } else { 0..0 };
        (role, Arg::exact(text, &span), &args[..0])
    });
    let uses = given.chain(implied).collect();
    Usage { args, invocation, uses }
}
