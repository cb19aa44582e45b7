//! Reads a task from a table, in any of the formats that `formats.rs` describes.

use std::slice;

use serde_json::Value;

use super::formats::{Format, parse};
use super::{Fact, LineFact, Surroundings, Wanted, opaque, script, shell, with_templates};
use crate::text::{is_listed, is_name, shell_quote, wildcard};

const UNKNOWN: &str = "${TASK_VALUE}";
const ARGUMENTS: &str = "\"$@\"";
/// Where mise keeps the tasks that are files of their own.
const TASK_FOLDERS: &str = "mise-tasks .mise-tasks mise/tasks .mise/tasks .config/mise/tasks";
/// A variable may be made of others.
const DEEPEST_VARIABLE: usize = 4;
const LONGEST_VALUE: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Line,
    Call,
}

struct TableReader<'a> {
    format: &'a Format,
    wanted: &'a Wanted<'a>,
    surroundings: &'a mut dyn Surroundings,
    text: &'a str,
    document: &'a Value,
    task: &'a Value,
    /// Where the current task starts in the text.
    start: usize,
    /// The index in `found` of the task's last shell line.
    last_line: Option<usize>,
    found: Vec<LineFact>,
}

pub fn read(
    format: &Format,
    text: &str,
    wanted: &Wanted,
    surroundings: &mut dyn Surroundings,
) -> Option<Vec<LineFact>> {
    let Some(document) = &parse(wanted.file, text) else {
        // The runner's own parser may be more lenient than ours.
        let fact = Fact::Unread("runs a task from a file that cannot be parsed".to_owned());
        return (!text.trim().is_empty()).then(|| vec![LineFact { line: 1, fact }]);
    };
    let name = wanted.name.unwrap_or("default");
    let mut reader = TableReader {
        format,
        wanted,
        surroundings,
        text,
        document,
        task: &Value::Null,
        start: 0,
        last_line: None,
        found: Vec::new(),
    };
    let stage = format.stages.iter().find(|(stage, _)| *stage == name);
    for name in stage.map_or(name, |(_, names)| names).split(' ') {
        let own = reader.tasks_named(name);
        // A stage has its tasks around it, with or without one between.
        if own.is_empty() && stage.is_none() {
            reader.kept_elsewhere(name);
            continue;
        }
        let around = format
            .around
            .split_whitespace()
            .flat_map(|it| reader.tasks_named(&it.replace('%', name)));
        for (key, task) in Vec::from_iter(around) {
            reader.task(key, task, false);
        }
        own.into_iter().for_each(|(key, task)| reader.task(key, task, true));
    }
    (stage.is_some() || !reader.found.is_empty()).then_some(reader.found)
}

