//! Asking a person, on the controlling terminal and never on the standard streams.

mod dialog;
mod editor;
mod layout;
mod question;
mod screen;
mod terminal;

pub use question::{Choice, Concern, Question};
pub use terminal::{Silence, Terminal};
