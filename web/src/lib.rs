//! Reedswitch in a browser. The JavaScript and CSS are in `page/`, and are embedded as they are.

#[cfg(feature = "server")]
mod board;
pub mod report;

#[cfg(feature = "server")]
pub use board::Board;
