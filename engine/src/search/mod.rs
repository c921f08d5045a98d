//! The searches, and the little that they share: budget, root moves, history and reporting.

mod control;
mod pace;
mod report;
mod root;
pub(crate) mod selective;
mod trail;

pub(crate) use control::Control;
pub(crate) use report::Reporter;
pub(crate) use root::RootMoves;
