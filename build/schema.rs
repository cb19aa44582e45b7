//! Catalog entries as they are written. `docs/catalog.md` explains each key.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::vocabulary::{Language, Prints};

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Entry {
    pub also: String,
    pub like: Option<String>,
    pub does: Option<String>,
    pub says: Option<String>,
    pub flags: String,
    pub operands: Option<String>,
    pub default: Option<String>,
    pub help: Option<String>,
    pub traits: String,
    pub prints: Option<Prints>,
    pub language: Option<Language>,
    pub when: Vec<Case>,
    pub examples: BTreeMap<String, String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Case {
    pub flag: String,
    pub with: String,
    pub without: String,
    pub matching: String,
    pub except: String,
    pub count: u8,
    pub position: u8,
    pub flags: String,
    pub does: Option<String>,
    pub adds: String,
    pub says: String,
    pub operands: Option<String>,
    pub traits: String,
    pub prints: Option<Prints>,
}

impl Entry {
    /// This entry with `base` supplying what it leaves out.
    pub fn over(self, base: Entry) -> Entry {
        Entry {
            also: self.also,
            like: None,
            does: self.does.or(base.does),
            says: self.says.or(base.says),
            flags: format!("{} {}", self.flags, base.flags),
            operands: self.operands.or(base.operands),
            default: self.default.or(base.default),
            help: self.help.or(base.help),
            traits: format!("{} {}", base.traits, self.traits),
            prints: self.prints.or(base.prints),
            language: self.language.or(base.language),
            when: [base.when, self.when].concat(),
            examples: self.examples,
        }
    }
}

/// A row of `credentials.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct CredentialForm {
    pub flags: String,
    pub flags_first: bool,
    pub last: usize,
    pub settings: bool,
    pub login: bool,
    pub input: bool,
}
