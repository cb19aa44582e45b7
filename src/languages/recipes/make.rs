//! Reads the lines that a make target and its prerequisites run.

use std::collections::{HashMap, HashSet};

use super::{Fact, LineFact, Surroundings, Wanted, joined_lines, shell};
use crate::languages::cursor::among;

const UNKNOWN: &str = "${MAKE_VALUE}";
const DEEPEST_REFERENCE: usize = 16;
/// What keeping a target or a command costs in bytes, beyond its text.
const UPKEEP: usize = 32;
/// Each included file adds to what may be spent, up to this.
const MOST_BUDGET: usize = 1 << 22;

#[derive(Clone)]
struct MakeRule {
    prerequisites: String,
    lines: Vec<(usize, String)>,
}

struct Makefile<'a> {
    wanted: &'a Wanted<'a>,
    surroundings: &'a mut dyn Surroundings,
    /// How many `include`s and `eval`s are open, and how many conditionals.
    nesting: usize,
    conditions: usize,
    variables: HashMap<String, String>,
    rules: Vec<MakeRule>,
    targets: HashMap<String, Vec<usize>>,
    patterns: Vec<(String, usize)>,
    first_target: Option<String>,
    /// How many more bytes may be expanded or compared.
    budget: usize,
    line: usize,
    found: Vec<LineFact>,
}

pub fn read(
    file: &str,
    wanted: &Wanted,
    surroundings: &mut dyn Surroundings,
) -> Option<Vec<LineFact>> {
    let (variables, rules, targets, patterns, first_target, found) = Default::default();
    let budget = (1 << 18) + 8 * file.len();
    let mut make = Makefile {
        wanted,
        surroundings,
        nesting: 0,
        conditions: 0,
        variables,
        rules,
        targets,
        patterns,
        first_target,
        budget,
        line: 1,
        found,
    };
    make.variables.extend(
        [("MAKE", "make"), ("RM", "rm -f"), ("CC", "cc"), ("CURDIR", "$$PWD"), ("HOME", "$$HOME")]
            .map(|(name, value)| (name.into(), value.into())),
    );
    make.parse(file);
    let default = Some(make.expand("$(.DEFAULT_GOAL)", 0)).filter(|goal| goal != UNKNOWN);
    let goal = wanted.name.map(str::to_owned).or(default).or(make.first_target.clone());
    let has_goal = goal.and_then(|goal| make.run(goal)).is_some();
    if make.budget == 0 {
        let fact = Fact::Unread("has a makefile that expands too far to read".into());
        make.found.push(LineFact { line: make.line, fact });
    }
    (has_goal || make.budget == 0).then_some(make.found)
}

