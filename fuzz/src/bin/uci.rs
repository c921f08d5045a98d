//! A UCI session, with a `stop` after each line so that every search is short.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_fuzz::{Sandbox, is_harmless, small_engine};
use reedswitch_protocol::fuzzing;

fuzz_target!(|bytes: &[u8]| {
    if is_harmless(bytes) {
        let _sandbox = Sandbox::enter();
        let lines: Vec<&[u8]> = bytes.split(|&byte| byte == b'\n').chain([&[][..]]).collect();
        fuzzing::serve(small_engine(), &lines.join(&b"\nstop\n"[..])).unwrap();
    }
});
