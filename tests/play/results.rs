//! How games end, and the clock.

use crate::home::{Home, Said, play};
use crate::support::Uci;
use crate::{QUEEN_UP, QUICK};

#[test]
fn a_draw_is_taken_by_score_and_draw_desirability() {
    play(&format!("setup {QUEEN_UP}; draw")).has(&["Draw by agreement. 1/2-1/2"]);
    let behind = QUEEN_UP.replace(" w ", " b ");
    play(&format!("setup {behind}; draw; set DrawDesirability 9; draw"))
        .has(&["declines", "agreement"]);
}

#[test]
fn either_side_may_resign() {
    play("resign; e4; undo; e4").has(&[
        "White resigns. 0-1",
        "game is over",
        "goes on",
        "plays 1.e4",
    ]);
    play("level B4 3; set Resign on; setup r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w; Re8")
        .has(&["Black resigns. 1-0"]);
}

#[test]
fn each_rule_ends_the_game_by_name() {
    for (script, ending) in [
        ("f3; e5; g4; Qh4", "Black wins by checkmate. 0-1"),
        ("setup 7k/8/6K1/8/8/8/8/5Q2 w; Qf7", "Draw by stalemate"),
        ("Nf3; Nf6; Ng1; Ng8; Nf3; Nf6; Ng1; Ng8", "Draw by threefold repetition"),
        ("setup 4k3/8/8/8/8/8/8/R3K3 w - - 99 80; Ra2", "Draw by the fifty-move rule"),
        ("setup 4k3/8/8/3p4/8/2N5/8/4K3 w; Nxd5", "Draw by insufficient material"),
    ] {
        play(&format!("computer none; {script}; go")).has(&[ending, "The game is over"]);
    }
}

#[test]
fn a_flag_falls_while_the_person_thinks_and_undo_lets_the_game_go_on() {
    let home = Home::new();
    let mut game = Uci::spawn(&mut home.command(&["--color", "both", "--level", "B2 10:00 1s"]));
    game.ask("e4", "Black's flag fell: White wins on time. 1-0");
    game.ask("undo\ne5", "Black plays 1...e5");
}

#[test]
fn the_clock_is_shown_and_a_saved_game_names_it_and_the_level() {
    let home = Home::new();
    let script = "clock; clock 40/90:30+30; clock 5+x; clock 10+5 1; board; level 1500; clock 10+5; \
                  save a.pgn; clock off";
    home.play(&[], script).has(&[
        "The clock is off",
        "40 moves in 1:30:00 + 30 s a move, then 30:00 + 30 s a move, for each side",
        "'x' is not a number of seconds",
        "Black 1:00",
        "White 10:00",
        "Level 1500 Elo.",
        "The clock is off",
    ]);
    Said(home.read("a.pgn")).has(&[
        "[BlackElo \"1500\"]",
        "[Level \"1500 Elo",
        "Control \"600+5\"",
    ]);
}

#[test]
fn a_draw_is_offered_in_a_dead_position() {
    play(&format!("{QUICK}; setup 4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w; Kd1; draw")).has(&[
        "Reedswitch plays",
        "offers a draw",
        "Draw by agreement",
    ]);
}
