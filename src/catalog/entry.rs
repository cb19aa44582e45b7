//! The compiled tables, and look-ups in them. `build/tables.rs` writes their rows.

use super::vocabulary::{Language, Prints, Role, Takes, Trait};
use crate::effect::Kind;

include!(concat!(env!("OUT_DIR"), "/catalog.rs"));

/// A start and length in `TEXT`.
#[derive(Clone, Copy)]
pub struct Text(u32, u32);

impl Text {
    pub fn get(self) -> &'static str {
        &TEXT[self.0 as usize..][..self.1 as usize]
    }

    /// Without touching the text, whose page may not be loaded.
    pub fn is_empty(self) -> bool {
        self.1 == 0
    }
}

/// A start and length in one of the tables.
#[derive(Clone, Copy)]
pub struct Rows(u32, u32);

impl Rows {
    fn of<T>(self, table: &'static [T]) -> &'static [T] {
        &table[self.0 as usize..][..self.1 as usize]
    }
}

#[derive(Clone, Copy)]
pub struct Kinds(u16);

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    /// The gravest first.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().rev().filter(move |&kind| self.has(kind))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits(u64);

impl Traits {
    pub fn has(self, wanted: Trait) -> bool {
        self.0 & 1 << wanted as u32 != 0
    }

    pub fn with(self, added: Trait) -> Traits {
        Traits(self.0 | 1 << added as u32)
    }

    pub fn without(self, removed: Trait) -> Traits {
        Traits(self.0 & !(1 << removed as u32))
    }

    pub(super) fn after(self, case: &Case) -> Traits {
        Traits((self.0 | case.sets.0) & !case.clears.0)
    }
}

/// A name or alias, and the index of its entry.
struct Name(Text, u32);

/// A program or subcommand.
pub struct Entry {
    pub(super) name: Text,
    pub(super) does: Kinds,
    pub(super) says: Text,
    flags: Rows,
    operands: Rows,
    pub(super) default: Text,
    pub(super) help: Text,
    pub(super) traits: Traits,
    pub(super) prints: Prints,
    pub(super) language: Option<Language>,
    cases: Rows,
    subcommands: Rows,
}

pub struct Flag {
    pub name: Text,
    pub takes: Takes,
    pub role: Role,
}

pub struct Operand {
    pub role: Role,
    pub repeats: bool,
}

pub struct Case {
    pub flag: Text,
    pub with: Text,
    pub without: Text,
    pub matching: Text,
    pub except: Text,
    pub count: u8,
    pub position: u8,
    flags: Rows,
    pub does: Option<Kinds>,
    pub adds: Kinds,
    pub says: Text,
    operands: Option<Rows>,
    sets: Traits,
    clears: Traits,
    pub prints: Option<Prints>,
}

impl Case {
    pub fn operands(&self) -> Option<&'static [Operand]> {
        self.operands.map(|rows| rows.of(&OPERANDS))
    }

    /// The flags that take another role in this case.
    pub fn flags(&self) -> &'static [Flag] {
        self.flags.of(&FLAGS)
    }

    pub fn sets_traits(&self) -> bool {
        self.sets.0 != 0
    }

    pub fn changes_effects(&self) -> bool {
        self.adds.0 != 0 || self.does.is_some() || self.operands.is_some() || self.flags.1 > 0
    }
}

impl Entry {
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    pub fn language(&self) -> Option<Language> {
        self.language
    }

    pub fn traits(&self) -> Traits {
        self.traits
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.has(wanted)
    }

    /// Sorted by name.
    pub(super) fn flags(&self) -> &'static [Flag] {
        self.flags.of(&FLAGS)
    }

    pub(super) fn flag(&self, name: &str) -> Option<&'static Flag> {
        let flags = self.flags();
        flags.binary_search_by(|flag| flag.name.get().cmp(name)).ok().map(|index| &flags[index])
    }

    pub(super) fn operands(&self) -> &'static [Operand] {
        self.operands.of(&OPERANDS)
    }

    pub(super) fn cases(&self) -> &'static [Case] {
        self.cases.of(&CASES)
    }

    pub(super) fn has_subcommands(&self) -> bool {
        self.subcommands.1 > 0
    }

    pub(super) fn subcommands(&self) -> impl Iterator<Item = (&'static str, &'static Entry)> {
        self.subcommands.of(&NAMES).iter().map(|name| (name.0.get(), &ENTRIES[name.1 as usize]))
    }

    pub(super) fn subcommand(&self, name: &str) -> Option<&'static Entry> {
        find(self.subcommands, name)
    }
}

fn find(names: Rows, wanted: &str) -> Option<&'static Entry> {
    let names = names.of(&NAMES);
    let index = names.binary_search_by(|name| name.0.get().cmp(wanted)).ok()?;
    Some(&ENTRIES[names[index].1 as usize])
}

/// The entry for a program's name, without its folder.
pub fn lookup(program: &str) -> Option<&'static Entry> {
    find(PROGRAMS, program).or_else(|| {
        let unversioned =
            program.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c));
        find(PROGRAMS, unversioned).filter(|entry| entry.has(Trait::Versioned))
    })
}

/// A program and its subcommands with aliases resolved: `npm i` is `npm install`.
pub fn canonical_names<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut parent: Option<Option<&Entry>> = None;
    let resolve = |word: &str| {
        let entry = parent.map_or_else(|| lookup(word), |parent| parent?.subcommand(word));
        parent = Some(entry);
        entry.map_or(word, |entry| entry.name()).to_owned()
    };
    words.into_iter().map(resolve).collect()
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
