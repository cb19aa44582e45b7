//! A gate for shell commands. The binary is the interface; this library makes no promise of stability.
//!
//! ```text
//! text ─syntax→ tree ─analysis, catalog→ effects ─policy→ verdict ─model, ask→ outcome ─undo, store→ log
//! ```
//!
//! A module imports only from the groups above its own, which `tests/it/layers.rs` checks.
//! `docs/contributing/architecture.md` says where each kind of change goes.

// Only `os` is excused.
#![deny(unsafe_code)]

pub mod address;
pub mod os;
pub mod text;

pub mod places;

pub mod effect;

pub mod host;

pub mod catalog;
pub mod syntax;

pub mod credentials;

pub mod languages;

pub mod analysis;
pub mod transcript;

pub mod policy;

pub mod store;

pub mod config;

pub mod net;
pub mod preview;
pub mod undo;

pub mod ask;
pub mod confine;
pub mod model;
pub mod notify;

pub mod gate;

pub mod agents;
pub mod learn;

pub mod cli;
