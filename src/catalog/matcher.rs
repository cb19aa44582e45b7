//! Reads a command by its catalog entry: which effects it declares, and what each word is for.

use std::ops::Range;

use super::rows::{Entry, Flag, Kinds, Text, Traits};
use super::scanner::{Certainty, CommandWord, Scan, ValueStart};
use super::vocabulary::{Language, Prints, Role, Trait};
use crate::effect::{Action, Kind};
use crate::text::{excerpt, is_alphanumeric_or, is_listed};

/// An effect that a command has whatever its operands are.
pub struct Declared {
    pub kind: Kind,
    pub action: Action,
    /// Empty where the kind says enough.
    pub says: String,
    /// The index of the word that brings it.
    pub cause: usize,
}

/// An operand or a flag's value, with what it is for.
pub struct Use {
    pub role: Role,
    /// One word, or all those of a wrapped command.
    pub words: Range<usize>,
    /// Where the value starts in the first word.
    pub offset: usize,
}

pub struct Invocation {
    pub program: &'static Entry,
    /// The program and its subcommands, with aliases resolved.
    pub names: Vec<&'static str>,
    /// The index of the last of those words.
    pub subject: usize,
    /// The flags that the entry lists, as it spells them.
    pub flags: Vec<&'static str>,
    pub operands: Vec<usize>,
    pub declared: Vec<Declared>,
    pub uses: Vec<Use>,
    /// The operand that is implied because none was given.
    pub implied: Option<(Role, &'static str)>,
    pub traits: Traits,
    pub prints: Prints,
    pub language: Option<Language>,
}

impl Invocation {
    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.has(wanted)
    }

    pub fn does(&self, kind: Kind) -> bool {
        self.declared.iter().any(|declared| declared.kind == kind)
    }

    fn declare(&mut self, (kinds, action, says, cause): (Kinds, Option<Action>, Text, usize)) {
        self.declared.extend(kinds.iter().map(|kind| Declared {
            kind,
            // The files that `git fetch` writes are not what it fetches.
            action: action.filter(|_| !kind.is_routine()).unwrap_or(Action::usual_for(kind)),
            says: says.get().to_owned(),
            cause,
        }));
    }

    fn doubt(&mut self, kind: Kind, what: &str, scan: &Scan, cause: usize) {
        let word = excerpt(scan.words[cause].text, 40);
        let says = match kind {
            Kind::Unknown => {
                format!("gives {} {what} that is not in the catalog: {word}", self.names.join(" "))
            }
            _ => format!("gives {} {what} that is only known when it runs", self.names.join(" ")),
        };
        self.declared.push(Declared { kind, action: Action::Unknown, says, cause });
    }
}

/// `words[0]` is the program that `program` describes.
pub fn invocation(program: &'static Entry, words: &[CommandWord]) -> Invocation {
    let scan = Scan::new(program, words);
    let (entry, subject) = scan.levels[scan.level()];
    let mut found = Invocation {
        program,
        names: scan.levels.iter().map(|(entry, _)| entry.name()).collect(),
        subject,
        flags: scan.flags.iter().map(|flag| flag.name).collect(),
        operands: scan.operands.clone(),
        declared: Vec::new(),
        uses: Vec::new(),
        implied: None,
        traits: entry.traits,
        prints: entry.prints,
        language: entry.language,
    };
    if asks_for_help(&scan) {
        let (traits, prints) = (Traits::default(), Prints::Anything);
        return Invocation { traits, prints, language: None, ..found };
    }
    let recast = apply_cases(&scan, &mut found);
    assign_roles(&scan, &recast, &mut found);
    doubt_flags(&scan, &mut found);
    found
}

fn asks_for_help(scan: &Scan) -> bool {
    let last = scan.words[scan.words.len() - 1].text;
    // The catalog lists only some of such a program's subcommands.
    let is_subcommand = |word: &CommandWord| {
        word.certainty == Certainty::Exact
            && word.text.starts_with(char::is_lowercase)
            && is_alphanumeric_or("-", word.text)
            && !is_listed("exec run x ssh", word.text)
    };
    let hands_on = |role: Role| role.ends_flags() || matches!(role, Role::Recipe | Role::CodeFile);
    let is_deep = || {
        // A word that the program itself does not know may be a plugin.
        last == "--help"
            && (scan.level() > 0 || scan.entry().does.has(Kind::Network))
            && scan.levels[0].0.has(Trait::DeepHelp)
            && !scan.entry().has(Trait::FlagsFirst)
            && !scan.roles().iter().any(|it| hands_on(it.role))
            && scan.words[1..scan.words.len() - 1].iter().all(is_subcommand)
    };
    is_deep()
        || scan.words.len() == scan.levels.len() + 1
            && scan.entry().help.get().split_whitespace().any(|flag| flag == last)
}

