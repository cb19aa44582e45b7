//! Talking to outside services.

pub mod http;
pub mod telegram;
