//! What an agent's settings file held before the gate was installed in it, so that `uninstall` can tell
//! the user's empty file or list from one that `install` made.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::private;
use crate::places::Places;
use crate::text::digest;

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileWas {
    Missing,
    /// Empty, or nothing but comments.
    Blank,
    #[default]
    Json,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Before {
    pub file: FileWas,
    /// The objects and lists that were there, as JSON pointers such as `/hooks/PreToolUse`.
    pub keys: Vec<String>,
}

impl private::Stored for Before {}

#[derive(Clone)]
pub struct Installation(PathBuf);

impl Installation {
    pub fn of(settings_file: &Path, places: &Places) -> Installation {
        let name = digest(settings_file.as_os_str().as_encoded_bytes());
        Installation(places.state_folder.join("installations").join(name).with_extension("json"))
    }

    pub fn read(&self) -> Result<Before> {
        private::read(&self.0)
    }

    pub fn write(&self, before: &Before) -> Result<()> {
        private::update(&self.0, |record: &mut Before| record.clone_from(before))
    }

    pub fn forget(&self) -> Result<()> {
        private::remove(&self.0).map(drop)
    }
}