/// A list's items, or a value that stands alone.
fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(slice::from_ref(value), Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn has_alias(value: &Value, name: &str) -> bool {
    ["alias", "aliases"].iter().flat_map(|key| items(&value[key])).any(|alias| alias == name)
}

impl<'a> TableReader<'a> {
    fn tasks_named(&self, name: &str) -> Vec<(&'a str, &'a Value)> {
        let step = |tables: Vec<&'a Value>, wanted: &str| {
            let inner = tables.into_iter().flat_map(entries);
            inner.filter(|(key, _)| wildcard(wanted, key)).map(|(_, table)| table).collect()
        };
        let tables = self
            .format
            .tables
            .split(' ')
            .flat_map(|path| path.split_terminator('/').fold(vec![self.document], step));
        // turbo has `web#build`, and hatch is asked for `docs:build`.
        let is_meant = |key: &str| {
            wildcard(name, key)
                || wildcard(key, name)
                || key.rsplit_once('#').is_some_and(|(_, task)| task == name)
                || self.format.tables.contains("envs") && name.rsplit(':').next() == Some(key)
        };
        tables
            .flat_map(entries)
            .filter(|(key, task)| is_meant(key) || has_alias(task, name))
            .collect()
    }

    fn task(&mut self, key: &str, task: &'a Value, gets_arguments: bool) {
        let table = self
            .format
            .tables
            .split(' ')
            .find_map(|path| self.text.find(path.rsplit('/').next()?))
            .unwrap_or_default();
        let spellings =
            [("\"", "\":"), (" ", ":"), (".", "]"), ("\"", "\"]"), ("\n", " ="), ("\"", "\" =")];
        let start = spellings
            .iter()
            .find_map(|(before, after)| self.text[table..].find(&format!("{before}{key}{after}")));
        (self.task, self.start, self.last_line) =
            (task, start.map_or(table, |at| table + at + 1), None);
        let before = self.found.len();
        let meaning =
            if task.is_array() && self.format.lists_calls { Meaning::Call } else { Meaning::Line };
        let set_up = self.set_up(self.document, "");
        self.walk(task, meaning, &set_up);
        if self.found.len() == before {
            self.found
                .push(opaque(self.line_of(""), "runs a task whose work its file does not show"));
        }
        if gets_arguments && self.format.appends && !self.wanted.arguments.is_empty() {
            self.last_line.into_iter().for_each(|at| super::append(&mut self.found[at], ARGUMENTS));
        }
    }

    /// `set_up` is the shell text that gives a line its folder and variables.
    fn walk(&mut self, value: &Value, meaning: Meaning, set_up: &str) {
        match (value, meaning) {
            (Value::String(text), Meaning::Line) => self.line(text, set_up),
            (Value::String(name), Meaning::Call) => self.call(name, &Value::Null),
            (Value::Array(items), _) => {
                items.iter().for_each(|item| self.walk(item, meaning, set_up))
            }
            _ => {
                let set_up = &self.set_up(value, set_up);
                let interpreter =
                    ["interpreter", "script_runner"].iter().find_map(|key| value[key].as_str());
                for (key, inner) in entries(value) {
                    match (inner.as_str(), interpreter) {
                        (Some(name), _) if is_listed(self.format.calls, key) => {
                            self.call(name, value)
                        }
                        _ if is_listed(self.format.calls, key) => {
                            self.walk(inner, Meaning::Call, set_up)
                        }
                        (Some(text), Some(program)) if is_listed(self.format.lines, key) => {
                            self.line(&format!("#!{program}\n{text}"), set_up)
                        }
                        _ if is_listed(self.format.lines, key) => {
                            self.walk(inner, Meaning::Line, set_up)
                        }
                        _ if is_listed(self.format.words, key) => {
                            let quoted = |list: &Value| {
                                Vec::from_iter(items(list).iter().filter_map(Value::as_str).map(
                                    |word| match list.is_array() {
                                        true => shell_quote(word).into_owned(),
                                        false => word.to_owned(),
                                    },
                                ))
                            };
                            self.line(
                                &[quoted(inner), quoted(&value["args"])].concat().join(" "),
                                set_up,
                            )
                        }
                        _ => {}
                    }
                }
            }
        }
    }

    fn set_up(&mut self, holder: &Value, outer: &str) -> String {
        let mut text = outer.to_owned();
        if let Some(folder) =
            ["dir", "cwd", "working_dir"].iter().find_map(|key| holder[key].as_str())
        {
            text += &format!(
                "cd \"{}\" || exit\n",
                self.filled_in(folder, 0).replacen(
                    '~',
                    "$HOME",
                    usize::from(folder.starts_with('~'))
                )
            );
        }
        for (name, value) in entries(&holder["env"]).filter(|(name, _)| is_name(name)) {
            // Runners differ in whether the caller's own value wins.
            let value = value.as_str().filter(|_| self.surroundings.variable(name).is_none());
            let value = value
                .map(|it| self.filled_in(it, 0))
                .filter(|it| !it.contains(['"', '`', '\\']) && !it.contains("$("));
            if text.len() < LONGEST_VALUE {
                text += &format!("export {name}=\"{}\"\n", value.as_deref().unwrap_or(UNKNOWN));
            }
        }
        let computed = ["vars", "env"]
            .iter()
            .flat_map(|key| entries(&holder[key]))
            .filter_map(|(_, value)| value["sh"].as_str());
        computed.for_each(|command| self.line(command, outer));
        text
    }

    fn line(&mut self, written: &str, set_up: &str) {
        let number = self.line_of(written);
        let mut text = self.filled_in(written, 0).replace("\r\n", "\n");
        if let Some((prefix, meant)) =
            self.format.prefixes.iter().find(|(prefix, _)| text.starts_with(prefix))
        {
            text = text.replacen(prefix, meant, 1);
        }
        if text.trim_start().starts_with("#!") {
            return script(number, text.trim_start(), set_up, &mut self.found);
        }
        // hatch runs another script where a line starts with its name.
        let first = text.split(' ').next().unwrap_or_default();
        if self.format.tables.contains("envs") && !self.tasks_named(first).is_empty() {
            self.found.push(shell(number, format!("{set_up}hatch run {text}")));
        }
        self.last_line = Some(self.found.len());
        self.found.push(shell(number, format!("{set_up}{}", text.trim_end())));
    }

    /// `holder` may give the other task variables.
    fn call(&mut self, name: &str, holder: &Value) {
        let mut words = self.filled_in(name.trim_start_matches(['^', '~', ':']), 0);
        if !words.contains([' ', '$']) {
            words = shell_quote(&words).into_owned();
        }
        for (name, value) in entries(&holder["vars"]) {
            let value =
                value.as_str().map(|it| self.filled_in(it, 0)).filter(|it| !it.contains(UNKNOWN));
            words += &format!(
                " {}={}",
                shell_quote(name),
                value.map_or(format!("\"{UNKNOWN}\""), |it| shell_quote(&it).into())
            );
        }
        // turbo runs `^build` in the packages that the chosen ones need, and `build` in those themselves.
        let is_upstream = name.starts_with('^');
        let filters = if is_upstream && self.wanted.filters.is_empty() {
            &["*"]
        } else {
            self.wanted.filters
        };
        for filter in filters.iter().filter(|_| self.format.rerun.starts_with("turbo")) {
            let filter = if is_upstream {
                format!("{}^...", filter.trim_end_matches(['.', '^']))
            } else {
                filter.to_string()
            };
            words += &format!(" --filter {}", shell_quote(&filter));
        }
        let rerun = self.format.rerun.replace('%', &shell_quote(self.wanted.file));
        self.found.push(shell(self.line_of(name), format!("{rerun} {words}")));
    }

    /// A task in a Taskfile that this one includes, or in a file of its own.
    fn kept_elsewhere(&mut self, name: &str) {
        let (space, inner) = name.split_once(':').unwrap_or((name, "default"));
        for (key, include) in entries(&self.document["includes"]) {
            let is_flat = include["flatten"] == true;
            let Some(file) = include
                .as_str()
                .or(include["taskfile"].as_str())
                .filter(|_| is_flat || key == space || has_alias(include, space))
            else {
                continue;
            };
            let file = self.filled_in(file, 0);
            let folder = self.filled_in(include["dir"].as_str().unwrap_or("."), 0);
            let task = shell_quote(if is_flat { name } else { inner });
            let text = format!(
                "task -t \"{}/{file}\" -d \"{folder}\" {task} -- {ARGUMENTS}",
                if file.starts_with('/') { "" } else { self.wanted.folder }
            );
            self.found.push(shell(self.line_of(key), text));
        }
        let before = self.found.len();
        let configured =
            items(&self.document["task_config"]["includes"]).iter().filter_map(Value::as_str);
        // The last place that has the task counts.
        let places = configured.rev().chain(TASK_FOLDERS.split(' '));
        for place in places.filter(|_| self.format.inherits) {
            if self.found.len() > before && !name.contains('*') {
                break;
            }
            let glob = if place.ends_with(".toml") {
                place.to_owned()
            } else {
                format!("{place}/{}*", name.replace(':', "/"))
            };
            for (path, text) in self.surroundings.files(&glob) {
                let stem = path
                    .strip_prefix(place)
                    .unwrap_or_default()
                    .trim_matches('/')
                    .replace('/', ":");
                if path.ends_with(".toml") {
                    let wanted = Wanted { file: &path, ..*self.wanted };
                    let format = Format { tables: "", inherits: false, ..*self.format };
                    let found =
                        read(&format, &text, &wanted, self.surroundings).into_iter().flatten();
                    self.found.extend(found.map(|fact| LineFact { line: 1, ..fact }));
                } else if wildcard(name, &stem)
                    || stem.rsplit_once('.').is_some_and(|(stem, _)| wildcard(name, stem))
                {
                    let needs = text
                        .lines()
                        .filter(|line| line.contains("MISE") && line.contains("depends"));
                    needs
                        .flat_map(|line| line.split('"').skip(1).step_by(2))
                        .for_each(|name| self.call(name, &Value::Null));
                    self.found.push(shell(1, format!("{} {ARGUMENTS}", shell_quote(&path))));
                }
            }
        }
    }

    fn filled_in(&self, text: &str, depth: usize) -> String {
        if !self.format.has_templates {
            return text.to_owned();
        }
        with_templates(text, |expression| {
            let expression = expression.trim_matches(['-', ' ']);
            let name = expression.trim_start_matches("vars").trim_start_matches('.');
            match expression.split(' ').next().unwrap_or_default() {
                "if" | "end" | "range" | "with" | "/*" | "exeExt" => String::new(),
                "else" => " ".to_owned(),
                _ if name == "CLI_ARGS" => "$@".to_owned(),
                _ if is_listed("ROOT_DIR TASKFILE_DIR config_root", name) => {
                    self.wanted.folder.to_owned()
                }
                _ => self.value_of(name, depth).unwrap_or(UNKNOWN.to_owned()),
            }
        })
    }

    /// The task's own variables come first, then the caller's, then the file's.
    fn value_of(&self, name: &str, depth: usize) -> Option<String> {
        let value = match (&self.task["vars"][name], self.wanted.setting(name)) {
            (Value::Null, Some(given)) => return given.map(str::to_owned),
            (Value::Null, None) if self.surroundings.variable(name).is_none() => {
                &self.document["vars"][name]
            }
            (own, _) => own,
        };
        let text = value
            .as_str()
            .filter(|text| depth < DEEPEST_VARIABLE && text.matches("{{").count() < 8)?;
        Some(self.filled_in(text, depth + 1)).filter(|value| value.len() < LONGEST_VALUE)
    }

    fn line_of(&self, written: &str) -> usize {
        let first = written.trim_start().lines().next().unwrap_or_default();
        let near =
            &self.text[self.start..self.text.floor_char_boundary(self.start + LONGEST_VALUE)];
        self.text[..self.start + near.find(first).unwrap_or_default()].matches('\n').count() + 1
    }
}
