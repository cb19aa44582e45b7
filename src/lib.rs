pub mod analysis;
pub mod catalog;
pub mod effect;
pub mod host;
pub mod os;
pub mod places;
pub mod syntax;
pub mod text;
