//! Writes an agent's hook or plugin, takes it away, and reports on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Agent;
use super::description::OffSwitch;
use super::each::AGENTS;
use super::hook_line::{HookLine, PROGRAM};
use super::program::KeptCopy;
use super::wiring::{PLUGIN_MARK, Wiring};
use crate::config::json::{self, End};
use crate::places::Places;
use crate::store::document::{self, Document, Owner};
use crate::store::installation::{Before, FileWas, Installation};
use crate::{os, text};

const SELF_TEST_TIME: Duration = Duration::from_secs(5);

/// A file as it is and as it should be; `None` is no file.
pub struct Change {
    pub file: PathBuf,
    owner: Owner,
    before: Option<String>,
    pub after: Option<String>,
    /// What the user should know about the file.
    pub notes: Vec<String>,
    memory: Memory,
    /// The copy that the hooks call, if it is missing or of another version.
    stale_copy: Option<KeptCopy>,
}

/// What a change does to the record of an installation.
enum Memory {
    Keep,
    Write(Installation, Before),
    Forget(Installation),
}

impl Change {
    pub(super) fn new(
        file: PathBuf,
        owner: Owner,
        before: Option<String>,
        after: Option<String>,
    ) -> Change {
        Change {
            file,
            owner,
            before,
            after,
            notes: Vec::new(),
            memory: Memory::Keep,
            stale_copy: None,
        }
    }

    pub fn is_needed(&self) -> bool {
        self.before != self.after || self.stale_copy.is_some()
    }

    pub fn apply(&self) -> Result<()> {
        self.stale_copy.iter().try_for_each(KeptCopy::renew)?;
        if let Memory::Write(installation, before) = &self.memory {
            installation.write(before)?;
        }
        self.write()?;
        match &self.memory {
            Memory::Forget(installation) => installation.forget(),
            Memory::Keep | Memory::Write(..) => Ok(()),
        }
    }

    fn write(&self) -> Result<()> {
        let file = self.file.display();
        match &self.after {
            after if *after == self.before => Ok(()),
            None => fs::remove_file(&self.file).with_context(|| format!("cannot remove {file}")),
            Some(after) => document::update_text(&self.file, self.owner, |now| {
                ensure!(now == self.before, "{file} has just changed; try again");
                Ok(Some(after.clone()))
            }),
        }
    }
}

impl Wiring {
    pub fn installation(&self) -> Result<Change> {
        let before = document::read_text(&self.file)?;
        let change = |after| Change {
            stale_copy: self.copy.clone().filter(|copy| !copy.is_current()),
            ..Change::new(self.file.clone(), self.owner, before.clone(), Some(after))
        };
        if let Some(source) = self.plugin() {
            let is_ours = before.as_ref().is_none_or(|text| text.contains(PLUGIN_MARK));
            ensure!(
                is_ours,
                "{} was not written by this program; move it away first",
                self.file.display()
            );
            return Ok(change(source));
        }
        let mut settings = self.settings(before.as_deref())?;
        let old: Value = settings.parse()?;
        let any_line = entries(&old).find_map(|entry| self.own_line(entry));
        for (index, (event, _)) in self.entries(&HookLine::default()).into_iter().enumerate() {
            let mut listed = old["hooks"][event].as_array().into_iter().flatten();
            let own = listed.find_map(|entry| Some((entry, self.own_line(entry)?)));
            let (old_entry, line) = own.unzip();
            let mut new = self.entries(&line.or(any_line.clone()).unwrap_or_default());
            let entry = laid_over(old_entry.unwrap_or(&Value::Null), new.swap_remove(index).1);
            settings = json::put(settings, &["hooks", event], &entry, End::Last, |old| {
                self.own_line(old).is_some()
            })?;
        }
        settings.parse::<Value>()?;
        let memory = match any_line {
            Some(_) => Memory::Keep,
            None => Memory::Write(
                self.installation.clone(),
                self.state_before(before.as_deref(), &old)?,
            ),
        };
        let advice = "Until you take the call out of it, each command is judged twice.";
        let notes = self.notes_on_hooks_by_hand(&old, advice);
        Ok(Change { memory, notes, ..change(settings.text) })
    }

