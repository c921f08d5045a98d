//! The commands of `play`. The state that they leave must be resumed.
#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use reedswitch_fuzz::{Sandbox, is_harmless, small_engine};
use reedswitch_protocol::fuzzing;

fuzz_target!(|text: &str| {
    // `save` may be told to overwrite the state.
    if is_harmless(text.as_bytes()) && !text.contains("reedswitch/") {
        let _sandbox = Sandbox::enter();
        fuzzing::play(small_engine(), false, text).unwrap();
        fuzzing::reread_state(&fs::read_to_string("reedswitch/game.state").unwrap()).unwrap();
    }
});
