//! Reads and checks entries as they are written, for the build and at run time. `docs/contributing/catalog.md` explains each key.

use std::collections::{BTreeMap, BTreeSet};

use serde::de::value::{self, StrDeserializer};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::rows::{Case, Entry, Flag, Kinds, Name, Operand, Rows, Text, Traits};
use super::vocabulary::{Language, Prints, Role, Takes};
use crate::effect::{Action, Kind};

type Checked<T> = Result<T, String>;
type Written = BTreeMap<String, WrittenEntry>;

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WrittenEntry {
    also: String,
    like: Option<String>,
    #[serde(deserialize_with = "kind_names")]
    does: Option<String>,
    action: Option<Action>,
    says: Option<String>,
    #[serde(deserialize_with = "flag_forms")]
    flags: String,
    #[serde(deserialize_with = "role_names")]
    operands: Option<String>,
    default: Option<String>,
    help: Option<String>,
    #[serde(deserialize_with = "trait_names")]
    traits: String,
    prints: Option<Prints>,
    language: Option<Language>,
    when: Vec<WrittenCase>,
    /// The words that a heading such as `$releases` stands for in `matching` and `except`.
    list: String,
    examples: BTreeMap<String, String>,
    /// The file and line of its heading.
    #[serde(skip)]
    place: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
struct WrittenCase {
    flag: String,
    with: String,
    without: String,
    matching: String,
    except: String,
    count: u8,
    position: u8,
    #[serde(deserialize_with = "flag_forms")]
    flags: String,
    #[serde(deserialize_with = "kind_names")]
    does: Option<String>,
    #[serde(deserialize_with = "kind_names")]
    adds: Option<String>,
    action: Option<Action>,
    says: String,
    #[serde(deserialize_with = "role_names")]
    operands: Option<String>,
    #[serde(deserialize_with = "trait_names")]
    traits: String,
    prints: Option<Prints>,
}

impl WrittenEntry {
    /// This entry with `base` supplying what it leaves out.
    fn over(self, base: WrittenEntry) -> WrittenEntry {
        WrittenEntry {
            does: self.does.or(base.does),
            // The action goes with the sentence.
            action: self.action.or(base.action.filter(|_| self.says.is_none())),
            says: self.says.or(base.says),
            flags: format!("{} {}", self.flags, base.flags),
            operands: self.operands.or(base.operands),
            default: self.default.or(base.default),
            help: self.help.or(base.help),
            traits: format!("{} {}", base.traits, self.traits),
            prints: self.prints.or(base.prints),
            language: self.language.or(base.language),
            when: [base.when, self.when].concat(),
            ..self
        }
    }
}

/// A value that is checked as it is read, so that an error has its line.
fn checked<'de, D: Deserializer<'de>, T>(
    value: D,
    check: fn(&str) -> Checked<T>,
) -> Result<String, D::Error> {
    let text = String::deserialize(value)?;
    check(&text).map(|_| text).map_err(D::Error::custom)
}

fn kind_names<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    checked(value, |names| kinds(names, "something")).map(Some)
}

fn role_names<'de, D: Deserializer<'de>>(value: D) -> Result<Option<String>, D::Error> {
    checked(value, operands).map(Some)
}

fn flag_forms<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    checked(value, |listed| flags(listed, &[]))
}

fn trait_names<'de, D: Deserializer<'de>>(value: D) -> Result<String, D::Error> {
    checked(value, traits)
}

/// The programs in these files, each given by its name and text.
pub fn read(files: &[(&str, &str)]) -> Checked<&'static [Name]> {
    let mut all = Written::new();
    files.iter().try_for_each(|(file, text)| add_file(&mut all, file, text))?;
    names_under("", &WrittenEntry::default(), &all)
}

/// A user's description of one program.
pub struct OwnEntry {
    pub names: &'static [Name],
    /// The place of its entry, a command, and the effects that it should have.
    pub examples: Vec<(String, String, String)>,
}