    fn state_before(&self, text: Option<&str>, settings: &Value) -> Result<Before> {
        let file = match text {
            None => FileWas::Missing,
            Some(text) if Document::new(&self.file, text.to_owned())?.is_blank() => FileWas::Blank,
            Some(_) => FileWas::Json,
        };
        let events = settings["hooks"].as_object().into_iter().flatten();
        let mut keys: Vec<_> = events.map(|(event, _)| format!("/hooks/{event}")).collect();
        keys.extend(settings.get("hooks").map(|_| "/hooks".to_owned()));
        Ok(Before { file, keys })
    }

    pub fn removal(&self) -> Result<Change> {
        let before = document::read_text(&self.file)?;
        let change = |after| Change::new(self.file.clone(), self.owner, before.clone(), after);
        let Some(text) = before.as_ref().filter(|_| !self.agent.has_plugin()) else {
            return Ok(change(before.clone().filter(|text| !text.contains(PLUGIN_MARK))));
        };
        let (mut settings, earlier) = (self.settings(Some(text))?, self.installation.read()?);
        let had = settings.text.clone();
        for (event, _) in self.entries(&HookLine::default()) {
            let pointers = ["/hooks".to_owned(), format!("/hooks/{event}")];
            let kept = pointers.iter().take_while(|key| earlier.keys.contains(key)).count();
            settings = json::take_out(settings, &["hooks", event], kept, |old| {
                self.own_line(old).is_some()
            })?;
        }
        let notes =
            self.notes_on_hooks_by_hand(&settings.parse()?, "Take the call out of it yourself.");
        let is_own_file = self.file.file_stem().is_some_and(|name| name == PROGRAM);
        let after = match settings.text.strip_suffix(self.agent.empty_file) {
            _ if settings.text == had => before.clone(),
            Some("")
                if (earlier.file == FileWas::Missing || is_own_file) && !self.file.is_symlink() =>
            {
                None
            }
            Some(comments) if earlier.file == FileWas::Blank => Some(comments.to_owned()),
            _ => Some(settings.text),
        };
        Ok(Change { memory: Memory::Forget(self.installation.clone()), notes, ..change(after) })
    }

    fn notes_on_hooks_by_hand(&self, settings: &Value, advice: &str) -> Vec<String> {
        let found = "A hook of your own in that file calls bash-confirm among other things";
        let note = |_| format!("{found}, and is left as it is. {advice}");
        entries(settings).find(|entry| self.is_wired_by_hand(entry)).map(note).into_iter().collect()
    }

    fn settings(&self, text: Option<&str>) -> Result<Document> {
        let settings =
            json::open(&self.file, text.unwrap_or_default().to_owned(), self.agent.empty_file)?;
        settings.parse::<Value>().map(|_| settings)
    }

    /// `None` if it is not wired.
    fn state(&self, places: &Places) -> Result<Option<String>> {
        let state = if !self.removal()?.is_needed() {
            return Ok(None);
        } else if let Some(switch) = switched_off(self.agent, places) {
            format!("SWITCHED OFF by {switch}")
        } else if self.installation()?.is_needed() {
            // What a file names is never run: a cloned project could name anything.
            let lacking = self.lacking().filter(|events| !events.is_empty());
            let lacks = lacking.map(|events| {
                format!(
                    "lacks {}, so answers are not remembered and the log is less exact; ",
                    events.join(", ")
                )
            });
            format!(
                "{}not as this copy would write it; run `bash-confirm install`",
                lacks.unwrap_or_default()
            )
        } else if !self.passes_self_test(&places.cwd) {
            "FAILS its self-test".to_owned()
        } else {
            format!("answers its self-test{}", self.agent.caveat)
        };
        Ok(Some(format!("wired in {}, {state}", places.show(&self.file))))
    }

