//! The learning file and its policy.

use std::path::Path;
use std::{fs, thread};

use reedswitch_book::Learning;
use reedswitch_chess::Game;
use tempfile::tempdir;

fn after(line: &str) -> Game {
    let mut game = Game::default();
    game.play_line(line).unwrap();
    game
}

/// One engine's life: it starts, has these scores after these lines, and quits.
fn play(path: &Path, searches: &[(&str, i32)]) {
    let mut learning = Learning::open(path).unwrap();
    for &(line, score) in searches {
        learning.record(&after(line), score).unwrap();
    }
}

fn avoided(path: &Path, line: &str) -> Vec<String> {
    let position = *after(line).position();
    Learning::open(path).unwrap().avoided(&position).iter().map(|&mv| position.san(mv)).collect()
}

#[test]
fn the_last_move_made_while_all_seemed_well_is_avoided_after_a_restart() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("learned");
    play(&path, &[("", 20), ("f3 e5", -40), ("f3 e5 Kf2 d5", -120), ("f3 e5 Kf2 d5 Kg3 h5", -220)]);
    assert_eq!(avoided(&path, "f3 e5"), ["Kf2"]);
    assert!(avoided(&path, "").is_empty() && avoided(&path, "f3 e5 Kf2 d5").is_empty());
}

#[test]
fn a_book_move_is_blamed_but_not_another_game_or_the_other_side() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("learned");
    play(&path, &[("d4 d5", 30), ("g4 d5 f3", 400), ("g4 d5 f3 e5", -400)]);
    assert_eq!(avoided(&path, "g4 d5"), ["f3"]);
    assert_eq!(fs::metadata(&path).unwrap().len(), 32);
}

#[test]
fn a_move_is_forgiven_when_the_others_are_worse() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("learned");
    play(&path, &[("e4 d5", 0), ("e4 d5 exd5 Qxd5", -200)]);
    assert_eq!(avoided(&path, "e4 d5"), ["exd5"]);
    play(&path, &[("", 0), ("e4 d5", -500)]);
    assert!(avoided(&path, "e4 d5").is_empty());
    assert_eq!(avoided(&path, ""), ["e4"]);

    play(&path, &[("e4 f5 Qh5+ g6 Qf3", -900)]);
    assert!(avoided(&path, "e4 f5 Qh5+").is_empty(), "it is the only move");
}

#[test]
fn a_bad_file_is_named_and_left_alone() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("learned");
    play(&path, &[("g4 e5", -400)]);
    let good = fs::read(&path).unwrap();
    let flipped = |at: usize| [&good[..at], &[good[at] ^ 2], &good[at + 1..]].concat();
    for (contents, cause) in [
        (Vec::new(), "empty"),
        (good[..9].to_vec(), "cut off"),
        (good[..25].to_vec(), "cut off"),
        (flipped(0), "not a learning file"),
        (flipped(15), "version 3"),
        (flipped(20), "damaged at byte 16"),
    ] {
        fs::write(&path, &contents).unwrap();
        let message = Learning::open(&path).unwrap_err().to_string();
        assert!(message.contains("learned: ") && message.contains(cause), "{message}");
        assert_eq!(fs::read(&path).unwrap(), contents);
    }
    assert!(Learning::open(&folder.path().join("no folder/learned")).is_err());
}

#[test]
fn engines_that_share_a_file_lose_nothing() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("learned");
    let losses = |first: &str| {
        let opened = after(&format!("{first} a6"));
        let lose = move |mv| {
            let mut game = opened.clone();
            game.play(mv);
            game.play_line("a5").map(|()| game)
        };
        after(&format!("{first} a6")).position().legal_moves().into_iter().flat_map(lose)
    };
    let firsts = ["Nf3", "Nc3", "h3", "g3", "b3", "f3", "h4", "g4"];
    thread::scope(|scope| {
        for first in firsts {
            let (path, losses) = (&path, &losses);
            scope.spawn(move || {
                let mut learning = Learning::open(path).unwrap();
                losses(first).skip(1).for_each(|game| learning.record(&game, -500).unwrap());
            });
        }
    });
    for first in firsts {
        assert_eq!(avoided(&path, &format!("{first} a6")).len(), losses(first).count() - 1);
    }
}
