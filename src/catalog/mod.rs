//! What programs do, as data, and the one matcher that reads their arguments by it.

mod cmdlet;
mod entry;
mod matcher;
pub mod names;
mod rows;
mod scanner;
#[allow(dead_code, reason = "only the build reads the built-in entries")]
mod source;
mod vocabulary;

pub use cmdlet::cmdlet;
pub use entry::{Catalog, CredentialForm, credential_forms};
pub use matcher::{Declared, Invocation, Use, invocation};
pub use rows::{Entry, Traits};
pub use scanner::{Certainty, CommandWord};
pub use source::{OwnEntry, read_own};
pub use vocabulary::{Language, Prints, Role, Takes, Trait};