    /// The events that an older installation does not have. `None` if it is not wired.
    fn lacking(&self) -> Option<Vec<&'static str>> {
        let text = document::read_text(&self.file).ok()??;
        if let Some(source) = self.plugin() {
            let events = ["chat.message", "tool.execute.after"].into_iter();
            return Some(
                events.filter(|event| source.contains(event) && !text.contains(event)).collect(),
            );
        }
        let settings: Value = self.settings(Some(&text)).ok()?.parse().ok()?;
        let is_ours = |entry: &Value| entry.to_string().contains(PROGRAM);
        let has = |event: &&str| {
            settings["hooks"][event].as_array().is_some_and(|listed| listed.iter().any(is_ours))
        };
        let (wired, lacking): (Vec<_>, _) =
            self.entries(&HookLine::default()).into_iter().map(|(event, _)| event).partition(has);
        (!wired.is_empty()).then_some(lacking)
    }

    fn passes_self_test(&self, cwd: &Path) -> bool {
        let request = json!({"hook_event_name": "Status", "cwd": cwd.to_string_lossy()});
        let script = format!("printf '%s\\n' \"$0\" | {}", self.command(&HookLine::default()));
        let mut hook = Command::new("/bin/sh");
        hook.args(["-c", &script, &request.to_string()]);
        os::output_by(&mut hook, &[], Instant::now() + SELF_TEST_TIME)
            .is_some_and(|(status, answer)| status.success() && answer.starts_with(b"{\"status\""))
    }
}

/// Whether the agent is wired only by an installation that lacks some of the hooks.
pub(super) fn is_outdated(agent: &'static Agent, places: &Places) -> bool {
    let lacking = |for_project| Wiring::new(agent, for_project, places).ok()?.lacking();
    let found: Vec<_> = [false, true].into_iter().filter_map(lacking).collect();
    !found.is_empty() && found.iter().all(|events| !events.is_empty())
}

/// The entries of every event's list of hooks.
fn entries(settings: &Value) -> impl Iterator<Item = &Value> {
    let lists = settings["hooks"].as_object().into_iter().flat_map(|events| events.values());
    lists.filter_map(Value::as_array).flatten()
}

/// `new`, with the keys that only `old` has, such as a status message.
fn laid_over(old: &Value, mut new: Value) -> Value {
    if let Some(handler) = new.pointer_mut("/hooks/0") {
        *handler = laid_over(&old["hooks"][0], handler.take());
    }
    for (key, value) in old.as_object().into_iter().flatten() {
        new.as_object_mut().map(|new| new.entry(key).or_insert(value.clone()));
    }
    new
}

/// The setting that keeps the agent from running any hook, and its file.
pub fn switched_off(agent: &Agent, places: &Places) -> Option<String> {
    let OffSwitch { pointer: setting, is_off, files } = agent.off_switch.as_ref()?;
    let folders = [places.root.clone(), (agent.folder)(places)];
    let files = folders
        .iter()
        .zip(files)
        .flat_map(|(folder, names)| names.split_whitespace().map(|name| folder.join(name)));
    let value_in = |file: PathBuf| {
        let settings: Value = Document::read(&file).ok()??.parse().ok()?;
        Some((settings.pointer(setting)?.as_bool()?, file))
    };
    let (value, file) = files.filter_map(value_in).next()?;
    (value == *is_off)
        .then(|| format!("{} in {}", setting[1..].replace('/', "."), places.show(&file)))
}

/// A line or two for each agent.
pub fn report(places: &Places) -> String {
    let mut report = String::new();
    for agent in AGENTS {
        let state = |for_project| {
            let state = Wiring::new(agent, for_project, places).and_then(|it| it.state(places));
            state.unwrap_or_else(|error| Some(format!("{error:#}")))
        };
        let mut states: Vec<_> = state(false).into_iter().collect();
        states.extend(places.in_project.then(|| state(true)).flatten());
        if states.is_empty() {
            states.push(if agent.is_found(places) { "not wired" } else { "not found" }.to_owned());
        }
        for state in states {
            report += &format!("  {:<13} {}\n", agent.name, text::visible_line(&state));
        }
    }
    report
}
