//! The trainer's checkpoint, and going on from whatever numbers a whole one may hold.
#![no_main]
#![allow(dead_code)]

#[path = "../../../train/src/adam.rs"]
mod adam;
#[path = "../../../train/src/net/checkpoint.rs"]
mod checkpoint;
#[path = "../../../train/src/net/example.rs"]
mod example;
#[path = "../../../train/src/games.rs"]
mod games;
#[path = "../../../train/src/net/model.rs"]
mod model;
#[path = "../../../train/src/net/plot.rs"]
mod plot;

use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use reedswitch_engine::network::{Network, WIDTH_STEP};
use reedswitch_fuzz::Sandbox;

use self::checkpoint::Checkpoint;
use self::model::Model;

const ROUNDS: usize = 3;
/// The magic number, the recipe and the number of rounds.
const HEADER_BYTES: usize = 16;

fn fresh() -> Checkpoint {
    Checkpoint::new("fuzz", Model::zeroed(WIDTH_STEP))
}

/// No fuzzer guesses a checksum, so this lays the input over the numbers of a sound file.
fn made_whole(numbers: &[u8]) -> Vec<u8> {
    let mut sound = fresh();
    sound.losses = vec![[0.01; 2]; ROUNDS];
    let mut bytes = sound.to_bytes();
    bytes.truncate(bytes.len() - 4);
    bytes[HEADER_BYTES..].iter_mut().zip(numbers).for_each(|(byte, number)| *byte = *number);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn check(bytes: &[u8]) {
    let (path, mut state) = (Path::new("checkpoint"), fresh());
    fs::write(path, bytes).unwrap();
    if state.resume(path).is_err() {
        return;
    }
    assert!(state.to_bytes() == bytes);
    plot::svg(&state.losses).unwrap();
    let slopes = vec![0.5; state.model.floats().len()];
    state.adam.step(state.model.floats_mut(), &slopes, 0.001);
    assert!(state.model.floats().iter().all(|weight| !weight.is_nan()));
    Network::from_bytes(&Network::from_floats(state.model.floats()).to_bytes()).unwrap();
}

fuzz_target!(|bytes: &[u8]| {
    let _sandbox = Sandbox::enter();
    check(bytes);
    check(&made_whole(bytes));
});
