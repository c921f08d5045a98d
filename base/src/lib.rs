//! What Reedswitch needs that knows no chess: instruction sets, big memory, text, and files.

pub mod allocator;
pub mod cpu;
pub mod dialogue;
mod error;
mod input;
pub mod memory;
mod output;
pub mod places;
pub mod processors;
pub mod text;

pub use error::FileError;
pub use input::{Input, Meter, is_standard_input};
pub use output::{FileKind, Output};
