//! Catalog entries as they are used. The build includes this file, to write the built-in ones as tables.

use super::vocabulary::{Language, Prints, Role, Takes, Trait};
use crate::effect::{Action, Kind};

/// What is built in refers to its tables by a start and a length, because each pointer would need
/// relocating when the process starts.
#[derive(Clone, Copy)]
pub enum Text {
    BuiltIn(u32, u32),
    Loaded(&'static str),
}

pub enum Rows<T: 'static> {
    BuiltIn(u32, u32),
    Loaded(&'static [T]),
}

#[derive(Clone, Copy, Debug)]
pub struct Kinds(pub u16);

impl Kinds {
    pub fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }

    /// The gravest first.
    pub fn iter(self) -> impl Iterator<Item = Kind> {
        Kind::ALL.iter().copied().rev().filter(move |&kind| self.has(kind))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(8))]
pub struct Traits(pub u128);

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
}

/// A name or alias, and its one entry.
pub struct Name(pub Text, pub Rows<Entry>);

/// A program or subcommand.
pub struct Entry {
    pub name: Text,
    pub does: Kinds,
    pub action: Option<Action>,
    pub says: Text,
    /// Sorted by name, as the subcommands are.
    pub flags: Rows<Flag>,
    pub operands: Rows<Operand>,
    pub default: Text,
    pub help: Text,
    pub traits: Traits,
    pub prints: Prints,
    pub language: Option<Language>,
    pub cases: Rows<Case>,
    pub subcommands: Rows<Name>,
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
    /// The flags that take another role in this case.
    pub flags: Rows<Flag>,
    pub does: Option<Kinds>,
    pub adds: Kinds,
    pub action: Option<Action>,
    pub says: Text,
    pub operands: Option<Rows<Operand>>,
    pub sets: Traits,
    pub clears: Traits,
    pub prints: Option<Prints>,
}