/// Takes only the documented part of the format, and only entries for `program`.
pub fn read_own(program: &str, file: &str, text: &str) -> Checked<OwnEntry> {
    let (mut all, mut examples) = (Written::new(), Vec::new());
    add_file(&mut all, file, text)?;
    for (name, entry) in &all {
        let WrittenEntry { place, also, like, default, help, prints, language, list, .. } = entry;
        let mut traits = entry
            .when
            .iter()
            .map(|case| &case.traits)
            .chain([&entry.traits])
            .flat_map(|it| it.split_whitespace());
        let is_plain = [like, default, help].iter().all(|it| it.is_none())
            && prints.is_none()
            && language.is_none();
        if name.split(' ').next() != Some(program) {
            return Err(format!(
                "{place}: the heading `{name}` must start with `{program}`, as the file's name does"
            ));
        } else if !is_plain || !also.is_empty() || !list.is_empty() {
            return Err(format!(
                "{place}: the keys are does, action, says, flags, operands, traits, when and examples"
            ));
        } else if !traits.all(|name| matches!(name, "any-flag" | "shared-flags" | "single-dash")) {
            return Err(format!("{place}: the traits are any-flag, shared-flags and single-dash"));
        }
        examples.extend(
            entry.examples.iter().map(|(line, kinds)| (place.clone(), line.clone(), kinds.clone())),
        );
    }
    examples.dedup();
    let top = WrittenEntry { place: format!("{file}:1"), ..WrittenEntry::default() };
    Ok(OwnEntry { names: names_under("", &top, &all)?, examples })
}

fn add_file(all: &mut Written, file: &str, text: &str) -> Checked<()> {
    let place = |at: usize| {
        format!("{file}:{}", text.bytes().take(at).filter(|&byte| byte == b'\n').count() + 1)
    };
    let entries: BTreeMap<Spanned<String>, WrittenEntry> =
        toml::from_str(text).map_err(|error| {
            format!("{}: {}", place(error.span().map_or(0, |span| span.start)), error.message())
        })?;
    for (heading, entry) in entries {
        let entry = WrittenEntry { place: place(heading.span().start), ..entry };
        let is_taken = |name: &String| all.insert(name.clone(), entry.clone()).is_some();
        if let Some(name) = spell_out(heading.get_ref()).into_iter().find(is_taken) {
            return Err(format!("{}: `{name}` is defined twice", entry.place));
        }
    }
    Ok(())
}

fn spell_out(heading: &str) -> Vec<String> {
    match heading.rsplit_once(' ') {
        None => heading.split('|').map(str::to_owned).collect(),
        Some((parents, last)) => spell_out(parents)
            .iter()
            .flat_map(|parent| last.split('|').map(move |word| format!("{parent} {word}")))
            .collect(),
    }
}

fn resolve(all: &Written, name: &str, depth: usize) -> Checked<WrittenEntry> {
    let entry = all.get(name).ok_or(format!("`like` names `{name}`, which is not an entry"))?;
    match &entry.like {
        None => Ok(entry.clone()),
        Some(_) if depth > 8 => Err(format!("`{name}` is like itself")),
        Some(base) => Ok(entry.clone().over(resolve(all, base, depth + 1)?)),
    }
}

/// The names that can follow `prefix`, which is empty or ends in a space, sorted for a binary search.
fn names_under(prefix: &str, parent: &WrittenEntry, all: &Written) -> Checked<&'static [Name]> {
    let below = all.range(prefix.to_owned()..).map_while(|(path, _)| path.strip_prefix(prefix));
    let own = below.filter_map(|rest| rest.split(' ').next());
    let mut names = BTreeMap::new();
    for name in
        BTreeSet::from_iter(own.filter(|name| !prefix.is_empty() || !name.starts_with(['@', '$'])))
    {
        let path = format!("{prefix}{name}");
        let mut written = match all.contains_key(&path) {
            true => resolve(all, &path, 0)?,
            false => WrittenEntry {
                does: parent.does.clone(),
                action: parent.action,
                place: parent.place.clone(),
                says: parent.says.clone(),
                ..Default::default()
            },
        };
        written.language = written.language.or(parent.language);
        let subcommands = names_under(&format!("{path} "), &written, all)?;
        let entry = entry(name, &written, subcommands, prefix.is_empty(), all);
        let entry: &[Entry] =
            vec![entry.map_err(|error| format!("{}: `{path}`: {error}", written.place))?].leak();
        for alias in written.also.split_whitespace().chain([name]) {
            if names.insert(alias.to_owned(), entry).is_some() {
                return Err(format!("`{path}`: `{alias}` is taken"));
            }
        }
    }
    Ok(Vec::from_iter(names.iter().map(|(name, entry)| Name(text(name), Rows::Loaded(entry))))
        .leak())
}

fn entry(
    name: &str,
    written: &WrittenEntry,
    subcommands: &'static [Name],
    is_program: bool,
    all: &Written,
) -> Checked<Entry> {
    let given = |text: &Option<String>| text.clone().unwrap_or_default();
    let does = kinds(&given(&written.does), &given(&written.says))?;
    let help = match (is_program, does.has(Kind::Run)) {
        (true, _) => "--help --version",
        // A script's runner hands `--help` on to the script.
        (false, true) => "",
        (false, false) => "--help",
    };
    Ok(Entry {
        name: text(name),
        does,
        action: written.action,
        says: text(&given(&written.says)),
        flags: flags(&written.flags, &written.when)?,
        operands: operands(&given(&written.operands))?,
        default: text(&given(&written.default)),
        help: text(written.help.as_deref().unwrap_or(help)),
        traits: traits(&written.traits)?.0,
        prints: written.prints.unwrap_or(Prints::Anything),
        language: written.language,
        cases: rows(written.when.iter().map(|written| case(written, all)))?,
        subcommands: Rows::Loaded(subcommands),
    })
}

