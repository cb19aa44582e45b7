//! Talking to outside services.

pub mod http;
