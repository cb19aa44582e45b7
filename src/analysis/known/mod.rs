//! What is known at one point of a line: values, sets of files, the input, and the state of the shell.

mod file_set;
mod input;
mod scope;
mod state;
mod usage;
mod value;
mod workspaces;

pub use file_set::{FileSet, Root, Test};
pub use input::{Input, PROCESS_PATH, any_line, numbered_line};
pub use scope::{Frame, Position, Scope, ScriptPlace};
pub use state::{Dialect, Flow, Folder, Function, State, Variable, Watcher, merge, widen};
pub use usage::{Usage, usage_of};
pub use value::{Arg, HOLE, Known, UNSPELLED, Value, values_of, with_items};
pub use workspaces::{Member, Workspaces};
