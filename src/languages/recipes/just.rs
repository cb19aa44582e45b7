//! Reads the lines that a just recipe and its dependencies run.

use std::collections::HashMap;

use super::{LineFact, joined_lines, opaque, shell};
use crate::catalog::Language;
use crate::languages::cursor::{TextCursor, among, is_word};
use crate::languages::read_code;

/// Past this many bytes in all, constants count as unknown, so that repeating one cannot blow a file up.
const MOST_FILLED_IN: usize = 1 << 16;

#[derive(Default)]
struct Recipe<'a> {
    parameters: Vec<&'a str>,
    dependencies: Vec<&'a str>,
    lines: Vec<(usize, &'a str)>,
}

pub fn read(file: &str, name: Option<&str>) -> Option<Vec<LineFact>> {
    let lines: Vec<_> = joined_lines(file).collect();
    let (mut recipes, mut constants) = (HashMap::<&str, Recipe>::new(), HashMap::new());
    let (mut current, mut default, mut next_is_default) = (None, None, false);
    let mut found = Vec::new();
    for (number, line) in
        lines.iter().filter(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))
    {
        if line.starts_with([' ', '\t'])
            && let Some(name) = current
        {
            recipes.entry(name).or_default().lines.push((*number, line));
            continue;
        }
        current = None;
        found.extend(backticks(*number, line));
        if line.starts_with('[') {
            next_is_default |= line.starts_with("[default]");
        } else if let Some((left, value)) = line.split_once(":=") {
            match left.trim().rsplit_once(' ').unwrap_or(("", left.trim())) {
                ("alias", alias) => {
                    recipes.entry(alias).or_default().dependencies.push(value.trim())
                }
                (_, name) => _ = constants.insert(name, constant(value.trim())),
            }
        } else if let Some((head, dependencies)) = signature(line) {
            current = Some(head[0]);
            default =
                if std::mem::take(&mut next_is_default) { current } else { default.or(current) };
            let recipe = recipes.entry(head[0]).or_default();
            recipe.parameters.extend(&head[1..]);
            recipe.dependencies.extend(dependencies);
        }
    }
    // A name that is a parameter anywhere may not be the constant.
    for parameter in recipes.values().flat_map(|recipe| &recipe.parameters) {
        constants.remove(parameter);
    }
    let mut pending = vec![recipes.remove(name.or(default)?)?];
    let mut room = MOST_FILLED_IN;
    let mut value_of = |name: &str| {
        let value = constants.get(name).copied().flatten()?;
        room = room.checked_sub(value.len())?;
        Some(value)
    };
    while let Some(recipe) = pending.pop() {
        pending.extend(recipe.dependencies.iter().filter_map(|name| recipes.remove(name)));
        body(&recipe.lines, &mut value_of, &mut found);
    }
    Some(found)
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
fn signature(line: &str) -> Option<(Vec<&str>, Vec<&str>)> {
    let is_name = |byte| is_word(byte) || byte == b'-';
    let (mut cursor, mut names, mut head) = (TextCursor::new(line), Vec::new(), None);
    loop {
        names.extend(Some(cursor.take_while(is_name)).filter(|name| !name.is_empty()));
        match cursor.bump() {
            None | Some(b'#') => return Some((head?, names)),
            Some(b'"') => cursor.skip_past("\""),
            Some(b'\'') => cursor.skip_past("'"),
            Some(b':') if head.is_none() && !names.is_empty() => {
                head = Some(std::mem::take(&mut names))
            }
            Some(_) => {}
        }
    }
}

fn body<'a>(
    lines: &[(usize, &str)],
    value_of: &mut impl FnMut(&str) -> Option<&'a str>,
    found: &mut Vec<LineFact>,
) {
    let Some(&(start, first)) = lines.first() else { return };
    let indent = &first[..first.len() - first.trim_start().len()];
    let shebang = first.trim_start().strip_prefix("#!");
    let mut script = String::new();
    let mut last = start;
    for &(number, line) in lines {
        let mut pieces = line.strip_prefix(indent).unwrap_or(line).split("{{");
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (expression, rest) = piece.split_once("}}").unwrap_or(("", piece));
            found.extend(backticks(number, expression));
            text.extend([value_of(expression.trim()).unwrap_or("${JUST_VALUE}"), rest]);
        }
        if shebang.is_some() {
            script.extend(["\n".repeat(number - std::mem::replace(&mut last, number)), text]);
        } else {
            found.push(shell(number, text.trim_start_matches(['@', '-', ' '])));
        }
    }
    let Some(shebang) = shebang else { return };
    let is_version = |c: char| c.is_ascii_digit() || c == '.';
    let words = shebang.split(['/', ' ']).map(|word| word.trim_end_matches(is_version));
    let runs = |programs| words.clone().any(|word| among(word, programs));
    let languages = [
        ("python uv", Language::Python),
        ("node bun deno", Language::Javascript),
        ("ruby", Language::Ruby),
        ("perl", Language::Perl),
        ("php", Language::Php),
    ];
    if runs("sh bash zsh dash") {
        found.push(shell(start, script));
    } else if let Some((_, language)) = languages.into_iter().find(|(programs, _)| runs(programs)) {
        let shifted = |inner: LineFact| LineFact { line: start + inner.line - 1, ..inner };
        found.extend(read_code(language, &script).into_iter().map(shifted));
    } else {
        found.push(opaque(start, "runs a recipe in a language that is not understood"));
    }
}
