//! What programs do, as data, and the one matcher that reads their arguments by it.

mod vocabulary;

pub use vocabulary::{Language, Prints, Role, Takes, Trait};