/// Returns the flags that the cases give another role.
fn apply_cases(scan: &Scan, found: &mut Invocation) -> Vec<&'static Flag> {
    let (mut roles, mut prints_are_known) = (Vec::new(), scan.unlisted.is_empty());
    let entry = scan.entry();
    let mut own = (entry.does, entry.action, entry.says, found.subject);
    for (case, level) in scan.cases() {
        let tests_values = !(case.matching.is_empty() && case.except.is_empty());
        let subjects = if tests_values { scan.subjects(case, level) } else { Vec::new() };
        if let Some(&(cause, _)) =
            subjects.iter().find(|(_, value)| value.certainty >= Certainty::AnyWord)
        {
            if case.changes_effects() && !entry.does.has(Kind::Run) {
                found.doubt(Kind::Opaque, "a value", scan, cause);
            }
            prints_are_known &= case.prints.is_none();
        }
        let Some(cause) = scan.cause(case, level) else { continue };
        roles.extend(case.flags.get());
        found.declare((case.adds, case.action, case.says, cause));
        found.traits = case.applied_to(found.traits);
        found.prints = case.prints.unwrap_or(found.prints);
        if let Some(does) = case.does {
            if !scan.unlisted.is_empty() {
                found.declare(own);
            }
            own = (does, case.action, case.says, cause);
        }
    }
    found.declare(own);
    if !prints_are_known {
        found.prints = Prints::Anything;
    }
    roles
}

fn assign_roles(scan: &Scan, recast: &[&Flag], found: &mut Invocation) {
    let single = |role, word| Use { role, words: word..word + 1, offset: 0 };
    for flag in &scan.flags {
        let other = recast.iter().rfind(|other| other.name.get() == flag.name);
        let role = other.map_or(flag.role, |other| other.role);
        let used =
            |place: ValueStart| Use { role, words: place.word..flag.end, offset: place.offset };
        found.uses.extend(flag.value.map(used));
        // BSD's tools take no flags after an operand, so there `head a -n .env` prints `.env`.
        let is_late = scan.operands.first().is_some_and(|&first| first < flag.word);
        if let Some(ValueStart { word, offset: 0 }) = flag.value
            && is_late
            && role == Role::Text
            && scan.level() == 0
            && scan.roles().last().is_some_and(|operand| operand.role == Role::Read)
        {
            found.uses.push(single(Role::Argument, word));
        }
    }
    found.uses.extend(scan.assignments.iter().map(|&word| single(Role::Export, word)));

    let (roles, count) = (scan.roles(), scan.operands.len());
    let repeating = roles.iter().position(|operand| operand.repeats);
    let mut repeated = false;
    for (position, &word) in scan.operands.iter().enumerate() {
        let slot = match repeating {
            Some(at) if position >= at => {
                // The repeating role gets the first operand that is left; the last roles get the last ones.
                let from_end = roles.len().saturating_sub(count - position);
                if position == at { at } else { from_end.max(at) }
            }
            _ => position,
        };
        repeated |= Some(slot) == repeating;
        let role = roles.get(slot).map(|operand| operand.role).filter(|role| !role.ends_flags());
        found.uses.push(match scan.command.filter(|_| position + 1 == count) {
            Some(role) => Use { words: word..scan.words.len(), ..single(role, word) },
            None => single(role.unwrap_or(Role::Argument), word),
        });
        let for_subcommand = position == 0 && scan.entry().has_subcommands();
        if for_subcommand && scan.words[word].certainty != Certainty::Exact && roles.is_empty() {
            found.doubt(Kind::Opaque, "a subcommand", scan, word);
        } else if for_subcommand && roles.is_empty() {
            found.doubt(Kind::Unknown, "a subcommand", scan, word);
        } else if position == roles.len() && slot == position && !found.does(Kind::Run) {
            found.doubt(Kind::Unknown, "an operand", scan, word);
        }
    }

    let default = scan.entry().default.get();
    let names_recipe = matches!(found.language, Some(Language::PackageJson | Language::Tasks))
        && roles.iter().all(|operand| operand.role != Role::Recipe);
    found.implied = match repeating {
        _ if default.is_empty() => None,
        _ if names_recipe => Some(Role::Recipe),
        Some(at) => Some(roles[at].role).filter(|_| !repeated),
        None => roles.get(count).map(|operand| operand.role),
    }
    .map(|role| (role, default));
}

fn doubt_flags(scan: &Scan, found: &mut Invocation) {
    let launches = scan.roles().iter().any(|operand| operand.role.ends_flags());
    let open_to_flags = found.does(Kind::Run) && !launches;
    let last_takes_any = || open_to_flags || scan.in_force().any(|entry| entry.has(Trait::AnyFlag));
    let takes_any = |level: usize| {
        scan.levels[level].0.has(Trait::AnyFlag) || level == scan.level() && last_takes_any()
    };
    if let Some(&(word, _)) = scan.unlisted.iter().find(|&&(_, level)| !takes_any(level)) {
        found.doubt(Kind::Unknown, "a flag", scan, word);
    }
    let could_be_subcommand = |word| {
        scan.entry().has_subcommands() && scan.operands.first().is_none_or(|&first| word <= first)
    };
    let may_add = |word| !(open_to_flags || is_inert(scan, word));
    let matters =
        |&&word: &&usize| word < found.subject || could_be_subcommand(word) || may_add(word);
    if let Some(&word) = scan.wild.iter().find(matters) {
        found.doubt(Kind::Opaque, "an argument", scan, word);
    }
}

/// Whether nothing that a computed word turns out to be can add an effect that its own role lacks.
fn is_inert(scan: &Scan, word: usize) -> bool {
    let harmless = |role| matches!(role, Role::Text | Role::List);
    let entry = scan.entry();
    let splits = scan.words[word].certainty == Certainty::AnyWords;
    (entry.has(Trait::AnyFlag) || entry.has(Trait::NoFlags))
        && scan.in_force().flat_map(|entry| entry.flags.get()).all(|flag| harmless(flag.role))
        && !scan.cases().any(|(case, _)| case.changes_effects())
        && (!splits || scan.roles().iter().all(|operand| harmless(operand.role)))
}
