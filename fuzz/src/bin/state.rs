//! The file that `play --resume` reads.
#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use reedswitch_fuzz::{Sandbox, is_harmless, small_engine};
use reedswitch_protocol::fuzzing;

fuzz_target!(|text: &str| {
    let Ok(written) = fuzzing::reread_state(text) else { return };
    fuzzing::reread_state(&written).unwrap();
    if is_harmless(text.as_bytes()) {
        let _sandbox = Sandbox::enter();
        fs::create_dir("reedswitch").unwrap();
        fs::write("reedswitch/game.state", text).unwrap();
        fuzzing::play(small_engine(), true, "history\nredo\ngo\nundo\nsave a.pgn").unwrap();
    }
});
