//! Sorts a command's words into subcommands, flags and operands.

use super::rows::{Case, Entry, Flag, Operand, Traits};
use super::vocabulary::{Role, Takes, Trait};
use crate::text::{any_wildcard, is_digits, is_listed, is_name};

/// How much is known of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Exact,
    /// Partly computed, but whether it is a flag, and which, can be read from its text.
    Shaped,
    AnyWord,
    AnyWords,
}

#[derive(Clone, Copy)]
pub struct CommandWord<'a> {
    pub text: &'a str,
    pub certainty: Certainty,
}

/// Where a value starts: a word, and a byte in it.
#[derive(Clone, Copy)]
pub struct ValueStart {
    pub word: usize,
    pub offset: usize,
}

pub struct GivenFlag {
    pub name: &'static str,
    pub role: Role,
    pub word: usize,
    pub value: Option<ValueStart>,
    /// One past the last word that the flag takes.
    pub end: usize,
    /// The index of the subcommand that it follows.
    pub level: usize,
}

pub struct Scan<'a> {
    pub words: &'a [CommandWord<'a>],
    /// The program and its subcommands, each with the index of its word.
    pub levels: Vec<(&'static Entry, usize)>,
    pub flags: Vec<GivenFlag>,
    /// Flags that the catalog lacks: the word and the level.
    pub unlisted: Vec<(usize, usize)>,
    pub operands: Vec<usize>,
    pub assignments: Vec<usize>,
    /// Computed words that could turn out to be flags, or several words.
    pub wild: Vec<usize>,
    /// The role of the last operand, when all later words belong to it.
    pub command: Option<Role>,
    next: usize,
}

impl<'a> Scan<'a> {
    /// `words[0]` is the program.
    pub fn new(program: &'static Entry, words: &'a [CommandWord<'a>]) -> Self {
        let mut scan = Scan {
            words,
            levels: vec![(program, 0)],
            flags: Vec::new(),
            unlisted: Vec::new(),
            operands: Vec::new(),
            assignments: Vec::new(),
            wild: Vec::new(),
            command: None,
            next: 1,
        };
        scan.read_words();
        scan
    }

    pub fn entry(&self) -> &'static Entry {
        self.levels[self.level()].0
    }

    pub fn level(&self) -> usize {
        self.levels.len() - 1
    }

    fn read_words(&mut self) {
        let mut flags_ended = false;
        while let Some(index) = self.take_word() {
            let entry = self.entry();
            if !flags_ended && !entry.has(Trait::NoFlags) {
                if self.words[index].text == "--" {
                    self.give("--", Role::Text, index, None);
                    flags_ended = true;
                    continue;
                }
                if self.words[index].certainty == Certainty::AnyWord {
                    self.wild.push(index);
                } else if self.read_flag(index) {
                    continue;
                }
            }
            let text = self.words[index].text;
            let is_late =
                entry.has(Trait::SubcommandFirst) && index > self.levels[self.level()].1 + 1;
            if let Some(subcommand) =
                entry.subcommand(text).filter(|_| self.operands.is_empty() && !is_late)
            {
                self.levels.push((subcommand, index));
            } else if entry.has(Trait::Assignments)
                && text.split_once('=').is_some_and(|(name, _)| is_name(name))
            {
                self.assignments.push(index);
            } else if let Some(role) = self.next_role().filter(|role| role.ends_flags()) {
                self.command = Some(role);
                self.wild.retain(|&wild| wild != index);
                self.operands.push(index);
                return;
            } else {
                self.operands.push(index);
                flags_ended |= self.traits().has(Trait::FlagsFirst);
            }
        }
    }

    fn take_word(&mut self) -> Option<usize> {
        let index = self.next;
        if self.words.get(index)?.certainty == Certainty::AnyWords {
            self.wild.push(index);
        }
        self.next += 1;
        Some(index)
    }

    /// The role of the next operand, if that is among the first few: a wrapped command comes early.
    fn next_role(&self) -> Option<Role> {
        const MOST_BEFORE_A_COMMAND: usize = 3;
        if self.entry().has(Trait::AfterDashes) {
            let after_dashes = self.flags.last().is_some_and(|flag| flag.name == "--");
            return self.roles().last().map(|operand| operand.role).filter(|_| after_dashes);
        }
        let position = Some(self.operands.len()).filter(|&n| n <= MOST_BEFORE_A_COMMAND)?;
        self.roles().get(position).map(|operand| operand.role)
    }

