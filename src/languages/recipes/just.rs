//! Reads the lines that a just recipe and its dependencies run.

use std::collections::{HashMap, HashSet};

use super::{LineFact, Surroundings, Wanted, joined_lines, script, shell, with_templates};
use crate::languages::cursor::{TextCursor, is_word};
use crate::text::{shell_join, shell_quote};

const UNKNOWN: &str = "${JUST_VALUE}";
/// Past this many bytes in all, constants count as unknown, so that repeating one cannot blow a file up.
const MOST_FILLED_IN: usize = 1 << 16;
const MOST_IMPORTS: usize = 64;

/// Its name, its default, and whether it takes all the remaining words.
type Parameter<'a> = (&'a str, Option<&'a str>, bool);

#[derive(Default)]
struct Recipe<'a> {
    parameters: Vec<Parameter<'a>>,
    dependencies: Vec<&'a str>,
    lines: Vec<(usize, &'a str)>,
    attributes: Vec<&'a str>,
}

impl<'a> Recipe<'a> {
    /// The first value of an attribute that it has, or nothing for one without a value.
    fn attribute(&self, name: &str) -> Option<&'a str> {
        let mut all = self.attributes.iter().flat_map(|line| line.split(['[', ',']));
        let rest = all.find_map(|it| {
            it.trim()
                .strip_prefix(name)
                .filter(|rest| rest.is_empty() || rest.starts_with(['(', ':', ']']))
        })?;
        Some(rest.split(['"', '\'']).nth(1).unwrap_or_default())
    }
}

#[derive(Default)]
struct Justfile<'a> {
    recipes: HashMap<&'a str, Recipe<'a>>,
    aliases: HashMap<&'a str, &'a str>,
    constants: HashMap<&'a str, Option<&'a str>>,
    /// Each with its path, if one is given.
    modules: HashMap<&'a str, Option<&'a str>>,
    default: Option<&'a str>,
    found: Vec<LineFact>,
}

pub fn read(
    text: &str,
    wanted: &Wanted,
    surroundings: &mut dyn Surroundings,
) -> Option<Vec<LineFact>> {
    let lines = with_imports(text, surroundings);
    let mut file = Justfile::default();
    file.parse(&lines);
    file.constants.extend(wanted.settings.iter().copied());
    let first = wanted.name.or(file.default)?;
    let (module, inner) =
        first.split_once("::").map_or((first, None), |(module, inner)| (module, Some(inner)));
    if let Some(path) = file.modules.get(module) {
        let usual = [".just", "/mod.just", "/justfile", "/Justfile", "/.justfile"];
        let globs = usual
            .map(|end| format!("{}{end}", path.unwrap_or(module)))
            .into_iter()
            .chain(path.map(str::to_owned));
        let (path, _) = globs.flat_map(|glob| surroundings.files(&glob)).next()?;
        return Some(vec![shell(
            1,
            format!(
                "{} \"$@\"",
                shell_join(&Vec::from_iter(["just", "-f", &path].into_iter().chain(inner)))
            ),
        )]);
    }
    let Justfile { recipes, aliases, mut found, constants, .. } = file;
    let first = aliases.get(first).unwrap_or(&first);
    let recipe = recipes.get(first)?;
    let mut words = wanted.arguments;
    let mut given = HashMap::new();
    for &(name, default, takes_rest) in &recipe.parameters {
        let own;
        (own, words) = words.split_at(if takes_rest { words.len() } else { words.len().min(1) });
        let value = own.iter().copied().collect::<Option<Vec<_>>>().map(|own| own.join(" "));
        given.insert(
            name,
            if own.is_empty() {
                default.or(takes_rest.then_some("")).map(str::to_owned)
            } else {
                value
            },
        );
    }
    // The words that are left name further recipes.
    if !words.is_empty() {
        let later =
            words.iter().map(|word| word.map_or(format!("\"{UNKNOWN}\"").into(), shell_quote));
        found.push(shell(
            1,
            format!("just -f {} {}", shell_quote(wanted.file), Vec::from_iter(later).join(" ")),
        ));
    }
    let (mut pending, mut seen, mut room) = (vec![recipe], HashSet::from([*first]), MOST_FILLED_IN);
    while let Some(recipe) = pending.pop() {
        pending.extend(
            recipe
                .dependencies
                .iter()
                .filter(|name| seen.insert(name))
                .filter_map(|name| recipes.get(name)),
        );
        let mut value_of = |name: &str| {
            let value = match name {
                _ if recipe.parameters.iter().any(|(own, ..)| *own == name) => {
                    given.get(name)?.as_deref()?
                }
                "justfile_directory()" | "source_directory()" => wanted.folder,
                _ => (*constants.get(name)?)?,
            };
            room = room.checked_sub(value.len())?;
            Some(value.to_owned())
        };
        let folder = recipe
            .attribute("working-directory")
            .or(constants.get("working-directory").copied().flatten());
        let set_up = folder
            .map(|folder| format!("cd {} || exit\n", shell_quote(folder)))
            .unwrap_or_default();
        body(recipe, &set_up, &mut value_of, &mut found);
        given.clear();
    }
    Some(found)
}

