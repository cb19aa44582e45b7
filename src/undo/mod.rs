//! Saves what a command would destroy, and puts it back. `docs/undo.md` describes it.
//!
//! ```text
//! effects ─survey→ files and refs at risk ─save→ checkpoint in the store ─plan→ changes ─restore→ disk
//! ```

mod checkpoint;
mod eviction;
mod git_plan;
mod git_survey;
mod history;
mod plan;
mod restore;
mod save;
mod staging;
mod store;
mod survey;

pub use checkpoint::{Blob, Checkpoint, Contents, Occasion, State};
pub use eviction::Pruned;
pub use git_plan::GitPlan;
pub use history::{find, later_paths, latest_loss, session_has_start};
pub use plan::{Change, Plan, Present};
pub use restore::restore;
pub use save::{Failure, Label};
pub use staging::Staging;
pub use store::Store;
pub use survey::{Outlook, Survey};
