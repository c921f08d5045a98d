//! An XBoard session, whose end stops any search.
#![no_main]

use libfuzzer_sys::fuzz_target;
use reedswitch_fuzz::{Sandbox, is_harmless, small_engine};
use reedswitch_protocol::fuzzing;

fuzz_target!(|bytes: &[u8]| {
    // UCI would run a search to its limit.
    if is_harmless(bytes) && !bytes.windows(3).any(|word| word == b"uci") {
        let _sandbox = Sandbox::enter();
        // Commands that wait for a move are obeyed at the latest on `force`.
        fuzzing::serve(small_engine(), &[b"xboard\n", bytes, b"\nforce\n"].concat()).unwrap();
    }
});
