//! The book and learning options, through UCI.

mod support;

use std::collections::BTreeSet;
use std::fs;

use support::{Search, Uci, game, number, run};

/// No search ends within the tests' patience, so a move that comes is from the book.
const FOREVER: &str = "wtime 999999999 btime 999999999";

fn is_book_move(search: &Search) -> bool {
    search.notices().iter().any(|notice| notice.starts_with("book move"))
}

fn first_moves(engine: &mut Uci, tries: usize) -> BTreeSet<String> {
    (0..tries).map(|_| engine.search("startpos", FOREVER).best().to_owned()).collect()
}

#[test]
fn the_built_in_book_varies_transposes_and_answers_what_it_never_plays() {
    let mut engine = Uci::with(&["OwnBook=true", "Level=A8"]);
    let played = first_moves(&mut engine, 200);
    assert!(played.len() >= 3 && !played.contains("a2a3"), "{played:?}");
    for moves in ["a2a3", "g1f3 d7d5 d2d4"] {
        assert!(is_book_move(&engine.search(&format!("startpos moves {moves}"), "")));
    }
    engine.set("BookPractice=true");
    assert!(first_moves(&mut engine, 500).contains("a2a3"));
}

#[test]
fn the_book_is_left_out_when_off_too_deep_or_analysing() {
    assert!(!is_book_move(&Uci::with(&[]).search("startpos", "depth 1")));
    let mut engine = Uci::with(&["OwnBook=true", "BookDepth=1"]);
    assert_eq!(engine.search("startpos", "depth 1 searchmoves c2c4").best(), "c2c4");
    assert!(!is_book_move(&engine.search("startpos moves e2e4", "depth 1")));
    assert!(!is_book_move(&engine.search("startpos", "infinite\nstop")));
    engine.set("Level=B1");
    assert!(!is_book_move(&engine.search("startpos", "depth 1")));
}

#[test]
fn the_book_neither_repeats_nor_allows_a_repetition_unless_a_draw_is_wanted() {
    let zaitsev = "startpos moves e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1 f8e7 f1e1 b7b5 a4b3 \
                   d7d6 c2c3 e8g8 h2h3 c8b7 d2d4 f8e8 f3g5 e8f8 g5f3 f8e8 f3g5 e8f8";
    let mut engine = Uci::with(&["OwnBook=true", "BookPractice=true"]);
    for (position, draw) in [(format!("{zaitsev} g5f3"), "f8e8"), (zaitsev.to_owned(), "g5f3")] {
        for (desirability, is_wanted) in [(1, false), (5, false), (9, true)] {
            engine.set(&format!("DrawDesirability={desirability}"));
            let searches = [(); 30].map(|()| engine.search(&position, "depth 3"));
            let draws = || searches.iter().filter(|search| search.best() == draw);
            assert_eq!(draws().any(is_book_move), is_wanted, "{draw} at {desirability}");
            assert!(desirability > 1 || draws().count() == 0);
        }
    }
}

#[test]
fn the_users_lines_come_before_a_polyglot_file_and_that_replaces_the_built_in_book() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name).display().to_string();
    fs::write(path("lines.txt"), "1. h4 a5\r\n").unwrap();
    assert_eq!(run(&["book", "build", &path("lines.txt"), "-o", &path("my book.bin")]).status, 0);
    let mut engine = Uci::with(&["OwnBook=true", &format!("BookFile={}", path("my book.bin"))]);
    assert_eq!(first_moves(&mut engine, 10), ["h2h4".to_owned()].into());

    fs::write(path("mine.txt"), "B2B4 E7E5\nb4 e5 Ke3\n").unwrap();
    let warnings = engine.set(&format!("UserBook={}", path("mine.txt")));
    assert!(warnings.len() == 1 && warnings[0].contains("mine.txt: line 2: "), "{warnings:?}");
    assert_eq!(first_moves(&mut engine, 10), ["b2b4".to_owned()].into());
    assert_eq!(engine.search("startpos moves h2h4", FOREVER).best(), "a7a5");
}

#[test]
fn a_bad_file_is_named_and_left_alone_and_play_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let (foreign, missing) = (folder.path().join("photo.bin"), folder.path().join("no/such.bin"));
    let bytes = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01";
    fs::write(&foreign, bytes).unwrap();
    let mut engine = Uci::with(&["OwnBook=true"]);
    for option in ["BookFile", "UserBook", "LearningFile"] {
        for path in [&foreign, &missing] {
            let said = engine.set(&format!("{option}={}", path.display()));
            assert!(
                said[0]
                    .starts_with(&format!("info string {option} is not used: {}", path.display())),
                "{said:?}"
            );
            assert!(is_book_move(&engine.search("startpos", FOREVER)));
        }
    }
    assert_eq!(fs::read(foreign).unwrap(), bytes);
}

#[test]
fn after_a_restart_it_avoids_the_move_that_lost() {
    let folder = tempfile::tempdir().unwrap();
    let option = format!("LearningFile={}", folder.path().join("lessons").display());
    // One ply sees a loose knight, and not the back rank.
    let trap = || game("r5k1/5ppp/8/3n4/7N/8/5PPP/3R2K1 w");
    let start = || {
        let mut engine = Uci::with(&[]);
        engine.set(&option);
        engine
    };

    let (mut engine, mut game) = (start(), trap());
    assert_eq!(engine.play(&mut game, "depth 1").best(), "d1d5");
    game.play_line("Ra1+").unwrap();
    assert_eq!(number(engine.play(&mut game, "depth 4").last(), "mate"), -1);
    drop(engine);

    assert_eq!(Uci::with(&[]).play(&mut trap(), "depth 1").best(), "d1d5");
    assert_ne!(start().play(&mut trap(), "depth 1").best(), "d1d5");
}
