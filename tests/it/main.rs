mod fixture;
mod pty;

mod cases;
mod catalog;
mod check;
mod dialog;
mod generated;
mod layers;
mod log;
mod powershell;
mod preview;
mod sessions;
mod settings;
#[cfg(target_os = "linux")]
mod strace;
mod whitelist;
mod generator;
mod laws;
mod limits;
mod real_bash;
