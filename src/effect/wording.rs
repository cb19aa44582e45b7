//! The one place where an effect becomes a sentence.

use std::fmt;

use super::{
    Action, Branch, Effect, Extent, Naming, Note, Obstacle, Origin, Processes, Recovery, Target,
};
use crate::places::Places;
use crate::text::excerpt;

impl Effect {
    /// A phrase with the command as its subject: "deletes src".
    pub fn describe(&self, places: &Places) -> String {
        self.sentence(&self.note, places)
    }

    /// For a question about a loss: whether it can be undone.
    pub fn prospect(&self) -> Option<String> {
        Some(match (self.can_be_undone()?, self.recovery) {
            (true, Recovery::NothingLost) => {
                "can be undone: as things stand, no work is lost".into()
            }
            (true, _) => "can be undone".into(),
            (false, Recovery::Unsaved(obstacle)) => format!("cannot be undone: {obstacle}"),
            (false, _) => "cannot be undone".into(),
        })
    }

    fn sentence(&self, note: &Note, places: &Places) -> String {
        let (before, after) = match note {
            Note::Says(sentence) if matches!(self.target, Target::Changed(..)) => {
                return format!("{sentence}, with uncommitted changes to {}", self.object(places));
            }
            Note::Says(sentence) => return sentence.clone(),
            Note::SaysOutside(sentence, folder) => {
                return format!("{sentence} in {}, outside the project", places.show(folder));
            }
            Note::OnlyJudged(note) => {
                let inner = self.sentence(note, places);
                return format!("has this gate judge a command that {inner}");
            }
            Note::None => ("", ""),
            Note::Secret if matches!(self.target, Target::Setting(_)) => ("the secret in $", ""),
            Note::Secret => ("the secret ", ""),
            Note::HoldsKeys => ("the keys and tokens under ", ""),
            Note::HoldsCredential => ("a credential that is kept in ", ""),
            Note::HoldsIgnoredWork => ("", " with an ignored secret or repository in it"),
            Note::Disk => ("the disk ", ""),
            Note::Vital => ("everything in ", ""),
            Note::Outside if self.action == Action::Run => ("", ", which is outside the project"),
            Note::Outside => ("", ", outside the project"),
            Note::LeavesProject => ("", " out of the project"),
            Note::UsedByGit if self.action == Action::Delete => ("", ", which git depends on"),
            Note::UsedByGit => ("", ", which git acts on later"),
            Note::UsedByGate => ("", ", which a command gate depends on"),
            Note::RunByAgent => ("", ", from which an agent runs commands without asking"),
            Note::RunsLater => ("", ", which runs later"),
            Note::SteersCommands => ("", ", which changes what other commands do"),
            Note::Uncatalogued => ("", ", which is not in the catalog"),
            Note::TooLarge if self.action == Action::Run => ("", ", which is too long to read"),
            Note::TooLarge => ("more ", " than can be checked in time"),
            Note::Emptied => return format!("empties {}", self.object(places)),
            Note::EmptiedBeforeRead => {
                return format!("empties {} before it is read", self.object(places));
            }
            Note::HoldsMovedFile => ("", ", to which this line has just moved another file"),
            Note::OnlyCopy => ("", ", which git cannot restore"),
            Note::InTemp => ("", ", in a temp folder"),
            Note::EmptyFolder if matches!(self.target, Target::Path(_, Extent::Found, _)) => {
                ("", ", empty folders only")
            }
            Note::EmptyFolder => ("", ", an empty folder"),
            Note::MadeByLine => ("", ", which this line makes"),
            Note::Scratch => ("", ", which is build output or scratch"),
            Note::Restorable => ("", ", which git can restore"),
        };
        format!("{} {before}{}{after}", self.verb(), self.object(places))
    }

    fn verb(&self) -> &'static str {
        match self.action {
            Action::List => "looks at",
            Action::Read => "reads",
            Action::Copy => "copies",
            Action::Pass => "is given",
            Action::Link => "links to",
            Action::Create => "creates",
            Action::Overwrite => "overwrites",
            Action::Edit => "edits",
            Action::Change => "changes",
            Action::Unpack => "writes into",
            Action::Format => "formats",
            Action::Move => "moves",
            Action::Delete => "deletes",
            Action::Discard => "throws away uncommitted changes to",
            Action::Run => "runs",
            Action::Set => "sets",
            Action::Load => "loads",
            Action::Signal => "signals",
            Action::Serve => "serves on",
            Action::Connect => "connects to",
            Action::Fetch => "copies files from",
            Action::Install => "downloads",
            Action::Push => "overwrites the history of",
            Action::Publish => "copies files to",
            Action::Unknown => "goes through",
        }
    }

    fn object(&self, places: &Places) -> String {
        match &self.target {
            Target::Unnamed => "another machine".to_owned(),
            Target::Path(.., Naming::Partly(name)) | Target::Computed(name) => name.clone(),
            Target::Path(path, Extent::Found, _) if self.action == Action::Delete => {
                format!("what it finds in {}", places.show(path))
            }
            Target::Path(path, Extent::Found, _) => format!("files in {}", places.show(path)),
            Target::Path(path, ..) => places.show(path),
            Target::Host(name) | Target::Setting(name) => name.clone(),
            Target::Program(name) => excerpt(name, 100),
            Target::Remote(remote) => match &remote.branch {
                Some(Branch::Named(name)) => format!("{name} on the remote"),
                _ => "a branch of the remote".to_owned(),
            },
            Target::Changed(path, _) => places.show(path),
            Target::Processes(processes) => processes.to_string(),
            Target::Package(name) => format!("the package {name}"),
            Target::Script(name) => format!("the script {name}"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Obstacle::SwitchedOff => "undo is switched off",
            Obstacle::TooLarge => "it is more than undo saves for one command",
            Obstacle::TooSlow => "saving it takes too long",
            Obstacle::SpecialFile => "a pipe, socket or device cannot be saved",
            Obstacle::Unreadable => "a file cannot be read",
            Obstacle::Changing => "a file keeps changing while it is read",
            Obstacle::Untold => "what it loses could not be worked out",
            Obstacle::StoreFull => "the undo store is full; see `bash-confirm undo prune`",
            Obstacle::StoreUnwritable => "the undo store cannot be written",
        })
    }
}

impl fmt::Display for Processes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Processes::Job => out.write_str("a job of this line"),
            Processes::Ids(ids) => {
                out.write_str(&Vec::from_iter(ids.iter().map(u32::to_string)).join(" "))
            }
            Processes::Port { number, .. } => write!(out, "port {number}"),
            Processes::Matching(flags, pattern) => write!(
                out,
                "{}{pattern}",
                String::from_iter(flags.iter().map(|it| format!("{it} ")))
            ),
            Processes::Named(name) => out.write_str(name),
            Processes::All(all) => {
                out.write_str(&Vec::from_iter(all.iter().map(Self::to_string)).join(", "))
            }
        }
    }
}

impl Origin {
    pub fn excerpt(&self) -> String {
        excerpt(&self.text, 100)
    }
}

/// "Makefile:5: git clean -fdx"
impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}:{}: {}", self.file, self.line, self.excerpt())
    }
}
