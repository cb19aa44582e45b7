//! The catalog as a value, and look-ups in it.

use super::rows::{Case, Entry, Flag, Kinds, Name, Operand, Rows, Text, Traits};
use super::source::OwnEntry;
use super::vocabulary::{Language, Prints, Role, Takes, Trait};
use crate::effect::{Action, Kind};

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// Gives the user's or the project's entry for a program that is not built in.
pub type OwnEntries = dyn Fn(&str) -> Option<&'static Entry> + Sync;

#[derive(Clone, Copy, Default)]
pub struct Catalog {
    pub own: Option<&'static OwnEntries>,
}

impl OwnEntry {
    pub fn entry(&self) -> Option<&'static Entry> {
        self.names.first()?.1.get().first()
    }
}

impl Entry {
    /// One that is `opaque`, whatever it is given.
    pub fn unreadable(program: &str, says: String) -> &'static Entry {
        let (name, says) = (Text::Loaded(program.to_owned().leak()), Text::Loaded(says.leak()));
        let operands = Rows::Loaded(&[Operand { role: Role::Argument, repeats: true }]);
        let (does, traits) = (Kinds(1 << Kind::Opaque as u16), Traits(0).with(Trait::AnyFlag));
        let (flags, cases, subcommands, empty) =
            (Rows::Loaded(&[]), Rows::Loaded(&[]), Rows::Loaded(&[]), Text::Loaded(""));
        let (default, help, prints) = (empty, empty, Prints::Anything);
        Box::leak(Box::new(Entry {
            name,
            does,
            action: None,
            says,
            flags,
            operands,
            default,
            help,
            traits,
            prints,
            language: None,
            cases,
            subcommands,
        }))
    }
}

impl Catalog {
    /// The entry for a program's name, without its folder.
    pub fn lookup(self, program: &str) -> Option<&'static Entry> {
        let named = |name| find(PROGRAMS.get(), name);
        let unversioned =
            program.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
        let built_in = named(program)
            .or_else(|| named(unversioned).filter(|entry| entry.has(Trait::Versioned)));
        built_in.or_else(|| self.own?(program))
    }

    /// The entry for a file that projects carry, such as `gradlew`.
    pub fn project_tool(self, name: &str) -> Option<&'static Entry> {
        self.lookup(&format!("./{name}"))
    }

    /// A program and its subcommands with aliases resolved: `npm i` is `npm install`.
    pub fn canonical_names<'a>(self, words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let mut parent: Option<Option<&Entry>> = None;
        let resolve = |word: &str| {
            let entry = parent.map_or_else(|| self.lookup(word), |parent| parent?.subcommand(word));
            parent = Some(entry);
            entry.map_or(word, |entry| entry.name()).to_owned()
        };
        words.into_iter().map(resolve).collect()
    }
}

fn find(names: &'static [Name], wanted: &str) -> Option<&'static Entry> {
    let index = names.binary_search_by(|name| name.0.get().cmp(wanted)).ok()?;
    names[index].1.get().first()
}

impl Text {
    pub fn get(self) -> &'static str {
        match self {
            Text::BuiltIn(start, length) => &TEXT[start as usize..][..length as usize],
            Text::Loaded(text) => text,
        }
    }

    /// Without touching the text, whose page may not be loaded.
    pub fn is_empty(self) -> bool {
        matches!(self, Text::BuiltIn(_, 0) | Text::Loaded(""))
    }
}

/// The build implements this for each table that it writes.
pub trait TableRow: Sized {
    fn table() -> &'static [Self];
}

impl<T: TableRow> Rows<T> {
    pub fn get(&self) -> &'static [T] {
        match *self {
            Rows::BuiltIn(start, length) => &T::table()[start as usize..][..length as usize],
            Rows::Loaded(rows) => rows,
        }
    }
}

impl Case {
    pub fn applied_to(&self, traits: Traits) -> Traits {
        Traits((traits.0 | self.sets.0) & !self.clears.0)
    }

    pub fn changes_effects(&self) -> bool {
        let recasts = self.operands.is_some() || !self.flags.get().is_empty();
        self.adds.0 != 0 || self.does.is_some() || recasts
    }
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.has(wanted)
    }

    pub(super) fn flag(&self, name: &str) -> Option<&'static Flag> {
        let flags = self.flags.get();
        flags.binary_search_by(|flag| flag.name.get().cmp(name)).ok().map(|index| &flags[index])
    }

    pub(super) fn has_subcommands(&self) -> bool {
        !self.subcommands.get().is_empty()
    }

    pub(super) fn subcommand(&self, name: &str) -> Option<&'static Entry> {
        find(self.subcommands.get(), name)
    }
}

/// Where a program takes a credential: a row of `credentials.toml`.
pub struct CredentialForm {
    program: Text,
    /// The words that must follow the program, each as globs with `|` between them.
    pub subcommands: Text,
    pub flags: Text,
    pub flags_first: bool,
    /// With at least this many operands, the last is one. Zero for never.
    pub last: usize,
    pub settings: bool,
    pub login: bool,
    pub input: bool,
}

pub fn credential_forms(program: &str) -> &'static [CredentialForm] {
    let later = &CREDENTIALS[CREDENTIALS.partition_point(|form| form.program.get() < program)..];
    &later[..later.iter().take_while(|form| form.program.get() == program).count()]
}

impl PartialEq for Entry {
    fn eq(&self, other: &Entry) -> bool {
        std::ptr::eq(self, other)
    }
}
