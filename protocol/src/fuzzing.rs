//! The ways in for the fuzz targets, which bring their input along.

use std::io;

use reedswitch_engine::Engine;

pub use reedswitch_terminal::script::{play, reread_state};

/// [`serve`](crate::serve), with these bytes for standard input.
pub fn serve(engine: Engine, input: &[u8]) -> io::Result<()> {
    crate::serve_from(engine, input)
}
