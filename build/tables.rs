//! Writes checked entries as Rust source: the tables that `src/catalog/entry.rs` includes.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::Result;
use crate::catalog::rows::{Case, Entry, Flag, Name, Operand, Rows, Text};

/// A row of `credentials.toml`.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct CredentialForm {
    flags: String,
    flags_first: bool,
    last: usize,
    settings: bool,
    login: bool,
    input: bool,
}

pub fn generate(
    programs: &'static [Name],
    credentials: &BTreeMap<String, CredentialForm>,
) -> Result<String> {
    let mut tables = Tables::default();
    let programs = tables.names(&Rows::Loaded(programs));
    let credentials = tables.credentials(credentials)?;
    Ok([
        credentials.declare("CREDENTIALS", "CredentialForm"),
        format!("const PROGRAMS: Rows<Name> = {programs};\n"),
        format!("static TEXT: &str = {:?};\n", tables.text),
        tables.names.declare("NAMES", "Name"),
        tables.entries.declare("ENTRIES", "Entry"),
        tables.flags.declare("FLAGS", "Flag"),
        tables.cases.declare("CASES", "Case"),
        tables.operands.declare("OPERANDS", "Operand"),
    ]
    .concat())
}

/// Rows of Rust source; equal runs of rows are stored once.
#[derive(Default)]
struct Table {
    rows: Vec<String>,
    starts: HashMap<Vec<String>, usize>,
}

impl Table {
    fn start_of(&mut self, rows: Vec<String>) -> usize {
        *self.starts.entry(rows).or_insert_with_key(|rows| {
            self.rows.extend(rows.iter().cloned());
            self.rows.len() - rows.len()
        })
    }

    fn add(&mut self, rows: Vec<String>) -> String {
        let count = rows.len();
        format!("Rows::BuiltIn({}, {count})", self.start_of(rows))
    }

    fn declare(&self, name: &str, row: &str) -> String {
        let (count, rows) = (self.rows.len(), self.rows.join(",\n"));
        format!(
            "static {name}: [{row}; {count}] = [\n{rows}];\n\
                 impl TableRow for {row} {{ fn table() -> &'static [Self] {{ &{name} }} }}\n"
        )
    }
}

#[derive(Default)]
struct Tables {
    text: String,
    text_starts: HashMap<String, usize>,
    names: Table,
    entries: Table,
    flags: Table,
    cases: Table,
    operands: Table,
}

impl Tables {
    fn text(&mut self, text: &str) -> String {
        let start = *self.text_starts.entry(text.to_owned()).or_insert_with(|| {
            self.text.push_str(text);
            self.text.len() - text.len()
        });
        format!("Text::BuiltIn({start}, {})", text.len())
    }

    /// A row for each program, sorted for a binary search.
    fn credentials(&mut self, forms: &BTreeMap<String, CredentialForm>) -> Result<Table> {
        let mut by_program = Vec::new();
        for (heading, form) in forms {
            let shapes = form.flags.split_whitespace().map(|flag| flag.split_once('='));
            if !shapes
                .into_iter()
                .all(|shape| matches!(shape, Some((_, "" | "?" | "pair" | "setting"))))
            {
                return Err(format!(
                    "`{heading}`: a flag ends with `=`, `=?`, `=pair` or `=setting`"
                )
                .into());
            }
            let (programs, subcommands) = heading.split_once(' ').unwrap_or((heading, ""));
            by_program.extend(programs.split('|').map(|program| (program, subcommands, form)));
        }
        by_program.sort_by_key(|&(program, ..)| program);
        let rows = by_program.into_iter().map(|(program, subcommands, form)| {
            let CredentialForm { flags, flags_first, last, settings, login, input } = form;
            format!(
                "CredentialForm {{ program: {}, subcommands: {}, flags: {}, flags_first: {flags_first}, \
                 last: {last}, settings: {settings}, login: {login}, input: {input} }}",
                self.text(program),
                self.text(subcommands),
                self.text(flags),
            )
        });
        Ok(Table { rows: rows.collect(), ..Table::default() })
    }

    fn loaded(&mut self, text: Text) -> String {
        let Text::Loaded(text) = text else { unreachable!("nothing is built in yet") };
        self.text(text)
    }

    fn names(&mut self, names: &Rows<Name>) -> String {
        let rows = each(names, |Name(name, entry)| {
            let entry = each(entry, |entry| self.entry(entry));
            format!("Name({}, {})", self.loaded(*name), self.entries.add(entry))
        });
        self.names.add(rows)
    }

    fn entry(&mut self, entry: &Entry) -> String {
        let Entry { does, action, traits, prints, language, .. } = entry;
        let subcommands = self.names(&entry.subcommands);
        let cases = each(&entry.cases, |case| self.case(case));
        let [name, says, default, help] =
            [entry.name, entry.says, entry.default, entry.help].map(|text| self.loaded(text));
        format!(
            "Entry {{ name: {name}, does: {does:?}, action: {}, says: {says}, flags: {}, operands: {}, \
             default: {default}, help: {help}, traits: {traits:?}, prints: Prints::{prints:?}, language: {}, \
             cases: {}, subcommands: {subcommands} }}",
            variant("Action", action),
            self.flags(&entry.flags),
            self.operands(&entry.operands),
            variant("Language", language),
            self.cases.add(cases),
        )
    }

    fn case(&mut self, case: &Case) -> String {
        let Case { count, position, does, adds, sets, clears, .. } = case;
        let texts = [case.flag, case.with, case.without, case.matching, case.except, case.says];
        let [flag, with, without, matching, except, says] = texts.map(|text| self.loaded(text));
        let operands =
            case.operands.as_ref().map(|roles| format!("Some({})", self.operands(roles)));
        format!(
            "Case {{ flag: {flag}, with: {with}, without: {without}, matching: {matching}, except: {except}, \
             count: {count}, position: {position}, flags: {}, does: {does:?}, adds: {adds:?}, action: {}, \
             says: {says}, operands: {}, sets: {sets:?}, clears: {clears:?}, prints: {} }}",
            self.flags(&case.flags),
            variant("Action", &case.action),
            operands.as_deref().unwrap_or("None"),
            variant("Prints", &case.prints),
        )
    }

    fn flags(&mut self, flags: &Rows<Flag>) -> String {
        let rows = each(flags, |Flag { name, takes, role }| {
            let name = self.loaded(*name);
            format!("Flag {{ name: {name}, takes: Takes::{takes:?}, role: Role::{role:?} }}")
        });
        self.flags.add(rows)
    }

    fn operands(&mut self, operands: &Rows<Operand>) -> String {
        self.operands.add(each(operands, |Operand { role, repeats }| {
            format!("Operand {{ role: Role::{role:?}, repeats: {repeats} }}")
        }))
    }
}

fn each<T>(rows: &Rows<T>, write: impl FnMut(&T) -> String) -> Vec<String> {
    let Rows::Loaded(rows) = rows else { unreachable!("nothing is built in yet") };
    rows.iter().map(write).collect()
}

fn variant(of_type: &str, value: &Option<impl std::fmt::Debug>) -> String {
    value.as_ref().map_or("None".to_owned(), |value| format!("Some({of_type}::{value:?})"))
}
