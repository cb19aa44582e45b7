//! Asking a person, on the controlling terminal, on another one, or in an agent's own interface.

mod approve_socket;
mod dialog;
mod editor;
mod layout;
mod missed;
mod question;
mod relay;
mod screen;
mod terminal;

pub use approve_socket::{ApproveClient, ApproveServer, Pending};
pub use missed::Missed;
pub use question::{Choice, Concern, Person, Question};
pub use relay::Relay;
pub use terminal::{Silence, Terminal};
