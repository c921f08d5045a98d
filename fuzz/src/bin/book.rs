//! Polyglot, text and PGN books: played from, listed, and built into another.
#![no_main]

use std::fs;
use std::path::Path;

use libfuzzer_sys::fuzz_target;
use reedswitch_book::{Books, Builder, Output, polyglot_key};
use reedswitch_chess::Position;
use reedswitch_fuzz::Sandbox;

/// No fuzzer guesses a key, so this gives the entries those of the start position and its children.
fn with_real_keys(bytes: &[u8]) -> Vec<u8> {
    let start = Position::default();
    let children = start.legal_moves().into_iter().map(|mv| start.play(mv));
    let keys: Vec<u64> = [start].into_iter().chain(children).map(|it| polyglot_key(&it)).collect();
    let entry = |&[key, a, b, c, d]: &[u8; 5]| {
        [keys[usize::from(key) % keys.len()].to_be_bytes(), [a, b, c, d, 0, 0, 0, 0]].concat()
    };
    let mut entries: Vec<Vec<u8>> = bytes.as_chunks().0.iter().map(entry).collect();
    entries.sort();
    entries.concat()
}

fn walk(books: &Books) {
    for game in books.lines() {
        assert!(game.positions().iter().zip(game.moves()).all(|(at, &mv)| at.is_legal(mv)));
    }
    let (start, mut rng) = (Position::default(), fastrand::Rng::with_seed(1));
    assert!(books.choose(&start, |_| true, &mut rng).is_none_or(|mv| start.is_legal(mv)));
}

fuzz_target!(|bytes: &[u8]| {
    let _sandbox = Sandbox::enter();
    let (mut builder, built) = (Builder::new(20), Path::new("built.bin"));
    for (name, contents) in [("any", bytes), ("keyed.bin", &with_real_keys(bytes))] {
        fs::write(name, contents).unwrap();
        Books::only(Path::new(name)).iter().for_each(|(books, _)| walk(books));
        let _ = builder.add(Path::new(name), &|_| {});
    }
    if builder.write(&Output::new(built).unwrap(), 1).is_ok() {
        Books::only(built).iter().for_each(|(books, _)| walk(books));
    }
});
