//! The two files of checksummed records: lessons, and the games of self-play.
#![no_main]

use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use reedswitch_book::Learning;
use reedswitch_chess::Game;
use reedswitch_fuzz::{Sandbox, check_position};
use reedswitch_train::fuzzing::games;

fn check_lessons(bytes: &[u8]) {
    let path = Path::new("lessons");
    fs::write(path, bytes).unwrap();
    let Ok(mut learning) = Learning::open(path) else {
        return assert_eq!(fs::read(path).unwrap(), bytes);
    };
    let mut game = Game::default();
    for (mv, score) in [("e4", 0), ("e5", 0), ("Ba6", -900), ("Nxa6", 900)] {
        let avoided = learning.avoided(game.position());
        assert!(avoided.len() < game.position().count_moves());
        assert!(avoided.iter().all(|&mv| game.position().is_legal(mv)));
        learning.record(&game, score).unwrap();
        game.play_line(mv).unwrap();
    }
    Learning::open(path).unwrap();
}

fuzz_target!(|bytes: &[u8]| {
    let _sandbox = Sandbox::enter();
    check_lessons(bytes);
    games(bytes, check_position);
    // No fuzzer guesses a checksum, so the input also stands as the body of one game.
    let frame = [bytes.len() as u32, crc32fast::hash(bytes)].map(u32::to_le_bytes);
    games(&[b"RSGAMES\x01", frame.as_flattened(), bytes].concat(), check_position);
});
