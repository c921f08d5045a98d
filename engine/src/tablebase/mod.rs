//! Exact knowledge of endings. `folders` finds Syzygy tablebases and `probe` reads them through
//! `files`; `built_in` stands in for them up to four men; `root` ranks the root's moves by either.

mod built_in;
mod files;
mod folders;
mod probe;
mod root;

pub(crate) use built_in::OwnEndings;
pub(crate) use probe::{Probing, Tablebase, Verdict};
pub(crate) use root::Ruling;
