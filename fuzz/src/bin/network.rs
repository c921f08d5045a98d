//! The network file, and play with whatever weights a whole one may hold.
#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use reedswitch_chess::{Game, Position};
use reedswitch_engine::network::{BUCKETS, INPUTS, MOTIFS, Network, WIDTH_STEP};
use reedswitch_engine::{Limits, Setting};
use reedswitch_fuzz::{Sandbox, small_engine};

const HEADER_BYTES: usize = 12;
const FENS: [&str; 2] = [
    "r3k2r/1P2qpb1/bn2pnp1/2pPN3/1p2P3/2N2Q1p/P1PBBPpP/R3K2R w KQkq c6",
    "8/4k3/8/8/3P4/8/8/4K3 b",
];

/// No fuzzer guesses a checksum, so this fills the narrowest network with the input, over and over.
fn made_whole(header: &[u8], weights: &[u8]) -> Vec<u8> {
    let further_king_buckets = usize::from(header[10]).clamp(1, 8) - 1;
    let rows = Network::ROWS + further_king_buckets * INPUTS + usize::from(header[7] == 3) * MOTIFS;
    let size = 2 * rows * WIDTH_STEP + 4 * BUCKETS;
    let mut bytes = [header, &weights.repeat(size.div_ceil(weights.len()))[..size]].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fuzz_target!(|bytes: &[u8]| {
    let _ = Network::from_bytes(bytes);
    let Some((header, weights @ [_, ..])) = bytes.split_at_checked(HEADER_BYTES) else { return };
    let file = made_whole(header, weights);
    let Ok(network) = Network::from_bytes(&file) else { return };
    assert!(network.to_bytes() == file);

    let _sandbox = Sandbox::enter();
    fs::write("network", file).unwrap();
    let mut engine = small_engine();
    assert_eq!(engine.set(&Setting::new("EvalFile", "network").unwrap()).unwrap(), [""; 0]);
    for fen in FENS {
        let game = Game::new(Position::from_fen(fen).unwrap());
        let decision = engine.search(&game, &Limits::nodes(300));
        assert!(game.position().is_legal(decision.best_move().unwrap()));
    }
});
