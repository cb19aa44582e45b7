mod bot_api;
mod fixture;
mod pty;

mod approve;
mod cases;
mod catalog;
mod check;
mod dialog;
mod generated;
mod generator;
mod laws;
mod layers;
mod limits;
mod log;
mod powershell;
mod preview;
mod readme;
mod real_bash;
mod sessions;
mod settings;
#[cfg(target_os = "linux")]
mod strace;
mod telegram;
mod whitelist;
