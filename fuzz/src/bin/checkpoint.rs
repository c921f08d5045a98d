//! The trainer's checkpoint, and going on from whatever numbers a whole one may hold.
#![no_main]

use libfuzzer_sys::fuzz_target;

fuzz_target!(|bytes: &[u8]| reedswitch_train::fuzzing::checkpoint(bytes));
