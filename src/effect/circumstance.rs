//! What has been found out about an effect that makes it matter less than its kind suggests.

use serde::{Deserialize, Serialize};

/// An effect has one only where that is certain. The `autopilot` profile is written in these terms.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Circumstance {
    /// A host of the project's remotes, a large forge, a default registry, or one of `knownHosts`.
    KnownHost,
    /// Plain HTTP, or a server, on this machine.
    Loopback,
    /// It installs what the project's committed manifests declare.
    Declared,
    /// A look at the local container daemon, or the project's own committed containers on it.
    LocalDaemon,
    /// Every process that it would hit was started by this session.
    OwnProcess,
    /// A loss in the project that is saved whole, and is not of a secret, a repository or everything.
    Undoable,
    /// In a worktree that the line makes beside the project.
    NewWorktree,
    /// A variable that is not known to run code or to send anything elsewhere.
    PlainVariable,
    /// A project or toolchain folder that is put on `PATH`, or a version manager that is switched on.
    Toolchain,
    /// The project's env file, which is not for production and names no remote database.
    LocalEnvFile,
    /// A program that the catalog lacks, which the kernel will hold to the project and to loopback.
    Confined,
    /// What the kernel refused an earlier run of the command. This one makes it matter more.
    WasRefused,
}
