//! Finds credentials by where they stand in a command. One never reaches past its own word.

use super::names::{Sensitivity, naming};
use super::prose::{after_scheme, before_next_command, span_in, suspects};
use super::values::{is_plain, looks_random};
use super::words::{EXPANSION, LooseCommand, LooseWord, commands};
use crate::catalog::{CredentialForm, credential_forms};
use crate::effect::Span;
use crate::places;
use crate::text::{is_alphanumeric_or, is_listed, wildcard};

/// Cutting text into words takes up to seventy times its size. Nothing that is stored or sent is nearly so long.
const LONGEST_CUT: usize = 200 << 10;
/// How many levels of quotes are looked into, as in `ssh host "sh -c '…'"`.
const MOST_LEVELS: usize = 3;
/// After these, a word may be run as shell text.
const RUNS_TEXT: &str = "eval ssh watch -c -lc";
/// After these comes a setting's name, and then its value.
const SETS: &str = "set add config setx setenv";
/// After these, a program's name is only a name.
const NAMES_IT: &str = "-name -iname --name";

pub fn find(text: &str) -> Vec<Span> {
    let (start, rest) = text.split_at(text.floor_char_boundary(LONGEST_CUT));
    let later = suspects(rest)
        .map(|suspect| suspect.span.start + start.len()..suspect.span.end + start.len());
    find_at(start, 0).into_iter().chain(later).collect()
}

fn find_at(text: &str, level: usize) -> Vec<Span> {
    let (commands, mut found) = (commands(text), Vec::new());
    for command in &commands {
        let mut hide =
            |word: &LooseWord, part: &str| found.extend(word.sources(span_in(&word.text, part)));
        by_names(command, text, &mut hide);
        let takes_input = by_catalog(&command.words, &mut hide);
        let feeder = command.piped_from.map(|index| &commands[index]);
        let fills_secret_file = command.files.iter().any(|file| is_credential_file(&file.text));
        let given = command.input.iter().chain(feeder.into_iter().flat_map(printed));
        for word in given
            .chain(printed(command).filter(|_| fills_secret_file))
            .filter(|_| takes_input || fills_secret_file)
        {
            let lines =
                word.text.lines().flat_map(|line| line.split("\\n")).map(before_next_command);
            // A settings file has its own marks for what is secret in it.
            let is_bare = |line: &str| {
                !line.contains([' ', '=', ':', '#', '[', '{', '}']) && !line.starts_with('-')
            };
            lines.filter(|line| takes_input || is_bare(line)).for_each(|line| hide(word, line));
        }
        for word in
            command.words.iter().chain(&command.input).chain(&command.files).chain(&command.comment)
        {
            let mut spans: Vec<_> = suspects(&word.text).map(|suspect| suspect.span).collect();
            if level < MOST_LEVELS && word.text.contains(' ') {
                let inner = word.text.trim_start_matches('#');
                let skipped = word.text.len() - inner.len();
                let shifted = |span: Span| span.start + skipped..span.end + skipped;
                spans.extend(find_at(inner, level + 1).into_iter().map(shifted));
            }
            found.extend(spans.into_iter().flat_map(|span| word.sources(span)));
        }
    }
    found
}

fn is_credential_file(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    places::is_secret_name(&name.to_ascii_lowercase())
        || naming(name) > Some(Sensitivity::Vague) && !name.contains('.')
}

/// The words that a command is known to print.
fn printed(command: &LooseCommand) -> impl Iterator<Item = &LooseWord> {
    let (program, arguments) =
        command.words.split_first().map_or(("", &[][..]), |(first, rest)| (&first.text, rest));
    let words = match (program, arguments) {
        ("printf", [format, values @ ..]) if format.text.contains("%s") => values,
        ("echo" | "printf", _) => arguments,
        ("cat", []) => &command.input,
        _ => &[],
    };
    words.iter().filter(|word| !is_listed("-n -e -ne -en", &word.text))
}

/// `NAME=value`, `--name value` and `set NAME value`, where the name says what the value is.
fn by_names(command: &LooseCommand, source: &str, hide: &mut impl FnMut(&LooseWord, &str)) {
    let (mut runs_text, mut sets) = (false, false);
    for (index, word) in command.words.iter().enumerate() {
        let (text, next) = (word.text.as_str(), command.words.get(index + 1));
        let is_last_pair = index + 2 == command.words.len();
        let named = match text.split_once('=') {
            Some((name, value)) if !word.is_broken_within(name.len() + 1, source) => {
                Some((name, word, value))
            }
            Some(_) => None,
            None if text.starts_with('-') || sets || text.ends_with(':') && is_last_pair => {
                let value = next.filter(|next| !next.text.starts_with('-'));
                let name = text.trim_end_matches(':').rsplit(':').next().unwrap_or(text);
                value.map(|value| (name, value, value.text.as_str()))
            }
            None => None,
        };
        let is_name = |name: &str| is_alphanumeric_or("_-.", name);
        let is_path = |value: &str| {
            value.starts_with(EXPANSION) && value.trim_start_matches(EXPANSION).starts_with('/')
        };
        if let Some((name, holder, value)) = named
            && is_name(name)
            && !(is_plain(value) || is_path(value) || value.contains("-----BEGIN"))
            && let Some(kind) = naming(name)
            && (kind > Sensitivity::Vague
                || looks_random(value)
                || !name.contains(char::is_lowercase))
        {
            let value = after_scheme(value);
            let end = value.find([' ', ';', '&', '|']).filter(|_| runs_text);
            hide(holder, before_next_command(&value[..end.unwrap_or(value.len())]));
        }
        runs_text |= is_listed(RUNS_TEXT, text);
        sets = is_listed(SETS, text) && index > 0 || sets && text.starts_with('-');
    }
}

