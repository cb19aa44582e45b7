//! Messages out: Telegram notifications, and questions with buttons.
//!
//! A check never talks to Telegram itself. It hands a job to a worker, a short-lived copy of this program,
//! so that a slow server cannot hold up a verdict or the caller's pipes.

mod approval;
mod job;
mod message;
mod presses;
mod telegram;

pub use approval::{PendingApproval, work};
pub use job::{Button, SUBCOMMAND, last_failure};
pub use message::Message;
pub use telegram::{Occasion, Telegram};