/// The lines that say something. Those of an imported file have the number of the `import`.
fn with_imports(text: &str, surroundings: &mut dyn Surroundings) -> Vec<(usize, String)> {
    let (mut pending, mut lines, mut seen) =
        (vec![(None, String::new(), text.to_owned())], Vec::new(), HashSet::new());
    while let Some((place, path, text)) = pending.pop() {
        for (number, line) in joined_lines(&text)
            .filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
        {
            let number = place.unwrap_or(number);
            let imported = line
                .strip_prefix("import")
                .and_then(|rest| constant(rest.trim_start_matches('?').trim()));
            match imported
                .map(|name| std::path::Path::new(&path).with_file_name(name).display().to_string())
            {
                Some(name) if seen.len() < MOST_IMPORTS && seen.insert(name.clone()) => pending
                    .extend(
                        surroundings
                            .files(&name)
                            .into_iter()
                            .map(|(path, text)| (Some(number), path, text)),
                    ),
                _ => lines.push((number, line.into_owned())),
            }
        }
    }
    lines
}

impl<'a> Justfile<'a> {
    fn parse(&mut self, lines: &'a [(usize, String)]) {
        let (mut current, mut attributes) = (None, Vec::new());
        for (number, line) in lines {
            if line.starts_with([' ', '\t'])
                && let Some(name) = current
            {
                self.recipes.entry(name).or_default().lines.push((*number, line));
                continue;
            }
            current = None;
            self.found.extend(backticks(*number, line));
            if line.starts_with('[') {
                attributes.push(line.as_str());
            } else if let Some((left, value)) = line.split_once(":=") {
                match left.trim().rsplit_once(' ').unwrap_or(("", left.trim())) {
                    ("alias", alias) => _ = self.aliases.insert(alias, value.trim()),
                    // An imported file may set it as well.
                    (_, name) => {
                        _ = self
                            .constants
                            .entry(name)
                            .and_modify(|it| *it = None)
                            .or_insert(constant(value.trim()))
                    }
                }
            } else if let Some((head, dependencies)) = signature(line) {
                let name = head[0].0;
                let recipe = self.recipes.entry(name).or_default();
                recipe.parameters = head[1..].to_vec();
                recipe.dependencies.extend(dependencies);
                recipe.attributes.append(&mut attributes);
                current = Some(name);
                self.default = if recipe.attribute("default").is_some() {
                    current
                } else {
                    self.default.or(current)
                };
            } else if let ["mod" | "mod?", name, path @ ..] =
                &Vec::from_iter(line.split_whitespace())[..]
            {
                self.modules.insert(name, path.first().and_then(|path| constant(path)));
            }
        }
    }
}

fn constant(value: &str) -> Option<&str> {
    let text = value.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
    (!text.contains(['"', '\'', '\\'])).then_some(text)
}

fn backticks(line: usize, text: &str) -> impl Iterator<Item = LineFact> {
    let quoted = text.split('`').skip(1).step_by(2);
    quoted.filter(|command| !command.is_empty()).map(move |command| shell(line, command))
}

/// The names before a recipe's colon, of which there is at least one, and those after it.
fn signature(line: &str) -> Option<(Vec<Parameter<'_>>, Vec<&str>)> {
    let is_name = |byte| is_word(byte) || byte == b'-';
    let (mut cursor, mut names, mut head) = (TextCursor::new(line), Vec::<Parameter>::new(), None);
    let (mut last, mut depth, mut takes_rest) = (b' ', 0_usize, false);
    loop {
        let name = cursor.take_while(is_name);
        // A default that is an expression has names of its own.
        if !name.is_empty() && (head.is_some() || depth == 0 && last != b'=') {
            names.push((name, None, std::mem::take(&mut takes_rest)));
        }
        let next = cursor.bump();
        match next {
            None | Some(b'#') => {
                return Some((head?, names.into_iter().map(|(name, ..)| name).collect()));
            }
            Some(quote @ (b'"' | b'\'' | b'`')) => {
                let text = cursor.take_while(|byte| byte != quote);
                cursor.bump();
                if let Some((_, default, _)) =
                    names.last_mut().filter(|_| last == b'=' && name.is_empty() && quote != b'`')
                {
                    *default = Some(text);
                }
            }
            Some(b':') if head.is_none() && !names.is_empty() => {
                head = Some(std::mem::take(&mut names))
            }
            Some(b'(') => depth += 1,
            Some(b')') => depth = depth.saturating_sub(1),
            Some(b'*' | b'+') => takes_rest = depth == 0,
            Some(_) => {}
        }
        last = next?;
    }
}

fn body(
    recipe: &Recipe,
    set_up: &str,
    value_of: &mut impl FnMut(&str) -> Option<String>,
    found: &mut Vec<LineFact>,
) {
    let Some(&(start, first)) = recipe.lines.first() else { return };
    let indent = &first[..first.len() - first.trim_start().len()];
    let interpreter = recipe
        .attribute("script")
        .map(|program| format!("#!{}\n", if program.is_empty() { "sh" } else { program }));
    let mut whole = interpreter.or(first.trim_start().starts_with("#!").then(String::new));
    let mut last = start;
    for &(number, line) in &recipe.lines {
        let text = with_templates(line.strip_prefix(indent).unwrap_or(line), |expression| {
            found.extend(backticks(number, expression));
            value_of(expression.trim()).unwrap_or(UNKNOWN.to_owned())
        });
        match &mut whole {
            Some(whole) => {
                // Empty lines keep the numbers right.
                let skipped = number.saturating_sub(std::mem::replace(&mut last, number) + 1);
                whole.extend([&"\n".repeat(skipped), &text, "\n"])
            }
            None => found.push(shell(
                number,
                format!("{set_up}{}", text.trim_start_matches(['@', '-', ' '])),
            )),
        }
    }
    whole.into_iter().for_each(|whole| script(start, &whole, set_up, found));
}
