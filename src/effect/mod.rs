//! The shared vocabulary: what a command does, to what, and where its text says so.

mod action;
mod circumstance;
mod kind;
mod loss;
mod target;
mod wording;

use std::path::PathBuf;
use std::sync::Arc;

pub use action::Action;
pub use circumstance::Circumstance;
pub use kind::Kind;
pub use loss::{GitLoss, Loss, Obstacle, Recovery};
pub use target::{Branch, Extent, Naming, Processes, Remote, Target};

/// A range of bytes in a command's text.
pub type Span = std::ops::Range<usize>;

/// `rm -r ~/a` has the kind `System`, the action `Delete`, the target `~/a`, the note `Outside`, and the
/// word `~/a` as its cause. [`Effect::describe`] makes the sentence, which no code reads back.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub kind: Kind,
    pub action: Action,
    pub target: Target,
    pub note: Note,
    pub cause: Cause,
    pub origin: Option<Box<Origin>>,
    /// It was found in an existing script. Only effects that are not routine have an `origin` then.
    pub is_in_script: bool,
    /// What to save before it happens. The effects of one git command share theirs.
    pub losses: Option<Arc<[Loss]>>,
    pub recovery: Recovery,
    pub circumstance: Option<Circumstance>,
}

/// What gives an effect its kind, where the action alone does not.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Note {
    None,
    Secret,
    /// A folder with secrets all through it, such as the home folder.
    HoldsKeys,
    HoldsCredential,
    HoldsIgnoredWork,
    Disk,
    /// All of a folder that the machine or its user cannot do without.
    Vital,
    Outside,
    LeavesProject,
    UsedByGit,
    UsedByGate,
    RunByAgent,
    RunsLater,
    SteersCommands,
    Uncatalogued,
    TooLarge,
    // Why an overwrite is a loss.
    Emptied,
    EmptiedBeforeRead,
    HoldsMovedFile,
    OnlyCopy,
    // Why a delete is no loss.
    InTemp,
    EmptyFolder,
    MadeByLine,
    Scratch,
    Restorable,
    /// A whole sentence: what the catalog or a language's reader says, or why text is not understood.
    Says(String),
    /// The same, of a command that works in this folder outside the project.
    SaysOutside(String, PathBuf),
    /// The effect belongs to text that the command only hands to this gate.
    OnlyJudged(Box<Note>),
}

/// What brings an effect, in the text of the part that has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    Word(Span),
    /// An operator and its file.
    Redirect(Span),
    /// Nothing that a pattern could be about, such as code that comes from the input.
    Unspelled,
}

impl Cause {
    pub fn span(&self) -> Option<&Span> {
        let (Cause::Word(span) | Cause::Redirect(span)) = self else { return None };
        Some(span).filter(|span| !span.is_empty())
    }

    pub fn is_redirect(&self) -> bool {
        matches!(self, Cause::Redirect(_))
    }
}

/// The line of an existing script or recipe in which an effect was found.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The command on that line, as an index into the calls of the part.
    pub call: Option<usize>,
}

impl Effect {
    pub fn new(kind: Kind, action: Action, target: Target) -> Effect {
        let (note, cause, recovery) = (Note::None, Cause::Unspelled, Recovery::NotSurveyed);
        Effect {
            kind,
            action,
            target,
            note,
            cause,
            origin: None,
            is_in_script: false,
            losses: None,
            recovery,
            circumstance: None,
        }
    }

    pub fn secret(action: Action, target: Target) -> Effect {
        Effect::new(Kind::Secret, action, target).noted(Note::Secret)
    }

    pub fn sets(kind: Kind, name: &str, note: Note) -> Effect {
        Effect::new(kind, Action::Set, Target::Setting(name.to_owned())).noted(note)
    }

    pub fn told(kind: Kind, sentence: impl Into<String>) -> Effect {
        Effect::new(kind, Action::usual_for(kind), Target::Unnamed)
            .noted(Note::Says(sentence.into()))
    }

    pub fn noted(self, note: Note) -> Effect {
        Effect { note, ..self }
    }

    pub fn under(self, circumstance: Option<Circumstance>) -> Effect {
        Effect { circumstance, ..self }
    }

    pub fn losing(self, losses: Vec<Loss>) -> Effect {
        Effect { losses: (!losses.is_empty()).then(|| losses.into()), ..self }
    }

    /// `None` if it is no loss.
    pub fn can_be_undone(&self) -> Option<bool> {
        match self.recovery {
            Recovery::NotSurveyed => {
                matches!(self.kind, Kind::Destroy | Kind::ForcePush).then_some(false)
            }
            Recovery::NothingLost => (self.kind == Kind::Destroy).then_some(true),
            Recovery::Saved | Recovery::SavedPrecious => Some(true),
            Recovery::Unsaved(_) => Some(false),
        }
    }

    /// This effect, and the same under each kind that is [stacked](Kind::stack) under its own.
    pub fn stacked(&self) -> impl Iterator<Item = Effect> {
        self.kind.stack().map(|kind| Effect { kind, ..self.clone() })
    }

    /// Equal for effects that a person would be told of in the same words, whatever their kinds.
    pub fn gist(&self) -> (&Note, Option<(Action, &Target)>) {
        let is_told = matches!(self.note, Note::Says(_) | Note::SaysOutside(..));
        (&self.note, (!is_told).then_some((self.action, &self.target)))
    }

    /// The file and line of its origin.
    pub fn script_line(&self) -> Option<(&str, usize)> {
        self.origin.as_ref().map(|origin| (&*origin.file, origin.line))
    }
}
