//! Syzygy endgame tablebases: `folders` finds them, `probe` reads them through `files`, and
//! `root` picks moves by them.

mod files;
mod folders;
mod probe;
mod root;

pub(crate) use probe::{Tablebase, Verdict};
pub(crate) use root::Ruling;
