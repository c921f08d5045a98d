//! The game that is kept between runs.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use crate::QUEEN_UP;
use crate::home::{Home, fen_after};
use crate::support::Uci;

#[test]
fn a_game_that_gives_way_to_another_is_shelved() {
    let home = Home::new();
    for command in ["new", "reset", "undo all; new", &format!("setup {QUEEN_UP}")] {
        let said = home.play(&[], &format!("computer none; h4; a5; {command}; load last; fen"));
        said.has(&["1...a5", "The last game is kept in", &fen_after("h4 a5")]);
    }
    home.play(&[], "level A2").has(&["stands at move 2"]).lacks("kept in");
    home.play(&["--color", "black"], "resume; fen").has(&[
        "kept in",
        "Resumed",
        "both sides",
        &fen_after("h4 a5"),
    ]);
    home.play(&[], "computer none; e4; load last; fen").has(&["kept in", &fen_after("h4 a5")]);
}

#[test]
fn resume_brings_back_the_game_the_clocks_and_the_settings() {
    let home = Home::new();
    let mut game =
        Uci::spawn(&mut home.command(&["--level", "B2 9:00 1:00:00", "--color", "both"]));
    game.ask("set notation long\nset Variety 7\ne4", "White plays");
    game.ask("e5\nNf3\nundo\npause\nfen", "rnbq");
    drop(game);
    let state = home.state();
    let said = home.play(&["--resume"], "");
    said.has(&["Level B2, 9:00 against 1:00:00", "both sides"]);
    assert_eq!(home.state(), state);
    home.play(&["--resume", "--level", "A4"], "redo; set Variety; set Level").has(&[
        "2.Ng1-f3",
        "Variety is 7",
        "Level is A4",
    ]);

    home.play(&[], "level A5; e4");
    home.play(&["--resume"], "undo; d4");
    assert!(home.state().contains("\nlevel-clock 3600000 2\n"), "{}", home.state());
}

#[test]
fn killed_at_any_moment_it_loses_no_move_that_it_has_shown() {
    let home = Home::new();
    for round in 0..12 {
        let mut game = Uci::spawn(&mut home.command(&["--level", "B4 1", "--color", "none"]));
        let shown = game.ask("", &format!("Reedswitch plays {}...", round % 3 + 1));
        sleep(Duration::from_micros(round * 700));
        drop(game);
        let last = shown.last().unwrap().split("...").nth(1).unwrap().split([' ', '.']).next();
        let said = home.play(&["--resume", "--color", "both"], "history");
        let history = said.has(&["Level B4"]).after("1.")[0];
        assert_eq!(history.split(' ').nth(round as usize % 3 * 2 + 1), last);
    }
}

#[test]
fn a_state_that_cannot_be_read_is_named_and_kept() {
    let home = Home::new();
    let refusal = || Some(home.run(&["--resume"], "")).filter(|run| run.status == 1).unwrap().err;
    assert!(refusal().contains("no game has been saved"));
    fs::write(home.path("reedswitch/game.state"), "reedswitch-state 99\n").unwrap();
    assert!(refusal().contains("game.state: it has version 99"));
    let said = home.play(&[], "");
    let aside = said.0.split("It is now ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(fs::read_to_string(aside).unwrap(), "reedswitch-state 99\n");
}

#[test]
fn a_second_game_does_not_overwrite_the_first() {
    let home = Home::new();
    let mut first = Uci::spawn(&mut home.command(&["--color", "both"]));
    first.ask("a4", "White plays");
    home.play(&["--color", "both"], "h4").has(&["another 'reedswitch play'", "kept in"]);
    assert!(home.state().contains("moves a2a4\n"));
}

#[test]
fn a_second_game_is_kept_once_even_if_its_program_is_killed() {
    let home = Home::new();
    let start = || Uci::spawn(&mut home.command(&["--color", "both"]));
    let mut first = start();
    first.ask("a4", "White plays");
    start().ask("h4\nh5", "Black plays");
    let games = fs::read_dir(home.path("reedswitch/games")).unwrap();
    let games: Vec<_> = games.map(|it| fs::read_to_string(it.unwrap().path()).unwrap()).collect();
    assert_eq!(games.iter().filter(|game| game.contains("1. h4")).count(), 1);
    assert!(games.concat().contains("1. h4 h5 *"));
}

#[test]
fn the_drafts_of_a_killed_program_are_cleared_by_the_next() {
    let home = Home::new();
    home.play(&["--color", "both"], "e4");
    let drafts = ["", "games/"].map(|it| home.path(&format!("reedswitch/{it}.reedswitch-a1B2c3")));
    for draft in &drafts {
        fs::write(draft, "half").unwrap();
    }
    home.play(&[], "");
    assert!(!drafts.iter().any(|draft| draft.exists()));
}

#[test]
fn without_a_state_folder_it_plays_and_asks_before_it_drops_a_game() {
    let home = Home::new();
    fs::write(home.path("reedswitch"), "").unwrap();
    home.play(&["--color", "both"], "e4; new; fen; new; yes; fen").has(&[
        "cannot be resumed",
        "Drop it?",
        &fen_after("e4"),
        "New game",
        &fen_after(""),
    ]);
}
