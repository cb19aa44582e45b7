//! Writes an agent's hook or plugin, takes it away, and reports on it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::Agent;
use super::wiring::{Content, PLUGIN_MARK, Wiring};
use crate::config::lists;
use crate::places::Places;
use crate::store::document::{self, Document, Owner};
use crate::{os, text};

const SELF_TEST_TIME: Duration = Duration::from_secs(5);

/// A file as it is and as it should be; `None` is no file.
pub struct Change {
    pub file: PathBuf,
    pub(super) owner: Owner,
    pub(super) before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    pub fn is_needed(&self) -> bool {
        self.before != self.after
    }

    pub fn apply(&self) -> Result<()> {
        let file = self.file.display();
        match &self.after {
            _ if !self.is_needed() => Ok(()),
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
        let after = match self.content() {
            Content::Plugin(source) => {
                ensure!(
                    before.as_ref().is_none_or(|text| text.contains(PLUGIN_MARK)),
                    "{} was not written by this program; move it away first",
                    self.file.display()
                );
                source
            }
            Content::Hooks(entries) => {
                let mut settings = self.settings(before.as_deref())?;
                for (event, entry) in &entries {
                    settings =
                        lists::put(settings, &["hooks", event], entry, |old| self.owns(old))?;
                }
                settings.parse::<Value>()?;
                settings.text
            }
        };
        Ok(Change { file: self.file.clone(), owner: self.owner, before, after: Some(after) })
    }

    pub fn removal(&self) -> Result<Change> {
        let before = document::read_text(&self.file)?;
        let after = match (self.content(), &before) {
            (Content::Hooks(entries), Some(text)) if !text.trim().is_empty() => {
                let mut settings = self.settings(Some(text))?;
                let had = settings.text.clone();
                for (event, _) in entries {
                    settings = lists::take_out(settings, &["hooks", event], |old| self.owns(old))?;
                }
                settings.parse::<Value>()?;
                let is_empty = settings.text.split_whitespace().collect::<String>()
                    == self.empty_file().split_whitespace().collect::<String>();
                match settings.text {
                    same if same == had => before.clone(),
                    _ if is_empty && !self.file.is_symlink() => None,
                    changed => Some(changed),
                }
            }
            _ => before.clone().filter(|text| !text.contains(PLUGIN_MARK)),
        };
        Ok(Change { file: self.file.clone(), owner: self.owner, before, after })
    }

    fn settings(&self, text: Option<&str>) -> Result<Document> {
        let mut settings = Document::new(&self.file, text.unwrap_or_default().to_owned())?;
        if settings.is_blank() {
            let text = format!("{}\n{}", settings.text.trim_end(), self.empty_file());
            settings = Document::new(&self.file, text.trim_start().to_owned())?;
        }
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
            "not as this copy would write it; run `bash-confirm install`".to_owned()
        } else if !self.passes_self_test(&places.cwd) {
            "FAILS its self-test".to_owned()
        } else if self.agent == Agent::Codex {
            "answers its self-test; Codex runs it only once trusted under /hooks".to_owned()
        } else {
            "answers its self-test".to_owned()
        };
        Ok(Some(format!("wired in {}, {state}", places.show(&self.file))))
    }

    fn passes_self_test(&self, cwd: &Path) -> bool {
        let request = json!({"hook_event_name": "Status", "cwd": cwd.to_string_lossy()});
        let script = format!("printf '%s\\n' \"$0\" | {}", self.command());
        let mut hook = Command::new("/bin/sh");
        hook.args(["-c", &script, &request.to_string()]);
        os::output_by(&mut hook, Instant::now() + SELF_TEST_TIME)
            .is_some_and(|(status, answer)| status.success() && answer.starts_with(b"{\"status\""))
    }
}

/// The setting that keeps the agent from running any hook, and its file.
pub fn switched_off(agent: Agent, places: &Places) -> Option<String> {
    let (folder, root) = (agent.folder(places), &places.root);
    // The first file that has the setting decides.
    let (setting, off, files) = match agent {
        Agent::Claude => {
            let own = [".claude/settings.local.json", ".claude/settings.json"];
            ("/disableAllHooks", true, own.map(|file| root.join(file)).to_vec())
        }
        Agent::Copilot => ("/disableAllHooks", true, vec![folder.join("config.json")]),
        Agent::Gemini => ("/hooksConfig/enabled", false, vec![root.join(".gemini/settings.json")]),
        _ => return None,
    };
    let value_in = |file: PathBuf| {
        let settings: Value = Document::read(&file).ok()??.parse().ok()?;
        Some((settings.pointer(setting)?.as_bool()?, file))
    };
    let (value, file) =
        files.into_iter().chain([folder.join("settings.json")]).find_map(value_in)?;
    (value == off).then(|| format!("{} in {}", setting[1..].replace('/', "."), places.show(&file)))
}

/// A line or two for each agent.
pub fn report(places: &Places) -> String {
    let mut report = String::new();
    for &agent in Agent::value_variants() {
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
            report += &format!("  {agent:<13} {}\n", text::visible_line(&state));
        }
    }
    report
}
