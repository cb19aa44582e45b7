//! Agents' own permission rules, read into one shape. `learn::import` turns them into ours.

pub(super) mod claude;
pub(super) mod codex;
pub(super) mod opencode;

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::effect::Kind;
use crate::places::Places;
use crate::policy::Verdict;
use crate::store::document::Document;

/// Finds and reads an agent's files.
pub type Reader = fn(&Places) -> Result<Vec<RuleFile>>;

pub struct RuleFile {
    pub path: PathBuf,
    /// It holds for this project alone.
    pub is_projects: bool,
    pub permissions: Vec<Permission>,
}

pub struct Permission {
    /// As its owner would recognise it.
    pub written: String,
    pub verdict: Verdict,
    pub subject: Subject,
    pub reason: Option<String>,
}

pub enum Subject {
    /// Shell text in which `*` is any text. A ` *` at the end may also be nothing.
    Command(String),
    /// Shell text with no wildcard, as the start of a command or as all of one.
    Literal {
        text: String,
        is_prefix: bool,
    },
    /// Globs as our own rules write them, for reading or for writing.
    Files(Kind, Vec<String>),
    Host(String),
    /// Every command that the agent's other rules leave open.
    Default,
    /// Every command, whatever the agent's other rules allow.
    AllCommands,
    /// Commands that cannot be told from the file.
    Unreadable,
    /// Something that the gate has no rule for, and why.
    Other(&'static str),
}

const OTHER_TOOL: Subject = Subject::Other("the gate judges only commands and files");

impl Permission {
    fn new(written: String, verdict: Verdict, subject: Subject) -> Permission {
        Permission { written, verdict, subject, reason: None }
    }
}

/// `None` for a file that is missing or empty.
pub(super) fn read_json(path: &Path) -> Result<Option<Value>> {
    Document::read(path)?.filter(|it| !it.is_blank()).map(|it| it.parse()).transpose()
}

/// `**` must stand alone between slashes. Anywhere else it means what `*` does.
fn with_lone_double_stars(glob: &str) -> String {
    let mended = |name: &str| {
        let mut letters: Vec<_> = name.chars().collect();
        letters.dedup_by(|one, other| *one == '*' && *other == '*' && name != "**");
        String::from_iter(letters)
    };
    Vec::from_iter(glob.split('/').map(mended)).join("/")
}
