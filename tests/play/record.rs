//! The record of results.

use std::fs;

use crate::home::Home;
use crate::support::Uci;

#[test]
fn the_record_lists_games_by_level_and_those_with_help_apart() {
    let home = Home::new();
    let script = "record; set pace off; level auto; e4; resign; new; level; level B4 1; e4; undo; d4; resign";
    home.play(&[], script).has(&[
        "no rating yet",
        "resigns",
        "now 1325 +/- 487",
        "auto, about 1320",
    ]);
    let said = home.play(&["--level", "auto"], "record");
    said.has(&["about 1320 Elo", "auto", "0     0     1", "Apart", "B4 1", "487, from 1 game."]);
    home.play(&["--resume"], "undo; resign");
    assert_eq!(home.read("reedswitch/record").lines().count(), 4);
}

#[test]
fn programs_that_run_at_once_or_are_killed_lose_no_result_that_they_have_shown() {
    let home = Home::new();
    let mut games = [(); 3].map(|()| Uci::spawn(&mut home.command(&["--level", "1500"])));
    for _ in 0..5 {
        for game in &mut games {
            game.send("new\nresign");
        }
    }
    for mut game in games {
        for _ in 0..5 {
            game.ask("", "White resigns");
        }
    }
    home.play(&[], "record").lacks("damaged").has(&["from 15 games"]);
}

#[test]
fn a_damaged_record_is_named_and_kept_and_a_later_one_is_left_alone() {
    let (home, name) = (Home::new(), "reedswitch/record");
    home.play(&["--level", "900"], "resign; new; resign");
    let mut damaged = home.read(name).into_bytes();
    damaged.splice(damaged.len() - 20.., [0xFF, 0]);
    fs::write(home.path(name), &damaged).unwrap();
    let said = home.play(&["--level", "900"], "resign; record");
    said.has(&["record: its end is cut off", "the 1 game that it could read", "from 2 games"]);
    let kept = said.0.split("It is kept as ").nth(1).unwrap().lines().next().unwrap();
    assert_eq!(fs::read(kept).unwrap(), damaged);

    fs::write(home.path(name), "reedswitch-record 2\n").unwrap();
    home.play(&[], "resign; record").has(&["record: it has version 2"]);
    assert_eq!(home.read(name), "reedswitch-record 2\n");
}