impl Makefile<'_> {
    fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + 1);
        self.budget > 0
    }

    fn parse(&mut self, file: &str) {
        let mut lines = joined_lines(file);
        let mut in_rule = false;
        while let Some((number, line)) = lines.next() {
            self.line = if self.nesting == 0 { number } else { self.line };
            if let Some(rule) = self.rules.last_mut().filter(|_| in_rule && line.starts_with('\t'))
            {
                rule.lines.push((self.line, line.into_owned()));
                continue;
            }
            let text = line.split('#').next().unwrap_or_default().trim();
            let text = text.trim_start_matches("export ").trim_start_matches("override ");
            let (word, rest) = text.split_once([' ', '(']).unwrap_or((text, ""));
            match word {
                "" | "else" => {}
                "endif" => self.conditions = self.conditions.saturating_sub(1),
                "include" | "-include" | "sinclude" => {
                    in_rule = false;
                    for glob in
                        self.expand(rest, 0).split_whitespace().filter(|it| !it.contains(UNKNOWN))
                    {
                        for (_, text) in self.surroundings.files(glob) {
                            self.budget += if self.nesting < 4 && self.budget < MOST_BUDGET {
                                8 * text.len()
                            } else {
                                0
                            };
                            self.parse_nested(&text);
                        }
                    }
                }
                "define" => {
                    let texts = lines.by_ref().map(|(_, line)| line);
                    let body: Vec<_> = texts.take_while(|line| line.trim() != "endef").collect();
                    self.variables
                        .insert(rest.trim_matches([' ', ':', '=']).to_owned(), body.join("\n"));
                }
                _ if among(word, "ifeq ifneq ifdef ifndef") => {
                    self.conditions += 1;
                    self.expand(text, 0);
                }
                _ => in_rule = self.statement(text, self.conditions > 0),
            }
        }
    }

    fn parse_nested(&mut self, text: &str) {
        if self.nesting < DEEPEST_REFERENCE && self.spend(text.len()) {
            self.nesting += 1;
            self.parse(text);
            self.nesting -= 1;
        }
    }

    /// Reads an assignment or a rule's head, and says whether recipe lines may follow.
    fn statement(&mut self, text: &str, is_conditional: bool) -> bool {
        let Some(at) = outside_references(text, b":=") else {
            self.expand(text, 0);
            return false;
        };
        let (left, right) = (&text[..at], text[at..].trim_start_matches(':'));
        if let Some(value) = right.strip_prefix('=') {
            self.assign(left.trim(), value.trim(), text[at..].starts_with(':'), is_conditional);
            return false;
        }
        let (prerequisites, recipe) = right.split_once(';').unwrap_or((right, ""));
        if let Some(at) = outside_references(prerequisites, b"=") {
            // The variable has this value for some targets only.
            self.assign(prerequisites[..at].trim_matches([' ', ':']), "", false, true);
            return false;
        }
        for target in self.expand(left, 0).split_whitespace() {
            if !self.spend(UPKEEP) {
                break;
            }
            if target.contains('%') {
                self.patterns.push((target.to_owned(), self.rules.len()));
                continue;
            }
            self.targets.entry(target.to_owned()).or_default().push(self.rules.len());
            if !target.starts_with('.') {
                self.first_target.get_or_insert_with(|| target.to_owned());
            }
        }
        let prerequisites = self.expand(prerequisites, 0);
        self.rules.push(MakeRule { prerequisites, lines: vec![(self.line, recipe.to_owned())] });
        true
    }

    fn assign(&mut self, left: &str, value: &str, is_immediate: bool, is_conditional: bool) {
        let name = left.trim_end_matches(['+', '?', '!', ' ', '\t']);
        let value = match left.chars().last() {
            Some('!') => self.expand(&format!("$(shell {value})"), 0).replace('$', "$$"),
            _ if is_immediate => self.expand(value, 0).replace('$', "$$"),
            _ => value.to_owned(),
        };
        match self.variables.get_mut(name) {
            _ if is_conditional => {
                _ = self.variables.insert(name.to_owned(), format!("${UNKNOWN}"))
            }
            Some(old) if left.ends_with('+') => old.extend([" ", &value]),
            Some(_) if left.ends_with('?') => {}
            // The environment's value stays, or is added to.
            None if left.ends_with(['?', '+'])
                && let Some(outer) = self.surroundings.variable(name) =>
            {
                let outer = outer.as_deref().unwrap_or(UNKNOWN).replace('$', "$$");
                self.variables.insert(
                    name.to_owned(),
                    if left.ends_with('+') { format!("{outer} {value}") } else { outer },
                );
            }
            _ => _ = self.variables.insert(name.to_owned(), value),
        }
    }

    fn expand(&mut self, mut text: &str, depth: usize) -> String {
        let mut expanded = String::new();
        if depth > DEEPEST_REFERENCE || !self.spend(text.len() + UNKNOWN.len()) {
            return UNKNOWN.to_owned();
        }
        while let Some((before, after)) = text.split_once('$') {
            expanded.push_str(before);
            let (reference, rest) = match after.strip_prefix(['(', '{']) {
                Some(inner) => outside_references(inner, b")}")
                    .map_or((inner, ""), |end| (&inner[..end], &inner[end + 1..])),
                None => after.split_at(after.chars().next().map_or(0, char::len_utf8)),
            };
            text = rest;
            if reference == "$" {
                expanded.push('$');
            } else {
                let value = match reference.split_once([' ', '\t']) {
                    Some((function, arguments)) => self.function(function, arguments, depth + 1),
                    None => {
                        let name = self.expand(reference, depth + 1);
                        self.value_of(&name, depth + 1)
                    }
                };
                expanded.push_str(value.as_deref().unwrap_or(UNKNOWN));
            }
        }
        expanded + text
    }

    /// The command line's value holds over the file's, and that over the environment's.
    fn value_of(&mut self, name: &str, depth: usize) -> Option<String> {
        let value = match (self.wanted.setting(name), self.variables.get(name)) {
            (Some(given), _) => given?.to_owned(),
            (None, Some(own)) if self.budget > 0 => own.clone(),
            _ => self.surroundings.variable(name)??,
        };
        Some(self.expand(&value, depth))
    }

    fn function(&mut self, name: &str, mut text: &str, depth: usize) -> Option<String> {
        let mut arguments = Vec::new();
        while let Some(at) =
            outside_references(text, b",").filter(|_| !among(name, "shell eval strip"))
        {
            arguments.push(&text[..at]);
            text = &text[at + 1..];
        }
        arguments.push(text);
        if let ("foreach", &[variable, list, body]) = (name, &arguments[..]) {
            let list = self.expand(list, depth);
            let each = |word: &str| {
                self.with([(variable.trim().to_owned(), word.to_owned())], |this| {
                    this.expand(body, depth)
                })
            };
            return Some(Vec::from_iter(list.split_whitespace().map(each)).join(" "));
        }
        let values: Vec<_> =
            arguments.iter().map(|argument| self.expand(argument, depth)).collect();
        let each_word = |list: &str, change: &dyn Fn(&str) -> String| {
            Vec::from_iter(list.split_whitespace().map(change)).join(" ")
        };
        match (name, &values[..]) {
            ("shell", [command]) => self.found.push(shell(self.line, command)),
            ("eval", [text]) => {
                self.parse_nested(text);
                return Some(String::new());
            }
            ("call", [called, given @ ..]) => {
                let numbered = (1..=given.len().max(4))
                    .map(|at| (at.to_string(), given.get(at - 1).cloned().unwrap_or_default()));
                return self.with(numbered, |this| this.value_of(called.trim(), depth));
            }
            ("if", [test, then, otherwise @ ..]) => {
                let otherwise = otherwise.join(",");
                return Some(match test.trim() {
                    "" => otherwise,
                    // Either may run, so each gets a line of its own.
                    _ if test.contains(UNKNOWN) => {
                        self.found.extend(
                            [then, &otherwise]
                                .into_iter()
                                .filter(|it| {
                                    it.trim().contains(' ') && !it.contains(['\'', '"', '('])
                                })
                                .map(|it| shell(self.line, without_marks(it))),
                        );
                        return None;
                    }
                    _ => then.clone(),
                });
            }
            ("or", _) => {
                return Some(
                    values.iter().find(|it| !it.trim().is_empty()).cloned().unwrap_or_default(),
                );
            }
            ("strip" | "sort" | "wildcard" | "abspath" | "realpath", [text]) => {
                return Some(text.trim().to_owned());
            }
            ("info" | "warning" | "error", _) => return Some(String::new()),
            ("addprefix", [start, list]) if self.spend(start.len() * list.len() / 2) => {
                return Some(each_word(list, &|word| format!("{}{word}", start.trim())));
            }
            ("addsuffix", [end, list]) if self.spend(end.len() * list.len() / 2) => {
                return Some(each_word(list, &|word| format!("{word}{}", end.trim())));
            }
            _ => {}
        }
        None
    }

    /// Runs `work` while these variables have these values.
    fn with<T>(
        &mut self,
        values: impl IntoIterator<Item = (String, String)>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let set = |(name, value): (String, String)| {
            (name.clone(), self.variables.insert(name, value.replace('$', "$$")))
        };
        let hidden: Vec<_> = values.into_iter().map(set).collect();
        let result = work(self);
        for (name, old) in hidden {
            match old {
                Some(old) => self.variables.insert(name, old),
                None => self.variables.remove(&name),
            };
        }
        result
    }

    /// The rules that may make `target`, each with what its `%` stands for.
    fn rules_for(&mut self, target: &str) -> Vec<(usize, String)> {
        let named = self.targets.get(target).into_iter().flatten();
        let mut rules: Vec<_> = named.map(|&rule| (rule, String::new())).collect();
        if rules.iter().all(|&(rule, _)| self.rules[rule].lines.len() == 1)
            && self.spend(self.patterns.len())
        {
            rules.extend(self.patterns.iter().filter_map(|(pattern, rule)| {
                let (prefix, suffix) = pattern.split_once('%')?;
                Some((*rule, target.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned()))
            }));
        }
        rules
    }

    fn run(&mut self, goal: String) -> Option<()> {
        let goal = [goal, ".DEFAULT".to_owned()]
            .into_iter()
            .find(|goal| !self.rules_for(goal).is_empty())?;
        let is_one_shell = self.targets.contains_key(".ONESHELL");
        let (mut pending, mut seen) = (vec![goal], HashSet::new());
        while let Some(target) = pending.pop().filter(|_| self.budget > 0) {
            for (index, stem) in self.rules_for(&target) {
                let cost = target.len() + self.rules[index].prerequisites.len();
                if !self.spend(cost) || !seen.insert((index, target.clone())) {
                    continue;
                }
                let MakeRule { prerequisites, lines } = self.rules[index].clone();
                let stem = if stem.len() < 256 { &stem } else { "" };
                pending.extend(
                    prerequisites.split_whitespace().rev().map(|name| name.replacen('%', stem, 1)),
                );
                let all = prerequisites.replace('%', stem);
                let first = all.split_whitespace().next().unwrap_or_default();
                let automatic = [("@", target.as_str()), ("*", stem), ("<", first), ("^", &all)];
                self.variables.extend(automatic.map(|(name, value)| {
                    (
                        name.to_owned(),
                        if value.is_empty() { UNKNOWN } else { value }.replace('$', "$$"),
                    )
                }));
                let mut whole = String::new();
                for (number, line) in &lines {
                    self.line = *number;
                    let text = self.expand(line, 0);
                    let commands = text.lines().map(without_marks);
                    if self.spend(UPKEEP * text.lines().count()) {
                        let commands = commands.filter(|command| !command.is_empty());
                        match is_one_shell {
                            true => whole.extend(commands.flat_map(|command| [command, "\n"])),
                            false => {
                                self.found.extend(commands.map(|command| shell(*number, command)))
                            }
                        }
                    }
                }
                self.found.extend(
                    lines
                        .get(1)
                        .or(lines.first())
                        .filter(|_| !whole.is_empty())
                        .map(|(number, _)| shell(*number, whole)),
                );
            }
        }
        Some(())
    }
}

fn without_marks(line: &str) -> &str {
    line.trim_start_matches(['@', '-', '+', ' ', '\t'])
}

/// The first of the `wanted` bytes that no brackets enclose.
fn outside_references(text: &str, wanted: &[u8]) -> Option<usize> {
    let mut depth = 0usize;
    text.bytes().position(|byte| {
        let is_outside = depth == 0;
        depth = (depth + usize::from(b"({".contains(&byte)))
            .saturating_sub(usize::from(b")}".contains(&byte)));
        is_outside && wanted.contains(&byte)
    })
}
