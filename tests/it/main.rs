mod autopilot;
mod bot_api;
mod fixture;
mod fuzz_targets;
mod pty;

mod approve;
mod cases;
mod catalog;
mod check;
mod ci;
#[cfg(target_os = "linux")]
mod confine;
mod dialog;
mod faults;
mod fuzz;
mod generated;
mod generator;
mod hooks;
mod import;
mod init;
mod install;
mod large;
mod laws;
mod layers;
mod limits;
mod links;
mod log;
mod masking;
#[cfg(target_os = "linux")]
mod memory;
mod own_catalog;
mod powershell;
mod preview;
#[cfg(target_os = "linux")]
mod processes;
mod readme;
mod real_shell;
mod remember;
mod replay;
mod review;
mod review_generalize;
mod review_rm;
mod review_server;
mod run;
mod scopes;
mod sessions;
mod settings;
#[cfg(target_os = "linux")]
mod strace;
#[cfg(target_os = "linux")]
mod supervisor;
mod telegram;
mod undo;
mod undo_laws;
#[cfg(target_os = "linux")]
mod undo_store;
mod upgrade;
mod whitelist;
#[cfg(target_os = "linux")]
mod writes;
