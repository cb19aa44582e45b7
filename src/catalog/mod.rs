//! What programs do, as data, and the one matcher that reads their arguments by it.

mod cmdlet;
mod entry;
mod matcher;
pub mod names;
mod scanner;
mod vocabulary;

pub use cmdlet::cmdlet;
pub use entry::{CredentialForm, Entry, Traits, canonical_names, credential_forms, lookup};
pub use matcher::{Declared, Invocation, Use, invocation};
pub use scanner::{Certainty, Word};
pub use vocabulary::{Language, Prints, Role, Takes, Trait};
