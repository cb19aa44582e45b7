//! Looks names up in `calls.txt`.

use std::sync::OnceLock;

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use crate::catalog::Language;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    Connect,
    Send,
    /// Opens a file or a URL.
    Fetch,
    /// Makes an object whose methods are its module's functions.
    Client,
    /// Gives the module that its argument names.
    Import,
    /// Gives a function that does what its argument does.
    Wrap,
    /// Gives the member of its first argument that its second names.
    Attribute,
    Chdir,
    Delete,
    DeleteTree,
    /// Takes a path and a mode.
    Open,
    /// Takes a handle, then a mode and a path in one string or two.
    PerlOpen,
    Write,
    Create,
    Copy,
    Move,
    /// Is the table of all variables.
    Environment,
    Variable,
    /// Gives stored credentials.
    Secret,
    Kill,
    Shell,
    /// Takes shell text, or a command's words.
    Start,
    /// Takes a program, then a list of its arguments.
    Spawn,
    /// Is one of git's subcommands, and takes its words.
    Git,
    Eval,
    Sql,
}

pub struct KnownFunction {
    name: &'static str,
    pub owners: &'static str,
    pub action: Purpose,
}

/// The rows for `name`. A language's rows are sorted when it is first needed.
pub fn named(language: Language, name: &str) -> impl Iterator<Item = &'static KnownFunction> {
    static TABLES: [OnceLock<Vec<KnownFunction>>; 5] = [const { OnceLock::new() }; 5];
    let (slot, tag) = match language {
        Language::Python => (0, "py"),
        Language::Javascript => (1, "js"),
        Language::Ruby => (2, "rb"),
        Language::Perl => (3, "pl"),
        _ => (4, "php"),
    };
    let table = TABLES[slot].get_or_init(|| load(tag));
    let first = table.partition_point(|call| order(call.name) < order(name));
    table[first..].iter().take_while(move |call| call.name == name)
}

/// Length and first byte settle most comparisons without a look at the rest.
fn order(name: &str) -> (usize, Option<u8>, &str) {
    (name.len(), name.bytes().next(), name)
}

fn load(tag: &str) -> Vec<KnownFunction> {
    let mut table = Vec::new();
    for mut fields in include_str!("calls.txt").lines().map(str::split_ascii_whitespace) {
        if fields.next().is_some_and(|tags| tags.split(',').any(|listed| listed == tag))
            && let (Some(action), Some(owners)) = (fields.next(), fields.next())
        {
            let action = Purpose::deserialize(StrDeserializer::<Error>::new(action))
                .expect("the tests load every row");
            table.extend(fields.map(|name| KnownFunction { name, owners, action }));
        }
    }
    table.sort_by_key(|call| order(call.name));
    table
}
