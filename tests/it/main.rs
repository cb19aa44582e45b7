mod catalog;
mod fixture;
mod strace;