fn case(written: &WrittenCase, all: &Written) -> Checked<Case> {
    let names =
        |flags: &str| text(&Vec::from_iter(flags.split_whitespace().map(flag_name)).join(" "));
    let globs = |globs: &str| {
        let words = globs.split_whitespace().map(|word| match word.starts_with('$') {
            true => Ok(&*all.get(word).ok_or(format!("there is no list `{word}`"))?.list),
            false => Ok(word),
        });
        words.collect::<Checked<Vec<_>>>().map(|words| text(&words.join(" ")))
    };
    let (sets, clears) = traits(&written.traits)?;
    Ok(Case {
        flag: names(&written.flag),
        with: names(&written.with),
        without: names(&written.without),
        matching: globs(&written.matching)?,
        except: globs(&written.except)?,
        count: written.count,
        position: written.position,
        flags: flags(&written.flags, &[])?,
        does: written.does.as_deref().map(|does| kinds(does, &written.says)).transpose()?,
        adds: kinds(written.adds.as_deref().unwrap_or_default(), &written.says)?,
        action: written.action,
        says: text(&written.says),
        operands: written.operands.as_deref().map(operands).transpose()?,
        sets,
        clears,
        prints: written.prints,
    })
}

/// A case declares the flags that it names and `listed` does not.
fn flags(listed: &str, cases: &[WrittenCase]) -> Checked<Rows<Flag>> {
    let in_cases = cases.iter().flat_map(|case| [&*case.flag, &case.with, &case.without]);
    let mut flags = BTreeMap::new();
    for flag in [listed].into_iter().chain(in_cases).flat_map(str::split_whitespace) {
        let name = flag_name(flag);
        let forms = [("==", Takes::Pair), ("=?", Takes::Attached), ("=", Takes::Value)];
        let form = forms
            .iter()
            .find_map(|(mark, takes)| Some((*takes, flag[name.len()..].strip_prefix(mark)?)));
        let (takes, role) = form.unwrap_or((Takes::Nothing, ""));
        let role = if role.is_empty() { Role::Text } else { named(role)? };
        let known = flags.entry(name).or_insert(Flag { name: text(name), takes, role });
        if known.takes == Takes::Nothing && takes != Takes::Nothing && !listed.contains(flag) {
            return Err(format!("`{name}` is listed both with and without a value"));
        }
    }
    flags.remove("--");
    rows(flags.into_values().map(Ok))
}

fn flag_name(flag: &str) -> &str {
    flag.split_once('=').map_or(flag, |(name, _)| name)
}

fn operands(roles: &str) -> Checked<Rows<Operand>> {
    if roles.matches("...").count() > 1 {
        return Err("only one operand can repeat".into());
    }
    rows(roles.split_whitespace().map(|role| {
        Ok(Operand { role: named(role.trim_end_matches("..."))?, repeats: role.ends_with("...") })
    }))
}

fn kinds(names: &str, says: &str) -> Checked<Kinds> {
    names.split_whitespace().try_fold(Kinds(0), |all, name| match named::<Kind>(name)? {
        kind if kind.has_stakes() && says.is_empty() => {
            Err(format!("`{name}` needs `says`, to tell a person what happens"))
        }
        kind => Ok(kind.stack().fold(all, |all, kind| Kinds(all.0 | 1 << kind as u16))),
    })
}

/// The traits that are set, and those cleared with a leading `-`.
fn traits(names: &str) -> Checked<(Traits, Traits)> {
    names.split_whitespace().try_fold((Traits(0), Traits(0)), |(sets, clears), name| {
        Ok(match name.strip_prefix('-') {
            Some(name) => (sets.without(named(name)?), clears.with(named(name)?)),
            None => (sets.with(named(name)?), clears),
        })
    })
}

fn named<T: DeserializeOwned>(name: &str) -> Checked<T> {
    T::deserialize(StrDeserializer::<value::Error>::new(name)).map_err(|error| error.to_string())
}

fn text(text: &str) -> Text {
    Text::Loaded(text.to_owned().leak())
}

fn rows<T>(rows: impl Iterator<Item = Checked<T>>) -> Checked<Rows<T>> {
    Ok(Rows::Loaded(rows.collect::<Checked<Vec<_>>>()?.leak()))
}
