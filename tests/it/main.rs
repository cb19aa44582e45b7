mod catalog;
mod fixture;