    /// The traits as far as the words read so far say. Only the first operand can end the flags.
    fn traits(&self) -> Traits {
        let cases = self.cases().filter(|&(case, level)| {
            self.operands.len() == 1 && case.sets.0 != 0 && self.cause(case, level).is_some()
        });
        cases.fold(self.entry().traits, |traits, (case, _)| case.applied_to(traits))
    }

    pub fn roles(&self) -> &'static [Operand] {
        let replacing = self.cases().filter(|(case, _)| case.operands.is_some());
        let holding = replacing.filter(|&(case, level)| self.cause(case, level).is_some());
        let replaced = holding.last().and_then(|(case, _)| case.operands.as_ref());
        replaced.unwrap_or(&self.entry().operands).get()
    }

    /// The entries whose flags are valid here, the nearest first.
    pub fn in_force(&self) -> impl Iterator<Item = &'static Entry> + Clone {
        let shared =
            self.levels.iter().rev().skip(1).filter(|(entry, _)| entry.has(Trait::SharedFlags));
        [self.entry()].into_iter().chain(shared.map(|&(entry, _)| entry))
    }

    fn find_flag(&self, name: &str) -> Option<&'static Flag> {
        self.in_force().find_map(|entry| match entry.has(Trait::IgnoreCase) {
            true => entry.flag(&name.to_ascii_lowercase()),
            false => entry.flag(name),
        })
    }

    fn any_has(&self, wanted: Trait) -> bool {
        self.in_force().any(|entry| entry.has(wanted))
    }

    /// Reads the word as a flag, if it is one.
    fn read_flag(&mut self, index: usize) -> bool {
        let text = self.words[index].text;
        let (name, attached) = match text.split_once('=') {
            Some((name, _)) => (name, Some(name.len() + 1)),
            None => (text, None),
        };
        let dashed = text.len() > 1 && text.starts_with('-');
        let is_key = attached.is_some() || text.starts_with('+');
        if let Some(flag) = (dashed || is_key).then(|| self.whole_flag(name)).flatten() {
            self.take_flag(flag, index, attached);
        } else if !dashed {
            let first = index == self.levels[self.level()].1 + 1;
            if !(first && self.entry().has(Trait::BareCluster)) {
                return false;
            }
            self.read_cluster(index, 0);
        } else if text.starts_with("--") || self.any_has(Trait::SingleDash) {
            self.unlisted.push((index, self.level()));
        } else {
            self.read_cluster(index, 1);
        }
        true
    }

    /// The flag that all of `name` stands for.
    fn whole_flag(&self, name: &str) -> Option<&'static Flag> {
        if let Some(flag) = self.find_flag(name) {
            return Some(flag);
        }
        if name.strip_prefix('-').is_some_and(is_digits)
            && let Some(flag) = self.find_flag("-#")
        {
            return Some(flag);
        }
        let listed = self.in_force().flat_map(|entry| entry.flags.get());
        let by_prefix =
            |flag: &&Flag| flag.name.get().strip_suffix('*').is_some_and(|p| name.starts_with(p));
        if let Some(flag) = listed.clone().find(by_prefix) {
            return Some(flag);
        }
        if self.any_has(Trait::SingleDash) {
            let other =
                name.strip_prefix("--").map_or(format!("-{name}"), |bare| format!("-{bare}"));
            return self.find_flag(&other);
        }
        let abbreviates = name.starts_with("--") && self.any_has(Trait::Abbreviations);
        let mut candidates = listed.filter(|flag| abbreviates && flag.name.get().starts_with(name));
        candidates.next().filter(|_| candidates.next().is_none())
    }

    /// Reads `-abc`, or with no `dashes` tar's `abc`, where every value is a later word.
    fn read_cluster(&mut self, index: usize, dashes: usize) {
        let text = self.words[index].text;
        for (at, letter) in text.char_indices().skip(dashes) {
            let numeric = || letter.is_ascii_digit().then(|| self.find_flag("-#")).flatten();
            let Some(flag) = self.find_flag(&format!("-{letter}")).or_else(numeric) else {
                self.unlisted.push((index, self.level()));
                continue;
            };
            let end = at + letter.len_utf8();
            if flag.takes != Takes::Nothing && dashes > 0 && end < text.len() {
                return self.take_flag(flag, index, Some(end));
            }
            self.take_flag(flag, index, None);
        }
    }

    fn take_flag(&mut self, flag: &'static Flag, index: usize, attached: Option<usize>) {
        let attached = attached.map(|offset| ValueStart { word: index, offset });
        // BSD's `sed -i ''`.
        let suffix_follows = self.entry().has(Trait::EmptySuffix)
            && self.words.get(self.next).is_some_and(|next| next.text.is_empty());
        let mut next_word = || self.take_word().map(|word| ValueStart { word, offset: 0 });
        let value = match flag.takes {
            Takes::Attached if suffix_follows => attached.or_else(next_word),
            Takes::Nothing | Takes::Attached => attached,
            Takes::Value => attached.or_else(next_word),
            Takes::Pair => attached.or_else(&mut next_word).and_then(|_| next_word()),
        };
        let by_prefix = flag.name.get().ends_with('*');
        if flag.takes == Takes::Nothing && value.is_some() && !by_prefix {
            // `--dry-run=false` is not `--dry-run`.
            self.unlisted.push((index, self.level()));
        }
        if flag.role.ends_flags() {
            let rest = &self.words[self.next..];
            let is_end = |word: &CommandWord| flag.role == Role::Command && word.text == ";";
            self.next += rest.iter().position(is_end).unwrap_or(rest.len());
        }
        self.give(flag.name.get(), flag.role, index, value);
        self.next += usize::from(flag.role.ends_flags());
    }

    fn give(&mut self, name: &'static str, role: Role, word: usize, value: Option<ValueStart>) {
        self.flags.push(GivenFlag { name, role, word, value, end: self.next, level: self.level() });
    }

    /// Every case that could apply, with the level of its entry.
    pub fn cases(&self) -> impl Iterator<Item = (&'static Case, usize)> {
        self.levels.iter().enumerate().flat_map(move |(level, (entry, _))| {
            let reaches_operands = level == self.level() || entry.has(Trait::SharedFlags);
            let applies = move |case: &&Case| reaches_operands || !case.flag.is_empty();
            entry.cases.get().iter().filter(applies).map(move |case| (case, level))
        })
    }

    /// The given flags among `names` that the entry at `level` sees.
    fn given(&self, names: &'static str, level: usize) -> impl Iterator<Item = &GivenFlag> {
        let is_seen =
            move |at: usize| at == level || self.levels[at.min(level)].0.has(Trait::SharedFlags);
        self.flags.iter().filter(move |flag| is_seen(flag.level) && is_listed(names, flag.name))
    }

    /// What a case's `matching` and `except` look at: each cause, with its value.
    pub fn subjects(&self, case: &Case, level: usize) -> Vec<(usize, CommandWord<'a>)> {
        if case.flag.is_empty() {
            let wanted = (1..).zip(&self.operands).filter(|&(position, _)| {
                case.position == 0 || position == usize::from(case.position)
            });
            return wanted.map(|(_, &index)| (index, self.words[index])).collect();
        }
        let value = |ValueStart { word, offset }| CommandWord {
            text: &self.words[word].text[offset..],
            ..self.words[word]
        };
        let absent = CommandWord { text: "", certainty: Certainty::Exact };
        self.given(case.flag.get(), level)
            .map(|flag| (flag.word, flag.value.map_or(absent, value)))
            .collect()
    }

    /// The word that makes `case` hold, if it does.
    pub fn cause(&self, case: &Case, level: usize) -> Option<usize> {
        if !case.flag.is_empty() && self.given(case.flag.get(), level).next().is_none()
            || self.operands.len() < case.count.into()
            || !case.without.is_empty() && self.given(case.without.get(), level).next().is_some()
            || !case.with.is_empty() && self.given(case.with.get(), level).next().is_none()
        {
            return None;
        }
        let (matching, except) = (case.matching.get(), case.except.get());
        if case.flag.is_empty() && matching.is_empty() && except.is_empty() {
            return Some(self.levels[self.level()].1);
        }
        let fits = |text| {
            (matching.is_empty() || any_wildcard(matching, text)) && !any_wildcard(except, text)
        };
        let subjects = self.subjects(case, level);
        subjects.iter().find(|(_, value)| fits(value.text)).map(|&(cause, _)| cause)
    }
}
