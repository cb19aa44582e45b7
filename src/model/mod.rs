//! A model as second opinion: where it is, what it is asked, and how its answer is read.
//!
//! What a model may approve is not decided here: `gate::model_limits` checks that before anything is sent.

mod auto_accept;
mod chat;
mod decision;
mod endpoint;
mod evidence;
mod generalize;
mod pi_files;
mod providers;
mod rm_guard;
mod transcript;

pub use auto_accept::AutoAccept;
pub use evidence::Evidence;
pub use generalize::{Proposal, propose_patterns};
pub use rm_guard::RmGuard;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Allow,
    /// The model leaves it to a person.
    Ask,
    Deny,
}

pub struct Opinion {
    pub stance: Stance,
    /// One line, which names the model.
    pub reason: String,
}
