//! Writes entries as the tables that `src/catalog/entry.rs` declares.
//!
//! Rows refer to each other by index. Pointers would each need relocating when the process starts.

use std::collections::{BTreeMap, HashMap};

use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, value};

use crate::effect::Kind;
use crate::schema::{Case, CredentialForm, Entry};
use crate::vocabulary::{Prints, Role, Takes, Trait};
use crate::{Node, Result};

pub fn generate(root: &Node, credentials: &BTreeMap<String, CredentialForm>) -> Result<String> {
    let mut tables = Tables::default();
    let programs = tables.children(root, "", &Entry::default())?;
    let credentials = tables.credentials(credentials)?;
    Ok([
        credentials.declare("CREDENTIALS", "CredentialForm"),
        format!("const PROGRAMS: Rows = {programs};\n"),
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
        format!("Rows({}, {count})", self.start_of(rows))
    }

    fn declare(&self, name: &str, row: &str) -> String {
        let (count, rows) = (self.rows.len(), self.rows.join(",\n"));
        format!("static {name}: [{row}; {count}] = [\n{rows}];\n")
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
        format!("Text({start}, {})", text.len())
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

    /// The names under `node`, sorted for a binary search.
    fn children(&mut self, node: &Node, path: &str, parent: &Entry) -> Result<String> {
        let mut names = BTreeMap::new();
        for (name, child) in &node.children {
            let path = format!("{path} {name}");
            let implied = || Entry {
                does: parent.does.clone(),
                says: parent.says.clone(),
                ..Entry::default()
            };
            let mut entry = child.entry.clone().unwrap_or_else(implied);
            entry.language = entry.language.or(parent.language);
            let subcommands = self.children(child, &path, &entry)?;
            let row = self
                .entry(name, &entry, &subcommands, path.matches(' ').count() == 1)
                .map_err(|error| format!("`{}`: {error}", path.trim()))?;
            let index = self.entries.start_of(vec![row]);
            for alias in entry.also.split_whitespace().chain([name.as_str()]) {
                if names.insert(alias.to_owned(), index).is_some() {
                    return Err(format!("`{}`: `{alias}` is taken", path.trim()).into());
                }
            }
        }
        let rows = names.iter().map(|(name, index)| format!("Name({}, {index})", self.text(name)));
        let rows = rows.collect();
        Ok(self.names.add(rows))
    }

    fn entry(&mut self, name: &str, entry: &Entry, subcommands: &str, top: bool) -> Result<String> {
        let says = entry.says.as_deref().unwrap_or_default();
        let does = kinds(entry.does.as_deref().unwrap_or_default(), says)?;
        let help = match (top, does & 1 << Kind::Run as u16 != 0) {
            (true, _) => "--help --version",
            // A script's runner hands `--help` on to the script.
            (false, true) => "",
            (false, false) => "--help",
        };
        let cases = entry.when.iter().map(|case| self.case(case)).collect::<Result<_>>()?;
        Ok(format!(
            "Entry {{ name: {}, does: Kinds({does}), says: {}, flags: {}, operands: {}, default: {}, \
             help: {}, traits: Traits({}), prints: Prints::{:?}, language: {}, cases: {}, \
             subcommands: {subcommands} }}",
            self.text(name),
            self.text(says),
            self.flags(entry)?,
            self.operands(entry.operands.as_deref().unwrap_or_default())?,
            self.text(entry.default.as_deref().unwrap_or_default()),
            self.text(entry.help.as_deref().unwrap_or(help)),
            traits(&entry.traits)?.0,
            entry.prints.unwrap_or(Prints::Anything),
            optional(entry.language.map(|language| format!("Language::{language:?}"))),
            self.cases.add(cases),
        ))
    }

    fn case(&mut self, case: &Case) -> Result<String> {
        let does = case.does.as_deref().map(|does| kinds(does, &case.says)).transpose()?;
        let operands = case.operands.as_deref().map(|roles| self.operands(roles)).transpose()?;
        let (sets, clears) = traits(&case.traits)?;
        Ok(format!(
            "Case {{ flag: {}, with: {}, without: {}, matching: {}, except: {}, count: {}, \
             position: {}, flags: {}, does: {}, \
             adds: Kinds({}), says: {}, operands: {}, sets: Traits({sets}), clears: Traits({clears}), \
             prints: {} }}",
            self.flag_names(&case.flag),
            self.flag_names(&case.with),
            self.flag_names(&case.without),
            self.text(&case.matching),
            self.text(&case.except),
            case.count,
            case.position,
            self.flags(&Entry { flags: case.flags.clone(), ..Entry::default() })?,
            optional(does.map(|does| format!("Kinds({does})"))),
            kinds(&case.adds, &case.says)?,
            self.text(&case.says),
            optional(operands),
            optional(case.prints.map(|prints| format!("Prints::{prints:?}"))),
        ))
    }

    fn flag_names(&mut self, flags: &str) -> String {
        let names: Vec<_> = flags.split_whitespace().map(flag_name).collect();
        self.text(&names.join(" "))
    }

    /// The entry's flags, sorted. A case declares those that it names and `flags` does not.
    fn flags(&mut self, entry: &Entry) -> Result<String> {
        let in_cases = entry.when.iter().flat_map(|case| [&case.flag, &case.with, &case.without]);
        let mut flags = BTreeMap::new();
        for flag in [&entry.flags].into_iter().chain(in_cases).flat_map(|f| f.split_whitespace()) {
            let name = flag_name(flag);
            let (takes, role) = flag_value(&flag[name.len()..])?;
            let (known, _) = flags.entry(name).or_insert((takes, role));
            if *known == Takes::Nothing && takes != Takes::Nothing && !entry.flags.contains(flag) {
                return Err(format!("`{name}` is listed both with and without a value").into());
            }
        }
        flags.remove("--");
        let rows = flags.iter().map(|(name, (takes, role))| {
            let name = self.text(name);
            format!("Flag {{ name: {name}, takes: Takes::{takes:?}, role: Role::{role:?} }}")
        });
        let rows = rows.collect();
        Ok(self.flags.add(rows))
    }

    fn operands(&mut self, roles: &str) -> Result<String> {
        if roles.matches("...").count() > 1 {
            return Err("only one operand can repeat".into());
        }
        let rows = roles.split_whitespace().map(|operand| {
            let role: Role = named(operand.trim_end_matches("..."))?;
            let repeats = operand.ends_with("...");
            Ok(format!("Operand {{ role: Role::{role:?}, repeats: {repeats} }}"))
        });
        Ok(self.operands.add(rows.collect::<Result<_>>()?))
    }
}

fn flag_name(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

/// Reads what follows a flag's name: nothing, `=role`, `=?role` or `==role`.
fn flag_value(suffix: &str) -> Result<(Takes, Role)> {
    let forms = [("==", Takes::Pair), ("=?", Takes::Attached), ("=", Takes::Value)];
    let form = forms.iter().find_map(|(mark, takes)| Some((*takes, suffix.strip_prefix(mark)?)));
    Ok(match form.unwrap_or((Takes::Nothing, "")) {
        (takes, "") => (takes, Role::Text),
        (takes, role) => (takes, named(role)?),
    })
}

fn kinds(names: &str, says: &str) -> Result<u16> {
    names.split_whitespace().try_fold(0, |bits, name| {
        let kind: Kind = named(name)?;
        if kind >= Kind::Network && says.is_empty() {
            return Err(format!("`{name}` needs `says`, to tell a person what happens").into());
        }
        Ok(kind.stack().fold(bits, |bits, kind| bits | 1 << kind as u16))
    })
}

/// The traits that are set, and those cleared with a leading `-`.
fn traits(names: &str) -> Result<(u64, u64)> {
    names.split_whitespace().try_fold((0, 0), |(sets, clears), name| {
        let bit = 1 << named::<Trait>(name.trim_start_matches('-'))? as u32;
        Ok(match name.starts_with('-') {
            true => (sets & !bit, clears | bit),
            false => (sets | bit, clears),
        })
    })
}

fn named<T: DeserializeOwned>(name: &str) -> Result<T> {
    Ok(T::deserialize(StrDeserializer::<value::Error>::new(name))?)
}

fn optional(source: Option<String>) -> String {
    source.map_or("None".to_owned(), |source| format!("Some({source})"))
}