/// Returns whether the command's input is a credential.
fn by_catalog(words: &[LooseWord], hide: &mut impl FnMut(&LooseWord, &str)) -> bool {
    // A wrapped program can stand anywhere. Few commands have many, and each costs a pass over the rest.
    const MOST_FORMS: usize = 64;
    let forms = words.iter().enumerate().flat_map(|(index, word)| {
        let is_program = index == 0 || !is_listed(NAMES_IT, &words[index - 1].text);
        let file = word.text.rsplit('/').next().unwrap_or_default();
        let name = file.trim_end_matches("@latest").trim_end_matches(".exe");
        let forms = if is_program { credential_forms(name) } else { &[] };
        forms.iter().map(move |form| (form, &words[index + 1..]))
    });
    let mut takes_input = false;
    for (form, arguments) in forms.take(MOST_FORMS) {
        let mut later = arguments.iter();
        let is_given = |wanted: &str| {
            let fits = |word: &LooseWord| wanted.split('|').any(|glob| wildcard(glob, &word.text));
            // A flag may stand anywhere, and a subcommand only after the one before it.
            if wanted.starts_with('-') { arguments.iter().any(fits) } else { later.any(fits) }
        };
        if form.subcommands.get().split_whitespace().all(is_given) {
            by_flags(form, arguments, hide);
            by_operands(form, later.as_slice(), hide);
            takes_input |= form.input;
        }
    }
    takes_input
}

fn by_flags(
    form: &CredentialForm,
    arguments: &[LooseWord],
    hide: &mut impl FnMut(&LooseWord, &str),
) {
    let mut words = arguments.iter().peekable();
    while let Some(word) =
        words.next().filter(|word| !form.flags_first || word.text.starts_with('-'))
    {
        for (flag, shape) in
            form.flags.get().split_whitespace().filter_map(|flag| flag.split_once('='))
        {
            let (holder, value) = match after_flag(&word.text, flag, shape) {
                Some("") if shape != "?" => match words.next_if(|next| !next.text.starts_with('-'))
                {
                    Some(next) => (next, next.text.as_str()),
                    None => break,
                },
                Some(attached) => (word, attached.strip_prefix('=').unwrap_or(attached)),
                None => continue,
            };
            match shape {
                "pair" => value
                    .split_once([':', ',', '%'])
                    .filter(|(kind, _)| !is_listed("env file fd", kind))
                    .into_iter()
                    .for_each(|(_, password)| hide(holder, password)),
                "setting" => value
                    .split("; ")
                    .filter_map(|pair| pair.split_once('='))
                    .for_each(|(_, value)| hide(holder, value)),
                _ => hide(holder, before_next_command(value)),
            }
            break;
        }
    }
}

/// What `word` holds after `flag`, if it is that flag, or a cluster such as `-su` that ends with it.
fn after_flag<'a>(word: &'a str, flag: &str, shape: &str) -> Option<&'a str> {
    if flag.len() > 2 {
        return word.strip_prefix(flag).filter(|rest| rest.is_empty() || rest.starts_with('='));
    }
    let (others, rest) = word.strip_prefix('-')?.split_once(&flag[1..])?;
    let are_letters = others.len() < 8 && others.chars().all(|c| c.is_ascii_alphabetic());
    let is_cluster = are_letters && shape != "?" && (rest.is_empty() || shape == "pair");
    (others.is_empty() || is_cluster).then_some(rest)
}

fn by_operands(
    form: &CredentialForm,
    arguments: &[LooseWord],
    hide: &mut impl FnMut(&LooseWord, &str),
) {
    let operands: Vec<_> = arguments.iter().filter(|word| !word.text.starts_with('-')).collect();
    for (count, word) in (1..).zip(&operands) {
        let text = word.text.as_str();
        let login = || {
            let (user, rest) = text.split_once('/')?;
            rest.split('@').next().filter(|_| !user.is_empty() && !user.contains('@'))
        };
        let credential = match text.split_once('=') {
            Some((_, value)) if form.settings => {
                Some(value).filter(|value| !value.starts_with('@'))
            }
            _ if form.login && count == 1 => login(),
            _ => (form.last > 0 && count >= form.last && count == operands.len()).then_some(text),
        };
        credential.into_iter().for_each(|credential| hide(word, before_next_command(credential)));
    }
}
