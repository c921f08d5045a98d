//! The two files of checksummed records: lessons, and the games of self-play.
#![no_main]

#[allow(dead_code)]
#[path = "../../../train/src/games.rs"]
mod games;

use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use reedswitch_book::Learning;
use reedswitch_chess::Game;
use reedswitch_fuzz::{Sandbox, check_position};

/// A file that opens must still do so after it has been added to; any other must be left alone.
fn check_games(bytes: &[u8]) {
    let paths = ["games.rsg".into()];
    fs::write(&paths[0], bytes).unwrap();
    let (records, writer) = (games::read(&paths), games::Writer::open(&paths[0]));
    let Ok(records) = records else {
        return assert!(bytes.is_empty() || fs::read(&paths[0]).unwrap() == bytes);
    };
    let mut writer = writer.unwrap();
    for record in &records {
        check_position(&record.start);
        record.quiet_samples().for_each(|sample| check_position(&sample.position));
        writer.append(record).unwrap();
    }
    assert_eq!(games::read(&paths).unwrap().len(), 2 * records.len());
}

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
    check_games(bytes);
    // No fuzzer guesses a checksum, so the input also stands as the body of one game.
    let frame = [bytes.len() as u32, crc32fast::hash(bytes)].map(u32::to_le_bytes);
    check_games(&[b"RSGAMES\x01", frame.as_flattened(), bytes].concat());
});
