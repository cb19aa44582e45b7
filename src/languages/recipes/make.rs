//! Reads the lines that a make target and its prerequisites run.

use std::collections::{HashMap, HashSet};

use super::{Fact, LineFact, joined_lines, shell};
use crate::languages::cursor::among;

const UNKNOWN: &str = "${MAKE_VALUE}";
const DEEPEST_REFERENCE: usize = 16;
/// What keeping a target or a command costs in bytes, beyond its text.
const UPKEEP: usize = 32;

#[derive(Clone)]
struct MakeRule {
    prerequisites: String,
    lines: Vec<(usize, String)>,
}

#[derive(Default)]
struct Makefile {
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

pub fn read(file: &str, name: Option<&str>) -> Option<Vec<LineFact>> {
    let mut make = Makefile { budget: (1 << 18) + 8 * file.len(), ..Makefile::default() };
    make.variables.extend(
        [("MAKE", "make"), ("RM", "rm -f"), ("CC", "cc"), ("CURDIR", "$$PWD"), ("HOME", "$$HOME")]
            .map(|(name, value)| (name.into(), value.into())),
    );
    make.parse(file);
    let default = Some(make.expand("$(.DEFAULT_GOAL)", 0)).filter(|goal| goal != UNKNOWN);
    let goal = name.map(str::to_owned).or(default).or(make.first_target.clone());
    let has_goal = goal.and_then(|goal| make.run(goal)).is_some();
    if make.budget == 0 {
        let fact = Fact::Unread("has a makefile that expands too far to read".into());
        make.found.push(LineFact { line: make.line, fact });
    }
    (has_goal || make.budget == 0).then_some(make.found)
}

impl Makefile {
    fn spend(&mut self, bytes: usize) -> bool {
        self.budget = self.budget.saturating_sub(bytes + 1);
        self.budget > 0
    }

    fn parse(&mut self, file: &str) {
        let mut lines = joined_lines(file);
        let (mut conditions, mut in_rule) = (0usize, false);
        while let Some((number, line)) = lines.next() {
            self.line = number;
            if let Some(rule) = self.rules.last_mut().filter(|_| in_rule && line.starts_with('\t'))
            {
                rule.lines.push((number, line.into_owned()));
                continue;
            }
            let text = line.split('#').next().unwrap_or_default().trim();
            let text = text.trim_start_matches("export ").trim_start_matches("override ");
            let (word, rest) = text.split_once([' ', '(']).unwrap_or((text, ""));
            match word {
                "" | "else" => {}
                "endif" => conditions = conditions.saturating_sub(1),
                "define" => {
                    let texts = lines.by_ref().map(|(_, line)| line);
                    let body: Vec<_> = texts.take_while(|line| line.trim() != "endef").collect();
                    self.variables
                        .insert(rest.trim_matches([' ', ':', '=']).to_owned(), body.join("\n"));
                }
                _ if among(word, "ifeq ifneq ifdef ifndef") => {
                    conditions += 1;
                    self.expand(text, 0);
                }
                _ => in_rule = self.statement(text, conditions > 0),
            }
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
            } else if let Some(value) =
                self.variables.get(reference).filter(|_| self.budget > 0).cloned()
            {
                expanded.push_str(&self.expand(&value, depth + 1));
            } else {
                let inner = self.expand(reference, depth + 1);
                self.found
                    .extend(inner.strip_prefix("shell ").map(|command| shell(self.line, command)));
                expanded.push_str(UNKNOWN);
            }
        }
        expanded + text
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
        self.rules_for(&goal).first()?;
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
                self.variables.insert("@".to_owned(), target.replace('$', "$$"));
                for (number, line) in &lines {
                    self.line = *number;
                    let text = self.expand(line, 0);
                    let commands = text
                        .lines()
                        .map(|command| command.trim_start_matches(['@', '-', '+', ' ', '\t']));
                    if self.spend(UPKEEP * text.lines().count()) {
                        let commands = commands.filter(|command| !command.is_empty());
                        self.found.extend(commands.map(|command| shell(*number, command)));
                    }
                }
            }
        }
        Some(())
    }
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
