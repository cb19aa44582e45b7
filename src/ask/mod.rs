//! Asking a person, on the controlling terminal or another one, and never on the standard streams.

mod desk;
mod dialog;
mod editor;
mod layout;
mod missed;
mod question;
mod screen;
mod terminal;

pub use desk::{Desk, Line};
pub use missed::Missed;
pub use question::{Choice, Concern, Person, Question};
pub use terminal::{Silence, Terminal};
