//! What the user has accepted of a project's files. It is kept outside the project.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::private;
use crate::host;
use crate::places::Places;
use crate::policy::{Listed, ScriptApprovals};
use crate::text::digest;

/// One setting, or one item of a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub key: String,
    pub value: Value,
}

/// A project's description of one program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CatalogFile {
    pub program: String,
    pub text: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accepted {
    pub project: PathBuf,
    pub settings: Vec<Setting>,
    pub entries: Vec<Listed>,
    pub catalog: Vec<CatalogFile>,
    pub scripts: ScriptApprovals,
    /// What version 1 has in place of `scripts`.
    #[serde(skip_serializing)]
    script_effects: BTreeMap<String, Vec<String>>,
}

impl private::Stored for Accepted {
    const VERSION: u32 = 2;
}

pub struct Trust {
    project: PathBuf,
    path: PathBuf,
}

impl Trust {
    /// A repository's worktrees share one record.
    pub fn of(places: &Places) -> Trust {
        let project = host::shared_root(&places.root);
        let name = digest(project.as_os_str().as_encoded_bytes());
        Trust { path: places.state_folder.join("trust").join(name).with_extension("json"), project }
    }

    pub fn read(&self) -> Result<Accepted> {
        let mut accepted = private::read(&self.path)?;
        self.migrate(&mut accepted);
        Ok(accepted)
    }

    fn migrate(&self, accepted: &mut Accepted) {
        if !accepted.script_effects.is_empty() {
            let lines = std::mem::take(&mut accepted.script_effects);
            accepted.scripts = ScriptApprovals::from_lines(lines, host::changed_at(&self.path));
        }
    }

    pub fn update(&self, change: impl FnOnce(&mut Accepted)) -> Result<()> {
        private::update(&self.path, |accepted: &mut Accepted| {
            accepted.project = self.project.to_string_lossy().into_owned().into();
            self.migrate(accepted);
            change(accepted);
        })
    }

    /// False if nothing was accepted.
    pub fn forget(&self) -> Result<bool> {
        private::remove(&self.path)
    }
}
